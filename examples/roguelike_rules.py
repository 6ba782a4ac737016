"""A turn-based game: eight-way steps, keys by character, and processors that run once a turn.

It imports no toolkit. ``roguelike`` draws it with pygame, and ``roguelike_tcod`` with tcod.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

import esper

import ecs_input
from ecs_input import (
    ActionListener,
    ActionMap,
    Backend,
    Bindings,
    Character,
    Context,
    DirectionalRepeat,
    InputState,
    Key,
    MouseButton,
    PadButton,
    TextCapture,
    Vec2,
    chord,
    presets,
    prompt,
    resource,
)

DIM, BRIGHT, ACCENT = (70, 76, 98), (230, 232, 240), (84, 200, 255)
WIDTH, HEIGHT, CELL, STAIRS = 19, 9, 32, Vec2(12, 3)


class Act(Enum):
    MOVE = auto()
    STEP = auto()
    DESCEND = auto()
    UNDO = auto()
    TRAVEL = auto()
    RENAME = auto()
    HELP = auto()
    CLOSE = auto()


HELP = Context(
    "help", ActionMap({Act.CLOSE: [Character("?"), Key.ESCAPE, PadButton.SELECT]}), modal=True
)


@dataclass
class Hero:
    path: list[Vec2] = field(default_factory=lambda: [Vec2(9, 4)])
    depth: int = 1
    turn: int = 0
    name: str = "Hero"
    name_field: TextCapture | None = None


def get_hero() -> Hero:
    return esper.get_component(Hero)[0][1]


class Turn(esper.Processor):
    def process(self) -> None:
        state, hero = resource(InputState), get_hero()
        hero.turn += 1
        step = state.vector(Act.STEP)
        if state.just_pressed(Act.TRAVEL):  # one step towards the cell under the cursor
            cell = Vec2(state.cursor.x // CELL, state.cursor.y // CELL)
            step = Vec2(*(max(-1, min(1, each)) for each in cell - hero.path[-1]))
        x, y = target = hero.path[-1] + step
        if step and 0 <= x < WIDTH and 0 <= y < HEIGHT:
            hero.path.append(target)
        if state.just_pressed(Act.UNDO) and len(hero.path) > 1:
            hero.path.pop()
        if state.just_pressed(Act.DESCEND) and hero.path[-1] == STAIRS:
            hero.path, hero.depth = Hero().path, hero.depth + 1


def set_up_game(backend: Backend | None = None) -> ecs_input.PlatformProcessor:
    actions = presets.directional_vector(Act.MOVE, keys="arrows")
    actions.bind(Act.DESCEND, Character(">"), PadButton.FACE_SOUTH)
    actions.bind(Act.UNDO, chord(Key.CTRL, Character("z")), PadButton.FACE_EAST)
    actions.bind(Act.HELP, Character("?"), PadButton.SELECT)
    actions.bind(Act.TRAVEL, MouseButton.LEFT)
    actions.bind(Act.RENAME, Key.F2)
    gestures = {Act.STEP: DirectionalRepeat(Act.MOVE, 8)}
    platform = ecs_input.install(actions, tick_rate=60, gestures=gestures, backend=backend)
    bindings = resource(Bindings)
    esper.add_processor(Turn())
    esper.create_entity(
        Hero(),
        ActionListener[Act.HELP](lambda entity, event: bindings.push(HELP)),
        ActionListener[Act.CLOSE](lambda entity, event: bindings.remove(HELP)),
    )
    return platform


def run_tick(platform: ecs_input.PlatformProcessor) -> None:
    platform.run_tick()
    hero = get_hero()
    if resource(InputState).just_pressed(Act.RENAME):
        hero.name_field = resource(Bindings).capture_text(max_length=8)
    if (field := hero.name_field) and field.done:
        hero.name, hero.name_field = hero.name if field.cancelled else field.text, None
    if any(map(resource(InputState).just_pressed, (Act.STEP, Act.TRAVEL, Act.UNDO, Act.DESCEND))):
        esper.process()


def list_symbols() -> dict[Vec2, tuple[str, tuple[int, int, int]]]:
    hero = get_hero()
    symbols = {Vec2(x, y): (".", DIM) for x in range(WIDTH) for y in range(HEIGHT)}
    symbols |= dict.fromkeys(hero.path, ("o", DIM))
    return symbols | {STAIRS: (">", BRIGHT), hero.path[-1]: ("@", ACCENT)}


def describe_status() -> str:
    hero, help_key = get_hero(), prompt(Act.HELP, include_hidden=True)
    name = f"{hero.name_field.text}_" if hero.name_field else hero.name
    return f"{name}   Depth {hero.depth}   Turn {hero.turn}   {help_key} for help"


def list_help_rows() -> list[tuple[str, str]]:
    """Return each action's title and control while the help is open."""
    actions = (Act.MOVE, Act.TRAVEL, Act.DESCEND, Act.UNDO, Act.RENAME, Act.HELP)
    rows = [(each.name.capitalize(), prompt(each, include_hidden=True).label) for each in actions]
    return rows if HELP in resource(Bindings).stack() else []
