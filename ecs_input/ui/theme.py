"""The fonts, colours and spacing of the controls menu and of glyphs."""

from collections.abc import Callable
from os import PathLike, fspath
from pathlib import Path

import pygame
from attrs import field, frozen
from pygame.typing import ColorLike

from ecs_input.controls.validation import format_value, validate_integer, validate_number

type Color = tuple[int, ...]
type FontSource = str | Callable[[int], pygame.Font] | None
"""A font file, a function from a size to a font, or None for the built-in font."""


def _convert_color(value: ColorLike) -> Color:
    try:
        color = pygame.Color(value)
    except TypeError, ValueError:
        raise ValueError(
            'a colour of a Theme must be like (84, 200, 255) or "#54c8ff", '
            f"got {format_value(value)}"
        ) from None
    return color.r, color.g, color.b, color.a


def _convert_font(value: str | PathLike[str] | Callable[[int], pygame.Font] | None) -> FontSource:
    if value is None or callable(value):
        return value
    if not isinstance(value, str | PathLike):
        raise TypeError(
            "a theme's font must be a file's path, or a function such as "
            f'lambda size: pygame.font.SysFont("serif", size), got {format_value(value)}'
        )
    if not Path(value).is_file():
        raise FileNotFoundError(f"the font {fspath(value)!r} is not a file; give its full path")
    return str(Path(value).resolve())


@frozen(kw_only=True, cache_hash=True)
class Theme:
    """A look for ``MenuView`` and ``Glyphs``. A colour is anything that ``pygame.Color`` takes.

    Args:
        font: A font file's path, or a function from a size to a ``pygame.Font``; by default the
            built-in font.
        title_font: The same, for headings; by default ``font``.
        pixel_art: Whether to draw with no smoothing, at whole multiples of a pixel. By default
            that is so with a ``pixel_font_size``, and with the built-in font under 640x360.
        pixel_font_size: The size at which ``font`` is crisp, from 4 to 64, if it is a pixel font.
        text_scale: The factor on the size of text and glyphs, from 0.5 to 2.
        spacing: The factor on padding and gaps, from 0 to 2.
        corner_radius: The factor on the rounding of corners, from 0 to 3.
        background: The colour behind everything. With an alpha under 255, the game shows through.
        panel: The colour of cells and dialogs.
        raised: The colour of the current tab, of a dialog's buttons and of a slider's track.
        focus: The colour of the focused cell.
        accent: The colour of the focus's outline, of sliders and of highlights in glyphs.
        text: The colour of text.
        dim_text: The colour of hints, headings of columns and disabled cells.
        warning: The colour of messages.
        key: The colour of a key's glyph.
        key_text: The colour of its label.
        button: The colour of the glyph of a pad's button or of the mouse.
        button_text: The colour of its label.
        outline: The colour of each glyph's edge.
    """

    font: FontSource = field(default=None, converter=_convert_font)
    title_font: FontSource = field(default=None, converter=_convert_font)
    pixel_art: bool | None = None
    pixel_font_size: int | None = None
    text_scale: float = 1.0
    spacing: float = 1.0
    corner_radius: float = 1.0
    background: Color = field(default=(15, 17, 26), converter=_convert_color)
    panel: Color = field(default=(26, 30, 44), converter=_convert_color)
    raised: Color = field(default=(46, 53, 76), converter=_convert_color)
    focus: Color = field(default=(36, 70, 100), converter=_convert_color)
    accent: Color = field(default=(84, 200, 255), converter=_convert_color)
    text: Color = field(default=(232, 235, 245), converter=_convert_color)
    dim_text: Color = field(default=(146, 154, 180), converter=_convert_color)
    warning: Color = field(default=(255, 190, 92), converter=_convert_color)
    key: Color = field(default=(226, 230, 240), converter=_convert_color)
    key_text: Color = field(default=(28, 32, 46), converter=_convert_color)
    button: Color = field(default=(58, 64, 86), converter=_convert_color)
    button_text: Color = field(default=(232, 235, 245), converter=_convert_color)
    outline: Color = field(default=(150, 158, 184), converter=_convert_color)

    def __attrs_post_init__(self) -> None:
        validate_number("Theme.text_scale", self.text_scale, 0.5, 2)
        validate_number("Theme.spacing", self.spacing, 0, 2)
        validate_number("Theme.corner_radius", self.corner_radius, 0, 3)
        if self.pixel_font_size is not None:
            validate_integer("Theme.pixel_font_size", self.pixel_font_size, 4, 64)
        elif self.pixel_art and (self.font or self.title_font):
            raise ValueError(
                "pixel_art with your own font needs pixel_font_size, the size at which it is crisp"
            )


DEFAULT_THEME = Theme()


def is_pixel_art(theme: Theme, is_small: bool) -> bool:
    """Return whether ``theme`` draws as pixel art, on a picture that ``is_small`` or not."""
    if theme.pixel_art is not None:
        return theme.pixel_art
    return theme.pixel_font_size is not None or (is_small and not (theme.font or theme.title_font))


def mix_colors(first: Color, second: Color, fraction: float) -> Color:
    """Return the opaque colour that is ``fraction`` of the way from ``first`` to ``second``."""
    return tuple(round(a + (b - a) * fraction) for a, b in zip(first[:3], second[:3], strict=True))
