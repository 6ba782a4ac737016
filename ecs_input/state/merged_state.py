"""The tick of all slots together, which ``ANY`` reads."""

from collections.abc import Sequence
from math import hypot

from ecs_input.controls.action_edge import PRESS, get_order
from ecs_input.controls.gamepad import KEYBOARD_AND_MOUSE, NO_DEVICE, TOUCH_DEVICE, ActiveDevice
from ecs_input.controls.travel import DELIBERATE_MOUSE_TRAVEL, DELIBERATE_TRAVEL
from ecs_input.controls.vec2 import ZERO, Vec2, create_tuple
from ecs_input.state.accumulator import NO_VALUES, Values, sum_values
from ecs_input.state.clock import EARLIEST_TIME
from ecs_input.state.merging import InputPart, list_previous_holders, merge_edges, merge_values
from ecs_input.state.raw_state import NO_AXES, NO_POINTER, GamepadAxes, PointerState, merge_axes
from ecs_input.state.tick_state import TickSnapshot, TickState


class MergedTickState(TickState):
    """Derived only from the slots' states, so that it is the same live and replayed.

    Its presses depend on earlier ticks, so they are tracked from when a second slot has an edge.
    The rest costs more, and is derived only once the game has read it.
    """

    __slots__ = ("_holders", "_previous_axes", "_slot_states", "is_read")

    def __init__(self, slot_states: Sequence[TickState]) -> None:
        super().__init__(slot_states[0].clock, slot_states[0].graph)
        self.recognizer = None  # each slot has run its own gestures
        self._slot_states = slot_states
        self.is_read = False
        self.rebuild_state()

    def rebuild_state(self) -> None:
        """Derive the state from the slots, with no knowledge of earlier ticks."""
        states, now = self._slot_states, self.clock.now
        self._holders = list_previous_holders((_get_part(s), s.press_times) for s in states)
        self.press_times = {
            action_id: min(now - s.get_hold_duration(action_id) for s in states if s.slot in slots)
            for action_id, slots in self._holders.items()
        }
        self.buffered_presses = {}
        for state in states:
            for action_id, time in state.buffered_presses.items():
                self.buffered_presses[action_id] = max(
                    time, self.buffered_presses.get(action_id, time)
                )
        # A press in this tick that another slot's hold covers is not a press of all slots.
        self.buffered_presses |= {
            a: time for a, time in self.press_times.items() if self.buffered_presses.get(a) == now
        }
        self._merge_presses(states)
        self.derive_reads()

    def derive_reads(self) -> None:
        """Derive all but the presses, with no knowledge of earlier ticks."""
        states = sorted(self._slot_states, key=_get_last_press_time)
        self.device = next((s.device for s in reversed(states) if s.device != NO_DEVICE), NO_DEVICE)
        self._merge_reads((), ())

    def advance_tick(self, changed_states: Sequence[TickState]) -> None:
        """Make the next tick, after the slots in ``changed_states`` have made theirs."""
        self._merge_presses(changed_states)
        if self.is_read:
            pairs = zip(self._slot_states, self._previous_axes, strict=True)
            self._merge_reads(
                changed_states, [s.device for s, axes in pairs if _is_in_use(s, axes)]
            )

    def list_gesture_sources(self) -> Sequence[TickState]:
        return self._slot_states

    def create_full_snapshot(self) -> TickSnapshot:
        """Add the slots' gestures. Of those for one action, the lowest slot's counts."""
        recognizers = [each.recognizer for each in reversed(self._slot_states) if each.recognizer]
        if self.graph is None:
            return self.create_snapshot()
        return self.create_snapshot()._replace(
            gesture_holders={
                a: h
                for each in recognizers
                for a, h in each.holders.items()
                if a not in each.suppressed_ids
            },
            gesture_states={a: s for each in recognizers for a, s in each.states.items()},
        )

    def restore_snapshot(self, snapshot: TickSnapshot) -> None:
        super().restore_snapshot(snapshot)
        held_parts = (
            (InputPart(s.slot, (), (), NO_VALUES), s.press_times) for s in self._slot_states
        )
        self._holders = list_previous_holders(held_parts)
        self._previous_axes = [state.axes for state in self._slot_states]

    def _merge_presses(self, changed_states: Sequence[TickState]) -> None:
        parts = [_get_part(state) for state in changed_states if state.edges]
        if parts or self.edges:
            self.input_edges = self.edges = merge_edges(self._holders, parts)
            self._count_edges(self.edges, self.press_times)

    def _merge_reads(
        self, changed_states: Sequence[TickState], used_devices: Sequence[ActiveDevice]
    ) -> None:
        states = self._slot_states
        self.device = self._select_device(changed_states, used_devices)
        self.pointer = self._select_pointer()
        self._previous_axes = [state.axes for state in states]
        self.axes = merge_axes([axes for axes in self._previous_axes if axes != NO_AXES])
        self.input_values = self.clamped_values = merge_values(map(_get_part, states))
        self.input_deltas = self.unclamped_values = self._merge_unclamped_values()
        if self.input_deltas:
            rated_deltas = [state.rated_deltas for state in states if state.input_deltas]
            self.rated_deltas = sum_values(rated_deltas, is_clamped=False)
        self.values = sum_values((self.clamped_values, self.unclamped_values), is_clamped=False)

    def _merge_unclamped_values(self) -> Values:
        """Return the sum of the slots' motion, and the longest of each gesture's vectors."""
        groups = [state.unclamped_values for state in self._slot_states]
        values = sum_values(groups, is_clamped=False)
        for action_id in (
            values.keys() & self.graph.gestures.keys() if self.graph and values else ()
        ):
            values[action_id] = max((each.get(action_id, ZERO) for each in groups), key=Vec2.length)
        return values

    def _select_pointer(self) -> PointerState:
        """Return the pointer that is in use, or else the one that stands where the last was."""
        pointers = [state.pointer for state in self._slot_states if state.pointer != NO_POINTER]
        if len(pointers) < 2:
            return pointers[0] if pointers else NO_POINTER
        cursor = self.pointer.cursor
        return max(
            pointers, key=lambda each: (each != each.get_steady_state(), each.cursor == cursor)
        )

    def _select_device(
        self, changed_states: Sequence[TickState], used_devices: Sequence[ActiveDevice]
    ) -> ActiveDevice:
        edges = (edge for state in changed_states for edge in state.edges)
        if presses := [edge for edge in edges if edge.kind is PRESS and edge.device != NO_DEVICE]:
            return max(presses, key=get_order).device
        if used_devices and self.device not in used_devices:
            return used_devices[-1]
        devices = [state.device for state in self._slot_states if state.device != NO_DEVICE]
        return self.device if self.device in devices else next(iter(devices), NO_DEVICE)


def _get_part(state: TickState) -> InputPart:
    return create_tuple(InputPart, (state.slot, state.edges, (), state.clamped_values))


def _get_last_press_time(state: TickState) -> int:
    return max(state.buffered_presses.values(), default=EARLIEST_TIME)


def _is_in_use(state: TickState, previous_axes: GamepadAxes) -> bool:
    """Return whether this tick's raw input shows deliberate use of the slot's active device."""
    if state.device == KEYBOARD_AND_MOUSE:
        pointer = state.pointer
        has_moved = pointer.raw_delta.length() >= DELIBERATE_MOUSE_TRAVEL
        return has_moved or bool(pointer.wheel or pointer.pressed_buttons)
    if state.device == TOUCH_DEVICE and state.pointer.pressed_buttons:
        return True
    if state.device == NO_DEVICE or state.axes == previous_axes:
        return False
    return any(
        raw != previous_raw and hypot(*raw) >= DELIBERATE_TRAVEL and any(processed)
        for raw, processed, previous_raw in zip(
            state.axes.list_raw_positions(),
            state.axes.list_processed_positions(),
            previous_axes.list_raw_positions(),
            strict=True,
        )
    )
