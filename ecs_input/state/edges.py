"""The rules that keep each action's presses and releases alternating."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Final

from ecs_input.controls.action_edge import CANCEL, FIRST_ORDER, PRESS, ActionEdge, EdgeKind
from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.vec2 import ZERO, Vec2

type Holders = dict[ActionId, tuple[object, ...]]
"""What holds each action down. An action is down while it has any holder."""

#: The most edges that a slot keeps while no tick runs.
MAX_EDGE_COUNT: Final = 4096
#: The vector of a pair of edges that ends a latching gesture and is otherwise invisible. Being
#: edges, they reach frames and recordings; no other input edge has a vector beyond ±1.
LATCH_RESET_VECTOR: Final = Vec2(-2.0, -2.0)
#: Likewise, a release and a press with this added to their vector stand for a change of a held
#: action's vector, which a later one in the same tick would otherwise hide from gestures.
TURN_OFFSET: Final = Vec2(4.0, 0.0)

get_order: Final = attrgetter("order")


def is_turn(edge: ActionEdge) -> bool:
    return edge.vector.x > 2.0


def is_marker(edge: ActionEdge) -> bool:
    """Return whether the input edge ``edge`` is only for gestures."""
    return is_turn(edge) or edge.vector == LATCH_RESET_VECTOR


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


def merge_edges(
    holders: Holders,
    edges_by_holder: Iterable[tuple[object, Sequence[ActionEdge]]],
    has_markers: bool,
) -> list[ActionEdge]:
    """Return the edges of several holders combined, in the order that they happened."""
    entries = [(edge, holder) for holder, edges in edges_by_holder for edge in edges]
    if len(entries) > 1:
        entries.sort(key=lambda entry: get_order(entry[0]))
    return [
        edge
        for edge, holder in entries
        if (
            edge.action_id in holders
            if has_markers and is_turn(edge)
            else update_holders(holders, edge.action_id, holder, edge.kind)
        )
    ]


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


def select_alternating_edges(
    edges: Sequence[ActionEdge], held: Collection[ActionId]
) -> list[ActionEdge]:
    """Return ``edges`` without those that cannot lead to ``held`` by alternating."""
    is_down: dict[ActionId, bool] = {}
    kept_edges: list[ActionEdge] = []
    for edge in reversed(edges):
        is_press = edge.kind is PRESS
        is_down_after = is_down.get(edge.action_id, edge.action_id in held)
        if is_turn(edge):
            kept_edges += [edge] * is_down_after
        elif is_press == is_down_after:
            is_down[edge.action_id] = not is_press
            kept_edges.append(edge)
    return kept_edges[::-1]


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
        elif not is_marker(edge):
            unpressed_ids.remove(edge.action_id)
    for action_id in sorted(unpressed_ids, key=repr):
        vector = values.get(action_id, ZERO)
        corrections.append(ActionEdge(FIRST_ORDER, action_id, PRESS, vector, device, cursor))
    return corrections + kept_edges


def trim_edges(edges: list[ActionEdge]) -> list[ActionEdge]:
    """Return the newest ``MAX_EDGE_COUNT`` edges. They are dropped in pairs, so still alternate."""
    if len(edges) > MAX_EDGE_COUNT:
        edges = [edge for edge in edges if not is_turn(edge)]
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
