import pytest

from ecs_input import MouseButton, Viewport
from tests.support.helpers import Act, EventLog


@pytest.mark.parametrize(
    ("point", "window", "expected"),
    [
        ((0, 0), (640, 360), ((0, 0), True)),
        ((639, 359), (640, 360), ((319, 179), True)),
        ((31, 21), (700, 400), ((0, 0), True)),
        ((29, 200), (700, 400), ((0, 90), False)),
        ((670, 380), (700, 400), ((319, 179), False)),
        ((0, 10), (160, 110), ((0, 0), True)),
        ((159, 99), (160, 110), ((318, 178), True)),
    ],
)
def test_viewport_undoes_scale_and_letterbox(point, window, expected):
    assert Viewport(320, 180).locate(point, window) == expected


def test_cursor_is_in_viewport_pixels(game):
    game.platform.viewport = Viewport(320, 180)
    game.devices.resize(700, 400)
    game.devices.mouse_motion((50, 40), (1, 1))
    assert game.tick().cursor_delta == (0, 0)
    game.devices.mouse_motion((70, 40), (20, 0))
    state = game.tick()
    assert (state.cursor, state.cursor_delta, state.raw_delta) == ((20, 10), (10, 0), (20, 0))
    assert state.cursor_on_screen
    game.platform.pointer_captured = True
    state = game.tick()
    assert (state.cursor_on_screen, state.cursor_delta, state.raw_delta) == (False, (0, 0), (0, 0))


def test_event_has_the_cursor_of_its_moment(game):
    log = EventLog()
    log.create_entity(Act.FIRE)
    game.devices.mouse_motion((5, 6), (1, 1))
    game.press(MouseButton.LEFT)
    game.devices.mouse_motion((50, 60), (1, 1))
    game.release(MouseButton.LEFT)
    state = game.tick()
    assert [event.cursor for _, event in log] == [(5, 6), (50, 60)]
    assert state.mouse_just_pressed(MouseButton.LEFT)
    assert state.mouse_just_released(MouseButton.LEFT)
    assert not state.mouse_held(MouseButton.LEFT)
    assert not game.tick().mouse_just_pressed(MouseButton.LEFT)


def test_mouse_goes_with_the_keyboards_first_slot(game):
    game.devices.mouse_motion((5, 6), (1, 1))
    game.press(MouseButton.LEFT)
    game.tick()
    game.devices.assign_keyboard(2, 0)
    state = game.tick()
    assert state.just_cancelled(Act.FIRE)
    assert state.mouse_just_released(MouseButton.LEFT)
    assert (state.cursor, state.player(2).cursor) == ((0, 0), (5, 6))
    assert not game.tick().mouse_just_released(MouseButton.LEFT)


def test_leaving_the_window_keeps_the_cursor(game):
    game.devices.mouse_motion((5, 6), (1, 1))
    game.devices.mouse_leave()
    state = game.tick()
    assert (state.cursor, state.cursor_on_screen) == ((5, 6), False)
