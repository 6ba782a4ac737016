"""Aim with the mouse or a stick, charge a shot, choose a weapon on a wheel, and avoid the mine."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import esper
import pygame
from pygame import Vector2

import ecs_input
from ecs_input import (
    ActionEvent,
    ActionListener,
    ActionMap,
    ActionState,
    Aim,
    Bindings,
    Context,
    Key,
    MouseButton,
    PadButton,
    PadStick,
    PlatformProcessor,
    presets,
    resource,
)
from ecs_input.ui import Glyphs
from examples.loop import ACCENT, BRIGHT, DIM, draw_text, run_loop

WEAPONS = {
    "Ice": Vector2(0, -1),
    "Fire": Vector2(1, 0),
    "Acid": Vector2(0, 1),
    "Spark": Vector2(-1, 0),
}
COLORS = {"Ice": ACCENT, "Fire": (255, 120, 70), "Acid": (130, 230, 90), "Spark": (255, 220, 90)}
MINE_POSITION, STUN_TICKS = Vector2(480, 180), 90
HINT = "Move with {move}. Hold {fire} to charge a shot, and {wheel} to choose a weapon."


class Act(Enum):
    MOVE = auto()
    AIM_STICK = auto()
    FIRE = auto()
    WHEEL = auto()
    AIM = auto()  # a gesture


WHEEL = Context("wheel", ActionMap(), modal=True, passthrough=[Act.WHEEL, Act.AIM])


@dataclass
class Hero:
    position: Vector2
    weapon: str = "Ice"
    stun_ticks: int = 0
    is_on_mine: bool = False


@dataclass
class Shot:
    position: Vector2
    velocity: Vector2
    radius: float
    weapon: str


def get_aim(entity: int) -> Vector2:
    origin = esper.component_for_entity(entity, Hero).position
    return Vector2(
        esper.component_for_entity(entity, ActionState).get_aim(Act.AIM, origin) or (1, 0)
    )


def select_weapon(entity: int) -> str:
    return max(WEAPONS, key=lambda name: WEAPONS[name].dot(get_aim(entity)))


def fire_shot(entity: int, event: ActionEvent) -> None:
    hero = esper.component_for_entity(entity, Hero)
    if not event.cancelled:
        radius = 4 + 12 * min(1, event.duration)
        esper.create_entity(Shot(hero.position.copy(), get_aim(entity) * 7, radius, hero.weapon))


def open_wheel(entity: int, event: ActionEvent) -> None:
    resource(Bindings).push(WHEEL)


def close_wheel(entity: int, event: ActionEvent) -> None:
    resource(Bindings).remove(WHEEL)
    if not event.cancelled:
        esper.component_for_entity(entity, Hero).weapon = select_weapon(entity)


class Simulation(esper.Processor):
    def process(self) -> None:
        for _, (hero, controls) in esper.get_components(Hero, ActionState):
            hero.position += controls.direction(Act.MOVE) * 3
            was_on_mine, hero.is_on_mine = (
                hero.is_on_mine,
                hero.position.distance_to(MINE_POSITION) < 30,
            )
            if hero.is_on_mine and not was_on_mine:
                hero.stun_ticks = STUN_TICKS
                controls.disable_action(Act.MOVE)
                controls.disable_action(Act.FIRE)
            elif hero.stun_ticks:
                hero.stun_ticks -= 1
                if not hero.stun_ticks:
                    controls.enable_action(Act.MOVE)
                    controls.enable_action(Act.FIRE)
        for entity, shot in esper.get_component(Shot):
            shot.position += shot.velocity
            if shot.position.length() > 1000:
                esper.delete_entity(entity)


def set_up_game() -> PlatformProcessor:
    actions = presets.directional_vector(Act.MOVE)
    actions.bind(Act.AIM_STICK, PadStick.RIGHT)
    actions.bind(Act.FIRE, MouseButton.LEFT, PadButton.TRIGGER_R)
    actions.bind(Act.WHEEL, Key.Q, PadButton.SHOULDER_L)
    platform = ecs_input.install(actions, tick_rate=60, gestures={Act.AIM: Aim(Act.AIM_STICK)})
    esper.add_processor(Simulation())
    esper.create_entity(
        Hero(Vector2(320, 180)),
        ActionState(),
        ActionListener[Act.FIRE](on_release=fire_shot),
        ActionListener[Act.WHEEL](open_wheel, close_wheel),
    )
    return platform


GLYPHS = Glyphs()


@cache
def load_font() -> pygame.Font:
    pygame.register_quit(load_font.cache_clear)
    return pygame.Font(None, 26)


def draw(screen: pygame.Surface) -> None:
    pygame.draw.circle(screen, (200, 60, 70), MINE_POSITION, 14, 4)
    for _, shot in esper.get_component(Shot):
        pygame.draw.circle(screen, COLORS[shot.weapon], shot.position, shot.radius)
    for entity, (hero, controls) in esper.get_components(Hero, ActionState):
        color = DIM if hero.stun_ticks else COLORS[hero.weapon]
        pygame.draw.line(screen, BRIGHT, hero.position, hero.position + get_aim(entity) * 30, 4)
        pygame.draw.circle(
            screen, color, hero.position, 14 + 6 * min(1, controls.held_for(Act.FIRE))
        )
        if controls.is_held(Act.WHEEL):
            for name, direction in WEAPONS.items():
                x, y = position = hero.position + direction * 80
                pygame.draw.circle(
                    screen, COLORS[name] if name == select_weapon(entity) else DIM, position, 34, 3
                )
                draw_text(screen, name, (x - 4.5 * len(name), y - 8))
            return
    actions = {"move": Act.MOVE, "fire": Act.FIRE, "wheel": Act.WHEEL}
    screen.blit(GLYPHS.render_text(HINT, actions, load_font(), BRIGHT, max_width=420), (20, 16))


if __name__ == "__main__":
    run_loop(set_up_game(), "Twin stick", draw)
