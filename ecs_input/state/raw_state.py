"""The state of the mouse and the pads, apart from any binding."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from ecs_input.controls.gamepad import TOUCH_DEVICE, ActiveDevice, PadAxis
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.vec2 import Vec2, create_tuple

#: Zero in integer pixels.
ORIGIN: Final = Vec2(0, 0)
NO_BUTTONS: Final[frozenset[MouseButton]] = frozenset()


class PointerState(NamedTuple):
    """The mouse during one tick."""

    cursor: Vec2 = ORIGIN
    is_on_screen: bool = False
    cursor_delta: Vec2 = ORIGIN
    raw_delta: Vec2 = ORIGIN
    wheel: Vec2 = ORIGIN
    held_buttons: frozenset[MouseButton] = NO_BUTTONS
    pressed_buttons: frozenset[MouseButton] = NO_BUTTONS
    released_buttons: frozenset[MouseButton] = NO_BUTTONS

    def get_motion(self, device: ActiveDevice) -> Vec2:
        """Return this tick's motion. The first finger to land has no earlier position but zero."""
        is_landing = self.pressed_buttons and device == TOUCH_DEVICE
        return self.raw_delta or self.cursor_delta or (self.cursor if is_landing else ORIGIN)

    def get_steady_state(self) -> PointerState:
        """Return the next tick's state if the mouse is not used."""
        return PointerState(self.cursor, self.is_on_screen, held_buttons=self.held_buttons)


NO_POINTER: Final = PointerState()


class GamepadAxes(NamedTuple):
    """The pads of one slot. The raw and the processed axes are each in the order of ``PadAxis``."""

    raw_left_x: float = 0.0
    raw_left_y: float = 0.0
    raw_right_x: float = 0.0
    raw_right_y: float = 0.0
    raw_left_trigger: float = 0.0
    raw_right_trigger: float = 0.0
    left_x: float = 0.0
    left_y: float = 0.0
    right_x: float = 0.0
    right_y: float = 0.0
    left_trigger: float = 0.0
    right_trigger: float = 0.0
    dpad_x: float = 0.0
    dpad_y: float = 0.0

    def list_raw_positions(self) -> tuple[tuple[float, ...], ...]:
        """Return the raw position of each stick, and then of each trigger."""
        return self[0:2], self[2:4], self[4:5], self[5:6]

    def list_processed_positions(self) -> tuple[tuple[float, ...], ...]:
        """Return the same after the analog response."""
        return self[6:8], self[8:10], self[10:11], self[11:12]


NO_AXES: Final = GamepadAxes()
#: A pad keeps its fields in a list. A processed axis is at this offset from its raw one.
PROCESSED_OFFSET: Final = len(PadAxis)
DPAD_X_INDEX: Final = GamepadAxes._fields.index("dpad_x")


def merge_axes(pads: Sequence[Sequence[float]]) -> GamepadAxes:
    """Return several pads as one: the largest magnitude on each axis."""
    if len(pads) < 2:
        return create_tuple(GamepadAxes, pads[0]) if pads else NO_AXES
    columns = zip(NO_AXES, *pads, strict=True)
    return create_tuple(GamepadAxes, [max(values, key=abs) for values in columns])
