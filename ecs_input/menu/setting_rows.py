"""The rows that change one value: a slider or a choice."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ecs_input.controls.translation import translate_text
from ecs_input.controls.vec2 import clamp
from ecs_input.menu.menu_model import Cell, MenuRow, RowKind


class EditableValue(NamedTuple):
    value: Any
    set_value: Callable[[Any], None]
    reset_value: Callable[[], None]


def format_percentage(fraction: float) -> str:
    return translate_text("{number}%", number=round(fraction * 100))


def create_slider_row(
    title: str, text: str, editable: EditableValue, stops: Sequence[float]
) -> MenuRow:
    """Return a slider over the rising ``stops``. The value can lie between or beyond them."""
    value, last_index = editable.value, len(stops) - 1

    def move_to_stop(index: int) -> None:
        if 0 <= index <= last_index and stops[index] != value:
            editable.set_value(stops[index])

    def set_fraction(fraction: float) -> None:
        move_to_stop(round(clamp(fraction, 0.0) * last_index))

    def step_value(direction: int) -> None:
        move_to_stop(bisect_right(stops, value) if direction > 0 else bisect_left(stops, value) - 1)

    fraction = min(bisect_left(stops, value), last_index) / last_index
    cell = Cell(
        text, clear=editable.reset_value, fraction=fraction, slide=set_fraction, step=step_value
    )
    return MenuRow(RowKind.SLIDER, title, [cell])


def create_choice_row(title: str, editable: EditableValue, texts: Mapping[Any, str]) -> MenuRow:
    """Return a row that cycles through the keys of ``texts``, which are not yet translated."""
    choices = list(texts)

    def step_value(direction: int = 1) -> None:
        editable.set_value(choices[(choices.index(editable.value) + direction) % len(choices)])

    text = translate_text(texts[editable.value])
    cell = Cell(text, step_value, clear=editable.reset_value, step=step_value)
    return MenuRow(RowKind.CHOICE, title, [cell])
