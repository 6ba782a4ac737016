import shutil

import pytest

from ecs_input import ActionMap, Key, ProfileError, Profiles
from tests.support.helpers import Act, create_default_map


@pytest.fixture
def profiles(tmp_path):
    return Profiles(tmp_path / "deep" / "profiles", create_default_map())


def test_create_list_rename_delete(profiles):
    assert profiles.names() == []
    profile = profiles.create("Ann")
    profile.actions.bind(Act.DASH, Key.Q)
    profile.save()
    profiles.rename("Ann", "Bo")
    profiles.create("Ann")
    dash_sources = [profiles.load(name).actions.sources(Act.DASH) for name in profiles.names()]
    assert dash_sources == [[], [Key.Q]]
    for use_existing_name in (lambda: profiles.create("Bo"), lambda: profiles.rename("Ann", "Bo")):
        with pytest.raises(ProfileError, match="already"):
            use_existing_name()
    profiles.delete("Bo")
    assert profiles.names() == ["Ann"]
    with pytest.raises(ProfileError, match="did you mean 'Ann'"):
        profiles.load("Anne")


def test_name_is_text(profiles, tmp_path):
    names = [
        "../x",
        "CON",
        "con",
        "Zoë",
        "Zoe",
        "a/b\\c",
        "..",
        '"\n[bindings]',
        "名前",
        "x" * 200,
        " a ",
    ]
    for name in names:
        profiles.create(name)
    assert sorted(profiles.names()) == sorted(names)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {profiles.folder}
    assert len({path.name.lower() for path in files if path.name.isascii()}) == len(names)
    with pytest.raises(ValueError, match="1 to 200"):
        profiles.create(" ")


def test_broken_profile_hides_no_other_and_is_kept(profiles):
    valid, broken = profiles.create("Ann"), profiles.create("Bo")
    broken.path.write_text("[oops")
    shutil.copy(valid.path, copy_path := valid.path.with_name(f"{valid.path.stem} copy.toml"))
    (profiles.folder / "By hand.TOML").write_text('[bindings]\nJUMP = "key:j"')
    assert profiles.names() == ["Ann", "By hand"]
    assert set(profiles.broken()) == {broken.path, copy_path}
    for call in (profiles.load, profiles.create, profiles.load_or_create):
        with pytest.raises(ProfileError, match="not valid TOML"):
            call("Bo")
    assert broken.path.read_text() == "[oops"


def test_default_directory_is_the_platforms(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    directory = Profiles.for_game("My Game", create_default_map()).folder
    assert directory.parts[-2:] == ("My Game", "profiles")
    with pytest.raises(ValueError, match="cannot name a directory"):
        Profiles.for_game("../x", create_default_map())


@pytest.mark.parametrize("attempt", range(2))
def test_rig_gives_each_test_an_empty_settings_directory(input_rig, tmp_path, attempt):
    profiles = Profiles.for_game("My game", ActionMap())
    assert profiles.names() == []
    assert profiles.create("Zoë").path.is_relative_to(tmp_path.parent)
