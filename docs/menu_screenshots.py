"""Draws each screen of the controls menu at three sizes, in two themes and two languages.

Run ``python -m docs.menu_screenshots DIRECTORY`` from the project's root.
"""

import sys
from itertools import product
from pathlib import Path

import pygame

from ecs_input.testing import Rig
from ecs_input.ui import MenuView, Theme
from tests.support.sample_menu import (
    LIGHT_THEME,
    iterate_screens,
    open_sample_menu,
    translate_to_german,
)

SIZES = ((320, 180), (1280, 720), (3840, 2160))
THEMES = {"default": Theme(), "light": LIGHT_THEME}
LANGUAGES = {"en": None, "de": translate_to_german}

(output_directory := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
for size, theme, language in product(SIZES, THEMES, LANGUAGES):
    with Rig() as rig:
        menu = open_sample_menu(rig, translate=LANGUAGES[language])
        surface, view = pygame.Surface(size), MenuView(theme=THEMES[theme])
        for index, name in enumerate(iterate_screens(rig, menu)):
            view.draw(surface, menu)
            path = output_directory / f"{size[0]}-{theme}-{language}-{index:02}-{name}.png"
            pygame.image.save(surface, path)
