"""Moves the focus among the controls menu's cells."""

from collections.abc import Callable, Sequence
from typing import Final

from ecs_input.controls.vec2 import Vec2
from ecs_input.menu.menu_input import FocusStep, MenuAction, Navigator
from ecs_input.menu.menu_model import Cell, MenuRow, RowKind
from ecs_input.state.reader import Reader
from ecs_input.systems.stage_processor import get_runtime

type CellIndex = tuple[int, int]
"""A row and a column."""

type Rectangle = tuple[float, float, float, float]
"""Left, top, width and height, in the cursor's coordinates."""

#: The part of a choice's area, from the left, in which a click selects the previous value.
_PREVIOUS_CHOICE_FRACTION: Final = 0.25
_ROWS_PER_NOTCH: Final = 3


class MenuFocus:
    """The focused cell, and what each device does to it."""

    def __init__(self, get_rows: Callable[[], Sequence[MenuRow]]) -> None:
        self._get_rows = get_rows
        self.place: CellIndex = (1, 0)
        #: Where the view last drew each cell, so that the mouse can find it.
        self.areas: list[tuple[CellIndex, Rectangle]] = []
        #: The size of the surface that ``areas`` are on, if that may not be the cursor's picture.
        self.surface_size: tuple[int, int] | None = None
        self._navigator = Navigator()
        #: Rows by which the wheel or a drag has scrolled, which the built-in view takes.
        self.scroll_rows = 0.0
        #: What that view last drew: a row's height, and any scroll bar with its rows per pixel.
        self.row_height = 0.0
        self.scroll_bar: tuple[Rectangle, float] | None = None
        self._dragged_slider: tuple[CellIndex, Rectangle] | None = None
        #: While the list or its scroll bar is dragged: the cursor's last y, and the rows per pixel.
        self._scroll_drag: tuple[float, float] | None = None

    @property
    def row_index(self) -> int:
        row_index, _ = self.place
        return row_index

    @property
    def cell(self) -> Cell:
        row_index, column_index = self.place
        return self._get_rows()[row_index].cells[column_index]

    def move_to(self, row_index: int, column_index: int) -> None:
        """Focus the existing cell that is nearest to these indices."""
        rows = self._get_rows()
        row_index = max(0, min(row_index, len(rows) - 1))
        self.place = row_index, max(0, min(column_index, len(rows[row_index].cells) - 1))

    def end_drag(self) -> None:
        self._dragged_slider = self._scroll_drag = None

    def handle_input(self, reader: Reader, includes_stick: bool) -> None:
        for step in self._navigator.list_steps(reader, includes_stick):
            self._apply_step(step)
        if notches := reader.presses(MenuAction.SCROLL_DOWN) - reader.presses(MenuAction.SCROLL_UP):
            row_index, column_index = self.place
            self.move_to(row_index + _ROWS_PER_NOTCH * notches, column_index)
            self.scroll_rows += _ROWS_PER_NOTCH * notches
        pointer_fraction = self._handle_pointer(reader)
        is_over_cell = pointer_fraction is not None
        is_click = is_over_cell and reader.just_pressed(MenuAction.CLICK)
        is_right_click = is_over_cell and reader.just_pressed(MenuAction.RIGHT_CLICK)
        cell = self.cell
        is_on_left = pointer_fraction is not None and pointer_fraction < _PREVIOUS_CHOICE_FRACTION
        if is_click and is_on_left and cell.select and cell.step:
            cell.step(-1)
        elif cell.select and (is_click or reader.just_pressed(MenuAction.SELECT)):
            cell.select()
        elif cell.clear and (is_right_click or reader.just_pressed(MenuAction.CLEAR)):
            cell.clear()

    def _handle_pointer(self, reader: Reader) -> float | None:
        """Focus and drag with the mouse. If it is used over a cell, return how far across."""
        cursor, is_click = self._locate_cursor(reader), reader.just_pressed(MenuAction.CLICK)
        has_moved = reader.cursor_delta or reader.raw_delta
        is_used = has_moved or is_click or reader.just_pressed(MenuAction.RIGHT_CLICK)
        hits = [
            (index, area) for index, area in self.areas if is_used and _contains_point(area, cursor)
        ]
        if hits and not (self._dragged_slider or self._scroll_drag):
            index, _ = hits[0]
            self.move_to(*index)
            self._dragged_slider = hits[0] if is_click and self.cell.slide else None
        elif is_click and self.scroll_bar:
            bar, rows_per_pixel = self.scroll_bar
            factor = rows_per_pixel if _contains_point(bar, cursor) else -1 / self.row_height
            self._scroll_drag = cursor.y, factor
        self._continue_drag(cursor)
        if not reader.is_held(MenuAction.CLICK):
            self.end_drag()
        return next(((cursor.x - left) / width for _, (left, _, width, _) in hits), None)

    def _continue_drag(self, cursor: Vec2) -> None:
        if self._scroll_drag:
            last_y, factor = self._scroll_drag
            self.scroll_rows += (cursor.y - last_y) * factor
            self._scroll_drag = cursor.y, factor
        elif self._dragged_slider:
            index, (left, _, width, _) = self._dragged_slider
            if index == self.place and (slide := self.cell.slide):
                slide((cursor.x - left) / width)
            else:
                self.end_drag()

    def _locate_cursor(self, reader: Reader) -> Vec2:
        """Return the cursor on the menu's surface, which can be the window around a Viewport."""
        mouse = get_runtime("a ControlsMenu").device_set.mouse
        viewport, size = mouse.viewport, self.surface_size
        if viewport is None or size is None or size == (viewport.width, viewport.height):
            return reader.cursor
        if not reader.cursor_on_screen and mouse.position:
            return mouse.position  # in the bars, the cursor is clamped to the picture
        left, top, width, _ = viewport.rect(size)
        return (reader.cursor + Vec2(0.5, 0.5)) * (width / viewport.width) + Vec2(left, top)

    def _apply_step(self, step: FocusStep) -> None:
        rows, (old_row_index, column_index), cell = self._get_rows(), self.place, self.cell
        if step.columns and cell.step:
            cell.step(step.columns)
            return
        row_index = (old_row_index + step.rows) % len(rows)
        row = rows[row_index]
        if step.rows and row.kind is RowKind.TABS:
            column_index = next(index for index, tab in enumerate(row.cells) if tab.chosen)
        elif step.rows and row.kind is not rows[old_row_index].kind:
            column_index = 0
        self.move_to(row_index, column_index + step.columns)
        if step.columns and row.kind is RowKind.TABS and self.cell.select:
            self.cell.select()


def _contains_point(rectangle: Rectangle, point: Vec2) -> bool:
    left, top, width, height = rectangle
    return left <= point.x < left + width and top <= point.y < top + height
