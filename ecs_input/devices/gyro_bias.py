"""Estimates what a gyro reads at rest, from the periods in which the pad lies still."""

__lazy_modules__ = ["statistics"]

from collections import deque
from math import dist, hypot, radians, sqrt
from statistics import fmean
from typing import Final, NamedTuple

type Vector3 = tuple[float, float, float]

#: Samples are averaged in blocks of this many seconds. A run of similar blocks is a rest.
_BLOCK_DURATION: Final = 0.25
_MIN_BLOCK_COUNT: Final = 8
_MAX_BLOCK_COUNT: Final = 120
#: In rad/s: the most noise at rest, the most that its blocks differ beyond their own error, the
#: largest bias that a gyro has, and the most that a bias wanders from one rest to the next.
_MAX_NOISE: Final = radians(2.5)
_MAX_BLOCK_DIFFERENCE: Final = radians(0.3)
_MAX_BIAS: Final = radians(8)
_MAX_BIAS_CHANGE: Final = radians(0.3)
#: The largest bias of a worn gyro, which only a requested calibration accepts.
_MAX_REQUESTED_BIAS: Final = radians(22)
_NOISE_FLOOR: Final = radians(0.01)
#: In m/s². This is a tilt of 1.5°.
_MAX_ACCELERATION_CHANGE: Final = 0.25


class _Block(NamedTuple):
    rate: Vector3
    noise: float
    acceleration: Vector3


class BiasEstimator:
    """A slow, steady turn looks like rest, so a known bias changes much only on good evidence."""

    def __init__(self) -> None:
        self.bias: Vector3 = (0.0, 0.0, 0.0)
        #: Whether the next rest needs less evidence, because the player has asked for it.
        self.is_requested = False
        #: The noise of the rest that gave ``bias``, or None before the first.
        self._noise: float | None = None
        self._samples: list[tuple[Vector3, Vector3]] = []
        self._block_time = 0.0
        self._blocks: deque[_Block] = deque(maxlen=_MAX_BLOCK_COUNT)

    def request_calibration(self) -> None:
        self.is_requested, self._samples, self._block_time = True, [], 0.0
        self._blocks.clear()

    def copy_estimate(self, other: BiasEstimator, *, is_certain: bool) -> None:
        """Take the bias of ``other``. Unless it ``is_certain``, the first rest replaces it."""
        self.bias, self._noise = other.bias, other._noise if is_certain else None

    def add_sample(self, rate: Vector3, acceleration: Vector3, seconds: float) -> None:
        self._samples.append((rate, acceleration))
        self._block_time += seconds
        if self._block_time >= _BLOCK_DURATION - 1e-9:
            samples, self._samples, self._block_time = self._samples, [], 0.0
            self._add_block(samples)

    def _add_block(self, samples: list[tuple[Vector3, Vector3]]) -> None:
        rates = [rate for rate, _ in samples]
        rate, blocks = _get_mean(rates), self._blocks
        noise = sqrt(fmean(dist(each, rate) ** 2 for each in rates))
        block = _Block(rate, noise, _get_mean([acceleration for _, acceleration in samples]))
        max_difference = _MAX_BLOCK_DIFFERENCE + 4 * noise / sqrt(len(samples))
        if blocks and (
            dist(block.rate, blocks[0].rate) > max_difference
            or dist(block.acceleration, blocks[0].acceleration) > _MAX_ACCELERATION_CHANGE
        ):
            blocks.clear()
        if noise > _MAX_NOISE:
            blocks.clear()
            return
        blocks.append(block)
        if len(blocks) >= _MIN_BLOCK_COUNT:
            bias = _get_mean([each.rate for each in blocks])
            noise = max(_NOISE_FLOOR, fmean(each.noise for each in blocks))
            if self._is_valid_estimate(bias, noise):
                self.bias, self._noise, self.is_requested = bias, noise, False

    def _is_valid_estimate(self, bias: Vector3, noise: float) -> bool:
        is_possible = hypot(*bias) <= (_MAX_REQUESTED_BIAS if self.is_requested else _MAX_BIAS)
        if self._noise is None or not is_possible:
            return is_possible
        if self.is_requested or len(self._blocks) == _MAX_BLOCK_COUNT:
            return dist(bias, self.bias) <= _MAX_BIAS
        if noise > 2 * self._noise:  # the pad is in a hand, and was on a table
            return False
        is_better = noise < self._noise / 2 or hypot(*bias) < hypot(*self.bias) / 2
        return is_better or dist(bias, self.bias) < _MAX_BIAS_CHANGE


def _get_mean(vectors: list[Vector3]) -> Vector3:
    x, y, z = map(fmean, zip(*vectors, strict=True))
    return x, y, z
