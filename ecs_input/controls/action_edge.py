"""One press or release of an action."""

from operator import attrgetter
from typing import Final

from attrs import define, field

from ecs_input.controls.actions import Action, ActionId, get_action
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.vec2 import Vec2


class EdgeKind(LibraryEnum):
    """A ``CANCEL`` is a release that the player did not make, as on lost focus."""

    RELEASE = 0
    PRESS = 1
    CANCEL = 2


# Reading a global is three times as fast as reading an enum's member.
RELEASE: Final = EdgeKind.RELEASE
PRESS: Final = EdgeKind.PRESS
CANCEL: Final = EdgeKind.CANCEL

#: The orders of edges that no device event caused: before and after all others in a tick.
FIRST_ORDER: Final = -1
LAST_ORDER: Final = 2**31


@define(unsafe_hash=True, weakref_slot=False)
class ActionEdge:
    """A press or release, as a gesture receives it. Treat it as immutable.

    Args:
        order: Its position among all slots' edges in the tick. Equality ignores it.
        action_id: The library's id of ``action``.
        kind: Whether it is a press, a release or a cancelled release.
        vector: The action's vector at that moment.
        device: The device that caused it.
        cursor: The cursor at that moment.
    """

    order: int = field(eq=False)
    action_id: ActionId
    kind: EdgeKind
    vector: Vec2
    device: ActiveDevice
    cursor: Vec2

    @property
    def action(self) -> Action:
        """The action that was pressed or released."""
        return get_action(self.action_id)


#: The sort key of edges, markers and events.
get_order: Final = attrgetter("order")
