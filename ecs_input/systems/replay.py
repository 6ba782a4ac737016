"""The processor that replays a recording."""

from collections.abc import Iterable
from enum import Enum
from math import inf
from os import PathLike
from time import monotonic
from typing import Final

import esper

from ecs_input.controls.actions import Action
from ecs_input.controls.warning import issue_warning
from ecs_input.serialization.recording import RecordedTick, Recording
from ecs_input.serialization.tick_notes import Note
from ecs_input.state.input_state import Snapshot
from ecs_input.systems.observing_processor import ObservingProcessor, StateHasher, validate_hasher
from ecs_input.systems.replay_session import ReplaySession
from ecs_input.systems.runtime import InputRuntime, Stage
from ecs_input.systems.stage_processor import find_processor

#: Seconds with no tick, after which a replay no longer counts as playing.
_TICK_TIMEOUT: Final = 1.0


class Replay(ObservingProcessor):
    """Plays a recording into every slot, from its recorded start, in place of live input.

    Once it is ``finished``, live input takes over again.

    Args:
        path: The file.
        actions: Actions or enums to match recorded names against, as for ``Recording``.
        hash_state: The function that the ``Recorder`` had. See ``desync_tick``.

    Raises:
        DecodeError: The file is not a recording, is corrupt, or has a newer version.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        actions: Iterable[Action | type[Enum]] = (),
        hash_state: StateHasher | None = None,
    ) -> None:
        self.hash_state = validate_hasher(hash_state)
        _finish_removed_recorders()
        self.recording = Recording(path, actions=actions)
        #: How many of ``recording.ticks`` have been played.
        self.position = 0
        #: The ``state.tick`` of the first tick that ended with another hash than the recorded one.
        self.desync_tick: int | None = None
        self._ticks = self.recording.iterate_ticks()
        #: The world of the last tick that counted in ``position``.
        self._last_world: str | None = None
        #: The tick to play next, once it has been read; and the current one, if it was played.
        self._next_tick: RecordedTick | None = None
        self._current_tick: RecordedTick | None = None
        self._session: ReplaySession | None = None
        #: The real time of the current tick.
        self._tick_time = -inf
        #: The state to go on from, while the game is in a world that the recording did not visit.
        self._resume_snapshot: Snapshot | None = None
        if self.truncated:
            tick_count = self.recording.ticks
            issue_warning(f"{path} is truncated; it plays to its last whole tick, {tick_count}")

    @property
    def finished(self) -> bool:
        """Whether the last tick has been played."""
        return self.is_closed or self.position >= self.recording.ticks

    @property
    def truncated(self) -> bool:
        """Whether the file ends early, as after a crash."""
        return self.recording.truncated

    def process(self, *args: object, **kwargs: object) -> None:
        """Compare the hash of this tick. Only esper calls this.

        Args:
            *args: Ignored.
            **kwargs: Ignored.
        """
        tick, runtime, self._tick_time = self._current_tick, self.runtime, monotonic()
        if self.hash_state and tick and runtime and runtime.clock.is_live:
            is_compared = self.desync_tick is None and Note.HASH in tick.notes
            if is_compared and self.compute_hash() != tick.notes[Note.HASH]:
                self.desync_tick = tick.number
                issue_warning(
                    f"the game's state differs from that in {self.recording.path} at the end of "
                    f"tick {tick.number}; look for what that tick reads besides input"
                )

    def handle_registration(self) -> None:
        super().handle_registration()
        if runtime := self.runtime:  # the other observers must see the tick that it prepares
            for observer in [each for each in runtime.observers if each is not self]:
                runtime.observers[observer] = runtime.observers.pop(observer)

    def prepare_tick(self) -> None:
        self._current_tick = None
        try:
            if self.finished:
                self.close()
            elif self.runtime and not self.detach_if_removed():
                self._play_tick(self.runtime)
        except Exception:
            self.close()
            raise

    def observe_tick(self) -> None:
        if self._session and self._current_tick:
            self._session.observe_tick()

    def prepare_world_switch(self) -> None:
        is_leaving = self._current_tick and not self._current_tick.is_elsewhere
        # Version 1 has nothing of a visit to another world, so there the game repeats it live.
        if self.runtime and is_leaving and self.recording.version > 1:
            self._resume_snapshot = self.runtime.state.snapshot()

    def is_driving_game(self, is_in_tick: bool) -> bool:
        if self._current_tick is None or self.runtime is None or not self.is_added():
            return False
        is_ticking = monotonic() - self._tick_time < _TICK_TIMEOUT
        is_same_world = esper.current_world == self.runtime.worlds.updater.world
        return is_in_tick or (is_ticking and is_same_world and not self.finished)

    def handle_toolkit_quit(self) -> None:
        """Go on if ticks do, since a replay needs no toolkit. Only the platform calls this."""
        self._tick_time = -inf

    def handle_removal(self) -> None:
        if self._session:
            self._session.end_playback()
        self._current_tick = self._resume_snapshot = None

    def close(self) -> None:
        """Stop early."""
        super().close()
        self._ticks.close()
        self.handle_removal()
        self._session = None

    def _play_tick(self, runtime: InputRuntime) -> None:
        world, is_in_world = esper.current_world, self.is_in_current_world()
        if self._session is None:
            if not is_in_world:
                return
            self._session = ReplaySession(runtime, self.recording)
        if not is_in_world and (self.is_removed_here() or not self._follows_game(world)):
            if self.is_removed_here():
                self._resume_snapshot = None
            self._session.suspend_playback()
            return
        if self._resume_snapshot and not runtime.is_replaying:
            runtime.state.restore(self._resume_snapshot)
            runtime.worlds.enter_current_world()
        self._resume_snapshot = None
        if world == self._last_world and self._peek_tick().is_elsewhere:
            self._skip_ticks(runtime, self._session)
        self._current_tick = tick = self._take_tick()
        self._last_world = self._last_world if tick.is_elsewhere else world
        self._tick_time = monotonic()
        self._session.apply_tick(tick)

    def _follows_game(self, world: str) -> bool:
        """Return whether the recorded game had also left for the world that this one is in."""
        tick = self._peek_tick()
        return tick.is_elsewhere or Note.WORLD_SWITCH in tick.notes or world == self._last_world

    def _skip_ticks(self, runtime: InputRuntime, session: ReplaySession) -> None:
        """Run a visit to another world through the slots alone, so that it has the same effect."""
        runtime.worlds.leave_active_world()
        while self._peek_tick().is_elsewhere:
            session.apply_tick(self._take_tick())
            runtime.state.advance_tick()

    def _peek_tick(self) -> RecordedTick:
        self._next_tick = self._next_tick or next(self._ticks)
        return self._next_tick

    def _take_tick(self) -> RecordedTick:
        tick, self._next_tick = self._peek_tick(), None
        self.position += not tick.is_elsewhere
        return tick


def _finish_removed_recorders() -> None:
    """Complete the file of a recorder that was removed after the last tick."""
    if platform := find_processor(Stage.PLATFORM):
        for observer in platform.runtime.observers.copy():
            if isinstance(observer, ObservingProcessor):
                observer.detach_if_removed()
