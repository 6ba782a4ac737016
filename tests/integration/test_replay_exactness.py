"""A replay is the recorded match, whatever came before it and whichever worlds it visited."""

import esper
import pytest

from ecs_input import (
    ANY,
    ActionListener,
    ActionMap,
    ActionState,
    Context,
    Key,
    Lobby,
    Owner,
    PadButton,
    Recorder,
    Replay,
    Toggle,
    add_processors,
)
from ecs_input.testing import Rig
from tests.support.helpers import (
    Act,
    CallbackProcessor,
    EventLog,
    Menu,
    collect_reads,
    create_default_map,
)
from tests.support.replays import play_to_end, start_processor

GESTURES = {Act.DASH: Toggle(Act.JUMP)}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.rec"


@pytest.mark.parametrize("is_taken", [False, True])
@pytest.mark.parametrize("is_used", [False, True])
def test_replay_starts_from_the_recorded_state(path, is_taken, is_used):
    def read(state):
        return state.tick, collect_reads(state), [state.take_press(a, 1) for a in Act]

    with Rig() as rig:
        rig.install(create_default_map(), gestures=GESTURES)
        rig.tick(7)
        rig.tap(Key.F)
        assert not is_taken or rig.tick().take_press(Act.FIRE)
        rig.tick(3)
        start_processor(Recorder(path))
        live = [read(rig.tick())]
        rig.tap(Key.SPACE)
        live.append(read(rig.tick()))
    with Rig() as rig:
        rig.install(create_default_map(), gestures=GESTURES)
        if is_used:
            rig.press(Key.SPACE, Key.D)
            rig.tick(2)
        assert play_to_end(rig, start_processor(Replay(path)), lambda: read(rig.state)) == live


def test_first_live_tick_after_a_replay_has_its_real_length(rig, path, monkeypatch):
    def advance_time():
        times[0] += 10_000_000

    times = [0]
    monkeypatch.setattr("ecs_input.state.clock.perf_counter_ns", lambda: times[0])
    rig.install(create_default_map(), tick_rate=None)
    start_processor(CallbackProcessor(advance_time))
    with start_processor(Recorder(path)):
        rig.tick(40)
    play_to_end(rig, start_processor(Replay(path)))
    assert rig.tick().dt == 0.01


def test_listener_that_held_a_press_before_the_replay_gets_its_release_afterwards(game, path):
    with start_processor(Recorder(path)):
        game.tick(3)
    (log := EventLog()).create_entity(Act.JUMP)
    game.press(Key.SPACE)
    game.tick()
    game.release(Key.SPACE)
    play_to_end(game, start_processor(Replay(path)))
    assert log.take_phases() == ["press"]
    game.tick()
    assert log.take_phases() == ["cancel"]


def create_pausing_game(rig, pauses):
    """The manual's recipe. Return what the game's world reads in each of its ticks."""
    platform, reads = rig.install(create_default_map(), gestures=GESTURES), []
    menu = Context("pause", ActionMap({Menu.BACK: [Key.ESCAPE]}), modal=True)
    game_world, bindings = esper.current_world, rig.bindings

    def pause_game(*_):
        bindings.push(menu)
        platform.switch_world("pause")

    def resume_game(*_):
        bindings.remove(menu)
        platform.switch_world(game_world)

    esper.switch_world("pause")
    add_processors(platform)
    esper.create_entity(Owner(ANY), ActionListener[Menu.BACK](resume_game))
    esper.switch_world(game_world)
    esper.create_entity(
        hero := ActionState(), ActionListener[Act.PAUSE](pause_game if pauses else None)
    )
    start_processor(CallbackProcessor(lambda: reads.append((rig.state.tick, collect_reads(hero)))))
    return reads


@pytest.mark.parametrize("pauses_in_replay", [True, False])
def test_recorder_in_the_games_world_alone_replays_through_a_pause(path, pauses_in_replay):
    with Rig() as rig:
        live = create_pausing_game(rig, pauses=True)
        start_processor(Recorder(path))
        rig.press(Key.D)
        for key in (Key.SPACE, Key.ESCAPE, Key.F, Key.ESCAPE, Key.SPACE):
            rig.tap(key)
            rig.tick(70)
    with Rig() as rig:
        replayed = create_pausing_game(rig, pauses_in_replay)
        play_to_end(rig, replay := start_processor(Replay(path)))
    assert replayed == live
    assert len(list(replay.recording.frames())) == replay.position == len(live)


def test_viewer_can_leave_the_world_in_the_middle_of_a_replay(path):
    with Rig() as rig:
        live = create_pausing_game(rig, pauses=True)
        start_processor(Recorder(path))
        rig.press(Key.D, Key.SPACE)
        rig.tick(20)
    with Rig() as rig:
        replayed, world = create_pausing_game(rig, pauses=True), esper.current_world
        replay = start_processor(Replay(path))
        rig.tick(5)
        rig.platform.switch_world("pause")
        rig.tap(Key.SPACE)
        rig.tick(9)
        rig.platform.switch_world(world)
        play_to_end(rig, replay)
    assert replayed == live


def test_recorder_that_is_removed_and_added_again_resumes_exactly(rig, path):
    rig.install(create_default_map(), gestures=GESTURES)
    recorder = start_processor(Recorder(path))
    live = [collect_reads(rig.tick())]
    esper.remove_processor(Recorder)
    rig.press(Key.SPACE)
    rig.tick(5)
    with start_processor(recorder):
        live.append(collect_reads(rig.tick()))
    replay = start_processor(Replay(path))
    assert play_to_end(rig, replay, lambda: collect_reads(rig.state)) == live


def test_lobby_and_device_changes_replay(path):
    def create_game(rig):
        rig.install(create_default_map())
        calls = []
        lobby = start_processor(Lobby(calls.append, lambda slot: calls.append(~slot)))
        devices = rig.devices
        return lambda: (
            (calls.copy(), lobby.joined.copy(), lobby.sides.copy()),
            (devices.changes, devices.join_requests),
        )

    with Rig() as rig:
        read, live = create_game(rig), []
        start_processor(Recorder(path))
        for step in (
            lambda: rig.connect(name="Pad"),
            lambda: rig.tap(PadButton.START),
            lambda: rig.tap(Key.RETURN),
            lambda: rig.tap(Key.ESCAPE),
            lambda: rig.devices.disconnect(0),
        ):
            step()
            live += [(rig.tick(), read())[1] for _ in range(2)]
        assert (live[-1][0][0], rig.devices.has_device(0)) == ([0, 1, ~1], False)
    with Rig() as rig:
        read = create_game(rig)
        pad = rig.connect(name="The viewer's")
        rig.tap(Key.RETURN)
        occupied = []
        replay = start_processor(Replay(path))
        start_processor(CallbackProcessor(lambda: occupied.append(rig.devices.has_device(0))))
        assert play_to_end(rig, replay, read) == live
        assert occupied[3:] == [True] * 5 + [False] * 2
        assert [change.pad.id for change in (rig.tick(2), rig.devices.changes)[1]] == [pad]


@pytest.mark.parametrize("priority", [2000, -2000])
def test_hashes_give_the_first_tick_that_differs(game, path, priority):
    def move():
        position[0] += game.state.axis(Act.MOVE) + (game.state.tick == faulty_tick)

    position, faulty_tick = [0], None
    start_processor(CallbackProcessor(move))
    game.press(Key.D)
    with start_processor(Recorder(path, hash_state=lambda: repr(position))):
        game.tick(100)
    for faulty_tick in (None, 101, 70):
        position[0] = 0
        esper.add_processor(replay := Replay(path, hash_state=lambda: repr(position)), priority)
        if faulty_tick:
            with pytest.warns(UserWarning, match=f"end of tick {faulty_tick}"):
                play_to_end(game, replay)
        play_to_end(game, replay)
        replay.close()
        assert replay.desync_tick == faulty_tick


def test_wrong_hash_function_is_named(game, path):
    with pytest.raises(TypeError, match="hash_state must be a function"):
        Recorder(path, hash_state=3)
    start_processor(Recorder(path, hash_state=object))
    with pytest.raises(TypeError, match="hash_state must return bytes"):
        game.tick()


def test_replay_ends_with_the_last_tick_of_the_recorders_world(rig, path):
    create_pausing_game(rig, pauses=True)
    world = esper.current_world
    with start_processor(Recorder(path)):
        rig.tap(Key.ESCAPE)
        rig.tick(9)
    esper.switch_world(world)
    assert len(play_to_end(rig, start_processor(Replay(path)))) == 1


@pytest.mark.parametrize("is_recorder_in_both", [False, True])
def test_recorder_and_replay_need_not_be_in_the_same_worlds(path, is_recorder_in_both):
    def start_in_worlds(processor, is_in_both):
        for world in ["pause"] * is_in_both + [esper.current_world]:
            esper.switch_world(world)
            esper.add_processor(processor)
        return processor

    with Rig() as rig:
        live = create_pausing_game(rig, pauses=True)
        start_in_worlds(Recorder(path), is_recorder_in_both)
        for key in (Key.SPACE, Key.ESCAPE, Key.F, Key.ESCAPE, Key.SPACE):
            rig.tap(key)
            rig.tick(3)
    with Rig() as rig:
        replayed = create_pausing_game(rig, pauses=True)
        play_to_end(rig, start_in_worlds(Replay(path), not is_recorder_in_both))
    assert replayed == live


def test_keyboard_can_join_a_lobby_after_a_replayed_join(path):
    for create_processor in (Recorder, Replay):
        with Rig() as rig:
            rig.install(create_default_map())
            start_processor(Lobby())
            start_processor(create_processor(path))
            for _ in range(1 + (create_processor is Replay) * 3):
                rig.tap(Key.RETURN)
                rig.tick()
            assert rig.devices.keyboard_slots == (0,)


def test_bot_that_is_set_up_again_continues_its_recorded_hold(path):
    reads = []
    for tick_count, create_processor in ((30, Recorder), (0, Replay)):
        with Rig() as rig:
            rig.install(create_default_map())
            esper.create_entity(bot := ActionState(), Owner(None))
            bot.press(Act.FIRE)
            for _ in range(tick_count):
                rig.tick()
            start_processor(create_processor(path))
            rig.tick()
            reads.append(collect_reads(bot))
    assert reads[0] == reads[1]
