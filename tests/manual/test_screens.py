"""The input and checks for the pages on menus, prompts, rebinding, profiles and settings."""

import esper

from ecs_input import ActionMap, Context, Key, MouseButton, chord, prompt
from tests.support.manual import Page, read_page


def tap_in_turn(rig, *buttons):
    for button in buttons:
        rig.tap(button)
        rig.tick()


def test_button_slider_and_dialog(run_example, rig, capsys):
    game = run_example("menus", "Menus").run_section("Sliders").run_section("Dialogs")
    tap_in_turn(rig, Key.RETURN, Key.DOWN, Key.RIGHT)
    game.open_dialog()
    tap_in_turn(rig, Key.RIGHT, Key.RETURN, Key.RIGHT)
    game.draw_menu()
    assert (capsys.readouterr().out, game.settings) == ("player 1 starts the game\n", {"volume": 7})


def test_card_follows_the_mouse_and_returns(run_example, rig):
    game = run_example("menus", "Menus").run_section("Dragging")
    for position in ((40, 280), (500, 300)):
        rig.devices.mouse_motion(position, (9, 9))
        rig.press(MouseButton.LEFT)
        rig.tick()
    assert game.card.center == (500, 300)
    rig.release(MouseButton.LEFT)
    rig.tick()
    assert game.card.topleft == (20, 250)


def test_prompts(run_example, capsys):
    run_example("screens", "Prompts")
    assert capsys.readouterr().out == "Press Space to jump\nWASD\n"


def test_controls_menu_opens_with_the_games_title(run_example, rig):
    game = run_example("screens", "The controls menu")
    rig.tick()
    assert "Shoot" in [row.title for row in game.menu.rows]


def test_explanation_is_the_quoted_one(window, rig, capsys):
    game = Page("screens")
    game.bindings.push(Context("map screen", ActionMap(), modal=True))
    game.run_section("Why did my action not fire?", 0)
    assert capsys.readouterr().out.strip() in read_page("screens").replace("\n", " ")


def test_captured_chord_is_bound(run_example, rig):
    game = run_example("rebinding", "Capture")
    rig.tap(Key.CTRL, Key.J)
    rig.tick()
    assert chord(Key.CTRL, Key.J) in game.bindings.actions().sources(game.Act.JUMP)
    assert esper.get_processor(game.RebindJump) is None


def test_conflict_and_notation_print_as_commented(run_example, capsys):
    run_example("rebinding", "Conflicts").run_section("Notation")
    assert capsys.readouterr().out == "F is used for both Fire and Charge.\nkey:ctrl + key:s\n"


def test_text_field_gives_a_name(run_example, rig):
    game = run_example("rebinding", "Text fields")
    rig.devices.text("Zoë")
    tap_in_turn(rig, Key.RETURN)
    game.draw_field()
    assert game.get_entered_name() == "Zoë"


def test_profile_is_saved_and_applied(run_example, rig):
    game = run_example("profiles", "Profiles")
    rig.tap(Key.J)
    assert rig.tick().just_pressed(game.Act.JUMP)
    assert Key.J in game.profiles.load("Zoë").actions.sources(game.Act.JUMP)


def test_settings_options_and_translation(run_example, rig, capsys):
    game = run_example("settings", "Player settings")
    tap_in_turn(rig, Key.F)
    assert rig.tick().is_held(game.Act.FIRE)
    game.run_section("The game's own options").run_section("Translation")
    game.draw_subtitles(prompt(game.Act.JUMP).label)
    assert capsys.readouterr().out == "Leertaste\n"
