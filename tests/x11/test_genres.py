"""The four genre examples, in a real window. ``SCREENSHOT_DIRECTORY`` keeps their pictures."""

import os
from pathlib import Path

import esper
import pygame
import pytest

from ecs_input import Bindings, PadAxis, PadButton, Vec2, resource
from examples import fighter, mouse_look, roguelike, roguelike_rules, strategy
from examples.loop import BACKGROUND
from tests.support.helpers import EventLog, run_python
from tests.support.x11_driver import X11Driver, run_xdotool, use_keyboard_layout


@pytest.fixture
def start_game(x_server, rig, request):
    """Return a function that starts an example, and draw its last frame after the test."""
    pygame.init()
    screen, examples = pygame.display.set_mode((640, 360)), []
    pygame.key.stop_text_input()

    def start_example(example):
        def run_frame():
            platform.pump()
            example.run_tick(platform) if example is roguelike else esper.process()

        platform = example.set_up_game()
        examples.append(example)
        return X11Driver(run_frame)

    yield start_example
    screen.fill(BACKGROUND)
    examples[0].draw(screen)
    assert pygame.transform.average_color(screen)[:3] != BACKGROUND
    if directory := os.environ.get("SCREENSHOT_DIRECTORY"):
        pygame.image.save(screen, Path(directory) / f"{request.node.name}.png")
    pygame.quit()


def run_ticks(game, count):
    for _ in range(count):
        game.run_frame()


def send_keys(game, commands):
    """Send keys in turn: "+s" goes down, "-s" goes up, and "s" is a tap."""
    for command in commands.split():
        game.send_command(
            {"+": "keydown", "-": "keyup"}.get(command[0], "key"), command.lstrip("+-")
        )


def test_fighter(start_game):
    game, act = start_game(fighter), fighter.Act
    ((_, body),) = esper.get_component(fighter.Fighter)

    def list_moves(commands):
        run_ticks(game, 70)
        body.history.clear()
        send_keys(game, commands)
        return [each for each in body.history if isinstance(each, act)]

    send_keys(game, "+s")
    assert list_moves("+d -s j -d") == [act.PUNCH, act.FIREBALL]
    assert list_moves("d +s +d -s j -d") == [act.PUNCH, act.UPPERCUT]
    send_keys(game, "+a")
    assert list_moves("-a +d k -d") == [act.KICK, act.CHARGE_KICK]
    assert list_moves("j+k")[-1] is act.THROW
    body.x = 560
    assert list_moves("+s +a -s j -a") == [act.PUNCH, act.FIREBALL]


def list_selected_kinds():
    return sorted(unit.kind for unit, _ in strategy.list_units() if unit.is_selected)


def test_strategy_with_a_mouse(start_game):
    game = start_game(strategy)
    (_, first), (_, second), *_ = strategy.list_units()
    for point in (first, second):  # two quick clicks, far apart
        game.send_command("mousemove", "--window", game.window, *map(round, point), "click", 1)
    assert list_selected_kinds() == [1]
    run_ticks(game, 30)
    game.send_command("click", "--repeat", 2, "--delay", 10, 1)
    assert list_selected_kinds() == [1] * 6
    game.move_pointer(150, 60)
    game.send_command("mousedown", 1, "mousemove_relative", 350, 150, "mouseup", 1)
    assert len(list_selected_kinds()) == 8
    game.send_command("click", 4)
    assert strategy.get_camera().zoom == pytest.approx(1.15)


def test_strategy_with_a_pad_alone(start_game, rig):
    run_xdotool("mousemove", 5, 5)
    game, pad = start_game(strategy), rig.plug("xbox")

    def move_cursor(x, y, tick_count):
        pad.axis(PadAxis.LEFT_X, x), pad.axis(PadAxis.LEFT_Y, y)
        run_ticks(game, tick_count)
        pad.axis(PadAxis.LEFT_X, 0), pad.axis(PadAxis.LEFT_Y, 0)
        run_ticks(game, 6)

    game.run_frames()
    move_cursor(-1, -1, 200)
    assert rig.state.cursor == (0, 0)
    pad.press(PadButton.FACE_SOUTH)
    move_cursor(1, 1, 68)
    pad.release(PadButton.FACE_SOUTH)
    pad.axis(PadAxis.TRIGGER_R, 1)
    run_ticks(game, 15)
    assert (len(list_selected_kinds()), strategy.get_camera().zoom) == (6, pytest.approx(1.15**2))
    pad.axis(PadAxis.TRIGGER_R, 0)
    pad.press(PadButton.FACE_SOUTH)
    move_cursor(1, -0.8, 40)


#: X keycodes: 50 is Shift, and 37 is Ctrl.
@pytest.mark.parametrize(
    ("layout", "question", "greater", "undo"),
    [
        ("us", "50+61", "50+60", "37+52"),
        ("de", "50+20", "50+94", "37+29"),
        ("fr", "50+58", "50+94", "37+25"),
        ("ru", "50+16", None, "37+52"),
    ],
)
def test_roguelike(start_game, layout, question, greater, undo):
    game, hero = start_game(roguelike), roguelike_rules.get_hero()
    with use_keyboard_layout(game, layout):
        game.tap_keys("Right", "Right")
        game.send_command("keydown", "Up+Right")
        game.send_command("keyup", "Up+Right")
        game.tap_keys("Left", undo)
        assert (hero.path, hero.turn) == ([(9, 4), (10, 4), (11, 4), Vec2(12, 3)], 5)
        if greater:
            game.tap_keys(greater)
            assert hero.depth == 2
        game.tap_keys(question, "Right")
        assert resource(Bindings).stack() == [roguelike_rules.HELP]
        assert hero.turn == 5 + bool(greater)


def test_mouse_look(start_game, rig):
    game = start_game(mouse_look)
    ((_, viewer),) = esper.get_component(mouse_look.Viewer)
    yaw = viewer.yaw
    game.send_command("mousemove_relative", 150, 30)
    assert viewer.yaw - yaw == pytest.approx(15)
    pad = rig.plug()
    game.run_frames()
    pad.axis(PadAxis.RIGHT_X, 1)
    run_ticks(game, 30)
    assert viewer.yaw - yaw == pytest.approx(15 + 90, abs=0.01)
    send_keys(game, "+w -w Escape")
    assert (viewer.position.length() > 0, rig.platform.pointer_captured) == (True, False)


def test_text_field_edits_and_pastes(start_game):
    game = start_game(roguelike)
    field = resource(Bindings).capture_text()
    field.set_ime_rect((10, 10, 100, 20))
    pygame.scrap.put_text("ë\nX")
    game.tap_keys("z", "o", "q", "Left", "ctrl+v", "Delete", "Home", "Delete", "Z")
    assert (field.text, field.caret) == ("Zoë X", 1)


def test_symbol_that_is_typed_twice_between_pumps_counts_twice(start_game):
    game, log = start_game(roguelike), EventLog()
    log.create_entity(roguelike_rules.Act.DESCEND)
    with use_keyboard_layout(game, "de"):
        game.send_command("key", "50+94", "50+94")
    assert log.take_phases() == ["press", "release"] * 2


def test_roguelike_on_tcod_with_keys_text_mouse_and_pad(x_server):
    directory = os.environ.get("SCREENSHOT_DIRECTORY")
    arguments = [Path(directory) / "tcod.png"] if directory else []
    assert run_python("-m", "tests.support.tcod_game", *arguments).stdout.splitlines() == [
        "[(9, 4), (10, 4), (11, 3), (12, 3)]",
        "Zoe   Depth 2   Turn 6   ? for help True False",
    ]


def test_mouse_look_with_a_gyro_and_flick_stick(start_game, rig):
    game, pad = start_game(mouse_look), rig.plug("ps5")
    ((_, viewer),) = esper.get_component(mouse_look.Viewer)
    game.tap_keys("f")
    yaw = viewer.yaw
    pad.turn(10, 0)
    for x, y in ((1, 0), (0.71, 0.71), (0, 1), (0, 0)):
        pad.axis(PadAxis.RIGHT_X, x), pad.axis(PadAxis.RIGHT_Y, y)
        run_ticks(game, 4)
    assert viewer.yaw - yaw == pytest.approx(2 * 10 + 180, abs=0.1)
