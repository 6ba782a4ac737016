"""A cursor for a pad."""

from collections.abc import Iterable

from attrs import field, frozen

from ecs_input.components.bases import ExactComponent, InputComponent
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.validation import validate_number
from ecs_input.controls.vec2 import Vec2, validate_vector


def _convert_start(start: Iterable[float] | None) -> Vec2 | None:
    return None if start is None else validate_vector("VirtualCursor.start", start)


@frozen
class VirtualCursor(ExactComponent, InputComponent):
    """Moves its owner's ``cursor`` within the picture. A deliberate mouse move takes over.

    Args:
        action: The action whose vector moves it. Its relative and rated rows count in pixels.
        speed: Pixels per second at a full push, at least 0.
        start: Where it first appears; with None, at the mouse or else the centre.
    """

    action: Action
    speed: float = 600
    start: Vec2 | None = field(default=None, converter=_convert_start)

    def __attrs_post_init__(self) -> None:
        get_action_id(self.action)
        validate_number("VirtualCursor.speed", self.speed, 0, 1e9)
