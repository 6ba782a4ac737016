"""A reused binding table or menu picture gives what a new one would."""

import gc
import random
import weakref

import pygame
import pytest

from ecs_input import (
    ActionMap,
    ActionSettings,
    Character,
    Context,
    Key,
    PadAxis,
    PadButton,
    UserProfile,
    Wheel,
    load_translation,
)
from ecs_input.ui import MenuView, Theme
from tests.support.helpers import Act, Menu, create_default_map
from tests.support.menu_driver import open_menu

MENU = Context("menu", ActionMap({Menu.OK: [Key.RETURN]}), modal=True)


def test_trigger_that_was_held_at_a_push_presses_again_after_it(rig):
    rig.install(ActionMap({Act.FIRE: [PadButton.TRIGGER_R]}))
    rig.connect()
    for _ in range(3):
        rig.move(PadAxis.TRIGGER_R, 1)
        assert rig.tick().just_pressed(Act.FIRE)
        with rig.bindings.push(MENU):
            rig.move(PadAxis.TRIGGER_R, 0)
            rig.tick()


def test_layout_and_settings_that_change_under_a_context_count_after_it(rig):
    rig.install(actions := ActionMap({Act.FIRE: [Character("z")], Act.MOVE: [Key.D]}))
    rig.tap(Key.Z, Key.D)
    with rig.bindings.push(MENU):
        rig.devices.key(Key.Z, True, characters="y")
        rig.devices.key(Key.Z, False)
        rig.tick()
    rig.devices.key(Key.Z, True, characters="y")
    assert not rig.tick().is_held(Act.FIRE)
    with rig.bindings.push(MENU):
        rig.tick()
        profile = UserProfile(actions)
        profile.action_settings[Act.MOVE] = ActionSettings(invert_x=True)
        rig.bindings.apply(profile)
    rig.press(Key.D)
    assert rig.tick().axis(Act.MOVE) == -1


def test_removed_handler_is_freed(game):
    class Handler:
        def handle(self, event):
            return False

    reference = weakref.ref(handler := Handler())
    with game.bindings.push(handler):
        game.tap(Key.SPACE)
        game.tick()
    game.tick()
    del handler
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize("background", [(15, 17, 26), (15, 17, 26, 128)])
def test_cached_menu_has_the_pixels_of_a_redrawn_one(window, rig, background):
    player, generator = open_menu(rig, create_default_map()), random.Random(1)
    view = MenuView(theme=Theme(background=background))
    buttons = [Key.DOWN, Key.RIGHT, Key.TAB, Key.DELETE, Wheel.DOWN, PadButton.DPAD_UP]
    rig.connect()
    for step in range(40):
        if step == 20:
            rig.platform.translate = load_translation("de").gettext
        elif step == 30:
            player.menu.profile.name = "Ada"
        else:
            rig.tap(generator.choice(buttons))
        pictures = []
        for is_redrawn in (False, False, False, True):
            rig.tick()
            (picture := pygame.Surface((640, 360))).fill((5 * step, 0, 0))
            if is_redrawn:
                view._cached_picture = None
            view.draw(picture, player.menu)
            pictures.append(pygame.image.tobytes(picture, "RGB"))
        assert len(set(pictures)) == 1, step
