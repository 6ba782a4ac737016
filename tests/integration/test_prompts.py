import pygame
import pytest

from ecs_input import (
    ActionMap,
    Combo,
    Context,
    ControllerType,
    Dir,
    Hold,
    JoyButton,
    Key,
    PadButton,
    as_component,
    chord,
    presets,
    prompt,
)
from ecs_input.controls.source import Source
from ecs_input.prompts.labels import create_source_prompt
from ecs_input.ui import Glyphs
from tests.support.helpers import ENUM_CONTROLS, Act, Menu, create_default_map


@pytest.mark.parametrize(
    ("family", "labels"),
    [
        (ControllerType.XBOX, ["A", "LB", "A"]),
        (ControllerType.PLAYSTATION, ["✕", "L1", "✕"]),
        (ControllerType.NINTENDO, ["B", "L", "A"]),
    ],
)
def test_prompt_follows_the_last_device(game, family, labels):
    actions = game.bindings.actions()
    actions.add(ActionMap({Act.DASH: [PadButton.SHOULDER_L], Menu.OK: [PadButton.FACE_LABEL_A]}))
    game.bindings.set_actions(actions)
    pad = game.connect(family)
    assert (prompt(Act.JUMP).label, prompt(Act.MOVE).label) == ("Space", "WASD")
    game.tap(PadButton.FACE_WEST)
    game.tick()
    assert [prompt(action).label for action in (Act.JUMP, Act.DASH, Menu.OK)] == labels
    assert prompt(Act.MOVE).label == "Left stick"
    game.devices.disconnect(pad)
    assert prompt(Act.JUMP).label == "Space"


@pytest.mark.parametrize(
    ("actions", "label"),
    [
        (ActionMap({0: [chord(Key.CTRL, Key.S)]}), "Ctrl+S"),
        (presets.directional_vector(0, keys="arrows"), "Arrows"),
        (ActionMap({0: [as_component(Key.E, Dir.RIGHT), as_component(Key.Q, Dir.LEFT)]}), "Q/E"),
        (ActionMap({0: [JoyButton(3)]}), "Unbound"),
    ],
)
def test_labels(rig, actions, label):
    rig.install(actions)
    assert str(prompt(0)) == label


def test_prompt_follows_rebinding_and_contexts_and_is_cached(game):
    assert prompt(Act.JUMP) is prompt(Act.JUMP)
    game.bindings.push(car := Context("car", ActionMap({Menu.DRIVE: [Key.SPACE]})))
    assert (bool(prompt(Act.JUMP)), prompt(Menu.DRIVE).label) == (False, "Space")
    game.bindings.remove(car)
    game.bindings.set_actions(ActionMap({Act.JUMP: [Key.J]}), 1)
    assert [prompt(Act.JUMP, slot).label for slot in (0, 1)] == ["Space", "J"]


@pytest.mark.parametrize("height", [1, 17, 200])
def test_every_control_has_a_glyph_at_any_size(window, height):
    glyphs = Glyphs()
    for control in [*ENUM_CONTROLS, JoyButton(1)][:: 1 if height < 100 else 7]:
        for family in list(ControllerType)[1:4] if Source(control)._info.is_on_pad else [None]:
            image = glyphs.render(create_source_prompt(Source(control), family), height)
            assert image.height == height
            assert image.get_bounding_rect().width


def test_glyphs_are_cached_and_a_game_can_bring_its_own(window, game):
    own = pygame.Surface((20, 10))
    own.fill("red")
    glyphs = Glyphs(lambda part, height: own if part.control is Key.SPACE else None)
    image = glyphs.get(Act.JUMP, height=40)
    assert (image.size, image.get_at((9, 9))) == ((80, 40), pygame.Color("red"))
    assert glyphs.get(Act.JUMP, height=40) is image
    assert glyphs.get(Act.MOVE, height=40).width > 160


def test_gesture_prompts_for_what_it_is_made_of(rig):
    rig.install(
        create_default_map(),
        gestures={Act.CHARGE: Hold(Act.FIRE), Act.DASH: Combo(Act.JUMP, Act.CHARGE)},
    )
    assert [prompt(action).label for action in (Act.CHARGE, Act.DASH)] == ["F", "Space, F"]


def test_flight_stick_is_not_prompted_with_a_pad_button(rig):
    rows = {Act.FIRE: [PadButton.TRIGGER_R, JoyButton(0)], Act.JUMP: [PadButton.FACE_SOUTH, Key.J]}
    rig.install(ActionMap(rows))
    rig.press(JoyButton(0), pad=rig.connect(ControllerType.UNKNOWN, "Flight stick"))
    rig.tick()
    assert [part.control for action in rows for part in prompt(action).parts] == [
        JoyButton(0),
        Key.J,
    ]


@pytest.mark.parametrize(
    ("name", "expected"), [("DualSense Wireless Controller", "Create"), ("PS4 Controller", "Share")]
)
def test_dualsense_has_a_create_button(rig, name, expected):
    rig.install(ActionMap({Act.SAVE: [PadButton.SELECT]}))
    rig.press(PadButton.SELECT, pad=rig.connect(ControllerType.PLAYSTATION, name))
    rig.tick()
    assert prompt(Act.SAVE).label == expected
