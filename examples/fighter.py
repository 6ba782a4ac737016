"""Special moves: motions, a charge, two buttons together, and a fighter who turns round."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

import esper
import pygame

import ecs_input
from ecs_input import (
    ActionEvent,
    ActionListener,
    ActionMap,
    ActionState,
    Key,
    MotionCommand,
    PadButton,
    Simultaneous,
    SnapDirections,
    Vec2,
    presets,
    prompt,
    with_modifier,
)
from examples.loop import ACCENT, BRIGHT, DIM, draw_text, run_loop

FLOOR, DUMMY_X = 300, 440


class Act(Enum):
    MOVE = auto()
    PUNCH = auto()
    KICK = auto()
    UPPERCUT = auto()
    FIREBALL = auto()
    CHARGE_KICK = auto()
    THROW = auto()


# The uppercut comes first, since its motion usually contains the fireball's.
MOVES = {
    Act.UPPERCUT: MotionCommand(Act.MOVE, "623", Act.PUNCH),
    Act.FIREBALL: MotionCommand(Act.MOVE, "236", Act.PUNCH),
    Act.CHARGE_KICK: MotionCommand(Act.MOVE, "[4]6", Act.KICK),
}


@dataclass
class Fighter:
    x: float = 300
    facing: int = 1
    history: deque[Vec2 | Act] = field(default_factory=lambda: deque(maxlen=13))


class Walk(esper.Processor):
    def process(self) -> None:
        for _, (fighter, controls) in esper.get_components(Fighter, ActionState):
            direction = controls.vector(Act.MOVE)
            fighter.x = min(610, max(190, fighter.x + 3 * direction.x * (direction.y <= 0)))
            fighter.facing = 1 if fighter.x < DUMMY_X else -1
            controls.set_mirrored(fighter.facing < 0)


def log_direction(entity: int, event: ActionEvent) -> None:
    if event.vector:
        esper.component_for_entity(entity, Fighter).history.append(event.vector.normalized())


def log_press(entity: int, event: ActionEvent) -> None:
    if isinstance(event.action, Act) and event.action is not Act.MOVE:
        esper.component_for_entity(entity, Fighter).history.append(event.action)


def set_up_game() -> ecs_input.PlatformProcessor:
    rows = presets.directional_vector(Act.MOVE).rows()
    actions = ActionMap(
        (action, with_modifier(source, SnapDirections())) for action, source in rows
    )
    actions.bind(Act.PUNCH, Key.J, PadButton.FACE_WEST)
    actions.bind(Act.KICK, Key.K, PadButton.FACE_SOUTH)
    gestures = {**MOVES, Act.THROW: Simultaneous(Act.PUNCH, Act.KICK)}
    platform = ecs_input.install(actions, tick_rate=60, gestures=gestures)
    esper.add_processor(Walk())
    listeners = ActionListener[Act.MOVE](on_change=log_direction), ActionListener(log_press)
    esper.create_entity(Fighter(), ActionState(), *listeners)
    return platform


def draw(screen: pygame.Surface) -> None:
    ((_, (fighter, controls)),) = esper.get_components(Fighter, ActionState)
    height = 60 if controls.vector(Act.MOVE).y > 0 else 100
    screen.fill(DIM, (160, FLOOR, 480, 4))
    screen.fill(DIM, (DUMMY_X - 20, FLOOR - 100, 40, 100))
    screen.fill(ACCENT, (fighter.x - 20, FLOOR - height, 40, height))
    reach = 60 if controls.held_actions & {Act.PUNCH, Act.KICK} else 30
    arm = pygame.Vector2(fighter.x, FLOOR - height + 25)
    pygame.draw.line(screen, BRIGHT, arm, arm + (reach * fighter.facing, 0), 10)  # noqa: RUF005
    for row, entry in enumerate(reversed(fighter.history)):
        if isinstance(entry, Act):
            is_button = entry in (Act.PUNCH, Act.KICK)
            name = entry.name.replace("_", " ").capitalize()
            draw_text(screen, name, (16, 16 + row * 25), BRIGHT if is_button else ACCENT)
        else:
            centre, tip = pygame.Vector2(26, 24 + row * 25), pygame.Vector2(entry) * 9
            corners = (centre + tip.rotate(angle) for angle in (0, 145, 215))
            pygame.draw.polygon(screen, BRIGHT, list(corners))
    for row, (action, move) in enumerate(MOVES.items()):
        name = action.name.replace("_", " ").capitalize()
        draw_text(screen, f"{name}: {move.motion} + {prompt(move.button)}", (400, 16 + row * 25))
    draw_text(screen, f"Throw: {prompt(Act.PUNCH)} + {prompt(Act.KICK)}", (400, 91))


if __name__ == "__main__":
    run_loop(set_up_game(), "Directions are as on a numeric keypad; 6 is forward", draw)
