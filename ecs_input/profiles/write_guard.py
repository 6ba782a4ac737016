"""Keeps recorded input from changing the viewer's files."""

from collections.abc import Callable
from pathlib import Path
from typing import Final
from weakref import WeakKeyDictionary

from ecs_input.controls.warning import issue_warning

#: Each replay, with a function that returns whether it drives the code that is running.
write_blockers: Final[WeakKeyDictionary[object, Callable[..., bool]]] = WeakKeyDictionary()


def is_replay_driving() -> bool:
    return any(is_driving(replay) for replay, is_driving in write_blockers.items())


def warn_of_blocked_write(path: Path) -> None:
    issue_warning(f"{path} is left unchanged, because a replay is playing; close() it first")


def allow_write(path: Path) -> bool:
    """Return whether ``path`` can be changed now, and warn if a replay prevents that."""
    if is_blocked := is_replay_driving():
        warn_of_blocked_write(path)
    return not is_blocked
