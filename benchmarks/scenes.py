"""Whole ticks of a world in which bullets are created and deleted on every tick.

Each scene has two set-ups, which do the same work with the library and with plain esper code. A
set-up fills the current world, and returns a function that runs one tick and returns a count.
"""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from math import cos, inf, sin

import esper

from benchmarks.timing import Result, bind_to_world, run_interleaved, time_calls
from ecs_input import (
    ActionListener,
    ActionMap,
    ActionState,
    AnalogResponse,
    DeadZone,
    MotorLevels,
    Owner,
    PadButton,
    PadStick,
    PlaybackMode,
    StickResponse,
    VibrationFrame,
    VibrationPattern,
    VibrationPlayer,
)
from ecs_input.testing import Rig

ENTITY_COUNT = 1200
BULLETS_PER_TICK = 5


class Act(Enum):
    MOVE = auto()
    FIRE = auto()


@dataclass(slots=True)
class Body:
    x: float = 0.0


@dataclass(slots=True)
class PlainOwner:
    slot: int


@dataclass(slots=True)
class PlainListener:
    callback: object


@dataclass(slots=True)
class PlainTimer:
    remaining: float = 0.0
    level: int = 90


@dataclass(slots=True)
class PlainInput:
    vectors: dict = field(default_factory=dict)
    held: set = field(default_factory=set)
    pressed: set = field(default_factory=set)


class Scene:
    """What both set-ups of a scene share: the tick's number, the bullets and the count."""

    def __init__(self, rig, entity_count, uses_library):
        self.entity_count, self.tick, self.count = entity_count, 0, 0
        self._bullets = deque()
        if uses_library:
            rig.install(ActionMap({Act.MOVE: [PadStick.LEFT], Act.FIRE: [PadButton.FACE_SOUTH]}))
            rig.bindings.set_response(AnalogResponse(left_stick=StickResponse(DeadZone(0))))
            self.devices, self.pad = rig.devices, rig.connect()

    def start_tick(self):
        self.tick += 1
        while len(self._bullets) > 10 * BULLETS_PER_TICK:
            esper.delete_entity(self._bullets.popleft())
        for _ in range(BULLETS_PER_TICK):
            self._bullets.append(esper.create_entity(Body()))

    def count_call(self, entity, event=None):
        self.count += 1

    def fire_bullet(self, entity, event=None):
        self.count += 1
        self._bullets.append(esper.create_entity(Body()))

    def get_direction(self, is_moving=True):
        angle = self.tick * 0.1 * is_moving
        return 0.3 * cos(angle), 0.3 * sin(angle)


def set_up_library_bots(scene, fires_bullets):
    for _ in range(scene.entity_count):
        listeners = [ActionListener[Act.FIRE](scene.fire_bullet)] * fires_bullets
        esper.create_entity(Body(), ActionState(), Owner(None), *listeners)

    def run_tick():
        direction, phase = scene.get_direction(), scene.tick % 12
        for index, (_, state) in enumerate(esper.get_component(ActionState)):
            state.set_vector(Act.MOVE, direction)
            if index % 12 == phase:
                (state.release if state.is_held(Act.FIRE) else state.press)(Act.FIRE)
        esper.process()
        for _, (body, state) in esper.get_components(Body, ActionState):
            body.x += state.vector(Act.MOVE)[0]
            scene.count += state.just_pressed(Act.FIRE)

    return run_tick


def set_up_plain_bots(scene, fires_bullets):
    for _ in range(scene.entity_count):
        esper.create_entity(Body(), PlainInput())

    def run_tick():
        direction, phase = scene.get_direction(), scene.tick % 12
        for index, (entity, state) in enumerate(esper.get_component(PlainInput)):
            state.vectors[Act.MOVE] = direction
            state.pressed.clear()
            if index % 12 == phase:
                if Act.FIRE in state.held:
                    state.held.remove(Act.FIRE)
                else:
                    state.held.add(Act.FIRE)
                    state.pressed.add(Act.FIRE)
                    if fires_bullets:
                        scene.fire_bullet(entity)
        esper.process()
        for _, (body, state) in esper.get_components(Body, PlainInput):
            body.x += state.vectors[Act.MOVE][0]
            scene.count += Act.FIRE in state.pressed

    return run_tick


def set_up_library_listeners(scene):
    for index in range(scene.entity_count):
        listener = ActionListener[Act.FIRE](scene.count_call, scene.count_call)
        esper.create_entity(Body(), listener, Owner(index % 4))
    return partial(toggle_fire, scene)


def toggle_fire(scene):
    scene.devices.joy_button(scene.pad, PadButton.FACE_SOUTH, scene.tick % 2)
    esper.process()


def set_up_library_changes(scene, is_moving):
    for index in range(scene.entity_count):
        listener = ActionListener[Act.MOVE](on_change=scene.count_call)
        esper.create_entity(Body(), listener, Owner(index % 4))

    def run_tick():
        if is_moving or scene.tick == 1:
            scene.devices.joy_stick(scene.pad, PadStick.LEFT, *scene.get_direction(is_moving))
        esper.process()

    return run_tick


def set_up_plain_listeners(scene, is_moving=True):
    for index in range(scene.entity_count):
        esper.create_entity(Body(), PlainListener(scene.count_call), PlainOwner(index % 4))
    return partial(call_plain_listeners, scene, is_moving)


def call_plain_listeners(scene, is_moving):
    esper.process()
    has_event = is_moving or scene.tick == 1
    for entity, (listener, owner) in esper.get_components(PlainListener, PlainOwner):
        if owner.slot == 0 and has_event:
            listener.callback(entity, None)


def set_up_library_units(scene):
    for index in range(scene.entity_count):
        esper.create_entity(Body(), ActionState(), Owner(index % 4))

    def run_tick():
        scene.devices.joy_button(scene.pad, PadButton.FACE_SOUTH, scene.tick % 8 < 4)
        esper.process()
        for _, (_, state) in esper.get_components(Body, ActionState):
            if state.is_held(Act.FIRE):
                scene.count += 1

    return run_tick


def set_up_plain_units(scene):
    for index in range(scene.entity_count):
        esper.create_entity(Body(), PlainOwner(index % 4))
    held_actions = [set() for _ in range(4)]

    def run_tick():
        held_actions[0] = {Act.FIRE} if scene.tick % 8 < 4 else set()
        esper.process()
        for _, (_, owner) in esper.get_components(Body, PlainOwner):
            if Act.FIRE in held_actions[owner.slot]:
                scene.count += 1

    return run_tick


def set_up_library_player(scene):
    for index in range(scene.entity_count):
        esper.create_entity(Body(), Owner(index % 4))
    esper.create_entity(ActionState(), ActionListener[Act.FIRE](scene.count_call, scene.count_call))
    return partial(toggle_fire, scene)


def set_up_plain_player(scene):
    for index in range(scene.entity_count):
        esper.create_entity(Body(), PlainOwner(index % 4))
    esper.create_entity(PlainListener(scene.count_call), PlainOwner(0))
    return partial(call_plain_listeners, scene, is_moving=True)


def set_up_library_rumble(scene, is_running):
    pattern = VibrationPattern([VibrationFrame(MotorLevels(low=n), 0.1) for n in (90, 0, 200, 40)])
    for _ in range(scene.entity_count):
        esper.create_entity(
            Body(), VibrationPlayer(pattern, PlaybackMode(None if is_running else 1))
        )
    return warm_up_rumble(esper.process)


def warm_up_rumble(run_tick):
    """Run for longer than a pattern, so that those that do not loop have finished."""
    for _ in range(30):
        run_tick()
    return run_tick


def set_up_plain_rumble(scene, is_running):
    for _ in range(scene.entity_count):
        esper.create_entity(Body(), PlainTimer(inf if is_running else 0.4))

    def run_tick():
        esper.process()
        level = 0
        for _, timer in esper.get_component(PlainTimer):
            if timer.remaining > 0:
                timer.remaining -= 1 / 60
                level = max(level, timer.level)
        return level

    return warm_up_rumble(run_tick)


#: For each scene: its library set-up, its plain one, and the options of both.
SCENES = {
    "bots": (set_up_library_bots, set_up_plain_bots, {"fires_bullets": False}),
    "bots that fire through listeners": (
        set_up_library_bots,
        set_up_plain_bots,
        {"fires_bullets": True},
    ),
    "listeners, one edge a tick": (set_up_library_listeners, set_up_plain_listeners, {}),
    "on_change, stick moving": (
        set_up_library_changes,
        set_up_plain_listeners,
        {"is_moving": True},
    ),
    "on_change, stick steady": (
        set_up_library_changes,
        set_up_plain_listeners,
        {"is_moving": False},
    ),
    "units with an ActionState": (set_up_library_units, set_up_plain_units, {}),
    "one player among entities with an Owner": (set_up_library_player, set_up_plain_player, {}),
    "finished VibrationPlayers": (
        set_up_library_rumble,
        set_up_plain_rumble,
        {"is_running": False},
    ),
    "running VibrationPlayers": (set_up_library_rumble, set_up_plain_rumble, {"is_running": True}),
}


def create_scene_timer(rig, set_up, entity_count, uses_library):
    esper.switch_world(f"{entity_count}-{uses_library}")
    scene = Scene(rig, entity_count, uses_library)
    run_scene_tick = set_up(scene)

    def run_tick():
        scene.start_tick()
        run_scene_tick()

    return scene, bind_to_world(
        partial(time_calls, run_tick, call_count=24 * ENTITY_COUNT // entity_count)
    )


def run_benchmarks():
    for name, (set_up_library, set_up_plain, options) in SCENES.items():
        for entity_count in (ENTITY_COUNT, 10 * ENTITY_COUNT):
            with Rig() as rig:
                library_scene, library_timer = create_scene_timer(
                    rig, partial(set_up_library, **options), entity_count, True
                )
                plain_scene, plain_timer = create_scene_timer(
                    rig, partial(set_up_plain, **options), entity_count, False
                )
                times = run_interleaved(library_timer, plain_timer)
            assert library_scene.count == plain_scene.count, (
                library_scene.count,
                plain_scene.count,
            )
            yield Result(f"{name}, {entity_count:,} entities", "plain esper", *times)
