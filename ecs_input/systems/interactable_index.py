"""Finds the ``Interactable`` entities that a slot can reach."""

from collections.abc import Iterator

from ecs_input.components.interactable import Interactable, invalid_interactables
from ecs_input.components.owner import Owner, get_owner_slot
from ecs_input.controls.area import Area, validate_area
from ecs_input.controls.slots import ANY, AnySlot
from ecs_input.controls.vec2 import Vec2, validate_vector
from ecs_input.interaction.navigation import Layout
from ecs_input.systems.esper_adapter import EntityTables


class InteractableIndex:
    """Reads one world's tables directly, since a game can change any component at any time."""

    def __init__(self, player_count: int) -> None:
        self.tables, self._player_count = EntityTables(), player_count
        self.tables.follow_current_world()
        self.minimum_layer: float = 0
        self._layout = Layout[int]({})
        self._layout_key: object = None

    def find_component(self, entity: int | None, slot: int | AnySlot) -> Interactable | None:
        """Return the entity's component if ``slot``, or with ``ANY`` some slot, can reach it."""
        record = None if entity is None else self.tables.records.get(entity)
        if entity is None or record is None or entity in self.tables.dead_entities:
            return None
        component: Interactable | None = record.get(Interactable)
        if component is None or not component.is_enabled or component.layer < self.minimum_layer:
            return None
        if Owner in record:
            owner = get_owner_slot(entity, record[Owner], self._player_count)
            if owner is None or not (owner is ANY or slot is ANY or owner == slot):
                return None
        return component

    def find_entity(
        self, cursor: Vec2, slot: int, excluded_entity: int | None = None
    ) -> int | None:
        """Return the entity under ``cursor``: that of the highest layer, and then the newest."""
        entities, records = self.tables.entities_by_type.get(Interactable, ()), self.tables.records
        hits, last_map = [], None
        x, y = point = tuple(cursor)
        for entity in entities:
            component = records[entity][Interactable]
            if component.map_cursor is not last_map and component.map_cursor != last_map:
                last_map = component.map_cursor  # one camera usually serves many entities
                x, y = point = tuple(convert_cursor(component, cursor))
            if (collide_point := component._collide_point) is not None:
                if collide_point(point):
                    hits.append(entity)
                continue
            try:
                left, top, width, height = component.area
                if top <= y < top + height and left <= x < left + width:
                    hits.append(entity)
            except TypeError, ValueError:
                get_area(entity, component)  # which words the error
                raise
        ranks = [
            (component.layer, entity)
            for entity in hits
            if entity != excluded_entity and (component := self.find_component(entity, slot))
        ]
        return max(ranks)[1] if ranks else None

    def get_layout(self, slot: int | AnySlot, wraps: bool) -> Layout[int]:
        """Return the entities that ``slot`` can focus, the oldest first."""
        components = dict(sorted(self._iterate_focusable(slot)))
        areas = {entity: get_area(entity, each) for entity, each in components.items()}
        sliders = {entity for entity, each in components.items() if each.on_adjust}
        if (areas, sliders, wraps) != self._layout_key:  # a layout keeps its reading order
            self._layout_key = areas, sliders, wraps
            self._layout = Layout(areas, sliders, wraps=wraps)
        return self._layout

    def validate_areas(self) -> None:
        records = self.tables.records
        for entity in self.tables.entities_by_type.get(Interactable, ()):
            component = records[entity][Interactable]
            if component in invalid_interactables and entity not in self.tables.dead_entities:
                get_area(entity, component)
                invalid_interactables.discard(component)  # it has been corrected in place

    def _iterate_focusable(self, slot: int | AnySlot) -> Iterator[tuple[int, Interactable]]:
        records = self.tables.records
        for entity in self.tables.entities_by_type.get(Interactable, ()):
            if records[entity][Interactable].is_focusable and (
                component := self.find_component(entity, slot)
            ):
                yield entity, component


def get_area(entity: int, component: Interactable) -> Area:
    return validate_area(f"the Interactable.area of entity {entity}", component.area)


def convert_cursor(component: Interactable, cursor: Vec2) -> Vec2:
    """Return ``cursor`` in the coordinates of the component's area."""
    if component.map_cursor is None:
        return cursor
    return validate_vector("the result of map_cursor", component.map_cursor(cursor))
