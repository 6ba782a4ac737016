"""Draws the parts of the controls menu, with sizes that suit a theme and a surface."""

from functools import lru_cache
from typing import Final, NamedTuple

from attrs import evolve
from pygame import Rect, Surface

from ecs_input.ui.panels import render_panel
from ecs_input.ui.pixel_glyph_art import get_pixel_glyph_height
from ecs_input.ui.text import TextStyle, create_pixel_style, get_cap_height, render_text, wrap_text
from ecs_input.ui.theme import Color, Theme, is_pixel_art

#: The sizes for which smooth text has ``_BODY_SIZE``, and the smallest that is laid out.
_DESIGN_SIZE: Final = (1280, 720)
_PORTRAIT_SIZE: Final = (720, 1080)
_MIN_SIZE: Final = (320, 180)
_BODY_SIZE: Final = 26
_MIN_BODY_SIZE: Final = 17
#: The widest that the menu grows, in heights of a capital.
_MAX_WIDTH: Final = 88
#: With fewer lines of text than this in its height, a surface gets small headings and margins.
_TALL_LINE_COUNT: Final = 27
_MAX_LINE_COUNT: Final = 3


class Metrics(NamedTuple):
    """Lengths in pixels."""

    #: The theme, with ``pixel_art`` decided.
    theme: Theme
    body: TextStyle
    small: TextStyle
    title: TextStyle
    #: The part of the surface inside the margins.
    content: tuple[int, int, int, int]
    row_height: int
    glyph_height: int
    #: The space between cells, and between a cell's edge and its text.
    gap: int
    padding: int
    radius: int
    #: The width of a line, which in pixel art is one pixel of it.
    stroke: int


def get_line_height(style: TextStyle) -> int:
    if scale := style.pixel_scale:
        return scale * round(get_cap_height(style) / scale * 1.45)
    return round(get_cap_height(style) * 1.8)


@lru_cache(maxsize=16)
def compute_metrics(theme: Theme, size: tuple[int, int]) -> Metrics:
    width, height = size
    spacing = theme.spacing
    scale = min(width / _DESIGN_SIZE[0], height / _DESIGN_SIZE[1])
    if is_portrait := height > width:
        scale = min(width / _PORTRAIT_SIZE[0], height / _PORTRAIT_SIZE[1])
    theme = evolve(theme, pixel_art=is_pixel_art(theme, is_small=scale < 0.5))
    max_scale = min(width / _MIN_SIZE[0], height / _MIN_SIZE[1])
    if theme.pixel_art:
        glyph_height = get_pixel_glyph_height(theme)
        ideal_scale = 33 / glyph_height * scale * theme.text_scale
        stroke = max(1, min(round(ideal_scale), int(max_scale * 11 / glyph_height)))
        body = small = create_pixel_style(theme, stroke)
        title = create_pixel_style(theme, stroke, theme.title_font)
        row_height = stroke * (glyph_height + 2 * round(spacing))
        glyph_height *= stroke
        gap = stroke * max(1, round(spacing))
        padding = stroke * (1 + round(2 * spacing))
        radius = stroke * bool(theme.corner_radius)
    else:
        ideal_size = max(_MIN_BODY_SIZE, _BODY_SIZE * scale) * theme.text_scale
        unit = max(4, min(ideal_size, 12 * max_scale)) / _BODY_SIZE
        body, small = (TextStyle(round(each * unit), theme.font) for each in (_BODY_SIZE, 22))
        is_tall = height >= _TALL_LINE_COUNT * get_line_height(body)
        title = TextStyle(round((48 if is_tall else 30) * unit), theme.title_font or theme.font)
        glyph_height = round(30 * unit)
        stroke = max(1, round(2 * unit))
        row_height = glyph_height + 2 * round((2 + 3 * spacing * (1 if is_tall else 0.3)) * unit)
        spacing *= 1 if is_tall else 0.6
        gap = max(1, round(5 * spacing * unit))
        padding = round((4 + 8 * spacing) * unit)
        radius = round(8 * theme.corner_radius * unit)
    is_tall = height >= _TALL_LINE_COUNT * get_line_height(body)
    if is_portrait:  # such a screen is held, and touched
        row_height = max(row_height, min(height // 20, width // 11))
    left = max(padding + gap, (width - _MAX_WIDTH * get_cap_height(body)) // 2)
    top = 2 * padding if is_tall else 2 * gap
    content = (left, top, max(1, width - 2 * left), max(1, height - 2 * top))
    return Metrics(
        theme, body, small, title, content, row_height, glyph_height, gap, padding, radius, stroke
    )


class Painter:
    def __init__(self, surface: Surface, metrics: Metrics) -> None:
        self.surface = surface
        self.metrics = metrics
        self.theme = metrics.theme

    def draw_panel(self, box: Rect, color: Color, border: Color | None = None) -> None:
        if box.width <= 0 or box.height <= 0:
            return
        radius, stroke = self.metrics.radius, self.metrics.stroke
        if not self.theme.pixel_art:
            self.surface.blit(render_panel(box.size, color, radius, border, stroke), box)
            return
        for shape in (box.inflate(-2 * radius, 0), box.inflate(0, -2 * radius)):
            self.draw_bar(shape, border or color)
        if border:
            self.draw_bar(box.inflate(-2 * stroke, -2 * stroke), color)

    def draw_bar(self, box: Rect, color: Color) -> None:
        if box := box.clip(self.surface.get_rect()):
            self.surface.fill(color, box)

    def draw_image(self, image: Surface, box: Rect, align: float = 0.5) -> Rect:
        """Draw ``image`` at the middle of ``box``. ``align`` is 0 for its left, 1 for its right."""
        position = Rect(box.left + (box.width - image.width) * align, 0, *image.size)
        position.top = box.top + (box.height - image.height) // 2
        self.surface.blit(image, position)
        return position

    def measure_height(
        self, text: str, width: int, style: TextStyle, max_line_count: int = _MAX_LINE_COUNT
    ) -> int:
        return len(wrap_text(text, style, width, max_line_count)) * get_line_height(style)

    def draw_text(
        self, text: str, box: Rect, color: Color, style: TextStyle | None = None, align: float = 0.0
    ) -> None:
        """Draw ``text`` in as many lines as fit in ``box``."""
        style = style or self.metrics.body
        line_height = get_line_height(style)
        lines = wrap_text(text, style, box.width, max(1, box.height // line_height))
        top = box.top + (box.height - len(lines) * line_height) // 2
        for index, line in enumerate(lines):
            line_box = Rect(box.left, top + index * line_height, box.width, line_height)
            self.draw_image(render_text(line, style, color), line_box, align)
