"""The calls with which code drives a slot or an entity, and the input that they leave."""

from collections.abc import Callable, Iterable
from typing import Final, Protocol

from ecs_input.controls.action_edge import FIRST_ORDER, PRESS, RELEASE
from ecs_input.controls.actions import NO_IDS, Action, ActionId, get_action, get_action_id
from ecs_input.controls.analog import RELEASE_RATIO, STICK_THRESHOLD
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.vec2 import UNIT, ZERO, Vec2, clamp, create_tuple, validate_pair
from ecs_input.state.accumulator import Values
from ecs_input.state.edges import EdgeBuffer, EdgeCounter
from ecs_input.state.markers import MarkerKind
from ecs_input.state.merging import CODE_HOLDER, InputPart
from ecs_input.state.raw_state import ORIGIN
from ecs_input.state.tick_state import TickState

_PRESS_LENGTH_SQUARED: Final = STICK_THRESHOLD**2
_RELEASE_LENGTH_SQUARED: Final = (STICK_THRESHOLD * RELEASE_RATIO) ** 2 - 1e-12
#: An entity's edges from code all come first in a tick, so that its listeners go by entity.
ENTITY_COUNTER: Final = EdgeCounter(FIRST_ORDER, step=0)


class CodeInput(EdgeBuffer):
    """The input from code for one slot or entity. Only the tick merges it with other input."""

    __slots__ = ("disabled_ids", "held_ids", "is_mirrored", "pressed_ids", "values")

    def __init__(self, edge_counter: EdgeCounter) -> None:
        super().__init__(edge_counter, ORIGIN)
        self.values: Values = {}
        #: The actions that ``press`` holds down; and those that it or their vectors do.
        self.pressed_ids: frozenset[ActionId] = NO_IDS
        self.held_ids: dict[ActionId, None] = {}
        #: None until it is set, while an entity follows its owner's.
        self.is_mirrored: bool | None = None
        self.disabled_ids = NO_IDS

    def reset_latch(self, action_id: ActionId) -> None:
        self.add_marker(action_id, MarkerKind.LATCH_RESET, ZERO, NO_DEVICE)

    def take_part(self) -> InputPart:
        """Return code's share of the next tick, and consume the edges."""
        edges, markers = self.take_edges()
        return create_tuple(InputPart, (CODE_HOLDER, edges, markers, self.values))

    def copy(self, edge_counter: EdgeCounter = ENTITY_COUNTER) -> CodeInput:
        """Return an independent copy, which is also the snapshot of this input."""
        duplicate = CodeInput(edge_counter)
        duplicate.edges, duplicate.markers = self.edges.copy(), self.markers
        duplicate.values, duplicate.held_ids = self.values.copy(), self.held_ids.copy()
        duplicate.pressed_ids, duplicate.is_mirrored = self.pressed_ids, self.is_mirrored
        duplicate.disabled_ids = self.disabled_ids
        return duplicate


class WriteTarget(Protocol):
    def begin_write(self) -> CodeInput:
        """Return the input from code, and have the next tick read it."""

    @property
    def release_toggles(self) -> Callable[[ActionId | None], None]:
        """Turns off an action that the player's ``HoldMode.TOGGLE`` holds, or with None all."""


class ActionWriter:
    """Input from code. It is read from the next tick on, and until it is changed."""

    __slots__ = ()

    #: The current tick of the slot or entity that is written to.
    _tick_state: TickState
    _write_target: WriteTarget

    def press(self, action: Action) -> None:
        """Hold ``action`` down, as a key would."""
        action_id, code_input = get_action_id(action), self._write_target.begin_write()
        code_input.pressed_ids |= {action_id}
        self.set_vector(action, code_input.values.get(action_id, ZERO))

    def release(self, action: Action) -> None:
        """Undo ``press`` and ``set_vector``. A device that holds the action still does.

        Args:
            action: The action to release. If a ``Toggle`` or the player's hold mode has
                toggled it on, it is turned off.
        """
        action_id, code_input = get_action_id(action), self._write_target.begin_write()
        self._release_input(action, code_input)
        self._write_target.release_toggles(action_id)
        if (graph := self._tick_state.graph) and action_id in graph.latching_ids:
            code_input.reset_latch(action_id)

    def set_vector(self, action: Action, vector: Iterable[float]) -> None:
        """Set an action's vector, as a stick would. From length 0.5 it also holds the action down.

        Args:
            action: The action to set.
            vector: Two finite numbers, which are clamped to ±1.
        """
        try:  # each bot calls this in each tick, so it reads the cached id as a Reader does
            action_id = action if type(action) is int else action.__ecs_input_id__  # type: ignore[union-attr]
        except AttributeError:
            action_id = get_action_id(action)
        try:
            x, y = vector
        except TypeError, ValueError:
            validate_pair("vector", vector)  # which words the error
            raise
        if type(x) is not float or type(y) is not float or not x * x + y * y <= 1.0:
            x, y = map(clamp, validate_pair("vector", (x, y)))
        length_squared = x * x + y * y
        code = self._write_target.begin_write()
        if length_squared:
            code.values[action_id] = value = create_tuple(Vec2, (x + 0.0, y + 0.0))
        elif action_id in code.pressed_ids:
            code.values[action_id] = value = UNIT
        else:
            code.values.pop(action_id, value := ZERO)
        if action_id in code.held_ids:
            if length_squared < _RELEASE_LENGTH_SQUARED and action_id not in code.pressed_ids:
                del code.held_ids[action_id]
                code.add_edge(action_id, RELEASE, value, NO_DEVICE)
        elif length_squared >= _PRESS_LENGTH_SQUARED or action_id in code.pressed_ids:
            code.held_ids[action_id] = None
            code.add_edge(action_id, PRESS, value, NO_DEVICE)

    def set_mirrored(self, is_mirrored: bool) -> None:
        """From the next tick, swap left and right for each ``MotionCommand``, or stop doing so."""
        code_input = self._write_target.begin_write()
        self._tick_state.is_mirrored = code_input.is_mirrored = bool(is_mirrored)

    def disable_action(self, action: Action) -> None:
        """From the next tick, have ``action`` read as at rest, to listeners and gestures too.

        A hold is cancelled. Frames still have the input.
        """
        action_id = get_action_id(action)
        self._write_target.begin_write().disabled_ids |= {action_id}

    def enable_action(self, action: Action) -> None:
        """Undo ``disable_action``. The value returns at once, and a button needs a fresh press."""
        action_id = get_action_id(action)
        self._write_target.begin_write().disabled_ids -= {action_id}

    def release_all(self) -> None:
        """Release everything that code holds, and turn off each toggle that is on."""
        code_input, state = self._write_target.begin_write(), self._tick_state
        for action_id in sorted(code_input.values, key=repr):
            self._release_input(get_action(action_id), code_input)
        self._write_target.release_toggles(None)
        for action_id in state.graph.latching_ids if state.graph else ():
            if action_id in state.press_times:
                code_input.reset_latch(action_id)

    def _release_input(self, action: Action, code_input: CodeInput) -> None:
        code_input.pressed_ids = code_input.pressed_ids - {get_action_id(action)} or NO_IDS
        self.set_vector(action, ZERO)
