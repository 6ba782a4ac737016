"""Which picture a control has, and in which colour, whatever the style that draws it."""

from enum import Enum, auto
from typing import Final, NamedTuple

from ecs_input.controls.character import Character
from ecs_input.controls.gamepad import ControllerType, PadAxis, PadButton, PadStick
from ecs_input.controls.keys import Key
from ecs_input.controls.mouse import MouseAxis, MouseButton, Wheel
from ecs_input.prompts.labels import PromptPart
from ecs_input.ui.theme import Color, Theme, mix_colors

type Direction = tuple[int, int]

DIRECTIONS: Final = {"UP": (0, -1), "DOWN": (0, 1), "LEFT": (-1, 0), "RIGHT": (1, 0)}
_FACE_BUTTONS: Final = (
    PadButton.FACE_SOUTH,
    PadButton.FACE_EAST,
    PadButton.FACE_WEST,
    PadButton.FACE_NORTH,
)
_FACE_COLORS: Final[dict[ControllerType | None, tuple[Color, ...]]] = {
    ControllerType.XBOX: ((112, 220, 96), (255, 104, 96), (88, 164, 255), (255, 214, 72)),
    ControllerType.PLAYSTATION: ((136, 178, 255), (255, 116, 116), (255, 150, 224), (88, 226, 178)),
}
_TRIGGERS: Final = (PadButton.TRIGGER_L, PadButton.TRIGGER_R, PadAxis.TRIGGER_L, PadAxis.TRIGGER_R)
_MOUSE_SUFFIXES: Final = {"X1": "4", "X2": "5", "X": "X", "Y": "Y"}


class Shape(Enum):
    TEXT = auto()
    KEY = auto()
    MOUSE = auto()
    DPAD = auto()
    FACE_BUTTON = auto()
    STICK = auto()
    TRIGGER = auto()
    BUTTON = auto()


class GlyphShape(NamedTuple):
    shape: Shape
    label: str
    label_color: Color
    #: The direction of an arrow key, a wheel, a d-pad or a stick.
    direction: Direction | None = None
    #: The highlighted part of the mouse. ``MIDDLE`` is the wheel.
    mouse_button: MouseButton | None = None


def describe_part(part: PromptPart, theme: Theme) -> GlyphShape:
    control = part.control
    color = theme.button_text
    name = getattr(control, "name", "")
    direction = DIRECTIONS.get(name.rpartition("_")[2])
    if name.startswith("DPAD") or (control is None and part.family):
        return GlyphShape(Shape.DPAD, "", color, direction)
    if control is None and len(part.label) == 1:
        return GlyphShape(Shape.TEXT, part.label, theme.text)
    if isinstance(control, Key | Character):
        return GlyphShape(Shape.KEY, part.label, theme.key_text, DIRECTIONS.get(name))
    if isinstance(control, Wheel) or control is MouseAxis.WHEEL:
        return GlyphShape(Shape.MOUSE, "", theme.accent, direction, MouseButton.MIDDLE)
    if isinstance(control, MouseButton | MouseAxis):
        button = control if isinstance(control, MouseButton) else None
        return GlyphShape(Shape.MOUSE, _MOUSE_SUFFIXES.get(name, ""), theme.accent, None, button)
    if control in _FACE_BUTTONS:
        if colors := _FACE_COLORS.get(part.family):
            is_on_light = sum(theme.button[:3]) > 3 * 128
            color = mix_colors(colors[_FACE_BUTTONS.index(control)], (0, 0, 0), 0.45 * is_on_light)
        return GlyphShape(Shape.FACE_BUTTON, part.label, color)
    if control in _TRIGGERS:
        return GlyphShape(Shape.TRIGGER, part.label, color)
    if isinstance(control, PadStick | PadAxis):
        return GlyphShape(Shape.STICK, name[0] + name.partition("_")[2], color)
    if "_STICK_" in name:
        return GlyphShape(Shape.STICK, name[0], color, direction)
    return GlyphShape(Shape.BUTTON, part.label, color)
