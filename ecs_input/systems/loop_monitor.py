"""Warns once of each mistake in a game's loop or world that would otherwise be silent."""

from itertools import pairwise
from time import monotonic
from typing import Final

import esper

from ecs_input.backend.base import HeadlessBackend
from ecs_input.components.action_state import ActionState
from ecs_input.components.listener import ActionListener, listener_registry
from ecs_input.systems.runtime import InputRuntime, Stage
from ecs_input.systems.stage_processor import find_processor

_MAX_TICKS_WITHOUT_EVENTS: Final = 30
_MAX_SECONDS_WITHOUT_TICK: Final = 2.0
_MAX_CALLS_WITHOUT_PROCESSORS: Final = 2
#: How many frames of one tick each are timed, and how many ticks that waits for.
_TIMED_FRAME_COUNT: Final = 24
_MAX_TIMED_TICK: Final = 120
#: A loop with shorter frames, in seconds, draws nothing: it is a test or a simulation.
_MIN_FRAME_LENGTH: Final = 0.002
#: The usual range of a frame's length, in ticks. A slow machine makes frames longer.
_USUAL_FRAME_LENGTHS: Final = (0.85, 1.8)


class LoopMonitor:
    """While it ``is_active``, the platform reports each tick and each handover of events."""

    def __init__(self, runtime: InputRuntime) -> None:
        self._runtime, self._warn_once = runtime, runtime.clock.mistakes.warn_once
        self._awaits_events = self._is_timing = not isinstance(runtime.backend, HeadlessBackend)
        self._has_ticked = self._has_new_events = False
        self._windowed_tick_count = 0
        self._first_event_time: float | None = None
        #: When each of the latest consecutive frames had its one tick.
        self._frame_times: list[float] = []
        #: The handovers in a world with no processors, and the tick that they all followed.
        self._stray_call_count = self._stray_tick = 0
        self._checked_type_count = 0

    @property
    def is_active(self) -> bool:
        return self._awaits_events or self._is_timing

    def record_events(self) -> None:
        self._awaits_events, self._has_new_events = False, True
        if find_processor(Stage.PLATFORM) is None:
            self._record_stray_call()
        elif not self._has_ticked:
            self._first_event_time = self._first_event_time or monotonic()
            if monotonic() - self._first_event_time >= _MAX_SECONDS_WITHOUT_TICK:
                self._warn_once(
                    "events are being handed over but no tick has run; call esper.process() each "
                    "frame, or platform.run_tick()"
                )

    def record_tick(self) -> None:
        self._has_ticked = True
        if self._awaits_events and self._runtime.backend.has_window():
            self._windowed_tick_count += 1
            if self._windowed_tick_count >= _MAX_TICKS_WITHOUT_EVENTS:
                self._awaits_events = False
                self._warn_once(
                    "ticks are running but no events reach ecs_input; call platform.pump() in "
                    "place of pygame.event.get(), or platform.feed(event) for each event"
                )
        if self._is_timing:
            self._time_frame()

    def check_components(self) -> None:
        """Look for components that can do nothing. It runs every few ticks."""
        tables = self._runtime.worlds.updater.tables
        if len(types := tables.entities_by_type) == self._checked_type_count:
            return
        self._checked_type_count = len(types)
        for metaclass in (type, type(ActionListener)):
            for entity in types.get(metaclass, ()):
                self._check_class(tables.records[entity][metaclass])
        for sequence_type in (list, tuple):
            for entity in types.get(sequence_type, ()):
                items = tables.records[entity][sequence_type]
                if any(isinstance(each, ActionState | ActionListener) for each in items[:16]):
                    self._warn_once(
                        "an entity has its components inside a list, where they do nothing; "
                        "pass them to esper.create_entity one by one, with no brackets"
                    )
        for action_id, listener_type in listener_registry.types_by_action.items():
            if isinstance(action_id, int) and listener_type in types:
                self._runtime.clock.mistakes.check_int_action(action_id)

    def _check_class(self, component: type) -> None:
        if component.__module__.startswith("ecs_input."):
            arguments = "" if component is ActionState else "..."
            self._warn_once(
                f"an entity has the class {component.__name__} as a component, which does "
                f"nothing; add an instance, {component.__name__}({arguments})"
            )

    def _record_stray_call(self) -> None:
        if self._stray_tick != (tick := self._runtime.clock.tick):
            self._stray_call_count, self._stray_tick = 0, tick
        self._stray_call_count += 1
        if self._stray_call_count > _MAX_CALLS_WITHOUT_PROCESSORS:
            self._warn_once(
                f"the world {esper.current_world!r} has no input processors, so every read stays "
                "as it last was; call ecs_input.add_processors(platform) once in that world, or "
                f"check its name against the others: {esper.list_worlds()}"
            )

    def _time_frame(self) -> None:
        runtime, times = self._runtime, self._frame_times
        if not self._has_new_events or runtime.is_replaying or not runtime.clock.is_live:
            times.clear()
        times.append(monotonic())
        self._has_new_events = False
        is_complete = len(times) > _TIMED_FRAME_COUNT
        rate = None if runtime.has_fixed_step else runtime.tick_rate
        self._is_timing = bool(rate) and not is_complete and runtime.clock.tick < _MAX_TIMED_TICK
        if rate and is_complete:
            lengths = sorted(end - start for start, end in pairwise(times))
            low, median, high = (lengths[len(lengths) * n // 4] for n in (1, 2, 3))
            minimum, maximum = (each / rate for each in _USUAL_FRAME_LENGTHS)
            if low > _MIN_FRAME_LENGTH and (high < minimum or low > maximum):
                self._warn_once(
                    f"tick_rate is {rate:g}, but the loop runs {1 / median:.0f} ticks a second, so "
                    "the game's speed is wrong; leave tick_rate out to follow real time, or run "
                    "the ticks with FixedStep"
                )
