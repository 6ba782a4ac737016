"""What the controls menu takes over while it is open."""

from collections.abc import Callable
from typing import Final

import esper

from ecs_input.mapping.context import Context
from ecs_input.serialization.tick_notes import Note
from ecs_input.state.tick_observer import TickObserver
from ecs_input.systems.runtime import InputRuntime

#: A game can tick several worlds in each frame, so a running menu can miss a few ticks.
_MAX_MISSED_TICKS: Final = 3


class MenuSession(TickObserver):
    """Holds the menu's context, the keyboard and the pointer, from construction until it closes.

    It observes the platform, so that a menu which is no longer running cannot block input.
    """

    def __init__(
        self,
        runtime: InputRuntime,
        menu: esper.Processor,
        context: Context,
        slot: int,
        close_menu: Callable[[], None],
    ) -> None:
        self._runtime = runtime
        self._menu = menu
        self._context = context
        self._close_menu = close_menu
        runtime.bindings.push(context)
        # With no slot the keyboard could not rescue a player whose pad has died.
        self._has_borrowed_keyboard = not runtime.devices.keyboard_slots
        if self._has_borrowed_keyboard:
            runtime.devices.assign_keyboard(slot)
        self._was_captured = runtime.device_set.mouse.is_captured
        self._was_hidden = runtime.is_cursor_visible is False
        self._set_pointer_free(True)
        self._suspend_on_screen_controls(True)
        #: The world in which esper last listed the menu under its type.
        self._home_world: str | None = None
        self.record_run()
        runtime.observers.add(self)

    def record_run(self) -> None:
        self._missed_tick_count = 0
        if esper.get_processor(type(self._menu)) is self._menu:
            self._home_world = esper.current_world

    @property
    def is_close_replayed(self) -> bool:
        """Whether the player closed the menu in this tick of the recording."""
        return Note.MENU_CLOSED in (self._runtime.replayed_notes or ())

    def record_close(self) -> bool:
        """Note that input closes the menu, and return False if the recording must decide instead.

        In a replay the same input can lead elsewhere, since the viewer has another profile.
        """
        if self._runtime.replayed_notes is None:
            self._runtime.record_note(Note.MENU_CLOSED, True)
        return self._runtime.replayed_notes is None

    def _prepare_tick(self) -> None:
        world = self._home_world
        is_deleted = world is not None and world not in esper.list_worlds()
        is_removed = world == esper.current_world and not esper.get_processor(type(self._menu))
        if is_deleted or is_removed or self._missed_tick_count >= _MAX_MISSED_TICKS:
            self._close_menu()
        self._missed_tick_count += 1

    def _handle_platform_close(self) -> None:
        self._close_menu()

    def release_input(self) -> None:
        self._runtime.observers.pop(self, None)
        self._runtime.bindings.remove(self._context)
        if self._has_borrowed_keyboard:
            self._runtime.devices.assign_keyboard()
        self._set_pointer_free(False)
        self._suspend_on_screen_controls(False)

    def _suspend_on_screen_controls(self, is_suspended: bool) -> None:
        """They would take the taps that are meant for the cells under them."""
        touch = self._runtime.device_set.touch
        touch.is_suspended, touch.has_finger_reader = is_suspended, True
        touch.update_controls()

    def _set_pointer_free(self, is_free: bool) -> None:
        runtime = self._runtime
        if self._was_captured or self._was_hidden:
            is_captured = (
                not is_free if self._was_captured else runtime.device_set.mouse.is_captured
            )
            runtime.set_pointer_mode(
                is_captured, is_free if self._was_hidden else runtime.is_cursor_visible
            )
