"""All the input state at the start of a recording. docs/formats.md has the layout.

The types below are that layout: MessagePack writes them as they are, and ``unpack_value`` reads
and validates by their annotations.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Final, NamedTuple, TypedDict, Union, get_args, get_origin, get_type_hints

from ecs_input.controls.action_edge import PRESS
from ecs_input.controls.actions import ActionId
from ecs_input.controls.slots import ANY, AnySlot, validate_slot
from ecs_input.controls.validation import validate_integer, validate_type
from ecs_input.controls.vec2 import Vec2, validate_vector
from ecs_input.gestures.graph import GestureGraph
from ecs_input.serialization.frame_validation import (
    IdLookup,
    report_corruption,
    require_condition,
    unpack_recorded_frame,
)
from ecs_input.serialization.packed_gesture_state import (
    convert_version_1_marks,
    pack_state,
    unpack_state,
)
from ecs_input.state.clock import Clock
from ecs_input.state.edges import update_holders
from ecs_input.state.frame import Frame
from ecs_input.state.recognizer import GestureRecognizer, GestureState, Holder
from ecs_input.state.tick_state import TickSnapshot, TickState

#: Nanoseconds before the start.
type Age = int
type Slot = int
type StoredOwner = int | AnySlot | None

PACKED_ANY: Final = -1


class StoredGesture(NamedTuple):
    type_name: str
    packed_state: Any
    age: Age
    stalled_time: Age


class StoredState(TypedDict, total=False):
    """A slot, ``ANY`` or an entity, without the keys that would be empty."""

    held: Mapping[ActionId, Age]
    held_by_input: Sequence[ActionId]
    held_by_gesture: Sequence[ActionId]
    buffer: Mapping[ActionId, Age]
    taken: Mapping[ActionId, Age]
    gestures: Mapping[ActionId, StoredGesture]
    #: What version 1 has in place of ``gestures``.
    marks: Mapping[ActionId, Any]
    mirrored: bool
    disabled: Sequence[ActionId]
    #: Those of ``held_by_input`` that read as up, having been disabled.
    suppressed: Sequence[ActionId]
    frame: Frame


class StoredLink(NamedTuple):
    """An ``ActionState`` that has had a tick."""

    #: The owner in its last tick, and whether it has been left since.
    last_owner: StoredOwner
    is_returning: bool
    #: None while it reads its owner's state directly.
    state: StoredState | None
    taken_presses: Mapping[ActionId, Age]
    buffer_start_age: Age
    slot_holders: Mapping[ActionId, Sequence[Slot]]


class StoredEntity(NamedTuple):
    owner: StoredOwner
    link: StoredLink | None


class StoredDelivery(NamedTuple):
    """A press that a listener holds or, with a ``vector``, the last value that it received."""

    #: The listener's index in ``StoredListeners.owners``, and its owner at the time.
    listener_index: int
    owner: StoredOwner
    action_id: ActionId
    slot: Slot | None
    vector: Vec2 | None


class StoredListeners(NamedTuple):
    """The listeners of one action, or with None the plain ones, in order of entity."""

    action_id: ActionId | None
    owners: Sequence[StoredOwner]
    deliveries: Sequence[StoredDelivery]


class LobbyEvent(NamedTuple):
    slot: Slot
    has_joined: bool
    side: int | None = None


class StoredWorld(TypedDict):
    entities: Sequence[StoredEntity]
    listeners: Sequence[StoredListeners]
    returning: bool
    lobby: Sequence[LobbyEvent] | None


class Start(TypedDict, total=False):
    """Version 1 has only ``slots``."""

    stalls: Sequence[Age]
    slots: Sequence[StoredState]
    any: StoredState | None
    world: StoredWorld


def convert_to_ages(times: Mapping[ActionId, int], now: int) -> dict[ActionId, Age]:
    """Convert times to ages. Being its own inverse, it also converts ages to times."""
    return {action_id: now - time for action_id, time in times.items()}


def store_state(state: TickState, now: int) -> StoredState:
    """Return the holds, buffered presses and gestures of ``state``."""
    gestures = state.graph.gestures if state.graph else {}
    stored: Any = StoredState(
        held=convert_to_ages(state.press_times, now),
        held_by_input=tuple(state.get_input_held_ids()),
        held_by_gesture=state.recognizer.list_held_ids(Holder.GESTURE) if state.recognizer else (),
        buffer=convert_to_ages(state.buffered_presses, now),
        gestures={
            action_id: StoredGesture(
                type(gestures[action_id]).__name__,
                pack_state(gestures[action_id], each.value),
                now - each.start_time,
                each.stalled_time,
            )
            for action_id, each in state.gesture_states.items()
        },
        mirrored=state.is_mirrored,
        disabled=sorted(state.disabled_ids, key=repr),
        suppressed=sorted(state.recognizer.suppressed_ids if state.recognizer else (), key=repr),
    )
    return StoredState(**{key: value for key, value in stored.items() if value})  # type: ignore[typeddict-item]


def load_state(
    stored: StoredState, now: int, graph: GestureGraph | None, path: Path
) -> TickSnapshot:
    """Return ``stored`` at the time ``now``, without the gestures that ``graph`` lacks."""
    state = TickState(Clock(), graph)
    if frame := stored.get("frame"):
        state.pointer, state.axes, state.device = frame._pointer, frame._axes, frame._device
        state.input_values = state.clamped_values = state.values = frame._values
    state.is_mirrored = stored.get("mirrored", False)
    state.set_disabled_ids(frozenset(stored.get("disabled", ())))
    state.clamped_values = state.values = state.omit_disabled(state.values)
    if suppressed_ids := frozenset(stored.get("suppressed", ())):
        state.ensure_recognizer().suppressed_ids = suppressed_ids.intersection(
            stored.get("held_by_input", ())
        )
    state.buffered_presses = convert_to_ages(stored.get("buffer", {}), now)
    holders = [(action_id, Holder.INPUT) for action_id in stored.get("held_by_input", ())]
    with report_corruption(path):
        if recognizer := state.recognizer:
            held_ids = filter(recognizer.graph.gestures.get, stored.get("held_by_gesture", ()))
            holders += [(action_id, Holder.GESTURE) for action_id in held_ids]
            _load_gestures(recognizer, stored, now, path)
        for action_id, holder in holders:
            if action_id not in suppressed_ids:
                state.press_times[action_id] = now - stored["held"][action_id]
            if recognizer:
                update_holders(recognizer.holders, action_id, holder, PRESS)
    return state.create_snapshot()


def _load_gestures(
    recognizer: GestureRecognizer, stored: StoredState, now: int, path: Path
) -> None:
    gestures = recognizer.graph.gestures
    for action_id, marks in stored.get("marks", {}).items():
        if action_id in gestures:
            value, age = convert_version_1_marks(gestures[action_id], marks)
            recognizer.states[action_id] = GestureState(value, now - age, 0, path)
    for action_id, (type_name, packed, age, stalled_time) in stored.get("gestures", {}).items():
        if action_id in gestures and type(gestures[action_id]).__name__ == type_name:
            require_condition(stalled_time <= age, "a gesture has stalled before its start")
            value = unpack_state(gestures[action_id], packed)
            recognizer.states[action_id] = GestureState(value, now - age, stalled_time, path)


_get_annotations: Final[Callable[[Any], dict[str, Any]]] = cache(get_type_hints)


def unpack_value(packed: Any, value_type: Any, player_count: int, get_id: IdLookup) -> Any:
    """Return ``packed`` as a ``value_type``. Call it inside ``report_corruption``."""

    def unpack_owner(owner: Any) -> StoredOwner:
        return ANY if owner == PACKED_ANY else unpack(owner, Slot | None)

    unpackers: dict[Any, Callable[[Any], object]] = {
        Any: lambda value: value,
        bool: bool,
        str: lambda text: validate_type("a name", text, str),
        int: lambda index: validate_integer("an index", index, 0),
        Age: lambda age: validate_integer("an age", age, 0, 2**63),
        Slot: lambda slot: validate_slot(slot, player_count),
        StoredOwner: unpack_owner,
        ActionId: get_id,
        Vec2: lambda vector: validate_vector("a value", vector),
        Frame: lambda frame: unpack_recorded_frame(frame, get_id),
    }

    def unpack(value: Any, hint: Any) -> Any:
        if hint in unpackers:
            return unpackers[hint](value)
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Union:
            return None if value is None else unpack(value, arguments[0])
        if origin is Sequence:
            return [unpack(item, arguments[0]) for item in validate_type("an array", value, tuple)]
        if origin is Mapping:
            return {unpack(k, arguments[0]): unpack(v, arguments[1]) for k, v in value.items()}
        hints = _get_annotations(hint)
        if issubclass(hint, tuple):
            return hint(*map(unpack, value, hints.values(), strict=True))
        keys = hint.__required_keys__ | (hints.keys() & value.keys())
        return {key: unpack(value[key], hints[key]) for key in keys}

    return unpack(packed, value_type)
