"""Live pictures of analog controls. The raw position is a ring or mark, the processed one solid."""

from collections.abc import Sequence
from typing import Final

from pygame import Rect, Surface, Vector2, draw
from pygame.typing import Point

from ecs_input.controls.analog import AnalogResponse, DeadZoneShape
from ecs_input.controls.gamepad import Stick, Trigger
from ecs_input.menu.calibration import MIN_REACH
from ecs_input.state.reader import Reader
from ecs_input.ui.theme import Color, Theme, mix_colors

#: The height of a trigger's plot, as a fraction of the side of a stick's.
_TRIGGER_HEIGHT_RATIO: Final = 0.13


class PadPlots:
    """Draws with lines of ``stroke`` pixels. With no ``response``, only raw input shows."""

    def __init__(
        self,
        surface: Surface,
        theme: Theme,
        stroke: int,
        reader: Reader,
        response: AnalogResponse | None,
    ) -> None:
        self._surface = surface
        self._theme = theme
        self._stroke = stroke
        self._reader = reader
        self._response = response
        self._background_color = mix_colors(theme.background, theme.raised, 0.6)
        self._zone_color = mix_colors(self._background_color, theme.warning, 0.3)

    def draw_pad(self, box: Rect, gap: int, peaks: Sequence[Sequence[float]] = ()) -> Rect:
        """Draw each stick above its trigger, with a calibration's ``peaks``. Return the bounds."""
        max_height = int((box.height - gap) / (1 + _TRIGGER_HEIGHT_RATIO))
        side = max(1, min((box.width - gap) // 2, max_height))
        trigger_height = round(side * _TRIGGER_HEIGHT_RATIO)
        bounds = Rect(0, box.top, 2 * side + gap, side + gap + trigger_height)
        bounds.centerx = box.centerx
        for index, left in enumerate((bounds.left, bounds.right - side)):
            stick_box = Rect(left, box.top, side, side)
            self._draw_stick(stick_box, Stick(index), peaks[index] if peaks else ())
            trigger_box = Rect(left, stick_box.bottom + gap, side, trigger_height)
            self._draw_trigger(trigger_box, Trigger(index), peaks[index + 2][0] if peaks else 0)
        return bounds

    def draw_marker(self, centre: Point, is_raw: bool) -> None:
        if is_raw:
            self._draw_circle(self._theme.warning, centre, 4 * self._stroke, self._stroke)
        else:
            self._draw_circle(self._theme.accent, centre, 2.5 * self._stroke)

    def _draw_stick(self, box: Rect, stick: Stick, peaks: Sequence[float]) -> None:
        centre = Vector2(box.center)
        radius = box.width / 2 - 2 * self._stroke
        theme = self._theme
        self._draw_circle(self._background_color, centre, radius)
        if self._response:
            zone = (self._response.left_stick, self._response.right_stick)[stick.value].dead_zone
            if zone.outer_limit < 1:
                self._draw_circle(self._zone_color, centre, radius)
                self._draw_circle(self._background_color, centre, radius * zone.outer_limit)
            if zone.shape is DeadZoneShape.RADIAL:
                self._draw_circle(self._zone_color, centre, radius * zone.size)
            else:
                length = 2 * radius * (1 - zone.size**2) ** 0.5
                self._draw_cross(self._zone_color, box, length, 2 * radius * zone.size)
        self._draw_cross(theme.raised, box, 2 * radius, max(1, self._stroke // 2))
        for index, peak in enumerate(peaks):
            offset = Vector2(radius * min(1, peak if peak >= MIN_REACH else 1), 0)
            color = theme.accent if peak >= MIN_REACH else theme.dim_text
            position = centre + offset.rotate(360 * index / len(peaks))
            self._draw_circle(color, position, 2 * self._stroke)
        if self._response:
            self.draw_marker(centre + self._reader.stick(stick).limited() * radius, is_raw=False)
        self.draw_marker(centre + self._reader.stick_raw(stick).limited() * radius, is_raw=True)

    def _draw_trigger(self, box: Rect, trigger: Trigger, peak: float) -> None:
        def draw_span(color: Color, start: float, end: float, inset: int = 0) -> None:
            left = box.left + box.width * start
            span = Rect(left, box.top, box.width * (end - start), box.height)
            draw.rect(self._surface, color, span.inflate(0, -2 * inset))

        draw_span(self._background_color, 0, 1)
        if self._response:
            response = (self._response.left_trigger, self._response.right_trigger)[trigger.value]
            draw_span(self._zone_color, 0, response.dead_zone)
            draw_span(self._zone_color, response.outer_limit, 1)
            peak = self._reader.trigger(trigger)
        draw_span(self._theme.accent, 0, peak, box.height // 4)
        mark_width = max(1, 1.5 * self._stroke) / box.width
        start = self._reader.trigger_raw(trigger) * (1 - mark_width)
        draw_span(self._theme.warning, start, start + mark_width)

    def _draw_cross(self, color: Color, box: Rect, length: float, width: float) -> None:
        for size in ((length, width), (width, length)):
            draw.rect(self._surface, color, Rect((0, 0), size).move_to(center=box.center))

    def _draw_circle(self, color: Color, centre: Point, radius: float, width: int = 0) -> None:
        draw_circle = draw.circle if self._theme.pixel_art else draw.aacircle
        draw_circle(self._surface, color, centre, radius, width)
