"""One tick of one player, as a value."""

from enum import Enum
from typing import Any, NamedTuple, Protocol

from attrs import evolve, field, frozen

from ecs_input.controls.action_edge import ActionEdge
from ecs_input.controls.actions import Action, ActionId, expand_actions
from ecs_input.controls.gamepad import NO_DEVICE, ActiveDevice
from ecs_input.state.accumulator import Values
from ecs_input.state.markers import STALL_MARKER, Markers
from ecs_input.state.raw_state import NO_AXES, NO_POINTER, GamepadAxes, PointerState


class DecodeError(ValueError):
    """Bytes that are not a frame or recording which this program can read."""


def create_corruption_error(subject: object, error: Exception) -> DecodeError:
    cause = f"unknown or missing {error}" if isinstance(error, KeyError) else str(error)
    corruption_error = DecodeError(f"{subject} is corrupt ({cause[:200]}); get a fresh copy")
    corruption_error.__cause__ = error
    return corruption_error


class PriorState(Protocol):
    """The holds and gestures that a recorded player had just before a frame."""

    def create_snapshot(self, now: int, graph: Any) -> Any:
        """Return them as a ``TickSnapshot`` at the time ``now``."""


class GhostStep(NamedTuple):
    """What a ghost does for a recorded frame, where the player's entity differed from its slot."""

    #: What it continues from, where a recording starts.
    prior_state: PriorState | None
    #: The frame without the holds that the entity had yet to press afresh.
    frame: Frame
    #: Whether the entity's world was entered again, which cancelled all but its latches.
    is_returning: bool = False


@frozen(repr=False)
class Frame:
    """A player's input during one tick. ``Frame()`` is no input at all.

    Gestures and ``held_for`` are not in it: whoever applies frames derives them again. Read a
    frame by applying it.
    """

    _edges: tuple[ActionEdge, ...] = ()
    _held_ids: frozenset[ActionId] = frozenset()
    #: Each action's clamped vector, and its relative motion.
    _values: Values = field(factory=dict, hash=False)
    _deltas: Values = field(factory=dict, hash=False)
    _pointer: PointerState = NO_POINTER
    _axes: GamepadAxes = NO_AXES
    _device: ActiveDevice = NO_DEVICE
    _markers: Markers = ()
    #: What a ghost reads in its place, if that differs.
    _ghost_step: GhostStep | None = field(default=None, eq=False)
    #: The part of ``_deltas`` that rows with a rate add, and will add again in the next tick.
    _rated_deltas: Values = field(factory=dict, eq=False)

    def only(self, *actions: Action | type[Enum]) -> Frame:
        """Return the frame without the other actions. The pointer and the raw reads stay.

        Args:
            *actions: The actions to keep, or whole enums of them.
        """
        kept_ids = frozenset(expand_actions(actions))
        return evolve(
            self,
            edges=tuple(edge for edge in self._edges if edge.action_id in kept_ids),
            held_ids=self._held_ids & kept_ids,
            values={each: vector for each, vector in self._values.items() if each in kept_ids},
            deltas={each: vector for each, vector in self._deltas.items() if each in kept_ids},
            markers=tuple(m for m in self._markers if m.action_id in kept_ids or m == STALL_MARKER),
            ghost_step=None,
            rated_deltas={a: vector for a, vector in self._rated_deltas.items() if a in kept_ids},
        )

    def steady(self) -> Frame:
        """Return the next tick if nothing changes, which predicts a peer's late input."""
        frame, deltas = self._without_motion(), self._rated_deltas
        return evolve(frame, deltas=deltas, rated_deltas=deltas) if deltas else frame

    def _list_orders(self) -> list[int]:
        return [edge.order for edge in self._edges] + [marker.order for marker in self._markers]

    def _without_motion(self) -> Frame:
        """Return what a recording means by a tick with no frame."""
        pointer = self._pointer.get_steady_state()
        return Frame((), self._held_ids, self._values, {}, pointer, self._axes, self._device)

    def __repr__(self) -> str:
        edges = [f"{edge.kind.name.lower()} {edge.action_id!r}" for edge in self._edges]
        values = {each: tuple(self._values[each]) for each in sorted(self._values, key=repr)}
        return (
            f"Frame(edges={edges}, held={sorted(self._held_ids, key=repr)}, values={values}, "
            f"cursor={tuple(self._pointer.cursor)})"
        )
