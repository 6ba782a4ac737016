"""A game with every kind of setting, and a walk through each screen of its controls menu."""

from enum import Enum, auto
from math import cos, sin, tau

import esper

from ecs_input import (
    ActionMap,
    ChoiceOption,
    Context,
    ControllerType,
    ControlsMenu,
    Key,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    SliderOption,
    ToggleOption,
    UserProfile,
    Wheel,
    chord,
    load_translation,
    presets,
    scaled,
    with_rate,
)
from ecs_input.ui import Theme


class Hero(Enum):
    MOVE = auto()
    LOOK = auto()
    JUMP = auto()
    FIRE = auto()
    SPRINT = auto()
    CROUCH = auto()
    NEXT_WEAPON = auto()
    QUICK_SAVE = auto()
    PAUSE = auto()
    THROTTLE = auto()


ACTIONS = presets.directional_vector(Hero.MOVE)
ACTIONS.bind(Hero.LOOK, scaled(MouseAxis.MOTION, 0.1), with_rate(PadStick.RIGHT, 180))
ACTIONS.bind(Hero.JUMP, Key.SPACE, PadButton.FACE_SOUTH)
ACTIONS.bind(Hero.FIRE, MouseButton.LEFT, Key.F, PadButton.TRIGGER_R)
ACTIONS.bind(Hero.SPRINT, Key.LEFT_SHIFT, PadButton.STICK_CLICK_L)
ACTIONS.bind(Hero.CROUCH, Key.LEFT_CTRL, Key.C, PadButton.FACE_EAST)
ACTIONS.bind(Hero.NEXT_WEAPON, Wheel.UP, PadButton.SHOULDER_R, PadButton.FACE_NORTH)
ACTIONS.bind(Hero.QUICK_SAVE, chord(Key.ALT, Key.F5), Key.BACKSPACE, PadButton.SELECT)
ACTIONS.bind(Hero.PAUSE, Key.ESCAPE, PadButton.START)
CAR = Context("driving", ActionMap({Hero.THROTTLE: [Key.W, PadAxis.TRIGGER_R]}))
OPTIONS = [
    SliderOption("field_of_view", 90, 60, 120, 5),
    ToggleOption("subtitles", True),
    ChoiceOption("aim_assist", ["none", "light", "strong"], "light"),
]
LIGHT_THEME = Theme(
    background="#f4ecd8",
    panel="#e6dabb",
    raised="#d2c197",
    focus="#fffaf0",
    accent="#a8401c",
    text="#2e2416",
    dim_text="#6b5c42",
    warning="#8a1c48",
    key="#fffaf0",
    key_text="#2e2416",
    button="#4a3f30",
    outline="#8d7c5a",
    corner_radius=0.3,
)
_GERMAN_TITLES = {
    "Move": "Bewegen",
    "Look": "Umsehen",
    "Jump": "Springen",
    "Fire": "Schießen",
    "Sprint": "Sprinten",
    "Crouch": "Ducken",
    "Next weapon": "Nächste Waffe",
    "Quick save": "Schnellspeichern",
    "Throttle": "Gas",
    "Driving": "Fahren",
    "Field of view": "Sichtfeld",
    "Subtitles": "Untertitel",
    "Aim assist": "Zielhilfe",
    "None": "Keine",
    "Light": "Leicht",
    "Strong": "Stark",
}


def translate_to_german(text):
    return _GERMAN_TITLES.get(text) or load_translation("de").gettext(text)


def open_sample_menu(rig, path=None, **install_options):
    rig.install(ACTIONS, **install_options)
    arguments = {"contexts": [CAR], "options": OPTIONS}
    profile = (
        UserProfile.load(path, ACTIONS, **arguments) if path else UserProfile(ACTIONS, **arguments)
    )
    esper.add_processor(menu := ControlsMenu(profile, hold_modes=[Hero.SPRINT, Hero.FIRE]))
    menu.open()
    return menu


def tap_keys(rig, *keys):
    for key in keys:
        rig.tap(key)
        rig.tick(2)


def roll_stick(rig, stick, radius, turn_fraction=1.0):
    for step in range(round(32 * turn_fraction)):
        rig.move(stick, (radius * cos(step * tau / 32), radius * sin(step * tau / 32)))
        rig.tick()


def iterate_screens(rig, menu):
    """Bring ``menu`` to each of its pages and dialogs in turn, and yield a name for it."""
    tap_keys(rig, Key.UP)
    yield "disabled-cell"
    rig.connect(ControllerType.PLAYSTATION)
    tap_keys(rig, *[Key.DOWN] * 6, Key.RIGHT, Key.RETURN)
    yield "capture"
    tap_keys(rig, Key.F)
    yield "conflict"
    tap_keys(rig, Key.RIGHT, Key.RETURN, *[Key.DOWN] * 6, Key.LEFT, Key.DELETE)
    yield "bindings"
    tap_keys(rig, Key.TAB)
    yield "context"
    tap_keys(rig, Key.TAB, Key.RIGHT, Key.RIGHT, *[Key.DOWN] * 3, Key.RETURN)
    yield "settings"
    tap_keys(rig, *[Key.DOWN] * 8)
    yield "options"
    tap_keys(rig, Key.TAB, *[Key.DOWN] * 4, *[Key.LEFT] * 10)
    rig.move(PadStick.LEFT, (0.5, -0.3))
    rig.move(PadAxis.TRIGGER_R, 0.8)
    rig.tick()
    yield "dead-zones"
    tap_keys(rig, *[Key.DOWN] * 4, Key.RETURN)
    roll_stick(rig, PadStick.LEFT, 0.88)
    roll_stick(rig, PadStick.RIGHT, 1, 0.6)
    yield "calibration-reach"
    rig.move(PadStick.LEFT, (0.1, 0.05))
    rig.move(PadStick.RIGHT, (0, 0))
    rig.move(PadAxis.TRIGGER_R, 0)
    tap_keys(rig, Key.RETURN)
    rig.tick(60)
    yield "calibration-drift"
    rig.tick(90)
    yield "calibration-result"
    tap_keys(rig, Key.RETURN, Key.DOWN, Key.RIGHT, Key.RETURN)
    yield "reset"
