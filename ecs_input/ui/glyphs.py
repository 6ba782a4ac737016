"""Prompts as pictures, drawn in code."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Final

import pygame
from pygame import Surface
from pygame.typing import ColorLike

from ecs_input.controls.actions import Action
from ecs_input.controls.validation import validate_integer, validate_type
from ecs_input.prompts.labels import Prompt, PromptPart, prompt
from ecs_input.prompts.templates import split_prompts
from ecs_input.ui.glyph_art import draw_smooth_glyph
from ecs_input.ui.glyph_shapes import describe_part
from ecs_input.ui.inline_text import render_pieces
from ecs_input.ui.pixel_glyph_art import draw_pixel_glyph, get_pixel_glyph_height
from ecs_input.ui.theme import DEFAULT_THEME, Theme, is_pixel_art

type ArtProvider = Callable[[PromptPart, int], Surface | None]

_CACHE_SIZE: Final = 512
_TEXT_CACHE_SIZE: Final = 128
#: Under this height smooth glyphs are illegible, so the default is pixel art.
_MIN_SMOOTH_HEIGHT: Final = 16


class Glyphs:
    """Draws prompts at any height, and caches the results.

    For example::

        glyphs = Glyphs()
        screen.blit(glyphs.get(Act.JUMP, height=32), (10, 10))

    Args:
        art: Takes a ``PromptPart`` and a height, and returns the game's own picture for it, or None
            for the built-in one.
        theme: The font and colours of the built-in pictures.
    """

    def __init__(self, art: ArtProvider | None = None, theme: Theme | None = None) -> None:
        if isinstance(art, Theme):
            raise TypeError("art must be a function; pass a theme as Glyphs(theme=...)")
        self._art = art
        self._theme = None if theme is None else validate_type("theme", theme, Theme)
        self._render_cached = lru_cache(maxsize=_CACHE_SIZE)(self._compose_parts)
        self._render_text_cached = lru_cache(maxsize=_TEXT_CACHE_SIZE)(self._compose_text)

    @property
    def art(self) -> ArtProvider | None:
        """The game's own pictures, as given."""
        return self._art

    @property
    def theme(self) -> Theme | None:
        """The theme, as given."""
        return self._theme

    def get(self, action: Action, slot: int = 0, height: int = 32) -> Surface:
        """Return the picture of an action's live binding, on the device that the player last used.

        Args:
            action: The action.
            slot: The player's slot.
            height: The height in pixels, from 1 to 1,024.
        """
        return self._render_cached(prompt(action, slot), height)

    def render(self, shown: Prompt, height: int = 32) -> Surface:
        """Return the picture of a prompt. It is shared, so copy it before drawing on it.

        Args:
            shown: The prompt.
            height: The height in pixels, from 1 to 1,024.
        """
        return self._render_cached(shown, height)

    def render_text(
        self,
        text: str,
        actions: Mapping[str, Action],
        font: pygame.Font,
        color: ColorLike,
        *,
        slot: int = 0,
        max_width: int | None = None,
    ) -> Surface:
        """Return ``text`` with a glyph for each ``{name}``. The result is cached and shared.

        Args:
            text: The text. A newline breaks a line, and any other brace stays as it is.
            actions: The action for each name.
            font: The font. Glyphs are as high as its lines.
            color: The text's colour.
            slot: The player's slot.
            max_width: The pixels at which lines wrap, at least 1; with None, they do not.
        """
        validate_type("font", font, pygame.Font)
        style = font.get_linesize(), font.bold, font.italic, font.underline, font.strikethrough
        pieces = split_prompts(text, actions, slot)
        return self._render_text_cached(pieces, font, int(pygame.Color(color)), max_width, style)

    def _compose_text(
        self,
        pieces: tuple[str | Prompt, ...],
        font: pygame.Font,
        color: int,
        max_width: int | None,
        font_style: object,
    ) -> Surface:
        """Draw a text. ``font_style`` is only for the cache's key, since a font can be changed."""
        if max_width is not None:
            validate_integer("max_width", max_width, 1)
        height = min(1024, max(1, font.get_linesize()))
        images = [each if isinstance(each, str) else self.render(each, height) for each in pieces]
        return render_pieces(images, font, pygame.Color(color), max_width)

    def _compose_parts(self, shown: Prompt, height: int) -> Surface:
        validate_integer("height", height, 1, 1024)
        parts = shown.parts or (PromptPart(None, "?", None),)
        images = [self._render_part(part, height) for part in parts]
        gap = height // 10
        width = sum(image.width + gap for image in images) - gap
        result = Surface((width, height), pygame.SRCALPHA)
        x = 0
        for image in images:
            result.blit(image, (x, (height - image.height) // 2))
            x += image.width + gap
        return result

    def _render_part(self, part: PromptPart, height: int) -> Surface:
        theme = self._theme or DEFAULT_THEME
        is_pixelated = is_pixel_art(theme, is_small=height < _MIN_SMOOTH_HEIGHT)
        if self._art is not None and (image := self._art(part, height)) is not None:
            if image.height == height:
                return image
            if is_pixel_art(theme, is_small=False):
                return pygame.transform.scale_by(image, height / image.height)
            return pygame.transform.smoothscale_by(image, height / image.height)
        glyph = describe_part(part, theme)
        if is_pixelated and (pixel_scale := height // get_pixel_glyph_height(theme)):
            return pygame.transform.scale_by(draw_pixel_glyph(glyph, theme), pixel_scale)
        return draw_smooth_glyph(glyph, theme, height)
