"""Tells deliberate relative motion from a bump or jitter."""

from typing import Final

from ecs_input.controls.duration import SECOND
from ecs_input.controls.vec2 import ZERO, Vec2

#: A pause of this many nanoseconds starts a new motion.
_MOTION_TIMEOUT: Final = SECOND // 4


class TravelTracker:
    def __init__(self, min_travel: float) -> None:
        self._min_travel = min_travel
        #: The net motion since the last deliberate use or pause, and the tick time of its end.
        self._travel, self._last_time = ZERO, 0

    def add_motion(self, delta: Vec2, now: int) -> bool:
        """Return whether ``delta``, at the tick time ``now``, completes a deliberate motion."""
        is_continuous = 0 <= now - self._last_time <= _MOTION_TIMEOUT
        travel = self._travel + delta if is_continuous else delta
        is_deliberate = travel.length() >= self._min_travel
        self._travel, self._last_time = ZERO if is_deliberate else travel, now
        return is_deliberate
