"""A beginner's mistake works, raises, or warns once, and each message names the fix."""

import re
import traceback
import warnings
from contextlib import contextmanager

import esper
import pygame
import pytest

from ecs_input import (
    ANY,
    ActionListener,
    ActionMap,
    ActionState,
    Bindings,
    Combo,
    Context,
    ControlsMenu,
    Cooldown,
    Devices,
    Dir,
    FixedStep,
    Hold,
    InputSample,
    InputState,
    Key,
    MotorLevels,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    PendingActions,
    PlaybackMode,
    Repeat,
    UserProfile,
    VibrationFrame,
    add_processors,
    as_component,
    explain,
    scaled,
)
from tests.support.helpers import Act, create_default_map


@contextmanager
def expect_warning(text):
    """Expect one warning that contains ``text``, attributed to this file; or with None, none."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    expected = [] if text is None else [(True, __file__)]
    assert [(str(text) in str(each.message), each.filename) for each in caught] == expected


@pytest.mark.parametrize("empty_queue", [pygame.event.get, pygame.event.clear])
@pytest.mark.parametrize("first_frame", [0, 50])
def test_leftover_event_loop(sdl_game, empty_queue, first_frame):
    sdl_game.tick(first_frame)
    with expect_warning("replace pygame.event.get() with platform.pump()"):
        for _ in range(400 if first_frame else 8):
            empty_queue()
            sdl_game.tick()


@pytest.mark.parametrize("variant", ["plain", "cleared once", "fed", "blocked"])
def test_right_loop_sees_no_probe_and_gets_no_warning(sdl_game, variant):
    pygame.event.set_blocked(None if variant == "blocked" else [])
    pygame.event.set_allowed([n for n in range(pygame.USEREVENT) if variant == "blocked"])
    with expect_warning(None):
        for frame in range(700):
            for event in pygame.event.get() if variant == "fed" else ():
                sdl_game.platform.feed(event)
            if variant == "cleared once" and frame == 2:
                pygame.event.clear()
            assert all(event.type < pygame.USEREVENT for event in sdl_game.platform.pump())
            esper.process()


@pytest.mark.parametrize("has_processors", [False, True])
def test_world_without_processors(game, has_processors):
    platform = game.platform
    esper.switch_world("shop")
    if has_processors:
        add_processors(platform)
    with expect_warning(None if has_processors else "add_processors(platform)"):
        for _ in range(10):
            platform.pump()
            esper.process()


@pytest.mark.parametrize("read", ["is_held", "just_pressed", "vector", "presses", "take_press"])
@pytest.mark.parametrize("is_on_entity", [False, True])
def test_keycode_as_an_action(game, read, is_on_entity):
    esper.create_entity(controls := ActionState())
    with expect_warning("bind Key.SPACE"):
        for _ in range(3):
            getattr(controls if is_on_entity else game.state, read)(pygame.K_SPACE)
            game.tick()


def test_keycode_as_a_listeners_action(game):
    esper.create_entity(ActionListener[pygame.K_LEFT](print))
    with expect_warning("bind Key.LEFT"):
        game.tick(20)


def test_int_actions_get_no_warning(rig):
    rig.install(ActionMap({0: [Key.SPACE]}))
    with expect_warning(None):
        assert not rig.tick().is_held(pygame.K_SPACE)


@pytest.mark.parametrize(
    ("controls", "expected"),
    [
        ([Key.W, Key.A, Key.S, Key.D], "as_component(Key.W, Dir.UP)"),
        ([Key.RIGHT, Key.LEFT, PadStick.LEFT], "as_component(Key.LEFT, Dir.LEFT)"),
        ([PadButton.DPAD_UP, PadButton.DPAD_DOWN], "directional_vector(Act.MOVE)"),
        ([Key.W, as_component(Key.S, Dir.DOWN)], "as_component(Key.W, Dir.UP)"),
        ([PadAxis.LEFT_X, scaled(PadAxis.LEFT_Y, -1)], "bind PadStick.LEFT"),
        ([MouseAxis.X, MouseAxis.Y], "bind MouseAxis.MOTION"),
        ([PadAxis.LEFT_X, as_component(PadAxis.LEFT_Y, Dir.DOWN)], None),
        ([Key.W, as_component(Key.S, Dir.LEFT), PadAxis.LEFT_Y], None),
        ([as_component(Key.A, Dir.LEFT), Key.D], None),
        ([Key.W, Key.UP, Key.SPACE], None),
        ([Key.A, Key.S, Key.D, Key.F], None),
        ([scaled(Key.A, -1), Key.D], None),
    ],
)
@pytest.mark.parametrize("is_context", [False, True])
def test_direction_keys_with_no_direction(game, controls, expected, is_context):
    actions = ActionMap({Act.MOVE: controls})
    with expect_warning(expected):
        for _ in range(2):
            if is_context:
                game.bindings.push(Context("walk", actions))
            else:
                game.bindings.set_actions(actions)


@pytest.mark.filterwarnings("ignore:.*no direction")
def test_direction_keys_with_no_direction_in_a_profile(tmp_path):
    (path := tmp_path / "controls.toml").write_text(
        '[bindings]\nMOVE = ["key:a", "key:d"]\nJUMP = ["key:a", "key:d"]'
    )
    (warning,) = UserProfile.load(path, create_default_map()).warnings
    assert re.fullmatch(r'MOVE: .* "key:a \(left\)"', warning)


@pytest.mark.parametrize(
    ("component", "expected"),
    [(ActionState, "ActionState()"), (ActionListener[Act.JUMP], "[Act.JUMP](...)"), (dict, None)],
)
def test_class_as_a_component(game, component, expected):
    with expect_warning(expected):
        for _ in range(20):
            esper.create_entity(component)
            game.tick()


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda game: Hold(Act.FIRE, 500), "write 0.5 for 500 ms"),
        (lambda game: Combo(Act.FIRE, Act.JUMP, gap=250), "Combo.gap"),
        (lambda game: Repeat(Act.FIRE, 0.4, 100), "Repeat.interval"),
        (lambda game: Cooldown(Act.FIRE, 250), "Cooldown.duration"),
        (lambda game: VibrationFrame(MotorLevels(low=9), 200), "VibrationFrame.duration"),
        (lambda game: PlaybackMode.play_for_duration(200), "write 0.2"),
        (lambda game: game.bindings.capture(timeout=5000), "write 5 for"),
        (lambda game: [game.state.take_press(Act.JUMP, 100) for _ in range(3)], "within"),
        (lambda game: FixedStep(1 / 60), "write 60"),
        (lambda game: list(map(FixedStep(60).advance, [16] * 9)), "/ 1000"),
        (lambda game: (Hold(Act.FIRE, 500.0), Hold(Act.FIRE, 2), Cooldown(Act.FIRE, 60)), None),
    ],
)
def test_wrong_unit(game, call, expected):
    with expect_warning(expected):
        call(game)


@pytest.mark.parametrize(
    ("frame_rate", "uses_step", "expected"),
    [(144, False, "runs 144"), (30, False, "runs 30"), (62.5, False, None), (144, True, None)],
)
def test_loop_at_another_rate(window, rig, monkeypatch, frame_rate, uses_step, expected):
    monkeypatch.setattr("ecs_input.systems.loop_monitor.monotonic", lambda: frame / frame_rate)
    platform, step = rig.install(create_default_map(), headless=False), FixedStep()
    with expect_warning(expected):
        for frame in range(200):  # noqa: B007
            platform.pump()
            for _ in range(step.advance(1 / frame_rate) if uses_step else 1):
                esper.process()


@pytest.mark.parametrize(("tick_rate", "step_rate"), [(None, 60), (60, None), (60, 60)])
def test_rate_is_stated_once(rig, tick_rate, step_rate):
    rig.install(create_default_map(), tick_rate=tick_rate)
    step = FixedStep(step_rate)
    lengths = [rig.tick().dt for _ in range(20) for _ in range(step.advance(1 / 20))]
    assert lengths == pytest.approx([1 / 60] * 60)


def test_step_for_a_part_of_the_game_leaves_real_time(rig):
    rig.install(create_default_map(), tick_rate=None)
    physics_step = FixedStep(60)
    for _ in range(10):
        physics_step.advance(1 / 144)
        rig.tick()
    assert rig.platform.tick_rate is None


def test_rate_must_be_stated(rig):
    rig.install(create_default_map(), tick_rate=None)
    with pytest.raises(ValueError, match=r"FixedStep\(60\)"):
        FixedStep().advance(0.1)


@pytest.mark.parametrize(
    ("enum", "name", "expected"),
    [
        (Key, "ENTER", "RETURN or Key.KP_ENTER"),
        (Key, "K_SPACE", "SPACE"),
        (Key, "space", "SPACE"),
        (Key, "NUM_1", "DIGIT_1"),
        (Key, "ARROW_UP", "UP"),
        (Key, "LSHIFT", "LEFT_SHIFT"),
        (Key, "PAGEUP", "PAGE_UP"),
        (PadButton, "A", "FACE_SOUTH or PadButton.FACE_LABEL_A"),
        (PadButton, "CROSS", "FACE_CROSS"),
        (PadButton, "UP", "DPAD_UP"),
        (PadButton, "R2", "TRIGGER_R"),
        (PadAxis, "LEFT_TRIGGER", "TRIGGER_L"),
        (MouseButton, "BUTTON_LEFT", "LEFT"),
    ],
)
def test_wrong_name_gets_one_suggestion(enum, name, expected):
    with pytest.raises(AttributeError) as caught:
        getattr(enum, name)
    text = "".join(traceback.format_exception(caught.value))
    assert text.endswith(f"did you mean {enum.__name__}.{expected}?\n")


@pytest.mark.parametrize("kind", [InputState, InputSample, Bindings, Devices, PendingActions])
@pytest.mark.parametrize("arguments", [(), (ActionMap(),)])
def test_resource_is_not_constructed(kind, arguments):
    with pytest.raises(TypeError, match=rf"resource\({kind.__name__}\)"):
        kind(*arguments)


def test_gesture_in_a_map():
    with pytest.raises(TypeError, match="gestures="):
        ActionMap({Act.CHARGE: Hold(Act.FIRE)})


def test_raw_reads_take_the_names_of_bindings(game):
    game.move(PadStick.RIGHT, (1, 0))
    game.move(PadAxis.TRIGGER_R, 1)
    state = game.tick()
    assert state.stick(PadStick.RIGHT) == state.stick_raw(PadStick.RIGHT) == (1, 0)
    assert state.trigger(PadAxis.TRIGGER_R) == state.trigger_raw(PadButton.TRIGGER_R) == 1
    with pytest.raises(TypeError, match="must be a Trigger"):
        state.trigger(PadAxis.LEFT_X)


@pytest.mark.parametrize("action", [Act.DASH, Act.JUMP])
@pytest.mark.parametrize("kind", ["install", "set_actions", "context", "profile"])
def test_explain_finds_a_map_that_was_edited_later(rig, kind, action):
    rig.install(actions := create_default_map())
    profile, context = UserProfile(actions), Context("car", ActionMap())
    hand_over, edited = {
        "install": (lambda: None, actions),
        "set_actions": (lambda: rig.bindings.set_actions(actions), actions),
        "context": (lambda: rig.bindings.push(context), context.actions),
        "profile": (lambda: rig.bindings.apply(profile), profile.actions),
    }[kind]
    hand_over()
    edited.bind(action, Key.X)
    assert ["edited" in explain(each) for each in (action, Act.FIRE)] == [True, False]
    hand_over()
    assert ("edited" in explain(action)) == (kind == "install")


def test_unbind_without_the_refinement():
    with expect_warning("as_component(Key.W, Dir.UP)"):
        create_default_map().unbind(Act.MOVE, Key.W)


@pytest.mark.parametrize(
    ("applied_slot", "menu_slot", "expected_slot"),
    [(1, None, 1), (ANY, None, 0), (None, None, 0), (1, 0, 0)],
)
def test_controls_menu_edits_the_slot_that_has_its_profile(
    game, applied_slot, menu_slot, expected_slot
):
    profile = UserProfile(create_default_map())
    esper.add_processor(menu := ControlsMenu(profile, menu_slot))
    if applied_slot is not None:
        game.bindings.apply(profile, applied_slot)
    profile.actions.bind(Act.JUMP, Key.J)
    menu.open()
    slots = [slot for slot in range(4) if Key.J in game.bindings.actions(slot).sources(Act.JUMP)]
    assert slots == [expected_slot]


def test_value_of_a_member_as_an_action(game):
    with expect_warning("use Act.JUMP itself"):
        game.state.is_held(Act.JUMP.value)


@pytest.mark.parametrize(
    ("component", "expected"),
    [([0, ActionState()], "no brackets"), ((ActionListener(print),), "no brackets"), ([0], None)],
)
def test_components_in_a_list(game, component, expected):
    with expect_warning(expected):
        esper.create_entity(component)
        game.tick(20)


def test_wheel_as_a_mouse_button():
    with pytest.raises(AttributeError, match=r"did you mean Wheel\.UP"):
        _ = MouseButton.WHEEL_UP


def test_map_in_place_of_a_profile():
    with pytest.raises(TypeError, match="profile must be a UserProfile"):
        ControlsMenu(ActionMap())


@pytest.mark.parametrize(
    ("rate", "later_rate", "is_driving", "expected"),
    [
        (30, None, True, "write FixedStep()"),
        (144, None, True, "write FixedStep()"),
        (60, None, True, None),
        (60, 15, True, None),
        (120, None, False, None),
    ],
)
def test_two_different_rates(game, rate, later_rate, is_driving, expected):
    step = FixedStep(rate)
    if later_rate:
        step.rate = later_rate
    with expect_warning(expected):
        for _ in range(100):
            tick_count = step.advance(1 / 60)
            game.tick(tick_count if is_driving else 1)


@pytest.mark.parametrize("rate", [-5, 0, float("nan")])
def test_invalid_rate_cannot_be_set(rate):
    with pytest.raises(ValueError, match="rate"):
        FixedStep(60).rate = rate
