"""What one slot or entity reads in the current tick."""

from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import Final, NamedTuple

from ecs_input.controls.action_edge import CANCEL, PRESS, ActionEdge
from ecs_input.controls.actions import NO_IDS, ActionId
from ecs_input.controls.gamepad import NO_DEVICE, ActiveDevice
from ecs_input.controls.vec2 import create_tuple
from ecs_input.gestures.graph import GestureGraph
from ecs_input.state.accumulator import NO_VALUES, Values, sum_values
from ecs_input.state.clock import Clock
from ecs_input.state.edges import Holders, create_cancel_edges, reconcile_edges, update_holders
from ecs_input.state.frame import Frame
from ecs_input.state.markers import Markers
from ecs_input.state.raw_state import NO_AXES, NO_POINTER, GamepadAxes, PointerState
from ecs_input.state.recognizer import GestureRecognizer, GestureState, Holder

type Counts = dict[ActionId, int]
type Times = dict[ActionId, int]
type Latches = dict[ActionId, tuple[int | None, GestureState | None]]
"""For each latching or persistent gesture in use: its press time if it is down, and its state."""

_NO_COUNTS: Final[Counts] = {}


class PublishedFields(NamedTuple):
    """The fields of a ``TickState`` that each tick replaces, so that a snapshot can share them."""

    input_edges: Sequence[ActionEdge]
    markers: Markers
    input_values: Values
    input_deltas: Values
    rated_deltas: Values
    pointer: PointerState
    axes: GamepadAxes
    device: ActiveDevice
    applied_frame: Frame | None
    is_mirrored: bool
    disabled_ids: frozenset[ActionId]
    edges: Sequence[ActionEdge]
    press_counts: Counts
    release_counts: Counts
    cancel_counts: Counts
    hold_durations: Times
    clamped_values: Values
    unclamped_values: Values
    values: Values


class TickSnapshot(NamedTuple):
    published: PublishedFields
    press_times: Times
    buffered_presses: Times
    #: None if the state had no gestures.
    gesture_holders: Holders | None
    gesture_states: dict[ActionId, GestureState]
    suppressed_ids: frozenset[ActionId] = NO_IDS

    def shift_times(self, offset: int) -> TickSnapshot:
        """Return the snapshot with every time ``offset`` nanoseconds later."""
        return self._replace(
            press_times=shift_times(self.press_times, offset),
            buffered_presses=shift_times(self.buffered_presses, offset),
            gesture_states={
                action_id: state._replace(start_time=state.start_time + offset)
                for action_id, state in self.gesture_states.items()
            },
        )


def shift_times(times: Times, offset: int) -> Times:
    return {action_id: time + offset for action_id, time in times.items()}


_EMPTY_GRAPH: Final = GestureGraph({})
_get_published_fields: Final = attrgetter(*PublishedFields._fields)


class TickState:
    """Takes a tick's input, runs the gestures over it, and holds the result for reading."""

    __slots__ = (
        *PublishedFields._fields,
        "buffered_presses",
        "clock",
        "graph",
        "press_times",
        "recognizer",
        "slot",
    )

    def __init__(self, clock: Clock, graph: GestureGraph | None, slot: int | None = None) -> None:
        self.clock, self.graph, self.slot = clock, graph, slot
        self.recognizer = GestureRecognizer(graph, clock) if graph else None

        # The input, which is what a frame holds.
        self.input_edges: Sequence[ActionEdge] = ()
        self.markers: Markers = ()
        self.input_values = self.input_deltas = NO_VALUES
        #: While there are ``input_deltas``, the part of them that rows with a rate add.
        self.rated_deltas = NO_VALUES
        self.pointer, self.axes, self.device = NO_POINTER, NO_AXES, NO_DEVICE
        self.applied_frame: Frame | None = None
        #: Whether gestures swap left and right. It is the game's state, and so is in no frame.
        self.is_mirrored = False
        #: The actions that read as at rest. These too are in no frame.
        self.disabled_ids = NO_IDS

        # The result, which includes the gestures.
        self.edges: Sequence[ActionEdge] = ()
        self.press_counts = self.release_counts = self.cancel_counts = _NO_COUNTS
        #: For each action in ``release_counts``, the nanoseconds of the first hold that ended.
        self.hold_durations: Times = _NO_COUNTS
        #: ``values`` is the sum of these two. Motion and gestures' vectors are not clamped.
        self.clamped_values = self.unclamped_values = self.values = NO_VALUES
        #: When each held action was pressed, and when each action last had an uncancelled press.
        self.press_times: Times = {}
        self.buffered_presses: Times = {}

    def commit_input(
        self, edges: Sequence[ActionEdge], markers: Markers, values: Values, deltas: Values
    ) -> bool:
        """Make this input the current tick. Return whether the next tick differs with no input."""
        self.input_edges = edges
        self.markers = markers
        self.input_values = values
        self.input_deltas = deltas
        self.applied_frame = None
        is_transient = False
        if self.recognizer is not None:
            recognizer = self.recognizer
            recognizer.is_mirrored = self.is_mirrored
            if self.disabled_ids:
                values, deltas = self.omit_disabled(values), self.omit_disabled(deltas)
                self.buffered_presses = self.omit_disabled(self.buffered_presses)
            totals = sum_values((values, deltas), is_clamped=False) if deltas else values
            edges = recognizer.recognize_tick(
                edges, markers, totals, self.device, self.pointer, self.disabled_ids
            )
            values = recognizer.add_held_values(values)
            if recognizer.vectors:
                vectors = {each: vector for each, vector in recognizer.vectors.items() if vector}
                deltas = sum_values((deltas, vectors), is_clamped=False)
            has_input = self.input_edges or markers or self.input_deltas
            is_transient = bool(has_input) or self.has_running_gestures
        self.clamped_values = values
        self.unclamped_values = deltas
        if deltas:
            values = sum_values((values, deltas), is_clamped=False)
            is_transient = True
        self.values = values
        self.edges = edges
        if edges:
            self._count_edges(edges, self.press_times)
            return True
        self.press_counts = self.release_counts = self.cancel_counts = _NO_COUNTS
        return is_transient

    def commit_frame(self, frame: Frame) -> None:
        """Make ``frame`` the current tick, whichever frame came before it."""
        self.pointer, self.axes, self.device = frame._pointer, frame._axes, frame._device
        input_edges = self.reconcile_input(frame._edges, frame._held_ids, frame._values)
        filtered_ids = self.get_filtered_ids()
        self.commit_input(input_edges, frame._markers, frame._values, frame._deltas)
        self.applied_frame, self.rated_deltas = frame, frame._rated_deltas
        if input_edges is not frame._edges:
            # Listeners get the reconciled edges, while the reads are exactly the frame's.
            input_ids = set(map(id, input_edges))
            frame_edges = [edge for edge in frame._edges if edge.action_id not in filtered_ids]
            other_edges = [
                e for e in self.edges if id(e) not in input_ids or e.action_id in filtered_ids
            ]
            self._count_edges([*frame_edges, *other_edges], {})

    def set_disabled_ids(self, action_ids: frozenset[ActionId]) -> None:
        """Set what the next commit disables. The recognizer does that, so it must now have one."""
        self.disabled_ids = action_ids
        if action_ids:
            self.ensure_recognizer()

    def ensure_recognizer(self) -> GestureRecognizer:
        if self.recognizer is None:
            self.recognizer = GestureRecognizer(self.graph or _EMPTY_GRAPH, self.clock)
            self.recognizer.holders = dict.fromkeys(self.press_times, (Holder.INPUT,))
        return self.recognizer

    def omit_disabled[T](self, items: dict[ActionId, T]) -> dict[ActionId, T]:
        return {each: item for each, item in items.items() if each not in self.disabled_ids}

    def get_filtered_ids(self) -> frozenset[ActionId]:
        """Return the actions whose input does not reach the reads."""
        return self.disabled_ids | self.recognizer.suppressed_ids if self.recognizer else NO_IDS

    def get_hold_duration(self, action_id: ActionId) -> int:
        """Return the nanoseconds of the hold that this tick ended, or else of the current one."""
        if action_id in self.release_counts:
            return self.hold_durations.get(action_id, 0)
        return self.clock.now - self.press_times.get(action_id, self.clock.now)

    def iterate_timed_edges(self) -> Iterator[tuple[ActionEdge, int]]:
        """Yield each edge, with the nanoseconds of the hold that it ends."""
        durations = self.hold_durations.copy()  # a later hold began and ended within the tick
        for edge in self.edges:
            yield edge, 0 if edge.kind is PRESS else durations.pop(edge.action_id, 0)

    def list_gesture_sources(self) -> Sequence[TickState]:
        """Return the states whose gestures this one reads."""
        return (self,)

    def reconcile_input(
        self, edges: Sequence[ActionEdge], held_ids: Collection[ActionId], values: Values
    ) -> Sequence[ActionEdge]:
        """Return ``edges``, corrected to lead from the current tick's input to ``held_ids``."""
        previous_held = self.get_input_held_ids()
        return reconcile_edges(
            edges, previous_held, held_ids, values, self.device, self.pointer.cursor
        )

    def clear_held(self, keeps_latches: bool) -> list[ActionEdge]:
        """Drop every hold and unfinished gesture. Return the cancelled releases that are due."""
        latches = self._get_held_latches() if keeps_latches else {}
        cancelled_ids = [each for each in self.press_times if each not in latches]
        self.press_times, self.buffered_presses = {}, {}
        if self.recognizer:
            states = self.get_persistent_states()
            self.recognizer = GestureRecognizer(self.recognizer.graph, self.clock)
            self.restore_latches(latches)
            self.recognizer.states |= states
        return create_cancel_edges(cancelled_ids, self.device, self.pointer.cursor)

    def get_hold_ages(self) -> Times:
        return {action_id: self.clock.now - time for action_id, time in self.press_times.items()}

    def get_persistent_states(self) -> dict[ActionId, GestureState]:
        """Return the states of the persistent gestures."""
        persistent_ids = self.graph.persistent_ids if self.graph else ()
        return {a: state for a, state in self.gesture_states.items() if a in persistent_ids}

    def get_latches(self) -> Latches:
        held_ids = self.recognizer.list_held_ids(Holder.GESTURE) if self.recognizer else ()
        return {
            each: (
                self.press_times[each] if each in held_ids else None,
                self.gesture_states.get(each),
            )
            for each in (
                (*self.graph.latching_ids, *self.graph.persistent_ids) if self.graph else ()
            )
            if each in held_ids or each in self.gesture_states
        }

    def _get_held_latches(self) -> Latches:
        return {
            action_id: (press_time, state)
            for action_id, (press_time, state) in self.get_latches().items()
            if press_time is not None
        }

    def restore_latches(self, latches: Latches) -> list[ActionId]:
        """Forget the input so far, but for holds. Return the latches that must then be reset."""
        self.buffered_presses = {}
        if (recognizer := self.recognizer) is None:
            return []
        held_ids, latching_ids = (
            recognizer.list_held_ids(Holder.GESTURE),
            recognizer.graph.latching_ids,
        )
        recognizer.states = {
            action_id: state
            for action_id, state in recognizer.states.items()
            if action_id in held_ids and action_id not in latching_ids
        }
        for action_id, (press_time, state) in latches.items():
            if state is not None:
                recognizer.states[action_id] = state
            if press_time is not None:
                update_holders(recognizer.holders, action_id, Holder.GESTURE, PRESS)
                self.press_times[action_id] = press_time
        kept_ids = [each for each, (press_time, _) in latches.items() if press_time is not None]
        return [each for each in held_ids if each in latching_ids and each not in kept_ids]

    def prepend_edges(self, cancels: list[tuple[ActionEdge, int]]) -> None:
        """Put the releases from ``clear_held``, each with its hold's age, ahead of the tick's."""
        durations = self.hold_durations if self.release_counts else {}
        self.hold_durations = durations | {edge.action_id: age for edge, age in cancels}
        self.edges = [*(edge for edge, _ in cancels), *self.edges]
        self._count_edges(self.edges, {})

    def get_input_held_ids(self) -> Collection[ActionId]:
        """Return the actions that input holds down, without those that only gestures hold."""
        if self.recognizer is None:
            return self.press_times
        return self.recognizer.list_held_ids(Holder.INPUT)

    def get_frame(self) -> Frame:
        return self.applied_frame or Frame(
            tuple(self.input_edges),
            frozenset(self.get_input_held_ids()),
            self.input_values,
            self.input_deltas,
            self.pointer,
            self.axes,
            self.device,
            self.markers,
            None,
            self.rated_deltas if self.input_deltas else NO_VALUES,
        )

    @property
    def gesture_states(self) -> dict[ActionId, GestureState]:
        return self.recognizer.states if self.recognizer else {}

    @property
    def has_running_gestures(self) -> bool:
        """Whether any gesture's ``handle_tick`` would run in a tick with no new input."""
        recognizer = self.recognizer
        return recognizer is not None and bool(
            not recognizer.states.keys() <= recognizer.graph.persistent_ids
            or recognizer.vectors
            or not recognizer.graph.vector_dependents.keys().isdisjoint(self.input_values)
        )

    @property
    def has_unfinished_gestures(self) -> bool:
        return len(self.gesture_states) > len(self.get_persistent_states())

    @property
    def is_at_rest(self) -> bool:
        return not self.press_times and not self.has_unfinished_gestures

    @property
    def is_transient(self) -> bool:
        """Whether the next tick would read differently even with no new input."""
        has_edges = self.input_edges or self.edges or self.press_counts or self.release_counts
        return (
            bool(has_edges or self.markers or self.input_deltas or self.unclamped_values)
            or self.has_running_gestures
            or self.pointer != self.pointer.get_steady_state()
        )

    def create_snapshot(self) -> TickSnapshot:
        return TickSnapshot(
            create_tuple(PublishedFields, _get_published_fields(self)),
            self.press_times.copy(),
            self.buffered_presses.copy(),
            self.recognizer.holders.copy() if self.recognizer else None,
            self.gesture_states.copy(),
            self.recognizer.suppressed_ids if self.recognizer else NO_IDS,
        )

    def create_full_snapshot(self) -> TickSnapshot:
        """Return a snapshot from which a state with gestures of its own can continue."""
        return self.create_snapshot()

    def matches_snapshot(self, snapshot: TickSnapshot) -> bool:
        return (
            self.press_times == snapshot.press_times
            and self.buffered_presses == snapshot.buffered_presses
            and self.edges == snapshot.published.edges
            and self.values == snapshot.published.values
            and (self.recognizer is None or self.gesture_states == snapshot.gesture_states)
        )

    def restore_snapshot(self, snapshot: TickSnapshot) -> None:
        for name, value in zip(PublishedFields._fields, snapshot.published, strict=True):
            setattr(self, name, value)
        self.press_times = snapshot.press_times.copy()
        self.buffered_presses = snapshot.buffered_presses.copy()
        if self.disabled_ids or snapshot.suppressed_ids:
            self.ensure_recognizer()
        if recognizer := self.recognizer:
            holders = snapshot.gesture_holders
            if holders is None:
                holders = dict.fromkeys(self.press_times, (Holder.INPUT,))
            recognizer.holders, recognizer.suppressed_ids = holders.copy(), snapshot.suppressed_ids
            recognizer.states = snapshot.gesture_states.copy() if self.graph else {}
            recognizer.vectors = NO_VALUES

    def _count_edges(self, edges: Sequence[ActionEdge], press_times: Times) -> None:
        press_counts: Counts = {}
        release_counts: Counts = {}
        durations: Times = {}
        now = self.clock.now
        self.cancel_counts = _NO_COUNTS
        for edge in edges:
            action_id = edge.action_id
            counts = press_counts if edge.kind is PRESS else release_counts
            counts[action_id] = counts[action_id] + 1 if action_id in counts else 1
            if edge.kind is PRESS:
                press_times[action_id] = self.buffered_presses[action_id] = now
            else:
                durations.setdefault(action_id, now - press_times.pop(action_id, now))
                if edge.kind is CANCEL:
                    self.cancel_counts = self.cancel_counts or {}  # an empty one is shared
                    self.cancel_counts[action_id] = 1
                    self.buffered_presses.pop(action_id, None)
        self.press_counts = press_counts
        self.release_counts = release_counts
        if press_times is self.press_times:
            self.hold_durations = durations
