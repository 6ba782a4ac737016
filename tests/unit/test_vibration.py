import esper
import pytest

from ecs_input import (
    ANY,
    MotorLevels,
    Owner,
    PlaybackMode,
    VibrationFrame,
    VibrationPattern,
    VibrationPlayer,
    sample_vibration,
)
from tests.support.helpers import create_default_map, run_python

OFF = MotorLevels()
SOFT = MotorLevels(low=100)
HARD = MotorLevels(low=255, high=10)
PATTERN = VibrationPattern(
    [VibrationFrame(SOFT, 2 / 60, "rise"), VibrationFrame(HARD, 0.001, "peak")]
)


@pytest.mark.parametrize(
    ("value", "error"), [(0.5, TypeError), (True, TypeError), (256, ValueError), (-1, ValueError)]
)
def test_level_is_a_byte(value, error):
    with pytest.raises(error, match="0 to 255"):
        MotorLevels(high=value)


@pytest.mark.parametrize("value", [0, -1, float("nan")])
def test_frame_needs_a_duration(value):
    with pytest.raises(ValueError, match="above 0"):
        VibrationFrame(SOFT, value)


@pytest.mark.parametrize(
    ("mode", "length"),
    [
        (PlaybackMode.single(), 3),
        (PlaybackMode.loop_n_times(2), 6),
        (PlaybackMode.play_for_duration(4 / 60), 4),
        (PlaybackMode.loop_indefinitely(), 9),
    ],
)
def test_playback_mode_sets_the_length(mode, length):
    samples = [tuple(sample_vibration(PATTERN, tick, 60, mode)) for tick in range(9)]
    playing = [(levels, False) for levels in [SOFT, SOFT, HARD] * 3]
    assert samples == playing[:length] + [(OFF, True)] * (9 - length)


def test_player_seeks_pauses_restarts_and_stops():
    player = VibrationPlayer(PATTERN)
    player.seek("peak")
    assert player.levels == HARD
    player.pause()
    player.advance(5)
    assert (player.levels, player.finished) == (OFF, False)
    player.play()
    player.advance()
    assert (player.levels, player.finished) == (OFF, True)
    player.restart()
    assert player.levels == SOFT
    player.stop()
    assert player.levels == OFF
    with pytest.raises(ValueError, match="did you mean 'peak'"):
        player.seek("peek")


@pytest.mark.parametrize("rate", [30, 60, 240, None])
def test_every_frame_of_a_component_is_played(rig, rate):
    rig.install(create_default_map(), tick_rate=rate)
    pad = rig.connect()
    player = VibrationPlayer(PATTERN)
    esper.create_entity(player)
    while not player.finished:
        rig.tick()
    rig.tick()
    assert rig.rumbles[pad] == [SOFT, HARD, OFF]


def test_slot_gets_the_maximum_and_only_changes(game):
    pad, other = game.connect(), game.connect()
    game.devices.assign_gamepad(other, 1)
    esper.create_entity(SOFT)
    esper.create_entity(MotorLevels(trigger_left=5), Owner(ANY))
    esper.create_entity(HARD, Owner(None))
    game.platform.gamepad().vibration(MotorLevels(low=50, high=7))
    game.platform.gamepad(3).vibration(HARD)
    game.tick(9)
    esper.clear_database()
    game.tick(2)
    assert game.rumbles[pad] == [MotorLevels(100, 7, 5), MotorLevels(100, 0, 5), OFF]
    assert game.rumbles[other] == [MotorLevels(trigger_left=5), OFF]


@pytest.mark.parametrize(
    "stop",
    [
        lambda game: game.devices.focus(False),
        lambda game: game.devices.assign_gamepad(0, 1),
        lambda game: game.platform.close(),
    ],
)
def test_rumble_stops_at_once(game, stop):
    pad = game.connect()
    esper.create_entity(SOFT)
    game.tick()
    stop(game)
    assert game.rumbles[pad] == [SOFT, OFF]
    game.tick()
    assert game.rumbles[pad] == [SOFT, OFF]


def test_rumble_stops_when_ticks_do(game, monkeypatch):
    pad = game.connect()
    esper.create_entity(SOFT)
    game.tick()
    monkeypatch.setattr("ecs_input.devices.output_controller.RUMBLE_TIMEOUT", -1)
    game.platform.pump()
    assert game.rumbles[pad] == [SOFT, OFF]


def test_unhandled_exception_stops_the_motors():
    result = run_python(
        "-c",
        "import esper; from ecs_input import *; install(ActionMap(), headless=True)\n"
        "resource(Devices).connect(ControllerType.XBOX, rumble=lambda levels: print(levels.low))\n"
        "esper.create_entity(MotorLevels(9)); esper.process(); 1 / 0",
        check=False,
    )
    assert result.stdout.split() == ["9", "0"]
