"""The life cycle of the pygame backend."""

from contextlib import suppress
from typing import Any, Final
from weakref import ref

import pygame
from pygame import CONTROLLERAXISMOTION, JOYAXISMOTION, KEYDOWN, KEYUP, MOUSEMOTION, TEXTINPUT
from pygame.event import Event

from ecs_input.backend.base import Backend
from ecs_input.backend.pygame.events import EventReader
from ecs_input.backend.pygame.gamepad_list import start_joystick_subsystem
from ecs_input.backend.pygame.key_labels import copy_text_to_keys, get_layout_label
from ecs_input.backend.pygame.queue_monitor import PROBE_TYPE, QueueMonitor
from ecs_input.backend.pygame.reconciler import CHECK_INTERVAL, Reconciler
from ecs_input.controls.keys import Key
from ecs_input.devices.devices import Devices

#: ``feed`` holds these back until an event of another type, a change of bindings or a tick.
_DEFERRABLE_TYPES: Final = frozenset(
    {
        KEYDOWN,
        KEYUP,
        MOUSEMOTION,
        JOYAXISMOTION,
        CONTROLLERAXISMOTION,
        pygame.FINGERMOTION,
        pygame.CONTROLLERSENSORUPDATE,
    }
)
_MAX_UNREAD_EVENTS: Final = 4096


class PygameBackend(Backend):
    """Starts at the first call that finds pygame's display initialized."""

    def __init__(self) -> None:
        self._is_started = self._is_fed = self._needs_text = False
        #: The events that are yet to be read, and those that an exception kept from the game.
        self._unread_events: list[Event] = []
        self._unreturned_events: list[Event] = []
        self._queue_monitor = QueueMonitor()

    def open(self, devices: Devices) -> None:
        if getattr(self, "devices", None) is not devices:
            self.devices, self._reader = devices, EventReader(devices)
            self._reconciler = Reconciler(devices, self._reader)
            self._sensor_reader = self._reader.gamepads.sensor_reader
            self._text_input = self._reader.keyboard.text_input
        self._start_if_ready()

    def close(self) -> None:
        self._is_started = False
        self._unread_events.clear()
        self._queue_monitor.close()
        self._reader.close()

    def pump(self) -> list[Event]:
        if not self._is_started:
            self._start_if_ready()
        sensor_events = b""
        if self._sensor_reader.pads:
            pygame.event.pump()
            sensor_events, self._is_fed = self._sensor_reader.take_queued_events(), False
            events = pygame.event.get(pump=False)
        else:
            events = pygame.event.get()
        (monitor := self._queue_monitor).countdown -= 1
        if not monitor.countdown:
            events = monitor.check_events(events)
        if events or self._unreturned_events:
            self._is_fed, self._reconciler.may_differ = False, True
            self._unreturned_events += events
            self._unread_events += events
            self._read_unread_events()
            self._reader.end_batch()
            events, self._unreturned_events = self._unreturned_events, []
        if sensor_events:
            self._sensor_reader.read_events(sensor_events)
        return events

    def feed(self, event: Any, consumed: bool) -> None:
        try:
            event_type = event.type
        except AttributeError:
            raise TypeError(f"feed takes one pygame event, got {event!r}") from None
        if not self._is_started:
            self._start_if_ready()
        self._is_fed, unread_events = True, self._unread_events
        if not consumed:
            unread_events.append(event)
            if event_type == PROBE_TYPE:
                self._queue_monitor.record_probe()
            elif event_type not in _DEFERRABLE_TYPES:
                self._read_unread_events()
            elif len(unread_events) > _MAX_UNREAD_EVENTS:
                self.flush()
            return
        # A text field, pygame_gui's included, takes a letter's text event but not the key press
        # just before it.
        is_typed = event_type == TEXTINPUT and unread_events and unread_events[-1].type == KEYDOWN
        events = (unread_events.pop(), event) if is_typed else (event,)
        self._read_unread_events()
        self._reader.read_events(events, is_consumed=True)

    def flush(self) -> None:
        if self._unread_events:
            self._read_unread_events()
        self._reconciler.may_differ |= self._is_fed
        self._reader.end_batch()

    def synchronize(self) -> int:
        self._reader.has_ticked = True
        self._needs_text = self.devices.uses_symbols
        if self._is_fed and self._sensor_reader.pads:
            self._sensor_reader.read_latest_samples()
        text_input = self._text_input
        if self._is_fed:
            text_input.is_left_to_game = True
        is_game_state = text_input.saved_state is None and text_input.is_left_to_game is not None
        if self._needs_text or text_input.has_ime or not is_game_state:
            text_input.follow_bindings()
        return self._reconciler.check_state(self._is_fed) if self._is_started else CHECK_INTERVAL

    def set_pointer_mode(self, is_captured: bool, is_visible: bool | None) -> None:
        self._reader.pointer.set_mode(is_captured, is_visible)

    def set_text_input(self, is_active: bool) -> None:
        self._text_input.set_capturing(is_active)

    def set_text_input_rect(self, rect: tuple[int, int, int, int]) -> None:
        if pygame.display.get_init():
            pygame.key.set_text_input_rect(rect)

    def get_clipboard_text(self) -> str:
        with suppress(pygame.error, UnicodeError):
            return pygame.scrap.get_text()
        return ""

    def get_key_label(self, key: Key) -> str | None:
        return get_layout_label(key)

    def has_window(self) -> bool:
        if not pygame.display.get_init():
            return False
        return pygame.display.get_surface() is not None or pygame.key.get_focused()

    def _start_if_ready(self) -> None:
        if self._is_started or not pygame.display.get_init():
            return
        self._is_started = self._reconciler.may_differ = True
        get_devices = ref(self.devices)

        def handle_quit() -> None:
            if devices := get_devices():
                devices.shut_down()

        start_joystick_subsystem()  # first, since pygame calls its quit functions in reverse
        # pygame forgets this at each quit, after which open pads hold freed pointers.
        pygame.register_quit(handle_quit)
        self._reader.gamepads.open_new_devices()
        self._reader.pointer.start_tracking()

    def _read_unread_events(self) -> None:
        if self._needs_text:
            copy_text_to_keys(self._unread_events)
        events, self._unread_events = iter(self._unread_events), []
        try:
            self._reader.read_events(events)
        except BaseException:
            self._unread_events[:0] = events  # the next pump or flush reads them
            raise
