"""Gives each slot the ``VirtualCursor`` that its entities declare."""

from ecs_input.components.virtual_cursor import VirtualCursor
from ecs_input.controls.actions import get_action_id
from ecs_input.systems.owned_components import list_owned_components
from ecs_input.systems.runtime import InputRuntime


def update_virtual_cursors(runtime: InputRuntime) -> None:
    """Follow the current world's components. Of several for one slot, the lowest id counts."""
    components = list_owned_components(VirtualCursor, runtime.player_count)
    if not (components or runtime.has_virtual_cursors):
        return
    runtime.has_virtual_cursors = bool(components)
    cursors = {slot: cursor for cursor, slots in reversed(components) for slot in slots}
    size = runtime.device_set.mouse.get_cursor_bounds()
    for slot, sample in enumerate(runtime.sample._slot_samples):
        if slot in cursors:
            driver = sample.cursor_driver
            settings = get_action_id(cursors[slot].action), cursors[slot].speed, size
            has_changed = settings != (driver.action_id, driver.speed, driver.size)
            if has_changed or not sample.has_virtual_cursor:
                driver.action_id, driver.speed, driver.size = settings
                sample.has_virtual_cursor = True
                sample.mark_dirty()
        elif sample.has_virtual_cursor:
            sample.has_virtual_cursor = False
            sample.mark_dirty()
