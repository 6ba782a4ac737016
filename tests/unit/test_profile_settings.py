"""Settings and options in a profile, and in its file."""

import copy
import pickle
from enum import Enum, IntEnum

import pytest

from ecs_input import (
    ActionMap,
    ActionSettings,
    ChoiceOption,
    Context,
    ControllerType,
    HoldMode,
    Key,
    ProfileError,
    Profiles,
    SliderOption,
    ToggleOption,
    UserProfile,
)
from tests.support.helpers import FIXTURES, Act, create_default_map

Boat = Enum("Boat", "PADDLE")
Difficulty = Enum("Difficulty", "EASY VERY_HARD")
SEA = Context("sea", ActionMap({Boat.PADDLE: [Key.W]}))
OPTIONS = [
    SliderOption("volume", 0.8),
    SliderOption("field_of_view", 90, 60, 120),
    ToggleOption("subtitles"),
    ChoiceOption("difficulty", Difficulty),
]
CLEAN = """\
version = 1
rumble_strength = 0.5
glyph_family = "playstation"

[action_settings.AIM]
mouse_sensitivity = 1.5
invert_y = true

[action_settings."Boat.PADDLE"]
hold_mode = "auto_repeat"

[options]
field_of_view = 100
difficulty = "very_hard"
"""


@pytest.fixture
def load_text(tmp_path):
    def load_text(text=None, **arguments):
        if text is not None:
            (tmp_path / "p.toml").write_bytes(text.encode())
        arguments = {"contexts": [SEA], "options": OPTIONS, "warns": False} | arguments
        return UserProfile.load(tmp_path / "p.toml", create_default_map(), **arguments)

    return load_text


def get_settings(profile):
    return (
        profile.rumble_strength,
        profile.glyph_family,
        dict(profile.action_settings),
        dict(profile.options),
    )


def test_file_holds_only_the_differences(load_text):
    profile = load_text()
    profile.rumble_strength = 0.5
    profile.glyph_family = ControllerType.PLAYSTATION
    profile.action_settings[Act.AIM] = ActionSettings(mouse_sensitivity=1.5, invert_y=True)
    profile.action_settings[Boat.PADDLE] = ActionSettings(hold_mode=HoldMode.AUTO_REPEAT)
    profile.action_settings[Act.JUMP] = ActionSettings()
    profile.options.update(field_of_view=100, difficulty=Difficulty.VERY_HARD, volume=0.8)
    profile.save()
    assert profile.path.read_text().split() == CLEAN.split()
    assert get_settings(load_text()) == get_settings(profile)
    assert load_text(contexts=[]).action_settings[Boat.PADDLE].hold_mode is HoldMode.AUTO_REPEAT


@pytest.mark.parametrize(
    "text",
    [
        "\N{BOM}" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper().replace("TRUE", "true"),
        CLEAN.replace("= 1.5", '= " 1.5"').replace("true", '"Yes"').replace("100", "100.0"),
        CLEAN.replace('"Boat.PADDLE"', "paddle").replace("auto_repeat", "Auto-repeat"),
        CLEAN.replace('"Boat.PADDLE"', "Boat.PADDLE").replace("very_hard", " Very hard"),
        CLEAN.replace("field_of_view", '"Field of view"').replace(
            "action_settings", '"Action settings"'
        ),
        CLEAN.replace(
            "[action_settings.AIM]\nmouse_sensitivity = 1.5\ninvert_y = true",
            "[action_settings]\nAIM = {mouse_sensitivity = 1.5, invert_y = 1}",
        ),
    ],
)
def test_file_as_people_type_it_reads_and_saves_like_a_clean_one(load_text, text):
    expected = get_settings(load_text(CLEAN))
    profile = load_text(text)
    assert (get_settings(profile), profile.warnings) == (expected, [])
    profile.action_settings[Act.AIM] = ActionSettings(invert_x=True, invert_y=True)
    profile.action_settings[Boat.PADDLE] = ActionSettings(invert_x=True)
    profile.options["field_of_view"] = 70
    profile.glyph_family = None
    profile.save()
    assert get_settings(load_text()) == get_settings(profile)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5", "2", "rumble_strength must be a number from 0 to 1, got 2"),
        ("0.5", "true", "rumble_strength must be a number from 0 to 1"),
        ("0.5", "50%", 'write "50%" in quotes|from 0 to 1'),
        ("1.5", "nan", "AIM: mouse_sensitivity .* from 0.01 to 100"),
        ("1.5", '"fast"', "mouse_sensitivity must be a number from 0.01 to 100"),
        ("1.5", "[1]", "mouse_sensitivity must be a number from 0.01 to 100"),
        ("1.5", "1,5", "write 1.5 with a decimal point"),
        ("true", "True", "write true in lower case"),
        ("true", '"maybe"', "invert_y must be true or false"),
        ('"auto_repeat"', "toggle", 'write "toggle" in quotes'),
        ("auto_repeat", "turbo", 'hold_mode must be one of "hold", "toggle", "auto_repeat"'),
        ("playstation", "sega", 'glyph_family must be one of "auto", "xbox"'),
        ("invert_y", "invert_yy", "did you mean 'invert_y'"),
        ("rumble_strength", "rumble_strenght", "did you mean 'rumble_strength'"),
        ("[action_settings.AIM]", "[action_setting.AIM]", "did you mean 'action_settings'"),
        ("[options]", "[action_settings]\nJUMP = 'toggle'\n[options]", "JUMP must be a table"),
        ("0.5", "{a = 1}", "rumble_strength must be a number"),
        ("100", "{a = 1}", "field_of_view must be an int"),
        ("[options]", "[option]", "did you mean 'options'"),
        ("invert_y = true", "invert_y = true\nINVERT_Y = false", "are the same setting"),
    ],
)
def test_wrong_value_names_the_setting_and_its_range(load_text, old, new, message):
    with pytest.raises(ProfileError, match=message):
        load_text(CLEAN.replace(old, new))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[bindings]\nrumble_strength = 0.5", "put it above the first table"),
        ("[options]\nglyph_family = 'xbox'", "put it above the first table"),
        ("invert_y = true", "put it under a table like [action_settings.JUMP]"),
        ("[action_settings]\ninvert_y = true", "put it under a table like"),
        ("[settings.AIM]\ninvert_y = true", "put it under [action_settings.AIM]"),
        ("[action_settings.JUPM]\ninvert_y = true", "did you mean JUMP?"),
        ("[action_settings.AIM]\nsensitivity = 2", "_sensitivity?"),
        ("[response.left_stick]\nvolume = 1", "put it under [options]"),
        ("[options]\nvolme = 1", "did you mean volume?"),
        ("[options]\nJUMP = ['key:j']", "put JUMP under [bindings]"),
    ],
)
def test_misplaced_line_gets_a_warning_and_survives(load_text, text, expected):
    profile = load_text(text)
    (warning,) = profile.warnings
    assert expected in warning
    profile.reset()
    profile.save()
    assert text in profile.path.read_text()


def test_comments_other_versions_lines_and_concurrent_edits_survive(load_text):
    profile = load_text(CLEAN + "volume = 0.8 # the default\nblood = 2\n")
    profile.path.write_text(profile.path.read_text().replace("= 0.5", "= 0.25"))
    profile.options["subtitles"] = True
    profile.save()
    assert "volume = 0.8 # the default\nblood = 2\n" in profile.path.read_text()
    assert (load_text().rumble_strength, load_text().unknown) == (0.25, ["options.blood"])
    older_game = load_text(options=[])
    older_game.reset()
    older_game.save()
    assert load_text().options["field_of_view"] == 100


@pytest.mark.parametrize("text", ["options = 3", "[options]\nx = [1]", "[settings]\ninvert_y = 5"])
def test_games_own_part_of_a_version_1_file_still_opens(load_text, text):
    assert load_text(text).warnings == []


def test_version_1_fixture_has_default_settings(load_text):
    profile = load_text((FIXTURES / "profile_v1.toml").read_text(encoding="utf-8"), options=[])
    assert get_settings(profile) == (1, None, {}, {})


def test_each_reset_removes_its_lines(load_text):
    profile = load_text(CLEAN)
    profile.reset(Act.AIM)
    del profile.action_settings[Boat.PADDLE], profile.options["difficulty"]
    profile.options["field_of_view"] = 90
    profile.rumble_strength = 1
    profile.glyph_family = None
    profile.save()
    assert profile.path.read_text().strip() == "version = 1"


def test_copies_are_independent(load_text):
    profile = load_text(CLEAN)
    duplicates = [profile.copy(), copy.deepcopy(profile)]
    profile.reset()
    assert [each.options["field_of_view"] for each in duplicates] == [100, 100]
    assert pickle.loads(pickle.dumps(ActionSettings(invert_x=True))).invert_x


def test_equal_members_of_two_int_enums_have_separate_settings():
    first, second = IntEnum("First", "A"), IntEnum("Second", "B")
    profile = UserProfile(ActionMap())
    profile.action_settings[first.A] = ActionSettings(invert_x=True)
    assert second.B not in profile.action_settings
    assert profile.action_settings[second.B] == ActionSettings()


def test_store_passes_options_on_and_finds_renamed_profiles(tmp_path):
    profiles = Profiles(tmp_path, create_default_map(), options=iter(OPTIONS))
    (profile := profiles.create("A")).options["volume"] = 0.5
    profile.save()
    profiles.rename("A", "B")
    assert [profiles.load("B").options["volume"] for _ in range(2)] == [0.5, 0.5]
    profiles.rename("B", "C")
    assert (profiles.load_or_create("B").options["volume"], profiles.names()) == (0.8, ["B", "C"])


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda p: p.options["volme"], "did you mean 'volume'"),
        (lambda p: p.options.update(volume=3), "from 0 to 1"),
        (lambda p: p.action_settings.update({Act.AIM: {}}), "must be an ActionSettings"),
        (lambda p: setattr(p, "glyph_family", "xbox"), "ControllerType.XBOX"),
        (lambda p: SliderOption("x", 5), "x must be a number from 0 to 1"),
        (lambda p: SliderOption("x", 0, 1, 0), "the maximum of x"),
        (lambda p: ChoiceOption("x", "abc"), "a list or a dict"),
        (lambda p: ChoiceOption("x", ["a", "A"]), "repeats another"),
        (lambda p: ToggleOption("a.b"), "no dot"),
        (lambda p: UserProfile(ActionMap(), options=[ToggleOption("a"), ToggleOption("A")]), "two"),
    ],
)
def test_misuse_names_the_fix(load_text, misuse, message):
    with pytest.raises((KeyError, TypeError, ValueError), match=message):
        misuse(load_text())


@pytest.mark.parametrize("text", ["options = 5", "[[options]]\nx = 1"])
def test_games_own_value_in_place_of_a_table_is_named_and_kept(load_text, text):
    (profile := load_text(text)).options["volume"] = 0.1
    with pytest.raises(ProfileError, match="rename its options"):
        profile.save()
    assert profile.path.read_text() == text


def test_slider_stops_include_its_exact_limits():
    option = SliderOption("speed", 1.0, 1 / 3, 4 / 3)
    stops = option._list_stops()
    assert list(map(option._validate_value, stops)) == stops
    assert (stops[0], stops[-1]) == (1 / 3, 4 / 3)
