"""The devices' state follows SDL's when events are lost."""

import sys
import warnings

import esper
import pygame
import pytest
from pygame._sdl2 import controller

from ecs_input import (
    ActionMap,
    ControllerType,
    Hat,
    JoyAxis,
    JoyButton,
    JoyHat,
    Key,
    MotorLevels,
    MouseButton,
    PadAxis,
    PadButton,
    Tap,
    ranged,
)
from ecs_input.backend import sdl
from ecs_input.testing import VirtualJoystick
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    Act,
    EventLog,
    create_default_map,
    get_edges,
    run_python,
)
from tests.support.sdl_events import hand_over_events, post_event, post_key, send_native_key


@pytest.fixture(params=["pump", "feed"])
def run_frames(request, window, rig):
    """Return a function that runs frames, through each way of handing events over."""
    actions = create_default_map()
    actions.bind(Act.SAVE, JoyButton(0), JoyHat(0, Hat.UP), ranged(JoyAxis(0), -1, 1))
    platform = rig.install(actions, headless=False, gestures={Act.DASH: Tap(Act.JUMP)})

    def run(count=1):
        for _ in range(count):
            hand_over_events(platform, request.param)
            esper.process()
        return rig.state

    run()
    yield run
    for key in (Key.SPACE, Key.W):
        send_native_key(key, False)


@pytest.fixture
def event_log(run_frames):
    (log := EventLog()).create_entity()
    return log


@pytest.fixture(
    params=["key", "button", "trigger", "stick", "d-pad", "raw button", "raw hat", "pedal"]
)
def set_control(request, rig, run_frames):
    """Return a function that presses or releases one control in SDL."""
    pad = rig.plug()
    with VirtualJoystick() as joystick:
        run_frames()
        yield {
            "key": lambda is_down: send_native_key(Key.W, is_down),
            "button": lambda is_down: (pad.press if is_down else pad.release)(PadButton.START),
            "trigger": lambda is_down: pad.axis(PadAxis.TRIGGER_R, float(is_down)),
            "stick": lambda is_down: pad.axis(PadAxis.LEFT_X, float(is_down)),
            "d-pad": lambda is_down: (pad.press if is_down else pad.release)(PadButton.DPAD_UP),
            "raw button": lambda is_down: (joystick.press if is_down else joystick.release)(0),
            "raw hat": lambda is_down: joystick.hat(0, Hat.UP if is_down else Hat.CENTERED),
            "pedal": lambda is_down: joystick.axis(0, 1 if is_down else -1),
        }[request.param]


@pytest.mark.parametrize("hold_ticks", [1, 2, 3, 70])
def test_lost_release_is_cancelled_within_three_ticks(
    run_frames, set_control, event_log, hold_ticks
):
    set_control(True)
    run_frames(hold_ticks)
    set_control(False)
    pygame.event.clear()
    state = run_frames(3)
    assert event_log.take_phases() == ["press", "cancel"]
    assert (state.vector(Act.MOVE), state.dpad, state.axis(Act.SAVE)) == ((0, 0), (0, 0), 0)
    set_control(True)
    run_frames()
    assert event_log.take_phases() == ["press"]


def test_queued_release_is_not_cancelled(run_frames, set_control, event_log):
    set_control(True)
    run_frames()
    set_control(False)
    for _ in range(15):
        esper.process()
    run_frames()
    assert event_log.take_phases() == ["press", "release"]


def test_release_that_is_never_read_is_cancelled(run_frames, event_log, monkeypatch):
    monkeypatch.setattr("ecs_input.backend.pygame.reconciler._QUEUE_TIMEOUT", 0)
    send_native_key(Key.W, True)
    run_frames()
    send_native_key(Key.W, False)
    for _ in range(3):
        esper.process()
    assert event_log.take_phases() == ["press", "cancel"]


@pytest.mark.parametrize("set_control", ["key", "button", "raw button"], indirect=True)
@pytest.mark.parametrize("repeat_delay", [0, 5000])
def test_press_after_lost_release_is_a_new_press(run_frames, set_control, event_log, repeat_delay):
    pygame.key.set_repeat(repeat_delay)
    set_control(True)
    run_frames()
    set_control(False)
    pygame.event.clear()
    set_control(True)
    with pytest.MonkeyPatch.context() as patch:
        if repeat_delay:  # a driver's event arrives inside the pump, and this one came before it
            patch.setattr(pygame.key, "get_just_pressed", pygame.key.get_pressed)
        run_frames()
    assert event_log.take_phases() == ["press", "cancel", "press"]


@pytest.mark.parametrize("set_control", ["key", "button", "raw button"], indirect=True)
def test_tap_whose_release_is_filtered_out_is_cancelled(run_frames, set_control, event_log):
    set_control(True)
    set_control(False)
    pygame.event.get([pygame.KEYUP, pygame.CONTROLLERBUTTONUP, pygame.JOYBUTTONUP])
    run_frames(3)
    assert event_log.take_phases() == ["press", "cancel"]


def test_release_lost_to_a_full_queue_completes_no_tap(run_frames, event_log):
    send_native_key(Key.SPACE, True)
    run_frames()
    with pytest.raises(pygame.error, match="full"):  # noqa: PT012
        while True:
            post_event(pygame.USEREVENT)
    send_native_key(Key.SPACE, False)
    run_frames(3)
    assert event_log.take_phases() == ["press", "cancel"]


def test_posted_events_and_device_calls_are_not_cancelled(rig, run_frames, event_log):
    pad = rig.plug()
    run_frames()
    pad_id = rig.devices.gamepads()[0].id
    post_event(pygame.KEYDOWN, key=pygame.K_w, scancode=Key.W.value, mod=0, unicode="", window=None)
    post_event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=(1, 1))
    post_event(pygame.CONTROLLERBUTTONDOWN, instance_id=pad.instance_id, button=0)
    post_event(pygame.CONTROLLERAXISMOTION, instance_id=pad.instance_id, axis=2, value=32767)
    rig.devices.key(Key.ESCAPE, True)
    rig.devices.joy_axis(pad_id, PadAxis.LEFT_X, 1.0)
    rig.devices.joy_button(pad_id, PadButton.DPAD_DOWN, True)
    state = run_frames(130)
    assert set(event_log.take_phases()) == {"press"}
    assert (state.vector(Act.MOVE), state.vector(Act.AIM)) == ((1, 0), (1, 0))
    assert state.mouse_held(MouseButton.LEFT)


def test_same_event_handed_over_twice_is_one_press(sdl_game):
    send_native_key(Key.SPACE, True)
    for event in sdl_game.platform.pump():
        sdl_game.platform.feed(event)
    assert sdl_game.tick().presses(Act.JUMP) == 1
    send_native_key(Key.SPACE, False)
    assert get_edges(sdl_game.tick(), Act.JUMP) == RELEASED


def test_platform_in_another_world_takes_the_release(rig, run_frames, event_log):
    first_world = esper.current_world
    send_native_key(Key.W, True)
    run_frames()
    esper.switch_world("second")
    rig.install(create_default_map(), headless=False)
    send_native_key(Key.W, False)
    rig.plug()
    rig.tick()
    esper.switch_world(first_world)
    run_frames(6)
    assert (event_log.take_phases(), len(rig.devices.gamepads())) == (["press", "cancel"], 1)


def test_lost_device_events_are_noticed(rig, run_frames):
    pad = rig.plug()
    pygame.event.clear()
    run_frames(6)
    assert [info.family for info in rig.devices.gamepads()] == [ControllerType.XBOX]
    pad.detach()
    rig.plug("ps5")
    pygame.event.clear()
    run_frames(70)
    assert [info.family for info in rig.devices.gamepads()] == [ControllerType.PLAYSTATION]


def test_idle_frames_poll_nothing(rig, run_frames, monkeypatch):
    rig.plug()
    run_frames(7)
    calls = []
    monkeypatch.setattr(
        "ecs_input.backend.pygame.gamepad.OpenGamepad.find_corrections",
        lambda pad: calls.append(pad) or (),
    )
    run_frames(40)
    assert not calls


@pytest.mark.parametrize("module", [pygame.joystick, controller])
def test_devices_survive_restarts_of_a_pygame_module(rig, run_frames, module):
    pad = rig.plug()
    with VirtualJoystick() as joystick:
        run_frames()
        for info in rig.devices.gamepads():
            rig.devices.assign_gamepad(info.id, 2)
        before = rig.devices.gamepads()
        for _ in range(300):
            module.quit()
            module.init()
            run_frames(3)
        pad.press(PadButton.FACE_SOUTH)
        joystick.press(0)
        assert run_frames().player(2).held_actions == {Act.JUMP, Act.SAVE}
        assert rig.devices.gamepads() == before


def test_exception_in_the_pipeline_propagates_and_loses_no_event(sdl_game):
    def rumble(levels):
        if not levels:
            raise ValueError("the motor failed")

    sdl_game.devices.connect(rumble=rumble)
    entity = esper.create_entity(MotorLevels(9))
    sdl_game.tick()
    esper.delete_entity(entity)
    event_types = [pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED, pygame.QUIT]
    for event_type in event_types:
        post_event(event_type)
    post_key(Key.SPACE, True)
    with pytest.raises(ValueError, match="the motor failed"):
        sdl_game.platform.pump()
    assert [event.type for event in sdl_game.platform.pump()] == [*event_types, pygame.KEYDOWN]
    assert get_edges(sdl_game.tick(), Act.JUMP) == PRESSED


@pytest.mark.parametrize(
    ("control", "blocked_names", "expected_names"),
    [
        (Key.A, ["KEYUP", "MOUSEMOTION"], "KEYUP"),
        (PadButton.START, ["JOYBUTTONDOWN", "JOYBUTTONUP", "KEYUP"], "JOYBUTTONDOWN, JOYBUTTONUP"),
        (PadButton.TRIGGER_L, ["CONTROLLERAXISMOTION", "JOYBUTTONUP"], "CONTROLLERAXISMOTION"),
        (MouseButton.LEFT, ["MOUSEWHEEL"], None),
    ],
)
@pytest.mark.parametrize("ticks_before", [0, 100])
def test_blocked_event_types_get_one_warning(
    window, rig, control, blocked_names, expected_names, ticks_before
):
    rig.install(ActionMap({Act.JUMP: [control]}), headless=False)
    rig.tick(ticks_before)
    pygame.event.set_blocked([getattr(pygame, name) for name in blocked_names])
    with warnings.catch_warnings(record=True, action="always") as caught:
        rig.tick(200)
    named = [str(warning.message).split(": ")[1].split(";")[0] for warning in caught]
    assert named == ([expected_names] if expected_names else [])


def test_background_hint_keeps_pads_and_motors_working(monkeypatch, rig, run_frames):
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pad = rig.plug()
    esper.create_entity(MotorLevels(1))
    run_frames()
    post_key(Key.F, True)
    pad.press(PadButton.FACE_SOUTH)
    run_frames()
    post_event(pygame.WINDOWFOCUSLOST)
    pad.axis(PadAxis.LEFT_X, 1)
    state = run_frames()
    assert (state.just_cancelled(Act.FIRE), get_edges(state, Act.JUMP)) == (True, HELD)
    assert (state.axis(Act.MOVE), pad.rumbles) == (1, [(257, 0)])
    rig.platform.close()
    esper.process()
    assert not state.held_actions


def test_first_pad_of_a_slot_keeps_the_player_light(sdl_game):
    first, second, third = (sdl_game.plug() for _ in range(3))
    sdl_game.tick()
    sdl_game.devices.assign_gamepad(sdl_game.devices.gamepads()[2].id, 1)
    assert [pad.lights[-1] for pad in (first, second, third)] == [0, -1, 1]
    first.detach()
    sdl_game.tick()
    assert [pad.lights[-1] for pad in (second, third)] == [0, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the library in /proc")
def test_second_copy_of_sdl_falls_back_on_pygame(window, tmp_path):
    (path,) = {line.split()[-1] for line in open("/proc/self/maps") if "/libSDL2-2" in line}  # noqa: PTH123, SIM115
    run_python(
        "-c",
        """
import ctypes, shutil, sys, esper, pygame
from ecs_input import *
from ecs_input.backend import sdl
from ecs_input.testing import VirtualPad, virtual_pad
pygame.init(); pygame.display.set_mode((9, 9))
pads = [VirtualPad("xbox"), VirtualPad("xbox")]
sdl.load_library.cache_clear()
sdl._open_library = lambda: ctypes.CDLL(shutil.copy(sys.argv[1], sys.argv[2]))
platform = install(ActionMap({1: [PadButton.FACE_SOUTH], 2: [Key.W]}))
assert not sdl.load_library().SDL_WasInit(0)
platform.pointer_captured = True
platform.pump(); pads[1].press(0); platform.pump(); esper.process()
assert resource(InputState).just_pressed(1) and len(resource(Devices).gamepads()) == 2
assert prompt(2, device=ActiveDevice(DeviceKind.KEYBOARD_MOUSE)).label == "W"
assert pygame.mouse.get_relative_mode()
""",
        path,
        tmp_path / "copy.so",
    )


def test_windows_uses_the_loaded_module(monkeypatch):
    class Kernel32:
        def __init__(self, name):
            self.GetModuleHandleW = lambda module_name: {"SDL2.dll": 1234}[module_name]

    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr("ctypes.WinDLL", Kernel32, raising=False)
    monkeypatch.setattr("ctypes.CDLL", lambda name, handle: (name, handle))
    assert sdl._open_library() == ("SDL2.dll", 1234)
