"""Frames to and from a few bytes, for sending. docs/formats.md has the layout."""

from enum import Enum
from itertools import batched, chain, product
from math import isfinite
from typing import Any, Final
from zlib import crc32

import msgpack
from attrs import evolve

from ecs_input.controls.action_edge import ActionEdge
from ecs_input.controls.actions import Action, expand_actions
from ecs_input.controls.validation import validate_type
from ecs_input.controls.vec2 import Vec2, create_tuple
from ecs_input.serialization.frame_validation import (
    SHAPE_ERRORS,
    create_frame,
    raise_newer_format_error,
    unpack_pointer,
    unpack_sections,
    unpack_vector,
)
from ecs_input.serialization.packed_axes import pack_axes, pack_pair, trim_zeros, unpack_axes
from ecs_input.serialization.packed_frame import (
    BUTTON_BITS,
    DEVICE_NUMBERS,
    DEVICES,
    EDGE_KINDS,
    list_stored_edges,
    pack_sections,
)
from ecs_input.state.accumulator import Values
from ecs_input.state.frame import DecodeError, Frame, create_corruption_error
from ecs_input.state.markers import Markers
from ecs_input.state.raw_state import NO_AXES, NO_POINTER, GamepadAxes, PointerState

MAX_BYTES: Final = 256 * 1024

# The upper half of the first byte: the version, and the kind.
_IDLE: Final = 0x40
_IDLE_WITH_CURSOR: Final = 0x50
_FULL: Final = 0x60
_FULL_WITH_SECTIONS: Final = 0xA0
_ON_SCREEN: Final = 8
_POINTER_NUMBER_COUNT: Final = 11

_UNIT_VECTORS: Final = tuple(Vec2(*pair) for pair in product((0.0, 1.0, -1.0), repeat=2))
_UNIT_INDICES: Final = {pack_pair(*vector): index for index, vector in enumerate(_UNIT_VECTORS)}
#: An edge's kind and device, by the number that holds both.
_EDGE_TYPES: Final = {
    kind_number << 3 | device_number: (kind, device)
    for kind_number, kind in EDGE_KINDS.items()
    for device_number, device in DEVICES.items()
}


class FrameCodec:
    """Encodes frames losslessly, for a program that has the same actions.

    For example::

        codec = FrameCodec(Act)
        data = codec.encode(resource(InputState).frame())
        resource(InputSample).player(1).apply(codec.decode(data))

    Args:
        *actions: Whole enums or single actions, in any order.
    """

    def __init__(self, *actions: Action | type[Enum]) -> None:
        self._action_ids = dict(enumerate(sorted(expand_actions(actions), key=repr)))
        self._indices = {action_id: index for index, action_id in self._action_ids.items()}
        names = list(map(repr, self._indices))
        if not names:
            raise ValueError("name the actions to encode, as in FrameCodec(Act)")
        if len(set(names)) < len(names):
            raise ValueError("two of these enums have the same name; rename one")
        #: Three bytes that are equal in programs with the same actions.
        self.fingerprint = crc32("\n".join(names).encode()).to_bytes(4)[1:]

    def encode(self, frame: Frame) -> bytes:
        """Return the bytes of a frame.

        Args:
            frame: A frame that has only this codec's actions.
        """
        pointer = validate_type("frame", frame, Frame)._pointer
        flags = pointer.is_on_screen * _ON_SCREEN | DEVICE_NUMBERS[frame._device]
        if not (
            frame._edges or frame._markers or frame._held_ids or frame._values or frame._deltas
        ):
            x, y = pointer.cursor
            fits_12_bits = type(x) is type(y) is int and 0 <= x < 4096 and 0 <= y < 4096
            is_stationary = pointer == PointerState(pointer.cursor, pointer.is_on_screen)
            if fits_12_bits and is_stationary and frame._axes == NO_AXES:
                if x or y:
                    return bytes([_IDLE_WITH_CURSOR | flags]) + (int(x) << 12 | int(y)).to_bytes(3)
                return bytes([_IDLE | flags]) + self.fingerprint
        sections = pack_sections(frame)
        try:
            body: bytes = msgpack.packb([*self._pack_body(frame), *sections])
        except KeyError as error:
            raise ValueError(
                f"{error.args[0]!r} is not one of this codec's actions; "
                "give it to FrameCodec, or leave it out with frame.only()"
            ) from None
        data = b"%c%b%b" % (
            (_FULL_WITH_SECTIONS if sections else _FULL) | flags,
            self.fingerprint,
            body,
        )
        return data + _compute_checksum(data)

    def decode(self, data: bytes) -> Frame:
        """Return the frame that ``encode`` turned into ``data``.

        Raises:
            DecodeError: ``data`` is corrupt, or was encoded for other actions.
        """
        if not 4 <= len(data := bytes(memoryview(data))) <= MAX_BYTES:
            raise DecodeError(f"a frame has 4 to {MAX_BYTES} bytes, got {len(data)}")
        try:
            return self._decode_frame(data)
        except DecodeError:
            raise
        except SHAPE_ERRORS as error:
            raise create_corruption_error("the frame", error) from error

    def _decode_frame(self, data: bytes) -> Frame:
        kind = data[0] & 0xF0
        is_on_screen = bool(data[0] & _ON_SCREEN)
        device_number = data[0] & 7
        is_full = kind in (_FULL, _FULL_WITH_SECTIONS)
        if not is_full and kind not in (_IDLE, _IDLE_WITH_CURSOR):
            raise_newer_format_error()
        is_intact = data[-2:] == _compute_checksum(data[:-2]) if is_full else len(data) == 4
        if not is_intact:
            raise ValueError("the checksum differs")
        if kind != _IDLE_WITH_CURSOR and data[1:4] != self.fingerprint:
            raise DecodeError(
                "the frame was encoded for different actions; "
                "give FrameCodec the same enums in both programs"
            )
        if not is_full:
            x, y = (0, 0) if kind == _IDLE else divmod(int.from_bytes(data[1:]), 4096)
            pointer = PointerState(Vec2(x, y), is_on_screen)
            return Frame(pointer=pointer, device=DEVICES[device_number])
        body = msgpack.unpackb(data[4:-2], use_list=False, strict_map_key=False)
        markers: Markers = ()
        if kind == _FULL_WITH_SECTIONS:
            *body, sections = body
            markers = unpack_sections(sections)
        return self._unpack_body(body, is_on_screen, device_number, markers)

    def _pack_body(self, frame: Frame) -> list[Any]:
        indices, pointer, axes = self._indices, frame._pointer, frame._axes
        palette = _UNIT_INDICES
        if axes is not NO_AXES:
            pad_vectors = enumerate(_list_pad_vectors(axes), len(_UNIT_VECTORS))
            palette = {pack_pair(x, y): index for index, (x, y) in pad_vectors} | palette
        edges: list[object] = []
        for edge in list_stored_edges(frame):
            vector, cursor = edge.vector, edge.cursor
            edges += (
                indices[edge.action_id],
                edge.order,
                edge.kind._value_ << 3 | DEVICE_NUMBERS[edge.device],
                palette.get(pack_pair(*vector), vector),
                None if cursor == pointer.cursor else cursor,
            )
        values: list[object] = []
        for action_id in sorted(frame._values, key=indices.__getitem__):
            vector = frame._values[action_id]
            values += indices[action_id], palette.get(pack_pair(*vector), vector)
        deltas: list[object] = []
        for action_id in sorted(frame._deltas, key=indices.__getitem__) if frame._deltas else ():
            # A reader that knows no rates keeps only the last of an action's entries.
            if rated := frame._rated_deltas.get(action_id):
                deltas += indices[action_id], (0, 0) if rated == frame._deltas[action_id] else rated
            deltas += indices[action_id], frame._deltas[action_id]
        held = sorted(map(indices.__getitem__, frame._held_ids))
        return [held, edges, values, deltas, _pack_pointer(pointer), pack_axes(axes)]

    def _unpack_body(
        self, body: Any, is_on_screen: bool, device_number: int, markers: Markers
    ) -> Frame:
        held, packed_edges, values, deltas, pointer_numbers, packed_axes = body
        action_ids = self._action_ids
        axes = unpack_axes(packed_axes)
        pointer = _unpack_pointer(pointer_numbers, is_on_screen)
        palette = (*_UNIT_VECTORS, *_list_pad_vectors(axes))
        edges = []
        for index, order, bits, vector, cursor in batched(packed_edges, 5, strict=True):
            kind, device = _EDGE_TYPES[bits]
            if type(vector) is int:
                vector = create_tuple(Vec2, palette[vector])
            else:
                vector = unpack_vector(vector)
            cursor = pointer.cursor if cursor is None else unpack_vector(cursor)
            edges.append(ActionEdge(order, action_ids[index], kind, vector, device, cursor))
        totals: Values = {}
        rated_deltas: Values = {}
        for index, packed_vector in batched(deltas, 2, strict=True):
            action_id, total = action_ids[index], unpack_vector(packed_vector)
            if action_id in totals:
                rated_deltas[action_id] = totals[action_id] or total
            totals[action_id] = total
        frame = create_frame(
            edges,
            frozenset(map(action_ids.__getitem__, held)),
            {
                action_ids[index]: create_tuple(Vec2, palette[v] if type(v) is int else v)
                for index, v in batched(values, 2, strict=True)
            },
            totals,
            pointer,
            axes,
            DEVICES[device_number],
            markers,
        )
        if not all(map(isfinite, chain.from_iterable(rated_deltas.values()))):
            raise ValueError("a rate is not finite")
        return evolve(frame, rated_deltas=rated_deltas) if rated_deltas else frame


def _compute_checksum(data: bytes) -> bytes:
    return (crc32(data) & 0xFFFF).to_bytes(2)


def _list_pad_vectors(axes: GamepadAxes) -> tuple[tuple[float, ...], ...]:
    """Return the vectors that are written as an index after ``_UNIT_VECTORS``."""
    return (
        (axes.left_x, axes.left_y),
        (axes.right_x, axes.right_y),
        (axes.left_trigger, 0.0),
        (axes.right_trigger, 0.0),
    )


def _pack_pointer(pointer: PointerState) -> list[Any]:
    if pointer is NO_POINTER:
        return []
    cursor, _, cursor_delta, raw_delta, wheel, held, pressed, released = pointer
    buttons = BUTTON_BITS[held], BUTTON_BITS[pressed], BUTTON_BITS[released]
    return trim_zeros([*cursor, *buttons, *cursor_delta, *raw_delta, *wheel])


def _unpack_pointer(numbers: Any, is_on_screen: bool) -> PointerState:
    if not numbers and not is_on_screen:
        return NO_POINTER
    numbers += (0,) * (_POINTER_NUMBER_COUNT - len(numbers))
    motion = batched(numbers[5:], 2, strict=True)
    return unpack_pointer((numbers[:2], is_on_screen, *motion, *numbers[2:5]))
