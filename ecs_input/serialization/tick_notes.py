"""What a recording holds for one tick, beside its frames. docs/formats.md has the layout."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum, auto
from typing import Any, Final, NamedTuple

from ecs_input.controls.control_info import Control
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.slots import validate_slot
from ecs_input.controls.validation import validate_integer, validate_type
from ecs_input.mapping.notation import format_source, parse_source
from ecs_input.serialization.frame_validation import raise_newer_format_error
from ecs_input.serialization.start_state import LobbyEvent, unpack_value

type Notes = Mapping[str, Any]

NO_NOTES: Final[Notes] = {}
MAX_MILLIHERTZ: Final = 10**9
MAX_TICK_NUMBER: Final = 2**53


class Note(StrEnum):
    TICK = auto()
    MILLIHERTZ = auto()
    START = auto()
    HASH = auto()
    RUN_TICK_HASH = auto()
    WORLD_SWITCH = auto()
    PUSH_ORDERS = auto()
    MIRRORED_SLOTS = auto()
    DISABLED_ACTIONS = "!disabled_actions"
    CHANGES = auto()
    JOIN_REQUESTS = auto()
    OCCUPIED_SLOTS = auto()
    LOBBY = auto()
    LOBBY_BACK = auto()
    MENU_CLOSED = auto()


class RecordedPad(NamedTuple):
    """The fields of a ``GamepadInfo``, except ``battery_level``."""

    id: int
    family: ControllerType
    slot: int | None
    name: str
    number: int


class RecordedChange(NamedTuple):
    is_connected: bool
    pad: RecordedPad


class RecordedRequest(NamedTuple):
    pad: RecordedPad | None
    control: Control


def pack_notes(notes: Notes) -> Notes:
    packed = dict(notes)
    if changes := notes.get(Note.CHANGES):
        packed[Note.CHANGES] = [(is_connected, _pack_pad(pad)) for is_connected, pad in changes]
    if requests := notes.get(Note.JOIN_REQUESTS):
        packed[Note.JOIN_REQUESTS] = [
            (pad and _pack_pad(pad), format_source(control)) for pad, control in requests
        ]
    return packed


def unpack_notes(packed: Any, player_count: int) -> Notes:
    """Return the known notes of ``packed``. Call it inside ``report_corruption``."""
    unpackers: dict[str, Callable[[Any], object]] = {
        Note.TICK: lambda tick: validate_integer("tick", tick, 1, MAX_TICK_NUMBER),
        Note.MILLIHERTZ: lambda rate: validate_integer("millihertz", rate, 0, MAX_MILLIHERTZ),
        Note.START: lambda start: validate_type("start", start, dict),
        Note.HASH: lambda value: validate_type("hash", value, int),
        Note.RUN_TICK_HASH: lambda value: validate_type("hash", value, int),
        Note.PUSH_ORDERS: lambda orders: [validate_type("an order", each, int) for each in orders],
        Note.CHANGES: lambda changes: [
            RecordedChange(bool(is_connected), _unpack_pad(pad, player_count))
            for is_connected, pad in changes
        ],
        Note.JOIN_REQUESTS: lambda requests: [
            RecordedRequest(
                None if pad is None else _unpack_pad(pad, player_count), parse_source(text).control
            )
            for pad, text in requests
        ],
        Note.OCCUPIED_SLOTS: lambda slots: [validate_slot(slot, player_count) for slot in slots],
        Note.MIRRORED_SLOTS: lambda slots: [validate_slot(slot, player_count) for slot in slots],
        Note.LOBBY: lambda events: unpack_value(events, Sequence[LobbyEvent], player_count, int),
        Note.LOBBY_BACK: bool,
        Note.DISABLED_ACTIONS: lambda slots: validate_type("the disabled actions", slots, tuple),
        Note.MENU_CLOSED: bool,
        Note.WORLD_SWITCH: bool,
    }
    if any(name.startswith("!") and name not in unpackers for name in packed):
        raise_newer_format_error()
    return {name: unpackers[name](value) for name, value in packed.items() if name in unpackers}


def _pack_pad(pad: RecordedPad) -> tuple[object, ...]:
    encodable_name = pad.name.encode(errors="replace").decode()
    return pad.id, pad.family.value, pad.slot, encodable_name, pad.number


def _unpack_pad(packed: Any, player_count: int) -> RecordedPad:
    pad_id, family, slot, name, number = packed
    return RecordedPad(
        validate_integer("id", pad_id, 0),
        ControllerType(family),
        None if slot is None else validate_slot(slot, player_count),
        validate_type("name", name, str),
        validate_integer("number", number, 1),
    )
