import pytest

from ecs_input import (
    ActionMap,
    ConflictKind,
    Context,
    ControllerType,
    JoyAxis,
    JoyButton,
    Key,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    chord,
    on_pad,
    presets,
    ranged,
)
from tests.support.helpers import Act, Menu, create_default_map

NINTENDO = ControllerType.NINTENDO


def list_conflicts(jump, fire):
    return ActionMap({Act.JUMP: jump, Act.FIRE: fire}).conflicts()


@pytest.mark.parametrize(
    ("jump", "fire", "sentence"),
    [
        (Key.SPACE, Key.SPACE, "Space is used for both Jump and Fire."),
        (Key.SHIFT, Key.LEFT_SHIFT, "Shift is used for both Jump and Fire."),
        (
            PadButton.FACE_LABEL_A,
            PadButton.FACE_EAST,
            "A is used for both Jump and Fire on Nintendo pads.",
        ),
        (PadStick.LEFT, PadButton.LEFT_STICK_UP, "Left stick is used for both Jump and Fire."),
        (PadButton.TRIGGER_R, PadAxis.TRIGGER_R, "RT is used for both Jump and Fire."),
        (
            chord(Key.CTRL, Key.S),
            chord(Key.LEFT_CTRL, Key.S),
            "Ctrl+S is used for both Jump and Fire.",
        ),
        (
            chord(Key.CTRL, Key.S),
            Key.LEFT_CTRL,
            "Left Ctrl is used for Fire, and is also part of Ctrl+S for Jump.",
        ),
    ],
)
def test_conflict_reads_as_a_sentence(jump, fire, sentence):
    assert list(map(str, list_conflicts(jump, fire))) == [sentence]


def test_conflict_is_a_record():
    (conflict,) = list_conflicts(PadButton.FACE_LABEL_A, PadButton.FACE_EAST)
    assert (conflict.control, conflict.actions) == (PadButton.FACE_LABEL_A, (Act.JUMP, Act.FIRE))
    assert (conflict.families, conflict.kind) == ((NINTENDO,), ConflictKind.SAME_CONTROL)


@pytest.mark.parametrize(
    ("jump", "fire"),
    [
        (chord(Key.CTRL, Key.S), Key.S),
        (PadAxis.LEFT_X, PadButton.LEFT_STICK_UP),
        (ranged(JoyAxis(0), 0, 1), ranged(JoyAxis(0), 0, -1)),
        (JoyButton(0, "stick"), JoyButton(0, "throttle")),
        (
            [PadButton.FACE_SOUTH, on_pad(NINTENDO, PadButton.FACE_EAST)],
            [PadButton.FACE_EAST, on_pad(NINTENDO, PadButton.FACE_SOUTH)],
        ),
    ],
)
def test_distinct_sources_do_not_conflict(jump, fire):
    assert list_conflicts(jump, fire) == []


@pytest.mark.parametrize(("consume", "count"), [(True, 0), (False, 1)])
def test_only_a_pass_through_context_conflicts_with_the_map(game, consume, count):
    game.bindings.push(Context("car", ActionMap({Menu.DRIVE: [Key.W]}), consume=consume))
    assert len(game.bindings.conflicts()) == count


def test_two_players_on_one_keyboard(rig):
    rig.install(create_default_map())
    for slot, keys in enumerate(("wasd", "arrows")):
        actions = presets.directional_vector(Act.MOVE, keys=keys)
        actions.bind(Act.JUMP, Key.SPACE, MouseButton.LEFT)
        rig.bindings.set_actions(actions, slot)
    assert rig.bindings.conflicts() == []
    rig.devices.assign_keyboard(0, 1)
    (conflict,) = rig.bindings.conflicts()
    assert str(conflict) == "Space is used for both Jump (player 1) and Jump (player 2)."
    rig.press(Key.W, Key.RIGHT)
    state = rig.tick()
    assert [state.player(slot).vector(Act.MOVE) for slot in (0, 1)] == [(0, -1), (1, 0)]
