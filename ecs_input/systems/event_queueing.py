"""Turns a tick's edges, from slots and entities, into queued events."""

from collections.abc import Sequence

from ecs_input.components.owner_link import OwnerLink
from ecs_input.state.pending_actions import QueuedEvent
from ecs_input.systems.state_updater import ActionStateUpdater


def list_tick_events(updater: ActionStateUpdater) -> list[QueuedEvent]:
    private_entities = updater.private_entities
    events = [
        QueuedEvent(edge.order, edge.action_id, state.slot, edge, private_entities)
        for state in updater.input_state._changed_states
        for edge in state.edges
    ]
    if updater.advanced_links:
        _add_entity_edges(events, updater.list_links_with_edges())
    return events


def _add_entity_edges(events: list[QueuedEvent], links: Sequence[OwnerLink]) -> None:
    """Add the edges of ``links``. One that a slot has too joins its event, to keep ids in order."""
    slot_indices: dict[object, list[int]] = {}
    shared_entities: dict[int, list[int]] = {}
    for index, event in enumerate(events):
        slot_indices.setdefault((event.slot, event.order, event.content), []).append(index)
    for link in links:
        # Events of equal order are delivered as listed, so each edge must come after the last.
        last_indices: dict[int, int] = {}
        for edge in link.reader._tick_state.edges:
            order, index = edge.order, len(events)
            for state in reversed(link.owner_states):
                for slot_index in reversed(slot_indices.get((state.slot, order, edge), ())):
                    index = slot_index if slot_index > last_indices.get(order, -1) else index
            last_indices[order] = index
            if index < len(events):
                shared_entities.setdefault(index, []).extend(link.entities)
            else:
                events.append(
                    QueuedEvent(order, edge.action_id, link.event_slot, edge, None, link.entities)
                )
    for index, entities in shared_entities.items():
        events[index].entities = entities
