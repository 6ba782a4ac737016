"""SDL's keyboard: key events, remapped keys and text input."""

from collections.abc import Iterator
from functools import partial
from operator import index
from typing import Any, Final

import pygame

from ecs_input.backend import sdl
from ecs_input.backend.pygame.correction import Correction
from ecs_input.backend.pygame.deferred_input import DeferredInput
from ecs_input.backend.pygame.event_fields import FIELD_ERRORS, has_fields, is_same_event
from ecs_input.backend.pygame.key_labels import list_typed_characters
from ecs_input.backend.pygame.text_input import TextInputSwitch
from ecs_input.controls.keys import Key, find_key_for_keycode
from ecs_input.devices.devices import Devices

_KEYS_BY_SCANCODE: Final = {key.value: key for key in Key if key.value > 0}
_SCANCODE_MASK: Final = 1 << 30
_CONTROL_KEYCODES: Final = (
    pygame.K_RETURN,
    pygame.K_ESCAPE,
    pygame.K_BACKSPACE,
    pygame.K_TAB,
    pygame.K_DELETE,
)
#: The key of each keycode that types no character. A key remapped to one of them becomes that.
_NON_TYPING_KEYS: Final = {
    **{scancode | _SCANCODE_MASK: key for scancode, key in _KEYS_BY_SCANCODE.items()},
    **{keycode: key for keycode in _CONTROL_KEYCODES if (key := find_key_for_keycode(keycode))},
}
_NATIVE_FIELDS: Final = ("unicode", "key", "mod", "scancode", "window")


class PygameKeyboard:
    def __init__(self, devices: Devices, deferred: DeferredInput) -> None:
        self._devices, self._deferred = devices, deferred
        self._key_states = sdl.get_keyboard_state() or bytes(max(_KEYS_BY_SCANCODE) + 1)
        #: The key that each held scancode pressed; and its event, if SDL made that.
        self._held_keys: dict[int, Key] = {}
        self.native_presses: dict[int, Any] = {}
        #: The number of the current batch of events, and of each scancode's last press.
        self.batch_number = 0
        self._press_batch_numbers: dict[int, int] = {}
        self.text_input = TextInputSwitch(devices)

    def read_key_down(self, event: Any, is_consumed: bool) -> None:
        try:
            scancode = index(event.scancode)
            key = _NON_TYPING_KEYS.get(getattr(event, "key", 0), _KEYS_BY_SCANCODE[scancode])
        except FIELD_ERRORS:
            return
        if self._deferred.releases:
            self._deferred.flush_input()
        # A key that is up again by now can only be told from a posted one by its fields.
        is_native = self._key_states[scancode] or has_fields(event, _NATIVE_FIELDS)
        if scancode in self.native_presses and is_native and self._follows_lost_release(event):
            self._release_scancode(scancode, is_cancelled=True)
        if is_native and scancode not in self._held_keys:
            self.native_presses[scancode] = event
            self._press_batch_numbers[scancode] = self.batch_number
        key, devices = self._held_keys.setdefault(scancode, key), self._devices
        characters = list_typed_characters(key, event) if devices.uses_characters else None
        devices.key(key, True, consumed=is_consumed, characters=characters)

    def read_key_up(self, event: Any, is_consumed: bool) -> None:
        try:
            scancode = _KEYS_BY_SCANCODE[event.scancode]._value_
        except FIELD_ERRORS:
            return
        self._deferred.releases.append((self, self._release_scancode, scancode))

    def read_text(self, event: Any, is_consumed: bool) -> None:
        if not isinstance(text := getattr(event, "text", None), str):
            return
        self._deferred.flush_input()
        if event.type == pygame.TEXTEDITING:
            self.text_input.has_ime |= bool(text)
            self._devices.compose_text(text)
        elif is_consumed:
            self._devices.compose_text("")
        else:
            self._devices.text(text)

    def find_corrections(self) -> Iterator[Correction]:
        """Yield a correction for each key that SDL pressed, and has released with no event."""
        for scancode, event in self.native_presses.items():
            if not self._is_down(scancode):
                yield Correction(id(event), partial(self._release_scancode, scancode, True))

    def forget_presses(self) -> None:
        self._held_keys.clear()
        self.native_presses.clear()

    def _release_scancode(self, scancode: int, is_cancelled: bool = False) -> None:
        self.native_presses.pop(scancode, None)
        key = self._held_keys.pop(scancode, None) or _KEYS_BY_SCANCODE[scancode]
        if key not in self._held_keys.values():  # two keys can be remapped to one
            self._devices.key(key, False, cancelled=is_cancelled)

    def _is_down(self, scancode: int) -> bool:
        if self._key_states[scancode]:
            return True
        # ``get_pressed`` translates an index as a keycode; the underlying tuple does not.
        return pygame.display.get_init() and tuple.__getitem__(pygame.key.get_pressed(), scancode)

    def _follows_lost_release(self, event: Any) -> bool:
        """Return whether a KEYDOWN of a held key is a new press, and not a repeat."""
        scancode = event.scancode
        if is_same_event(self.native_presses[scancode], event) or not pygame.display.get_init():
            return False
        if not any(pygame.key.get_repeat()):
            return True
        # pygame's own repeats have no flag, but leave ``get_just_pressed`` unset.
        is_later_batch = self._press_batch_numbers[scancode] != self.batch_number
        return is_later_batch and tuple.__getitem__(pygame.key.get_just_pressed(), scancode)
