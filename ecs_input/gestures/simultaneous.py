"""Several buttons together."""

from itertools import repeat
from typing import Any

from attrs import field, frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.duration import validate_duration
from ecs_input.gestures.base import PULSE, Gesture, GestureContext, GestureResult


@frozen(init=False)
class Simultaneous(Gesture):
    """Presses when all actions go down at about the same time, and stays down until one lifts.

    Args:
        *actions: Two or more different source actions, in any order.
        window: The longest time from the first press to the last in seconds, at least 0.
    """

    source_actions: tuple[Action, ...] = field(
        eq=lambda actions: tuple(map(get_action_id, actions))
    )
    window: float

    def __init__(self, *actions: Action, window: float = 0.05) -> None:
        if len(actions) < 2 or len(set(map(get_action_id, actions))) < len(actions):
            raise ValueError(f"Simultaneous needs two or more different actions, got {actions!r}")
        object.__setattr__(self, "source_actions", actions)
        object.__setattr__(self, "window", validate_duration("Simultaneous.window", window))

    # The state is the time of each source's recent press, or None.

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is not EdgeKind.PRESS:
            return GestureResult(None if edge.kind is EdgeKind.CANCEL else state, (edge.kind,))
        recent_times = (state and self.handle_tick(state, context).state) or repeat(None)
        times = tuple(
            context.unstalled_time if get_action_id(action) == edge.action_id else time
            for action, time in zip(self.source_actions, recent_times, strict=False)
        )
        if None in times:
            return GestureResult(times)
        is_held = all(map(context.is_held, self.source_actions))
        return GestureResult(None, (EdgeKind.PRESS,) if is_held else PULSE)

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        now = context.unstalled_time
        times = tuple(
            None if time is None or self.has_exceeded(now - time, self.window) else time
            for time in state
        )
        return GestureResult(None if times.count(None) == len(times) else times)
