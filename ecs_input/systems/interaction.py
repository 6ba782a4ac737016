"""Focuses, activates and drags the ``Interactable`` entities of a world."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from math import inf
from typing import Any, NamedTuple

import esper

from ecs_input.components.interactable import (
    Interactable,
    InteractionCallback,
    InteractionEvent,
    invalid_interactables,
)
from ecs_input.controls.action_edge import PRESS, ActionEdge
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.area import Area
from ecs_input.controls.gamepad import KEYBOARD_AND_MOUSE, TOUCH_DEVICE
from ecs_input.controls.slots import ANY, AnySlot, expand_slot, validate_slot
from ecs_input.controls.validation import format_value, validate_number
from ecs_input.controls.vec2 import Vec2
from ecs_input.interaction.pointer import PointerTracker, Press
from ecs_input.interaction.steps import StepRepeater
from ecs_input.state.tick_state import TickState
from ecs_input.systems.esper_adapter import RegistrationHook
from ecs_input.systems.interactable_index import (
    InteractableIndex,
    convert_cursor,
    get_area,
)
from ecs_input.systems.runtime import InputRuntime, Stage
from ecs_input.systems.stage_processor import find_processor, get_runtime
from ecs_input.systems.tick_queue import get_tick_queue


class _Target(NamedTuple):
    """The component tells the entity from one that reuses its id."""

    entity: int
    component: Interactable


class _Focus:
    """The entity that one slot, or with ``ANY`` every slot, has focused."""

    def __init__(self, index: InteractableIndex, slot: int | AnySlot) -> None:
        self._index, self._slot = index, slot
        self._entity: int | None = None
        #: Where that last was, so that the nearest can take over.
        self._area: Area | None = None
        self._component: Interactable | None = None

    def find_entity(self) -> int | None:
        """Return the focused entity or its successor. It is pure, since drawing calls it."""
        component = self._index.find_component(self._entity, self._slot)
        if component and component is self._component and component.is_focusable:
            return self._entity
        layout = self._index.get_layout(self._slot, wraps=False)
        return layout.find_first() if self._area is None else layout.find_nearest(self._area)

    def set_entity(self, entity: int | None) -> None:
        record = self._index.tables.records.get(entity or 0, {})
        self._entity, self._component = entity, record.get(Interactable)
        self._area = get_area(entity, self._component) if entity and self._component else None


class _SlotInteraction:
    """What one slot is doing in one world. It is the client of its own ``PointerTracker``."""

    def __init__(
        self, world: _WorldInteraction, state: TickState, focus: _Focus, navigate: Action
    ) -> None:
        self._world, self._index, self.state, self.focus = world, world.index, state, focus
        self.slot = state.slot or 0
        self.tracker = PointerTracker(self)
        self.repeater = StepRepeater({navigate: None})
        #: The press's origin in the area's coordinates, since a camera can move during a drag.
        self._mapped_origin = Vec2(0, 0)
        #: This tick's last hit test: its cursor and its result.
        self.last_hit: tuple[Vec2, int | None] | None = None

    def find_hovered_entity(self) -> int | None:
        pointer = self.state.pointer
        has_lifted = self.state.device == TOUCH_DEVICE and not pointer.held_buttons
        if not pointer.is_on_screen or has_lifted:
            return None
        cursor, entity = self.last_hit or (None, None)
        if cursor != pointer.cursor or (
            entity and not self._index.find_component(entity, self.slot)
        ):
            entity = target.entity if (target := self.find_target(pointer.cursor)) else None
        return entity

    def is_reachable(self, target: _Target) -> bool:
        return self._index.find_component(target.entity, self.slot) is target.component

    def reaches_focus(self) -> bool:
        return self._index.find_component(self.focus.find_entity(), self.slot) is not None

    def is_pointing(self, click: ActionEdge) -> bool:
        """Return whether the player means what the cursor is on, and not what has the focus."""
        if (
            not self.state.pointer.is_on_screen
            or (target := self.find_target(click.cursor)) is None
        ):
            return False
        return (
            self.tracker.is_leading
            or bool(self.state.pointer.cursor_delta)
            or self.focus.find_entity() in (None, target.entity)
        )

    def confirm_focus(self, edge: ActionEdge) -> None:
        entity = self.focus.find_entity()
        if entity is not None and (component := self._index.find_component(entity, self.slot)):
            target = _Target(entity, component)
            if self._world.is_available(target):
                self._send_event(component.on_activate, target, edge.cursor)

    def take_step(self, step: ActionEdge, wraps: bool) -> None:
        if (entity := self.focus.find_entity()) is None:
            return
        self._world.mark_resting(self.focus)
        component = self._index.find_component(entity, self.slot)
        if component and component.on_adjust and step.vector.x:
            self._send_event(
                component.on_adjust,
                _Target(entity, component),
                step.cursor,
                step=int(step.vector.x),
            )
            return
        layout = self._index.get_layout(self.slot, wraps)
        if component:
            self.focus.set_entity(layout.find_neighbor(entity, step.vector))
        else:  # a shared focus is on another player's entity
            area = get_area(entity, self._index.tables.records[entity][Interactable])
            self.focus.set_entity(layout.find_nearest(area) or entity)

    def find_target(self, cursor: Vec2) -> _Target | None:
        self.last_hit = _, entity = cursor, self._index.find_entity(cursor, self.slot)
        component = self._index.find_component(entity, self.slot)
        return _Target(entity, component) if entity is not None and component else None

    def handle_hover(self, target: _Target) -> None:
        if target.component.is_focusable:
            self.focus.set_entity(target.entity)

    def handle_press(self, press: Press[_Target]) -> None:
        self._mapped_origin = convert_cursor(press.target.component, press.origin)
        if not self._world.is_available(press.target):
            self.tracker.press = None

    def handle_click(self, press: Press[_Target]) -> None:
        self._send_event(press.target.component.on_activate, press.target, press.cursor, press)

    def can_drag(self, press: Press[_Target]) -> bool:
        component = press.target.component
        if not (component.on_drag or component.on_drop):
            return False
        for other in self._world.slots:  # whoever drags first has it
            if (
                other is not self
                and other.tracker.press
                and other.tracker.press.target == press.target
            ):
                other.tracker.press = None
        return True

    def handle_drag(self, press: Press[_Target]) -> None:
        if self.is_reachable(press.target):
            self._send_event(press.target.component.on_drag, press.target, press.cursor, press)

    def handle_drop(self, press: Press[_Target], is_cancelled: bool) -> None:
        entity, component = target = press.target
        tables = self._index.tables
        if (
            entity in tables.dead_entities
            or tables.records.get(entity, {}).get(Interactable) is not component
        ):
            return
        is_cancelled = is_cancelled or not self.is_reachable(target)
        is_over_picture = (
            self.state.pointer.is_on_screen or press.cursor != self.state.pointer.cursor
        )
        drop_entity = None
        if is_over_picture and not is_cancelled:
            drop_entity = self._index.find_entity(press.cursor, self.slot, entity)
        self._send_event(
            component.on_drop,
            target,
            press.cursor,
            press,
            drop_entity=drop_entity,
            cancelled=is_cancelled,
        )

    def _send_event(
        self,
        callback: InteractionCallback | None,
        target: _Target,
        cursor: Vec2,
        press: Press[_Target] | None = None,
        **fields: Any,
    ) -> None:
        if callback is None or esper.current_world != self._world.name:
            return
        cursor = convert_cursor(target.component, cursor)
        offset = cursor - (self._mapped_origin if press else cursor)
        try:
            callback(target.entity, InteractionEvent(self.slot, cursor, offset, **fields))
        except BaseException as error:
            error.add_note(f"while calling a callback of entity {target.entity}'s Interactable")
            self.tracker.press = None
            raise
        finally:
            self._world.forget_hits()


class _WorldInteraction:
    """The focus and the presses in one world."""

    def __init__(self, runtime: InputRuntime, navigate: Action, shares_focus: bool) -> None:
        runtime.device_set.touch.navigation_ids.add(get_action_id(navigate))
        self.name, self.runtime = esper.current_world, runtime
        self.index = index = InteractableIndex(runtime.player_count)
        self.queue = get_tick_queue(runtime)
        #: The ``tick_count`` of the last tick that was acted on.
        self.tick_count = self.queue.tick_count
        #: The components that existed at the presses of the tick that is being acted on.
        self.components: Mapping[int, Interactable] = {}
        #: False until the first tick, if the mouse had reported no position by now.
        self.is_mouse_resting = runtime.device_set.mouse.position is not None
        shared_focus = _Focus(index, ANY)
        self.slots = [
            _SlotInteraction(
                self, state, shared_focus if shares_focus else _Focus(index, slot), navigate
            )
            for slot, state in enumerate(runtime.state._slot_states)
        ]
        self.focuses = list(dict.fromkeys(each.focus for each in self.slots))

    def is_available(self, target: _Target) -> bool:
        """Return whether ``target`` existed before this tick's presses, and is not dragged."""
        presses = (each.tracker.press for each in self.slots)
        is_dragged = any(
            press and press.is_dragging and press.target == target for press in presses
        )
        return self.components.get(target.entity) is target.component and not is_dragged

    def mark_resting(self, focus: _Focus) -> None:
        """Note that something other than a pointer has set ``focus``."""
        for each in self.slots:
            if each.focus is focus:
                each.tracker.mark_resting()

    def forget_hits(self) -> None:
        for each in self.slots:
            each.last_hit = None

    def update_focuses(self) -> None:
        for focus in self.focuses if Interactable in self.index.tables.entities_by_type else ():
            if (entity := focus.find_entity()) is not None:
                focus.set_entity(entity)


class InteractionProcessor(RegistrationHook):
    """Lets players focus, activate and drag each ``Interactable``, with any device.

    For example::

        Menu = Enum("Menu", "NAVIGATE CONFIRM BACK")
        resource(Bindings).push(Context("menu", presets.create_menu_map(*Menu), modal=True))
        esper.add_processor(InteractionProcessor(Menu.NAVIGATE, Menu.CONFIRM))

    Args:
        navigate: The action whose vector moves the focus.
        confirm: The action that activates the focused entity.
        click: The action that activates and drags what the cursor is on; with None, nothing does.
        shares_focus: Whether all slots move one focus, or each has its own.
        wraps: Whether a step past the end of a row or column leads to its start.
    """

    def __init__(
        self,
        navigate: Action,
        confirm: Action,
        click: Action | None = None,
        *,
        shares_focus: bool = True,
        wraps: bool = True,
    ) -> None:
        self._navigate, self._confirm_id = navigate, get_action_id(confirm)
        self._navigate_id = get_action_id(navigate)
        self._click_id = None if click is None else get_action_id(click)
        self._shares_focus, self._wraps = shares_focus, wraps
        self._minimum_layer: float = -inf
        self._worlds: dict[str, _WorldInteraction] = {}

    @property
    def minimum_layer(self) -> float:
        """Entities of a lower ``layer`` are inert, as behind a dialog. At first, none is."""
        return self._minimum_layer

    @minimum_layer.setter
    def minimum_layer(self, layer: float) -> None:
        self._minimum_layer = layer if layer == -inf else validate_number("minimum_layer", layer)
        for world in self._worlds.values():
            world.index.minimum_layer = layer
            world.forget_hits()

    def get_focused_entity(self, slot: int = 0) -> int | None:
        """Return the entity that ``confirm`` on ``slot`` activates, or None if there is none."""
        return self._get_slot(slot).focus.find_entity()

    def get_hovered_entity(self, slot: int = 0) -> int | None:
        """Return the entity under the cursor of ``slot``, or None. A lifted finger is on none."""
        return self._get_slot(slot).find_hovered_entity()

    def get_pressed_entity(self, slot: int = 0) -> int | None:
        """Return the entity that ``slot`` is clicking or dragging, or None."""
        interaction = self._get_slot(slot)
        press = interaction.tracker.press
        return press.target.entity if press and interaction.is_reachable(press.target) else None

    def set_focused_entity(self, entity: int | None, slot: int | AnySlot = ANY) -> None:
        """Move the focus of ``slot``. If it cannot stay there, it goes on to the nearest entity.

        Args:
            entity: An entity with an ``Interactable``; or None for the one nearest the top left.
            slot: A slot's number, or ``ANY`` for all.
        """
        world = self._get_world()
        if entity is not None and Interactable not in world.index.tables.records.get(entity, ()):
            raise ValueError(
                f"entity {format_value(entity)} has no Interactable, so cannot be focused"
            )
        for number in expand_slot(slot, len(world.slots)):
            world.slots[number].focus.set_entity(entity)
            world.mark_resting(world.slots[number].focus)

    def process(self, *args: object, **kwargs: object) -> None:
        """Act on this tick's input. Only esper calls this."""
        world = self._get_world()
        queue, errors = world.queue, list[Exception]()
        if invalid_interactables:
            world.index.validate_areas()
        world.forget_hits()
        while world.tick_count < queue.tick_count and world.name == esper.current_world:
            for call in self._list_next_calls(world):
                try:
                    call()
                except Exception as error:  # raised now, it would lose the other players' input
                    errors.append(error)
        world.update_focuses()
        if errors:
            raise errors[0]

    def _list_next_calls(self, world: _WorldInteraction) -> list[Callable[[], None]]:
        """Take the next tick with any input, and return what the slots did in it, in order."""
        queue, calls = world.queue, list[Callable[[], None]]()
        if world.tick_count < queue.start_count:
            for each in world.slots:
                each.repeater.reset()
                each.tracker.reset(world.is_mouse_resting or world.runtime.is_replaying)
                calls.append(each.tracker.cancel_press)
            world.is_mouse_resting = True
        unseen_ticks = [*takewhile(lambda item: item[0] > world.tick_count, reversed(queue.ticks))]
        world.tick_count, tick = unseen_ticks[-1] if unseen_ticks else (queue.tick_count, None)
        for each in world.slots:
            if each.tracker.press and not each.is_reachable(each.tracker.press.target):
                calls.append(each.tracker.cancel_press)
        if tick is None:
            return calls
        world.components, last_calls = tick.components, list[Callable[[], None]]()
        edges: list[tuple[ActionEdge, _SlotInteraction]] = []
        for slot, state in tick.slots.items():
            each = world.slots[slot]
            each.tracker.begin_tick(state.pointer, tick.is_picture_changed)
            if state.edges or self._navigate_id in state.held_ids:
                steps = each.repeater.list_steps(state, tick.clock)
                edges += ((edge, each) for edge in (*steps, *self._select_edges(each, state.edges)))
            last_calls.append(partial(each.tracker.end_tick, self._click_id in state.held_ids))
        if edges:
            edges.sort(key=lambda item: item[0].order)
            calls += (partial(self._handle_edge, *item) for item in self._omit_shared_keys(edges))
        return calls + last_calls

    def _select_edges(
        self, interaction: _SlotInteraction, edges: Sequence[ActionEdge]
    ) -> list[ActionEdge]:
        """Return the clicks and confirms. One control for both does only one: whichever led."""
        clicks = [edge for edge in edges if edge.action_id == self._click_id]
        confirms = [e for e in edges if e.action_id == self._confirm_id and e.kind is PRESS]
        for click in [edge for edge in clicks if edge.kind is PRESS]:
            for confirm in confirms:
                if abs(confirm.order - click.order) == 1 and confirm.device == click.device:
                    is_pointing = interaction.is_pointing(click)
                    (confirms if is_pointing else clicks).remove(confirm if is_pointing else click)
                    break
        return [*clicks, *confirms]

    def _omit_shared_keys(
        self, edges: list[tuple[ActionEdge, _SlotInteraction]]
    ) -> list[tuple[ActionEdge, _SlotInteraction]]:
        """Slots that share the keyboard each get a key, which must move a shared focus once."""
        first_slots: dict[object, int] = {}
        return [
            (edge, each)
            for edge, each in edges
            if not self._shares_focus
            or edge.device != KEYBOARD_AND_MOUSE
            or not each.reaches_focus()
            or first_slots.setdefault((edge.action_id, edge.kind, edge.vector), each.slot)
            == each.slot
        ]

    def _handle_edge(self, edge: ActionEdge, interaction: _SlotInteraction) -> None:
        if edge.action_id == self._click_id:
            interaction.tracker.handle_edge(edge)
            return
        interaction.tracker.move_cursor(edge.cursor)
        if edge.action_id == self._confirm_id:
            interaction.confirm_focus(edge)
        else:
            interaction.take_step(edge, self._wraps)

    def _handle_registration(self) -> None:
        if find_processor(Stage.PLATFORM):
            world = self._get_world()
            world.tick_count = world.queue.tick_count  # the presses before this are not its own

    def _get_slot(self, slot: int) -> _SlotInteraction:
        slots = self._get_world().slots
        return slots[validate_slot(slot, len(slots))]

    def _get_world(self) -> _WorldInteraction:
        world = self._worlds.get(esper.current_world)
        is_current = world is not None and world.index.tables.is_current()
        if world and is_current and world.runtime.is_open:
            return world
        runtime = get_runtime("an InteractionProcessor")
        if world is None or not is_current or world.runtime is not runtime:
            names = esper.list_worlds()
            self._worlds = {name: each for name, each in self._worlds.items() if name in names}
            world = self._worlds[esper.current_world] = _WorldInteraction(
                runtime, self._navigate, self._shares_focus
            )
            world.index.minimum_layer = self._minimum_layer
        return world
