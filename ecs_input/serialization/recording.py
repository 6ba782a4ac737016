"""Reads a recording."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import Any, Final, NamedTuple

import msgpack

from ecs_input.controls.actions import Action, expand_actions
from ecs_input.controls.duration import SECOND
from ecs_input.controls.slots import MAX_PLAYERS, validate_slot
from ecs_input.serialization.action_lookup import ActionLookup
from ecs_input.serialization.block_file import END_BLOCK, Block, BlockFile, decompress_block
from ecs_input.serialization.frame_validation import (
    report_corruption,
    require_condition,
    unpack_recorded_frame,
)
from ecs_input.serialization.ghost_start import GhostTracker
from ecs_input.serialization.recording_header import RecordingHeader, unpack_header
from ecs_input.serialization.tick_notes import NO_NOTES, Note, Notes, unpack_notes
from ecs_input.state.clock import get_tick_length
from ecs_input.state.frame import Frame

_MAX_TICK_LENGTH: Final = 10**9 * SECOND


class RecordedTick(NamedTuple):
    number: int
    #: The length in nanoseconds.
    dt: int
    #: The frame of each slot that changed.
    frames: Mapping[int, Frame]
    notes: Notes
    #: Whether it is a tick of a world that the recorder was not in.
    is_elsewhere: bool


class Recording:
    """A file made by ``Recorder``. Opening it validates it and takes a private copy.

    Args:
        path: The file.
        actions: Actions or enums to match recorded names against, before the enums in use.

    Raises:
        DecodeError: The file is not a recording, is corrupt, or has a newer version.
    """

    def __init__(
        self, path: str | PathLike[str], *, actions: Iterable[Action | type[Enum]] = ()
    ) -> None:
        self.path = Path(path)
        #: How many whole ticks it holds of the worlds that the recorder was in.
        self.ticks = 0
        #: Whether the file ends early, as after a crash.
        self.truncated = True
        self.action_lookup = ActionLookup(self.path)
        self.action_lookup.prefer_actions(expand_actions(actions))
        self.header = RecordingHeader()
        self._blocks = BlockFile(self.path)
        self.version = self._blocks.version
        with report_corruption(self.path):
            for index, block in enumerate(self._blocks):
                self.ticks += 0 if block.is_elsewhere else block.tick_count
                self.truncated = block != END_BLOCK
                if index == 0 and self.truncated:
                    require_condition(block.data and not block.tick_count, "the header is missing")
                    self.header = unpack_header(_unpack_block(block), self.version)
        self.action_lookup.recorded_enum_names = frozenset(self.header.enums)
        #: How many slots it has.
        self.players = self.header.players

    def frames(self, slot: int = 0) -> Iterator[Frame]:
        """Return one slot's frame for each of ``ticks``, as ``ActionState.play`` takes them.

        Args:
            slot: A recorded slot's number.
        """
        return self._iterate_frames(validate_slot(slot, self.players or MAX_PLAYERS))

    def iterate_ticks(self) -> Generator[RecordedTick]:
        """Yield the library's form of each tick, in every world."""
        number = self.header.tick
        for block in filter(lambda block: block.tick_count, self._blocks):
            ticks = []
            with report_corruption(self.path):
                is_idle = block.data is None
                packed_ticks = (None,) * block.tick_count if is_idle else _unpack_block(block)
                is_complete = len(packed_ticks) == block.tick_count
                require_condition(is_complete, "a block has the wrong number of ticks")
                for packed in packed_ticks:
                    tick = self._unpack_tick(packed, number + 1, block.is_elsewhere)
                    ticks.append(tick)
                    number = tick.number
            yield from ticks

    def _iterate_frames(self, slot: int) -> Iterator[Frame]:
        frame, tracker, was_elsewhere = Frame(), GhostTracker(slot, self.action_lookup), False
        for tick in self.iterate_ticks():
            frame = tick.frames.get(slot) or frame.steady()
            if not tick.is_elsewhere:
                with report_corruption(self.path):
                    frame = tracker.add_step(frame, tick.notes.get(Note.START), was_elsewhere)
                yield frame
            was_elsewhere = tick.is_elsewhere

    def _unpack_tick(self, packed: Any, number: int, is_elsewhere: bool) -> RecordedTick:
        if packed is None:
            dt = get_tick_length(number, self.header.millihertz)
            return RecordedTick(number, dt, {}, NO_NOTES, is_elsewhere)
        dt, *items = packed
        require_condition(type(dt) is int and 0 < dt <= _MAX_TICK_LENGTH, "a tick has no length")
        has_notes = items and type(items[-1]) is dict
        notes = unpack_notes(items.pop(), self.players) if has_notes else NO_NOTES
        frames = {}
        for slot, *fields in items:
            require_condition(type(slot) is int and 0 <= slot < self.players, "unknown slot")
            frames[slot] = unpack_recorded_frame(fields, self.action_lookup.__getitem__)
        return RecordedTick(notes.get(Note.TICK, number), dt, frames, notes, is_elsewhere)


def _unpack_block(block: Block) -> Any:
    data = decompress_block(block.data or b"")
    return msgpack.unpackb(
        data, use_list=False, strict_map_key=False, unicode_errors="surrogatepass"
    )
