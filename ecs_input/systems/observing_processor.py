"""The life cycle that ``Recorder`` and ``Replay`` share."""

from collections.abc import Callable
from typing import Final, Self
from zlib import crc32

import esper

from ecs_input.controls.validation import format_value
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

    runtime: InputRuntime | None = None
    is_closed = False
    hash_state: StateHasher | None = None
    #: The worlds that it has been added to.
    _worlds: frozenset[str] = frozenset()

    def compute_hash(self) -> int | None:
        """Return the checksum of the game's state, or None without ``hash_state``."""
        if self.hash_state is None:
            return None
        value = self.hash_state()
        if not isinstance(value, bytes | str | int):
            raise TypeError(
                f"hash_state must return bytes, a str or an int, got {format_value(value)}; "
                "return the repr of the game's state"
            )
        text = hex(value) if isinstance(value, int) else value
        return crc32(text if isinstance(text, bytes) else text.encode(errors="surrogatepass"))

    def close(self) -> None:
        """Stop for good."""
        self.is_closed = True
        self._detach_runtime()

    def handle_platform_close(self) -> None:
        self.close()

    def handle_registration(self) -> None:
        name, other = type(self).__name__, esper.get_processor(type(self))
        if isinstance(other, ObservingProcessor) and other is not self and not other.is_closed:
            raise RuntimeError(f"this world already has a {name}; close() or remove that one first")
        runtime = get_runtime(f"a {name}, added after it,")
        if isinstance(other, ObservingProcessor) and other is not self:
            remove_processor_if_safe(other)  # esper could never remove it once this one is added
        self._worlds |= {esper.current_world}
        if self.hash_state is not None:
            self.assigned_priority = _HASH_PRIORITY
        if runtime is not self.runtime and not self.is_closed:
            self._detach_runtime()
            self.runtime = runtime
            runtime.observers[self] = None

    def is_in_current_world(self) -> bool:
        """Return whether the current world has this processor."""
        return esper.get_processor(type(self)) is self

    def is_added(self) -> bool:
        """Return whether any world has this processor."""
        return self.is_in_current_world() or is_in_any_world(self, self._worlds)

    def is_removed_here(self) -> bool:
        """Return whether the current world has had this processor, and no longer does."""
        return esper.current_world in self._worlds and not self.is_in_current_world()

    def detach_if_removed(self) -> bool:
        """Leave the platform until it is added again, and return True, if no world has it."""
        if self.is_added():
            return False
        self.handle_removal()
        self._detach_runtime()
        return True

    def handle_removal(self) -> None:
        """Free what ``close`` would, but stay able to continue."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _detach_runtime(self) -> None:
        if self.runtime:
            self.runtime.observers.pop(self, None)
        self.runtime = None
