"""Sticks and buttons on a touch screen. They act as a pad on their owner's slot."""

from collections.abc import Iterable
from typing import Final

from attrs import field, frozen

from ecs_input.components.bases import ExactComponent, InputComponent
from ecs_input.controls.gamepad import PadButton, PadStick
from ecs_input.controls.validation import format_value, validate_number, validate_type

type Area = tuple[float, float, float, float]

_ROUNDING_ERROR: Final = 1e-9


def _convert_area(area: Iterable[float]) -> Area:
    try:
        left, top, width, height = (validate_number("area", each, 0, 1) for each in area)
        is_inside = max(left + width, top + height) <= 1 + _ROUNDING_ERROR
        if is_inside and width and height:
            return left, top, width, height
    except TypeError, ValueError:
        pass
    raise ValueError(
        "area must be (left, top, width, height) in fractions of the picture, and inside it, "
        f"such as (0, 0.5, 0.5, 0.5) for the bottom left quarter; got {format_value(area)}"
    )


def _validate_label(label: str | None) -> str | None:
    return None if label is None else validate_type("label", label, str)


@frozen
class OnScreenStick(ExactComponent, InputComponent):
    """A stick that centres where a finger lands, and keeps that finger wherever it goes.

    Args:
        stick: The stick that it acts as.
        area: Where a finger can land: left, top, width and height, in fractions of the picture.
        radius: The distance of a full push, as a fraction of the picture's shorter side, above 0
            and at most 1.
        label: The text that the overlay shows, translated; with None, the stick's glyph.
    """

    stick: PadStick
    area: Area = field(converter=_convert_area)
    radius: float = 0.12
    label: str | None = field(default=None, kw_only=True, converter=_validate_label)

    def __attrs_post_init__(self) -> None:
        validate_type("OnScreenStick.stick", self.stick, PadStick)
        validate_number("OnScreenStick.radius", self.radius, 0, 1, excludes_minimum=True)


@frozen
class OnScreenButton(ExactComponent, InputComponent):
    """A button that is down while a finger is on it. A finger can slide from one to another.

    Args:
        button: The button that it acts as.
        area: Its left, top, width and height, in fractions of the picture.
        label: The text that the overlay shows, translated; with None, the button's glyph.
    """

    button: PadButton
    area: Area = field(converter=_convert_area)
    label: str | None = field(default=None, kw_only=True, converter=_validate_label)

    def __attrs_post_init__(self) -> None:
        validate_type("OnScreenButton.button", self.button, PadButton)
