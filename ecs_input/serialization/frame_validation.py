"""Builds a frame from untrusted values. Every byte format validates what it reads here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import isfinite
from struct import error as StructError
from typing import Any, Final, NoReturn

from ecs_input.controls.action_edge import FIRST_ORDER, LAST_ORDER, PRESS, ActionEdge
from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.vec2 import Vec2, create_tuple
from ecs_input.serialization.packed_frame import (
    AXES_LAYOUT,
    BUTTON_SETS,
    DEVICES,
    EDGE_KINDS,
    STALL_SECTION,
    extract_markers,
)
from ecs_input.state.accumulator import Values
from ecs_input.state.frame import DecodeError, Frame, create_corruption_error
from ecs_input.state.markers import STALL_MARKER, Markers
from ecs_input.state.raw_state import NO_POINTER, GamepadAxes, PointerState

type IdLookup = Callable[[Any], ActionId]

_DPAD_VALUES: Final = frozenset((-1.0, 0.0, 1.0))
SHAPE_ERRORS: Final = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    StructError,
)


@contextmanager
def report_corruption(subject: object) -> Iterator[None]:
    """Raise ``DecodeError`` about ``subject`` for any error caused by data of the wrong shape."""
    try:
        yield
    except DecodeError:
        raise
    except SHAPE_ERRORS as error:
        raise create_corruption_error(subject, error) from error


def require_condition(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def raise_newer_format_error() -> NoReturn:
    raise DecodeError("this data needs a newer version of ecs_input; upgrade this one")


def unpack_sections(sections: Any) -> Markers:
    """Read a frame's map of further sections. An odd key is one that a reader cannot skip."""
    require_condition(type(sections) is dict, "the sections are not a map")
    if any(key & 1 for key in sections):
        raise_newer_format_error()
    return (STALL_MARKER,) if STALL_SECTION in sections else ()


def unpack_recorded_frame(packed: Any, get_id: IdLookup) -> Frame:
    """Return the frame that ``pack_frame`` packed. Call it inside ``report_corruption``."""
    section_markers: Markers = ()
    if len(packed) == 8:
        *packed, sections = packed
        section_markers = unpack_sections(sections)
    edges, held, values, deltas, pointer, axes, device = packed
    return create_frame(
        [
            ActionEdge(
                order,
                get_id(name),
                EDGE_KINDS[kind],
                unpack_vector(vector),
                DEVICES[edge_device],
                unpack_vector(cursor),
            )
            for order, name, kind, vector, edge_device, cursor in edges
        ],
        frozenset(map(get_id, held)),
        {get_id(name): create_tuple(Vec2, vector) for name, vector in values.items()},
        {get_id(name): unpack_vector(vector) for name, vector in deltas.items()},
        NO_POINTER if pointer is None else unpack_pointer(pointer),
        create_tuple(GamepadAxes, AXES_LAYOUT.unpack(axes)),
        DEVICES[device],
        section_markers,
    )


def create_frame(
    edges: list[ActionEdge],
    held_ids: frozenset[ActionId],
    values: Values,
    deltas: Values,
    pointer: PointerState,
    axes: GamepadAxes,
    device: ActiveDevice,
    section_markers: Markers,
) -> Frame:
    """Return a frame, after validating ``values``, ``axes`` and the order of ``edges``."""
    numbers = list(axes)
    for x, y in values.values():
        numbers += x, y
    # A sum is NaN if any term is, which min and max alone would miss.
    is_in_range = isfinite(sum(numbers)) and min(numbers) >= -1.0 and max(numbers) <= 1.0
    if not (is_in_range and axes.dpad_x in _DPAD_VALUES and axes.dpad_y in _DPAD_VALUES):
        raise ValueError("a value is NaN or out of its range")
    is_down: dict[ActionId, bool] = {}
    next_order = LAST_ORDER
    for edge in reversed(edges):
        if type(edge.order) is not int or not FIRST_ORDER <= edge.order <= next_order:
            raise ValueError("edges are out of order")
        action_id = edge.action_id
        is_press = edge.kind is PRESS
        next_order = edge.order
        if is_press != is_down.get(action_id, action_id in held_ids):
            raise ValueError("edges do not alternate, or contradict the held actions")
        is_down[action_id] = not is_press
    input_edges, markers = extract_markers(edges)
    markers = section_markers + markers
    return Frame(input_edges, held_ids, values, deltas, pointer, axes, device, markers)


def unpack_vector(pair: Any) -> Vec2:
    x, y = pair
    if not (isfinite(x) and isfinite(y)):
        raise ValueError("a value is NaN or infinite")
    return create_tuple(Vec2, (x, y))


def unpack_pointer(fields: Any) -> PointerState:
    cursor, is_on_screen, cursor_delta, raw_delta, wheel, held, pressed, released = fields
    require_condition(type(is_on_screen) is bool, "unknown pointer state")
    return PointerState(
        unpack_vector(cursor),
        is_on_screen,
        unpack_vector(cursor_delta),
        unpack_vector(raw_delta),
        unpack_vector(wheel),
        BUTTON_SETS[held],
        BUTTON_SETS[pressed],
        BUTTON_SETS[released],
    )
