"""Calls the listeners of one world."""

from collections.abc import Callable, Iterator, Sequence
from typing import Final, NamedTuple

import esper
from attrs import evolve

from ecs_input.components.listener import ActionListener, listener_registry
from ecs_input.controls.action_edge import CANCEL, FIRST_ORDER, PRESS, ActionEdge
from ecs_input.controls.actions import ActionId, get_action_id
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.slots import ANY
from ecs_input.controls.vec2 import ZERO
from ecs_input.state.action_event import create_edge_event
from ecs_input.state.pending_actions import PendingActions, QueuedEvent
from ecs_input.systems.change_notifier import ChangeNotifier, Notification
from ecs_input.systems.esper_adapter import NO_COMPONENTS, get_world_version
from ecs_input.systems.listener_index import (
    NO_SUBSCRIPTIONS,
    ListenerIndex,
    Subscription,
    SubscriptionsByType,
    get_key,
    select_entity,
)
from ecs_input.systems.press_tracker import (
    Deliveries,
    PressKey,
    PressTracker,
)
from ecs_input.systems.state_updater import ActionStateUpdater


class EventFilter(NamedTuple):
    """The actions and slots to dispatch, where None is all."""

    action_ids: frozenset[ActionId] | None = None
    slots: frozenset[int] | None = None

    def is_allowed(self, action_id: ActionId, slot: int | None) -> bool:
        is_action_allowed = self.action_ids is None or action_id in self.action_ids
        return is_action_allowed and (self.slots is None or slot in self.slots)


NO_FILTER: Final = EventFilter()


class DispatchSnapshot(NamedTuple):
    presses: Sequence[tuple[PressKey, Subscription]] = ()
    notifications: Sequence[Notification] = ()
    #: All the subscriptions of the types in those two, by which a re-created one is recognized.
    subscriptions: SubscriptionsByType = NO_SUBSCRIPTIONS
    is_returning: bool = False


class EventDispatcher:
    def __init__(self, pending: PendingActions, updater: ActionStateUpdater) -> None:
        self._pending, self._updater = pending, updater
        self._slot_states = updater.input_state._slot_states
        self._index = ListenerIndex(updater.tables, len(self._slot_states))
        self._press_tracker = PressTracker()
        self._change_notifier = ChangeNotifier(self._index, updater)
        #: The world and the private entities when the presses were last checked against them.
        self._checked_version: object = None
        self._checked_private_revision: int | None = None
        self._is_returning, self._event_filter = False, NO_FILTER
        #: The subscriptions of a snapshot, from its restore until the next delivery.
        self._restored_subscriptions: SubscriptionsByType | None = None

    def dispatch_events(self, event_filter: EventFilter) -> None:
        """Deliver the queued events, and then the changes of value."""
        queue, press_tracker = self._pending._queue, self._press_tracker
        self._event_filter = event_filter
        if esper.current_world != self._updater.world:
            self.discard_events()  # an earlier processor switched worlds in the middle of this tick
            return
        if self._restored_subscriptions is not None or self._is_returning:
            self._resume_world()
        if press_tracker.presses and queue:
            self._cancel_handovers()
        while queue or (press_tracker.presses and self._check_presses()):
            queued = queue[0]
            if queued.recipients is None:
                if event_filter is not NO_FILTER and not event_filter.is_allowed(
                    queued.action_id, queued.slot
                ):
                    queue.popleft()
                    continue
                # An entity's own events are lookups, so they do not query the world for handovers.
                if (
                    queued.excluded_entities is not None
                    and press_tracker.presses
                    and self._cancel_handovers()
                ):
                    continue
                if not (recipients := self._select_recipients(queued)):
                    queue.popleft()
                    continue
                queued.recipients = iter(recipients)
            if not self._call_listeners(self._iterate_deliveries(queued, queued.recipients)):
                return
            if queue and queue[0] is queued:  # a callback can have run further ticks
                queue.popleft()
            elif self._restored_subscriptions is not None:  # or have restored a snapshot
                self._resume_world()
        if listener_registry.change_types:
            is_allowed = None if event_filter is NO_FILTER else event_filter.is_allowed
            if changes := self._change_notifier.find_changes(is_allowed):
                self._call_listeners(changes)

    def discard_events(self) -> None:
        """Drop the undelivered edges. A press whose release is among them is cancelled later."""
        self._pending._discard_edges()
        self._checked_private_revision = None

    def leave_world(self) -> None:
        """Have every press but a latch's cancelled when the platform returns from another world."""
        self.discard_events()
        self._is_returning, self._restored_subscriptions = True, None

    def create_snapshot(self) -> DispatchSnapshot:
        presses = self._press_tracker.list_presses()
        notifications = self._change_notifier.list_notifications()
        subscriptions = self._restored_subscriptions
        if subscriptions is None:
            if is_current := esper.current_world == self._updater.world:
                presses = [(key, each) for key, each in presses if each.is_present()]
                notifications = [(e, each) for e, each in notifications if each.is_present()]
            types = dict.fromkeys(each.listener_type for _, each in (*presses, *notifications))
            subscriptions = self._index.copy_subscriptions(types, is_current)
        return DispatchSnapshot(presses, notifications, subscriptions, self._is_returning)

    def restore_snapshot(self, snapshot: DispatchSnapshot, *, is_rebuilt: bool = True) -> None:
        """Restore ``snapshot``. If the world ``is_rebuilt`` too, its listeners can be new ones."""
        self._checked_private_revision = None
        self._press_tracker.set_presses(snapshot.presses)
        self._change_notifier.set_notifications(snapshot.notifications)
        self._restored_subscriptions = snapshot.subscriptions if is_rebuilt else None
        self._is_returning = snapshot.is_returning

    def list_subscriptions(self, listener_type: type[ActionListener]) -> dict[int, Subscription]:
        return self._index.copy_subscriptions([listener_type], is_current_world=True)[listener_type]

    def list_holds(self, action_id: ActionId, slot: int) -> list[bool]:
        """Return whether each listener of an action on ``slot`` has received its press."""
        if not self._event_filter.is_allowed(action_id, slot):
            return []
        pressed = self._press_tracker.presses.get((action_id, slot), NO_COMPONENTS)
        return [each.key in pressed for each in self._index.get_subscriptions(action_id, slot)]

    def rebind_listeners(self) -> None:
        """Move what has been restored to the listeners that the world has now."""
        if self._restored_subscriptions is not None:
            rebind = self._index.create_rebinder(self._restored_subscriptions)
            tracker, notifier = self._press_tracker, self._change_notifier
            tracker.set_presses([(key, rebind(each)) for key, each in tracker.list_presses()])
            notifications = notifier.list_notifications()
            notifier.set_notifications([(event, rebind(each)) for event, each in notifications])
            self._restored_subscriptions = None

    def add_snapshot(self, snapshot: DispatchSnapshot) -> None:
        """Add the presses and values of ``snapshot``, so that their listeners see them end."""
        tracker, notifier = self._press_tracker, self._change_notifier
        tracker.add_presses(snapshot.presses)
        notifier.set_notifications([*snapshot.notifications, *notifier.list_notifications()])
        self._checked_private_revision = None

    def _call_listeners(self, deliveries: Deliveries) -> bool:
        """Make the calls. Return False if one of them left the world."""
        world = self._updater.world
        for callback, entity, event in deliveries:
            if callback is not None:
                try:
                    callback(entity, event)
                except Exception as error:
                    action_id = get_action_id(event.action)
                    error.add_note(f"while calling entity {entity}'s listener for {action_id!r}")
                    raise
                if esper.current_world != world:
                    self.discard_events()
                    return False
        return True

    def _iterate_deliveries(
        self, queued: QueuedEvent, recipients: Iterator[Subscription]
    ) -> Deliveries:
        content, press_key = queued.content, (queued.action_id, queued.slot)
        if not isinstance(content, ActionEdge):
            present = (each for each in recipients if each.is_present(has_same_owner=True))
            return ((s.listener._get_callback(content), s.entity, content) for s in present)
        event = create_edge_event(content, queued.slot, queued.duration)
        if content.kind is PRESS:
            return self._press_tracker.deliver_press(press_key, recipients, event)
        return self._press_tracker.deliver_release(press_key, recipients, event)

    def _select_recipients(self, queued: QueuedEvent) -> Sequence[Subscription]:
        content, action_id, slot, index = queued.content, queued.action_id, queued.slot, self._index
        if not isinstance(content, ActionEdge):
            return index.get_subscriptions(action_id, slot)
        if content.kind is not PRESS:
            return self._select_releases(queued) if self._press_tracker.presses else ()
        excluded_entities = queued.excluded_entities
        subscriptions = (
            () if excluded_entities is None else index.get_subscriptions(action_id, slot)
        )
        if excluded_entities:
            subscriptions = [each for each in subscriptions if each.entity not in excluded_entities]
        if queued.entities and (own := index.find_subscriptions(queued.entities, action_id)):
            shared_event_entities = self._updater.shared_event_entities
            # A callback can have handed an entity over since its edges were made.
            own = [
                s
                for s in own
                if s.owner == slot or s.owner is ANY or s.entity in shared_event_entities
            ]
            subscriptions = sorted([*subscriptions, *own], key=get_key)
        return subscriptions

    def _select_releases(self, queued: QueuedEvent) -> list[Subscription]:
        pressed = self._press_tracker.presses.get((queued.action_id, queued.slot), NO_COMPONENTS)
        subscriptions: list[Subscription] = []
        if (excluded := queued.excluded_entities) is not None:
            subscriptions += (
                [s for s in pressed.values() if s.entity not in excluded]
                if excluded
                else pressed.values()
            )
        for entity in queued.entities:
            subscriptions += select_entity(pressed, entity)
            if (link := self._updater.own_event_entities.get(entity)) and link.owner is ANY:
                self._queue_other_releases(queued, entity)
        subscriptions.sort(key=get_key)
        return subscriptions

    def _queue_other_releases(self, queued: QueuedEvent, entity: int) -> None:
        """Release, after ``queued``, what an entity under ``ANY`` has pressed from other slots."""
        for slot in (None, *reversed(range(len(self._slot_states)))):
            pressed = self._press_tracker.presses.get((queued.action_id, slot), NO_COMPONENTS)
            if slot != queued.slot and (subscriptions := select_entity(pressed, entity)):
                self._pending._queue.insert(
                    1, evolve(queued, slot=slot, recipients=iter(subscriptions))
                )

    def _resume_world(self) -> None:
        """Prepare for the first delivery after a restore, or after a visit to another world."""
        self.rebind_listeners()
        is_returning, self._is_returning = self._is_returning, False
        self._queue_cancellations(
            lambda key, each: (
                (is_returning and not self._is_latched(key, each)) or self._is_handed_over(each)
            )
        )

    def _is_latched(self, press_key: PressKey, subscription: Subscription) -> bool:
        """Return whether the press is that of a latching gesture that is still on."""
        graph, (action_id, _) = self._slot_states[0].graph, press_key
        is_latching = graph is not None and action_id in graph.latching_ids
        return is_latching and not self._is_not_held(press_key, subscription)

    def _check_presses(self) -> bool:
        """Queue the cancellations that are due once the queue is empty; return whether any is."""
        if self._cancel_handovers():
            return True
        if self._checked_private_revision == self._updater.receiver_revision:
            return False
        self._checked_private_revision = self._updater.receiver_revision
        return self._queue_cancellations(self._is_not_held)

    def _cancel_handovers(self) -> bool:
        """Cancel each press whose entity has a new owner, and return whether there is any."""
        if (version := get_world_version()) is self._checked_version:
            return False
        self._checked_version = version
        return self._press_tracker.has_replaced_owner() and self._queue_cancellations(
            lambda _, each: self._is_handed_over(each)
        )

    def _is_handed_over(self, subscription: Subscription) -> bool:
        if subscription.is_present(has_same_owner=True) or not subscription.is_present():
            return False
        self._updater.record_handover(subscription.entity)
        return True

    def _is_not_held(self, press_key: PressKey, subscription: Subscription) -> bool:
        action_id, slot = press_key
        if link := self._updater.own_event_entities.get(subscription.entity):
            return action_id not in link.reader._tick_state.press_times
        link = self._updater.shared_event_entities.get(subscription.entity)
        if link and slot == link.event_slot:
            return action_id not in link.reader._tick_state.press_times
        if subscription.owner not in (slot, ANY):
            return True
        return slot is None or action_id not in self._slot_states[slot].press_times

    def _queue_cancellations(self, is_selected: Callable[[PressKey, Subscription], bool]) -> bool:
        matches = self._press_tracker.find_presses(is_selected)
        for (action_id, slot), subscriptions in reversed(matches):
            state = self._slot_states[slot or 0]
            device = NO_DEVICE if slot is None else state.device
            edge = ActionEdge(FIRST_ORDER, action_id, CANCEL, ZERO, device, state.pointer.cursor)
            duration = 0 if slot is None else state.get_hold_duration(action_id)
            self._pending._queue.appendleft(
                QueuedEvent(
                    FIRST_ORDER, action_id, slot, edge, None, (), iter(subscriptions), duration
                )
            )
        return bool(matches)
