"""A named map that goes on top of a slot's stack."""

from collections.abc import Iterable
from enum import Enum

from attrs import field, frozen

from ecs_input.controls.actions import Action, ActionId, expand_actions, get_action
from ecs_input.controls.validation import validate_type
from ecs_input.mapping.action_map import ActionMap


def _convert_passthrough(actions: Iterable[Action | type[Enum]]) -> tuple[Action, ...]:
    if not isinstance(actions, Iterable) or isinstance(actions, str):
        raise TypeError(f"passthrough takes a list of actions; write passthrough=[{actions}]")
    return tuple(map(get_action, expand_actions(actions)))


def _get_ids(actions: Iterable[Action]) -> frozenset[ActionId]:
    return frozenset(expand_actions(actions))


@frozen
class Context:
    """Rows for one situation, such as a menu or a car.

    For example::

        swimming = Context("swimming", ActionMap({Act.CHARGE: [Key.SPACE]}))
        resource(Bindings).push(swimming)  # Space now charges, and does not jump
        resource(Bindings).remove(swimming)

    Args:
        name: The name under which a profile stores the player's changes.
        actions: The rows. ``Bindings.push`` reads them as they are at that moment.
        modal: Whether it hides everything below it.
        consume: Whether it hides the controls that it binds from whatever is below it.
        passthrough: The actions whose rows below it are never hidden by it. An action that a
            gesture derives stands for its sources.
    """

    name: str
    actions: ActionMap = field(hash=False)
    modal: bool = False
    consume: bool = True
    passthrough: tuple[Action, ...] = field(default=(), converter=_convert_passthrough, eq=_get_ids)

    def __attrs_post_init__(self) -> None:
        validate_type("Context.name", self.name, str)
        validate_type("Context.actions", self.actions, ActionMap)


class FixedContext(Context):
    """A context of the library's own, which no profile can change."""

    __slots__ = ()
