"""A limit on how often an action presses."""

from typing import Any

from attrs import field, frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.gestures.base import GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture, validate_time_field


@frozen
class Cooldown(SingleActionGesture):
    """Passes a press on, with its vector and its release, at most once in a time.

    Args:
        action: The source action.
        duration: The time in seconds, at least 0.
    """

    duration: float = field(validator=validate_time_field)

    # The state is the time of the last press that was passed on.

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is not EdgeKind.PRESS:
            return GestureResult(state, (edge.kind,))
        if state is None or self.has_reached(context.time - state, self.duration):
            return GestureResult(context.time, (EdgeKind.PRESS,), edge.vector or None)
        return GestureResult(state)

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        if context.is_down:
            return GestureResult(state, (), context.get_vector(self.action) or None)
        return GestureResult(
            None if self.has_reached(context.time - state, self.duration) else state
        )
