"""Writes every slot's ticks to a file as they happen, and replaces those that are resimulated."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any, Final

import msgpack
from attrs import Factory, define

from ecs_input.controls.duration import SECOND
from ecs_input.controls.warning import issue_warning
from ecs_input.serialization.action_lookup import get_recorded_name
from ecs_input.serialization.block_file import (
    MAX_BLOCK_SIZE,
    BlockWriter,
    FilePosition,
    validate_output_path,
)
from ecs_input.serialization.packed_frame import pack_frame
from ecs_input.serialization.recording import RecordedTick
from ecs_input.serialization.recording_header import pack_header
from ecs_input.serialization.tick_notes import Note, pack_notes
from ecs_input.state.clock import get_tick_length
from ecs_input.state.frame import Frame

#: How many of the latest ticks a resimulation can replace, at least.
_REPLACEABLE_TICK_COUNT: Final = 600
_MAX_TICKS_PER_BLOCK: Final = 1000
#: Compression can enlarge data slightly.
_MAX_PACKED_SIZE: Final = MAX_BLOCK_SIZE - 65536
#: The notes that a resimulated tick makes again. It inherits the others.
_RESIMULATED_NOTES: Final = (
    Note.TICK,
    Note.START,
    Note.HASH,
    Note.PUSH_ORDERS,
    Note.MIRRORED_SLOTS,
)


@define(eq=False)
class _TickRun:
    """Ticks with consecutive numbers, which are written together."""

    first_number: int
    is_elsewhere: bool
    #: The length and the frames of each; None for an idle one at the file's rate.
    ticks: list[tuple[int, Mapping[int, Frame]] | None] = Factory(list)
    notes_by_number: dict[int, dict[str, Any]] = Factory(dict)
    #: Where it is in the file, once it has been written.
    position: FilePosition | None = None

    @property
    def end_number(self) -> int:
        return self.first_number + len(self.ticks)


class RecordingWriter:
    """Buffers up to a second of ticks. It keeps the latest written ones too, to rewrite them.

    A failure to write is not raised: it sets ``error``, and warns.
    """

    def __init__(self, path: Path, *, is_deferred: bool) -> None:
        """Create an empty recording at once, unless it ``is_deferred`` until the first tick."""
        self._path = path.absolute()
        validate_output_path(path)
        if not is_deferred:
            _create_empty_recording(path)
        self.error: Exception | None = None
        self._block_writer: BlockWriter | None = None
        self._packer = msgpack.Packer(
            default=cache(get_recorded_name), unicode_errors="surrogatepass"
        )
        self._runs: deque[_TickRun] = deque()
        #: How many of the last runs the file lacks.
        self._unwritten_count = 0
        #: The run that the next tick can extend.
        self._open_run: _TickRun | None = None
        self._buffered_time = 0
        self._flush_deadline = 0.0
        self._millihertz = self._first_number = self._next_number = 0

    def write_header(self, millihertz: int, tick: int, player_count: int) -> None:
        self._millihertz = millihertz
        self._first_number = self._next_number = tick + 1
        header = self._packer.pack(pack_header(millihertz, tick, player_count))
        with self._report_failure():
            self._block_writer = writer = BlockWriter(self._path)
            writer.write_block(0, header)

    def add_tick(self, tick: RecordedTick) -> None:
        if not self._buffered_time:
            self._flush_deadline = monotonic() + 1
        self._buffered_time += tick.dt
        self._append_tick(tick)

    def add_note(self, name: str, value: object) -> None:
        """Add a note to the last tick. A list extends the list that is already there."""
        if run := self._open_run:
            notes = run.notes_by_number.setdefault(run.end_number - 1, {})
            notes[name] = [*notes.get(name, ()), *value] if isinstance(value, list) else value

    def has_start(self, number: int) -> bool:
        """Return whether the tick with this number has the note of a start."""
        return any(Note.START in run.notes_by_number.get(number, ()) for run in self._runs)

    def replace_ticks(self, ticks: Sequence[RecordedTick]) -> None:
        """Drop the ticks from the number of the first of ``ticks`` on, and add ``ticks``."""
        earliest_number = min((run.first_number for run in self._runs), default=self._next_number)
        if ticks[0].number < earliest_number != self._first_number:
            issue_warning(
                f"{self._path} keeps its ticks before number {earliest_number}: a resimulation "
                f"replaces only the last {_REPLACEABLE_TICK_COUNT} or so; roll back less far"
            )
        if ticks := [tick for tick in ticks if tick.number >= earliest_number]:
            old_notes = self._remove_ticks(ticks[0].number)
            for tick in ticks:
                notes = old_notes.get(tick.number, {}).items()
                inherited = {name: each for name, each in notes if name not in _RESIMULATED_NOTES}
                self._append_tick(tick._replace(notes={**inherited, **tick.notes}))

    def flush_if_due(self) -> None:
        if self._buffered_time >= SECOND or monotonic() > self._flush_deadline:
            with self._report_failure():
                self._flush_runs()

    def close(self) -> None:
        """Finish the file; further ticks open it again. After an ``error`` it stays truncated."""
        if writer := self._block_writer:
            # An abandoned recorder can be closed long after its file has been replaced.
            with self._report_failure(), suppress(FileExistsError):
                if writer.position.offset:  # otherwise the header is missing
                    self._flush_runs()
                if self.error is None:
                    writer.close()
            writer.abort()

    @contextmanager
    def _report_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            if self._block_writer:
                self._block_writer.abort()
            if self.error is None:
                self.error = error.with_traceback(None)  # its frames would keep the recorder alive
                issue_warning(
                    f"the recording to {self._path} has stopped, and the game goes on: {error}"
                )

    def _flush_runs(self) -> None:
        runs = self._runs
        writer = self._block_writer
        self._open_run = None
        self._buffered_time = 0
        while writer and self._unwritten_count:
            run = runs[-self._unwritten_count]
            run.position = writer.position = run.position or writer.position
            self._write_ticks(writer, run, range(run.first_number, run.end_number))
            self._unwritten_count -= 1
        excess_count = sum(len(run.ticks) for run in runs) - _REPLACEABLE_TICK_COUNT
        while runs and (excess_count := excess_count - len(runs[0].ticks)) >= 0:
            runs.popleft()

    def _append_tick(self, tick: RecordedTick) -> None:
        number, dt, frames, notes, is_elsewhere = tick
        run = self._open_run
        if number != self._next_number:
            run = None
            notes = {**notes, Note.TICK: number}
        if not run or run.is_elsewhere != is_elsewhere or len(run.ticks) == _MAX_TICKS_PER_BLOCK:
            self._open_run = run = _TickRun(number, is_elsewhere)
            self._runs.append(run)
            self._unwritten_count += 1
        millihertz = self._millihertz
        is_idle = not frames and millihertz and dt == get_tick_length(number, millihertz)
        run.ticks.append(None if is_idle else (dt, frames))
        if notes:
            run.notes_by_number[number] = dict(notes)
        self._next_number = number + 1

    def _remove_ticks(self, number: int) -> dict[int, dict[str, Any]]:
        """Drop the latest tick with this number and all after it, and return their notes."""
        runs = self._runs
        removed_notes: dict[int, dict[str, Any]] = {}
        target = next((r for r in reversed(runs) if r.first_number <= number < r.end_number), None)
        if target is None:
            return {}
        while runs[-1] is not target:
            removed_notes |= runs.pop().notes_by_number
            self._unwritten_count -= 1
        if target.position is not None:  # the file is rewritten from there
            self._unwritten_count = 1
        notes = target.notes_by_number
        removed_notes |= {each: notes.pop(each) for each in list(notes) if each >= number}
        del target.ticks[number - target.first_number :]
        self._open_run = target if target.position is None else None
        has_jump = Note.TICK in removed_notes.get(number, ())
        self._next_number = 0 if has_jump else number
        return removed_notes

    def _write_ticks(self, writer: BlockWriter, run: _TickRun, numbers: range) -> None:
        data = None
        if run.notes_by_number or any(run.ticks):
            data = self._packer.pack([self._pack_tick(run, number) for number in numbers])
        if data and len(data) > _MAX_PACKED_SIZE:
            if len(numbers) == 1:
                raise ValueError(f"tick {numbers[0]} is past a recording's limit of 4 MiB a tick")
            self._write_ticks(writer, run, numbers[: len(numbers) // 2])
            self._write_ticks(writer, run, numbers[len(numbers) // 2 :])
        elif numbers:
            writer.write_block(len(numbers), data, run.is_elsewhere)

    def _pack_tick(self, run: _TickRun, number: int) -> list[object] | None:
        tick = run.ticks[number - run.first_number]
        notes = run.notes_by_number.get(number)
        if tick is None and notes is None:
            return None
        dt, frames = tick or (get_tick_length(number, self._millihertz), {})
        packed = [dt, *[(slot, *pack_frame(frame)) for slot, frame in frames.items()]]
        return [*packed, pack_notes(notes)] if notes else packed


def _create_empty_recording(path: Path) -> None:
    """Raise for a wrong ``path`` at once. A full disk is reported at the first tick instead."""
    writer = BlockWriter(path)
    with suppress(OSError):
        writer.close()
