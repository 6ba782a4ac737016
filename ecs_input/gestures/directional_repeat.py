"""Steps on a grid or through a menu."""

from typing import Any, ClassVar, Final, NamedTuple

from attrs import field, frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.analog import get_direction_level
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.gestures.base import PULSE, GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture, validate_time_field
from ecs_input.gestures.repeat import MAX_PULSES_PER_TICK, count_repeats, validate_interval_field

#: With eight directions, how many seconds a second key has to join a step, and to leave it.
_JOIN_TIME: Final = 0.05
_LEAVE_TIME: Final = 0.1
#: With four, how much further a stick must be on the other axis to change direction.
_TURN_RATIO: Final = 1.25


class _Push(NamedTuple):
    direction: Vec2
    #: The source's vector when it was last read.
    vector: Vec2
    #: When the first pulse is or was due, and how many there have been.
    start_time: float
    pulse_count: int
    #: Whether a release before the first pulse still makes it.
    is_pulse_pending: bool


@frozen
class DirectionalRepeat(SingleActionGesture):
    """Pulses in the direction of an action's vector: at once, after a delay, then at intervals.

    The vector of each pulse has components of −1, 0 or 1.

    Args:
        action: The source action.
        direction_count: 4 or 8. With 8, a straight step waits 50 ms for a second key.
        delay: Seconds until the first repeat, at least 0.
        interval: Seconds between repeats, at least 0.001.
    """

    state_types: ClassVar[tuple[type, ...]] = (_Push,)

    direction_count: int = 4
    delay: float = field(default=0.4, validator=validate_time_field)
    interval: float = field(default=0.1, validator=validate_interval_field)

    def __attrs_post_init__(self) -> None:
        if self.direction_count not in (4, 8):
            raise ValueError(
                f"DirectionalRepeat.direction_count must be 4 or 8, got {self.direction_count!r}"
            )

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is EdgeKind.PRESS:
            return self._follow_vector(_Push(ZERO, ZERO, 0.0, 0, False), edge.vector, context.time)
        if edge.kind is EdgeKind.RELEASE and state and state.is_pulse_pending:
            return GestureResult(None, PULSE, state.direction)
        return GestureResult()

    def handle_turn(self, state: Any, vector: Vec2, context: GestureContext) -> GestureResult:
        return self._follow_vector(state, vector, context.time) if state else GestureResult()

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        return self._follow_vector(state, context.get_vector(self.action), context.time)

    def _follow_vector(self, push: _Push, vector: Vec2, time: float) -> GestureResult:
        old, direction = push.direction, self._select_direction(push, vector)
        if direction != old:
            if push.is_pulse_pending and not _is_part_of(old, direction):
                return GestureResult(
                    push._replace(pulse_count=1, is_pulse_pending=False), PULSE, old
                )
            is_straight = self.direction_count == 8 and not all(direction)
            is_leaving = _is_part_of(direction, old)
            wait_time = _LEAVE_TIME if is_leaving else _JOIN_TIME if is_straight else 0.0
            push = _Push(direction, vector, time + wait_time, 0, bool(direction) and not is_leaving)
        elif vector != push.vector:
            push = push._replace(vector=vector)
        if not direction or not self.has_reached(time, push.start_time):
            return GestureResult(push)
        count = 1 + count_repeats(time - push.start_time, self.delay, self.interval)
        if count <= push.pulse_count:
            return GestureResult(push)
        edges = PULSE * min(count - push.pulse_count, MAX_PULSES_PER_TICK)
        return GestureResult(
            push._replace(pulse_count=count, is_pulse_pending=False), edges, direction
        )

    def _select_direction(self, push: _Push, vector: Vec2) -> Vec2:
        (x, y), (old_x, old_y) = vector, push.direction
        sign_x, sign_y = (x > 0) - (x < 0), (y > 0) - (y < 0)
        if self.direction_count == 8:
            has_x = get_direction_level(x, y, (sign_x, 0), sign_x == old_x)
            has_y = get_direction_level(x, y, (0, sign_y), sign_y == old_y)
            return Vec2(sign_x if has_x else 0, sign_y if has_y else 0)
        if abs(x) == abs(y) and (x == push.vector.x) != (y == push.vector.y):
            is_horizontal = y == push.vector.y  # of two keys, the newer one counts
        else:
            ratio = 1 / _TURN_RATIO if old_x else _TURN_RATIO if old_y else 1
            is_horizontal = abs(x) > abs(y) * ratio
        return Vec2(sign_x, 0) if is_horizontal else Vec2(0, sign_y)


def _is_part_of(straight: Vec2, diagonal: Vec2) -> bool:
    return all(diagonal) and not all(straight) and straight.dot(diagonal) > 0
