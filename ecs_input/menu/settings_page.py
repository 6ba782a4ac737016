"""The page of the player's settings and the game's options."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Final, NamedTuple

from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.motion import PadGyro
from ecs_input.controls.source import Dir, Source
from ecs_input.controls.translation import mark_text, translate_text
from ecs_input.mapping.display_names import get_action_title
from ecs_input.mapping.frozen_map import Binding
from ecs_input.mapping.options import ChoiceOption, ToggleOption, convert_to_title
from ecs_input.mapping.player_settings import (
    ACTION_OPTIONS,
    find_sensitivity_name,
    get_inversion_names,
)
from ecs_input.menu.menu_model import Cell, MenuCallbacks, MenuRow, RowKind
from ecs_input.menu.pad_tests import PadTests
from ecs_input.menu.setting_rows import (
    EditableValue,
    create_choice_row,
    create_slider_row,
    format_percentage,
)
from ecs_input.profiles.fields import Field, FieldKind, create_setting_field
from ecs_input.profiles.setting_values import GLYPH_FIELD, RUMBLE_FIELD
from ecs_input.profiles.user_profile import UserProfile

#: From 10% to 1,000%, in steps that grow with the value.
_SENSITIVITY_STOPS: Final = [
    percent / 100
    for percent in (
        *range(10, 100, 5),
        *range(100, 200, 10),
        *range(200, 400, 25),
        *range(400, 1001, 100),
    )
]
_TOGGLE_TEXTS: Final = {False: mark_text("Off"), True: mark_text("On")}


class OfferedSettings(NamedTuple):
    """What the game adds to, or takes from, the settings that its map implies."""

    hold_mode_ids: list[ActionId]
    invertible_ids: list[ActionId]
    has_rumble: bool


class SettingsPage:
    """With a ``page``, it has only the game's options for that page."""

    def __init__(
        self,
        profile: UserProfile,
        list_bindings: Callable[[], list[Binding]],
        offered: OfferedSettings,
        titles: Mapping[ActionId, str],
        callbacks: MenuCallbacks,
        pad_tests: PadTests,
        page: str = "",
    ) -> None:
        self.title, self._page = page or mark_text("Settings"), page
        self._settings, self._list_bindings = profile._setting_values, list_bindings
        self._offered, self._titles = offered, titles
        self._callbacks, self._pad_tests = callbacks, pad_tests
        self._inverted_fields: set[Field] = set()

    def create_rows(self, family: ControllerType) -> list[MenuRow]:
        options = [each for each in self._settings.game_options.values() if each.page == self._page]
        option_rows = [self._create_row(create_setting_field(FieldKind.OPTION, o)) for o in options]
        return option_rows if self._page else self._create_setting_rows() + option_rows

    def _create_setting_rows(self) -> list[MenuRow]:
        bindings = self._list_bindings()
        ids_on_sticks = {a for a, source in bindings if source.rate and source._info.is_on_pad}
        rows = [
            self._create_row(field, field.action_id in ids_on_sticks)
            for field in self._list_action_fields(bindings)
        ]
        if any(source.control is PadGyro.AIM for _, source in bindings):
            button = Cell(translate_text("Calibrate gyro"), self._pad_tests.calibrate_gyro)
            rows.append(MenuRow(RowKind.BUTTONS, cells=[button]))
        if any(source._info.is_on_pad for _, source in bindings):
            if self._offered.has_rumble:
                test_button = Cell(translate_text("Test rumble"), self._pad_tests.start_pulse)
                rows += self._create_row(RUMBLE_FIELD), MenuRow(RowKind.BUTTONS, "", [test_button])
            rows.append(self._create_row(GLYPH_FIELD))
        return rows

    def _list_action_fields(self, bindings: list[Binding]) -> Iterator[Field]:
        """Yield the settings that the rows imply, and those that the game names."""
        names: dict[ActionId, set[str]] = {}
        for action_id, source in bindings:
            if sensitivity_name := find_sensitivity_name(source):
                names.setdefault(action_id, set()).add(sensitivity_name)
            if sensitivity_name or action_id in self._offered.invertible_ids:
                names.setdefault(action_id, set()).update(_list_inversion_names(source))
        for action_id in self._offered.hold_mode_ids:
            names.setdefault(action_id, set()).add("hold_mode")
        for action_id, action_names in names.items():
            for name, option in ACTION_OPTIONS.items():
                field = create_setting_field(FieldKind.ACTION_SETTING, option, action_id)
                # An inversion of every device, from a file, must not be out of the player's reach.
                if name in ("invert_x", "invert_y") and self._settings.get_value(field):
                    self._inverted_fields.add(field)
                if name in action_names or field in self._inverted_fields:
                    yield field

    def _create_row(self, field: Field, is_on_stick: bool = False) -> MenuRow:
        option = field.get_option(self._settings.game_options)
        value = self._settings.get_value(field)
        reset_value = partial(self._settings.values.pop, field, None)
        editable = EditableValue(
            value, partial(self._set_value, field), partial(self._callbacks.apply_edit, reset_value)
        )
        is_for_action = field.kind is FieldKind.ACTION_SETTING
        if is_for_action:
            is_for_keys = option.name == "stick_sensitivity" and not is_on_stick
            template = mark_text("{action}: key sensitivity") if is_for_keys else option.title
            title = translate_text(template, action=get_action_title(field.action_id, self._titles))
        else:
            title = translate_text(option.title or convert_to_title(option.name))
        if isinstance(option, ToggleOption):
            return create_choice_row(title, editable, _TOGGLE_TEXTS)
        if isinstance(option, ChoiceOption):
            return create_choice_row(title, editable, option.choices)
        if is_for_action:
            stops = [0.0, *_SENSITIVITY_STOPS] if option.minimum == 0 else _SENSITIVITY_STOPS
            return create_slider_row(title, format_percentage(value), editable, stops)
        is_fraction = type(value) is float and option.minimum >= 0 and option.maximum == 1
        text = format_percentage(value) if is_fraction else f"{value:.10g}"
        return create_slider_row(title, text, editable, option._list_stops())

    def _set_value(self, field: Field, value: object) -> None:
        if field == RUMBLE_FIELD:
            self._pad_tests.start_pulse()
        self._callbacks.apply_edit(partial(self._settings.set_value, field, value))


def _list_inversion_names(source: Source) -> tuple[str, ...]:
    names = get_inversion_names(source)
    if source._info.has_two_axes:
        return names
    return names[1:] if source.component in (Dir.UP, Dir.DOWN) else names[:1]
