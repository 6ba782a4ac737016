"""OpenGL windows, the Steam Deck's screen keyboard, and a mouse that acts as a finger."""

import os

import esper
import pygame
import pytest

from ecs_input import (
    ActionMap,
    Character,
    Context,
    MouseAxis,
    MouseButton,
    OnScreenButton,
    PadButton,
)
from ecs_input.backend import sdl
from tests.support.helpers import Act, EventLog
from tests.support.x11_driver import X11Driver


@pytest.fixture(autouse=True)
def quit_pygame(x_server):
    yield
    pygame.quit()


@pytest.mark.parametrize("kind", ["display", "window", "window beside a hidden display"])
def test_pointer_follows_a_resized_window(rig, kind):
    pygame.init()
    window = None
    if kind == "display":
        pygame.display.set_mode((400, 300), pygame.OPENGL | pygame.RESIZABLE)
    else:
        if kind != "window":
            pygame.display.set_mode((1, 1), pygame.HIDDEN)
        window = pygame.Window(size=(400, 300), opengl=True, resizable=True)
    rig.install(ActionMap(), headless=False)
    game = X11Driver(rig.tick, window and window.handle)
    game.send_command("windowsize", "--sync", game.window, 900, 700)
    game.move_pointer(800, 600)
    game.wait_until(lambda: rig.state.cursor == (800, 600))
    assert rig.state.cursor_on_screen


@pytest.mark.parametrize("was_active", [False, True])
def test_only_a_text_capture_shows_the_steam_decks_keyboard(rig, tmp_path, monkeypatch, was_active):
    # SDL opens the keyboard through a steam:// URL, which this script takes in place of Steam.
    (opener := tmp_path / "xdg-open").write_text(f'#!/bin/sh\necho "$1" >>{tmp_path}/urls\n')
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("SteamDeck", "1")
    pygame.init()
    pygame.display.set_mode((400, 300))
    if not was_active:
        pygame.key.stop_text_input()
    rig.install(ActionMap(), headless=False)
    game, urls = X11Driver(rig.tick), tmp_path / "urls"
    urls.write_text("")
    with rig.bindings.push(Context("help", ActionMap({Act.SAVE: [Character("?")]}))):
        game.run_frames()
        game.send_command("keydown", "question")
        assert (rig.state.is_held(Act.SAVE), urls.read_text()) == (True, "")
        game.send_command("keyup", "question")
        rig.bindings.capture_text().close()
    game.run_frames()
    rig.bindings.capture_text().close()
    game.wait_until(lambda: len(urls.read_text().split()) >= 4)
    commands = sorted(url.split("/")[2] for url in urls.read_text().split())
    assert (commands, sdl.is_text_input_active()) == (["close"] * 2 + ["open"] * 2, was_active)
    assert not sdl.has_hint("SDL_ENABLE_SCREEN_KEYBOARD")


@pytest.mark.parametrize(("x", "action", "motion"), [(50, Act.JUMP, 0), (250, Act.FIRE, 100)])
def test_mouse_that_acts_as_a_finger_does_one_thing(rig, monkeypatch, x, action, motion):
    monkeypatch.setenv("SDL_MOUSE_TOUCH_EVENTS", "1")
    pygame.init()
    pygame.display.set_mode((400, 300))
    rows = {Act.JUMP: PadButton.FACE_SOUTH, Act.FIRE: MouseButton.LEFT, Act.AIM: MouseAxis.X}
    rig.install(ActionMap(rows), headless=False)
    esper.create_entity(OnScreenButton(PadButton.FACE_SOUTH, (0, 0, 0.5, 1)))
    (log := EventLog()).create_entity()
    moves = []
    game = X11Driver(lambda: moves.append(rig.tick().axis(Act.AIM)))
    game.move_pointer(x, 100)
    moves.clear()
    game.send_command("mousedown", 1)
    game.move_pointer(x + 100, 100)
    game.send_command("mouseup", 1)
    assert ([event.action for _, event in log], sum(moves)) == ([action] * 2, motion)
    assert log.take_phases() == ["press", "release"]
