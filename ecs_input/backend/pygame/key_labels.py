"""The labels of keys on the player's keyboard layout."""

import sys
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Final

import pygame

from ecs_input.backend import sdl
from ecs_input.controls.character import US_CHARACTERS, is_visible
from ecs_input.controls.keys import Key
from ecs_input.controls.translation import Message, mark_text

_ROW_NAMES: Final = (
    "GRAVE DIGIT_1 DIGIT_2 DIGIT_3 DIGIT_4 DIGIT_5 DIGIT_6 DIGIT_7 DIGIT_8 DIGIT_9 DIGIT_0 MINUS "
    "EQUALS",
    "Q W E R T Y U I O P LEFT_BRACKET RIGHT_BRACKET",
    "A S D F G H J K L SEMICOLON APOSTROPHE",
    "NON_US_BACKSLASH Z X C V B N M COMMA PERIOD SLASH",
    # The position of these two depends on the shape of the Return key.
    "BACKSLASH",
    "NON_US_HASH",
)
_ROWS: Final = [[Key[name] for name in names.split()] for names in _ROW_NAMES]
_LATIN_KEYCODES: Final = range(pygame.K_a, pygame.K_z + 1)
_ROW_BY_KEY: Final = {key: row for row in _ROWS for key in row}


def get_layout_label(key: Key) -> str | None:
    """Return the label of a character key, or None for another key or an unknown layout.

    SDL reports no character for a dead key, so its label is its position.
    """
    if key not in _ROW_BY_KEY or not pygame.display.get_init():
        return None
    if sdl.get_keycode(key.value) is None:
        return None
    return _get_character(key) or _describe_position(key)


def copy_text_to_keys(events: Sequence[Any]) -> None:
    """Correct each KEYDOWN's ``unicode``, which pygame has wrong for a key that is typed twice."""
    for key_event, text_event in pairwise(events):
        if text_event.type == pygame.TEXTINPUT and key_event.type == pygame.KEYDOWN:
            key_event.unicode = str(getattr(text_event, "text", ""))[-1:]


def list_typed_characters(key: Key, event: Any) -> str | None:
    """Return the characters that a KEYDOWN counts as, or None if it has no layout to go by."""
    text, keycode = str(getattr(event, "unicode", "")), getattr(event, "key", 0)
    if not is_visible(text):
        if not keycode:
            return None
        # With Ctrl held, or with text input off, only the key's own character is known.
        text = chr(keycode) if keycode in range(0x110000) else ""
        is_shifted = getattr(event, "mod", 0) & (pygame.KMOD_SHIFT | pygame.KMOD_MODE)
        text = text if text.isalpha() or not is_shifted else ""
    elif _hides_latin_letter(text, keycode, getattr(event, "mod", 0)):
        return text + chr(keycode)
    us_character = US_CHARACTERS.get(key, "")
    return text + us_character if us_character.isalpha() and not _has_latin_letters() else text


def _hides_latin_letter(text: str, keycode: int, modifiers: int) -> bool:
    """Return whether a key with a Latin keycode has typed ``text`` on a layout of another script.

    Windows and SDL3 give such keycodes on every layout, so only the text shows the script.
    """
    if keycode not in _LATIN_KEYCODES or modifiers & (pygame.KMOD_ALT | pygame.KMOD_MODE):
        return False
    if unicodedata.category(text)[0] in "LM":
        return not unicodedata.name(text, "").startswith("LATIN")
    return sys.platform == "win32"  # Greek and Hebrew have punctuation on letter keys


def _has_latin_letters() -> bool:
    labels = (_get_character(key) or "A" for key in (Key.A, Key.S, Key.D))
    return any(label.isascii() for label in labels)


def _get_character(key: Key) -> str | None:
    keycode = sdl.get_keycode(key.value)
    if not keycode or not 32 < keycode < 0x110000 or not chr(keycode).isprintable():
        return None
    capital = chr(keycode).upper()
    return capital if len(capital) == 1 else chr(keycode)


def _describe_position(key: Key) -> str:
    row = _ROW_BY_KEY[key]
    index = row.index(key)
    templates = {index - 1: mark_text("Right of {key}"), index + 1: mark_text("Left of {key}")}
    for neighbor_index, template in templates.items():
        if 0 <= neighbor_index < len(row) and (character := _get_character(row[neighbor_index])):
            return Message(template, key=character)
    return Message("Key {number}", number=key.value)
