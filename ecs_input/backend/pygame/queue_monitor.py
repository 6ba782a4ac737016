"""Finds out whether something else empties pygame's event queue, as a leftover ``get()`` does.

Now and then ``pump`` posts an event of its own, which the next call must find.
"""

from math import inf
from typing import Final

import pygame
from pygame.event import Event

from ecs_input.controls.warning import issue_warning

#: The last type that ``pygame.event.custom_type`` would give out.
PROBE_TYPE: Final = pygame.NUMEVENTS - 1
#: The calls of ``pump`` before the first probe, and between two.
_FIRST_INTERVAL: Final = 3
_INTERVAL: Final = 300
#: A game can clear the queue once, as between two scenes.
_MAX_LOSS_COUNT: Final = 3


class QueueMonitor:
    def __init__(self) -> None:
        #: ``pump`` counts this down, and calls ``check_events`` at 0.
        self.countdown: float = _FIRST_INTERVAL
        self._is_posted, self._loss_count = False, 0

    def check_events(self, events: list[Event]) -> list[Event]:
        """Return ``events`` without the probe, and post the next if one is due."""
        game_events = [event for event in events if event.type != PROBE_TYPE]
        self._loss_count += self._is_posted
        if len(game_events) < len(events):
            self.record_probe()
        elif self._loss_count == _MAX_LOSS_COUNT:
            self.countdown, self._is_posted = inf, False
            issue_warning(
                "something else empties pygame's event queue, so presses are lost; replace "
                "pygame.event.get() with platform.pump(), which returns the same events"
            )
        else:
            self._is_posted = not pygame.event.get_blocked(PROBE_TYPE)
            self.countdown = 1 if self._is_posted else _INTERVAL
            pygame.event.post(Event(PROBE_TYPE))
        return game_events

    def record_probe(self) -> None:
        self.countdown, self._is_posted, self._loss_count = _INTERVAL, False, 0

    def close(self) -> None:
        if self._is_posted and pygame.display.get_init():
            pygame.event.clear(PROBE_TYPE, pump=False)
        self.record_probe()
