"""The saved form of an ``ActionState``."""

from typing import NamedTuple

from ecs_input.components.owner import OwnerSlot
from ecs_input.state.entity_input import MergerSnapshot
from ecs_input.state.tick_state import TickSnapshot, Times, shift_times


class ActionSnapshot(NamedTuple):
    """One ``ActionState`` at one tick. The fields are the library's own.

    Args:
        state: What it read.
        merger: The input from code.
        is_following: Whether it read its owner's state directly.
        taken_presses: The presses that ``take_press`` had returned.
        buffer_start_time: The time before which ``take_press`` ignores presses.
        is_attached: Whether it had had a tick.
        is_returning: Whether its entity, world or owner had been left since.
        owner: Its owner in that tick.
        writer_owner: Its owner when code last wrote to it.
        now: The tick time.
    """

    state: TickSnapshot
    merger: MergerSnapshot
    is_following: bool
    taken_presses: Times
    buffer_start_time: int
    is_attached: bool
    is_returning: bool
    owner: OwnerSlot
    writer_owner: OwnerSlot
    now: int

    def move_to_time(self, now: int) -> ActionSnapshot:
        """Return the snapshot with the same ages at another time.

        Args:
            now: The tick time in nanoseconds.
        """
        if not (offset := now - self.now):
            return self
        return self._replace(
            state=self.state.shift_times(offset),
            taken_presses=shift_times(self.taken_presses, offset),
            buffer_start_time=self.buffer_start_time + offset,
            now=now,
        )
