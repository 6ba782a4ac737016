"""The life cycle that both kinds of capture share."""

from collections.abc import Callable

from ecs_input.controls.control_info import KEYBOARD_CODES
from ecs_input.routing.handler import ExclusiveHandler, Handler
from ecs_input.state.tick_observer import TickObserver


class CaptureSession(ExclusiveHandler, TickObserver):
    """A handler that removes itself from the stack, by calling ``on_finish``."""

    #: Further handlers that are on the stack for as long as it is.
    _extra_handlers: tuple[Handler, ...] = ()

    def __init__(self, on_finish: Callable[[CaptureSession], None]) -> None:
        self._on_finish = on_finish
        #: Whether it is over, and whether that was with no result.
        self.done = False
        self.cancelled = False

    def _finish_session(self, is_cancelled: bool) -> None:
        """End the capture, unless it is already over."""
        if not self.done:
            self.done, self.cancelled = True, is_cancelled
            self._on_finish(self)


class KeyboardBlocker(ExclusiveHandler):
    """Hides a captured key from the other slots that share the keyboard."""

    _hidden_codes = KEYBOARD_CODES

    def __init__(self, capturing_slot: int | None) -> None:
        #: The slot that waits for a key, if any does.
        self.capturing_slot = capturing_slot
