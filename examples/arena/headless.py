"""A match with no window: two scripted players and two bots, or a recording."""

from pathlib import Path
from random import Random

import esper

from ecs_input import (
    ControllerType,
    Devices,
    Key,
    MouseButton,
    PadAxis,
    PadButton,
    Recorder,
    Replay,
    resource,
)
from examples.arena.actions import install
from examples.arena.game.level import HEIGHT, WIDTH
from examples.arena.game.match import hash_match, start_match, summarize_match


def play_match(ticks: int, record: Path | None) -> str:
    with install(headless=True):
        devices = resource(Devices)
        random = Random(1)
        pad = devices.connect(ControllerType.XBOX)
        devices.assign_gamepad(pad, 1)
        start_match(slots=(0, 1))
        if record:
            esper.add_processor(Recorder(record, hash_state=hash_match))
        for _ in range(ticks):
            send_random_input(devices, pad, random)
            esper.process()
        return summarize_match()


def replay_match(path: Path) -> str:
    with install(headless=True):
        start_match(slots=())
        esper.add_processor(replay := Replay(path, hash_state=hash_match))
        while not replay.finished:
            esper.process()
        return summarize_match()


def send_random_input(devices: Devices, pad: int, random: Random) -> None:
    """Send one tick of random use of the keyboard, the mouse and a pad."""
    is_down = random.random() < 0.55
    match random.randrange(12):
        case 0 | 1:
            devices.key(random.choice([Key.W, Key.A, Key.S, Key.D, Key.SPACE]), is_down)
        case 2:
            devices.mouse_button(random.choice([MouseButton.LEFT, MouseButton.RIGHT]), is_down)
        case 3:
            devices.mouse_motion((random.randrange(WIDTH), random.randrange(HEIGHT)), (1, 1))
        case 4:
            devices.joy_button(pad, PadButton.SHOULDER_R, is_down)
        case 5:
            devices.joy_axis(pad, random.choice(list(PadAxis)[4:]), random.random() * is_down)
        case 6 | 7:
            devices.joy_axis(pad, random.choice(list(PadAxis)[:4]), random.uniform(-1, 1))
        case _:
            pass
