"""Move a square with WASD, the arrows or a pad, and change its colour with Space or A."""

from enum import Enum, auto

import esper
import pygame

import ecs_input
from ecs_input import ActionEvent, ActionListener, ActionMap, ActionState, Key, PadButton, presets


class Act(Enum):
    MOVE = auto()
    PAINT = auto()


class Walk(esper.Processor):
    def process(self) -> None:
        for _, (box, controls) in esper.get_components(pygame.FRect, ActionState):
            box.move_ip(controls.direction(Act.MOVE) * 4)


def change_color(entity: int, event: ActionEvent) -> None:
    color = esper.component_for_entity(entity, pygame.Color)
    color.update(color.g, color.b, color.r)


actions = ActionMap({Act.PAINT: [Key.SPACE, PadButton.FACE_SOUTH]})
actions.add(presets.directional_vector(Act.MOVE))

pygame.init()
screen, clock = pygame.display.set_mode((640, 360)), pygame.Clock()
platform = ecs_input.install(actions)
esper.add_processor(Walk())
box, color = pygame.FRect(300, 160, 40, 40), pygame.Color(84, 200, 255)
esper.create_entity(box, color, ActionState(), ActionListener[Act.PAINT](change_color))

while not any(event.type == pygame.QUIT for event in platform.pump()):
    esper.process()
    screen.fill("black")
    screen.fill(color, box)
    pygame.display.flip()
    clock.tick(60)
