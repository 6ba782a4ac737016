"""Tells deliberate motion from a bump, jitter or a stick's rebound."""

from typing import Final

from ecs_input.controls.duration import SECOND
from ecs_input.controls.vec2 import ZERO, Vec2

#: The distance that a stick or trigger must travel to count as deliberate use.
DELIBERATE_TRAVEL: Final = 0.3
#: The same for the mouse, in pixels.
DELIBERATE_MOUSE_TRAVEL: Final = 6
#: Nanoseconds after a stick leaves a deflection during which it can rebound past the centre.
REBOUND_DURATION: Final = SECOND * 75 // 1000
#: A rebound reaches less than this fraction of the deflection that caused it.
MAX_REBOUND_RATIO: Final = 0.85
#: The cosine of 120°, the smallest angle between a deflection and its rebound.
OPPOSITE_COSINE: Final = -0.5
#: A pause of this many seconds starts a new motion.
_MOTION_TIMEOUT: Final = 0.25


def add_travel(travel: Vec2, delta: Vec2, pause_seconds: float) -> Vec2:
    """Return the net motion after ``delta``, which came ``pause_seconds`` after ``travel``."""
    return travel + delta if 0 <= pause_seconds <= _MOTION_TIMEOUT else delta


class TravelTracker:
    def __init__(self, min_travel: float) -> None:
        self._min_travel = min_travel
        #: The net motion since the last deliberate use or pause, and the tick time of its end.
        self._travel, self._last_time = ZERO, 0

    def add_motion(self, delta: Vec2, now: int) -> bool:
        """Return whether ``delta``, at the tick time ``now``, completes a deliberate motion."""
        travel = add_travel(self._travel, delta, (now - self._last_time) / SECOND)
        is_deliberate = travel.length() >= self._min_travel
        self._travel, self._last_time = ZERO if is_deliberate else travel, now
        return is_deliberate
