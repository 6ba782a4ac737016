"""Measures, wraps and renders text, in runs of one font and one direction."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Final, NamedTuple

import pygame
from pygame import Surface

from ecs_input.ui.pixel_font import PixelFont
from ecs_input.ui.text_direction import list_levels, order_runs, shape_run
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
    "arialunicodems,wenquanyimicrohei,droidsansfallback,notosans,dejavusans,segoeui,"
    "notosansarabic,notosanshebrew,arial"
)
#: The size of the outline font that a pixel font falls back to. It is legible in CJK scripts.
_PIXEL_FALLBACK_SIZE: Final = 16
_PIXEL_FONT: Final = PixelFont()
_JOINERS: Final = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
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


class _Run(NamedTuple):
    text: str
    font: _ScaledFont
    is_right_to_left: bool


def create_pixel_style(theme: Theme, pixel_scale: int, font: FontSource = None) -> TextStyle:
    return TextStyle(theme.pixel_font_size or 0, font or theme.font, pixel_scale)


@lru_cache(maxsize=256)
def get_cap_height(style: TextStyle) -> int:
    font, factor, _ = next(_iterate_fonts(style))
    return max(1, round(_measure_capital(font)[1] * factor))


@lru_cache(maxsize=8192)
def measure_text(text: str, style: TextStyle) -> int:
    width = 0
    for run in _list_runs(text, style):
        with shape_run(run.font.font, run.text, run.is_right_to_left) as font:
            width += round(font.size(run.text)[0] * run.font.factor)
    return width


@lru_cache(maxsize=2048)
def render_text(text: str, style: TextStyle, color: Color) -> Surface:
    """Return one line. The middle of its capitals is at half of the image's height."""
    images = [_render_run(run, color) for run in _list_runs(text, style)]
    if len(images) == 1:
        return images[0]
    height = max((image.height for image in images), default=0)
    line, left = Surface((sum(image.width for image in images), height), pygame.SRCALPHA), 0
    for image in images:
        line.blit(image, (left, (height - image.height) // 2))
        left += image.width
    return line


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


def _render_run(run: _Run, color: Color) -> Surface:
    text, (_, factor, is_pixelated) = run.text, run.font
    with shape_run(run.font.font, text, run.is_right_to_left) as font:
        if not font.size(text)[0]:
            return Surface((0, 0))
        line = font.render(text, not is_pixelated, color)
    cap_top, cap_height = _measure_capital(font)
    top_margin = max(0, cap_top + _measure_overshoot(font, text))
    bottom_margin = max(0, line.height - top_margin - cap_height)
    image = Surface((line.width, cap_height + 2 * max(top_margin, bottom_margin)), pygame.SRCALPHA)
    image.fill((*color[:3], 0))
    image.blit(line, (0, max(0, bottom_margin - top_margin)))
    if factor >= 1:
        return pygame.transform.scale_by(image, factor)
    return pygame.transform.smoothscale(image, [round(each * factor) for each in image.size])


def _measure_capital(font: Font) -> tuple[int, int]:
    """Return a capital's top in a line, and its height. A thin font has no solid pixels."""
    if isinstance(font, PixelFont):
        bounds = font.render("H", True, _WHITE).get_bounding_rect()
        return bounds.top, bounds.height
    metrics = font.metrics("H")[0] if _has_character(font, "H") else None
    height = metrics[3] if metrics else round(0.7 * font.point_size)
    return font.get_ascent() - height, height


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
    kept = (each for each in text if each in _JOINERS or unicodedata.category(each) != "Cf")
    return "".join(each if each.isprintable() or each in _JOINERS else " " for each in kept)


def _list_runs(text: str, style: TextStyle) -> list[_Run]:
    """Return the parts of ``text`` that have one font and one direction, from the left."""
    text, fonts = _clean_text(text), list[_ScaledFont]()
    for character in text:
        is_attached = character in _JOINERS or unicodedata.category(character) == "Mn"
        fonts.append(fonts[-1] if fonts and is_attached else _select_font(character, style))
    runs = []
    for (level, font), group in groupby(
        zip(list_levels(text), fonts, text, strict=True), itemgetter(0, 1)
    ):
        runs.append((level, _Run("".join(map(itemgetter(2), group)), font, bool(level % 2))))
    return [run for _, run in order_runs(runs)]


@lru_cache(maxsize=4096)
def _select_font(character: str, style: TextStyle) -> _ScaledFont:
    fonts = (each for each in _iterate_fonts(style) if _has_character(each.font, character))
    return next(fonts, None) or next(_iterate_fonts(style))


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
        if Path(path).is_file():  # Windows can list a font that has been deleted
            yield _ScaledFont(_load_font(path, file_size), factor, is_pixelated=False)


@lru_cache(maxsize=64)
def _load_font(source: FontSource, size: int) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_clear_font_caches)  # quitting invalidates every font
    return source(size) if callable(source) else pygame.Font(source, size)


def _clear_font_caches() -> None:
    _load_font.cache_clear()
    _has_character.cache_clear()
    _select_font.cache_clear()


@lru_cache(maxsize=4096)
def _has_character(font: Font, character: str) -> bool:
    if isinstance(font, PixelFont):
        return font.has_characters(character)

    def render_character(each: str) -> bytes:
        if not font.size(each)[0]:
            return b""
        return pygame.image.tobytes(font.render(each, True, _WHITE), "RGBA")

    # A font draws every character that it lacks as the same box.
    return not font.size(character)[0] or render_character(character) != render_character("\uffff")
