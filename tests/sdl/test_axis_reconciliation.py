"""Axes and posted events, when SDL's state and its events disagree."""

from contextlib import suppress

import pygame
import pytest

from ecs_input import ActionMap, PadAxis, PadButton
from ecs_input.testing import VirtualJoystick
from tests.support.helpers import Act
from tests.support.sdl_events import hand_over_events, post_event


def drop_return_in_a_full_queue(rig, return_to_rest):
    with suppress(pygame.error):
        while pygame.event.post(pygame.event.Event(pygame.USEREVENT)):
            pass
    return_to_rest()


def clear_return_after_feed(rig, return_to_rest):
    hand_over_events(rig.platform, "feed")
    return_to_rest()
    pygame.event.clear()


@pytest.mark.parametrize("lose_event", [drop_return_in_a_full_queue, clear_return_after_feed])
@pytest.mark.parametrize(
    ("axis", "action"), [(PadAxis.LEFT_X, Act.MOVE), (PadAxis.TRIGGER_R, Act.FIRE)]
)
def test_axis_that_is_already_at_rest_in_sdl_does_not_stick(sdl_game, lose_event, axis, action):
    pad = sdl_game.plug("xbox")
    sdl_game.tick(5)
    pad.axis(axis, 1)
    lose_event(sdl_game, lambda: pad.axis(axis, 0))
    state = sdl_game.tick(120)
    assert (state.is_held(action), state.axis(action)) == (False, 0)


def test_posted_button_stays_down_beside_a_native_one(sdl_game):
    pad = sdl_game.plug("xbox")
    sdl_game.tick(5)
    post_event(pygame.CONTROLLERBUTTONDOWN, instance_id=pad.instance_id, button=0)
    pad.press(PadButton.FACE_NORTH)
    assert sdl_game.tick(120).is_held(Act.JUMP)


@pytest.mark.parametrize("positions", [[0.98, 0.8, 0.6, 0.3, 0.1], [0.98, 0.6, 0.2, -0.1]])
def test_half_pressed_pedal_is_captured_with_its_rest_at_zero(sdl_game, positions):
    with VirtualJoystick("Pedals") as pedals:
        sdl_game.tick(5)
        capture = sdl_game.bindings.capture()
        for position in positions:
            pedals.axis(1, position)
            sdl_game.tick()
        sdl_game.tick(20)
        sdl_game.bindings.set_actions(ActionMap({Act.FIRE: [capture.source]}))
        pedals.axis(1, 1)
        assert sdl_game.tick(2).axis(Act.FIRE) == 0
        pedals.axis(1, -1)
        assert sdl_game.tick(2).axis(Act.FIRE) == 1
