"""The calls of ``Devices`` that report fingers, and the sensors and battery of a pad."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Real

from attrs import evolve

from ecs_input.controls.action_edge import CANCEL, RELEASE
from ecs_input.controls.motion import TouchAxis
from ecs_input.controls.validation import format_value, validate_number
from ecs_input.controls.vec2 import validate_vector
from ecs_input.devices.gamepad_events import GamepadEvents
from ecs_input.devices.gyro_bias import Vector3


class MotionEvents(GamepadEvents):
    """A base of ``Devices``."""

    __slots__ = ()

    def press_finger(
        self, finger: Hashable, position: Iterable[float], *, can_point: bool = True
    ) -> bool:
        """Report that a finger has landed, and return whether that is on an on-screen control.

        Args:
            finger: Any id that is unique among the fingers that are down.
            position: Its x and y, from 0 to 1 across the size given to ``resize``.
            can_point: Whether it can act as the mouse, where it is on no on-screen control.
        """
        position = validate_vector("position", position)
        touch = self.device_set.touch
        if self.device_set.router.has_focus:
            touch.press_finger(finger, position, can_point)
        return finger in touch.fingers and touch.fingers[finger].control is not None

    def move_fingers(self, positions: Mapping[Hashable, Iterable[float]]) -> None:
        """Report that some fingers have moved. One that is not down is ignored.

        Args:
            positions: The new position of each, by its id.
        """
        moves = [(finger, validate_vector("position", each)) for finger, each in positions.items()]
        self.device_set.touch.move_fingers(moves)

    def release_finger(self, finger: Hashable, *, cancelled: bool = False) -> None:
        """Report that a finger has lifted.

        Args:
            finger: Its id.
            cancelled: Whether the player did not lift it, as when its event was lost.
        """
        self.device_set.touch.release_finger(finger, CANCEL if cancelled else RELEASE)

    @property
    def uses_touch(self) -> bool:
        """Whether the game has had an on-screen control or bound a ``TouchAxis``.

        If so, report fingers, and drop the mouse events that the toolkit makes from them.
        """
        touch, controls = self.device_set.touch, self.device_set.router.used_motion_controls
        if not touch.has_had_controls:
            touch.update_controls()
        return touch.has_had_controls or not controls.isdisjoint(TouchAxis)

    def update_motion(
        self, pad: int, gyro: Iterable[float], acceleration: Iterable[float], seconds: float
    ) -> None:
        """Report one sample of a pad's sensors. One that is NaN or out of range is ignored.

        The axes are the pad's: +x is right, +y is up and +z is towards the player.

        Args:
            pad: The result of ``connect``.
            gyro: Radians per second about x, y and z, anticlockwise.
            acceleration: Metres per second squared along them, which at rest points up; or zeros.
            seconds: The time since the last sample. Over 0.1 is a gap, which turns nothing.
        """
        rate = _validate_triple("gyro", gyro)
        acceleration = _validate_triple("acceleration", acceleration)
        if type(seconds) is not float and not isinstance(seconds, Real):
            raise TypeError(f"seconds must be a number, got {format_value(seconds)}")
        if connection := self.device_set.registry.connections.get(pad):
            device = connection.device
            was_calibrating = device.is_calibrating
            device.add_gyro_sample(rate, acceleration, seconds)
            if was_calibrating and not device.is_calibrating:
                self.device_set.registry.update_sensors()

    def move_touchpad(self, pad: int, delta: Iterable[float]) -> None:
        """Report the motion of a finger on a pad's touchpad.

        Args:
            pad: The result of ``connect``.
            delta: The motion, on a touchpad that counts as 1920 by 1080.
        """
        delta = validate_vector("delta", delta)
        if connection := self.device_set.registry.connections.get(pad):
            connection.device.move_touchpad(delta)

    def update_battery(self, pad: int, level: float | None) -> None:
        """Report a pad's ``battery_level``.

        Args:
            pad: The result of ``connect``.
            level: From 0 to 1, or None if it is unknown or the pad is on a cable.
        """
        level = None if level is None else validate_number("level", level, 0, 1)
        if connection := self.device_set.registry.connections.get(pad):
            connection.info = evolve(connection.info, battery_level=level)

    def calibrate_gyro(self, pad: int) -> None:
        """Take whatever the gyro reads in the pad's next two seconds of rest as zero."""
        if connection := self.device_set.registry.connections.get(pad):
            connection.device.gyro.estimator.request_calibration()
            self.device_set.registry.update_sensors()

    def cancel_calibration(self, pad: int) -> None:
        """Withdraw a ``calibrate_gyro`` that is still waiting."""
        if connection := self.device_set.registry.connections.get(pad):
            connection.device.gyro.estimator.is_requested = False
            self.device_set.registry.update_sensors()

    def is_calibrating(self, pad: int) -> bool:
        """Return whether ``calibrate_gyro`` is still waiting for a pad to rest."""
        connection = self.device_set.registry.connections.get(pad)
        return connection is not None and connection.device.is_calibrating


def _validate_triple(name: str, values: Iterable[float]) -> Vector3:
    try:
        x, y, z = values
        return x + 0.0, y + 0.0, z + 0.0
    except TypeError, ValueError:
        raise TypeError(f"{name} must be three numbers, got {format_value(values)}") from None
