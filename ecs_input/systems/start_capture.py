"""Takes the input state at the start of a recording, and gives it to a replay."""

from collections.abc import Iterator, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from attrs import evolve

from ecs_input.components.listener import ActionListener
from ecs_input.components.owner import OwnerSlot
from ecs_input.components.owner_link import LinkStatus, OwnerLink
from ecs_input.controls.actions import get_action, get_action_id
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.slots import ANY
from ecs_input.controls.vec2 import ZERO
from ecs_input.serialization.start_state import (
    LobbyEvent,
    Start,
    StoredDelivery,
    StoredEntity,
    StoredLink,
    StoredListeners,
    StoredState,
    StoredWorld,
    convert_to_ages,
    load_state,
    store_state,
)
from ecs_input.state.action_event import CHANGED, create_event
from ecs_input.state.clock import STALL_HISTORY_LENGTH
from ecs_input.state.edges import Holders
from ecs_input.state.reader import Reader
from ecs_input.state.tick_state import TickState
from ecs_input.systems.dispatcher import DispatchSnapshot
from ecs_input.systems.entity_pairing import pair_entities
from ecs_input.systems.runtime import InputRuntime


def capture_start(runtime: InputRuntime) -> Start:
    state, now, lobby = runtime.state, runtime.clock.now, runtime.lobby
    updater, dispatcher = runtime.worlds.updater, runtime.worlds.dispatcher
    dispatcher.rebind_listeners()
    merged, dispatch = state._find_merged_reader(), dispatcher.create_snapshot()
    return Start(
        stalls=[now - time for time in runtime.clock.stall_times],
        slots=[_store_reader(state.player(slot), now) for slot in range(runtime.player_count)],
        any=_store_reader(merged, now) if merged else None,
        world=StoredWorld(
            entities=[
                StoredEntity(updater.get_owner_slot(entity), _store_link(runtime, each._link))
                for entity, each in sorted(updater.list_states().items())
            ],
            listeners=list(_store_listeners(dispatch)),
            returning=dispatch.is_returning,
            lobby=[LobbyEvent(n, True, lobby.sides.get(n)) for n in lobby.joined]
            if lobby
            else None,
        ),
    )


def apply_start(runtime: InputRuntime, start: Start, path: Path) -> None:
    """Replace the input state, with no events. The input from code stays, being the game's."""
    state, now, slots = runtime.state, runtime.clock.now, start["slots"]
    stall_ages = start.get("stalls", ())[-STALL_HISTORY_LENGTH:]
    runtime.clock.stall_times = tuple(now - age for age in stall_ages)
    for slot in range(runtime.player_count):
        _load_reader(state.player(slot), slots[slot] if slot < len(slots) else {}, path)
    if (merged := start.get("any")) is not None:
        _load_reader(state.player(ANY), merged, path)
    elif merged_state := state._merged_state:
        state._merged_reader._taken_presses.clear()
        merged_state.rebuild_state()
    runtime.worlds.dispatcher.discard_events()
    if world := start.get("world"):
        _load_entities(runtime, world["entities"], path)
        _load_listeners(runtime, world)
        if runtime.lobby and (joins := world["lobby"]) is not None:
            runtime.lobby.joined = sorted({event.slot for event in joins})
            runtime.lobby.sides = {slot: side for slot, _, side in joins if side is not None}
    runtime.report_state_replaced()


def _store_reader(reader: Reader, now: int) -> StoredState:
    stored = store_state(reader._tick_state, now)
    stored["frame"] = reader.frame()._without_motion()
    stored["taken"] = convert_to_ages(reader._taken_presses, now)
    return stored


def _load_reader(reader: Reader, stored: StoredState, path: Path) -> None:
    state = reader._tick_state
    graph = state.graph if state.recognizer else None
    state.restore_snapshot(load_state(stored, state.clock.now, graph, path))
    reader._taken_presses.clear()
    reader._taken_presses.update(convert_to_ages(stored.get("taken", {}), state.clock.now))


def _store_link(runtime: InputRuntime, link: OwnerLink) -> StoredLink | None:
    now = runtime.clock.now
    if (snapshot := link.create_snapshot()._move_to_time(now))._status is LinkStatus.NEW:
        return None
    stored_state = None
    if not snapshot._is_following or snapshot._merger.is_driven:
        state = TickState(runtime.clock, runtime.graph)
        state.restore_snapshot(snapshot._state)
        state.press_times |= convert_to_ages(snapshot._final_ages, now)
        state.disabled_ids = snapshot._merger.code_input.disabled_ids  # without its owner's
        stored_state = store_state(state, now)
    return StoredLink(
        snapshot._owner,
        snapshot._status is LinkStatus.RETURNING,
        stored_state,
        convert_to_ages(snapshot._taken_presses, now),
        now - snapshot._buffer_start_time,
        snapshot._merger.get_slot_holders(),
    )


def _pair_owners(
    owners: dict[int, OwnerSlot], stored_owners: Sequence[OwnerSlot]
) -> dict[int, int]:
    """Return the index of each entity's stored counterpart: one with its owner, in order."""
    return pair_entities(
        {entity: (owner,) for entity, owner in owners.items()},
        {index: (owner,) for index, owner in enumerate(stored_owners)},
    )


def _load_entities(runtime: InputRuntime, entities: Sequence[StoredEntity], path: Path) -> None:
    updater, now = runtime.worlds.updater, runtime.clock.now
    owners = {entity: updater.get_owner_slot(entity) for entity in updater.list_states()}
    indices = _pair_owners(owners, [each.owner for each in entities])
    for entity, action_state in updater.states.items():
        stored = entities[indices[entity]].link if entity in indices else None
        current = action_state._link.create_snapshot()
        is_new = current._status is LinkStatus.NEW
        if stored is None and is_new:
            continue
        link = stored or StoredLink(current._owner, False, {}, {}, 0, {})
        if link.state is None and link.last_owner is not None and not link.is_returning:
            state = runtime.state.player(link.last_owner)._tick_state.create_snapshot()
        else:
            state = load_state(link.state or {}, now, runtime.graph, path)
        holders: Holders = {
            a: tuple(dict.fromkeys(slots)) for a, slots in link.slot_holders.items() if slots
        }
        merger = current._merger.replace_slot_holders(holders, state.press_times)
        if stored:
            disabled_ids = frozenset(link.state.get("disabled", ()) if link.state else ())
            merger.code_input.disabled_ids = disabled_ids
            merger = merger._replace(is_driven=merger.is_driven or bool(disabled_ids))
        status = LinkStatus.RETURNING if link.is_returning else LinkStatus.CONTINUING
        snapshot = evolve(
            current,
            state=state,
            merger=merger,
            final_ages=convert_to_ages(state.press_times, now) if link.is_returning else {},
            is_following=link.state is None,
            taken_presses=convert_to_ages(link.taken_presses, now),
            buffer_start_time=now - link.buffer_start_age,
            status=LinkStatus.NEW if stored is None else status,
            owner=link.last_owner,
            writer_owner=owners[entity] if is_new else current._writer_owner,
            now=now,
        )
        action_state._link.restore_snapshot(snapshot)


def _store_listeners(dispatch: DispatchSnapshot) -> Iterator[StoredListeners]:
    deliveries = [
        *((each, action_id, slot, None) for (action_id, slot), each in dispatch.presses),
        *((each, get_action_id(e.action), e.slot, e.vector) for e, each in dispatch.notifications),
    ]
    for listener_type, subscriptions in dispatch.subscriptions.items():
        indices = {entity: index for index, entity in enumerate(sorted(subscriptions))}
        yield StoredListeners(
            None if listener_type.action is None else get_action_id(listener_type.action),
            [subscriptions[entity].owner for entity in indices],
            [
                StoredDelivery(indices[each.entity], each.owner, action_id, slot, vector)
                for each, action_id, slot, vector in deliveries
                if each.listener_type is listener_type
                and each.entity in indices
                and (vector is None or isfinite(vector.x))
            ],
        )


def _load_listeners(runtime: InputRuntime, world: StoredWorld) -> None:
    dispatcher, presses, notifications = runtime.worlds.dispatcher, [], []
    for listened_id, stored_owners, deliveries in world["listeners"]:
        listener_type: Any = ActionListener
        if listened_id is not None:
            listener_type = listener_type[get_action(listened_id)]
        current = dispatcher.list_subscriptions(listener_type)
        indices = _pair_owners({e: each.owner for e, each in current.items()}, stored_owners)
        subscriptions = {index: current[entity] for entity, index in indices.items()}
        for index, owner, action_id, slot, vector in deliveries:
            if (subscription := subscriptions.get(index)) is None:
                continue
            if owner != subscription.owner:  # it has been handed over since
                subscription = evolve(subscription, owner=owner, owner_component=None)
            if vector is None:
                presses.append(((action_id, slot), subscription))
            else:
                event = create_event(action_id, slot, CHANGED, vector, NO_DEVICE, ZERO)
                notifications.append((event, subscription))
    dispatcher.restore_snapshot(DispatchSnapshot(presses, notifications, {}, world["returning"]))
