"""Gestures that depend on how long one press lasts."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, field, frozen

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.gestures.base import PULSE, Gesture, GestureContext, GestureResult
from ecs_input.gestures.fields import (
    SingleActionGesture,
    is_too_far,
    validate_distance_field,
    validate_time_field,
)


@frozen
class Hold(SingleActionGesture):
    """Presses once an action has been held for a time, and stays down until its release.

    For example::

        platform = ecs_input.install(actions, gestures={Act.CHARGE: Hold(Act.FIRE, 0.5)})

    Args:
        action: The source action.
        duration: The time in seconds, at least 0.
        tap_duration: The duration of a ``Tap`` on the same action, which ``install`` sets. The
            hold waits for it, so that a stalled tick cannot make both fire.
    """

    duration: float = field(default=0.4, validator=validate_time_field)
    tap_duration: float | None = field(default=None, kw_only=True, repr=False)

    @classmethod
    def adapt_group(cls, gestures: Sequence[Gesture | None]) -> Sequence[Gesture | None]:
        """Limit each ``Tap`` to the shortest ``Hold``, and have each ``Hold`` wait for the taps."""
        limit = min(each.duration for each in gestures if isinstance(each, Hold))
        taps = [min(each.duration, limit) for each in gestures if isinstance(each, Tap)]
        tap_duration = max(taps, default=None)

        def adapt_gesture(gesture: Gesture | None) -> Gesture | None:
            if isinstance(gesture, Tap):
                return evolve(gesture, duration=min(gesture.duration, limit))
            return (
                evolve(gesture, tap_duration=tap_duration) if isinstance(gesture, Hold) else gesture
            )

        return list(map(adapt_gesture, gestures)) if taps else gestures

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is EdgeKind.PRESS:
            return GestureResult(True)
        # A long tick can bring the release before any tick has seen the duration pass.
        is_overdue = (
            state
            and edge.kind is EdgeKind.RELEASE
            and self.has_exceeded(context.time, self.duration)
            and (
                self.tap_duration is None
                or self.has_exceeded(context.unstalled_time, self.tap_duration)
            )
        )
        return GestureResult(None, PULSE if is_overdue else (edge.kind,))

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        has_tap_expired = self.has_reached(context.unstalled_time, self.tap_duration or 0.0)
        if has_tap_expired and self.has_reached(context.time, self.duration):
            return GestureResult(None, (EdgeKind.PRESS,))
        return GestureResult(state)


@frozen
class Tap(SingleActionGesture):
    """Pulses on a release that comes soon after the press.

    Args:
        action: The source action.
        duration: The longest press in seconds, at least 0. A shorter ``Hold`` on the same action
            reduces it, so that both never fire.
        max_distance: The most pixels that the cursor may move during the press, for a click.
    """

    duration: float = field(default=0.2, validator=validate_time_field)
    max_distance: float | None = field(default=None, validator=validate_distance_field)

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        if edge.kind is EdgeKind.PRESS:
            return GestureResult(True if self.max_distance is None else edge.cursor)
        is_tap = (
            state is not None
            and edge.kind is EdgeKind.RELEASE
            and not self.has_exceeded(context.unstalled_time, self.duration)
            and not is_too_far(edge.cursor, state, self.max_distance)
        )
        return GestureResult(None, PULSE if is_tap else ())

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        has_expired = self.has_reached(context.unstalled_time, self.duration)
        has_failed = has_expired or is_too_far(context.cursor, state, self.max_distance)
        return GestureResult(None if has_failed else state)
