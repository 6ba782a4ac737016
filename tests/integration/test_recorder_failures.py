"""Recordings outlast abandoned recorders, a full disk and unusual names."""

import gc
import io
import warnings
import weakref
from enum import Enum, Flag, IntFlag
from itertools import count

import esper
import pygame
import pytest

import ecs_input
from ecs_input import (
    ActionListener,
    ActionMap,
    Key,
    Profiles,
    Recorder,
    Recording,
    Replay,
    UserProfile,
)
from ecs_input.systems import replay as replay_module
from tests.support.file_limits import limit_file_size
from tests.support.helpers import Act, create_default_map
from tests.support.replays import play_to_end, start_processor


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.rec"


def play_ticks(game, tick_count):
    for _ in range(tick_count):
        game.tap(Key.SPACE)
        game.tick()


def describe_recording(path):
    recording = Recording(path)
    return len(list(recording.frames())), recording.truncated


def count_open_files(path):
    files = (each for each in gc.get_objects() if type(each) is io.FileIO)
    return sum(not each.closed and str(each.name) == str(path) for each in files)


def remove_recorder(game):
    esper.remove_processor(Recorder)


def remove_recorder_and_leave(game):
    platform = game.platform
    esper.remove_processor(Recorder)
    esper.switch_world("next")
    ecs_input.add_processors(platform)


def delete_world(game):
    platform, world = game.platform, esper.current_world
    esper.switch_world("next")
    ecs_input.add_processors(platform)
    esper.delete_world(world)


def abandon_platform(game):
    esper.switch_world("next")
    game.install(create_default_map())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tick_counts", [(200, 500), (500, 200), (30, 30)])
@pytest.mark.parametrize(
    "abandon", [remove_recorder, remove_recorder_and_leave, delete_world, abandon_platform]
)
def test_abandoned_recorder_leaves_its_replacement_alone(game, path, abandon, tick_counts):
    first = start_processor(Recorder(path))
    play_ticks(game, tick_counts[0])
    abandon(game)
    start_processor(Recorder(path))
    play_ticks(game, tick_counts[1])
    first.close()
    game.platform.close()
    assert describe_recording(path) == (tick_counts[1], False)


@pytest.mark.parametrize("abandon", [remove_recorder, remove_recorder_and_leave, delete_world])
def test_removed_recorder_finishes_its_file_and_is_freed(game, path, abandon):
    reference = weakref.ref(start_processor(Recorder(path)))
    play_ticks(game, 70)
    assert count_open_files(path) == 1
    abandon(game)
    game.tick()
    assert (describe_recording(path), count_open_files(path)) == ((70, False), 0)
    gc.collect()
    assert reference() is None


def test_removed_recorder_replays_at_once_and_can_be_added_again(game, path):
    recorder = start_processor(Recorder(path))
    play_ticks(game, 70)
    esper.remove_processor(Recorder)
    assert Replay(path).recording.ticks == 70
    game.tick(3)
    with start_processor(recorder):
        play_ticks(game, 5)
    assert describe_recording(path) == (75, False)


def test_recorder_whose_file_is_taken_stops_with_a_warning(game, path):
    platform, first = game.platform, start_processor(Recorder(path))
    play_ticks(game, 10)
    esper.switch_world("next")
    ecs_input.add_processors(platform)
    start_processor(Recorder(path))
    with pytest.warns(UserWarning, match="Another recording has replaced") as caught:
        play_ticks(game, 200)
    platform.close()
    assert (len(caught), type(first.error)) == (1, FileExistsError)
    assert describe_recording(path) == (200, False)


def test_removed_replay_is_freed_and_can_be_added_again(game, path):
    with start_processor(Recorder(path)):
        play_ticks(game, 10)
    replay = start_processor(Replay(path))
    game.tick(4)
    esper.remove_processor(Replay)
    assert not game.tick(2).just_pressed(Act.JUMP)
    assert not game.platform._runtime.observers
    reads = play_to_end(game, start_processor(replay), lambda: game.state.presses(Act.JUMP))
    assert reads == [1] * 6


@pytest.mark.parametrize("size", [700, 1001, 1500])
@pytest.mark.parametrize("has_space_returned", [False, True])
def test_full_disk_stops_only_the_recording(game, path, size, has_space_returned):
    recorder, first_tick = start_processor(Recorder(path)), game.state.tick
    game.tick()
    with warnings.catch_warnings(record=True, action="always") as caught:
        with limit_file_size(path.stat().st_size + size):
            while recorder.error is None:
                recorded_count = game.state.tick - first_tick
                play_ticks(game, 1)
            play_ticks(game, 200)
            if not has_space_returned:
                recorder.close()
        play_ticks(game, 100)
        recorder.close()
    assert ["has stopped" in str(each.message) for each in caught] == [True]
    assert game.state.tick == first_tick + recorded_count + 301
    tick_count, is_truncated = describe_recording(path)
    assert (recorded_count - tick_count, is_truncated) in [
        (lost_count, True) for lost_count in ([0] if has_space_returned else [60, 61])
    ]


def test_disk_that_is_full_from_the_start_or_at_the_end_only_warns(game, path):
    with (
        pytest.warns(UserWarning, match="has stopped"),
        limit_file_size(0),
        start_processor(Recorder(path)) as recorder,
    ):
        play_ticks(game, 100)
    assert isinstance(recorder.error, OSError)
    recorder = start_processor(Recorder(path))
    play_ticks(game, 70)
    with pytest.warns(UserWarning, match="has stopped"), limit_file_size(path.stat().st_size):
        game.platform.close()
    assert describe_recording(path)[0] >= 60


def test_wrong_path_raises_at_once(tmp_path):
    with pytest.raises(FileNotFoundError):
        Recorder(tmp_path / "missing" / "match.rec")


Bits = Flag("Bits", "A B")
OpenBits = IntFlag("OpenBits", "A B")
UNUSUAL_NAMES = ["ui.accept", "a.b.c", "left|right", "a:b", "two words", "1", ".", "ä"]
NAMED_ACTIONS = [
    *Enum("Unusual", [(name, index) for index, name in enumerate(UNUSUAL_NAMES)]),
    Enum("game.Dotted", ["x.y"])["x.y"],
]


@pytest.mark.parametrize(
    "action",
    [
        *NAMED_ACTIONS,
        *Enum("Surrogate", ["\udc80"]),
        *(Bits.A | Bits.B, Bits(0), OpenBits(8), OpenBits(9), 2**70, -(2**70), -1),
    ],
    ids=ascii,
)
def test_whatever_action_records_replays(rig, path, action):
    rig.install(ActionMap([(action, [Key.W])]))
    with start_processor(Recorder(path)):
        rig.tap(Key.W)
        rig.tick()
    assert play_to_end(rig, start_processor(Replay(path)), lambda: rig.state.presses(action)) == [1]


@pytest.mark.parametrize("has_default", [False, True])
@pytest.mark.parametrize("action", NAMED_ACTIONS, ids=ascii)
def test_action_of_any_name_is_saved_in_a_profile(tmp_path, action, has_default):
    defaults = ActionMap({action: [Key.W]} if has_default else {})
    profile = UserProfile(defaults)
    profile.actions.bind(action, Key.Q)
    profile.save(tmp_path / "p.toml")
    assert UserProfile.load(profile.path, defaults).actions == profile.actions


@pytest.fixture
def profiles(tmp_path):
    return Profiles(tmp_path / "profiles", create_default_map())


def start_replay(game, path):
    with start_processor(Recorder(path)):
        play_ticks(game, 10)
    replay = start_processor(Replay(path))
    game.tick(2)
    return replay


def leave_for_world_of_same_platform(game, monkeypatch):
    platform = game.platform
    esper.switch_world("menu")
    ecs_input.add_processors(platform)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "stop_playing",
    [
        lambda game, monkeypatch: abandon_platform(game),
        lambda game, monkeypatch: esper.switch_world("empty"),
        lambda game, monkeypatch: esper.remove_processor(Replay),
        lambda game, monkeypatch: pygame.quit(),
        lambda game, monkeypatch: monkeypatch.setattr(
            replay_module, "monotonic", count(replay_module.monotonic() + 1.1).__next__
        ),
        leave_for_world_of_same_platform,
    ],
)
def test_replay_that_is_not_playing_blocks_no_save(
    sdl_game, path, profiles, monkeypatch, stop_playing
):
    replay = start_replay(sdl_game, path)
    stop_playing(sdl_game, monkeypatch)
    profiles.create("Ann")
    assert (profiles.names(), replay.finished) == (["Ann"], False)


def test_profile_that_is_created_during_a_replay_saves_after_it(game, path, profiles):
    with start_replay(game, path), pytest.warns(UserWarning, match="a replay is playing"):
        profile = profiles.load_or_create("Ann")
    assert profiles.names() == []
    profile.actions.bind(Act.JUMP, Key.J)
    profile.save()
    assert profiles.load("Ann").actions == profile.actions


def test_last_replayed_tick_of_run_tick_blocks_a_save(game, path, profiles):
    start_replay(game, path)
    game.tick(7)
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: profiles.create("Ann")))
    with pytest.warns(UserWarning, match="a replay is playing"):
        game.platform.run_tick()
    assert profiles.names() == []
