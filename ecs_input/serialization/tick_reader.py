"""Reads the ticks of a recording in order, from any position. It converts version 1."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import Any, Final, NamedTuple

import msgpack

from ecs_input.controls.actions import Action, ActionId, expand_actions
from ecs_input.controls.duration import SECOND
from ecs_input.controls.slots import MAX_PLAYERS
from ecs_input.controls.validation import validate_integer, validate_type
from ecs_input.serialization.action_lookup import ActionLookup
from ecs_input.serialization.block_file import END_BLOCK, Block, BlockFile, decompress_block
from ecs_input.serialization.frame_validation import (
    IdLookup,
    report_corruption,
    require_condition,
    unpack_recorded_frame,
)
from ecs_input.serialization.start_state import Start, unpack_value
from ecs_input.serialization.tick_notes import (
    MAX_MILLIHERTZ,
    MAX_TICK_NUMBER,
    NO_NOTES,
    Note,
    Notes,
    unpack_notes,
)
from ecs_input.state.clock import MAX_TICK_LENGTH, get_tick_length
from ecs_input.state.frame import Frame

_MAX_TICK_LENGTH: Final = 10**9 * SECOND
_VERSION_1_STATE_KEYS: Final = ("held", "held_by_input", "held_by_gesture", "buffer", "marks")


class RecordedTick(NamedTuple):
    number: int
    #: The length in nanoseconds.
    dt: int
    #: The frame of each slot that changed.
    frames: Mapping[int, Frame]
    notes: Notes
    #: Whether it is a tick of a world that the recorder was not in.
    is_in_other_world: bool


class TickPosition(NamedTuple):
    """Where a tick is in the file. Positions compare in the order of the file."""

    block_index: int
    tick_index: int
    previous_number: int


class RecordingFile:
    """A validated, private copy of a file."""

    def __init__(self, path: Path, actions: Iterable[Action | type[Enum]]) -> None:
        self.path, self.blocks = path, BlockFile(path)
        self.action_lookup = ActionLookup(path)
        self.action_lookup.prefer_actions(expand_actions(actions))
        #: Version 1 has nothing of devices, lobbies, entities or other worlds.
        self.has_only_slots = self.blocks.version == 1
        self.tick_count = self.player_count = self.millihertz = 0
        self.first_position, self.first_notes = TickPosition(1, 0, 0), NO_NOTES
        self.is_truncated = True
        with report_corruption(path):
            for index, block in enumerate(self.blocks):
                self.tick_count += 0 if block.is_in_other_world else block.tick_count
                self.is_truncated = block != END_BLOCK
                if index == 0 and self.is_truncated:
                    require_condition(block.data and not block.tick_count, "the header is missing")
                    self._read_header(_unpack_block(block))

    def unpack_start(self, notes: Notes, get_id: IdLookup) -> Start:
        with report_corruption(self.path):
            start: Start = unpack_value(notes[Note.START], Start, self.player_count, get_id)
            require_condition(len(start["slots"]) == self.player_count, "a slot is missing")
            for _, owners, deliveries in start["world"]["listeners"] if "world" in start else ():
                for delivery in deliveries:
                    validate_integer(
                        "a listener's index", delivery.listener_index, 0, len(owners) - 1
                    )
        return start

    def unpack_disabled_actions(self, notes: Notes) -> list[frozenset[ActionId]]:
        """Return each slot's, from a tick that has that note."""
        packed, get_id = notes[Note.DISABLED_ACTIONS], self.action_lookup.__getitem__
        with report_corruption(self.path):
            slots = unpack_value(packed, Sequence[Sequence[ActionId]], self.player_count, get_id)
            require_condition(len(slots) == self.player_count, "a slot is missing")
        return list(map(frozenset, slots))

    def _read_header(self, header: Any) -> None:
        if self.has_only_slots:
            millihertz, tick, slots = header
            states = tuple(dict(zip(_VERSION_1_STATE_KEYS, slot, strict=True)) for slot in slots)
            self.first_notes = {Note.START: {"slots": states}}
            header = {"millihertz": millihertz, "tick": tick, "players": len(slots), "enums": ()}
        self.millihertz = validate_integer("millihertz", header["millihertz"], 0, MAX_MILLIHERTZ)
        self.player_count = validate_integer("players", header["players"], 0, MAX_PLAYERS)
        tick = validate_integer("tick", header["tick"], 0, MAX_TICK_NUMBER)
        self.first_position = TickPosition(1, 0, tick)
        enum_names = (validate_type("an enum's name", name, str) for name in header["enums"])
        self.action_lookup.recorded_enum_names = frozenset(enum_names)


class TickReader:
    """Setting ``position`` to an earlier value rewinds it. Do not read past the last tick."""

    def __init__(self, file: RecordingFile) -> None:
        self._file, self.position = file, file.first_position
        self._block_index, self._is_in_other_world = 0, False
        self._packed_ticks: Sequence[Any] = ()
        self._peeked: tuple[TickPosition, RecordedTick] | None = None

    def peek_tick(self) -> RecordedTick:
        if self._peeked is None or self._peeked[0] is not self.position:
            with report_corruption(self._file.path):
                packed = self._load_block()[self.position.tick_index]
                self._peeked = self.position, self._unpack_tick(packed)
        return self._peeked[1]

    def take_tick(self) -> RecordedTick:
        tick = self.peek_tick()
        block_index, tick_index, _ = self.position
        self.position = TickPosition(block_index, tick_index + 1, tick.number)
        return tick

    def skip_idle_ticks(self) -> int:
        """Pass all but the last of the next idle ticks in another world. Return their length."""
        last_position, total_length, last_length = self.position, 0, 0
        with report_corruption(self._file.path):
            while lengths := self._list_idle_lengths():
                block_index, tick_index, number = self.position
                count = len(lengths)
                self.position = TickPosition(block_index, tick_index + count, number + count)
                last_position = TickPosition(
                    block_index, tick_index + count - 1, number + count - 1
                )
                total_length, last_length = total_length + sum(lengths), lengths[-1]
        self.position = last_position
        return total_length - last_length

    def _list_idle_lengths(self) -> list[int]:
        """Return the lengths of the next ticks in one block that have no input and no stall."""
        packed_ticks, lengths = self._load_block(), []
        _, tick_index, previous_number = self.position
        if self._is_in_other_world:
            for number, packed in enumerate(packed_ticks[tick_index:], previous_number + 1):
                if packed is None:
                    lengths.append(get_tick_length(number, self._file.millihertz))
                elif (
                    len(packed) == 1 and type(packed[0]) is int and 0 < packed[0] < MAX_TICK_LENGTH
                ):
                    lengths.append(packed[0])
                else:
                    break
        return lengths

    def _load_block(self) -> Sequence[Any]:
        """Return the block of the next tick, after moving ``position`` past any that has ended."""
        while True:
            block_index, tick_index, previous_number = self.position
            if block_index != self._block_index:
                block = self._file.blocks[block_index]
                has_data = block.data is not None and block.tick_count
                packed_ticks = _unpack_block(block) if has_data else (None,) * block.tick_count
                is_complete = len(packed_ticks) == block.tick_count
                require_condition(is_complete, "a block has the wrong number of ticks")
                self._block_index, self._is_in_other_world = block_index, block.is_in_other_world
                self._packed_ticks = packed_ticks
            if tick_index < len(self._packed_ticks):
                return self._packed_ticks
            self.position = TickPosition(block_index + 1, 0, previous_number)

    def _unpack_tick(self, packed: Any) -> RecordedTick:
        file, number = self._file, self.position.previous_number + 1
        notes = file.first_notes if self.position == file.first_position else NO_NOTES
        dt, *items = (get_tick_length(number, file.millihertz),) if packed is None else packed
        require_condition(type(dt) is int and 0 < dt <= _MAX_TICK_LENGTH, "a tick has no length")
        if items and type(items[-1]) is dict:
            notes = unpack_notes(items.pop(), file.player_count)
        frames = {}
        for slot, *fields in items:
            require_condition(type(slot) is int and 0 <= slot < file.player_count, "unknown slot")
            frames[slot] = unpack_recorded_frame(fields, file.action_lookup.__getitem__)
        return RecordedTick(
            notes.get(Note.TICK, number), dt, frames, notes, self._is_in_other_world
        )


def _unpack_block(block: Block) -> Any:
    data = decompress_block(block.data or b"")
    return msgpack.unpackb(
        data, use_list=False, strict_map_key=False, unicode_errors="surrogatepass"
    )
