"""The input and checks for the pages on players, devices and extensions."""

from math import radians

import esper
import pytest

from ecs_input import (
    ControllerType,
    JoyAxis,
    Key,
    LightColor,
    MotorLevels,
    Owner,
    PadAxis,
    PadButton,
    PadStick,
)


def list_slots():
    return sorted(owner.slot for _, owner in esper.get_component(Owner))


def test_players_join_and_leave(run_example, rig):
    run_example("players", "The lobby")
    rig.tick()
    for button in (Key.RETURN, PadButton.FACE_SOUTH):
        rig.tap(button)
        rig.tick()
    assert list_slots() == [0, 1]
    rig.tap(Key.ESCAPE)
    rig.tick(2)
    assert list_slots() == [1]


def test_right_side_of_the_keyboard_joins_with_the_arrows(run_example, rig):
    game = run_example("players", "Two players on one keyboard")
    rig.tap(Key.RETURN)
    rig.tick()
    rig.press(Key.RIGHT)
    assert (rig.tick().axis(game.Act.MOVE), game.lobby.sides) == (1, {0: 1})


def test_devices_are_shared_with_no_lobby(run_example, rig):
    game = run_example("players", "Two players on one keyboard")
    esper.remove_processor(game.Lobby)
    game.run_section("With no lobby")
    rig.move(PadStick.LEFT, (-1, 0))
    rig.press(Key.RIGHT)
    assert [rig.tick().player(slot).axis(game.Act.MOVE) for slot in (0, 1)] == [-1, 1]


def test_unplugged_pad_is_reported(run_example, rig, capsys):
    run_example("players", "Unplugging")
    rig.devices.assign_gamepad(pad := rig.connect(), 1)
    rig.tick()
    rig.devices.disconnect(pad)
    rig.tick(2)
    assert capsys.readouterr().out == "Reconnect player 2's pad\n"


def test_pedal_reads_0_at_rest(run_example, rig):
    game = run_example("players", "Flight sticks")
    pedals = rig.plug_joystick("Pedals", axes=3, rest=-1)
    assert rig.tick().axis(game.Act.CHARGE) == 0
    pedals.axis(JoyAxis(2), 1)
    assert rig.tick().axis(game.Act.CHARGE) == 1


def test_strongest_rumble_counts(run_example, rig):
    game = run_example("rumble", "Rumble")
    pad = rig.connect()
    game.take_hit(game.engine)
    rig.tick(30)
    assert [levels.low for levels in rig.rumbles[pad]] == [255, 255, 90, 60]
    assert game.run_section("Patterns").heartbeat.levels == MotorLevels(low=90)


def test_light_is_white_for_one_tick(run_example, rig):
    run_example("rumble", "Light bars")
    pad = rig.connect(ControllerType.PLAYSTATION)
    rig.tick(2)
    assert rig.light_colors[pad] == [LightColor(255, 255, 255), LightColor(255, 40, 0)]


def test_gyro_aims_only_with_the_trigger(run_example, rig):
    game = run_example("sensors", "Gyro aiming")
    pad = rig.connect(ControllerType.PLAYSTATION)
    for pull, expected_angle in ((0.0, 0), (1.0, 1.8)):
        rig.move(PadAxis.TRIGGER_L, pull)
        rig.devices.update_motion(pad, (0, radians(-90), 0), (0, 9.81, 0), 0.02)
        rig.tick()
        assert game.camera_angles.x == pytest.approx(expected_angle, abs=0.001)


def test_on_screen_button_jumps(run_example, rig):
    game = run_example("touch", "Touch")
    rig.touch((0.9, 0.8))
    assert rig.tick().just_pressed(game.Act.JUMP)


def test_pinch_doubles_the_zoom(run_example, rig):
    game = run_example("touch", "Pan and pinch")
    rig.touch((0.375, 0.25), (0.625, 0.25))
    rig.touch((0.25, 0.25), (0.75, 0.25))
    rig.tick()
    assert (game.camera.zoom, game.camera.offset) == (2, (0, 0))


def test_reported_pedal_jumps(run_example, rig):
    game = run_example("backends", "Backends")
    game.report_pedal(True)
    assert rig.tick().just_pressed(game.Act.JUMP)


def test_own_gesture_gives_half_a_charge(run_example, rig):
    game = run_example("extending", "A gesture")
    rig.press(Key.F)
    rig.tick(30)
    rig.release(Key.F)
    assert rig.tick().axis(game.Act.CHARGE) == pytest.approx(0.5)


def test_own_modifier(run_example, rig):
    game = run_example("extending", "A value modifier")
    rig.move(PadStick.RIGHT, (1, 0))
    assert rig.tick().vector(game.Act.AIM) == (1, 0.5)


def test_own_backend(run_example, rig):
    game = run_example("extending", "A backend")
    game.toolkit_events.append((Key.SPACE, True))
    assert rig.tick().just_pressed(game.Act.JUMP)
