import os
import signal
import subprocess
import sys
import time
import tomllib
from enum import Enum

import pytest

from ecs_input import (
    ActionMap,
    AnalogResponse,
    Context,
    DeadZone,
    GateShape,
    Key,
    PadAxis,
    PadButton,
    ProfileError,
    StickResponse,
    TriggerResponse,
    UserProfile,
    chord,
    with_threshold,
)
from tests.support.file_limits import limit_file_size
from tests.support.helpers import FIXTURES, ROOT, Act, Menu, create_default_map

CAR = Context("car", ActionMap({Menu.DRIVE: [Key.W], Menu.BACK: [Key.B]}))
V1 = (FIXTURES / "profile_v1.toml").read_text(encoding="utf-8")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.toml"


def load_profile(path, text=None, **options):
    if text is not None:
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return UserProfile.load(path, create_default_map(), **{"contexts": [CAR]} | options)


def get_values(profile):
    return profile.actions, profile.contexts, profile.response


def test_version_1_file_loads_completely(path):
    profile = load_profile(path, V1)
    assert profile.name == "Zoë"
    assert profile.actions.sources(Act.JUMP) == [Key.J, PadButton.FACE_NORTH]
    assert profile.actions.sources(Act.SAVE) == [chord(Key.CTRL, Key.S)]
    assert profile.actions.sources(Act.PAUSE) == []
    assert profile.actions.sources(Act.MOVE) == create_default_map().sources(Act.MOVE)
    assert profile.contexts["car"].sources(Menu.DRIVE) == [with_threshold(PadAxis.TRIGGER_R, 0.1)]
    assert profile.response.left_stick == StickResponse(DeadZone(0.25), GateShape.SQUARE)
    assert sorted(profile.unknown) == ["GRAPPLE", "contexts.submarine"]
    profile.save()
    assert path.read_text(encoding="utf-8") == V1


@pytest.mark.parametrize("contexts", [[CAR], []])
def test_profile_is_applied_to_one_slot_and_to_contexts_pushed_later(game, path, contexts):
    game.devices.assign_keyboard(0, 1)
    game.bindings.apply(load_profile(path, V1, contexts=contexts), 1)
    game.bindings.push(CAR)
    game.press(Key.J, Key.W, Key.B)
    state = game.tick()
    assert state.held_actions == {Menu.DRIVE, Menu.BACK}
    assert state.player(1).held_actions == {Act.JUMP, Act.MOVE, Menu.BACK}
    assert game.bindings.response(1).left_stick.gate is GateShape.SQUARE
    game.bindings.remove(CAR)
    assert game.bindings.stack(1) == []


def test_file_holds_only_differences_so_updates_get_their_defaults(path):
    profile = load_profile(path)
    assert get_values(profile) == (create_default_map(), {"car": CAR.actions}, AnalogResponse())
    profile.actions.clear_action(Act.PAUSE)
    profile.contexts["car"].rebind(Menu.DRIVE, Key.W, Key.I)
    profile.response = AnalogResponse(left_trigger=TriggerResponse(0.2))
    profile.save(path)
    assert tomllib.loads(path.read_text()) == {
        "version": 1,
        "bindings": {"PAUSE": []},
        "contexts": {"car": {"DRIVE": ["key:i"]}},
        "response": {"left_trigger": {"dead_zone": 0.2}},
        "when_saved": {
            "bindings": {"Act.PAUSE": {"defaults": ["gamepad", "keyboard"]}},
            "contexts": {"car": {"Menu.DRIVE": {"defaults": ["keyboard"]}}},
        },
    }
    assert get_values(load_profile(path)) == get_values(profile)
    update = create_default_map()
    update.bind(Act.DASH, Key.Q)
    update.bind(Act.PAUSE, Key.P)
    actions = UserProfile.load(path, update).actions
    assert (actions.sources(Act.DASH), actions.sources(Act.PAUSE)) == ([Key.Q], [])


def test_comments_and_unknown_lines_survive_edits_and_resets(path):
    text = V1.replace('SAVE = ["key:ctrl + key:s"]', 'SAVE = [\n  "key:f5", # quick "save"\n]')
    profile = load_profile(path, text)
    profile.actions.rebind(Act.JUMP, Key.J, Key.K)
    profile.actions.rebind(Act.SAVE, Key.F5, Key.F6)
    profile.save()
    assert '["key:k", "pad:face_north"]  # easier to reach' in path.read_text(encoding="utf-8")
    profile.reset(Act.JUMP)
    assert profile.actions.sources(Act.JUMP) == create_default_map().sources(Act.JUMP)
    assert profile.actions.sources(Act.PAUSE) == []
    profile.reset()
    profile.save()
    saved = path.read_text(encoding="utf-8")
    for kept in ("Zoë's", "easier", "on purpose", 'quick "save"', "tentacle:left", "mod", "DIVE"):
        assert kept in saved
    assert get_values(load_profile(path)) == get_values(load_profile(path.with_name("missing")))


def test_edits_made_while_the_game_runs_survive(path):
    profile = load_profile(path, V1)
    path.write_text(V1.replace("key:j", "key:u") + "# later\n", encoding="utf-8")
    profile.actions.bind(Act.DASH, Key.Q)
    profile.save()
    profile.save()
    actions = load_profile(path).actions
    assert (actions.sources(Act.JUMP)[0], actions.sources(Act.DASH)) == (Key.U, [Key.Q])


def test_saving_elsewhere_copies_the_comments(path):
    load_profile(path, V1).save(copy := path.with_name("copy.toml"))
    assert copy.read_text(encoding="utf-8") == V1


@pytest.mark.parametrize(
    "text",
    [
        V1.replace("\n", "\r\n"),
        "\ufeff" + V1,
        V1.upper(),
        V1.lower(),
        V1.replace("version = 1\n", ""),
        V1.replace("version = 1", 'version = "1"').replace("0.25", '"0.25"'),
        V1.replace("JUMP =", '  " jump " =')
        .replace("key:j", " Key : J ")
        .replace("[bindings]", "[ Bindings ]"),
        V1.replace('["key:ctrl + key:s"]', '"key:ctrl+key:s"').replace("[]", '""'),
        V1.replace("JUMP =", "Act.JUMP ="),
        V1.replace("JUMP =", '"act.jump" ='),
        V1.split("[response")[0] + '[response]\nleft_stick = {dead_zone = 0.25, gate = "Square"}',
        V1.split("[response")[0]
        + '[response]\nleft_stick.dead_zone = 0.25\nleft_stick.gate = "square"',
    ],
)
def test_file_as_people_edit_it_reads_and_saves_like_a_clean_one(path, text):
    profile = load_profile(path, text)
    assert get_values(profile) == get_values(load_profile(path.with_name("clean"), V1))
    profile.actions.bind(Act.JUMP, Key.U)
    profile.actions.bind(Act.DASH, Key.Q)
    profile.response = AnalogResponse(StickResponse(DeadZone(0.3), curve=2), StickResponse(curve=3))
    profile.save()
    assert get_values(load_profile(path)) == get_values(profile)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (V1.replace("key:j", "key:spcae"), r"p\.toml: JUMP.*key:spcae.*'key:space'"),
        (V1.replace("axis:trigger_r", "axis:triger_r"), "DRIVE.*axis:trigger_r"),
        (V1.replace('["key:ctrl + key:s"]', "32"), "SAVE = 32 is not a list"),
        (V1.replace("[bindings]", "[binding]"), "did you mean 'bindings'"),
        (V1.replace("[bindings]\n", ""), r"put it under \[bindings\]"),
        (V1.replace("PAUSE", "jump"), "same action"),
        (V1.replace("0.25", "nan"), "dead zone must be"),
        (V1.replace("dead_zone", "deadzone"), "left_stick.dead_zone"),
        (V1.replace("square", "sqare"), "did you mean 'square'"),
        (V1.replace("version = 1", "version = 2"), "version 2 profile.*update the game"),
        (V1.replace("]  # easier", "  # easier"), "not valid TOML"),
        (V1.encode("utf-16"), "save it as UTF-8"),
        ("x = " + "[" * 9999, "not valid TOML"),
        ("#" * 1_000_001, "1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_wrong_file_names_the_cause_and_is_never_overwritten(path, text, message):
    with pytest.raises(ProfileError, match=message):
        load_profile(path, text)
    before = path.read_bytes()
    with pytest.raises(ProfileError):
        UserProfile(create_default_map(), contexts=[CAR]).save(path)
    assert path.read_bytes() == before


def test_clashing_names_are_qualified_and_an_alias_reads_an_old_name(path):
    other = Enum("Other", {"JUMP": 1, "LEAP": 2, "HOP": 2})
    defaults = ActionMap({Act.JUMP: [Key.A], other.JUMP: [Key.B], other.LEAP: [Key.C], 7: [Key.D]})
    path.write_text('[bindings]\nHOP = "key:z"')
    profile = UserProfile.load(path, defaults)
    assert profile.actions.sources(other.LEAP) == [Key.Z]
    profile.actions.replace([(other.JUMP, [Key.X]), (7, [])])
    profile.save()
    assert set(tomllib.loads(path.read_text())["bindings"]) == {"HOP", "Other.JUMP", "7"}
    assert UserProfile.load(path, defaults).actions == profile.actions
    path.write_text('[bindings]\nJUMP = "key:z"')
    with pytest.raises(ProfileError, match=r"Act\.JUMP or Other\.JUMP"):
        UserProfile.load(path, defaults)


def test_full_disk_leaves_the_old_file(path):
    profile = load_profile(path, V1)
    profile.actions.bind(Act.DASH, Key.Q)
    with limit_file_size(100), pytest.raises(OSError, match="too large"):
        profile.save()
    assert (path.read_text(encoding="utf-8"), list(path.parent.iterdir())) == (V1, [path])
    profile.save()
    assert load_profile(path).actions == profile.actions


SAVE_SCRIPT = """
import sys
from ecs_input import Key, UserProfile
from tests.support.helpers import Act, create_default_map
profile = UserProfile.load(sys.argv[1], create_default_map())
print(flush=True)
while True:
    for key in (Key.K, Key.J):
        profile.actions.replace({Act.JUMP: [key]})
        profile.save()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGSTOP")
def test_kill_at_any_time_leaves_a_complete_file(path):
    load_profile(path, V1)
    command = [sys.executable, "-c", SAVE_SCRIPT, path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as saver:
        saver.stdout.readline()
        seen = set()
        for attempt in range(150):  # a stopped process has left the disk as a killed one would
            time.sleep(attempt % 13 / 4000)
            saver.send_signal(signal.SIGSTOP)
            os.waitpid(saver.pid, os.WUNTRACED)
            profile = load_profile(path)
            seen.add((profile.name, profile.actions.sources(Act.JUMP)[0], len(profile.unknown)))
            saver.send_signal(signal.SIGCONT)
        saver.kill()
    assert seen == {("Zoë", Key.J, 2), ("Zoë", Key.K, 2)}
    assert load_profile(path).name == "Zoë"
