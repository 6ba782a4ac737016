"""Faults in settings, characters and cursors that the random games found, as timelines."""

import esper
import pytest

from ecs_input import (
    ANY,
    ActionSettings,
    ActionState,
    Frame,
    HoldMode,
    InputSample,
    Key,
    Owner,
    Toggle,
    UserProfile,
    VirtualCursor,
    add_processors,
    resource,
)
from tests.support.helpers import Act, EventLog, create_default_map


def apply_jump_settings(game, **settings):
    profile = UserProfile(create_default_map())
    profile.action_settings[Act.JUMP] = ActionSettings(**settings)
    game.bindings.apply(profile)


@pytest.mark.parametrize("hold_mode", [HoldMode.TOGGLE, HoldMode.AUTO_REPEAT])
def test_hold_survives_a_change_of_sensitivity(game, hold_mode):
    apply_jump_settings(game, hold_mode=hold_mode)
    game.press(Key.SPACE)
    game.tick()
    apply_jump_settings(game, hold_mode=hold_mode, mouse_sensitivity=2)
    assert game.tick().is_held(Act.JUMP)


def test_resimulation_moves_a_virtual_cursor_that_code_drives(game):
    esper.create_entity(VirtualCursor(Act.MOVE), Owner(1))
    resource(InputSample).player(1).set_vector(Act.MOVE, (1, 0))
    snapshot = game.tick().snapshot()
    expected = game.tick().player(1).cursor
    game.state.restore(snapshot)
    with game.platform.resimulate():
        esper.process()
    assert game.state.player(1).cursor == expected


def test_restore_repeats_the_path_of_a_virtual_cursor(game):
    esper.create_entity(VirtualCursor(Act.MOVE, speed=24))  # 0.4 pixels a tick
    game.press(Key.D)
    snapshot = game.tick().snapshot()
    expected = [game.tick().cursor for _ in range(5)]
    game.state.restore(snapshot)
    assert [game.tick().cursor for _ in range(5)] == expected


def test_second_virtual_cursor_starts_at_the_mouse(game):
    entity = esper.create_entity(VirtualCursor(Act.MOVE))
    game.tick()
    esper.delete_entity(entity, immediate=True)
    game.devices.mouse_motion((30, 40), (6, 0))
    game.tick()
    esper.create_entity(VirtualCursor(Act.MOVE))
    assert game.tick().cursor == (30, 40)


@pytest.mark.parametrize(
    ("owner", "write_input", "is_held"),
    [(0, ActionState.release_all, False), (ANY, lambda state: state.play([Frame()]), True)],
    ids=["release_all", "play"],
)
@pytest.mark.parametrize("is_rolled_back", [False, True])
def test_rollback_from_another_world_does_not_change_a_write(
    rig, owner, write_input, is_held, is_rolled_back
):
    platform = rig.install(create_default_map(), gestures={Act.DASH: Toggle(Act.JUMP)})
    home_world, entity_state = esper.current_world, ActionState()
    esper.create_entity(entity_state, Owner(owner))
    rig.tap(Key.SPACE)
    snapshot = rig.tick(3).snapshot()
    if is_rolled_back:
        with platform.resimulate():
            platform.switch_world("mispredicted")
            add_processors(platform)
            esper.process()
        rig.state.restore(snapshot)
        esper.switch_world(home_world)
    write_input(entity_state)
    rig.tick()
    assert entity_state.is_held(Act.DASH) == is_held


def test_write_for_a_new_owner_after_a_restore_in_another_world(rig):
    platform = rig.install(create_default_map(), players=2)
    home_world, entity_state = esper.current_world, ActionState()
    entity = esper.create_entity(entity_state, Owner(None))
    rig.tick()
    platform.switch_world("menu")
    add_processors(platform)
    rig.state.restore(rig.tick().snapshot())
    esper.switch_world(home_world)
    esper.add_component(entity, Owner(1))
    entity_state.press(Act.JUMP)
    rig.tick()
    assert entity_state.just_pressed(Act.JUMP)


def test_event_after_a_restore_has_the_restored_virtual_cursor(game):
    esper.create_entity(VirtualCursor(Act.MOVE))
    (log := EventLog()).create_entity(Act.JUMP)
    snapshot, expected = game.tick().snapshot(), game.state.cursor
    game.press(Key.D)
    game.tick(10)
    game.release(Key.D)
    game.state.restore(snapshot)
    game.press(Key.SPACE)
    game.tick()
    assert [event.cursor for _, event in log] == [expected]
