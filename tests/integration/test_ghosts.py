"""A ghost's gestures match those of the player that was recorded."""

import pickle
from itertools import product

import esper
import pytest

from ecs_input import (
    ANY,
    ActionState,
    Key,
    Owner,
    Recorder,
    Recording,
    Repeat,
    Smooth,
    add_processors,
)
from ecs_input.testing import Rig
from tests.support.helpers import Act, EventLog, create_default_map

GESTURES = {Act.AIM: Smooth(Act.MOVE, 0.5, 0.1), Act.CHARGE: Repeat(Act.MOVE, 0.2, 0.1)}


def read_gestures(rig, reader):
    rig.tick()
    return reader.axis(Act.AIM), reader.presses(Act.CHARGE), reader.is_held(Act.MOVE)


def record_lap(path, reader_kind, pause):
    """Record from the middle of a hold, and return what the player read."""
    with Rig() as rig:
        platform = rig.install(create_default_map(), tick_rate=50, gestures=GESTURES)
        world = esper.current_world
        esper.switch_world("pause")
        add_processors(platform)
        esper.switch_world(world)
        reader = rig.state if reader_kind == "slot" else ActionState()
        if reader_kind in ("entity", "any"):
            esper.create_entity(reader, Owner(ANY if reader_kind == "any" else 0))
        rig.press(Key.D)
        rig.tick(7)
        if reader_kind == "new entity":
            esper.create_entity(reader)
        with Recorder(path) as recorder:
            esper.add_processor(recorder)
            reads = [read_gestures(rig, reader) for _ in range(10)]
            if pause:
                esper.switch_world("pause")
                (rig.release if pause == "released" else rig.press)(Key.D)
                rig.tick(20)
                esper.switch_world(world)
                rig.press(Key.D)
            reads += [read_gestures(rig, reader) for _ in range(20)]
            rig.release(Key.D)
            rig.press(Key.D)
            return reads + [read_gestures(rig, reader) for _ in range(3)]


@pytest.mark.parametrize(
    ("reader_kind", "pause"),
    [("slot", None), *product(("entity", "new entity", "any"), (None, "released", "held"))],
)
def test_ghost_continues_the_recorded_gestures_on_every_lap(rig, tmp_path, reader_kind, pause):
    expected = record_lap(path := tmp_path / "lap.rec", reader_kind, pause)
    rig.install(create_default_map(), tick_rate=50, gestures=GESTURES)
    (ghost := ActionState()).play(Recording(path).frames(0))
    ghost = pickle.loads(pickle.dumps(ghost))
    (log := EventLog()).create_entity(Act.MOVE, ghost, Owner(None))
    for _ in range(2):
        assert [read_gestures(rig, ghost) for _ in expected] == expected
        ghost.play(Recording(path).frames(0))
    phases = log.take_phases()
    assert set(phases[::2]) == {"press"}
    assert "press" not in phases[1::2]


def test_ghost_omits_what_code_held_on_the_recorded_entity(game, tmp_path):
    esper.create_entity(driven := ActionState())
    driven.press(Act.JUMP)
    game.tick()
    with Recorder(tmp_path / "lap.rec") as recorder:
        esper.add_processor(recorder)
        game.tick(3)
    (log := EventLog()).create_entity(Act.JUMP, ghost := ActionState(), Owner(None))
    ghost.play(Recording(tmp_path / "lap.rec").frames(0))
    game.tick(3)
    assert log == []
