"""A time trial against a ghost of the best lap, for a wheel and pedals, a pad or the keyboard.

Escape opens the controls menu, where the axes of a wheel and its pedals are bound.
"""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

import esper
import pygame
from pygame import Vector2

import ecs_input
from ecs_input import (
    ActionListener,
    ActionMap,
    ActionState,
    AnalogResponse,
    Bindings,
    ControlsMenu,
    DecodeError,
    Dir,
    JoyButton,
    Key,
    MotorLevels,
    Owner,
    PadAxis,
    PadButton,
    PlatformProcessor,
    Profiles,
    Reader,
    Recorder,
    Recording,
    Smooth,
    TriggerResponse,
    UserProfile,
    as_component,
    prompt,
    resource,
)
from ecs_input.ui import MenuView
from examples.loop import ACCENT, BACKGROUND, BRIGHT, DIM, draw_text, run_loop

TICK_RATE = 60
CENTRE, RADII, HALF_WIDTH = Vector2(320, 180), Vector2(230, 105), 0.25
TOP_SPEEDS = (70, 120, 170, 220)  # pixels a second, in each gear


class Act(Enum):
    STEER = auto()
    TURN = auto()
    THROTTLE = auto()
    BRAKE = auto()
    SHIFT_UP = auto()
    SHIFT_DOWN = auto()
    PAUSE = auto()


# Wheels and pedals number their axes differently, so none is bound by default.
DEFAULTS = ActionMap(
    {
        Act.STEER: [PadAxis.LEFT_X],
        Act.TURN: [as_component(Key.A, Dir.LEFT), as_component(Key.D, Dir.RIGHT)],
        Act.THROTTLE: [Key.W, PadAxis.TRIGGER_R],
        Act.BRAKE: [Key.S, PadAxis.TRIGGER_L],
        Act.SHIFT_UP: [Key.E, PadButton.SHOULDER_R, JoyButton(4)],
        Act.SHIFT_DOWN: [Key.Q, PadButton.SHOULDER_L, JoyButton(5)],
        Act.PAUSE: [Key.ESCAPE, PadButton.START, JoyButton(9)],
    }
)


@dataclass
class Car:
    position: Vector2 = field(default_factory=lambda: CENTRE - (0, RADII.y))
    heading: float = 0
    speed: float = 0
    gear_index: int = 0
    lap_angle: float = 0

    def get_track_offset(self) -> Vector2:
        """Return the position in coordinates in which the centre line is the unit circle."""
        return (self.position - CENTRE).elementwise() / RADII

    def is_off_track(self) -> bool:
        return abs(self.get_track_offset().length() - 1) > HALF_WIDTH

    def apply_controls(self, controls: Reader) -> None:
        shift_count = controls.presses(Act.SHIFT_UP) - controls.presses(Act.SHIFT_DOWN)
        self.gear_index = max(0, min(len(TOP_SPEEDS) - 1, self.gear_index + shift_count))
        top_speed = 40 if self.is_off_track() else TOP_SPEEDS[self.gear_index]
        thrust = controls.axis(Act.THROTTLE) * 160 / (self.gear_index + 1)
        drag = 10 + controls.axis(Act.BRAKE) * 250 + 300 * (self.speed > top_speed)
        self.speed = max(0, self.speed + (thrust - drag) / TICK_RATE)
        self.heading += controls.direction(Act.STEER).x * min(self.speed * 2, 170) / TICK_RATE
        old_offset = self.get_track_offset()
        x, y = self.position + Vector2(self.speed / TICK_RATE, 0).rotate(self.heading)
        self.position = Vector2(min(max(x, 0), 640), min(max(y, 0), 360))
        self.lap_angle += (old_offset.angle_to(self.get_track_offset()) + 180) % 360 - 180


class Race(esper.Processor):
    def __init__(self, platform: PlatformProcessor, profile: UserProfile, directory: Path) -> None:
        self.platform, self.view, world = platform, MenuView(), esper.current_world
        self.menu = ControlsMenu(profile, on_close=lambda: platform.switch_world(world))
        self.controls, self.ghost_controls = ActionState(), ActionState()
        self.best_path, self.lap_path = directory / "best.rec", directory / "lap.rec"
        self.best_tick_count: int | None = None
        esper.create_entity(self.controls, ActionListener[Act.PAUSE](self.open_menu))
        esper.create_entity(self.ghost_controls, Owner(None))
        self.start_lap()

    def start_lap(self) -> None:
        self.car, self.ghost_car, self.tick_count = Car(), Car(), 0
        try:
            recording = Recording(self.best_path)
        except FileNotFoundError, DecodeError:
            self.best_tick_count = None
        else:
            self.best_tick_count = recording.ticks
            self.ghost_controls.play(recording.frames(0))
        self.recorder = Recorder(self.lap_path)
        esper.add_processor(self.recorder)

    def finish_lap(self) -> None:
        self.recorder.close()
        esper.remove_processor(Recorder)
        if self.best_tick_count is None or self.tick_count < self.best_tick_count:
            self.lap_path.replace(self.best_path)
        self.start_lap()

    def open_menu(self, *_: object) -> None:
        self.platform.switch_world("pause")
        self.menu.open()

    def process(self) -> None:
        self.tick_count += 1
        self.car.apply_controls(self.controls)
        self.ghost_car.apply_controls(self.ghost_controls)
        if self.car.is_off_track() and self.car.speed:
            self.platform.gamepad().vibration(MotorLevels(low=160, high=60))
        if self.car.lap_angle >= 360:
            self.finish_lap()

    def draw(self, screen: pygame.Surface) -> None:
        for scale, color in ((1 + HALF_WIDTH, DIM), (1 - HALF_WIDTH, BACKGROUND)):
            pygame.draw.ellipse(screen, color, (CENTRE - RADII * scale, RADII * scale * 2))
        pygame.draw.line(screen, BRIGHT, (320, 49), (320, 101), 2)
        cars = [(self.ghost_car, BRIGHT)] * self.ghost_controls.playing + [(self.car, ACCENT)]
        for car, color in cars:
            corners = (Vector2(each).rotate(car.heading) for each in ((9, 0), (-7, 5), (-7, -5)))
            pygame.draw.polygon(screen, color, [car.position + each for each in corners])
        best = f"   Best {self.best_tick_count / TICK_RATE:.2f}" if self.best_tick_count else ""
        status = f"Gear {self.car.gear_index + 1}   {self.tick_count / TICK_RATE:.2f}{best}"
        draw_text(screen, status, (16, 12))
        hints = {Act.THROTTLE: "drives", Act.SHIFT_UP: "shifts up", Act.PAUSE: "pauses"}
        text = "   ".join(f"{prompt(action)} {verb}" for action, verb in hints.items())
        draw_text(screen, text, (16, 332))
        self.view.draw(screen, self.menu)


def set_up_game(profiles: Profiles) -> Race:
    # Only the keys are smoothed: a stick or a wheel is bound to the derived action itself.
    gestures = {Act.STEER: Smooth(Act.TURN, 0.25, 0.12)}
    platform = ecs_input.install(DEFAULTS, players=1, tick_rate=TICK_RATE, gestures=gestures)
    resource(Bindings).set_response(AnalogResponse(joy_axis=TriggerResponse(0.02)))
    resource(Bindings).apply(profile := profiles.load_or_create("Driver"))
    esper.add_processor(race := Race(platform, profile, profiles.folder))
    world = esper.current_world
    platform.switch_world("pause")
    ecs_input.add_processors(platform)
    esper.add_processor(race.menu)
    platform.switch_world(world)
    return race


if __name__ == "__main__":
    race = set_up_game(Profiles.for_game("ecs_input racer", DEFAULTS))
    run_loop(race.platform, "Time trial", race.draw)
