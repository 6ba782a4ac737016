"""The files that recorders and replays write or leave alone, and the names in them."""

import gc
import weakref
from enum import Enum

import esper
import pygame
import pytest

from ecs_input import (
    ActionListener,
    ActionMap,
    ControlsMenu,
    DecodeError,
    Key,
    Profiles,
    Recorder,
    Recording,
    Replay,
)
from ecs_input.testing import Rig
from tests.support.helpers import (
    Act,
    CallbackProcessor,
    create_default_map,
)
from tests.support.replays import play_to_end, start_processor


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.rec"


def test_recording_goes_on_after_pygame_quits(sdl_game, path):
    with start_processor(Recorder(path)):
        sdl_game.tick(5)
        pygame.quit()
        assert (Recording(path).ticks, Recording(path).truncated) == (5, False)
        pygame.init()
        sdl_game.tick(4)
    assert (Recording(path).ticks, Recording(path).truncated) == (9, False)


def test_closed_recorders_are_freed(game, path):
    references = []
    for _ in range(3):
        with start_processor(Recorder(path)) as recorder:
            game.tick(2)
        references.append(weakref.ref(recorder))
    del recorder
    gc.collect()
    assert [reference() for reference in references] == [None] * 3


def test_replayed_reset_changes_no_profile(rig, path, tmp_path):
    profiles = Profiles(tmp_path / "profiles", create_default_map())
    profile = profiles.create("Viewer")
    rig.install(create_default_map())
    menu = start_processor(ControlsMenu(profile))
    menu.open()
    with start_processor(Recorder(path)):
        for key in (Key.UP, Key.UP, Key.RIGHT, Key.RETURN, Key.RIGHT, Key.RETURN, Key.ESCAPE):
            profile.actions.bind(Act.JUMP, *[Key.J] * (key is Key.UP))
            rig.tap(key)
            rig.tick()
    assert (menu.is_open, profile.actions) == (False, create_default_map())
    profile.actions.bind(Act.JUMP, Key.K)
    profile.save()
    text = profile.path.read_text()
    menu.open()
    assert play_to_end(rig, start_processor(Replay(path)), lambda: menu.is_open)[-2:] == [1, 0]
    profile.save()
    assert profile.path.read_text() == text


def test_game_code_that_a_replay_drives_writes_no_file(game, path, tmp_path):
    with start_processor(Recorder(path)):
        game.tap(Key.SPACE)
        game.tick(2)
    profiles = Profiles(tmp_path / "profiles", create_default_map())
    profiles.create("Kept")

    def write_files(*_):
        profiles.delete("Kept")
        profiles.create("New")
        esper.add_processor(Recorder(tmp_path / "new.rec"))

    esper.create_entity(ActionListener[Act.JUMP](write_files))
    with pytest.warns(UserWarning, match="a replay is playing") as warnings:
        play_to_end(game, start_processor(Replay(path)))
    assert (len(warnings), profiles.names(), (tmp_path / "new.rec").exists()) == (
        3,
        ["Kept"],
        False,
    )
    profiles.create("After")
    assert profiles.names() == ["After", "Kept"]


def record_press(path, actions, key):
    with Rig() as rig:
        rig.install(actions)
        start_processor(Recorder(path))
        rig.press(key)
        rig.tick()


@pytest.mark.parametrize(
    "names", [[{"module": "play"}, {"module": "menu"}], [{"qualname": f"{n}.Action"} for n in "PM"]]
)
def test_enums_of_one_name_stay_distinct(rig, path, names):
    play, menu = (Enum("Action", "UP", **each) for each in names)
    record_press(path, ActionMap({play.UP: [Key.W], menu.UP: [Key.UP]}), Key.UP)
    rig.install(ActionMap({play.UP: [Key.W]}))
    start_processor(Replay(path))
    assert rig.tick().held_actions == {menu.UP}


def test_renamed_action_and_moved_enum_are_found(rig, path):
    record_press(path, ActionMap({Enum("Move", "HOP", module="__main__").HOP: [Key.W]}), Key.W)
    gc.collect()
    renamed = Enum("Move", [("LEAP", 1), ("HOP", 1)], module="game")
    rig.install(ActionMap({renamed.LEAP: [Key.W]}))
    start_processor(Replay(path))
    assert rig.tick().held_actions == {renamed.LEAP}


def test_enum_that_the_recording_had_cannot_stand_for_a_missing_one(rig, path):
    play = Enum("Choice", "UP", module="play")
    menu = Enum("Choice", "UP", module="menu")
    record_press(path, ActionMap({play.UP: [Key.W], menu.UP: [Key.UP]}), Key.UP)
    menu.__name__ = menu.__qualname__ = "Gone"
    rig.install(ActionMap({play.UP: [Key.W]}))
    start_processor(Replay(path))
    with pytest.raises(DecodeError, match=r"menu:Choice\.UP"):
        rig.tick()


def test_recorder_beside_a_replay_replaces_no_file_but_can_write_a_new_one(game, path, tmp_path):
    with start_processor(Recorder(path)):
        game.press(Key.SPACE)
        game.tick(5)
    data = path.read_bytes()
    start_processor(Recorder(path))
    with pytest.warns(UserWarning, match="a replay is playing"):
        play_to_end(game, start_processor(replay := Replay(path)))
    replay.close()
    with start_processor(Recorder(tmp_path / "copy.rec")):
        play_to_end(game, start_processor(Replay(path)))
    assert path.read_bytes() == data
    assert list(Recording(tmp_path / "copy.rec").frames()) == list(Recording(path).frames())


def test_recorder_that_is_created_in_a_replays_last_tick_records(game, path):
    def record_when_finished():
        if replay.finished and not esper.get_processor(Recorder):
            esper.add_processor(Recorder(path), priority=-5)

    with start_processor(Recorder(path)):
        game.tick(2)
    replay = start_processor(Replay(path))
    start_processor(CallbackProcessor(record_when_finished))
    game.tick(2 + 7)
    game.platform.close()
    assert Recording(path).ticks == 7
