"""Warns about the two game loops in which input silently does nothing."""

from collections.abc import Callable
from time import monotonic
from typing import Final

from ecs_input.controls.warning import issue_warning

_MAX_TICKS_WITHOUT_EVENTS: Final = 30
_MAX_SECONDS_WITHOUT_TICK: Final = 2.0


class LoopMonitor:
    """Each of its two checks ends for good once it has seen what it awaits, or has warned."""

    def __init__(self, has_window: Callable[[], bool], expects_events: bool) -> None:
        self._has_window = has_window
        self._awaits_events, self._awaits_tick = expects_events, True
        #: Whether either check has yet to end.
        self.is_active = True
        self._tick_count = 0
        self._first_pump_time: float | None = None

    def record_pump(self) -> None:
        self._awaits_events = False
        self._first_pump_time = self._first_pump_time or monotonic()
        if self._awaits_tick and monotonic() - self._first_pump_time >= _MAX_SECONDS_WITHOUT_TICK:
            self._awaits_tick = False
            issue_warning(
                "events are being handed over but no tick has run; call esper.process() each "
                "frame, or platform.run_tick()"
            )
        self.is_active = self._awaits_tick

    def record_tick(self) -> None:
        self._awaits_tick = False
        if self._awaits_events and self._has_window():
            self._tick_count += 1
            if self._tick_count >= _MAX_TICKS_WITHOUT_EVENTS:
                self._awaits_events = False
                issue_warning(
                    "ticks are running but no events reach ecs_input; call platform.pump() in "
                    "place of pygame.event.get(), or platform.feed(event) for each event"
                )
        self.is_active = self._awaits_events
