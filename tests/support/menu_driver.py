"""Navigates a controls menu as a player would."""

import esper
import pygame

from ecs_input import ControlsMenu, Key, MouseButton, PadButton, UserProfile, Wheel
from ecs_input.ui import MenuView
from tests.support.helpers import create_default_map

KEYS = (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT, Key.RETURN)
PAD = (
    PadButton.DPAD_UP,
    PadButton.DPAD_DOWN,
    PadButton.DPAD_LEFT,
    PadButton.DPAD_RIGHT,
    PadButton.FACE_SOUTH,
)


class MenuDriver:
    """Navigates the menu with one device: KEYS, PAD, or with None the mouse."""

    def __init__(self, game, menu, path):
        self.game, self.menu, self.path, self.device = game, menu, path, KEYS
        self.screen, self.view = pygame.Surface((800, 600)), MenuView()

    def tap(self, *buttons):
        self.game.tap(*buttons)
        self.game.tick(2)
        self.view.draw(self.screen, self.menu)

    def select_cell(self, title, column=0):
        """Select a cell of the row with this title, or else the button with this text."""
        rows = self.menu.rows
        cells = [self.menu.dialog.buttons] if self.menu.dialog else [row.cells for row in rows]
        titled = [(n, column) for n, row in enumerate(rows) if row.title == title]
        named = [
            (r, c)
            for r, row in enumerate(cells)
            for c, cell in enumerate(row)
            if cell.text == title
        ]
        target = (named if self.menu.dialog else titled or named)[0]
        self.tap()
        if self.device is None:
            while target not in dict(self.menu.focus.areas):
                self.tap(Wheel.DOWN)
            self.game.devices.mouse_motion(
                pygame.Rect(dict(self.menu.focus.areas)[target]).center, (1, 1)
            )
            return self.tap(MouseButton.LEFT)
        for _ in range(30):
            (row, column), (to_row, to_column) = self.menu.focus.place, target
            direction = int(to_row > row) if row != to_row else 2 + (to_column > column)
            if (row, column) == target:
                return self.tap(self.device[4])
            self.tap(self.device[direction])
        raise AssertionError(f"{title} cannot be reached")

    def load_saved_profile(self, action):
        profile = UserProfile.load(self.path, create_default_map())
        assert profile.actions == self.game.bindings.actions()
        return profile.actions.sources(action)


def open_menu(rig, defaults, **options):
    rig.install(defaults)
    esper.add_processor(menu := ControlsMenu(UserProfile(defaults), **options))
    menu.open()
    return MenuDriver(rig, menu, None)
