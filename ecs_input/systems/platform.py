"""The first processor, which is also the game's handle on input."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, final
from weakref import finalize

import esper

from ecs_input.backend.base import Backend, HeadlessBackend
from ecs_input.components.bases import component_usage
from ecs_input.components.virtual_cursor import VirtualCursor
from ecs_input.controls.actions import ActionItems, get_action_id
from ecs_input.controls.slots import MAX_PLAYERS, validate_slot
from ecs_input.controls.translation import TranslateFunction, Translator
from ecs_input.controls.validation import format_value, validate_integer, validate_type
from ecs_input.controls.viewport import Viewport
from ecs_input.devices.output_controller import Gamepad
from ecs_input.gestures.base import Gesture
from ecs_input.gestures.graph import GestureGraph
from ecs_input.mapping.action_map import ActionMap
from ecs_input.profiles.write_guard import WriteGuard
from ecs_input.systems.esper_adapter import find_process_call, switch_world_after_tick
from ecs_input.systems.loop_monitor import LoopMonitor
from ecs_input.systems.owned_components import list_owned_components
from ecs_input.systems.runtime import PLATFORM, VIBRATION, InputRuntime, Stage
from ecs_input.systems.stage_processor import StageProcessor, list_processors, raise_order_error


@final
class PlatformProcessor(StageProcessor, WriteGuard, stage=PLATFORM):
    """Owns the backend and the resources, and completes ``InputSample`` for each tick.

    One platform can serve several worlds.

    Args:
        actions: The base map of every slot, which is copied.
        players: The number of player slots, from 1 to 16.
        tick_rate: Ticks per second, from 0.001 to 1,000,000. With None, a tick lasts the real time
            since the last, at most 0.25 s.
        gestures: A dict, or pairs, of a derived action and its gesture.
        headless: Whether to use ``HeadlessBackend``, which never imports pygame.
        backend: A backend for another toolkit, in place of pygame's.
        translate: A function like ``gettext``, for every text that players see.
    """

    def __init__(
        self,
        actions: ActionMap,
        *,
        players: int = 4,
        tick_rate: float | None = None,
        gestures: ActionItems[Gesture] | None = None,
        headless: bool = False,
        backend: Backend | None = None,
        translate: TranslateFunction | None = None,
    ) -> None:
        self._runtime = runtime = InputRuntime(
            validate_type("actions", actions, ActionMap)._freeze_for_platform(),
            validate_integer("players", players, 1, MAX_PLAYERS),
            tick_rate,
            GestureGraph(gestures) if gestures else None,
            _select_backend(backend, headless),
            Translator(translate),
        )
        self._backend, self._router, self._outputs = (
            runtime.backend,
            runtime.router,
            runtime.outputs,
        )
        self._pending_work = runtime.router.pending_work
        self._loop_monitor = LoopMonitor(runtime)
        self._worlds = runtime.worlds
        #: The stage at which a complete tick ends in the validated world.
        self._last_stage = VIBRATION
        self._ticks_until_synchronize, self._has_fed_events = 0, False
        self._later_processors: list[StageProcessor] = []
        #: Whether events have come since ``run_tick``; and during it, the worlds to switch to.
        self._has_new_events = False
        self._requested_worlds: list[str] | None = None
        runtime.open()
        finalize(self, runtime.outputs.stop_motors)  # which also runs at exit

    def process(self, *args: object, **kwargs: object) -> None:
        """Start a tick. Only esper calls this."""
        runtime = self._runtime
        if (
            esper.current_world is not self._worlds.validated_world
            or runtime.stage is not self._last_stage
        ):
            if runtime.repeat_guard.is_call_reordered() or self._reuse_tick():
                return
            self._enter_world()
        if runtime.clock.is_live:
            self._ticks_until_synchronize -= 1
            if self._ticks_until_synchronize <= 0:
                self._synchronize_backend()
            if component_usage.has_input_components:
                runtime.device_set.touch.update_controls()
                _update_virtual_cursors(runtime)
            if self._pending_work.is_due:
                self._router.begin_tick()
                runtime.device_set.publish_state()
            if runtime.observers:
                for observer in runtime.observers.copy():
                    observer._prepare_tick()
        else:
            if component_usage.has_input_components:
                _update_virtual_cursors(runtime)
            for observer in runtime.observers.copy():
                observer._prepare_resimulated_tick()
        runtime.stage = PLATFORM

    def run_tick(self) -> None:
        """Make one tick, call its listeners and drive rumble, and run no other processor.

        The first ``esper.process()`` after this works on the same tick, unless events have been
        handed over in between.
        """
        runtime, outer_requests = self._runtime, self._requested_worlds
        if esper.get_processor(PlatformProcessor) is not self:
            raise RuntimeError(
                f"run_tick() needs this platform in the world {esper.current_world!r}; "
                "call add_processors(platform) there"
            )
        if runtime.stage >= Stage.PRECOMPUTED:
            runtime.stage = self._last_stage
        esper.clear_dead_entities()
        requested_worlds: list[str] = []
        self._requested_worlds = requested_worlds
        try:
            self.process()
            for processor in self._later_processors:
                processor.process()
            for observer in runtime.observers.copy():
                observer._finish_run_tick()
        finally:
            self._requested_worlds = outer_requests
        runtime.stage, self._has_new_events = Stage.PRECOMPUTED, False
        for name in requested_worlds[-1:]:
            self.switch_world(name)

    def pump(self) -> list[Any]:
        """Read the input and return every event. Use it in place of ``pygame.event.get()``."""
        if esper.current_world is not self._worlds.validated_world or not self._runtime.is_open:
            self._prepare_events()
        self._has_new_events = True
        if self._outputs.is_running:
            self._outputs.stop_if_expired()
        events = self._backend.pump()
        if self._router.pending_moves:
            self._router.evaluate_pending_axes()
        return events

    def feed(self, event: Any, consumed: bool = False) -> None:
        """Hand over one event from the game's own loop.

        Args:
            event: A pygame event, or one of another backend's toolkit.
            consumed: Whether a GUI took it. A press is then dropped, while releases and device
                changes still count.
        """
        if esper.current_world is not self._worlds.validated_world or not self._runtime.is_open:
            self._prepare_events()
        if self._outputs.is_running:
            self._outputs.stop_if_expired()
        self._ticks_until_synchronize = 0
        self._has_fed_events = self._has_new_events = True
        self._backend.feed(event, consumed)

    def gamepad(self, slot: int = 0) -> Gamepad:
        """Return the outputs of a slot's pads."""
        return Gamepad(self._outputs, validate_slot(slot, self.players))

    def switch_world(self, name: str) -> None:
        """Switch esper's world to ``name`` once this tick is over, or at once between ticks."""
        if self._requested_worlds is None:
            switch_world_after_tick(validate_type("name", name, str))
        else:
            self._requested_worlds.append(validate_type("name", name, str))

    @contextmanager
    def resimulate(self) -> Iterator[None]:
        """Run ticks again, from applied frames and code, with no live input and no rumble."""
        runtime, stage = self._runtime, self._runtime.stage
        runtime.stage = min(stage, VIBRATION)  # a resimulated tick never reuses one
        try:
            with runtime.clock.resimulate_ticks(), runtime.sample._suspend_device_input():
                yield
        finally:
            runtime.stage = stage

    def close(self) -> None:
        """Stop the motors, finish any recording and free the pads. ``pump`` opens them again."""
        self._runtime.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def players(self) -> int:
        """The number of player slots."""
        return self._runtime.player_count

    @property
    def tick_rate(self) -> float | None:
        """Ticks per second, or None for real time. A new value applies from the next tick."""
        return self._runtime.tick_rate

    @tick_rate.setter
    def tick_rate(self, tick_rate: float | None) -> None:
        self._runtime.set_tick_rate(tick_rate)

    @property
    def translate(self) -> TranslateFunction | None:
        """The function that translates what players see. Set it to change the language."""
        return self._runtime.translator.function

    @translate.setter
    def translate(self, function: TranslateFunction | None) -> None:
        self._runtime.translator.set_function(function)

    @property
    def viewport(self) -> Viewport | None:
        """The picture that the cursor is measured in, if the game scales one up itself."""
        return self._runtime.device_set.mouse.viewport

    @viewport.setter
    def viewport(self, viewport: Viewport | None) -> None:
        mouse = self._runtime.device_set.mouse
        viewport = None if viewport is None else validate_type("viewport", viewport, Viewport)
        if viewport != mouse.viewport:
            self._runtime.device_set.touch.cancel_fingers()
        mouse.viewport = viewport
        mouse.update_cursor()

    @property
    def pointer_captured(self) -> bool:
        """Whether the pointer is hidden and confined, for mouse-look. Read ``raw_delta`` then."""
        return self._runtime.device_set.mouse.is_captured

    @pointer_captured.setter
    def pointer_captured(self, is_captured: bool) -> None:
        self._runtime.set_pointer_mode(bool(is_captured), self._runtime.is_cursor_visible)

    @property
    def cursor_visible(self) -> bool:
        """Whether the system's cursor shows while the pointer is not captured."""
        return self._runtime.is_cursor_visible is not False

    @cursor_visible.setter
    def cursor_visible(self, is_visible: bool) -> None:
        self._runtime.set_pointer_mode(self.pointer_captured, bool(is_visible))

    def _handle_reorder(self) -> None:
        self._worlds.validated_world = None
        self._runtime.repeat_guard.record_reorder(self, getattr(self, "_assigned_priority", 0))

    def _is_replay_driving(self) -> bool:
        is_in_tick = self._requested_worlds is not None or find_process_call() is not None
        return any(observer._is_driving_game(is_in_tick) for observer in self._runtime.observers)

    def _reuse_tick(self) -> bool:
        """Return whether this ``esper.process()`` works on the tick that ``run_tick`` made."""
        runtime = self._runtime
        samples = runtime.sample._slot_samples
        has_input = self._has_new_events or any(each.edges or each.markers for each in samples)
        is_same_world = esper.current_world == self._worlds.updater.world
        if runtime.stage is Stage.PRECOMPUTED and is_same_world and not has_input:
            runtime.stage = Stage.REUSED
            return True
        return False

    def _prepare_events(self) -> None:
        if not self._runtime.is_open:
            self._runtime.open()
        self._loop_monitor.record_events()

    def _synchronize_backend(self) -> None:
        if self._has_fed_events:
            self._has_fed_events = False
            self._router.flush_input()
        self._ticks_until_synchronize = 1  # it stays so if the backend raises
        if self._runtime.is_open:
            self._ticks_until_synchronize = self._backend.synchronize()
        self._loop_monitor.check_components()

    def _enter_world(self) -> None:
        runtime, world = self._runtime, esper.current_world
        registered = esper.get_processor(PlatformProcessor)
        if registered is None and world != runtime.worlds.updater.world:
            return  # an earlier processor switched worlds in the middle of this tick
        if registered is not self:
            raise_order_error("PlatformProcessor", "was added twice")
        processors = list_processors()
        self._last_stage, self._later_processors = max(processors), list(processors.values())[1:]
        if is_other_world := world != runtime.worlds.updater.world:
            for observer in runtime.observers.copy():
                observer._prepare_world_switch()
        runtime.worlds.enter_current_world()
        if is_other_world:
            runtime.resume_toggles()
        self._loop_monitor.record_tick()
        needs_check = self._loop_monitor.is_active or runtime.repeat_guard.reordered_calls
        self._worlds.validated_world = None if needs_check else world


def _select_backend(backend: Backend | None, is_headless: bool) -> Backend:
    if backend is None:
        if is_headless:
            return HeadlessBackend()
        from ecs_input.backend.pygame.pygame_backend import PygameBackend

        return PygameBackend()
    if not isinstance(backend, Backend):
        raise TypeError(
            f"backend must be an instance of a Backend subclass, got {format_value(backend)}"
        )
    if is_headless:
        raise ValueError("headless=True selects a backend too; pass only backend=")
    return backend


def _update_virtual_cursors(runtime: InputRuntime) -> None:
    """Follow the current world's components. Of several for one slot, the lowest id counts."""
    components = list_owned_components(VirtualCursor, runtime.player_count)
    if not (components or runtime.has_virtual_cursors):
        return
    runtime.has_virtual_cursors = bool(components)
    cursors = {slot: cursor for cursor, slots in reversed(components) for slot in slots}
    size = runtime.device_set.mouse.get_cursor_bounds()
    for slot, sample in enumerate(runtime.sample._slot_samples):
        driver = sample.cursor_driver
        if cursor := cursors.get(slot):
            settings = get_action_id(cursor.action), cursor.speed, cursor.start, size
            has_changed = settings != (driver.action_id, driver.speed, driver.start, driver.size)
            if has_changed or not sample.has_virtual_cursor:
                driver.action_id, driver.speed, driver.start, driver.size = settings
                sample.has_virtual_cursor = True
                sample.mark_dirty()
        elif driver.action_id is not None:
            driver.action_id = None
            sample.mark_dirty()
