"""Finds direction keys that were bound with no direction, so that they all push right."""

from collections.abc import Iterable
from itertools import cycle
from typing import Final

from ecs_input.controls.control_info import Control, ValueType
from ecs_input.controls.gamepad import DPAD_BUTTONS
from ecs_input.controls.keys import Key
from ecs_input.controls.source import Dir, Source

WASD: Final = (Key.W, Key.S, Key.A, Key.D)
ARROWS: Final = (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT)
_CONTROLS: Final[tuple[Control, ...]] = (*WASD, *ARROWS, *DPAD_BUTTONS.values())
USUAL_DIRECTIONS: Final = dict(zip(_CONTROLS, cycle(Dir)))
_OPPOSITE_PAIRS: Final = ({Dir.UP, Dir.DOWN}, {Dir.LEFT, Dir.RIGHT})


def list_plain_buttons(sources: Iterable[Source]) -> list[Control]:
    """Return the buttons among ``sources`` that have no refinement."""
    return [s.control for s in sources if s == s.control and s._info.value_type is ValueType.BUTTON]


def find_missing_direction(sources: Iterable[Source]) -> Control | None:
    """Return a plain button, if all of those are direction keys and two are opposite."""
    buttons = list_plain_buttons(sources)
    directions = set(map(USUAL_DIRECTIONS.get, buttons))
    is_mistake = None not in directions and any(pair <= directions for pair in _OPPOSITE_PAIRS)
    return next(b for b in buttons if USUAL_DIRECTIONS[b] is not Dir.RIGHT) if is_mistake else None
