"""The probe's part for fingers, gyros and touchpads, and for the light bar and trigger effects."""

from typing import Final

import pygame

from ecs_input.components.motor_levels import MotorLevels
from ecs_input.components.pad_outputs import LightColor, TriggerEffect
from ecs_input.controls.control_info import Control
from ecs_input.controls.motion import PadGyro, PadTouchpad, TouchAxis
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.context import Context
from ecs_input.mapping.notation import format_source
from ecs_input.systems.platform import PlatformProcessor
from ecs_input.ui.canvas import ACCENT, DIM, TEXT, WARNING, Box, Canvas

#: Each control, with the unit of its total.
_UNITS: Final[dict[Control, str]] = {
    PadGyro.AIM: "degrees",
    PadTouchpad.MOTION: "pixels",
    TouchAxis.PAN: "pixels",
    TouchAxis.PINCH: "doublings",
}


class MotionPanel:
    """Its actions are the ints from ``first_action``."""

    def __init__(self, platform: PlatformProcessor, first_action: int) -> None:
        self._platform = platform
        self._runtime = platform._runtime
        rows = list(enumerate(_UNITS, first_action))
        self._totals = dict.fromkeys(rows, ZERO)
        # The sensors are off at first, since they switch a Bluetooth pad's mode until it restarts.
        self._sensor_context = Context("sensors", ActionMap(rows[:2]))
        self._runtime.bindings.push(Context("touch", ActionMap(rows[2:])))

    @property
    def has_sensors(self) -> bool:
        return self._sensor_context in self._runtime.bindings.stack()

    def toggle_sensors(self) -> None:
        bindings = self._runtime.bindings
        (bindings.remove if self.has_sensors else bindings.push)(self._sensor_context)

    def update_readings(self, levels: MotorLevels | None) -> None:
        """Add this tick's motion. While the motors are on, drive the other outputs too."""
        for action, control in self._totals:
            self._totals[action, control] += self._runtime.state.vector(action)
        if levels is not None:
            gamepad = self._platform.gamepad()
            gamepad.set_light_color(LightColor(levels.low, levels.high, 64))
            gamepad.add_trigger_effect(TriggerEffect.resistance(None, 0.5, start=0.3))

    def draw(self, canvas: Canvas, box: Box) -> None:
        left, top, width, _ = box
        canvas.draw_panel(box)
        canvas.draw_text("TOTAL MOTION", left + 12, top + 18, 19, DIM)
        state = "on" if self.has_sensors else "off"
        hint = f"Pad sensors: {state}. G or RS switches them"
        canvas.draw_text(hint, left + 12, top + 44, 20, WARNING)
        for row, ((_, control), (x, y)) in enumerate(self._totals.items()):
            numbers = f"{x:+.2f}" if control is TouchAxis.PINCH else f"{x:+.1f}  {y:+.1f}"
            total = f"{numbers} {_UNITS[control]}"
            row_y = top + 84 + row * 40
            canvas.draw_text(format_source(control), left + 12, row_y, 20, TEXT)
            canvas.draw_text(total, left + width - 12, row_y, 20, ACCENT, align=1)
        touch = self._runtime.device_set.touch
        surface = canvas.surface
        scale = surface.width / touch.get_picture_size()[0]
        for finger in touch.fingers.values():
            centre: Vec2 = finger.position * scale
            pygame.draw.aacircle(surface, ACCENT, centre, canvas.scale_length(36), 3)
