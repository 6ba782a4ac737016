import esper
import pygame
import pytest

import ecs_input
from ecs_input import Key, PadAxis, PadButton
from ecs_input.testing import Rig
from examples.arena import headless
from examples.arena.actions import Act, install
from examples.arena.game.highlights import AFTER_KILL, LEAD_IN, Highlights, create_ghosts
from examples.arena.game.match import Simulation, list_simulated_components, start_match
from examples.arena.game.rules import get_match, list_fighters
from examples.arena.scenes import paint
from tests.support.helpers import run_python
from tests.support.x11_driver import ArenaDriver

pytestmark = pytest.mark.filterwarnings("ignore:no fast renderer")
A = PadButton.FACE_SOUTH


def run_arena(*arguments, **environment):
    return run_python("-m", "examples.arena", *arguments, **environment).stdout


@pytest.mark.parametrize("driver", [None, "x11"])
def test_arena_without_a_display_plays_headless(driver):
    printed = run_arena(SDL_VIDEODRIVER=driver, DISPLAY=None, WAYLAND_DISPLAY=None)
    assert printed.startswith("There is no display")
    assert printed.endswith(run_arena("--headless", "--ticks", 600))


def test_ten_thousand_random_ticks_replay_to_the_same_hash(tmp_path):
    path = tmp_path / "match.rec"
    live = run_arena("--headless", "--ticks", 10_000, "--record", path, PYTHONHASHSEED="1")
    assert live.startswith("10000 ticks")
    assert run_arena("--headless", "--replay", path, PYTHONHASHSEED="2") == live
    assert run_arena("--headless", "--ticks", 9_999).split()[-1] != live.split()[-1]


def test_kill_cam_shows_exactly_what_happened(rig):
    platform, first_world = install(headless=True), esper.current_world
    start_match(slots=())
    esper.add_processor(highlights := Highlights(), priority=-5)
    for kill in range(4):
        rig.tick()
        while (
            not get_match().last_kill or get_match().tick != get_match().last_kill[0] + AFTER_KILL
        ):
            rig.tick()
        expected_state = repr(list_simulated_components())
        esper.switch_world(f"replay-{kill}")
        ecs_input.add_processors(platform)
        create_ghosts(highlights.clip)
        esper.add_processor(Simulation(after=LEAD_IN))
        rig.tick(len(highlights.clip.frames))
        assert repr(list_simulated_components()) == expected_state
        esper.switch_world(first_world)


@pytest.fixture
def start_arena(x_server, tmp_path):
    def start_arena(**options):
        pygame.quit()
        paint._load_font.cache_clear()
        return ArenaDriver(tmp_path / "profiles", **options)

    return start_arena


def get_scene_name(game):
    game.draw()
    return type(game.scene).__name__


def test_join_play_pause_rebind_quit_and_find_the_binding_next_time(start_arena):
    with Rig() as rig:
        game = start_arena()
        pad = rig.plug()
        game.tap_keys("Return", "Return")
        game.tap_buttons(pad, A, A)
        assert (get_scene_name(game), game.scene.slots) == ("Play", [0, 1])
        before = [body.position for _, body, _ in list_fighters()]
        pad.axis(PadAxis.LEFT_X, -1)
        game.send_command("keydown", "d")
        game.run_ticks(20)
        game.send_command("keyup", "d")
        moved = [
            body.position - old for (_, body, _), old in zip(list_fighters(), before, strict=True)
        ]
        assert moved[0].x > 50 > -50 > moved[1].x
        pad.axis(PadAxis.LEFT_X, 0)
        game.tap_keys("Escape")
        assert get_scene_name(game) == "Pause"
        game.tap_keys("Down", "Return", *["Down"] * 7, "Return", "q", "Escape")
        assert get_scene_name(game) == "Pause"
        game.tap_keys("Up", "Up", "Return", "Up", "Return")
        assert game.app.scenes == []
    with Rig():
        game = start_arena()
        game.tap_keys("Return", "Return", "Return", "space")
        assert (get_scene_name(game), list_fighters()[0][2].dash_cooldown) == ("Play", 0)
        game.tap_keys("q")
        assert list_fighters()[0][2].dash_cooldown > 0
        assert ecs_input.prompt(Act.DASH).parts[0].control is Key.Q


def test_unplug_pauses_until_the_pad_returns_and_the_match_still_replays(
    start_arena, tmp_path, capsys
):
    with Rig() as rig:
        game = start_arena(record=tmp_path / "match.rec")
        pad = rig.plug()
        game.tap_keys("Return", "Return")
        game.tap_buttons(pad, A, A)
        for _ in range(3):
            pad.axis(PadAxis.TRIGGER_L, 1)
            game.send_command("keydown", "f")
            game.run_ticks(200)
            pad.tap(PadButton.SHOULDER_R)
            pad.detach()
            game.run_ticks(30)
            assert (get_scene_name(game), game.scene.unplugged_slots) == ("Pause", [1])
            game.send_command("keyup", "f")
            pad = rig.plug()
            game.run_ticks()
            assert game.scene.unplugged_slots == []
            game.tap_buttons(pad, A)
        game.run_ticks(200)
        game.app.quit()
        game.run_ticks()
    with Rig():
        assert headless.replay_match(tmp_path / "match.rec") == capsys.readouterr().out.strip()


def test_match_ends_with_the_winning_kill_and_a_rematch(start_arena, rig):
    game = start_arena()
    pad = rig.plug("ps5")
    game.tap_keys("Return")
    game.tap_buttons(pad, A, A)
    assert (pad.light_colors[-1], pad.effects[-1][21]) == (paint.SLOT_COLORS[0], 1)
    seen = []
    for _ in range(200):
        game.run_ticks(60)
        seen.append(type(game.scene).__name__)
    assert (seen[0], "KillCam" in seen, get_scene_name(game)) == ("Play", True, "Result")
    assert max(pad.rumbles) != (0, 0)
    game.tap_buttons(pad, A)
    assert (get_scene_name(game), get_match().last_kill) == ("Play", None)


def test_sensitivity_and_hold_mode_survive_a_restart_for_that_player_only(start_arena):
    def select_row(title):
        while game.scene.menu.rows[game.scene.menu.focus.row_index].title != title:
            game.tap_keys("Down")

    with Rig():
        game = start_arena()
        game.tap_keys("Down", "Return", "Tab", "Tab")
        select_row("Turn: key sensitivity")
        game.tap_keys(*["Right"] * 10)
        select_row("Fire: hold mode")
        game.tap_keys("Return")
        select_row("Language")
        game.tap_keys("Return")
        assert game.scene.menu.rows[-1].cells[0].text == "Fertig"
        game.tap_keys("Escape")
        game.app.quit()
        game.run_ticks()

    with Rig() as rig:
        game = start_arena()
        pad = rig.plug()
        game.tap_keys("Return", "Return")
        game.tap_buttons(pad, A, A)
        game.app.devices.assign_keyboard(0, 1)  # so that one key shows both players' settings
        players = [game.app.state.player(slot) for slot in (0, 1)]
        game.send_command("keydown", "l")
        assert [player.axis(Act.TURN) for player in players] == pytest.approx([8, 4])
        game.send_command("keyup", "l")
        game.tap_keys("f")
        assert [player.is_held(Act.FIRE) for player in players] == [True, False]
        game.tap_keys("f")
        assert (get_scene_name(game), players[0].is_held(Act.FIRE)) == ("Play", False)
        assert ecs_input.prompt(Act.DASH).label == "Leertaste"
