"""Measures, wraps and renders text, in a font that has its characters."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple

import pygame
from pygame import Surface

from ecs_input.ui.pixel_font import PixelFont
from ecs_input.ui.theme import Color, FontSource, Theme

type Font = pygame.Font | PixelFont

ELLIPSIS: Final = "…"
_MAX_LENGTH: Final = 600
#: The fewest letters on each side of a hyphen in a word that is too long for a line.
_MIN_SYLLABLE_LENGTH: Final = 3
#: Outline fonts are badly spaced under this size, so smaller text is rendered large and shrunk.
_MIN_DIRECT_SIZE: Final = 22
#: pygame scales the size of its default font by about this, and that of no other.
_DEFAULT_FONT_RATIO: Final = 0.7
_FALLBACK_FONT_NAMES: Final = (
    "notosanscjksc,notosanscjkjp,microsoftyahei,yugothic,malgungothic,pingfangsc,hiraginosans,"
    # On macOS, pygame names a font after its file.
    "pingfang,hiraginosansgb,stheitilight,arialunicode,"
    "arialunicodems,wenquanyimicrohei,droidsansfallback,notosans,dejavusans,segoeui"
)
#: The size of the outline font that a pixel font falls back to. It is legible in CJK scripts.
_PIXEL_FALLBACK_SIZE: Final = 16
_PIXEL_FONT: Final = PixelFont()
_WHITE: Final = (255, 255, 255)


class TextStyle(NamedTuple):
    #: As for pygame's default font, whose capitals are half as high; or a pixel font's own size.
    size: int
    font: FontSource = None
    #: For a pixel font, the size of its pixels; otherwise 0.
    pixel_scale: int = 0


class _ScaledFont(NamedTuple):
    font: Font
    factor: float
    is_pixelated: bool


def create_pixel_style(theme: Theme, pixel_scale: int, font: FontSource = None) -> TextStyle:
    return TextStyle(theme.pixel_font_size or 0, font or theme.font, pixel_scale)


@lru_cache(maxsize=256)
def get_cap_height(style: TextStyle) -> int:
    return render_text("H", style, _WHITE).get_bounding_rect(128).height or style.size // 2


@lru_cache(maxsize=8192)
def measure_text(text: str, style: TextStyle) -> int:
    font, factor, _ = _select_font(text := _clean_text(text), style)
    return round(font.size(text)[0] * factor)


@lru_cache(maxsize=2048)
def render_text(text: str, style: TextStyle, color: Color) -> Surface:
    """Return one line. The middle of its capitals is at half of the image's height."""
    font, factor, is_pixelated = _select_font(text := _clean_text(text), style)
    if not font.size(text)[0]:
        return Surface((0, 0))
    line = font.render(text, not is_pixelated, color)
    capital = font.render("H", True, _WHITE)
    bounds = capital.get_bounding_rect(128)
    top_margin = bounds.top + _measure_overshoot(font, text)
    bottom_margin = max(0, line.height - top_margin - bounds.height)
    height = bounds.height + 2 * max(top_margin, bottom_margin)
    image = Surface((line.width, height), pygame.SRCALPHA)
    image.fill((*color[:3], 0))
    image.blit(line, (0, max(0, bottom_margin - top_margin)))
    if factor >= 1:
        return pygame.transform.scale_by(image, factor)
    return pygame.transform.smoothscale(image, [round(each * factor) for each in image.size])


@lru_cache(maxsize=2048)
def wrap_text(text: str, style: TextStyle, width: int, max_line_count: int = 1) -> tuple[str, ...]:
    """Return the lines of ``text`` within ``width``. If there are too many, the last is cut."""
    lines: list[str] = []
    for paragraph in text[:_MAX_LENGTH].split("\n"):
        rest = paragraph.strip()
        while rest and len(lines) <= max_line_count:
            length = _count_fitting_characters(rest, "", style, width)
            is_last = len(lines) == max_line_count - 1
            line = rest[:length]
            if length < len(rest) and not is_last:
                line, length = _break_line(rest, length)
            lines.append(line)
            rest = rest[length:].lstrip()
    if len(lines) > max_line_count:
        last = lines[max_line_count - 1]
        length = _count_fitting_characters(last, ELLIPSIS, style, width)
        lines[max_line_count - 1 :] = [last[:length].rstrip() + ELLIPSIS]
    return tuple(lines)


def _measure_overshoot(font: Font, text: str) -> int:
    """Return how far a line's image grows upwards, for an accent above the font's ascent."""
    if isinstance(font, PixelFont):
        return 0
    heights = (metrics[3] for metrics in font.metrics(text) if metrics)
    return max(0, max(heights, default=0) - font.get_ascent())


def _break_line(text: str, max_length: int) -> tuple[str, int]:
    """Return the first line of ``text``, and how many of its characters that has."""
    if (space := text.rfind(" ", 0, max_length + 1)) > 0:
        return text[:space], space
    word = text.partition(" ")[0]
    length = min(max_length - 1, len(word) - _MIN_SYLLABLE_LENGTH)
    if length < _MIN_SYLLABLE_LENGTH or not (word[length - 1].isalpha() and word[length].islower()):
        return text[:max_length], max_length  # a script with no letter case needs no hyphen
    return word[:length] + "-", length


def _count_fitting_characters(text: str, suffix: str, style: TextStyle, width: int) -> int:
    if measure_text(text + suffix, style) <= width:
        return len(text)
    lengths = range(1, len(text))
    count = bisect_right(lengths, width, key=lambda n: measure_text(text[:n] + suffix, style))
    return max(1, count)


def _clean_text(text: str) -> str:
    text = unicodedata.normalize("NFC", text[:_MAX_LENGTH])
    return "".join(each if each.isprintable() else " " for each in text)


def _select_font(text: str, style: TextStyle) -> _ScaledFont:
    fonts = _iterate_fonts(style)
    first = next(fonts)
    if text.isascii() or _has_characters(first.font, text):
        return first
    return next((each for each in fonts if _has_characters(each.font, text)), first)


def _iterate_fonts(style: TextStyle) -> Iterator[_ScaledFont]:
    """Yield the style's own font, and then its fallbacks."""
    size, factor = style.size, 1.0
    if style.pixel_scale:
        size, factor = _PIXEL_FALLBACK_SIZE, style.pixel_scale
        if style.font:
            yield _ScaledFont(_load_font(style.font, style.size), factor, is_pixelated=True)
        yield _ScaledFont(_PIXEL_FONT, factor, is_pixelated=True)
    elif size < _MIN_DIRECT_SIZE:
        size, factor = 2 * _MIN_DIRECT_SIZE, size / _MIN_DIRECT_SIZE / 2
    file_size = round(size * _DEFAULT_FONT_RATIO)
    if style.font and not style.pixel_scale:
        yield _ScaledFont(_load_font(style.font, file_size), factor, is_pixelated=False)
    yield _ScaledFont(_load_font(None, size), factor, is_pixelated=False)
    for path in filter(None, map(pygame.font.match_font, _FALLBACK_FONT_NAMES.split(","))):
        yield _ScaledFont(_load_font(path, file_size), factor, is_pixelated=False)


@lru_cache(maxsize=64)
def _load_font(source: FontSource, size: int) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_clear_font_caches)  # quitting invalidates every font
    return source(size) if callable(source) else pygame.Font(source, size)


def _clear_font_caches() -> None:
    _load_font.cache_clear()
    _has_character.cache_clear()


def _has_characters(font: Font, text: str) -> bool:
    if isinstance(font, PixelFont):
        return font.has_characters(text)
    return all(_has_character(font, each) for each in set(text) if not each.isascii())


@lru_cache(maxsize=4096)
def _has_character(font: pygame.Font, character: str) -> bool:
    def render_character(each: str) -> bytes:
        if not font.size(each)[0]:
            return b""
        return pygame.image.tobytes(font.render(each, True, _WHITE), "RGBA")

    # A font draws every character that it lacks as the same box.
    return not font.size(character)[0] or render_character(character) != render_character("\uffff")
