"""The special moves of fighting games."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Final, NamedTuple

from attrs import field, frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.analog import STICK_THRESHOLD, get_direction_level
from ecs_input.controls.validation import validate_type
from ecs_input.controls.vec2 import Vec2
from ecs_input.gestures.base import PULSE, Gesture, GestureContext, GestureResult
from ecs_input.gestures.fields import validate_time_field

_NOTATION: Final = re.compile(r"(?:\[([1-46-9])\]|([1-9]))([1-9]{0,31})")
_MIRROR: Final = str.maketrans("147369", "369147")
#: The directions that charge each straight one. A diagonal is charged only by itself.
_CHARGING_DIGITS: Final = {"2": "123", "4": "147", "6": "369", "8": "789"}
_NEUTRAL: Final = "5"
_MAX_HISTORY_LENGTH: Final = 64

type _History = tuple[str, tuple[float, ...], tuple[tuple[int, float], ...]]
"""The recent directions as digits, when each began, and when each button last fired a command."""


@frozen
class MotionCommand(Gesture):
    """Pulses when a button is pressed soon after some directions, in order.

    Other directions may come between. Of the commands on one button, only the first declared that
    matches fires.

    Args:
        direction_action: The action whose vector gives the directions.
        motion: The directions as on a numeric keypad, such as "236". In "[4]6", 4 is charged.
        button: The action that completes it.
        window: The most seconds from leaving the first direction to the button, at least 0.
        charge_time: The seconds for which a charged direction must be held, at least 0.
    """

    direction_action: Action = field(eq=get_action_id)
    motion: str
    button: Action = field(eq=get_action_id)
    window: float = field(default=0.3, validator=validate_time_field)
    charge_time: float = field(default=0.75, validator=validate_time_field)

    def __attrs_post_init__(self) -> None:
        if get_action_id(self.direction_action) == get_action_id(self.button):
            raise ValueError(f"MotionCommand.button must not be its direction, got {self.button!r}")
        if not _NOTATION.fullmatch(validate_type("MotionCommand.motion", self.motion, str)):
            raise ValueError(
                "MotionCommand.motion must be up to 32 numpad digits from 1 to 9, such as '236', "
                f"with any charge first, as in '[4]6'; got {self.motion[:40]!r}"
            )

    @property
    def source_actions(self) -> tuple[Action, ...]:  # type: ignore[override]
        """The direction's action, and the button."""
        return self.direction_action, self.button

    @classmethod
    def adapt_group(cls, gestures: Sequence[Gesture | None]) -> Sequence[Gesture | None]:
        """Replace the commands with one gesture, so that they share a history of directions."""
        commands = {n: each for n, each in enumerate(gestures) if isinstance(each, MotionCommand)}
        adapted = [None if index in commands else each for index, each in enumerate(gestures)]
        if commands:
            adapted[min(commands)] = MotionRecognizer(commands)
        return adapted


class _Motion(NamedTuple):
    """One command, ready to match."""

    target: int
    #: The digits that count as its first direction, and the least time to hold them.
    first_digits: str
    hold_time: float
    later_digits: str
    window: float


class MotionRecognizer(Gesture):
    """Drives the actions of all the commands on one direction action. Its state is a history."""

    reads_vectors: ClassVar[bool] = True

    def __init__(self, commands: dict[int, MotionCommand]) -> None:
        self._direction_action = next(iter(commands.values())).direction_action
        self.source_actions = (self._direction_action, *(c.button for c in commands.values()))
        self._motions: dict[object, list[_Motion]] = {}
        self._history_time = 0.0
        for target, command in commands.items():
            charge, first, later = _NOTATION.findall(command.motion)[0]
            hold_time = command.charge_time if charge else 0.0
            first = first or _CHARGING_DIGITS.get(charge, charge)
            motion = _Motion(target, first, hold_time, later, command.window)
            self._motions.setdefault(get_action_id(command.button), []).append(motion)
            self._history_time = max(self._history_time, command.window + hold_time)

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if (motions := self._motions.get(edge.action_id)) is None:
            is_cancelled = edge.kind is EdgeKind.CANCEL
            return (
                GestureResult() if is_cancelled else self.handle_turn(state, edge.vector, context)
            )
        if edge.kind is not EdgeKind.PRESS:
            return GestureResult(state)
        now, button_target = context.unstalled_time, motions[0].target
        state = _add_direction(state, context.get_vector(self._direction_action), now)
        digits, times, fire_times = state
        oriented_digits = digits.translate(_MIRROR) if context.is_mirrored else digits
        # Directions that a command has used do not count again for the same button.
        used_until = dict(fire_times).get(button_target, -1.0)
        for motion in motions:
            if self._is_match(motion, oriented_digits, times, used_until, now):
                fire_times = tuple((dict(fire_times) | {button_target: now}).items())
                return GestureResult((digits, times, fire_times), PULSE, target=motion.target)
        return GestureResult(state)

    def handle_turn(self, state: Any, vector: Vec2, context: GestureContext) -> GestureResult:
        return GestureResult(_add_direction(state, vector, context.unstalled_time))

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        now, vector = context.unstalled_time, context.get_vector(self._direction_action)
        digits, times, fire_times = state = _add_direction(state, vector, now)
        while len(digits) > 1 and self.has_exceeded(now - times[1], self._history_time):
            digits, times, _ = state = digits[1:], times[1:], fire_times
        return GestureResult(None if digits == _NEUTRAL else state)

    def _is_match(
        self, motion: _Motion, digits: str, times: Sequence[float], used_until: float, now: float
    ) -> bool:
        """Match from the end, so that the first direction is left as late as possible."""
        end = len(digits)
        for digit in reversed(motion.later_digits):
            if (end := digits.rfind(digit, 0, end)) < 0:
                return False
        for index in reversed(range(end)):
            leave_time = times[index + 1] if index + 1 < len(times) else now
            if leave_time <= used_until or self.has_exceeded(now - leave_time, motion.window):
                return False
            start = len(digits[: index + 1].rstrip(motion.first_digits))
            if start <= index and self.has_reached(leave_time - times[start], motion.hold_time):
                return True
        return False


def _add_direction(state: Any, vector: Vec2, now: float) -> _History:
    x, y = vector
    number = 5
    if x * x + y * y >= STICK_THRESHOLD**2:
        number += (1 if x > 0 else -1) * bool(get_direction_level(abs(x), y, (1, 0), False))
        number += (3 if y < 0 else -3) * bool(get_direction_level(x, abs(y), (0, 1), False))
    digits, times, fire_times = history = state or (_NEUTRAL, (now,), ())
    if digits[-1] == (digit := str(number)):
        return history
    return (digits + digit)[-_MAX_HISTORY_LENGTH:], (*times, now)[-_MAX_HISTORY_LENGTH:], fire_times
