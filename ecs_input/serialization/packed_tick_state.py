"""The state of one slot or entity, with times as ages. docs/formats.md has the layout."""

from typing import Any

from ecs_input.controls.action_edge import FIRST_ORDER, PRESS, RELEASE, ActionEdge
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.validation import validate_integer
from ecs_input.controls.vec2 import ZERO
from ecs_input.gestures.graph import GestureGraph
from ecs_input.serialization.frame_validation import IdLookup, unpack_recorded_frame
from ecs_input.serialization.packed_frame import pack_frame
from ecs_input.serialization.packed_gesture_state import (
    convert_version_1_marks,
    pack_state,
    unpack_state,
)
from ecs_input.state.clock import Clock
from ecs_input.state.edges import update_holders
from ecs_input.state.recognizer import GestureRecognizer, GestureState, Holder
from ecs_input.state.tick_state import TickSnapshot, TickState, Times


def pack_times(times: Times, now: int) -> dict[Any, int]:
    return {action_id: now - time for action_id, time in times.items()}


def pack_tick_state(state: TickState, now: int, *, has_frame: bool) -> dict[str, Any]:
    """Return the holds, buffered presses and gestures of ``state``, leaving out what is empty."""
    gestures = state.graph.gestures if state.graph else {}
    recognizer = state.recognizer
    packed = {
        "held": pack_times(state.press_times, now),
        "held_by_input": tuple(state.get_input_held_ids()),
        "held_by_gesture": recognizer and recognizer.list_held_ids(Holder.GESTURE),
        "buffer": pack_times(state.buffered_presses, now),
        "gestures": {
            action_id: (type(gestures[action_id]).__name__, pack_state(value), now - start, stalled)
            for action_id, (value, start, stalled) in state.gesture_states.items()
        },
        "mirrored": state.is_mirrored,
        "frame": has_frame and pack_frame(state.get_frame().steady()),
    }
    return {key: value for key, value in packed.items() if value}


class TickStateUnpacker:
    """Builds states at the time ``now``. Call it inside ``report_corruption``."""

    def __init__(self, now: int, graph: GestureGraph | None, get_id: IdLookup) -> None:
        self.get_id = get_id
        self._graph = graph
        self._clock = Clock()
        self._clock.now, self._clock.dt = now, 1

    def unpack_time(self, age: Any) -> int:
        return self._clock.now - validate_integer("an age", age, 0, 2**63)

    def unpack_times(self, ages: Any) -> Times:
        return {self.get_id(name): self.unpack_time(age) for name, age in ages.items()}

    def unpack_state(self, packed: Any, *, has_gestures: bool = True) -> TickSnapshot:
        state = TickState(self._clock, self._graph if has_gestures else None)
        if "frame" in packed:
            frame = unpack_recorded_frame(packed["frame"], self.get_id)
            state.pointer, state.axes, state.device = frame.pointer, frame.axes, frame.device
            state.input_values = state.clamped_values = state.values = frame.values
        state.is_mirrored = bool(packed.get("mirrored"))
        state.buffered_presses = self.unpack_times(packed.get("buffer", {}))
        holders = [(name, Holder.INPUT) for name in packed.get("held_by_input", ())]
        if recognizer := state.recognizer:
            holders += [(name, Holder.GESTURE) for name in packed.get("held_by_gesture", ())]
            self._unpack_gestures(recognizer, packed)
        for name, holder in holders:
            state.press_times[self.get_id(name)] = self.unpack_time(packed["held"][name])
            if recognizer:
                update_holders(recognizer.holders, self.get_id(name), holder, PRESS)
        snapshot = state.create_snapshot()
        if recognizer and recognizer.states:
            self._validate_gesture_states(state, snapshot, recognizer)
        return snapshot

    def _unpack_gestures(self, recognizer: GestureRecognizer, packed: Any) -> None:
        gestures = recognizer.graph.gestures
        for name, marks in packed.get("marks", {}).items():
            if gesture := gestures.get(self.get_id(name)):
                value, age = convert_version_1_marks(gesture, marks)
                recognizer.states[self.get_id(name)] = GestureState(value, self.unpack_time(age))
        for name, (type_name, value, age, stalled_time) in packed.get("gestures", {}).items():
            gesture = gestures.get(self.get_id(name))
            if gesture and type(gesture).__name__ == type_name:
                recognizer.states[self.get_id(name)] = GestureState(
                    unpack_state(gesture, value),
                    self.unpack_time(age),
                    validate_integer("a stalled time", stalled_time, 0, age),
                )

    def _validate_gesture_states(
        self, state: TickState, snapshot: TickSnapshot, recognizer: GestureRecognizer
    ) -> None:
        """Run the handlers once, since only a gesture knows which states it can have."""
        source_ids = {s for each in recognizer.states for s in recognizer.graph.source_ids[each]}
        for kinds in ((), (RELEASE, PRESS, RELEASE)):
            edges = [
                ActionEdge(FIRST_ORDER, source_id, kind, ZERO, NO_DEVICE, ZERO)
                for source_id in source_ids
                for kind in kinds
            ]
            state.restore_snapshot(snapshot)
            state.commit_input(edges, (), {}, {})
            if error := self._clock.error:
                raise ValueError(f"a gesture cannot use its state: {error}") from error
