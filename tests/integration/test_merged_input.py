"""Slots, entities and ANY merge input alike, and markers reach only gestures."""

import dataclasses
from enum import Enum
from random import Random
from typing import NamedTuple

import attrs
import esper
import pytest

from ecs_input import (
    ANY,
    ActionState,
    DecodeError,
    EdgeKind,
    FixedStep,
    Frame,
    FrameCodec,
    Gesture,
    GestureResult,
    Hold,
    InputSample,
    Key,
    Lobby,
    MotionCommand,
    MultiTap,
    Owner,
    PadButton,
    Recorder,
    Recording,
    Replay,
    Tap,
    Toggle,
    resource,
)
from ecs_input.testing import Rig
from tests.integration.test_formats import rewrite_blocks
from tests.support.helpers import Act, EventLog, create_default_map
from tests.support.replays import play_to_end, start_processor

CODEC = FrameCodec(Act)


def test_peer_with_no_gestures_sees_no_markers(rig):
    gestures = {Act.SAVE: MotionCommand(Act.MOVE, "236", Act.FIRE), Act.DASH: Toggle(Act.JUMP)}
    rig.install(create_default_map(), gestures=gestures)
    frames = []
    for key in (Key.S, Key.D):
        rig.press(key)
        resource(InputSample).player(0).release(Act.DASH)
        frames.append(rig.tick().frame())
    assert [CODEC.decode(CODEC.encode(frame)) for frame in frames] == frames
    with Rig() as peer:
        peer.install(create_default_map())
        (log := EventLog()).create_entity()
        for frame in frames:
            resource(InputSample).player(0).apply(CODEC.decode(CODEC.encode(frame)))
            state = peer.tick()
        assert (log.take_phases(), state.releases(Act.MOVE)) == (["press"], 0)


def test_release_of_a_toggle_that_is_off_leaves_nothing(rig):
    rig.install(create_default_map(), gestures={Act.DASH: Toggle(Act.JUMP)})
    esper.create_entity(hero := ActionState())
    rig.tick(2)
    resource(InputSample).player(0).release(Act.DASH)
    assert rig.tick(100).frame() == Frame()
    hero.press(Act.JUMP)
    rig.tick(2)
    assert hero.is_held(Act.DASH)


@pytest.mark.parametrize("is_reset_last", [False, True])
def test_entity_keeps_the_order_of_a_press_and_a_reset(rig, is_reset_last):
    rig.install(create_default_map(), gestures={Act.DASH: Toggle(Act.JUMP)})
    esper.create_entity(bot := ActionState(), Owner(None))
    esper.create_entity(copy := ActionState(), Owner(None))
    rig.tick()
    calls = [lambda: bot.release(Act.DASH), lambda: bot.press(Act.JUMP)]
    for call in calls[:: -1 if is_reset_last else 1]:
        call()
    rig.tick()
    copy.apply(CODEC.decode(CODEC.encode(bot.frame())))
    rig.tick()
    assert [bot.is_held(Act.DASH), copy.is_held(Act.DASH)] == [not is_reset_last] * 2


def test_slot_entity_and_any_add_code_alike(game):
    esper.create_entity(hero := ActionState())
    game.press(Key.D, Key.RIGHT)
    hero.set_vector(Act.MOVE, (-0.75, 0))
    resource(InputSample).player(1).set_vector(Act.MOVE, (-0.75, 0))
    values = [game.tick().player(ANY).axis(Act.MOVE), hero.axis(Act.MOVE)]
    resource(InputSample).player(0).set_vector(Act.MOVE, (-0.75, 0))
    assert [*values, game.tick().axis(Act.MOVE)] == [0.25] * 3


@pytest.mark.parametrize("is_entity", [False, True])
def test_keys_event_includes_a_small_vector_from_code(game, is_entity):
    (log := EventLog()).create_entity(Act.MOVE, hero := ActionState())
    (hero if is_entity else resource(InputSample).player(0)).set_vector(Act.MOVE, (0, 0.25))
    game.tick()
    game.press(Key.D)
    game.tick()
    assert [event.vector for _, event in log] == [(1, 0.25)]


@pytest.mark.parametrize("seed", range(30))
def test_presses_of_any_do_not_depend_on_its_first_read(seed):
    def read_any(first_tick):
        random = Random(seed)
        with Rig() as rig:
            rig.install(create_default_map())
            for tick in range(12):
                if tick == first_tick:
                    rig.state.player(ANY)
                for _ in range(random.randint(0, 2)):
                    sample = resource(InputSample).player(random.randrange(3) * (tick > seed % 5))
                    random.choice([sample.press, sample.press, sample.release])(Act.JUMP)
                rig.tick()
            reader = rig.state.player(ANY)
            return reader.held_for(Act.JUMP), reader.presses(Act.JUMP), reader.take_press(Act.JUMP)

    assert read_any(0) == read_any(None)


@pytest.mark.parametrize("stall", [0.15, 0.25, 3])
def test_catch_up_ticks_lose_no_tap_for_anyone(rig, tmp_path, stall):
    gestures = {
        Act.DASH: Tap(Act.FIRE, 0.1),
        Act.CHARGE: Hold(Act.FIRE, 0.12),
        Act.SAVE: MultiTap(Act.FIRE),
    }
    rig.install(create_default_map(), gestures=gestures)
    (log := EventLog()).create_entity()
    step, frames = FixedStep(60), []
    with start_processor(Recorder(tmp_path / "r")):
        for call, seconds in ((rig.press, stall), (rig.release, 0.02), (rig.tap, 0.02)):
            call(Key.F)
            frames += [rig.tick().frame() for _ in range(step.advance(seconds))]

    def take_presses():
        presses = [event.action for _, event in log if event.phase.name == "PRESSED"]
        log.clear()
        return presses

    expected = [Act.FIRE, Act.DASH, Act.FIRE, Act.DASH, Act.SAVE]
    assert sorted(take_presses(), key=expected.index) == sorted(expected, key=expected.index)
    for source in (frames, Recording(tmp_path / "r").frames()):
        rig.tick(60)
        for frame in source:
            resource(InputSample).player(0).apply(CODEC.decode(CODEC.encode(frame)))
            rig.tick()
        assert take_presses().count(Act.DASH) == 2


def test_exception_in_on_join_loses_no_other_join(game):
    def join(slot):
        slots.append(slot)
        if slot == 0:
            raise RuntimeError("a mistake in the game")

    slots = []
    esper.add_processor(lobby := Lobby(on_join=join))
    for pad in (game.connect(), game.connect()):
        game.tap(PadButton.START, pad=pad)
    with pytest.raises(RuntimeError):
        game.tick()
    game.tick()
    assert slots == lobby.joined == [0, 1]


class First:
    class Stage(Enum):
        ARMED = 1

    class State(NamedTuple):
        count: int


class Second:
    class Stage(Enum):
        ARMED = 1

    class State(NamedTuple):
        count: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class KeywordState:
    count: int
    doubled: int = dataclasses.field(init=False, default=0)


@attrs.frozen(cache_hash=True)
class ConvertedState:
    _count: int = attrs.field(converter=lambda count: count + 1)


class Remembering(Gesture):
    """Pulses at a release, if its state is still exactly the one from the press."""

    source_actions = (Act.FIRE,)
    state_types = (First.State, Second.State, KeywordState, ConvertedState)

    def __init__(self, state):
        self.expected = state

    def handle_edge(self, state, edge, context):
        if edge.kind is EdgeKind.PRESS:
            return GestureResult((self.expected, 1 / edge.vector.length()))
        value, _ = state or (None, None)
        is_same = (value, type(value), hash(value)) == (
            self.expected,
            type(self.expected),
            hash(self.expected),
        )
        return GestureResult(None, (EdgeKind.PRESS, EdgeKind.RELEASE) * is_same)


def record_release(rig, path, state):
    rig.install(create_default_map(), gestures={Act.DASH: Remembering(state)})
    rig.press(Key.F)
    rig.tick()
    with start_processor(Recorder(path)):
        rig.tick()
        rig.release(Key.F)
        assert rig.tick().just_pressed(Act.DASH)


@pytest.mark.parametrize(
    "state",
    [
        *(First.Stage.ARMED, Second.Stage.ARMED, First.State(1), Second.State(1)),
        *(KeywordState(count=1), ConvertedState(1)),
    ],
    ids=range(6),
)
def test_any_gesture_state_that_records_replays(rig, tmp_path, state):
    record_release(rig, path := tmp_path / "r", state)
    esper.create_entity(ghost := ActionState(), Owner(None))
    ghost.play(Recording(path).frames())
    replay = start_processor(Replay(path))
    reads = play_to_end(rig, replay, lambda: [r.presses(Act.DASH) for r in (rig.state, ghost)])
    assert reads == [[0, 0], [1, 1]]


@pytest.mark.parametrize("packed_state", [7, [1, "Missing"], [2, "m", "Stage", "GONE"], [9], {}])
@pytest.mark.parametrize("is_ghost", [False, True])
def test_corrupt_gesture_state_is_a_decode_error(rig, tmp_path, packed_state, is_ghost):
    def replace_state(contents):
        (gesture,) = contents[1][0][-1]["start"]["slots"][0]["gestures"].values()
        gesture[1] = packed_state

    record_release(rig, tmp_path / "r", 1)
    path = rewrite_blocks(tmp_path / "r", tmp_path / "corrupt", replace_state)
    esper.create_entity(ghost := ActionState(), Owner(None))
    ghost.play(Recording(path).frames()) if is_ghost else start_processor(Replay(path))
    with pytest.raises(DecodeError, match="corrupt"):
        rig.tick(2)
