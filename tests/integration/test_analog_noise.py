"""Stick directions, rebounds, pedals, twin devices, and what counts as deliberate use."""

from math import cos, radians, sin

import esper
import pytest

from ecs_input import (
    ANY,
    ActionMap,
    Context,
    ControllerType,
    DeviceKind,
    JoyAxis,
    JoyButton,
    Key,
    MotorLevels,
    PadAxis,
    PadButton,
    PadStick,
    carried,
    chord,
    format_source,
    parse_source,
    prompt,
    ranged,
    with_threshold,
)
from tests.support.helpers import Act

DIRECTIONS = {name: PadButton[f"LEFT_STICK_{name}"] for name in ("RIGHT", "DOWN", "LEFT", "UP")}
RUMBLE, SILENCE = MotorLevels(9), MotorLevels()


@pytest.fixture
def push_stick(rig):
    """Return a function that moves the left stick, and returns the names of the held directions."""
    rig.install(ActionMap(enumerate(DIRECTIONS.values())))

    def move_stick(length, degrees=0):
        rig.move(PadStick.LEFT, (length * cos(radians(degrees)), length * sin(radians(degrees))))
        state = rig.tick()
        return {name for action, name in enumerate(DIRECTIONS) if state.is_held(action)}

    return move_stick


@pytest.mark.parametrize("length", [0.58, 0.7, 1])
@pytest.mark.parametrize("offset", [-22, 0, 22])
def test_directions_are_eight_equal_sectors(rig, push_stick, length, offset):
    names = [*DIRECTIONS, "RIGHT"]
    for sector in range(8):
        assert push_stick(length, 45 * sector + offset) == {
            names[sector // 2],
            names[-(-sector // 2)],
        }
        assert push_stick(0.56, 45 * sector) != set()
        assert push_stick(0) == set()
        rig.tick(6)


def test_sector_boundaries_have_hysteresis(push_stick):
    assert ["DOWN" in push_stick(1, degrees) for degrees in (22, 23, 16, 14, 22)] == [
        False,
        True,
        True,
        False,
        False,
    ]


def test_diagonal_counts_as_a_chord_modifier_and_in_a_capture(rig):
    rig.install(ActionMap({Act.DASH: [chord(PadButton.LEFT_STICK_UP, PadButton.FACE_SOUTH)]}))
    rig.move(PadStick.LEFT, (0.45, -0.5))
    rig.tick()
    rig.tap(PadButton.FACE_SOUTH)
    assert rig.tick().just_pressed(Act.DASH)
    capture = rig.bindings.capture()
    rig.move(PadStick.RIGHT, (0.45, -0.5))
    rig.tick()
    assert capture.source == PadButton.RIGHT_STICK_UP


@pytest.mark.parametrize("degrees", [0, 45, 90, 200])
@pytest.mark.parametrize(
    "lengths", [(-0.65, 0), (0, -0.65, 0.3, 0), (0.6, 0, -0.8, -0.6, 0), (-0.7, -0.7, 0)]
)
def test_rebound_presses_nothing(rig, push_stick, degrees, lengths):
    pushed = push_stick(1, degrees)
    rig.tick(30)
    assert all(push_stick(length, degrees) <= pushed for length in lengths)
    assert not any(rig.tick().held_actions for _ in range(10))


def test_rebound_does_not_press_a_whole_stick_again_or_end_a_capture(game):
    presses = 0
    for x in (1, 0, -0.65, 0):
        game.move(PadStick.LEFT, (x, 0))
        presses += game.tick().presses(Act.MOVE)
    game.move(PadStick.LEFT, (1, 0))
    game.tick()
    capture = game.bindings.capture()
    for x in (0, -0.65, 0):
        game.move(PadStick.LEFT, (x, 0))
        game.tick()
    assert (presses, capture.done) == (1, False)


@pytest.mark.parametrize("lengths", [(1, -1), (1, 0, -0.9), (1, -0.65, -1), (0.7, -0.7)])
def test_reversal_at_full_throw_has_no_latency(push_stick, lengths):
    assert [push_stick(length) for length in lengths][-1] == {"LEFT"}


def test_partial_reversal_presses_once_it_outlasts_a_rebound(rig, push_stick):
    push_stick(1)
    push_stick(-0.65)
    assert [rig.tick().just_pressed(2) for _ in range(6)] == [False] * 4 + [True, False]


def get_active_kinds(rig):
    rig.tick()
    return {rig.state.player(slot).active_device.kind for slot in (0, ANY)}


@pytest.mark.parametrize(
    ("axis", "noise", "deliberate_value"),
    [
        (PadAxis.LEFT_X, (0.17, 0.18, 0.14, 0.25), 0.4),
        (PadAxis.TRIGGER_L, (0.07, 0.1, 0.0), 0.5),
        (JoyAxis(1), (1.0, 0.98, 1.0), 0.6),
        (JoyAxis(1), (-1.0, -0.98), -0.6),
        (JoyAxis(1), (0.3, 0.32), 0.6),
    ],
)
def test_analog_noise_does_not_change_the_active_device(game, axis, noise, deliberate_value):
    game.tap(Key.Q)
    for value in noise:
        game.move(axis, value)
        assert get_active_kinds(game) == {DeviceKind.KEYBOARD_MOUSE}
    game.move(axis, deliberate_value)
    assert get_active_kinds(game) == {DeviceKind.GAMEPAD}


def test_jitter_of_a_held_stick_does_not_take_the_active_device_back(game):
    game.move(PadAxis.LEFT_X, 0.8)
    game.tick()
    game.tap(Key.Q)
    game.move(PadAxis.LEFT_X, 0.81)
    assert game.tick().active_device.kind is DeviceKind.KEYBOARD_MOUSE


def test_any_press_changes_the_active_device(rig):
    rig.install(ActionMap({Act.FIRE: [with_threshold(PadAxis.TRIGGER_R, 0.05)]}))
    rig.move(PadAxis.TRIGGER_R, 0.15)
    assert get_active_kinds(rig) == {DeviceKind.GAMEPAD}


def test_bumped_mouse_does_not_change_the_active_device_but_slow_motion_does(game):
    game.tap(PadButton.FACE_SOUTH)
    for delta in [(1, 0), (-1, 0)] * 20 + [(3, 1)]:
        game.devices.mouse_motion((9, 9), delta)
        assert get_active_kinds(game) == {DeviceKind.GAMEPAD}
    game.tick(30)
    for _ in range(6):
        assert get_active_kinds(game) == {DeviceKind.GAMEPAD}
        game.devices.mouse_motion((9, 9), (1, 0))
    assert get_active_kinds(game) == {DeviceKind.KEYBOARD_MOUSE}


def test_noise_on_one_slot_does_not_change_the_merged_active_device(game):
    merged_reader = game.state.player(ANY)
    game.devices.assign_gamepad(game.connect(), 1)
    game.tap(PadButton.FACE_SOUTH)
    game.tick()
    game.tap(Key.SPACE)
    for value in (0.17, 0.18, 0.17):
        game.move(PadAxis.LEFT_X, value)
        game.tick()
        assert merged_reader.active_device.kind is DeviceKind.KEYBOARD_MOUSE


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("values", "expected_range"),
    [
        ((1, 0.98, 0.5, 0.1, -0.4), (1, -1)),
        ((1, -1), (1, -1)),
        ((0.65, 0.1, -0.5), (1, -1)),  # a pedal that was pressed quickly
        ((0.98, 0.4), (1, -1)),  # a pedal that is held part of the way
        ((0.1, 0.4, 0.7), (0, 1)),
        ((0.6, 1), (0, 1)),
        ((0.7,), (0, 1)),
        ((1, 0), (0, 1)),  # a d-pad that reports as an axis
        ((1, 0.99, 1), None),  # a pedal at rest
    ],
)
def test_capture_finds_the_rest_of_an_unreported_axis(game, sign, values, expected_range):
    game.connect(name="Rig")
    capture = game.bindings.capture()
    for value in values:
        game.move(JoyAxis(2), sign * value)
        game.tick()
    game.tick(20)
    expected = expected_range and ranged(JoyAxis(2, "Rig"), *(sign * end for end in expected_range))
    assert capture.source == expected


def test_two_joysticks_of_one_model_are_bound_separately(rig):
    rig.install(ActionMap())
    pad_ids = [rig.connect(ControllerType.UNKNOWN, "T.16000M") for _ in range(2)]
    actions = ActionMap({Act.DASH: [JoyButton(0, "T.16000M")]})
    for action, pad_id in zip((Act.JUMP, Act.FIRE), pad_ids, strict=True):
        capture = rig.bindings.capture()
        rig.tap(JoyButton(0), pad=pad_id)
        actions.bind(action, parse_source(format_source(capture.source)))
    assert actions.sources(Act.FIRE) == [JoyButton(0, "T.16000M #2")]
    assert {conflict.actions for conflict in actions.conflicts()} == {
        (Act.DASH, Act.JUMP),
        (Act.DASH, Act.FIRE),
    }
    rig.bindings.set_actions(actions)
    rig.devices.disconnect(pad_ids[0])
    rig.press(JoyButton(0), pad=pad_ids[1])
    assert rig.tick().held_actions == {Act.FIRE, Act.DASH}
    assert prompt(Act.FIRE).label == "Button 1 (#2)"
    rig.press(JoyButton(0), pad=rig.connect(ControllerType.UNKNOWN, "T.16000M"))
    assert rig.tick().just_pressed(Act.JUMP)


def test_pad_is_silent_while_another_device_is_in_use(game):
    pad, spare_pad = game.connect(), game.connect()
    esper.create_entity(RUMBLE)

    def get_levels_after(tick_count):
        game.tick(tick_count)
        return game.rumbles[pad][-1], game.rumbles[spare_pad][-1]

    assert get_levels_after(1) == (RUMBLE, RUMBLE)
    game.tap(Key.Q)
    assert get_levels_after(1) == (SILENCE, SILENCE)
    game.tap(PadButton.FACE_SOUTH, pad=pad)
    assert get_levels_after(600) == (RUMBLE, SILENCE)
    game.move(PadAxis.LEFT_X, 1, pad=pad)
    game.tick()
    game.tap(Key.Q)
    assert get_levels_after(600) == (RUMBLE, SILENCE)
    game.move(PadAxis.LEFT_X, 0, pad=pad)
    assert get_levels_after(299) == (RUMBLE, SILENCE)
    assert get_levels_after(1) == (SILENCE, SILENCE)
    game.devices.assign_keyboard(1)
    assert get_levels_after(1) == (RUMBLE, RUMBLE)


def test_rebound_of_a_raw_axis_does_not_press(rig):
    rig.install(ActionMap({Act.FIRE: [ranged(JoyAxis(0), 0, -1)]}))
    rig.connect(ControllerType.UNKNOWN, "Stick")
    for value in (1, 1, -0.65):
        rig.move(JoyAxis(0), value)
        rig.tick()
    assert not rig.state.just_pressed(Act.FIRE)


def test_change_of_stack_neither_makes_nor_loses_the_press_of_a_partial_reversal(rig):
    right = PadButton.LEFT_STICK_RIGHT
    rig.install(ActionMap({Act.FIRE: [right], Act.JUMP: [carried(right)]}))
    rig.move(PadStick.LEFT, (-1, 0))
    rig.tick()
    rig.move(PadStick.LEFT, (0.7, 0))
    rig.bindings.push(Context("unrelated", ActionMap({Act.SAVE: [Key.S]})))
    assert not rig.tick().held_actions
    assert rig.tick(6).held_actions == {Act.FIRE, Act.JUMP}
