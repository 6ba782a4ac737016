"""The rules that keep each action's presses and releases alternating."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Final

from attrs import define

from ecs_input.controls.action_edge import CANCEL, FIRST_ORDER, PRESS, ActionEdge, EdgeKind
from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.state.markers import Marker, MarkerKind, Markers, count_ties

type Holders = dict[ActionId, tuple[object, ...]]
"""What holds each action down. An action is down while it has any holder."""

#: The most edges and markers that a slot keeps while no tick runs.
MAX_EDGE_COUNT: Final = 4096
MAX_MARKER_COUNT: Final = 1024


def update_holders(holders: Holders, action_id: ActionId, holder: object, kind: EdgeKind) -> bool:
    """Apply an edge of ``holder``, and return whether it is also an edge of the action.

    A release by a holder that never pressed changes nothing. Therefore a control that was already
    down when it became bound needs a fresh press.
    """
    if action_id not in holders:
        if kind is not PRESS:
            return False
        holders[action_id] = (holder,)
        return True
    current_holders = holders[action_id]
    if kind is PRESS:
        holders[action_id] += () if holder in current_holders else (holder,)
    elif current_holders == (holder,):
        del holders[action_id]
        return True
    else:
        holders[action_id] = tuple([other for other in current_holders if other != holder])
    return False


def get_previous_held(
    edges: Sequence[ActionEdge], held: Iterable[ActionId]
) -> dict[ActionId, None]:
    """Return the actions that were down before ``edges``, given those ``held`` after them."""
    previous_held = dict.fromkeys(held)
    for edge in reversed(edges):
        if edge.kind is PRESS:
            previous_held.pop(edge.action_id, None)
        else:
            previous_held[edge.action_id] = None
    return previous_held


def create_cancel_edges(
    action_ids: Iterable[ActionId], device: ActiveDevice, cursor: Vec2, order: int = FIRST_ORDER
) -> list[ActionEdge]:
    """Return a cancelled release for each action, in an order that is the same in every process."""
    return [
        ActionEdge(order, action_id, CANCEL, ZERO, device, cursor)
        for action_id in sorted(action_ids, key=repr)
    ]


def reconcile_edges(
    edges: Sequence[ActionEdge],
    previous_held: Collection[ActionId],
    current_held: Collection[ActionId],
    values: Mapping[ActionId, Vec2],
    device: ActiveDevice,
    cursor: Vec2,
) -> Sequence[ActionEdge]:
    """Return edges that transform ``previous_held`` into ``current_held``.

    After a skipped frame or a restore, ``edges`` can assume a different initial state. Missing
    presses and cancellations are prepended, and releases without a matching press are removed.
    If nothing differs, the result is ``edges`` itself.
    """
    assumed_held = get_previous_held(edges, current_held) if edges else current_held
    if len(assumed_held) == len(previous_held) and all(
        map(assumed_held.__contains__, previous_held)
    ):
        return edges
    lost_ids = (action_id for action_id in previous_held if action_id not in assumed_held)
    corrections = create_cancel_edges(lost_ids, device, cursor)
    unpressed_ids = {action_id for action_id in assumed_held if action_id not in previous_held}
    kept_edges = []
    for edge in edges:
        if edge.action_id not in unpressed_ids:
            kept_edges.append(edge)
        else:
            unpressed_ids.remove(edge.action_id)
    for action_id in sorted(unpressed_ids, key=repr):
        vector = values.get(action_id, ZERO)
        corrections.append(ActionEdge(FIRST_ORDER, action_id, PRESS, vector, device, cursor))
    return corrections + kept_edges


def trim_edges(edges: list[ActionEdge]) -> list[ActionEdge]:
    """Return the newest ``MAX_EDGE_COUNT`` edges. They are dropped in pairs, so still alternate."""
    excess_count = len(edges) - MAX_EDGE_COUNT
    dropped_indices: set[int] = set()
    unpaired_indices: dict[ActionId, int] = {}
    for index, edge in enumerate(edges):
        if len(dropped_indices) >= excess_count:
            break
        if edge.action_id in unpaired_indices:
            dropped_indices.update((unpaired_indices.pop(edge.action_id), index))
        else:
            unpaired_indices[edge.action_id] = index
    return [edge for index, edge in enumerate(edges) if index not in dropped_indices]


@define(eq=False, weakref_slot=False)
class EdgeCounter:
    """Numbers the edges of one tick, so that those of several slots can be put in order."""

    count: int = 0
    step: int = 1


class EdgeBuffer:
    """The edges and markers of one source since the last tick."""

    __slots__ = ("cursor", "edge_counter", "edges", "markers")

    def __init__(self, edge_counter: EdgeCounter, cursor: Vec2) -> None:
        self.edge_counter = edge_counter
        #: The cursor that new edges record.
        self.cursor = cursor
        self.edges: list[ActionEdge] = []
        self.markers: Markers = ()

    def add_edge(
        self, action_id: ActionId, kind: EdgeKind, vector: Vec2, device: ActiveDevice
    ) -> None:
        counter = self.edge_counter
        counter.count = order = counter.count + counter.step
        self.edges.append(ActionEdge(order, action_id, kind, vector, device, self.cursor))
        if len(self.edges) > 2 * MAX_EDGE_COUNT:
            self.edges = trim_edges(self.edges)

    def add_marker(
        self, action_id: ActionId, kind: MarkerKind, vector: Vec2, device: ActiveDevice
    ) -> None:
        counter = self.edge_counter
        counter.count = order = counter.count + counter.step
        tie_count = count_ties(self.edges, order)
        marker = Marker(order, tie_count, action_id, kind, vector, device, self.cursor)
        self.markers = (*self.markers[1 - MAX_MARKER_COUNT :], marker)

    def take_edges(self) -> tuple[list[ActionEdge], Markers]:
        """Return the edges and markers so far, and start again."""
        edges, markers, self.edges, self.markers = self.edges, self.markers, [], ()
        return trim_edges(edges) if len(edges) > MAX_EDGE_COUNT else edges, markers
