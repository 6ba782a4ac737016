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

    #: What it continues from, where a recording starts or resumes.
    prior_state: PriorState | None
    #: The frame without the holds that the entity had yet to press afresh.
    frame: Frame


@frozen(repr=False)
class Frame:
    """A player's input during one tick. ``Frame()`` is no input at all.

    Gestures and ``held_for`` are not in it: whoever applies frames derives them again. The fields
    are the library's own; read a frame by applying it.

    Args:
        edges: The presses and releases, in order.
        held_ids: The actions that are down.
        values: Each action's clamped vector.
        deltas: Each action's relative motion.
        pointer: The mouse.
        axes: The pads.
        device: The active device.
        markers: What only gestures receive.
        ghost_step: What a ghost reads in its place, if that differs.
    """

    edges: tuple[ActionEdge, ...] = ()
    held_ids: frozenset[ActionId] = frozenset()
    values: Values = field(factory=dict, hash=False)
    deltas: Values = field(factory=dict, hash=False)
    pointer: PointerState = NO_POINTER
    axes: GamepadAxes = NO_AXES
    device: ActiveDevice = NO_DEVICE
    markers: Markers = ()
    ghost_step: GhostStep | None = field(default=None, eq=False)

    def only(self, *actions: Action | type[Enum]) -> Frame:
        """Return the frame without the other actions. The pointer and the raw reads stay.

        Args:
            *actions: The actions to keep, or whole enums of them.
        """
        kept_ids = frozenset(expand_actions(actions))
        return evolve(
            self,
            edges=tuple(edge for edge in self.edges if edge.action_id in kept_ids),
            held_ids=self.held_ids & kept_ids,
            values={each: vector for each, vector in self.values.items() if each in kept_ids},
            deltas={each: vector for each, vector in self.deltas.items() if each in kept_ids},
            markers=tuple(m for m in self.markers if m.action_id in kept_ids or m == STALL_MARKER),
            ghost_step=None,
        )

    def steady(self) -> Frame:
        """Return the next tick if nothing changes, which predicts a peer's late input."""
        pointer = self.pointer.get_steady_state()
        return Frame((), self.held_ids, self.values, {}, pointer, self.axes, self.device)

    def __repr__(self) -> str:
        edges = [f"{edge.kind.name.lower()} {edge.action_id!r}" for edge in self.edges]
        values = {each: tuple(self.values[each]) for each in sorted(self.values, key=repr)}
        return (
            f"Frame(edges={edges}, held={sorted(self.held_ids, key=repr)}, values={values}, "
            f"cursor={tuple(self.pointer.cursor)})"
        )
