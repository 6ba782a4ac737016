"""Input that only gestures receive. It never presses or releases anything."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter
from typing import Final

from attrs import define, field

from ecs_input.controls.action_edge import FIRST_ORDER, ActionEdge, get_order
from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import NO_DEVICE, ActiveDevice
from ecs_input.controls.vec2 import ZERO, Vec2


class MarkerKind(Enum):
    #: A held action's vector, which a later change in the same tick would otherwise hide.
    DIRECTION_CHANGE = auto()
    #: Code has turned off a latching gesture, such as a ``Toggle``.
    LATCH_RESET = auto()
    #: The tick only catches up after a stall, and so counts towards no deadline.
    STALL = auto()


def _round_vector(vector: Vec2) -> Vec2:
    """Return ``vector`` at a precision that frames and recordings store exactly."""
    return Vec2(round(vector.x * 2**50) / 2**50, vector.y)


@define(unsafe_hash=True, weakref_slot=False)
class Marker:
    """Treat it as immutable."""

    #: It comes after the edges with a lower order, and after ``tie_count`` with the same.
    order: int = field(eq=False)
    tie_count: int = field(eq=False)
    action_id: ActionId
    kind: MarkerKind
    vector: Vec2 = field(converter=_round_vector)
    device: ActiveDevice
    cursor: Vec2


type Markers = tuple[Marker, ...]

STALL_MARKER: Final = Marker(FIRST_ORDER, 0, 0, MarkerKind.STALL, ZERO, NO_DEVICE, ZERO)


def count_ties(edges: Sequence[ActionEdge], order: int) -> int:
    """Return the ``tie_count`` of a marker with ``order`` that follows ``edges``."""
    return next((n for n, edge in enumerate(reversed(edges)) if edge.order != order), len(edges))


def interleave_markers(edges: Sequence[ActionEdge], markers: Markers) -> list[ActionEdge | Marker]:
    """Return both in the order that they happened."""
    entries: list[tuple[tuple[int, int], ActionEdge | Marker]]
    entries = [((marker.order, marker.tie_count), marker) for marker in markers]
    for order, tied_edges in groupby(edges, get_order):
        entries += (((order, index), edge) for index, edge in enumerate(tied_edges))
    return [item for _, item in sorted(entries, key=itemgetter(0))]
