"""Makes the manual's pictures from the real programs, under Xvfb with software pads.

Run ``python -m docs.screenshots [DIRECTORY [WIDTHxHEIGHT]]`` from the project's root.
"""

import os
import sys
import tempfile
from pathlib import Path
from unittest import mock

import esper
import pygame

from ecs_input import (
    ControllerType,
    Key,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    Wheel,
    chord,
)
from ecs_input.controls.source import convert_to_source
from ecs_input.prompts.labels import create_source_prompt
from ecs_input.testing import Rig
from ecs_input.ui import Glyphs, MenuView, Overlay
from ecs_input.ui.probe import Probe
from examples.arena.actions import Act
from examples.arena.game.components import Shot
from examples.arena.game.rules import get_match, list_fighters
from examples.arena.scenes import paint
from tests.support import sample_menu
from tests.support.manual import play_tutorial_step
from tests.support.x11_driver import ArenaDriver, X11Driver, run_xvfb

OUTPUT_DIRECTORY = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images"
SIZE = tuple(map(int, sys.argv[2].split("x"))) if sys.argv[2:] else (1280, 720)
#: With no directory given, only the pictures that the manual shows are kept.
MANUAL_IMAGES = (
    "arena",
    "controls",
    "dead-zones",
    "glyphs",
    "overlay",
    "probe",
    "small-menu",
    "touch",
    *(f"tutorial-{name}" for name in ("jump", "pad", "menu", "controls", "players")),
)


def save_image(surface, name):
    if sys.argv[1:] or name in MANUAL_IMAGES:
        pygame.image.save(surface, OUTPUT_DIRECTORY / f"{name}.png")


def capture_arena(rig, profiles):
    game = ArenaDriver(profiles)
    surface = pygame.Surface(SIZE)

    def capture_menu(name):
        MenuView().draw(surface, game.scene.menu)
        save_image(surface, name)

    game.run_ticks(200)
    save_image(game.draw(), "title")
    pad, second = rig.plug("ps5"), rig.plug("switch")
    game.tap_keys("Return")
    game.tap_buttons(pad, PadButton.FACE_SOUTH)
    game.tap_keys("Return", "Tab")
    game.send_command("type", "Zoe")
    game.tap_keys("Return")
    game.tap_buttons(second, PadButton.FACE_EAST)
    save_image(game.draw(), "lobby")
    game.tap_buttons(second, PadButton.FACE_SOUTH)
    game.tap_buttons(pad, PadButton.FACE_SOUTH)
    game.move_pointer(700, 400)
    game.send_command("keydown", "f")
    pad.axis(PadAxis.LEFT_X, 0.5)
    pad.axis(PadAxis.LEFT_Y, 0.35)
    pad.axis(PadAxis.RIGHT_X, 1)
    pad.axis(PadAxis.TRIGGER_L, 1)
    game.run_ticks(100)
    pad.axis(PadAxis.LEFT_X, 0)
    pad.axis(PadAxis.LEFT_Y, 0)
    for _ in range(2400):
        game.run_ticks()
        shots = [shot.charged for _, shot in esper.get_component(Shot)]
        alive = not any(fighter.dead for _, _, fighter in list_fighters())
        if alive and get_match().last_kill and len(shots) > 6 and any(shots):
            break
    save_image(game.draw(), "arena")
    overlay = Overlay((Act.MOVE, 0))
    overlay.toggle()
    for key in ("a", "space", "w", "space"):
        game.send_command("keydown", key)
        game.run_ticks(25)
        game.send_command("keyup", key)
    game.send_command("keyup", "f")
    pad.axis(PadAxis.LEFT_X, 0.4)
    game.run_ticks(20)
    surface.blit(pygame.transform.smoothscale(game.draw(), SIZE))
    overlay.draw(surface)
    save_image(surface, "overlay")
    pad.axis(PadAxis.LEFT_X, 0)
    game.draw()
    game.tap_buttons(pad, PadButton.START)
    save_image(game.draw(), "pause")
    game.tap_buttons(pad, PadButton.DPAD_DOWN, PadButton.DPAD_DOWN, PadButton.FACE_SOUTH)
    game.run_ticks(170)
    save_image(game.draw(), "kill-cam")
    game.tap_buttons(pad, PadButton.FACE_EAST, PadButton.DPAD_UP, PadButton.FACE_SOUTH)
    game.tap_buttons(pad, *[PadButton.DPAD_DOWN] * 7, *[PadButton.DPAD_RIGHT] * 2)
    capture_menu("controls")
    game.tap_buttons(pad, PadButton.FACE_SOUTH)
    capture_menu("capture")
    game.tap_buttons(pad, PadButton.DPAD_UP)
    capture_menu("conflict")
    game.tap_buttons(pad, PadButton.FACE_SOUTH, PadButton.SHOULDER_L)
    pad.axis(PadAxis.LEFT_X, 0.5)
    pad.axis(PadAxis.LEFT_Y, -0.3)
    game.tap_buttons(pad, *[PadButton.DPAD_RIGHT] * 10)
    capture_menu("dead-zones")
    game.tap_buttons(pad, PadButton.FACE_EAST)
    pad.detach()
    game.run_ticks(2)
    save_image(game.draw(), "reconnect")


def capture_touch(rig, profiles):
    game = ArenaDriver(profiles)
    for position in ((0.5, 0.5), (0.14, 0.5), (0.14, 0.5)):
        rig.touch(position)
        game.run_ticks(2)
        rig.touch()
        game.run_ticks(2)
    game.run_ticks(100)
    rig.touch((0.15, 0.72), (0.72, 0.75))
    rig.touch((0.19, 0.68), (0.78, 0.7))
    game.run_ticks(25)
    save_image(game.draw(), "touch")


def capture_probe(rig):
    pygame.display.init()
    screen = pygame.display.set_mode(SIZE)
    probe = Probe()
    desktop = X11Driver(lambda: (probe.platform.pump(), probe.run_tick()))
    pad, second = rig.plug("xbox"), rig.plug("ps5")
    desktop.tap_keys("r", "g", "space", "Shift_L")
    second.turn(24, -9)
    for position in ((0.3, 0.4), (0.5, 0.6)):
        second.touch(position)
    pad.press(PadButton.FACE_SOUTH)
    for axis, value in zip(PadAxis, (0.55, -0.35, -0.1, 0.05, 0, 0.6), strict=True):
        pad.axis(axis, value)
    desktop.run_frames()
    probe.draw(screen)
    save_image(screen, "probe")


def capture_small_menu(rig):
    menu = sample_menu.open_sample_menu(rig, translate=sample_menu.translate_to_german)
    next(name for name in sample_menu.iterate_screens(rig, menu) if name == "settings")
    MenuView(theme=sample_menu.LIGHT_THEME).draw(picture := pygame.Surface((320, 180)), menu)
    save_image(pygame.transform.scale_by(picture, 2), "small-menu")


def capture_glyphs():
    pygame.display.init()
    sheet, art = pygame.Surface((1280, 310)), Glyphs()
    sheet.fill((15, 17, 26))
    keys = [
        Key.W,
        Key.SPACE,
        Key.UP,
        Key.RETURN,
        chord(Key.CTRL, Key.S),
        *MouseButton,
        Wheel.UP,
        MouseAxis.MOTION,
    ]
    buttons = [
        *list(PadButton)[:5],
        *list(PadButton)[6:12],
        PadButton.TRIGGER_R,
        PadStick.LEFT,
        PadButton.RIGHT_STICK_UP,
    ]
    families = (ControllerType.XBOX, ControllerType.PLAYSTATION, ControllerType.NINTENDO)
    for row, family in enumerate((None, *families)):
        x = 24
        for source in buttons if family else keys:
            x = (
                sheet.blit(
                    art.render(create_source_prompt(convert_to_source(source), family), 52),
                    (x, 20 + row * 72),
                ).right
                + 18
            )
    save_image(sheet, "glyphs")


def capture_tutorial(rig, number, name, *inputs):
    """Save a step's window after ``inputs``, which are keys to tap and a pad's buttons."""

    def play(game):
        pad = rig.plug("ps5")
        yield 2
        for button in inputs:
            (rig if isinstance(button, Key) else pad).tap(button)
            yield 2
        if esper.current_world != "menu":
            min(esper.get_component(game.Hero))[1].box.x = 240
        yield 10
        save_image(pygame.display.get_surface(), f"tutorial-{name}")

    play_tutorial_step(number, play)


OUTPUT_DIRECTORY.mkdir(exist_ok=True)
with run_xvfb(), tempfile.TemporaryDirectory() as directory:
    with Rig() as rig:
        capture_arena(rig, Path(directory))
    pygame.quit()
    paint._load_font.cache_clear()
    with Rig() as rig:
        capture_touch(rig, Path(directory) / "touch")
    pygame.quit()
    with Rig() as rig:
        capture_probe(rig)
    with Rig() as rig:
        capture_small_menu(rig)
    capture_glyphs()
    for step in (
        (2, "jump", Key.SPACE),
        (3, "pad", PadButton.FACE_SOUTH),
        (5, "menu"),
        (6, "controls", Key.DOWN, Key.RETURN),
        (7, "players", Key.RETURN, PadButton.FACE_SOUTH),
    ):
        with Rig() as rig, mock.patch.dict(os.environ, XDG_CONFIG_HOME=directory):
            capture_tutorial(rig, *step)
