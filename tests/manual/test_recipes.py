"""The input and checks for the recipes."""

import esper
import pygame
import pytest

from ecs_input import ActionListener, ActionState, Key, PadAxis, PadButton


def test_tap_shoots_and_hold_charges(run_example, rig):
    game = run_example("recipes", "Tap to fire")
    rig.tap(Key.F)
    assert rig.tick().just_pressed(game.Weapon.SHOOT)
    rig.press(Key.F)
    assert rig.tick(40).is_held(game.Weapon.CHARGE)


def test_keys_are_smoothed_and_the_stick_is_not(run_example, rig):
    game = run_example("recipes", "Smooth the keys")
    rig.press(Key.D)
    assert 0 < rig.tick(3).direction(game.Drive.STEER).x < 0.5
    rig.move(PadAxis.LEFT_X, 1)
    assert rig.tick().direction(game.Drive.STEER).x == 1


def test_broken_profile_still_starts_with_a_language_and_a_menu(run_example, rig, tmp_path):
    (tmp_path / "controls.toml").write_text("[")
    game = run_example("recipes", "Smooth the keys").run_section("Start even if")
    game.run_section("Follow a language").run_section("Use the controls menu")
    game.profile.options["language"] = "de"
    game.update_language()
    game.open_menu(None, None)
    rig.tick()
    assert (game.platform.translate("Done"), game.menu.is_open) == ("Fertig", True)
    assert (tmp_path / "controls.toml").read_text() == "["


def test_match_restarts_from_a_menus_callback(run_example, rig):
    game, menu_world = run_example("recipes", "Start a match again"), esper.current_world
    esper.create_entity(ActionListener[game.Act.JUMP](game.restart_match))
    for _ in range(3):
        rig.tap(Key.SPACE)
        rig.tick()
        ((_, (box, controls)),) = esper.get_components(pygame.FRect, ActionState)
        rig.tap(Key.F)
        rig.tick()
        assert (esper.current_world, box.x, controls.presses(game.Act.FIRE)) == ("match", 0, 1)
        box.x = 9
        game.platform.switch_world(menu_world)


def test_ghost_repeats_the_best_lap(run_example, rig):
    game = run_example("recipes", "Race a ghost")
    for key, is_best in ((Key.D, True), (Key.A, False)):
        game.start_lap()
        rig.press(key)
        rig.tick(3)
        game.finish_lap(is_best)
        rig.release(key)
    game.start_lap()
    rig.tick()
    assert max(esper.get_component(ActionState))[1].axis(game.Act.MOVE) == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pad_presses_a_pygame_gui_button(run_example, rig):
    pad, game = rig.plug(), run_example("recipes", "Use a pad in a pygame_gui")
    for button in (PadButton.DPAD_DOWN, PadButton.FACE_SOUTH):
        pad.tap(button)
        rig.tick()
    game.show_focus()
    (event,) = pygame.event.get(game.pygame_gui.UI_BUTTON_PRESSED)
    assert (event.ui_element.text, event.ui_element.is_selected) == ("Quit", True)


def test_rhythm_recipe_judges_a_press_between_frames(run_example, rig, monkeypatch):
    def advance_time(seconds):
        now[0] += seconds
        if round(now[0], 6) == 0.507:
            rig.tap(Key.F)

    now = [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monkeypatch.setattr("time.sleep", advance_time)
    game = run_example("recipes", "Judge a rhythm game")
    game.wait_for_frame(0.52)
    assert game.errors == [pytest.approx(0.007)]
