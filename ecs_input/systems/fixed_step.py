"""Runs ticks at a fixed rate, whatever the frame rate."""

from weakref import ref

from ecs_input.controls.duration import SECOND, validate_tick_rate
from ecs_input.controls.validation import validate_number
from ecs_input.state.clock import LONG_TICK_LENGTH, MAX_TICK_LENGTH
from ecs_input.state.markers import STALL_MARKER
from ecs_input.state.slot_sample import SlotSample
from ecs_input.state.tick_observer import TickObserver
from ecs_input.systems.runtime import InputRuntime, Stage
from ecs_input.systems.stage_processor import find_processor


class _CatchUp(TickObserver):
    """Marks the ticks after the first of a long frame as a stall, as one long tick would be.

    The first reads all of the frame's input, so the others would age a press that has only just
    happened.
    """

    def __init__(self, runtime: InputRuntime, tick_count: int, is_capped: bool) -> None:
        self.runtime, self._tick_count, self._is_capped = runtime, tick_count, is_capped
        self._samples: list[SlotSample] | None = None

    def _prepare_tick(self) -> None:
        if self._samples is None:
            samples = self.runtime.sample._slot_samples
            self._samples = [s for s in samples if self._is_capped or s.edges or s.markers]
        else:
            for sample in self._samples:
                if sample.tick_state.has_unfinished_gestures:
                    sample.markers = (STALL_MARKER, *sample.markers)
        self._tick_count -= 1
        if not self._tick_count:
            del self.runtime.observers[self]


class FixedStep:
    """Converts uneven frame times to a whole number of ticks at a fixed rate.

    Args:
        rate: Ticks per second, from 0.001 to 1,000,000.
    """

    __slots__ = ("__weakref__", "_catch_up", "_pending_ticks", "rate")

    def __init__(self, rate: float) -> None:
        self.rate = validate_tick_rate(rate)
        self._pending_ticks = 0.0
        self._catch_up: ref[_CatchUp] | None = None

    def advance(self, seconds: float) -> int:
        """Return how many ticks to run now.

        Args:
            seconds: The length of the last frame, at least 0. At most 0.25 of it counts.
        """
        seconds = min(validate_number("seconds", seconds, 0), MAX_TICK_LENGTH / SECOND)
        self._pending_ticks += seconds * self.rate
        tick_count = int(self._pending_ticks + 1e-9)  # 1/49 * 49 is just under 1
        self._pending_ticks -= tick_count
        if self._catch_up and (catch_up := self._catch_up()):
            catch_up.runtime.observers.pop(catch_up, None)
        self._catch_up, is_long = None, seconds * SECOND >= LONG_TICK_LENGTH and tick_count > 1
        if is_long and (platform := find_processor(Stage.PLATFORM)) and platform._runtime.graph:
            catch_up = _CatchUp(platform._runtime, tick_count, seconds * SECOND == MAX_TICK_LENGTH)
            platform._runtime.observers.add(catch_up)
            self._catch_up = ref(catch_up)
        return tick_count

    @property
    def alpha(self) -> float:
        """The elapsed fraction of the next tick, from 0 to below 1, for interpolation."""
        return max(0.0, self._pending_ticks)
