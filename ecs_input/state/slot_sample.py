"""One slot's input since the last tick."""

from bisect import insort
from collections.abc import Callable, Collection, Sequence
from operator import attrgetter
from typing import Final, NamedTuple

from attrs import evolve

from ecs_input.controls.action_edge import ActionEdge
from ecs_input.controls.actions import ActionId
from ecs_input.controls.duration import SECOND
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.state.accumulator import (
    NO_VALUES,
    ActionAccumulator,
    Values,
    add_vector,
    sum_values,
)
from ecs_input.state.cursor_driver import CursorDriver
from ecs_input.state.edges import MAX_EDGE_COUNT, EdgeCounter, Holders
from ecs_input.state.frame import Frame
from ecs_input.state.frame_queue import PendingFrame, add_pending_frame, make_replaceable
from ecs_input.state.markers import Markers
from ecs_input.state.merging import DEVICE_HOLDER, InputPart, list_previous_holders, merge_input
from ecs_input.state.raw_state import NO_POINTER, merge_axes
from ecs_input.state.tick_state import TickState
from ecs_input.state.writer import CodeInput

_get_slot: Final = attrgetter("tick_state.slot")
_NO_EDGES: Final = ((), ())


class SlotSnapshot(NamedTuple):
    """What code has given a slot. The input from devices is never restored."""

    code_input: CodeInput
    pending_frame: PendingFrame | None
    device_frame: Frame | None
    cursor_position: Vec2 | None
    is_cursor_virtual: bool


class SlotSample(ActionAccumulator):
    """One slot's input since the last tick. Whoever changes it calls ``mark_dirty``."""

    __slots__ = (
        "_device_frame",
        "_dirty_samples",
        "_followed_cursor",
        "_has_code",
        "_is_cursor_virtual",
        "active_source",
        "code_input",
        "cursor_driver",
        "device",
        "has_virtual_cursor",
        "is_dirty",
        "list_follower_holds",
        "needs_reconciliation",
        "pad_axes",
        "pending_frame",
        "pointer",
        "release_toggles",
        "tick_state",
    )

    def __init__(
        self, tick_state: TickState, edge_counter: EdgeCounter, dirty_samples: list[SlotSample]
    ) -> None:
        super().__init__(edge_counter, NO_POINTER.cursor)
        #: The slot's current tick, which each commit replaces.
        self.tick_state, self._dirty_samples = tick_state, dirty_samples
        self.code_input = CodeInput(edge_counter)
        self.traced_ids = tick_state.graph.turn_dependents if tick_state.graph else ()
        #: Whether the next tick can differ from the current one.
        self.is_dirty = False
        #: The kind of device that had the last deliberate use, and the device itself.
        self.device = NO_DEVICE
        self.active_source: object = None
        self.pointer = NO_POINTER
        #: The fields of ``GamepadAxes`` for each pad on the slot, which the pad keeps current.
        self.pad_axes: list[list[float]] = []
        #: Once no entity declares a ``VirtualCursor``, it stands still until the mouse takes over.
        self.cursor_driver, self.has_virtual_cursor = CursorDriver(), False
        #: Whether the current tick's cursor is the driver's; and what ``cursor`` was then set to.
        self._is_cursor_virtual, self._followed_cursor = False, self.cursor
        self.pending_frame: PendingFrame | None = None
        #: Whether code has a part in the current tick or the next; and the current one without it.
        self._has_code = False
        self._device_frame: Frame | None = None
        #: Whether a frame or a restore has made the slot's state differ from the hardware's.
        self.needs_reconciliation = False
        #: For ``HoldMode.TOGGLE``; the runtime sets both. The first returns whether each entity
        #: that follows the slot holds an action. The second turns one off, or with None all.
        self.list_follower_holds: Callable[[ActionId], list[bool]] = lambda _: []
        self.release_toggles: Callable[[ActionId | None], None] = lambda _: None

    def mark_dirty(self) -> None:
        if not self.is_dirty:
            self.is_dirty = True
            insort(self._dirty_samples, self, key=_get_slot)

    def begin_write(self) -> CodeInput:
        self.mark_dirty()
        code_input, self._has_code = self.code_input, True
        is_live = code_input.edge_counter is self.edge_counter
        code_input.cursor = self.cursor if is_live else self.tick_state.pointer.cursor
        return code_input

    def override_input(self, pending_frame: PendingFrame) -> None:
        self.pending_frame = pending_frame
        self.mark_dirty()

    def apply_frame(self, frame: Frame) -> None:
        self.override_input(add_pending_frame(self.pending_frame, frame))
        # In a resimulation, what code writes next comes after the frame, as it does after events.
        if (counter := self.code_input.edge_counter) is not self.edge_counter:
            orders = frame._list_orders()
            counter.count = max(counter.count, min(max(orders, default=0), MAX_EDGE_COUNT))

    def commit_live_input(self) -> None:
        """Make the slot's next tick, and consume the edges and motion so far."""
        edges: Sequence[ActionEdge]
        edges, markers = self.take_edges() if self.edges or self.markers else _NO_EDGES
        rated_deltas = self._add_velocities() if self.velocities else NO_VALUES
        deltas = NO_VALUES
        if self.deltas:
            deltas, self.deltas = self.deltas, {}
        if self.pending_frame is not None:
            self.commit_override()
            return
        self.tick_state.rated_deltas = rated_deltas
        state, held_ids, values = self.tick_state, self.holders, self.values.copy()
        if self._has_code:
            state.set_disabled_ids(self.code_input.disabled_ids)
            device_part = InputPart(DEVICE_HOLDER, edges, markers, values)
            edges, markers, values, held_ids = self._merge_code(device_part, held_ids)
        state.device = self.device
        is_transient = False
        if self.has_virtual_cursor:
            is_transient = self._move_cursor(values, deltas)
        else:
            state.pointer = self.pointer
        if self.has_virtual_cursor or self._is_cursor_virtual:
            self._follow_cursor(self.has_virtual_cursor, is_live=True)
        state.axes = merge_axes(self.pad_axes)
        if self.needs_reconciliation:
            self.needs_reconciliation = False
            edges = state.reconcile_input(edges, held_ids, values)
        if not state.commit_input(edges, markers, values, deltas) and not is_transient:
            self.is_dirty = False
            self._dirty_samples.remove(self)

    def commit_override(self) -> None:
        """Make the slot's next tick from the applied frame, or else as its last one continues."""
        state, pending = self.tick_state, self.pending_frame
        has_disabling_changed = state.disabled_ids != self.code_input.disabled_ids
        state.set_disabled_ids(self.code_input.disabled_ids)
        if pending is None and (
            self._has_code or self.has_virtual_cursor or self._is_cursor_virtual
        ):
            state.commit_frame(self._move_frame_cursor(self._create_frame_from_code()))
        else:
            if pending is not None and pending.frame is not None:
                state.commit_frame(pending.frame)
                if self.has_virtual_cursor:
                    self.cursor_driver.follow_frame(state.pointer)
                    if self.cursor_driver.action_id is None and not state.pointer.is_on_screen:
                        self.has_virtual_cursor = False  # the mouse took over in this frame
            elif state.is_transient or has_disabling_changed:
                state.commit_frame(state.get_frame().steady())
            if self._has_code:
                self._subtract_code()
        self._follow_cursor(self.has_virtual_cursor)
        self.pending_frame, self.needs_reconciliation = None, True
        self.mark_dirty()

    def create_snapshot(self) -> SlotSnapshot:
        cursor = self.cursor_driver.position, self._is_cursor_virtual
        return SlotSnapshot(self.code_input.copy(), self.pending_frame, self._device_frame, *cursor)

    def restore_snapshot(self, snapshot: SlotSnapshot) -> None:
        self.code_input = code_input = snapshot.code_input.copy(self.code_input.edge_counter)
        self.cursor_driver.position = snapshot.cursor_position
        self.has_virtual_cursor = snapshot.is_cursor_virtual
        self._follow_cursor(snapshot.is_cursor_virtual)
        self.pending_frame = make_replaceable(snapshot.pending_frame)
        self._device_frame, self.needs_reconciliation = snapshot.device_frame, True
        has_changes = (
            code_input.edges
            or code_input.markers
            or code_input.disabled_ids != self.tick_state.disabled_ids
        )
        self._has_code = bool(has_changes or code_input.values or self._device_frame)
        self.mark_dirty()

    def _merge_code(
        self, device_part: InputPart, device_ids: Collection[ActionId]
    ) -> tuple[list[ActionEdge], Markers, Values, Holders]:
        """Return the next tick from code and from the devices, which hold ``device_ids``."""
        code_input, code_part = self.code_input, self.code_input.take_part()
        holders = list_previous_holders(
            [(device_part, device_ids), (code_part, code_input.held_ids)]
        )
        self._has_code, self._device_frame = bool(code_input.values), None
        if self._has_code:
            self._device_frame = Frame((), frozenset(device_ids), device_part.values)
        return *merge_input(holders, (device_part, code_part)), holders

    def _create_frame_from_code(self) -> Frame:
        """Return the next tick if the devices stay as they are, and only code's input changes."""
        frame = self.tick_state.get_frame().steady()
        devices = self._device_frame or frame
        device_part = InputPart(DEVICE_HOLDER, (), (), devices._values)
        edges, markers, values, holders = self._merge_code(device_part, devices._held_ids)
        frame_edges = tuple(self.tick_state.reconcile_input(edges, holders, values))
        return evolve(
            frame, edges=frame_edges, markers=markers, held_ids=frozenset(holders), values=values
        )

    def _subtract_code(self) -> None:
        """Take an applied frame to include code's input, and the rest of it to be the devices'."""
        frame, code_input = self.tick_state.get_frame(), self.code_input
        code_input.take_edges()
        self._has_code, self._device_frame = bool(code_input.values), None
        if self._has_code:
            values = {
                a: vector for a, vector in frame._values.items() if a not in code_input.values
            }
            self._device_frame = Frame((), frame._held_ids.difference(code_input.held_ids), values)

    def _add_velocities(self) -> Values:
        """Add this tick's motion from the rows with a rate, and return it."""
        seconds, rated_deltas = self.tick_state.clock.get_nominal_seconds(), dict[ActionId, Vec2]()
        for contributor, (x, y) in self.velocities.items():
            add_vector(rated_deltas, contributor.action_id, (x * seconds, y * seconds))
        self.deltas = sum_values((self.deltas, rated_deltas), is_clamped=False)
        return rated_deltas

    def _move_cursor(self, values: Values, deltas: Values) -> bool:
        """Put the virtual cursor into the next tick. Return whether the tick after it differs."""
        state, driver = self.tick_state, self.cursor_driver
        offset = self._get_cursor_offset(values, deltas)
        state.pointer = driver.move_live_pointer(self.pointer, offset)
        if driver.action_id is None and driver.follows_mouse and self.pointer != NO_POINTER:
            self.has_virtual_cursor, state.pointer = False, self.pointer
        return bool(offset or state.pointer.cursor_delta)

    def _follow_cursor(self, is_virtual: bool, *, is_live: bool = False) -> None:
        """Have new edges record the current tick's virtual cursor, or else the mouse again."""
        has_mouse_moved = not is_live and self.cursor is not self._followed_cursor
        if (is_virtual or self._is_cursor_virtual) and not has_mouse_moved:
            pointer = self.tick_state.pointer if is_virtual else self.pointer
            self.cursor = self._followed_cursor = pointer.cursor
        self._is_cursor_virtual = is_virtual

    def _move_frame_cursor(self, frame: Frame) -> Frame:
        """Return ``frame``, which continues the last tick, with a virtual cursor moved or gone."""
        if not self.has_virtual_cursor:
            pointer = self.pointer.get_steady_state() if self._is_cursor_virtual else frame._pointer
            return evolve(frame, pointer=pointer)
        driver, offset = self.cursor_driver, self._get_cursor_offset(frame._values, frame._deltas)
        return evolve(frame, pointer=driver.move_pointer(frame._pointer, driver.position, offset))

    def _get_cursor_offset(self, values: Values, deltas: Values) -> Vec2:
        """Return how many pixels the virtual cursor's action moves it in this tick."""
        state, action_id = self.tick_state, self.cursor_driver.action_id
        if action_id is None or action_id in self.code_input.disabled_ids:
            return ZERO
        if state.graph and action_id in state.graph.gestures:
            values = state.values  # which is known only once its tick is made, so it lags by one
        distance = self.cursor_driver.speed * state.clock.dt / SECOND
        return values.get(action_id, ZERO).limited() * distance + deltas.get(action_id, ZERO)
