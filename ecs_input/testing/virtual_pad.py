"""Software pads and joysticks, which produce real SDL events and take real rumble calls."""

from collections.abc import Iterable
from struct import pack
from typing import Final

from ecs_input.backend.sdl_sensors import ACCELEROMETER, GYRO, SENSOR_EVENT, SENSOR_EVENT_LAYOUT
from ecs_input.controls.control_info import get_control_info, resolve_label
from ecs_input.controls.gamepad import ControllerType, Hat, PadAxis, PadButton
from ecs_input.controls.joystick import JoyAxis
from ecs_input.controls.validation import validate_integer, validate_number
from ecs_input.testing.rotation import NO_ACCELERATION, iterate_turn_samples
from ecs_input.testing.virtual_device import (
    DeviceDescription,
    VirtualDevice,
    push_event,
    set_axis,
    set_control,
)

#: The USB vendor and product ids of each family.
_USB_IDS: Final = {
    "xbox": (0x045E, 0x0B12),
    "ps4": (0x054C, 0x09CC),
    "ps5": (0x054C, 0x0CE6),
    "switch": (0x057E, 0x2009),
    "generic": (0, 0),
}
#: Values of SDL_JoystickType. SDL generates a mapping for a game controller.
_GAME_CONTROLLER: Final = 1
_FLIGHT_STICK: Final = 4
#: The types of SDL's touchpad events.
_TOUCHPAD_DOWN, _TOUCHPAD_MOTION, _TOUCHPAD_UP = 0x656, 0x657, 0x658


class VirtualPad(VirtualDevice):
    """A pad with the buttons up to ``PADDLE_4``. It is plugged in until ``detach``.

    Args:
        family: "xbox", "ps4", "ps5", "switch" or "generic".
        rumble: Whether it has the two main motors.
        trigger_rumble: Whether it has trigger motors; by default only the Xbox pad has.
    """

    def __init__(
        self, family: str = "generic", *, rumble: bool = True, trigger_rumble: bool | None = None
    ) -> None:
        if family not in _USB_IDS:
            raise ValueError(
                f"family must be one of {', '.join(_USB_IDS)}, got {family!r}; "
                "a wheel or flight stick is a VirtualJoystick"
            )
        (vendor, product), name = _USB_IDS[family], f"Virtual {family} pad".encode()
        self._family = ControllerType.NINTENDO if family == "switch" else None
        description = DeviceDescription(
            kind=_GAME_CONTROLLER, axes=6, buttons=20, vendor=vendor, product=product, name=name
        )
        has_trigger_rumble = family == "xbox" if trigger_rumble is None else trigger_rumble
        super().__init__(description, rumble, has_trigger_rumble, family in ("ps4", "ps5"))
        self._microseconds = 1
        self._is_touched = False

    def axis(self, axis: PadAxis | int, value: float) -> None:
        """Move an axis.

        Args:
            axis: The axis, or SDL's number for one.
            value: From 0 to 1 for a trigger, and from −1 to 1 for a stick's axis.
        """
        axis = PadAxis(axis)
        is_trigger = get_control_info(axis).is_one_sided
        value = validate_number(repr(axis), value, 0 if is_trigger else -1, 1)
        # Below SDL's controller layer, a trigger rests at -1.
        set_axis(self, axis.value, 2 * value - 1 if is_trigger else value)

    def send_motion(
        self, gyro: Iterable[float], acceleration: Iterable[float], seconds: float
    ) -> None:
        """Send one sample of the sensors, as for ``Devices.update_motion``.

        Args:
            gyro: Radians per second about x, y and z.
            acceleration: Metres per second squared along them.
            seconds: The time since the last sample.
        """
        self._microseconds += round(validate_number("seconds", seconds, 0) * 1e6)
        for sensor, (x, y, z) in ((GYRO, gyro), (ACCELEROMETER, acceleration)):
            fields = (SENSOR_EVENT, 0, self.instance_id, sensor, x, y, z, self._microseconds)
            push_event(SENSOR_EVENT_LAYOUT.pack(*fields))

    def turn(self, x: float, y: float) -> None:
        """Send the samples of a turn.

        Args:
            x: Degrees to the right.
            y: Degrees down.
        """
        self.send_motion((0, 0, 0), NO_ACCELERATION, 0)  # a first sample only gives the time
        for rate, seconds in iterate_turn_samples(x, y):
            self.send_motion(rate, NO_ACCELERATION, seconds)

    def touch(self, position: Iterable[float] | None) -> None:
        """Put a finger on the touchpad, move it, or lift it.

        Args:
            position: Its x and y, from 0 to 1; None lifts it.
        """
        event_type = _TOUCHPAD_MOTION if self._is_touched else _TOUCHPAD_DOWN
        self._is_touched, (x, y) = position is not None, (0, 0) if position is None else position
        event_type = event_type if self._is_touched else _TOUCHPAD_UP
        push_event(pack("=IIiiifff", event_type, 0, self.instance_id, 0, 0, x, y, self._is_touched))

    def _set_button(self, button: PadButton | int, is_down: bool) -> None:
        if isinstance(button, int):
            super()._set_button(button, is_down)
        elif (info := get_control_info(button)).pad_axis is not None:  # it moves all the way
            self.axis(info.pad_axis.value + bool(info.direction.y), sum(info.direction) * is_down)
        else:
            super()._set_button(PadButton(resolve_label(button, self._family)).value, is_down)


class VirtualJoystick(VirtualDevice):
    """A flight stick, wheel or set of pedals, which SDL has no pad mapping for.

    Args:
        name: The name of its model.
        axes: The number of axes.
        buttons: The number of buttons.
        hats: The number of hat switches.
        rest: The position of every axis at first: 0, or for pedals 1 or −1.
    """

    def __init__(
        self,
        name: str = "Virtual joystick",
        *,
        axes: int = 4,
        buttons: int = 12,
        hats: int = 1,
        rest: float = 0,
    ) -> None:
        description = DeviceDescription(
            kind=_FLIGHT_STICK, axes=axes, buttons=buttons, hats=hats, name=name.encode()
        )
        super().__init__(description, has_rumble=True, has_trigger_rumble=False)
        # While nothing has the device open, SDL applies each value only at the next call.
        for number in (*range(axes), 0) if rest and axes else ():
            self.axis(number, rest)

    def axis(self, axis: JoyAxis | int, value: float) -> None:
        """Move an axis.

        Args:
            axis: The axis, or its number.
            value: From −1 to 1.
        """
        number = axis.index if isinstance(axis, JoyAxis) else axis
        number = validate_integer("axis", number, 0, self._description.axes - 1)
        set_axis(self, number, validate_number("value", value, -1, 1))

    def hat(self, hat: int, directions: Hat) -> None:
        """Move a hat switch.

        Args:
            hat: The hat's number.
            directions: The directions to hold.
        """
        set_control(self, "Hat", hat, directions.value)
