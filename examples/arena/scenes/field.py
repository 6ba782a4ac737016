"""Draws the match in the current world."""

from collections.abc import Collection, Mapping
from functools import cache
from math import sin, tau

import esper
import pygame
from pygame import Surface, draw

from ecs_input import ActionState, Vec2
from examples.arena.actions import Act
from examples.arena.game.components import Body, Fighter, Medkit, Shot, Spark
from examples.arena.game.fighting import DASH_COOLDOWN
from examples.arena.game.level import BOTTOM, CENTRE, HEIGHT, LEFT, PILLARS, RIGHT, TOP, WIDTH
from examples.arena.game.rules import KILLS_TO_WIN, get_match, list_fighters
from examples.arena.scenes.paint import (
    BACKGROUND,
    GREY,
    PANEL,
    SLOT_COLORS,
    WHITE,
    blend_color,
    draw_text,
)


@cache
def render_floor() -> Surface:
    image = Surface((WIDTH, HEIGHT))
    image.fill(BACKGROUND)
    inside = pygame.Rect(LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP)
    draw.rect(image, (19, 22, 35), inside, border_radius=18)
    for x in range(LEFT + 56, RIGHT, 56):
        draw.line(image, (25, 29, 46), (x, TOP), (x, BOTTOM - 1))
    for y in range(TOP + 12, BOTTOM, 56):
        draw.line(image, (25, 29, 46), (LEFT, y), (RIGHT - 1, y))
    draw.aacircle(image, (36, 42, 66), CENTRE, 84, 2)
    draw.rect(image, (62, 72, 112), inside.inflate(6, 6), 3, border_radius=20)
    for centre, radius in PILLARS:
        draw.aacircle(image, (62, 72, 112), centre, radius)
        draw.aacircle(image, (32, 37, 58), centre, radius - 3)
        draw.aacircle(image, (42, 49, 76), centre, radius * 0.55, 2)
    return image


def draw_field(
    screen: Surface, shake_strength: float = 0.0, aim_line_slots: Collection[int] = ()
) -> None:
    match = get_match()
    kill_age = match.tick - match.last_kill[0] if match.last_kill else 99
    shake = Vec2(sin(kill_age * 2.1), sin(kill_age * 3.3 + 1)) * max(0, 7 - kill_age * 0.5)
    if shake := shake * shake_strength:
        screen.fill(BACKGROUND)
    screen.blit(render_floor(), shake)
    for _, (body, medkit) in esper.get_components(Body, Medkit):
        x, y = body.position
        brightness = 0.15 if medkit.respawn_ticks else 0.85 + 0.15 * sin(match.tick / 8)
        color = blend_color((120, 240, 170), brightness)
        draw.rect(screen, color, (x - 13, y - 4, 26, 9), border_radius=3)
        draw.rect(screen, color, (x - 4, y - 13, 9, 26), border_radius=3)
    for _, spark in esper.get_component(Spark):
        color = blend_color(SLOT_COLORS[spark.slot], spark.life / 30)
        draw.circle(screen, color, spark.position, 1 + spark.life / 9)
    for _, (body, shot) in esper.get_components(Body, Shot):
        for age, brightness in ((1.6, 0.2), (0.8, 0.45), (0, 1)):
            color = blend_color(SLOT_COLORS[shot.slot], brightness)
            draw.aacircle(screen, color, body.position - body.velocity * age, body.radius - age)
        draw.circle(screen, WHITE, body.position, body.radius / 2)
    for entity, body, fighter in list_fighters():
        if not fighter.dead:
            controls = esper.component_for_entity(entity, ActionState)
            _draw_fighter(screen, body, fighter, controls, fighter.slot in aim_line_slots)


def _draw_fighter(
    screen: Surface, body: Body, fighter: Fighter, controls: ActionState, has_aim_line: bool
) -> None:
    color = WHITE if fighter.dash_ticks else SLOT_COLORS[fighter.slot]
    centre = body.position
    side = Vec2(-fighter.aim.y, fighter.aim.x)
    barrel = [
        centre + side * 5,
        centre - side * 5,
        centre - side * 4 + fighter.aim * 30,
        centre + side * 4 + fighter.aim * 30,
    ]
    draw.polygon(screen, color, barrel)
    draw.aalines(screen, color, True, barrel)
    draw.aacircle(screen, color, centre, body.radius)
    draw.aacircle(screen, blend_color(color, 0.25), centre, body.radius - 4)
    draw.aacircle(screen, color, centre, 8 * (1 - fighter.dash_cooldown / DASH_COOLDOWN))
    if fighter.shielded:
        draw.aacircle(screen, blend_color(WHITE, 0.5), centre, body.radius + 9, 2)
    if charge := controls.hold_progress(Act.CHARGED):
        ring = pygame.Rect(0, 0, 60, 60).move_to(center=centre)
        draw.arc(screen, WHITE if charge == 1 else color, ring, 0, charge * tau, 3)
    if has_aim_line or controls.is_held(Act.CHARGED):
        start, end = centre + fighter.aim * 34, centre + fighter.aim * 260
        draw.aaline(screen, blend_color(color, 0.5), start, end)
    screen.fill(PANEL, (centre.x - 20, centre.y - 40, 40, 4))
    screen.fill(color, (centre.x - 20, centre.y - 40, 0.4 * fighter.health, 4))


def draw_scores(screen: Surface, names: Mapping[int, str]) -> None:
    for _, _, fighter in list_fighters():
        x = LEFT + fighter.slot * 311
        color = SLOT_COLORS[fighter.slot]
        draw.rect(screen, PANEL, (x, 14, 299, 52), border_radius=10)
        name = names.get(fighter.slot)
        draw_text(screen, (name or "Bot")[:18], x + 14, 32, 26, color if name else GREY, align=0)
        draw_text(screen, str(fighter.score), x + 285, 42, 44, color, align=1)
        for kill in range(KILLS_TO_WIN):
            mark_color = blend_color(color, 1 if kill < fighter.score else 0.25)
            screen.fill(mark_color, (x + 14 + kill * 22, 50, 18, 6))
