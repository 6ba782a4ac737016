"""The physical state of one keyboard, mouse or pad. It is data only."""

from typing import Final

from ecs_input.controls.control_info import Control, DeviceType, get_device_name
from ecs_input.controls.gamepad import (
    GAMEPAD_DEVICES,
    KEYBOARD_AND_MOUSE,
    TOUCH_DEVICE,
    ControllerType,
)
from ecs_input.state.accumulator import Pair
from ecs_input.state.raw_state import NO_AXES

CENTRE: Final = (0.0, 0.0)


class DeviceState:
    def __init__(
        self, device_type: DeviceType, family: ControllerType | None = None, name: str = ""
    ) -> None:
        self.device_type, self.family = device_type, family
        self.active_device = KEYBOARD_AND_MOUSE if family is None else GAMEPAD_DEVICES[family]
        #: The model's name, and the number that distinguishes this device from others of it.
        self.name, self.number = name, 1
        #: The normalized names with which a raw control can select this device.
        self.match_names: frozenset[str] = frozenset()
        #: The only codes that it has, if it consists of on-screen controls.
        self.available_codes: frozenset[int] | None = None
        #: Whether it has sent a sample of a gyro.
        self.has_gyro = False
        self.pressed_codes: dict[int, None] = {}
        #: For each key, the codes of the characters that its latest press counts as.
        self.character_codes: dict[int, tuple[int, ...]] = {}
        #: The raw position of each analog channel that has reported one.
        self.positions: dict[int, Pair] = {}
        #: The first value but zero of each raw axis, which is where a pedal rests.
        self.first_values: dict[int, float] = {}
        #: The fields of ``GamepadAxes``, as the slot reads them.
        self.axes = list(NO_AXES)
        #: The tick time of the last deliberate use, or None if there was none.
        self.last_use_time: int | None = None

    @property
    def is_on_screen(self) -> bool:
        return self.family is not None and self.active_device == TOUCH_DEVICE

    def matches_control(self, control: Control) -> bool:
        """Return False only for a raw control that is restricted to a device of another name."""
        name = get_device_name(control)
        return name is None or name in self.match_names
