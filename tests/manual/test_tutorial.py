"""Each step of the tutorial is played through its own ``main``, with SDL's software pads."""

import textwrap

import esper
import pygame
import pytest

from ecs_input import ControlsMenu, Key, MouseButton, PadAxis, PadButton, prompt
from tests.support.helpers import run_python
from tests.support.manual import DOCS, list_code_blocks, play_tutorial_step, read_page

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("window")]


def list_heroes(game):
    return [hero for _, hero in sorted(esper.get_component(game.Hero))]


def tap_in_turn(device, *buttons):
    for button in buttons:
        device.tap(button)
        yield 2


def start_game(rig):
    if esper.current_world == "menu":
        yield from tap_in_turn(rig, Key.RETURN)


@pytest.mark.parametrize("page", sorted(DOCS.glob("tutorial/?-*.md")), ids=lambda page: page.name)
def test_each_excerpt_is_in_the_whole_program(page):
    *excerpts, program = list_code_blocks(page.read_text(encoding="utf-8"))
    assert excerpts
    for excerpt in excerpts:
        assert any(textwrap.indent(excerpt, " " * count) in program for count in range(0, 24, 4))


@pytest.mark.parametrize("number", range(1, 8))
def test_keys_move_the_hero(rig, number):
    def play(game):
        yield from start_game(rig)
        for key, expected_x in ((Key.D, 140), (Key.A, 100)):
            rig.press(key)
            yield 10
            rig.release(key)
            assert list_heroes(game)[0].box.x == expected_x

    play_tutorial_step(number, play)


@pytest.mark.parametrize("number", range(2, 8))
def test_jump_reaches_the_coin(rig, number):
    def play(game):
        yield from start_game(rig)
        hero = list_heroes(game)[0]
        assert hero.box.bottom == game.FLOOR
        hero.box.x = 300
        rig.tap(Key.SPACE)
        yield 60
        assert (hero.score, hero.box.bottom) == (1, game.FLOOR)

    play_tutorial_step(number, play)


@pytest.mark.parametrize("number", range(3, 8))
def test_pad_plays_and_rumbles(rig, number):
    def play(game):
        pad = rig.plug("ps5")
        yield 1
        yield from start_game(rig)
        hero = list_heroes(game)[0]
        pad.axis(PadAxis.LEFT_X, 1)
        yield 50
        pad.axis(PadAxis.LEFT_X, 0)
        pad.tap(PadButton.FACE_SOUTH)
        yield 30
        assert (hero.score, prompt(game.Act.JUMP).label) == (1, "✕")
        assert (200 * 257, 0) in pad.rumbles

    play_tutorial_step(number, play)


@pytest.mark.parametrize("number", range(4, 8))
@pytest.mark.parametrize("button", [Key.ESCAPE, PadButton.START])
def test_pause_stops_a_jump_and_resumes_it(rig, number, button):
    def play(game):
        yield from start_game(rig)
        hero = list_heroes(game)[0]
        yield from tap_in_turn(rig, Key.SPACE, button)
        height = hero.box.bottom
        yield 10
        assert (esper.current_world, hero.box.bottom) == ("menu", height)
        yield from tap_in_turn(rig, button)
        assert hero.box.bottom < height < game.FLOOR

    play_tutorial_step(number, play)


@pytest.mark.parametrize("number", range(5, 8))
def test_menu_plays_by_space_without_a_jump_and_quits_by_mouse(rig, number):
    def play(game):
        yield from tap_in_turn(rig, Key.SPACE)
        assert list_heroes(game)[0].box.bottom == game.FLOOR
        yield from tap_in_turn(rig, Key.ESCAPE)
        rig.devices.mouse_motion((320, 120 + 55 * (number - 4)), (9, 9))
        rig.tap(MouseButton.LEFT)
        yield 1
        assert pygame.event.peek(pygame.QUIT)

    play_tutorial_step(number, play)


@pytest.mark.parametrize(("number", "slot"), [(6, 0), (7, 0), (7, 1)])
def test_rebound_key_jumps_after_a_restart(rig, number, slot):
    def rebind_jump(game):
        yield from tap_in_turn(rig, *[Key.DOWN] * (1 + slot), Key.RETURN)
        (menu,) = [menu for _, menu in esper.get_component(ControlsMenu) if menu.is_open]
        while menu.rows[menu.focus.place[0]].title != "Jump":
            yield from tap_in_turn(rig, Key.DOWN)
        yield from tap_in_turn(rig, Key.RETURN, Key.J, Key.ESCAPE)
        assert (menu.is_open, esper.current_world) == (False, "menu")

    def check_jump(game):
        yield from start_game(rig)
        yield from tap_in_turn(rig, Key.J)
        heroes = list_heroes(game)
        assert [hero for hero in heroes if hero.box.bottom < game.FLOOR] == [heroes[slot]]

    with type(rig)():
        play_tutorial_step(number, rebind_jump)
    play_tutorial_step(number, check_jump)


def test_two_players_share_the_keyboard_and_have_a_pad_each(rig):
    def play(game):
        _, second_pad = rig.plug("xbox"), rig.plug("switch")
        yield 1
        yield from start_game(rig)
        rig.press(Key.LEFT)
        second_pad.tap(PadButton.FACE_SOUTH)
        yield 10
        first, second = list_heroes(game)
        assert (first.box.bottomleft, second.box.x) == ((100, game.FLOOR), 460)
        assert second.box.bottom < game.FLOOR
        yield from tap_in_turn(second_pad, PadButton.START)
        assert esper.current_world == "menu"

    play_tutorial_step(7, play)


def test_the_tutorials_own_tests_pass(tmp_path):
    for name, page in (("game.py", "7-second-player"), ("test_game.py", "8-test")):
        (tmp_path / name).write_text(list_code_blocks(read_page(f"tutorial/{page}"))[-1])
    assert "3 passed" in run_python("-m", "pytest", "-W", "error", cwd=tmp_path).stdout
