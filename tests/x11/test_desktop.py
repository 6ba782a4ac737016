"""Real keys, mouse and focus, in a window under Xvfb."""

import subprocess
import time

import pygame
import pytest
from pygame._sdl2.video import Renderer

from ecs_input import ActionMap, Key, MouseButton, PadButton, Tap, Viewport, chord, prompt
from tests.support.helpers import Act, EventLog, create_default_map
from tests.support.x11_driver import X11Driver, run_xdotool, use_keyboard_layout


class Game(X11Driver):
    def __init__(self, rig, window_id=None):
        actions = create_default_map()
        actions.bind(Act.SAVE, chord(Key.CTRL, Key.S))
        actions.bind(Act.CHARGE, MouseButton.X2)
        self.platform = rig.install(
            actions, headless=False, gestures={Act.DASH: Tap(Act.FIRE, 999.0)}
        )
        self.state, self.log = rig.state, EventLog()
        self.moved = self.turned = pygame.Vector2()
        self.log.create_entity()

        def frame():
            rig.tick()
            self.moved = self.moved + self.state.raw_delta
            self.turned = self.turned + self.state.wheel

        super().__init__(frame, window_id)

    def take_events(self):
        actions = [event.action for _, event in self.log]
        return list(zip(actions, self.log.take_phases(), strict=True))


@pytest.fixture
def open_game(x_server):
    pygame.init()
    yield
    pygame.quit()


@pytest.fixture
def game(open_game, rig):
    pygame.display.set_mode((700, 400))
    return Game(rig)


def test_keys_and_chords_ignore_the_lock_keys(game):
    game.tap_keys("Caps_Lock", "Num_Lock", "space", "ctrl+s", "Caps_Lock", "Num_Lock")
    assert game.take_events() == [
        (a, word) for a in (Act.JUMP, Act.SAVE) for word in ("press", "release")
    ]


def test_alt_tab_cancels_and_completes_no_tap(game):
    game.move_pointer(5, 5)
    game.send_command("keydown", "f")
    game.send_command("mousedown", 9)
    game.log.clear()
    game.remove_focus()
    assert game.take_events() == [(Act.FIRE, "cancel"), (Act.CHARGE, "cancel")]
    game.send_command("keyup", "f", "mouseup", 9)
    game.set_focus()
    assert not game.state.held_actions


def test_wheel_and_side_buttons(game):
    game.move_pointer(5, 5)
    for button in (4, 4, 5, 4, 8, 9):
        game.send_command("click", button)
    assert game.turned == (0, 2)
    assert game.take_events() == [(Act.CHARGE, "press"), (Act.CHARGE, "release")]


def test_viewport_in_a_real_window(game):
    game.platform.viewport = Viewport(320, 180)
    game.move_pointer(50, 40)
    assert (game.state.cursor, game.state.cursor_on_screen) == ((10, 10), True)
    game.move_pointer(5, 40)
    assert (game.state.cursor, game.state.cursor_on_screen) == ((0, 10), False)
    game.move_pointer(50, 40)
    game.move_pointer(900, 40)
    assert not game.state.cursor_on_screen


@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_under_scaled_the_cursor_is_logical_and_raw_motion_is_not(open_game, rig):
    pygame.display.set_mode((320, 180), pygame.SCALED | pygame.RESIZABLE)
    game = Game(rig)
    game.send_command("windowsize", "--sync", game.window, 1000, 540)
    game.move_pointer(320, 300)
    game.moved *= 0
    for x in (321, 322, 350):
        game.move_pointer(x, 300)
    assert (game.state.cursor, game.state.cursor_on_screen, game.moved) == (
        (110, 100),
        True,
        (30, 0),
    )
    game.move_pointer(5, 300)
    assert (game.state.cursor, game.state.cursor_on_screen) == ((0, 100), False)


@pytest.mark.parametrize("kind", ["display", "Window"])
def test_capture_and_visibility_are_independent(open_game, rig, kind):
    window = (
        pygame.Window("own", (400, 300))
        if kind == "Window"
        else pygame.display.set_mode((400, 300))
    )
    game = Game(rig, window.handle if kind == "Window" else None)
    game.move_pointer(100, 100)
    assert (game.state.cursor, game.state.cursor_on_screen) == ((100, 100), True)
    game.platform.pointer_captured = True
    game.platform.cursor_visible = False
    game.run_frames()
    game.moved *= 0
    for _ in range(6):
        game.send_command("mousemove_relative", 100, 0)
    assert pygame.mouse.get_relative_mode()
    assert (game.moved.x >= 600, game.state.cursor_on_screen) == (True, False)
    game.platform.pointer_captured = False
    assert (pygame.mouse.get_relative_mode(), pygame.mouse.get_visible()) == (False, False)
    game.platform.cursor_visible = True
    assert pygame.mouse.get_visible()


def test_typing_into_a_capture(game, rig):
    pygame.key.stop_text_input()
    field = rig.bindings.capture_text()
    game.send_command("type", "Wolf x")
    game.tap_keys("BackSpace", "Return")
    assert (field.text, field.done, game.take_events()) == ("Wolf ", True, [])
    run_xdotool("key", "x")
    time.sleep(0.05)
    assert not pygame.event.peek(pygame.TEXTINPUT)


def test_french_layout_keeps_positions_and_changes_labels(game):
    run_xdotool("key", "x")  # the first fake key swaps in the test keyboard's own layout
    assert prompt(Act.MOVE).label == "WASD"
    subprocess.run(["setxkbmap", "fr"], check=True)
    try:
        game.send_command("keydown", "z")
        game.wait_until(lambda: prompt(Act.MOVE).label == "ZQSD")
        assert game.state.vector(Act.MOVE) == (0, -1)
    finally:
        game.send_command("keyup", "z")
        subprocess.run(["setxkbmap", "us"], check=True)


def test_remapped_key_counts_as_the_key_that_it_became(game):
    with use_keyboard_layout(game, "-option", "caps:swapescape"):
        game.send_command("keydown", 66)  # X's keycode for the position of Caps Lock
        game.run_frames()
        game.send_command("keyup", 66)
        assert game.take_events() == [(Act.PAUSE, "press"), (Act.PAUSE, "release")]
        game.tap_keys("09", "09")  # the position of Escape, which now toggles Caps Lock
        assert game.take_events() == []


def test_two_keys_remapped_to_one_hold_it_until_both_are_up(game, rig):
    rig.bindings.set_actions(ActionMap({Act.PAUSE: [Key.LEFT_CTRL]}))
    with use_keyboard_layout(game, "-option", "ctrl:nocaps"):
        for command, keycode in (("keydown", 66), ("keydown", 37), ("keyup", 66)):
            game.send_command(command, keycode)
        game.run_frames()
        is_held = game.state.is_held(Act.PAUSE)
        game.send_command("keyup", 37)
        assert is_held
        assert game.take_events() == [(Act.PAUSE, "press"), (Act.PAUSE, "release")]


def test_dead_keys_and_conflicts_never_show_the_us_character(game, rig):
    actions = ActionMap({1: [Key.GRAVE], 2: [Key.EQUALS], 3: [Key.Y], 4: [Key.Y]})
    rig.bindings.set_actions(actions)
    with use_keyboard_layout(game, "de"):
        game.wait_until(lambda: prompt(3).label == "Z")
        assert [prompt(1).label, prompt(2).label] == ["Left of 1", "Right of ß"]
        assert str(actions.conflicts()[0]).startswith("Z is used")


def test_renderer_logical_size_is_like_scaled(open_game, rig):
    window = pygame.Window("own", (1000, 540))
    renderer = Renderer(window)
    renderer.logical_size = (320, 180)
    game = Game(rig, window.handle)
    game.move_pointer(320, 300)
    game.moved *= 0
    for x in (321, 322, 350):
        game.move_pointer(x, 300)
    assert (game.state.cursor, game.state.cursor_on_screen) == ((110, 100), True)
    assert game.moved == (30, 0)
    game.move_pointer(990, 300)
    assert (game.state.cursor, game.state.cursor_on_screen) == ((319, 100), False)


@pytest.mark.parametrize(
    ("press", "release"), [(("keydown", "f"), ("keyup", "f")), (("mousedown", 1), ("mouseup", 1))]
)
def test_cleared_release_is_cancelled(game, rig, press, release):
    game.move_pointer(5, 5)
    game.send_command(*press)
    run_xdotool(*release)
    time.sleep(0.05)
    pygame.event.clear()
    rig.tick(3)
    game.send_command(*press, *release)
    assert game.take_events()[:3] == [
        (Act.FIRE, "press"),
        (Act.FIRE, "cancel"),
        (Act.FIRE, "press"),
    ]


def test_restart_of_the_display_leaves_nothing_held(game, rig):
    game.send_command("keydown", "f")
    pygame.display.quit()
    run_xdotool("keyup", "f")
    pygame.display.init()
    pygame.display.set_mode((700, 400))
    rig.tick(3)
    assert game.take_events() == [(Act.FIRE, "press"), (Act.FIRE, "cancel")]


def test_pads_work_again_after_a_cleared_focus_event(game, rig):
    pad = rig.plug()
    game.remove_focus()
    run_xdotool("windowfocus", "--sync", game.window)
    while not pygame.key.get_focused():
        pygame.event.clear()
    rig.tick(3)
    pad.press(PadButton.FACE_SOUTH)
    assert rig.tick().just_pressed(Act.JUMP)
