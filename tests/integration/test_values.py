from math import nan, sqrt
from random import Random

import pygame
import pytest
from pytest import approx  # noqa: PT013

from ecs_input import (
    ActionMap,
    AnalogResponse,
    ControllerType,
    DeadZone,
    DeadZoneShape,
    DeviceKind,
    Dir,
    GateShape,
    Hat,
    JoyAxis,
    Key,
    MouseAxis,
    Opposites,
    PadAxis,
    PadButton,
    PadStick,
    Stick,
    StickResponse,
    Trigger,
    TriggerResponse,
    UserProfile,
    Vec2,
    Wheel,
    as_component,
    curved,
    ranged,
    scaled,
    with_dead_zone,
    with_threshold,
)
from tests.support.helpers import HELD, PRESSED, RELEASED, UP, Act, create_default_map, get_edges

DIAGONAL = sqrt(0.5)


@pytest.mark.parametrize(
    ("response", "raw", "expected"),
    [
        (StickResponse(), (0.1, 0.1), (0, 0)),
        (StickResponse(), (0.575, 0), (0.5, 0)),
        (StickResponse(DeadZone(0)), (0.3, -0.4), (0.3, -0.4)),
        (StickResponse(DeadZone(0.2)), (0.36, 0.48), (0.3, 0.4)),
        (StickResponse(DeadZone(0.2, DeadZoneShape.PER_AXIS)), (0.1, -0.6), (0, -0.5)),
        (StickResponse(gate=GateShape.SQUARE), (DIAGONAL, DIAGONAL), (1, 1)),
        (StickResponse(gate=GateShape.SQUARE), (0.575, 0), (0.5, 0)),
        (
            StickResponse(gate=GateShape.SCALED, gate_scale=1.2),
            (DIAGONAL,) * 2,
            (1.2 * DIAGONAL,) * 2,
        ),
        (StickResponse(curve=2), (-0.575, 0), (-0.25, 0)),
        (StickResponse(), (1, 1), (1, 1)),
    ],
)
def test_stick_response(game, response, raw, expected):
    game.bindings.set_response(AnalogResponse(left_stick=response))
    game.move(PadStick.LEFT, raw)
    state = game.tick()
    assert state.stick_raw(Stick.LEFT) == raw
    assert state.stick(Stick.LEFT) == approx(expected)
    assert state.vector(Act.MOVE) == approx(expected)


def test_new_response_reaches_a_stick_that_is_not_moving(game):
    game.move(PadStick.LEFT, (0.3, 0))
    game.tick()
    game.bindings.set_response(AnalogResponse(left_stick=StickResponse(DeadZone(0.4))), 0)
    state = game.tick()
    assert state.vector(Act.MOVE) == state.stick(Stick.LEFT) == (0, 0)


def test_trigger_presses_at_its_threshold_and_releases_below_it(game):
    game.bindings.set_response(AnalogResponse(right_trigger=TriggerResponse(0)))
    for value, reads in [(0.29, UP), (0.3, PRESSED), (0.24, HELD), (0.23, RELEASED), (0.29, UP)]:
        game.move(PadAxis.TRIGGER_R, value)
        state = game.tick()
        assert get_edges(state, Act.FIRE) == reads
        assert state.axis(Act.FIRE) == state.trigger(Trigger.RIGHT) == approx(value)


def test_triggers_are_evaluated_per_event_and_sticks_per_pump(game):
    for value in (1, 0):
        game.move(PadAxis.TRIGGER_R, value)
        game.move(PadAxis.LEFT_X, value)
    state = game.tick()
    assert (state.presses(Act.FIRE), state.presses(Act.MOVE)) == (1, 0)
    for value in (1, 0):
        game.move(PadAxis.LEFT_X, value)
        game.platform.pump()
    assert game.tick().presses(Act.MOVE) == 1


def test_stick_direction_is_a_button(rig):
    up = PadButton.LEFT_STICK_UP
    rig.install(ActionMap({Act.JUMP: [up], Act.DASH: [with_threshold(up, 0.9)]}))
    rig.move(PadStick.LEFT, (0, 0.7))
    assert not rig.tick().held_actions
    rig.move(PadStick.LEFT, (0, -0.7))
    state = rig.tick()
    assert state.held_actions == {Act.JUMP}
    assert (state.axis(Act.JUMP), state.axis(Act.DASH)) == (1, 0)


def test_rows_are_summed_and_clamped(game):
    game.press(Key.D, Key.RIGHT, Key.W)
    game.move(PadStick.LEFT, (0, 0.575))
    state = game.tick()
    assert state.vector(Act.MOVE) == approx((1, -0.5))
    assert state.direction(Act.MOVE).length() == approx(1)


@pytest.mark.parametrize(
    ("rule", "both"), [(Opposites.NEUTRAL, 0), (Opposites.LAST_WINS, 1), (Opposites.FIRST_WINS, -1)]
)
def test_opposite_keys(rig, rule, both):
    actions = create_default_map()
    actions.set_opposites(Act.MOVE, rule)
    rig.install(actions)
    rig.press(Key.A, Key.W, Key.D)
    assert rig.tick().vector(Act.MOVE) == (both, -1)
    rig.release(Key.A)
    assert rig.tick().vector(Act.MOVE) == (1, -1)


@pytest.mark.parametrize(
    ("source", "raw", "expected"),
    [
        (PadAxis.LEFT_Y, -0.575, (-0.5, 0)),
        (as_component(PadAxis.LEFT_Y, Dir.UP), -1, (0, 1)),
        (scaled(PadAxis.LEFT_Y, -0.5), 1, (-0.5, 0)),
        (curved(PadAxis.LEFT_Y, 2), -0.575, (-0.25, 0)),
        (ranged(PadAxis.LEFT_Y, 1, -1), 0, (0.5, 0)),
        (JoyAxis(2), 0.05, (0, 0)),
        (JoyAxis(2), -0.53, (-0.5, 0)),
        (with_dead_zone(JoyAxis(2), 0), 0.05, (0.05, 0)),
        (ranged(JoyAxis(2), -1, 1), -0.95, (0, 0)),
        (ranged(JoyAxis(2), -1, 1), 0.06, (0.5, 0)),
        (ranged(JoyAxis(2), 0, -1), 1, (0, 0)),
    ],
)
def test_single_axes(rig, source, raw, expected):
    rig.install(ActionMap({Act.MOVE: [source]}))
    rig.move(getattr(source, "control", source), raw)
    assert rig.tick().vector(Act.MOVE) == approx(expected)


def test_relative_sources_come_after_the_clamp_and_last_one_tick(rig):
    look = [scaled(MouseAxis.MOTION, 0.5, -0.5), Key.D, Key.RIGHT]
    rig.install(ActionMap({Act.AIM: look, Act.MOVE: [MouseAxis.WHEEL], Act.DASH: [MouseAxis.Y]}))
    rig.press(Key.D, Key.RIGHT)
    for _ in range(2):
        rig.devices.mouse_motion((0, 0), (10, 4))
        rig.platform.pump()
    rig.devices.wheel(0, -3)
    state = rig.tick()
    assert state.vector(Act.AIM) == (11, -4)
    assert (state.axis(Act.MOVE), state.axis(Act.DASH)) == (-3, 8)
    assert state.held_actions == {Act.AIM}
    assert (rig.tick().vector(Act.AIM), state.axis(Act.MOVE)) == ((1, 0), 0)


def test_wheel_notch_is_a_press_and_a_release(rig):
    rig.install(ActionMap({Act.JUMP: [Wheel.UP], Act.DASH: [Wheel.LEFT]}))
    rig.devices.wheel(-0.5, 2)
    state = rig.tick()
    assert (state.presses(Act.JUMP), state.releases(Act.JUMP), state.presses(Act.DASH)) == (2, 2, 0)
    assert state.wheel == (-0.5, 2)
    rig.devices.wheel(-0.5, 0)
    assert rig.tick().presses(Act.DASH) == 1


def test_several_pads_read_as_the_largest_on_each_axis(game):
    one, other = game.connect(), game.connect()
    game.move(PadStick.RIGHT, (0.9, 0.1), pad=one)
    game.move(PadStick.RIGHT, (0.2, -0.3), pad=other)
    game.devices.joy_hat(other, Hat.UP | Hat.LEFT)
    state = game.tick()
    assert (state.stick_raw(Stick.RIGHT), state.dpad) == ((0.9, -0.3), (-1, -1))


def test_active_device_ignores_drift_and_still_mice(game):
    assert game.state.active_device.kind is DeviceKind.NONE
    game.connect(ControllerType.PLAYSTATION)
    game.tap(Key.Q)
    game.move(PadStick.LEFT, (0.1, 0))
    assert game.tick().active_device.kind is DeviceKind.KEYBOARD_MOUSE
    game.move(PadStick.LEFT, (0.4, 0))
    game.tick()
    game.devices.mouse_motion((9, 9), (0, 0))
    assert game.tick().active_device == (DeviceKind.GAMEPAD, ControllerType.PLAYSTATION)
    game.devices.mouse_motion((19, 9), (10, 0))
    game.move(JoyAxis(1), -1)  # a pedal at rest
    assert game.tick().active_device.kind is DeviceKind.KEYBOARD_MOUSE


@pytest.mark.parametrize("invalid_value", [nan, -0.1, 1.5, float("inf")])
def test_numbers_out_of_range_raise(game, invalid_value):
    for call in (
        DeadZone,
        TriggerResponse,
        lambda value: with_threshold(PadButton.TRIGGER_R, value),
        lambda value: game.move(PadAxis.TRIGGER_L, value),
    ):
        with pytest.raises(ValueError, match="must be"):
            call(invalid_value)


def test_vec2_does_arithmetic_and_mixes_with_pygame():
    x, y = vector = Vec2(3, 4)
    assert (x, y, abs(vector)) == (3, 4, 5)
    assert 2 * vector - (1, 1) == vector * 2 + -Vec2(1, 1) == (5, 7)
    assert (1, 1) - vector / 2 == (-0.5, -1)
    position = pygame.Vector2(1, 1)
    position += vector
    assert position == pygame.Vector2(4, 5) == vector + pygame.Vector2(1, 1)
    assert not Vec2()
    with pytest.raises(AttributeError):
        vector.x = 1


@pytest.mark.parametrize(
    "response",
    [
        StickResponse(),
        StickResponse(DeadZone(0.0)),
        StickResponse(DeadZone(0.4, DeadZoneShape.PER_AXIS)),
        StickResponse(gate=GateShape.SQUARE, curve=2),
    ],
)
def test_stick_reads_exactly_as_its_response_says(rig, response):
    rig.install(ActionMap({Act.AIM: [PadStick.LEFT]}))
    rig.bindings.set_response(AnalogResponse(response))
    pad, random = rig.connect(), Random(0)
    for _ in range(500):
        x, y = (random.choice([-1.0, 0.0, 1.0, *[random.uniform(-1, 1)] * 3]) for _ in "xy")
        rig.devices.joy_axis(pad, PadAxis.LEFT_X, x)
        rig.devices.joy_axis(pad, PadAxis.LEFT_Y, y)
        state = rig.tick()
        assert state.vector(Act.AIM) == state.stick(Stick.LEFT) == response.apply(x, y)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ((Opposites.NEUTRAL,), (0, 0)),
        ((Opposites.UP_WINS,), (0, -1)),
        ((Opposites.LAST_WINS, Opposites.UP_WINS), (-1, -1)),
        ((Opposites.FIRST_WINS, Opposites.LAST_WINS), (1, 1)),
    ],
)
def test_each_axis_has_its_own_saved_rule(rig, tmp_path, rules, expected):
    rig.install(actions := create_default_map())
    profile = UserProfile.load(path := tmp_path / "controls.toml", actions)
    profile.actions.set_opposites(Act.MOVE, *rules)
    profile.save()
    rig.bindings.apply(UserProfile.load(path, actions))
    rig.press(Key.D, Key.RIGHT, Key.A, Key.W, Key.S, Key.DOWN)
    assert rig.tick().vector(Act.MOVE) == expected
