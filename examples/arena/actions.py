"""What players can do, and the default controls for it."""

from collections.abc import Callable
from enum import Enum, auto

import ecs_input
from ecs_input import (
    Context,
    Dir,
    DirectionalRepeat,
    Hold,
    Key,
    MouseButton,
    PadButton,
    PadStick,
    PlatformProcessor,
    as_component,
    presets,
    with_rate,
)

TICK_RATE = 60
PLAYERS = 4
CHARGE_SECONDS = 0.6
TURN_RATE = 240


class Act(Enum):
    MOVE = auto()
    AIM = auto()
    FIRE = auto()
    CHARGE = auto()
    DASH = auto()
    PAUSE = auto()
    TURN = auto()  # in degrees, for a player with no second stick or pointer
    CHARGED = auto()  # a gesture
    JOIN = auto()  # pressed by code, so that a recording holds who played


class MenuAct(Enum):
    NAVIGATE = auto()
    OK = auto()
    BACK = auto()
    NEW_NAME = auto()
    STEP = auto()  # a gesture
    CLICK = auto()


CONTROLS = presets.directional_vector(Act.MOVE)
CONTROLS.bind(Act.AIM, PadStick.RIGHT)
CONTROLS.bind(Act.FIRE, MouseButton.LEFT, Key.F, PadButton.TRIGGER_R)
CONTROLS.bind(Act.CHARGE, MouseButton.RIGHT, Key.E, PadButton.TRIGGER_L)
CONTROLS.bind(Act.DASH, Key.SPACE, PadButton.SHOULDER_R, PadButton.FACE_SOUTH)
CONTROLS.bind(Act.PAUSE, Key.ESCAPE, PadButton.START)
CONTROLS.bind(Act.TURN, with_rate(as_component(Key.J, Dir.LEFT), TURN_RATE))
CONTROLS.bind(Act.TURN, with_rate(as_component(Key.L, Dir.RIGHT), TURN_RATE))

_menu = presets.create_menu_map(MenuAct.NAVIGATE, MenuAct.OK, MenuAct.BACK, click=MenuAct.CLICK)
_menu.bind(MenuAct.BACK, PadButton.START)
_menu.bind(MenuAct.NEW_NAME, Key.TAB)
MENUS = Context("menus", _menu, modal=True)


def install(headless: bool, translate: Callable[[str], str] | None = None) -> PlatformProcessor:
    gestures = {
        Act.CHARGED: Hold(Act.CHARGE, CHARGE_SECONDS),
        MenuAct.STEP: DirectionalRepeat(MenuAct.NAVIGATE),
    }
    return ecs_input.install(
        CONTROLS,
        players=PLAYERS,
        tick_rate=TICK_RATE,
        gestures=gestures,
        headless=headless,
        translate=translate,
    )
