"""Prompts and screens, at 1280x720."""

import tempfile
from pathlib import Path

import esper
import pygame

from benchmarks.timing import Result, do_nothing, run_interleaved, time_calls
from benchmarks.workloads import PARTY
from ecs_input import ControlsMenu, Key, UserProfile
from ecs_input.testing import Rig
from ecs_input.ui import Glyphs, MenuView, Overlay
from examples.arena.actions import Act
from examples.arena.scenes.app import App
from examples.arena.scenes.play import Play

QUARTER_FRAME = 1000 / 60 / 4


def measure_drawing(work, draw, prepare=do_nothing):
    (time,) = run_interleaved(lambda: time_calls(draw, prepare, 40) / 1000)
    return Result(work, "a quarter of a 60 Hz frame", time, QUARTER_FRAME, "ms")


def run_benchmarks():
    screen = pygame.display.get_surface()
    with Rig() as rig:
        actions = PARTY.create_map(PARTY.create_enum())
        rig.install(actions)
        rig.connect()
        glyphs, action, overlay = Glyphs(), actions.rows()[5].action, Overlay()
        cached, fresh, hidden, empty = run_interleaved(
            lambda: time_calls(lambda: glyphs.get(action)),
            lambda: time_calls(lambda: Glyphs().get(action), call_count=10),
            lambda: time_calls(lambda: overlay.draw(screen)),
            lambda: time_calls(lambda: do_nothing()),
        )
        yield Result("an unchanged prompt's glyph", "drawing it anew", cached, fresh)
        yield Result("a hidden overlay", "an empty call", hidden, empty)
        esper.add_processor(menu := ControlsMenu(UserProfile(actions)))
        menu.open()
        view = MenuView()

        picture = screen.copy()
        times = run_interleaved(
            lambda: time_calls(lambda: view.draw(screen, menu), rig.tick, 40),
            lambda: time_calls(lambda: screen.blit(picture), rig.tick, 40),
        )
        yield Result("draw the unchanged controls menu", "one full blit", *times)

        def scroll_menu():
            rig.tap(Key.DOWN)
            rig.tick()

        yield measure_drawing(
            "draw the controls menu, scrolling", lambda: view.draw(screen, menu), scroll_menu
        )
        rig.tap(Key.PAGE_UP)
        yield measure_drawing(
            "draw the dead-zone page", lambda: view.draw(screen, menu), scroll_menu
        )
    with Rig() as rig, tempfile.TemporaryDirectory() as directory:
        app = App(screen, Path(directory), None)
        app.apply_profile(0, "Player 1")
        app.start(play := Play(app, [0]))
        overlay = Overlay((Act.DASH, 0))
        overlay.toggle()

        def tap_keys():
            for key in (Key.W, Key.A, Key.SPACE, Key.F)[app.state.tick % 12 :][:1]:
                rig.tap(key)
            rig.tick()

        yield measure_drawing("draw the arena", lambda: play.draw(screen), tap_keys)
        yield measure_drawing("draw the overlay", lambda: overlay.draw(screen), tap_keys)
