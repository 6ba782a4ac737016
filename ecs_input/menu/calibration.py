"""Measures how far a pad's sticks and triggers reach, and how far they drift at rest."""

from collections.abc import Sequence
from math import atan2, ceil, dist, floor, hypot, tau
from typing import Final, NamedTuple

from ecs_input.controls.library_enum import LibraryEnum

type Positions = Sequence[tuple[float, ...]]
"""The raw (x, y) of each stick, and then the raw (value,) of each trigger."""

SECTOR_COUNT: Final = 8
#: The travel that counts as a push to the edge.
MIN_REACH: Final = 0.7
#: A control that is further out than this, or moves by more than the second, is being touched.
_MAX_DRIFT: Final = 0.45
_MAX_JITTER: Final = 0.12
#: Seconds of rest that are ignored while the springs settle, and that are needed in all.
_SETTLING_TIME: Final = 0.5
_REST_TIME: Final = 2.0
#: A stick does not return to the same position twice, so its dead zone exceeds the measured drift.
_DRIFT_FACTOR: Final = 1.2
_MARGIN: Final = 0.03
_MIN_DEAD_ZONES: Final = (0.08, 0.08, 0.03, 0.03)


class CalibrationStep(LibraryEnum):
    REACH = 0
    DRIFT = 1
    DONE = 2


class Measurement(NamedTuple):
    """The result for one control. ``reach`` and ``outer_limit`` are None if it was not pushed."""

    drift: float
    reach: float | None
    dead_zone: float
    outer_limit: float | None


class Calibration:
    def __init__(self) -> None:
        self.step = CalibrationStep.REACH
        #: The furthest travel of each stick in each sector, clockwise from +x; and of each trigger.
        self.peaks = [[0.0] * count for count in (SECTOR_COUNT, SECTOR_COUNT, 1, 1)]
        self._drifts = [0.0] * len(self.peaks)
        self._rest_positions: Positions = ()
        self._rest_time = 0.0

    @property
    def progress(self) -> float:
        """How much of the current step is done, from 0 to 1."""
        if self.step is CalibrationStep.REACH:
            fractions = [sum(p >= MIN_REACH for p in each) / len(each) for each in self.peaks]
            return sum(fractions) / len(fractions)
        return min(1.0, self._rest_time / _REST_TIME)

    def add_sample(self, positions: Positions, seconds: float) -> None:
        """Take the ``positions`` of one tick, which lasted ``seconds``."""
        if self.step is CalibrationStep.REACH:
            for peaks, position in zip(self.peaks, positions, strict=True):
                sector = round(atan2(position[-1], position[0]) / tau * len(peaks)) % len(peaks)
                peaks[sector] = max(peaks[sector], hypot(*position))
        elif self.step is CalibrationStep.DRIFT:
            self._measure_drift(positions, seconds)

    def list_measurements(self) -> list[Measurement]:
        measurements = []
        for peaks, drift, minimum in zip(self.peaks, self._drifts, _MIN_DEAD_ZONES, strict=True):
            dead_zone = ceil(round((drift * _DRIFT_FACTOR + _MARGIN) * 100, 6)) / 100
            reach = limit = None
            if min(peaks) >= MIN_REACH:
                reach = min(1.0, *peaks)
                limit = 1.0 if reach > 0.99 else floor(round((reach - _MARGIN) * 100, 6)) / 100
            measurements.append(Measurement(drift, reach, min(max(minimum, dead_zone), 0.5), limit))
        return measurements

    def _measure_drift(self, positions: Positions, seconds: float) -> None:
        distances = [hypot(*position) for position in positions]
        movement = max(map(dist, positions, self._rest_positions, strict=False), default=1.0)
        if max(distances) > _MAX_DRIFT or movement > _MAX_JITTER:
            self._rest_positions, self._rest_time = positions, 0.0
            return
        is_settled = self._rest_time >= _SETTLING_TIME
        self._drifts = (
            list(map(max, self._drifts, distances, strict=True)) if is_settled else distances
        )
        self._rest_time += seconds
        if self._rest_time >= _REST_TIME:
            self.step = CalibrationStep.DONE
