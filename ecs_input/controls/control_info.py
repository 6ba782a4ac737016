"""What each control physically is. Only this module does arithmetic on control codes.

Every button, wheel direction and half of an axis has a *code*. A control covers one or more codes,
and two controls overlap when they share one. Events arrive on a *channel*: a button's own code, or
the first code of a stick, an axis or the mouse's motion.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from typing import Any, Final, NamedTuple

from attrs import frozen

from ecs_input.controls.character import Character
from ecs_input.controls.gamepad import DPAD_BUTTONS, ControllerType, PadAxis, PadButton, PadStick
from ecs_input.controls.joystick import (
    JOYSTICK_CONTROL_TYPES,
    JoyAxis,
    JoyButton,
    JoyHat,
    normalize_device_name,
    split_device_number,
)
from ecs_input.controls.keys import MODIFIER_SIDES, Key
from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.motion import PadGyro, PadTouchpad, TouchAxis
from ecs_input.controls.mouse import MouseAxis, MouseButton, Wheel
from ecs_input.controls.vec2 import UNIT, ZERO, Vec2

type Control = (
    Key
    | Character
    | MouseButton
    | Wheel
    | MouseAxis
    | PadButton
    | PadStick
    | PadAxis
    | PadGyro
    | PadTouchpad
    | TouchAxis
    | JoyButton
    | JoyAxis
    | JoyHat
)
"""Any key, button or axis."""

# The first code of each range. A key's code is its scancode.
_MOUSE_BUTTONS: Final = 512
_WHEEL: Final = 520
_MOUSE_MOTION: Final = 524
_PAD_BUTTONS: Final = 544
_PAD_AXES: Final = _PAD_BUTTONS + PadButton.LEFT_STICK_LEFT.value
_MOTION_CHANNELS: Final = {
    PadGyro.AIM: 600,
    PadTouchpad.MOTION: 604,
    TouchAxis.PAN: 608,
    TouchAxis.PINCH: 612,
}
_JOYSTICK: Final = 1024
_CHARACTERS: Final = 1 << 20
#: Each joystick index has a button, an unused code, an axis's two halves and a hat's directions.
_CODES_PER_JOYSTICK_INDEX: Final = 8

#: The directions of an analog channel's codes, in order.
_HALF_DIRECTIONS: Final = (Vec2(-1.0, 0.0), UNIT, Vec2(0.0, -1.0), Vec2(0.0, 1.0))
_HAT_DIRECTIONS: Final = tuple(DPAD_BUTTONS)


class DeviceType(LibraryEnum):
    KEYBOARD = 0
    MOUSE = 1
    GAMEPAD = 2
    JOYSTICK = 3
    TOUCH = 4


class ValueType(LibraryEnum):
    """What a control adds to an action: 1, a position on one axis or two, or relative motion."""

    BUTTON = 0
    AXIS = 1
    VECTOR = 2
    DELTA = 3


@frozen
class ControlInfo:
    """The properties of one control that other packages depend on."""

    device_type: DeviceType
    value_type: ValueType
    #: The channel of its first code.
    channel: int
    codes: tuple[int, ...]
    #: The unit vector along which it reads its channel's position, or zero if it reads both axes.
    direction: Vec2 = UNIT
    #: Whether it presses at a threshold.
    is_analog: bool = False
    #: Whether its channel rests at one end of its travel, as a trigger's does.
    is_one_sided: bool = False
    #: Whether each use is over at once, as a notch of the wheel is.
    is_momentary: bool = False
    #: The first axis of its channel on a gamepad.
    pad_axis: PadAxis | None = None

    @property
    def has_two_axes(self) -> bool:
        return not self.direction

    @property
    def is_on_pad(self) -> bool:
        """Whether it is on a gamepad or a raw joystick."""
        return self.device_type in (DeviceType.GAMEPAD, DeviceType.JOYSTICK)

    @property
    def is_relative(self) -> bool:
        """Whether it reports motion, and has no position."""
        return self.is_momentary or self.value_type is ValueType.DELTA

    @property
    def has_signed_value(self) -> bool:
        """Whether it reads in both directions, so that no button can replace it."""
        return self.value_type is not ValueType.BUTTON and not self.is_one_sided


def _describe_button(
    device_type: DeviceType, *codes: int, is_momentary: bool = False
) -> ControlInfo:
    return ControlInfo(device_type, ValueType.BUTTON, codes[0], codes, is_momentary=is_momentary)


def _describe_key(key: Key) -> ControlInfo:
    sides = MODIFIER_SIDES.get(key, (key,))
    return _describe_button(DeviceType.KEYBOARD, *(side.value for side in sides))


def _describe_mouse_button(button: MouseButton) -> ControlInfo:
    return _describe_button(DeviceType.MOUSE, _MOUSE_BUTTONS + button.value)


def _describe_wheel(direction: Wheel) -> ControlInfo:
    return _describe_button(DeviceType.MOUSE, _WHEEL + direction.value, is_momentary=True)


def _describe_mouse_axis(axis: MouseAxis) -> ControlInfo:
    if axis is MouseAxis.WHEEL:
        codes = (_WHEEL + Wheel.UP.value, _WHEEL + Wheel.DOWN.value)
        return ControlInfo(DeviceType.MOUSE, ValueType.DELTA, codes[0], codes, is_momentary=True)
    halves = {MouseAxis.MOTION: (0, 1, 2, 3), MouseAxis.X: (0, 1), MouseAxis.Y: (2, 3)}[axis]
    direction = ZERO if axis is MouseAxis.MOTION else _HALF_DIRECTIONS[halves[-1]]
    motion_codes = tuple(_MOUSE_MOTION + half for half in halves)
    return ControlInfo(DeviceType.MOUSE, ValueType.DELTA, _MOUSE_MOTION, motion_codes, direction)


def _describe_motion(control: PadGyro | PadTouchpad | TouchAxis) -> ControlInfo:
    device_type = DeviceType.TOUCH if isinstance(control, TouchAxis) else DeviceType.GAMEPAD
    channel = _MOTION_CHANNELS[control]
    code_count, direction = (2, UNIT) if control is TouchAxis.PINCH else (4, ZERO)
    codes = tuple(range(channel, channel + code_count))
    return ControlInfo(device_type, ValueType.DELTA, channel, codes, direction)


def _describe_pad_halves(*codes: int) -> ControlInfo:
    """Describe the control that covers ``codes``, which are halves of one stick or trigger."""
    axis_number = (codes[0] - _PAD_AXES) // 2
    is_trigger = axis_number >= PadAxis.TRIGGER_L.value
    first_axis = PadAxis(axis_number if is_trigger else axis_number - axis_number % 2)
    channel = _PAD_AXES + 2 * first_axis.value
    value_type = {1: ValueType.BUTTON, 2: ValueType.AXIS, 4: ValueType.VECTOR}[len(codes)]
    return ControlInfo(
        DeviceType.GAMEPAD,
        ValueType.AXIS if is_trigger else value_type,
        channel,
        codes,
        ZERO if value_type is ValueType.VECTOR else _HALF_DIRECTIONS[codes[-1] - channel],
        is_analog=True,
        is_one_sided=is_trigger,
        pad_axis=first_axis,
    )


def _describe_pad_button(button: PadButton) -> ControlInfo:
    code = _PAD_BUTTONS + button.value
    if code >= _PAD_AXES:
        return _describe_pad_halves(code)
    return _describe_button(DeviceType.GAMEPAD, code)


def _describe_pad_axis(axis: PadAxis) -> ControlInfo:
    negative_half = _PAD_AXES + 2 * axis.value
    if axis.value >= PadAxis.TRIGGER_L.value:
        return _describe_pad_halves(negative_half + 1)
    return _describe_pad_halves(negative_half, negative_half + 1)


def _describe_pad_stick(stick: PadStick) -> ControlInfo:
    first_code = _PAD_AXES + 4 * stick.value
    return _describe_pad_halves(*range(first_code, first_code + 4))


def _describe_joystick_control(control: JoyButton | JoyAxis | JoyHat) -> ControlInfo:
    code = _JOYSTICK + _CODES_PER_JOYSTICK_INDEX * control.index
    if isinstance(control, JoyAxis):
        codes = (code + 2, code + 3)
        return ControlInfo(DeviceType.JOYSTICK, ValueType.AXIS, code + 2, codes, is_analog=True)
    offset = 4 + _HAT_DIRECTIONS.index(control.direction) if isinstance(control, JoyHat) else 0
    return _describe_button(DeviceType.JOYSTICK, code + offset)


class ControlKind(NamedTuple):
    notation_prefix: str
    describe_member: Callable[[Any], ControlInfo]


#: Every enum of controls. A new kind of control starts with an entry here.
CONTROL_KINDS: Final[dict[type[Enum], ControlKind]] = {
    Key: ControlKind("key", _describe_key),
    MouseButton: ControlKind("mouse", _describe_mouse_button),
    Wheel: ControlKind("wheel", _describe_wheel),
    MouseAxis: ControlKind("mouse", _describe_mouse_axis),
    PadButton: ControlKind("pad", _describe_pad_button),
    PadStick: ControlKind("stick", _describe_pad_stick),
    PadAxis: ControlKind("axis", _describe_pad_axis),
    PadGyro: ControlKind("gyro", _describe_motion),
    PadTouchpad: ControlKind("touchpad", _describe_motion),
    TouchAxis: ControlKind("touch", _describe_motion),
}
CONTROL_TYPES: Final = (*CONTROL_KINDS, *JOYSTICK_CONTROL_TYPES, Character)


def resolve_label(control: Control, family: ControllerType | None) -> Control:
    """Return the button that a ``FACE_LABEL_*`` means on ``family``, or else ``control`` itself."""
    if not isinstance(control, PadButton) or control.value < PadButton.FACE_LABEL_A.value:
        return control
    # Nintendo swaps A with B, and X with Y.
    letter_index = control.value - PadButton.FACE_LABEL_A.value
    return PadButton(letter_index ^ (family is ControllerType.NINTENDO))


@cache
def get_control_info(control: Control, family: ControllerType | None = None) -> ControlInfo:
    """Return the properties of ``control`` on a pad of ``family``."""
    if isinstance(control, JOYSTICK_CONTROL_TYPES):
        return _describe_joystick_control(control)
    if isinstance(control, Character):
        return _describe_button(DeviceType.KEYBOARD, _CHARACTERS + ord(control.character))
    kind = CONTROL_KINDS[type(control)]
    return kind.describe_member(resolve_label(control, family))


def get_codes(control: Control, family: ControllerType | None = None) -> tuple[int, ...]:
    return get_control_info(control, family).codes


@cache
def _list_controls_by_code() -> dict[int, list[Control]]:
    """Return the enum members that cover each code, from the narrowest to the widest."""
    members: list[Any] = [member for enum in CONTROL_KINDS for member in enum]
    controls_by_code: dict[int, list[Control]] = {}
    for control in sorted(members, key=lambda member: len(get_codes(member))):
        if resolve_label(control, None) is control:
            for code in get_codes(control):
                controls_by_code.setdefault(code, []).append(control)
    return controls_by_code


@cache
def get_code_control(code: int) -> Control:
    """Return the narrowest control that covers ``code``."""
    if code < _JOYSTICK:
        return _list_controls_by_code()[code][0]
    if code >= _CHARACTERS:
        return Character(chr(code - _CHARACTERS))
    index, offset = divmod(code - _JOYSTICK, _CODES_PER_JOYSTICK_INDEX)
    if offset >= 4:
        return JoyHat(index, _HAT_DIRECTIONS[offset - 4])
    return JoyAxis(index) if offset else JoyButton(index)


@cache
def get_code_channel(code: int) -> int:
    return get_control_info(get_code_control(code)).channel


def get_code_direction(code: int) -> Vec2:
    """Return the unit vector of the half of an axis that ``code`` stands for."""
    return _HALF_DIRECTIONS[code - get_code_channel(code)]


@cache
def get_channel_control(channel: int) -> Control:
    """Return the control that is the whole of ``channel``."""
    if channel >= _JOYSTICK:
        return get_code_control(channel)
    controls_by_code = _list_controls_by_code()
    candidates = controls_by_code.get(channel) or controls_by_code[channel + 1]
    return [c for c in candidates if set(map(get_code_channel, get_codes(c))) == {channel}][-1]


def get_channel_info(channel: int) -> ControlInfo:
    return get_control_info(get_channel_control(channel))


def find_axis_control(control: Control, direction: Vec2) -> Control:
    """Return the axis of the two-axis ``control`` that is parallel to ``direction``."""
    code = next(code for code in get_codes(control) if get_code_direction(code).dot(direction))
    return next(c for c in _list_controls_by_code()[code] if get_control_info(c).has_signed_value)


def get_device_name(control: Control) -> str | None:
    """Return the normalized name of the device that a raw control is restricted to, or None."""
    if isinstance(control, JOYSTICK_CONTROL_TYPES) and control.device:
        return normalize_device_name(control.device)
    return None


def controls_overlap(first: Control, second: Control, family: ControllerType | None = None) -> bool:
    """Return whether ``first`` and ``second`` can be the same physical control on ``family``."""
    if set(get_codes(first, family)).isdisjoint(get_codes(second, family)):
        return False
    first_name, second_name = get_device_name(first), get_device_name(second)
    if first_name is None or second_name is None or first_name == second_name:
        return True
    (first_model, _), (second_model, _) = map(split_device_number, (first_name, second_name))
    return first_model == second_name or second_model == first_name


#: The codes of every key.
KEYBOARD_CODES: Final = frozenset(range(_MOUSE_BUTTONS))


def find_overlap(
    control: Control, candidates: Iterable[Control], family: ControllerType | None = None
) -> Control | None:
    """Return the first of ``candidates`` that can be ``control`` on ``family``."""
    return next((each for each in candidates if controls_overlap(each, control, family)), None)
