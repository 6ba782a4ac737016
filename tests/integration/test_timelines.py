"""Recordings and replays follow the timeline that the game keeps."""

import copy
import pickle
from random import Random

import esper
import pytest

from ecs_input import (
    ANY,
    ActionListener,
    ActionState,
    Hold,
    InputSample,
    Key,
    MotionCommand,
    Owner,
    Recorder,
    Recording,
    Repeat,
    Replay,
    Toggle,
    add_processors,
    resource,
)
from ecs_input.state.input_state import InputState
from ecs_input.testing import Rig
from tests.support.helpers import (
    Act,
    CallbackProcessor,
    EventLog,
    collect_reads,
    create_default_map,
    run_python,
)
from tests.support.replays import play_to_end, start_processor

IDLE_GESTURES = {Act.CHARGE: Hold(Act.FIRE, 0.1), Act.DASH: Toggle(Act.JUMP)}
GESTURES = IDLE_GESTURES | {Act.SAVE: MotionCommand(Act.MOVE, "236", Act.FIRE)}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.rec"


class Game:
    """A world with an entity, and a pause world. ``reads`` has a row for each tick of the first."""

    def __init__(self, rig, gestures=GESTURES, tick_rate=60):
        self.rig, self.reads = rig, []
        self.platform = rig.install(create_default_map(), gestures=gestures, tick_rate=tick_rate)
        self.world, self.state, self.hero = esper.current_world, rig.state, ActionState()
        esper.create_entity(self.hero)
        esper.add_processor(CallbackProcessor(self.read_tick))
        self.pause_world = f"{self.world} paused"
        esper.switch_world(self.pause_world)
        add_processors(self.platform)
        esper.switch_world(self.world)

    def read_tick(self):
        readers = (self.state, self.hero)
        times = [round(reader.held_for(action), 6) for reader in readers for action in Act]
        held = [(r.held_actions, [r.presses(action) for action in Act]) for r in readers]
        self.reads.append((self.state.tick, held, times, self.state.vector(Act.MOVE)))

    def pause(self, tick_count):
        esper.switch_world(self.pause_world)
        for _ in range(tick_count):
            esper.process()
        esper.switch_world(self.world)

    def save(self):
        return self.state.snapshot(), self.reads.copy()

    def load(self, saved):
        self.state.restore(saved[0])
        self.reads = saved[1].copy()


def replay_file(path, recorder_path=None, **options):
    with Rig() as rig:
        game = Game(rig, **options)
        if recorder_path:
            start_processor(Recorder(recorder_path))
        play_to_end(rig, start_processor(Replay(path)))
    return game.reads


def play_randomly(game, random, tick_count, is_live):
    for _ in range(tick_count):
        if random.random() < 0.3:
            action, key = random.choice([(Act.FIRE, Key.F), (Act.JUMP, Key.SPACE)])
            if is_live:
                random.choice([game.rig.press, game.rig.release])(key)
            else:
                sample = resource(InputSample).player(0)
                random.choice([sample.press, sample.release])(action)
        esper.process()


@pytest.mark.parametrize("seed", range(40))
def test_any_sequence_of_rollbacks_records_the_kept_timeline(rig, path, tmp_path, seed):
    random, game = Random(seed), Game(rig)
    saves = [game.save()]
    start_processor(Recorder(path))
    rig.tick()

    def play_step(is_live):
        match random.choice(["play", "play", "idle", "pause", "save", "save", "load"]):
            case "play":
                play_randomly(game, random, random.randint(1, 9), is_live)
            case "idle":
                for _ in range(random.choice([1, 130])):
                    esper.process()
            case "pause":
                game.pause(random.choice([1, 70]))
                esper.process()
            case "save":
                saves.append(game.save())
            case "load":
                game.load(random.choice(saves))

    for _ in range(12):
        if game.state.tick > 400:
            break
        if random.random() < 0.5:
            play_step(is_live=True)
            continue
        with game.platform.resimulate():
            for _ in range(3):
                if game.state.tick < 400:
                    play_step(is_live=False)
    esper.process()
    game.platform.close()
    assert replay_file(path, copy_path := tmp_path / "copy.rec") == game.reads
    assert replay_file(copy_path) == game.reads


@pytest.mark.parametrize("convert", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_copied_snapshot_rolls_the_recording_back(rig, path, convert):
    game = Game(rig)
    with start_processor(Recorder(path)):
        play_randomly(game, Random(1), 10, is_live=True)
        snapshot, reads = game.save()
        play_randomly(game, Random(2), 100, is_live=True)
        game.state.restore(convert(snapshot))
        play_randomly(game, Random(3), 5, is_live=True)
    assert [row[0] for row in replay_file(path)] == list(range(1, 16))
    assert replay_file(path)[:10] == reads


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("search_count", "depth"), [(90, 50), (1, 4200)])
def test_abandoned_search_is_not_recorded(rig, path, search_count, depth):
    game = Game(rig)
    with start_processor(Recorder(path)):
        play_randomly(game, Random(1), 10, is_live=True)
        saved = game.save()
        for _ in range(search_count):
            with game.platform.resimulate():
                play_randomly(game, Random(2), depth, is_live=False)
            game.load(saved)
        play_randomly(game, Random(3), 10, is_live=True)
    assert replay_file(path) == game.reads


def test_rollback_just_before_exit_is_recorded(path):
    code = f"""
import esper
from ecs_input import *
platform, state = install(ActionMap(), headless=True, tick_rate=60), resource(InputState)
esper.add_processor(Recorder({str(path)!r}))
esper.process()
snapshot = state.snapshot()
esper.process(), esper.process()
state.restore(snapshot)
with platform.resimulate():
    resource(InputSample).player(0).press(7)
    esper.process()
"""
    run_python("-c", code)
    assert [set(frame._held_ids) for frame in Recording(path).frames()] == [set(), {7}]


def test_restore_beyond_the_replaceable_ticks_replays_as_it_happened(rig, path):
    def run_game(rig, processor, on_tick):
        game, is_running = Game(rig), True
        start_processor(processor)
        rig.tick()
        snapshot = rig.state.snapshot()
        while is_running:
            is_running = on_tick(len(game.reads))
            if rig.tick().just_pressed(Act.PAUSE):
                rig.state.restore(snapshot)
        processor.close()
        return game.reads

    def send_input(count):
        rig.tap(*[Key.ESCAPE] * (count == 800), *[Key.SPACE] * (count % 50 == 0))
        return count < 850

    live = run_game(rig, Recorder(path), send_input)
    with Rig() as viewer:
        assert run_game(viewer, Replay(path), lambda count: count < 850) == live


@pytest.mark.parametrize("tick_count", [5, 20, 40])
def test_viewer_rewinds_a_replay_even_after_its_end(rig, path, tick_count):
    game = Game(rig)
    with start_processor(Recorder(path)):
        play_randomly(game, Random(1), 12, is_live=True)
        game.pause(5)
        play_randomly(game, Random(2), 12, is_live=True)
    with Rig() as viewer_rig:
        viewer, replay = Game(viewer_rig), start_processor(Replay(path))
        viewer_rig.tick(4)
        saved = viewer.save()
        viewer_rig.tick(tick_count)
        viewer.load(saved)
        assert (replay.position, replay.finished) == (4, False)
        play_to_end(viewer_rig, replay)
    assert viewer.reads == game.reads


def test_games_own_rollback_during_a_replay_repeats_no_tick(rig, path):
    game = Game(rig)
    with start_processor(Recorder(path)):
        play_randomly(game, Random(1), 30, is_live=True)
    with Rig() as viewer_rig:
        viewer, replay = Game(viewer_rig), start_processor(Replay(path))
        while not replay.finished:
            saved, frames = viewer.save(), [viewer_rig.tick().frame() for _ in range(3)]
            viewer.load(saved)
            with viewer.platform.resimulate():
                for frame in frames:
                    resource(InputSample).player(0).apply(frame)
                    esper.process()
    assert viewer.reads == game.reads


@pytest.mark.parametrize("is_viewer_on", [False, True])
@pytest.mark.parametrize("tick_count", [2, 9])
def test_viewers_toggle_and_mirroring_return_after_a_replay(rig, path, is_viewer_on, tick_count):
    def set_state(rig, is_on):
        resource(InputSample).player(0).set_mirrored(is_on)
        rig.tap(*[Key.SPACE] * is_on)
        rig.tick(2)

    Game(rig)
    set_state(rig, not is_viewer_on)
    with start_processor(Recorder(path)):
        rig.tick(5)
    with Rig() as viewer_rig:
        viewer, log = Game(viewer_rig), EventLog()
        log.create_entity(Act.DASH)
        set_state(viewer_rig, is_viewer_on)
        for _ in range(2):  # an attract mode that plays the file twice
            with start_processor(Replay(path)):
                viewer_rig.tick(tick_count)
        readers = (viewer_rig.tick(), viewer.state.player(ANY), viewer.hero)
        assert [reader.is_held(Act.DASH) for reader in readers] == [is_viewer_on] * 3
        side_key = Key.A if is_viewer_on else Key.D
        for step in (
            (viewer_rig.press, Key.S),
            (viewer_rig.press, side_key),
            (viewer_rig.release, Key.S),
        ):
            step[0](step[1])
            viewer_rig.tick()
        log.clear()
        viewer_rig.tap(Key.F, Key.SPACE)
        assert viewer_rig.tick().just_pressed(Act.SAVE)
        assert viewer.hero.just_pressed(Act.SAVE)
        assert log.take_phases() == ["release" if is_viewer_on else "press"]


@pytest.mark.parametrize("tick_rate", [60, None])
@pytest.mark.parametrize(
    "gestures", [IDLE_GESTURES, {Act.DASH: Repeat(Act.FIRE)}], ids=["idle", "busy"]
)
def test_long_pause_is_skipped_in_bulk(rig, path, monkeypatch, tick_rate, gestures):
    game = Game(rig, gestures, tick_rate)

    def run_ticks(count):
        for _ in range(count):
            if tick_rate is None:
                resource(InputSample).apply_dt(0.016)
            esper.process()

    with start_processor(Recorder(path)):
        rig.press(Key.F)
        run_ticks(3)
        esper.switch_world(game.pause_world)
        run_ticks(4000)
        rig.tap(Key.SPACE)
        run_ticks(4000)
        esper.switch_world(game.world)
        run_ticks(30)
    calls, advance_tick = [], InputState._advance_tick
    monkeypatch.setattr(InputState, "_advance_tick", lambda s: calls.append(0) or advance_tick(s))
    assert replay_file(path, gestures=gestures, tick_rate=tick_rate) == game.reads
    assert len(calls) < (60 if gestures is IDLE_GESTURES else 1400)
    assert len(list(Recording(path).frames())) == 33


def test_resimulating_inside_a_listener_loses_no_other_press(game):
    def look_ahead(entity, event):
        if not depths:
            depths.append(1)
            snapshot = game.state.snapshot()
            with game.platform.resimulate():
                game.tick(2)
            game.state.restore(snapshot)
            log.clear()  # the game's own state goes back too

    depths, log = [], EventLog()
    esper.create_entity(ActionListener[Act.JUMP](look_ahead))
    entity = log.create_entity()
    game.tap(Key.SPACE, Key.F)
    game.tick()
    assert [(each, event.action) for each, event in log] == [
        (entity, action) for action in (Act.JUMP, Act.FIRE, Act.FIRE, Act.JUMP)
    ]


@pytest.mark.parametrize("is_set_before_snapshot", [False, True])
def test_pending_tick_length_waits_for_the_live_tick(game, is_set_before_snapshot):
    resource(InputSample).apply_dt(0.5) if is_set_before_snapshot else None
    snapshot = game.state.snapshot()
    if not is_set_before_snapshot:
        game.tick()
        resource(InputSample).apply_dt(0.5)
        game.state.restore(snapshot)
    with game.platform.resimulate():
        assert game.tick().dt == pytest.approx(1 / 60)
    if is_set_before_snapshot:
        game.state.restore(snapshot)
    assert [game.tick().dt, game.tick().dt] == [0.5, pytest.approx(1 / 60)]


@pytest.mark.parametrize("runs_processors", [False, True])
def test_hash_finds_a_desync_under_run_tick(game, path, runs_processors):
    def play_turns(processor, wrong_turn):
        with start_processor(processor):
            for turn in range(5):
                state[:] = [turn == wrong_turn]
                game.platform.run_tick()
                if runs_processors:
                    state.append("moved")
                    esper.process()
        return processor

    state, first_tick = [], game.state.tick + 1
    play_turns(Recorder(path, hash_state=lambda: repr(state)), None)
    assert play_turns(Replay(path, hash_state=lambda: repr(state)), None).desync_tick is None
    with pytest.warns(UserWarning, match="differs"):
        replay = play_turns(Replay(path, hash_state=lambda: repr(state)), 3)
    assert replay.desync_tick == first_tick + 3


@pytest.mark.parametrize("seed", range(60))
def test_code_and_a_key_on_one_action_resimulate_exactly(seed):
    def run_game(rollback_length):
        random, rows, history = Random(seed), [], []
        with Rig() as rig:
            platform, sample = rig.install(create_default_map()), resource(InputSample).player(0)
            esper.create_entity(hero := ActionState(), Owner(0))

            def run_tick(call):
                esper.process()
                if call:
                    call(Act.JUMP)

            for _ in range(30):
                snapshot = rig.state.snapshot()
                for _ in range(random.randint(0, 2)):
                    random.choice([rig.press, rig.release])(Key.SPACE)
                if rollback_length and history:
                    rig.state.restore(history[-rollback_length:][0][0])
                    with platform.resimulate():
                        for _, frame, call in history[-rollback_length:]:
                            sample.apply(frame)
                            run_tick(call)
                run_tick(call := random.choice([None, sample.press, sample.release]))
                history.append((snapshot, rig.state.frame(), call))
                rows.append((collect_reads(rig.state), collect_reads(hero)))
        return rows

    assert run_game(1 + seed % 4) == run_game(0)
