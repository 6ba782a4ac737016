"""Keys by what they type, and the editing of text."""

import pytest

from ecs_input import (
    ActionMap,
    Character,
    Context,
    Key,
    PadButton,
    UserProfile,
    chord,
    explain,
    format_source,
    parse_source,
    prompt,
)
from ecs_input.ui import Glyphs
from tests.support.helpers import Act, Menu

ACTIONS = ActionMap(
    {Act.PAUSE: [Character("?")], Act.SAVE: [chord(Key.CTRL, Character("Z"))], Act.FIRE: [Key.Y]}
)


def test_character_is_held_until_its_key_lifts(rig):
    rig.install(ACTIONS)
    rig.press(Key.SLASH)
    assert not rig.tick().held_actions
    rig.release(Key.SLASH)
    rig.press(Key.SHIFT, Key.SLASH)
    rig.release(Key.SHIFT)
    rig.bindings.push(Context("unrelated", ActionMap({Menu.OK: [Key.K]})))
    assert rig.tick().held_actions == {Act.PAUSE}
    rig.release(Key.SLASH)
    assert rig.tick().just_released(Act.PAUSE)


def test_chord_on_a_character_claims_its_key(rig):
    rig.install(ACTIONS)
    rig.press(Key.CTRL)
    rig.devices.key(Key.Y, True, characters="z")  # as on a German layout
    assert rig.tick().held_actions == {Act.SAVE}


@pytest.mark.parametrize(("upper", "lower"), [(Key.Z, Character("z")), (Character("z"), Key.Z)])
def test_context_hides_a_key_and_its_character_alike(rig, upper, lower):
    rig.install(ActionMap({Act.FIRE: [lower]}))
    rig.bindings.push(Context("top", ActionMap({Menu.OK: [upper]})))
    rig.press(Character("z"))
    assert rig.tick().held_actions == {Menu.OK}


def test_prompt_glyph_conflict_and_explanation(window, rig):
    rig.install(ACTIONS)
    assert (prompt(Act.PAUSE).label, prompt(Act.SAVE).label) == ("?", "Ctrl+Z")
    assert Glyphs().render(prompt(Act.PAUSE), 32).size == (32, 32)
    rig.press(Key.Z)
    rig.tick()
    assert "needs Ctrl down first" in explain(Act.SAVE)
    (conflict,) = ActionMap({Act.FIRE: [Key.Z], Act.JUMP: [Character("z")]}).conflicts()
    assert str(conflict) == "Z is used for both Fire and Jump."


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ((Key.SHIFT, Key.SLASH), Character("?")),
        ((Key.CTRL, Key.Z), chord(Key.CTRL, Character("z"))),
        ((Key.F1,), Key.F1),
    ],
)
def test_capture_can_give_characters(game, keys, expected):
    capture = game.bindings.capture(characters=True)
    game.press(*keys)
    assert capture.source == expected


@pytest.mark.parametrize("character", '?+(),@:"\\“éя5')
def test_notation_and_profiles_keep_any_character(tmp_path, character):
    source = chord(Key.CTRL, Character(character))
    assert format_source(source) == f"key:ctrl + char:{character}"
    assert parse_source(f"Key:Ctrl+ CHAR: {character.upper()} (carried)").control == source.control
    profile = UserProfile(ACTIONS)
    profile.actions.bind(Act.FIRE, source, Character(character))
    profile.save(tmp_path / "p.toml")
    assert UserProfile.load(tmp_path / "p.toml", ACTIONS).actions == profile.actions


@pytest.mark.parametrize(
    ("create_source", "message"),
    [
        (lambda: Character("ab"), "character.*'ab'"),
        (lambda: Character(" "), "use Key"),
        (lambda: parse_source("char:ab"), "one character"),
        (lambda: chord(Character("a"), Key.B), "last in a chord"),
    ],
)
def test_wrong_character_is_named(create_source, message):
    with pytest.raises(ValueError, match=message):
        create_source()


def test_caret_moves_and_edits_repeat(game):
    field = game.bindings.capture_text("abcdef", max_length=8)
    game.tap(Key.LEFT)
    game.tap(Key.BACKSPACE)
    game.devices.text("WXYZ")
    assert (field.text, field.caret) == ("abcdWXYf", 7)
    game.tap(Key.HOME)
    game.press(Key.DELETE)
    game.tick(27)
    assert (field.text, field.caret) == ("dWXYf", 0)
    game.tap(Key.END)
    game.devices.compose_text("に")
    game.tap(Key.LEFT)
    assert (field.caret, field.composition) == (5, "に")


def test_pad_button_cancels_a_text_field_and_reaches_no_action(game):
    field = game.bindings.capture_text(cancel=[PadButton.FACE_SOUTH])
    game.press(PadButton.START, PadButton.FACE_SOUTH)
    assert (field.cancelled, game.tick().held_actions, game.bindings.stack()) == (
        True,
        {Act.PAUSE},
        [],
    )


def test_typing_ends_a_repeat_and_a_character_can_cancel(game):
    field = game.bindings.capture_text("abc", cancel=[Character("`")])
    game.press(Key.BACKSPACE, Key.X)
    game.devices.text("x")
    game.tick(60)
    game.press(Key.GRAVE)
    assert (field.text, field.cancelled) == ("abx", True)


@pytest.mark.parametrize("controls", [(Character("w"), Key.W), (Key.W, Character("w"))])
def test_first_bound_of_equal_chords_on_a_key_and_its_character_wins(rig, controls):
    first, second = chord(Key.CTRL, controls[0]), chord(Key.ALT, controls[1])
    rig.install(ActionMap({Act.JUMP: [first], Act.FIRE: [second]}))
    rig.press(Key.CTRL, Key.ALT, Key.W)
    assert set(rig.tick().held_actions) == {Act.JUMP}
