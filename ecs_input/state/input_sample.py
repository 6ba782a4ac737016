"""The input that has arrived since the last tick."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ecs_input.controls.action_edge import ActionEdge, get_order
from ecs_input.controls.duration import convert_to_nanoseconds
from ecs_input.controls.slots import validate_slot
from ecs_input.controls.validation import mark_resource, validate_type
from ecs_input.state.clock import Clock
from ecs_input.state.edges import EdgeBuffer, EdgeCounter
from ecs_input.state.frame import Frame
from ecs_input.state.markers import Marker
from ecs_input.state.slot_sample import SlotSample, SlotSnapshot
from ecs_input.state.tick_state import TickState
from ecs_input.state.writer import ActionWriter


class SampleSnapshot(NamedTuple):
    slots: list[SlotSnapshot]
    edge_count: int


class PlayerSample(ActionWriter):
    """Drives one whole slot from code, as one more device would. Get it from ``InputSample``."""

    __slots__ = ("__weakref__", "_tick_state", "_write_target")

    def __init__(self, sample: SlotSample) -> None:
        self._write_target: SlotSample = sample
        self._tick_state = sample.tick_state

    def apply(self, frame: Frame) -> None:
        """Have the next tick read exactly ``frame``, in place of the slot's live input.

        Several frames before one tick are combined, so that no edge is lost.
        """
        self._write_target.apply_frame(validate_type("frame", frame, Frame))


@mark_resource
class InputSample:
    """The input that the next tick will read. Get it with ``resource(InputSample)``."""

    __slots__ = (
        "__weakref__",
        "_clock",
        "_code_counter",
        "_dirty_samples",
        "_edge_counter",
        "_players",
        "_slot_samples",
    )

    def __init__(self, clock: Clock, tick_states: Sequence[TickState]) -> None:
        self._clock = clock
        #: What numbers the edges of devices, and those of code. They differ during resimulation.
        self._edge_counter = self._code_counter = EdgeCounter()
        #: The samples that the next tick must commit, in order of slot.
        self._dirty_samples: list[SlotSample] = []
        self._slot_samples = [
            SlotSample(each, self._edge_counter, self._dirty_samples) for each in tick_states
        ]
        self._players = list(map(PlayerSample, self._slot_samples))

    def player(self, slot: int = 0) -> PlayerSample:
        """Return the calls that write to ``slot``."""
        return self._players[validate_slot(slot, len(self._players))]

    def apply_dt(self, seconds: float) -> None:
        """Set the length of the next tick, as for a frame that a peer made in real time.

        Args:
            seconds: The length, above 0.
        """
        self._clock.set_next_length(convert_to_nanoseconds("seconds", seconds, is_positive=True))

    @contextmanager
    def _suspend_device_input(self) -> Iterator[None]:
        """Keep the devices' input for the next live tick, and let code's input change meanwhile."""
        if self._code_counter is not self._edge_counter:
            yield
            return
        self._set_code_counter(counter := EdgeCounter(self._count_code_edges()))
        try:
            yield
        finally:
            self._set_code_counter(self._edge_counter)
            # What code wrote for the next tick comes first, as it does when nothing is run again.
            for item in sorted(_list_edges_and_markers(self._slot_samples), key=get_order):
                counter.count = item.order = counter.count + 1
            self._edge_counter.count = counter.count

    def _create_snapshot(self) -> SampleSnapshot:
        """Return the input from code. Only ``InputState`` calls this."""
        slots = [sample.create_snapshot() for sample in self._slot_samples]
        is_suspended = self._code_counter is not self._edge_counter
        return SampleSnapshot(
            slots, self._code_counter.count if is_suspended else self._count_code_edges()
        )

    def _restore_snapshot(self, snapshot: SampleSnapshot) -> None:
        """Replace the input from code. Only ``InputState`` calls this."""
        with self._suspend_device_input():
            self._code_counter.count = snapshot.edge_count
            for sample, saved in zip(self._slot_samples, snapshot.slots, strict=True):
                sample.restore_snapshot(saved)

    def _set_code_counter(self, counter: EdgeCounter) -> None:
        self._code_counter = counter
        for sample in self._slot_samples:
            sample.code_input.edge_counter = counter

    def _count_code_edges(self) -> int:
        """Return the last order that code has used since the tick, counting its pushed events."""
        code_items = _list_edges_and_markers(sample.code_input for sample in self._slot_samples)
        device_count = len(_list_edges_and_markers(self._slot_samples))
        return max([self._edge_counter.count - device_count, *map(get_order, code_items)])


def _list_edges_and_markers(buffers: Iterable[EdgeBuffer]) -> list[ActionEdge | Marker]:
    items: list[ActionEdge | Marker] = []
    for buffer in buffers:
        items += *buffer.edges, *buffer.markers
    return items
