"""Reads a batch of pygame's events, in order."""

import os
from collections.abc import Callable, Iterable
from typing import Any, Final

import pygame
from pygame import MOUSEMOTION

from ecs_input.backend import sdl
from ecs_input.backend.pygame.deferred_input import DeferredInput
from ecs_input.backend.pygame.event_fields import FIELD_ERRORS
from ecs_input.backend.pygame.gamepad_events import GamepadEventReader
from ecs_input.backend.pygame.gamepad_list import GamepadList
from ecs_input.backend.pygame.keyboard import PygameKeyboard
from ecs_input.backend.pygame.pointer import PygamePointer
from ecs_input.backend.pygame.touch import PygameTouch
from ecs_input.controls.mouse import MouseButton
from ecs_input.devices.devices import Devices

_BACKGROUND_HINT: Final = "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS"


class EventReader:
    """Passes each event to the reader of its device, and handles the window's itself."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self.pointer, self.gamepads = PygamePointer(devices), GamepadList(devices)
        self.touch = touch = PygameTouch(devices, self.pointer)
        self._deferred = deferred = DeferredInput(self._read_motions)
        self.keyboard = keyboard = PygameKeyboard(devices, deferred)
        self._gamepad_reader = GamepadEventReader(self.gamepads, deferred)
        #: Whether SDL itself, and not a posted event, took the focus away.
        self.has_lost_native_focus = False
        self.has_ticked = False
        self._keeps_gamepads = False
        self._handlers: dict[int, Callable[[Any, bool], None]] = {
            pygame.KEYDOWN: keyboard.read_key_down,
            pygame.KEYUP: keyboard.read_key_up,
            pygame.TEXTINPUT: keyboard.read_text,
            pygame.TEXTEDITING: keyboard.read_text,
            pygame.KEYMAPCHANGED: lambda event, is_consumed: devices.change_layout(),
            MOUSEMOTION: self._read_consumed_motion,
            pygame.MOUSEBUTTONDOWN: self._read_mouse_button,
            pygame.MOUSEBUTTONUP: self._read_mouse_button,
            pygame.MOUSEWHEEL: self._read_wheel,
            pygame.FINGERDOWN: self._read_finger_down,
            pygame.FINGERMOTION: touch.read_finger_motion,
            pygame.FINGERUP: touch.read_finger_up,
            pygame.WINDOWFOCUSLOST: self._read_focus_lost,
            pygame.WINDOWFOCUSGAINED: lambda event, is_consumed: self.restore_focus(),
            pygame.WINDOWENTER: self._read_window_change,
            pygame.WINDOWLEAVE: self._read_window_change,
            pygame.WINDOWSIZECHANGED: self._read_window_change,
            pygame.WINDOWSHOWN: self._read_window_change,
            **self._gamepad_reader.handlers,
        }

    @property
    def reads_gamepads(self) -> bool:
        return self._keeps_gamepads or self._devices.has_focus

    def read_events(self, events: Iterable[Any], is_consumed: bool = False) -> None:
        """Read ``events``, which a GUI took if ``is_consumed``."""
        motion_events, handlers = self._deferred.motion_events, self._handlers
        for event in events:
            if (event_type := event.type) == MOUSEMOTION and not is_consumed:
                motion_events.append(event)
            elif event_type in handlers:
                if motion_events:
                    self._deferred.flush_input()
                handlers[event_type](event, is_consumed)

    def end_batch(self) -> None:
        self.keyboard.batch_number += 1
        if self.gamepads.needs_rescan:
            self.gamepads.rescan_devices()
        if self._deferred.releases or self._deferred.motion_events:
            self._deferred.flush_input()
        if self.touch.moves:
            self.touch.report_moves()
        self._gamepad_reader.end_batch()

    def restore_focus(self) -> None:
        self.has_lost_native_focus = False
        if not self._devices.has_focus:
            self._flush_input()
            ignored_gamepads = () if self.reads_gamepads else list(self.gamepads.by_id.values())
            self._devices.focus(True)
            for gamepad in ignored_gamepads:
                # Opening a window can lose and regain the focus before the first tick.
                (gamepad.resume_positions if self.has_ticked else gamepad.poll_controls)()
        self.pointer.restore_capture()

    def close(self) -> None:
        self._deferred.releases.clear()
        self._deferred.motion_events.clear()
        self.keyboard.text_input.close()
        self._forget_presses()
        self.gamepads.close_all_devices()

    def _flush_input(self) -> None:
        self._deferred.flush_input()
        self._gamepad_reader.end_batch()

    def _forget_presses(self) -> None:
        self.keyboard.forget_presses()
        self.pointer.native_presses.clear()
        self.touch.cancel_fingers()

    def _is_replaced(self, event: Any) -> bool:
        """Return whether SDL made a mouse event from a finger that is reported as such."""
        return getattr(event, "touch", False) and self.touch.replaces_mouse_events()

    def _read_finger_down(self, event: Any, is_consumed: bool) -> None:
        self._deferred.flush_input()
        self.touch.read_finger_down(event, is_consumed)

    def _read_motions(self, events: list[Any]) -> None:
        if self._is_replaced(events[0]) or self._is_replaced(events[-1]):
            events = [event for event in events if not getattr(event, "touch", False)]
        if events and self.touch.is_mouse_on_control:
            self.pointer.read_position(events[-1])
        elif events:
            self.pointer.read_motions(events)

    def _read_consumed_motion(self, event: Any, is_consumed: bool) -> None:
        self._deferred.flush_input()
        if not self._is_replaced(event):
            self.pointer.read_position(event)

    def _read_mouse_button(self, event: Any, is_consumed: bool) -> None:
        if (button := self.pointer.find_button(event)) is None:
            return
        self._deferred.flush_input()
        if self._is_replaced(event) and button not in self.pointer.native_presses:
            self.touch.is_next_consumed = is_consumed and event.type == pygame.MOUSEBUTTONDOWN
            return
        self.pointer.read_position(event)
        if event.type == pygame.MOUSEBUTTONUP:
            self.pointer.release_button(button)
        elif not is_consumed and not (
            button is MouseButton.LEFT and self.touch.is_mouse_on_control
        ):
            self.pointer.press_button(button, event)

    def _read_wheel(self, event: Any, is_consumed: bool) -> None:
        try:
            x, y = int(event.x), int(event.y)
        except FIELD_ERRORS:
            return
        if not is_consumed:
            self._deferred.flush_input()
            self._devices.wheel(x, y)

    def _read_focus_lost(self, event: Any, is_consumed: bool) -> None:
        self.has_lost_native_focus = not (pygame.display.get_init() and pygame.key.get_focused())
        self._deferred.discard_releases(self.keyboard)
        self._flush_input()
        self._forget_presses()
        self._keeps_gamepads = (
            sdl.get_boolean_hint(_BACKGROUND_HINT) or os.environ.get(_BACKGROUND_HINT) == "1"
        )
        self._devices.focus(False, keeps_gamepads=self._keeps_gamepads)

    def _read_window_change(self, event: Any, is_consumed: bool) -> None:
        if event.type == pygame.WINDOWSIZECHANGED:
            self.touch.cancel_fingers()  # the controls have moved from under them
        self.pointer.measure_picture(event)
        if event.type == pygame.WINDOWENTER:
            self._devices.mouse_enter()
        elif event.type == pygame.WINDOWLEAVE:
            self._devices.mouse_leave()
