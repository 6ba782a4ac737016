"""The interface of a backend."""

from typing import Any, Final

from ecs_input.controls.keys import Key
from ecs_input.devices.devices import Devices

#: The result of ``synchronize`` for a backend that has nothing to check.
_DEFAULT_INTERVAL: Final = 8


class Backend:
    """Reports a toolkit's events to ``Devices``. Subclass it, and override what the toolkit has.

    Pass an instance to ``install(backend=...)``. The platform makes every call below.
    """

    #: Where to report events. ``open`` sets it.
    devices: Devices

    def open(self, devices: Devices) -> None:
        """Start, and report the pads that are already connected.

        It runs at ``install``, and at the first ``pump`` or ``feed`` after ``close``.
        """
        self.devices = devices

    def close(self) -> None:
        """Free the toolkit's resources. Held input has already been cancelled."""

    def pump(self) -> list[Any]:
        """Report every waiting event of the toolkit, and return the events for the game."""
        return []

    def feed(self, event: Any, consumed: bool) -> None:
        """Report one event from the game's own loop, now or at the next ``flush``.

        Args:
            event: The toolkit's event.
            consumed: Whether a GUI took it.
        """
        raise RuntimeError(
            f"{type(self).__name__} takes no events from feed(); call Devices instead"
        )

    def flush(self) -> None:
        """Report what ``feed`` has held back. It runs before a tick or a change of bindings."""

    def synchronize(self) -> int:
        """Correct what lost events have left wrong, and return the ticks until the next call.

        It also runs before each tick that follows a ``feed``.
        """
        return _DEFAULT_INTERVAL

    def set_pointer_mode(self, is_captured: bool, is_visible: bool | None) -> None:
        """Capture, free, hide or show the pointer.

        Args:
            is_captured: Whether it is hidden and confined, for mouse-look.
            is_visible: Whether it shows while it is free; None if the game has never said.
        """

    def set_text_input(self, is_active: bool) -> None:
        """Start or stop the toolkit's text events, as a text capture opens or closes."""

    def set_text_input_rect(self, rect: tuple[int, int, int, int]) -> None:
        """Have an IME show its window beside a text field.

        Args:
            rect: The field's left, top, width and height, in the window's pixels.
        """

    def get_clipboard_text(self) -> str:
        """Return the text to paste."""
        return ""

    def get_key_label(self, key: Key) -> str | None:
        """Return what a key is labelled on the player's layout, or None for its US name.

        Args:
            key: The key's position.
        """
        return None

    def has_window(self) -> bool:
        """Return whether a window is open, so that ticks with no ``pump`` are a mistake."""
        return False


class HeadlessBackend(Backend):
    """The backend of ``headless=True``. It has no toolkit, so the game calls ``Devices`` itself."""
