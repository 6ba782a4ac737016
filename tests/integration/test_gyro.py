"""Gyro aiming, against simulated rotations with known angles, tilt, bias and noise."""

from math import cos, inf, nan, radians, sin, tau
from random import Random

import esper
import pytest
from pygame import Vector3

from ecs_input import (
    ActionMap,
    ActionSettings,
    Context,
    ControllerType,
    DeviceKind,
    Key,
    MouseAxis,
    PadButton,
    PadGyro,
    PadStick,
    PadTouchpad,
    UserProfile,
    Vec2,
    chord,
    explain,
    parse_source,
    prompt,
    scaled,
    with_rate,
)
from tests.support.helpers import Act
from tests.support.menu_driver import open_menu

GYRO_MAP = ActionMap({Act.AIM: [PadGyro.AIM]})
UP = (0, 9.81, 0)


class SimulatedPad:
    """``bias`` and ``noise`` are in degrees a second, and ``tilt`` is degrees of pitch."""

    def __init__(self, rig, tilt=0, bias=(0, 0, 0), noise=0.0, sample_rate=250):
        self.rig, self.id = rig, rig.connect(ControllerType.PLAYSTATION)
        self.tilt, self.bias, self.noise, self.sample_rate = tilt, Vector3(bias), noise, sample_rate
        self.random = Random(1)

    def turn(self, seconds, right=0.0, down=0.0, tremor=0.0):
        """Turn about the room's vertical and the pad's x, and return the total of the action."""
        total, count = Vec2(0, 0), round(seconds * self.sample_rate)
        for index in range(count):
            self.tilt -= down / count
            up = Vector3(0, cos(radians(self.tilt)), -sin(radians(self.tilt)))
            rate = up * (-right / seconds) + (-down / seconds, 0, 0) + self.bias
            rate.y += tremor * sin(tau * 9 * index / self.sample_rate)
            gyro = [radians(each + self.random.gauss(0, self.noise)) for each in rate]
            acceleration = [9.81 * each + self.random.gauss(0, 0.05) for each in up]
            self.rig.devices.update_motion(self.id, gyro, acceleration, 1 / self.sample_rate)
            if index % 4 == 0 or index == count - 1:
                total += self.rig.tick().vector(Act.AIM)
        return total


@pytest.mark.parametrize("tilt", [0, 35, 90, -30])
@pytest.mark.parametrize(("noise", "sample_rate"), [(0, 250), (0.2, 60), (0.5, 250), (1, 1000)])
def test_full_turn_is_within_2_percent_and_rest_does_not_drift(rig, tilt, noise, sample_rate):
    rig.install(GYRO_MAP)
    pad = SimulatedPad(rig, tilt, (1.5, -3, 0.8), noise, sample_rate)
    pad.turn(3)
    assert pad.turn(4).length() / 4 < 0.1
    assert pad.turn(2, right=360) == pytest.approx((360, 0), abs=0.02 * 360)
    assert pad.turn(0.5, down=40) == pytest.approx((0, 40), abs=0.8)
    assert pad.turn(1, right=-90) == pytest.approx((-90, 0), abs=1.8)


def test_yaw_is_right_at_once_after_a_fast_change_of_tilt(rig):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig)).turn(0.2, down=-90)
    assert pad.turn(0.2, right=45).x == pytest.approx(45, rel=0.02)


@pytest.mark.parametrize("tremor", [0, 2])
def test_slow_steady_aiming_is_not_taken_for_bias(rig, tremor):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig, bias=(0.5, 1, 0), noise=0.15)).turn(3)
    assert pad.turn(10, right=-10, tremor=tremor).x == pytest.approx(-10, rel=0.02)


def test_real_rest_corrects_a_calibration_that_was_made_in_the_hand(rig):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig, bias=(0, 1, 0), noise=0.15)).turn(3, right=3, tremor=2)
    pad.turn(3)
    assert pad.turn(5).length() / 5 < 0.1


def test_requested_calibration_accepts_a_worn_gyros_bias(rig):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig, bias=(0, 12, 0), noise=0.15)).turn(3)
    rig.devices.calibrate_gyro(pad.id)
    pad.turn(1)
    assert rig.devices.is_calibrating(pad.id)
    pad.turn(1.5)
    assert (rig.devices.is_calibrating(pad.id), pad.turn(2).length() < 0.2) == (False, True)


@pytest.mark.parametrize(
    ("gyro", "seconds"),
    [
        ((nan, 1, 0), 0.01),
        ((0, inf, 0), 0.01),
        ((0, 1e6, 0), 0.01),
        ((0, 3, 0), 5),
        ((0, 3, 0), nan),
        ((0, 3, 0), -1),
    ],
)
def test_corrupt_sample_or_gap_turns_nothing_and_leaves_no_trace(rig, gyro, seconds):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig)).turn(0.1)
    rig.devices.update_motion(pad.id, gyro, UP, seconds)
    rig.devices.update_motion(pad.id, (0, 0, 0), (nan, nan, inf), 0.01)
    assert rig.tick().vector(Act.AIM) == (0, 0)
    assert pad.turn(1, right=90) == pytest.approx((90, 0), abs=0.5)


def test_chord_aims_only_while_the_trigger_is_held_and_explain_says_so(rig):
    rig.install(ActionMap({Act.AIM: [chord(PadButton.TRIGGER_L, PadGyro.AIM)]}))
    rig.connect(ControllerType.PLAYSTATION)
    assert "sent no sample" in explain(Act.AIM)
    rig.move(PadGyro.AIM, (5, 0))
    assert (rig.tick().vector(Act.AIM), "needs L2 down first" in explain(Act.AIM)) == ((0, 0), True)
    rig.press(PadButton.TRIGGER_L)
    rig.move(PadGyro.AIM, (5, -2))
    assert rig.tick().vector(Act.AIM) == pytest.approx((5, -2))
    rig.devices.focus(False)
    rig.move(PadGyro.AIM, (5, 0))
    assert rig.tick().vector(Act.AIM) == (0, 0)


def test_only_a_deliberate_turn_makes_the_pad_active(rig):
    rig.install(ActionMap({Act.AIM: [PadGyro.AIM, MouseAxis.MOTION]}))
    rig.tap(Key.A)
    (pad := SimulatedPad(rig, bias=(0, 12, 0), noise=0.5)).turn(3)
    assert (rig.state.active_device.kind, prompt(Act.AIM).label) == (
        DeviceKind.KEYBOARD_MOUSE,
        "Mouse",
    )
    pad.turn(0.3, right=30)
    assert prompt(Act.AIM).label == "Gyro"


def test_sensitivities_apply_to_the_gyro_and_the_touchpad(rig):
    actions = ActionMap({Act.AIM: [parse_source("gyro:aim"), parse_source("Touchpad: motion")]})
    rig.install(actions)
    profile = UserProfile(actions)
    profile.action_settings[Act.AIM] = ActionSettings(gyro_sensitivity=3, mouse_sensitivity=0.5)
    rig.bindings.apply(profile)
    rig.move(PadGyro.AIM, (2, 0))
    rig.move(PadTouchpad.MOTION, (0, 10))
    assert rig.tick().vector(Act.AIM) == pytest.approx((6, 5))


def test_sensors_are_on_only_while_the_pads_slot_binds_them(game):
    changes, scope = [], Context("scope", GYRO_MAP)
    pad = game.connect(sensors=changes.append)
    game.bindings.push(scope, 1)
    game.devices.assign_gamepad(pad, 1)
    game.bindings.remove(scope)
    game.bindings.capture(1, analog=True).close()
    assert changes == [{PadGyro.AIM}, set()] * 2


def test_battery_level_is_listed_and_keeps_the_pads_identity(game):
    pad = game.connect()
    (before,) = game.devices.gamepads()
    game.devices.update_battery(pad, 0.2)
    assert (before.battery_level, game.devices.gamepads()[0].battery_level) == (None, 0.2)
    assert before in game.devices.gamepads()


@pytest.mark.parametrize(
    ("defaults", "control", "expected"),
    [
        ([scaled(PadGyro.AIM, 2)], PadStick.RIGHT, [with_rate(PadStick.RIGHT, 180)]),
        ([with_rate(scaled(PadStick.RIGHT, 1, 0.5), 90)], PadGyro.AIM, [PadGyro.AIM]),
        (
            [with_rate(PadStick.RIGHT, 90), scaled(PadGyro.AIM, 2)],
            PadGyro.AIM,
            [scaled(PadGyro.AIM, 2)],
        ),
    ],
)
def test_menu_rebinds_between_a_stick_and_the_gyro_in_the_right_unit(
    rig, defaults, control, expected
):
    player = open_menu(rig, ActionMap({Act.AIM: defaults}))
    rig.connect(ControllerType.PLAYSTATION)
    player.select_cell("Aim", 2)
    rig.move(control, (1, 0) if control is PadStick.RIGHT else (50, 0))
    player.tap()
    assert rig.bindings.actions().sources(Act.AIM) == expected


def test_menu_offers_the_gyros_sensitivity_and_calibration(rig):
    player, pad = open_menu(rig, GYRO_MAP), SimulatedPad(rig, bias=(0, 20, 0))
    player.tap(Key.TAB)
    assert player.menu.rows[1].title == "Aim: gyro sensitivity"
    player.select_cell("Calibrate gyro")
    pad.turn(2.5)
    assert (player.menu.dialog, player.menu.message) == (None, "The gyro is calibrated.")
    esper.remove_processor(type(player.menu))
    assert pad.turn(1).length() < 0.01


@pytest.mark.parametrize("ending", ["back", "close", "no gyro", "unplug"])
def test_abandoned_calibration_is_withdrawn(rig, ending):
    player, pad = open_menu(rig, GYRO_MAP), SimulatedPad(rig)
    player.tap(Key.TAB)
    player.select_cell("Calibrate gyro")
    {
        "back": lambda: player.tap(Key.ESCAPE),
        "close": player.menu.close,
        "no gyro": lambda: rig.tick(125),
        "unplug": lambda: rig.devices.disconnect(pad.id),
    }[ending]()
    rig.tick()
    assert (player.menu.dialog, rig.devices.is_calibrating(pad.id)) == (None, False)
    assert "calibrated" not in player.menu.message


def test_long_rest_replaces_a_bias_that_was_measured_with_less_noise(rig):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig, sample_rate=50)).turn(2.5)
    pad.bias, pad.noise = Vector3(0, 1.5, 0), 0.1
    pad.turn(33)
    assert pad.turn(1).length() < 0.1


def test_reconnected_pad_keeps_its_calibration(rig):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig, bias=(1, 2, 0), noise=0.1)).turn(3)
    rig.devices.disconnect(pad.id)
    rig.tick()
    pad.id = rig.connect(ControllerType.PLAYSTATION)
    assert pad.turn(10, tremor=4).length() < 0.5


@pytest.mark.parametrize("speed", [12, 30, 90])
def test_requested_calibration_does_not_take_a_turn_for_rest(rig, speed):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig, noise=0.1)).turn(3)
    rig.devices.calibrate_gyro(pad.id)
    pad.turn(4, right=4 * speed)
    assert rig.devices.is_calibrating(pad.id)
    assert pad.turn(3).length() < 0.5


def test_other_pad_of_the_same_model_gets_its_own_calibration(rig):
    rig.install(GYRO_MAP)
    (pad := SimulatedPad(rig, bias=(0, 2, 0), noise=0.1)).turn(3)
    rig.devices.disconnect(pad.id)
    (other_pad := SimulatedPad(rig, bias=(0, -2, 0), noise=0.1)).turn(3)
    assert other_pad.turn(5).length() < 0.5
