"""The samples of a gyro that turns by a known angle."""

from collections.abc import Iterator
from math import ceil, hypot, radians
from typing import Final, NamedTuple

#: A level pad with no accelerometer, so that no sequence of turns tilts its axes.
NO_ACCELERATION: Final = (0.0, 0.0, 0.0)
#: Degrees a second, which no calibration takes for rest; and the most degrees in one sample.
_TURN_RATE: Final = 180
_MAX_STEP: Final = 2


class GyroSample(NamedTuple):
    rate: tuple[float, float, float]
    seconds: float


def iterate_turn_samples(x: float, y: float) -> Iterator[GyroSample]:
    """Yield samples that aim ``x`` degrees right and ``y`` down. Each lasts whole microseconds."""
    count = ceil(hypot(x, y) / _MAX_STEP)
    for _ in range(count):
        seconds = max(1e-6, round(hypot(x, y) / count / _TURN_RATE, 6))
        yield GyroSample(
            (radians(-y / count / seconds), radians(-x / count / seconds), 0.0), seconds
        )
