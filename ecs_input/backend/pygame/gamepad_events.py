"""Reads the events of pads and raw joysticks.

SDL follows each CONTROLLER* event that it makes with the JOY* event that caused it. That tells it
from a posted one, even if the control has changed again by the time the event is read.
"""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any, Final

import pygame

from ecs_input.backend.pygame.deferred_input import DeferredInput
from ecs_input.backend.pygame.event_fields import FIELD_ERRORS, has_fields
from ecs_input.backend.pygame.gamepad import AXIS_MAXIMUM, OpenGamepad
from ecs_input.backend.pygame.gamepad_list import GamepadList
from ecs_input.controls.gamepad import DPAD_BUTTONS, PadAxis, PadStick
from ecs_input.controls.joystick import JOYSTICK_CONTROL_COUNT
from ecs_input.controls.vec2 import clamp

#: These reject an event's number unless it is valid.
_NUMBERS: Final = {number: number for number in range(JOYSTICK_CONTROL_COUNT)}
_PAD_AXIS_NUMBERS: Final = {axis.value: axis.value for axis in PadAxis}
_FIRST_TRIGGER_NUMBER: Final = PadAxis.TRIGGER_L.value
_STICKS: Final = {0: PadStick.LEFT, 2: PadStick.RIGHT}
_DPAD: Final = frozenset(DPAD_BUTTONS.values())
#: The event for another pad behind Steam Input, which pygame has no name for.
_STEAM_HANDLE_UPDATED: Final = 0x65B
_NATIVE_JOY_FIELDS: Final = ("joy", "instance_id")


class GamepadEventReader:
    def __init__(self, gamepads: GamepadList, deferred: DeferredInput) -> None:
        self._gamepads, self._deferred = gamepads, deferred
        self._mapped, self._raw = gamepads.mapped, gamepads.raw
        #: Each stick that has moved in this batch, as its pad and the number of its x axis.
        self._moved_sticks: OrderedDict[tuple[OpenGamepad, int], None] = OrderedDict()
        #: The last axis event's pad and axis number, until a JOY* event follows it.
        self._unconfirmed_gamepad: OpenGamepad | None = None
        self._unconfirmed_axis = 0
        #: The presses whose button was up when they were read, until a JOY* event follows them.
        self._unconfirmed_presses: list[tuple[OpenGamepad, int, Any]] = []
        #: For d-pad presses that no JOY* event has followed yet: makes them one direction.
        self._end_hat_report: Callable[[], None] | None = None
        self.handlers: dict[int, Callable[[Any, bool], None]] = {
            pygame.CONTROLLERAXISMOTION: self._read_pad_axis,
            pygame.CONTROLLERBUTTONDOWN: partial(self._read_button, self._mapped, True),
            pygame.CONTROLLERBUTTONUP: partial(self._read_button, self._mapped, False),
            pygame.CONTROLLERTOUCHPADDOWN: self._read_touchpad,
            pygame.CONTROLLERTOUCHPADMOTION: self._read_touchpad,
            pygame.CONTROLLERTOUCHPADUP: self._read_touchpad,
            pygame.JOYAXISMOTION: self._read_joystick_axis,
            pygame.JOYBUTTONDOWN: self._read_joystick_button,
            pygame.JOYBUTTONUP: self._read_joystick_button,
            pygame.JOYHATMOTION: self._read_hat,
            pygame.JOYDEVICEADDED: self._read_list_change,
            pygame.CONTROLLERDEVICEADDED: self._read_list_change,
            pygame.CONTROLLERDEVICEREMAPPED: self._read_list_change,
            _STEAM_HANDLE_UPDATED: self._read_list_change,
            pygame.JOYDEVICEREMOVED: self._read_device_removed,
            pygame.CONTROLLERDEVICEREMOVED: self._read_device_removed,
        }

    def end_batch(self) -> None:
        """Report the sticks. Their x and y arrive in separate events, so they wait until now."""
        if self._unconfirmed_gamepad is not None:
            self._check_unconfirmed_axis()
        if self._unconfirmed_presses:
            self._unconfirmed_presses.clear()
        self._end_hat_report, moved_sticks = None, self._moved_sticks
        while moved_sticks:
            (gamepad, number), _ = moved_sticks.popitem(last=False)
            values = gamepad.axis_values
            x, y = values[number] / AXIS_MAXIMUM, values[number + 1] / AXIS_MAXIMUM
            gamepad.devices.joy_stick(gamepad.id, _STICKS[number], x, y)

    def _check_unconfirmed_axis(self) -> None:
        gamepad, self._unconfirmed_gamepad = self._unconfirmed_gamepad, None
        if gamepad and gamepad.handle:
            gamepad.record_if_posted(self._unconfirmed_axis)

    def _read_pad_axis(self, event: Any, is_consumed: bool) -> None:
        try:
            gamepad, number = self._mapped[event.instance_id], _PAD_AXIS_NUMBERS[event.axis]
            if not abs(value := event.value) <= AXIS_MAXIMUM:
                value = int(clamp(value, -AXIS_MAXIMUM - 1, AXIS_MAXIMUM))
        except FIELD_ERRORS:
            return
        if self._unconfirmed_gamepad is not None:
            self._check_unconfirmed_axis()
        self._unconfirmed_gamepad, self._unconfirmed_axis = gamepad, number
        if gamepad.ignored_axis_values:
            gamepad.ignored_axis_values.pop(number, None)
        if is_consumed:
            self._read_consumed_axis(gamepad, number, value)
            return
        gamepad.axis_values[number] = value
        if number < _FIRST_TRIGGER_NUMBER:
            self._moved_sticks[gamepad, number & 2] = None
        elif value > 0:
            self._deferred.flush_input()
            gamepad.report_axis(number, value)
        else:
            self._deferred.releases.append((gamepad, partial(gamepad.report_axis, number), 0))

    def _read_consumed_axis(self, gamepad: OpenGamepad, number: int, value: int) -> None:
        """Report the move, and record only the part of it that releases."""
        self._deferred.flush_input()
        self.end_batch()
        old_value = gamepad.axis_values[number]
        gamepad.axis_values[number] = clamp(value, min(old_value, 0), max(old_value, 0))
        gamepad.ignored_axis_values[number] = value
        gamepad.report_axis(number, value, consumed=True)

    def _read_touchpad(self, event: Any, is_consumed: bool) -> None:
        try:
            gamepad = self._mapped[event.instance_id]
        except FIELD_ERRORS:
            return
        self._deferred.flush_input()
        is_moving = event.type == pygame.CONTROLLERTOUCHPADMOTION and not is_consumed
        gamepad.sensors.read_touchpad(event, event.type != pygame.CONTROLLERTOUCHPADUP, is_moving)

    def _read_joystick_axis(self, event: Any, is_consumed: bool) -> None:
        self._unconfirmed_gamepad = None
        if not self._raw:
            return
        try:
            gamepad, number = self._raw[event.instance_id], _NUMBERS[event.axis]
            if not -2 < (value := event.value) < 2:
                return
        except FIELD_ERRORS:
            return
        gamepad.axis_values[number] = value
        gamepad.ignored_axis_values.pop(number, None)
        if not has_fields(event, _NATIVE_JOY_FIELDS):
            gamepad.record_if_posted(number)
        # Unplugging sends each axis to where SDL assumes that it rests, which can be anywhere.
        report_move = partial(gamepad.report_axis, number, consumed=is_consumed)
        self._deferred.releases.append((gamepad, report_move, value))

    def _read_joystick_button(self, event: Any, is_consumed: bool) -> None:
        self._read_button(self._raw, event.type == pygame.JOYBUTTONDOWN, event, is_consumed)
        self._confirm_events(event, self._unconfirmed_presses[-1:])

    def _read_button(
        self, gamepads: dict[int, OpenGamepad], is_down: bool, event: Any, is_consumed: bool
    ) -> None:
        try:
            gamepad, number = gamepads[event.instance_id], _NUMBERS[event.button]
            gamepad.buttons[number]
        except FIELD_ERRORS:
            return
        if not is_down:
            self._deferred.releases.append((gamepad, gamepad.release_button, number))
        elif not is_consumed:
            self._deferred.flush_input()
            if not self._end_hat_report and gamepad.buttons[number] in _DPAD:
                self._end_hat_report = gamepad.devices.begin_report(gamepad.id)
            if is_native := gamepad.is_button_down(number):
                self._unconfirmed_presses.clear()
            else:
                self._unconfirmed_presses.append((gamepad, number, event))
            gamepad.press_button(number, event if is_native else None)

    def _read_hat(self, event: Any, is_consumed: bool) -> None:
        dpad_presses = [
            (gamepad, number, press_event)
            for gamepad, number, press_event in self._unconfirmed_presses
            if gamepad.buttons[number] in _DPAD
        ]
        if self._end_hat_report:
            self._end_hat_report()
        self._confirm_events(event, dpad_presses)
        try:
            gamepad, number = self._raw[event.instance_id], _NUMBERS[event.hat]
            x, y = map(int, event.value)
        except FIELD_ERRORS:
            return
        if has_fields(event, _NATIVE_JOY_FIELDS):
            gamepad.hat_values[number] = x, y
        if not (x or y):
            self._deferred.releases.append((gamepad, partial(gamepad.report_hat, number), (0, 0)))
        elif not is_consumed:
            self._deferred.flush_input()
            gamepad.report_hat(number, (x, y))

    def _confirm_events(self, joy_event: Any, presses: list[tuple[OpenGamepad, int, Any]]) -> None:
        """Record that SDL made the last axis event and ``presses``, if it made ``joy_event``."""
        if has_fields(joy_event, _NATIVE_JOY_FIELDS):
            self._unconfirmed_gamepad = None
            for gamepad, number, event in presses:
                if event.instance_id == joy_event.instance_id:
                    gamepad.native_presses[number] = event
        self._end_hat_report = None
        self._unconfirmed_presses.clear()

    def _read_list_change(self, event: Any, is_consumed: bool) -> None:
        self._deferred.flush_input()
        self._gamepads.open_new_devices()
        self._gamepads.needs_rescan = True

    def _read_device_removed(self, event: Any, is_consumed: bool) -> None:
        self._gamepads.needs_rescan = True
        try:
            gamepad = self._gamepads.by_id[event.instance_id]
        except FIELD_ERRORS:
            return
        self._deferred.discard_releases(gamepad)
        self._gamepads.close_device(event.instance_id)
