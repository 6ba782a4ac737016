"""Tells a pedal from a centred axis, by how it moves during a capture."""

from math import copysign
from typing import Final, NamedTuple

from ecs_input.controls.analog import STICK_THRESHOLD
from ecs_input.controls.duration import SECOND

#: Values below this magnitude are the centre of an axis.
_CENTRE_RADIUS: Final = 0.15
_EXACT_CENTRE_RADIUS: Final = 0.02
#: Values from this magnitude are an end of an axis.
_END_MAGNITUDE: Final = 0.85
#: How far a centred axis must move. This is 81° of a 900° wheel.
_MIN_CENTRED_TRAVEL: Final = 0.18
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

    def __init__(self, value: float, is_at_rest: bool, first_value: float = 0.0) -> None:
        """Start from ``value``. If that ``is_at_rest``, it was there before the capture.

        An axis that is then far from its ``first_value`` is being held, and must return first.
        """
        rest = first_value if abs(first_value) >= STICK_THRESHOLD else 0.0
        # A half-pressed pedal is near the centre. An axis with only three values is exactly there.
        self._centre_radius = (
            _EXACT_CENTRE_RADIUS if abs(rest) >= _END_MAGNITUDE else _CENTRE_RADIUS
        )
        is_far = abs(value - rest) >= STICK_THRESHOLD / 2
        is_held = is_at_rest and is_far and abs(value) >= self._centre_radius
        #: Whether it rests at the centre, though a wheel can stand anywhere.
        self._is_centred = is_at_rest and bool(first_value) and not rest
        #: Where a held axis is expected to return to.
        self._expected_rest = rest if is_held else None
        self._is_ambiguous = not is_at_rest and abs(value) >= STICK_THRESHOLD
        self._start = value if is_at_rest or self._is_ambiguous else 0.0
        self._value = self._latest_value = value
        self._stationary_time = 0
        #: Whether it has been between its start and the centre. A released stick skips that.
        self._has_moved_gradually = False

    def update_value(self, value: float) -> AxisRange | None:
        """Record a new ``value``, and return the range once the motion determines it."""
        start, side = self._start, copysign(1, self._start)
        if abs(value - self._value) >= _NOISE:
            self._value, self._stationary_time = value, 0
        self._latest_value = value
        if (rest := self._expected_rest) is not None:
            if abs(value - rest) < _CENTRE_RADIUS or (value - rest) * (start - rest) < 0:
                self._start, self._expected_rest = rest, None
            return None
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

    def get_centred_travel(self) -> float:
        """Return how far an axis that rests at the centre has moved outwards, and otherwise 0."""
        start, value = self._start, self._latest_value
        if self._expected_rest is None and abs(start) < _CENTRE_RADIUS:
            return abs(value - start)
        if not self._is_centred:
            return 0.0
        return abs(value) - abs(start) if value * start > 0 else abs(value)

    def advance_time(self, dt: int) -> AxisRange | None:
        """Add ``dt`` nanoseconds, and return the range if a stationary axis determines it."""
        self._stationary_time += dt
        is_stationary = self._stationary_time >= _STATIONARY_DURATION
        if (
            self._expected_rest is not None
            and is_stationary
            and abs(self._value) < self._centre_radius
        ):
            self._start, self._expected_rest = 0.0, None  # it is a centred axis after all
        if self.get_centred_travel() >= _MIN_CENTRED_TRAVEL:
            return AxisRange(0, copysign(1, self._latest_value))
        if not (self._is_ambiguous and is_stationary):
            return None
        side, value = copysign(1, self._start), self._value
        if abs(value) < _CENTRE_RADIUS and not self._has_moved_gradually:
            return AxisRange(0, side)
        if abs(value) <= STICK_THRESHOLD:
            return AxisRange(side, -side)
        is_undecided = abs(self._start) >= _END_MAGNITUDE or self._has_moved_gradually
        return None if is_undecided else AxisRange(0, side)
