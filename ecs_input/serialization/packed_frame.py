"""A frame's fields as plain numbers and tuples. docs/formats.md lists them."""

from struct import Struct
from typing import Any, Final

from ecs_input.controls.action_edge import EdgeKind
from ecs_input.controls.gamepad import GAMEPAD_DEVICES, KEYBOARD_AND_MOUSE, NO_DEVICE, TOUCH_DEVICE
from ecs_input.controls.mouse import MouseButton
from ecs_input.state.frame import Frame
from ecs_input.state.raw_state import NO_POINTER, PointerState

# Each of these is by its number in the formats.
DEVICES: Final = dict(
    enumerate((NO_DEVICE, KEYBOARD_AND_MOUSE, *GAMEPAD_DEVICES.values(), TOUCH_DEVICE))
)
EDGE_KINDS: Final = {kind.value: kind for kind in EdgeKind}
BUTTON_SETS: Final = {
    bits: frozenset(button for button in MouseButton if bits >> button.value & 1)
    for bits in range(1 << len(MouseButton))
}

DEVICE_NUMBERS: Final = {device: number for number, device in DEVICES.items()}
BUTTON_BITS: Final = {buttons: bits for bits, buttons in BUTTON_SETS.items()}

#: ``GamepadAxes`` in a recording.
AXES_LAYOUT: Final = Struct("<14d")


def pack_frame(frame: Frame) -> tuple[Any, ...]:
    """Return the seven fields of ``frame`` as a recording holds them. Actions stay ids."""
    edges = [
        (
            edge.order,
            edge.action_id,
            edge.kind._value_,
            edge.vector,
            DEVICE_NUMBERS[edge.device],
            edge.cursor,
        )
        for edge in frame.edges
    ]
    return (
        edges,
        tuple(frame.held_ids),
        frame.values,
        frame.deltas,
        None if frame.pointer is NO_POINTER else _pack_pointer(frame.pointer),
        AXES_LAYOUT.pack(*frame.axes),
        DEVICE_NUMBERS[frame.device],
    )


def _pack_pointer(pointer: PointerState) -> tuple[Any, ...]:
    *other_fields, held, pressed, released = pointer
    return *other_fields, BUTTON_BITS[held], BUTTON_BITS[pressed], BUTTON_BITS[released]
