"""The built-in look of the controls menu."""

from typing import Final

from pygame import Rect, Surface

from ecs_input.controls.gamepad import DeviceKind
from ecs_input.controls.slots import ANY
from ecs_input.controls.translation import translate_text
from ecs_input.controls.validation import validate_type
from ecs_input.menu.controls_menu import ControlsMenu
from ecs_input.menu.menu_input import MenuAction
from ecs_input.menu.menu_model import Cell
from ecs_input.prompts.labels import prompt
from ecs_input.state.input_state import InputState
from ecs_input.systems.setup import resource
from ecs_input.systems.stage_processor import get_runtime
from ecs_input.ui.glyphs import Glyphs
from ecs_input.ui.menu_cells import CellPainter
from ecs_input.ui.menu_dialog import draw_dialog
from ecs_input.ui.menu_list import RowList
from ecs_input.ui.painter import compute_metrics, get_line_height
from ecs_input.ui.panels import render_backdrop
from ecs_input.ui.plots import PadPlots
from ecs_input.ui.text import measure_text
from ecs_input.ui.theme import DEFAULT_THEME, Theme

#: The fraction of the width that the dead-zone page gives to its plots.
_PLOT_FRACTION: Final = 0.3


class MenuView:
    """Draws a ``ControlsMenu`` over the whole of a surface, from 320x180 up.

    Args:
        glyphs: What draws the controls; by default the built-in art.
        theme: The fonts, colours and spacing. It also styles ``glyphs`` that have no theme.
    """

    def __init__(self, glyphs: Glyphs | None = None, theme: Theme | None = None) -> None:
        self._glyphs = validate_type("glyphs", glyphs or Glyphs(), Glyphs)
        self.theme = validate_type("theme", theme or self._glyphs.theme or DEFAULT_THEME, Theme)
        self._themed_glyphs = self._glyphs
        self._first_visible_row = self._drawn_page = 0
        #: The last picture, and all that it depends on.
        self._cached_picture: Surface | None = None
        self._cache_key: object = None

    def draw(self, surface: Surface, menu: ControlsMenu) -> None:
        """Draw the menu if it is open.

        Args:
            surface: The window's surface, or the picture of a ``Viewport``.
            menu: The menu.
        """
        if not menu.is_open:
            return
        if self._cached_picture and self._cache_key == self._create_cache_key(surface, menu):
            surface.blit(self._cached_picture)
            return
        self._draw_menu(surface, menu)
        # The game shows through a translucent menu, and plots and countdowns change by themselves.
        is_static = self.theme.background[3] == 255 and not (menu.dialog or menu.is_tuning)
        old_key, self._cache_key = self._cache_key, self._create_cache_key(surface, menu)
        self._cached_picture = None
        if is_static and old_key == self._cache_key:  # a picture that lasts one frame is not copied
            self._cached_picture = surface.copy()
            self._cached_picture.set_colorkey(None)
            self._cached_picture.set_alpha(None)

    def _create_cache_key(self, surface: Surface, menu: ControlsMenu) -> object:
        runtime, focus = get_runtime("a MenuView"), menu.focus
        return (
            (surface.size, surface.get_clip(), surface.get_masks(), self.theme),
            (menu.rows, menu.dialog, menu.message, menu.profile.name, menu.slot),
            (focus, focus.place, focus.scroll_rows, focus.areas, self._first_visible_row),
            (runtime.state.player(ANY).active_device, runtime.diagnostics.revision),
            runtime.translator.get_language_key(),
        )

    def _draw_menu(self, surface: Surface, menu: ControlsMenu) -> None:
        metrics = compute_metrics(self.theme, surface.size)
        if self._glyphs.theme is None and self._themed_glyphs.theme != metrics.theme:
            self._themed_glyphs = Glyphs(self._glyphs.art, metrics.theme)
        self._painter = painter = CellPainter(surface, metrics, self._themed_glyphs, menu.focus)
        menu.focus.areas = []
        menu.focus.surface_size = surface.size
        menu.focus.scroll_bar = None
        if self.theme.background[3] == 255:
            surface.fill(self.theme.background)
        else:
            surface.blit(render_backdrop(surface.size, self.theme.background))
        if menu.dialog:
            draw_dialog(painter, menu, menu.dialog)
            return
        if menu.page != self._drawn_page:
            self._first_visible_row, self._drawn_page = 0, menu.page
        box = Rect(metrics.content)
        tabs, *rows, buttons = menu.rows
        self._draw_heading(menu, self._split_top(box, get_line_height(metrics.title)))
        self._draw_tabs(tabs.cells, self._split_top(box, metrics.row_height))
        self._draw_footer(menu, buttons.cells, self._split_bottom(box, metrics.row_height))
        height = painter.measure_height(menu.message or "-", box.width, metrics.small, 4)
        message_box = self._split_bottom(box, height)
        painter.draw_text(menu.message, message_box, self.theme.warning, metrics.small)
        if menu.is_tuning:
            plot_box = Rect(box.topleft, (box.width * _PLOT_FRACTION, box.height))
            self._draw_plots(menu, plot_box.move_to(right=box.right))
            box.width -= plot_box.width + 2 * metrics.padding
        self._first_visible_row = RowList(painter, rows, box).draw_rows(self._first_visible_row)

    def _split_top(self, box: Rect, height: int) -> Rect:
        """Remove ``height`` and a space from the top of ``box``, and return that part."""
        part = Rect(box.topleft, (box.width, height))
        space = 2 * self._painter.metrics.gap
        box.update(box.left, part.bottom + space, box.width, box.height - height - space)
        return part

    def _split_bottom(self, box: Rect, height: int) -> Rect:
        part = Rect(box.left, box.bottom - height, box.width, height)
        box.height -= height + self._painter.metrics.gap
        return part

    def _draw_heading(self, menu: ControlsMenu, box: Rect) -> None:
        painter = self._painter
        metrics = self._painter.metrics
        title = translate_text("Controls")
        painter.draw_text(title, box, self.theme.text, metrics.title)
        name = menu.profile.name or translate_text("Player {number}", number=menu.slot + 1)
        width = box.width - measure_text(title, metrics.title) - 2 * metrics.padding
        name_box = Rect(0, 0, width, get_line_height(metrics.body)).move_to(midright=box.midright)
        painter.draw_text(name, name_box, self.theme.dim_text, align=1)

    def _draw_tabs(self, cells: list[Cell], box: Rect) -> None:
        """Draw as many tabs as fit around the current one, with an arrow for each hidden side."""
        painter = self._painter
        gap = self._painter.metrics.gap
        arrow_width = box.height
        widths = [painter.measure_cell_width(cell) + gap for cell in cells]
        spare_width = min(box.height * 3, (box.width + gap - sum(widths)) // len(cells))
        first = 0
        last = len(cells) - 1
        left = box.left
        if spare_width >= 0:
            widths = [width + spare_width // 2 for width in widths]
        else:
            available_width = box.width - 2 * arrow_width
            left = box.left + arrow_width
            current = next(index for index, cell in enumerate(cells) if cell.chosen)
            widths = [min(width, available_width) for width in widths]
            first, last = _find_visible_tabs(widths, current, available_width)
            arrows = ((first - 1, -1, box.left), (last + 1, 1, box.right - arrow_width))
            for index, direction, x in arrows:
                if 0 <= index < len(cells):
                    arrow_box = Rect(x, box.top, arrow_width, box.height)
                    painter.draw_arrow(arrow_box, direction, self.theme.text)
                    painter.add_area((0, index), arrow_box)
        for index in range(first, last + 1):
            tab_box = Rect(left, box.top, widths[index] - gap, box.height)
            painter.draw_button((0, index), cells[index], tab_box)
            left += widths[index]

    def _draw_footer(self, menu: ControlsMenu, cells: list[Cell], box: Rect) -> None:
        painter = self._painter
        metrics = self._painter.metrics
        left = box.left
        for column, cell in enumerate(cells):
            width = min(painter.measure_cell_width(cell) + 2 * metrics.padding, box.right - left)
            button_box = Rect(left, box.top, width, box.height)
            painter.draw_button((len(menu.rows) - 1, column), cell, button_box)
            left += width + 2 * metrics.gap
        self._draw_hints(menu, box, box.right - left)

    def _draw_hints(self, menu: ControlsMenu, box: Rect, available_width: int) -> None:
        """Draw the hints that fit in ``available_width``, from the right of ``box``."""
        painter, metrics = self._painter, self._painter.metrics
        device = resource(InputState).player(ANY).active_device
        if device.kind is DeviceKind.TOUCH:  # a finger has no buttons to name
            return
        hints = []
        for action, text in _list_hints(menu.focus.cell).items():
            glyph = painter.render_glyph(prompt(action, menu.slot, device=device))
            width = glyph.width + 2 * metrics.gap + measure_text(text, metrics.small)
            available_width -= width + 2 * metrics.padding
            if available_width >= 0:
                hints.append((glyph, text, width))
        right = box.right
        for glyph, text, width in hints:
            hint_box = Rect(right - width, box.top, width, box.height)
            painter.draw_image(glyph, hint_box, align=0)
            painter.draw_text(text, hint_box, self.theme.dim_text, metrics.small, align=1)
            right -= width + 2 * metrics.padding

    def _draw_plots(self, menu: ControlsMenu, box: Rect) -> None:
        painter, metrics = self._painter, self._painter.metrics
        reader = resource(InputState).player(menu.slot)
        response = menu.profile.response
        plots = PadPlots(painter.surface, metrics.theme, metrics.stroke, reader, response)
        self._split_top(box, plots.draw_pad(box, 2 * metrics.gap).height + metrics.padding)
        indent = metrics.glyph_height
        legend = {translate_text("Raw input"): True, translate_text("What the game reads"): False}
        for text, is_raw in legend.items():
            height = painter.measure_height(text, box.width - indent, metrics.small)
            line = self._split_top(box, height)
            if box.height < -2 * metrics.gap:
                break
            plots.draw_marker((line.left + indent // 2 - metrics.gap, line.centery), is_raw)
            text_box = Rect(line.left + indent, line.top, line.width - indent, line.height)
            painter.draw_text(text, text_box, self.theme.dim_text, metrics.small)


def _find_visible_tabs(widths: list[int], current: int, available_width: int) -> tuple[int, int]:
    """Return the first and last index of the tabs around ``current`` that fit."""
    first, last = 0, len(widths) - 1
    total_width = sum(widths)
    while total_width > available_width:
        if current - first > last - current:
            total_width -= widths[first]
            first += 1
        else:
            total_width -= widths[last]
            last -= 1
    return first, last


def _list_hints(cell: Cell) -> dict[MenuAction, str]:
    """Return the text for each of the menu's controls, the most needed first."""
    hints = {MenuAction.BACK: translate_text("Back"), MenuAction.NEXT_PAGE: translate_text("Page")}
    if cell.clear:
        text = translate_text("Remove") if cell.prompt else translate_text("Reset")
        hints[MenuAction.CLEAR] = text
    if cell.select:
        hints[MenuAction.SELECT] = translate_text("Choose")
    return hints
