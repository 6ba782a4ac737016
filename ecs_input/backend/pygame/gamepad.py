"""One open SDL pad or joystick: its reported state."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Final, NamedTuple

import pygame

from ecs_input.backend import sdl, sdl_sensors
from ecs_input.backend.pygame.correction import Correction
from ecs_input.backend.pygame.event_fields import is_same_event
from ecs_input.backend.pygame.gamepad_outputs import PadOutputs
from ecs_input.backend.pygame.sensors import PadSensors, SensorReader
from ecs_input.controls.gamepad import ControllerType, Hat, PadAxis, PadButton
from ecs_input.controls.joystick import JOYSTICK_CONTROL_COUNT, JoyAxis, JoyButton
from ecs_input.controls.motion import PadGyro, PadSensor
from ecs_input.controls.vec2 import clamp
from ecs_input.devices.devices import Devices

#: The family of each SDL_GameControllerType.
_FAMILIES: Final[dict[int | None, ControllerType]] = {
    **dict.fromkeys((1, 2), ControllerType.XBOX),
    **dict.fromkeys((3, 4, 7), ControllerType.PLAYSTATION),
    **dict.fromkeys((5, 11, 12, 13), ControllerType.NINTENDO),
    None: ControllerType.UNKNOWN,
}
_JOY_BUTTONS: Final = tuple(map(JoyButton, range(JOYSTICK_CONTROL_COUNT)))
_LABEL_HINT: Final = re.compile(r"hint:(!?)SDL_GAMECONTROLLER_USE_BUTTON_LABELS")


class DeviceIdentity(NamedTuple):
    name: str
    model: str
    #: SDL's type of a mapped pad.
    controller_type: int | None
    family: ControllerType
    buttons: Sequence[PadButton | JoyButton]


def identify_device(index: int, instance_id: int, handle: Any, is_mapped: bool) -> DeviceIdentity:
    """Describe the device at ``index``, which is open as pygame's ``handle``."""
    name, model = _get_name(index, handle, is_mapped), sdl.get_model(instance_id)
    controller_type = sdl.get_controller_type(instance_id)
    if not is_mapped:
        return DeviceIdentity(name, model, controller_type, ControllerType.UNKNOWN, _JOY_BUTTONS)
    layout = _identify_layout(index, controller_type, handle, name)
    return DeviceIdentity(name, model, controller_type, *layout)


def _get_name(index: int, handle: Any, is_mapped: bool) -> str:
    try:
        name = sdl.get_device_name(index, is_mapped)
        return name or (handle.name if is_mapped else handle.get_name()) or ""
    except UnicodeDecodeError as error:
        return error.object.decode(errors="replace")


def _identify_layout(
    index: int, controller_type: int | None, controller: Any, name: str
) -> tuple[ControllerType, list[PadButton]]:
    """Return a mapped pad's family, and the button for each of SDL's button numbers.

    A mapping that depends on the label hint is that of a pad with Nintendo's lettering. SDL chose
    it inside ``pygame.init()``, before the hint was set, so it may still report labels.
    """
    family = _FAMILIES.get(controller_type, ControllerType.STANDARD)
    mapping = sdl.get_mapping(index)
    if mapping is None:
        with suppress(UnicodeDecodeError):
            mapping = f"hint:{controller.get_mapping().get('hint')}"
    positions = list(range(PadButton.TOUCHPAD.value + 1))
    if hint := _LABEL_HINT.search(mapping or ""):
        family, (is_negated,) = ControllerType.NINTENDO, hint.groups()
        if not is_negated:
            positions[:4] = (0, 2, 1, 3) if "gamecube" in name.lower() else (1, 0, 3, 2)
    return family, list(map(PadButton, positions))


AXIS_MAXIMUM: Final = 32767

_JOY_AXES: Final = tuple(map(JoyAxis, range(JOYSTICK_CONTROL_COUNT)))
_PAD_AXES: Final = tuple(PadAxis)
#: The upper end of the range of each of SDL's power levels.
_BATTERY_LEVELS: Final = {"empty": 0.05, "low": 0.2, "medium": 0.7, "full": 1.0, "max": 1.0}


def import_controller_module() -> Any:
    """Return pygame's controller module, or None in a build that lacks it."""
    try:
        from pygame._sdl2 import controller
    except ImportError:
        return None
    return controller


class OpenGamepad:
    """Its axis values are in pygame's units: ints on a mapped pad, and floats on a raw one."""

    def __init__(
        self,
        index: int,
        instance_id: int,
        devices: Devices,
        set_slot: Callable[[int | None], None],
        sensor_reader: SensorReader,
    ) -> None:
        module = import_controller_module()
        self.is_mapped = bool(module and module.is_controller(index))
        self._instance_id, self.devices = instance_id, devices
        self._sensor_reader = sensor_reader
        # The game may hold the same pygame objects, so they are dropped and never closed.
        self.joystick: Any = pygame.joystick.Joystick(index)
        self.handle: Any = module.Controller(index) if self.is_mapped else self.joystick
        self._identity = identity = identify_device(index, instance_id, self.handle, self.is_mapped)
        family = identity.family
        #: The control for each of SDL's button numbers.
        self.buttons = identity.buttons
        #: For each held button that SDL pressed: its event, or None if it was polled.
        self.native_presses: dict[int, Any] = {}
        #: The last value of each axis, from an event or a poll.
        self.axis_values: list[float] = [0] * len(_PAD_AXES if self.is_mapped else _JOY_AXES)
        #: SDL's own value of each axis whose last value was posted, consumed or a placeholder.
        self.ignored_axis_values: dict[int, float] = {}
        self.hat_values: dict[int, tuple[int, int]] = {}
        self._moved_raw_axes: set[int] = set()
        self.sensors = PadSensors(devices)
        self._battery_level: float | None = None
        self._outputs = outputs = PadOutputs(
            instance_id, family, lambda: (self.handle, self.joystick)
        )

        def set_player_light(slot: int | None) -> None:
            outputs.set_slot(slot)
            set_slot(slot)

        self.sensors.pad_id = self.id = devices.connect(
            family,
            identity.name,
            outputs.set_rumble,
            model=identity.model,
            serial=sdl.get_serial(instance_id),
            light=set_player_light,
            keep_alive=outputs.renew_rumble,
            light_color=outputs.set_light_color,
            trigger_effect=outputs.set_trigger_effect,
            sensors=self._set_sensors,
        )
        self.poll_battery()

    def is_open(self) -> bool:
        """Return False once the game has closed its pygame objects."""
        return self.joystick.get_init() and self.handle.get_init()  # type: ignore[no-any-return]

    def reopen_handles(self, index: int) -> None:
        """Replace the pygame objects that the game has closed. The device keeps its id and slot."""
        if not self.joystick.get_init():
            self.joystick = pygame.joystick.Joystick(index)
        if not self.handle.get_init():
            module = import_controller_module()
            self.handle = module.Controller(index) if self.is_mapped else self.joystick
            self.devices.reset_gamepad(self.id)
            if self._instance_id in self._sensor_reader.pads:
                sdl_sensors.set_sensors_enabled(self._instance_id, True)
            self.poll_controls()

    def has_other_type(self) -> bool:
        """Return whether the pad's type has changed, as when Steam Input is given another pad."""
        return sdl.get_controller_type(self._instance_id) != self._identity.controller_type

    def update_identity(self, index: int) -> None:
        identity = identify_device(index, self._instance_id, self.handle, self.is_mapped)
        if identity != self._identity:
            self._identity, self.buttons = identity, identity.buttons
            self._outputs.family = identity.family
            self.devices.update_gamepad(
                self.id, identity.family, identity.name, model=identity.model
            )
            self.resume_positions()

    def close(self) -> None:
        self.devices.disconnect(self.id)
        self._sensor_reader.set_pad(self._instance_id, None)
        self.handle = self.joystick = None

    def is_button_down(self, number: int) -> bool:
        try:
            return bool(self.handle.get_button(number))
        except pygame.error, ValueError:
            return False

    def press_button(self, number: int, native_event: Any) -> None:
        """Report a press. ``native_event`` is its event if SDL is known to have made that."""
        if native_event is not None:
            earlier_event = self.native_presses.get(number)
            if earlier_event is not None and not is_same_event(earlier_event, native_event):
                self.release_button(number, is_cancelled=True)  # the release between them was lost
            self.native_presses[number] = native_event
        self.devices.joy_button(self.id, self.buttons[number], True)

    def release_button(self, number: int, is_cancelled: bool = False) -> None:
        self.native_presses.pop(number, None)
        self.devices.joy_button(self.id, self.buttons[number], False, cancelled=is_cancelled)

    def report_axis(self, number: int, value: float, **options: bool) -> None:
        """Report one axis, with the ``options`` of ``Devices.joy_axis``."""
        # A pedal can read 0 until it first moves, though it rests at one end.
        if self.is_mapped or value or number in self._moved_raw_axes:
            self._moved_raw_axes.add(number)
            axis, value = self._convert_axis(number, value)
            self.devices.joy_axis(self.id, axis, value, **options)

    def report_hat(self, number: int, value: tuple[int, int], is_cancelled: bool = False) -> None:
        x, y = value
        directions = Hat((y > 0) | (x > 0) << 1 | (y < 0) << 2 | (x < 0) << 3)
        self.devices.joy_hat(self.id, directions, number, cancelled=is_cancelled)

    def record_if_posted(self, number: int) -> None:
        """If SDL disagrees with the last event of an axis, that is not lost input."""
        with suppress(pygame.error):
            if (value := self.handle.get_axis(number)) != self.axis_values[number]:
                self.ignored_axis_values[number] = value

    def poll_controls(self) -> None:
        """Report what is already down, for which SDL sends no event."""
        with suppress(pygame.error):
            button_count = len(self.buttons) if self.is_mapped else self.handle.get_numbuttons()
            for number in filter(self.is_button_down, range(min(button_count, len(self.buttons)))):
                self.native_presses[number] = None
                self.press_button(number, None)
            for number, value in self._poll_axes():
                self.report_axis(number, value)
            for number, hat_value in self._read_hats():
                self._correct_hat(number, hat_value, is_cancelled=False)

    def poll_battery(self) -> None:
        with suppress(pygame.error):
            level = _BATTERY_LEVELS.get(self.joystick.get_power_level())
            if level != self._battery_level:
                self._battery_level = level
                self.devices.update_battery(self.id, level)

    def resume_positions(self) -> None:
        """Report the positions of the sticks and levers, after the focus has returned."""
        self.native_presses.clear()
        self.sensors.forget_finger()
        with suppress(pygame.error):
            for number, value in self._poll_axes():
                self._moved_raw_axes.add(number)
                self.devices.resume_axis(self.id, *self._convert_axis(number, value))
            self.hat_values = dict(self._read_hats())

    def is_active(self) -> bool:
        """Return whether any control may be away from its rest, according to the events."""
        return (
            bool(self.native_presses)
            or any(self.axis_values)
            or any(map(any, self.hat_values.values()))
        )

    def find_corrections(self) -> Iterator[Correction]:
        """Yield a correction for each control that changed in SDL with no event."""
        for number in self.native_presses:
            if not self.is_button_down(number):
                yield Correction((self, number), partial(self.release_button, number, True))
        try:
            axis_values, hat_values = self._read_axes(), self._read_hats()
        except pygame.error:
            return
        if axis_values != self.axis_values[: len(axis_values)]:
            for number, value in enumerate(axis_values):
                if value != self.ignored_axis_values.get(number, self.axis_values[number]):
                    yield Correction(
                        (self, "axis", number), partial(self._correct_axis, number, value)
                    )
        for number, hat_value in hat_values:
            if hat_value != self.hat_values.get(number, (0, 0)):
                yield Correction(
                    (self, "hat", number), partial(self._correct_hat, number, hat_value)
                )

    def _convert_axis(self, number: int, value: float) -> tuple[PadAxis | JoyAxis, float]:
        if not self.is_mapped:
            return _JOY_AXES[number], clamp(value * (AXIS_MAXIMUM + 1) / AXIS_MAXIMUM)
        minimum = 0.0 if number >= PadAxis.TRIGGER_L.value else -1.0
        return _PAD_AXES[number], clamp(value / AXIS_MAXIMUM, minimum)

    def _read_axes(self) -> list[float]:
        count = len(_PAD_AXES) if self.is_mapped else min(self.handle.get_numaxes(), len(_JOY_AXES))
        return list(map(self.handle.get_axis, range(count)))

    def _read_hats(self) -> list[tuple[int, tuple[int, int]]]:
        if self.is_mapped:
            return []
        count = min(self.handle.get_numhats(), JOYSTICK_CONTROL_COUNT)
        return list(enumerate(map(self.joystick.get_hat, range(count))))

    def _poll_axes(self) -> list[tuple[int, float]]:
        """Record SDL's value of every axis, and return the number and value of those off centre."""
        values, self.ignored_axis_values = self._read_axes(), {}
        minimum = -AXIS_MAXIMUM - 1 if self.is_mapped else -1.0
        for x_number in (0, 2) if self.is_mapped else (0,):
            # Some devices report the minimum on every axis until their first real report.
            if values[x_number : x_number + 2] == [minimum, minimum]:
                values[x_number : x_number + 2] = 0, 0
                self.ignored_axis_values |= {x_number: minimum, x_number + 1: minimum}
        self.axis_values[: len(values)] = values
        return [(number, value) for number, value in enumerate(values) if value]

    def _correct_axis(self, number: int, value: float) -> None:
        self.axis_values[number] = value
        self.ignored_axis_values.pop(number, None)
        self.report_axis(number, value, cancelled=True)

    def _correct_hat(self, number: int, value: tuple[int, int], is_cancelled: bool = True) -> None:
        self.hat_values[number] = value
        self.report_hat(number, value, is_cancelled)

    def _set_sensors(self, sensors: frozenset[PadSensor]) -> None:
        if sensors:
            self._outputs.require_enhanced_mode()
        is_on = self.is_mapped and PadGyro.AIM in sensors
        self._sensor_reader.set_pad(self._instance_id, self.sensors if is_on else None)
