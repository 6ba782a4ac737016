"""Finds the components that belong to slots, and gives the touch screen its controls."""

from operator import itemgetter

import esper

from ecs_input.components.on_screen import OnScreenButton, OnScreenStick
from ecs_input.components.owner import Owner, get_owner_slot
from ecs_input.controls.slots import expand_slot
from ecs_input.devices.on_screen_pads import OnScreenControl
from ecs_input.devices.touch_screen import TouchScreen


def list_owned_components[T](component_type: type[T], player_count: int) -> list[tuple[T, range]]:
    """Return each component that has an owner, with its slots. The oldest entity comes first."""
    if not (pairs := esper.get_component(component_type)):
        return []
    owned = []
    for entity, component in sorted(pairs, key=itemgetter(0)):
        if esper.entity_exists(entity):
            owner = get_owner_slot(entity, esper.try_component(entity, Owner), player_count)
            if owner is not None:
                owned.append((component, expand_slot(owner, player_count)))
    return owned


def update_on_screen_controls(touch: TouchScreen, player_count: int) -> None:
    """Follow the current world. A button is above a stick, and a newer entity above an older."""
    owned: list[tuple[OnScreenStick | OnScreenButton, range]] = [
        *list_owned_components(OnScreenStick, player_count),
        *list_owned_components(OnScreenButton, player_count),
    ]
    # One finger is one press, so a control that belongs to every slot drives only the first.
    touch.set_controls([OnScreenControl(each, slots[0]) for each, slots in reversed(owned)])
