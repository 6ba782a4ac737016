"""The processor that replays a recording."""

from collections.abc import Iterable
from enum import Enum
from math import inf
from os import PathLike
from time import monotonic
from typing import Final, NamedTuple

import esper

from ecs_input.controls.actions import Action
from ecs_input.controls.duration import SECOND
from ecs_input.controls.warning import issue_warning
from ecs_input.serialization.recording import Recording
from ecs_input.serialization.tick_notes import Note, Notes
from ecs_input.serialization.tick_reader import RecordedTick, TickPosition, TickReader
from ecs_input.state.input_state import Snapshot
from ecs_input.systems.observing_processor import ObservingProcessor, StateHasher, validate_hasher
from ecs_input.systems.replay_session import ReplaySession
from ecs_input.systems.runtime import InputRuntime, Stage
from ecs_input.systems.stage_processor import find_processor

#: Seconds with no tick, after which a replay no longer counts as playing.
_TICK_TIMEOUT: Final = 1.0
#: For this long after the last input in a skipped world, running gestures get every tick.
_GESTURE_TIMEOUT: Final = 10 * SECOND


class _ReplaySnapshot(NamedTuple):
    file_position: TickPosition
    position: int
    last_world: str | None
    current_tick: RecordedTick | None
    resume_snapshot: Snapshot | None
    lasting_notes: Notes


class Replay(ObservingProcessor):
    """Plays a recording into every slot, from its recorded start, in place of live input.

    Once it is ``finished``, live input takes over again. Restoring a snapshot rewinds it.

    For example::

        esper.add_processor(replay := Replay("match.rec"))
        while not replay.finished:
            esper.process()

    Args:
        path: The file.
        actions: Actions or enums to match recorded names against, as for ``Recording``.
        hash_state: The function that the ``Recorder`` had. See ``desync_tick``.

    Raises:
        DecodeError: The file is not a recording, is corrupt, or has a newer version.
    """

    _rank = -2

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        actions: Iterable[Action | type[Enum]] = (),
        hash_state: StateHasher | None = None,
    ) -> None:
        self._hash_state = validate_hasher(hash_state)
        _finish_removed_recorders()
        self.recording = Recording(path, actions=actions)
        #: How many of ``recording.ticks`` have been played.
        self.position = 0
        #: The ``state.tick`` of the first tick that ended with another hash than the recorded one.
        self.desync_tick: int | None = None
        self._reader = TickReader(self.recording._file)
        #: The highest ``position`` so far, up to which a resimulation repeats the ticks.
        self._furthest_position = 0
        #: The world of the last tick that counted in ``position``.
        self._last_world: str | None = None
        #: The current tick, if it was played; and its real time.
        self._current_tick: RecordedTick | None = None
        self._tick_time = -inf
        self._session: ReplaySession | None = None
        #: The state to go on from, while the game is in a world that the recording did not visit.
        self._resume_snapshot: Snapshot | None = None
        if self.truncated:
            tick_count = self.recording.ticks
            issue_warning(f"{path} is truncated; it plays to its last whole tick, {tick_count}")

    @property
    def finished(self) -> bool:
        """Whether the last tick has been played."""
        return self._is_closed or self.position >= self.recording.ticks

    @property
    def truncated(self) -> bool:
        """Whether the file ends early, as after a crash."""
        return self.recording.truncated

    def close(self) -> None:
        """Stop early, and for good."""
        self._stop_playing()
        self._session = None

    def _prepare_tick(self) -> None:
        self._current_tick = None
        try:
            if self.finished:
                self._stop_playing()
            elif self._runtime and not self._detach_if_removed():
                self._play_tick(self._runtime)
        except Exception:
            self.close()
            raise

    def _observe_tick(self) -> None:
        if self._session and self._current_tick:
            self._session.observe_tick()

    def _prepare_resimulated_tick(self) -> None:
        """Pass the tick that this one repeats, so that a game's own rollback rewinds nothing."""
        if self._session and self.position < self._furthest_position:
            is_in_world = self._is_in_current_world()
            while self._reader.peek_tick().is_in_other_world and is_in_world:
                self._reader.skip_idle_ticks()
                self._session.keep_notes(self._take_tick().notes)
            if is_in_world or self._follows_game(esper.current_world):
                self._current_tick = self._take_tick()
                self._session.keep_notes(self._current_tick.notes)

    def _prepare_world_switch(self) -> None:
        is_leaving = self._current_tick and not self._current_tick.is_in_other_world
        # Where the file has nothing of a visit to another world, the game repeats it live.
        if self._runtime and is_leaving and not self.recording._file.has_only_slots:
            self._resume_snapshot = self._runtime.state.snapshot()

    def _create_snapshot(self) -> _ReplaySnapshot:
        return _ReplaySnapshot(
            self._reader.position,
            self.position,
            self._last_world,
            self._current_tick,
            self._resume_snapshot,
            self._session.lasting_notes if self._session else {},
        )

    def _restore_snapshot(self, snapshot: _ReplaySnapshot | None, tick: int) -> None:
        if snapshot is None or (session := self._session) is None or not self._is_added():
            return
        if not self.finished and self._reader.peek_tick().notes.get(Note.TICK) == tick + 1:
            return  # the recorded game made this restore, and the file goes on from it
        if self._is_closed and snapshot.position < self.recording.ticks:
            self._is_closed = False
            self._set_runtime(session.runtime)
            session.take_over()
        self._reader.position, self.position, self._last_world, self._current_tick = snapshot[:4]
        self._resume_snapshot, session.lasting_notes = (
            snapshot.resume_snapshot,
            snapshot.lasting_notes,
        )

    def _handle_hash(self, name: str) -> None:
        tick, runtime, self._tick_time = self._current_tick, self._runtime, monotonic()
        if not (tick and runtime and runtime.clock.is_live) or self.desync_tick is not None:
            return
        if name in tick.notes and self._compute_hash() != tick.notes[name]:
            self.desync_tick = tick.number
            issue_warning(
                f"the game's state differs from that in {self.recording.path} at the end of "
                f"tick {tick.number}; look for what that tick reads besides input"
            )

    def _is_driving_game(self, is_in_tick: bool) -> bool:
        if self._current_tick is None or self._runtime is None or not self._is_added():
            return False
        is_ticking = monotonic() - self._tick_time < _TICK_TIMEOUT
        is_same_world = esper.current_world == self._runtime.worlds.updater.world
        return is_in_tick or (is_ticking and is_same_world and not self.finished)

    def _handle_toolkit_quit(self) -> None:
        """Go on if ticks do, since a replay needs no toolkit."""
        self._tick_time = -inf

    def _handle_removal(self) -> None:
        if self._session:
            self._session.end_playback()
        self._current_tick = self._resume_snapshot = None

    def _stop_playing(self) -> None:
        if not self._is_closed:
            super().close()
            self._handle_removal()

    def _play_tick(self, runtime: InputRuntime) -> None:
        world, is_in_world = esper.current_world, self._is_in_current_world()
        if self._session is None:
            if not is_in_world:
                return
            self._session = ReplaySession(runtime, self.recording._file)
        if not is_in_world and (self._is_removed_here() or not self._follows_game(world)):
            if self._is_removed_here():
                self._resume_snapshot = None
            self._session.suspend_playback()
            return
        self._session.take_over()
        if self._resume_snapshot and not runtime.is_replaying:
            runtime.state._restore_input(self._resume_snapshot)
            runtime.worlds.enter_current_world()
            runtime.report_state_replaced()
        self._resume_snapshot = None
        if world == self._last_world and self._reader.peek_tick().is_in_other_world:
            self._skip_ticks(runtime, self._session)
        self._current_tick, self._tick_time = self._take_tick(), monotonic()
        self._session.apply_tick(self._current_tick)

    def _follows_game(self, world: str) -> bool:
        """Return whether the recorded game had also left for the world that this one is in."""
        tick = self._reader.peek_tick()
        return (
            tick.is_in_other_world or Note.WORLD_SWITCH in tick.notes or world == self._last_world
        )

    def _skip_ticks(self, runtime: InputRuntime, session: ReplaySession) -> None:
        """Run a visit to another world through the slots alone, so that it has the same effect."""
        runtime.worlds.leave_active_world()
        clock, reader, input_time = runtime.clock, self._reader, runtime.clock.now
        while (tick := reader.peek_tick()).is_in_other_world:
            if tick.frames:
                input_time = clock.now
            elif clock.now - input_time > _GESTURE_TIMEOUT or not any(
                state.is_transient for state in runtime.state._slot_states
            ):
                clock.now += reader.skip_idle_ticks()
            session.apply_tick(self._take_tick())
            runtime.state._advance_tick()

    def _take_tick(self) -> RecordedTick:
        if not (tick := self._reader.take_tick()).is_in_other_world:
            self.position, self._last_world = self.position + 1, esper.current_world
            self._furthest_position = max(self._furthest_position, self.position)
        return tick


def _finish_removed_recorders() -> None:
    """Complete the file of a recorder that was removed after the last tick."""
    if platform := find_processor(Stage.PLATFORM):
        for observer in platform._runtime.observers.copy():
            if isinstance(observer, ObservingProcessor):
                observer._detach_if_removed()
