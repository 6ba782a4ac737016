"""The special moves of fighting games."""

import re
from collections.abc import Sequence
from itertools import pairwise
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
#: The straight direction that a change between two diagonals passes through.
_PASSED_DIGITS: Final = {
    "13": "2",
    "31": "2",
    "17": "4",
    "71": "4",
    "39": "6",
    "93": "6",
    "79": "8",
    "97": "8",
}
#: The target that is due once a command has fired in this tick.
_FIRED: Final = -1
_NEUTRAL: Final = "5"
_MAX_HISTORY_LENGTH: Final = 64

type _History = tuple[str, tuple[float, ...], tuple[tuple[int, float], ...]]
"""The recent directions as digits, when each began, and when each button last fired a command."""


@frozen
class MotionCommand(Gesture):
    """Pulses when a button is pressed soon after some directions, in order.

    Other directions may come between. Of the commands that match in one tick, only the first
    declared fires.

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
    #: The digits that count as each later direction.
    later_digits: tuple[str, ...]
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
            later_digits = tuple(later)
            if charge and later:  # a charge is released as it is held, diagonals included
                later_digits = (*later[:-1], _CHARGING_DIGITS.get(later[-1], later[-1]))
            motion = _Motion(target, first, hold_time, later_digits, command.window)
            self._motions.setdefault(get_action_id(command.button), []).append(motion)
            self._history_time = max(self._history_time, command.window + hold_time)

    # From a match until the end of its tick, the state is (history, the target that is due).

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        history, target = _split_state(state)
        if (motions := self._motions.get(edge.action_id)) is None:
            if edge.kind is EdgeKind.CANCEL:
                return _join_state(None, target)
            return self.handle_turn(state, edge.vector, context)
        if edge.kind is not EdgeKind.PRESS:
            return GestureResult(state)
        now = context.unstalled_time
        history = _add_direction(history, context.get_vector(self._direction_action), now)
        digits, times, fire_times = history
        oriented_digits = digits.translate(_MIRROR) if context.is_mirrored else digits

        def find_match(motions: list[_Motion]) -> int | None:
            # Directions that a command has used do not count again for the same button.
            used_until = dict(fire_times).get(motions[0].target, -1.0)
            matches = (
                m for m in motions if self._is_match(m, oriented_digits, times, used_until, now)
            )
            return next((motion.target for motion in matches), None)

        if (match := find_match(motions)) is None:
            return _join_state(history, target)
        history = digits, times, tuple((dict(fire_times) | {motions[0].target: now}).items())
        # The button of an earlier command can yet be pressed in this tick.
        matching_targets = (
            each for each in map(find_match, self._motions.values()) if each is not None
        )
        if min(matching_targets) == match and (target is None or match < target):
            return GestureResult((history, _FIRED), PULSE, target=match)
        return _join_state(history, match if target is None else min(target, match))

    def handle_turn(self, state: Any, vector: Vec2, context: GestureContext) -> GestureResult:
        history, target = _split_state(state)
        return _join_state(_add_direction(history, vector, context.unstalled_time), target)

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        now, vector = context.unstalled_time, context.get_vector(self._direction_action)
        history, target = _split_state(state)
        digits, times, fire_times = history = _add_direction(history, vector, now)
        while len(digits) > 1 and self.has_exceeded(now - times[1], self._history_time):
            digits, times, _ = history = digits[1:], times[1:], fire_times
        state = None if digits == _NEUTRAL else history
        return (
            GestureResult(state)
            if target in (None, _FIRED)
            else GestureResult(state, PULSE, target=target)
        )

    def _is_match(
        self, motion: _Motion, digits: str, times: Sequence[float], used_until: float, now: float
    ) -> bool:
        """Match from the end, so that the first direction is left as late as possible."""
        end = len(digits)
        for previous, current in reversed(
            list(pairwise((motion.first_digits, *motion.later_digits)))
        ):
            if (end := max(digits.rfind(digit, 0, end) for digit in current)) < 0:
                return False
            if previous == current:  # a second tap counts only if its key has lifted in between
                end = len(digits[:end].rstrip(_CHARGING_DIGITS.get(current, current)))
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
    added_digits = _PASSED_DIGITS.get(digits[-1] + digit, "") + digit
    digits, times = digits + added_digits, (*times, *[now] * len(added_digits))
    return digits[-_MAX_HISTORY_LENGTH:], times[-_MAX_HISTORY_LENGTH:], fire_times


def _split_state(state: Any) -> tuple[Any, int | None]:
    return state if state and len(state) == 2 else (state, None)


def _join_state(history: _History | None, target: int | None) -> GestureResult:
    return GestureResult(history if target is None else (history, target))
