"""The roguelike, drawn with pygame."""

import pygame

from ecs_input import Vec2
from examples.loop import ACCENT, BACKGROUND, draw_text, run_loop
from examples.roguelike_rules import (
    CELL,
    describe_status,
    list_help_rows,
    list_symbols,
    run_tick,
    set_up_game,
)


def draw(screen: pygame.Surface) -> None:
    for cell, (symbol, color) in list_symbols().items():
        draw_text(screen, symbol, cell * CELL + Vec2(10, 8), color)
    draw_text(screen, describe_status(), (10, 326))
    if rows := list_help_rows():
        screen.fill(BACKGROUND, box := (190, 50, 260, 210))
        pygame.draw.rect(screen, ACCENT, box, 1)
        for row, (title, control) in enumerate(rows):
            draw_text(screen, title, (215, 72 + row * 30))
            draw_text(screen, control, (340, 72 + row * 30))


if __name__ == "__main__":
    platform = set_up_game()
    run_loop(platform, "Walk to the stairs", draw, lambda: run_tick(platform))
