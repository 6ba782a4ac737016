"""A position in a vibration pattern."""

from ecs_input.components.bases import ExactComponent
from ecs_input.components.pad_outputs import SILENCE, MotorLevels
from ecs_input.components.vibration_pattern import (
    DEFAULT_TICK_RATE,
    SINGLE,
    PlaybackMode,
    VibrationPattern,
    create_schedule,
)
from ecs_input.controls.validation import validate_integer, validate_type


class VibrationPlayer(ExactComponent):
    """Plays a pattern. On an entity it is advanced for you, and its owner's pads rumble.

    For example::

        thud = VibrationPattern([VibrationFrame(MotorLevels(low=255), 0.1)])
        esper.create_entity(VibrationPlayer(thud))

    Args:
        pattern: The pattern.
        mode: When it ends.
        tick_rate: Ticks per second, for a player that you advance yourself; None means 60.
    """

    __slots__ = (
        "__weakref__",
        "_elapsed_ticks",
        "_frame_end",
        "_is_playing",
        "_is_running",
        "_mode",
        "_pass_id",
        "_pattern",
        "_played_levels",
        "_schedule",
        "_tick_rate",
    )

    def __init__(
        self, pattern: VibrationPattern, mode: PlaybackMode = SINGLE, tick_rate: float | None = None
    ) -> None:
        self._elapsed_ticks: float = 0
        self._is_playing = True
        #: The last pass that advanced it; that pass's levels; and the tick at which those end.
        self._pass_id: object = None
        self._played_levels, self._frame_end = SILENCE, 0
        #: Whether it is playing and not finished, so that a tick must advance it.
        self._is_running = True
        self._set_schedule(pattern, mode, tick_rate)

    @property
    def pattern(self) -> VibrationPattern:
        """The pattern. Replacing it keeps the position."""
        return self._pattern

    @pattern.setter
    def pattern(self, pattern: VibrationPattern) -> None:
        self._set_schedule(pattern, self._mode, self._tick_rate)

    @property
    def mode(self) -> PlaybackMode:
        """When the pattern ends."""
        return self._mode

    @mode.setter
    def mode(self, mode: PlaybackMode) -> None:
        self._set_schedule(self._pattern, mode, self._tick_rate)

    @property
    def tick_rate(self) -> float | None:
        """Ticks per second. On an entity, it follows the platform's."""
        return self._tick_rate

    @tick_rate.setter
    def tick_rate(self, tick_rate: float | None) -> None:
        old_ends = self._schedule.frame_ends
        self._set_schedule(self._pattern, self._mode, tick_rate)
        new_ends = self._schedule.frame_ends
        # The position in the pattern is kept, and exactly so at the start of a frame.
        if self._elapsed_ticks in old_ends:
            self._set_position(new_ends[old_ends.index(int(self._elapsed_ticks))])
        elif old_ends:
            self._set_position(self._elapsed_ticks * new_ends[-1] / old_ends[-1])

    @property
    def playing(self) -> bool:
        """False while it is paused or stopped."""
        return self._is_playing

    @playing.setter
    def playing(self, is_playing: bool) -> None:
        self._is_playing = bool(is_playing)
        self._set_position(self._elapsed_ticks)

    @property
    def levels(self) -> MotorLevels:
        """The current frame's levels. Finished, paused or stopped is silence."""
        return self._schedule.get_levels(self._elapsed_ticks) if self._is_playing else SILENCE

    @property
    def finished(self) -> bool:
        """Whether the pattern has ended."""
        return self._elapsed_ticks >= self._schedule.end_tick

    def advance(self, ticks: int = 1) -> None:
        """Move forward, unless paused or stopped.

        Args:
            ticks: The number of ticks, at least 0.
        """
        ticks = validate_integer("ticks", ticks, 0)
        self._set_position(self._elapsed_ticks + ticks * self._is_playing)

    def play(self) -> None:
        """Continue from the current position."""
        self.playing = True

    def pause(self) -> None:
        """Be silent, and keep the position."""
        self.playing = False

    def stop(self) -> None:
        """Pause, and go back to the start."""
        self._elapsed_ticks, self.playing = 0, False

    def restart(self) -> None:
        """Play from the start."""
        self._elapsed_ticks, self.playing = 0, True

    def seek(self, frame: int | str) -> None:
        """Go to the start of a frame.

        Args:
            frame: The frame's index or label.
        """
        index = self._pattern.index_of(frame) if isinstance(frame, str) else frame
        frame_ends = self._schedule.frame_ends
        index = validate_integer("the frame's index", index, 0, len(frame_ends) - 1)
        self._set_position(frame_ends[index - 1] if index else 0)

    def _play_tick(self, tick_rate: float | None, seconds: float) -> None:
        """Set ``_played_levels`` for a tick of ``seconds`` at the platform's rate, and pass it."""
        if tick_rate != self._tick_rate:
            self.tick_rate = tick_rate
        elapsed_ticks = self._elapsed_ticks
        if elapsed_ticks >= self._frame_end:
            self._played_levels, self._frame_end = self._schedule.find_frame(elapsed_ticks)
        if tick_rate:
            elapsed_ticks += 1
        else:  # real time is followed, but never so fast that a short frame is skipped
            elapsed_ticks = min(elapsed_ticks + seconds * DEFAULT_TICK_RATE, self._frame_end)
        self._elapsed_ticks = elapsed_ticks
        self._is_running = elapsed_ticks < self._schedule.end_tick

    def __repr__(self) -> str:
        return f"VibrationPlayer({self._pattern!r}, {self._mode!r}, playing={self._is_playing})"

    def _set_schedule(
        self, pattern: VibrationPattern, mode: PlaybackMode, tick_rate: float | None
    ) -> None:
        validate_type("pattern", pattern, VibrationPattern)
        self._schedule = create_schedule(pattern, mode, tick_rate)
        self._pattern, self._mode, self._tick_rate = pattern, mode, tick_rate
        self._set_position(self._elapsed_ticks)

    def _set_position(self, elapsed_ticks: float) -> None:
        self._elapsed_ticks, self._frame_end = elapsed_ticks, 0
        self._is_running = self._is_playing and elapsed_ticks < self._schedule.end_tick
