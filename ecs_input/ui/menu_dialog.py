"""Draws a dialog of the controls menu."""

from collections.abc import Sequence
from math import ceil
from typing import Final

from pygame import Rect

from ecs_input.controls.gamepad import ActiveDevice, DeviceKind
from ecs_input.controls.slots import ANY
from ecs_input.controls.source import Source
from ecs_input.controls.translation import translate_text
from ecs_input.menu.calibration import Calibration, CalibrationStep
from ecs_input.menu.controls_menu import ControlsMenu
from ecs_input.menu.menu_model import Cell, Dialog
from ecs_input.prompts.labels import create_source_prompt, get_pad_family
from ecs_input.routing.capture import DEFAULT_CANCEL_CONTROLS, Capture
from ecs_input.state.input_state import InputState
from ecs_input.systems.setup import resource
from ecs_input.ui.menu_cells import CellPainter
from ecs_input.ui.plots import PadPlots
from ecs_input.ui.text import get_cap_height, measure_text

#: In heights of a capital.
_MAX_WIDTH: Final = 60
_MAX_LINE_COUNT: Final = 8


def draw_dialog(painter: CellPainter, menu: ControlsMenu, dialog: Dialog) -> None:
    metrics = painter.metrics
    theme = painter.theme
    calibration = menu.calibration
    content = Rect(metrics.content)
    space = 2 * metrics.padding
    width = min(content.width, _MAX_WIDTH * get_cap_height(metrics.body)) - 2 * space
    device = resource(InputState).player(ANY).active_device
    # During a capture, only a pointer can reach them.
    buttons = [] if menu.capture and device.kind is DeviceKind.GAMEPAD else dialog.buttons
    button_width, button_height = _measure_buttons(painter, buttons, width)
    heights = [
        painter.measure_height(dialog.title, width, metrics.title, 2),
        painter.measure_height(dialog.text, width, metrics.body, _MAX_LINE_COUNT),
        button_height,
    ]
    if calibration and calibration.step is not CalibrationStep.DONE:
        heights.insert(2, min(width // 3, content.height - sum(heights) - 5 * space))
    elif menu.capture:
        heights[2:] = [metrics.glyph_height, *heights[2:] * bool(buttons)]
    panel = Rect(0, 0, width + 2 * space, sum(heights) + space * (len(heights) + 1))
    panel.center = content.center
    painter.draw_panel(panel, theme.panel, theme.raised)
    boxes = [
        Rect(panel.left + space, panel.top + sum(heights[:n]) + space * (n + 1), width, height)
        for n, height in enumerate(heights)
    ]
    painter.draw_text(dialog.title, boxes[0], theme.text, metrics.title, align=0.5)
    color = theme.accent if menu.capture else theme.text if calibration else theme.warning
    painter.draw_text(dialog.text, boxes[1], color, align=0.5)
    if calibration and len(boxes) > 3:
        _draw_calibration(painter, menu, calibration, boxes[2])
    if menu.capture:
        _draw_countdown(painter, menu, menu.capture, boxes[2], device)
    pitch = button_width + 2 * metrics.gap
    left = panel.centerx - pitch * len(buttons) // 2 + metrics.gap
    for column, cell in enumerate(buttons):
        box = Rect(left + column * pitch, boxes[-1].top, button_width, button_height)
        painter.draw_button((0, column), cell, box, theme.raised)


def _measure_buttons(painter: CellPainter, cells: Sequence[Cell], width: int) -> tuple[int, int]:
    """Return the size that all the buttons share."""
    metrics = painter.metrics
    ideal_width = max([4 * metrics.row_height, *map(painter.measure_cell_width, cells)])
    button_width = min(ideal_width, width // max(1, len(cells)) - 2 * metrics.gap)
    heights = (painter.measure_cell_height(cell, button_width) for cell in cells)
    return button_width, max(heights, default=metrics.row_height)


def _draw_countdown(
    painter: CellPainter, menu: ControlsMenu, capture: Capture, box: Rect, device: ActiveDevice
) -> None:
    text = translate_text("Cancel ({seconds} s)", seconds=ceil(capture.remaining or 0))
    width = measure_text(text, painter.metrics.small)
    box = Rect(0, box.top, width, box.height).move_to(centerx=box.centerx)
    family = get_pad_family(device)
    source = Source(DEFAULT_CANCEL_CONTROLS[bool(family)])
    if device.kind is not DeviceKind.TOUCH and source.control in capture._options.cancel_controls:
        glyph = painter.render_glyph(
            create_source_prompt(source, family, menu.profile.glyph_family)
        )
        box.inflate_ip(glyph.width + painter.metrics.padding, 0)
        painter.draw_image(glyph, box, align=0)
    painter.draw_text(text, box, painter.theme.dim_text, painter.metrics.small, align=1)
    painter.add_area((0, 0), box)
    painter.shows_focus = False


def _draw_calibration(
    painter: CellPainter, menu: ControlsMenu, calibration: Calibration, box: Rect
) -> None:
    theme = painter.theme
    stroke = painter.metrics.stroke
    gap = 2 * painter.metrics.gap
    plots = PadPlots(painter.surface, theme, stroke, resource(InputState).player(menu.slot), None)
    plots_box = Rect(box.topleft, (box.width, box.height - 3 * stroke - gap))
    drawn_box = plots.draw_pad(plots_box, gap, calibration.peaks)
    bar = Rect(drawn_box.left, box.bottom - 3 * stroke, drawn_box.width, 3 * stroke)
    painter.draw_bar(bar, theme.raised)
    bar.width = round(bar.width * calibration.progress)
    painter.draw_bar(bar, theme.accent)
