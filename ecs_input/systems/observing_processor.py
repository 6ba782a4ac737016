"""The life cycle that ``Recorder`` and ``Replay`` share."""

from collections.abc import Callable
from typing import Final, Self
from zlib import crc32

import esper

from ecs_input.controls.validation import format_value
from ecs_input.serialization.tick_notes import Note
from ecs_input.state.tick_observer import TickObserver
from ecs_input.systems.esper_adapter import (
    RegistrationHook,
    is_in_any_world,
    remove_processor_if_safe,
)
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.stage_processor import get_runtime

type StateHasher = Callable[[], bytes | str | int]

#: The hash must be of the end of a tick, whichever priority the game gives.
_HASH_PRIORITY: Final = -(2**62)


def validate_hasher(hash_state: StateHasher | None) -> StateHasher | None:
    if hash_state is not None and not callable(hash_state):
        raise TypeError(f"hash_state must be a function, got {format_value(hash_state)}")
    return hash_state


class ObservingProcessor(RegistrationHook, TickObserver):
    """The platform calls it at the right moments of each tick, so its priority does not matter."""

    _runtime: InputRuntime | None = None
    _is_closed = False
    _hash_state: StateHasher | None = None
    #: The worlds that it has been added to.
    _worlds: frozenset[str] = frozenset()

    def process(self, *args: object, **kwargs: object) -> None:
        """Hash the game's state at the end of this tick. Only esper calls this."""
        if self._hash_state:
            self._handle_hash(Note.HASH)

    def close(self) -> None:
        """Stop for good."""
        self._is_closed = True
        self._set_runtime(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _handle_hash(self, name: str) -> None:
        """Store or compare the current tick's note ``name``."""

    def _handle_removal(self) -> None:
        """Free what ``close`` would, but stay able to continue."""

    def _finish_run_tick(self) -> None:
        # An esper.process() can still change the state in this tick, so each has its own note.
        if self._hash_state:
            self._handle_hash(Note.RUN_TICK_HASH)

    def _compute_hash(self) -> int:
        value = self._hash_state() if self._hash_state else b""
        if not isinstance(value, bytes | str | int):
            raise TypeError(
                f"hash_state must return bytes, a str or an int, got {format_value(value)}; "
                "return the repr of the game's state"
            )
        text = hex(value) if isinstance(value, int) else value
        return crc32(text if isinstance(text, bytes) else text.encode(errors="surrogatepass"))

    def _handle_platform_close(self) -> None:
        self.close()

    def _handle_registration(self) -> None:
        name, other = type(self).__name__, esper.get_processor(type(self))
        if isinstance(other, ObservingProcessor) and other is not self and not other._is_closed:
            raise RuntimeError(f"this world already has a {name}; close() or remove that one first")
        runtime = get_runtime(f"a {name}, added after it,")
        if isinstance(other, ObservingProcessor) and other is not self:
            remove_processor_if_safe(other)  # esper could never remove it once this one is added
        self._worlds |= {esper.current_world}
        if self._hash_state is not None:
            self._assigned_priority = _HASH_PRIORITY
        if runtime is not self._runtime and not self._is_closed:
            self._set_runtime(runtime)

    def _is_in_current_world(self) -> bool:
        return esper.get_processor(type(self)) is self

    def _is_added(self) -> bool:
        """Return whether any world has this processor."""
        return self._is_in_current_world() or is_in_any_world(self, self._worlds)

    def _is_removed_here(self) -> bool:
        """Return whether the current world has had this processor, and no longer does."""
        return esper.current_world in self._worlds and not self._is_in_current_world()

    def _detach_if_removed(self) -> bool:
        """Leave the platform until it is added again, and return True, if no world has it."""
        if self._is_added():
            return False
        self._handle_removal()
        self._set_runtime(None)
        return True

    def _set_runtime(self, runtime: InputRuntime | None) -> None:
        if self._runtime:
            self._runtime.observers.pop(self, None)
        self._runtime = runtime
        if runtime:
            runtime.observers.add(self)
