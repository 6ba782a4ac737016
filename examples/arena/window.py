"""The window and the main loop."""

import os
from pathlib import Path

import pygame

from ecs_input import FixedStep
from ecs_input.ui import Overlay
from examples.arena.actions import TICK_RATE, Act
from examples.arena.game.level import HEIGHT, WIDTH
from examples.arena.scenes.app import App
from examples.arena.scenes.play import Play
from examples.arena.scenes.title import Title


def open_window() -> pygame.Surface | None:
    try:
        pygame.display.init()
    except pygame.error:
        return None
    if pygame.display.get_driver() in ("dummy", "offscreen"):
        return None
    # Have SCALED fill the window smoothly, and not only at whole multiples.
    os.environ.setdefault("PYGAME_FORCE_SCALE", "photo")
    os.environ.setdefault("SDL_HINT_RENDER_SCALE_QUALITY", "1")
    pygame.font.init()
    pygame.display.set_caption("Arena")
    return pygame.display.set_mode((WIDTH, HEIGHT), pygame.SCALED | pygame.RESIZABLE)


def run_game(
    screen: pygame.Surface,
    profiles: Path | None,
    record: Path | None,
    replay: Path | None,
    ticks: int | None,
) -> None:
    app = App(screen, profiles, record)
    overlay = Overlay((Act.DASH, 0))
    clock = pygame.Clock()
    step = FixedStep(TICK_RATE)
    with app.platform as platform:
        app.start(Play(app, [], replay) if replay else Title(app))
        while app.scenes and (ticks is None or app.state.tick < ticks):
            for event in platform.pump():
                if event.type == pygame.QUIT:
                    app.quit()
                elif event.type == pygame.KEYDOWN and event.key == pygame.K_F3:
                    overlay.toggle()
            for _ in range(step.advance(clock.tick(120) / 1000)):
                app.tick()
            if app.scenes:
                app.scenes[-1].draw(screen)
                overlay.draw(screen)
                pygame.display.flip()
        app.quit()
        app.tick()
