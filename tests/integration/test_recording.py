import tracemalloc
from random import Random

import esper
import msgpack
import pytest

from ecs_input import (
    ActionState,
    DecodeError,
    Frame,
    Hold,
    Key,
    Owner,
    Recorder,
    Recording,
    Replay,
    Toggle,
)
from ecs_input.serialization import block_file
from ecs_input.serialization.packed_frame import AXES_LAYOUT
from ecs_input.testing import Rig
from tests.support.helpers import (
    FIXTURES,
    Act,
    assert_finite,
    collect_reads,
    create_default_map,
    run_python,
)
from tests.support.random_input import send_random_input

GESTURES = {Act.CHARGE: Hold(Act.FIRE, 0.05), Act.DASH: Toggle(Act.JUMP)}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.rec"


def collect_gesture_reads(state):
    return state.dt, collect_reads(state), collect_reads(state.player(1))


def record_game(path, ticks, warm_up=0, **options):
    with Rig() as rig:
        rig.install(create_default_map(), gestures=GESTURES, **options)
        rig.devices.assign_gamepad(rig.connect(), 1)
        random, seen = Random(4), []
        for tick in range(warm_up + ticks):
            if tick == warm_up:
                esper.add_processor(Recorder(path))
            send_random_input(rig, random, 0.5 * (tick // 60 != 2))
            seen.append(collect_gesture_reads(rig.tick()))
    return seen[warm_up:]


def replay_game(path):
    with Rig() as rig:
        rig.install(create_default_map(), gestures=GESTURES, tick_rate=None)
        esper.add_processor(recording_processor := Replay(path))
        seen = []
        while not recording_processor.finished:
            rig.tap(Key.SPACE)  # live input must not leak in
            seen.append(collect_gesture_reads(rig.tick()))
    return seen


@pytest.mark.parametrize("tick_rate", [60, None])
@pytest.mark.parametrize("warm_up", [0, 47])
def test_replay_reads_exactly_the_same(path, tick_rate, warm_up):
    live = record_game(path, 300, warm_up, tick_rate=tick_rate)
    assert replay_game(path) == live


def test_version_1_file_plays_whole(path):
    assert replay_game(FIXTURES / "recording_v1.rec") == record_game(path, 250)


def test_live_input_returns_after_a_replay(game, path):
    record_game(path, 20)
    esper.add_processor(Replay(path))
    game.press(Key.ESCAPE)
    assert not game.tick(20).is_held(Act.PAUSE)
    assert game.tick().held_actions == {Act.PAUSE}


def test_ghost_plays_one_slot(rig, path):
    live = record_game(path, 200)
    rig.install(create_default_map(), gestures=GESTURES)
    esper.create_entity(ghost := ActionState(), Owner(None))
    ghost.play(Recording(path).frames(1))
    assert [(rig.tick(), collect_reads(ghost))[1] for _ in live] == [tick[2] for tick in live]
    rig.tick(2)
    assert (ghost.playing, ghost.held_actions - {Act.DASH}) == (False, set())


def test_idle_hour_is_under_20_kb_in_bounded_memory(game, path):
    game.press(Key.W)
    game.devices.mouse_motion((5, 5), (1, 1))
    with Recorder(path) as recorder:
        esper.add_processor(recorder)
        for _ in range(60 * 3590):
            esper.process()
        tracemalloc.start()
        game.tick(600)
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert (Recording(path).ticks, path.stat().st_size < 20_000, held < 20_000) == (
        216_000,
        True,
        True,
    )


def test_crash_loses_at_most_a_second(path):
    run_python(
        "-c",
        "import os, sys; from tests.support.helpers import *; from ecs_input import *\n"
        "install(create_default_map(), headless=True, tick_rate=60)\n"
        "esper.add_processor(Recorder(sys.argv[1]))\n"
        "for _ in range(179): esper.process()\n"
        "os._exit(0)",
        path,
    )
    assert (Recording(path).ticks, Recording(path).truncated) == (120, True)


def test_typed_text_is_never_recorded(game, path):
    def run_session(typed):
        with Recorder(path) as recorder:
            esper.add_processor(recorder)
            field = game.bindings.capture_text()
            for letter in typed:
                game.tap(Key[letter.upper()])
                game.devices.text(letter)
                game.tick()
            field.close()
        esper.remove_processor(Recorder)
        assert field.text == typed
        return list(Recording(path).frames())

    assert run_session("swordfish") == run_session("xxxxxxxxx")


def test_truncated_recording_plays_its_whole_ticks_and_says_so(path):
    live, data = record_game(path, 300), path.read_bytes()
    for length in (13, len(data) // 2, len(data) - 1):
        path.write_bytes(data[:length])
        with pytest.warns(UserWarning, match="truncated"):
            played = replay_game(path)
        assert played == live[: len(played)]
    assert played == live


def write_recording(path, *blocks):
    writer = block_file.BlockWriter(path)
    writer.write_block(
        0, msgpack.packb({"millihertz": 60000, "tick": 0, "players": 1, "enums": []})
    )
    for ticks, data in blocks:
        writer.write_block(ticks, data if isinstance(data, bytes) else msgpack.packb(data))
    writer.close()
    return path


def pack_slot(name="m:Act.MOVE", x=1.0):
    return [0, [], [], {name: [x, 0.0]}, {}, None, bytes(AXES_LAYOUT.size), 1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, pack_slot(x=float("nan"))]], "NaN"),
        ([[1, pack_slot(name="m:Act.FLY")]], r"Act\.FLY, which this program lacks"),
        ([[0]], "no length"),
        (bytes(50_000_000), "expands past"),
    ],
    ids=["nan", "foreign", "timeless", "bomb"],
)
def test_invalid_content_with_valid_checksums_is_refused(game, path, data, message):
    esper.add_processor(Replay(write_recording(path, (1, data))))
    with pytest.raises(DecodeError, match=message):
        game.tick()
    game.press(Key.SPACE)
    assert game.tick().is_held(Act.JUMP)


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "not an"), (b"PK\3\4" * 9, "not an"), (block_file.MAGIC + b"\0\3", "version 3")],
)
def test_foreign_and_newer_files_are_refused_on_opening(path, data, message):
    path.write_bytes(data)
    with pytest.raises(DecodeError, match=message):
        Replay(path)


def test_recorder_does_not_overwrite_other_files(path):
    path.write_text("my novel")
    with pytest.raises(FileExistsError, match="not a recording"):
        Recorder(path)


def test_any_flipped_bit_is_noticed(path):
    record_game(path, 250)
    data, random = path.read_bytes(), Random(5)
    for index in [
        *range(60),
        *range(len(data) - 30, len(data)),
        *random.sample(range(len(data)), 300),
    ]:
        path.write_bytes(
            data[:index] + bytes([data[index] ^ 1 << random.randrange(8)]) + data[index + 1 :]
        )
        try:
            assert Recording(
                path
            ).truncated  # the end marker may read as a block that was cut short
            assert index >= len(data) - 4
        except DecodeError:
            pass


def test_fuzzed_contents_play_or_raise_one_error(game, path):
    record_game(path, 30)
    header, ticks = (
        block_file.decompress_block(block.data) for block in list(block_file.BlockFile(path))[:2]
    )
    random, played = Random(6), 0
    for _ in range(600):
        parts = [bytearray(header), bytearray(ticks)]
        part = parts[random.random() < 0.8]
        part[random.randrange(len(part))] = random.randrange(256)
        writer = block_file.BlockWriter(path)
        writer.write_block(0, bytes(parts[0]))
        writer.write_block(30, bytes(parts[1]))
        writer.close()
        try:
            with Replay(path) as recording_processor:
                esper.add_processor(recording_processor)
                state = game.tick(30)
                assert_finite(collect_reads(state))
                played += 1
        except DecodeError:
            pass
        esper.remove_processor(Replay)
    assert 20 < played < 580


def test_recorder_that_never_ticks_leaves_the_old_file(game, path):
    record_game(path, 100)
    data = path.read_bytes()
    with Recorder(path) as recorder:
        esper.add_processor(recorder)
        assert path.read_bytes() == data
    assert path.read_bytes() == data


@pytest.mark.parametrize("max_bytes_in_memory", [1, 10**6])
def test_ghost_plays_whole_while_its_path_is_recorded(rig, path, monkeypatch, max_bytes_in_memory):
    monkeypatch.setattr(block_file, "_MAX_BYTES_IN_MEMORY", max_bytes_in_memory)
    live = record_game(path, 600)
    rig.install(create_default_map(), gestures=GESTURES)
    esper.create_entity(ghost := ActionState(), Owner(None))
    with Recorder(path) as recorder:
        esper.add_processor(recorder)
        ghost.play(Recording(path).frames(1))
        assert [(rig.tick(), collect_reads(ghost))[1] for _ in live] == [tick[2] for tick in live]
    assert list(Recording(path).frames(1)) == [Frame()] * 600


def test_zero_filled_tail_plays_as_truncated(path):
    live, data = record_game(path, 300), path.read_bytes()
    for length in (*range(len(data) - 12, len(data) + 1), *range(12, len(data), 401)):
        path.write_bytes(data[:length] + bytes(len(data) - length + 4096))
        with pytest.warns(UserWarning, match="truncated"):
            played = replay_game(path)
        assert played == live[: len(played)]
        assert length < len(data) - 4 or played == live


def test_only_recordings_need_zstd(path):
    path.write_bytes(data := (FIXTURES / "recording_v1.rec").read_bytes())
    output = run_python(
        "-c",
        """
import sys; sys.modules["_zstd"] = sys.modules["compression.zstd"] = None
from ecs_input import *
from ecs_input.ui import *
install(ActionMap(), headless=True)
FrameCodec(1).encode(Frame())
for open_file in (Recorder, Replay):
    try: open_file(sys.argv[1])
    except ImportError as error: print(error)
""",
        path,
    ).stdout
    assert (output.count("recordings need compression.zstd"), path.read_bytes()) == (2, data)
