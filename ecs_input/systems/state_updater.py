"""Advances the ``ActionState`` components of one world."""

from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter
from typing import Final, NamedTuple

import esper

from ecs_input.components.action_state import ActionState
from ecs_input.components.owner import Owner, OwnerSlot, get_owner_slot
from ecs_input.components.owner_link import ActionSnapshot, LinkStatus, OwnerLink, SharedSnapshots
from ecs_input.controls.slots import ANY
from ecs_input.state.input_state import InputState
from ecs_input.state.tick_observer import SnapshotReference
from ecs_input.systems.entity_pairing import pair_entities
from ecs_input.systems.esper_adapter import (
    NO_COMPONENTS,
    ComponentTracker,
    EntityTables,
)

_NEW_STATE: Final = ActionState().snapshot()
_get_edges: Final = attrgetter("reader._tick_state.edges")


class SavedState(NamedTuple):
    entity: int
    #: The slot in the entity's ``Owner``, which the state may have yet to follow.
    owner: OwnerSlot
    link: SnapshotReference[OwnerLink]
    snapshot: ActionSnapshot


class _Receivers(NamedTuple):
    own_event_entities: Sequence[int] = ()
    shared_event_entities: Sequence[int] = ()


_NO_RECEIVERS: Final = _Receivers()


class ActionStateUpdater:
    """Looks only at the entities that changed, and advances only the states with new input."""

    def __init__(self, world: str, input_state: InputState) -> None:
        self.world, self.input_state = world, input_state
        self.tables = EntityTables()
        self._tracker = ComponentTracker(ActionState)
        #: The components as of the last tick.
        self.states: dict[int, ActionState] = {}
        self._owners: dict[int, Owner | None] = {}
        self._entities_by_link: dict[OwnerLink, list[int]] = {}
        self.scheduled_links: dict[OwnerLink, None] = {}
        self.unattached_links: dict[OwnerLink, None] = {}
        self.modified_links: dict[OwnerLink, None] = {}
        #: The links that have a merger and an owner.
        self._owned_links: dict[OwnerLink, None] = {}
        #: The entities whose listeners receive their own state's events, and not their slot's.
        #: It is replaced and never modified, since queued events refer to it.
        self.own_event_entities: Mapping[int, OwnerLink] = NO_COMPONENTS
        #: The entities that share a state which code drives, but have another owner than it does.
        #: Their listeners receive both its presses and their own slot's events.
        self.shared_event_entities: Mapping[int, OwnerLink] = NO_COMPONENTS
        self.receiver_revision = 0
        self._receivers_by_link: dict[OwnerLink, _Receivers] = {}
        #: Whether the next tick has work to do even if the world has no ``ActionState``.
        self.is_outdated = False
        #: The states of the last restore, for entities that the game creates again.
        self._missing_states: Sequence[SavedState] = ()
        #: The links whose merger made the current tick.
        self.advanced_links: Collection[OwnerLink] = ()

    def get_current_owner(self, link: OwnerLink) -> OwnerSlot:
        is_present = esper.current_world == self.world and link in self._entities_by_link
        if not is_present or not esper.entity_exists(link.entity):
            return link.writer_owner
        if esper.try_component(link.entity, ActionState) is not link.reader:
            return link.writer_owner
        owner = esper.try_component(link.entity, Owner)
        if owner == link.owner_component:
            link.owner_component = owner  # an equal instance has replaced it
        return owner.slot if owner else 0

    def record_handover(self, entity: int) -> None:
        """Have the state of ``entity`` see the new owner that its listeners have seen.

        Otherwise it would miss one that is replaced by the old owner before the next tick.
        """
        if (state := esper.try_component(entity, ActionState)) is not None:
            link = state._link
            if link.updater is self and self.get_current_owner(link) != link.owner:
                link.mark_returning()
                self.unattached_links[link] = None

    def advance_tick(self) -> None:
        """Make the tick of the slots, and of every ``ActionState`` in this world."""
        self._attach_links()
        self.input_state._advance_tick()
        self._advance_links()

    def _attach_links(self) -> None:
        """Follow the changes to entities, just before a tick."""
        if esper.current_world != self.world:
            return  # an earlier processor switched worlds in the middle of this tick
        self.list_states()
        self.is_outdated = False
        if self._missing_states:
            self._restore_missing_states()
        if not self.unattached_links:
            return
        for link in list(self.unattached_links):
            if entities := self._entities_by_link.get(link):
                link.entities, link.entity = tuple(sorted(entities)), min(entities)
                link.record = self._tracker.records[link.entity]
                link.owner_component = owner = self._owners.get(link.entity)
                player_count = len(self.input_state._slot_states)
                link.attach_to_world(self, get_owner_slot(link.entity, owner, player_count))
            elif link.updater is self:
                link.detach_from_world()
            if link.merger:
                self.modified_links[link] = None
            del self.unattached_links[link]

    def _advance_links(self) -> None:
        """Make the tick of each merger that has input, after the slots have made theirs."""
        if not (self.scheduled_links or self._owned_links or self.modified_links):
            self.advanced_links = ()
            return
        if self.modified_links:
            self._index_modified_links()
        due_links, self.scheduled_links = self.scheduled_links, {}
        if self._owned_links and (changed_states := self.input_state._changed_states):
            changed_owners = {ANY, *(state.slot for state in changed_states)}
            due_links |= {link: None for link in self._owned_links if link.owner in changed_owners}
        self.advanced_links = due_links
        for link in due_links:
            if (merger := link.merger) is not None:
                try:
                    if merger.advance_tick(link.owner_states, link.owner_view):
                        self.scheduled_links[link] = None
                except Exception as error:
                    clock, self.scheduled_links[link] = self.input_state._clock, None
                    clock.error = clock.error or error
                if not merger.is_driven:
                    link.follow_owner_if_equal(merger)
        if self.modified_links:
            self._index_modified_links()

    def list_links_with_edges(self) -> list[OwnerLink]:
        """Return the links whose listeners have edges to receive, in order of entity."""
        # A link with edges is scheduled, since the next tick must clear them.
        links = filter(
            self._receivers_by_link.__contains__, filter(_get_edges, self.scheduled_links)
        )
        return sorted(links, key=attrgetter("entity"))

    def leave_world(self) -> None:
        """Detach every link, because the platform has gone to another world."""
        for link in self._entities_by_link:
            if link.updater is self:
                link.detach_from_world()
            elif link.updater is None:  # it has been restored, and has had no tick since
                link.mark_returning()
        self.unattached_links.update(dict.fromkeys(self._entities_by_link))
        self._missing_states = ()

    def list_states(self) -> Mapping[int, ActionState]:
        """Return the world's states; if it is not the current world, as last seen."""
        if esper.current_world == self.world:
            for entity in self._tracker.find_changed_entities():
                self._record_change(entity)
        return self.states

    def get_owner_slot(self, entity: int) -> OwnerSlot:
        """Return the owner of an entity in the last result of ``list_states``."""
        return owner.slot if (owner := self._owners.get(entity)) else 0

    def create_snapshot(self) -> list[SavedState]:
        shared: SharedSnapshots = {}
        links = ((entity, state._link) for entity, state in self.list_states().items())
        return [
            SavedState(
                e, self.get_owner_slot(e), SnapshotReference(link), link.create_snapshot(shared)
            )
            for e, link in links
        ]

    def restore_snapshot(self, saved_states: Sequence[SavedState], *, is_rebuilt: bool) -> None:
        """Restore each saved state, wherever it is now, and reset the others that had a tick."""
        snapshots = {link: each.snapshot for each in saved_states if (link := each.link())}
        for link in self._entities_by_link:
            if link not in snapshots and link.updater is self:
                snapshots[link] = _NEW_STATE
        for link, snapshot in snapshots.items():
            own = link.own_snapshot
            is_own_current = own is not None and own._now == self.input_state._clock.now
            link.restore_snapshot(own if own and is_own_current else snapshot)
        self._missing_states, self.is_outdated = saved_states if is_rebuilt else (), True

    def _restore_missing_states(self) -> None:
        """Give each saved state that has left the world to an unused one that has replaced it."""
        saved_states, self._missing_states = self._missing_states, ()
        missing = {s.entity: s for s in saved_states if s.link() not in self._entities_by_link}
        saved_links = {each.link() for each in saved_states} if missing else ()
        created = {
            entity: link
            for link in (self.unattached_links if missing else ())
            if link.status is LinkStatus.NEW and link not in saved_links
            for entity in self._entities_by_link.get(link, ())
        }
        pairs = pair_entities(
            {entity: (entity, each.owner) for entity, each in missing.items()},
            {entity: (entity, self.get_owner_slot(entity)) for entity in created},
        )
        for old_entity, entity in pairs.items():
            if not (link := created[entity]).merger or not link.merger.is_driven:
                link.restore_snapshot(missing[old_entity].snapshot)

    def _record_change(self, entity: int) -> None:
        record, entities_by_link = self._tracker.records.get(entity), self._entities_by_link
        old_state, self.is_outdated = self.states.pop(entity, None), True
        self._owners.pop(entity, None)
        if old_state:
            entities_by_link[link := old_state._link].remove(entity)
            if not entities_by_link[link]:
                del entities_by_link[link]
            self.unattached_links[link] = self.modified_links[link] = None
        if record:
            self.states[entity], self._owners[entity] = record[ActionState], record.get(Owner)
            link = record[ActionState]._link
            entities_by_link.setdefault(link, []).append(entity)
            self.unattached_links[link] = None

    def _index_modified_links(self) -> None:
        links, self.modified_links = self.modified_links, {}
        receivers_by_link, changes = self._receivers_by_link, {}
        for link in links:
            is_merged = link.merger is not None and link.active_updater is self
            if is_merged and link.owner is not None:
                self._owned_links[link] = None
            else:
                self._owned_links.pop(link, None)
            has_events = is_merged and link.has_own_events
            receivers = self._list_receivers(link) if has_events else _NO_RECEIVERS
            if receivers != receivers_by_link.get(link, _NO_RECEIVERS):
                changes[link] = receivers
        if changes:
            own_event_entities, shared_event_entities = (
                dict(self.own_event_entities),
                dict(self.shared_event_entities),
            )
            for link in changes:
                old = receivers_by_link.pop(link, _NO_RECEIVERS)
                for entity in old.own_event_entities:
                    del own_event_entities[entity]
                for entity in old.shared_event_entities:
                    del shared_event_entities[entity]
            for link, receivers in changes.items():
                if receivers != _NO_RECEIVERS:
                    receivers_by_link[link] = receivers
                    own_event_entities |= dict.fromkeys(receivers.own_event_entities, link)
                    shared_event_entities |= dict.fromkeys(receivers.shared_event_entities, link)
            self.own_event_entities, self.shared_event_entities = (
                own_event_entities,
                shared_event_entities,
            )
            self.receiver_revision += 1

    def _list_receivers(self, link: OwnerLink) -> _Receivers:
        others = [entity for entity in link.entities if self.get_owner_slot(entity) != link.owner]
        is_driven = link.merger is not None and link.merger.is_driven
        return _Receivers(
            tuple(entity for entity in link.entities if entity not in others),
            tuple(others) if is_driven else (),
        )
