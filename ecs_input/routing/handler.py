"""Code that is on a slot's stack, among the contexts."""

from typing import NamedTuple, Protocol, runtime_checkable

from ecs_input.controls.control_info import Control
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.routing.pending_work import PendingWork
from ecs_input.state.action_event import Phase


class InputEvent(NamedTuple):
    """One use of a physical control, or some typed text.

    Args:
        control: The control; None for text.
        phase: ``PRESSED`` or ``RELEASED`` for a button. ``CHANGED`` for a stick, trigger, raw axis,
            mouse motion or text.
        slot: The slot whose stack it is passing through.
        device: The device that it came from.
        vector: The position or motion of an analog control.
        text: The typed text.
        cancelled: Whether it is a release that the player did not make.
        characters: Each ``Character`` that a key counts as, once the game has used any.
    """

    control: Control | None
    phase: Phase
    slot: int
    device: ActiveDevice
    vector: Vec2 = ZERO
    text: str = ""
    cancelled: bool = False
    characters: str = ""


@runtime_checkable
class Handler(Protocol):
    """What ``Bindings.push`` takes besides a ``Context``."""

    def handle(self, event: InputEvent, /) -> bool:
        """Return True to hide the event from whatever is below. A release cannot be hidden."""


class ExclusiveHandler:
    """A handler that hides controls outright, including those that are already held."""

    #: The codes that it hides, or None for all.
    _hidden_codes: frozenset[int] | None = None
    #: How ``explain`` refers to it.
    _description = "a capture"

    def handle(self, event: InputEvent, /) -> bool:
        """Return True, to hide the event from whatever is below."""
        return True


class HandlerInvoker:
    """Calls handlers, and defers their exceptions."""

    def __init__(self, pending_work: PendingWork) -> None:
        self._pending_work = pending_work
        self.is_in_handler = False

    def offer_event(self, handler: Handler, event: InputEvent) -> bool:
        """Return whether ``handler`` consumes ``event``."""
        was_in_handler, self.is_in_handler = self.is_in_handler, True
        try:
            return bool(handler.handle(event))
        except Exception as error:
            note = f"raised by the input handler {handler!r} for {event!r}"
            self._pending_work.defer_error(error, note)
            return False
        finally:
            self.is_in_handler = was_in_handler
