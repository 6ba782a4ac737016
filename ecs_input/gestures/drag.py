"""A press during which the cursor moves."""

from typing import Any

from attrs import frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.validation import validate_number
from ecs_input.controls.vec2 import ZERO
from ecs_input.gestures.base import PULSE, GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture


@frozen
class Drag(SingleActionGesture):
    """Is down from when the cursor has left the press, until the release.

    Its vector, also on the release, is the cursor's offset from the press.

    Args:
        action: The source action.
        distance: The most pixels that the cursor can move without a drag, at least 0.
    """

    distance: float = 5

    def __attrs_post_init__(self) -> None:
        validate_number("Drag.distance, in pixels,", self.distance, 0)

    # The state is the cursor at the press.

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is EdgeKind.PRESS:
            return GestureResult(edge.cursor)
        offset = ZERO if state is None else edge.cursor - state
        if context.is_down:
            return GestureResult(None, (edge.kind,), offset)
        if state is not None and edge.kind is EdgeKind.RELEASE and offset.length() > self.distance:
            return GestureResult(None, PULSE, offset)  # no tick has seen it move
        return GestureResult()

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        offset = context.cursor - state
        if context.is_down or offset.length() > self.distance:
            return GestureResult(state, (EdgeKind.PRESS,), offset)
        return GestureResult(state)
