"""A ``VirtualCursor`` integrates its action's vector, with or without rollbacks between ticks."""

from contextlib import closing
from random import Random

import pytest

from ecs_input import ANY, PadStick, VirtualCursor
from tests.model.commands import PUSHES
from tests.model.game import SCREEN_SIZE, Game
from tests.model.rows import Layer, ModelAction, Row
from tests.model.scripts import SEEDS

_SPEED = 500
#: The mouse is on slot 0.
_SLOTS = (0, 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_virtual_cursor_matches_the_reference(seed):
    random, (width, height) = Random(seed), SCREEN_SIZE
    expected = [complex(width, height) / 2 for _ in _SLOTS]
    with closing(Game()) as game:
        game.set_actions(Layer("base", (Row(ModelAction.A, PadStick.LEFT),)), ANY)
        for slot in _SLOTS:
            game.connect(slot)
            game.assign_pad(slot, slot)
            game.create_entity(slot, slot, True)
            game.set_virtual_cursor(slot, VirtualCursor(ModelAction.A, _SPEED))
        game.tick()
        for _ in range(200):
            snapshot, cursors = game.state.snapshot(), [game.state.player(n).cursor for n in _SLOTS]
            if random.random() < 0.3:
                game.move_stick(random.choice(_SLOTS), PadStick.LEFT, *random.choices(PUSHES, k=2))
            if random.random() < 0.05:
                mouse = random.randrange(width), random.randrange(height)
                game.devices.mouse_motion(mouse, (6, 0))
                expected[0] = complex(*mouse)
            game.tick(random.choice((None, 0.001, 0.1)))
            for slot in _SLOTS:
                reader = game.game_entities[0, slot].state
                position = (
                    expected[slot]
                    + complex(*reader.direction(ModelAction.A)) * _SPEED * game.state.dt
                )
                expected[slot] = complex(
                    min(max(position.real, 0), width - 1), min(max(position.imag, 0), height - 1)
                )
                assert tuple(reader.cursor) == pytest.approx(
                    (expected[slot].real, expected[slot].imag), abs=0.501
                )
                assert reader.cursor == game.state.player(slot).cursor
                assert reader.cursor_delta == reader.cursor - cursors[slot]
            if random.random() < 0.3:
                resimulate_tick(game, snapshot)


def resimulate_tick(game, snapshot):
    frames = [game.state.player(slot).frame() for slot in _SLOTS]
    game.state.restore(snapshot)
    with game.platform.resimulate():
        for slot, frame in enumerate(frames):
            game.sample.player(slot).apply(frame)
        game.tick()
    assert [game.state.player(slot).frame() for slot in _SLOTS] == frames
