"""What a player has besides the fighter: on-screen controls, a light bar and a stiff trigger."""

import esper

from ecs_input import (
    LightColor,
    OnScreenButton,
    OnScreenStick,
    Owner,
    PadButton,
    PadStick,
    Trigger,
    TriggerEffect,
)
from examples.arena.scenes.paint import SLOT_COLORS

TOUCH_CONTROLS = (
    OnScreenStick(PadStick.LEFT, (0, 0.45, 0.3, 0.55)),
    OnScreenStick(PadStick.RIGHT, (0.58, 0.45, 0.3, 0.55)),
    OnScreenButton(PadButton.TRIGGER_L, (0.89, 0.52, 0.09, 0.16)),
    OnScreenButton(PadButton.SHOULDER_R, (0.89, 0.72, 0.09, 0.16)),
    OnScreenButton(PadButton.START, (0.89, 0.12, 0.09, 0.1)),
)


def create_lights(player_count: int) -> None:
    """Only the current world's components count, so each scene declares these."""
    for slot in range(player_count):
        esper.create_entity(LightColor(*SLOT_COLORS[slot]), Owner(slot))


def create_match_controls(slot: int, is_on_touch_screen: bool) -> None:
    esper.create_entity(TriggerEffect.resistance(Trigger.LEFT, 0.6, start=0.1), Owner(slot))
    for control in TOUCH_CONTROLS if is_on_touch_screen else ():
        esper.create_entity(control, Owner(slot))
