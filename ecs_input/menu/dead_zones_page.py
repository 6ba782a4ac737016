"""The page of the dead zones and outer limits, and the dialogs of their calibration."""

from functools import partial
from typing import Final

from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.translation import mark_text, translate_text
from ecs_input.menu.calibration import Calibration, CalibrationStep, Measurement
from ecs_input.menu.menu_model import Cell, Dialog, MenuCallbacks, MenuRow, RowKind
from ecs_input.menu.setting_rows import EditableValue, create_slider_row, format_percentage
from ecs_input.profiles.response_settings import get_setting, replace_settings
from ecs_input.profiles.toml_file import KeyPath
from ecs_input.profiles.user_profile import UserProfile
from ecs_input.state.input_state import InputState

#: The sticks and triggers, in the order of a calibration's measurements.
CONTROL_TITLES: Final = {
    "left_stick": mark_text("Left stick"),
    "right_stick": mark_text("Right stick"),
    "left_trigger": mark_text("Left trigger"),
    "right_trigger": mark_text("Right trigger"),
}
_JOYSTICK_TITLES: Final = {"joy_axis": mark_text("Joystick axes")}
_STOPS: Final = {
    "dead_zone": [percent / 100 for percent in range(51)],
    "outer_limit": [percent / 100 for percent in range(55, 101)],
}


class DeadZonesPage:
    title = mark_text("Dead zones")

    def __init__(self, profile: UserProfile, slot: int, callbacks: MenuCallbacks) -> None:
        self._profile, self._slot, self._callbacks = profile, slot, callbacks
        #: The calibration whose dialog is showing, if one is.
        self.calibration: Calibration | None = None

    def create_rows(self, family: ControllerType) -> list[MenuRow]:
        titles = CONTROL_TITLES | (_JOYSTICK_TITLES if family is ControllerType.UNKNOWN else {})
        rows = [
            self._create_slider((control, setting), translate_text(title))
            for setting in _STOPS
            for control, title in titles.items()
        ]
        button = Cell(translate_text("Calibrate"), self._start_calibration)
        pad = self._callbacks.find_pad()
        if pad is None or pad.slot != self._slot or pad.family is ControllerType.UNKNOWN:
            button.select, button.reason = None, translate_text("Connect a pad to calibrate it.")
        return [*rows, MenuRow(RowKind.BUTTONS, cells=[button])]

    def advance_calibration(self, calibration: Calibration, state: InputState) -> None:
        old_step, axes = calibration.step, state._slot_states[self._slot].axes
        calibration.add_sample(axes.list_raw_positions(), state.dt)
        if calibration.step is not old_step:
            self._show_result(calibration.list_measurements())

    def _create_slider(self, setting: KeyPath, title: str) -> MenuRow:
        apply_edit, value = self._callbacks.apply_edit, get_setting(self._profile.response, setting)
        editable = EditableValue(
            value,
            lambda new_value: apply_edit(partial(self._replace_settings, {setting: new_value})),
            partial(apply_edit, partial(self._profile.reset_response, *setting)),
        )
        if setting[-1] == "outer_limit":
            title = translate_text("{control}: outer limit", control=title)
        return create_slider_row(title, format_percentage(value), editable, _STOPS[setting[-1]])

    def _replace_settings(self, values: dict[KeyPath, float]) -> None:
        self._profile.response = replace_settings(self._profile.response, values)

    def _start_calibration(self) -> None:
        self.calibration = calibration = Calibration()

        def start_drift_step() -> None:
            calibration.step = CalibrationStep.DRIFT
            self._show_dialog(translate_text("Let go of the sticks and triggers."))

        self._show_dialog(
            translate_text("Roll each stick around its edge, and pull each trigger fully."),
            Cell(translate_text("Next"), start_drift_step),
        )

    def _show_result(self, measurements: list[Measurement]) -> None:
        values: dict[KeyPath, float] = {}
        lines = []
        for (control, title), each in zip(CONTROL_TITLES.items(), measurements, strict=True):
            values[control, "dead_zone"] = each.dead_zone
            texts = {"control": translate_text(title), "drift": format_percentage(each.drift)}
            if each.reach and each.outer_limit:
                values[control, "outer_limit"] = each.outer_limit
                reach = format_percentage(each.reach)
                lines.append(
                    translate_text("{control}: drift {drift}, reach {reach}", **texts, reach=reach)
                )
            else:
                lines.append(
                    translate_text("{control}: drift {drift}, reach not measured", **texts)
                )
        accept = partial(self._callbacks.apply_edit, partial(self._replace_settings, values))
        self._show_dialog("\n".join(lines), Cell(translate_text("Apply"), accept))

    def _show_dialog(self, text: str, *buttons: Cell) -> None:
        cancel_button = self._callbacks.create_cancel_button()
        dialog = Dialog(translate_text("Calibration"), text, [*buttons, cancel_button])
        self._callbacks.set_dialog(dialog)
