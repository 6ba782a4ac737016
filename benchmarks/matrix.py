"""Every feature through each interface, at two sizes, in a world that spawns entities."""

from collections import deque
from enum import Enum
from functools import partial
from random import Random

import esper
import pygame

from benchmarks.matrix_features import FEATURES
from benchmarks.stream import move_mouse, send_finger, set_key
from benchmarks.timing import bind_to_world, run_interleaved, time_calls
from ecs_input import ANY, ActionListener, ActionState, Owner, PadAxis, PadStick
from ecs_input.testing import Rig

SIZES = (16, 160)
#: The first three hand the input over, and read slot 0. The others use ``pump``.
INTERFACES = ("pump", "feed", "Devices", "listeners", "ActionState", "ANY")
GRAVITY, SAMPLE_SECONDS = (0.0, 9.81, 0.0), 0.004


class SdlSender:
    def __init__(self, rig):
        self._pad, self.set_key = rig.plug("ps5"), set_key

    def move_stick(self, x, y):
        self._pad.axis(PadAxis.LEFT_X, x)
        self._pad.axis(PadAxis.LEFT_Y, y)

    def move_mouse(self, position, delta):
        move_mouse(position, position, delta, -delta)

    def turn_pad(self, x, y):
        self._pad.send_motion((x, y, 0.0), GRAVITY, SAMPLE_SECONDS)

    def set_finger(self, finger, x, is_down):
        send_finger(pygame.FINGERDOWN if is_down else pygame.FINGERUP, finger, x, 0.5)


class DevicesSender:
    def __init__(self, rig):
        self._devices, self._pad, self.set_key = rig.devices, rig.connect(), rig.devices.key

    def move_stick(self, x, y):
        self._devices.joy_stick(self._pad, PadStick.LEFT, x, y)

    def move_mouse(self, position, delta):
        self._devices.mouse_motion((position, position), (delta, -delta))

    def turn_pad(self, x, y):
        self._devices.update_motion(self._pad, (x, y, 0.0), GRAVITY, SAMPLE_SECONDS)

    def set_finger(self, finger, x, is_down):
        if is_down:
            self._devices.press_finger(finger, (x, 0.5))
        else:
            self._devices.release_finger(finger)


class Game:
    """One feature on ``size`` actions. Each frame, a bullet with an owner comes and one goes."""

    def __init__(self, rig, feature, interface, size):
        actions = list(Enum("Act", [f"A{n}" for n in range(size)]))
        action_map, gestures = feature.create_options(actions)
        self._platform = rig.install(action_map, gestures=gestures, headless=interface == "Devices")
        self._sender = (DevicesSender if interface == "Devices" else SdlSender)(rig)
        self._interface, self._script, self._calls = interface, feature.script(Random(0)), []
        self._change_world = feature.set_up(actions)
        self._bullets = deque(esper.create_entity(Owner(n % 4)) for n in range(50))
        self._reader = rig.state.player(ANY if interface == "ANY" else 0)
        self._read_actions = actions
        #: How often an action was read as in use, which shows that the feature ran.
        self.use_count = 0
        if interface == "ActionState":
            self._reader = ActionState()
            esper.create_entity(self._reader)
        elif interface == "listeners":
            self._read_actions, callbacks = (), [self._count_event] * 3
            esper.create_entity(*(ActionListener[action](*callbacks) for action in actions))

    def prepare_frame(self):
        """Queue SDL's events. Calls of ``Devices`` are the game's own work, so they are timed."""
        self._calls = [partial(getattr(self._sender, n), *args) for n, *args in next(self._script)]
        if self._interface != "Devices":
            self._send_input()

    def run_frame(self):
        self._send_input()
        if self._interface == "feed":
            for event in pygame.event.get():
                self._platform.feed(event)
        else:
            self._platform.pump()
        if self._change_world:
            self._change_world()
        esper.delete_entity(self._bullets.popleft())
        self._bullets.append(esper.create_entity(Owner(0)))
        esper.process()
        reader = self._reader
        for action in self._read_actions:
            if reader.just_pressed(action) | bool(reader.vector(action)):
                self.use_count += 1

    def _send_input(self):
        while self._calls:
            self._calls.pop(0)()

    def _count_event(self, entity, event):
        self.use_count += 1


def measure_frame(feature, interface, size):
    with Rig() as rig:
        pygame.event.clear()
        game = Game(rig, feature, interface, size)
        timer = partial(time_calls, game.run_frame, game.prepare_frame, call_count=30)
        (time,) = run_interleaved(bind_to_world(timer))
    assert game.use_count
    return time


def run_benchmarks():
    """Yield the lines of a table: microseconds at the smaller size, and the worst growth."""
    yield f"| Feature | {' | '.join(INTERFACES)} | Against keys | Ten times the actions |"
    yield "|---" + "|--:" * (len(INTERFACES) + 2) + "|"
    key_times = None
    for name, feature in FEATURES.items():
        small, large = ([measure_frame(feature, each, n) for each in INTERFACES] for n in SIZES)
        key_times = key_times or small
        growth = max(map(float.__truediv__, large, small, strict=True))
        times = " | ".join(f"{time:,.0f}" for time in small)
        yield f"| {name} | {times} | {sum(small) / sum(key_times):.1f}x | {growth:.1f}x |"
