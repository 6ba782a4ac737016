"""One slot's input since the last tick."""

from bisect import insort
from collections.abc import Sequence
from operator import attrgetter
from typing import Final, NamedTuple

from attrs import evolve

from ecs_input.controls.action_edge import ActionEdge
from ecs_input.controls.duration import SECOND
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.state.accumulator import (
    NO_VALUES,
    ActionAccumulator,
    EdgeCounter,
    Values,
    add_vector,
)
from ecs_input.state.cursor_driver import CursorDriver
from ecs_input.state.device_shares import (
    NO_SHARES,
    DeviceShares,
    list_device_held_ids,
    list_device_shares,
    replace_injected_input,
)
from ecs_input.state.edges import MAX_EDGE_COUNT, is_marker, select_alternating_edges
from ecs_input.state.frame import Frame
from ecs_input.state.frame_queue import PendingFrame, add_pending_frame, make_replaceable
from ecs_input.state.raw_state import NO_POINTER, merge_axes
from ecs_input.state.tick_state import TickState
from ecs_input.state.writer import InjectedInput, InjectedSnapshot

_get_slot: Final = attrgetter("tick_state.slot")


class SlotSnapshot(NamedTuple):
    """What code has given a slot. The input from devices is never restored."""

    injected: InjectedSnapshot = InjectedSnapshot()
    pending_frame: PendingFrame | None = None
    device_shares: DeviceShares = NO_SHARES
    cursor_position: Vec2 | None = None
    is_cursor_virtual: bool = False


class SlotSample(ActionAccumulator):
    """One slot's input since the last tick. Whoever changes it calls ``mark_dirty``."""

    __slots__ = (
        "_device_shares",
        "_dirty_samples",
        "_followed_cursor",
        "_injected_input",
        "_is_cursor_virtual",
        "active_source",
        "cursor_driver",
        "device",
        "has_virtual_cursor",
        "is_dirty",
        "needs_reconciliation",
        "pad_axes",
        "pending_frame",
        "pointer",
        "tick_state",
    )

    def __init__(
        self, tick_state: TickState, edge_counter: EdgeCounter, dirty_samples: list[SlotSample]
    ) -> None:
        super().__init__(edge_counter)
        #: The slot's current tick, which each commit replaces.
        self.tick_state, self._dirty_samples = tick_state, dirty_samples
        self._injected_input = InjectedInput(self)
        self.traced_ids = tick_state.graph.turn_dependents if tick_state.graph else ()
        #: Whether the next tick can differ from the current one.
        self.is_dirty = False
        #: The kind of device that had the last deliberate use, and the device itself.
        self.device = NO_DEVICE
        self.active_source: object = None
        self.pointer = NO_POINTER
        self.cursor = NO_POINTER.cursor
        #: The fields of ``GamepadAxes`` for each pad on the slot, which the pad keeps current.
        self.pad_axes: list[list[float]] = []
        #: The driver keeps its position while no entity declares a ``VirtualCursor``.
        self.cursor_driver, self.has_virtual_cursor = CursorDriver(), False
        #: Whether the current tick's cursor is the driver's; and what ``cursor`` was then set to.
        self._is_cursor_virtual, self._followed_cursor = False, self.cursor
        self.pending_frame: PendingFrame | None = None
        self._device_shares = NO_SHARES
        #: Whether a frame or a restore has made the slot's state differ from the hardware's.
        self.needs_reconciliation = False

    def mark_dirty(self) -> None:
        if not self.is_dirty:
            self.is_dirty = True
            insort(self._dirty_samples, self, key=_get_slot)

    def begin_write(self) -> InjectedInput:
        self.mark_dirty()
        return self._injected_input

    def override_input(self, pending_frame: PendingFrame) -> None:
        self.pending_frame = pending_frame
        self.mark_dirty()

    def apply_frame(self, frame: Frame) -> None:
        self.override_input(add_pending_frame(self.pending_frame, frame))
        # In a resimulation, what code writes next comes after the frame, as it does after events.
        if (accumulator := self._injected_input.accumulator) is not self and frame.edges:
            counter = accumulator.edge_counter
            counter.count = max(counter.count, min(frame.edges[-1].order, MAX_EDGE_COUNT))

    def commit_live_input(self) -> None:
        """Make the slot's next tick, and consume the edges and motion so far."""
        edges: Sequence[ActionEdge] = self.take_edges() if self.edges else ()
        if self.velocities:
            self._add_velocities()
        deltas = NO_VALUES
        if self.deltas:
            deltas, self.deltas = self.deltas, {}
        if self.pending_frame is not None:
            self.commit_override()
            return
        if self._injected_input or self._device_shares:
            self._device_shares = list_device_shares(self._injected_input)
        state, values = self.tick_state, self.values.copy()
        state.device = self.device
        is_transient = False
        if self.has_virtual_cursor:
            is_transient = self._move_cursor()
        else:
            state.pointer = self.pointer
        if self.has_virtual_cursor or self._is_cursor_virtual:
            self._follow_cursor(self.has_virtual_cursor, is_live=True)
        state.axes = merge_axes(self.pad_axes)
        if self.needs_reconciliation:
            self.needs_reconciliation = False
            edges = state.reconcile_input(edges, self.holders, values)
        if not state.commit_input(edges, values, deltas) and not is_transient:
            self.is_dirty = False
            self._dirty_samples.remove(self)

    def commit_override(self) -> None:
        """Make the slot's next tick from the applied frame, or else as its last one continues."""
        state, injected, pending = self.tick_state, self._injected_input, self.pending_frame
        shares = NO_SHARES
        has_code = injected or injected.accumulator.edges or self._device_shares
        if pending is None and (has_code or self.has_virtual_cursor or self._is_cursor_virtual):
            frame, shares = replace_injected_input(state, injected, self._device_shares)
            state.commit_frame(self._move_frame_cursor(frame))
        elif pending is not None and pending.frame is not None:
            state.commit_frame(pending.frame)
            if self.has_virtual_cursor:
                self.cursor_driver.follow_frame(state.pointer)
        elif state.is_transient:
            state.commit_frame(state.get_frame().steady())
        self._device_shares = list_device_shares(injected, shares) if injected else NO_SHARES
        if injected.accumulator is not self:
            injected.accumulator.edges, injected.accumulator.cursor = [], state.pointer.cursor
        self._follow_cursor(self.has_virtual_cursor)
        self.pending_frame, self.needs_reconciliation = None, True
        self.mark_dirty()

    def move_injected_input(self, accumulator: ActionAccumulator) -> None:
        """Have code write to ``accumulator``: this sample, or another during resimulation."""
        old, self._injected_input = self._injected_input, InjectedInput(accumulator)
        if accumulator is not self:
            accumulator.cursor = self.tick_state.pointer.cursor
        if old or old.accumulator.edges:
            snapshot = old.create_snapshot()
            old.restore_snapshot(InjectedSnapshot())
            self._injected_input.restore_snapshot(snapshot)
        if accumulator is self and self.edges:
            device_ids = {edge.action_id for edge in self.edges if edge.device != NO_DEVICE}
            hidden_ids = list_device_held_ids(self.tick_state, self._device_shares) - device_ids
            edges = [
                edge for edge in self.edges if edge.action_id not in hidden_ids or is_marker(edge)
            ]
            self.edges = select_alternating_edges(edges, self.holders)

    def create_snapshot(self) -> SlotSnapshot:
        injected = self._injected_input.create_snapshot()
        cursor = self.cursor_driver.position, self._is_cursor_virtual
        return SlotSnapshot(injected, self.pending_frame, self._device_shares, *cursor)

    def restore_snapshot(self, snapshot: SlotSnapshot) -> None:
        self._injected_input.restore_snapshot(snapshot.injected)
        self._injected_input.accumulator.cursor = self.tick_state.pointer.cursor
        self.cursor_driver.position = snapshot.cursor_position
        self._follow_cursor(snapshot.is_cursor_virtual)
        self.pending_frame = make_replaceable(snapshot.pending_frame)
        self._device_shares, self.needs_reconciliation = snapshot.device_shares, True
        self.mark_dirty()

    def _add_velocities(self) -> None:
        seconds = self.tick_state.clock.dt / SECOND
        for contributor, (x, y) in self.velocities.items():
            add_vector(self.deltas, contributor.action_id, (x * seconds, y * seconds))

    def _move_cursor(self) -> bool:
        """Put the virtual cursor into the next tick. Return whether the tick after it differs."""
        state, vector = self.tick_state, self._get_cursor_vector(self.values)
        seconds = state.clock.dt / SECOND
        state.pointer = self.cursor_driver.move_live_pointer(self.pointer, vector, seconds)
        return bool(vector or state.pointer.cursor_delta)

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
            pointer = self.pointer.get_steady_state() if self._is_cursor_virtual else frame.pointer
            return evolve(frame, pointer=pointer)
        driver, seconds = self.cursor_driver, self.tick_state.clock.dt / SECOND
        vector = self._get_cursor_vector(frame.values)
        pointer = driver.move_pointer(frame.pointer, driver.position, vector, seconds)
        return evolve(frame, pointer=pointer)

    def _get_cursor_vector(self, values: Values) -> Vec2:
        state, action_id = self.tick_state, self.cursor_driver.action_id
        # A gesture's vector is known only once its tick is made, so that lags by one.
        is_derived = state.graph and action_id in state.graph.gestures
        return (state.values if is_derived else values).get(action_id, ZERO)
