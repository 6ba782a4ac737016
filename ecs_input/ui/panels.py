"""Backdrops and rounded rectangles."""

from functools import lru_cache
from typing import Final

import pygame
from pygame import Surface

from ecs_input.ui.theme import Color

#: Shapes are drawn this many times too large and then shrunk, which smooths their edges.
OVERSAMPLE: Final = 4


@lru_cache(maxsize=1)
def render_backdrop(size: tuple[int, int], color: Color) -> Surface:
    backdrop = Surface(size, pygame.SRCALPHA)
    backdrop.fill(color)
    return backdrop


@lru_cache(maxsize=256)
def render_panel(
    size: tuple[int, int], color: Color, radius: int, border: Color | None, border_width: int
) -> Surface:
    """Return a rounded rectangle with smooth corners."""
    # Only a small square is oversampled; its middle row and column are then stretched.
    corner = max(1, min(max(radius, border_width) + 2, size[0] // 2, size[1] // 2))
    side = 2 * corner + 1
    large = Surface((side * OVERSAMPLE,) * 2, pygame.SRCALPHA)
    large.fill((*(border or color)[:3], 0))
    area = large.get_rect()
    inset = border_width * OVERSAMPLE if border else 0
    pygame.draw.rect(large, border or color, area, border_radius=radius * OVERSAMPLE)
    inner_radius = max(0, radius * OVERSAMPLE - inset)
    pygame.draw.rect(large, color, area.inflate(-2 * inset, -2 * inset), border_radius=inner_radius)
    small = pygame.transform.smoothscale(large, (side, side))
    result = Surface(size, pygame.SRCALPHA)

    def list_spans(length: int) -> list[tuple[int, int, int, int]]:
        middle = max(0, length - 2 * corner)
        return [
            (0, corner, 0, corner),
            (corner, 1, corner, middle),
            (corner + 1, corner, corner + middle, corner),
        ]

    for left, source_width, x, width in list_spans(size[0]):
        for top, source_height, y, height in list_spans(size[1]):
            piece = small.subsurface(left, top, source_width, source_height)
            result.blit(pygame.transform.scale(piece, (width, height)), (x, y))
    return result
