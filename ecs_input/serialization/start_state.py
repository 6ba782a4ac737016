"""All the input state at the start of a recording. docs/formats.md has the layout."""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from ecs_input.controls.actions import ActionId
from ecs_input.controls.slots import ANY, AnySlot, validate_slot
from ecs_input.controls.validation import validate_integer
from ecs_input.controls.vec2 import Vec2, validate_vector
from ecs_input.serialization.frame_validation import require_condition
from ecs_input.serialization.packed_tick_state import TickStateUnpacker, pack_tick_state, pack_times
from ecs_input.serialization.tick_notes import LobbyEvent, unpack_lobby_events
from ecs_input.state.clock import STALL_HISTORY_LENGTH
from ecs_input.state.edges import Holders
from ecs_input.state.tick_state import TickSnapshot, TickState, Times

type _Owner = int | AnySlot | None

PACKED_ANY: Final = -1


class RecordedReader[State](NamedTuple):
    """A slot, or ``ANY``. Its state is a ``TickState`` to pack, or an unpacked ``TickSnapshot``."""

    state: State
    taken_presses: Times


class RecordedEntity[State](NamedTuple):
    """An entity whose ``ActionState`` has had a tick."""

    #: The owner in its last tick, and whether it has been left since.
    last_owner: _Owner
    is_returning: bool
    #: None while it reads its owner's state directly.
    state: State | None
    taken_presses: Times
    buffer_start_time: int
    slot_holders: Holders


class RecordedDelivery(NamedTuple):
    """A press that a listener holds or, with a ``vector``, the last value that it received."""

    #: The listener's position in ``RecordedListeners.owners``, and its owner at the time.
    listener_index: int
    owner: _Owner
    action_id: ActionId
    slot: int | None
    vector: Vec2 | None


class RecordedListeners(NamedTuple):
    """The listeners of one action, or with None the plain ones, in order of entity."""

    action_id: ActionId | None
    owners: Sequence[_Owner]
    deliveries: Sequence[RecordedDelivery]


class RecordedWorld[State](NamedTuple):
    #: The owner of each entity with an ``ActionState``, in order; and that state, unless it is new.
    entities: Sequence[tuple[_Owner, RecordedEntity[State] | None]]
    listeners: Sequence[RecordedListeners]
    is_returning: bool
    lobby: Sequence[LobbyEvent] | None


class StartState[State](NamedTuple):
    stall_times: Sequence[int]
    slots: Sequence[RecordedReader[State]]
    merged: RecordedReader[State] | None
    #: None in version 1.
    world: RecordedWorld[State] | None


def pack_start(start: StartState[TickState], now: int) -> dict[str, Any]:
    packed: dict[str, Any] = {
        "stalls": [now - time for time in start.stall_times],
        "slots": [_pack_reader(reader, now) for reader in start.slots],
        "any": start.merged and _pack_reader(start.merged, now),
    }
    if world := start.world:
        packed["world"] = {
            "entities": [
                (_pack_owner(owner), entity and _pack_entity(entity, now))
                for owner, entity in world.entities
            ],
            "listeners": list(map(_pack_listeners, world.listeners)),
            "returning": world.is_returning,
            "lobby": world.lobby,
        }
    return packed


class StartUnpacker:
    """Call it inside ``report_corruption``."""

    def __init__(self, states: TickStateUnpacker, player_count: int) -> None:
        self._states = states
        self._get_id = states.get_id
        self._player_count = player_count

    def unpack_start(self, packed: Any) -> StartState[TickSnapshot]:
        require_condition(len(packed["slots"]) == self._player_count, "a slot is missing")
        merged, world = packed.get("any"), packed.get("world")
        return StartState(
            list(map(self._states.unpack_time, packed.get("stalls", ())[-STALL_HISTORY_LENGTH:])),
            [self._unpack_reader(slot, has_gestures=True) for slot in packed["slots"]],
            None if merged is None else self._unpack_reader(merged, has_gestures=False),
            None if world is None else self._unpack_world(world),
        )

    def _unpack_reader(self, packed: Any, *, has_gestures: bool) -> RecordedReader[TickSnapshot]:
        state = self._states.unpack_state(packed, has_gestures=has_gestures)
        return RecordedReader(state, self._states.unpack_times(packed.get("taken", {})))

    def _unpack_world(self, packed: Any) -> RecordedWorld[TickSnapshot]:
        lobby = packed["lobby"]
        return RecordedWorld(
            [
                (self._unpack_owner(owner), None if entity is None else self._unpack_entity(entity))
                for owner, entity in packed["entities"]
            ],
            list(map(self._unpack_listeners, packed["listeners"])),
            bool(packed["returning"]),
            None if lobby is None else unpack_lobby_events(lobby, self._player_count),
        )

    def _unpack_entity(self, packed: Any) -> RecordedEntity[TickSnapshot]:
        last_owner, is_returning, state, taken_presses, buffer_start_age, holders = packed
        return RecordedEntity(
            self._unpack_owner(last_owner),
            bool(is_returning),
            None if state is None else self._states.unpack_state(state),
            self._states.unpack_times(taken_presses),
            self._states.unpack_time(buffer_start_age),
            {
                self._get_id(name): tuple(dict.fromkeys(map(self._unpack_slot, slots)))
                for name, slots in holders.items()
                if slots
            },
        )

    def _unpack_listeners(self, packed: Any) -> RecordedListeners:
        name, owners, deliveries = packed
        return RecordedListeners(
            None if name is None else self._get_id(name),
            list(map(self._unpack_owner, owners)),
            [
                RecordedDelivery(
                    validate_integer("a listener's index", index, 0, len(owners) - 1),
                    self._unpack_owner(owner),
                    self._get_id(action_name),
                    self._unpack_slot(slot),
                    None if vector is None else validate_vector("a value", vector),
                )
                for index, owner, action_name, slot, vector in deliveries
            ],
        )

    def _unpack_slot(self, slot: Any) -> int | None:
        return None if slot is None else validate_slot(slot, self._player_count)

    def _unpack_owner(self, owner: Any) -> _Owner:
        return ANY if owner == PACKED_ANY else self._unpack_slot(owner)


def _pack_owner(owner: _Owner) -> int | None:
    return PACKED_ANY if owner is ANY else owner


def _pack_reader(reader: RecordedReader[TickState], now: int) -> dict[str, Any]:
    taken = pack_times(reader.taken_presses, now)
    return pack_tick_state(reader.state, now, has_frame=True) | {"taken": taken}


def _pack_entity(entity: RecordedEntity[TickState], now: int) -> tuple[object, ...]:
    return (
        _pack_owner(entity.last_owner),
        entity.is_returning,
        entity.state and pack_tick_state(entity.state, now, has_frame=False),
        pack_times(entity.taken_presses, now),
        now - entity.buffer_start_time,
        entity.slot_holders,
    )


def _pack_listeners(listeners: RecordedListeners) -> tuple[object, ...]:
    deliveries = [
        (each.listener_index, _pack_owner(each.owner), each.action_id, each.slot, each.vector)
        for each in listeners.deliveries
    ]
    return listeners.action_id, list(map(_pack_owner, listeners.owners)), deliveries
