"""Finds the listeners of an action in one world."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Final

from attrs import define, evolve
from esper import add_component, entity_exists, get_component, try_component

from ecs_input.components.listener import ActionListener, listener_registry
from ecs_input.components.owner import Owner, OwnerSlot, get_owner_slot
from ecs_input.controls.actions import ActionId
from ecs_input.controls.slots import ANY
from ecs_input.systems.entity_pairing import pair_entities
from ecs_input.systems.esper_adapter import NO_COMPONENTS, ComponentTracker, find_changed_entities


class ListenerMarker:
    """An empty component that tells an entity from one that reuses its id after a clear."""

    __slots__ = ()


@define(eq=False, weakref_slot=False)
class Subscription:
    """One listener on one entity, with the entity's owner at one moment. Treat it as immutable."""

    #: Identifies the entity and the type. A listener for one action sorts before a plain one.
    key: int
    entity: int
    listener_type: type[ActionListener]
    listener: ActionListener
    marker: ListenerMarker
    owner_component: Owner | None
    owner: OwnerSlot

    def is_present(self, has_same_owner: bool = False) -> bool:
        """Return whether the very same entity still has the very same listener.

        With ``has_same_owner``, the entity must also not have been handed over.
        """
        entity = self.entity
        if not entity_exists(entity) or try_component(entity, ListenerMarker) is not self.marker:
            return False
        if (
            has_same_owner
            and (owner := try_component(entity, Owner)) is not self.owner_component
            and (owner.slot if owner else 0) != self.owner
        ):
            return False
        return try_component(entity, self.listener_type) is self.listener


type SubscriptionsByType = Mapping[type[ActionListener], dict[int, Subscription]]

NO_SUBSCRIPTIONS: Final[SubscriptionsByType] = {}
get_key: Final = attrgetter("key")


def get_subscription_key(entity: int, listener_type: type[ActionListener]) -> int:
    return 2 * entity + (listener_type is ActionListener)


def list_entity_keys(entities: Iterable[int]) -> list[int]:
    """Return every possible ``Subscription.key`` of ``entities``."""
    return [key for entity in entities for key in (2 * entity, 2 * entity + 1)]


class TypeIndex:
    """The subscriptions of one listener type. It indexes again only the entities that changed."""

    __slots__ = (
        "_by_slot",
        "_listeners",
        "_owners",
        "_player_count",
        "_tracker",
        "by_entity",
        "listener_type",
        "revision",
    )

    def __init__(self, listener_type: type[ActionListener], player_count: int) -> None:
        self.listener_type, self._player_count = listener_type, player_count
        self._tracker = ComponentTracker(listener_type)
        #: The components that the subscriptions were made from.
        self._listeners: Mapping[int, ActionListener] = NO_COMPONENTS
        self._owners: Mapping[int, Owner | None] = NO_COMPONENTS
        self.by_entity: dict[int, Subscription] = {}
        self._by_slot: dict[int | None, list[Subscription]] = {}
        #: A number that changes with any subscription.
        self.revision = 0

    def update_subscriptions(self) -> None:
        is_queried = self._tracker.update_components()
        listeners, owners = self._tracker.components, self._tracker.owners
        if owners is not self._owners:  # they change with the listeners too
            changed_entities = find_changed_entities(self._listeners, listeners)
            changed_entities |= find_changed_entities(self._owners, owners)
            self._index_entities(changed_entities, listeners)
            self._listeners, self._owners = listeners, owners
        if is_queried and self.by_entity:
            # ``clear_database`` removes every marker, so the oldest stands for all.
            oldest = next(iter(self.by_entity.values()))
            if try_component(oldest.entity, ListenerMarker) is not oldest.marker:
                self._index_entities(listeners, listeners)

    def get_slot_subscriptions(self, slot: int | None) -> Sequence[Subscription]:
        """Return the subscriptions that followed ``slot`` at the last update, in order."""
        if slot not in self._by_slot:
            matches = [s for s in self.by_entity.values() if s.owner == slot or s.owner is ANY]
            self._by_slot[slot] = sorted(matches, key=get_key)
        return self._by_slot[slot]

    def find_subscription(self, entity: int) -> Subscription | None:
        """Look up the listener on ``entity`` as it is now, with no query of the world."""
        listener = try_component(entity, self.listener_type) if entity_exists(entity) else None
        return None if listener is None else self._create_subscription(entity, listener)

    def _create_subscription(self, entity: int, listener: ActionListener) -> Subscription:
        if (marker := try_component(entity, ListenerMarker)) is None:
            add_component(entity, marker := ListenerMarker())
        listener_type, owner = self.listener_type, try_component(entity, Owner)
        key = get_subscription_key(entity, listener_type)
        slot = get_owner_slot(entity, owner, self._player_count)
        return Subscription(key, entity, listener_type, listener, marker, owner, slot)

    def _index_entities(
        self, entities: Collection[int], listeners: Mapping[int, ActionListener]
    ) -> None:
        if entities:
            self.revision, self._by_slot = self.revision + 1, {}
        for entity in entities:
            self.by_entity.pop(entity, None)
            if entity in listeners:
                self.by_entity[entity] = self._create_subscription(entity, listeners[entity])


class ListenerIndex:
    """Queries only the listener types that are asked for."""

    def __init__(self, player_count: int) -> None:
        self._player_count = player_count
        self._type_indices: dict[type[ActionListener], TypeIndex] = {}

    def get_type_index(self, listener_type: type[ActionListener]) -> TypeIndex:
        if listener_type not in self._type_indices:
            self._type_indices[listener_type] = TypeIndex(listener_type, self._player_count)
        return self._type_indices[listener_type]

    def get_subscriptions(self, action_id: ActionId, slot: int | None) -> Sequence[Subscription]:
        """Return the listeners of ``action_id`` that follow ``slot``, in order of delivery."""
        subscriptions: Sequence[Subscription] = ()
        for listener_type in filter(get_component, listener_registry.get_types(action_id)):
            index = self.get_type_index(listener_type)
            index.update_subscriptions()
            more = index.get_slot_subscriptions(slot)
            subscriptions = sorted([*subscriptions, *more], key=get_key) if subscriptions else more
        return subscriptions

    def find_subscriptions(
        self, entities: Iterable[int], action_id: ActionId
    ) -> list[Subscription]:
        """Look up the listeners of ``action_id`` on ``entities``, with no query of the world."""
        indices = list(map(self.get_type_index, listener_registry.get_types(action_id)))
        return [
            s for entity in entities for index in indices if (s := index.find_subscription(entity))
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
