"""What most tests share."""

import os
import subprocess
import sys
from enum import Enum, auto
from math import isfinite
from pathlib import Path

import esper

from ecs_input import (
    ActionListener,
    ActionMap,
    Key,
    MouseButton,
    PadButton,
    PadStick,
    Phase,
    Stick,
    Trigger,
    add_processors,
    presets,
)
from ecs_input.controls.control_info import CONTROL_KINDS

ENUM_CONTROLS = [member for enum in CONTROL_KINDS for member in enum]
ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"


class Act(Enum):
    MOVE = auto()
    AIM = auto()
    JUMP = auto()
    FIRE = auto()
    PAUSE = auto()
    SAVE = auto()
    CHARGE = auto()
    DASH = auto()


class Menu(Enum):
    BACK = auto()
    OK = auto()
    DRIVE = auto()


def create_default_map():
    actions = ActionMap(
        {
            Act.JUMP: [Key.SPACE, PadButton.FACE_SOUTH],
            Act.FIRE: [Key.F, MouseButton.LEFT, PadButton.TRIGGER_R],
            Act.AIM: [PadStick.RIGHT],
            Act.PAUSE: [Key.ESCAPE, PadButton.START],
        }
    )
    actions.add(presets.directional_vector(Act.MOVE))
    return actions


def get_edges(state, action):
    """Return (just_pressed, is_held, just_released), as in the manual's table."""
    return state.just_pressed(action), state.is_held(action), state.just_released(action)


PRESSED, HELD, RELEASED = (True, True, False), (False, True, False), (False, False, True)
TAPPED, UP = (True, False, True), (False, False, False)


class EventLog(list):
    """A callback that keeps (entity, event) pairs."""

    def __call__(self, entity, event):
        self.append((entity, event))

    def create_listener(self, action=None, changes=False):
        kind = ActionListener if action is None else ActionListener[action]
        return kind(self, self, self if changes else None)

    def create_entity(self, action=None, *components, changes=False):
        return esper.create_entity(self.create_listener(action, changes), *components)

    def take_phases(self):
        """Return and clear the events, each as "press", "release", "cancel" or "change"."""
        words = {Phase.PRESSED: "press", Phase.RELEASED: "release", Phase.CHANGED: "change"}
        received = ["cancel" if event.cancelled else words[event.phase] for _, event in self]
        self.clear()
        return received


class CallbackProcessor(esper.Processor):
    """A processor made from a function."""

    def __init__(self, function):
        self.function = function

    def process(self, *args, **kwargs):
        self.function()


def collect_reads(reader):
    """Return every read of the current tick."""
    per_action = (
        "is_held just_pressed just_released just_cancelled presses releases held_for vector"
    )
    properties = (
        "held_actions active_device cursor cursor_on_screen cursor_delta raw_delta wheel dpad"
    )
    mouse = "mouse_held mouse_just_pressed mouse_just_released"
    return (
        {(name, a): getattr(reader, name)(a) for name in per_action.split() for a in Act},
        {name: getattr(reader, name) for name in properties.split()},
        [getattr(reader, name)(button) for name in mouse.split() for button in MouseButton],
        [(reader.stick(s), reader.stick_raw(s)) for s in Stick],
        [(reader.trigger(t), reader.trigger_raw(t)) for t in Trigger],
    )


def assert_finite(value):
    """Assert that no float in the nested containers ``value`` is NaN or infinite."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            assert_finite(item)
    elif isinstance(value, float):
        assert isfinite(value)


def run_python(*arguments, check=True, cwd=ROOT, **environment):
    """Run Python in another process. A variable that is None is unset."""
    merged = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={name: value for name, value in merged.items() if value is not None},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def enter_new_world(platform, name):
    esper.switch_world(name)
    add_processors(platform)
