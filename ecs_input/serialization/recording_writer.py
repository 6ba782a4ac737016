"""Writes the timeline that the game keeps to a file, and rewrites it after a rollback."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import batched, groupby
from os import urandom
from pathlib import Path
from time import monotonic
from typing import Any, Final, Self

import msgpack
from attrs import define, evolve

from ecs_input.controls.actions import list_action_enums
from ecs_input.controls.duration import SECOND
from ecs_input.controls.slots import ANY
from ecs_input.controls.warning import issue_warning
from ecs_input.serialization.action_lookup import get_enum_name, get_recorded_name
from ecs_input.serialization.block_file import (
    MAX_BLOCK_SIZE,
    BlockWriter,
    FilePosition,
    validate_output_path,
)
from ecs_input.serialization.packed_frame import pack_frame
from ecs_input.serialization.start_state import PACKED_ANY
from ecs_input.serialization.tick_notes import Note, pack_notes
from ecs_input.state.clock import get_tick_length
from ecs_input.state.frame import Frame

#: How many of the latest ticks a rollback can replace, at least.
_REPLACEABLE_TICK_COUNT: Final = 600
_MAX_TICKS_PER_BLOCK: Final = 1000
#: Compression can enlarge data slightly.
_MAX_PACKED_SIZE: Final = MAX_BLOCK_SIZE - 65536
#: The notes of what no snapshot covers. A resimulated tick takes them from the one it replaces.
_INHERITED_NOTES: Final = (
    Note.MILLIHERTZ,
    Note.CHANGES,
    Note.JOIN_REQUESTS,
    Note.OCCUPIED_SLOTS,
    Note.LOBBY,
    Note.MENU_CLOSED,
)
_NO_FRAMES: Final[dict[int, Frame]] = {}


@define(eq=False, weakref_slot=False)
class TimelineTick:
    """A tick, linked to the one before it. One that only a snapshot refers to is abandoned."""

    number: int
    previous: TimelineTick | None
    notes: dict[str, Any]
    #: Its world; and if the recorder is not in that, the presses taken before it was entered.
    world: str = ""
    is_in_other_world: bool = False
    taken_presses: object = None
    #: With a length of 0, only its number is known.
    dt: int = 0
    #: The frame of each slot that changed; and the latest frame of every slot.
    frames: dict[int, Frame] | None = None
    last_frames: dict[int, Frame] = _NO_FRAMES
    #: Whether it is among the file's replaceable ticks; and where a block starts with it.
    is_kept: bool = False
    position: FilePosition | None = None
    #: Above 1, it also stands for the ticks before it in a written block of idle ones.
    count: int = 1

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a pickled snapshot finds its tick by number


class RecordingWriter:
    """The file follows the chain of ticks that ends in ``head``, up to a second later.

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
            default=_create_object_packer(), unicode_errors="surrogatepass"
        )
        #: The last tick of the game's current timeline.
        self.head = TimelineTick(0, None, {}, is_kept=True)
        #: The last tick that cannot be replaced, and then the rest of the file's timeline.
        self._ticks = [self.head]
        #: How many of those the file has.
        self._written_count = 1
        self._flush_deadline = 0.0
        self._buffered_time = self._millihertz = 0
        #: The numbers of the ticks that have had a start.
        self.start_numbers: set[int] = set()

    @property
    def has_header(self) -> bool:
        return self._block_writer is not None

    def write_header(self, millihertz: int, tick: int, player_count: int) -> None:
        self.head = self._ticks[0]
        self._millihertz, self.head.number = millihertz, tick
        header = {
            "millihertz": millihertz,
            "tick": tick,
            "players": player_count,
            "enums": sorted(set(map(get_enum_name, list_action_enums()))),
            "id": urandom(8),  # by which the block writer recognizes its own file
        }
        with self._report_failure():
            self._block_writer = writer = BlockWriter(self._path)
            writer.write_block(0, self._packer.pack(header))

    def find_tick(self, number: int) -> TimelineTick:
        """Return the latest tick with ``number``, for a snapshot that does not know its own."""
        self._expand_idle_blocks()
        matches = (tick for tick in reversed(self._ticks) if tick.number == number)
        return next(matches, None) or TimelineTick(number, None, {})

    def commit_timeline(self) -> bool:
        """Make the chain of ``head`` the file's, and return whether that has replaced any tick."""
        ticks, branch = self._ticks, []
        base: TimelineTick | None = self.head
        while base and not base.is_kept:
            if not base.dt and (kept_tick := self.find_tick(base.number)).is_kept:
                base = kept_tick
            else:
                branch.append(base)
                base = base.previous
        if base is None:
            branch = self._trim_branch(branch)
            base = ticks[0] if branch else ticks[-1]
        old_ticks = {} if base is ticks[-1] else self._remove_ticks_after(base)
        for tick in reversed(branch):
            if old_tick := old_ticks.get(tick.number):
                inherited = {n: old_tick.notes[n] for n in _INHERITED_NOTES if n in old_tick.notes}
                tick.notes = inherited | tick.notes
            if Note.START in tick.notes:
                self.start_numbers.add(tick.number)
            if len(ticks) == self._written_count:
                self._flush_deadline = monotonic() + 1
            tick.previous, tick.is_kept = ticks[-1], True
            self._buffered_time += tick.dt
            ticks.append(tick)
        self.head = ticks[-1]
        return bool(old_ticks)

    def flush_if_due(self) -> None:
        if self._buffered_time >= SECOND or monotonic() > self._flush_deadline:
            with self._report_failure():
                self._flush_ticks()

    def close(self) -> None:
        """Finish the file; further ticks open it again. After an ``error`` it stays truncated."""
        if writer := self._block_writer:
            # An abandoned recorder can be closed long after its file has been replaced.
            with self._report_failure(), suppress(FileExistsError):
                if self.error is None:
                    self.commit_timeline()
                if writer.position.offset:  # otherwise the header is missing
                    self._flush_ticks()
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

    def _trim_branch(self, branch: list[TimelineTick]) -> list[TimelineTick]:
        """Return what can be kept of a chain that starts before the replaceable ticks."""
        oldest = self._ticks[0]
        if oldest.dt and len(branch) > 1:
            issue_warning(
                f"{self._path} keeps its ticks before number {oldest.number + 1}: a resimulation "
                f"replaces only the last {_REPLACEABLE_TICK_COUNT} or so; roll back less far"
            )
        return [tick for tick in branch if tick.number > oldest.number and tick.dt]

    def _remove_ticks_after(self, base: TimelineTick) -> dict[int, TimelineTick]:
        self._expand_idle_blocks()
        ticks, removed_ticks = self._ticks, {}
        while ticks[-1] is not base:
            removed_ticks[ticks[-1].number] = tick = ticks.pop()
            tick.is_kept = False
        if len(ticks) < self._written_count and self._block_writer:
            self._written_count = len(ticks)
            while tick.position is None:  # its whole block is written again
                self._written_count -= 1
                tick = ticks[self._written_count]
            self._block_writer.position = tick.position
        return removed_ticks

    def _flush_ticks(self) -> None:
        ticks, writer, self._buffered_time = self._ticks, self._block_writer, 0
        for _, group in groupby(ticks[self._written_count :], lambda tick: tick.is_in_other_world):
            for batch in batched(group, _MAX_TICKS_PER_BLOCK, strict=False) if writer else ():
                self._write_ticks(batch)
        remaining_count, expired_count = 0, len(ticks) - 1
        while expired_count and (
            remaining_count < _REPLACEABLE_TICK_COUNT or ticks[expired_count + 1].position is None
        ):
            remaining_count, expired_count = (
                remaining_count + ticks[expired_count].count,
                expired_count - 1,
            )
        for tick in ticks[:expired_count]:
            tick.is_kept, tick.previous = False, None
        del ticks[:expired_count]
        ticks[0].previous, ticks[0].count, self._written_count = None, 1, len(ticks)

    def _merge_idle_block(self, block: Sequence[TimelineTick]) -> None:
        """Keep one tick for the whole of the last written ``block``, which has no data."""
        first, last = block[0], block[-1]
        last.previous, last.position, last.count = first.previous, first.position, len(block)
        for tick in block[:-1]:
            tick.is_kept, tick.previous, tick.dt = False, None, 0
        del self._ticks[self._written_count - len(block) : self._written_count - 1]
        self._written_count -= len(block) - 1

    def _expand_idle_blocks(self) -> None:
        ticks = self._ticks
        for index in reversed([index for index, tick in enumerate(ticks) if tick.count > 1]):
            last = ticks[index]
            while last.count > 1:
                number, last.count = last.number - last.count + 1, last.count - 1
                dt = get_tick_length(number, self._millihertz)
                last.previous = evolve(last, number=number, dt=dt, notes={}, count=1)
                ticks.insert(index, last.previous)
                last.position, index = None, index + 1
                self._written_count += 1

    def _write_ticks(self, ticks: Sequence[TimelineTick]) -> None:
        packed_ticks = list(map(self._pack_tick, ticks))
        data = self._packer.pack(packed_ticks) if any(packed_ticks) else None
        if data and len(data) > _MAX_PACKED_SIZE:
            if len(ticks) == 1:
                raise ValueError(f"tick {ticks[0].number} is past a recording's limit of 4 MiB")
            self._write_ticks(ticks[: len(ticks) // 2])
            self._write_ticks(ticks[len(ticks) // 2 :])
        elif writer := self._block_writer:
            for tick in ticks:
                tick.position = writer.position if tick is ticks[0] else None
            writer.write_block(len(ticks), data, ticks[0].is_in_other_world)
            self._written_count += len(ticks)
            if data is None and len({tick.world for tick in ticks}) == 1:
                self._merge_idle_block(ticks)

    def _pack_tick(self, tick: TimelineTick) -> list[object] | None:
        notes, millihertz = tick.notes, self._millihertz
        if tick.previous and tick.number != tick.previous.number + 1:
            notes = {**notes, Note.TICK: tick.number}
        if (
            not (notes or tick.frames)
            and millihertz
            and tick.dt == get_tick_length(tick.number, millihertz)
        ):
            return None
        frames = [(slot, *pack_frame(frame)) for slot, frame in (tick.frames or {}).items()]
        return [tick.dt, *frames, pack_notes(notes)] if notes else [tick.dt, *frames]


def _create_object_packer() -> Callable[[Any], object]:
    """Return the function that converts what MessagePack has no type for."""
    get_name = cache(get_recorded_name)

    def pack_object(value: Any) -> object:
        if isinstance(value, Frame):
            return pack_frame(value)
        return PACKED_ANY if value is ANY else get_name(value)

    return pack_object


def _create_empty_recording(path: Path) -> None:
    """Raise for a wrong ``path`` at once. A full disk is reported at the first tick instead."""
    writer = BlockWriter(path)
    with suppress(OSError):
        writer.close()
