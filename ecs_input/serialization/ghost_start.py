"""The state from which a ghost plays a recording's frames, so that its gestures match."""

from typing import Any, NamedTuple

from attrs import evolve

from ecs_input.controls.actions import ActionId
from ecs_input.gestures.graph import GestureGraph
from ecs_input.serialization.action_lookup import ActionLookup
from ecs_input.serialization.frame_validation import SHAPE_ERRORS
from ecs_input.serialization.packed_tick_state import TickStateUnpacker
from ecs_input.serialization.start_state import PACKED_ANY
from ecs_input.state.edges import get_previous_held, reconcile_edges
from ecs_input.state.frame import Frame, GhostStep
from ecs_input.state.tick_state import TickSnapshot


class GhostStart(NamedTuple):
    #: As ``pack_tick_state`` returns it; empty for a state at rest.
    packed_state: Any
    action_lookup: ActionLookup

    def create_snapshot(self, now: int, graph: GestureGraph | None) -> TickSnapshot | None:
        unpacker = TickStateUnpacker(now, graph, self.action_lookup.__getitem__)
        try:
            return unpacker.unpack_state(self.packed_state)
        except SHAPE_ERRORS:  # the frames can still play if only a derived action is unknown
            return None


class GhostTracker:
    """Follows how one slot's entity differs from the slot, through the ticks of a recording."""

    def __init__(self, slot: int, action_lookup: ActionLookup) -> None:
        self._slot, self._action_lookup, self._has_entity = slot, action_lookup, False
        #: The actions that the slot holds, but the entity has had no press of.
        self._unpressed_ids: set[ActionId] = set()

    def add_step(self, frame: Frame, packed_start: Any, was_elsewhere: bool) -> Frame:
        """Return ``frame`` with any ``ghost_step``. Call it inside ``report_corruption``."""
        packed_state: Any = {} if was_elsewhere and self._has_entity else None
        if packed_start is not None:
            packed_state = self._select_state(packed_start)
        elif packed_state is None and not self._unpressed_ids:
            return frame
        held_ids, start = get_previous_held(frame.edges, frame.held_ids).keys(), None
        if packed_state is not None:
            start = GhostStart(packed_state, self._action_lookup)
            names = packed_state.get("held_by_input", ())
            self._unpressed_ids = held_ids - set(map(self._action_lookup.__getitem__, names))
        previous_ids = held_ids - self._unpressed_ids
        self._unpressed_ids -= {edge.action_id for edge in frame.edges}
        current_ids = frame.held_ids - self._unpressed_ids
        edges = [edge for edge in frame.edges if edge.action_id not in self._unpressed_ids]
        cursor = frame.pointer.cursor
        kept = reconcile_edges(edges, previous_ids, current_ids, frame.values, frame.device, cursor)
        step = GhostStep(start, evolve(frame, edges=tuple(kept), held_ids=current_ids))
        return evolve(frame, ghost_step=step)

    def _select_state(self, packed_start: Any) -> Any:
        """Return the state of the first entity that followed the slot, or else the slot's own."""
        slot_state, world = packed_start["slots"][self._slot], packed_start.get("world")
        entities = [
            (owner, entity)
            for expected_owner in (self._slot, PACKED_ANY)
            for owner, entity in (world["entities"] if world else ())
            if owner == expected_owner
        ]
        self._has_entity = bool(entities)
        for owner, entity in entities[:1]:
            last_owner, is_returning, own_state, *_, slot_holders = entity or (None, True, None, {})
            if is_returning or last_owner != owner:
                return {}
            # What code held on the entity is not recorded, so no frame would release it.
            held_names = set((own_state or {}).get("held_by_input", ()))
            if own_state is not None and held_names <= slot_holders.keys():
                return own_state
        return slot_state
