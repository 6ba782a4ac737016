"""Moves the focus among the controls menu's cells."""

from collections.abc import Callable, Sequence
from typing import Final

from attrs import evolve

from ecs_input.controls.action_edge import ActionEdge
from ecs_input.controls.area import Area
from ecs_input.controls.gamepad import DeviceKind
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.slots import ANY
from ecs_input.controls.vec2 import Vec2
from ecs_input.interaction.navigation import Layout
from ecs_input.interaction.pointer import PointerTracker, Press
from ecs_input.interaction.steps import StepRepeater, create_slot_tick
from ecs_input.menu.binding_editor import CELLS_PER_DEVICE
from ecs_input.menu.menu_input import STEPS, STICK_STEPS, MenuAction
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
#: The pointer's target where there is no cell.
_BACKGROUND: Final = (-1, -1)


class MenuFocus:
    """The focused cell, and what each device does to it."""

    def __init__(self, get_rows: Callable[[], Sequence[MenuRow]]) -> None:
        self._get_rows = get_rows
        self.place: CellIndex = (1, 0)
        #: Where the view last drew each cell, so that the mouse can find it.
        self.areas: list[tuple[CellIndex, Rectangle]] = []
        #: The size of the surface that ``areas`` are on, if that may not be the cursor's picture.
        self.surface_size: tuple[int, int] | None = None
        self._repeater, self._tracker = StepRepeater(STEPS), PointerTracker(self)
        self._last_tick = 0
        #: Rows by which the wheel or a drag has scrolled, which the built-in view takes.
        self.scroll_rows = 0.0
        #: What that view last drew: a row's height, and any scroll bar with its rows per pixel.
        self.row_height = 0.0
        self.scroll_bar: tuple[Rectangle, float] | None = None
        #: For the press under way: its cell's area, and its rows per pixel if it scrolls.
        self._pressed_area: Area | None = None
        self._scroll_factor: float | None = None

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

    def get_first_column(self, row: MenuRow) -> int:
        """Return the column at which the focus enters ``row``: for a pad, that of its buttons."""
        device = get_runtime("a ControlsMenu").state.player(ANY).active_device
        is_on_pad = row.kind is RowKind.BINDINGS and device.kind is DeviceKind.GAMEPAD
        return CELLS_PER_DEVICE * is_on_pad

    def end_drag(self) -> None:
        self._tracker.cancel_press()

    def handle_input(self, reader: Reader, includes_stick: bool) -> None:
        state = reader._tick_state
        for step in self._repeater.list_steps(
            create_slot_tick(state), state.clock.create_snapshot()
        ):
            if includes_stick or step.action not in STICK_STEPS:
                self._tracker.mark_resting()
                self._apply_step(step.vector)
        if notches := reader.presses(MenuAction.SCROLL_DOWN) - reader.presses(MenuAction.SCROLL_UP):
            row_index, column_index = self.place
            self.move_to(row_index + _ROWS_PER_NOTCH * notches, column_index)
            self.scroll_rows += _ROWS_PER_NOTCH * notches
        self.handle_pointer(reader)
        is_right_click = reader.just_pressed(MenuAction.RIGHT_CLICK)
        if is_right_click := is_right_click and self.is_on_cell(self.locate_cursor(reader.cursor)):
            self.handle_hover(self.find_target(self.locate_cursor(reader.cursor)))
        cell = self.cell
        if cell.select and reader.just_pressed(MenuAction.SELECT):
            cell.select()
        elif cell.clear and (is_right_click or reader.just_pressed(MenuAction.CLEAR)):
            cell.clear()

    def handle_pointer(self, reader: Reader, hidden_edges: Sequence[ActionEdge] = ()) -> None:
        """Follow the mouse or a finger. ``hidden_edges`` are the clicks during a capture."""
        state, tracker = reader._tick_state, self._tracker
        cursor = self.locate_cursor(state.pointer.cursor)
        # The menu can be drawn around a viewport's picture, so the bars count as on screen.
        pointer = state.pointer._replace(cursor=cursor, is_on_screen=True)
        if state.clock.tick != self._last_tick + 1:
            tracker.cancel_press()
            tracker.reset()
        tracker.begin_tick(pointer)
        self._last_tick = state.clock.tick
        for edge in (*state.edges, *hidden_edges):
            if edge.action is MenuAction.CLICK:
                tracker.handle_edge(evolve(edge, cursor=self.locate_cursor(edge.cursor)))
        tracker.end_tick(MouseButton.LEFT in pointer.held_buttons)

    def locate_cursor(self, cursor: Vec2) -> Vec2:
        """Return ``cursor`` on the menu's surface, which can be the window around a Viewport."""
        mouse = get_runtime("a ControlsMenu").device_set.mouse
        viewport, size = mouse.viewport, self.surface_size
        if viewport is None or size is None or size == (viewport.width, viewport.height):
            return cursor
        if mouse.position and viewport.locate(mouse.position, size) == (cursor, False):
            return mouse.position  # in the bars, the cursor is clamped to the picture
        left, top, width, _ = viewport.rect(size)
        return (cursor + Vec2(0.5, 0.5)) * (width / viewport.width) + Vec2(left, top)

    def is_on_cell(self, cursor: Vec2) -> bool:
        return self.find_target(cursor) != _BACKGROUND

    # These are the calls of the PointerTracker.

    def find_target(self, cursor: Vec2) -> CellIndex:
        hits = (index for index, area in self.areas if Area(*area).contains_point(cursor))
        return next(hits, _BACKGROUND)

    def handle_hover(self, target: CellIndex) -> None:
        if target != _BACKGROUND:
            self.move_to(*target)

    def handle_press(self, press: Press[CellIndex]) -> None:
        areas = (Area(*area) for index, area in self.areas if index == press.target)
        self._pressed_area, self._scroll_factor = next(areas, None), None
        if not press.is_finger:  # a finger may yet turn out to scroll
            self._slide_cell(press)

    def handle_click(self, press: Press[CellIndex]) -> None:
        if self._pressed_area is None or press.target != self.place:
            return
        cell = self.cell
        if cell.slide:
            self._slide_cell(press)
        elif cell.select and cell.step and self._get_fraction(press) < _PREVIOUS_CHOICE_FRACTION:
            cell.step(-1)
        elif cell.select:
            cell.select()

    def can_drag(self, press: Press[CellIndex]) -> bool:
        x, y = press.cursor - press.origin
        if (
            press.target == self.place
            and self.cell.slide
            and (abs(x) > abs(y) or not press.is_finger)
        ):
            return True
        if self.scroll_bar and (press.is_finger or press.target == _BACKGROUND):
            bar, rows_per_pixel = self.scroll_bar
            is_on_bar = press.target == _BACKGROUND and Area(*bar).contains_point(press.origin)
            self._scroll_factor = rows_per_pixel if is_on_bar else -1 / self.row_height
        return self._scroll_factor is not None

    def handle_drag(self, press: Press[CellIndex]) -> None:
        if self._scroll_factor is None:
            self._slide_cell(press)
        else:
            self.scroll_rows += (press.cursor.y - press.reported_cursor.y) * self._scroll_factor

    def handle_drop(self, press: Press[CellIndex], is_cancelled: bool) -> None:
        pass

    def _get_fraction(self, press: Press[CellIndex]) -> float:
        """Return how far across the pressed cell the cursor is."""
        area = self._pressed_area
        return (press.cursor.x - area.left) / area.width if area and area.width else 0.0

    def _slide_cell(self, press: Press[CellIndex]) -> None:
        if press.target == self.place and (slide := self.cell.slide):
            slide(self._get_fraction(press))

    def _apply_step(self, step: Vec2) -> None:
        rows, old_row_index, cell = self._get_rows(), self.row_index, self.cell
        if step.x and cell.step:
            cell.step(int(step.x))
            return
        # The list scrolls, so its layout is in cells and not pixels, of the rows within a step.
        row_indices = {old_row_index, *((old_row_index + int(step.y),) if step.y else ())}
        areas = {
            (row_index % len(rows), column): Area(column, row_index, 1, 1)
            for row_index in row_indices
            for column in range(len(rows[row_index % len(rows)].cells))
            if len(rows) > 1 or row_index == old_row_index
        }
        row_index, column_index = Layout(areas).find_neighbor(self.place, step)
        row = rows[row_index]
        if step.y and row.kind is RowKind.TABS:
            column_index = next(index for index, tab in enumerate(row.cells) if tab.chosen)
        elif step.y and row.kind is not rows[old_row_index].kind:
            column_index = self.get_first_column(row)
        self.move_to(row_index, column_index)
        if step.x and row.kind is RowKind.TABS and self.cell.select:
            self.cell.select()
