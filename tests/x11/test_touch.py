"""Real multi-touch, through an X server's touch screen."""

import os
from pathlib import Path
from unittest import mock

import esper
import pygame
import pytest

from ecs_input import (
    ActionMap,
    Context,
    DeviceKind,
    OnScreenButton,
    OnScreenStick,
    PadButton,
    PadStick,
    TouchAxis,
)
from examples.arena.actions import Act as ArenaAct
from examples.arena.game.components import Shot
from examples.arena.game.rules import list_fighters
from examples.arena.scenes import paint
from tests.support.helpers import Act, EventLog, create_default_map
from tests.support.sdl_events import hand_over_events
from tests.support.x11_driver import ArenaDriver, X11Driver, run_xdotool
from tests.support.xorg_touch import TouchDriver

pytestmark = pytest.mark.filterwarnings("ignore:no fast renderer")


@pytest.fixture
def start_game(server, rig):
    drivers = []

    def start_game(interface="pump", flags=0, has_controls=True):
        pygame.init()
        pygame.display.set_mode((400, 200) if flags else (800, 400), flags | pygame.RESIZABLE)
        platform = rig.install(create_default_map(), headless=False)
        if has_controls:
            esper.create_entity(OnScreenStick(PadStick.LEFT, (0, 0.5, 0.5, 0.5)))
            esper.create_entity(OnScreenButton(PadButton.FACE_SOUTH, (0.8, 0.7, 0.2, 0.3)))
        desktop = X11Driver(lambda: (hand_over_events(platform, interface), esper.process()))
        drivers.append(TouchDriver(server, desktop))
        return drivers[-1]

    yield start_game
    for finger in list(drivers[0].positions):
        drivers[0].touch(finger)
    pygame.quit()


@pytest.mark.parametrize("flags", [0, pygame.SCALED])
@pytest.mark.parametrize("interface", ["pump", "feed"])
def test_stick_and_button_make_no_click_and_another_finger_points(
    start_game, rig, interface, flags
):
    screen = start_game(interface, flags)
    (log := EventLog()).create_entity(Act.FIRE)
    screen.touch(1, (0.2, 0.75))
    screen.touch(1, (0.4, 0.75))
    screen.touch(2, (0.9, 0.85))
    assert (rig.state.held_actions, log, rig.state.active_device.kind) == (
        {Act.MOVE, Act.JUMP},
        [],
        DeviceKind.TOUCH,
    )
    assert rig.state.vector(Act.MOVE) == pytest.approx((1, 0), abs=0.02)
    screen.tap((0.75, 0.25))
    width, height = pygame.display.get_surface().size
    assert (log.take_phases(), rig.state.cursor) == (
        ["press", "release"],
        pytest.approx((0.75 * width, 0.25 * height), abs=2),
    )
    screen.touch(1)
    screen.touch(2)
    assert (rig.state.held_actions, log) == (set(), [])


def test_finger_is_the_mouse_in_a_game_that_uses_no_touch_feature(start_game, rig):
    start_game(has_controls=False).touch(1, (0.2, 0.75))
    assert (rig.state.held_actions, rig.state.active_device.kind) == (
        {Act.FIRE},
        DeviceKind.KEYBOARD_MOUSE,
    )


def test_click_that_creates_the_first_control_is_released(start_game, rig):
    (screen := start_game(has_controls=False)).touch(1, (0.2, 0.75))
    (log := EventLog()).create_entity(Act.FIRE)
    esper.create_entity(OnScreenStick(PadStick.LEFT, (0, 0, 1, 1)))
    screen.touch(1)
    assert (rig.state.held_actions, log) == (set(), [])


def test_pinch(start_game, rig):
    screen = start_game()
    rig.bindings.push(Context("map", ActionMap({Act.CHARGE: [TouchAxis.PINCH]})))
    (log := EventLog()).create_entity(Act.CHARGE, changes=True)
    for finger, position in ((1, (0.4, 0.2)), (2, (0.6, 0.2)), (1, (0.3, 0.2)), (2, (0.7, 0.2))):
        screen.touch(finger, position)
    assert sum(event.vector.x for _, event in log) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("interruption", ["lost event", "lost focus", "resize"])
def test_ten_fingers_are_cancelled(start_game, rig, interruption):
    screen = start_game()
    desktop = screen.desktop
    for finger in range(10):
        screen.touch(finger, ((0.2, 0.75), (0.9, 0.85), (0.5, 0.1))[finger % 3])
    screen.touch(0, (0.4, 0.75))
    assert rig.state.held_actions == {Act.MOVE, Act.JUMP, Act.FIRE}
    if interruption == "lost event":
        with mock.patch.object(desktop, "run_frame", pygame.event.clear):
            for finger in range(10):
                screen.touch(finger)
    elif interruption == "lost focus":
        desktop.remove_focus()
    else:
        run_xdotool("windowsize", "--sync", desktop.window, 700, 350)
    desktop.wait_until(lambda: not rig.state.held_actions)
    assert rig.state.vector(Act.MOVE) == (0, 0)


def test_arena_by_touch_alone_from_title_to_result(server, rig, tmp_path):
    def get_scene_name():
        picture = game.draw()
        if directory := os.environ.get("SCREENSHOT_DIRECTORY"):
            pygame.image.save(picture, Path(directory) / f"touch-{type(game.scene).__name__}.png")
        return type(game.scene).__name__

    paint._load_font.cache_clear()
    game = ArenaDriver(tmp_path)
    run_xdotool("windowsize", "--sync", game.window, 960, 540, "windowmove", game.window, 0, 0)
    game.run_frames()
    screen = TouchDriver(server, game)
    screen.tap((0.5, 0.5))
    screen.tap((0.38, 0.5))
    assert (get_scene_name(), game.scene.lobby.joined) == ("LobbyScene", [1])
    screen.tap((0.38, 0.5))
    screen.tap((0.93, 0.17))
    assert get_scene_name() == "Pause"
    screen.tap((0.5, 0.5))
    old_position = list_fighters()[1][1].position
    for finger, x in ((1, 0.2), (1, 0.1), (2, 0.75), (2, 0.65)):
        screen.touch(finger, (x, 0.75))
    game.run_ticks(12)
    assert (get_scene_name(), list_fighters()[1][1].position.x < old_position.x - 30) == (
        "Play",
        True,
    )
    assert any(shot.slot == 1 for _, shot in esper.get_component(Shot))
    screen.touch(3, (0.93, 0.6))
    assert game.app.state.player(1).is_held(ArenaAct.CHARGE)
    for finger in (1, 2, 3):
        screen.touch(finger)
    for _ in range(300):
        game.run_ticks(60 * (type(game.scene).__name__ != "Result"))
    game.run_ticks(400)
    assert get_scene_name() == "Result"
    screen.tap((0.5, 0.5))
    assert get_scene_name() == "Play"
    pygame.quit()
