"""The calls with which code declares a slot's outputs for one tick."""

from ecs_input.components.motor_levels import MotorLevels
from ecs_input.components.pad_outputs import LightColor, TriggerEffect
from ecs_input.controls.validation import validate_type
from ecs_input.devices.output_controller import OutputController


class Gamepad:
    """The outputs of one slot's pads. Get it from ``PlatformProcessor.gamepad``."""

    __slots__ = ("__weakref__", "_rumble", "_slot")

    def __init__(self, rumble: OutputController, slot: int) -> None:
        self._rumble, self._slot = rumble, slot

    def vibration(self, levels: MotorLevels) -> None:
        """Rumble for this tick. With several calls, each motor takes the strongest level."""
        self._rumble.declare_levels(self._slot, validate_type("levels", levels, MotorLevels))

    def set_light_color(self, color: LightColor) -> None:
        """Show a colour for this tick, in place of any entity's."""
        self._rumble.declared_colors[self._slot] = validate_type("color", color, LightColor)

    def add_trigger_effect(self, effect: TriggerEffect) -> None:
        """Apply an effect for this tick. With several, each trigger takes the strongest."""
        self._rumble.declare_effect(self._slot, validate_type("effect", effect, TriggerEffect))
