"""A recording, and its frames as a ghost plays them."""

from collections.abc import Iterable, Iterator
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from ecs_input.controls.actions import Action, ActionId
from ecs_input.controls.slots import ANY, MAX_PLAYERS, validate_slot
from ecs_input.gestures.graph import GestureGraph
from ecs_input.serialization.start_state import Start, StoredState, load_state
from ecs_input.serialization.tick_notes import Note
from ecs_input.serialization.tick_reader import RecordingFile, TickReader
from ecs_input.state.edges import get_previous_held, reconcile_edges
from ecs_input.state.frame import DecodeError, Frame, GhostStep
from ecs_input.state.tick_state import TickSnapshot


class Recording:
    """A file made by ``Recorder``. Opening it validates it and takes a private copy.

    Args:
        path: The file.
        actions: Actions or enums to match recorded names against, before the enums in use.

    Raises:
        DecodeError: The file is not a recording, is corrupt, or has a newer version.
    """

    def __init__(
        self, path: str | PathLike[str], *, actions: Iterable[Action | type[Enum]] = ()
    ) -> None:
        self.path = Path(path)
        self._file = file = RecordingFile(self.path, actions)
        #: How many whole ticks it holds of the worlds that the recorder was in.
        self.ticks = file.tick_count
        #: Whether the file ends early, as after a crash.
        self.truncated = file.is_truncated
        #: How many slots it has.
        self.players = file.player_count

    def frames(self, slot: int = 0) -> Iterator[Frame]:
        """Return the frame of ``slot`` for each of ``ticks``, for ``ActionState.play``."""
        return self._iterate_frames(validate_slot(slot, self.players or MAX_PLAYERS))

    def _iterate_frames(self, slot: int) -> Iterator[Frame]:
        reader, frame, has_entity = TickReader(self._file), Frame(), False
        #: The actions that the slot holds, but its entity has had no press of.
        unpressed_ids: set[ActionId] = set()
        for _ in range(self.ticks):
            state: StoredState | None = None
            is_returning = False
            while (tick := reader.take_tick()).is_in_other_world:
                frame, is_returning = tick.frames.get(slot) or frame.steady(), has_entity
                reader.skip_idle_ticks()
            frame = tick.frames.get(slot) or frame.steady()
            if Note.START in tick.notes and not self._file.has_only_slots:
                start = self._file.unpack_start(tick.notes, self._find_id)
                state, has_entity, is_returning = _select_ghost_state(start, slot)
            if state is not None or is_returning:
                kept_ids = state.get("held_by_input", ()) if state and not is_returning else ()
                unpressed_ids = get_previous_held(frame._edges, frame._held_ids).keys() - kept_ids
            elif not unpressed_ids:
                yield frame
                continue
            prior_state = None if state is None else _GhostStart(state, self.path)
            step = GhostStep(prior_state, _remove_holds(frame, unpressed_ids), is_returning)
            unpressed_ids = unpressed_ids - {edge.action_id for edge in frame._edges}
            yield evolve(frame, ghost_step=step)

    def _find_id(self, name: Any) -> Any:
        """Return a recorded name's action. Frames can play with only a derived action unknown."""
        try:
            return self._file.action_lookup[name]
        except DecodeError:
            return name


class _GhostStart(NamedTuple):
    state: StoredState
    path: Path

    def create_snapshot(self, now: int, graph: GestureGraph | None) -> TickSnapshot:
        return load_state(self.state, now, graph, self.path)


class _GhostState(NamedTuple):
    state: StoredState
    has_entity: bool = True
    is_returning: bool = False


def _select_ghost_state(start: Start, slot: int) -> _GhostState:
    """Return the state of the slot's first entity, or else its own."""
    entities = start["world"]["entities"] if "world" in start else ()
    matches = (each for owner in (slot, ANY) for each in entities if each.owner == owner)
    if (entity := next(matches, None)) is None:
        return _GhostState(start["slots"][slot], has_entity=False)
    owner, link = entity
    if link is None or link.last_owner != owner:
        return _GhostState({})
    if link.is_returning:
        return _GhostState(link.state or {}, is_returning=True)
    # What code held on the entity is not recorded, so no frame would release it.
    if (
        link.state is not None
        and set(link.state.get("held_by_input", ())) <= link.slot_holders.keys()
    ):
        return _GhostState(link.state)
    return _GhostState(start["slots"][slot])


def _remove_holds(frame: Frame, unpressed_ids: set[ActionId]) -> Frame:
    """Return ``frame`` for an entity that needs a fresh press of each of ``unpressed_ids``."""
    previous_ids = get_previous_held(frame._edges, frame._held_ids).keys() - unpressed_ids
    held_ids = frame._held_ids - (unpressed_ids - {edge.action_id for edge in frame._edges})
    cursor = frame._pointer.cursor
    edges = reconcile_edges(
        frame._edges, previous_ids, held_ids, frame._values, frame._device, cursor
    )
    return evolve(frame, edges=tuple(edges), held_ids=held_ids)
