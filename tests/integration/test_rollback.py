"""One snapshot covers all input state, and a copied ``ActionState`` works at any other time."""

import pickle
from copy import deepcopy
from itertools import repeat

import esper
import pytest

from ecs_input import (
    ANY,
    ActionEvent,
    ActionState,
    Frame,
    Hold,
    InputSample,
    Key,
    Owner,
    PendingActions,
    Recorder,
    Recording,
    Toggle,
    resource,
)
from ecs_input.testing import Rig
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    TAPPED,
    UP,
    Act,
    EventLog,
    create_default_map,
    get_edges,
)

COPY_FUNCTIONS = [deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


def get_player(slot=0):
    return resource(InputSample).player(slot)


def create_tap_frames(game):
    game.press(Key.SPACE)
    pressed = game.tick().frame()
    game.release(Key.SPACE)
    return pressed, game.tick().frame(), game.tick().frame()


@pytest.mark.parametrize("copy_snapshot", [lambda snapshot: snapshot, deepcopy])
def test_snapshot_covers_bots_ghosts_pushed_events_and_slot_input(game, copy_snapshot):
    frames, log = create_tap_frames(game), EventLog()
    log.create_entity(Act.SAVE)
    bot, ghost = ActionState(), ActionState()
    for state in (bot, ghost):
        esper.create_entity(state, Owner(None))
    ghost.play(iter(frames))
    bot.press(Act.FIRE)
    get_player(1).press(Act.DASH)
    resource(PendingActions).push(ActionEvent(Act.SAVE))
    snapshot = copy_snapshot(game.state.snapshot())
    for _ in range(2):
        state = game.tick()
        readers = {Act.JUMP: ghost, Act.FIRE: bot, Act.DASH: state.player(1)}
        assert [get_edges(reader, action) for action, reader in readers.items()] == [PRESSED] * 3
        assert log.take_phases() == ["press"]
        bot.release_all()
        get_player(1).release_all()
        game.tick(4)
        resource(PendingActions).push(ActionEvent(Act.SAVE))
        game.state.restore(snapshot)


@pytest.mark.parametrize("restores_entity_first", [False, True])
@pytest.mark.parametrize("is_new_state", [False, True])
def test_entity_can_be_restored_before_or_after_the_platform(
    game, restores_entity_first, is_new_state
):
    entity = esper.create_entity(state := ActionState())
    game.press(Key.SPACE)
    snapshot, own_snapshot = game.tick(3).snapshot(), state.snapshot()
    if is_new_state:
        esper.add_component(entity, state := ActionState())
    game.tick(20)
    steps = [lambda: game.state.restore(snapshot), lambda: state.restore(own_snapshot)]
    for step in reversed(steps) if restores_entity_first else steps:
        step()
    game.tick()
    assert (get_edges(state, Act.JUMP), state.held_for(Act.JUMP)) == (HELD, 0.05)


def test_slots_bot_works_in_a_resimulation_and_does_not_fire_again(game):
    game.tap(Key.F)
    with game.platform.resimulate():
        get_player().press(Act.JUMP)
        get_player().set_vector(Act.MOVE, (0.25, 0))
        state = game.tick()
        assert (get_edges(state, Act.JUMP), state.axis(Act.MOVE)) == (PRESSED, 0.25)
        assert get_edges(game.tick(), Act.FIRE) == UP
    assert (get_edges(game.tick(), Act.JUMP), get_edges(state, Act.FIRE)) == (HELD, TAPPED)


def test_resimulated_bot_leaves_a_devices_hold_alone(game):
    game.press(Key.SPACE)
    get_player().press(Act.JUMP)
    get_player().press(Act.FIRE)
    snapshot = game.tick().snapshot()
    game.tick(2).restore(snapshot)
    with game.platform.resimulate():
        get_player().release_all()
        state = game.tick()
        assert (get_edges(state, Act.JUMP), get_edges(state, Act.FIRE)) == (HELD, RELEASED)
    assert (get_edges(game.tick(), Act.JUMP), get_edges(state, Act.FIRE)) == (HELD, UP)


def test_resimulated_ticks_have_their_original_lengths(rig):
    rig.install(create_default_map(), tick_rate=None)
    snapshot, lengths = rig.tick().snapshot(), [rig.tick().dt for _ in range(20)]
    for _ in range(2):
        rig.state.restore(snapshot)
        with rig.platform.resimulate():
            assert [rig.tick().dt for _ in lengths] == lengths


@pytest.mark.parametrize("is_entity", [False, True])
def test_frames_before_one_tick_are_combined(game, is_entity):
    pressed, released, _ = create_tap_frames(game)
    game.devices.mouse_motion((9, 9), (2, 3))
    moved, log = game.tick().frame(), EventLog()
    log.create_entity(Act.JUMP, state := ActionState(), Owner(1))
    for frame in (pressed, moved.steady(), pressed, released, moved, moved):
        (state if is_entity else get_player(1)).apply(frame)
    game.tick()
    assert log.take_phases() == ["press", "cancel", "press", "release"]
    assert (state.presses(Act.JUMP), state.raw_delta) == (2, (4, 6))


def test_corrected_frame_replaces_one_that_a_snapshot_has(game):
    get_player(1).apply(create_tap_frames(game)[0])
    snapshot = game.state.snapshot()
    game.tick().restore(snapshot)
    get_player(1).apply(Frame())
    assert get_edges(game.tick().player(1), Act.JUMP) == UP


def test_listener_created_again_after_a_mispredicted_death_gets_its_release(game):
    entity = (log := EventLog()).create_entity(Act.JUMP)
    game.press(Key.SPACE)
    snapshot = game.tick().snapshot()
    esper.delete_entity(entity)
    game.release(Key.SPACE)
    frame = game.tick().frame()
    game.state.restore(snapshot)
    log.create_entity(Act.JUMP)
    with game.platform.resimulate():
        get_player().apply(frame)
        game.tick()
    assert log.take_phases() == ["press", "release"]


@pytest.mark.parametrize("disturbance", ["restore", "write", "none"])
def test_state_shared_by_two_owners_gives_each_its_release_on_time(game, disturbance):
    state, logs = ActionState(), [EventLog(), EventLog()]
    for slot, log in enumerate(logs):
        log.create_entity(Act.JUMP, state, Owner(slot))
        get_player(slot).press(Act.JUMP)
    game.tick()
    if disturbance == "restore":
        state.restore(deepcopy(state.snapshot()))
    elif disturbance == "write":
        state.set_vector(Act.MOVE, (1, 0))
    game.tick(2)
    get_player(1).release(Act.JUMP)
    game.tick()
    assert [log.take_phases() for log in logs] == [["press"], ["press", "release"]]
    get_player(0).release(Act.JUMP)
    game.tick()
    assert [log.take_phases() for log in logs] == [["release"], []]


@pytest.mark.parametrize("depth", [3, 70, 600])
def test_resimulated_ticks_replace_the_recorded_ones(game, tmp_path, depth):
    pressed = create_tap_frames(game)[0]
    with Recorder(path := tmp_path / "match.rec") as recorder:
        esper.add_processor(recorder)
        snapshot = game.tick(200).snapshot()
        game.tick(depth).restore(snapshot)
        with game.platform.resimulate():
            get_player(1).apply(pressed)
            game.tick(depth)
        game.tick(100)
    frames = list(Recording(path).frames(1))
    assert (len(frames), frames[199:202]) == (300 + depth, [Frame(), pressed, pressed.steady()])


def test_resimulation_that_is_abandoned_is_not_recorded(game, tmp_path):
    pressed = create_tap_frames(game)[0]
    with Recorder(path := tmp_path / "match.rec") as recorder:
        esper.add_processor(recorder)
        past, present = game.tick(5).snapshot(), game.tick(5).snapshot()
        game.state.restore(past)
        with game.platform.resimulate():
            get_player(1).apply(pressed)
            game.tick(8)
        game.state.restore(present)
        game.tick()
    assert list(Recording(path).frames(1)) == [Frame()] * 11


def test_resimulation_past_the_recorders_reach_warns(game, tmp_path):
    with Recorder(path := tmp_path / "match.rec") as recorder:
        esper.add_processor(recorder)
        snapshot = game.tick().snapshot()
        game.tick(900).restore(snapshot)
        with game.platform.resimulate():
            game.tick(900)
        with pytest.warns(UserWarning, match="only the last 600"):
            game.tick()
    assert Recording(path).ticks == 902


@pytest.mark.parametrize("copy_state", COPY_FUNCTIONS)
@pytest.mark.parametrize(("saved_tick", "loaded_tick"), [(7200, 0), (0, 7200)])
def test_saved_state_keeps_its_ages_in_another_run(copy_state, saved_tick, loaded_tick):
    gestures = {Act.CHARGE: Hold(Act.FIRE, 0.1)}
    with Rig() as rig:
        rig.install(create_default_map(), gestures=gestures)
        rig.tap(Key.ESCAPE)
        rig.tick(saved_tick + 1)
        esper.create_entity(bot := ActionState(), Owner(None))
        esper.create_entity(hero := ActionState())
        bot.press(Act.FIRE)
        rig.tap(Key.SPACE)
        rig.tick(3)
        assert hero.take_press(Act.JUMP)
        bot, hero = copy_state((bot, hero))
    with Rig() as rig:
        rig.install(create_default_map(), gestures=gestures)
        rig.tap(Key.F)
        rig.tick(loaded_tick + 1)
        esper.create_entity(bot, Owner(None))
        esper.create_entity(hero)
        rig.tick()
        assert (bot.held_for(Act.FIRE), bot.take_press(Act.FIRE)) == (pytest.approx(0.05), True)
        assert not any(hero.take_press(action) for action in Act)
        rig.tap(Key.SPACE)
        rig.tick(3)
        assert (hero.take_press(Act.JUMP), bot.just_pressed(Act.CHARGE)) == (True, True)


@pytest.mark.parametrize("copy_state", COPY_FUNCTIONS)
def test_copied_ghost_goes_on_playing_and_so_does_the_original(game, copy_state):
    frames = create_tap_frames(game)
    esper.create_entity(ghost := ActionState(), Owner(None))
    ghost.play(frame for frame in frames)
    game.tick()
    esper.create_entity(copy := copy_state(ghost), Owner(None))
    game.tick()
    assert (get_edges(copy, Act.JUMP), get_edges(ghost, Act.JUMP)) == (RELEASED, RELEASED)
    assert copy.playing


def test_endless_ghost_is_refused_by_pickle():
    (ghost := ActionState()).play(repeat(Frame()))
    with pytest.raises(ValueError, match="250,000 frames"):
        pickle.dumps(ghost)


def test_saved_state_that_follows_every_slot_keeps_its_gestures():
    gestures, states = {Act.DASH: Toggle(Act.JUMP)}, [ActionState()]
    for presses_key in (True, False):
        with Rig() as rig:
            rig.install(create_default_map(), gestures=gestures)
            esper.create_entity(states[-1], Owner(ANY))
            rig.tick()
            rig.tap(*[Key.SPACE] * presses_key)
            rig.tick(3)
            assert states[-1].is_held(Act.DASH)
            states.append(deepcopy(states[-1]))
