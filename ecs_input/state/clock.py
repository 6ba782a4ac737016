"""Tick time, in integer nanoseconds."""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter_ns
from typing import Final, NamedTuple

from ecs_input.controls.duration import SECOND, validate_tick_rate
from ecs_input.controls.mistakes import MistakeLog

#: Before any other. A replay or a saved game can bring presses from before the time 0.
EARLIEST_TIME: Final = -(2**62)
#: Real time is capped at this length. A tick that hits the cap is a *stall*.
MAX_TICK_LENGTH: Final = SECOND // 4
#: A real-time tick of this length is too coarse to tell when its edges happened.
LONG_TICK_LENGTH: Final = SECOND // 10
STALL_HISTORY_LENGTH: Final = 8
#: How many of the latest ticks can be resimulated with their original lengths.
_LENGTH_HISTORY_SIZE: Final = 16384
_NANOSECONDS_PER_KILOSECOND: Final = 1000 * SECOND


def get_tick_length(tick: int, millihertz: int) -> int:
    """Return the nanoseconds of tick number ``tick`` at a fixed rate. They sum with no drift."""
    end = tick * _NANOSECONDS_PER_KILOSECOND
    return end // millihertz - (end - _NANOSECONDS_PER_KILOSECOND) // millihertz


def convert_to_millihertz(tick_rate: float | None) -> int:
    return 0 if tick_rate is None else round(validate_tick_rate(tick_rate) * 1000)


class ClockSnapshot(NamedTuple):
    tick: int
    now: int
    dt: int
    stall_times: tuple[int, ...]
    next_dt: int


class Clock:
    """Counts ticks and their time. Every state of one platform shares it."""

    def __init__(self, tick_rate: float | None = None, *, advances: bool = False) -> None:
        """Create a clock. Unless it ``advances``, it only holds a time for a detached state."""
        history_size = _LENGTH_HISTORY_SIZE if advances else 0
        self.set_rate(tick_rate)
        self.tick = self.now = self.dt = 0
        #: The length of the next tick if a replay or the game dictates it, and otherwise 0.
        self.next_dt = 0
        #: False while ticks are being resimulated.
        self.is_live = True
        #: The first exception of the game's gestures or frames, to raise once this tick is made.
        self.error: Exception | None = None
        self.mistakes = MistakeLog()
        #: The end times of the latest stalls.
        self.stall_times: tuple[int, ...] = ()
        #: The length of each recent tick by its number, and the last number before a restore.
        self._lengths = array("q", [0]) * history_size
        self._latest_tick = 0
        #: Whether ``next_dt`` comes from a snapshot, and so belongs to a tick that is repeated.
        self._is_length_restored = False

    def set_rate(self, tick_rate: float | None) -> None:
        """Set the ticks per second from the next tick on; None follows real time."""
        self.millihertz = convert_to_millihertz(tick_rate)
        self._last_real_time = perf_counter_ns()

    def advance_tick(self) -> None:
        self.tick = tick = self.tick + 1
        if self.next_dt:
            dt, self.next_dt = self.next_dt, 0
            if self.is_live:
                self._last_real_time = perf_counter_ns()
        elif not self.is_live:
            dt = self._get_original_length()
        elif self.millihertz:
            dt = get_tick_length(tick, self.millihertz)
        else:
            real_time = perf_counter_ns()
            dt = real_time - self._last_real_time or 1
            self._last_real_time = real_time
            dt = dt if dt < MAX_TICK_LENGTH else MAX_TICK_LENGTH
        self.dt = self._lengths[tick % _LENGTH_HISTORY_SIZE] = dt
        self.now += dt
        if dt == MAX_TICK_LENGTH and self.is_long_tick:
            self.stall_times = (*self.stall_times[1 - STALL_HISTORY_LENGTH :], self.now)

    @property
    def is_long_tick(self) -> bool:
        """Whether the current tick is long, and not because the fixed rate is low."""
        return self.dt >= LONG_TICK_LENGTH and not self._has_fixed_length

    @property
    def _has_fixed_length(self) -> bool:
        return bool(self.millihertz) and self.dt == get_tick_length(self.tick, self.millihertz)

    def get_nominal_seconds(self) -> float:
        """Return the tick's length, without the nanosecond by which a fixed rate's varies."""
        return 1000 / self.millihertz if self._has_fixed_length else self.dt / SECOND

    def get_age(self, time: int) -> int:
        """Return the nanoseconds since ``time``, without stalls."""
        return self.now - time - MAX_TICK_LENGTH * sum(end > time for end in self.stall_times)

    def create_snapshot(self) -> ClockSnapshot:
        return ClockSnapshot(self.tick, self.now, self.dt, self.stall_times, self.next_dt)

    def restore_snapshot(self, snapshot: ClockSnapshot) -> None:
        self._latest_tick = max(self._latest_tick, self.tick)
        self.tick, self.now, self.dt, self.stall_times, next_dt = snapshot
        if self._is_length_restored or not self.next_dt:
            self.next_dt, self._is_length_restored = next_dt, True

    def set_next_length(self, nanoseconds: int) -> None:
        self.next_dt, self._is_length_restored = nanoseconds, False

    @contextmanager
    def resimulate_ticks(self) -> Iterator[None]:
        """Repeat ticks. A length that was set for the next live tick waits for that."""
        was_live, self.is_live = self.is_live, False
        pending_length = 0 if self._is_length_restored else self.next_dt
        self.next_dt -= pending_length
        try:
            yield
        finally:
            self.is_live = was_live
            if pending_length and (self._is_length_restored or not self.next_dt):
                self.set_next_length(pending_length)

    def set_tick(self, tick: int) -> None:
        """Continue from tick number ``tick``, with no change of time."""
        self.tick = self._latest_tick = tick

    def _get_original_length(self) -> int:
        """Return the length that the current tick had, or for a new one the likeliest length."""
        is_known = 0 <= self._latest_tick - self.tick < _LENGTH_HISTORY_SIZE
        if is_known and (length := self._lengths[self.tick % _LENGTH_HISTORY_SIZE]):
            return length
        if self.millihertz:
            return get_tick_length(self.tick, self.millihertz)
        return self.dt or SECOND // 60
