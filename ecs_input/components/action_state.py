"""An entity's own view of input."""

from collections.abc import Iterable

from ecs_input.components.bases import ExactComponent
from ecs_input.components.owner_link import EMPTY_STATE, ActionSnapshot, OwnerLink
from ecs_input.controls.validation import validate_type
from ecs_input.state.frame import Frame
from ecs_input.state.frame_queue import FramePosition, add_pending_frame
from ecs_input.state.reader import Reader
from ecs_input.state.writer import ActionWriter


class ActionState(Reader, ActionWriter, ExactComponent):
    """Reads like ``InputState`` for the entity's owner, and code can drive it as one more source.

    With ``Owner(None)`` that makes a bot. A change of owner clears the input from code.

    For example::

        esper.create_entity(pygame.FRect(0, 0, 40, 40), ActionState())
        for _, (box, controls) in esper.get_components(pygame.FRect, ActionState):
            box.move_ip(controls.direction(Act.MOVE) * 4)
    """

    __slots__ = ("_link", "_write_target")

    def __init__(self) -> None:
        super().__init__(EMPTY_STATE)
        self._write_target = self._link = OwnerLink(self)

    def apply(self, frame: Frame) -> None:
        """Have the next tick read exactly ``frame``, in place of all other input.

        Several frames before one tick are combined, so that no edge is lost.
        """
        validate_type("frame", frame, Frame)
        merger = self._link.begin_frames()
        merger.pending_frame = add_pending_frame(merger.pending_frame, frame)

    def play(self, frames: Iterable[Frame]) -> None:
        """Apply one of ``frames`` in each tick, as a ghost, until they end or the owner changes."""
        validated_frames = (validate_type("frame", frame, Frame) for frame in frames)
        self._link.begin_frames().frame_position = FramePosition(validated_frames)

    @property
    def playing(self) -> bool:
        """True from ``play`` until the tick that finds no frame left."""
        merger = self._link.merger
        return merger is not None and merger.frame_position is not None

    def snapshot(self) -> ActionSnapshot:
        """Return what this state reads, with its gestures, its buffer and the input from code."""
        return self._link.create_snapshot()

    def restore(self, snapshot: ActionSnapshot) -> None:
        """Read as at ``snapshot``, with the same ages. ``InputState.restore`` includes this."""
        self._link.restore_snapshot(validate_type("snapshot", snapshot, ActionSnapshot))
        self._link.own_snapshot = snapshot

    def __getstate__(self) -> ActionSnapshot:
        return self.snapshot()

    def __setstate__(self, snapshot: ActionSnapshot) -> None:
        ActionState.__init__(self)
        self.restore(snapshot)

    def __repr__(self) -> str:
        return f"ActionState(held={sorted(self._tick_state.press_times, key=repr)})"
