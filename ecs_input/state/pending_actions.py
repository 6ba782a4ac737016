"""The queue between ``TickAccumulator`` and ``PollPendingActions``."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from typing import Any

from attrs import define, evolve

from ecs_input.controls.action_edge import ActionEdge, get_order
from ecs_input.controls.actions import ActionId, get_action_id
from ecs_input.controls.slots import validate_slot
from ecs_input.controls.validation import mark_resource, validate_type
from ecs_input.state.action_event import ActionEvent, Phase, create_edge_event
from ecs_input.state.edges import MAX_EDGE_COUNT
from ecs_input.state.input_sample import InputSample
from ecs_input.state.input_state import InputState


@define(eq=False, weakref_slot=False)
class QueuedEvent:
    """An edge, or an event that the game pushed. It stays queued until its last delivery."""

    order: int
    action_id: ActionId
    slot: int | None
    content: ActionEdge | ActionEvent
    #: The slot's listeners receive it, except on these entities; with None, none of them do.
    excluded_entities: Collection[int] | None
    #: The entities that receive it because it is in their own state.
    entities: Sequence[int] = ()
    #: The subscriptions that have yet to receive it, once its delivery has started.
    recipients: Iterator[Any] | None = None
    #: For a release, the nanoseconds of the hold.
    duration: int = 0

    def copy(self) -> QueuedEvent:
        """Return a copy that has the same recipients left, and refers to no entity's state."""
        excluded = self.excluded_entities
        return evolve(
            self,
            excluded_entities=None if excluded is None else frozenset(excluded),
            recipients=copy(self.recipients),
        )

    def get_event(self) -> ActionEvent:
        content = self.content
        return (
            content
            if isinstance(content, ActionEvent)
            else create_edge_event(content, self.slot, self.duration)
        )


type QueueSnapshot = tuple[list[QueuedEvent], list[QueuedEvent]]


@mark_resource
class PendingActions:
    """The events that wait for ``PollPendingActions``. Iterate over it to see them in order.

    Get it with ``resource(PendingActions)``.
    """

    __slots__ = ("__weakref__", "_pushed_events", "_queue", "_sample", "_state")

    def __init__(self, state: InputState, sample: InputSample) -> None:
        self._state, self._sample = state, sample
        self._queue: deque[QueuedEvent] = deque()
        #: The game's events that have yet to join ``_queue``, at their position in the next tick.
        self._pushed_events: list[QueuedEvent] = []

    def push(self, event: ActionEvent) -> None:
        """Queue an event of the game's own. It reaches listeners as it is, and changes no reads.

        Args:
            event: The event. Pushed from a callback, it waits for the next tick.
        """
        action_id = get_action_id(validate_type("event", event, ActionEvent).action)
        validate_type("event.phase", event.phase, Phase)
        if event.slot is not None:
            validate_slot(event.slot, len(self._state._slot_states))
        counter = self._sample._code_counter
        counter.count = order = counter.count + 1
        self._pushed_events.append(QueuedEvent(order, action_id, event.slot, event, ()))

    def _enqueue_tick(self, events: list[QueuedEvent]) -> None:
        """Queue a tick's edges with the pushed events. Only the processors call this."""
        if self._pushed_events:
            events += self._pushed_events
            self._pushed_events = []
            if not self._sample._dirty_samples:
                self._sample._edge_counter.count = 0  # as a tick with input does
        if len(events) > 1:
            events.sort(key=get_order)
        self._queue.extend(events)

    def _discard_edges(self) -> None:
        """Drop the queued edges, and all but the newest of the game's events that are unsent."""
        unsent_events = []
        for queued in self._queue:
            if queued.recipients is not None:
                deque(queued.recipients, maxlen=0)  # ends a delivery that is under way
            elif isinstance(queued.content, ActionEvent):
                unsent_events.append(queued)
        self._queue.clear()
        self._queue.extend(unsent_events[-MAX_EDGE_COUNT:])

    def _create_snapshot(self) -> QueueSnapshot:
        """Return the events that are yet to be delivered. Only ``InputState`` calls this."""
        return [q.copy() for q in self._queue], [q.copy() for q in self._pushed_events]

    def _restore_snapshot(self, snapshot: QueueSnapshot) -> None:
        """Replace every event with those of a snapshot. Only ``InputState`` calls this."""
        queue, pushed_events = snapshot
        self._discard_edges()
        self._queue.clear()
        self._queue.extend(map(QueuedEvent.copy, queue))
        self._pushed_events = list(map(QueuedEvent.copy, pushed_events))

    def _list_unsent(self) -> list[QueuedEvent]:
        return [q for q in (*self._queue, *self._pushed_events) if q.recipients is None]

    def __iter__(self) -> Iterator[ActionEvent]:
        return map(QueuedEvent.get_event, self._list_unsent())

    def __len__(self) -> int:
        return sum(1 for _ in self)
