"""Waits for a file that another program has open, as a virus scanner does on Windows."""

from collections.abc import Callable
from time import monotonic, sleep
from typing import Final

_TIMEOUT: Final = 0.5
_RETRY_INTERVAL: Final = 0.02


def retry_while_locked[T](operation: Callable[[], T]) -> T:
    """Return the result of ``operation``, which may raise ``PermissionError`` for half a second."""
    deadline = monotonic() + _TIMEOUT
    while True:
        try:
            return operation()
        except PermissionError:
            if monotonic() >= deadline:
                raise
            sleep(_RETRY_INTERVAL)
