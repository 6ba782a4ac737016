"""The frames that a slot or entity has yet to read."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Final, NamedTuple, Self

from attrs import evolve

from ecs_input.controls.action_edge import FIRST_ORDER, LAST_ORDER
from ecs_input.state.accumulator import sum_values
from ecs_input.state.edges import MAX_MARKER_COUNT, reconcile_edges, trim_edges
from ecs_input.state.frame import Frame

_MAX_PICKLED_FRAMES: Final = 250_000


class PendingFrame(NamedTuple):
    """What the next tick reads in place of other input."""

    #: None is no change at all.
    frame: Frame | None
    #: Whether it came from a restore or a replay, so that an applied frame replaces it.
    is_replaceable: bool


def add_pending_frame(pending: PendingFrame | None, frame: Frame) -> PendingFrame:
    if pending is None or pending.frame is None or pending.is_replaceable:
        return PendingFrame(frame, False)
    return PendingFrame(_combine_frames(pending.frame, frame), False)


def make_replaceable(pending: PendingFrame | None) -> PendingFrame | None:
    return None if pending is None else PendingFrame(pending.frame, True)


class FramePosition:
    """An immutable position in a sequence of frames, which is read on demand and only once."""

    def __init__(self, frames: Iterator[Frame]) -> None:
        self._frames = frames
        self._result: tuple[Frame, FramePosition] | None = None

    def read_frame(self) -> tuple[Frame, FramePosition] | None:
        """Return the frame here and the next position, or None at the end."""
        if self._result is None and (frame := next(self._frames, None)) is not None:
            self._result = frame, FramePosition(self._frames)
        return self._result

    def __iter__(self) -> Iterator[Frame]:
        position = self
        while result := position.read_frame():
            frame, position = result
            yield frame

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        frames = list(islice(self, _MAX_PICKLED_FRAMES + 1))
        if len(frames) > _MAX_PICKLED_FRAMES:
            raise ValueError(
                f"a ghost with more than {_MAX_PICKLED_FRAMES:,} frames left cannot be pickled; "
                "give play() fewer, or call play([]) first"
            )
        return _create_position, (frames,)


def _create_position(frames: Sequence[Frame]) -> FramePosition:
    return FramePosition(iter(frames))


def _combine_frames(first: Frame, second: Frame) -> Frame:
    """Return one tick that has the edges and motion of both frames, and ends as ``second``."""
    old, new = first._pointer, second._pointer
    edges = reconcile_edges(
        second._edges, first._held_ids, second._held_ids, second._values, second._device, new.cursor
    )
    orders = first._list_orders()
    offset = max(orders) - FIRST_ORDER + 1 if orders else 0
    later_edges = (evolve(edge, order=min(edge.order + offset, LAST_ORDER)) for edge in edges)
    later_markers = (evolve(m, order=min(m.order + offset, LAST_ORDER)) for m in second._markers)
    return evolve(
        second,
        edges=tuple(trim_edges([*first._edges, *later_edges])),
        markers=(*first._markers, *later_markers)[-MAX_MARKER_COUNT:],
        deltas=sum_values((first._deltas, second._deltas), is_clamped=False),
        pointer=new._replace(
            cursor_delta=old.cursor_delta + new.cursor_delta,
            raw_delta=old.raw_delta + new.raw_delta,
            wheel=old.wheel + new.wheel,
            pressed_buttons=old.pressed_buttons | new.pressed_buttons,
            released_buttons=old.released_buttons | new.released_buttons,
        ),
    )
