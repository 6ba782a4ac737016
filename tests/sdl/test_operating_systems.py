"""What differs on Windows and macOS. .ci/check-windows runs these on the Windows build too."""

import re
import sys

import pygame
import pytest

from ecs_input import (
    ActionMap,
    Character,
    Context,
    Key,
    MouseButton,
    chord,
    load_translation,
    prompt,
)
from ecs_input.backend import sdl
from ecs_input.backend.pygame import text_input
from ecs_input.controls.system_languages import list_keyboard_languages
from tests.support.helpers import Act, run_python
from tests.support.sdl_events import post_event

LANGUAGE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("win32", ["Ctrl+Left Windows", "Right Alt", "Windows"]),
        ("darwin", ["Control+Left Command", "Right Option", "Command"]),
        ("linux", ["Ctrl+Left Super", "Right Alt", "Super"]),
    ],
)
def test_modifiers_have_the_systems_names(rig, monkeypatch, system, expected):
    rig.install(ActionMap(enumerate([chord(Key.CTRL, Key.LEFT_META), Key.RIGHT_ALT, Key.META])))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        labels = [prompt(action).label for action in range(3)]
    assert labels == expected


@pytest.mark.parametrize(
    ("languages", "expected"),
    [
        (["de-AT"], "Fertig"),
        (["fr-FR", "de-DE"], "Fertig"),
        (["en-GB", "de-DE"], "Done"),
        ([], "Done"),
    ],
)
def test_systems_languages_count_in_order(monkeypatch, languages, expected):
    monkeypatch.setattr("ecs_input.controls.translation.list_system_languages", lambda: languages)
    assert load_translation().gettext("Done") == expected


def test_environment_comes_before_the_system(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "fr:de_DE.UTF-8")
    assert load_translation().gettext("Done") == "Fertig"


def test_system_is_asked_when_the_environment_has_no_language(monkeypatch):
    for name in LANGUAGE_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    if sys.platform == "win32":
        import ctypes

        # Wine takes its language from LANG at the start, and .ci/check-windows sets that to German.
        is_german = ctypes.WinDLL("kernel32").GetUserDefaultUILanguage() & 0xFF == 7
    else:
        locales, is_german = [{"language": "de", "country": None}], True
        monkeypatch.setattr(pygame.system, "get_pref_locales", lambda: locales)
    assert load_translation().gettext("Done") == ("Fertig" if is_german else "Done")


@pytest.mark.parametrize(
    ("key", "text", "modifiers", "expected"),
    [
        (Key.I, "ш", 0, {"i", "ш"}),
        (Key.I, "Ш", pygame.KMOD_LSHIFT, {"i", "ш"}),
        (Key.I, "ι", 0, {"i"}),
        (Key.I, "\N{THAI CHARACTER SARA I}", 0, {"i"}),
        (Key.I, "í", 0, set()),
        (Key.Q, "@", pygame.KMOD_RALT | pygame.KMOD_LCTRL, {"@"}),
        (Key.Q, "π", pygame.KMOD_LALT, set()),
    ],
    ids=lambda value: ascii(sorted(value) if isinstance(value, set) else value),
)
def test_letter_with_a_latin_keycode_fires_on_any_script(
    window, rig, key, text, modifiers, expected
):
    characters = "iqш@"
    rig.install(ActionMap(enumerate(map(Character, characters))), headless=False)
    rig.tick()
    keycode = ord(key.name.lower())
    post_event(pygame.KEYDOWN, scancode=key.value, key=keycode, unicode=text, mod=modifiers)
    post_event(pygame.TEXTINPUT, text=text)
    assert {characters[action] for action in rig.tick().held_actions} == expected


@pytest.mark.parametrize(
    ("variable", "set_hint", "expected"),
    [
        (None, "", "True"),
        ("0", "", "False"),
        (None, "sdl.SDL_SetHint(b'SDL_IME_SHOW_UI', b'0')", "False"),
    ],
)
def test_ime_shows_its_candidates_unless_the_game_has_chosen(variable, set_hint, expected):
    code = f"""
import ctypes, sys, pygame
sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
{set_hint}
from ecs_input import *
if sys.platform != "win32":  # Windows reads the hint before a game can install anything
    pygame.init(), install(ActionMap()), resource(Bindings).capture_text()
print(bool(sdl.SDL_GetHintBoolean(b"SDL_IME_SHOW_UI", 0)))
"""
    assert run_python("-c", code, SDL_IME_SHOW_UI=variable).stdout.split() == [expected]


@pytest.mark.parametrize("was_active", [False, True])
def test_text_input_is_on_only_while_a_symbol_is_needed(sdl_game, was_active):
    def get_state():
        sdl_game.tick(3)
        return sdl.is_text_input_active()

    (pygame.key.start_text_input if was_active else pygame.key.stop_text_input)()
    help_context = Context("help", ActionMap({Act.SAVE: [Character("?")]}))
    for slot in (0, 1):
        sdl_game.bindings.push(help_context, slot)
    sdl_game.bindings.remove(help_context, 0)
    assert get_state()
    sdl_game.bindings.capture_text().close()
    assert sdl.is_text_input_active()
    sdl_game.bindings.remove(help_context)
    assert get_state() == was_active
    capture = sdl_game.bindings.capture(characters=True)
    assert get_state()
    capture.close()
    assert get_state() == was_active


@pytest.mark.parametrize(("version", "expected"), [((2, 32, 10), 0), ((2, 32, 76), 1)])
def test_side_buttons_are_4_and_5_only_under_sdl2_compat(
    window, rig, monkeypatch, version, expected
):
    rig.install(ActionMap({1: MouseButton.X1, 2: MouseButton.X2}), headless=False)
    monkeypatch.setattr(pygame, "get_sdl_version", lambda: version)
    monkeypatch.setattr(pygame.mouse, "get_just_pressed", lambda: (False,) * 3 + (True, False))
    for button in (4, 5, 132):  # X1; then the wheel, with and without pygame's renumbering
        for event_type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            post_event(event_type, pos=(0, 0), button=button, clicks=1, touch=False, window=None)
    state = rig.tick()
    assert (state.presses(1), state.releases(1), state.presses(2)) == (expected, expected, 0)


@pytest.mark.skipif(sys.platform != "win32", reason="asks Windows for its keyboards")
def test_windows_lists_its_keyboards():
    languages = list_keyboard_languages()
    assert languages
    assert all(re.match(r"[a-z]{2,3}(_|$)", each) for each in languages)


@pytest.mark.parametrize(
    ("languages", "is_active"), [(["en_US", "zh_CN"], False), (["de_DE"], True)]
)
def test_ime_is_off_from_the_first_tick_with_its_keyboard(
    window, rig, monkeypatch, languages, is_active
):
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(text_input, "list_keyboard_languages", lambda: languages)
    rig.install(ActionMap({Act.JUMP: [Key.W]}), headless=False)
    rig.tick()
    assert sdl.is_text_input_active() == is_active
