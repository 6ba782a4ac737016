"""One random game has the same reads and events live, replayed, sent as bytes and rolled back."""

from copy import deepcopy
from itertools import product
from random import Random

import esper
import pytest

from ecs_input import ANY, Key, Lobby, PadButton, Recorder, Replay
from tests.model.invariants import Invariants
from tests.model.rows import SLOTS
from tests.model.scripts import (
    BOT_SLOT,
    CODE_COMMANDS,
    ENTITY_COMMANDS,
    GAME_COMMANDS,
    SEEDS,
    apply_frames,
    assert_same_observations,
    collect_observations,
    create_game,
    generate_script,
    play_commands,
    play_live,
)

DEVICE_SLOTS = [slot for slot in SLOTS if slot != BOT_SLOT]


def clear_other_world(game):
    """A recording starts from the state of one world, so the other must hold nothing."""
    for command in ("switch_world", "clear_database", "switch_world"):
        game.play((command,))


@pytest.mark.parametrize("follows_worlds", [True, False])
@pytest.mark.parametrize("tick_rate", [60, None])
@pytest.mark.parametrize("seed", SEEDS)
def test_replay_from_any_tick_of_a_used_platform(seed, tick_rate, follows_worlds, tmp_path):
    runs, random, path = generate_script(seed), Random(seed), tmp_path / "game.rec"
    start = random.choice([0, random.randrange(len(runs)), random.randrange(len(runs))])
    # What release_all() does depends on the state when it is called, which is before the start.
    runs[start] = [c for c in runs[start] if c[0] != "switch_world" and c[-1] != "release_all"]
    with create_game(tick_rate) as game, Recorder(path) as recorder:
        play_live(game, runs[:start])
        clear_other_world(game)
        esper.add_processor(recorder)
        home_world, log = game.world, play_live(game, runs[start:])
    while log[-1].world != home_world:
        log.pop()
    with create_game(tick_rate) as game, Replay(path) as replay:
        for run in runs[:start]:
            kept = [c for c in run[:-1] if c[0] in GAME_COMMANDS or random.random() < 0.6]
            play_live(game, [[*kept, ("tick", random.choice([None, 0.02]))]])
        clear_other_world(game)
        esper.add_processor(replay)
        for tick in log:
            is_played = follows_worlds or tick.world == home_world
            for command in tick.run[:-1]:
                is_at_home = is_played if command[0] == "push_event" else game.world == home_world
                if command[0] == "switch_world" or follows_worlds or is_at_home:
                    game.play(command)  # the devices' too, which must have no effect
            if is_played:
                assert not replay.finished
                game.tick()
                assert_same_observations(game, tick.observations)
        esper.switch_world(game.worlds[home_world])
        assert replay.finished


@pytest.mark.parametrize("seed", SEEDS)
def test_frames_sent_as_bytes_are_the_same(seed):
    with create_game() as game:
        log = play_live(game, generate_script(seed))
    with create_game() as game:
        for tick in log:
            apply_frames(game, tick.sent)
            play_commands(game, tick.run, only=(*GAME_COMMANDS, "tick"))
            assert_same_observations(game, tick.observations)


def generate_rollback_script(seed, drives_only_the_bot_slot=False):
    """A resimulated ``VirtualCursor`` has the current window's limits, so no script has both."""
    excluded = "resize" if seed % 4 else "set_virtual_cursor"
    runs = generate_script(seed, drives_only_the_bot_slot)
    return [[command for command in run if command[0] != excluded] for run in runs]


def get_outputs(game):
    return deepcopy((game.rig.rumbles, game.rig.light_colors, game.rig.trigger_effects))


def save_game(game):
    return game.state.snapshot(), game.world, {e: e.owner for e in game.game_entities.values()}


def restore_game(game, snapshot, world, owners):
    game.state.restore(snapshot)
    for game_entity, owner in owners.items():
        if game_entity.owner != owner:
            esper.switch_world(game.worlds[game_entity.key[0]])
            game.set_owner(game_entity.key[1], owner)
    esper.switch_world(game.worlds[world])


def resimulate_ticks(game, ticks, ignores_entity_order=False):
    for tick in ticks:
        play_commands(game, tick.run, only=GAME_COMMANDS)
        apply_frames(game, tick.sent, DEVICE_SLOTS)
        game.tick()
        assert_same_observations(game, tick.observations, ignores_entity_order)


def mispredict_ticks(game, log, count, random):
    with game.platform.resimulate():
        for tick in random.choices(log, k=count):
            apply_frames(game, tick.sent, DEVICE_SLOTS)
            play_commands(game, random.choice(log).run, only=(*CODE_COMMANDS, "switch_world"))
            game.tick()
            collect_observations(game)


@pytest.mark.parametrize("seed", SEEDS)
def test_rollback_and_its_recording_are_the_same_as_a_straight_run(seed, tmp_path):
    """Before every tick, with its device input waiting, run some ticks wrongly and again."""
    random, path = Random(seed), tmp_path / "game.rec"
    with create_game() as game:
        log = play_live(game, generate_rollback_script(seed, drives_only_the_bot_slot=True))
        expected_outputs = get_outputs(game)
    with create_game() as game, Recorder(path) as recorder:
        saves = []
        for now, tick in enumerate(log):
            if now == 1:
                esper.switch_world(game.worlds[tick.world])
                esper.add_processor(recorder)
                esper.switch_world(game.worlds[log[0].world])
            if any(command[0] in ENTITY_COMMANDS for command in tick.run):
                saves.clear()
            play_commands(game, tick.run[:-1])
            if saves := saves[-random.randint(1, 6) :]:
                restore_game(game, *saves[0])
                mispredict_ticks(game, log, len(saves) - 1, random)
                restore_game(game, *saves[0])
                with game.platform.resimulate():
                    resimulate_ticks(game, log[now - len(saves) + 1 : now])
                    play_commands(game, tick.run, only=GAME_COMMANDS)
            game.play(tick.run[-1])
            assert_same_observations(game, tick.observations)
            saves.append(save_game(game))
        assert get_outputs(game) == expected_outputs
    with create_game() as game, Replay(path) as replay:
        play_live(game, [log[0].run])
        while log[-1].world != log[1].world:
            log.pop()
        for tick in log[1:]:
            play_commands(game, tick.run, only=GAME_COMMANDS)
            if not replay.position:
                esper.add_processor(replay)
            game.tick()
            assert_same_observations(game, tick.observations)


@pytest.mark.parametrize("create_state", [lambda state: state, deepcopy, lambda s: type(s)()])
@pytest.mark.parametrize("seed", SEEDS)
def test_rollback_with_entities_that_are_created_again(seed, create_state):
    runs, random = generate_rollback_script(seed), Random(seed)
    start = random.randrange(1, len(runs) - 1)
    excluded = (*ENTITY_COMMANDS, "switch_world")
    runs[start:] = [[c for c in run if c[0] not in excluded] for run in runs[start:]]
    runs[start] = [c for c in runs[start] if c[0] not in CODE_COMMANDS]
    with create_game() as game:
        play_live(game, runs[:start])
        saved, game_entities = save_game(game), game.list_entities(game.world)
        states = [each.state and create_state(each.state) for each in game_entities]
        log = play_live(game, runs[start:])
        for game_entity in game_entities:
            esper.delete_entity(game_entity.entity)
        game.tick()
        for game_entity, state in zip(game_entities, states, strict=True):
            game_entity.state, game_entity.owner = state, saved[2][game_entity]
            game_entity.create_entity()
        restore_game(game, *saved)
        with game.platform.resimulate():
            resimulate_ticks(game, log, ignores_entity_order=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_gestures_keep_the_invariants_and_come_to_rest(seed):
    with create_game() as game:
        invariants = Invariants(game)
        for run in generate_rollback_script(seed):
            play_commands(game, [command for command in run if command[0] != "play_ghost"])
            invariants.check_tick()
        game.set_focus(False)
        for slot in SLOTS:
            game.write_to_slot(slot, "release_all")
        for _ in range(90):
            game.tick()
        state = game.state.player(ANY)
        assert (state.held_actions, any(map(state.vector, game.actions))) == (set(), False)


@pytest.mark.parametrize("seed", SEEDS)
def test_lobby_replays_from_any_tick_of_a_used_platform(seed, tmp_path):
    def run_ticks(count):
        observations = []
        for _ in range(count):
            game.play((random.choice(["connect", "connect", "disconnect"]), random.randrange(3)))
            port, control = random.choice(presses)
            game.set_button(port, control, True)
            game.set_button(port, control, False)
            calls.clear()
            game.tick()
            devices, members = game.devices, (lobby.joined.copy(), lobby.sides.copy())
            observations.append((calls.copy(), members, devices.changes, devices.join_requests))
        return observations

    random, path, logs, calls = Random(seed), tmp_path / "game.rec", [], []
    presses = [(None, Key.RETURN), (None, Key.ESCAPE)]
    presses += product(range(3), (PadButton.START, PadButton.FACE_LABEL_B))
    for create_processor in (Recorder, Replay):
        with create_game() as game:
            esper.add_processor(lobby := Lobby(calls.append, lambda slot: calls.append(~slot)))
            run_ticks(random.randrange(30))
            esper.add_processor(create_processor(path))
            logs.append(run_ticks(60))
    assert logs[0] == logs[1]
    assert any(calls for calls, *_ in logs[0])
