"""The controls and families of gamepads."""

from enum import Enum, Flag
from typing import Final, NamedTuple

from ecs_input.controls.library_enum import ControlEnum, LibraryEnum
from ecs_input.controls.validation import validate_type


class PadButton(ControlEnum):
    """A pad's button by its position. Values up to ``TOUCHPAD`` are SDL's button numbers.

    ``FACE_LABEL_*`` is the button printed with that letter on the pad in use. The triggers and
    stick directions press at a threshold.
    """

    FACE_SOUTH = 0
    FACE_EAST = 1
    FACE_WEST = 2
    FACE_NORTH = 3
    SELECT = 4
    GUIDE = 5
    START = 6
    STICK_CLICK_L = 7
    STICK_CLICK_R = 8
    SHOULDER_L = 9
    SHOULDER_R = 10
    DPAD_UP = 11
    DPAD_DOWN = 12
    DPAD_LEFT = 13
    DPAD_RIGHT = 14
    SHARE = 15
    PADDLE_1 = 16
    PADDLE_2 = 17
    PADDLE_3 = 18
    PADDLE_4 = 19
    TOUCHPAD = 20

    LEFT_STICK_LEFT = 24
    LEFT_STICK_RIGHT = 25
    LEFT_STICK_UP = 26
    LEFT_STICK_DOWN = 27
    RIGHT_STICK_LEFT = 28
    RIGHT_STICK_RIGHT = 29
    RIGHT_STICK_UP = 30
    RIGHT_STICK_DOWN = 31
    TRIGGER_L = 33
    TRIGGER_R = 35

    FACE_LABEL_A = 40
    FACE_LABEL_B = 41
    FACE_LABEL_X = 42
    FACE_LABEL_Y = 43

    FACE_CROSS = FACE_SOUTH
    FACE_CIRCLE = FACE_EAST
    FACE_SQUARE = FACE_WEST
    FACE_TRIANGLE = FACE_NORTH


class PadStick(ControlEnum):
    """A whole stick, as a source of vectors."""

    LEFT = 0
    RIGHT = 1


class PadAxis(ControlEnum):
    """One axis: −1 to 1 on a stick, 0 to 1 on a trigger. The value is SDL's axis number."""

    LEFT_X = 0
    LEFT_Y = 1
    RIGHT_X = 2
    RIGHT_Y = 3
    TRIGGER_L = 4
    TRIGGER_R = 5


class Stick(LibraryEnum):
    """Which stick a raw read means."""

    LEFT = 0
    RIGHT = 1


class Trigger(LibraryEnum):
    """Which trigger a raw read means."""

    LEFT = 0
    RIGHT = 1


class Hat(Flag):
    """The directions held on a d-pad or hat switch."""

    CENTERED = 0
    UP = 1
    RIGHT = 2
    DOWN = 4
    LEFT = 8


class ControllerType(LibraryEnum):
    """A family of pads. ``STANDARD`` is any other mapped pad; a raw joystick is ``UNKNOWN``."""

    UNKNOWN = 0
    XBOX = 1
    PLAYSTATION = 2
    NINTENDO = 3
    STANDARD = 4


class DeviceKind(LibraryEnum):
    """A kind of device. ``NONE`` is no input yet, or input from code."""

    NONE = 0
    KEYBOARD_MOUSE = 1
    GAMEPAD = 2
    TOUCH = 3


class ActiveDevice(NamedTuple):
    """The device that input came from. ``family`` is ``UNKNOWN`` for any but a pad."""

    kind: DeviceKind = DeviceKind.NONE
    family: ControllerType = ControllerType.UNKNOWN


NO_DEVICE: Final = ActiveDevice()
KEYBOARD_AND_MOUSE: Final = ActiveDevice(DeviceKind.KEYBOARD_MOUSE)
TOUCH_DEVICE: Final = ActiveDevice(DeviceKind.TOUCH)
#: The family of the pad that on-screen controls act as.
TOUCH_FAMILY: Final = ControllerType.STANDARD
GAMEPAD_DEVICES: Final = {
    family: ActiveDevice(DeviceKind.GAMEPAD, family) for family in ControllerType
}

DPAD_BUTTONS: Final = {
    Hat.UP: PadButton.DPAD_UP,
    Hat.DOWN: PadButton.DPAD_DOWN,
    Hat.LEFT: PadButton.DPAD_LEFT,
    Hat.RIGHT: PadButton.DPAD_RIGHT,
}


_STICKS: Final[dict[object, Stick]] = {each: Stick[each.name] for each in (*Stick, *PadStick)}
_TRIGGERS: Final[dict[object, Trigger]] = {
    each: trigger
    for trigger in Trigger
    for name in [f"TRIGGER_{trigger.name[0]}"]
    for each in (trigger, PadAxis[name], PadButton[name])
}


def convert_to_stick(stick: Stick | PadStick) -> Stick:
    return (isinstance(stick, Enum) and _STICKS.get(stick)) or validate_type("stick", stick, Stick)


def convert_to_trigger(trigger: Trigger | PadAxis | PadButton) -> Trigger:
    known_trigger = isinstance(trigger, Enum) and _TRIGGERS.get(trigger)
    return known_trigger or validate_type("trigger", trigger, Trigger)
