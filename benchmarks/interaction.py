"""A moving cursor over many ``Interactable`` entities, while bullets come and go."""

from dataclasses import dataclass
from functools import partial

import esper
import pygame

from benchmarks.scenes import Act, Scene
from benchmarks.timing import Result, bind_to_world, run_interleaved, time_calls
from ecs_input import Interactable, InteractionProcessor, Key, presets
from ecs_input.testing import Rig
from ecs_input.ui import Glyphs


@dataclass(slots=True)
class PlainButton:
    rect: pygame.Rect


def create_timer(rig, entity_count, area_type):
    """With no ``area_type``, it times a hand-written loop. It also returns the hovered entities."""
    esper.switch_world(f"{entity_count}-{area_type}")
    scene, hovered = Scene(rig, entity_count, uses_library=bool(area_type)), []
    for index in range(entity_count):
        rect = pygame.Rect(index % 40 * 30, index // 40 * 20, 28, 18)
        esper.create_entity(Interactable(area_type(rect)) if area_type else PlainButton(rect))
    if area_type:
        esper.add_processor(ui := InteractionProcessor(Act.MOVE, Act.FIRE))

    def run_tick():
        scene.start_tick()
        cursor, hit = (scene.tick * 7 % 1200, scene.tick * 3 % 500), None
        if area_type:
            scene.devices.mouse_motion(cursor, (7, 3))
        esper.process()
        if area_type:
            hit = ui.get_hovered_entity()
        else:
            for entity, button in esper.get_component(PlainButton):
                if button.rect.collidepoint(cursor):
                    hit = entity
        hovered.append(hit)

    return bind_to_world(partial(time_calls, run_tick, call_count=30)), hovered


def measure_step(count):
    with Rig() as rig:
        rig.install(presets.directional_vector(Act.MOVE))
        esper.add_processor(InteractionProcessor(Act.MOVE, Act.FIRE))
        for index in range(count):
            esper.create_entity(Interactable(pygame.Rect(index % 5 * 30, index // 5 * 30, 28, 28)))
        times = run_interleaved(
            lambda: time_calls(esper.process, lambda: rig.tap(Key.DOWN), 10),
            lambda: time_calls(esper.process),
        )
    return Result(f"a step among {count:,}", "an idle tick", *times)


def run_benchmarks():
    for area_type in (pygame.Rect, tuple):
        for count in (10, 1000, 10000):
            with Rig() as rig:
                timers, hits = zip(
                    *(create_timer(rig, count, t) for t in (area_type, None)), strict=True
                )
                times = run_interleaved(*timers)
            assert hits[0] == hits[1]
            yield Result(f"hover, {count:,} of {area_type.__name__}", "a collidepoint loop", *times)
    for count in (10, 100, 1000):
        yield measure_step(count)
    with Rig() as rig:
        rig.install(presets.directional_vector(Act.MOVE))
        glyphs, arguments = (
            Glyphs(),
            ("Walk with {move}", {"move": Act.MOVE}, pygame.Font(None, 24), "white"),
        )
        times = run_interleaved(
            lambda: time_calls(lambda: glyphs.render_text(*arguments)),
            lambda: time_calls(lambda: Glyphs().render_text(*arguments), call_count=10),
        )
        yield Result("an unchanged render_text", "drawing it anew", *times)
