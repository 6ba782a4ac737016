"""The interface of a gesture."""

from collections.abc import Container, Mapping, Sequence
from typing import Any, ClassVar, Final, NamedTuple

from attrs import define

from ecs_input.controls.action_edge import ActionEdge, EdgeKind
from ecs_input.controls.actions import Action, ActionId, get_action_id
from ecs_input.controls.duration import SECOND, TIME_TOLERANCE
from ecs_input.controls.vec2 import ZERO, Vec2

# The extra half nanosecond absorbs the rounding error of floats.
_TOLERANCE_SECONDS: Final = (TIME_TOLERANCE + 0.5) / SECOND


class GestureResult(NamedTuple):
    """What a gesture remembers, and what its derived action does.

    Args:
        state: The state for the next call, or None when the gesture is at rest.
        edges: The derived action's edges, in order. A press while it is down, or a release while
            it is up, is ignored.
        vector: The derived action's vector for these edges and this tick, which is not clamped.
            With None, it is (1, 0) while the action is down.
        target: To drive another gesture's action in place of its own: the index of that gesture
            in the argument of ``adapt_group``.
    """

    state: Any = None
    edges: tuple[EdgeKind, ...] = ()
    vector: Vec2 | None = None
    target: int | None = None


@define(eq=False, weakref_slot=False)
class GestureContext:
    """What a gesture can read during one call. The library creates it.

    Args:
        time: Seconds of tick time since the gesture's state was last None.
        unstalled_time: The same without stalls, for deadlines. Those are ticks at the 250 ms cap,
            ticks of 100 ms or more that bring an edge, and those that catch up after either.
        dt: The length of this tick in seconds.
        is_down: Whether this gesture is holding its derived action down.
        cursor: The cursor at the end of this tick.
        pointer_motion: How far the mouse, a finger or a virtual cursor has moved in this tick.
        is_mirrored: Whether ``set_mirrored`` has swapped left and right.
        values: The vectors behind ``get_vector``.
        held_ids: The actions behind ``is_held``.
    """

    time: float
    unstalled_time: float
    dt: float
    is_down: bool
    cursor: Vec2
    pointer_motion: Vec2
    is_mirrored: bool
    _values: Mapping[ActionId, Vec2]
    _held_ids: Container[ActionId]

    def get_vector(self, action: Action) -> Vec2:
        """Return an action's vector at the end of this tick.

        Args:
            action: One of the gesture's ``source_actions``.
        """
        return self._values.get(get_action_id(action), ZERO)

    def is_held(self, action: Action) -> bool:
        """Return whether an action is down, after the edges that have been handled so far.

        Args:
            action: One of the gesture's ``source_actions``.
        """
        return get_action_id(action) in self._held_ids


class Gesture:
    """The base of every gesture. A subclass sets ``source_actions`` and overrides the handlers.

    One instance serves every slot and entity, so it keeps nothing that changes. Its memory is the
    ``state`` of its results, which goes into snapshots and recordings. A state is built from bools,
    ints, floats, strings, tuples, ``Vec2``, enum members and the types in ``state_types``.
    """

    __slots__ = ()

    #: The actions whose edges the gesture receives.
    source_actions: Sequence[Action]
    #: The NamedTuples and frozen dataclasses or attrs classes that its states contain.
    state_types: ClassVar[tuple[type, ...]] = ()
    #: Whether ``handle_tick`` also runs at rest, while any source's vector is not zero.
    reads_vectors: ClassVar[bool] = False
    #: Whether the derived action stays down with no input, so that ``release`` must end it.
    is_latching: ClassVar[bool] = False
    #: Whether its state is a memory, and not a gesture under way. It then outlasts a pause, and
    #: ``handle_tick`` runs only while the pointer moves or, with ``reads_vectors``, a source does.
    is_persistent: ClassVar[bool] = False

    def handle_edge(self, state: Any, edge: ActionEdge, context: GestureContext) -> GestureResult:
        """Return the result of a source's press or release. By default nothing changes.

        Args:
            state: The state of the previous result; None at first.
            edge: The edge, with its ``action``, ``kind``, ``vector`` and ``cursor``.
            context: The time, and the sources' vectors.
        """
        return GestureResult(state)

    def handle_turn(self, state: Any, vector: Vec2, context: GestureContext) -> GestureResult:
        """Return the result of a button changing the first source's vector while that stays down.

        It runs in order with the edges, so it sees directions that last less than a tick.

        Args:
            state: The state of the previous result.
            vector: The source's vector at that moment.
            context: The time, and the sources' vectors.
        """
        return GestureResult(state)

    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        """Return the result of time passing. It runs after a tick's edges, unless at rest.

        Args:
            state: The state of the previous result.
            context: The time, and the sources' vectors.
        """
        return GestureResult(state)

    @classmethod
    def adapt_group(cls, gestures: Sequence[Gesture | None]) -> Sequence[Gesture | None]:
        """Return the gestures to use in place of some that must agree. It runs at ``install``.

        A gesture can be replaced by None, if another drives its action through ``target``.

        Args:
            gestures: All those with the same first source action, in order of declaration.
        """
        return gestures

    @staticmethod
    def has_reached(elapsed: float, limit: float) -> bool:
        """Return whether a time is at or past a limit, allowing for the rounding of ticks.

        Args:
            elapsed: A time in seconds.
            limit: The limit in seconds.
        """
        return elapsed >= limit - _TOLERANCE_SECONDS

    @staticmethod
    def has_exceeded(elapsed: float, limit: float) -> bool:
        """Return whether a time is past a limit, allowing for the rounding of ticks.

        Args:
            elapsed: A time in seconds.
            limit: The limit in seconds.
        """
        return elapsed > limit + _TOLERANCE_SECONDS


#: The edges of a pulse, which is a press and a release in one tick.
PULSE: Final = (EdgeKind.PRESS, EdgeKind.RELEASE)
