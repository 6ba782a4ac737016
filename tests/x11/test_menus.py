"""Menus, cards and aiming in a real window. ``SCREENSHOT_DIRECTORY`` keeps their pictures."""

import os
from pathlib import Path

import esper
import pygame
import pytest

from ecs_input import (
    ActionMap,
    ControlsMenu,
    DeviceKind,
    Interactable,
    Key,
    MouseButton,
    PadAxis,
    PadButton,
    SliderOption,
    UserProfile,
)
from ecs_input.ui import MenuView
from examples import cards, menus, twin_stick
from examples.loop import BACKGROUND
from tests.support.x11_driver import X11Driver
from tests.support.xorg_touch import TouchDriver

SIZE = (640, 360)


class Desktop(X11Driver):
    """A game in its window, with a mouse, a keyboard and a touch screen."""

    def __init__(self, server, platform, draw, test_name):
        self.draw, self.test_name, self.has_quit = draw, test_name, False
        self.platform = platform
        super().__init__(self.run_tick)
        self.screen = TouchDriver(server, self)

    def run_tick(self):
        self.has_quit |= any(event.type == pygame.QUIT for event in self.platform.pump())
        esper.process()
        (surface := pygame.display.get_surface()).fill(BACKGROUND)
        self.draw(surface)

    def save_screenshot(self, name):
        if directory := os.environ.get("SCREENSHOT_DIRECTORY"):
            path = Path(directory) / f"{self.test_name}-{name}.png"
            pygame.image.save(pygame.display.get_surface(), path)

    def touch(self, *points):
        """Put a finger down at the first point, move it through the others, and lift it."""
        for x, y in points:
            self.screen.touch(1, (x / SIZE[0], y / SIZE[1]))
        self.screen.touch(1)

    def drag_mouse(self, *points):
        self.move_pointer(*points[0])
        self.send_command("mousedown", 1)
        for point in points[1:]:
            self.move_pointer(*point)
        self.send_command("mouseup", 1)


@pytest.fixture
def start_game(server, rig, request):
    pygame.init()
    pygame.display.set_mode(SIZE)
    pygame.key.stop_text_input()
    yield lambda set_up_game, draw: Desktop(server, set_up_game(), draw, request.node.name)
    pygame.quit()


@pytest.mark.parametrize("device", ["keys", "pad", "mouse", "touch"])
def test_menus_by_one_device_alone(start_game, rig, device):
    pad = rig.plug() if device == "pad" else None
    game = start_game(menus.set_up_game, menus.draw)
    model = esper.get_processor(menus.Menus)
    point = {"mouse": game.drag_mouse, "touch": game.touch}.get(device)

    def tap_button(key, button):
        pad.tap(button) if pad else game.tap_keys(key)
        game.run_frames()

    def choose_button(label):
        pairs = esper.get_components(menus.Button, Interactable)
        target = next(each.area for _, (button, each) in pairs if button.label == label)
        if point:
            return point(target.center)
        for _ in range(20):
            box = esper.component_for_entity(model.ui.get_focused_entity(), Interactable).area
            if box is target:
                return tap_button("Return", PadButton.FACE_SOUTH)
            name = (
                ("Up", "Down")[target.y > box.y]
                if box.y != target.y
                else ("Left", "Right")[target.x > box.x]
            )
            tap_button(name, PadButton[f"DPAD_{name.upper()}"])
        raise AssertionError(f"{label} cannot be reached")

    choose_button("Options")
    if point:
        point((320, 140), (350, 140), (380, 140))
    else:
        for _ in range(2):
            tap_button("Right", PadButton.DPAD_RIGHT)
    game.save_screenshot("options")
    for label in ("Back", "Inventory", "Rope"):
        choose_button(label)
    game.save_screenshot("inventory")
    choose_button("Back")
    choose_button("Name")
    if device == "keys":
        game.tap_keys("b", "1", "x", "BackSpace", "o", "Return")
    else:
        for label in ("B", "X", "Delete", "O"):
            choose_button(label)
        game.save_screenshot("name")
        choose_button("Done")
    assert (model.heading, model.volume, model.item, model.name) == ("Menus", 7, "Rope", "BO")
    for label in ("Quit", "No", "Quit"):
        choose_button(label)
    game.save_screenshot("dialog")
    assert not game.has_quit
    choose_button("Yes")
    assert game.has_quit


def test_key_that_opens_a_field_does_not_repeat_into_it(start_game):
    game = start_game(menus.set_up_game, menus.draw)
    model, texts = esper.get_processor(menus.Menus), []
    game.send_command("keydown", "t")
    model.show_name()
    game.wait_until(lambda: texts.extend(pygame.event.get(pygame.TEXTINPUT)) or len(texts) > 1)
    for event in texts:
        game.platform.feed(event)
    game.run_frames()
    game.send_command("keyup", "t")
    game.tap_keys("t")
    assert model.field.text == "t"


def test_two_players_drag_cards_at_once(start_game, rig):
    pad = rig.plug()
    game = start_game(cards.set_up_game, cards.draw)
    pad.press(PadButton.FACE_SOUTH)
    game.move_pointer(260, 300)
    game.send_command("mousedown", 1)
    game.move_pointer(230, 200)
    pad.axis(PadAxis.LEFT_Y, 1)
    for _ in range(13):
        game.run_frame()
    pad.axis(PadAxis.LEFT_Y, 0)
    game.run_frames()
    game.save_screenshot("drag")
    pad.release(PadButton.FACE_SOUTH)
    game.send_command("mouseup", 1)
    game.drag_mouse((200, 300), (230, 200))  # too low
    game.drag_mouse((420, 50), (410, 180))  # the other player's
    game.touch((420, 300), (410, 240), (410, 180))
    piles = [
        [(c.slot, c.value) for c in pile.cards]
        for _, pile in sorted(esper.get_component(cards.Pile))
    ]
    assert piles == [[(0, 2)], [(1, 3)], [(0, 5)]]


def test_twin_stick(start_game, rig):
    pad = rig.plug()
    game = start_game(twin_stick.set_up_game, twin_stick.draw)
    ((entity, hero),) = esper.get_component(twin_stick.Hero)
    game.move_pointer(300, 50)
    game.drag_mouse((320, 60), (320, 40), (320, 30))
    ((_, shot),) = esper.get_component(twin_stick.Shot)
    assert (shot.velocity, shot.radius > 5) == ((0, -7), True)
    game.save_screenshot("shot")
    pad.axis(PadAxis.RIGHT_X, -1)
    game.send_command("keydown", "q")
    game.tap_keys("Shift_L", "d")
    game.save_screenshot("wheel")
    for value in (0.6, 0):
        pad.axis(PadAxis.RIGHT_X, value)
        game.run_frame()
    game.send_command("keyup", "q")
    assert (hero.weapon, hero.position, twin_stick.get_aim(entity)) == (
        "Spark",
        (320, 180),
        (-1, 0),
    )
    pad.axis(PadAxis.LEFT_X, 1)
    game.wait_until(lambda: hero.stun_ticks)
    position = hero.position.copy()
    game.run_frames()
    game.save_screenshot("stun")
    assert hero.position == position
    game.wait_until(lambda: hero.position != position)


def test_controls_menu_by_touch_alone(start_game, rig, tmp_path):
    actions = ActionMap(
        {
            index: [key]
            for index, key in enumerate([Key.SPACE, *map(Key.__getitem__, "ABCDEFGHIJKLMNO")])
        }
    )
    options = [SliderOption(f"volume_{n}", 1.0, step=0.1) for n in range(14)]
    profile = UserProfile.load(tmp_path / "p.toml", actions, options=options)
    menu, view = ControlsMenu(profile), MenuView()

    def set_up_game():
        platform = rig.install(actions, headless=False)
        esper.add_processor(menu)
        return platform

    def get_centre(row, column=0):
        return pygame.Rect(dict(menu.focus.areas)[row, column]).center

    def list_visible_rows():
        return sorted({row for (row, _), _ in menu.focus.areas})[1:-1]

    game = start_game(set_up_game, lambda surface: view.draw(surface, menu))
    game.touch((5, 5))
    assert rig.state.active_device.kind is DeviceKind.TOUCH
    menu.open()
    game.run_frames()
    game.touch(get_centre(1))
    game.save_screenshot("capture")
    game.touch((20, 20), (200, 20))
    assert menu.capture
    game.touch(get_centre(0, 0))
    assert (menu.dialog, profile.actions.sources(0)) == (None, [Key.SPACE])
    game.touch(get_centre(2))
    game.touch(get_centre(0, 1))
    assert (menu.dialog, profile.actions.sources(1)) == (None, [])

    for page in (0, 1):
        game.touch(get_centre(0, page))
        x, y = get_centre(4)
        game.touch((x, y), (x - 5, y - 30), (x - 60, y - 90))
        assert list_visible_rows()[0] > 1
    assert (menu.dialog, set(profile.options.values())) == (None, {1.0})
    left, top, width, _ = dict(menu.focus.areas)[list_visible_rows()[1], 0]
    game.touch(
        (left + width - 5, top + 8), (left + width - 40, top + 9), (left + width / 2, top + 12)
    )
    game.save_screenshot("settings")
    assert sorted(set(profile.options.values())) == [0.5, 1.0]

    game.touch(get_centre(0, 0))
    game.drag_mouse(get_centre(1))
    game.save_screenshot("mouse")
    game.drag_mouse(get_centre(0, 0))
    assert (menu.dialog, profile.actions.sources(0)) == (None, [Key.SPACE])
    game.drag_mouse(get_centre(1))
    game.drag_mouse((20, 20))
    assert profile.actions.sources(0) == [MouseButton.LEFT]
    game.touch(get_centre(len(menu.rows) - 1))
    assert not menu.is_open
