"""What listeners receive."""

from typing import Any, Final, NamedTuple

from ecs_input.controls.action_edge import CANCEL, PRESS, ActionEdge
from ecs_input.controls.actions import Action, ActionId, get_action
from ecs_input.controls.duration import SECOND
from ecs_input.controls.gamepad import NO_DEVICE, ActiveDevice
from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.vec2 import ZERO, Vec2, clamp, create_tuple


class Phase(LibraryEnum):
    """Which callback an event goes to."""

    PRESSED = 0
    CHANGED = 1
    RELEASED = 2


PRESSED: Final = Phase.PRESSED
CHANGED: Final = Phase.CHANGED
RELEASED: Final = Phase.RELEASED


class ActionEvent(NamedTuple):
    """One press, release or change of value.

    Args:
        action: The action.
        slot: The slot that it came from; None if code drives an entity that no one slot owns.
        phase: Which callback receives it.
        value: The x of ``vector``, clamped to ±1.
        vector: The action's vector at that moment.
        cancelled: Whether it is a release that the player did not make.
        device: The device that caused it.
        cursor: The cursor at that moment.
        duration: For a release, the seconds of the hold; for a change, the seconds held so far.
    """

    action: Action
    slot: int | Any = 0  # None is rare, and should not cost every callback a type check
    phase: Phase = Phase.PRESSED
    value: float = 0.0
    vector: Vec2 = ZERO
    cancelled: bool = False
    device: ActiveDevice = NO_DEVICE
    cursor: Vec2 = ZERO
    duration: float = 0.0


def create_event(
    action_id: ActionId,
    slot: int | None,
    phase: Phase,
    vector: Vec2,
    device: ActiveDevice,
    cursor: Vec2,
    duration: int = 0,
    is_cancelled: bool = False,
) -> ActionEvent:
    action, value = get_action(action_id), clamp(vector.x)
    fields = (action, slot, phase, value, vector, is_cancelled, device, cursor, duration / SECOND)
    return create_tuple(ActionEvent, fields)


def create_edge_event(edge: ActionEdge, slot: int | None, duration: int) -> ActionEvent:
    phase = PRESSED if edge.kind is PRESS else RELEASED
    return create_event(
        edge.action_id,
        slot,
        phase,
        edge.vector,
        edge.device,
        edge.cursor,
        duration,
        edge.kind is CANCEL,
    )
