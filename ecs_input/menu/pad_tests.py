"""What the settings page does with the player's own pad: a test pulse, and a gyro's calibration."""

from typing import Final

from ecs_input.components.pad_outputs import MotorLevels
from ecs_input.controls.duration import SECOND
from ecs_input.controls.translation import translate_text
from ecs_input.menu.menu_model import Dialog, MenuCallbacks
from ecs_input.systems.runtime import InputRuntime

_PULSE_LEVELS: Final = MotorLevels(255, 255)
_PULSE_DURATION: Final = SECOND * 3 // 10
_FIRST_SAMPLE_TIMEOUT: Final = 2 * SECOND


class PadTests:
    def __init__(self, runtime: InputRuntime, slot: int, callbacks: MenuCallbacks) -> None:
        self._runtime, self._slot, self._callbacks = runtime, slot, callbacks
        self._pulse_time_left = 0
        #: The id of the pad whose gyro's dialog is showing.
        self.calibrating_pad: int | None = None
        self._calibration_start = 0

    def start_pulse(self) -> None:
        if self._find_own_pad() is not None:
            self._pulse_time_left = _PULSE_DURATION

    def calibrate_gyro(self) -> None:
        if (pad_id := self._find_own_pad()) is not None:
            self._runtime.devices.calibrate_gyro(pad_id)
            button = self._callbacks.create_cancel_button()
            text = translate_text("Put the pad down on a steady surface.")
            self._callbacks.set_dialog(Dialog(translate_text("Calibration"), text, [button]))
            self.calibrating_pad, self._calibration_start = pad_id, self._runtime.clock.now

    def cancel_calibration(self) -> None:
        if self.calibrating_pad is not None:
            self._runtime.devices.cancel_calibration(self.calibrating_pad)
            self.calibrating_pad = None

    def advance_tick(self) -> None:
        runtime, pad_id = self._runtime, self.calibrating_pad
        if self._pulse_time_left > 0:
            self._pulse_time_left -= runtime.clock.dt
            runtime.outputs.declare_levels(self._slot, _PULSE_LEVELS)
            runtime.outputs.tested_slots.add(self._slot)
        if pad_id is not None and (result := self._find_calibration_result(pad_id)):
            self._callbacks.set_dialog(None)
            self._callbacks.show_message(result)

    def _find_calibration_result(self, pad_id: int) -> str | None:
        runtime = self._runtime
        if (connection := runtime.device_set.registry.connections.get(pad_id)) is None:
            return None  # the menu reports the unplugging
        if not connection.device.is_calibrating:
            return translate_text("The gyro is calibrated.")
        has_timed_out = runtime.clock.now - self._calibration_start > _FIRST_SAMPLE_TIMEOUT
        if has_timed_out and not connection.device.has_gyro:
            return translate_text("This pad has no gyro.")
        return None

    def _find_own_pad(self) -> int | None:
        if (pad := self._callbacks.find_pad()) and pad.slot == self._slot:
            return pad.id
        self._callbacks.show_message(translate_text("Connect a pad to test this."))
        return None
