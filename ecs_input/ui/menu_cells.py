"""Measures and draws the cells of the controls menu, and records their areas for hit testing."""

from pygame import Rect, Surface, draw

from ecs_input.menu.menu_focus import CellIndex, MenuFocus
from ecs_input.menu.menu_model import Cell
from ecs_input.prompts.labels import Prompt
from ecs_input.ui.glyphs import Glyphs
from ecs_input.ui.painter import Metrics, Painter, get_line_height
from ecs_input.ui.text import measure_text
from ecs_input.ui.theme import Color, mix_colors


class CellPainter(Painter):
    def __init__(
        self, surface: Surface, metrics: Metrics, glyphs: Glyphs, focus: MenuFocus
    ) -> None:
        super().__init__(surface, metrics)
        self._glyphs = glyphs
        self.focus = focus
        #: False during a capture, when Enter would be bound and would not choose the focused cell.
        self.shows_focus = True
        #: The least space between the edge of a cell and its contents.
        self._inset = metrics.stroke + metrics.gap

    def render_glyph(self, prompt: Prompt) -> Surface:
        return self._glyphs.render(prompt, self.metrics.glyph_height)

    def measure_cell_width(self, cell: Cell) -> int:
        """Return the width at which ``cell`` shows its glyph, or its text in one line."""
        metrics = self.metrics
        if cell.prompt:
            return self.render_glyph(cell.prompt).width + 2 * self._inset
        return max(metrics.row_height, measure_text(cell.text, metrics.body) + 2 * metrics.padding)

    def measure_row_height(self, text: str, width: int) -> int:
        """Return the height of a row that has ``text`` wrapped to ``width``."""
        style, row_height = self.metrics.body, self.metrics.row_height
        extra_height = self.measure_height(text, width, style) - get_line_height(style)
        return row_height + max(0, extra_height)

    def measure_cell_height(self, cell: Cell, width: int) -> int:
        if self.measure_cell_width(cell) <= width:
            return self.metrics.row_height
        return self.measure_row_height(cell.text, width - 2 * self._inset)

    def draw_button(
        self, index: CellIndex, cell: Cell, box: Rect, fill: Color | None = None
    ) -> None:
        theme = self.theme
        is_focused = self.focus.place == index
        if cell.select or is_focused:
            self.draw_frame(index, box, theme.raised if cell.chosen else fill)
        if cell.conflict:
            bar = Rect(box.left + self._inset, 0, 2 * self.metrics.stroke, box.height // 2)
            self.draw_bar(bar.move_to(centery=box.centery), theme.warning)
        if cell.prompt and self.measure_cell_width(cell) <= box.width:
            self.draw_image(self.render_glyph(cell.prompt), box)
        elif cell.text:
            color = theme.accent if cell.chosen else theme.text if cell.select else theme.dim_text
            self.draw_text(cell.text, box.inflate(-2 * self._inset, 0), color, align=0.5)
        elif cell.select:
            dash = Rect(0, 0, self.metrics.glyph_height // 3, self.metrics.stroke)
            color = mix_colors(theme.panel, theme.dim_text, 0.5)
            self.draw_bar(dash.move_to(center=box.center), color)
        self.add_area(index, box)

    def draw_choice(self, index: CellIndex, cell: Cell, box: Rect) -> None:
        self.draw_frame(index, box)
        arrow_box = Rect(box.topleft, (self.metrics.row_height, box.height))
        color = self.theme.accent if self.focus.place == index else self.theme.dim_text
        self.draw_arrow(arrow_box, -1, color)
        self.draw_arrow(arrow_box.move_to(right=box.right), 1, color)
        self.draw_text(cell.text, box.inflate(-2 * arrow_box.width, 0), self.theme.text, align=0.5)
        self.add_area(index, box)

    def draw_slider(self, index: CellIndex, cell: Cell, box: Rect, text_width: int) -> None:
        """Draw the track, and to its right the value in a column of ``text_width``."""
        metrics, theme = self.metrics, self.theme
        self.draw_frame(index, box)
        inner = box.inflate(-2 * metrics.padding, 0)
        knob_size = metrics.glyph_height // 2
        self.draw_text(cell.text, inner, theme.text, align=1)
        area = Rect(inner.left + knob_size // 2, box.top, 0, box.height)
        area.width = max(1, inner.width - text_width - metrics.padding - knob_size)
        track = Rect(area.left, 0, area.width, 3 * metrics.stroke).move_to(centery=box.centery)
        self.draw_bar(track, theme.background[:3] if self.focus.place == index else theme.raised)
        track.width = round(track.width * cell.fraction)
        self.draw_bar(track, theme.accent)
        if theme.pixel_art:
            knob = Rect(0, 0, 3 * metrics.stroke, 7 * metrics.stroke)
            self.draw_bar(knob.move_to(center=track.midright), theme.text)
        else:
            draw.aacircle(self.surface, theme.text, track.midright, knob_size * 0.6)
        self.add_area(index, area)

    def draw_frame(self, index: CellIndex, box: Rect, fill: Color | None = None) -> None:
        if self.focus.place == index and self.shows_focus:
            self.draw_panel(box, self.theme.focus, self.theme.accent)
        else:
            self.draw_panel(box, fill or self.theme.panel)

    def draw_arrow(self, box: Rect, direction: int, color: Color) -> None:
        """Draw a triangle that points left for a ``direction`` of -1, and right for 1."""
        step = self.metrics.stroke if self.theme.pixel_art else 1
        column_count = max(2, self.metrics.glyph_height // 4 // step + bool(self.theme.pixel_art))
        for column in range(column_count):
            x = box.centerx + direction * (column - column_count // 2) * step
            bar = Rect(x, 0, step, (2 * (column_count - column) - 1) * step)
            self.draw_bar(bar.move_to(centery=box.centery), color)

    def add_area(self, index: CellIndex, box: Rect) -> None:
        self.focus.areas.append((index, (box.left, box.top, box.width, box.height)))
