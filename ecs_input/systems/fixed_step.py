"""Runs ticks at a fixed rate, whatever the frame rate."""

from math import inf
from typing import Final
from weakref import ref

from ecs_input.controls.duration import SECOND, validate_tick_rate
from ecs_input.controls.validation import validate_number
from ecs_input.controls.warning import issue_warning
from ecs_input.state.clock import LONG_TICK_LENGTH, MAX_TICK_LENGTH
from ecs_input.state.markers import STALL_MARKER
from ecs_input.state.slot_sample import SlotSample
from ecs_input.state.tick_observer import TickObserver
from ecs_input.systems.runtime import InputRuntime, Stage
from ecs_input.systems.stage_processor import find_processor, get_runtime

#: After this many frames of a second or more in a row, their unit is taken to be milliseconds.
_MAX_LONG_FRAME_COUNT: Final = 3
#: How many frames it drives at a rate that is not the platform's, before a warning.
_MAX_MISMATCHED_FRAME_COUNT: Final = 30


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

    A game states its rate once, here or as the platform's ``tick_rate``.

    For example::

        clock, step = pygame.Clock(), FixedStep(60)
        for _ in range(step.advance(clock.tick() / 1000)):
            esper.process()

    Args:
        rate: Ticks per second, from 0.001 to 1,000,000, which a platform with no ``tick_rate``
            takes. With None, it is the current world's ``tick_rate``.
    """

    __slots__ = (
        "__weakref__",
        "_catch_up",
        "_has_set_rate",
        "_is_driving",
        "_last_frame",
        "_long_frame_count",
        "_mismatch_countdown",
        "_pending_ticks",
        "_rate",
    )

    def __init__(self, rate: float | None = None) -> None:
        self._rate = None if rate is None else validate_tick_rate(rate)
        self._pending_ticks = 0.0
        self._catch_up: ref[_CatchUp] | None = None
        #: Whether its count decides the platform's ticks, and so whether it has set their rate.
        self._is_driving, self._has_set_rate = True, False
        #: The platform's tick number at the last call, and the count that the call returned.
        self._last_frame: tuple[int, int] | None = None
        self._long_frame_count = 0
        self._mismatch_countdown: float = _MAX_MISMATCHED_FRAME_COUNT

    @property
    def rate(self) -> float:
        """Ticks per second. Setting it changes the game's speed, as for slow motion."""
        if (rate := self._rate or get_runtime("FixedStep() with no rate").tick_rate) is None:
            raise ValueError("the game has no rate; write FixedStep(60), or install(tick_rate=60)")
        return rate

    @rate.setter
    def rate(self, rate: float) -> None:
        self._rate, self._mismatch_countdown = validate_tick_rate(rate), inf

    def advance(self, seconds: float) -> int:
        """Return how many ticks to run now.

        Args:
            seconds: The length of the last frame, at least 0. At most 0.25 of it counts.
        """
        self._check_unit(seconds := validate_number("seconds", seconds, 0))
        seconds = min(seconds, MAX_TICK_LENGTH / SECOND)
        self._pending_ticks += seconds * self.rate
        tick_count = int(self._pending_ticks + 1e-9)  # 1/49 * 49 is just under 1
        self._pending_ticks -= tick_count
        if self._catch_up and (catch_up := self._catch_up()):
            catch_up.runtime.observers.pop(catch_up, None)
        self._catch_up = None
        if platform := find_processor(Stage.PLATFORM):
            self._share_rate(runtime := platform._runtime, tick_count)
            if seconds * SECOND >= LONG_TICK_LENGTH and tick_count > 1 and runtime.graph:
                catch_up = _CatchUp(runtime, tick_count, seconds * SECOND == MAX_TICK_LENGTH)
                runtime.observers.add(catch_up)
                self._catch_up = ref(catch_up)
        return tick_count

    @property
    def alpha(self) -> float:
        """The elapsed fraction of the next tick, from 0 to below 1, for interpolation."""
        return max(0.0, self._pending_ticks)

    def _check_unit(self, seconds: float) -> None:
        if self._long_frame_count < _MAX_LONG_FRAME_COUNT:
            self._long_frame_count = self._long_frame_count + 1 if seconds >= 1 else 0
            if self._long_frame_count == _MAX_LONG_FRAME_COUNT:
                issue_warning(
                    f"FixedStep.advance takes seconds, and got {seconds:g}; "
                    "write step.advance(clock.tick() / 1000)"
                )

    def _share_rate(self, runtime: InputRuntime, tick_count: int) -> None:
        """Give a real-time platform this rate, unless the game runs one tick a frame regardless."""
        runtime.has_fixed_step, tick = True, runtime.clock.tick
        last_tick, last_count = self._last_frame or (tick, 1)
        self._last_frame = tick, tick_count
        if tick - last_tick == 1 != last_count and not runtime.is_replaying:
            self._is_driving = False  # it steps only a part of the game, such as its physics
        elif tick - last_tick == last_count > 1:
            self._is_driving = True
        if self._is_driving and self._rate and runtime.tick_rate is None:
            self._has_set_rate = True
            runtime.set_tick_rate(self._rate)
        elif self._has_set_rate and not self._is_driving:
            self._has_set_rate = False
            runtime.set_tick_rate(None)
        elif self._rate != runtime.tick_rate and self._rate and self._is_driving:
            self._mismatch_countdown -= tick - last_tick == last_count and not runtime.is_replaying
            if not self._mismatch_countdown:
                self._mismatch_countdown = inf
                issue_warning(
                    f"FixedStep's rate is {self._rate:g} and tick_rate is {runtime.tick_rate:g}, "
                    "so the game's speed is wrong; state it once, and write FixedStep()"
                )
