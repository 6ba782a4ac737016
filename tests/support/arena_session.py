"""Plays the arena in another process through the X server, and checks what it recorded.

The arguments are the command for Python: ``python -m tests.support.arena_session python``.
With SCREENSHOT_DIRECTORY set, it saves the screen there.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ecs_input import Recording
from examples.arena.actions import Act
from tests.support.x11_driver import run_xdotool

TIMEOUT = 300


def wait_until(condition, step=lambda: None):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition was not met before the timeout"
        step()
        time.sleep(1)
    return result


def find_window():
    command = ["xdotool", "search", "--onlyvisible", "--name", "^Arena$"]
    return subprocess.run(command, capture_output=True, text=True).stdout.split()[:1]


def play_arena(python_command, directory):
    path = directory / "match.rec"
    arguments = ["--record", path.name, "--profiles", "profiles"]
    code = f"import os, runpy, sys; os.chdir({str(directory)!r}); sys.argv[1:] = {arguments}\n"
    code += "runpy.run_module('examples.arena', run_name='__main__')"
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy", "PYTHONPATH": str(Path.cwd())}
    with subprocess.Popen([*python_command, "-c", code], env=environment) as game:
        try:
            (window,) = wait_until(find_window)
            run_xdotool("mousemove", "--window", window, 5, 5, "windowfocus", window)
            wait_until(path.exists, lambda: run_xdotool("key", "Return"))
            run_xdotool(
                "sleep", 2, "keydown", "d", "sleep", 2, "key", "space", "keyup", "d", "sleep", 2
            )
            if screenshots := os.environ.get("SCREENSHOT_DIRECTORY"):
                subprocess.run(["xwd", "-root", "-out", f"{screenshots}/arena.xwd"], check=True)
            for key in ("Escape", "Up", "Return", "Up", "Return"):  # pause, leave the match, quit
                run_xdotool("key", key, "sleep", 2)
            assert game.wait(TIMEOUT) == 0
        finally:
            game.kill()
    recording = Recording(path, actions=[Act])
    actions = {edge.action_id.action for frame in recording.frames() for edge in frame._edges}
    assert not recording.truncated
    assert {Act.MOVE, Act.DASH} <= actions, actions
    print(f"the arena played {recording.ticks} ticks in a real window")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        play_arena(sys.argv[1:], Path(temporary_directory))
