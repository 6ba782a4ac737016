"""Rumble over time."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from math import inf
from typing import Final, NamedTuple

from attrs import field, frozen

from ecs_input.components.pad_outputs import SILENCE, MotorLevels
from ecs_input.controls.duration import validate_duration, validate_tick_rate
from ecs_input.controls.validation import find_closest_match, validate_integer, validate_type

#: The rate in which patterns are measured when the platform has none.
DEFAULT_TICK_RATE: Final = 60.0


@frozen
class VibrationFrame:
    """One step of a pattern.

    Args:
        levels: The motors' levels.
        duration: Seconds, above 0. It rounds to the nearest tick, but never to none.
        label: A name for ``VibrationPlayer.seek``.
    """

    levels: MotorLevels
    duration: float
    label: str = ""

    def __attrs_post_init__(self) -> None:
        validate_type("levels", self.levels, MotorLevels)
        validate_duration("VibrationFrame.duration", self.duration, is_positive=True)


def _validate_frames(frames: Iterable[VibrationFrame]) -> tuple[VibrationFrame, ...]:
    return tuple(validate_type("an item of frames", frame, VibrationFrame) for frame in frames)


@frozen(cache_hash=True)
class VibrationPattern:
    """Rumble over time: ``frames``, in order."""

    frames: tuple[VibrationFrame, ...] = field(converter=_validate_frames)

    def index_of(self, label: str) -> int:
        """Return the index of the first frame with ``label``.

        Raises:
            ValueError: No frame has ``label``.
        """
        labels = [frame.label for frame in self.frames]
        if label not in labels:
            match = find_closest_match(label, filter(None, labels))
            advice = f"did you mean {match!r}?" if match else "give one that label"
            raise ValueError(f"no frame is labelled {label!r}; {advice}")
        return labels.index(label)


@frozen
class PlaybackMode:
    """When a pattern ends. Make one with the four class methods.

    Args:
        loops: How many times it plays, or None for no limit.
        seconds: How long it plays, or None to go by ``loops``.
    """

    loops: int | None = 1
    seconds: float | None = None

    def __attrs_post_init__(self) -> None:
        if self.loops is not None:
            validate_integer("loops", self.loops, 0)
        if self.seconds is not None:
            validate_duration("the duration", self.seconds)

    @classmethod
    def single(cls) -> PlaybackMode:
        """Return the mode that plays once."""
        return cls()

    @classmethod
    def loop_n_times(cls, n: int) -> PlaybackMode:
        """Return the mode that plays several times.

        Args:
            n: The number of times, at least 0.
        """
        return cls(validate_integer("n", n, 0))

    @classmethod
    def loop_indefinitely(cls) -> PlaybackMode:
        """Return the mode that never ends."""
        return cls(None)

    @classmethod
    def play_for_duration(cls, seconds: float) -> PlaybackMode:
        """Return the mode that loops for a time.

        Args:
            seconds: The time, at least 0.
        """
        return cls(None, validate_duration("the duration", seconds))


SINGLE: Final = PlaybackMode()


class VibrationState(NamedTuple):
    """A pattern at one tick.

    Args:
        levels: The motors' levels.
        finished: Whether the pattern has ended, in which case ``levels`` is silence.
    """

    levels: MotorLevels
    finished: bool


class VibrationSchedule(NamedTuple):
    """A pattern and a mode, in ticks."""

    levels: list[MotorLevels]
    #: The tick at which each frame ends, and the one at which playback does.
    frame_ends: list[int]
    end_tick: float

    def get_levels(self, elapsed_ticks: float) -> MotorLevels:
        return SILENCE if elapsed_ticks >= self.end_tick else self.find_frame(elapsed_ticks)[0]

    def find_frame(self, elapsed_ticks: float) -> tuple[MotorLevels, int]:
        """Return the levels of the frame at ``elapsed_ticks``, and the tick at which it ends."""
        offset = elapsed_ticks % self.frame_ends[-1]
        index = bisect_right(self.frame_ends, offset)
        return self.levels[index], round(elapsed_ticks - offset) + self.frame_ends[index]


def _convert_to_ticks(seconds: float, tick_rate: float) -> int:
    return max(1, int(seconds * tick_rate + 0.5)) if seconds else 0


@lru_cache(maxsize=256)
def create_schedule(
    pattern: VibrationPattern, mode: PlaybackMode, tick_rate: float | None
) -> VibrationSchedule:
    frames = pattern.frames
    validate_type("mode", mode, PlaybackMode)
    tick_rate = DEFAULT_TICK_RATE if tick_rate is None else validate_tick_rate(tick_rate)
    frame_ends = list(accumulate(_convert_to_ticks(frame.duration, tick_rate) for frame in frames))
    end_tick: float = 0
    if frame_ends and mode.seconds is not None:
        end_tick = _convert_to_ticks(mode.seconds, tick_rate)
    elif frame_ends:
        end_tick = inf if mode.loops is None else mode.loops * frame_ends[-1]
    return VibrationSchedule([frame.levels for frame in frames], frame_ends, end_tick)


def sample_vibration(
    pattern: VibrationPattern,
    elapsed_ticks: int,
    tick_rate: float | None = None,
    mode: PlaybackMode = SINGLE,
) -> VibrationState:
    """Return a pattern's state at one tick.

    Args:
        pattern: The pattern.
        elapsed_ticks: The ticks since its start, at least 0.
        tick_rate: Ticks per second; None means 60.
        mode: When the pattern ends.
    """
    schedule = create_schedule(validate_type("pattern", pattern, VibrationPattern), mode, tick_rate)
    elapsed_ticks = validate_integer("elapsed_ticks", elapsed_ticks, 0)
    return VibrationState(schedule.get_levels(elapsed_ticks), elapsed_ticks >= schedule.end_tick)
