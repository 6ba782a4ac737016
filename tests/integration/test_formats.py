"""Stored bytes of every version read as they did, and any other content is a ``DecodeError``."""

import warnings
from random import Random

import esper
import msgpack
import pytest

from ecs_input import (
    ANY,
    ActionEvent,
    ActionState,
    Combo,
    DecodeError,
    FrameCodec,
    Hold,
    Key,
    Lobby,
    Owner,
    PadButton,
    PendingActions,
    Recorder,
    Recording,
    Repeat,
    Replay,
    Toggle,
    add_processors,
    resource,
)
from ecs_input.serialization import block_file
from ecs_input.serialization.frame_codec import _compute_checksum
from ecs_input.testing import Rig
from tests.support import gesture_match
from tests.support.helpers import (
    FIXTURES,
    Act,
    EventLog,
    Menu,
    assert_finite,
    collect_reads,
    create_default_map,
)

GESTURES = {
    Act.CHARGE: Hold(Act.FIRE, 0.2),
    Act.DASH: Toggle(Act.JUMP),
    Act.SAVE: Repeat(Act.FIRE),
    Menu.OK: Combo(Act.FIRE, Act.JUMP, Act.PAUSE),
}
INVALID_VALUES = [
    None,
    -1,
    3,
    17,
    2**63,
    1e300,
    float("nan"),
    "x",
    b"",
    [],
    [[]],
    {},
    {"a": 1},
    True,
]


class Match:
    """A game whose recording has every note."""

    def __init__(self, rig):
        self.rig, self.event_log, self.reads = rig, EventLog(), []
        platform = rig.install(create_default_map(), gestures=GESTURES)
        self.world = esper.current_world
        esper.switch_world("pause")
        add_processors(platform)
        esper.switch_world(self.world)
        esper.add_processor(lobby := Lobby(keep=[0]))
        self.lobby, self.states = lobby, [ActionState(), ActionState()]
        for state, owner in zip(self.states, (0, ANY), strict=True):
            self.event_log.create_entity(None, state, Owner(owner), changes=True)

    def run_tick(self):
        state, devices = self.rig.tick(), self.rig.devices
        readers = (state, state.player(1), state.player(ANY), *self.states)
        reads, is_taken = list(map(collect_reads, readers)), state.take_press(Act.JUMP, 9)
        events, joined = self.event_log.copy(), self.lobby.joined.copy()
        self.reads.append((state.tick, reads, is_taken, events, joined, devices.changes))
        self.event_log.clear()

    def hash_state(self):
        return len(self.reads)


def record_match(path):
    with Rig() as rig:
        match = Match(rig)
        rig.press(Key.F, Key.D)
        match.states[0].set_vector(Act.AIM, (0, 0))
        match.run_tick()
        rig.tap(Key.SPACE)
        match.run_tick()
        match.reads.clear()
        esper.add_processor(Recorder(path, hash_state=match.hash_state))
        for step in (rig.connect, lambda: rig.tap(PadButton.START), lambda: rig.release(Key.D)):
            step()
            resource(PendingActions).push(ActionEvent(Menu.BACK, 3))
            match.run_tick()
        esper.switch_world("pause")
        rig.tick(3)
        esper.switch_world(match.world)
        for _ in range(3):
            match.run_tick()
    return match.reads


def replay_match(path):
    with Rig() as rig, Replay(path, hash_state=lambda: match.hash_state()) as replay:
        match = Match(rig)
        esper.add_processor(replay)
        while not replay.finished:
            if replay.position < 3:
                resource(PendingActions).push(ActionEvent(Menu.BACK, 3))
            match.run_tick()
    return match.reads


def rewrite_blocks(source, target, change_contents):
    blocks = list(block_file.BlockFile(source))[:-1]
    contents = [
        block.data
        and msgpack.unpackb(block_file.decompress_block(block.data), strict_map_key=False)
        for block in blocks
    ]
    change_contents(contents)
    writer = block_file.BlockWriter(target)
    for block, content in zip(blocks, contents, strict=True):
        writer.write_block(
            block.tick_count, block.data and msgpack.packb(content), block.is_in_other_world
        )
    writer.close()
    return target


def list_containers(value):
    if isinstance(value, dict | list) and value:
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from list_containers(item)


def test_version_2_file_plays_whole(tmp_path):
    live = record_match(path := tmp_path / "match.rec")
    assert replay_match(FIXTURES / "recording_v2.rec") == replay_match(path) == live
    assert Recording(FIXTURES / "recording_v2.rec").ticks == 6


@pytest.mark.parametrize(("key", "section", "is_readable"), [("x", 2, True), ("!x", 3, False)])
@pytest.mark.parametrize("is_note", [False, True])
def test_later_additions_are_skipped_unless_they_are_required(
    tmp_path, key, section, is_readable, is_note
):
    def add_unknown_item(contents):
        _, frame, *_, notes = contents[1][0]
        notes.update({key: 1}) if is_note else frame.append({section: 1})

    path = rewrite_blocks(FIXTURES / "recording_v2.rec", tmp_path / "r", add_unknown_item)
    if is_readable:
        assert replay_match(path) == replay_match(FIXTURES / "recording_v2.rec")
    else:
        with pytest.raises(DecodeError, match="upgrade"):
            replay_match(path)


def test_any_wrong_value_plays_or_raises_one_error(tmp_path):
    def change_one_value(contents):
        container = random.choice([c for each in contents for c in list_containers(each)])
        key = random.choice(
            list(container if isinstance(container, dict) else range(len(container)))
        )
        if random.random() < 0.15:
            del container[key]
        else:
            container[key] = random.choice(INVALID_VALUES)

    random, played_count = Random(7), 0
    for _ in range(700):
        path = rewrite_blocks(FIXTURES / "recording_v2.rec", tmp_path / "r", change_one_value)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                for _, reads, *_ in replay_match(path):
                    assert_finite(reads[0])
        except ValueError as error:
            assert isinstance(error, DecodeError) or "install with players" in str(error)  # noqa: PT017
        else:
            played_count += 1
    assert 20 < played_count < 680


def test_frame_fixtures_of_both_versions_decode_alike(game):
    game.press(Key.SPACE, Key.D, Key.F)
    codec, frame = FrameCodec(Act), game.tick().frame()
    for version in (1, 2):
        assert codec.decode((FIXTURES / f"frame_v{version}.bin").read_bytes()) == frame
    data = (FIXTURES / "frame_v2.bin").read_bytes()
    *body, _ = msgpack.unpackb(data[4:-2], strict_map_key=False)
    for sections, message in (({1: 0}, "upgrade"), ({"x": 0}, "corrupt"), ([], "corrupt")):
        data = data[:4] + msgpack.packb([*body, sections])
        with pytest.raises(DecodeError, match=message):
            codec.decode(data + _compute_checksum(data))


@pytest.mark.parametrize("version", [1, 2])
def test_released_recording_that_starts_in_mid_gesture_replays_as_it_did(version):
    path = FIXTURES / f"gestures_v{version}.rec"
    expected = path.with_suffix(".txt").read_text().splitlines()
    assert gesture_match.replay_match(path) == expected
    assert any("reader 0" in line and "CHARGE" in line for line in expected)
