"""The names of controls and actions that players see."""

import re
import sys
from collections.abc import Mapping
from typing import Final, NamedTuple, Protocol
from weakref import WeakValueDictionary

from attrs import evolve

from ecs_input.controls.actions import ActionId, MemberId
from ecs_input.controls.character import US_CHARACTERS, Character
from ecs_input.controls.control_info import (
    Control,
    get_code_control,
    get_codes,
    get_control_info,
    resolve_label,
)
from ecs_input.controls.gamepad import ControllerType, Hat, PadAxis, PadButton, PadStick
from ecs_input.controls.joystick import (
    JOYSTICK_CONTROL_TYPES,
    JoyAxis,
    JoyButton,
    JoyHat,
    split_device_number,
)
from ecs_input.controls.keys import Key
from ecs_input.controls.motion import PadGyro, PadTouchpad, TouchAxis
from ecs_input.controls.mouse import MouseAxis, MouseButton, Wheel
from ecs_input.controls.source import Source
from ecs_input.controls.translation import (
    Message,
    mark_text,
    translate_control_name,
    translate_message,
    translate_text,
)
from ecs_input.mapping.options import convert_to_title

FAMILY_NAMES: Final = {
    ControllerType.UNKNOWN: mark_text("unknown"),
    ControllerType.XBOX: "Xbox",
    ControllerType.PLAYSTATION: "PlayStation",
    ControllerType.NINTENDO: "Nintendo",
    ControllerType.STANDARD: mark_text("standard"),
}


class _PadLabels(NamedTuple):
    xbox: str
    playstation: str
    nintendo: str
    #: The label on other pads, if it differs from Xbox's.
    generic: str = ""


_PAD_LABELS: Final[dict[Control, _PadLabels]] = {
    PadButton.FACE_SOUTH: _PadLabels("A", "✕", "B"),
    PadButton.FACE_EAST: _PadLabels("B", "○", "A"),
    PadButton.FACE_WEST: _PadLabels("X", "□", "Y"),
    PadButton.FACE_NORTH: _PadLabels("Y", "△", "X"),
    PadButton.SHOULDER_L: _PadLabels("LB", "L1", "L"),
    PadButton.SHOULDER_R: _PadLabels("RB", "R1", "R"),
    PadButton.TRIGGER_L: _PadLabels("LT", "L2", "ZL"),
    PadButton.TRIGGER_R: _PadLabels("RT", "R2", "ZR"),
    PadButton.STICK_CLICK_L: _PadLabels("LS", "L3", "L stick"),
    PadButton.STICK_CLICK_R: _PadLabels("RS", "R3", "R stick"),
    PadButton.START: _PadLabels("Menu", "Options", "+", "Start"),
    PadButton.SELECT: _PadLabels("View", "Share", "−", "Select"),
    PadButton.GUIDE: _PadLabels("Xbox", "PS", "HOME", "Guide"),
    PadButton.SHARE: _PadLabels("Share", "Mic", "Capture"),
}

_FIXED_NAMES: Final[dict[Control, str]] = {
    Key.ESCAPE: "Esc",
    Key.RETURN: "Enter",
    Key.MINUS: "-",
    Key.EQUALS: "=",
    Key.LEFT_BRACKET: "[",
    Key.RIGHT_BRACKET: "]",
    Key.BACKSLASH: "\\",
    Key.SEMICOLON: ";",
    Key.APOSTROPHE: "'",
    Key.GRAVE: "`",
    Key.COMMA: ",",
    Key.PERIOD: ".",
    Key.SLASH: "/",
    MouseButton.LEFT: "Left click",
    MouseButton.RIGHT: "Right click",
    MouseButton.MIDDLE: "Middle click",
    MouseButton.X1: "Mouse 4",
    MouseButton.X2: "Mouse 5",
    MouseAxis.MOTION: "Mouse",
    MouseAxis.X: "Mouse X",
    MouseAxis.Y: "Mouse Y",
    MouseAxis.WHEEL: "Wheel",
    PadGyro.AIM: "Gyro",
    PadTouchpad.MOTION: "Touchpad swipe",
    TouchAxis.PAN: "Two-finger drag",
    TouchAxis.PINCH: "Pinch",
}


#: The words that each system has for modifier keys, by ``sys.platform``.
_SYSTEM_WORDS: Final = {
    "win32": {"Meta": "Windows"},
    "darwin": {"Meta": "Command", "Alt": "Option", "Ctrl": "Control"},
}
_UNIX_WORDS: Final = {"Meta": "Super"}
_DUALSENSE: Final = re.compile("dualsense|ps5", re.IGNORECASE)
_NUMBER_SUFFIX: Final = re.compile(r"[0-9]+$")
_HAT_NAMES: Final = {
    Hat.UP: mark_text("Hat {number} up"),
    Hat.DOWN: mark_text("Hat {number} down"),
    Hat.LEFT: mark_text("Hat {number} left"),
    Hat.RIGHT: mark_text("Hat {number} right"),
}


class KeyLabelProvider(Protocol):
    def get_key_label(self, key: Key) -> str | None: ...


#: Each open backend by its id, the latest last. The keyboard layout belongs to the process, so a
#: map's conflicts use it with no platform at hand.
key_label_providers: Final = WeakValueDictionary[int, KeyLabelProvider]()


def get_action_title(action_id: ActionId, titles: Mapping[ActionId, str] | None = None) -> str:
    """Return the action's entry in ``titles``, or else its name: ``OPEN_MAP`` is "Open map"."""
    if titles and (title := titles.get(action_id)):
        return translate_text(title)
    if isinstance(action_id, MemberId):
        return translate_text(convert_to_title(str(action_id.action.name)))
    return translate_text("Action {number}", number=action_id)


def get_control_name(
    control: Control, family: ControllerType | None = None, pad_name: str = ""
) -> str:
    """Return the name of ``control`` on the current layout, or on a pad of this family and name."""
    if isinstance(control, JOYSTICK_CONTROL_TYPES):
        return _get_joystick_control_name(control)
    if isinstance(control, Key):
        for provider in reversed(list(key_label_providers.values())):
            if label := provider.get_key_label(control):
                if isinstance(label, Message):
                    return translate_message(label)
                return label if len(label) == 1 else translate_control_name(label)
    if len(name := _get_english_name(control, family)) == 1:
        return name
    if isinstance(control, Key) and (match := _NUMBER_SUFFIX.search(name)):
        template = name[: match.start()] + "{number}"
        return translate_control_name(template, number=match[0])
    if name == "Share" and family is ControllerType.PLAYSTATION and _DUALSENSE.search(pad_name):
        name = "Create"
    return translate_control_name(name)


def _get_english_name(control: Control, family: ControllerType | None) -> str:
    if control in _FIXED_NAMES:
        return _FIXED_NAMES[control]
    match control:
        case Key():
            name = control.name.replace("DIGIT_", "").replace("KP", "Num").title()
            *words, last_word = name.split("_")
            system_words = _SYSTEM_WORDS.get(sys.platform, _UNIX_WORDS)
            return " ".join((*words, system_words.get(last_word, last_word)))
        case Character(character):
            return upper if len(upper := character.upper()) == 1 else character
        case Wheel():
            return f"Wheel {control.name.lower()}"
        case PadStick():
            return f"{control.name.title()} stick"
        case PadAxis() if not get_control_info(control).is_one_sided:
            return control.name.title().replace("_", " stick ")
    return _get_pad_button_name(get_code_control(get_codes(control, family)[0]), family)


def locate_character(source: Source) -> Source:
    """Return ``source`` with its ``Character`` replaced by the key of that label, if one has it."""
    if not isinstance(source.control, Character):
        return source
    name = get_control_name(source.control)
    keys = (key for key in (*US_CHARACTERS, Key.NON_US_BACKSLASH) if get_control_name(key) == name)
    key = next(keys, None)
    return source if key is None or key in source.modifiers else evolve(source, control=key)


def get_source_name(
    source: Source,
    family: ControllerType | None = None,
    glyph_family: ControllerType | None = None,
    pad_name: str = "",
) -> str:
    """Return the name of ``source``, such as "Ctrl+S". Half of an axis ends in a sign.

    ``family`` decides which button a label means, and any ``glyph_family`` what that is called.
    """
    family = source.family or family
    controls = (resolve_label(each, family) for each in (*source.modifiers, source.control))
    name = "+".join(
        get_control_name(control, glyph_family or family, pad_name) for control in controls
    )
    if source.range:
        low, high = source.range
        name += "" if low else " +" if high > 0 else " −"
    return name


def _get_pad_button_name(button: Control, family: ControllerType | None) -> str:
    if (labels := _PAD_LABELS.get(button)) is None:
        name = str(getattr(button, "name", button)).replace("_", " ").capitalize()
        return name.replace("Dpad", "D-pad")
    match family:
        case ControllerType.XBOX:
            return labels.xbox
        case ControllerType.PLAYSTATION:
            return labels.playstation
        case ControllerType.NINTENDO:
            return labels.nintendo
    return labels.generic or labels.xbox


def _get_joystick_control_name(control: JoyButton | JoyAxis | JoyHat) -> str:
    if isinstance(control, JoyHat):
        template = _HAT_NAMES[control.direction]
    else:
        is_axis = isinstance(control, JoyAxis)
        template = mark_text("Axis {number}") if is_axis else mark_text("Button {number}")
    name = translate_text(template, number=control.index + 1)
    _, number = split_device_number(control.device or "")
    return name if number is None else f"{name} (#{number})"
