"""Corrects the reported state when SDL's events are lost.

``pygame.event.clear()``, a filtered ``get()``, a full queue and another platform's ``pump()`` all
discard events, while SDL's own state stays right. Only input that came from SDL is compared with
it, since that state does not include posted events or calls to ``Devices``.
"""

from time import monotonic
from typing import Final, NamedTuple

import pygame

from ecs_input.backend.pygame.blocked_events import BlockedEventMonitor
from ecs_input.backend.pygame.correction import Correction
from ecs_input.backend.pygame.events import EventReader
from ecs_input.devices.devices import Devices

#: The most ticks for which a lost event goes unnoticed.
CHECK_INTERVAL: Final = 3
#: One check in this many also looks at what is at rest.
_FULL_CHECK_INTERVAL: Final = 20
#: Seconds for which an event that is still queued can explain a difference.
_QUEUE_TIMEOUT: Final = 0.5
_STATE_EVENT_TYPES: Final = (
    pygame.KEYUP,
    pygame.MOUSEBUTTONUP,
    pygame.FINGERUP,
    pygame.CONTROLLERBUTTONUP,
    pygame.CONTROLLERAXISMOTION,
    pygame.JOYBUTTONUP,
    pygame.JOYAXISMOTION,
    pygame.JOYHATMOTION,
    pygame.JOYDEVICEADDED,
    pygame.JOYDEVICEREMOVED,
    pygame.WINDOWFOCUSGAINED,
)


class _Difference(NamedTuple):
    #: How many checks have found it, and the time of the first.
    check_count: int
    first_time: float


class Reconciler:
    """Compares the reported state with SDL's at the start of some ticks."""

    def __init__(self, devices: Devices, reader: EventReader) -> None:
        self._reader, self._gamepads = reader, reader.gamepads
        #: False while nothing is in use and no event has come, so that a check has little to do.
        self.may_differ = True
        self._is_in_use = False
        self._blocked_event_monitor = BlockedEventMonitor(devices)
        self._check_count = 0
        self._differences: dict[object, _Difference] = {}

    def check_state(self, is_fed: bool) -> int:
        """Correct the differences from SDL, and return the number of ticks until the next check.

        With ``is_fed`` the game reads the queue itself. It can then hold an event that it has yet
        to feed, so a difference must last for ``CHECK_INTERVAL`` ticks.
        """
        self._check_count = count = self._check_count + 1
        is_periodic = count % _FULL_CHECK_INTERVAL == 0
        if self.may_differ or is_periodic or self._gamepads.is_outdated():
            if is_periodic or count <= _FULL_CHECK_INTERVAL:
                self._blocked_event_monitor.check_event_types()
            for gamepad in self._gamepads.by_id.values() if is_periodic else ():
                gamepad.poll_battery()
            corrections = self._find_corrections(is_periodic or bool(self._differences))
            if corrections or self._differences:
                self._apply_corrections(corrections, CHECK_INTERVAL if is_fed else 1)
            if self._differences or (is_fed and self._is_in_use):
                return 1
        # A raw joystick sends no events from when the game closes it until it is opened again.
        return 1 if self._gamepads.raw else CHECK_INTERVAL

    def _find_corrections(self, is_full_check: bool) -> list[Correction]:
        """Compare what is in use, or with ``is_full_check`` everything, and set ``may_differ``."""
        reader, gamepads = self._reader, self._gamepads
        self._is_in_use = reader.has_lost_native_focus
        corrections: list[Correction] = []
        for device in (reader.keyboard, reader.pointer, reader.touch):
            if device.native_presses:
                corrections += device.find_corrections()
                self._is_in_use = True
        if reader.has_lost_native_focus and pygame.display.get_init() and pygame.key.get_focused():
            corrections.append(Correction("focus", reader.restore_focus))
        if gamepads.is_outdated() or (is_full_check and gamepads.has_other_devices()):
            gamepads.reopen_closed_devices()
            corrections.append(Correction("devices", gamepads.rescan_devices))
        for gamepad in gamepads.by_id.values() if reader.reads_gamepads else ():
            if is_full_check or gamepad.is_active():
                corrections += gamepad.find_corrections()
                self._is_in_use = True
        is_starting = self._check_count < _FULL_CHECK_INTERVAL
        self.may_differ = self._is_in_use or is_starting or bool(corrections)
        return corrections

    def _apply_corrections(self, corrections: list[Correction], required_count: int) -> None:
        now, previous_differences, self._differences = monotonic(), self._differences, {}
        is_queued = pygame.display.get_init() and pygame.event.peek(_STATE_EVENT_TYPES, pump=False)
        for correction in corrections:
            count, first_time = previous_differences.get(correction.identity, (0, now))
            if count + 1 < required_count or (is_queued and now - first_time < _QUEUE_TIMEOUT):
                self._differences[correction.identity] = _Difference(count + 1, first_time)
            else:
                correction.apply()
