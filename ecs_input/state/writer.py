"""The four calls with which code drives a slot or an entity."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple, Protocol

from ecs_input.controls.action_edge import PRESS, RELEASE, ActionEdge, EdgeKind
from ecs_input.controls.actions import Action, ActionId, get_action_id
from ecs_input.controls.analog import RELEASE_RATIO, STICK_THRESHOLD
from ecs_input.controls.gamepad import NO_DEVICE
from ecs_input.controls.vec2 import ZERO, clamp, validate_pair
from ecs_input.state.accumulator import ActionAccumulator, Pair, ValueContributor
from ecs_input.state.edges import LATCH_RESET_VECTOR
from ecs_input.state.tick_state import TickState

_PRESS_LENGTH_SQUARED: Final = STICK_THRESHOLD**2
_RELEASE_LENGTH_SQUARED: Final = (STICK_THRESHOLD * RELEASE_RATIO) ** 2 - 1e-12
_PRESS_VECTOR: Final = (1.0, 0.0)


class InjectedAction(ValueContributor):
    """What code has set for one action."""

    __slots__ = ("is_down", "is_pressed", "vector")

    def __init__(self, accumulator: ActionAccumulator, action_id: ActionId) -> None:
        super().__init__(accumulator, action_id, is_digital=False)
        #: Whether ``press`` was called, and whether that or ``vector`` holds the action down.
        self.is_pressed = self.is_down = False
        self.vector: Pair = ZERO

    @property
    def is_active(self) -> bool:
        return self.is_pressed or any(self.vector)


class InjectedActionSnapshot(NamedTuple):
    action_id: ActionId
    is_pressed: bool
    is_down: bool
    vector: Pair


class InjectedSnapshot(NamedTuple):
    """The input from code that is in force, and its edges that no tick has read."""

    actions: Sequence[InjectedActionSnapshot] = ()
    edges: Sequence[ActionEdge] = ()
    is_mirrored: bool | None = None


class InjectedInput(dict[ActionId, InjectedAction]):
    """The input from code for one accumulator, by action."""

    __slots__ = ("accumulator", "is_mirrored")

    def __init__(self, accumulator: ActionAccumulator) -> None:
        self.accumulator = accumulator
        #: None until it is set, while an entity follows its owner's.
        self.is_mirrored: bool | None = None

    def __missing__(self, action_id: ActionId) -> InjectedAction:
        self[action_id] = injected = InjectedAction(self.accumulator, action_id)
        return injected

    def set_input(self, injected: InjectedAction, is_pressed: bool, x: float, y: float) -> None:
        """Set whether ``injected`` is pressed, and its vector, which is clamped to ±1."""
        length_squared = x * x + y * y
        if length_squared > 1.0:
            x, y = clamp(x), clamp(y)
        injected.is_pressed = is_pressed
        injected.vector = vector = x, y
        if length_squared == 0.0:
            self.accumulator.set_contribution(injected, _PRESS_VECTOR if is_pressed else None)
        else:
            self.accumulator.set_contribution(injected, vector)
        if injected.is_down:
            if length_squared < _RELEASE_LENGTH_SQUARED and not is_pressed:
                injected.is_down = False
                self.accumulator.set_pressed(injected, RELEASE, NO_DEVICE)
        elif length_squared >= _PRESS_LENGTH_SQUARED or is_pressed:
            injected.is_down = True
            self.accumulator.set_pressed(injected, PRESS, NO_DEVICE)

    def reset_latch(self, action_id: ActionId) -> None:
        """End the latching gesture that derives ``action_id``."""
        is_held = action_id in self.accumulator.holders
        kinds: tuple[EdgeKind, ...] = (RELEASE, PRESS) if is_held else (PRESS, RELEASE)
        for kind in kinds:
            self.accumulator.add_edge(action_id, kind, LATCH_RESET_VECTOR, NO_DEVICE)

    def create_snapshot(self) -> InjectedSnapshot:
        actions = [
            InjectedActionSnapshot(action_id, each.is_pressed, each.is_down, each.vector)
            for action_id, each in self.items()
            if each.is_active
        ]
        edges = [edge for edge in self.accumulator.edges if edge.device == NO_DEVICE]
        return InjectedSnapshot(actions, edges, self.is_mirrored)

    def restore_snapshot(self, snapshot: InjectedSnapshot) -> None:
        """Replace the input from code, and add no edges but those of ``snapshot``."""
        accumulator, edge_count = self.accumulator, self.accumulator.edge_counter.count
        device_edges = [edge for edge in accumulator.edges if edge.device != NO_DEVICE]
        for injected in self.values():
            self.set_input(injected, False, *ZERO)
        self.clear()
        self.is_mirrored = snapshot.is_mirrored
        for action_id, is_pressed, is_down, vector in snapshot.actions:
            self.set_input(self[action_id], is_down, *ZERO)
            self.set_input(self[action_id], is_pressed, *vector)
        accumulator.edges = [*snapshot.edges, *device_edges]
        accumulator.edge_counter.count = edge_count


class WriteTarget(Protocol):
    def begin_write(self) -> InjectedInput:
        """Return the record of the input from code, and have the next tick read it."""


class ActionWriter:
    """Input from code. It is read from the next tick on, and until it is changed."""

    __slots__ = ()

    #: The current tick of the slot or entity that is written to.
    tick_state: TickState
    write_target: WriteTarget

    def press(self, action: Action) -> None:
        """Hold an action down, as a key would.

        Args:
            action: The action to press.
        """
        action_id, injected_input = get_action_id(action), self.write_target.begin_write()
        injected = injected_input[action_id]
        injected_input.set_input(injected, True, *injected.vector)

    def release(self, action: Action) -> None:
        """Undo ``press`` and ``set_vector``. A device that holds the action still does.

        Args:
            action: The action to release. If a ``Toggle`` derives it, the toggle is turned off.
        """
        action_id, injected_input = get_action_id(action), self.write_target.begin_write()
        injected_input.set_input(injected_input[action_id], False, *ZERO)
        if (graph := self.tick_state.graph) and action_id in graph.latching_ids:
            injected_input.reset_latch(action_id)

    def set_vector(self, action: Action, vector: Iterable[float]) -> None:
        """Set an action's vector, as a stick would. From length 0.5 it also holds the action down.

        Args:
            action: The action to set.
            vector: Two finite numbers, which are clamped to ±1.
        """
        action_id = get_action_id(action)
        x, y = validate_pair("vector", vector)
        injected_input = self.write_target.begin_write()
        injected = injected_input[action_id]
        injected_input.set_input(injected, injected.is_pressed, x, y)

    def set_mirrored(self, is_mirrored: bool) -> None:
        """Swap left and right for each ``MotionCommand``, as for a fighter who faces left.

        Args:
            is_mirrored: Whether they are swapped from the next tick on.
        """
        injected_input = self.write_target.begin_write()
        self.tick_state.is_mirrored = injected_input.is_mirrored = bool(is_mirrored)

    def release_all(self) -> None:
        """Release everything that code holds, and turn off each ``Toggle`` that is on."""
        injected_input, state = self.write_target.begin_write(), self.tick_state
        for injected in sorted(injected_input.values(), key=lambda each: repr(each.action_id)):
            injected_input.set_input(injected, False, *ZERO)
        for action_id in state.graph.latching_ids if state.graph else ():
            if action_id in state.press_times:
                injected_input.reset_latch(action_id)
