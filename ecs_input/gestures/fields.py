"""The parameters that the built-in gestures share."""

from attrs import Attribute, field, frozen

from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.duration import validate_duration
from ecs_input.controls.validation import validate_number
from ecs_input.controls.vec2 import Vec2
from ecs_input.gestures.base import Gesture


def validate_time_field(gesture: Gesture, attribute: Attribute[float], seconds: float) -> None:
    validate_duration(f"{type(gesture).__name__}.{attribute.name}", seconds)


def validate_distance_field(
    gesture: Gesture, attribute: Attribute[float | None], pixels: float | None
) -> None:
    if pixels is not None:
        validate_number(f"{type(gesture).__name__}.{attribute.name}, in pixels,", pixels, 0)


def is_too_far(cursor: Vec2, origin: object, max_distance: float | None) -> bool:
    """Return whether ``cursor`` has left ``origin``, if there is a limit and that is a position."""
    if max_distance is None or not isinstance(origin, Vec2):
        return False
    return (cursor - origin).length() > max_distance


@frozen
class SingleActionGesture(Gesture):
    """A gesture whose only source is ``action``."""

    action: Action = field(eq=get_action_id, validator=lambda _, __, value: get_action_id(value))

    @property
    def source_actions(self) -> tuple[Action, ...]:  # type: ignore[override]
        """The actions whose edges the gesture receives."""
        return (self.action,)
