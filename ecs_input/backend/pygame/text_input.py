"""Decides when SDL's text input is on. While it is, an IME can take the letter keys."""

import pygame

from ecs_input.backend import sdl
from ecs_input.devices.devices import Devices


class TextInputSwitch:
    """It leaves the state to the game, until a capture, a symbol or an IME needs a change."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self.has_ime = False
        #: Whether the game may have text fields of its own: it feeds events, or had text input off
        #: at its first tick. None until then.
        self.is_left_to_game: bool | None = None
        #: Whether a text capture has turned it on; and whether an IME has caused it to be off.
        self._is_started = self._is_suspended = False

    def set_capturing(self, is_capturing: bool) -> None:
        """Start text input for a text capture, or restore the earlier state after it."""
        if not pygame.display.get_init():
            return
        if is_capturing:
            self.resume_text_input()
            self._is_started |= sdl.is_text_input_active() is False
            pygame.key.start_text_input()
        elif self._is_started:
            self._is_started = False
            pygame.key.stop_text_input()

    def follow_bindings(self) -> None:
        devices = self._devices
        if self.is_left_to_game is None:
            self.is_left_to_game = self._is_started or sdl.is_text_input_active() is False
        if devices.uses_symbols:
            if sdl.is_text_input_active() is False:
                pygame.key.start_text_input()  # SDL reports a symbol only as text
        elif self.has_ime:
            if self.is_left_to_game or not devices.needs_letter_keys:
                self.resume_text_input()
            elif not self._is_suspended and sdl.is_text_input_active():
                self._is_suspended = True
                pygame.key.stop_text_input()
                devices.compose_text("")

    def resume_text_input(self) -> None:
        if self._is_suspended and pygame.display.get_init():
            pygame.key.start_text_input()
        self._is_suspended = False
