"""The first block of a recording."""

from collections.abc import Sequence
from os import urandom
from typing import Any, NamedTuple

from ecs_input.controls.actions import list_action_enums
from ecs_input.controls.slots import MAX_PLAYERS
from ecs_input.controls.validation import validate_integer, validate_type
from ecs_input.serialization.action_lookup import get_enum_name
from ecs_input.serialization.tick_notes import MAX_MILLIHERTZ, MAX_TICK_NUMBER


class RecordingHeader(NamedTuple):
    millihertz: int = 0
    #: The number of the tick before the first.
    tick: int = 0
    players: int = 0
    enums: Sequence[str] = ()
    #: The state at the start, which later versions have in the first tick's notes instead.
    start: Any = None


def pack_header(millihertz: int, tick: int, player_count: int) -> dict[str, Any]:
    enums = sorted(set(map(get_enum_name, list_action_enums())))
    header = {"millihertz": millihertz, "tick": tick, "players": player_count, "enums": enums}
    return header | {"id": urandom(8)}  # by which a recorder recognizes its own file


def unpack_header(packed: Any, version: int) -> RecordingHeader:
    """Return the header of a file of ``version``. Call it inside ``report_corruption``."""
    start = None
    if version == 1:
        millihertz, tick, slots = packed
        keys = ("held", "held_by_input", "held_by_gesture", "buffer", "marks")
        start = {"slots": [dict(zip(keys, slot, strict=True)) for slot in slots]}
        packed = {"millihertz": millihertz, "tick": tick, "players": len(slots), "enums": ()}
    return RecordingHeader(
        validate_integer("millihertz", packed["millihertz"], 0, MAX_MILLIHERTZ),
        validate_integer("tick", packed["tick"], 0, MAX_TICK_NUMBER),
        validate_integer("players", packed["players"], 0, MAX_PLAYERS),
        [validate_type("an enum's name", name, str) for name in packed["enums"]],
        start,
    )
