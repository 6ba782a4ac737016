"""The current tick of every slot."""

from collections.abc import Sequence
from typing import Any, Protocol

from attrs import frozen

from ecs_input.controls.duration import SECOND
from ecs_input.controls.slots import ANY, AnySlot, validate_slot
from ecs_input.controls.validation import mark_resource, validate_type
from ecs_input.state.clock import ClockSnapshot
from ecs_input.state.input_sample import InputSample, SampleSnapshot
from ecs_input.state.merged_state import MergedTickState
from ecs_input.state.reader import Reader
from ecs_input.state.tick_observer import ObserverSet, SnapshotReference, TickObserver
from ecs_input.state.tick_state import TickSnapshot, TickState, Times


class SnapshotParticipant(Protocol):
    """State of a higher layer that ``InputState.snapshot`` includes."""

    def _create_snapshot(self) -> Any: ...

    def _restore_snapshot(self, snapshot: Any, /) -> None: ...


@frozen(eq=False, repr=False)
class Snapshot:
    """All input state at one moment, for ``InputState.restore``. It has no public fields."""

    _clock: ClockSnapshot
    _slots: list[TickSnapshot]
    #: The state of ``ANY``, if it has any.
    _merged: TickSnapshot | None
    _taken_presses: list[Times]
    _sample: SampleSnapshot
    _worlds: Any
    _pending: Any
    #: The position of each recorder and replay.
    _observers: list[tuple[SnapshotReference[TickObserver], Any]]


@mark_resource
class InputState(Reader):
    """The current tick. It reads slot 0. Get it with ``resource(InputState)``.

    For example::

        state = resource(InputState)
        if state.just_pressed(Act.JUMP) or state.player(1).just_pressed(Act.JUMP):
            print("jump")
    """

    __slots__ = (
        "_changed_states",
        "_clock",
        "_merged_reader",
        "_merged_state",
        "_observers",
        "_pending",
        "_readers",
        "_sample",
        "_slot_states",
        "_worlds",
    )

    #: The event queue, and the state of entities and listeners. The runtime sets both.
    _pending: SnapshotParticipant
    _worlds: SnapshotParticipant

    def __init__(self, slot_states: Sequence[TickState], sample: InputSample) -> None:
        super().__init__(slot_states[0])
        self._slot_states, self._clock, self._sample = slot_states, self._tick_state.clock, sample
        #: The slots' states that the current tick has replaced.
        self._changed_states: Sequence[TickState] = ()
        self._observers = ObserverSet()
        self._readers = list(map(Reader, slot_states))
        self._readers[0]._taken_presses = self._taken_presses
        #: The merged state costs time in each tick, so a one-player game has none until it is read.
        self._merged_state: MergedTickState | None = None
        self._merged_reader = Reader(self._tick_state)

    def player(self, slot: int | AnySlot) -> Reader:
        """Return the reads of one slot. The result can be kept.

        Args:
            slot: A slot's number, or ``ANY`` for all slots merged.
        """
        readers = self._readers
        if type(slot) is int and 0 <= slot < len(readers):
            return readers[slot]
        if slot is not ANY:
            return readers[validate_slot(slot, len(readers))]
        self._get_merged_state()
        return self._merged_reader

    @property
    def tick(self) -> int:
        """The current tick's number. The first is 1."""
        return self._clock.tick

    @property
    def dt(self) -> float:
        """The current tick's length in seconds. A game that steps by it replays exactly."""
        return self._clock.dt / SECOND

    def snapshot(self) -> Snapshot:
        """Return all input state but the hardware and the contexts, for ``restore``."""
        return Snapshot(
            self._clock.create_snapshot(),
            [state.create_snapshot() for state in self._slot_states],
            merged._tick_state.create_snapshot()
            if (merged := self._find_merged_reader())
            else None,
            self._copy_taken_presses(),
            self._sample._create_snapshot(),
            self._worlds._create_snapshot(),
            self._pending._create_snapshot(),
            [(SnapshotReference(each), each._create_snapshot()) for each in self._observers],
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Read as at a snapshot. The next live tick makes the edges that match the hardware.

        Args:
            snapshot: A result of ``snapshot``, from a platform with the same number of slots.
        """
        slot_count = len(validate_type("snapshot", snapshot, Snapshot)._slots)
        if slot_count != len(self._slot_states):
            raise ValueError(
                f"this snapshot has {slot_count} slots; install with players={slot_count}"
            )
        saved_states = {each: saved for ref, saved in snapshot._observers if (each := ref())}
        for observer, saved in (dict.fromkeys(self._observers) | saved_states).items():
            observer._restore_snapshot(saved, snapshot._clock.tick)
        self._restore_input(snapshot)

    def _restore_input(self, snapshot: Snapshot) -> None:
        """Restore all but the positions of recorders and replays."""
        self._clock.restore_snapshot(snapshot._clock)
        for state, saved in zip(self._slot_states, snapshot._slots, strict=True):
            state.restore_snapshot(saved)
        if snapshot._merged:
            self._create_merged_state().restore_snapshot(snapshot._merged)
        elif self._merged_state:
            self._merged_state.rebuild_state()
        readers = (*self._readers, self._merged_reader)
        for reader, taken_presses in zip(readers, snapshot._taken_presses, strict=True):
            reader._taken_presses.clear()
            reader._taken_presses.update(taken_presses)
        self._sample._restore_snapshot(snapshot._sample)
        self._worlds._restore_snapshot(snapshot._worlds)
        self._pending._restore_snapshot(snapshot._pending)

    def _copy_taken_presses(self) -> list[Times]:
        """Return the library's record of what each reader's ``take_press`` has returned."""
        return [reader._taken_presses.copy() for reader in (*self._readers, self._merged_reader)]

    def _find_merged_reader(self) -> Reader | None:
        """Return the reader of ``ANY`` if that has any state, without starting its cost."""
        if self._merged_state and not self._merged_state.is_read:
            self._merged_state.derive_reads()
        return self._merged_reader if self._merged_state else None

    def _get_merged_state(self) -> MergedTickState:
        """Return the library's state of all slots together."""
        merged_state = self._create_merged_state()
        if not merged_state.is_read:
            merged_state.is_read = True
            merged_state.derive_reads()
        return merged_state

    def _advance_tick(self) -> None:
        """Make the next tick from the sample."""
        self._clock.advance_tick()
        if not self._clock.is_live:
            self._changed_states, self._sample._code_counter.count = self._slot_states, 0
            for sample in self._sample._slot_samples:
                sample.commit_override()
        elif self._sample._dirty_samples:
            self._changed_states = changed_states = []
            self._sample._edge_counter.count = 0
            for sample in self._sample._dirty_samples.copy():
                sample.commit_live_input()
                changed_states.append(sample.tick_state)
        else:
            self._changed_states = ()
            return
        if self._merged_state is not None:
            self._merged_state.advance_tick(self._changed_states)
            return
        for state in self._changed_states:
            if state.slot and state.edges:
                self._create_merged_state()

    def _create_merged_state(self) -> MergedTickState:
        if self._merged_state is None:
            self._merged_state = self._merged_reader._tick_state = MergedTickState(
                self._slot_states
            )
        return self._merged_state
