"""What the platform keeps for each of esper's worlds."""

from collections.abc import Sequence
from typing import NamedTuple

import esper

from ecs_input.state.input_state import InputState
from ecs_input.state.pending_actions import PendingActions
from ecs_input.systems.dispatcher import DispatchSnapshot, EventDispatcher
from ecs_input.systems.state_updater import ActionStateUpdater, SavedState


class _WorldState(NamedTuple):
    updater: ActionStateUpdater
    dispatcher: EventDispatcher


class _WorldSnapshot(NamedTuple):
    states: Sequence[SavedState] = ()
    dispatch: DispatchSnapshot = DispatchSnapshot()


class _RegistrySnapshot(NamedTuple):
    #: The world of the last tick, and esper's current one.
    active_world: str
    current_world: str
    worlds: dict[str, _WorldSnapshot]


class WorldStateRegistry:
    """``updater`` and ``dispatcher`` are those of the world that had the last tick."""

    __slots__ = (
        "_input_state",
        "_pending",
        "_world_states",
        "dispatcher",
        "updater",
        "validated_world",
    )

    def __init__(self, input_state: InputState, pending: PendingActions) -> None:
        self._input_state, self._pending = input_state, pending
        self._world_states: dict[str, _WorldState] = {}
        self.updater, self.dispatcher = self._get_world_state(esper.current_world)
        #: The world whose processors have been validated, if nothing else needs a check either.
        self.validated_world: str | None = None

    def enter_current_world(self) -> None:
        worlds = esper.list_worlds()
        self._world_states = {
            name: each for name, each in self._world_states.items() if name in worlds
        }
        updater, dispatcher = self._get_world_state(esper.current_world)
        if updater is not self.updater:
            self.leave_active_world()
            self.updater, self.dispatcher = updater, dispatcher

    def leave_active_world(self) -> None:
        """Have what the active world's entities hold cancelled in its next tick."""
        self.updater.leave_world()
        self.dispatcher.leave_world()

    def _create_snapshot(self) -> _RegistrySnapshot:
        self._get_world_state(esper.current_world)
        worlds = {
            name: _WorldSnapshot(updater.create_snapshot(), dispatcher.create_snapshot())
            for name, (updater, dispatcher) in self._world_states.items()
        }
        return _RegistrySnapshot(self.updater.world, esper.current_world, worlds)

    def _restore_snapshot(self, snapshot: _RegistrySnapshot) -> None:
        for name in self._world_states | snapshot.worlds:
            updater, dispatcher = self._get_world_state(name)
            saved = snapshot.worlds.get(name) or _WorldSnapshot()
            # In a world that the rollback does not concern, a new entity replaces no old one.
            is_rebuilt = name in (snapshot.active_world, snapshot.current_world)
            updater.restore_snapshot(saved.states, is_rebuilt=is_rebuilt)
            dispatcher.restore_snapshot(saved.dispatch, is_rebuilt=is_rebuilt)
        if snapshot.active_world != self.updater.world:
            self.updater, self.dispatcher = self._get_world_state(snapshot.active_world)
            self.validated_world = None

    def _get_world_state(self, world: str) -> _WorldState:
        if world not in self._world_states:
            updater = ActionStateUpdater(world, self._input_state)
            dispatcher = EventDispatcher(self._pending, updater)
            self._world_states[world] = _WorldState(updater, dispatcher)
        if world == esper.current_world:
            self._world_states[world].updater.tables.follow_current_world()
        return self._world_states[world]
