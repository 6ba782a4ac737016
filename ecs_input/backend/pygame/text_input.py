"""Decides when SDL's text input is on. While it is, an IME can take the letter keys."""

import re
from typing import Final

import pygame

from ecs_input.backend import sdl
from ecs_input.backend.ime_hint import set_ime_hint
from ecs_input.controls.system_languages import list_keyboard_languages, list_system_languages
from ecs_input.devices.devices import Devices

_IME_LANGUAGES: Final = ("ja", "ko", "vi", "zh")


class TextInputSwitch:
    """It leaves the state to the game, except while a capture, a symbol or an IME needs another.

    Starting text input also opens a screen keyboard, as on a Steam Deck, and only stopping it
    closes that. Only a capture may do either.
    """

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        #: Presumed from the languages and keyboards, or an IME would take the first letter key.
        self.has_ime = any(
            re.split(r"[-_.]", language)[0] in _IME_LANGUAGES
            for language in (*list_system_languages(), *list_keyboard_languages())
        )
        #: Whether the game may have text fields of its own: it feeds events, or had text input off
        #: at its first tick. None until then.
        self.is_left_to_game: bool | None = None
        #: The state to restore, or None while the state is the game's own.
        self.saved_state: bool | None = None
        self._is_capturing = False
        #: The state that was last set here. It starts as pygame's default.
        self._last_state = True

    def set_capturing(self, is_capturing: bool) -> None:
        """Start text input for a text capture, or restore the earlier state after it."""
        was_capturing, self._is_capturing = self._is_capturing, is_capturing
        if not pygame.display.get_init() or not (is_capturing or was_capturing):
            return
        self._save_state()
        self._set_state(is_capturing)
        if not is_capturing:
            self._require_state(self._devices.uses_symbols or None)

    def follow_bindings(self) -> None:
        devices = self._devices
        if self.is_left_to_game is None:
            self.is_left_to_game = self.saved_state is False or not self._get_state()
        if self._is_capturing:
            return
        if devices.uses_symbols:
            self._require_state(True)  # SDL reports a symbol only as text
        elif not self.has_ime or self.is_left_to_game or not devices.needs_letter_keys:
            self._require_state(None)
        elif self._last_state or self.saved_state is None:  # the game can turn it on again
            self._require_state(False)
            devices.compose_text("")

    def close(self) -> None:
        self.set_capturing(False)
        self._require_state(None)

    def _require_state(self, state: bool | None) -> None:
        """Set text input to ``state``, or with None to the game's own, with no screen keyboard."""
        if state is None:
            state, self.saved_state = self.saved_state, None
        elif state != self._get_state():
            self._save_state()
        if state is not None and state != self._get_state() and pygame.display.get_init():
            with sdl.override_hint("SDL_ENABLE_SCREEN_KEYBOARD", "0"):
                self._set_state(state)

    def _save_state(self) -> None:
        if self.saved_state is None:
            self.saved_state = self._get_state()

    def _get_state(self) -> bool:
        state = sdl.is_text_input_active()
        return self._last_state if state is None else state

    def _set_state(self, state: bool) -> None:
        self._last_state = state
        set_ime_hint()
        (pygame.key.start_text_input if state else pygame.key.stop_text_input)()
