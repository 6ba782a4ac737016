"""What the pygame backend holds open: motors and pads, through closes, unplugs and restarts."""

import esper
import pygame
import pytest
from pygame._sdl2 import controller

from ecs_input import (
    MotorLevels,
    PadButton,
)
from tests.support.helpers import PRESSED, Act, get_edges, run_python


def test_rumble_reaches_the_motors_once(sdl_game, monkeypatch):
    monkeypatch.setattr("ecs_input.backend.pygame.gamepad_outputs._RUMBLE_RENEWAL_SECONDS", -1)
    pad, motorless = sdl_game.plug(), sdl_game.plug("ps4", rumble=False)
    entity = esper.create_entity(MotorLevels(255, 1, 2, 3))
    sdl_game.tick(20)
    esper.delete_entity(entity)
    sdl_game.tick()
    assert pad.rumbles == [(65535, 257), (0, 0)]
    assert pad.trigger_rumbles == [(514, 771), (0, 0)]
    assert not motorless.rumbles


def test_rumble_lasts_while_ticks_do_and_no_longer(sdl_game):
    pad = sdl_game.plug()
    esper.create_entity(MotorLevels(1))
    for _ in range(14):
        sdl_game.tick()
        pygame.time.wait(50)
    assert pad.rumbles == [(257, 0)]
    pygame.time.wait(600)
    pygame.event.pump()  # SDL's own expiry, with no call into ecs_input
    assert pad.rumbles == [(257, 0), (0, 0)]
    sdl_game.tick()
    assert pad.rumbles[-1] == (257, 0)


def test_close_frees_the_pads_but_not_the_games_own(sdl_game):
    own_values, shared = sdl_game.plug(), sdl_game.plug()
    esper.create_entity(MotorLevels(1))
    sdl_game.tick()
    other_values = controller.Controller(shared.device_index)
    sdl_game.platform.close()
    assert (own_values.is_open, other_values.attached()) == (False, True)
    assert own_values.rumbles[-1] == shared.rumbles[-1] == (0, 0)


def test_thousand_plugs_while_rumbling(sdl_game):
    esper.create_entity(MotorLevels(9, 9, 9, 9))
    for _ in range(1000):
        pad = sdl_game.plug()
        sdl_game.tick()
        pad.press(PadButton.FACE_SOUTH)
        assert get_edges(sdl_game.tick(), Act.JUMP) == PRESSED
        assert pad.rumbles[-1] == (2313, 2313)
        pad.detach()
        esper.process()  # a tick that rumbles a pad which has gone
        assert sdl_game.tick().just_cancelled(Act.JUMP)
    assert not sdl_game.devices.gamepads()


@pytest.mark.parametrize("start", ["pygame.init()", "pygame.display.init()"])
def test_hundred_restarts_of_pygame(start):
    run_python(
        "-c",
        """
import esper, pygame
from ecs_input import *
from ecs_input.testing import VirtualPad
platform = install(ActionMap({1: [PadButton.FACE_SOUTH]}))
esper.create_entity(MotorLevels(1))
for cycle in range(100):
    START; pygame.display.set_mode((9, 9))
    if cycle % 10 == 9:
        platform = install(ActionMap({1: [PadButton.FACE_SOUTH]}))
    platform.pump()
    pad = VirtualPad("xbox")
    platform.pump(); pad.press(0); platform.pump(); esper.process()
    assert resource(InputState).just_pressed(1)
    pygame.quit()
    assert pad.rumbles == [(257, 0), (0, 0)], pad.rumbles
    esper.process()
    assert not resource(InputState).held_actions
""".replace("START", start),
    )


@pytest.mark.parametrize("missing", ["ctypes", "pygame._sdl2"])
def test_keyboard_and_mouse_work_without(missing):
    run_python(
        "-c",
        f"""
import sys; sys.modules[{missing!r}] = None
import esper, pygame
from ecs_input import *
pygame.init(); pygame.display.set_mode((9, 9))
platform = install(ActionMap({{1: [Key.A], 2: [MouseButton.LEFT]}}))
platform.pointer_captured = True
pygame.event.post(pygame.event.Event(pygame.KEYDOWN, scancode=4))
pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(1, 1)))
platform.pump(); esper.process()
assert resource(InputState).held_actions == {{1, 2}} and prompt(1).label == "A"
""",
    )
