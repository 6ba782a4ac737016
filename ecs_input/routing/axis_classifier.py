"""Decides whether a captured raw axis is a pedal or a centred axis."""

from math import copysign
from typing import Final, NamedTuple

from ecs_input.controls.analog import STICK_THRESHOLD
from ecs_input.controls.duration import SECOND

#: Values below this magnitude are the centre of an axis.
_CENTRE_RADIUS: Final = 0.15
#: Values from this magnitude are an end of an axis.
_END_MAGNITUDE: Final = 0.85
#: Smaller changes are noise.
_NOISE: Final = 0.05
#: Nanoseconds without motion after which an axis is stationary.
_STATIONARY_DURATION: Final = SECOND // 4


class AxisRange(NamedTuple):
    """The value of an axis at rest, and at full travel in the direction that it moved."""

    rest: float
    end: float


class AxisClassifier:
    """Follows one raw axis from its first known value.

    An axis can read 0 until it first moves. A large first report is then either a pedal near its
    rest or a centred axis that was pushed quickly, and only the later values distinguish them.
    """

    def __init__(self, value: float, is_at_rest: bool) -> None:
        """Start from ``value``, which is the rest position if ``is_at_rest``."""
        self._is_ambiguous = not is_at_rest and abs(value) >= STICK_THRESHOLD
        self._start = value if is_at_rest or self._is_ambiguous else 0.0
        self._value = value
        self._stationary_time = 0
        #: Whether it has been between its start and the centre. A released stick skips that.
        self._has_moved_gradually = False

    def update_value(self, value: float) -> AxisRange | None:
        """Record a new ``value``, and return the range once the motion determines it."""
        start, side = self._start, copysign(1, self._start)
        if abs(value - self._value) >= _NOISE:
            self._value, self._stationary_time = value, 0
        if self._is_ambiguous:
            if value * side <= -_CENTRE_RADIUS:
                return AxisRange(side, -side)
            self._has_moved_gradually |= _CENTRE_RADIUS <= value * side <= abs(start) - _NOISE
            has_moved_outwards = abs(start) < _END_MAGNITUDE and (value - start) * side >= _NOISE
            return AxisRange(0, side) if has_moved_outwards else None
        if abs(value - start) < STICK_THRESHOLD:
            return None
        if abs(start) > STICK_THRESHOLD:
            return AxisRange(side, -side)
        return AxisRange(0, copysign(1, value - start))

    def advance_time(self, dt: int) -> AxisRange | None:
        """Add ``dt`` nanoseconds, and return the range if a stationary axis determines it."""
        self._stationary_time += dt
        if not self._is_ambiguous or self._stationary_time < _STATIONARY_DURATION:
            return None
        side, value = copysign(1, self._start), self._value
        if abs(value) < _CENTRE_RADIUS and not self._has_moved_gradually:
            return AxisRange(0, side)
        if abs(value) <= STICK_THRESHOLD:
            return AxisRange(side, -side)
        is_undecided = abs(self._start) >= _END_MAGNITUDE or self._has_moved_gradually
        return None if is_undecided else AxisRange(0, side)
