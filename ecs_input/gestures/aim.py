"""Aiming with whichever of a stick and the pointer was moved last."""

from typing import Any, ClassVar, Final, NamedTuple

from attrs import frozen

from ecs_input.controls.action_edge import ActionEdge
from ecs_input.controls.duration import SECOND
from ecs_input.controls.travel import (
    DELIBERATE_MOUSE_TRAVEL,
    DELIBERATE_TRAVEL,
    MAX_REBOUND_RATIO,
    OPPOSITE_COSINE,
    REBOUND_DURATION,
    add_travel,
)
from ecs_input.controls.vec2 import UNIT, ZERO, Vec2
from ecs_input.gestures.base import GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture

#: A shorter vector has no reliable direction.
_MIN_LENGTH: Final = 0.1
#: A vector that shortens by more than this in a second is a stick that has been let go.
_MIN_RETURN_SPEED: Final = 4.0


class AimState(NamedTuple):
    """The times are those of ``GestureContext.time``."""

    #: The last push that counted.
    push: Vec2 = ZERO
    #: The source's last vector, and until when that may be a return or a rebound.
    vector: Vec2 = ZERO
    settle_time: float = -1.0
    #: While the pointer aims, the vector that the source must leave to take over; otherwise None.
    anchor: Vec2 | None = None
    #: The pointer's net motion so far, and the time of its end.
    travel: Vec2 = ZERO
    travel_time: float = 0.0
    #: When either last aimed.
    aim_time: float = -1e9

    def get_direction(self, cursor_offset: Vec2 | None) -> Vec2:
        """Return the aim. ``cursor_offset`` is from the origin, or None with no pointer."""
        if self.anchor is None or cursor_offset is None:
            return self.push.normalized()
        return (cursor_offset or self.push or UNIT).normalized()


@frozen
class Aim(SingleActionGesture):
    """Remembers the direction for ``get_aim``, from ``action`` or the pointer. It never presses."""

    state_types: ClassVar[tuple[type, ...]] = (AimState,)
    reads_vectors: ClassVar[bool] = True
    is_persistent: ClassVar[bool] = True

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        return GestureResult(_follow_vector(state or AimState(), edge.vector, context))

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        state = _follow_vector(state or AimState(), context.get_vector(self.action), context)
        if context.pointer_motion:
            time = context.time
            travel = add_travel(state.travel, context.pointer_motion, time - state.travel_time)
            state = state._replace(travel=travel, travel_time=time)
            if travel.length() >= DELIBERATE_MOUSE_TRAVEL:
                state = state._replace(travel=ZERO, anchor=state.vector, aim_time=time)
        return GestureResult(state)


def _follow_vector(state: AimState, vector: Vec2, context: GestureContext) -> AimState:
    vector, time = vector.limited(), context.time
    if vector == state.vector == state.push:
        return state
    length, push_length = vector.length(), state.push.length()
    if state.vector.length() - length > _MIN_RETURN_SPEED * context.dt or not length:
        state = state._replace(settle_time=time + REBOUND_DURATION / SECOND)
    # A spring returns along the line of the push, but its two axes do not arrive together.
    is_returning = (
        time < state.settle_time
        and length < MAX_REBOUND_RATIO * push_length
        and abs(vector.dot(state.push)) > -OPPOSITE_COSINE * length * push_length
    )
    if is_returning or length < _MIN_LENGTH:
        return state._replace(vector=vector, anchor=state.anchor if state.anchor is None else ZERO)
    if (anchor := state.anchor) is not None:
        anchor = anchor.limited(length)  # easing off is no aiming
        if (vector - anchor).length() < DELIBERATE_TRAVEL:
            return state._replace(vector=vector, push=vector, anchor=anchor)
    return state._replace(vector=vector, push=vector, anchor=None, aim_time=time)
