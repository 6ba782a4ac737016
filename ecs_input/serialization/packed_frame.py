"""A frame's fields as plain numbers and tuples. docs/formats.md lists them."""

from collections.abc import Sequence
from struct import Struct
from typing import Any, Final

from ecs_input.controls.action_edge import PRESS, RELEASE, ActionEdge, EdgeKind
from ecs_input.controls.gamepad import GAMEPAD_DEVICES, KEYBOARD_AND_MOUSE, NO_DEVICE, TOUCH_DEVICE
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.state.edges import get_previous_held
from ecs_input.state.frame import Frame
from ecs_input.state.markers import (
    STALL_MARKER,
    Marker,
    MarkerKind,
    Markers,
    count_ties,
    interleave_markers,
)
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


STALL_SECTION: Final = 0
#: A marker is stored as two edges with a vector beyond ±1, which no other edge has.
_LATCH_RESET_VECTOR: Final = Vec2(-2.0, -2.0)
_DIRECTION_CHANGE_OFFSET: Final = Vec2(4.0, 0.0)


def pack_frame(frame: Frame) -> tuple[Any, ...]:
    """Return the fields of ``frame`` as a recording holds them. Actions stay ids."""
    edges = [
        (
            edge.order,
            edge.action_id,
            edge.kind._value_,
            edge.vector,
            DEVICE_NUMBERS[edge.device],
            edge.cursor,
        )
        for edge in list_stored_edges(frame)
    ]
    return (
        edges,
        tuple(frame._held_ids),
        frame._values,
        frame._deltas,
        None if frame._pointer is NO_POINTER else _pack_pointer(frame._pointer),
        AXES_LAYOUT.pack(*frame._axes),
        DEVICE_NUMBERS[frame._device],
        *pack_sections(frame),
    )


def pack_sections(frame: Frame) -> tuple[dict[int, object], ...]:
    """Return the map of sections as one further field, or no field if it would be empty."""
    return ({STALL_SECTION: True},) if STALL_MARKER in frame._markers else ()


def list_stored_edges(frame: Frame) -> Sequence[ActionEdge]:
    """Return the edges of ``frame``, with a pair that alternates in place of each marker."""
    if not frame._markers:
        return frame._edges
    edges, held_ids = [], set(get_previous_held(frame._edges, frame._held_ids))
    for item in interleave_markers(frame._edges, frame._markers):
        if isinstance(item, ActionEdge):
            edges.append(item)
            held_ids ^= {item.action_id}
        elif item.kind is not MarkerKind.STALL:
            is_reset = item.kind is MarkerKind.LATCH_RESET
            vector = _LATCH_RESET_VECTOR if is_reset else item.vector + _DIRECTION_CHANGE_OFFSET
            for kind in (RELEASE, PRESS) if item.action_id in held_ids else (PRESS, RELEASE):
                edges.append(
                    ActionEdge(item.order, item.action_id, kind, vector, item.device, item.cursor)
                )
    return edges


def extract_markers(stored_edges: Sequence[ActionEdge]) -> tuple[tuple[ActionEdge, ...], Markers]:
    """Return the edges and the markers that ``list_stored_edges`` has combined."""
    edges: list[ActionEdge] = []
    markers = []
    for edge in stored_edges:
        if edge.vector.x > 2.0:
            kind, vector = MarkerKind.DIRECTION_CHANGE, edge.vector - _DIRECTION_CHANGE_OFFSET
        elif edge.vector == _LATCH_RESET_VECTOR:
            kind, vector = MarkerKind.LATCH_RESET, ZERO
        else:
            edges.append(edge)
            continue
        if edge.kind is (RELEASE if kind is MarkerKind.LATCH_RESET else PRESS):
            position = edge.order, count_ties(edges, edge.order)
            markers.append(
                Marker(*position, edge.action_id, kind, vector, edge.device, edge.cursor)
            )
    return tuple(edges), tuple(markers)


def _pack_pointer(pointer: PointerState) -> tuple[Any, ...]:
    *other_fields, held, pressed, released = pointer
    return *other_fields, BUTTON_BITS[held], BUTTON_BITS[pressed], BUTTON_BITS[released]
