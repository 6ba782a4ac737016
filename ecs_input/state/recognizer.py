"""Runs a game's gestures over the edges of one slot or entity."""

from collections.abc import Container, Sequence
from enum import Enum, auto
from heapq import heappop, heappush
from pathlib import Path
from typing import Any, Final, NamedTuple

from ecs_input.controls.action_edge import CANCEL, LAST_ORDER, PRESS, RELEASE, ActionEdge, EdgeKind
from ecs_input.controls.actions import NO_IDS, ActionId
from ecs_input.controls.duration import SECOND
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.validation import validate_integer, validate_type
from ecs_input.controls.vec2 import UNIT, ZERO, Vec2, create_tuple, validate_vector
from ecs_input.gestures.base import Gesture, GestureContext, GestureResult
from ecs_input.gestures.graph import GestureGraph
from ecs_input.gestures.state_values import validate_state
from ecs_input.state.accumulator import NO_VALUES, Values, sum_values
from ecs_input.state.clock import MAX_TICK_LENGTH, Clock
from ecs_input.state.edges import Holders, create_cancel_edges, update_holders
from ecs_input.state.frame import create_corruption_error
from ecs_input.state.markers import STALL_MARKER, Marker, MarkerKind, Markers, interleave_markers
from ecs_input.state.raw_state import PointerState


class Holder(Enum):
    """A derived action can also be bound, so it has two possible holders."""

    INPUT = auto()
    GESTURE = auto()


_INPUT: Final = Holder.INPUT
_GESTURE: Final = Holder.GESTURE


class GestureState(NamedTuple):
    """A gesture that is not at rest. The times are in nanoseconds."""

    value: Any
    start_time: int
    stalled_time: int = 0
    #: The recording that it started in. Only the gesture can tell whether that state is valid.
    recording_path: Path | None = None


class GestureRecognizer:
    """The gestures' memory for one slot or entity."""

    __slots__ = (
        "_clock",
        "_cursor",
        "_disabled_ids",
        "_edges",
        "_motion",
        "_values",
        "graph",
        "holders",
        "is_mirrored",
        "states",
        "suppressed_ids",
        "vectors",
    )

    def __init__(self, graph: GestureGraph, clock: Clock) -> None:
        self.graph, self._clock = graph, clock
        self.is_mirrored = False
        self.holders: Holders = {}
        self.states: dict[ActionId, GestureState] = {}
        #: The vectors that gestures have given in the current tick.
        self.vectors = NO_VALUES
        #: The actions that are down but read as up, since they have been disabled in this hold.
        self.suppressed_ids: frozenset[ActionId] = NO_IDS

    def list_held_ids(self, holder: Holder) -> list[ActionId]:
        return [action_id for action_id, holders in self.holders.items() if holder in holders]

    def recognize_tick(
        self,
        input_edges: Sequence[ActionEdge],
        markers: Markers,
        values: Values,
        device: ActiveDevice,
        pointer: PointerState,
        disabled_ids: frozenset[ActionId] = NO_IDS,
    ) -> list[ActionEdge]:
        """Return this tick's edges: each of ``input_edges``, followed by those derived from it."""
        self._edges: list[ActionEdge] = []
        self._values, self._cursor, self.vectors = values, pointer.cursor, NO_VALUES
        self._motion, self._disabled_ids = pointer.get_motion(device), disabled_ids
        if disabled_ids:
            self._cancel_disabled_actions(device)
        if self.states and (self._clock.is_long_tick or STALL_MARKER in markers):
            self._record_stall(input_edges, markers)
        for item in interleave_markers(input_edges, markers) if markers else input_edges:
            if isinstance(item, Marker):
                self._apply_marker(item)
            else:
                self._add_edge(item, _INPUT)
        if self.states or self.graph.vector_dependents or self.graph.persistent_ids:
            self._run_tick_handlers(ActionEdge(LAST_ORDER, 0, PRESS, ZERO, device, self._cursor))
        return self._edges

    def add_held_values(self, values: Values) -> Values:
        """Return ``values``, plus 1 for each gesture that is down and gave no vector."""
        held_ids = [each for each in self.list_held_ids(_GESTURE) if each not in self.vectors]
        if not held_ids:
            return values
        return sum_values((values, dict.fromkeys(held_ids, UNIT)), is_clamped=True)

    def _cancel_disabled_actions(self, device: ActiveDevice) -> None:
        """End the holds and the gestures of the disabled actions. Input goes on holding them."""
        held_ids = (self._disabled_ids - self.suppressed_ids).intersection(self.holders)
        for edge in create_cancel_edges(held_ids, device, self._cursor):
            if not update_holders(self.holders, edge.action_id, _GESTURE, CANCEL):
                self.suppressed_ids |= {edge.action_id}
            self._publish_edge(edge)
        for action_id in self._disabled_ids - self.graph.retained_ids:
            self.states.pop(action_id, None)

    def _record_stall(self, input_edges: Sequence[ActionEdge], markers: Markers) -> None:
        """Exclude a stall from deadlines, or a long tick that brought a source's input."""
        dt = self._clock.dt
        is_stall = dt == MAX_TICK_LENGTH or STALL_MARKER in markers
        input_ids = {edge.action_id for edge in input_edges} | {m.action_id for m in markers}
        for action_id, state in self.states.items():
            has_input = not input_ids.isdisjoint(self.graph.source_ids[action_id])
            if (is_stall or has_input) and action_id not in self.graph.persistent_ids:
                self.states[action_id] = state._replace(stalled_time=state.stalled_time + dt)

    def _apply_marker(self, marker: Marker) -> None:
        action_id = marker.action_id
        if marker.kind is MarkerKind.DIRECTION_CHANGE and action_id in self._get_held_ids():
            for dependent_id in self.graph.turn_dependents.get(action_id, ()):
                self._call_gesture(dependent_id, marker.vector, marker)
        elif marker.kind is MarkerKind.LATCH_RESET and action_id in self.graph.latching_ids:
            self._apply_result(action_id, GestureResult(None, (RELEASE,)), marker)

    def _run_tick_handlers(self, cause: ActionEdge) -> None:
        """Call ``handle_tick`` in dependency order, also on gestures that an earlier one starts."""
        graph = self.graph
        due_ids = {*self.states}
        if persistent_ids := graph.persistent_ids:
            due_ids = due_ids | persistent_ids if self._motion else due_ids - persistent_ids
        for source_id in graph.vector_dependents.keys() & self._values.keys():
            due_ids.update(graph.vector_dependents[source_id])
        queue = sorted([(graph.evaluation_order[action_id], action_id) for action_id in due_ids])
        while queue:
            _, action_id = heappop(queue)
            has_input = graph.gestures[action_id].reads_vectors and any(
                map(self._values.get, graph.source_ids[action_id])
            )
            is_due = self._motion if action_id in persistent_ids else action_id in self.states
            if has_input or is_due:
                self._call_gesture(action_id, None, cause)
            for dependent_id in graph.dependents.get(action_id, ()):
                if dependent_id not in due_ids:
                    due_ids.add(dependent_id)
                    heappush(queue, (graph.evaluation_order[dependent_id], dependent_id))

    def _add_edge(self, edge: ActionEdge, holder: Holder) -> None:
        action_id = edge.action_id
        if not update_holders(self.holders, action_id, holder, edge.kind):
            return
        if action_id in self.suppressed_ids:
            self.suppressed_ids -= {action_id}
        elif action_id in self._disabled_ids and edge.kind is PRESS:
            self.suppressed_ids |= {action_id}
        else:
            self._publish_edge(edge)

    def _publish_edge(self, edge: ActionEdge) -> None:
        self._edges.append(edge)
        for dependent_id in self.graph.dependents.get(edge.action_id, ()):
            self._call_gesture(dependent_id, edge, edge)

    def _get_held_ids(self) -> Container[ActionId]:
        return self.holders.keys() - self.suppressed_ids if self.suppressed_ids else self.holders

    def _call_gesture(
        self, action_id: ActionId, event: ActionEdge | Vec2 | None, cause: ActionEdge | Marker
    ) -> None:
        """Call the handler for an edge, for the vector of a turn, or with None for the tick."""
        gesture, clock = self.graph.gestures[action_id], self._clock
        value, start_time, stalled_time, path = self.states.get(action_id) or (
            None,
            clock.now,
            0,
            None,
        )
        context = GestureContext(
            (clock.now - start_time) / SECOND,
            (clock.now - start_time - stalled_time) / SECOND,
            clock.dt / SECOND,
            _GESTURE in self.holders.get(action_id, ()),
            self._cursor,
            self._motion,
            self.is_mirrored,
            self._values,
            self._get_held_ids(),
        )
        try:
            if event is None:
                result = gesture.handle_tick(value, context)
            elif isinstance(event, ActionEdge):
                result = gesture.handle_edge(value, event, context)
            else:
                result = gesture.handle_turn(value, event, context)
            result = _validate_result(gesture, result, value)
            if result.target is not None:
                last_index = len(self.graph.groups[action_id]) - 1
                validate_integer("GestureResult.target", result.target, 0, last_index)
        except Exception as error:
            error.add_note(f"raised by the gesture {type(gesture).__name__} for {action_id!r}")
            clock.error = clock.error or (create_corruption_error(path, error) if path else error)
            result = GestureResult(None, (CANCEL,))
        self._apply_result(action_id, result, cause)

    def _apply_result(
        self, action_id: ActionId, result: GestureResult, cause: ActionEdge | Marker
    ) -> None:
        value, kinds, vector, target = result
        state = self.states.get(action_id)
        disabled_ids = self._disabled_ids
        if value is None or (
            action_id in disabled_ids and action_id not in self.graph.retained_ids
        ):
            self.states.pop(action_id, None)
        elif state is None:
            self.states[action_id] = GestureState(value, self._clock.now)
        elif value is not state.value:
            self.states[action_id] = create_tuple(GestureState, (value, *state[1:]))
        if target is not None:
            action_id = self.graph.groups[action_id][target]
        if action_id in disabled_ids:
            return
        if vector is not None:
            if not self.vectors:  # until now, both are shared
                self.vectors, self._values = {}, self._values.copy()
            self.vectors[action_id] = self._values[action_id] = vector
        for kind in kinds:
            edge_vector = (UNIT if kind is PRESS else ZERO) if vector is None else vector
            edge = ActionEdge(cause.order, action_id, kind, edge_vector, cause.device, cause.cursor)
            self._add_edge(edge, _GESTURE)


def _validate_result(gesture: Gesture, result: GestureResult, previous_value: Any) -> GestureResult:
    value, kinds, vector, target = validate_type("a gesture's result", result, GestureResult)
    if value is not previous_value and value is not None:
        validate_state(gesture, value)
    for kind in kinds:
        validate_type("an item of GestureResult.edges", kind, EdgeKind)
    if vector is None:
        return result
    return GestureResult(value, kinds, validate_vector("GestureResult.vector", vector), target)
