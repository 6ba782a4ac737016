import esper
import pygame
import pytest

from ecs_input import Key, Owner
from examples import platformer_jump, possess_units, world_per_scene
from tests.support.helpers import run_python

QUIT_SOON = """
import pygame, runpy, sys
pygame.init()
pygame.time.set_timer(pygame.QUIT, 700)
runpy.run_module(sys.argv[1], run_name="__main__")
"""


@pytest.mark.parametrize(
    "name",
    [
        *("minimal", "platformer_jump", "possess_units", "world_per_scene"),
        *("fighter", "strategy", "roguelike", "mouse_look"),
        *("menus", "cards", "twin_stick"),
    ],
)
def test_example_runs_and_quits_cleanly(name):
    assert run_python("-W", "error", "-c", QUIT_SOON, f"examples.{name}").stderr == ""


def test_jump_has_variable_height_and_a_buffer(window, rig):
    platformer_jump.set_up_game()
    ((_, body),) = esper.get_component(platformer_jump.Body)

    def measure_jump(held_ticks):
        rig.press(Key.SPACE)
        heights = []
        while not heights or body.velocity_y < 0:
            rig.tick()
            heights.append(platformer_jump.GROUND - body.y)
            if len(heights) == held_ticks:
                rig.release(Key.SPACE)
        return max(heights)

    low = measure_jump(2)
    rig.tick(60)
    assert measure_jump(20) > 2 * low
    while body.y < platformer_jump.GROUND - 30:
        rig.tick()
    rig.tap(Key.SPACE)
    rig.tick(6)
    assert body.velocity_y < 0


def test_possession_moves_one_unit_along_for_each_press(window, rig):
    possess_units.set_up_game()
    rig.press(Key.TAB)
    rig.tick(5)
    assert [owner.slot for _, owner in sorted(esper.get_component(Owner))] == [None, 0, None, None]


def test_each_scene_keeps_its_own_entities(window, rig):
    world_per_scene.set_up_game()
    rig.press(Key.D, Key.RETURN)
    rig.tick(11)
    assert (esper.current_world, esper.get_component(pygame.FRect)[0][1].x) == ("cave", 340)


def test_two_peers_roll_back_and_agree():
    lines = run_python("-m", "examples.rollback", "--ticks", 300).stdout.splitlines()
    assert all("300 ticks" in line for line in lines[:2])
    # A peer that starts late may always have the other's frames in time.
    assert not all(" 0 rollbacks" in line for line in lines[:2])
    assert lines[2] == "the peers agree"
