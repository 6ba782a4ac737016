"""A limit on how often an action presses."""

from typing import Any, Final

from attrs import field, frozen

from ecs_input.controls.action_edge import LAST_ORDER, ActionEdge, EdgeKind
from ecs_input.controls.duration import MIN_LONG_MILLISECONDS, validate_duration
from ecs_input.gestures.base import GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture

#: Seconds by which a time within a tick is after its start.
_MARGIN: Final = 1e-7


@frozen
class Cooldown(SingleActionGesture):
    """Passes a press on, with its vector and its release, at most once in a time.

    Args:
        action: The source action.
        duration: The time in seconds, at least 0.
    """

    duration: float = field(
        validator=lambda _, __, seconds: validate_duration(
            "Cooldown.duration", seconds, usual_limit=MIN_LONG_MILLISECONDS
        )
    )

    # The state is the time at which the last press that was passed on was due.

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is not EdgeKind.PRESS:
            return GestureResult(state, (edge.kind,))
        if state is not None and not self.has_reached(context.time - state, self.duration):
            return GestureResult(state)
        # A tick rounds each time up. If that counted, a source at this very rate would be early.
        time, tick_start = context.time, context.time - context.dt + _MARGIN
        if state is not None and state + self.duration >= tick_start:
            time = state + self.duration
        elif edge.order == LAST_ORDER:  # another gesture's timer, which expired within the tick
            time = min(time, tick_start)
        return GestureResult(time, (EdgeKind.PRESS,), edge.vector or None)

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        if context.is_down:
            return GestureResult(state, (), context.get_vector(self.action) or None)
        return GestureResult(
            None if self.has_reached(context.time - state, self.duration) else state
        )
