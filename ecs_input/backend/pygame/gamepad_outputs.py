"""Drives the motors, light bar and adaptive triggers of one of SDL's pads."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, Final

import pygame

from ecs_input.backend import sdl
from ecs_input.components.pad_outputs import SILENCE, LightColor, MotorLevels, TriggerEffect
from ecs_input.controls.gamepad import ControllerType, Trigger

#: A short rumble that ticks keep renewing ends by itself when they stop.
_RUMBLE_MILLISECONDS: Final = 500
_RUMBLE_RENEWAL_SECONDS: Final = 0.1
#: SDL cannot take a colour back, so clearing one sets the dim colour that it gives to that slot.
_PLAYER_COLORS: Final = (
    (0, 0, 64),
    (64, 0, 0),
    (0, 64, 0),
    (32, 0, 32),
    (32, 16, 0),
    (0, 16, 16),
    (16, 16, 16),
)
_DUALSENSE: Final = 7
_EFFECT_SIZE: Final = 47
#: For each trigger: its flag in the effect's first byte, and the offset of its own bytes.
_TRIGGER_FIELDS: Final = {Trigger.RIGHT: (0x04, 10), Trigger.LEFT: (0x08, 21)}
#: The first firmware with a DualSense's improved rumble, which has its own flag and range.
_IMPROVED_RUMBLE_FIRMWARE: Final = 0x0224
_MODE_OFF: Final = 0x05
_MODE_RESISTANCE: Final = 0x01
_MODE_VIBRATION: Final = 0x06


class PadOutputs:
    def __init__(
        self, instance_id: int, family: ControllerType, get_handles: Callable[[], tuple[Any, Any]]
    ) -> None:
        """``get_handles`` returns pygame's current object that rumbles, and its Joystick."""
        self._instance_id, self.family, self._get_handles = instance_id, family, get_handles
        self._levels, self._last_rumble_time = SILENCE, 0.0
        self._slot: int | None = None
        #: Whether the light has the player's colour from here, so that SDL no longer updates it.
        self._shows_player_color = False

    def set_slot(self, slot: int | None) -> None:
        self._slot = slot
        if self._shows_player_color:
            self.set_light_color(None)

    def require_enhanced_mode(self) -> None:
        """Have a PlayStation pad on Bluetooth report its sensors and take outputs."""
        if self.family is ControllerType.PLAYSTATION:
            sdl.enable_enhanced_reports()

    def set_rumble(self, levels: MotorLevels) -> None:
        old, self._levels, self._last_rumble_time = self._levels, levels, monotonic()
        if levels.low or levels.high or old.low or old.high:
            handle, _ = self._get_handles()
            with suppress(pygame.error):
                handle.rumble(levels.low / 255, levels.high / 255, _RUMBLE_MILLISECONDS)
        left, right = levels.trigger_left, levels.trigger_right
        if left or right or old.trigger_left or old.trigger_right:
            sdl.rumble_triggers(self._instance_id, left, right, _RUMBLE_MILLISECONDS)

    def renew_rumble(self) -> None:
        if monotonic() - self._last_rumble_time > _RUMBLE_RENEWAL_SECONDS:
            self.set_rumble(self._levels)

    def set_light_color(self, color: LightColor | None) -> None:
        self.require_enhanced_mode()
        self._shows_player_color = color is None
        player_color = _PLAYER_COLORS[(self._slot or 0) % len(_PLAYER_COLORS)]
        _, joystick = self._get_handles()
        with suppress(pygame.error):
            joystick.set_led((color.red, color.green, color.blue) if color else player_color)

    def set_trigger_effect(self, trigger: Trigger, effect: TriggerEffect | None) -> None:
        # Any other pad would take these bytes for a command of its own.
        if sdl.get_controller_type(self._instance_id) == _DUALSENSE:
            self.require_enhanced_mode()
            data = _encode_effect(trigger, effect)
            # Once SDL's rumble has expired, it would never stop motors that this report started.
            if (monotonic() - self._last_rumble_time) * 1000 < _RUMBLE_MILLISECONDS - 2:
                _add_rumble(data, self._levels, sdl.get_firmware_version(self._instance_id))
            sdl.send_effect(self._instance_id, bytes(data))


def _encode_effect(trigger: Trigger, effect: TriggerEffect | None) -> bytearray:
    parameters = [_MODE_OFF]
    if effect:
        start, strength = round(effect.start * 255), round(effect.strength * 255)
        parameters = [_MODE_RESISTANCE, start, strength]
        if effect.frequency:
            parameters = [_MODE_VIBRATION, effect.frequency, strength, start]
    data, (flag, offset) = bytearray(_EFFECT_SIZE), _TRIGGER_FIELDS[trigger]
    data[0], data[offset : offset + len(parameters)] = flag, parameters
    return data


def _add_rumble(data: bytearray, levels: MotorLevels, firmware_version: int) -> None:
    """Repeat ``levels`` in a DualSense's report, since one without them stops the motors."""
    if not (levels.low or levels.high):
        return
    if firmware_version < _IMPROVED_RUMBLE_FIRMWARE:
        data[0] |= 0x03
        data[2:4] = levels.high // 2, levels.low // 2
    else:
        data[0] |= 0x02
        data[2:4], data[38] = (levels.high, levels.low), 0x04
