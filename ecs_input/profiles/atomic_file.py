"""Replaces a file in one step, and waits for one that another program has open."""

import errno
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import IO, Any, Final
from uuid import uuid4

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


_TEMPORARY_PATTERN: Final = f".{'[0-9a-f]' * 32}.tmp"
_WRITE_PERMISSIONS: Final = 0o222


def replace_file(path: Path, text: str) -> None:
    """Write ``text`` to ``path``. After any failure, the file is the old one or the new one.

    Raises:
        OSError: The file is read-only, stays locked, or cannot be written.
    """
    path = path.resolve()  # a symbolic link stays a link
    exists = path.exists()
    # Renaming over a file ignores its permissions, and so does the superuser.
    if exists and not (path.stat().st_mode & _WRITE_PERMISSIONS and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    _delete_abandoned_files(path.parent)
    temporary_path = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with temporary_path.open("x", encoding="utf-8") as file:
            _try_lock(file)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
            if exists:
                shutil.copymode(path, temporary_path)
            if sys.platform == "win32":
                file.close()  # Windows cannot rename an open file
            try:
                retry_while_locked(lambda: temporary_path.replace(path))
            except PermissionError as error:
                cause = "Another program has the file open"
                raise PermissionError(errno.EBUSY, cause, str(path)) from error
    finally:
        with suppress(OSError):  # the next save deletes it
            temporary_path.unlink()


def _delete_abandoned_files(directory: Path) -> None:
    """Delete the temporary files of killed processes. A running save holds a lock on its own."""
    for path in directory.glob(_TEMPORARY_PATTERN):
        with suppress(OSError):
            with path.open("rb") as file:
                is_abandoned = _try_lock(file)
            if is_abandoned:
                path.unlink()


def _try_lock(file: IO[Any]) -> bool:
    """Lock ``file`` until it is closed, and return False if another process holds the lock."""
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except ImportError, OSError:  # Windows has no flock, but refuses to delete an open file
        pass
    return True
