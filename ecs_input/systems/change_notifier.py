"""Decides which ``on_change`` callbacks are due."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, repeat
from math import inf
from operator import attrgetter
from typing import Final

from attrs import define

from ecs_input.components.listener import listener_registry
from ecs_input.components.owner_link import EMPTY_STATE
from ecs_input.controls.action_edge import get_order
from ecs_input.controls.actions import ActionId, get_action_id
from ecs_input.controls.slots import ANY
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.state.action_event import CHANGED, ActionEvent, create_event
from ecs_input.state.tick_state import TickState
from ecs_input.systems.listener_index import ListenerIndex, Subscription, TypeIndex, get_key
from ecs_input.systems.press_tracker import Deliveries
from ecs_input.systems.state_updater import ActionStateUpdater

type Topic = int | tuple[int, int | None]
"""An entity; with the slot if its owner is ``ANY``, since it follows each slot separately."""


type Sent = dict[Topic, tuple[Subscription, ActionEvent]]

#: The last value of a listener that has had several slots' values. Any single value differs.
_AMBIGUOUS_VECTOR: Final = Vec2(inf, inf)


class _Watch:
    """The ``on_change`` listeners of one type, for one action."""

    def __init__(self, index: TypeIndex, action_id: ActionId) -> None:
        self.index, self.action_id, self.action_name = index, action_id, repr(action_id)
        #: The last event of each listener whose value is not zero.
        self.sent: Sent = {}
        #: What the last comparison depended on, and the index's revision then.
        self.checked_inputs: object = None
        self.checked_revision: int | None = None


@define(eq=False, weakref_slot=False)
class _Change:
    """One event, and the subscriptions that are due to receive it."""

    #: The slot and the action's name, which is the order of delivery.
    order: tuple[int, str]
    watch: _Watch
    event: ActionEvent
    subscriptions: list[Subscription]


type Notification = tuple[ActionEvent, Subscription]
"""The last event of a listener whose value is not zero."""

_get_values: Final = attrgetter("values")


class ChangeNotifier:
    """Compares each listener's last value with the current one, if either has changed."""

    def __init__(self, index: ListenerIndex, updater: ActionStateUpdater) -> None:
        self._index, self._updater = index, updater
        self._slot_states = updater.input_state._slot_states
        self._watches: dict[ActionId, list[_Watch]] = {}
        #: The actions for which any listener's last value is not zero.
        self._sent_ids: set[ActionId] = set()
        self._change_type_count = 0
        #: Counts the comparisons, so that a delivery notices one that a callback has started.
        self._run_number = 0

    def find_changes(
        self, is_allowed: Callable[[ActionId, int | None], bool] | None
    ) -> Deliveries | None:
        """Return this tick's changes by slot, action and entity, or None if there are none."""
        self._run_number += 1
        if not (
            self._sent_ids
            or self._updater.own_event_entities
            or any(map(_get_values, self._slot_states))
        ):
            return None
        action_ids = self._sent_ids.union(*filter(None, map(_get_values, self._slot_states)))
        if self._updater.own_event_entities:
            action_ids.update(self._list_private_actions())
        if len(listener_registry.change_types) != self._change_type_count:
            self._update_watches()
        entities_by_type = self._updater.tables.entities_by_type
        changes: list[_Change] = []
        checked_watches: list[tuple[_Watch, object]] = []
        for action_id in action_ids:
            for watch in self._get_watches(action_id):
                if not (watch.sent or watch.index.listener_type in entities_by_type):
                    continue
                inputs = self._get_inputs(watch)
                if inputs is None or inputs != watch.checked_inputs:
                    watch.checked_inputs = None
                    checked_watches.append((watch, inputs))
                    self._compare_values(watch, changes)
        if is_allowed is not None:
            changes = [
                each for each in changes if is_allowed(each.watch.action_id, each.event.slot)
            ]
        return self._deliver_changes(changes, checked_watches) if checked_watches else None

    def list_notifications(self) -> list[Notification]:
        watches = (watch for action_id in self._sent_ids for watch in self._watches[action_id])
        return [(event, each) for watch in watches for each, event in watch.sent.values()]

    def set_notifications(self, notifications: Iterable[Notification]) -> None:
        self._run_number += 1
        for action_id in self._sent_ids:
            for watch in self._watches[action_id]:
                watch.sent, watch.checked_inputs, watch.checked_revision = {}, None, None
        self._sent_ids = set()
        if len(listener_registry.change_types) != self._change_type_count:
            self._update_watches()
        for event, subscription in notifications:
            index = self._index.get_type_index(subscription.listener_type)
            for watch in self._get_watches(action_id := get_action_id(event.action)):
                if watch.index is index:
                    watch.sent[_get_topic(subscription, event.slot)] = subscription, event
                    watch.checked_inputs = watch.checked_revision = None
                    self._sent_ids.add(action_id)

    def _get_watches(self, action_id: ActionId) -> list[_Watch]:
        if action_id not in self._watches:
            self._watches[action_id] = self._create_watches(action_id, ())
        return self._watches[action_id]

    def _deliver_changes(
        self, changes: list[_Change], checked_watches: list[tuple[_Watch, object]]
    ) -> Deliveries:
        """Yield each change to the listeners that are still as they were, and record it in turn."""
        run_number, is_complete = self._run_number, True
        self._sent_ids.update([watch.action_id for watch, _ in checked_watches])
        for subscription, change in _sort_recipients(changes):
            if not subscription.is_present(True):
                is_complete = False
                continue
            entity, event = subscription.entity, change.event
            topic = _get_topic(subscription, event.slot)
            if event.vector is ZERO:
                del change.watch.sent[topic]
            else:
                change.watch.sent[topic] = subscription, event
            yield subscription.listener.on_change, entity, event
            if self._run_number != run_number:
                return
        for watch, inputs in checked_watches:
            watch.checked_inputs = inputs if is_complete and watch.sent else None
            if not watch.sent and not any(each.sent for each in self._watches[watch.action_id]):
                self._sent_ids.discard(watch.action_id)

    def _create_watches(self, action_id: ActionId, existing: Sequence[_Watch]) -> list[_Watch]:
        watches = {watch.index: watch for watch in existing}
        for listener_type in listener_registry.get_types(action_id):
            if listener_type in listener_registry.change_types:
                index = self._index.get_type_index(listener_type)
                watches.setdefault(index, _Watch(index, action_id))
        return list(watches.values())

    def _update_watches(self) -> None:
        self._change_type_count = len(listener_registry.change_types)
        for action_id, watches in self._watches.items():
            self._watches[action_id] = self._create_watches(action_id, watches)

    def _list_private_actions(self) -> Iterable[ActionId]:
        """Yield the actions that a listener can be following in its entity's own state."""
        own_event_entities = self._updater.own_event_entities
        for listener_type, action_id in list(listener_registry.change_types.items()):
            index = self._index.get_type_index(listener_type)
            index.update_subscriptions()
            if action_id is None:
                for entity in index.by_entity.keys() & own_event_entities.keys():
                    yield from own_event_entities[entity].reader._tick_state.values
            elif index.by_entity:
                yield action_id

    def _get_inputs(self, watch: _Watch) -> object:
        """Return all that the changes of ``watch`` depend on, or None if they must be computed."""
        index, action_id, updater = watch.index, watch.action_id, self._updater
        index.update_subscriptions()
        if index.revision != watch.checked_revision:
            watch.checked_revision = index.revision
            self._follow_subscriptions(watch)
        inputs: list[object] = [
            index.revision,
            updater.receiver_revision,
            listener_registry.edit_count,
        ]
        for state in self._slot_states:
            if action_id in state.values:
                if action_id in state.input_deltas:
                    return None
                inputs += state, state.values[action_id]
        return None if updater.advanced_links else inputs

    def _follow_subscriptions(self, watch: _Watch) -> None:
        """Forget the listeners that are gone, and follow those that have a new owner."""
        old_sent, watch.sent = watch.sent, {}
        for old, event in old_sent.values():
            new = watch.index.by_entity.get(old.entity)
            if new is not None and new.listener is old.listener and new.record is old.record:
                if old.owner is ANY and new.owner is not ANY:
                    event = event._replace(vector=_AMBIGUOUS_VECTOR)
                watch.sent[_get_topic(new, event.slot)] = new, event

    def _compare_values(self, watch: _Watch, changes: list[_Change]) -> None:
        """Append the changes that are due, including zero for each value that has ended."""
        action_id, index, unmatched = watch.action_id, watch.index, watch.sent.copy()
        own_event_entities = self._updater.own_event_entities
        for state in self._slot_states:
            if action_id in state.values:
                subscriptions = index.get_slot_subscriptions(state.slot)
                if own_event_entities:
                    subscriptions = [s for s in subscriptions if s.entity not in own_event_entities]
                if due := _select_outdated(action_id, state, state.slot, subscriptions, unmatched):
                    changes.append(
                        _create_change(watch, state, state.slot, state.values[action_id], due)
                    )
        for entity in (
            index.by_entity.keys() & own_event_entities.keys() if own_event_entities else ()
        ):
            link = own_event_entities[entity]
            state = link.reader._tick_state
            slot = link.event_slot
            subscriptions = (index.by_entity[entity],)
            if action_id in state.values and (
                due := _select_outdated(action_id, state, slot, subscriptions, unmatched)
            ):
                changes.append(_create_change(watch, state, slot, state.values[action_id], due))
        for subscription, event in unmatched.values():
            state = self._get_followed_state(subscription, event.slot)
            changes.append(_create_change(watch, state, event.slot, ZERO, [subscription]))

    def _get_followed_state(self, subscription: Subscription, last_slot: int | None) -> TickState:
        if link := self._updater.own_event_entities.get(subscription.entity):
            return link.reader._tick_state
        slot = last_slot if subscription.owner is ANY else subscription.owner
        return EMPTY_STATE if slot is None else self._slot_states[slot]


def _get_topic(subscription: Subscription, slot: int | None) -> Topic:
    return (subscription.entity, slot) if subscription.owner is ANY else subscription.entity


def _select_outdated(
    action_id: ActionId,
    state: TickState,
    slot: int | None,
    subscriptions: Sequence[Subscription],
    unmatched: Sent,
) -> list[Subscription]:
    """Return those of ``subscriptions`` that lack the action's value in ``state``.

    The same relative motion again is more motion. Each subscription is removed from ``unmatched``.
    """
    vector, is_motion = state.values[action_id], action_id in state.input_deltas
    outdated = []
    for subscription in subscriptions:
        if subscription.listener.on_change is not None:
            _, last = unmatched.pop(_get_topic(subscription, slot), (None, None))
            if last is None or last.vector != vector or last.slot != slot or is_motion:
                outdated.append(subscription)
    return outdated


def _create_change(
    watch: _Watch,
    state: TickState,
    slot: int | None,
    vector: Vec2,
    subscriptions: list[Subscription],
) -> _Change:
    action_id, cursor = watch.action_id, state.pointer.cursor
    duration = state.get_hold_duration(action_id)
    event = create_event(action_id, slot, CHANGED, vector, state.device, cursor, duration)
    return _Change((slot or 0, watch.action_name), watch, event, subscriptions)


def _sort_recipients(changes: list[_Change]) -> list[tuple[Subscription, _Change]]:
    """Return each subscription with its change, by slot, action and entity."""
    recipients: list[tuple[Subscription, _Change]] = []
    for _, (first, *others) in groupby(sorted(changes, key=get_order), get_order):
        group = list(zip(first.subscriptions, repeat(first)))
        if others:
            group += [(each, change) for change in others for each in change.subscriptions]
            group.sort(key=lambda recipient: get_key(recipient[0]))
        recipients += group
    return recipients
