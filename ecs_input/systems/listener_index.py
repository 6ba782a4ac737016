"""Finds the listeners of an action in one world."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, Final, Self

from attrs import define, evolve

from ecs_input.components.listener import ActionListener, listener_registry
from ecs_input.components.owner import EntityRecord, Owner, OwnerSlot, get_owner_slot
from ecs_input.controls.actions import ActionId
from ecs_input.controls.slots import ANY
from ecs_input.systems.entity_pairing import pair_entities
from ecs_input.systems.esper_adapter import (
    NO_COMPONENTS,
    ComponentTracker,
    EntityTables,
)


@define(eq=False, weakref_slot=False)
class Subscription:
    """One listener on one entity, with the entity's owner at one moment. Treat it as immutable."""

    #: Identifies the entity and the type. A listener for one action sorts before a plain one.
    key: int
    entity: int
    listener_type: type[ActionListener]
    listener: ActionListener
    owner_component: Owner | None
    owner: OwnerSlot
    record: EntityRecord
    tables: EntityTables

    def is_present(self, has_same_owner: bool = False) -> bool:
        """Return whether the very same entity still has the very same listener.

        With ``has_same_owner``, the entity must also not have been handed over.
        """
        entity, record, tables = self.entity, self.record, self.tables
        if tables.records.get(entity) is not record or entity in tables.dead_entities:
            return False
        if (
            has_same_owner
            and (owner := record.get(Owner)) is not self.owner_component
            and (owner.slot if owner else 0) != self.owner
        ):
            return False
        return record.get(self.listener_type) is self.listener

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the world out of a pickled snapshot. A restore finds the entity by its id."""
        fields = self.key, self.entity, self.listener, self.owner
        return _create_absent_subscription, fields


def _create_absent_subscription(
    key: int, entity: int, listener: ActionListener, owner: OwnerSlot
) -> Subscription:
    return Subscription(key, entity, type(listener), listener, None, owner, {}, EntityTables())


type SubscriptionsByType = Mapping[type[ActionListener], dict[int, Subscription]]

NO_SUBSCRIPTIONS: Final[SubscriptionsByType] = {}
get_key: Final = attrgetter("key")


def select_entity(by_key: Mapping[int, Subscription], entity: int) -> list[Subscription]:
    """Return the subscriptions of ``entity`` in ``by_key``, in order."""
    return [by_key[key] for key in (2 * entity, 2 * entity + 1) if key in by_key]


class TypeIndex:
    """The subscriptions of one listener type. It indexes again only the entities that changed."""

    def __init__(
        self, listener_type: type[ActionListener], tables: EntityTables, player_count: int
    ) -> None:
        self.listener_type, self._tables, self._player_count = listener_type, tables, player_count
        self._tracker = ComponentTracker(listener_type)
        #: The entities that have yet to be indexed. One with a wrong ``Owner`` stays here.
        self._stale_entities: set[int] = set()
        self.by_entity: dict[int, Subscription] = {}
        self._by_slot: dict[int | None, list[Subscription]] = {}
        #: A number that changes with any subscription.
        self.revision = 0

    def update_subscriptions(self) -> None:
        if not (
            (changed_entities := self._tracker.find_changed_entities()) or self._stale_entities
        ):
            return
        self._stale_entities.update(changed_entities)
        self.revision, self._by_slot = self.revision + 1, {}
        for entity in self._stale_entities:
            self.by_entity.pop(entity, None)
            if entity in self._tracker.records:
                self.by_entity[entity] = self.create_subscription(entity)
        self._stale_entities.clear()

    def get_slot_subscriptions(self, slot: int | None) -> Sequence[Subscription]:
        """Return the subscriptions that followed ``slot`` at the last update, in order."""
        if slot not in self._by_slot:
            matches = [s for s in self.by_entity.values() if s.owner == slot or s.owner is ANY]
            self._by_slot[slot] = sorted(matches, key=get_key)
        return self._by_slot[slot]

    def create_subscription(self, entity: int) -> Subscription:
        listener_type, record = self.listener_type, self._tables.records[entity]
        key, owner = 2 * entity + (listener_type is ActionListener), record.get(Owner)
        slot = get_owner_slot(entity, owner, self._player_count)
        listener = record[listener_type]
        return Subscription(key, entity, listener_type, listener, owner, slot, record, self._tables)


class ListenerIndex:
    """Queries only the listener types that are asked for."""

    def __init__(self, tables: EntityTables, player_count: int) -> None:
        self._tables, self._player_count = tables, player_count
        self._type_indices: dict[type[ActionListener], TypeIndex] = {}

    def get_type_index(self, listener_type: type[ActionListener]) -> TypeIndex:
        if listener_type not in self._type_indices:
            index = TypeIndex(listener_type, self._tables, self._player_count)
            self._type_indices[listener_type] = index
        return self._type_indices[listener_type]

    def get_subscriptions(self, action_id: ActionId, slot: int | None) -> Sequence[Subscription]:
        """Return the listeners of ``action_id`` that follow ``slot``, in order of delivery."""
        subscriptions: Sequence[Subscription] = ()
        for listener_type in listener_registry.get_types(action_id):
            if listener_type in self._tables.entities_by_type:
                index = self.get_type_index(listener_type)
                index.update_subscriptions()
                more = index.get_slot_subscriptions(slot)
                subscriptions = (
                    sorted([*subscriptions, *more], key=get_key) if subscriptions else more
                )
        return subscriptions

    def find_subscriptions(
        self, entities: Collection[int], action_id: ActionId
    ) -> list[Subscription]:
        """Look up the listeners of ``action_id`` on ``entities``, with no query of the world."""
        records = self._tables.records
        return [
            self.get_type_index(listener_type).create_subscription(entity)
            for listener_type in listener_registry.get_types(action_id)
            for entity in entities
            if listener_type in records.get(entity, ())
        ]

    def copy_subscriptions(
        self, listener_types: Iterable[type[ActionListener]], is_current_world: bool
    ) -> SubscriptionsByType:
        indices = {each: self.get_type_index(each) for each in listener_types}
        for index in indices.values() if is_current_world else ():
            index.update_subscriptions()
        return {each: index.by_entity.copy() for each, index in indices.items()}

    def create_rebinder(self, saved: SubscriptionsByType) -> Callable[[Subscription], Subscription]:
        """Return a function that moves a ``saved`` subscription to its current listener.

        A rollback can have replaced the listener, or have created its entity again.
        """
        current = self.copy_subscriptions(saved, is_current_world=True)
        for listener_type, old in saved.items():
            new = current[listener_type]
            pairs = pair_entities(
                {e: (old[e].listener, old[e].owner) for e in old.keys() - new.keys()},
                {e: (new[e].listener, new[e].owner) for e in new.keys() - old.keys()},
            )
            new |= {old_entity: new[entity] for old_entity, entity in pairs.items()}

        def rebind_subscription(old: Subscription) -> Subscription:
            new = current.get(old.listener_type, NO_COMPONENTS).get(old.entity, old)
            if new.owner == old.owner:
                return new
            return evolve(new, owner=old.owner, owner_component=old.owner_component)

        return rebind_subscription
