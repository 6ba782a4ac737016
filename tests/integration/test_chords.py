from itertools import permutations

import pytest

from ecs_input import (
    ActionMap,
    Context,
    JoyButton,
    Key,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    Wheel,
    chord,
)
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


@pytest.fixture
def game(rig):
    actions = create_default_map()
    actions.bind(Act.SAVE, chord(Key.CTRL, Key.S))
    actions.bind(Act.CHARGE, chord(Key.CTRL, Key.SHIFT, Key.S))
    actions.bind(Act.DASH, chord(Key.SHIFT, Key.D))
    rig.install(actions)
    rig.tick()
    return rig


@pytest.mark.parametrize(
    ("held", "winner"),
    [
        ([], Act.MOVE),
        ([Key.RIGHT_CTRL], Act.SAVE),
        ([Key.RIGHT_SHIFT, Key.LEFT_CTRL], Act.CHARGE),
        ([Key.LEFT_SHIFT], Act.MOVE),
    ],
)
def test_longest_chord_wins(game, held, winner):
    game.press(*held, Key.S)
    assert game.tick().held_actions == {winner}


def test_d_is_held_and_shift_is_tapped_and_movement_never_pauses(game):
    game.press(Key.D)
    game.tick()
    for down in (True, False):
        game.devices.key(Key.LEFT_SHIFT, down)
        state = game.tick()
        assert (get_edges(state, Act.MOVE), state.axis(Act.MOVE)) == (HELD, 1)
        assert get_edges(state, Act.DASH) == UP


def test_releasing_a_modifier_ends_the_chord_with_no_fallback(game):
    game.press(Key.LEFT_CTRL, Key.RIGHT_CTRL, Key.S)
    game.tick()
    game.release(Key.LEFT_CTRL)
    assert get_edges(game.tick(), Act.SAVE) == HELD
    game.release(Key.RIGHT_CTRL)
    state = game.tick()
    assert (get_edges(state, Act.SAVE), state.just_cancelled(Act.SAVE)) == (RELEASED, False)
    game.press(Key.LEFT_CTRL)
    game.bindings.push(Context("any change", ActionMap()))
    assert (game.tick().held_actions, state.vector(Act.MOVE)) == (set(), (0, 0))


def test_no_order_invents_or_loses_an_edge(game):
    log, keys = EventLog(), (Key.LEFT_CTRL, Key.LEFT_SHIFT, Key.S)
    log.create_entity()
    for down in permutations(keys):
        for up in permutations(keys):
            game.press(*down)
            game.release(*up)
            game.tick()
            assert len({event.action for _, event in log}) == 1
            assert log.take_phases() == ["press", "release"]


def test_higher_context_beats_a_longer_chord(game):
    game.bindings.push(Context("car", ActionMap({Menu.DRIVE: [Key.S]})))
    game.press(Key.LEFT_CTRL, Key.S)
    assert game.tick().held_actions == {Menu.DRIVE}


def test_contexts_chord_hides_only_once_satisfied(game):
    game.bindings.push(Context("edit", ActionMap({Menu.OK: [chord(Key.ALT, Key.SPACE)]})))
    game.tap(Key.SPACE)
    game.tap(Key.LEFT_ALT, Key.SPACE)
    state = game.tick()
    assert (state.presses(Act.JUMP), state.presses(Menu.OK)) == (1, 1)


@pytest.mark.parametrize(
    ("modifier", "last"),
    [
        (PadButton.SHOULDER_L, PadButton.FACE_LABEL_A),
        (PadButton.TRIGGER_L, PadButton.FACE_SOUTH),
        (PadButton.SHOULDER_L, PadButton.TRIGGER_R),
        (PadButton.SHOULDER_L, PadButton.RIGHT_STICK_UP),
        (Key.SHIFT, MouseButton.LEFT),
        (Key.ALT, PadButton.FACE_SOUTH),
        (JoyButton(1), JoyButton(2)),
    ],
)
@pytest.mark.parametrize("releases_modifier_first", [True, False])
def test_chords_of_any_digital_controls(rig, modifier, last, releases_modifier_first):
    rig.install(ActionMap({Act.DASH: [chord(modifier, last)], Act.JUMP: [last]}))
    rig.press(modifier, last)
    state = rig.tick()
    assert (get_edges(state, Act.DASH), get_edges(state, Act.JUMP)) == (PRESSED, UP)
    rig.release(modifier if releases_modifier_first else last)
    rig.tick()
    assert (get_edges(state, Act.DASH), state.just_cancelled(Act.DASH)) == (RELEASED, False)
    assert (get_edges(state, Act.JUMP), state.axis(Act.JUMP)) == (UP, 0)
    rig.release(modifier, last)
    rig.tick()
    rig.press(last)
    assert rig.tick().held_actions == {Act.JUMP}


def test_chord_can_end_in_motion_or_the_wheel(rig):
    look, zoom = chord(MouseButton.RIGHT, MouseAxis.MOTION), chord(Key.CTRL, Wheel.UP)
    rig.install(ActionMap({Act.AIM: [look], Act.DASH: [zoom], Act.JUMP: [Wheel.UP]}))
    rig.devices.mouse_motion((0, 0), (9, 9))
    rig.press(MouseButton.RIGHT, Key.CTRL, Wheel.UP)
    rig.devices.mouse_motion((0, 0), (3, 4))
    state = rig.tick()
    assert (state.vector(Act.AIM), state.presses(Act.DASH), state.presses(Act.JUMP)) == (
        (3, 4),
        1,
        0,
    )


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ((PadStick.LEFT, Key.S), "analog"),
        ((PadAxis.TRIGGER_L, Key.S), "analog"),
        ((Wheel.UP, Key.S), "never held"),
        ((Key.S, Key.S), "repeats"),
        ((Key.CTRL, Key.LEFT_CTRL, Key.S), "repeats"),
        ((Key.S,), "two or more"),
    ],
)
def test_bad_chord_names_the_cause(members, cause):
    with pytest.raises(ValueError, match=cause):
        chord(*members)
