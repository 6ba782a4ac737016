"""Declares each slot's outputs from the components of the current world."""

from ecs_input.components.owner import Owner, OwnerSlot, get_owner_slot
from ecs_input.components.pad_outputs import LightColor, MotorLevels, TriggerEffect
from ecs_input.components.vibration_player import VibrationPlayer
from ecs_input.controls.duration import SECOND
from ecs_input.controls.slots import expand_slot
from ecs_input.systems.owned_components import list_owned_components
from ecs_input.systems.runtime import InputRuntime


def declare_levels(runtime: InputRuntime) -> None:
    """Advance each ``VibrationPlayer``, and declare its levels and each ``MotorLevels``."""
    if not runtime.clock.is_live:
        return
    tables = runtime.worlds.updater.tables
    records, dead_entities = tables.records, tables.dead_entities
    seconds, tick_rate, pass_id = runtime.clock.dt / SECOND, runtime.tick_rate, object()
    #: Entities that play one pattern for one owner share their levels, which are declared once.
    declarations: dict[tuple[int, OwnerSlot], MotorLevels] = {}
    last_levels = last_slot = None
    for component_type in (MotorLevels, VibrationPlayer):
        for entity in tables.entities_by_type.get(component_type, ()):
            record = records[entity]
            levels = player = record[component_type]
            if component_type is VibrationPlayer:
                if player._pass_id is not pass_id:  # one that entities share advances once
                    if not player._is_running:
                        continue
                    player._pass_id = pass_id
                    player._play_tick(tick_rate, seconds)
                levels = player._played_levels
            slot = record[Owner].slot if Owner in record else 0
            if (levels is not last_levels or slot is not last_slot) and entity not in dead_entities:
                last_levels, last_slot = levels, slot
                if (id(levels), slot) not in declarations:
                    get_owner_slot(entity, record.get(Owner), runtime.player_count)
                    declarations[id(levels), slot] = levels
    for (_, owner), levels in declarations.items():
        for slot in () if owner is None else expand_slot(owner, runtime.player_count):
            runtime.outputs.declare_levels(slot, levels)


def flush_effects(runtime: InputRuntime) -> None:
    """Send each slot's colour and trigger effects. Those from code come before an entity's."""
    outputs = runtime.outputs
    for color, slots in reversed(list_owned_components(LightColor, runtime.player_count)):
        for slot in slots:
            outputs.declared_colors.setdefault(slot, color)
    for effect, slots in list_owned_components(TriggerEffect, runtime.player_count):
        for slot in slots:
            outputs.declare_effect(slot, effect)
    if outputs.declared_colors or outputs.declared_effects or outputs.has_effects:
        outputs.flush_effects()
