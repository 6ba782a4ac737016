"""Lays out and draws the rows of one page of the controls menu, which scroll."""

from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Final

from pygame import Rect

from ecs_input.controls.translation import translate_text
from ecs_input.menu.binding_editor import CELLS_PER_DEVICE
from ecs_input.menu.menu_focus import CellIndex
from ecs_input.menu.menu_model import Cell, MenuRow, RowKind
from ecs_input.menu.setting_rows import format_percentage
from ecs_input.ui.menu_cells import CellPainter
from ecs_input.ui.text import TextStyle, get_cap_height, measure_text, render_text
from ecs_input.ui.theme import mix_colors

#: The fraction of the width that titles have, beside bindings and beside one setting.
_BINDING_TITLE_FRACTION: Final = 0.3
_SETTING_TITLE_FRACTION: Final = 0.54
#: If a reset button's text needs more than this fraction of the width, it shows an icon.
_MAX_RESET_FRACTION: Final = 0.09
_RESET_ICON: Final = "↺"


class RowList:
    """The rows of a page in ``box``. Their indices in the menu are one more, after the tabs."""

    def __init__(self, painter: CellPainter, rows: Sequence[MenuRow], box: Rect) -> None:
        self._painter = painter
        self._metrics = painter.metrics
        self._rows = rows
        self._box = box.copy()
        gap = painter.metrics.gap
        self._has_bindings = bool(rows) and rows[0].kind is RowKind.BINDINGS
        fraction = _BINDING_TITLE_FRACTION if self._has_bindings else _SETTING_TITLE_FRACTION
        self._title_width = round(box.width * fraction) - self._metrics.padding - gap
        self._cells_left = box.left + round(box.width * fraction)
        self._reset_width = 0
        self._has_reset_icon = False
        if self._has_bindings:
            self._reset_width = painter.measure_cell_width(rows[0].cells[-1])
            if self._reset_width > box.width * _MAX_RESET_FRACTION:
                self._reset_width = self._metrics.row_height
                self._has_reset_icon = True
        #: The width of one device's cells, which are three gaps from the next.
        self._group_width = (box.right - self._cells_left - self._reset_width) // 2 - 3 * gap

    def draw_rows(self, first_index: int) -> int:
        """Draw from about ``first_index``, so that the focus shows. Return the actual first."""
        box = self._box
        rows = self._rows
        gap = self._metrics.gap
        if self._has_bindings:
            self._draw_headings()
        focus = self._painter.focus
        scroll_count = int(focus.scroll_rows)
        focus.scroll_rows -= scroll_count
        focused_index = focus.row_index - 1
        first_index = max(0, first_index + scroll_count)
        if 0 <= focused_index < len(rows) and not scroll_count:
            fitting_count = self._count_fitting_rows(range(focused_index, -1, -1))
            lowest_index = focused_index + 1 - fitting_count
            first_index = min(max(first_index, lowest_index), focused_index)
        last_page_count = self._count_fitting_rows(reversed(range(len(rows))))
        first_index = min(first_index, len(rows) - last_page_count)
        count = self._count_fitting_rows(range(first_index, len(rows)))
        top = box.top
        if scroll_count and 0 <= focused_index < len(rows):  # the focus stays in view
            focused_index = min(max(focused_index, first_index), first_index + count - 1)
            focus.move_to(focused_index + 1, focus.place[1])
        for index in range(first_index, first_index + count):
            row_box = Rect(box.left, top, box.width, self._measure_row(rows[index]))
            self._draw_row(index + 1, rows[index], row_box)
            top = row_box.bottom + gap
        if count < len(rows):
            self._draw_scroll_bar(first_index, count)
        return first_index

    def _count_fitting_rows(self, indices: Iterable[int]) -> int:
        count = 0
        height = -self._metrics.gap
        for index in indices:
            height += self._measure_row(self._rows[index]) + self._metrics.gap
            if count and height > self._box.height:
                break
            count += 1
        return count

    def _measure_row(self, row: MenuRow) -> int:
        painter = self._painter
        cell_width = self._box.right - self._cells_left
        heights = [painter.measure_row_height(row.title, self._title_width)]
        if row.kind is RowKind.BINDINGS:
            columns = zip(row.cells, self._list_binding_columns(row), strict=False)
            heights += (painter.measure_cell_height(cell, width) for cell, (_, width) in columns)
        elif row.kind is RowKind.CHOICE:
            text_width = cell_width - 2 * self._metrics.row_height
            heights.append(painter.measure_row_height(row.cells[0].text, text_width))
        elif row.kind is RowKind.BUTTONS:
            heights.append(painter.measure_cell_height(row.cells[0], cell_width))
        return max(heights)

    def _list_binding_columns(self, row: MenuRow) -> list[tuple[int, int]]:
        """Return the left and width of each binding. A wide one takes its pair's unused width."""
        columns: list[tuple[int, int]] = []
        gap = self._metrics.gap
        left = self._cells_left
        for pair in batched(row.cells[:-1], CELLS_PER_DEVICE, strict=True):
            total = self._group_width - gap
            first, second = map(self._painter.measure_cell_width, pair)
            width = total // 2
            if first > width > second:
                width = min(first, total - second)
            elif second > width > first:
                width = max(first, total - second)
            columns += (left, width), (left + width + gap, total - width)
            left += self._group_width + 3 * gap
        return columns

    def _draw_headings(self) -> None:
        painter = self._painter
        style = self._metrics.small
        width = self._group_width
        texts = (translate_text("Keyboard and mouse"), translate_text("Pad"))
        height = max(painter.measure_height(text, width, style) for text in texts)
        for index, text in enumerate(texts):
            left = self._cells_left + index * (width + 3 * self._metrics.gap)
            box = Rect(left, self._box.top, width, height)
            painter.draw_text(text, box, painter.theme.dim_text, style, align=0.5)
        self._box.top += height + self._metrics.gap
        self._box.height -= height + self._metrics.gap

    def _draw_row(self, row_index: int, row: MenuRow, box: Rect) -> None:
        painter, theme = self._painter, self._painter.theme
        color = theme.accent if painter.focus.row_index == row_index else theme.text
        if row.title and not self._has_bindings:  # it visually links the title to the cell
            painter.draw_panel(box, mix_colors(theme.background, theme.panel, 0.5))
        title_box = Rect(box.left + self._metrics.padding, box.top, self._title_width, box.height)
        painter.draw_text(row.title, title_box, color)
        cell_box = Rect(self._cells_left, box.top, box.right - self._cells_left, box.height)
        index = (row_index, 0)
        cell = row.cells[0]
        if row.kind is RowKind.BINDINGS:
            for column, (left, width) in enumerate(self._list_binding_columns(row)):
                cell_box = Rect(left, box.top, width, box.height)
                painter.draw_button((row_index, column), row.cells[column], cell_box)
            reset_box = Rect(box.right - self._reset_width, box.top, self._reset_width, box.height)
            self._draw_reset((row_index, len(row.cells) - 1), row.cells[-1], reset_box)
        elif row.kind is RowKind.SLIDER:
            texts = (cell.text, format_percentage(1))
            text_width = max(measure_text(text, self._metrics.body) for text in texts)
            painter.draw_slider(index, cell, cell_box, text_width)
        elif row.kind is RowKind.CHOICE:
            painter.draw_choice(index, cell, cell_box)
        else:
            painter.draw_button(index, cell, cell_box)

    def _draw_reset(self, index: CellIndex, cell: Cell, box: Rect) -> None:
        painter = self._painter
        if not cell.select and painter.focus.place != index:
            painter.add_area(index, box)
        elif not self._has_reset_icon:
            painter.draw_button(index, cell, box)
        else:
            painter.draw_frame(index, box)
            style = TextStyle(0, None, max(1, round(get_cap_height(self._metrics.body) / 7)))
            color = painter.theme.text if cell.select else painter.theme.dim_text
            painter.draw_image(render_text(_RESET_ICON, style, color), box)
            painter.add_area(index, box)

    def _draw_scroll_bar(self, first_index: int, count: int) -> None:
        box = self._box
        metrics = self._metrics
        row_count = len(self._rows)
        track = Rect(box.right + metrics.gap, box.top, 2 * metrics.stroke, box.height)
        self._painter.draw_bar(track, self._painter.theme.panel)
        thumb_height = max(metrics.glyph_height // 2, track.height * count // row_count)
        bar = track.inflate(2 * metrics.padding, 0)
        focus = self._painter.focus
        rows_per_pixel = (row_count - count) / max(1, track.height - thumb_height)
        focus.scroll_bar = (bar.left, bar.top, bar.width, bar.height), rows_per_pixel
        focus.row_height = metrics.row_height + metrics.gap
        track.top += (track.height - thumb_height) * first_index // (row_count - count)
        track.height = thumb_height
        self._painter.draw_bar(track, self._painter.theme.dim_text)
