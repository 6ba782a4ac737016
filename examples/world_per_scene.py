"""One esper world for each scene, on one platform. Enter goes from one to the other."""

from enum import Enum, auto

import esper
import pygame

import ecs_input
from ecs_input import ActionListener, ActionMap, ActionState, Key, PadButton, presets
from examples.loop import run_loop

COLORS = {"town": (130, 232, 140), "cave": (255, 110, 130)}


class Act(Enum):
    MOVE = auto()
    TRAVEL = auto()


class Walk(esper.Processor):
    def process(self) -> None:
        for _, (box, controls) in esper.get_components(pygame.FRect, ActionState):
            box.move_ip(controls.direction(Act.MOVE) * 4)


def build_scene(platform: ecs_input.PlatformProcessor, name: str, destination: str) -> None:
    esper.switch_world(name)
    ecs_input.add_processors(platform)
    esper.add_processor(Walk())
    # From a callback, platform.switch_world waits for the tick to end; esper's own would not.
    door = ActionListener[Act.TRAVEL](lambda entity, event: platform.switch_world(destination))
    esper.create_entity(pygame.FRect(300, 160, 40, 40), ActionState(), door)


def set_up_game() -> ecs_input.PlatformProcessor:
    actions = ActionMap({Act.TRAVEL: [Key.RETURN, Key.KP_ENTER, PadButton.FACE_SOUTH]})
    actions.add(presets.directional_vector(Act.MOVE))
    platform = ecs_input.PlatformProcessor(actions, tick_rate=60)
    build_scene(platform, "cave", destination="town")
    build_scene(platform, "town", destination="cave")
    return platform


def draw(screen: pygame.Surface) -> None:
    pygame.draw.rect(screen, COLORS[esper.current_world], screen.get_rect(), 6)
    for _, box in esper.get_component(pygame.FRect):
        screen.fill(COLORS[esper.current_world], box)


if __name__ == "__main__":
    run_loop(set_up_game(), "WASD moves, Enter travels; each scene keeps its own entities", draw)
