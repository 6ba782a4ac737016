"""Player slots."""

from enum import auto
from typing import Final

from ecs_input.controls.library_enum import LibraryEnum

MAX_PLAYERS: Final = 16


class AnySlot(LibraryEnum):
    """The type of ``ANY``."""

    ANY = auto()

    def __repr__(self) -> str:
        return "ANY"


ANY: Final = AnySlot.ANY
"""Every player slot."""


def validate_slot(slot: object, player_count: int = MAX_PLAYERS) -> int:
    """Return ``slot`` if it is valid in a game with ``player_count`` slots."""
    if isinstance(slot, bool) or not isinstance(slot, int):
        raise TypeError(f"slot must be an int from 0 to {player_count - 1}, got {slot!r}")
    if not 0 <= slot < player_count:
        alternative = f", or install with players={slot + 1}" if 0 < slot < MAX_PLAYERS else ""
        raise ValueError(f"slot {slot} is out of range; use 0 to {player_count - 1}{alternative}")
    return slot


def expand_slot(slot: int | AnySlot, player_count: int) -> range:
    """Return the slots that ``slot``, a number or ``ANY``, stands for."""
    if slot is ANY:
        return range(player_count)
    return range(validate_slot(slot, player_count), slot + 1)
