"""The current tick of every slot."""

from collections.abc import Sequence
from itertools import count
from typing import Any, Final, Protocol

from attrs import frozen

from ecs_input.controls.duration import SECOND
from ecs_input.controls.slots import ANY, AnySlot, validate_slot
from ecs_input.controls.validation import validate_type
from ecs_input.state.clock import ClockSnapshot
from ecs_input.state.input_sample import InputSample, SampleSnapshot
from ecs_input.state.merged_state import MergedTickState
from ecs_input.state.reader import Reader
from ecs_input.state.tick_observer import ObserverSet, SnapshotReference, TickObserver
from ecs_input.state.tick_state import TickSnapshot, TickState, Times

_resimulation_ids: Final = count(1)


class SnapshotParticipant(Protocol):
    """State of a higher layer that ``InputState.snapshot`` includes."""

    def create_snapshot(self) -> Any: ...

    def restore_snapshot(self, snapshot: Any, /) -> None: ...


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


class InputState(Reader):
    """The current tick. It reads slot 0. Get it with ``resource(InputState)``.

    Args:
        slot_states: The state of each slot.
        sample: The input from which each tick is made.
    """

    __slots__ = (
        "_merged_reader",
        "_merged_state",
        "_readers",
        "_sample",
        "changed_states",
        "clock",
        "observers",
        "pending",
        "slot_states",
        "worlds",
    )

    #: The event queue, and the state of entities and listeners. The runtime sets both.
    pending: SnapshotParticipant
    worlds: SnapshotParticipant

    def __init__(self, slot_states: Sequence[TickState], sample: InputSample) -> None:
        super().__init__(slot_states[0])
        self.slot_states, self.clock, self._sample = slot_states, self.tick_state.clock, sample
        #: The slots' states that the current tick has replaced.
        self.changed_states: Sequence[TickState] = ()
        self.observers: ObserverSet = {}
        self._readers = list(map(Reader, slot_states))
        self._readers[0].taken_presses = self.taken_presses
        #: The merged state costs time in each tick, so a one-player game has none until it is read.
        self._merged_state: MergedTickState | None = None
        self._merged_reader = Reader(self.tick_state)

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
        self.get_merged_state()
        return self._merged_reader

    @property
    def tick(self) -> int:
        """The current tick's number. The first is 1."""
        return self.clock.tick

    @property
    def dt(self) -> float:
        """The current tick's length in seconds. A game that steps by it replays exactly."""
        return self.clock.dt / SECOND

    def snapshot(self) -> Snapshot:
        """Return all input state but the hardware and the contexts, for ``restore``."""
        return Snapshot(
            self.clock.create_snapshot(),
            [state.create_snapshot() for state in self.slot_states],
            merged.tick_state.create_snapshot() if (merged := self.find_merged_reader()) else None,
            self.copy_taken_presses(),
            self._sample.create_snapshot(),
            self.worlds.create_snapshot(),
            self.pending.create_snapshot(),
            [(SnapshotReference(each), each.create_snapshot()) for each in self.observers],
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Read as at a snapshot. The next live tick makes the edges that match the hardware.

        Args:
            snapshot: A result of ``snapshot``, from a platform with the same number of slots.
        """
        slot_count = len(validate_type("snapshot", snapshot, Snapshot)._slots)
        if slot_count != len(self.slot_states):
            raise ValueError(
                f"this snapshot has {slot_count} slots; install with players={slot_count}"
            )
        self.restore_input(snapshot)
        saved_states = {each: saved for ref, saved in snapshot._observers if (each := ref())}
        for observer, saved in (dict.fromkeys(self.observers) | saved_states).items():
            observer.restore_snapshot(saved)

    def restore_input(self, snapshot: Snapshot) -> None:
        """Restore all but the positions of recorders and replays."""
        self.clock.restore_snapshot(snapshot._clock)
        for state, saved in zip(self.slot_states, snapshot._slots, strict=True):
            state.restore_snapshot(saved)
        if snapshot._merged:
            self._create_merged_state().restore_snapshot(snapshot._merged)
        elif self._merged_state:
            self._merged_state.rebuild_state()
        readers = (*self._readers, self._merged_reader)
        for reader, taken_presses in zip(readers, snapshot._taken_presses, strict=True):
            reader.taken_presses.clear()
            reader.taken_presses.update(taken_presses)
        self._sample.restore_snapshot(snapshot._sample)
        self.worlds.restore_snapshot(snapshot._worlds)
        self.pending.restore_snapshot(snapshot._pending)

    def copy_taken_presses(self) -> list[Times]:
        """Return the library's record of what each reader's ``take_press`` has returned."""
        return [reader.taken_presses.copy() for reader in (*self._readers, self._merged_reader)]

    def find_merged_reader(self) -> Reader | None:
        """Return the reader of ``ANY`` if that has any state, without starting its cost."""
        if self._merged_state and not self._merged_state.is_read:
            self._merged_state.derive_reads()
        return self._merged_reader if self._merged_state else None

    def get_merged_state(self) -> MergedTickState:
        """Return the library's state of all slots together."""
        merged_state = self._create_merged_state()
        if not merged_state.is_read:
            merged_state.is_read = True
            merged_state.derive_reads()
        return merged_state

    def advance_tick(self) -> None:
        """Make the next tick from the sample. Only ``TickAccumulator`` calls this."""
        self.clock.advance_tick()
        if not self.clock.is_live:
            self.changed_states, self._sample.code_counter.count = self.slot_states, 0
            self.clock.resimulation_id = next(_resimulation_ids)
            for sample in self._sample.slot_samples:
                sample.commit_override()
        elif self._sample.dirty_samples:
            self.changed_states = changed_states = []
            self._sample.edge_counter.count = 0
            for sample in self._sample.dirty_samples.copy():
                sample.commit_live_input()
                changed_states.append(sample.tick_state)
        else:
            self.changed_states = ()
            return
        if self._merged_state is not None:
            self._merged_state.advance_tick(self.changed_states)
            return
        for state in self.changed_states:
            if state.slot and state.edges:
                self._create_merged_state()

    def _create_merged_state(self) -> MergedTickState:
        if self._merged_state is None:
            self._merged_state = self._merged_reader.tick_state = MergedTickState(self.slot_states)
        return self._merged_state
