"""A toggled hold beside contexts, worlds, entities and code."""

import esper
import pytest

from ecs_input import (
    ActionListener,
    ActionMap,
    ActionSettings,
    ActionState,
    Context,
    Frame,
    HoldMode,
    InputSample,
    Key,
    OnScreenButton,
    PadButton,
    PadGyro,
    UserProfile,
    chord,
    resource,
)
from tests.support.helpers import (
    PRESSED,
    RELEASED,
    Act,
    Menu,
    create_default_map,
    enter_new_world,
    get_edges,
)


def install_toggle(rig, actions=None, action=Act.JUMP):
    actions = actions or create_default_map()
    rig.install(actions)
    profile = UserProfile(actions)
    profile.action_settings[action] = ActionSettings(hold_mode=HoldMode.TOGGLE)
    rig.bindings.apply(profile)


@pytest.fixture
def controls(rig):
    """An entity's state, with Jump toggled on."""
    install_toggle(rig)
    esper.create_entity(controls := ActionState())
    rig.tick()
    rig.tap(Key.SPACE)
    rig.tick(2)
    return controls


@pytest.mark.parametrize(
    "context",
    [Context("shop", ActionMap(), modal=True), Context("car", ActionMap({Menu.OK: [Key.SPACE]}))],
    ids=lambda context: context.name,
)
def test_toggle_reads_as_released_while_hidden_and_then_resumes(rig, controls, context):
    with rig.bindings.push(context):
        rig.tap(Key.SPACE)
        assert (rig.tick(3).is_held(Act.JUMP), controls.axis(Act.JUMP)) == (False, 0)
    assert get_edges(rig.tick(), Act.JUMP) == get_edges(controls, Act.JUMP) == PRESSED
    rig.tap(Key.SPACE)
    assert get_edges(rig.tick(), Act.JUMP) == get_edges(controls, Act.JUMP) == RELEASED


def test_toggle_resumes_after_a_text_field(rig, controls):
    field = rig.bindings.capture_text()
    assert not rig.tick().is_held(Act.JUMP)
    field.close()
    assert rig.tick().is_held(Act.JUMP)


def test_slot_and_entity_agree_after_another_world(rig, controls):
    world = esper.current_world
    enter_new_world(rig.platform, "map screen")
    rig.tick(3)
    esper.switch_world(world)
    assert (rig.tick(2).is_held(Act.JUMP), controls.is_held(Act.JUMP)) == (True, True)
    rig.tap(Key.SPACE)
    assert (rig.tick().is_held(Act.JUMP), controls.is_held(Act.JUMP)) == (False, False)


def test_press_turns_the_toggle_on_for_an_entity_that_does_not_see_it(rig):
    install_toggle(rig)
    rig.tap(Key.SPACE)
    rig.tick(2)
    esper.create_entity(controls := ActionState())
    rig.tick(2)
    was_held = controls.is_held(Act.JUMP)
    rig.tap(Key.SPACE)
    rig.tick()
    assert controls.is_held(Act.JUMP) != was_held


@pytest.mark.parametrize("is_hidden", [False, True])
@pytest.mark.parametrize("is_on_entity", [False, True])
@pytest.mark.parametrize("arguments", [("release", Act.JUMP), ("release_all",)])
def test_code_turns_the_toggle_off(rig, controls, arguments, is_on_entity, is_hidden):
    context = Context("shop", ActionMap(), modal=is_hidden)
    with rig.bindings.push(context):
        rig.tick()
        writer = controls if is_on_entity else resource(InputSample).player(0)
        getattr(writer, arguments[0])(*arguments[1:])
        rig.tick()
    assert (rig.tick().is_held(Act.JUMP), controls.is_held(Act.JUMP)) == (False, False)
    rig.tap(Key.SPACE)
    assert (rig.tick().is_held(Act.JUMP), controls.is_held(Act.JUMP)) == (True, True)


def test_gyro_follows_a_toggled_trigger(rig):
    rows = {Act.FIRE: [PadButton.TRIGGER_L], Act.AIM: [chord(PadButton.TRIGGER_L, PadGyro.AIM)]}
    install_toggle(rig, ActionMap(rows), Act.FIRE)
    for expected in (10, 0):
        rig.tap(PadButton.TRIGGER_L)
        rig.tick()
        rig.move(PadGyro.AIM, (10, 0))
        assert rig.tick().axis(Act.AIM) == pytest.approx(expected, abs=0.1)


def test_on_screen_toggle_resumes_after_a_world_with_no_button(rig):
    install_toggle(rig)
    esper.create_entity(OnScreenButton(PadButton.FACE_SOUTH, (0, 0, 1, 1)))
    rig.touch((0.5, 0.5))
    rig.touch()
    world = esper.current_world
    enter_new_world(rig.platform, "pause")
    assert not rig.tick(3).is_held(Act.JUMP)
    esper.switch_world(world)
    assert rig.tick(2).is_held(Act.JUMP)


@pytest.mark.parametrize(
    "block", [lambda s: s.disable_action(Act.JUMP), lambda s: s.play([Frame()] * 50)]
)
def test_entity_that_cannot_get_the_press_does_not_keep_the_toggle_on(rig, controls, block):
    block(controls)
    for expected in (False, True, False):
        rig.tick()
        rig.tap(Key.SPACE)
        assert rig.tick().is_held(Act.JUMP) == expected


def test_toggle_does_not_reopen_the_screen_that_it_opened(rig):
    install_toggle(rig)
    screen = Context("map", ActionMap(), modal=True)
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: rig.bindings.push(screen)))
    rig.tap(Key.SPACE)
    rig.tick(3)
    rig.bindings.remove(screen)
    assert (rig.tick(3).held_actions, screen in rig.bindings.stack()) == (set(), False)


def test_release_from_another_world_turns_the_toggle_off(rig, controls):
    world = esper.current_world
    enter_new_world(rig.platform, "pause")
    rig.tick(2)
    controls.release(Act.JUMP)
    esper.switch_world(world)
    assert (rig.tick(2).is_held(Act.JUMP), controls.is_held(Act.JUMP)) == (False, False)


@pytest.mark.parametrize("is_pressed_again", [False, True])
def test_resimulated_release_spares_only_a_later_press(rig, controls, is_pressed_again):
    snapshot = rig.state.snapshot()
    rig.tick(2)
    for _ in range(2 * is_pressed_again):
        rig.tap(Key.SPACE)
        rig.tick()
    rig.state.restore(snapshot)
    with rig.platform.resimulate():
        rig.tick()
        controls.release(Act.JUMP)
        rig.tick(1 + 2 * is_pressed_again)
    assert rig.tick(2).is_held(Act.JUMP) == is_pressed_again


def test_toggle_is_no_modifier_of_a_trigger_nor_while_hidden(rig):
    actions = create_default_map()
    actions.bind(Act.SAVE, chord(PadButton.FACE_SOUTH, PadButton.TRIGGER_R))
    install_toggle(rig, actions)
    rig.tap(PadButton.FACE_SOUTH)
    rig.press(PadButton.TRIGGER_R)
    assert rig.tick().held_actions == {Act.JUMP, Act.FIRE}
    turret = ActionMap({Menu.DRIVE: [chord(PadButton.FACE_SOUTH, PadGyro.AIM)]})
    rig.bindings.push(Context("turret", turret, modal=True))
    rig.press(PadButton.FACE_SOUTH)
    rig.move(PadGyro.AIM, (10, 0))
    assert rig.tick().axis(Menu.DRIVE) == pytest.approx(10, abs=0.1)
