"""Code that acts around each live tick, whatever the priority of its processor."""

from typing import Any, Self
from weakref import ref


class SnapshotReference[T](ref[T]):
    """A weak reference that keeps a snapshot copyable. Once pickled, it refers to nothing."""

    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return SnapshotReference, (set(),)


class TickObserver:
    """A recorder, replay, capture, menu or overlay. Each hook does nothing by default."""

    __slots__ = ()

    def prepare_tick(self) -> None:
        """Act before a live tick is made. Only the processors call this."""

    def observe_tick(self) -> None:
        """Act after a live tick is made, before its listeners. Only the processors call this."""

    def prepare_resimulated_tick(self) -> None:
        """Act before a tick inside ``resimulate``. Only the processors call this."""

    def observe_resimulated_tick(self) -> None:
        """Act after such a tick is made. Only the processors call this."""

    def prepare_world_switch(self) -> None:
        """Act before the platform follows esper to another world. Only the platform calls this."""

    def create_snapshot(self) -> Any:
        """Return what a snapshot must keep of it. Only ``InputState`` calls this."""

    def restore_snapshot(self, snapshot: Any) -> None:
        """React to a restore. Only ``InputState`` calls this.

        Args:
            snapshot: A result of ``create_snapshot``, or None if the snapshot has none.
        """

    def handle_state_replaced(self) -> None:
        """React to a replay replacing the input state. Only the library calls this."""

    def record_note(self, name: str, value: object) -> None:
        """Take note of an outcome of this tick that is not an action. Only the library calls this.

        Args:
            name: The note's key in a recording.
            value: Its value.
        """

    def is_driving_game(self, is_in_tick: bool) -> bool:
        """Return whether the running code acts on recorded input. Only the platform calls this.

        Args:
            is_in_tick: Whether that code is part of a tick.
        """
        return False

    def handle_platform_close(self) -> None:
        """React to the closing of the platform. Only the platform calls this."""

    def handle_toolkit_quit(self) -> None:
        """React to ``pygame.quit()``, which ticks can follow. Only the platform calls this."""
        self.handle_platform_close()


type ObserverSet = dict[TickObserver, None]
"""The observers of one platform, in order. Iterate over a copy, since one can remove itself."""
