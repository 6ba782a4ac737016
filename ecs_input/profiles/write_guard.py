"""Keeps recorded input from changing the viewer's files."""

from pathlib import Path

import esper

from ecs_input.controls.warning import issue_warning


class WriteGuard(esper.Processor):
    """The base of the platform, through which this lower layer finds the current world's."""

    def _is_replay_driving(self) -> bool:
        raise NotImplementedError


def is_replay_driving() -> bool:
    """Return whether the code that is running acts on a replay's input."""
    guards = map(esper.get_processor, WriteGuard.__subclasses__())
    return any(isinstance(each, WriteGuard) and each._is_replay_driving() for each in guards)


def warn_of_blocked_write(path: Path) -> None:
    issue_warning(f"{path} is left unchanged, because a replay is playing; close() it first")


def allow_write(path: Path) -> bool:
    """Return whether ``path`` can be changed now, and warn if a replay prevents that."""
    if is_blocked := is_replay_driving():
        warn_of_blocked_write(path)
    return not is_blocked
