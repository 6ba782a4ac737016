"""Combines several sources of input: devices and code, an owner and code, or every slot."""

from collections.abc import Collection, Iterable, Sequence
from math import inf
from operator import itemgetter
from typing import Final, NamedTuple

from attrs import evolve

from ecs_input.controls.action_edge import PRESS, ActionEdge
from ecs_input.controls.actions import ActionId
from ecs_input.controls.analog import STICK_THRESHOLD
from ecs_input.controls.vec2 import Vec2, clamp
from ecs_input.state.accumulator import Values, sum_values
from ecs_input.state.edges import Holders, get_previous_held, update_holders
from ecs_input.state.markers import Marker, MarkerKind, Markers

#: The holders that stand for code and for a slot's devices. A whole slot's is its number.
CODE_HOLDER: Final = "code"
DEVICE_HOLDER: Final = "devices"


class InputPart(NamedTuple):
    """One source's share of a tick."""

    holder: object
    edges: Sequence[ActionEdge]
    markers: Markers
    values: Values


def list_previous_holders(parts: Iterable[tuple[InputPart, Collection[ActionId]]]) -> Holders:
    """Return what held each action before the tick, given what each part holds after it."""
    holders: Holders = {}
    for part, held_ids in parts:
        for action_id in get_previous_held(part.edges, held_ids):
            update_holders(holders, action_id, part.holder, PRESS)
    return holders


def merge_input(
    holders: Holders, parts: Sequence[InputPart]
) -> tuple[list[ActionEdge], Markers, Values]:
    """Return the edges, markers and values of ``parts`` together, and update ``holders``."""
    markers: Markers = ()
    for part in parts:
        for marker in part.markers:
            has_vector = marker.kind is MarkerKind.DIRECTION_CHANGE
            markers += (_add_other_values(marker, part, parts, inf) if has_vector else marker,)
    return merge_edges(holders, parts), markers, merge_values(parts)


def merge_edges(holders: Holders, parts: Sequence[InputPart]) -> list[ActionEdge]:
    """Return the edges in order, and update ``holders``. An action is down while it has any."""
    entries = [(edge.order, edge, part) for part in parts for edge in part.edges]
    if len(parts) > 1:
        entries.sort(key=itemgetter(0))
    return [
        _add_other_values(edge, part, parts, STICK_THRESHOLD)
        for _, edge, part in entries
        if update_holders(holders, edge.action_id, part.holder, edge.kind)
    ]


def merge_values(parts: Iterable[InputPart]) -> Values:
    """Return the clamped sums. Each part is clamped already, as it is in a frame."""
    return sum_values([part.values for part in parts], is_clamped=True)


def _add_other_values[T: (ActionEdge, Marker)](
    item: T, own_part: InputPart, parts: Sequence[InputPart], max_length: float
) -> T:
    """Return ``item`` with the other parts' values that are under ``max_length`` in its vector.

    At an edge no other part held the action, so a value that holds it belongs to another moment.
    """
    for part in parts:
        if part is not own_part and item.action_id in part.values:
            vector = part.values[item.action_id]
            if vector.length() < max_length:
                item = evolve(item, vector=Vec2(*map(clamp, item.vector + vector)))
    return item
