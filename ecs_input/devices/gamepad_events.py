"""The calls of ``Devices`` that report the events of pads and raw joysticks."""

from collections.abc import Callable
from typing import Final

from ecs_input.components.motor_levels import MotorLevels
from ecs_input.components.pad_outputs import LightColor, TriggerEffect
from ecs_input.controls.action_edge import CANCEL, RELEASE
from ecs_input.controls.control_info import ControlInfo, get_control_info
from ecs_input.controls.gamepad import ControllerType, Hat, PadAxis, PadButton, PadStick, Trigger
from ecs_input.controls.joystick import JoyAxis, JoyButton, JoyHat
from ecs_input.controls.motion import PadSensor
from ecs_input.controls.validation import format_value, validate_number, validate_type
from ecs_input.controls.vec2 import clamp
from ecs_input.devices.desktop_events import DesktopEvents
from ecs_input.devices.device_set import DeviceSet
from ecs_input.devices.gamepad_connection import GamepadOutputs

#: -32768 / 32767 is slightly out of range, and is no mistake.
_RANGE_TOLERANCE: Final = 0.01
_STICK_CHANNELS: Final = {stick: get_control_info(stick).channel for stick in PadStick}


class GamepadEvents(DesktopEvents):
    """A base of ``Devices``. Input for a pad that is not connected is ignored."""

    __slots__ = ("_connections",)

    def __init__(self, device_set: DeviceSet) -> None:
        super().__init__(device_set)
        self._connections = device_set.registry.connections

    def connect(
        self,
        family: ControllerType = ControllerType.UNKNOWN,
        name: str = "",
        rumble: Callable[[MotorLevels], object] | None = None,
        *,
        model: str = "",
        serial: str | None = None,
        light: Callable[[int | None], object] | None = None,
        keep_alive: Callable[[], object] | None = None,
        light_color: Callable[[LightColor | None], object] | None = None,
        trigger_effect: Callable[[Trigger, TriggerEffect | None], object] | None = None,
        sensors: Callable[[frozenset[PadSensor]], object] | None = None,
    ) -> int:
        """Report a new pad or raw joystick, and return its id, which is never used again.

        Args:
            family: Its family; ``UNKNOWN`` for a raw joystick.
            name: The name of its model.
            rumble: Called with each change of motor levels.
            model: Any further text that identifies the model, to recognize a pad that returns.
            serial: Any text that identifies this individual pad.
            light: Called with each new slot, or None.
            keep_alive: Called in each tick of a steady rumble.
            light_color: Called with each change of colour; None clears it.
            trigger_effect: Called with a trigger and each change of its effect; None clears it.
            sensors: Called with each change of the sensors that are needed, at first none.
        """
        validate_type("family", family, ControllerType)
        validate_type("name", name, str)
        outputs = GamepadOutputs(rumble, keep_alive, light, light_color, trigger_effect, sensors)
        return self.device_set.registry.connect_gamepad(family, name, model, serial, outputs)

    def update_gamepad(
        self, id: int, family: ControllerType, name: str, *, model: str = ""
    ) -> None:
        """Report that a pad is now another model. It keeps its slot; what it held is cancelled.

        Args:
            id: The result of ``connect``.
            family: Its new family.
            name: The name of its new model.
            model: As for ``connect``.
        """
        validate_type("family", family, ControllerType)
        validate_type("name", name, str)
        if connection := self._connections.get(id):
            self.device_set.registry.change_model(connection, family, name, model)

    def disconnect(self, id: int) -> None:
        """Report that a pad left. What it held is released as cancelled."""
        registry = self.device_set.registry
        if connection := registry.connections.get(id):
            registry.disconnect_gamepad(connection)

    def reset_gamepad(self, id: int) -> None:
        """Report that a pad's state is unknown. What it held is released as cancelled."""
        if connection := self._connections.get(id):
            connection.device.cancel_input()

    def joy_button(
        self,
        id: int,
        button: PadButton | JoyButton | JoyHat,
        down: bool,
        *,
        cancelled: bool = False,
    ) -> None:
        """Report that a button went down or up.

        Args:
            id: The result of ``connect``.
            button: The button, by position. A trigger or stick direction moves all the way.
            down: Whether it is now down.
            cancelled: Whether a release was not made by the player.
        """
        if not isinstance(button, PadButton | JoyButton | JoyHat):
            raise TypeError(
                f"button must be a PadButton, JoyButton or JoyHat, got {format_value(button)}"
            )
        if connection := self._connections.get(id):
            connection.device.set_button(button, down, CANCEL if cancelled else RELEASE)

    def joy_hat(
        self, id: int, directions: Hat, hat: int | None = None, *, cancelled: bool = False
    ) -> None:
        """Report the directions that are now held on the d-pad or a raw hat.

        Args:
            id: The result of ``connect``.
            directions: The held directions, such as ``Hat.UP | Hat.LEFT``.
            hat: The raw hat's number, from 0 to 255; None for the d-pad.
            cancelled: Whether any release was not made by the player.
        """
        validate_type("directions", directions, Hat)
        if connection := self._connections.get(id):
            connection.device.set_hat(directions, hat, CANCEL if cancelled else RELEASE)

    def joy_axis(
        self,
        id: int,
        axis: PadAxis | JoyAxis,
        value: float,
        *,
        cancelled: bool = False,
        consumed: bool = False,
    ) -> None:
        """Report that an axis moved. A stick is evaluated at the next ``pump`` or tick.

        Args:
            id: The result of ``connect``.
            axis: The axis.
            value: From 0 to 1 for a trigger, and from −1 to 1 for any other, with no dead zone.
            cancelled: Whether any release was not made by the player.
            consumed: Whether a GUI took the move, which then can release but never push.
        """
        info, value = _validate_axis_value(axis, value)
        if connection := self._connections.get(id):
            if consumed:
                connection.device.consume_move(info, value)
            else:
                connection.device.move_axis(info, value, CANCEL if cancelled else RELEASE)

    def joy_stick(self, id: int, stick: PadStick, x: float, y: float) -> None:
        """Report both axes of a stick, which is evaluated at once.

        Args:
            id: The result of ``connect``.
            stick: The stick.
            x: From −1 for left to 1, with no dead zone.
            y: From −1 for up to 1.
        """
        if type(stick) is not PadStick:
            validate_type("stick", stick, PadStick)
        if not (type(x) is float and type(y) is float and x * x <= 1.0 and y * y <= 1.0):
            x, y = _validate_position("x", x, -1.0), _validate_position("y", y, -1.0)
        if (connection := self._connections.get(id)) is not None:
            connection.device.move_channel(_STICK_CHANNELS[stick], (x, y), RELEASE)

    def resume_axis(self, id: int, axis: PadAxis | JoyAxis, value: float) -> None:
        """Report a position that an axis reached without the focus. It gives a value but no press.

        Args:
            id: The result of ``connect``.
            axis: The axis.
            value: As for ``joy_axis``.
        """
        info, value = _validate_axis_value(axis, value)
        if connection := self._connections.get(id):
            connection.device.resume_axis(info, value)


def _validate_axis_value(axis: PadAxis | JoyAxis, value: float) -> tuple[ControlInfo, float]:
    if type(axis) is not PadAxis and not isinstance(axis, JoyAxis):
        raise TypeError(f"axis must be a PadAxis or JoyAxis, got {format_value(axis)}")
    info = get_control_info(axis)
    minimum = 0.0 if info.is_one_sided else -1.0
    if type(value) is not float or not minimum <= value <= 1.0:
        value = _validate_position(f"the value of {axis!r}", value, minimum)
    return info, value


def _validate_position(name: str, value: float, minimum: float) -> float:
    value = validate_number(name, value)
    is_near = abs(value - clamp(value, minimum)) < _RANGE_TOLERANCE
    return clamp(value, minimum) if is_near else validate_number(name, value, minimum, 1)
