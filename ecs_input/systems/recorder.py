"""The processor that records input."""

from os import PathLike
from pathlib import Path
from typing import Any, Final, NamedTuple
from weakref import finalize

from ecs_input.devices.gamepad_connection import GamepadInfo
from ecs_input.profiles.write_guard import is_replay_driving, warn_of_blocked_write
from ecs_input.serialization.recording import RecordedTick
from ecs_input.serialization.recording_writer import RecordingWriter
from ecs_input.serialization.start_state import pack_start
from ecs_input.serialization.tick_notes import Note, RecordedChange, RecordedPad, RecordedRequest
from ecs_input.systems.esper_adapter import remove_processor_if_safe
from ecs_input.systems.observing_processor import ObservingProcessor, StateHasher, validate_hasher
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.start_capture import capture_start

_MAX_UNCOMMITTED_TICKS: Final = 4096


class _ResimulatedTick(NamedTuple):
    #: The clock's ``resimulation_id`` before it.
    previous_id: int
    tick: RecordedTick


class Recorder(ObservingProcessor):
    """Streams every slot's input to a file, from the first tick of a world that it is in.

    ``close`` finishes the file; so do removing it, closing the platform and leaving Python. If a
    write fails, it warns, sets ``error`` and records no more.

    Args:
        path: The file. An older recording there is replaced at the first tick.
        hash_state: A function that returns bytes, a str or an int which stand for the game's state.
            It is called at the end of each tick, so that a ``Replay`` can find a desync.

    Raises:
        FileExistsError: ``path`` is a file that is not a recording.
    """

    def __init__(self, path: str | PathLike[str], *, hash_state: StateHasher | None = None) -> None:
        self.path, self.hash_state = Path(path), validate_hasher(hash_state)
        #: Whether recording a replay would replace a file, or is an effect of the replay itself.
        self._is_protected = self.path.is_file() or is_replay_driving()
        self._writer = RecordingWriter(self.path, is_deferred=self._is_protected)
        self._finalizer = finalize(self, self._writer.close)
        self._has_header, self._needs_start = False, True
        #: The notes of the current tick, or None if it is not being recorded.
        self._notes: dict[str, Any] | None = None
        self._is_elsewhere = self._has_switched_world = self._is_state_replaced = False
        self._taken_presses: object = None
        self._mirrored_slots: list[int | None] | None = []
        #: What the last notes said, and the routing's revision then.
        self._millihertz, self._occupied_slots, self._revision = 0, [-1], -1
        #: The ticks resimulated since the last live one. A restore can still abandon them.
        self._resimulated_ticks: dict[int, _ResimulatedTick] = {}
        self._previous_id = 0

    @property
    def error(self) -> Exception | None:
        """The failure that has stopped the recording, such as a full disk's ``OSError``."""
        return self._writer.error

    def process(self, *args: object, **kwargs: object) -> None:
        """Store the hash of this tick. Only esper calls this.

        Args:
            *args: Ignored.
            **kwargs: Ignored.
        """
        if self.hash_state and self.runtime and self._notes is not None and not self._is_elsewhere:
            self._notes[Note.HASH] = value = self.compute_hash()
            if self.runtime.clock.is_live:
                self._writer.add_note(Note.HASH, value)

    def prepare_tick(self) -> None:
        if not (runtime := self.runtime):
            return
        writer = self._writer
        if self._resimulated_ticks:
            self._commit_resimulation(runtime)
        was_elsewhere, self._is_elsewhere = self._is_elsewhere, not self.is_in_current_world()
        is_paused = self._is_elsewhere and (
            self.detach_if_removed() or self._needs_start or self.is_removed_here()
        )
        if writer.error is None:
            writer.flush_if_due()
        if is_paused or writer.error:
            self._notes, self._needs_start = None, True
            return
        if not self._has_header:
            if self._is_protected and runtime.is_replaying:
                self.close()
                warn_of_blocked_write(self.path)
                return
            self._has_header, self._millihertz = True, runtime.clock.millihertz
            writer.write_header(self._millihertz, runtime.clock.tick, runtime.player_count)
        has_start = self._needs_start or (self._is_state_replaced and not self._is_elsewhere)
        self._is_state_replaced &= not has_start
        if self._is_elsewhere != was_elsewhere:
            # A replay that skips the other world would not take the presses that were taken there.
            old_presses = self._taken_presses
            self._taken_presses = runtime.state.copy_taken_presses()
            has_start |= was_elsewhere and old_presses != self._taken_presses
        self._notes = self._create_notes(runtime, has_start)
        if self._has_switched_world and not was_elsewhere and not self._is_elsewhere:
            self._notes[Note.WORLD_SWITCH] = True
        self._has_switched_world = False
        if runtime.router.revision != self._revision or runtime.is_replaying:
            self._note_occupied_slots(runtime, self._notes)

    def observe_tick(self) -> None:
        if (runtime := self.runtime) and (notes := self._notes) is not None:
            if runtime.clock.millihertz != self._millihertz:
                self._millihertz = notes[Note.MILLIHERTZ] = runtime.clock.millihertz
            _note_devices(runtime, notes)
            self._writer.add_tick(self._create_tick(runtime, notes))
            self._needs_start = False

    def prepare_resimulated_tick(self) -> None:
        self._notes = None
        if (runtime := self.runtime) and not self._needs_start:
            if len(self._resimulated_ticks) >= _MAX_UNCOMMITTED_TICKS:
                self._commit_resimulation(runtime)
            self._is_elsewhere = not self.is_in_current_world()
            self._previous_id = runtime.clock.resimulation_id
            self._notes = self._create_notes(
                runtime, self._writer.has_start(runtime.clock.tick + 1)
            )

    def observe_resimulated_tick(self) -> None:
        if (runtime := self.runtime) and self._notes is not None:
            resimulated = _ResimulatedTick(
                self._previous_id, self._create_tick(runtime, self._notes)
            )
            self._resimulated_ticks[runtime.clock.resimulation_id] = resimulated

    def prepare_world_switch(self) -> None:
        self._has_switched_world = True

    def handle_state_replaced(self) -> None:
        self._is_state_replaced = True

    def record_note(self, name: str, value: object) -> None:
        if self.runtime and self.runtime.clock.is_live and not self._needs_start:
            self._writer.add_note(name, value)

    def handle_toolkit_quit(self) -> None:
        self.handle_removal()

    def handle_removal(self) -> None:
        if self.runtime:
            self._commit_resimulation(self.runtime)
        self._writer.close()

    def close(self) -> None:
        """Finish the file."""
        try:
            if not self.is_closed:
                self.handle_removal()
        finally:
            super().close()
            self._finalizer.detach()
            self._notes = None
            remove_processor_if_safe(self)

    def _create_notes(self, runtime: InputRuntime, has_start: bool) -> dict[str, Any]:
        notes: dict[str, Any] = {}
        if has_start:
            notes[Note.START] = pack_start(capture_start(runtime), runtime.clock.now)
        if runtime.graph:
            slots = [state.slot for state in runtime.state.slot_states if state.is_mirrored]
            if slots != self._mirrored_slots or not runtime.clock.is_live:
                notes[Note.MIRRORED_SLOTS] = slots
            self._mirrored_slots = slots if runtime.clock.is_live else None
        if pushed_events := runtime.pending.pushed_events:
            notes[Note.PUSH_ORDERS] = [queued.order for queued in pushed_events]
        return notes

    def _create_tick(self, runtime: InputRuntime, notes: dict[str, Any]) -> RecordedTick:
        state, clock = runtime.state, runtime.clock
        changed_states = state.slot_states if Note.START in notes else state.changed_states
        frames = {each.slot or 0: each.get_frame() for each in changed_states}
        return RecordedTick(clock.tick, clock.dt, frames, notes, self._is_elsewhere)

    def _note_occupied_slots(self, runtime: InputRuntime, notes: dict[str, Any]) -> None:
        self._revision = runtime.router.revision
        slots = list(filter(runtime.devices.has_device, range(runtime.player_count)))
        if slots != self._occupied_slots:
            self._occupied_slots = notes[Note.OCCUPIED_SLOTS] = slots

    def _commit_resimulation(self, runtime: InputRuntime) -> None:
        """Record the resimulated ticks that have led to the current state."""
        ticks, resimulation_id = [], runtime.clock.resimulation_id
        while resimulated := self._resimulated_ticks.get(resimulation_id):
            resimulation_id, tick = resimulated
            ticks.append(tick)
        self._resimulated_ticks = {}
        if ticks:
            self._writer.replace_ticks(ticks[::-1])


def _note_devices(runtime: InputRuntime, notes: dict[str, Any]) -> None:
    if changes := runtime.devices.changes:
        notes[Note.CHANGES] = [
            RecordedChange(each.connected, _convert_pad(each.pad)) for each in changes
        ]
    if requests := runtime.devices.join_requests:
        notes[Note.JOIN_REQUESTS] = [
            RecordedRequest(_convert_pad(each.pad) if each.pad else None, each.control)
            for each in requests
        ]


def _convert_pad(pad: GamepadInfo) -> RecordedPad:
    return RecordedPad(pad.id, pad.family, pad.slot, pad.name, pad.number)
