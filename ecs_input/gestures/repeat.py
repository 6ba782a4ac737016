"""Key repeat for any action."""

from typing import Any, Final

from attrs import Attribute, field, frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.validation import validate_number
from ecs_input.gestures.base import PULSE, Gesture, GestureContext, GestureResult
from ecs_input.gestures.fields import SingleActionGesture, validate_time_field

MAX_PULSES_PER_TICK: Final = 256


def count_repeats(elapsed: float, delay: float, interval: float) -> int:
    """Return how many repeats are due ``elapsed`` seconds after a press."""
    count = max(0, int((elapsed - delay) // interval) + 1)
    return count + Gesture.has_reached(elapsed, delay + count * interval)


class RepeatTimer:
    """Counts the repeats of one held control, for code that is not a gesture."""

    def __init__(self, delay: float, interval: float) -> None:
        self._delay, self._interval = delay, interval
        self._elapsed, self._count = 0.0, 0

    def advance_time(self, seconds: float) -> int:
        """Return how many repeats fall within the next ``seconds``."""
        self._elapsed += seconds
        previous_count = self._count
        self._count = count_repeats(self._elapsed, self._delay, self._interval)
        return self._count - previous_count


def validate_interval_field(gesture: Gesture, attribute: Attribute[float], seconds: float) -> None:
    validate_time_field(gesture, attribute, seconds)
    validate_number(f"{type(gesture).__name__}.{attribute.name}, in seconds,", seconds, 0.001, 1e9)


@frozen
class Repeat(SingleActionGesture):
    """Pulses on the press, again after a delay, and then at intervals until the release.

    Args:
        action: The source action.
        delay: Seconds until the first repeat, at least 0.
        interval: Seconds between repeats, at least 0.001.
    """

    delay: float = field(default=0.4, validator=validate_time_field)
    interval: float = field(default=0.1, validator=validate_interval_field)

    # The state is the number of repeats so far.

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        return GestureResult(0, PULSE) if edge.kind is EdgeKind.PRESS else GestureResult()

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        count = max(state, count_repeats(context.time, self.delay, self.interval))
        return GestureResult(count, PULSE * min(count - state, MAX_PULSES_PER_TICK))
