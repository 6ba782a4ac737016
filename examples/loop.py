"""The window and main loop that the short examples share."""

from collections.abc import Callable

import esper
import pygame
from pygame.typing import ColorLike

from ecs_input import FixedStep, PlatformProcessor

BACKGROUND, DIM, BRIGHT, ACCENT = (15, 17, 26), (70, 76, 98), (230, 232, 240), (84, 200, 255)


def draw_text(
    screen: pygame.Surface, text: str, position: tuple[float, float], color: ColorLike = BRIGHT
) -> None:
    screen.blit(pygame.Font(None, 24).render(text, True, color), position)


def run_loop(
    platform: PlatformProcessor,
    caption: str,
    draw: Callable[[pygame.Surface], None],
    run_tick: Callable[[], None] = esper.process,
) -> None:
    pygame.init()
    pygame.display.set_caption(caption)
    screen, clock, step = pygame.display.set_mode((640, 360)), pygame.Clock(), FixedStep(60)
    while not any(event.type == pygame.QUIT for event in platform.pump()):
        for _ in range(step.advance(clock.tick(120) / 1000)):
            run_tick()
        screen.fill(BACKGROUND)
        draw(screen)
        pygame.display.flip()
