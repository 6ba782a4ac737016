"""Tab moves the player to the next unit. The others wander, on the same movement code."""

from enum import Enum, auto
from random import random, uniform

import esper
import pygame

import ecs_input
from ecs_input import (
    ActionEvent,
    ActionListener,
    ActionMap,
    ActionState,
    Key,
    Owner,
    PadButton,
    presets,
)
from examples.loop import run_loop


class Act(Enum):
    MOVE = auto()
    NEXT_UNIT = auto()


class Walk(esper.Processor):
    def process(self) -> None:
        for _, (box, controls) in esper.get_components(pygame.FRect, ActionState):
            box.move_ip(controls.direction(Act.MOVE) * 3)
            box.clamp_ip((0, 0, 640, 360))


class Wander(esper.Processor):
    def process(self) -> None:
        for _, (owner, controls) in esper.get_components(Owner, ActionState):
            if owner.slot is None and random() < 0.03:
                controls.set_vector(Act.MOVE, (uniform(-0.4, 0.4), uniform(-0.4, 0.4)))


def possess_next(entity: int, event: ActionEvent) -> None:
    # Replacing Owner is all it takes: what the old owner held is released.
    units = sorted(unit for unit, _ in esper.get_component(ActionState))
    esper.add_component(entity, Owner(None))
    esper.add_component(units[(units.index(entity) + 1) % len(units)], Owner(event.slot))


def set_up_game() -> ecs_input.PlatformProcessor:
    actions = ActionMap({Act.NEXT_UNIT: [Key.TAB, PadButton.SHOULDER_R]})
    actions.add(presets.directional_vector(Act.MOVE))
    esper.add_processor(Walk())
    esper.add_processor(Wander())
    for index in range(4):
        box, owner = pygame.FRect(100 + index * 130, 160, 36, 36), Owner(None if index else 0)
        esper.create_entity(box, owner, ActionState(), ActionListener[Act.NEXT_UNIT](possess_next))
    return ecs_input.install(actions, tick_rate=60)


def draw(screen: pygame.Surface) -> None:
    for _, (box, owner) in esper.get_components(pygame.FRect, Owner):
        screen.fill((72, 80, 106) if owner.slot is None else (84, 200, 255), box)


if __name__ == "__main__":
    run_loop(set_up_game(), "WASD moves, Tab possesses the next unit", draw)
