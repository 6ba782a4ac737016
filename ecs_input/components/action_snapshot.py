"""The saved form of an ``ActionState``."""

from attrs import evolve, frozen

from ecs_input.components.owner import OwnerSlot
from ecs_input.state.entity_input import MergerSnapshot
from ecs_input.state.tick_state import TickSnapshot, Times, shift_times


@frozen(eq=False, repr=False)
class ActionSnapshot:
    """One ``ActionState`` at one tick, for its ``restore``. It has no public fields."""

    _state: TickSnapshot
    _merger: MergerSnapshot
    #: Whether it read its owner's state directly.
    _is_following: bool
    _taken_presses: Times
    _buffer_start_time: int
    #: Whether it had had a tick; and whether its entity, world or owner had been left since.
    _is_attached: bool
    _is_returning: bool
    #: Its owner in that tick, and when code last wrote to it.
    _owner: OwnerSlot
    _writer_owner: OwnerSlot
    _now: int

    def _move_to_time(self, now: int) -> ActionSnapshot:
        """Return the snapshot with the same ages at the tick time ``now``."""
        if not (offset := now - self._now):
            return self
        return evolve(
            self,
            state=self._state.shift_times(offset),
            taken_presses=shift_times(self._taken_presses, offset),
            buffer_start_time=self._buffer_start_time + offset,
            now=now,
        )
