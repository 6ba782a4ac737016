"""The input of an entity that reads differently from its owner."""

from collections.abc import Collection, Container, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from ecs_input.controls.action_edge import CANCEL, LAST_ORDER, PRESS, ActionEdge
from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.state.accumulator import NO_VALUES, Values, sum_values
from ecs_input.state.edges import (
    Holders,
    create_cancel_edges,
    get_previous_held,
    reconcile_edges,
    update_holders,
)
from ecs_input.state.frame import GhostStep
from ecs_input.state.frame_queue import FramePosition, PendingFrame, make_replaceable
from ecs_input.state.markers import Markers
from ecs_input.state.merging import CODE_HOLDER, InputPart, merge_input
from ecs_input.state.raw_state import NO_AXES, NO_POINTER, ORIGIN
from ecs_input.state.tick_state import TickState, Times
from ecs_input.state.writer import ENTITY_COUNTER, CodeInput


class MergerSnapshot(NamedTuple):
    """What an ``EntityInputMerger`` has beyond its tick state."""

    holders: Holders
    code_input: CodeInput
    pending_frame: PendingFrame | None
    frame_position: FramePosition | None
    pending_cancels: list[tuple[ActionEdge, int]]
    is_driven: bool
    needs_reconciliation: bool

    def replace_slot_holders(
        self, holders: Holders, held_ids: Container[ActionId]
    ) -> MergerSnapshot:
        """Return the snapshot for a state with ``held_ids``, of which slots have ``holders``."""
        code_ids, holders = self.code_input.held_ids, holders.copy()
        continued_ids = [each for each in code_ids if each in held_ids and each not in holders]
        for action_id in (*get_previous_held(self.code_input.edges, code_ids), *continued_ids):
            update_holders(holders, action_id, CODE_HOLDER, PRESS)
        return self._replace(holders=holders, pending_cancels=[], needs_reconciliation=True)

    def get_slot_holders(self) -> dict[ActionId, Any]:
        return {
            action_id: slots
            for action_id, holders in self.holders.items()
            if (slots := tuple(holder for holder in holders if holder != CODE_HOLDER))
        }


class EntityInputMerger:
    """Merges an owner's input with code's, and runs the entity's own gestures over the result."""

    __slots__ = (
        "_holders",
        "_needs_reconciliation",
        "_pending_cancels",
        "code_input",
        "frame_position",
        "is_driven",
        "pending_frame",
        "state",
    )

    def __init__(self, state: TickState, owner_states: Sequence[TickState] = ()) -> None:
        """Continue from ``state``, which holds whatever ``owner_states`` hold."""
        self.state = state
        self.code_input = CodeInput(ENTITY_COUNTER)
        #: Which of the owner's slots, and whether code, holds each action.
        self._holders: Holders = {}
        for owner_state in owner_states:
            for action_id in _list_enabled_holds(owner_state):
                update_holders(self._holders, action_id, owner_state.slot, PRESS)
        #: The frame that the next tick reads in place of other input, and those that follow it.
        self.pending_frame: PendingFrame | None = None
        self.frame_position: FramePosition | None = None
        #: Whether code has written to the entity under its current owner.
        self.is_driven = False
        self._pending_cancels: list[tuple[ActionEdge, int]] = []
        self._needs_reconciliation = True

    def cancel_held(self, final_ages: Times, keeps_latches: bool) -> None:
        """Release everything as cancelled. Values carry over, and buttons need a fresh press.

        With ``keeps_latches``, a latching gesture that is on continues from its final age.
        """
        state = self.state
        ages = state.get_hold_ages() | final_ages
        edges = state.clear_held(keeps_latches)
        self._pending_cancels += [(edge, ages[edge.action_id]) for edge in edges]
        state.press_times = {each: state.clock.now - ages[each] for each in state.press_times}
        self._holders, self._needs_reconciliation = {}, True
        # Input from code lasts until it is changed, so what it holds is pressed again.
        code = self.code_input
        edges = [edge for edge in code.edges if edge.kind is not CANCEL]
        held_ids = get_previous_held(edges, code.held_ids)
        code.edges = [*reconcile_edges((), (), held_ids, code.values, NO_DEVICE, ORIGIN), *edges]

    def clear_code_input(self) -> None:
        """Drop all input from code, including what no tick has read."""
        held_ids = get_previous_held(self.code_input.edges, self.code_input.held_ids)
        self.code_input = CodeInput(ENTITY_COUNTER)
        self.code_input.edges = create_cancel_edges(held_ids, NO_DEVICE, ORIGIN)
        self.pending_frame = self.frame_position = None
        self.is_driven = False

    def advance_tick(self, owner_states: Sequence[TickState], owner_view: TickState | None) -> bool:
        """Make the next tick. Return whether the one after it differs with no input.

        ``owner_states`` are the slots that the entity follows, and ``owner_view`` is their sum.
        """
        state, code = self.state, self.code_input
        edges: Sequence[ActionEdge]
        markers: Markers
        disabled_ids = code.disabled_ids
        if owner_view is not None:
            if owner_states[0].disabled_ids:  # under ANY, a derived action needs every slot's
                disabled_ids |= frozenset.intersection(*(s.disabled_ids for s in owner_states))
            edges, markers, values = self._merge_owner(owner_states, owner_view)
        elif code.edges or code.markers:
            edges, markers, values = merge_input(self._holders, (code.take_part(),))
        else:
            edges, markers, values = (), (), code.values.copy()
        if disabled_ids is not state.disabled_ids:
            state.set_disabled_ids(disabled_ids)
        if (self.pending_frame or self.frame_position) and self._commit_frame():
            is_transient = True
        else:
            deltas = NO_VALUES
            if owner_view is not None:
                deltas = sum_values(
                    [s.omit_disabled(s.input_deltas) for s in owner_states if s.input_deltas],
                    is_clamped=False,
                )
                if deltas:
                    rated = [
                        s.omit_disabled(s.rated_deltas) for s in owner_states if s.input_deltas
                    ]
                    state.rated_deltas = sum_values(rated, is_clamped=False)
                state.pointer, state.axes = owner_view.pointer, owner_view.axes
                state.device = owner_view.device
            if self._needs_reconciliation:
                self._needs_reconciliation = False
                if owner_view is None:
                    state.pointer, state.axes, state.device = NO_POINTER, NO_AXES, NO_DEVICE
                edges = state.reconcile_input(edges, self._holders, values)
            is_transient = state.commit_input(edges, markers, values, deltas)
        if self._pending_cancels:
            state.prepend_edges(self._pending_cancels)
            self._pending_cancels, is_transient = [], True
        return is_transient

    def equals_owner(self, owner_states: Sequence[TickState], owner_view: TickState | None) -> bool:
        """Return whether an entity that code does not drive can read its owner's state directly."""
        state = self.state
        has_owner_edges = owner_view is not None and (
            owner_view.edges or owner_view.press_counts or owner_view.release_counts
        )
        if state.edges or has_owner_edges:
            return False
        if owner_view is None or len(owner_states) > 1:
            return state.is_at_rest and all(each.is_at_rest for each in owner_states)
        return (
            state.press_times == owner_view.press_times
            and state.gesture_states == owner_view.gesture_states
            and state.values == owner_view.values
        )

    def create_snapshot(self) -> MergerSnapshot:
        return MergerSnapshot(
            self._holders.copy(),
            self.code_input.copy(),
            self.pending_frame,
            self.frame_position,
            self._pending_cancels.copy(),
            self.is_driven,
            self._needs_reconciliation,
        )

    def restore_snapshot(self, snapshot: MergerSnapshot) -> None:
        self.code_input = snapshot.code_input.copy()
        self._holders, self.frame_position = snapshot.holders.copy(), snapshot.frame_position
        self.pending_frame = make_replaceable(snapshot.pending_frame)
        self._pending_cancels = snapshot.pending_cancels.copy()
        self.is_driven = snapshot.is_driven
        self._needs_reconciliation = snapshot.needs_reconciliation

    def _commit_frame(self) -> bool:
        """Make the next tick from the applied or played frame. Return False if there is none."""
        frame = self.pending_frame.frame if self.pending_frame else None
        self.pending_frame = None
        if frame is None and self.frame_position:
            frame, self.frame_position = self.frame_position.read_frame() or (None, None)
        if frame is None:
            return False
        step = frame._ghost_step or GhostStep(None, frame)
        if step.prior_state is None and not step.is_returning:
            self.state.commit_frame(step.frame)
        else:
            self._resume_recording(step)
        self._needs_reconciliation = True
        return True

    def _resume_recording(self, step: GhostStep) -> None:
        """Commit a frame from its prior state. Only listeners get the edges that lead to that."""
        state, clock, (prior_state, frame, is_returning) = self.state, self.state.clock, step
        old_held, is_mirrored = state.press_times, state.is_mirrored
        disabled_ids = state.disabled_ids
        if prior_state is not None:
            state.restore_snapshot(prior_state.create_snapshot(clock.now - clock.dt, state.graph))
        if is_returning:
            state.clear_held(keeps_latches=True)
        state.buffered_presses, state.is_mirrored = {}, is_mirrored
        state.set_disabled_ids(disabled_ids)
        cursor = frame._pointer.cursor
        edges = reconcile_edges(
            (), old_held, state.press_times, state.values, frame._device, cursor
        )
        state.commit_frame(frame)
        state.edges = [*edges, *state.edges]

    def _merge_owner(
        self, owner_states: Sequence[TickState], owner_view: TickState
    ) -> tuple[list[ActionEdge], Markers, Values]:
        code, cursor = self.code_input, owner_view.pointer.cursor
        if code.is_mirrored is None:
            self.state.is_mirrored = owner_view.is_mirrored
        if code.edges:
            code.edges = [evolve(edge, cursor=cursor) for edge in code.edges]
        parts = map(_get_enabled_part, owner_states)
        edges, markers, values = merge_input(self._holders, (code.take_part(), *parts))
        # After a restore, a slot can stop holding an action with no edge.
        stale_ids = [
            action_id
            for owner_state in owner_states
            for action_id, holders in list(self._holders.items())
            if owner_state.slot in holders
            and action_id not in _list_enabled_holds(owner_state)
            and update_holders(self._holders, action_id, owner_state.slot, CANCEL)
        ]
        if stale_ids:
            state = self.state
            edges += create_cancel_edges(stale_ids, state.device, state.pointer.cursor, LAST_ORDER)
        return edges, markers, values


def _list_enabled_holds(slot_state: TickState) -> Collection[ActionId]:
    held_ids, filtered_ids = slot_state.get_input_held_ids(), slot_state.get_filtered_ids()
    return [each for each in held_ids if each not in filtered_ids] if filtered_ids else held_ids


def _get_enabled_part(slot_state: TickState) -> InputPart:
    """Return a slot's input, without the presses and values that it has disabled."""
    edges, values = slot_state.input_edges, slot_state.input_values
    if disabled_ids := slot_state.disabled_ids:
        # As on the slot, its holds end before any other edge of the tick.
        cancels = create_cancel_edges(disabled_ids, slot_state.device, slot_state.pointer.cursor)
        edges = [*cancels, *(edge for edge in edges if edge.action_id not in disabled_ids)]
        values = slot_state.omit_disabled(values)
    return InputPart(slot_state.slot, edges, slot_state.markers, values)
