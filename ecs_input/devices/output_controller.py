"""Sends each slot's declared motor levels, light colour and trigger effects to its pads."""

from time import monotonic
from typing import Final

from attrs import astuple, evolve

from ecs_input.components.pad_outputs import SILENCE, LightColor, MotorLevels, TriggerEffect
from ecs_input.controls.gamepad import Trigger
from ecs_input.controls.validation import validate_type
from ecs_input.devices.gamepad import GamepadDevice
from ecs_input.devices.gamepad_registry import GamepadRegistry
from ecs_input.routing.input_router import InputRouter

#: Seconds with no tick after which a rumble stops.
RUMBLE_TIMEOUT: Final = 0.5


class OutputController:
    def __init__(self, router: InputRouter, registry: GamepadRegistry) -> None:
        self._router, self._registry = router, registry
        #: The strongest levels declared so far for the current tick, by slot.
        self.declared_levels: dict[int, MotorLevels] = {}
        #: The slots whose player is testing the motors, so that even an unattended pad runs.
        self.tested_slots: set[int] = set()
        self.declared_colors: dict[int, LightColor] = {}
        self.declared_effects: dict[int, dict[Trigger, TriggerEffect]] = {}
        #: Whether any pad has been sent anything; and whether that includes a colour or an effect.
        self.is_running = self.has_effects = False
        self._last_update_time = 0.0

    def declare_levels(self, slot: int, levels: MotorLevels) -> None:
        if (strength := self._router.slot_evaluators[slot].settings.rumble_strength) != 1.0:
            levels = MotorLevels(*(round(level * strength) for level in astuple(levels)))
        if levels:
            self.declared_levels[slot] = self.declared_levels.get(slot, levels) | levels

    def declare_effect(self, slot: int, effect: TriggerEffect) -> None:
        strength = effect.strength * self._router.slot_evaluators[slot].settings.rumble_strength
        effects = self.declared_effects.setdefault(slot, {})
        for trigger in (effect.trigger,) if effect.trigger else Trigger:
            if strength > (effects[trigger].strength if trigger in effects else 0):
                is_same = (trigger, strength) == (effect.trigger, effect.strength)
                effects[trigger] = (
                    effect if is_same else evolve(effect, trigger=trigger, strength=strength)
                )

    def flush_effects(self) -> None:
        """Set every pad to the colour and effects that are declared for its slot."""
        colors, effects = self.declared_colors, self.declared_effects
        self.declared_colors, self.declared_effects = {}, {}
        if not self._router.clock.is_live:
            return
        if not self._router.reads_gamepads:
            colors, effects = {}, {}
        self._set_effects(colors, effects)
        self._last_update_time = monotonic()

    def set_levels(self, levels_by_slot: dict[int, MotorLevels]) -> None:
        """Set every pad to its slot's levels. A pad receives only changes."""
        if not self._router.reads_gamepads:
            levels_by_slot = {}
        self.is_running = bool(levels_by_slot) or self.has_effects
        self._last_update_time = monotonic()
        for connection in list(self._registry.connections.values()):
            slot = connection.info.slot
            levels = SILENCE if slot is None else levels_by_slot.get(slot, SILENCE)
            if levels and slot not in self.tested_slots and _is_inactive(connection.device):
                levels = SILENCE
            connection.set_levels(levels)
        self.tested_slots.clear()

    def stop_motors(self) -> None:
        """Stop the motors, and clear the colours and effects."""
        self._set_effects({}, {})
        self.set_levels({})

    def stop_if_expired(self) -> None:
        """Stop a rumble that no tick has renewed."""
        if monotonic() - self._last_update_time > RUMBLE_TIMEOUT:
            self.stop_motors()

    def _set_effects(
        self, colors: dict[int, LightColor], effects: dict[int, dict[Trigger, TriggerEffect]]
    ) -> None:
        if colors or effects or self.has_effects:
            self.has_effects, self.is_running = bool(colors or effects), True
            for connection in list(self._registry.connections.values()):
                if (slot := connection.info.slot) is not None:
                    connection.set_effects(colors.get(slot), effects.get(slot, {}))


def _is_inactive(pad: GamepadDevice) -> bool:
    """Return whether the player is using another device on the slot of ``pad``, and not ``pad``."""
    is_inactive = any(each.sample.active_source not in (None, pad) for each in pad.evaluators)
    return is_inactive and not pad.is_in_use()


class Gamepad:
    """The outputs of one slot's pads. Get it from ``PlatformProcessor.gamepad``."""

    __slots__ = ("__weakref__", "_outputs", "_slot")

    def __init__(self, outputs: OutputController, slot: int) -> None:
        self._outputs, self._slot = outputs, slot

    def vibration(self, levels: MotorLevels) -> None:
        """Rumble for this tick. With several calls, each motor takes the strongest level."""
        self._outputs.declare_levels(self._slot, validate_type("levels", levels, MotorLevels))

    def set_light_color(self, color: LightColor) -> None:
        """Show a colour for this tick, in place of any entity's."""
        self._outputs.declared_colors[self._slot] = validate_type("color", color, LightColor)

    def add_trigger_effect(self, effect: TriggerEffect) -> None:
        """Apply an effect for this tick. With several, each trigger takes the strongest."""
        self._outputs.declare_effect(self._slot, validate_type("effect", effect, TriggerEffect))
