"""A named map that goes on top of a slot's stack."""

from attrs import field, frozen

from ecs_input.controls.validation import validate_type
from ecs_input.mapping.action_map import ActionMap


@frozen
class Context:
    """Rows for one situation, such as a menu or a car.

    Args:
        name: The name under which a profile stores the player's changes.
        actions: The rows. ``Bindings.push`` reads them as they are at that moment.
        modal: Whether it hides everything below it.
        consume: Whether it hides the controls that it binds from whatever is below it.
    """

    name: str
    actions: ActionMap = field(hash=False)
    modal: bool = False
    consume: bool = True

    def __attrs_post_init__(self) -> None:
        validate_type("Context.name", self.name, str)
        validate_type("Context.actions", self.actions, ActionMap)


class FixedContext(Context):
    """A context of the library's own, which no profile can change."""

    __slots__ = ()
