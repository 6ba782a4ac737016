"""Reduces a failing list of commands."""

from itertools import batched


def minimize_commands(commands, fails):
    """As few of these commands, and of their rows, as still make ``fails`` true."""
    size = len(commands)
    while size := size // 2:
        for chunk in reversed(list(batched(range(len(commands)), size, strict=False))):
            if fails(fewer := commands[: chunk[0]] + commands[chunk[-1] + 1 :]):
                commands = fewer
    for name, row in [(m[1].name, r) for m in commands if m[0] in _LAYERED for r in m[1].rows]:
        if fails(fewer := [_remove_row(command, name, row) for command in commands]):
            commands = fewer
    for index in reversed(range(len(commands))):
        if fails(fewer := commands[:index] + commands[index + 1 :]):
            commands = fewer
    return commands


_LAYERED = ("set_actions", "apply_profile", "push", "remove")


def _remove_row(command, name, row):
    if command[0] not in _LAYERED or command[1].name != name:
        return command
    return (
        command[0],
        command[1]._replace(rows=tuple(r for r in command[1].rows if r != row)),
        *command[2:],
    )
