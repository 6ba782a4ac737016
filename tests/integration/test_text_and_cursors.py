"""Text fields and prompts for any device, virtual cursors, and going back from a lobby."""

import esper
import pygame
import pytest

from ecs_input import (
    ActionMap,
    DeviceKind,
    Key,
    Lobby,
    MouseButton,
    Owner,
    PadButton,
    PadStick,
    PadTouchpad,
    Recorder,
    Replay,
    Viewport,
    VirtualCursor,
    format_prompts,
    with_rate,
)
from ecs_input.ui import Glyphs
from tests.support.helpers import Act, EventLog, enter_new_world


def test_text_capture_works_after_a_lobby_that_only_a_pad_joined(game):
    esper.add_processor(lobby := Lobby())
    game.tap(PadButton.FACE_SOUTH)
    game.tick()
    field = game.bindings.capture_text()
    game.tap(Key.A)
    game.devices.text("a")
    game.tap(Key.RETURN)
    game.tick()
    assert (field.text, field.done, lobby.joined, game.devices.keyboard_slots) == (
        "a",
        True,
        [0],
        (),
    )
    game.press(Key.W)
    assert not game.tick().held_actions


def test_opening_key_types_nothing_until_it_is_pressed_again(game):
    game.press(Key.T)
    field = game.bindings.capture_text()
    game.devices.text("t")
    game.press(Key.LEFT_SHIFT)
    game.devices.text("T")
    game.press(Key.A)
    game.devices.text("A")
    assert field.text == "A"


def test_on_screen_keyboard_obeys_the_fields_limits(game):
    game.tap(PadButton.FACE_SOUTH)
    field = game.bindings.capture_text("1", max_length=3, accepts=str.isdigit)
    field.insert_text("2a34")
    field.delete_backward()
    game.devices.text("x9")
    field.submit()
    field.delete_backward()
    assert (field.text, field.done, field.cancelled) == ("129", True, False)
    assert game.tick().active_device.kind is DeviceKind.GAMEPAD


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Press {jump}!", "Press Space!"),
        ("{{jump}} {", "{Space} {"),
        *((each, each) for each in ("{0} }{", "{jump.__class__}", "{jump:>9}", "{fire}", "")),
    ],
)
def test_only_known_bare_names_are_replaced(game, text, expected):
    assert format_prompts(text, {"jump": Act.JUMP}) == expected


def test_rendered_text_wraps_and_is_cached_until_its_prompt_changes(window, game):
    def render_text(text="Press {jump} to jump {", **options):
        return glyphs.render_text(text, {"jump": Act.JUMP}, font, pygame.Color("white"), **options)

    glyphs, font = Glyphs(), pygame.Font(None, 30)
    line = render_text()
    assert render_text() is line
    assert line.height == font.get_linesize()
    for text in ("Press {jump} to jump", "x" * 40):
        assert render_text(text, max_width=90).width <= 90 < render_text(text).width
    assert render_text("a\n\0\nb").height == 3 * line.height
    assert render_text("\u200b{jump}\xad").height == line.height
    game.tap(PadButton.FACE_SOUTH)
    game.tick()
    assert render_text().width < line.width


@pytest.fixture
def cursor_game(rig):
    sources = [PadStick.LEFT, with_rate(PadStick.RIGHT, 120), PadTouchpad.MOTION]
    rig.install(ActionMap({Act.MOVE: sources, Act.FIRE: [PadButton.FACE_SOUTH, MouseButton.LEFT]}))
    rig.devices.resize(640, 360)
    rig.connect()
    esper.create_entity(VirtualCursor(Act.MOVE, start=(300, 100)))
    return rig


def test_only_deliberate_use_of_the_mouse_takes_a_virtual_cursor(cursor_game):
    game, log = cursor_game, EventLog()
    log.create_entity(Act.FIRE)
    game.devices.mouse_motion((0, 0))
    assert game.tick().cursor == (300, 100)
    game.devices.mouse_motion((1, 0), (1, 0))
    game.tap(PadButton.FACE_SOUTH)
    assert game.tick().cursor == log[0][1].cursor == (300, 100)
    for x in (9, 10):
        game.devices.mouse_motion((x, 0), (1, 0))
        assert game.tick().cursor == (x, 0)
    game.move(PadStick.LEFT, (1, 0))
    game.tick()
    game.move(PadStick.LEFT, (0, 0))
    game.tap(MouseButton.LEFT)
    assert game.tick().cursor == (10, 0)


def test_rated_and_relative_rows_move_a_virtual_cursor(cursor_game):
    cursor_game.move(PadStick.RIGHT, (1, 0))
    cursor_game.move(PadTouchpad.MOTION, (0, 25))
    assert cursor_game.tick(30).cursor == (360, 125)


@pytest.mark.parametrize("slot", [0, 1])
def test_virtual_cursor_stays_in_a_pause_world(cursor_game, slot):
    world = esper.current_world
    esper.create_entity(VirtualCursor(Act.MOVE, start=(300, 100)), Owner(1))
    cursor_game.tick()
    enter_new_world(cursor_game.platform, "pause")
    assert cursor_game.tick(2).player(slot).cursor == (300, 100)
    esper.switch_world(world)
    assert cursor_game.tick().player(slot).cursor == (300, 100)


@pytest.mark.parametrize(
    ("integer_scale", "window_size", "expected"),
    [
        (True, (800, 600), (80, 120, 640, 360)),
        (False, (800, 600), (0, 75, 800, 450)),
        (True, (160, 200), (0, 55, 160, 90)),
    ],
)
def test_viewport_fits_any_window(rig, integer_scale, window_size, expected):
    rig.install(ActionMap()).viewport = viewport = Viewport(320, 180, integer_scale)
    assert viewport.rect(window_size) == expected
    rig.devices.resize(*window_size)
    rig.touch((0.5, 0.5))
    assert rig.tick().cursor == (160, 90)


@pytest.mark.parametrize(
    ("join", "leave"), [(Key.RETURN, Key.ESCAPE), (PadButton.FACE_SOUTH, PadButton.FACE_EAST)]
)
def test_leave_press_goes_back_only_on_a_device_that_has_not_joined(game, tmp_path, join, leave):
    ticks = []
    esper.add_processor(Lobby(on_back=lambda: ticks.append(game.state.tick)))
    with Recorder(tmp_path / "r") as recorder:
        esper.add_processor(recorder)
        for button in (leave, join, leave, leave):
            game.tap(button)
            game.tick()
    esper.add_processor(Replay(tmp_path / "r"))
    game.tick(4)
    assert ticks == [2, 5, 2, 5]
