"""The input and checks for the pages on the loop, actions, entities, contexts and gestures."""

import esper
import pygame
import pytest

from ecs_input import Key, MouseButton, PadStick
from tests.support.manual import Page


@pytest.mark.parametrize("heading", ["A fixed step", "An asyncio loop"])
def test_loop_runs_fixed_ticks_until_quit(run_example, heading):
    game = run_example("loop", heading)
    assert game.state.tick > 0
    assert game.state.dt == pytest.approx(1 / 60)


def test_first_loop_moves_by_real_time(run_example, rig):
    game = run_example("loop", "The loop", 0)
    game.platform.tick_rate = None
    rig.press(Key.D)
    assert game.run_section("The loop", 1).position.x > 320


def test_turn_sees_the_tick_of_run_tick(window, rig):
    game = Page("loop")
    rig.tap(Key.D)
    game.run_section("Ticks without")
    assert (game.state.tick, game.state.just_pressed(game.Act.MOVE)) == (1, True)


def test_processors_added_by_hand_tick(run_example, rig):
    game = run_example("loop", "The processors")
    rig.tap(Key.SPACE)
    assert rig.tick().just_pressed(game.Act.JUMP)


def test_read_after_the_event_loop_sees_a_tap(window, rig, capsys):
    game = Page("from-pygame")
    rig.tap(Key.SPACE)
    game.run_all()
    assert capsys.readouterr().out == "jump\n"


def test_processor_of_esper_2_gets_its_argument(window, rig):
    game = Page("from-esper-2")
    rig.press(Key.D)
    assert game.run_all().box.x == pytest.approx(200 / 60)


def test_tap_within_a_tick_fires(run_example, rig, capsys):
    run_example("actions", "Actions")
    rig.tap(MouseButton.LEFT)
    rig.tick(3)
    assert capsys.readouterr().out.count("fire at") == 1


def test_edited_map(run_example, rig):
    game = run_example("actions", "Maps")
    for key in (Key.I, Key.D, Key.A, Key.SPACE):
        rig.press(key)
    assert rig.tick().vector(game.Act.MOVE) == (-1, -1)
    assert not game.state.is_held(game.Act.JUMP)


def test_stick_and_mouse_add_degrees(run_example, rig):
    game = run_example("actions", "Sources")
    rig.move(PadStick.RIGHT, (1, 0))
    rig.devices.mouse_motion((20, 0), (20, 0))
    assert rig.tick().axis(game.Act.AIM) == pytest.approx(3 + 2)


def test_characters(run_example, rig):
    game = run_example("actions", "Keys by character")
    rig.devices.key(Key.M, True, characters="?")
    rig.tap(Key.CTRL, Key.Z)
    assert rig.tick().is_held(game.Act.PAUSE)
    assert game.state.just_pressed(game.Act.CHARGE)


def test_viewport_and_virtual_cursor(run_example, rig):
    game = run_example("actions", "The pointer")
    assert game.area == (0, 0, 640, 360)
    x = rig.tick().cursor.x
    rig.press(Key.D)
    assert rig.tick().cursor.x == pytest.approx(x + 10)


def test_half_a_push_gives_a_fifth(run_example, rig):
    run_example("actions", "Analog response")
    rig.move(PadStick.RIGHT, (0.5, 0))
    assert rig.tick().stick(PadStick.RIGHT).x == pytest.approx(0.2, abs=0.01)


def test_hero_walks_is_stunned_and_changes_hands(run_example, rig):
    game = run_example("entities", "ActionState").run_section("Disabling an action")
    box = esper.component_for_entity(game.hero, pygame.FRect)
    rig.press(Key.D)
    for change, expected_x in ((game.stun, 0), (game.recover, 4)):
        change(game.hero)
        rig.tick()
        assert box.x == expected_x
    game.run_section("Owners")
    rig.tick()
    assert box.x == 4


def test_listeners_tell_a_release_from_a_cancel(run_example, rig, capsys):
    run_example("entities", "Listeners")
    rig.tap(Key.SPACE)
    for end_hold in (lambda: rig.release(Key.F), lambda: rig.devices.focus(False)):
        rig.press(Key.F)
        rig.tick(30)
        end_hold()
        rig.tick()
    expected = "1 jumps for slot 0\nan arrow, drawn for 0.5 seconds\nno arrow\n"
    assert capsys.readouterr().out == expected


def test_bot_and_squad(run_example, rig):
    game = run_example("entities", "Bots").run_section("A squad")
    rig.tick()
    assert (game.bot.just_pressed(game.Act.FIRE), game.bot.axis(game.Act.MOVE)) == (True, 1)
    assert {unit.x for _, unit in esper.get_component(game.Unit)} == {1}


def test_held_key_drives_the_car_at_once(run_example, rig):
    game = run_example("contexts", "Contexts")
    rig.press(Key.W)
    rig.tick()
    game.enter_car(None, None)
    assert (rig.tick().axis(game.Ride.THROTTLE), game.state.just_cancelled(game.Act.MOVE)) == (1, 1)
    game.leave_car(None, None)
    assert rig.tick().vector(game.Act.MOVE) == (0, -1)


def test_escape_pauses_and_resumes(run_example, rig):
    game = run_example("contexts", "Pausing")
    for expected_world in ("pause", game.game):
        rig.tap(Key.ESCAPE)
        rig.tick()
        assert esper.current_world == expected_world


def test_wheel_lets_only_fire_through(run_example, rig):
    game = run_example("contexts", "Letting an action through")
    game.bindings.push(game.wheel)
    rig.press(Key.F, Key.SPACE)
    assert set(rig.tick().held_actions) == {game.Act.FIRE}


def test_chord_charges_and_does_not_fire(run_example, rig):
    game = run_example("contexts", "Chords")
    rig.press(Key.CTRL, Key.F)
    assert set(rig.tick().held_actions) == {game.Act.CHARGE}


def test_handler_takes_any_key(run_example, rig):
    game = run_example("contexts", "Handlers")
    rig.press(Key.SPACE)
    assert (rig.tick().just_pressed(game.Act.JUMP), game.splash.pressed) == (False, True)


def test_hold_fills_its_bar_and_charges(run_example, rig, capsys):
    game = run_example("gestures", "Gestures")
    rig.press(Key.F)
    rig.tick(16)
    assert [game.screen.get_at((x, 10)) == pygame.Color("orange") for x in (59, 61)] == [1, 0]
    rig.tick(30)
    assert capsys.readouterr().out == "charged\n"


def test_early_jump_is_taken_once(run_example, rig, capsys):
    game = run_example("gestures", "The jump buffer")
    rig.tap(Key.SPACE)
    for is_on_ground in (False, False, True, True):
        rig.tick()
        game.jump_if_asked(is_on_ground)
    assert capsys.readouterr().out == "jump\n"


def test_aim_outlasts_the_stick(run_example, rig):
    game = run_example("gestures", "Aiming")
    for position in ((0, 1), (0, 0)):
        rig.move(PadStick.RIGHT, position)
        rig.tick()
    assert game.get_bullet_velocity((320, 180)) == (0, 500)


def test_held_key_steps_and_repeats(run_example, rig):
    game = run_example("gestures", "Steps")
    rig.press(Key.D)
    rig.tick(26)
    assert game.cell == (7, 5)


def test_mirrored_fireball(run_example, rig):
    game = run_example("gestures", "Motion commands")
    for key, is_down in ((Key.S, True), (Key.A, True), (Key.S, False), (Key.F, True)):
        rig.devices.key(key, is_down)
        rig.tick()
    assert game.fighter.just_pressed(game.Special.FIREBALL)
