"""Click, double click, box select and zoom, with a mouse or with a pad alone."""

from dataclasses import dataclass
from enum import Enum, auto
from random import Random

import esper
import pygame

import ecs_input
from ecs_input import (
    ActionEvent,
    ActionListener,
    ActionMap,
    Drag,
    InputState,
    MouseAxis,
    MouseButton,
    MultiTap,
    PadButton,
    PadStick,
    Tap,
    Vec2,
    VirtualCursor,
    prompt,
    resource,
    scaled,
    with_rate,
)
from examples.loop import ACCENT, BRIGHT, draw_text, run_loop

CENTRE, COLORS = Vec2(320, 180), ((255, 170, 70), (130, 220, 120))


class Act(Enum):
    POINT = auto()
    SELECT = auto()
    ORDER = auto()
    ZOOM = auto()
    CLICK = auto()
    DOUBLE_CLICK = auto()
    BOX = auto()


@dataclass
class Unit:
    position: Vec2
    kind: int
    target: Vec2 | None = None
    is_selected: bool = False


@dataclass
class Camera:
    zoom: float = 1.0


def get_camera() -> Camera:
    return esper.get_component(Camera)[0][1]


def list_units() -> list[tuple[Unit, Vec2]]:
    """Return each unit with its position on the screen."""
    zoom = get_camera().zoom
    return [(unit, CENTRE + unit.position * zoom) for _, unit in esper.get_component(Unit)]


def get_box(cursor: Vec2, offset: Vec2) -> pygame.FRect:
    (box := pygame.FRect(cursor - offset, offset)).normalize()
    return box


def select_unit(_: int, event: ActionEvent) -> None:
    for unit, point in list_units():
        unit.is_selected = (point - event.cursor).length() <= 12 * get_camera().zoom


def select_kind(entity: int, event: ActionEvent) -> None:
    select_unit(entity, event)
    kinds = {unit.kind for unit, _ in list_units() if unit.is_selected}
    for unit, _ in list_units():
        unit.is_selected = unit.kind in kinds


def select_box(_: int, event: ActionEvent) -> None:
    for unit, point in list_units():
        unit.is_selected = get_box(event.cursor, event.vector).collidepoint(point)


def order_units(_: int, event: ActionEvent) -> None:
    selected = [unit for unit, _ in list_units() if unit.is_selected]
    for index, unit in enumerate(selected):
        offset = Vec2(index % 4, index // 4) * 24
        unit.target = (event.cursor - CENTRE) / get_camera().zoom + offset


class Advance(esper.Processor):
    def process(self) -> None:
        camera = get_camera()
        camera.zoom = min(3, max(0.4, camera.zoom * 1.15 ** resource(InputState).axis(Act.ZOOM)))
        for unit, _ in list_units():
            if unit.target is not None:
                unit.position += (unit.target - unit.position).limited() * 2


def set_up_game() -> ecs_input.PlatformProcessor:
    zoom_in, zoom_out = PadButton.TRIGGER_R, scaled(PadButton.TRIGGER_L, -1)
    actions = ActionMap(
        {
            Act.POINT: [PadStick.LEFT],
            Act.SELECT: [MouseButton.LEFT, PadButton.FACE_SOUTH],
            Act.ORDER: [MouseButton.RIGHT, PadButton.FACE_EAST],
            Act.ZOOM: [MouseAxis.WHEEL, with_rate(zoom_in, 8), with_rate(zoom_out, 8)],
        }
    )
    gestures = {
        Act.CLICK: Tap(Act.SELECT, 1, max_distance=4),
        Act.DOUBLE_CLICK: MultiTap(Act.SELECT, max_distance=4),
        Act.BOX: Drag(Act.SELECT),
    }
    platform = ecs_input.install(actions, tick_rate=60, gestures=gestures)
    esper.add_processor(Advance())
    esper.create_entity(
        Camera(),
        VirtualCursor(Act.POINT, 400),
        ActionListener[Act.CLICK](select_unit),
        ActionListener[Act.DOUBLE_CLICK](on_release=select_kind),
        ActionListener[Act.BOX](on_release=select_box, on_cancel=lambda entity, event: None),
        ActionListener[Act.ORDER](order_units),
    )
    random = Random(3)
    for index in range(12):
        cell = Vec2(index % 4 - 1.5, index // 4 - 1) * 80
        esper.create_entity(Unit(cell + Vec2(random.randint(-20, 20), 0), index % 2))
    return platform


def draw(screen: pygame.Surface) -> None:
    state, radius = resource(InputState), 10 * get_camera().zoom
    for unit, point in list_units():
        pygame.draw.circle(screen, COLORS[unit.kind], point, radius)
        if unit.is_selected:
            pygame.draw.circle(screen, BRIGHT, point, radius + 5, 2)
    if state.is_held(Act.BOX):
        pygame.draw.rect(screen, ACCENT, get_box(state.cursor, state.vector(Act.BOX)), 1)
    pygame.draw.circle(screen, ACCENT, state.cursor, 4)
    hints = (f"{prompt(a)}: {a.name.lower()}" for a in (Act.SELECT, Act.ORDER, Act.ZOOM))
    draw_text(screen, "     ".join(hints), (16, 332))


if __name__ == "__main__":
    run_loop(set_up_game(), "Drag to select a group; double click to select a kind", draw)
