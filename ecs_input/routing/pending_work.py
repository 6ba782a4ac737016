"""What routing leaves for the start of the next tick."""

from collections.abc import Callable


class PendingWork:
    """Whoever adds work sets ``is_due``, so that an idle tick tests only that."""

    def __init__(self) -> None:
        self.is_due = True
        #: For each rebounding axis and auto-repeating action, a call to make before every tick.
        self.timers: dict[object, Callable[[], None]] = {}
        self.error: Exception | None = None

    def defer_error(self, error: Exception, note: str) -> None:
        """Have the next tick raise ``error``. Raised now, it would lose the rest of the batch."""
        error.add_note(note)
        self.error, self.is_due = self.error or error, True
