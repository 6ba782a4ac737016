"""Declares each slot's outputs from the components of the current world."""

from esper import entity_exists, get_component, try_component

from ecs_input.components.motor_levels import MotorLevels
from ecs_input.components.owner import Owner, get_owner_slot
from ecs_input.components.pad_outputs import LightColor, TriggerEffect
from ecs_input.components.vibration_player import VibrationPlayer
from ecs_input.controls.duration import SECOND
from ecs_input.controls.slots import expand_slot
from ecs_input.systems.owned_components import list_owned_components
from ecs_input.systems.runtime import InputRuntime


def declare_levels(runtime: InputRuntime) -> None:
    """Advance each ``VibrationPlayer``, and declare its levels and each ``MotorLevels``."""
    if not runtime.clock.is_live:
        return
    seconds, player_count = runtime.clock.dt / SECOND, runtime.player_count
    players = [(entity, each) for entity, each in get_component(VibrationPlayer) if each.is_running]
    # A player that several entities share advances once.
    distinct_players = {player: None for _, player in players}
    played = {each: each.play_tick(runtime.tick_rate, seconds) for each in distinct_players}
    # Entities that play one pattern for one owner share their levels, which are declared once.
    declarations = {
        (id(levels), get_owner_slot(entity, try_component(entity, Owner), player_count)): levels
        for entity, levels in (*get_component(MotorLevels), *((e, played[p]) for e, p in players))
        if entity_exists(entity)
    }
    for (_, owner), levels in declarations.items():
        for slot in () if owner is None else expand_slot(owner, player_count):
            runtime.rumble.declare_levels(slot, levels)


def flush_effects(runtime: InputRuntime) -> None:
    """Send each slot's colour and trigger effects. Those from code come before an entity's."""
    outputs = runtime.rumble
    for color, slots in reversed(list_owned_components(LightColor, runtime.player_count)):
        for slot in slots:
            outputs.declared_colors.setdefault(slot, color)
    for effect, slots in list_owned_components(TriggerEffect, runtime.player_count):
        for slot in slots:
            outputs.declare_effect(slot, effect)
    if outputs.declared_colors or outputs.declared_effects or outputs.has_effects:
        outputs.flush_effects()
