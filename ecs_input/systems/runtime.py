"""The objects that the four processors share."""

__lazy_modules__ = ["ecs_input.serialization.tick_notes"]

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from enum import IntEnum
from functools import partial
from typing import Final, NamedTuple, Protocol

import esper

from ecs_input.backend.base import Backend
from ecs_input.controls.actions import ActionId
from ecs_input.controls.slots import ANY
from ecs_input.controls.translation import Translator, active_translators
from ecs_input.devices.device_set import DeviceSet
from ecs_input.devices.devices import Devices
from ecs_input.gestures.graph import GestureGraph
from ecs_input.mapping.display_names import key_label_providers
from ecs_input.mapping.frozen_map import FrozenActionMap
from ecs_input.routing.bindings import Bindings
from ecs_input.routing.diagnostics import RoutingDiagnostics
from ecs_input.routing.input_router import InputRouter
from ecs_input.serialization.tick_notes import Notes
from ecs_input.state.clock import Clock
from ecs_input.state.input_sample import InputSample
from ecs_input.state.input_state import InputState
from ecs_input.state.pending_actions import PendingActions
from ecs_input.state.tick_state import TickState
from ecs_input.systems.dispatcher import DispatchSnapshot, EventDispatcher
from ecs_input.systems.esper_adapter import RepeatGuard
from ecs_input.systems.owned_components import update_on_screen_controls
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


class Stage(IntEnum):
    """The last processor that has run in the current tick."""

    NONE = 0
    PLATFORM = 1
    ACCUMULATOR = 2
    POLL = 3
    VIBRATION = 4
    #: ``run_tick`` has made the tick; and an ``esper.process()`` has worked on that same one.
    PRECOMPUTED = 5
    REUSED = 6


# Reading a global is three times as fast as reading an enum's member.
PLATFORM: Final = Stage.PLATFORM
ACCUMULATOR: Final = Stage.ACCUMULATOR
POLL: Final = Stage.POLL
VIBRATION: Final = Stage.VIBRATION


class LobbyMembers(Protocol):
    joined: list[int]
    sides: dict[int, int]


class InputRuntime:
    """Builds the layers of one platform, and opens and closes them."""

    def __init__(
        self,
        base_map: FrozenActionMap,
        player_count: int,
        tick_rate: float | None,
        graph: GestureGraph | None,
        backend: Backend,
        translator: Translator,
    ) -> None:
        self.player_count, self.tick_rate = player_count, tick_rate
        self.graph, self.backend, self.translator = graph, backend, translator
        self.clock = clock = Clock(tick_rate, advances=True)
        slot_states = [TickState(clock, graph, slot) for slot in range(player_count)]
        self.sample = sample = InputSample(clock, slot_states)
        self.state = state = InputState(slot_states, sample)
        self.pending = PendingActions(state, sample)
        self.observers = state._observers
        self.router = router = InputRouter(sample, base_map, clock, backend.flush)
        self.diagnostics = RoutingDiagnostics(router)
        clock.mistakes.list_action_ids = self.diagnostics.list_action_ids
        self.device_set = DeviceSet(router)
        self.outputs, touch = self.device_set.outputs, self.device_set.touch
        touch.update_controls = partial(update_on_screen_controls, touch, player_count)
        self.devices = Devices(self.device_set, self.shut_down)
        self.bindings = Bindings(router, self.observers, backend)
        self.worlds = WorldStateRegistry(state, self.pending)
        state._pending, state._worlds = self.pending, self.worlds
        resources = (self.devices, self.bindings, sample, state, self.pending)
        self.resources: dict[type, object] = {type(resource): resource for resource in resources}
        for slot, slot_sample in enumerate(sample._slot_samples):
            slot_sample.list_follower_holds = partial(self._list_follower_holds, slot)
            slot_sample.release_toggles = partial(self._release_toggles, slot)
        self.stage = Stage.NONE
        router.is_in_tick = lambda: self.stage is POLL
        self.repeat_guard = RepeatGuard()
        #: Whether a replay made this tick; and its notes, unless its format has none.
        self.is_replaying = False
        self.replayed_notes: Notes | None = None
        #: The lobby that was added last.
        self.lobby: LobbyMembers | None = None
        self.has_virtual_cursors = self.has_fixed_step = False
        self.is_open = False
        #: What the game has set, or None if it never has.
        self.is_cursor_visible: bool | None = None

    def open(self) -> None:
        self.backend.open(self.devices)
        self.is_open = True
        key_label_providers[id(self.backend)] = self.backend
        active_translators[id(self.translator)] = self.translator

    def close(self) -> None:
        self._close_with([observer._handle_platform_close for observer in self.observers])

    def shut_down(self) -> None:
        """Close because the toolkit is quitting. A recording or replay goes on if ticks do."""
        self._close_with([observer._handle_toolkit_quit for observer in self.observers])

    def record_note(self, name: str, value: object) -> None:
        """Store an outcome of this tick that is not an action, if it is being recorded."""
        for observer in self.observers:
            observer._record_note(name, value)

    def report_state_replaced(self) -> None:
        for observer in self.observers:
            observer._handle_state_replaced()

    def set_tick_rate(self, tick_rate: float | None) -> None:
        if tick_rate != self.tick_rate:
            self.clock.set_rate(tick_rate)
            self.tick_rate = tick_rate

    def set_pointer_mode(self, is_captured: bool, is_visible: bool | None) -> None:
        mouse = self.device_set.mouse
        mouse.is_captured, self.is_cursor_visible = is_captured, is_visible
        mouse.update_cursor()
        self.backend.set_pointer_mode(is_captured, is_visible)

    def resume_toggles(self) -> None:
        """Press each toggle that is on again, for the entities of a world that is entered."""
        for evaluator in self.router.slot_evaluators if self.clock.is_live else ():
            for action_id, toggle in evaluator.list_toggles():
                if toggle.is_down and self._list_follower_holds(evaluator.slot, action_id):
                    toggle.repeat_press()

    def _list_follower_holds(self, slot: int, action_id: ActionId) -> list[bool]:
        """Return whether each state that can get an action holds it; with none, each listener."""
        updater = self.worlds.updater
        if updater.world != esper.current_world:
            return []
        states = updater.list_states().items()
        holds = [
            action_id in state._tick_state.press_times
            for entity, state in states
            if updater.get_owner_slot(entity) in (slot, ANY)
            and action_id not in state._tick_state.disabled_ids
            and state._tick_state.applied_frame is None
        ]
        return holds or self.worlds.dispatcher.list_holds(action_id, slot)

    def _release_toggles(self, slot: int, action_id: ActionId | None) -> None:
        if not self.is_replaying:  # the toggles are the live player's
            # A resimulated tick must not undo a press that came after it.
            now = self.clock.now if self.clock.is_live else self.clock.now - 1
            self.router.slot_evaluators[slot].release_toggles(action_id, now)

    def _close_with(self, handlers: list[Callable[[], None]]) -> None:
        with ExitStack() as cleanup:  # a failure in one step must not leave a motor running
            if self.is_open:
                cleanup.callback(self._close_devices)
            for handler in handlers:
                cleanup.callback(handler)

    def _close_devices(self) -> None:
        self.is_open, device_set = False, self.device_set
        key_label_providers.pop(id(self.backend), None)
        active_translators.pop(id(self.translator), None)
        self.router.evaluate_pending_axes()
        device_set.set_focus(False)
        device_set.set_focus(True)
        if device_set.mouse.is_captured:
            self.set_pointer_mode(False, self.is_cursor_visible)
        self.backend.close()
        for connection in list(device_set.registry.connections.values()):
            device_set.registry.disconnect_gamepad(connection)
