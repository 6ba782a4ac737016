"""Keeps each tick's input until an ``InteractionProcessor`` has acted on it."""

from collections import deque
from collections.abc import Mapping
from typing import Final, NamedTuple

from ecs_input.components.interactable import Interactable
from ecs_input.interaction.steps import SlotTick, create_slot_tick
from ecs_input.state.clock import ClockSnapshot
from ecs_input.state.tick_observer import TickObserver
from ecs_input.systems.runtime import InputRuntime

#: A quarter of a second at 1,000 ticks a second.
_MAX_TICK_COUNT: Final = 256


class RecordedInput(NamedTuple):
    clock: ClockSnapshot
    #: By slot, for those whose input has changed or is down.
    slots: Mapping[int, SlotTick]
    #: The components that existed at the tick's presses, if it had any.
    components: Mapping[int, Interactable]
    is_picture_changed: bool


class TickQueue(TickObserver):
    """Keeps the current world's ticks for its processors, since ``run_tick`` runs none of them."""

    def __init__(self, runtime: InputRuntime) -> None:
        self._runtime = runtime
        #: The latest ticks with any input, each with its number; and the number of ticks so far.
        self.ticks: deque[tuple[int, RecordedInput]] = deque(maxlen=_MAX_TICK_COUNT)
        self.tick_count = 0
        #: The number of the last tick that did not continue the one before, as in another world.
        self.start_count = 0
        self._world = ""
        self._picture: object = None
        self._is_state_replaced = False

    def _handle_state_replaced(self) -> None:
        self._is_state_replaced = True

    def _observe_tick(self) -> None:
        self.tick_count += 1
        runtime = self._runtime
        world, mouse = runtime.worlds.updater.world, runtime.device_set.mouse
        if world != self._world or self._is_state_replaced:
            self._world, self._is_state_replaced, self.start_count = world, False, self.tick_count
            self.ticks.clear()
        changed_states = runtime.state._changed_states
        is_start = self.start_count == self.tick_count
        slots = {
            slot: create_slot_tick(s)
            for slot, s in enumerate(runtime.state._slot_states)
            if is_start or s.press_times or s in changed_states
        }
        if slots:
            old_picture, self._picture = self._picture, (mouse.picture_size, mouse.viewport)
            is_picture_changed = not is_start and old_picture != self._picture
            has_press = any(state.press_counts for state in changed_states)
            components = self._list_components() if has_press else {}
            tick = RecordedInput(
                runtime.clock.create_snapshot(), slots, components, is_picture_changed
            )
            self.ticks.append((self.tick_count, tick))

    _observe_resimulated_tick = _observe_tick

    def _list_components(self) -> dict[int, Interactable]:
        tables = self._runtime.worlds.updater.tables
        records, entities = tables.records, tables.entities_by_type.get(Interactable, ())
        return {entity: records[entity][Interactable] for entity in entities}


def get_tick_queue(runtime: InputRuntime) -> TickQueue:
    """Return the platform's one queue. From its creation on, a finger is told from the mouse."""
    for observer in runtime.observers:
        if isinstance(observer, TickQueue):
            return observer
    runtime.observers.add(queue := TickQueue(runtime))
    runtime.device_set.touch.has_finger_reader = True
    return queue
