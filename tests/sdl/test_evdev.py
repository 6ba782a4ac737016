"""Pads behind SDL's real Linux driver, which applies filters that software pads skip."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.helpers import ROOT, run_python

SETUP = """
import esper, pygame
from ecs_input import *
from tests.support.fake_evdev import FakeEvdevPad
from tests.support.helpers import Act, create_default_map

def start(actions=None):
    pygame.init()
    pygame.display.set_mode((9, 9))
    global platform, devices
    platform, devices = install(actions or create_default_map(), tick_rate=60), resource(Devices)

def run_frames(count=1):
    for _ in range(count):
        platform.pump()
        esper.process()
    return resource(InputState)
"""
IDS = (3, 0x1234, 0x5678, 1)
MAPPING = b"03000000341200007856000001000000,%s,a:b0,b:b1,leftx:a0,lefty:a1,platform:Linux,"


@pytest.fixture(scope="module")
def run_script(tmp_path_factory):
    """Return a function that runs code in a process in which the evdev mock is loaded."""
    if sys.platform != "linux" or not shutil.which("gcc"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Linux and gcc")
    library = tmp_path_factory.mktemp("evdev") / "fake_evdev.so"
    source = ROOT / "tests" / "support" / "fake_evdev.c"
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)

    def run(code, **environment):
        return run_python("-c", SETUP + code, LD_PRELOAD=str(library), **environment).stdout.split()

    return run


@pytest.mark.parametrize("initial_axes", [{0: -32768, 1: -32768}, {0: -32768}])
def test_axes_that_start_at_the_minimum_read_zero_once_centred(run_script, initial_axes):
    output = run_script(
        f"""
pad = FakeEvdevPad({IDS}, b"Pad", {initial_axes})
start()
print(run_frames(5).vector(Act.MOVE).y)
pad.set_axis(0, 0); pad.set_axis(1, 0)
state = run_frames(3)
print(*state.vector(Act.MOVE), state.is_held(Act.MOVE))
pad.set_axis(0, 32767)
print(run_frames().just_pressed(Act.MOVE))
""",
        SDL_GAMECONTROLLERCONFIG=(MAPPING % b"Pad").decode(),
    )
    assert output == ["0.0", "0.0", "0.0", "False", "True"]


@pytest.mark.parametrize("is_mapped", [False, True])
def test_name_that_is_not_utf8_is_usable(run_script, tmp_path, is_mapped):
    (database := tmp_path / "gamecontrollerdb.txt").write_bytes(MAPPING % b"Caf\xe9" * is_mapped)
    output = run_script(
        f"""
pad = FakeEvdevPad({IDS}, b"Caf\\xe9", {{}})
start(ActionMap({{1: [JoyButton(0)], 2: [PadButton.FACE_SOUTH]}}))
run_frames()
pad.set_button(0, True)
print(ascii(devices.gamepads()[0].name), *run_frames().held_actions)
""",
        SDL_GAMECONTROLLERCONFIG_FILE=str(database),
    )
    assert output == ["'Caf\\ufffd'", "2" if is_mapped else "1"]


def test_dualsense_behind_steam_input_is_a_playstation_pad(run_script, tmp_path):
    (info := tmp_path / "steam").write_text(
        "[slot 0]\nname=DualSense\nVID=0x054c\nPID=0x0ce6\ntype=ps5\nhandle=0x1\n"
    )
    output = run_script(
        """
pad = FakeEvdevPad((3, 0x28DE, 0x11FF, 1), b"Microsoft X-Box 360 pad 0", {})
start()
print(devices.gamepads()[0].family.name)
""",
        SDL_GAMECONTROLLER_ALLOW_STEAM_VIRTUAL_GAMEPAD="1",
        SteamVirtualGamepadInfo=str(info),
    )
    assert output == ["PLAYSTATION"]


@pytest.mark.parametrize("discard_events", ["None", "pygame.event.clear()"])
def test_family_follows_the_pad_behind_steam_input(run_script, tmp_path, discard_events):
    (info := tmp_path / "steam").write_text(
        "[slot 0]\nname=Xbox\nVID=0x045e\nPID=0x0b12\ntype=xboxone\nhandle=0x1\n"
    )
    output = run_script(
        f"""
import os, pathlib, time
pad = FakeEvdevPad((3, 0x28DE, 0x11FF, 1), b"Microsoft X-Box 360 pad 0", {{}})
start()
(old,) = devices.gamepads()
devices.assign_gamepad(old.id, 1)
devices.joy_button(old.id, PadButton.FACE_SOUTH, True)
print(run_frames().player(1).is_held(Act.JUMP), prompt(Act.JUMP, 1))
path = pathlib.Path(os.environ["SteamVirtualGamepadInfo"])
path.write_text("[slot 0]\\nname=DualSense\\nVID=0x054c\\nPID=0x0ce6\\ntype=ps5\\nhandle=0x2\\n")
os.utime(path, (time.time() + 9,) * 2)
time.sleep(3.1)
{discard_events}
state = run_frames({1 if discard_events == "None" else 70}).player(1)
(new,) = devices.gamepads()
print(new.id == old.id, new.slot, new.family.name, state.active_device.family.name)
print(state.is_held(Act.JUMP), ascii(prompt(Act.JUMP, 1).label))
""",
        SDL_GAMECONTROLLER_ALLOW_STEAM_VIRTUAL_GAMEPAD="1",
        SteamVirtualGamepadInfo=str(info),
    )
    assert output == ["True", "A", "True", "1", "PLAYSTATION", "PLAYSTATION", "False", ascii("✕")]


@pytest.mark.parametrize("label_hint", [None, "0"])
def test_sn30_pro_has_nintendo_lettering(run_script, label_hint):
    output = run_script(
        """
pad = FakeEvdevPad((3, 0x2DC8, 0x6001, 0x0111), b"8BitDo SN30 Pro", {})
start(ActionMap({1: [PadButton.FACE_LABEL_A], 2: [PadButton.FACE_EAST], 3: [PadButton.FACE_SOUTH]}))
run_frames()
pad.set_button(0, True)  # the right face button, which is printed A
print(*run_frames().held_actions, prompt(1), prompt(3))
""",
        SDL_GAMECONTROLLER_USE_BUTTON_LABELS=label_hint,
    )
    assert output == ["1", "2", "A", "B"]


def test_pedal_that_rests_at_the_maximum_is_captured_forwards(run_script):
    output = run_script(
        f"""
pad = FakeEvdevPad({IDS}, b"Pedals", {{}})
start()
run_frames()
capture = resource(Bindings).capture()
for value in (32000, 20000, 3000, -20000, -32768):
    pad.set_axis(2, value)
    run_frames()
print(*capture.source.range)
"""
    )
    assert output == ["1.0", "-1.0"]


def test_raw_axes_that_start_at_the_minimum_press_nothing(run_script):
    output = run_script(
        f"""
pad = FakeEvdevPad({IDS}, b"Stick", dict.fromkeys(range(6), -32768))
start(ActionMap({{1: [JoyAxis(0), as_component(JoyAxis(1), Dir.DOWN)]}}))
print(run_frames().just_pressed(1))
for axis in range(6):
    pad.set_axis(axis, 0)
print(*run_frames(4).vector(1))
pad.set_axis(0, 32767)
print(*run_frames().vector(1))
"""
    )
    assert output == ["False", "0.0", "0.0", "1.0", "0.0"]
