"""Plays the tcod example with real X events and a software pad of SDL3, and prints the result."""

import subprocess
import sys
import time

import tcod.context
from tcod.cffi import ffi, lib

from examples import roguelike_rules, roguelike_tcod


def run_xdotool(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True, timeout=30)


def iterate_steps(context):
    """Act, and yield for some frames to pass."""
    properties = lib.SDL_GetWindowProperties(context.sdl_window.p)
    window = lib.SDL_GetNumberProperty(properties, b"SDL.window.x11.window", 0)
    yield run_xdotool("windowfocus", "--sync", window)
    for key in ("Right", "Right", "ctrl+z", "F2", "Z", "o", "e", "Return"):
        yield run_xdotool("key", key)
    yield run_xdotool("mousemove", "--window", window, 500, 20, "click", 1)
    description = ffi.new("SDL_VirtualJoystickDesc*")
    description.version = ffi.sizeof(description[0])
    description.type = lib.SDL_JOYSTICK_TYPE_GAMEPAD
    description.naxes, description.nbuttons = 6, 15
    yield (joystick := lib.SDL_OpenJoystick(lib.SDL_AttachVirtualJoystick(description)))
    for value in (32767, 0):
        yield lib.SDL_SetJoystickVirtualAxis(joystick, 0, value)
    print([tuple(map(int, cell)) for cell in roguelike_rules.get_hero().path])
    for is_down in (True, False):
        yield lib.SDL_SetJoystickVirtualButton(joystick, 0, is_down)
    yield run_xdotool("key", "question")
    print(
        roguelike_rules.describe_status(),
        bool(roguelike_rules.list_help_rows()),
        "pygame" in sys.modules,
    )
    if sys.argv[1:]:
        context.save_screenshot(sys.argv[1])


def iterate_frames(context):
    """Yield once for each frame. A step lasts at least five, and a tenth of a second."""
    for _ in iterate_steps(context):
        end_time, frame_count = time.monotonic() + 0.1, 0
        while (frame_count := frame_count + 1) <= 5 or time.monotonic() < end_time:
            yield True


def present_and_act(context, console):
    present(context, console)
    if not next(frames.setdefault(context, iterate_frames(context)), False):
        sys.exit()


present, frames = tcod.context.Context.present, {}
tcod.context.Context.present = present_and_act
roguelike_tcod.main()
