"""The processor that records input."""

from os import PathLike
from pathlib import Path
from typing import Any
from weakref import finalize

import esper

from ecs_input.devices.gamepad_registry import GamepadInfo
from ecs_input.profiles.write_guard import is_replay_driving, warn_of_blocked_write
from ecs_input.serialization.recording_writer import RecordingWriter, TimelineTick
from ecs_input.serialization.tick_notes import Note, RecordedChange, RecordedPad, RecordedRequest
from ecs_input.systems.esper_adapter import remove_processor_if_safe
from ecs_input.systems.observing_processor import ObservingProcessor, StateHasher, validate_hasher
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.start_capture import capture_start


class Recorder(ObservingProcessor):
    """Streams every slot's input to a file, from the first tick of a world that it is in.

    ``close`` finishes the file; so do removing it, closing the platform and leaving Python. If a
    write fails, it warns, sets ``error`` and records no more.

    For example::

        with Recorder("match.rec") as recorder:
            esper.add_processor(recorder)
            esper.process()

    Args:
        path: The file. An older recording there is replaced at the first tick.
        hash_state: A function that returns bytes, a str or an int which stand for the game's state.
            It is called at the end of each tick, so that a ``Replay`` can find a desync.

    Raises:
        FileExistsError: ``path`` is a file that is not a recording.
    """

    def __init__(self, path: str | PathLike[str], *, hash_state: StateHasher | None = None) -> None:
        self.path, self._hash_state = Path(path), validate_hasher(hash_state)
        #: Whether recording a replay would replace a file, or is an effect of the replay itself.
        self._is_protected = self.path.is_file() or is_replay_driving()
        self._writer = RecordingWriter(self.path, is_deferred=self._is_protected)
        self._finalizer = finalize(self, self._writer.close)
        #: The tick that is being made, if it is recorded.
        self._tick: TimelineTick | None = None
        self._is_state_replaced = False
        #: The value of each note that holds until the next, and the routing's revision then.
        self._lasting_notes: dict[str, Any] = {Note.MIRRORED_SLOTS: []}
        self._revision = -1

    @property
    def error(self) -> Exception | None:
        """The failure that has stopped the recording, such as a full disk's ``OSError``."""
        return self._writer.error

    def close(self) -> None:
        """Finish the file."""
        try:
            if not self._is_closed:
                self._handle_removal()
        finally:
            super().close()
            self._finalizer.detach()
            remove_processor_if_safe(self)

    def _prepare_tick(self) -> None:
        self._tick, writer, runtime = None, self._writer, self._runtime
        if not runtime or self._detach_if_removed() or writer.error:
            return
        if runtime.clock.is_live and writer.has_header:
            if writer.commit_timeline():
                self._lasting_notes, self._revision = {}, -1
            writer.flush_if_due()
        elif runtime.clock.is_live and self._is_in_current_world():
            if self._is_protected and runtime.is_replaying:
                self.close()
                warn_of_blocked_write(self.path)
                return
            self._lasting_notes[Note.MILLIHERTZ] = millihertz = runtime.clock.millihertz
            writer.write_header(millihertz, runtime.clock.tick, runtime.player_count)
        if writer.has_header and not writer.error:
            self._tick = self._begin_tick(runtime, writer.head)

    _prepare_resimulated_tick = _prepare_tick

    def _observe_tick(self) -> None:
        if not (runtime := self._runtime) or not (tick := self._tick):
            return
        state, clock, notes = runtime.state, runtime.clock, tick.notes
        if clock.is_live:
            self._add_lasting_note(notes, Note.MILLIHERTZ, clock.millihertz)
            _note_devices(runtime, notes)
        tick.dt, has_start = clock.dt, Note.START in notes
        last_frames = tick.previous.last_frames if tick.previous and not has_start else {}
        frames = {}
        for each in state._slot_states if has_start else state._changed_states:
            frame, last_frame = each.get_frame(), last_frames.get(slot := each.slot or 0)
            # A slot with a running gesture has a tick of its own even when its input is steady.
            if frame._edges or last_frame is None or frame != last_frame._without_motion():
                frames[slot] = frame
        tick.frames, tick.last_frames = (
            frames or None,
            last_frames | frames if frames else last_frames,
        )
        self._writer.head = tick
        if clock.is_live:
            self._writer.commit_timeline()

    _observe_resimulated_tick = _observe_tick

    def _create_snapshot(self) -> tuple[TimelineTick, bool]:
        return self._writer.head, self._is_state_replaced

    def _restore_snapshot(
        self, snapshot: tuple[TimelineTick | None, bool] | None, tick: int
    ) -> None:
        head, self._is_state_replaced = snapshot or (None, False)
        if self._writer.has_header:
            self._writer.head = head if head and head.dt else self._writer.find_tick(tick)

    def _handle_state_replaced(self) -> None:
        self._is_state_replaced = True

    def _record_note(self, name: str, value: object) -> None:
        if (tick := self._find_current_tick()) and self._runtime and self._runtime.clock.is_live:
            notes = tick.notes
            notes[name] = [*notes.get(name, ()), *value] if isinstance(value, list) else value

    def _handle_hash(self, name: str) -> None:
        if (tick := self._find_current_tick()) and not tick.is_in_other_world:
            tick.notes[name] = self._compute_hash()

    def _handle_removal(self) -> None:
        self._writer.close()

    _handle_toolkit_quit = _handle_removal

    def _find_current_tick(self) -> TimelineTick | None:
        head, runtime = self._writer.head, self._runtime
        return head if runtime and head.dt and head.number == runtime.clock.tick else None

    def _begin_tick(self, runtime: InputRuntime, previous: TimelineTick) -> TimelineTick | None:
        """Return the next tick with the notes that precede it, or None if it is not recorded."""
        clock, notes = runtime.clock, dict[str, Any]()
        is_in_other_world = not self._is_in_current_world()
        is_continuous = previous.dt and previous.number == clock.tick
        if is_in_other_world and (not is_continuous or self._is_removed_here()):
            return None
        tick = TimelineTick(clock.tick + 1, previous, notes, esper.current_world, is_in_other_world)
        if is_in_other_world:
            tick.taken_presses = previous.taken_presses or runtime.state._copy_taken_presses()
        else:
            # A replay that skips the other world would not take the presses that were taken there.
            has_taken = (
                previous.is_in_other_world
                and previous.taken_presses != runtime.state._copy_taken_presses()
            )
            had_start = not clock.is_live and tick.number in self._writer.start_numbers
            if not is_continuous or self._is_state_replaced or has_taken or had_start:
                notes[Note.START], self._is_state_replaced = capture_start(runtime), False
            if is_continuous and not previous.is_in_other_world and tick.world != previous.world:
                notes[Note.WORLD_SWITCH] = True
        self._add_input_notes(runtime, notes)
        return tick

    def _add_input_notes(self, runtime: InputRuntime, notes: dict[str, Any]) -> None:
        if pushed_events := runtime.pending._pushed_events:
            notes[Note.PUSH_ORDERS] = [queued.order for queued in pushed_events]
        samples = runtime.sample._slot_samples
        for sample in runtime.sample._dirty_samples:
            if sample.code_input.disabled_ids != sample.tick_state.disabled_ids:
                notes[Note.DISABLED_ACTIONS] = [
                    sorted(each.code_input.disabled_ids, key=repr) for each in samples
                ]
        if runtime.graph:
            slots = [state.slot for state in runtime.state._slot_states if state.is_mirrored]
            if runtime.clock.is_live:
                self._add_lasting_note(notes, Note.MIRRORED_SLOTS, slots)
            else:
                notes[Note.MIRRORED_SLOTS] = slots
                self._lasting_notes.pop(Note.MIRRORED_SLOTS, None)
        if runtime.clock.is_live and (
            runtime.router.revision != self._revision or runtime.is_replaying
        ):
            self._revision = runtime.router.revision
            occupied_slots = list(filter(runtime.devices.has_device, range(runtime.player_count)))
            self._add_lasting_note(notes, Note.OCCUPIED_SLOTS, occupied_slots)

    def _add_lasting_note(self, notes: dict[str, Any], name: str, value: object) -> None:
        if value != self._lasting_notes.get(name):
            self._lasting_notes[name] = notes[name] = value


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
