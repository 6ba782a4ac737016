"""The settings that a player has beside their bindings and analog response."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from attrs import frozen

from ecs_input.controls.actions import ActionId
from ecs_input.controls.control_info import ValueType
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.motion import PadGyro
from ecs_input.controls.source import Source
from ecs_input.controls.translation import mark_text
from ecs_input.mapping.options import ChoiceOption, Option, SliderOption, ToggleOption


class HoldMode(LibraryEnum):
    """How a player's presses hold an action down.

    With ``TOGGLE`` one press holds it until the next. With ``AUTO_REPEAT`` a held control presses
    it ten times a second.
    """

    HOLD = 0
    TOGGLE = 1
    AUTO_REPEAT = 2


_HOLD_MODE_TITLES: Final = {
    HoldMode.HOLD: mark_text("Hold"),
    HoldMode.TOGGLE: mark_text("Toggle"),
    HoldMode.AUTO_REPEAT: mark_text("Auto-repeat"),
}
#: The declaration of each field of ``ActionSettings``.
ACTION_OPTIONS: Final[dict[str, Option]] = {
    option.name: option
    for option in (
        SliderOption(
            "mouse_sensitivity", 1.0, 0.01, 100, title=mark_text("{action}: mouse sensitivity")
        ),
        SliderOption(
            "stick_sensitivity", 1.0, 0.01, 100, title=mark_text("{action}: stick sensitivity")
        ),
        SliderOption(
            "gyro_sensitivity", 1.0, 0, 100, title=mark_text("{action}: gyro sensitivity")
        ),
        ToggleOption("invert_x", title=mark_text("{action}: invert horizontal")),
        ToggleOption("invert_y", title=mark_text("{action}: invert vertical")),
        ToggleOption("mouse_invert_x", title=mark_text("{action}: invert mouse horizontal")),
        ToggleOption("mouse_invert_y", title=mark_text("{action}: invert mouse vertical")),
        ToggleOption("stick_invert_x", title=mark_text("{action}: invert stick horizontal")),
        ToggleOption("stick_invert_y", title=mark_text("{action}: invert stick vertical")),
        ToggleOption("gyro_invert_x", title=mark_text("{action}: invert gyro horizontal")),
        ToggleOption("gyro_invert_y", title=mark_text("{action}: invert gyro vertical")),
        ChoiceOption("hold_mode", _HOLD_MODE_TITLES, title=mark_text("{action}: hold mode")),
    )
}

#: The choice of ``GLYPH_FAMILY`` that the public attribute has as None.
AUTOMATIC: Final = "auto"
RUMBLE_STRENGTH: Final = SliderOption("rumble_strength", 1.0, title=mark_text("Rumble strength"))
GLYPH_FAMILY: Final = ChoiceOption(
    "glyph_family",
    {
        AUTOMATIC: mark_text("Automatic"),
        ControllerType.XBOX: mark_text("Xbox"),
        ControllerType.PLAYSTATION: mark_text("PlayStation"),
        ControllerType.NINTENDO: mark_text("Nintendo"),
        ControllerType.STANDARD: mark_text("Generic"),
    },
    title=mark_text("Button icons"),
)
PROFILE_OPTIONS: Final[dict[str, Option]] = {o.name: o for o in (RUMBLE_STRENGTH, GLYPH_FAMILY)}


@frozen
class ActionSettings:
    """One player's settings for one action. They act on devices' input, and not on code's.

    Args:
        mouse_sensitivity: The factor on the mouse, its wheel, fingers and a touchpad, from 0.01
            to 100.
        stick_sensitivity: The factor on rows made with ``with_rate``, from 0.01 to 100.
        gyro_sensitivity: The factor on the gyro, from 0 to 100.
        invert_x: Whether every row's x is negated.
        invert_y: Whether every row's y is negated.
        hold_mode: How presses hold the action down.
        mouse_invert_x: Whether x is negated in the rows of ``mouse_sensitivity``, on top of
            ``invert_x``. The five others are alike. The stick's also cover rows with no rate.
    """

    mouse_sensitivity: float = 1.0
    stick_sensitivity: float = 1.0
    gyro_sensitivity: float = 1.0
    invert_x: bool = False
    invert_y: bool = False
    hold_mode: HoldMode = HoldMode.HOLD
    mouse_invert_x: bool = False
    mouse_invert_y: bool = False
    stick_invert_x: bool = False
    stick_invert_y: bool = False
    gyro_invert_x: bool = False
    gyro_invert_y: bool = False

    def __attrs_post_init__(self) -> None:
        for name, option in ACTION_OPTIONS.items():
            object.__setattr__(self, name, option._validate_value(getattr(self, name)))


class PlayerSettings(NamedTuple):
    """The settings in force on one slot."""

    by_action: Mapping[ActionId, ActionSettings] = {}
    rumble_strength: float = 1.0
    glyph_family: ControllerType | None = None


def find_sensitivity_name(source: Source) -> str | None:
    """Return the field of ``ActionSettings`` that scales ``source``; None if it is absolute."""
    if source.rate:
        return "stick_sensitivity"
    if source.control is PadGyro.AIM:
        return "gyro_sensitivity"
    return "mouse_sensitivity" if source._info.value_type is ValueType.DELTA else None


def get_scale(settings: ActionSettings, source: Source) -> tuple[float, float]:
    """Return the factors on the x and y that ``source`` adds."""
    factor = getattr(settings, name) if (name := find_sensitivity_name(source)) else 1.0
    x_name, y_name = get_inversion_names(source)
    is_x_inverted = settings.invert_x != getattr(settings, x_name)
    is_y_inverted = settings.invert_y != getattr(settings, y_name)
    return -factor if is_x_inverted else factor, -factor if is_y_inverted else factor


def get_inversion_names(source: Source) -> tuple[str, str]:
    """Return the fields of ``ActionSettings`` that invert the x and y of ``source``'s device."""
    device = (find_sensitivity_name(source) or "stick").partition("_")[0]
    return f"{device}_invert_x", f"{device}_invert_y"
