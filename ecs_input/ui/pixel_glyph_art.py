"""The built-in picture of each control, as pixel art."""

from typing import Final

import pygame
from pygame import Rect, Surface, draw

from ecs_input.controls.mouse import MouseButton
from ecs_input.ui.glyph_shapes import Direction, GlyphShape, Shape
from ecs_input.ui.text import TextStyle, create_pixel_style, get_cap_height, render_text
from ecs_input.ui.theme import Color, Theme, mix_colors

_ARROWS: Final[dict[Direction | None, str]] = {(0, -1): "↑", (0, 1): "↓", (-1, 0): "←", (1, 0): "→"}
_BUILT_IN_STYLE: Final = TextStyle(0, None, 1)
#: The pixels above, below and on each side of a label.
_PADDING: Final = 2
_ARROWHEAD_WIDTH: Final = 2


def get_pixel_glyph_height(theme: Theme) -> int:
    """Return the height of a glyph before it is scaled. It is odd, so that it has a centre."""
    return max(7, get_cap_height(create_pixel_style(theme, 1))) + 2 * _PADDING | 1


def draw_pixel_glyph(glyph: GlyphShape, theme: Theme) -> Surface:
    height = get_pixel_glyph_height(theme)
    arrow = _ARROWS.get(glyph.direction, "")
    match glyph.shape:
        case Shape.TEXT:
            return _add_suffix(Surface((0, height)), glyph.label, glyph.label_color)
        case Shape.DPAD:
            return _draw_dpad(height, glyph.direction, theme)
        case Shape.MOUSE:
            image = _draw_mouse(height, glyph.mouse_button, theme)
            return _add_suffix(image, glyph.label + arrow, theme.accent)
        case Shape.KEY:
            return _draw_box(arrow or glyph.label, glyph, theme, theme.key, (1, 1))
        case Shape.STICK:
            return _add_suffix(_draw_stick(glyph, theme), glyph.label[1:] + arrow, theme.accent)
    radii = {Shape.FACE_BUTTON: (height // 2,) * 2, Shape.TRIGGER: (4, 1)}.get(glyph.shape, (3, 3))
    return _draw_box(glyph.label, glyph, theme, theme.button, radii)


def _draw_box(
    label: str, glyph: GlyphShape, theme: Theme, color: Color, radii: tuple[int, ...]
) -> Surface:
    """Return ``label`` on a box whose top and bottom corners have ``radii``."""
    style = create_pixel_style(theme, 1) if label.isascii() or len(label) > 1 else _BUILT_IN_STYLE
    text = render_text(label, style, glyph.label_color)
    height = get_pixel_glyph_height(theme)
    bounds = text.get_bounding_rect()
    top, bottom = radii
    is_key = glyph.shape is Shape.KEY
    width = max(height - (bounds.width + 1) % 2, bounds.width + 2 * (_PADDING + (not is_key)))
    image = Surface((width, height), pygame.SRCALPHA)
    box = image.get_rect()
    # A label would touch an outline, so that of a button is faint.
    rim_color = theme.outline if is_key else mix_colors(color, theme.outline, 0.25)
    draw.rect(image, rim_color, box, 0, bottom + 1, top + 1, top + 1)
    if is_key:
        draw.rect(image, color, (0, 0, width, height - 1), border_radius=2)
    else:
        draw.rect(image, color, box.inflate(-2, -2), 0, bottom, top, top)
    y = (height - text.height) // 2 - is_key
    image.blit(text, ((width - bounds.width) // 2 - bounds.left, y))
    return image


def _draw_stick(glyph: GlyphShape, theme: Theme) -> Surface:
    """Return a disc between two arrowheads, which tell it from a button with the same letter."""
    height = get_pixel_glyph_height(theme)
    disc = _draw_box(glyph.label[0], glyph, theme, theme.button, (height // 2,) * 2)
    image = Surface((disc.width + 2 * (_ARROWHEAD_WIDTH + 1), height), pygame.SRCALPHA)
    image.blit(disc, (_ARROWHEAD_WIDTH + 1, 0))
    for x in range(_ARROWHEAD_WIDTH):
        for left in (x, image.width - 1 - x):
            image.fill(theme.outline, (left, height // 2 - x, 1, 2 * x + 1))
    return image


def _add_suffix(image: Surface, suffix: str, color: Color) -> Surface:
    if not suffix:
        return image
    text = render_text(suffix, _BUILT_IN_STYLE, color)
    left = image.width + bool(image.width)
    result = Surface((left + text.width, image.height), pygame.SRCALPHA)
    result.blits(((image, (0, 0)), (text, (left, (image.height - text.height) // 2))))
    return result


def _draw_dpad(size: int, direction: Direction | None, theme: Theme) -> Surface:
    image = Surface((size, size), pygame.SRCALPHA)
    arm = size // 2 | 1
    offset = (size - arm) // 2
    for color, inset in ((theme.outline, 0), (theme.button, -2)):
        for bar in (Rect(0, offset, size, arm), Rect(offset, 0, arm, size)):
            image.fill(color, bar.inflate(inset, inset))
    if direction:
        x, y = direction
        tip = Rect(offset, offset, arm, arm).move(x * (offset + 1), y * (offset + 1))
        image.fill(theme.accent, tip.clip(image.get_rect()))
    return image


def _draw_mouse(height: int, button: MouseButton | None, theme: Theme) -> Surface:
    width = height - 2
    image = Surface((width, height), pygame.SRCALPHA)
    middle = width // 2
    split = height // 2
    draw.rect(image, theme.outline, image.get_rect(), border_radius=4)
    draw.rect(image, theme.button, image.get_rect().inflate(-2, -2), border_radius=3)
    image.fill(theme.outline, (middle, 0, 1, split))
    image.fill(theme.outline, (0, split, width, 1))
    highlights: dict[MouseButton | None, tuple[int, int, int, int]] = {
        MouseButton.LEFT: (1, 1, middle - 1, split - 1),
        MouseButton.RIGHT: (middle + 1, 1, middle - 1, split - 1),
        MouseButton.MIDDLE: (middle - 1, 1, 3, split - 1),
    }
    if area := highlights.get(button):
        image.fill(theme.accent, area)
    return image
