"""A save loses nothing, and a mistake in a file is reported."""

import json
import sys
import tomllib
import warnings
from enum import Enum
from random import Random

import pytest
from attrs import evolve

from ecs_input import (
    ActionMap,
    AnalogResponse,
    Context,
    DeadZone,
    Key,
    Opposites,
    ProfileError,
    Profiles,
    StickResponse,
    TriggerResponse,
    UserProfile,
)
from tests.support.helpers import Act, Menu, create_default_map, run_python

CAR = Context("car", ActionMap({Menu.DRIVE: [Key.W], Menu.BACK: [Key.B]}))
LINES = {
    ("version",): 1,
    ("name",): "Zoë # not a comment",
    ("bindings", "JUMP"): ["key:j"],
    ("bindings", "FIRE"): [],
    ("bindings", "Act", "PAUSE"): "key:p",
    ("opposites", "MOVE"): "last_wins",
    ("contexts", "car", "DRIVE"): ["key:i"],
    ("response", "left_stick", "dead_zone"): 0.2,
    ("response", "left_stick", "gate"): "square",
    ("response", "right_stick", "curve"): 2,
    ("response", "left_trigger", "dead_zone"): 0.06,
}
FOREIGN_LINES = {
    ("bindings", "GRAPPLE"): ["tentacle:left"],
    ("contexts", "submarine", "SONAR"): ["key:q"],
    ("game", "volume"): 3,
    ("game", "video", "mode"): "a:b",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.toml"


def load_profile(path, text=None, contexts=(CAR,), defaults=None):
    if text is not None:
        path.write_text(text, encoding="utf-8")
    return UserProfile.load(path, defaults or create_default_map(), contexts=contexts)


def get_values(profile):
    return profile.name, profile.actions, profile.contexts, profile.response


def format_inline(value):
    if not isinstance(value, dict):
        return json.dumps(value)
    return "{" + ", ".join(f"{key} = {format_inline(item)}" for key, item in value.items()) + "}"


def create_random_text(random, lines):
    """Write ``lines`` with a random mix and order of tables, dotted keys and inline tables."""
    tree = {}
    sections = {(): []}
    for (*tables, key), value in lines.items():
        parent = tree
        for table in tables:
            parent = parent.setdefault(table, {})
        parent[key] = value

    def add_table(table, header, prefix):
        for key, value in random.sample(list(table.items()), len(table)):
            form = random.choice(["header", "header", "dotted", "inline"])
            if not isinstance(value, dict) or form == "inline":
                separator = random.choice([" = ", "="])
                sections[header].append(".".join((*prefix, key)) + separator + format_inline(value))
            elif form == "dotted":
                add_table(value, header, (*prefix, key))
            else:
                sections[*header, *prefix, key] = []
                add_table(value, (*header, *prefix, key), ())

    add_table(tree, (), ())
    text_lines = sections.pop(())
    for header, body in random.sample(list(sections.items()), len(sections)):
        text_lines += [f"[{'.'.join(header)}]", *body] if body else []
    decorations = ["{}", "{}", "{} # note {}.", "# note {1}.\n{0}", "\n{}"]
    decorated = [random.choice(decorations).format(line, n) for n, line in enumerate(text_lines)]
    return "\n".join(decorated) + random.choice(["", "\n"])


def make_random_edit(random, profile):
    action = random.choice(list(Act))
    key = random.choice([Key.K, Key.L])
    trigger = TriggerResponse(random.random() / 2)
    stick = StickResponse(DeadZone(random.random() / 2))
    response = random.choice(
        [
            {"left_trigger": trigger},
            {"joy_axis": trigger},
            {"left_stick": stick},
            {"right_stick": stick},
        ]
    )
    random.choice(
        [
            lambda: profile.actions.bind(action, key),
            lambda: profile.actions.clear_action(action),
            lambda: profile.actions.bind(Menu.OK, key),
            lambda: profile.actions.set_opposites(action, random.choice(list(Opposites))),
            lambda: profile.contexts["car"].bind(random.choice(list(Menu)), key),
            lambda: profile.contexts["car"].set_opposites(Menu.DRIVE, Opposites.FIRST_WINS),
            lambda: setattr(profile, "response", evolve(profile.response, **response)),
            lambda: setattr(profile, "response", evolve(profile.response, **response)),
            lambda: setattr(profile, "name", random.choice(["", 'a"b\n# c'])),
            lambda: profile.reset(action),
            profile.reset,
        ]
    )()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.filterwarnings("ignore:.*no direction")
def test_any_layout_survives_any_edits(path, seed):
    random = Random(seed)
    for _ in range(30):
        lines = {k: v for k, v in (LINES | FOREIGN_LINES).items() if random.random() < 0.7}
        profile = load_profile(path, text := create_random_text(random, lines))
        for _ in range(2):
            for _ in range(random.randint(1, 3)):
                make_random_edit(random, profile)
            profile.save()
            assert get_values(load_profile(path)) == get_values(profile), text
        saved_text = path.read_text(encoding="utf-8")
        assert saved_text.count("# note") == text.count("# note"), text
        for key_path in lines.keys() & FOREIGN_LINES.keys():
            value = tomllib.loads(saved_text)
            for key in key_path:
                value = value[key]
            assert value == lines[key_path]


def test_text_that_would_not_load_the_same_is_not_written(path):
    first, second = Enum("Twin", ["UP"]), Enum("Twin", ["UP"])
    profile = load_profile(path, "version = 1", defaults=ActionMap({first.UP: [Key.A]}))
    profile.actions.bind(second.UP, Key.B)
    with pytest.raises(ProfileError, match="would not load as it was saved"):
        profile.save()
    assert path.read_text() == "version = 1"


def test_line_that_equals_the_default_stays_until_it_is_reset(path):
    text = '[bindings]\nDASH = []\nAIM = ["stick:right"]\n[response.left_stick]\ndead_zone = 0.15\n'
    profile = load_profile(path, text)
    profile.actions.bind(Act.JUMP, Key.J)
    profile.save()
    profile.reset(Act.AIM)
    profile.save()
    data = tomllib.loads(path.read_text())
    assert set(data["bindings"]) == {"DASH", "JUMP"}
    assert data["response"] == {"left_stick": {"dead_zone": 0.15}}
    profile.reset()
    profile.save()
    assert tomllib.loads(path.read_text()) == {"version": 1}


def test_binding_for_an_enum_without_defaults_loads_in_a_new_process(path):
    profile = load_profile(path, contexts=())
    profile.actions.bind(Menu.OK, Key.K)
    profile.actions.bind(7, Key.L)
    profile.save()
    code = """
import sys; from ecs_input import *; from tests.support.helpers import *
profile = UserProfile.load(sys.argv[1], create_default_map())
print(profile.actions.sources(Menu.OK), profile.actions.sources(7), profile.unknown)
"""
    assert run_python("-c", code, path).stdout == "[Key.K] [Key.L] []\n"


def test_profile_changes_only_its_own_settings_of_the_games_response(game, path):
    response = AnalogResponse(StickResponse(DeadZone(0.3), curve=2))
    game.bindings.set_response(response)
    game.bindings.apply(load_profile(path, "[response.left_stick]\ndead_zone = 0.15"))
    assert game.bindings.response() == AnalogResponse(StickResponse(curve=2))
    game.bindings.apply(UserProfile(create_default_map()))
    assert game.bindings.response() == response
    game.bindings.apply(UserProfile(create_default_map(), response=AnalogResponse()))
    assert game.bindings.response() == AnalogResponse()


@pytest.mark.parametrize(("action", "back_keys"), [(None, [Key.B]), (Menu.DRIVE, [Key.N])])
def test_reset_covers_contexts_that_were_never_pushed(path, action, back_keys):
    profile = load_profile(path, '[contexts.car]\nDRIVE = "key:i"\nBACK = "key:n"', contexts=())
    profile.reset(action)
    in_memory = profile.copy().actions_for(CAR)
    profile.save()
    for actions in (in_memory, load_profile(path).contexts["car"]):
        assert (actions.sources(Menu.DRIVE), actions.sources(Menu.BACK)) == ([Key.W], back_keys)


def test_saving_over_another_file_copies_unpushed_contexts(path):
    (other_path := path.with_name("other.toml")).write_text("version = 1")
    load_profile(path, '[contexts.car]\nDRIVE = "key:i"', contexts=()).save(other_path)
    assert load_profile(other_path).contexts["car"].sources(Menu.DRIVE) == [Key.I]


def test_read_only_file_is_not_replaced(path):
    profile = load_profile(path, "version = 1")
    path.chmod(0o444)
    profile.actions.bind(Act.JUMP, Key.J)
    with pytest.raises(OSError, match="read-only"):
        profile.save()
    assert (path.read_text(), list(path.parent.iterdir())) == ("version = 1", [path])


def test_save_deletes_only_abandoned_temporary_files(path):
    abandoned = path.with_name(f".{'a' * 32}.tmp")
    in_use = path.with_name(f".{'b' * 32}.tmp")
    foreign = path.with_name(".x.tmp")
    for each in (abandoned, in_use, foreign):
        each.touch()
    with in_use.open() as file:
        if sys.platform != "win32":  # where being open is enough
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        load_profile(path).save()
    assert set(path.parent.iterdir()) == {path, in_use, foreign}


@pytest.mark.parametrize(
    "text",
    [
        '[game]\nvolume = 3\n[Game]\nmode = "a:b"',
        "[contest]\nscore = 3",
        "[[scores]]\npoints = 3",
        'url = "https://example.com"',
        "saved_at = 2020-01-01T10:00:00",
        '[contexts.submarine]\nSONAR = ["tentacle:left"]',
    ],
)
def test_games_own_data_is_kept_without_a_warning(path, text):
    with warnings.catch_warnings(action="error"):
        profile = load_profile(path, text)
    profile.actions.bind(Act.JUMP, Key.J)
    profile.save()
    assert tomllib.loads(text).items() <= tomllib.loads(path.read_text()).items()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[bindings]\nJUPM = ["key:j"]', "JUPM.*did you mean JUMP"),
        ('[contexts.car]\nDRVE = ["key:j"]', "DRVE.*did you mean DRIVE"),
        ('[contexts.cra]\nDRIVE = ["key:j"]', "cra.*did you mean 'car'"),
        ('[response.left_stick]\nJUMP = ["key:j"]', r"put JUMP under \[bindings\]"),
        ("[response]\nFIRE = []", r"put FIRE under \[bindings\]"),
        ('[keys]\nJUPM = ["key:j"]', r"put JUMP under \[bindings\]"),
        ("[bindings]\ndead_zone = 0.2", r"response\.left_stick"),
        ("[response]\ndead_zone = 0.2", r"did you mean \w+\.dead_zone"),
        ('nmae = "Zoë"', "did you mean name"),
    ],
)
def test_ignored_line_gets_a_warning_with_the_nearest_name(path, text, message):
    with pytest.warns(UserWarning, match=message) as caught:
        profile = load_profile(path, text)
    assert (len(profile.warnings), len(profile.unknown), caught[0].filename) == (1, 1, __file__)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[contexts.car]\nDRIVE = ["axis:triger_r"]', "DRIVE.*axis:trigger_r"),
        ("[contexts.car]\nDRIVE = 3", "not a list"),
        ("[contexts]\ncar = 3", "must be a table"),
        ('[contexts.car.opposites]\nDRIVE = "last"', "last_wins"),
        ("[bindings]\nJUMP = [“key:j”]", "smart"),
        ("version =\N{NO-BREAK SPACE}1", "no-break space"),
        ('[bindings]\nJUMP = ["key:j”]', "smart"),
        ("[bindings]\nJUMP = ['joy:axis_0@“Wheel”']", "smart"),
        ('[bindings]\nJUMP = ["key:j (scale 1,5)"]', r"comma.*1\.5"),
        ('[bindings]\nJUMP = ["key:j (scale 1, -1)"]', "remove the comma"),
        ("[response.left_stick]\ndead_zone = 0,25", r"comma.*0\.25"),
        ('[response.left_stick]\ndead_zone = "0,25"', r"comma.*0\.25"),
    ],
)
def test_mistake_raises_at_load_and_names_its_cause(path, text, message):
    with pytest.raises(ProfileError, match=message):
        load_profile(path, text, contexts=())


def test_push_never_raises_for_a_profiles_line(game, path):
    game.bindings.apply(load_profile(path, '[contexts.late]\nLATE_ACTION = "key:jj"', contexts=()))
    late = Enum("Late", ["LATE_ACTION"])
    with pytest.warns(UserWarning, match="LATE_ACTION.*key:j"):
        game.bindings.push(Context("late", ActionMap({late.LATE_ACTION: [Key.L]})))
    game.press(Key.L)
    assert game.tick().is_held(late.LATE_ACTION)


@pytest.mark.parametrize("mistake", ['[bindings]\nJUMP = "key:spcae"', "[oops"])
def test_renamed_profile_with_a_mistake_raises_under_its_new_name(tmp_path, mistake):
    profiles = Profiles(tmp_path, create_default_map())
    profiles.create("Ann")
    path = profiles.rename("Ann", "Bo").path
    path.write_text(path.read_text() + mistake)
    (tmp_path / "By hand.toml").write_text(mistake)
    for name in ("Bo", "By hand"):
        with pytest.raises(ProfileError, match=r"spcae|not valid TOML"):
            profiles.load_or_create(name)
    assert profiles.load_or_create("Ann").path != path


def test_composed_and_decomposed_names_are_one_name(tmp_path):
    profiles = Profiles(tmp_path, create_default_map())
    path = profiles.create("Zoe\u0308").path
    assert profiles.load_or_create("Zo\u00eb").path == path
    with pytest.raises(ProfileError, match="already"):
        profiles.create("Zo\u00eb")
    assert profiles.rename("Zo\u00eb", "Zo\u00eb").name == "Zo\u00eb"
