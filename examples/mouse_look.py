"""First-person aim in degrees, from the mouse, a stick, a gyro or the arrows, at any tick rate.

F or a click of the right stick switches that stick to flick stick, which is a gesture written here.
"""

from dataclasses import dataclass
from enum import Enum, auto
from math import atan2, degrees, remainder
from typing import Any, NamedTuple, override

import esper
import pygame

import ecs_input
from ecs_input import (
    Action,
    ActionListener,
    ActionMap,
    ActionState,
    Bindings,
    Context,
    Gesture,
    GestureContext,
    GestureResult,
    Key,
    MouseAxis,
    PadButton,
    PadGyro,
    PadStick,
    Smooth,
    Vec2,
    presets,
    resource,
    scaled,
    with_rate,
)
from examples.loop import ACCENT, BRIGHT, DIM, draw_text, run_loop

FOCAL_LENGTH = 400
PILLARS = [pygame.Vector2(x, y) for x in range(-14, 15, 4) for y in range(-14, 15, 4)]


class Act(Enum):
    MOVE = auto()
    WALK = auto()
    LOOK = auto()
    FREE_POINTER = auto()
    SWITCH_STICK = auto()
    POINT = auto()
    FLICK = auto()


class Flick(NamedTuple):
    #: The stick's angle while it is at its edge; and what is left of a flick, and of its time.
    angle: float | None = None
    degrees_left: float = 0.0
    seconds_left: float = 0.0


class FlickStick(Gesture):
    """A push turns the view to face that way, and rolling the stick turns it further."""

    reads_vectors = True
    state_types = (Flick,)

    def __init__(self, action: Action, duration: float = 0.1) -> None:
        self.source_actions, self.duration = (action,), duration

    @override
    def handle_tick(self, state: Any, context: GestureContext) -> GestureResult:
        old_angle, degrees_left, seconds_left = state or Flick()
        stick, angle, turn = context.get_vector(self.source_actions[0]), None, 0.0
        if stick.length() >= (0.9 if old_angle is None else 0.7):
            angle = degrees(atan2(stick.x, -stick.y))
            if old_angle is None:
                degrees_left, seconds_left = degrees_left + angle, self.duration
            else:
                turn = remainder(angle - old_angle, 360)
        step = degrees_left * context.dt / max(context.dt, seconds_left)
        flick = Flick(angle, degrees_left - step, max(0.0, seconds_left - context.dt))
        return GestureResult(None if flick == Flick() else flick, vector=Vec2(turn + step, 0))


FLICK_MODE = Context("flick stick", ActionMap({Act.POINT: [PadStick.RIGHT]}))


@dataclass
class Viewer:
    position: pygame.Vector2
    yaw: float = 0
    pitch: float = 0


class Look(esper.Processor):
    def process(self) -> None:
        for _, (viewer, controls) in esper.get_components(Viewer, ActionState):
            # Both are degrees in this tick.
            yaw, pitch = controls.vector(Act.LOOK) + controls.vector(Act.FLICK)
            viewer.yaw, viewer.pitch = viewer.yaw + yaw, min(40, max(-40, viewer.pitch + pitch))
            viewer.position += pygame.Vector2(controls.direction(Act.WALK)).rotate(viewer.yaw) / 12


def set_up_game() -> ecs_input.PlatformProcessor:
    def toggle_capture(*_: object) -> None:
        platform.pointer_captured = not platform.pointer_captured

    def switch_stick(*_: object) -> None:
        bindings = resource(Bindings)
        (bindings.remove if FLICK_MODE in bindings.stack() else bindings.push)(FLICK_MODE)

    actions = presets.directional_vector(Act.MOVE, keys="wasd")
    actions.bind(Act.LOOK, scaled(MouseAxis.MOTION, 0.1), with_rate(PadStick.RIGHT, 180))
    actions.bind(Act.LOOK, with_rate(Key.RIGHT, 120), with_rate(scaled(Key.LEFT, -1), 120))
    actions.bind(Act.LOOK, scaled(PadGyro.AIM, 2))  # two degrees on screen for each of the pad
    actions.bind(Act.SWITCH_STICK, Key.F, PadButton.STICK_CLICK_R)
    actions.bind(Act.FREE_POINTER, Key.ESCAPE)
    gestures = {Act.WALK: Smooth(Act.MOVE, 0.15, 0.1), Act.FLICK: FlickStick(Act.POINT)}
    platform = ecs_input.install(actions, tick_rate=60, gestures=gestures)
    platform.pointer_captured = True
    esper.add_processor(Look())
    listener = ActionListener[Act.FREE_POINTER](toggle_capture)
    esper.create_entity(Viewer(pygame.Vector2()), ActionState(), listener)
    esper.create_entity(ActionListener[Act.SWITCH_STICK](switch_stick))
    return platform


def draw(screen: pygame.Surface) -> None:
    ((_, viewer),) = esper.get_component(Viewer)
    horizon = 180 - viewer.pitch * 7
    screen.fill((32, 36, 50), (0, max(0, horizon), 640, 360))
    offsets = ((pillar - viewer.position).rotate(-viewer.yaw) for pillar in PILLARS)
    for x, y in sorted((each for each in offsets if each.y < -0.5), key=lambda each: each.y):
        size, color = FOCAL_LENGTH / -y, pygame.Color(ACCENT).lerp(DIM, min(1, -y / 14))
        box = pygame.FRect(320 + (x - 0.25) * size, horizon - size, size / 2, size * 1.6)
        pygame.draw.rect(screen, color, box)
    pygame.draw.circle(screen, BRIGHT, (320, 180), 5, 1)
    draw_text(screen, f"Yaw {viewer.yaw % 360:.0f}°   Pitch {viewer.pitch:.0f}°", (16, 332))


if __name__ == "__main__":
    run_loop(set_up_game(), "WASD walks; F is flick stick; Escape frees the pointer", draw)
