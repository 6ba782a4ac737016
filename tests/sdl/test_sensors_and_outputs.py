"""Sensors through SDL's own events, and outputs through a software pad's callbacks."""

import time
from math import nan, radians

import esper
import pygame
import pytest

from ecs_input import (
    ActionListener,
    ActionMap,
    Context,
    LightColor,
    MotorLevels,
    Owner,
    PadButton,
    PadGyro,
    PadTouchpad,
    Trigger,
    TriggerEffect,
    UserProfile,
)
from ecs_input.backend import sdl, sdl_sensors
from ecs_input.backend.pygame import gamepad_outputs
from ecs_input.backend.sdl_sensors import GYRO, SENSOR_EVENT, SensorSample
from tests.support.helpers import Act, run_python
from tests.support.sdl_events import hand_over_events, post_event

SENSOR_MAP = ActionMap({Act.AIM: [PadGyro.AIM], Act.MOVE: [PadTouchpad.MOTION]})
ENHANCED_HINTS = ("SDL_JOYSTICK_HIDAPI_PS4_RUMBLE", "SDL_JOYSTICK_HIDAPI_PS5_RUMBLE")
UP, RED = (0, 9.81, 0), LightColor(255, 0, 0)
RESISTANCE = TriggerEffect.resistance(Trigger.RIGHT, 0.6, start=0.2)


@pytest.fixture
def interface():
    return "pump"


@pytest.fixture
def pad(window, rig, interface):
    rig.install(SENSOR_MAP, headless=False)
    pad = rig.plug("ps5")
    read_tick(rig, interface)
    return pad


def read_tick(rig, interface):
    hand_over_events(rig.platform, interface)
    esper.process()
    return rig.state


def get_trigger_bytes(effect):
    """Return the flags, and the first four bytes for the right and the left trigger."""
    assert len(effect) == 47
    return effect[0], tuple(effect[10:14]), tuple(effect[21:25])


@pytest.mark.parametrize("interface", ["pump", "feed"])
def test_gyro_turns_in_the_same_tick(rig, pad, interface):
    pad.send_motion((0, 0, 0), UP, 0.001)
    for _ in range(60):
        for _ in range(17):
            pad.send_motion((0, radians(-360), 0), UP, 0.001)
        assert read_tick(rig, interface).vector(Act.AIM) == pytest.approx((6.12, 0), abs=1e-4)
    pad.turn(-400, 30)
    assert read_tick(rig, interface).vector(Act.AIM) == pytest.approx((-400, 30), abs=1e-3)
    assert read_tick(rig, interface).vector(Act.AIM) == (0, 0)


@pytest.mark.parametrize("interface", ["pump", "feed"])
def test_nan_and_a_gap_lose_only_their_own_sample(rig, pad, interface):
    for rate, seconds in ((0, 0), (1, 0.01), (nan, 0.01), (30, 3), (1, 0.01)):
        pad.send_motion((0, -rate, 0), UP, seconds)
    assert radians(read_tick(rig, interface).axis(Act.AIM)) == pytest.approx(0.02)


def test_fed_game_polls_a_physical_pad_and_installs_no_watch(window, rig, monkeypatch):
    def poll_sensor(instance_id, sensor):
        values = (0, radians(-90), 0) if sensor == GYRO else UP
        return SensorSample(
            SENSOR_EVENT, 0, instance_id, sensor, *values, 1 + rig.state.tick * 10_000
        )

    monkeypatch.setattr(sdl, "is_virtual", lambda _: False)
    monkeypatch.setattr(sdl_sensors, "poll_sensor", poll_sensor)
    monkeypatch.delattr(sdl_sensors, "SensorWatch")
    rig.install(SENSOR_MAP, headless=False)
    rig.plug("ps5")
    readings = []
    for _ in range(4):
        pygame.event.post(pygame.event.Event(pygame.CONTROLLERSENSORUPDATE))
        readings.append(read_tick(rig, "feed").axis(Act.AIM))
    assert readings == pytest.approx([0, 0.9, 0.9, 0.9])


@pytest.mark.parametrize("interface", ["pump", "feed"])
def test_touchpad_gives_motion_and_no_jump_between_touches(rig, pad, interface):
    for position in ((0.25, 0.5), (0.5, 0.25), None, (1, 1), (0.75, 1)):
        pad.touch(position)
    assert read_tick(rig, interface).vector(Act.MOVE) == (0, -270)


@pytest.mark.parametrize("feature", [None, "gyro", "touchpad", "light", "trigger"])
def test_enhanced_mode_and_sensors_only_for_a_feature_that_needs_them(
    sdl_game, monkeypatch, feature
):
    calls = []
    monkeypatch.setattr(sdl_sensors, "set_sensors_enabled", lambda _, is_on: calls.append(is_on))
    sdl_game.plug("ps5")
    sdl_game.tick()
    rows = {"gyro": [PadGyro.AIM], "touchpad": [PadTouchpad.MOTION]}.get(feature, [])
    esper.create_entity({"light": RED, "trigger": RESISTANCE}.get(feature))
    with sdl_game.bindings.push(Context("scope", ActionMap({Act.AIM: rows}))):
        sdl_game.tick()
    assert list(map(sdl.get_boolean_hint, ENHANCED_HINTS)) == [feature is not None] * 2
    assert calls == ([True, False] if feature == "gyro" else [])


def test_pad_receives_only_changes(rig, pad):
    base = esper.create_entity(RED, RESISTANCE)
    rig.tick(5)
    flash = esper.create_entity(LightColor(9, 9, 9), TriggerEffect.vibration(None, 1, frequency=20))
    rig.tick(5)
    esper.delete_entity(flash)
    rig.tick()
    esper.delete_entity(base)
    rig.tick(5)
    assert pad.light_colors == [(255, 0, 0), (9, 9, 9), (255, 0, 0), (0, 0, 64)]
    none, vibration, off = (0, 0, 0, 0), (6, 20, 255, 0), (5, 0, 0, 0)
    assert list(map(get_trigger_bytes, pad.effects)) == [
        (4, (1, 51, 153, 0), none),
        *((8, none, vibration), (4, vibration, none)),
        *((8, none, off), (4, (1, 51, 153, 0), none)),
        (4, off, none),
    ]


def raise_error(*_):
    raise ZeroDivisionError


def stall_and_pump(rig, pad):
    time.sleep(0.55)
    rig.platform.pump()


def raise_in_a_listener(rig, pad):
    rig.bindings.set_actions(ActionMap({Act.JUMP: [PadButton.FACE_SOUTH]}))
    esper.create_entity(ActionListener(raise_error))
    pad.tap(PadButton.FACE_SOUTH)
    with pytest.raises(ZeroDivisionError):
        rig.tick()


@pytest.mark.parametrize(
    "stop",
    [
        lambda rig, pad: (rig.devices.focus(False), rig.tick()),
        lambda rig, pad: (rig.devices.assign_gamepad(0, None), rig.tick()),
        lambda rig, pad: rig.platform.close(),
        lambda rig, pad: pygame.quit(),
        stall_and_pump,
        raise_in_a_listener,
    ],
)
def test_outputs_are_cleared_wherever_rumble_stops(rig, pad, stop):
    esper.create_entity(RED, RESISTANCE)
    rig.tick()
    stop(rig, pad)
    assert ([effect[10] for effect in pad.effects], pad.light_colors[1:]) == ([1, 5], [(0, 0, 64)])


def test_no_effect_outlives_a_crash():
    code = (
        "import atexit; atexit.register(lambda: print([effect[10] for effect in pad.effects]))\n"
        "import esper; from ecs_input import *; from ecs_input.testing import Rig\n"
        "rig = Rig(); rig.install(ActionMap(), headless=False); pad = rig.plug('ps5')\n"
        "esper.create_entity(TriggerEffect(Trigger.RIGHT)); rig.tick(); 1 / 0"
    )
    assert run_python("-c", code, check=False).stdout.strip() == "[1, 5]"


@pytest.mark.parametrize("family", ["xbox", "ps4", "switch"])
def test_pad_ignores_what_it_lacks(sdl_game, family):
    pad = sdl_game.plug(family)
    esper.create_entity(RED, RESISTANCE)
    sdl_game.tick(2)
    assert (pad.effects, pad.light_colors) == ([], [(255, 0, 0)] * (family == "ps4"))
    assert sdl_game.devices.gamepads()[0].battery_level is None


def test_outputs_follow_the_owner_the_strength_and_calls_for_one_tick(game):
    first, second = game.connect(), game.connect()
    game.devices.assign_gamepad(second, 1)
    (profile := UserProfile(ActionMap())).rumble_strength = 0.5
    game.bindings.apply(profile, 1)
    esper.create_entity(RED, RESISTANCE, Owner(1))
    game.platform.gamepad(1).set_light_color(LightColor(1, 2, 3))
    game.tick(2)
    assert (game.light_colors[first], game.light_colors[second]) == ([], [LightColor(1, 2, 3), RED])
    assert game.trigger_effects[second] == [(Trigger.RIGHT, TriggerEffect(Trigger.RIGHT, 0.3, 0.2))]


def test_tilt_is_measured_again_after_a_gap(rig, pad):
    for acceleration, gap in ((UP, 0), ((0, 0, -9.81), 3)):
        pad.send_motion((0, 0, 0), acceleration, gap)
        for _ in range(10):
            pad.send_motion(
                [-radians(300) * each / 9.81 for each in acceleration], acceleration, 0.01
            )
        assert rig.tick().axis(Act.AIM) == pytest.approx(30, abs=0.01)


def test_touchpad_recovers_from_the_lost_release_of_a_second_finger(rig, pad):
    fields = {"instance_id": pad.instance_id, "touch_id": 0, "finger_id": 1, "x": 0.9, "y": 0.9}
    post_event(pygame.CONTROLLERTOUCHPADDOWN, **fields)
    for position in ((0.25, 0.5), (0.5, 0.5)):
        pad.touch(position)
    assert rig.tick().vector(Act.MOVE) == (480, 0)


def test_effect_expires_in_a_fed_game_whose_ticks_have_stopped(rig, pad):
    esper.create_entity(RESISTANCE)
    rig.tick()
    time.sleep(0.55)
    rig.platform.feed(pygame.event.Event(pygame.USEREVENT))
    assert get_trigger_bytes(pad.effects[-1])[1] == (5, 0, 0, 0)


def test_pumped_game_has_no_event_watch_for_a_timer_to_deadlock_with(rig, pad):
    rig.tick()
    pygame.time.set_timer(pygame.USEREVENT, 1)
    end_time, event_count = time.monotonic() + 0.2, 0
    while time.monotonic() < end_time:
        post_event(pygame.USEREVENT + 1)
        event_count += sum(event.type == pygame.USEREVENT for event in rig.platform.pump())
    pygame.time.set_timer(pygame.USEREVENT, 0)
    assert event_count


@pytest.mark.parametrize(
    ("firmware", "expected"), [(0x0223, (0x07, 50, 100, 0)), (0x0224, (0x06, 100, 200, 0x04))]
)
def test_trigger_effect_repeats_a_running_rumble(rig, pad, monkeypatch, firmware, expected):
    monkeypatch.setattr(sdl, "get_firmware_version", lambda _: firmware)
    now = 0.0
    monkeypatch.setattr(gamepad_outputs, "monotonic", lambda: now)
    esper.create_entity(MotorLevels(low=200, high=100))
    rig.tick()
    esper.create_entity(RESISTANCE)
    rig.tick()
    now = 0.5  # SDL's own rumble has expired
    rig.platform.close()
    reports = [(each[0], each[2], each[3], each[38]) for each in pad.effects]
    assert reports == [expected, (0x04, 0, 0, 0)]


def test_cleared_light_follows_the_slot(rig, pad):
    (info,) = rig.devices.gamepads()
    rig.devices.assign_gamepad(info.id, 2)
    assert pad.light_colors == []  # SDL still sets it
    rig.platform.gamepad(2).set_light_color(RED)
    rig.tick(2)
    rig.devices.assign_gamepad(info.id, 1)
    rig.devices.assign_gamepad(info.id, None)
    assert pad.light_colors == [(255, 0, 0), (0, 64, 0), (64, 0, 0), (0, 0, 64)]
