"""Warns when the game has blocked an event type that a bound control needs."""

from typing import Final

import pygame

from ecs_input.controls.control_info import Control, DeviceType, ValueType, get_control_info
from ecs_input.controls.gamepad import DPAD_BUTTONS
from ecs_input.controls.joystick import JoyHat
from ecs_input.controls.motion import PadGyro, PadTouchpad
from ecs_input.controls.warning import issue_warning
from ecs_input.devices.devices import Devices

# SDL makes each CONTROLLER* event from a JOY* event, so a pad needs both.
_JOY_BUTTON_TYPES: Final = ("JOYBUTTONDOWN", "JOYBUTTONUP")
_PAD_BUTTON_TYPES: Final = ("CONTROLLERBUTTONDOWN", "CONTROLLERBUTTONUP", *_JOY_BUTTON_TYPES)
_PAD_AXIS_TYPES: Final = ("CONTROLLERAXISMOTION", "JOYAXISMOTION")
_FINGER_TYPES: Final = ("FINGERDOWN", "FINGERMOTION", "FINGERUP")
_SENSOR_TYPES: Final[dict[Control, tuple[str, ...]]] = {
    PadGyro.AIM: ("CONTROLLERSENSORUPDATE",),
    PadTouchpad.MOTION: (
        "CONTROLLERTOUCHPADDOWN",
        "CONTROLLERTOUCHPADMOTION",
        "CONTROLLERTOUCHPADUP",
    ),
}
_KEY_TYPES: Final = ("KEYDOWN", "KEYUP")
_MOUSE_BUTTON_TYPES: Final = ("MOUSEBUTTONDOWN", "MOUSEBUTTONUP")
_EVENT_TYPES: Final = {
    name: getattr(pygame, name)
    for names in (
        _KEY_TYPES,
        _MOUSE_BUTTON_TYPES,
        _PAD_BUTTON_TYPES,
        _PAD_AXIS_TYPES,
        _FINGER_TYPES,
        *_SENSOR_TYPES.values(),
    )
    for name in (*names, "MOUSEMOTION", "MOUSEWHEEL", "JOYHATMOTION")
}
_EVENT_TYPE_NUMBERS: Final = tuple(_EVENT_TYPES.values())


class BlockedEventMonitor:
    """Warns once about each blocked type."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._reported_names: set[str] = set()

    def check_event_types(self) -> None:
        if not pygame.display.get_init() or not pygame.event.get_blocked(_EVENT_TYPE_NUMBERS):
            return
        controls = self._devices.get_bound_controls()
        required_names = {name for control in controls for name in _get_event_type_names(control)}
        required_names.update(_FINGER_TYPES if self._devices.uses_touch else ())
        unreported_names = sorted(required_names - self._reported_names)
        if names := [
            name for name in unreported_names if pygame.event.get_blocked(_EVENT_TYPES[name])
        ]:
            self._reported_names.update(names)
            constants = ", ".join(f"pygame.{name}" for name in names)
            issue_warning(
                f"bound controls need event types that are blocked: {', '.join(names)}; "
                f"call pygame.event.set_allowed([{constants}])"
            )


def _get_event_type_names(control: Control) -> tuple[str, ...]:
    info = get_control_info(control)
    match info.device_type:
        case DeviceType.TOUCH:
            return _FINGER_TYPES
        case DeviceType.GAMEPAD if info.is_relative:
            return _SENSOR_TYPES[control]
        case DeviceType.KEYBOARD:
            return _KEY_TYPES
        case DeviceType.MOUSE if info.is_momentary:
            return ("MOUSEWHEEL",)
        case DeviceType.MOUSE:
            return ("MOUSEMOTION",) if info.value_type is ValueType.DELTA else _MOUSE_BUTTON_TYPES
        case DeviceType.JOYSTICK if info.is_analog:
            return ("JOYAXISMOTION",)
        case DeviceType.JOYSTICK:
            return ("JOYHATMOTION",) if isinstance(control, JoyHat) else _JOY_BUTTON_TYPES
    if info.is_analog:
        return _PAD_AXIS_TYPES
    is_dpad = control in DPAD_BUTTONS.values()
    return (*_PAD_BUTTON_TYPES, "JOYHATMOTION") if is_dpad else _PAD_BUTTON_TYPES
