import copy

import esper
import pytest

from ecs_input import ANY, ActionState, Hold, InputSample, Key, Owner, PadButton, Tap, resource
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    TAPPED,
    UP,
    Act,
    EventLog,
    collect_reads,
    create_default_map,
    get_edges,
)


def create_character(*components):
    state, log = ActionState(), EventLog()
    return log.create_entity(None, state, *components), state, log


@pytest.mark.parametrize("owner", [0, 1, ANY])
def test_action_state_reads_its_owner(game, owner):
    game.devices.assign_gamepad(game.connect(), 1)
    _, state, _ = create_character(Owner(owner))
    game.press(Key.SPACE, PadButton.DPAD_LEFT)
    for _ in range(2):
        game.tick()
        assert collect_reads(state) == collect_reads(game.state.player(owner))
    assert state.held_actions


def test_code_drives_a_bot_from_the_next_tick_until_changed(game):
    _, bot, log = create_character(Owner(None))
    bot.press(Act.FIRE)
    bot.set_vector(Act.MOVE, (2, -0.5))
    assert not bot.is_held(Act.FIRE)
    game.press(Key.SPACE)
    game.tick()
    assert get_edges(bot, Act.FIRE) == PRESSED
    game.tick(6)
    assert (bot.held_actions, bot.vector(Act.MOVE)) == ({Act.FIRE, Act.MOVE}, (1, -0.5))
    assert game.state.held_actions == {Act.JUMP}
    bot.release_all()
    game.tick()
    assert (get_edges(bot, Act.FIRE), bot.vector(Act.MOVE)) == (RELEASED, (0, 0))
    assert log.take_phases() == ["press", "press", "release", "release"]


def test_code_is_one_more_source(game):
    _, state, log = create_character()
    _, other, _ = create_character()
    game.press(Key.SPACE)
    game.tick()
    state.press(Act.JUMP)
    game.release(Key.SPACE)
    game.tick()
    assert (get_edges(state, Act.JUMP), get_edges(other, Act.JUMP)) == (HELD, RELEASED)
    state.release(Act.JUMP)
    game.tick()
    assert log.take_phases() == ["press", "release"]


def test_player_hands_over_to_a_bot_in_mid_hold(game):
    entity, state, log = create_character()
    game.press(Key.SPACE, Key.D)
    game.tick()
    esper.add_component(entity, Owner(None))
    state.press(Act.FIRE)  # given after the change, so it is the bot's
    game.tick()
    assert state.just_cancelled(Act.JUMP)
    assert (state.held_actions, state.vector(Act.MOVE)) == ({Act.FIRE}, (0, 0))
    assert log.take_phases() == ["press", "press", "cancel", "cancel", "press"]


def test_bot_hands_over_to_a_player_in_mid_hold(game):
    entity, state, log = create_character(Owner(None))
    state.press(Act.FIRE)
    game.press(Key.SPACE, Key.D)
    game.tick()
    state.set_vector(Act.AIM, (1, 0))  # given before the change, so it goes with the bot
    esper.add_component(entity, Owner(0))
    game.tick()
    assert not state.held_actions
    assert (state.vector(Act.MOVE), state.vector(Act.AIM)) == ((1, 0), (0, 0))
    game.release(Key.SPACE, Key.D)
    game.tick()
    assert get_edges(state, Act.JUMP) == UP
    game.tick()
    game.tap(Key.SPACE)
    game.tick()
    assert get_edges(state, Act.JUMP) == TAPPED
    assert log.take_phases() == ["press", "cancel", "press", "release"]


def test_shared_state_advances_once(game):
    shared, log = ActionState(), EventLog()
    entities = [log.create_entity(Act.FIRE, shared, Owner(None)) for _ in range(3)]
    shared.press(Act.FIRE)
    game.tick()
    assert (get_edges(shared, Act.FIRE), shared.presses(Act.FIRE)) == (PRESSED, 1)
    assert [entity for entity, _ in log] == entities


def test_removing_the_state_cancels_what_code_held(game):
    entity, state, log = create_character()
    state.press(Act.FIRE)
    game.tick()
    esper.remove_component(entity, ActionState)
    game.tick()
    assert log.take_phases() == ["press", "cancel"]


def test_whole_slot_takes_the_same_calls(game):
    _, state, log = create_character(Owner(2))
    slot = resource(InputSample).player(2)
    slot.press(Act.JUMP)
    slot.set_vector(Act.MOVE, (0, 0.25))
    game.tick()
    assert (get_edges(state, Act.JUMP), state.vector(Act.MOVE)) == (PRESSED, (0, 0.25))
    slot.release_all()
    game.tick()
    assert log.take_phases() == ["press", "release"]
    with pytest.raises(ValueError, match="finite"):
        slot.set_vector(Act.MOVE, (float("nan"), 0))


def test_each_state_has_its_own_buffer(game):
    (_, one, _), (_, other, _) = create_character(), create_character()
    game.tap(Key.SPACE)
    game.tick()
    _, late, _ = create_character()
    game.tick()
    readers = (one, one, other, game.state, game.state.player(0), late)
    assert [r.take_press(Act.JUMP) for r in readers] == [True, False, True, True, False, False]


def test_handover_does_not_finish_the_old_owners_gesture(rig):
    rig.install(
        create_default_map(), gestures={Act.CHARGE: Hold(Act.FIRE, 0.1), Act.DASH: Tap(Act.JUMP)}
    )
    entity, state, log = create_character(Owner(1))
    rig.press(Key.F, Key.SPACE)
    rig.tick()
    esper.add_component(entity, Owner(0))
    rig.tick()
    rig.release(Key.SPACE)
    assert rig.tick(10).is_held(Act.CHARGE)
    rig.release(Key.F)
    rig.tick(3)
    assert not state.take_press(Act.DASH, within=9)
    assert not log


def test_deep_copy_continues(game):
    entity, bot, _ = create_character(Owner(None))
    bot.press(Act.FIRE)
    game.tick(3)
    twin = copy.deepcopy(bot)
    assert collect_reads(twin) == collect_reads(bot)
    esper.add_component(entity, twin)
    game.tick()
    assert get_edges(twin, Act.FIRE) == HELD
    assert twin.held_for(Act.FIRE) == pytest.approx(0.05)
