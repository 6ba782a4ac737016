import copy
import pickle
from itertools import permutations

import pygame
import pytest

from ecs_input import (
    ActionMap,
    ControllerType,
    Dir,
    Key,
    PadButton,
    PadStick,
    Stick,
    as_component,
    carried,
    on_pad,
    presets,
    scaled,
    with_threshold,
)
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    UP,
    Act,
    Menu,
    create_default_map,
    get_edges,
)

NINTENDO = ControllerType.NINTENDO


@pytest.mark.parametrize(
    ("invalid_source", "advice"),
    [
        (pygame.K_SPACE, "Act.JUMP: 32 is a pygame keycode; bind Key.SPACE instead"),
        (pygame.K_w, "Key.W"),
        (pygame.K_0, "Key.DIGIT_0"),
        (pygame.K_SLASH, "Key.SLASH"),
        (pygame.K_LSHIFT, "Key.LEFT_SHIFT"),
        (pygame.K_UP, "Key.UP"),
        (1, "bare number"),
        ("space", "not a control"),
        (Stick.LEFT, "PadStick.LEFT"),
    ],
)
def test_invalid_source_error_names_the_valid_one(invalid_source, advice):
    with pytest.raises(TypeError, match=advice):
        ActionMap({Act.JUMP: [invalid_source]})


def test_keys_are_sdls_scancodes():
    own_values = {key.value for key in Key}
    for name in dir(pygame):
        if name.startswith("KSCAN_") and name != "KSCAN_UNKNOWN":
            assert getattr(pygame, name) in own_values
            if name[6:] in Key.__members__ and name not in ("KSCAN_CLEAR", "KSCAN_MENU"):
                assert Key[name[6:]].value == getattr(pygame, name), name


def test_failed_bind_changes_nothing():
    actions = create_default_map()
    with pytest.raises(TypeError):
        actions.bind(Act.JUMP, Key.J, 32)
    assert actions == create_default_map()


@pytest.mark.parametrize(
    "copy_map", [ActionMap.copy, copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_map_is_a_value(copy_map):
    actions = create_default_map()
    duplicate = copy_map(actions)
    assert duplicate == actions
    duplicate.unbind(Act.JUMP, Key.SPACE)
    assert duplicate.sources(Act.JUMP) == [PadButton.FACE_SOUTH]
    duplicate.clear_action(Act.MOVE)
    assert not duplicate.sources(Act.MOVE)
    assert actions == create_default_map() != duplicate


def test_refinements_commute():
    steps = [
        lambda s: on_pad(NINTENDO, s),
        lambda s: with_threshold(s, 0.6),
        lambda s: as_component(s, Dir.UP),
        lambda s: scaled(s, -1),
        carried,
    ]
    results = set()
    for order in permutations(steps):
        source = PadButton.TRIGGER_R
        for step in order:
            source = step(source)
        results.add(source)
    assert len(results) == 1


def test_rebind_keeps_position_component_and_family():
    actions = create_default_map()
    index = actions.rows().index((Act.MOVE, as_component(Key.W, Dir.UP)))
    actions.rebind(Act.MOVE, Key.W, Key.I)
    assert actions.rows()[index] == (Act.MOVE, as_component(Key.I, Dir.UP))
    actions.bind(Act.DASH, on_pad(NINTENDO, PadButton.FACE_EAST))
    actions.rebind(Act.DASH, PadButton.FACE_EAST, PadButton.SHOULDER_L)
    assert actions.sources(Act.DASH) == [on_pad(NINTENDO, PadButton.SHOULDER_L)]
    with pytest.raises(ValueError, match=r"not bound to Key\.Q"):
        actions.rebind(Act.JUMP, Key.Q, Key.E)


@pytest.mark.parametrize(
    ("family", "button"),
    [
        (family, PadButton.FACE_EAST if family is NINTENDO else PadButton.FACE_SOUTH)
        for family in ControllerType
    ],
)
@pytest.mark.parametrize(
    "sources",
    [[PadButton.FACE_LABEL_A], [PadButton.FACE_CROSS, on_pad(NINTENDO, PadButton.FACE_EAST)]],
)
def test_labels_and_family_rows_pick_one_button(rig, family, button, sources):
    rig.install(ActionMap({Menu.OK: [*sources, Key.RETURN]}))
    rig.connect(family)
    rig.tap(PadButton.FACE_SOUTH)
    rig.tap(PadButton.FACE_EAST)
    assert rig.tick().presses(Menu.OK) == 1
    rig.tap(button)
    rig.tap(Key.RETURN)
    assert rig.tick().presses(Menu.OK) == 2


def test_presets_bind_keys_dpad_and_stick(rig):
    actions = presets.directional(0, 1, 2, 3)
    actions.add(presets.directional_vector(Act.MOVE, keys="arrows"))
    rig.install(actions)
    rig.press(Key.W, Key.LEFT, PadButton.DPAD_DOWN)
    state = rig.tick()
    assert state.held_actions == {0, 1, 2, Act.MOVE}
    assert state.vector(Act.MOVE) == (-1, 1)
    assert PadStick.LEFT in actions.sources(Act.MOVE)
    with pytest.raises(ValueError, match="wasd"):
        presets.directional_vector(Act.MOVE, keys="zqsd")


def test_live_swap_keeps_edges_alternating(game):
    game.press(Key.SPACE, Key.F)
    game.tick()
    actions = ActionMap({Act.JUMP: [Key.SPACE], Act.DASH: [Key.F]})
    game.bindings.set_actions(actions)
    actions.clear_action(Act.JUMP)  # the platform has its own copy
    state = game.tick()
    assert [get_edges(state, a) for a in (Act.JUMP, Act.FIRE, Act.DASH)] == [HELD, RELEASED, UP]
    assert state.just_cancelled(Act.FIRE)
    game.release(Key.F)
    assert get_edges(game.tick(), Act.DASH) == UP
    game.press(Key.F)
    assert get_edges(game.tick(), Act.DASH) == PRESSED
