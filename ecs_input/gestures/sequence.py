"""Gestures made of presses in order."""

from typing import Any

from attrs import field, frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.duration import validate_duration
from ecs_input.controls.validation import validate_integer
from ecs_input.controls.vec2 import Vec2
from ecs_input.gestures.base import PULSE, Gesture, GestureContext, GestureResult
from ecs_input.gestures.fields import is_too_far, validate_distance_field, validate_time_field


class SequenceGesture(Gesture):
    """Matches the latest presses against ``source_actions``.

    The state is those presses, as indices into ``source_actions``, and the time of the last.
    """

    __slots__ = ()
    gap: float

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        action_ids = list(map(get_action_id, self.source_actions))
        if edge.kind is not EdgeKind.PRESS:
            edges = (edge.kind,) if edge.action_id == action_ids[-1] else ()
            return GestureResult(None if edge.kind is EdgeKind.CANCEL else state, edges)
        indices, *_ = state if state and not self._has_expired(state, context) else ((),)
        indices = (*indices, action_ids.index(edge.action_id))[-len(action_ids) :]
        if indices == tuple(map(action_ids.index, action_ids)):
            return GestureResult(None, (EdgeKind.PRESS,))
        return GestureResult((indices, context.unstalled_time))

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        return GestureResult(None if self._has_expired(state, context) else state)

    def _has_expired(self, state: Any, context: GestureContext) -> bool:
        _, last_press_time, *_ = state
        return self.has_exceeded(context.unstalled_time - last_press_time, self.gap)


@frozen
class MultiTap(SequenceGesture):
    """Presses on the last of several quick presses, and stays down until its release.

    Args:
        action: The source action.
        count: The number of presses, from 1 to 100.
        gap: The longest time between two presses in seconds, at least 0.
        exact: Whether to wait out the gap, and pulse only if there were exactly ``count`` presses.
        max_distance: The most pixels that the cursor may move from the first press, for a double
            click. A press further away starts again.
    """

    action: Action = field(eq=get_action_id)
    count: int = 2
    gap: float = field(default=0.3, validator=validate_time_field)
    exact: bool = False
    max_distance: float | None = field(default=None, validator=validate_distance_field)

    def __attrs_post_init__(self) -> None:
        get_action_id(self.action)
        validate_integer("MultiTap.count", self.count, 1, 100)

    @property
    def source_actions(self) -> tuple[Action, ...]:  # type: ignore[override]
        """The action, once for each press."""
        return (self.action,) * self.count

    # With either option, the state has the first press's cursor after the two of any sequence.

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if not self.exact and self.max_distance is None:
            return super().handle_edge(state, edge, context)
        if edge.kind is not EdgeKind.PRESS:
            has_failed = edge.kind is EdgeKind.CANCEL or self._has_moved_away(state, edge.cursor)
            return GestureResult(None if has_failed else state, (edge.kind,))
        edges: tuple[EdgeKind, ...] = ()
        if state and (
            self._has_expired(state, context) or self._has_moved_away(state, edge.cursor)
        ):
            state, edges = None, self._list_final_edges(state)
        presses, _, *origin = state or ((), 0.0, edge.cursor)
        presses = (*presses, 0)[: self.count + 1]
        if len(presses) == self.count and not self.exact:
            return GestureResult(None, (EdgeKind.PRESS,))
        return GestureResult((presses, context.unstalled_time, *origin), edges)

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        if self.max_distance is not None and context.is_held(self.action):  # it may become a drag
            return GestureResult(None if self._has_moved_away(state, context.cursor) else state)
        if self._has_expired(state, context):
            return GestureResult(None, self._list_final_edges(state))
        return GestureResult(state)

    def _has_moved_away(self, state: Any, cursor: Vec2) -> bool:
        return state is not None and is_too_far(cursor, state[-1], self.max_distance)

    def _list_final_edges(self, state: Any) -> tuple[EdgeKind, ...]:
        presses, *_ = state
        return PULSE if self.exact and len(presses) == self.count else ()


@frozen(init=False)
class Combo(SequenceGesture):
    """Presses when actions are pressed in order, and stays down until the last is released.

    Actions that it does not name do not interrupt it.

    Args:
        *actions: Two or more source actions, in order.
        gap: The longest time between two presses in seconds, at least 0.
    """

    source_actions: tuple[Action, ...] = field(
        eq=lambda actions: tuple(map(get_action_id, actions))
    )
    gap: float

    def __init__(self, *actions: Action, gap: float = 0.25) -> None:
        if len(actions) < 2:
            raise ValueError("a Combo needs two or more actions; give its time as gap=")
        for action in actions:
            get_action_id(action)
        object.__setattr__(self, "source_actions", actions)
        object.__setattr__(self, "gap", validate_duration("Combo.gap", gap))
