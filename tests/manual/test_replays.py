"""The input and checks for the page on replays."""

import esper
import pygame
import pytest

from ecs_input import ActionState, Key, Recorder


def test_match_is_replayed_and_a_ghost_follows_it(run_example, rig):
    game = run_example("replays", "Recording").run_section("Ghosts")
    rig.tap(Key.SPACE)
    rig.tick(5)
    game.end_match()
    ghost = esper.component_for_entity(game.add_ghost(), ActionState)
    assert (rig.tick().just_pressed(game.Act.JUMP), ghost.just_pressed(game.Act.JUMP)) == (0, 1)
    replay = game.watch_match()
    assert rig.tick().just_pressed(game.Act.JUMP)
    rig.tick(4)
    assert replay.finished


def test_desync_is_found(run_example, rig):
    game = run_example("replays", "Finding a desync")
    game.start_recording()
    rig.tick()
    esper.get_processor(Recorder).close()
    esper.create_entity(pygame.FRect(0, 0, 1, 1))
    game.start_replay()
    with pytest.warns(UserWarning, match="differs"):
        rig.tick()


def test_packet_drives_the_second_slot(run_example, rig):
    game = run_example("replays", "Frames")
    rig.press(Key.SPACE, Key.F)
    rig.tick()
    game.receive_packet(game.create_packet())
    assert set(rig.tick().player(1).held_actions) == {game.Act.JUMP}


def test_guess_is_corrected(run_example, rig):
    game = run_example("replays", "Rollback")
    rig.press(Key.SPACE)
    frames = [rig.tick().frame() for _ in range(3)]
    game.correct_guess(frames, frames)
    assert (game.state.tick, game.state.player(1).is_held(game.Act.JUMP)) == (3, True)
