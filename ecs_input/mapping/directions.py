"""Finds direction keys and vertical axes that have no direction, and so push along x."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Final

from ecs_input.controls.control_info import Control, ValueType
from ecs_input.controls.gamepad import DPAD_BUTTONS, PadAxis, PadStick
from ecs_input.controls.keys import Key
from ecs_input.controls.mouse import MouseAxis
from ecs_input.controls.source import Dir, Source

WASD: Final = (Key.W, Key.S, Key.A, Key.D)
ARROWS: Final = (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT)
_CONTROLS: Final[tuple[Control, ...]] = (*WASD, *ARROWS, *DPAD_BUTTONS.values())
USUAL_DIRECTIONS: Final = dict(zip(_CONTROLS, cycle(Dir)))
_OPPOSITE_PAIRS: Final = ({Dir.UP, Dir.DOWN}, {Dir.LEFT, Dir.RIGHT})
_AXIS_PAIRS: Final[dict[tuple[Control, Control], Control]] = {
    (PadAxis.LEFT_X, PadAxis.LEFT_Y): PadStick.LEFT,
    (PadAxis.RIGHT_X, PadAxis.RIGHT_Y): PadStick.RIGHT,
    (MouseAxis.X, MouseAxis.Y): MouseAxis.MOTION,
}


def list_plain_buttons(sources: Iterable[Source]) -> list[Control]:
    """Return the buttons among ``sources`` that have no refinement."""
    return [s.control for s in sources if s == s.control and s._info.value_type is ValueType.BUTTON]


def describe_missing_direction(action_id: object, sources: Sequence[Source]) -> str | None:
    """Return a warning if ``sources`` have both opposite keys, or both axes, along x."""
    buttons = list_plain_buttons(sources)
    directions = set(map(USUAL_DIRECTIONS.get, buttons))
    directions |= {s.component for s in sources if s.component} if buttons else set()
    if None not in directions and any(pair <= directions for pair in _OPPOSITE_PAIRS):
        for button in buttons:
            if (direction := USUAL_DIRECTIONS[button]) is not Dir.RIGHT:
                return (
                    f"{button!r} has no direction, so it pushes {action_id!r} right; add "
                    f"presets.directional_vector({action_id!r}) to the map, or bind "
                    f"as_component({button!r}, {direction!r})"
                )
    controls = [s.control for s in sources if s.component is None and not s.value_modifiers]
    for (x_axis, y_axis), whole_control in _AXIS_PAIRS.items() if len(controls) > 1 else ():
        if x_axis in controls and y_axis in controls:
            return (
                f"{y_axis!r} has no direction, so it pushes {action_id!r} sideways; bind "
                f"{whole_control!r} in place of both axes"
            )
    return None
