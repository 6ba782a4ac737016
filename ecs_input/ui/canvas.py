"""Draws in a design space of 1280 by 720, sharply at any window size."""

from typing import Final

from pygame import Rect, Surface

from ecs_input.ui.panels import render_panel
from ecs_input.ui.text import TextStyle, render_text, wrap_text
from ecs_input.ui.theme import DEFAULT_THEME, Color

type Box = tuple[float, float, float, float]

WIDTH: Final = 1280
HEIGHT: Final = 720

BACKGROUND: Final[Color] = DEFAULT_THEME.background
PANEL: Final[Color] = DEFAULT_THEME.panel
RAISED: Final[Color] = DEFAULT_THEME.raised
TEXT: Final[Color] = DEFAULT_THEME.text
DIM: Final[Color] = DEFAULT_THEME.dim_text
ACCENT: Final[Color] = DEFAULT_THEME.accent
WARNING: Final[Color] = DEFAULT_THEME.warning
ACTIVE_COLOR: Final = (110, 226, 150)


class Canvas:
    """A surface with the design space centred in it."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        width, height = surface.get_size()
        self.scale = min(width / WIDTH, height / HEIGHT)
        self._left = (width - WIDTH * self.scale) / 2
        self._top = (height - HEIGHT * self.scale) / 2

    def scale_length(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def convert_point(self, x: float, y: float) -> tuple[int, int]:
        return round(self._left + x * self.scale), round(self._top + y * self.scale)

    def convert_box(self, box: Box) -> Rect:
        x, y, width, height = box
        return Rect(self.convert_point(x, y), (self.scale_length(width), self.scale_length(height)))

    def draw_panel(
        self, box: Box, color: Color = PANEL, border: Color | None = None, radius: float = 8
    ) -> None:
        rect = self.convert_box(box)
        pixel_radius, border_width = self.scale_length(radius), self.scale_length(2)
        self.surface.blit(render_panel(rect.size, color, pixel_radius, border, border_width), rect)

    def draw_bar(self, box: Box, color: Color) -> None:
        """Draw a plain rectangle, which is cheap enough to resize in every frame."""
        if box[2] > 0:
            self.surface.fill(color, self.convert_box(box).clip(self.surface.get_rect()))

    def draw_text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 24,
        color: Color = TEXT,
        *,
        align: float = 0.0,
        width: float = 0,
    ) -> None:
        """Draw a line centred on ``y``. ``align`` 0.5 centres it on ``x``."""
        style = TextStyle(self.scale_length(size))
        if width:
            text = "".join(wrap_text(text, style, self.scale_length(width)))
        self.draw_image(render_text(text, style, color), x, y, align)

    def draw_image(self, image: Surface, x: float, y: float, align: float = 0.0) -> None:
        left, middle = self.convert_point(x, y)
        self.surface.blit(image, (left - image.width * align, middle - image.height // 2))
