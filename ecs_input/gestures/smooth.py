"""Analog control from keys."""

from math import copysign
from typing import Any, ClassVar

from attrs import field, frozen

from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.gestures.base import GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture, validate_time_field


@frozen
class Smooth(SingleActionGesture):
    """Has a vector that follows an action's at a limited rate, on each axis. It never presses.

    Args:
        action: The source action.
        rise_time: Seconds from 0 to 1, at least 0.
        fall_time: Seconds from 1 back to 0, at least 0.
    """

    reads_vectors: ClassVar[bool] = True

    rise_time: float = field(validator=validate_time_field)
    fall_time: float = field(validator=validate_time_field)

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        x, y = ZERO if state is None else state
        target_x, target_y = context.get_vector(self.action)
        x = self._approach_target(x, target_x, context.dt)
        vector = Vec2(x, self._approach_target(y, target_y, context.dt))
        return GestureResult(vector, (), vector) if vector else GestureResult()

    def _approach_target(self, value: float, target: float, seconds: float) -> float:
        """Fall as far as ``target`` needs, and rise with the time that remains."""
        if value == target:
            return target
        lowest = 0.0 if value * target <= 0 else copysign(min(abs(value), abs(target)), value)
        for goal, full_time in ((lowest, self.fall_time), (target, self.rise_time)):
            duration = abs(goal - value) * full_time
            if self.has_exceeded(duration, seconds):
                return value + copysign(seconds / full_time, goal - value)
            value, seconds = goal, max(0.0, seconds - duration)
        return value
