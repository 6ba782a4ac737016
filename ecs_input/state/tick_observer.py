"""Code that acts around each tick, whatever the priority of its processor."""

from typing import Any, ClassVar, Self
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

    #: Lower ones run first, so that what provides a tick's input comes before what watches it.
    _rank: ClassVar[int] = 0

    def _prepare_tick(self) -> None:
        """Act before a live tick is made."""

    def _observe_tick(self) -> None:
        """Act after a live tick is made, before its listeners."""

    def _prepare_resimulated_tick(self) -> None:
        """Act before a tick inside ``resimulate``."""

    def _observe_resimulated_tick(self) -> None:
        """Act after such a tick is made."""

    def _finish_run_tick(self) -> None:
        """Act at the end of ``run_tick``, which runs no processor of the game's."""

    def _prepare_world_switch(self) -> None:
        """Act before the platform follows esper to another world."""

    def _create_snapshot(self) -> Any:
        """Return what a snapshot must keep of this observer."""

    def _restore_snapshot(self, snapshot: Any, tick: int) -> None:
        """Act before a restore to ``tick``. ``snapshot`` is None if it has no such part."""

    def _handle_state_replaced(self) -> None:
        """React to a replay replacing the input state."""

    def _record_note(self, name: str, value: object) -> None:
        """Take note of an outcome of this tick that is not an action."""

    def _is_driving_game(self, is_in_tick: bool) -> bool:
        """Return whether the running code, which ``is_in_tick`` or not, acts on recorded input."""
        return False

    def _handle_platform_close(self) -> None:
        """React to the closing of the platform."""

    def _handle_toolkit_quit(self) -> None:
        """React to ``pygame.quit()``, which ticks can follow."""
        self._handle_platform_close()


class ObserverSet(dict[TickObserver, None]):
    """The observers of one platform, in order. Iterate over a copy, since one can remove itself."""

    __slots__ = ()

    def add(self, observer: TickObserver) -> None:
        self[observer] = None
        for each in sorted(self, key=lambda each: each._rank):
            self[each] = self.pop(each)
