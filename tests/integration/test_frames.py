import pickle
from enum import Enum
from math import cos, sin
from random import Random

import esper
import msgpack
import pytest

from ecs_input import (
    ANY,
    ActionMap,
    ActionState,
    AnalogResponse,
    DeadZone,
    DecodeError,
    Frame,
    FrameCodec,
    InputSample,
    Key,
    MotorLevels,
    MouseAxis,
    MouseButton,
    Owner,
    PadAxis,
    PadButton,
    PadStick,
    StickResponse,
    Vec2,
    resource,
    with_rate,
)
from ecs_input.controls.actions import get_action_id
from ecs_input.serialization.frame_codec import _compute_checksum
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    UP,
    Act,
    EventLog,
    assert_finite,
    collect_reads,
    create_default_map,
    get_edges,
    run_python,
)
from tests.support.random_input import send_random_input

CODEC = FrameCodec(Act)


def create_random_frames(game, count):
    random = Random(1)
    return [(send_random_input(game, random), game.tick().frame())[1] for _ in range(count)]


def apply_frame(frame, slot=0):
    resource(InputSample).player(slot).apply(frame)


def test_frames_go_to_bytes_and_read_the_same_elsewhere(game):
    random, reads, frames = Random(0), [], []
    for _ in range(300):
        send_random_input(game, random)
        reads.append(collect_reads(game.tick()))
        frames.append(CODEC.decode(CODEC.encode(game.state.frame())))
        assert frames[-1] == game.state.frame() == pickle.loads(pickle.dumps(frames[-1]))
        assert hash(frames[-1]) == hash(game.state.frame())
    esper.create_entity(ghost := ActionState(), Owner(None))
    for frame, expected in zip(frames, reads, strict=True):
        apply_frame(frame, 2)
        ghost.apply(frame)
        assert collect_reads(game.tick().player(2)) == collect_reads(ghost) == expected


def test_applied_frame_replaces_live_input_for_one_tick(game):
    game.press(Key.SPACE)
    apply_frame(Frame())
    assert get_edges(game.tick(), Act.JUMP) == UP
    assert get_edges(game.tick(), Act.JUMP) == PRESSED


def test_skipped_and_repeated_frames_read_exactly_and_still_alternate(game):
    frames, log = create_random_frames(game, 200), EventLog()
    log.create_entity(Act.JUMP, Owner(1))
    random = Random(2)
    for frame in random.choices(frames, k=300):
        apply_frame(frame, 1)
        state = game.tick().player(1)
        assert state.frame() == frame
        assert state.presses(Act.JUMP) == sum(
            edge.action is Act.JUMP and edge.kind.name == "PRESS" for edge in frame._edges
        )
    game.tick()
    received = [word == "press" for word in log.take_phases()]
    assert received == [True, False] * max(10, len(received) // 2)


def test_only_and_steady(game):
    game.press(Key.SPACE, Key.D)
    frame = game.tick().frame()
    assert frame.steady() == game.tick().frame() != frame
    apply_frame(frame.only(Act.MOVE), 1)
    state = game.tick().player(1)
    assert (state.held_actions, state.axis(Act.JUMP), state.axis(Act.MOVE)) == ({Act.MOVE}, 0, 1)
    with pytest.raises(ValueError, match=r"Act\.JUMP is not one of this codec's"):
        FrameCodec(Act.MOVE).encode(frame)


def test_idle_tick_is_four_bytes_even_with_a_parked_pointer(game):
    assert len(CODEC.encode(game.state.frame())) == 4
    game.devices.mouse_motion((3839, 2159), (1, 1))
    frame = game.tick(2).frame()
    assert (len(CODEC.encode(frame)), CODEC.decode(CODEC.encode(frame))) == (4, frame)


@pytest.mark.parametrize("dead_zone", [0.15, 0.23])
def test_busy_twin_stick_tick_fits_64_bytes(sdl_game, dead_zone):
    stick = StickResponse(DeadZone(dead_zone))
    sdl_game.bindings.set_response(AnalogResponse(stick, stick))
    pad = sdl_game.plug()
    sdl_game.tick()
    for tick in range(200):
        reach = 0.8 + 0.19 * sin(tick)
        for axis, value in enumerate([cos(tick / 9), sin(tick / 9), cos(tick / 5), sin(tick / 5)]):
            pad.axis(axis, value * reach)
        pad.axis(PadAxis.TRIGGER_R, abs(sin(tick / 7)))
        (pad.press if tick % 2 else pad.release)(PadButton.FACE_SOUTH)
        frame = sdl_game.tick().frame()
        assert CODEC.decode(data := CODEC.encode(frame)) == frame
        assert len(data) <= 64 or tick == 0


def test_busy_keyboard_and_mouse_tick_fits_64_bytes(game):
    game.devices.mouse_motion((1200, 700), (30, -20))
    game.press(Key.W, Key.D, MouseButton.LEFT, Key.SPACE)
    assert len(CODEC.encode(game.tick().frame())) <= 64


def test_bytes_depend_on_neither_process_nor_order(rig):
    rig.install(ActionMap(reversed(create_default_map().rows())))
    rig.press(Key.SPACE, Key.D, Key.F)
    data = FrameCodec(*reversed(Act)).encode(rig.tick().frame())
    assert (
        data.hex() == "61942c8196930304059f04010903c005020903c003030903c096030304030503909090738d"
    )
    other = run_python(
        "-c",
        "from tests.support.helpers import *; from ecs_input import *\n"
        "from ecs_input.testing import Rig\n"
        "rig = Rig(); rig.install(create_default_map()); rig.press(Key.SPACE, Key.D, Key.F)\n"
        "print(FrameCodec(Act).encode(rig.tick().frame()).hex())",
        PYTHONHASHSEED="7",
    )
    assert other.stdout.strip() == data.hex()
    for sent in (data, CODEC.encode(Frame())):
        with pytest.raises(DecodeError, match="different actions"):
            FrameCodec(Enum("Act", "JUMP MOVE")).decode(sent)


def test_newer_version_nan_and_excess_are_refused(game):
    move = get_action_id(Act.MOVE)
    with pytest.raises(DecodeError, match="NaN"):
        CODEC.decode(CODEC.encode(Frame(values={move: Vec2(float("nan"), 0.5)})))
    with pytest.raises(DecodeError, match="upgrade"):
        CODEC.decode(b"\x80abc")
    with pytest.raises(DecodeError, match="262144"):
        CODEC.decode(bytes(10**6))


def test_fuzzed_bytes_decode_or_raise_one_error(game):
    random, decoded = Random(3), 0
    samples = [
        data for frame in create_random_frames(game, 60) if len(data := CODEC.encode(frame)) > 4
    ]
    invalid_value = [
        None,
        -1,
        2**40,
        1e300,
        float("nan"),
        "x",
        b"",
        [],
        [[]],
        {"a": 1},
        True,
        0.5,
        3,
    ]
    for _ in range(4000):
        data = bytearray(random.choice(samples))
        if random.random() < 0.5:
            data[random.randrange(len(data))] ^= 1 << random.randrange(8)
            with pytest.raises(DecodeError):
                CODEC.decode(data)
            data = data[: random.randrange(5, len(data) - 1)]
        else:
            body = msgpack.unpackb(data[4:-2])
            part = random.choice([body, *filter(None, body)])
            part[random.randrange(len(part))] = random.choice(invalid_value)
            data = data[:4] + msgpack.packb(body)
        try:  # with a right checksum, so that the checks behind it are reached
            frame = CODEC.decode(data + _compute_checksum(data))
        except DecodeError:
            continue
        decoded += 1
        apply_frame(frame)
        assert_finite(collect_reads(game.tick()))
        assert CODEC.decode(CODEC.encode(frame)) == frame
    assert 20 < decoded < 2000


def test_after_a_restore_the_next_live_tick_matches_the_hardware(game):
    game.press(Key.SPACE, Key.D)
    snapshot, then = game.tick().snapshot(), collect_reads(game.state)
    game.release(Key.SPACE)
    game.press(Key.F)
    game.tick(5)
    game.state.restore(snapshot)
    assert collect_reads(game.state) == then
    state = game.tick()
    assert [get_edges(state, a) for a in (Act.JUMP, Act.MOVE, Act.FIRE)] == [
        RELEASED,
        HELD,
        PRESSED,
    ]


def test_running_ticks_again_uses_no_live_input_and_does_not_rumble(game):
    pad = game.connect()
    esper.create_entity(MotorLevels(9))
    game.tap(Key.SPACE)
    with game.platform.resimulate():
        for _ in range(3):
            apply_frame(Frame())
            esper.process()
            assert (game.state.presses(Act.JUMP), game.devices.changes) == (0, [])
    assert not game.rumbles[pad]
    assert (game.tick().presses(Act.JUMP), len(game.devices.changes)) == (1, 1)


@pytest.mark.parametrize("slot", [0, ANY])
@pytest.mark.parametrize("mouse_motion", [0, 7])
def test_steady_frame_predicts_a_held_rate_but_not_the_mouse(rig, mouse_motion, slot):
    rig.install(ActionMap({Act.AIM: [with_rate(PadStick.RIGHT, 180), MouseAxis.MOTION]}))
    rig.devices.mouse_motion((5, 5), (mouse_motion, 0))
    rig.move(PadStick.RIGHT, (1, 0))
    codec = FrameCodec(Act)
    predicted = codec.decode(data := codec.encode(rig.tick().player(slot).frame()))
    assert data[0] >> 6 == 1  # the version that every release reads
    for _ in range(10):
        assert (predicted := predicted.steady()) == rig.tick().player(slot).frame()
