"""Sensitivity, inversion, hold modes, rumble strength and glyph family, in play."""

import esper
import pytest

from ecs_input import (
    ActionMap,
    ActionSettings,
    ActionState,
    Character,
    Context,
    ControllerType,
    Hold,
    HoldMode,
    InputSample,
    Key,
    MotorLevels,
    MouseAxis,
    Owner,
    PadAxis,
    PadButton,
    PadStick,
    Recorder,
    Replay,
    SnapDirections,
    UserProfile,
    Wheel,
    carried,
    chord,
    explain,
    on_pad,
    prompt,
    resource,
    scaled,
    with_modifier,
    with_rate,
)
from ecs_input.testing import Rig
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    UP,
    Act,
    EventLog,
    Menu,
    create_default_map,
    get_edges,
)

LOOK_MAP = ActionMap({Act.AIM: [scaled(MouseAxis.MOTION, 0.1), with_rate(PadStick.RIGHT, 60)]})
TOGGLE, AUTO_REPEAT = HoldMode.TOGGLE, HoldMode.AUTO_REPEAT


def apply_settings(rig, action, slot=0, **settings):
    profile = UserProfile(rig.bindings.actions(slot))
    profile.action_settings[action] = ActionSettings(**settings)
    rig.bindings.apply(profile, slot)
    return profile


@pytest.mark.parametrize(
    ("settings", "mouse", "stick"),
    [
        ({}, (1, 2), (0.6, 0.8)),
        ({"mouse_sensitivity": 3}, (3, 6), (0.6, 0.8)),
        ({"stick_sensitivity": 0.5}, (1, 2), (0.3, 0.4)),
        ({"invert_y": True, "mouse_sensitivity": 2}, (2, -4), (0.6, -0.8)),
        ({"invert_x": True}, (-1, 2), (-0.6, 0.8)),
    ],
)
def test_each_sensitivity_scales_its_own_rows(rig, settings, mouse, stick):
    rig.install(LOOK_MAP)
    apply_settings(rig, Act.AIM, **settings)
    rig.devices.mouse_motion((0, 0), (10, 20))
    assert rig.tick().vector(Act.AIM) == pytest.approx(mouse)
    assert rig.state.raw_delta == (10, 20)
    rig.move(PadStick.RIGHT, (0.6, 0.8))
    assert rig.tick().vector(Act.AIM) == pytest.approx(stick)


def test_absolute_rows_are_inverted_but_not_scaled_and_code_is_left_alone(game):
    apply_settings(game, Act.MOVE, invert_y=True, stick_sensitivity=0.5)
    game.press(Key.W, Key.D)
    assert game.tick().vector(Act.MOVE) == (1, 1)
    game.release(Key.W, Key.D)
    resource(InputSample).player(0).set_vector(Act.MOVE, (0, 1))
    assert game.tick().vector(Act.MOVE) == (0, 1)


def test_settings_follow_the_games_modifiers_and_cover_contexts(game):
    apply_settings(game, Menu.DRIVE, mouse_sensitivity=2, invert_x=True)
    rows = [with_modifier(MouseAxis.MOTION, SnapDirections(4)), MouseAxis.WHEEL]
    game.bindings.push(Context("car", ActionMap({Menu.DRIVE: rows})))
    game.devices.mouse_motion((0, 0), (4, 3))
    game.devices.wheel(0, 1)
    assert game.tick().vector(Menu.DRIVE) == pytest.approx((-12, 0))


def test_change_of_sensitivity_keeps_a_hold(game):
    game.press(Key.D)
    game.tick()
    apply_settings(game, Act.MOVE, invert_x=True)
    assert (get_edges(game.tick(), Act.MOVE), game.state.vector(Act.MOVE)) == (HELD, (-1, 0))


@pytest.mark.parametrize("control", [Key.F, PadButton.TRIGGER_R, Wheel.UP])
def test_toggle_holds_from_one_press_to_the_next(rig, control):
    rig.install(ActionMap({Act.FIRE: [control]}))
    apply_settings(rig, Act.FIRE, hold_mode=TOGGLE)
    (log := EventLog()).create_entity(Act.FIRE, state := ActionState())
    rig.tick()
    rig.tap(control)
    assert [get_edges(rig.tick(), Act.FIRE) for _ in range(2)] == [PRESSED, HELD]
    assert (state.is_held(Act.FIRE), state.axis(Act.FIRE)) == (True, 1)
    rig.press(control)
    assert [get_edges(rig.tick(), Act.FIRE) for _ in range(2)] == [RELEASED, UP]
    assert (state.axis(Act.FIRE), log.take_phases()) == (0, ["press", "release"])


def test_toggled_trigger_reads_as_fully_pulled_and_completes_a_hold(rig):
    rig.install(
        ActionMap({Act.FIRE: [PadAxis.TRIGGER_R]}), gestures={Act.CHARGE: Hold(Act.FIRE, 0.5)}
    )
    apply_settings(rig, Act.FIRE, hold_mode=TOGGLE)
    rig.move(PadAxis.TRIGGER_R, 0.4)
    rig.move(PadAxis.TRIGGER_R, 0)
    assert (rig.tick(40).axis(Act.FIRE), rig.state.is_held(Act.CHARGE)) == (1, True)


@pytest.mark.parametrize("tick_rate", [5, 30, 60, 144])
def test_auto_repeat_presses_ten_times_a_second(rig, tick_rate):
    rig.install(create_default_map(), tick_rate=tick_rate)
    apply_settings(rig, Act.JUMP, hold_mode=AUTO_REPEAT)
    rig.press(Key.SPACE)
    assert get_edges(rig.tick(), Act.JUMP) == PRESSED
    assert sum(rig.tick().presses(Act.JUMP) for _ in range(2 * tick_rate)) == 20
    rig.release(Key.SPACE)
    assert [get_edges(rig.tick(), Act.JUMP) for _ in range(30)] == [RELEASED, *[UP] * 29]


def test_auto_repeat_has_no_value_between_presses_and_explain_says_so(game):
    apply_settings(game, Act.JUMP, hold_mode=AUTO_REPEAT)
    game.press(Key.SPACE)
    assert [game.tick().axis(Act.JUMP) for _ in range(10)] == [1, 1, 1, 0, 0, 0, 1, 1, 1, 0]
    assert "hold mode" in explain(Act.JUMP)


INTERRUPTIONS = {
    "modal context": lambda game: game.bindings.push(Context("m", ActionMap(), modal=True)),
    "consuming context": lambda game: game.bindings.push(
        Context("c", ActionMap({Menu.OK: [PadButton.FACE_SOUTH]}))
    ),
    "capture": lambda game: game.bindings.capture(),
    "unbinding": lambda game: game.bindings.set_actions(ActionMap({Act.JUMP: [Key.SPACE]})),
    "lost focus": lambda game: game.devices.focus(False),
    "unplug": lambda game: game.devices.disconnect(0),
    "other slot": lambda game: game.devices.assign_gamepad(0, 1),
    "other profile": lambda game: game.bindings.apply(UserProfile(create_default_map())),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
@pytest.mark.parametrize(
    ("mode", "is_still_down"), [(TOGGLE, False), (TOGGLE, True), (AUTO_REPEAT, True)]
)
def test_whatever_would_end_a_hold_cancels_the_action(game, interruption, mode, is_still_down):
    apply_settings(game, Act.JUMP, hold_mode=mode)
    (log := EventLog()).create_entity(Act.JUMP)
    (game.press if is_still_down else game.tap)(PadButton.FACE_SOUTH)
    game.tick()
    INTERRUPTIONS[interruption](game)
    assert not any(game.tick().is_held(Act.JUMP) for _ in range(20))
    game.release(PadButton.FACE_SOUTH, pad=0)
    assert (log.take_phases(), game.tick().axis(Act.JUMP)) == (["press", "cancel"], 0)


def test_toggle_survives_what_would_not_end_a_hold(game):
    profile = apply_settings(game, Act.JUMP, hold_mode=TOGGLE)
    game.tap(Key.SPACE)
    game.tick()
    game.bindings.apply(profile)
    game.bindings.push(Context("car", ActionMap({Menu.DRIVE: [Key.W], Act.JUMP: [Key.SPACE]})))
    game.devices.disconnect(game.connect())
    assert get_edges(game.tick(), Act.JUMP) == HELD


def test_toggled_chord_outlasts_its_keys_until_a_text_field_hides_them(rig):
    rig.install(ActionMap({Act.SAVE: [chord(Key.CTRL, Key.S)]}))
    apply_settings(rig, Act.SAVE, hold_mode=TOGGLE)
    rig.tap(Key.LEFT_CTRL, Key.S)
    assert rig.tick(2).is_held(Act.SAVE)
    rig.bindings.capture_text()
    assert rig.tick().just_cancelled(Act.SAVE)


@pytest.mark.parametrize("source", [Key.F, carried(Key.F), PadButton.TRIGGER_R])
@pytest.mark.parametrize("old_mode", HoldMode)
@pytest.mark.parametrize("new_mode", HoldMode)
def test_change_of_mode_in_mid_hold_leaves_nothing_stuck(rig, source, old_mode, new_mode):
    rig.install(ActionMap({Act.FIRE: [source]}))
    control = getattr(source, "control", source)
    apply_settings(rig, Act.FIRE, hold_mode=old_mode)
    rig.tick()
    rig.press(control)
    rig.tick()
    apply_settings(rig, Act.FIRE, hold_mode=new_mode)
    assert rig.tick().just_cancelled(Act.FIRE) == (old_mode is not new_mode)
    rig.release(control)
    expected = old_mode is new_mode is TOGGLE
    assert (rig.tick(9).is_held(Act.FIRE), rig.state.axis(Act.FIRE)) == (expected, expected)


def test_recording_holds_the_result_and_ignores_the_viewers_settings(tmp_path):
    def read_tick(rig):
        return get_edges(rig.tick(), Act.JUMP), rig.state.vector(Act.MOVE)

    with Rig() as rig, Recorder(tmp_path / "r") as recorder:
        rig.install(create_default_map())
        profile = apply_settings(rig, Act.JUMP, hold_mode=AUTO_REPEAT)
        profile.action_settings[Act.MOVE] = ActionSettings(invert_x=True, hold_mode=TOGGLE)
        rig.bindings.apply(profile)
        esper.add_processor(recorder)
        rig.press(Key.SPACE)
        rig.tap(Key.D)
        expected = [read_tick(rig) for _ in range(20)]
    with Rig() as rig:
        rig.install(create_default_map())
        apply_settings(rig, Act.MOVE, invert_x=True)
        esper.add_processor(Replay(tmp_path / "r"))
        assert [read_tick(rig) for _ in range(20)] == expected
    assert expected[-1][1] == (-1, 0)


@pytest.mark.parametrize(("strength", "expected"), [(0.5, [MotorLevels(100, 50, 5)]), (0, [])])
def test_rumble_strength_is_per_slot(game, strength, expected):
    first, second = game.connect(), game.connect()
    game.devices.assign_gamepad(second, 1)
    (profile := UserProfile(create_default_map())).rumble_strength = strength
    game.bindings.apply(profile, 0)
    for slot in (0, 1):
        esper.create_entity(MotorLevels(200, 100, 10), Owner(slot))
    game.tick()
    assert (game.rumbles[first], game.rumbles[second]) == (expected, [MotorLevels(200, 100, 10)])


def test_glyph_family_renames_the_button_that_the_real_family_uses(rig):
    rows = {
        Menu.OK: [Key.RETURN, PadButton.FACE_LABEL_A],
        Act.FIRE: [on_pad(ControllerType.NINTENDO, PadButton.SHOULDER_R)],
    }
    rig.install(ActionMap(rows))
    (profile := UserProfile(ActionMap(rows))).glyph_family = ControllerType.PLAYSTATION
    rig.bindings.apply(profile)
    assert prompt(Menu.OK).label == "Enter"
    rig.press(PadButton.START, pad=rig.connect(ControllerType.NINTENDO))
    rig.tick()
    assert (prompt(Menu.OK).label, prompt(Act.FIRE).label) == ("○", "R1")
    assert prompt(Menu.OK).parts == ((PadButton.FACE_EAST, "○", ControllerType.PLAYSTATION),)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mouse_sensitivity": 0}, "mouse_sensitivity must be a number from 0.01 to 100"),
        ({"stick_sensitivity": float("nan")}, "stick_sensitivity must be a number"),
        ({"invert_y": 1}, "invert_y must be true or false"),
        ({"hold_mode": "toggle"}, "hold_mode must be one of HoldMode.HOLD"),
    ],
)
def test_wrong_setting_is_refused_by_name(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ActionSettings(**settings)


@pytest.mark.parametrize(
    ("source", "buttons", "context_rows"),
    [
        (Character("f"), [Key.F], {Menu.OK: [Key.F]}),
        (Key.SHIFT, [Key.LEFT_SHIFT], {Menu.OK: [Key.LEFT_SHIFT]}),
        (Key.SHIFT, [Key.LEFT_SHIFT], {Menu.OK: [Key.RIGHT_SHIFT]}),
        (PadButton.FACE_LABEL_A, [PadButton.FACE_SOUTH], {Act.FIRE: [PadButton.FACE_SOUTH]}),
        (chord(Key.CTRL, Key.F), [Key.LEFT_CTRL, Key.F], {Menu.OK: [Key.CTRL]}),
        (PadStick.LEFT, [PadButton.LEFT_STICK_UP], {Menu.OK: [PadStick.LEFT]}),
    ],
)
def test_context_ends_a_toggle_exactly_when_it_would_end_a_hold(source, buttons, context_rows):
    def is_held_afterwards(mode):
        with Rig() as rig:
            rig.install(ActionMap({Act.FIRE: [source]}))
            apply_settings(rig, Act.FIRE, hold_mode=mode)
            rig.press(*buttons)
            assert rig.tick().is_held(Act.FIRE)
            rig.release(*buttons if mode is TOGGLE else ())
            rig.bindings.push(Context("top", ActionMap(context_rows)))
            return rig.tick().is_held(Act.FIRE)

    assert is_held_afterwards(TOGGLE) == is_held_afterwards(HoldMode.HOLD)


def test_carried_row_does_not_toggle_without_a_press(rig):
    rig.install(ActionMap({Act.FIRE: [carried(Key.F)]}))
    apply_settings(rig, Act.FIRE, hold_mode=TOGGLE)
    with rig.bindings.push(Context("pause", ActionMap(), modal=True)):
        rig.tick()
        rig.press(Key.F)
    assert not rig.tick().is_held(Act.FIRE)
