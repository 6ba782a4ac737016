"""Runs a game on the pyglet backend under ``pyglet.app.run``, and evaluates expressions in it.

The argument is "roguelike" for the example, or "probe" for a game that logs its actions. Each line
of stdin is a Python expression. Its value is printed once ticks have read every earlier X event.
"""

import select
import sys
from enum import Enum

import esper
import pyglet
from pyglet.libs.x11 import xlib

import ecs_input
from ecs_input import (
    ActionListener,
    ActionMap,
    Bindings,
    Character,
    InputState,
    Key,
    MouseButton,
    Tap,
    Wheel,
    chord,
    resource,
)
from examples import roguelike_pyglet, roguelike_rules

# Each action is named for its source.
KEY_SOURCES = {key.name: key for key in Key if key.value > 0}
CHARACTER_SOURCES = {
    **{character: Character(character) for character in "?,/>@+aéè"},
    "ctrl+z": chord(Key.CTRL, Character("z")),
}
MOUSE_SOURCES = {
    **{f"mouse:{button.name}": button for button in MouseButton},
    **{f"wheel:{direction.name}": direction for direction in Wheel},
}
SOURCES = KEY_SOURCES | CHARACTER_SOURCES | MOUSE_SOURCES
Act = Enum("Act", [*SOURCES, "key_tap", "mouse_tap"])


class Probe:
    """A game that logs "+name" for a press, "-name" for a release and "!name" for a cancel."""

    def __init__(self):
        self.window = pyglet.window.Window(320, 200, resizable=True)
        gestures = {Act.key_tap: Tap(Act.T, 60.0), Act.mouse_tap: Tap(Act["mouse:X2"], 60.0)}
        backend = roguelike_pyglet.PygletBackend(self.window)
        self.platform = ecs_input.install(ActionMap(), gestures=gestures, backend=backend)
        self.log, self.texts, self.capture = [], [], None
        self.motion = self.wheel = ecs_input.Vec2(0, 0)
        esper.create_entity(ActionListener(self.log_press, self.log_release))
        pyglet.clock.schedule_interval(self.run_tick, 1 / 60)

    def bind_sources(self, *names):
        resource(Bindings).set_actions(ActionMap({Act[name]: [SOURCES[name]] for name in names}))

    def capture_text(self):
        self.capture = resource(Bindings).capture_text()

    def set_key_handler(self):
        @self.window.event
        def on_key_press(symbol, modifiers):
            self.log.append("game")

    def log_press(self, entity, event):
        self.log.append(f"+{event.action.name}")

    def log_release(self, entity, event):
        self.log.append(f"{'!' if event.cancelled else '-'}{event.action.name}")

    def take_log(self):
        log, self.log = self.log, []
        return " ".join(log)

    def take_motion(self):
        motion, self.motion = self.motion, ecs_input.Vec2(0, 0)
        return tuple(motion)

    def run_tick(self, seconds):
        self.platform.pump()
        esper.process()
        self.motion += resource(InputState).raw_delta
        self.wheel += resource(InputState).wheel


def serve_requests(probe):
    """Yield once for each call by pyglet's clock."""
    (window,), state = pyglet.app.windows, resource(InputState)
    names = {"probe": probe, "window": window, "state": state, "rules": roguelike_rules}
    while True:
        while not select.select([sys.stdin], [], [], 0)[0]:
            yield
        if not (expression := sys.stdin.readline()):
            break
        xlib.XSync(window._x_display, False)
        while xlib.XPending(window._x_display):
            yield
        expected_tick = state.tick + 2
        while state.tick < expected_tick:
            yield
        value = eval(expression, globals() | names)
        xlib.XSync(window._x_display, False)
        print(ascii(value), flush=True)
    window.dispatch_event("on_close")
    yield


def save_screenshot(path):
    (window,) = pyglet.app.windows
    window.dispatch_event("on_draw")
    pyglet.image.get_buffer_manager().get_color_buffer().save(path)


def main():
    probe = Probe() if sys.argv[1] == "probe" else None
    requests = serve_requests(probe)
    pyglet.clock.schedule_interval(lambda seconds: next(requests, None), 0.005)
    if probe:
        pyglet.app.run()
    else:
        roguelike_pyglet.main()


if __name__ == "__main__":
    main()
