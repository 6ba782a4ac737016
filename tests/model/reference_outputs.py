"""The model of what pads receive: motor levels, light colours and trigger effects."""

from itertools import pairwise

from ecs_input import LightColor, MotorLevels, Trigger, TriggerEffect
from tests.model.reference_entities import get_owner_slots


def check_outputs(game, is_focused):
    """Compare what each pad last received with the components of the world that ticked."""
    rig, entities = game.rig, game.list_entities(game.ticked) if is_focused else []
    entities.sort(key=lambda game_entity: game_entity.entity)
    for port, pad in game.pads.items():
        slot = game.get_pad_slot(port)
        owned = [each.components for each in entities if slot in get_owner_slots(each.owner)]
        levels, colors, effects = (
            [components[output_type] for components in owned if output_type in components]
            for output_type in (MotorLevels, LightColor, TriggerEffect)
        )
        strength = 0 if slot is None else game.profiles[slot].rumble_strength
        low, high = (
            round(strength * max((getattr(each, motor) for each in levels), default=0))
            for motor in ("low", "high")
        )
        expected = [MotorLevels(low, high)]
        # A pad that shares its slot is silent while it is unattended.
        is_shared = (
            slot in game.devices.keyboard_slots
            or game.was_touched
            or any(game.get_pad_slot(other) == slot for other in game.pads if other != port)
        )
        sent = [MotorLevels(), *rig.rumbles[pad][-2:]]
        _check_sent(sent, expected + [MotorLevels()] * is_shared, f"motors of pad {port}")
        sent = [None, *rig.light_colors[pad]]
        _check_sent(sent, colors[-1:] or [None], f"light of pad {port}")
        for trigger in Trigger:
            sent = [None, *(effect for each, effect in rig.trigger_effects[pad] if each is trigger)]
            _check_sent(
                [effect and (effect.strength, effect.start, effect.frequency) for effect in sent],
                _list_strongest_effects(effects, trigger, strength),
                f"{trigger} of pad {port}",
            )


def _list_strongest_effects(effects, trigger, rumble_strength):
    """Return (strength, start, frequency) of each effect that ties for strongest, or [None]."""
    effects = [effect for effect in effects if effect.trigger in (trigger, None)]
    maximum = max((effect.strength for effect in effects), default=0)
    if not maximum * rumble_strength:
        return [None]
    return [
        (maximum * rumble_strength, e.start, e.frequency) for e in effects if e.strength == maximum
    ]


def _check_sent(sent, allowed, output_name):
    assert sent[-1] in allowed, f"{output_name}: {sent[-1]} is not in {allowed}"
    assert all(old != new for old, new in pairwise(sent[-2:])), f"{output_name} received no change"
