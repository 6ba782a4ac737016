"""A cursor for a pad."""

from attrs import frozen

from ecs_input.components.bases import ExactComponent, InputComponent
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.validation import validate_number


@frozen
class VirtualCursor(ExactComponent, InputComponent):
    """Moves its owner's ``cursor`` within the picture. The mouse takes over when it moves.

    Args:
        action: The action whose vector moves it.
        speed: Pixels per second at a full push, at least 0.
    """

    action: Action
    speed: float = 600

    def __attrs_post_init__(self) -> None:
        get_action_id(self.action)
        validate_number("VirtualCursor.speed", self.speed, 0, 1e9)
