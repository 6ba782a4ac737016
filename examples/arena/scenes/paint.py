"""Colours, text and prompts."""

from collections.abc import Iterable
from functools import cache, lru_cache

import pygame
from pygame import Surface

from ecs_input import Action
from ecs_input.ui import Glyphs, Theme
from examples.arena.scenes.texts import translate_text

type Color = tuple[int, int, int]

BACKGROUND = (13, 15, 24)
PANEL = (26, 30, 44)
WHITE = (236, 238, 248)
GREY = (138, 146, 172)
AMBER = (255, 190, 92)
SLOT_COLORS = ((84, 200, 255), (255, 110, 130), (130, 232, 140), (255, 206, 84))
THEME = Theme(
    background=BACKGROUND,
    panel=PANEL,
    text=WHITE,
    dim_text=GREY,
    warning=AMBER,
    accent=SLOT_COLORS[0],
    corner_radius=1.25,
)


@cache
def _load_font(size: int) -> pygame.Font:
    return pygame.Font(None, size)


@lru_cache(maxsize=256)
def _render_text(label: str, size: int, color: Color) -> Surface:
    return _load_font(size).render(label, True, color)


def draw_text(
    screen: Surface,
    label: str,
    x: float,
    y: float,
    size: int,
    color: Color = WHITE,
    align: float = 0.5,
) -> None:
    image = _render_text(label, size, color)
    screen.blit(image, (x - image.width * align, y - image.height / 2))


def draw_hints(
    screen: Surface,
    glyphs: Glyphs,
    slot: int,
    x: float,
    y: float,
    hints: Iterable[tuple[Action, str]],
) -> None:
    """Draw a centred row of prompts, for the active device of ``slot``."""
    images = [
        (glyphs.get(action, slot, 28), _render_text(translate_text(label), 24, GREY))
        for action, label in hints
    ]
    x -= (sum(glyph.width + label.width + 34 for glyph, label in images) - 26) / 2
    for glyph, label in images:
        screen.blit(glyph, (x, y - 14))
        screen.blit(label, (x + glyph.width + 8, y - label.height / 2 + 1))
        x += glyph.width + label.width + 34


def blend_color(color: Color, amount: float) -> Color:
    red, green, blue = (
        round(dark + (part - dark) * amount) for part, dark in zip(color, BACKGROUND, strict=True)
    )
    return red, green, blue


def create_backdrop(screen: Surface) -> Surface:
    backdrop = screen.copy()
    backdrop.fill((70, 70, 80), special_flags=pygame.BLEND_RGB_MULT)
    backdrop.fill(backdrop.get_at((0, 0)), (0, 672, backdrop.width, 48))  # where new hints go
    return backdrop
