"""An action that each press switches on or off."""

from typing import Any, ClassVar

from attrs import frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.gestures.base import GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture


@frozen
class Toggle(SingleActionGesture):
    """Goes down on one press of ``action`` and up on the next.

    Lost focus and a visit to another world do not turn it off.
    """

    is_latching: ClassVar[bool] = True

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is not EdgeKind.PRESS:
            return GestureResult()
        return GestureResult(None, (EdgeKind.RELEASE if context.is_down else EdgeKind.PRESS,))
