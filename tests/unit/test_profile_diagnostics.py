"""A misplaced line in a profile gets a message that says where it belongs."""

from enum import Enum

import pytest

from ecs_input import ActionMap, Context, Key, ProfileError, Profiles, UserProfile
from tests.support.helpers import create_default_map

Ride = Enum("Ride", "THROTTLE")
CAR = Context("car", ActionMap({Ride.THROTTLE: [Key.W]}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[bindings]\nTHROTTLE = ["key:j"]', "put it under [contexts.car]"),
        ('[car]\nTHROTTLE = ["key:j"]', "put it under [contexts.car]"),
        ("[left_stick]\ndead_zone = 0.3", "put it under [response.left_stick]"),
    ],
)
def test_misplaced_line_names_its_table(tmp_path, text, expected):
    (path := tmp_path / "p.toml").write_text(text)
    (warning,) = UserProfile.load(path, create_default_map(), contexts=[CAR], warns=False).warnings
    assert expected in warning


def test_games_table_with_a_similar_name_is_no_mistake(tmp_path):
    (path := tmp_path / "p.toml").write_text("[contents]\npause = true")
    assert UserProfile.load(path, create_default_map()).warnings == []


def test_renamed_profile_with_typographic_quotes_is_not_created_again(tmp_path):
    profiles = Profiles(tmp_path, create_default_map())
    profiles.create("A")
    path = profiles.rename("A", "Bob").path
    path.write_text(path.read_text().replace('"Bob"', "“Bob”"), encoding="utf-8")
    with pytest.raises(ProfileError):
        profiles.load_or_create("Bob")


def test_files_with_composed_and_decomposed_names_list_once(tmp_path):
    for index, name in enumerate(("Zo\u00eb", "Zoe\u0308")):
        (tmp_path / f"{index}.toml").write_text(f'name = "{name}"', encoding="utf-8")
    assert Profiles(tmp_path, create_default_map()).names() == ["Zo\u00eb"]


def test_action_of_an_ambiguous_enum_is_refused_by_name(tmp_path):
    first, second = (Enum("Twin", "WAVE") for _ in range(2))
    profile = UserProfile(create_default_map())
    profile.actions.bind(second.WAVE, Key.B)
    ActionMap({first.WAVE: [Key.A]})
    with pytest.raises(ProfileError, match=r"bindings\.Twin\.WAVE would not load"):
        profile.save(tmp_path / "p.toml")


def test_late_context_issues_the_warning_that_replaces_an_earlier_one(tmp_path):
    (path := tmp_path / "p.toml").write_text('[car]\nTHROTTLE = ["key:j"]')
    profile = UserProfile.load(path, create_default_map(), warns=False)
    with pytest.warns(UserWarning, match=r"put it under \[contexts\.car\]"):
        profile.actions_for(CAR)
    assert len(profile.warnings) == 1


def test_version_too_large_for_a_float_breaks_only_its_own_profile(tmp_path):
    profiles = Profiles(tmp_path, create_default_map())
    profiles.create("Ann")
    (path := tmp_path / "p.toml").write_text(f"version = {10**400}")
    assert profiles.names() == ["Ann"]
    assert "update the game" in str(profiles.broken()[path])
