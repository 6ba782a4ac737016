"""An input debugger, drawn over any game."""

from collections import deque
from enum import Enum
from typing import Final, NamedTuple

from pygame import Surface

from ecs_input.controls.action_edge import CANCEL, PRESS, EdgeKind
from ecs_input.controls.actions import Action, ActionId
from ecs_input.controls.duration import SECOND
from ecs_input.mapping.context import Context
from ecs_input.mapping.display_names import FAMILY_NAMES
from ecs_input.prompts.explanation import explain
from ecs_input.state.tick_observer import TickObserver
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.stage_processor import get_runtime
from ecs_input.ui.canvas import ACCENT, ACTIVE_COLOR, DIM, RAISED, TEXT, WARNING, Canvas
from ecs_input.ui.theme import Color

_TIMELINE_DURATION: Final = 4 * SECOND
_MAX_LANE_COUNT: Final = 8
_MAX_LINE_COUNT: Final = 31
_LINE_HEIGHT: Final = 21
_PANEL_COLOR: Final = (12, 14, 22, 232)
_HELD_COLOR: Final = (52, 110, 84)


class _Lane(NamedTuple):
    slot: int | None
    action_id: ActionId


class _TimedEdge(NamedTuple):
    time: int
    lane: _Lane
    kind: EdgeKind


class _TextLine(NamedTuple):
    indent: float
    text: str
    color: Color


class Overlay(TickObserver):
    """Shows the devices, each slot's stack and live actions, and a timeline of recent edges.

    Call ``draw`` in every frame, and ``toggle`` from a key. While hidden it does no work at all.

    Args:
        *watch: Actions, or (action, slot) pairs, to ``explain`` live.
    """

    def __init__(self, *watch: Action | tuple[Action, int]) -> None:
        self.watch = [(each, 0) if isinstance(each, Enum | int) else each for each in watch]
        self._runtime: InputRuntime | None = None
        self._start_time = 0
        self._edges: deque[_TimedEdge] = deque(maxlen=512)

    @property
    def visible(self) -> bool:
        """Whether ``draw`` draws anything."""
        return self._runtime is not None

    def toggle(self) -> None:
        """Show the overlay if it is hidden, and otherwise hide it."""
        if self._runtime:
            self._runtime.observers.pop(self, None)
            self._runtime = None
            self._edges.clear()
        else:
            self._runtime = get_runtime("an Overlay")
            self._start_time = self._runtime.clock.now
            self._runtime.observers.add(self)

    def draw(self, surface: Surface) -> None:
        """Draw the overlay if it is visible.

        Args:
            surface: The window's surface, of any size.
        """
        if self._runtime is not None:
            canvas = Canvas(surface)
            _draw_slots(canvas, self._runtime)
            self._draw_timeline(canvas, self._runtime)

    def _observe_tick(self) -> None:
        for state in self._runtime.state._changed_states if self._runtime else ():
            now = state.clock.now
            self._edges += [
                _TimedEdge(now, _Lane(state.slot, e.action_id), e.kind) for e in state.edges
            ]

    def _draw_timeline(self, canvas: Canvas, runtime: InputRuntime) -> None:
        now = runtime.clock.now
        left = 640
        width = 610
        edges = [edge for edge in self._edges if 0 <= now - edge.time <= _TIMELINE_DURATION]
        recent_lanes = list(dict.fromkeys(edge.lane for edge in reversed(edges)))
        lanes = sorted(recent_lanes[:_MAX_LANE_COUNT], key=repr)
        row_count = len(lanes) + len(self.watch)
        canvas.draw_panel((404, 12, 864, 44 + _LINE_HEIGHT * row_count), _PANEL_COLOR)
        title = f"Edges of the last {_TIMELINE_DURATION // SECOND} s, at tick {runtime.clock.tick}"
        canvas.draw_text(title, 416, 32, 21, ACCENT)
        for row, lane in enumerate(lanes, 1):
            y = 32 + row * _LINE_HEIGHT
            previous_x = left + width * max(0, 1 - (now - self._start_time) / _TIMELINE_DURATION)
            canvas.draw_text(f"{lane.slot}  {lane.action_id!r}", 416, y, 21, width=212)
            canvas.draw_bar((left, y, width, 1), RAISED)
            lane_edges = [edge for edge in edges if edge.lane == lane]
            for edge in lane_edges:
                x = left + width * (1 - (now - edge.time) / _TIMELINE_DURATION)
                if edge.kind is not PRESS:
                    canvas.draw_bar((previous_x, y - 3, x - previous_x, 7), _HELD_COLOR)
                color = {PRESS: ACTIVE_COLOR, CANCEL: WARNING}.get(edge.kind, DIM)
                canvas.draw_bar((x - 2 * (edge.kind is PRESS), y - 7, 2, 15), color)
                previous_x = x
            if lane_edges[-1].kind is PRESS:
                canvas.draw_bar((previous_x, y - 3, left + width - previous_x, 7), ACTIVE_COLOR)
        for row, (action, slot) in enumerate(self.watch, len(lanes) + 1):
            y = 32 + row * _LINE_HEIGHT
            canvas.draw_text(explain(action, slot), 416, y, 21, WARNING, width=840)


def _draw_slots(canvas: Canvas, runtime: InputRuntime) -> None:
    slots = (*range(runtime.player_count), None)
    lines = [line for slot in slots for line in _list_slot_lines(runtime, slot)]
    if len(lines) > _MAX_LINE_COUNT:
        kept_count = _MAX_LINE_COUNT - 1
        lines[kept_count:] = [_TextLine(0, f"and {len(lines) - kept_count} more lines", DIM)]
    canvas.draw_panel((12, 12, 380, 20 + _LINE_HEIGHT * len(lines)), _PANEL_COLOR)
    for row, (indent, text, color) in enumerate(lines):
        canvas.draw_text(text, 24 + indent, 32 + row * _LINE_HEIGHT, 21, color, width=356 - indent)


def _list_slot_lines(runtime: InputRuntime, slot: int | None) -> list[_TextLine]:
    pads = (pad for pad in runtime.devices.gamepads() if pad.slot == slot)
    names = ["keyboard"] if slot in (runtime.devices.keyboard_slots or (None,)) else []
    names += (f"{pad.name or 'pad'} ({FAMILY_NAMES[pad.family]})" for pad in pads)
    device_lines = [_TextLine(12, name, TEXT) for name in names]
    if slot is None:
        return [_TextLine(0, "No slot", ACCENT), *device_lines] if names else []
    state = runtime.state._slot_states[slot]
    action_lines = []
    for action_id in state.press_times | dict.fromkeys(state.values, 0):
        x, y = state.values.get(action_id, (0, 0))
        color = ACTIVE_COLOR if action_id in state.press_times else DIM
        action_lines.append(_TextLine(12, f"{action_id!r}  {x:+.1f} {y:+.1f}", color))
    if not device_lines and not action_lines:
        return []
    stack = " < ".join(["map", *map(_describe_stack_item, runtime.bindings.stack(slot))])
    return [
        _TextLine(0, f"Slot {slot}", ACCENT),
        *device_lines,
        _TextLine(12, f"stack: {stack}", DIM),
        *action_lines,
    ]


def _describe_stack_item(item: object) -> str:
    if not isinstance(item, Context):
        return type(item).__name__
    return item.name + (" (modal)" if item.modal else "" if item.consume else " (passes)")
