"""A jump that feels right: a press just before landing counts, and a short press hops."""

from dataclasses import dataclass
from enum import Enum, auto

import esper
import pygame

import ecs_input
from ecs_input import ActionMap, ActionState, Key, Opposites, PadButton, presets
from examples.loop import run_loop

GROUND = 300


class Act(Enum):
    MOVE = auto()
    JUMP = auto()


@dataclass
class Body:
    x: float = 320
    y: float = GROUND
    velocity_y: float = 0


class Jumping(esper.Processor):
    def process(self) -> None:
        for _, (body, controls) in esper.get_components(Body, ActionState):
            # The ground is checked first, so that a press stays in the buffer until it is used.
            if body.y == GROUND and controls.take_press(Act.JUMP, within=0.12):
                body.velocity_y = -13
            is_jump_cut = body.velocity_y < 0 and not controls.is_held(Act.JUMP)
            body.velocity_y += 1.8 if is_jump_cut else 0.6
            body.x = (body.x + controls.axis(Act.MOVE) * 4) % 640
            body.y = min(GROUND, body.y + body.velocity_y)
            if body.y == GROUND:
                body.velocity_y = 0


def set_up_game() -> ecs_input.PlatformProcessor:
    actions = ActionMap({Act.JUMP: [Key.SPACE, PadButton.FACE_SOUTH]})
    actions.add(presets.directional_vector(Act.MOVE))
    actions.set_opposites(Act.MOVE, Opposites.LAST_WINS)
    esper.add_processor(Jumping())
    esper.create_entity(Body(), ActionState())
    return ecs_input.install(actions, tick_rate=60)


def draw(screen: pygame.Surface) -> None:
    screen.fill((40, 46, 66), (0, GROUND, 640, 60))
    for _, body in esper.get_component(Body):
        screen.fill((84, 200, 255), (body.x - 14, body.y - 36, 28, 36))


if __name__ == "__main__":
    run_loop(set_up_game(), "Space jumps: tap it, hold it, or press it early", draw)
