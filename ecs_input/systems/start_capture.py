"""Takes the input state at the start of a recording, and gives it to a replay."""

from collections.abc import Iterator, Sequence
from math import isfinite
from typing import Any, Final

from attrs import evolve

from ecs_input.components.listener import ActionListener
from ecs_input.components.owner import OwnerSlot
from ecs_input.components.owner_link import EMPTY_STATE, OwnerLink
from ecs_input.controls.actions import get_action, get_action_id
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.slots import ANY
from ecs_input.controls.vec2 import ZERO
from ecs_input.serialization.start_state import (
    RecordedDelivery,
    RecordedEntity,
    RecordedListeners,
    RecordedReader,
    RecordedWorld,
    StartState,
)
from ecs_input.serialization.tick_notes import LobbyEvent
from ecs_input.state.action_event import CHANGED, create_event
from ecs_input.state.input_state import InputState
from ecs_input.state.reader import Reader
from ecs_input.state.tick_state import TickSnapshot, TickState
from ecs_input.systems.dispatcher import DispatchSnapshot
from ecs_input.systems.entity_pairing import pair_entities
from ecs_input.systems.esper_adapter import EntityTables
from ecs_input.systems.listener_index import Subscription
from ecs_input.systems.runtime import InputRuntime

_AT_REST: Final = RecordedReader(EMPTY_STATE.create_snapshot(), {})


def capture_start(runtime: InputRuntime) -> StartState[TickState]:
    state, updater, lobby = runtime.state, runtime.worlds.updater, runtime.lobby
    runtime.worlds.dispatcher.rebind_listeners()
    readers = map(state.player, range(runtime.player_count))
    merged, dispatch = state.find_merged_reader(), runtime.worlds.dispatcher.create_snapshot()
    world = RecordedWorld(
        [
            (updater.get_owner_slot(entity), _capture_entity(runtime, action_state.owner_link))
            for entity, action_state in sorted(updater.list_states().items())
        ],
        list(_capture_listeners(dispatch)),
        dispatch.is_returning,
        [LobbyEvent(n, True, lobby.sides.get(n)) for n in lobby.joined] if lobby else None,
    )
    return StartState(
        runtime.clock.stall_times,
        [RecordedReader(reader.tick_state, reader.taken_presses) for reader in readers],
        RecordedReader(merged.tick_state, merged.taken_presses) if merged else None,
        world,
    )


def apply_start(runtime: InputRuntime, start: StartState[TickSnapshot]) -> None:
    """Replace the input state, with no events. The input from code stays, being the game's."""
    state = runtime.state
    runtime.clock.stall_times = tuple(start.stall_times)
    for slot in range(runtime.player_count):
        _apply_reader(
            state.player(slot), start.slots[slot] if slot < len(start.slots) else _AT_REST
        )
    if start.merged:
        _apply_reader(state.player(ANY), start.merged)
    elif merged_reader := state.find_merged_reader():
        merged_reader.taken_presses.clear()
        state.get_merged_state().rebuild_state()
    if (world := start.world) is None:
        runtime.worlds.dispatcher.discard_events()
        return
    _apply_entities(runtime, world.entities)
    runtime.worlds.dispatcher.discard_events()
    runtime.worlds.dispatcher.restore_snapshot(_create_dispatch_snapshot(world))
    if runtime.lobby and world.lobby is not None:
        runtime.lobby.joined = sorted({event.slot for event in world.lobby})
        runtime.lobby.sides = {slot: side for slot, _, side in world.lobby if side is not None}


def _apply_reader(reader: Reader, recorded: RecordedReader[TickSnapshot]) -> None:
    reader.tick_state.restore_snapshot(recorded.state)
    reader.taken_presses.clear()
    reader.taken_presses.update(recorded.taken_presses)


def _capture_entity(runtime: InputRuntime, link: OwnerLink) -> RecordedEntity[TickState] | None:
    if not link.is_attached:
        return None
    snapshot, state = link.create_snapshot().move_to_time(runtime.clock.now), None
    if not snapshot.is_following or snapshot.merger.is_driven:
        state = TickState(runtime.clock, runtime.graph)
        state.restore_snapshot(snapshot.state)
    return RecordedEntity(
        snapshot.owner,
        snapshot.is_returning,
        state,
        snapshot.taken_presses,
        snapshot.buffer_start_time,
        snapshot.merger.get_slot_holders(),
    )


def _apply_entities(
    runtime: InputRuntime, recorded: Sequence[tuple[OwnerSlot, RecordedEntity[TickSnapshot] | None]]
) -> None:
    """Restore the recorded states on the entities that have the same owners, in order."""
    updater = runtime.worlds.updater
    states = updater.list_states()
    pairs = pair_entities(
        {entity: (updater.get_owner_slot(entity),) for entity in states},
        {index: (owner,) for index, (owner, _) in enumerate(recorded)},
    )
    for entity, action_state in states.items():
        link, owner = action_state.owner_link, updater.get_owner_slot(entity)
        saved = recorded[pairs[entity]][1] if entity in pairs else None
        current = link.create_snapshot()
        if saved is None and not current.is_attached:
            continue
        held_ids = saved.state.press_times if saved and saved.state else ()
        snapshot = current._replace(
            state=_AT_REST.state,
            merger=current.merger.replace_slot_holders(
                saved.slot_holders if saved else {}, held_ids
            ),
            is_following=False,
            taken_presses={},
            is_attached=saved is not None,
            is_returning=False,
            writer_owner=current.writer_owner if current.is_attached else owner,
            now=runtime.clock.now,
        )
        if saved is not None:
            snapshot = snapshot._replace(
                state=saved.state or _get_followed_snapshot(runtime.state, saved),
                is_following=saved.state is None,
                taken_presses=saved.taken_presses,
                buffer_start_time=saved.buffer_start_time,
                is_returning=saved.is_returning,
                owner=saved.last_owner,
            )
        link.restore_snapshot(snapshot)


def _get_followed_snapshot(state: InputState, saved: RecordedEntity[TickSnapshot]) -> TickSnapshot:
    if saved.last_owner is None or saved.is_returning:
        return _AT_REST.state
    return state.player(saved.last_owner).tick_state.create_snapshot()


def _capture_listeners(dispatch: DispatchSnapshot) -> Iterator[RecordedListeners]:
    deliveries = [
        *((each, action_id, slot, None) for (action_id, slot), each in dispatch.presses),
        *((each, get_action_id(e.action), e.slot, e.vector) for e, each in dispatch.notifications),
    ]
    for listener_type, subscriptions in dispatch.subscriptions.items():
        indices = {entity: index for index, entity in enumerate(sorted(subscriptions))}
        yield RecordedListeners(
            None if listener_type.action is None else get_action_id(listener_type.action),
            [subscriptions[entity].owner for entity in indices],
            [
                RecordedDelivery(indices[each.entity], each.owner, action_id, slot, vector)
                for each, action_id, slot, vector in deliveries
                if each.listener_type is listener_type
                and each.entity in indices
                and (vector is None or isfinite(vector.x))
            ],
        )


def _create_dispatch_snapshot(world: RecordedWorld[Any]) -> DispatchSnapshot:
    """Return a snapshot of entities that do not exist, so that the game's are paired with them."""
    presses, notifications, subscriptions_by_type = [], [], {}
    for listened_id, owners, deliveries in world.listeners:
        listener_type: Any = ActionListener
        if listened_id is not None:
            listener_type = listener_type[get_action(listened_id)]
        subscriptions = [
            Subscription(
                2 * entity + (listened_id is None),
                entity,
                listener_type,
                listener_type(),
                None,
                owner,
                {},
                EntityTables(),
            )
            for entity, owner in enumerate(owners, -len(owners))
        ]
        subscriptions_by_type[listener_type] = {each.entity: each for each in subscriptions}
        for index, owner, action_id, slot, vector in deliveries:
            subscription = evolve(subscriptions[index], owner=owner)
            if vector is None:
                presses.append(((action_id, slot), subscription))
            else:
                event = create_event(action_id, slot, CHANGED, vector, NO_DEVICE, ZERO)
                notifications.append((event, subscription))
    return DispatchSnapshot(presses, notifications, subscriptions_by_type, world.is_returning)
