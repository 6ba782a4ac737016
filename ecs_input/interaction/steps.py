"""Turns a held direction into repeating steps."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from attrs import evolve

from ecs_input.controls.action_edge import PRESS, ActionEdge
from ecs_input.controls.actions import Action, ActionId, get_action_id
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.vec2 import Vec2
from ecs_input.gestures.directional_repeat import DirectionalRepeat
from ecs_input.gestures.graph import GestureGraph
from ecs_input.gestures.repeat import Repeat
from ecs_input.state.accumulator import Values
from ecs_input.state.clock import Clock, ClockSnapshot
from ecs_input.state.edges import get_previous_held
from ecs_input.state.markers import Markers
from ecs_input.state.raw_state import PointerState
from ecs_input.state.recognizer import GestureRecognizer
from ecs_input.state.tick_state import TickState

_DELAY, _INTERVAL = 0.4, 0.1
#: The actions that the steps are derived as. No game can name them.
_Step = Enum("_Step", [f"STEP_{index}" for index in range(8)])  # type: ignore[misc]


class SlotTick(NamedTuple):
    """What one slot read in one tick."""

    edges: Sequence[ActionEdge]
    markers: Markers
    values: Values
    held_ids: frozenset[ActionId]
    device: ActiveDevice
    pointer: PointerState


def create_slot_tick(state: TickState) -> SlotTick:
    held_ids = frozenset(state.press_times)
    return SlotTick(state.edges, state.markers, state.values, held_ids, state.device, state.pointer)


class StepRepeater:
    """Runs gestures of its own over one reader's edges, so that a game need declare none.

    Args:
        directions: For each of up to 8 actions its direction, or None to follow its vector.
    """

    def __init__(self, directions: Mapping[Action, Vec2 | None]) -> None:
        self._source_ids = list(map(get_action_id, directions))
        self._sources = dict(
            zip(
                map(get_action_id, _Step),
                zip(self._source_ids, directions.values(), strict=True),
                strict=False,
            )
        )
        self._graph = GestureGraph(
            (
                step,
                (Repeat if direction else DirectionalRepeat)(
                    action, delay=_DELAY, interval=_INTERVAL
                ),
            )
            for step, (action, direction) in zip(_Step, directions.items(), strict=False)
        )
        self._recognizer: GestureRecognizer | None = None
        self._clock = Clock()

    def list_steps(self, state: SlotTick, clock: ClockSnapshot) -> list[ActionEdge]:
        """Return this tick's steps, each as a press of its source whose vector is the direction."""
        edges = [edge for edge in state.edges if edge.action_id in self._source_ids]
        recognizer = self._recognizer
        # A release can be missed, while another world is current.
        previous_held = get_previous_held(edges, state.held_ids) if recognizer else ()
        if recognizer and not all(each in previous_held for each in recognizer.holders):
            recognizer = self._recognizer = None
        if recognizer is None:
            if not edges:
                return []
            recognizer = self._recognizer = GestureRecognizer(self._graph, self._clock)
        self._clock.restore_snapshot(clock)
        results = recognizer.recognize_tick(
            edges, state.markers, state.values, state.device, state.pointer
        )
        if not recognizer.holders:
            self._recognizer = None
        return [
            evolve(edge, action_id=source[0], vector=source[1] or edge.vector)
            for edge in results
            if edge.kind is PRESS and (source := self._sources.get(edge.action_id))
        ]

    def reset(self) -> None:
        """Make no more steps until the next press."""
        self._recognizer = None
