"""A real window under Xvfb, driven by xdotool."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from unittest import mock

import pygame

TOOLS = ("Xvfb", "xdotool", "setxkbmap")


def list_missing_tools():
    return [tool for tool in TOOLS if not shutil.which(tool)]


@contextmanager
def run_xvfb():
    """Run a fresh X server, as the display of this process and its children."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1920x1200x24",
        "-noreset",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        display = f":{int(server.stdout.readline())}"
        pygame.quit()
        try:
            with mock.patch.dict(os.environ, DISPLAY=display, SDL_VIDEODRIVER="x11"):
                yield
        finally:
            pygame.quit()
            server.terminate()


def run_xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=30).stdout


class X11Driver:
    """Acts on the window as a person would, then runs ``frame`` until the events are in."""

    def __init__(self, frame, window_id=None):
        self.run_frame = frame
        self.window = window_id or pygame.display.get_wm_info()["window"]
        self.set_focus()

    def set_focus(self):
        run_xdotool("windowfocus", "--sync", self.window)
        self.wait_until(pygame.key.get_focused)
        self.run_frames()

    def remove_focus(self):
        root = run_xdotool("search", "--maxdepth", 0, "--name", "").split()[0]
        run_xdotool("windowfocus", root)
        self.wait_until(lambda: not pygame.key.get_focused())

    def send_command(self, *arguments):
        run_xdotool(*arguments)
        self.run_frames()

    def tap_keys(self, *names):
        for name in names:
            self.send_command("key", name)

    def move_pointer(self, x, y):
        self.send_command("mousemove", "--window", self.window, round(x), round(y))

    def run_frames(self):
        for _ in range(4):
            time.sleep(0.01)
            self.run_frame()

    def wait_until(self, condition):
        deadline = time.monotonic() + 10
        while not condition():
            assert time.monotonic() < deadline, "the condition was not met before the timeout"
            time.sleep(0.005)
            self.run_frame()


class ArenaDriver(X11Driver):
    """The sample game in its window, one tick to a frame."""

    def __init__(self, profiles, record=None):
        from examples.arena.scenes.app import App
        from examples.arena.scenes.title import Title
        from examples.arena.window import open_window

        self.app = App(open_window(), profiles, record)
        self.app.start(Title(self.app))
        super().__init__(self.run_ticks)
        self.draw()

    @property
    def scene(self):
        return self.app.scenes[-1]

    def run_ticks(self, ticks=1):
        for _ in range(ticks):
            self.app.platform.pump()
            self.app.tick()

    def draw(self):
        self.scene.draw(self.app.screen)
        pygame.display.flip()
        return self.app.screen

    def tap_buttons(self, pad, *buttons):
        for button in buttons:
            pad.tap(button)
            self.run_ticks(2)


@contextmanager
def use_keyboard_layout(game, *arguments):
    game.tap_keys("x")  # the first fake key swaps in the test keyboard's own layout
    subprocess.run(["setxkbmap", *arguments], check=True)
    try:
        game.tap_keys("x")
        yield
    finally:
        subprocess.run(["setxkbmap", "us", "-option", ""], check=True)
