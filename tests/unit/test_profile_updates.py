"""A profile outlasts the game's updates, other programs and oversized input."""

import errno
import sys
import threading
import tomllib
from enum import Enum
from pathlib import Path

import pytest

from ecs_input import (
    ActionMap,
    Character,
    ChoiceOption,
    Context,
    JoyButton,
    Key,
    MouseButton,
    PadButton,
    PadGyro,
    PadStick,
    ProfileError,
    Profiles,
    SliderOption,
    ToggleOption,
    UserProfile,
)
from ecs_input.menu.profile_saving import save_profile
from ecs_input.profiles import toml_file
from tests.support.helpers import Act, Menu

SOUTH = PadButton.FACE_SOUTH
FIRST_VERSION = {Act.JUMP: [Key.SPACE], Act.FIRE: [Key.F]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.toml"


def load_profile(path, rows=FIRST_VERSION, **options):
    return UserProfile.load(path, ActionMap(rows), warns=False, **options)


def save_sources(path, sources, rows=FIRST_VERSION, action=Act.JUMP):
    profile = load_profile(path, rows)
    profile.actions.replace({action: sources})
    profile.save()


@pytest.mark.parametrize(
    ("old", "stored", "new", "expected"),
    [
        (SliderOption("x", 90, 60, 120), 120, SliderOption("x", 90, 60, 110), 110),
        (SliderOption("x", 90, 60, 120), 60, SliderOption("x", 90, 70, 110), 70),
        (SliderOption("x", 1.0, 0, 9), 2.7, SliderOption("x", 1, 0, 9), 3),
        (SliderOption("x", 0.5), 1.0, SliderOption("x", 0.5, 0, 0.75), 0.75),
        (SliderOption("x", 0.5), 0.7, ToggleOption("x", True), True),
        (ToggleOption("x"), True, SliderOption("x", 0.5), 0.5),
        (ToggleOption("x"), True, ChoiceOption("x", ["low", "high"]), "low"),
        (ChoiceOption("x", ["en", "fr"]), "fr", ChoiceOption("x", ["de", "en"], "en"), "en"),
        (ChoiceOption("x", [30, 144]), 144, ChoiceOption("x", [30, 60, 120]), 120),
        (ChoiceOption("x", Menu), Menu.OK, ChoiceOption("x", [Menu.DRIVE]), Menu.DRIVE),
        (ChoiceOption("x", ["a", "b"]), "b", SliderOption("x", 0.5), 0.5),
    ],
)
def test_value_that_is_no_longer_offered_warns_and_stays(path, old, stored, new, expected):
    profile = load_profile(path, options=[old])
    profile.options["x"] = stored
    profile.actions.rebind(Act.JUMP, Key.SPACE, Key.G)
    profile.save()
    with pytest.warns(UserWarning, match="x = .* is not available"):
        profile = UserProfile.load(path, ActionMap(FIRST_VERSION), options=[new])
    assert (profile.options["x"], profile.actions.sources(Act.JUMP)) == (expected, [Key.G])
    profile.rumble_strength = 0.5
    profile.save()
    assert load_profile(path, options=[old]).options["x"] == stored
    profile.reset()
    profile.save()
    assert "options" not in tomllib.loads(path.read_text())


@pytest.mark.parametrize("sources", [[Key.G], []])
@pytest.mark.parametrize("added", [SOUTH, MouseButton.RIGHT, JoyButton(1)])
def test_default_for_a_new_kind_of_device_arrives_until_it_is_removed(path, sources, added):
    save_sources(path, sources)
    update = FIRST_VERSION | {Act.JUMP: [Key.SPACE, Key.UP, added]}
    save_sources(path, [Key.H], update, Act.FIRE)
    assert load_profile(path, update).actions.sources(Act.JUMP) == [*sources, added]
    save_sources(path, sources, update)
    assert load_profile(path, update).actions.sources(Act.JUMP) == sources
    save_sources(path, [Key.K])  # in the older version again
    assert load_profile(path, update).actions.sources(Act.JUMP) == [Key.K]


def test_gyro_arrives_beside_a_rebound_stick(path):
    save_sources(path, [PadStick.LEFT], {Act.AIM: [PadStick.RIGHT]}, Act.AIM)
    profile = load_profile(path, {Act.AIM: [PadStick.RIGHT, PadGyro.AIM]})
    assert profile.actions.sources(Act.AIM) == [PadStick.LEFT, PadGyro.AIM]


@pytest.mark.parametrize("is_declared", [False, True])
def test_default_arrives_in_a_context(path, is_declared):
    profile = load_profile(path, contexts=[Context("My car", ActionMap({Menu.DRIVE: [Key.W]}))])
    profile.contexts["My car"].rebind(Menu.DRIVE, Key.W, Key.I)
    profile.save()
    save_sources(path, [Key.G])  # by a program that never mentions the context
    car = Context("My car", ActionMap({Menu.DRIVE: [Key.W, SOUTH]}))
    profile = load_profile(path, contexts=[car] * is_declared)
    assert profile.actions_for(car).sources(Menu.DRIVE) == [Key.I, SOUTH]


def test_older_file_reads_as_before_and_gets_notes_at_its_next_change(path):
    path.write_text(text := 'version = 1\n[bindings]\nJUMP = ["key:g"]\n')
    rows = FIRST_VERSION | {Act.JUMP: [Key.SPACE, SOUTH]}
    profile = load_profile(path, rows)
    profile.save()
    assert (profile.actions.sources(Act.JUMP), path.read_text()) == ([Key.G], text)
    profile.rumble_strength = 0.5
    profile.save()
    profile = load_profile(path, {Act.JUMP: [Key.SPACE, SOUTH, MouseButton.LEFT]})
    assert (profile.actions.sources(Act.JUMP), profile.unknown) == ([Key.G, MouseButton.LEFT], [])
    profile.reset()
    profile.save()
    assert tomllib.loads(path.read_text()) == {"version": 1}


@pytest.mark.parametrize("note", ["1", "{}", "{defaults = 1}", "{defaults = [1]}", '"keyboard"'])
def test_damaged_note_is_skipped(path, note):
    path.write_text(f'[bindings]\nJUMP = ["key:g"]\n[when_saved.bindings]\n"Act.JUMP" = {note}')
    rows = {Act.JUMP: [Key.SPACE, SOUTH]}
    assert load_profile(path, rows).actions.sources(Act.JUMP) == [Key.G]
    save_sources(path, [Key.H], rows)
    assert load_profile(path, rows).actions.sources(Act.JUMP) == [Key.H]


def test_default_arrives_after_the_enum_and_the_action_are_renamed(path):
    save_sources(path, [Key.G])
    path.write_text(path.read_text().replace("Act.", "FormerName."))
    renamed = Enum("Verb", [("LEAP", 1), ("JUMP", 1)])
    profile = load_profile(path, {renamed.LEAP: [Key.SPACE, SOUTH]})
    assert profile.actions.sources(renamed.LEAP) == [Key.G, SOUTH]


def test_saved_line_keeps_its_action_when_an_update_reuses_the_name(path):
    save_sources(path, [Key.G])
    horse = Enum("Horse", "JUMP")
    actions = load_profile(path, {horse.JUMP: [Key.H]} | FIRST_VERSION).actions
    assert (actions.sources(Act.JUMP), actions.sources(horse.JUMP)) == ([Key.G], [Key.H])


def test_two_actions_that_an_update_merges_keep_the_first_line(path):
    save_sources(path, [Key.G])
    save_sources(path, [Key.H], action=Act.FIRE)
    merged = Enum("Act", [("JUMP", 1), ("FIRE", 1)])
    profile = load_profile(path, {merged.JUMP: [Key.SPACE]})
    assert profile.actions.sources(merged.JUMP) == [Key.G]
    assert profile.warnings == ["FIRE is ignored, since JUMP is the same action"]
    profile.reset()
    profile.save()
    assert load_profile(path).actions == ActionMap(FIRST_VERSION)


@pytest.mark.parametrize(
    ("taken", "update"),
    [
        (Key.G, {Act.DASH: [Key.G]}),
        (Key.G, {Act.DASH: [Character("g")]}),
        (Key.LEFT_SHIFT, {Act.DASH: [Key.SHIFT]}),
        (SOUTH, {Act.DASH: [PadButton.FACE_LABEL_B]}),
        (Key.G, {Act.FIRE: [Key.G]}),
    ],
)
def test_new_default_on_a_taken_control_warns_until_the_line_changes(path, taken, update):
    save_sources(path, [taken])
    profile = load_profile(path, rows := FIRST_VERSION | update)
    (warning,) = profile.warnings
    assert (
        f"bound to Jump, and is now also a default of {next(iter(update)).name.title()}" in warning
    )
    profile.rumble_strength = 0.5
    profile.save()
    assert load_profile(path, rows).warnings == [warning]
    save_sources(path, [taken, Key.K], rows)
    assert load_profile(path, rows).warnings == []


def test_arriving_row_on_a_taken_button_warns(path):
    save_sources(path, [Key.G])
    save_sources(path, [SOUTH], action=Act.FIRE)
    (warning,) = load_profile(path, FIRST_VERSION | {Act.JUMP: [Key.SPACE, SOUTH]}).warnings
    assert warning.startswith("A is bound to Fire, and is now also a default of Jump")


@pytest.mark.parametrize("is_modal", [False, True])
def test_new_default_in_a_context_warns_unless_that_is_modal(path, is_modal):
    save_sources(path, [Key.G])
    car = Context("car", ActionMap({Menu.DRIVE: [Key.G]}), modal=is_modal)
    assert len(load_profile(path, contexts=[car]).warnings) == (not is_modal)


def test_control_that_the_player_shares_on_purpose_gives_no_warning(path):
    save_sources(path, [Key.F])
    assert load_profile(path).warnings == []
    save_sources(path, [Key.H], action=Act.FIRE)
    profile = load_profile(path)
    profile.reset(Act.FIRE)
    profile.save()
    assert load_profile(path).warnings == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a." * 15_000 + "a = 1", "100 parts"),
        ('"a" . ' * 15_000 + "a = 1", "100 parts"),
        ("[" + "a." * 15_000 + "a]", "100 parts"),
        ("x = {" + "a." * 15_000 + "a = 1}", "100 parts"),
        ("x = " + "1" * 50_000, "4,300 characters"),
        ("x = [0x" + "f" * 50_000 + "]", "4,300 characters"),
        ("1" * 50_000, "4,300 characters"),
    ],
    ids=range(7),
)
def test_text_past_a_limit_is_refused_before_it_is_parsed(path, monkeypatch, text, message):
    path.write_text(text)
    parsed_texts, loads = [], toml_file.tomlrt.loads
    monkeypatch.setattr(toml_file.tomlrt, "loads", lambda t: parsed_texts.append(t) or loads(""))
    with pytest.raises(ProfileError, match=message):
        load_profile(path)
    assert text not in parsed_texts


def test_limits_do_not_apply_to_strings_and_comments(path):
    dots = "a." * 5000
    path.write_text(f'''# {dots}\n[game]\nx = "\\"{dots}"\ny = """"\n{dots}""""\nz = '{dots}'\n''')
    save_sources(path, [Key.G])
    assert tomllib.loads(path.read_text())["game"]["z"] == dots


def test_menu_says_why_it_has_not_saved(path):
    profile = UserProfile(ActionMap(FIRST_VERSION))
    assert "only until you quit" in save_profile(profile)
    path.write_text(text := '[bindings]\nJUMP = ["key:spcae"]')
    profile.path = path
    profile.actions.rebind(Act.FIRE, Key.F, Key.H)
    assert ("did you mean 'key:space'" in save_profile(profile), path.read_text()) == (True, text)
    path.write_text(text.replace("spcae", "g"))
    assert save_profile(profile) == ""
    assert load_profile(path).actions == ActionMap({Act.JUMP: [Key.G], Act.FIRE: [Key.H]})


@pytest.fixture
def lock_file(monkeypatch):
    """Return a function that opens a file, which can then be neither replaced nor deleted."""
    files = []

    def refuse_while_open(method):
        def call_method(self, *arguments):
            if not all(file.closed for file in files) and (arguments or self.suffix == ".toml"):
                raise PermissionError(errno.EACCES, "Access is denied")
            return method(self, *arguments)

        return call_method

    for name in () if sys.platform == "win32" else ("replace", "unlink"):
        monkeypatch.setattr(Path, name, refuse_while_open(getattr(Path, name)))
    yield lambda path: files.append(path.open()) or files[-1]
    for file in files:
        file.close()


def test_save_and_delete_wait_for_another_program(tmp_path, lock_file):
    profiles = Profiles(tmp_path, ActionMap(FIRST_VERSION))
    profile = profiles.create("Ann")
    profile.actions.bind(Act.JUMP, Key.G)
    threading.Timer(0.25, lock_file(profile.path).close).start()
    profile.save()
    assert profiles.load("Ann").actions == profile.actions
    threading.Timer(0.25, lock_file(profile.path).close).start()
    profiles.delete("Ann")
    assert list(tmp_path.iterdir()) == []


def test_file_that_stays_open_is_reported_as_such(path, lock_file):
    save_sources(path, [Key.G])
    lock_file(path)
    assert save_profile(load_profile(path)).endswith("Another program has the file open")
    assert list(path.parent.iterdir()) == [path]
