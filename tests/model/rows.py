"""Bindings as plain data, which the model reads and which build the library's maps."""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from ecs_input import (
    ActionMap,
    ActionSettings,
    Character,
    Context,
    Dir,
    JoyAxis,
    JoyButton,
    Key,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    PadGyro,
    PadStick,
    PadTouchpad,
    SnapDirections,
    TouchAxis,
    UserProfile,
    Wheel,
    as_component,
    carried,
    chord,
    ranged,
    with_modifier,
    with_rate,
    with_threshold,
)


class ModelAction(IntEnum):
    """Few enough actions that rows often share one. All but the first four are for gestures."""

    A = auto()
    B = auto()
    C = auto()
    D = auto()
    HOLD = auto()
    TAP = auto()
    DOUBLE = auto()
    REPEAT = auto()
    TOGGLE = auto()
    COMBO = auto()
    NESTED = auto()
    STEP = auto()
    DIAGONAL_STEP = auto()
    TOGETHER = auto()
    CHARGED_MOTION = auto()
    MOTION = auto()
    SINGLE_CLICK = auto()
    CLICK = auto()
    DOUBLE_CLICK = auto()
    EXACT_DOUBLE = auto()
    DRAG = auto()
    SMOOTH = auto()
    COOLDOWN = auto()
    AIM = auto()


BOUND = (ModelAction.A, ModelAction.B, ModelAction.C, ModelAction.D)
PLAYERS = 3
SLOTS = range(PLAYERS)

KEYS = (Key.W, Key.S, Key.ESCAPE, Key.LEFT_SHIFT, Key.RIGHT_SHIFT, Key.LEFT_CTRL)
CLICKS = (MouseButton.LEFT, MouseButton.RIGHT)
NOTCHES = (Wheel.UP, Wheel.DOWN)
PAD_BUTTONS = (PadButton.FACE_SOUTH, PadButton.SHOULDER_L, PadButton.START, PadButton.DPAD_UP)
TRIGGERS = (PadButton.TRIGGER_L, PadButton.TRIGGER_R)
#: Each stick's halves: left, right, up and down.
HALVES = {
    stick: tuple(
        PadButton[f"{stick.name}_STICK_{direction}"]
        for direction in ("LEFT", "RIGHT", "UP", "DOWN")
    )
    for stick in PadStick
}
SENSORS = (PadGyro.AIM, PadTouchpad.MOTION)
_PARTS = HALVES | {
    Character("w"): (Key.W,),
    Character("?"): (Key.SLASH, Key.RIGHT_SHIFT),
    Key.SHIFT: (Key.LEFT_SHIFT, Key.RIGHT_SHIFT),
    PadAxis.LEFT_X: HALVES[PadStick.LEFT][:2],
    PadAxis.LEFT_Y: HALVES[PadStick.LEFT][2:],
    PadAxis.TRIGGER_R: (PadButton.TRIGGER_R,),
}

_BUTTONS = (*KEYS, Key.SHIFT, Character("w"), *CLICKS, *PAD_BUTTONS)
_RELATIVE = (*NOTCHES, MouseAxis.MOTION, *SENSORS)
_ANALOG = (
    *TRIGGERS,
    *PadStick,
    *HALVES[PadStick.LEFT],
    PadAxis.LEFT_X,
    PadAxis.LEFT_Y,
    PadAxis.TRIGGER_R,
)
_MODIFIERS = (Key.SHIFT, Key.LEFT_CTRL, MouseButton.RIGHT, PadButton.SHOULDER_L, TRIGGERS[0])
_UNMODELLED = (
    JoyAxis(0),
    JoyButton(0),
    MouseAxis.WHEEL,
    MouseAxis.X,
    PadButton.FACE_LABEL_B,
    Character("?"),
    *TouchAxis,
)
_TWO_AXES = (*PadStick, MouseAxis.MOTION, *SENSORS, TouchAxis.PAN)


@cache
def get_parts(control):
    """The physical buttons and half-axes that a control covers."""
    return frozenset(_PARTS.get(control, (control,)))


class Row(NamedTuple):
    action: ModelAction
    control: object
    modifiers: tuple = ()
    component: Dir | None = None
    carried: bool = False
    threshold: float | None = None
    lever: bool = False
    rate: float | None = None
    #: Whether it has ``SnapDirections(8)``.
    is_snapped: bool = False


class Layer(NamedTuple):
    """A base map or a context."""

    name: str
    rows: tuple[Row, ...]
    modal: bool = False
    consume: bool = True
    passthrough: tuple = ()


class Profile(NamedTuple):
    """A player's settings. ``action_settings`` has an ``ActionSettings`` for each of ``BOUND``."""

    action_settings: tuple = (ActionSettings(),) * len(BOUND)
    rumble_strength: float = 1.0

    def get_settings(self, action):
        return self.action_settings[BOUND.index(action)]


def create_random_row(random, controls, is_extended):
    """With ``is_extended`` it may be a row that the model has no rule for."""
    control = random.choice(controls)
    analog, modifiers = control in _ANALOG, ()
    if (is_extended or not analog) and random.random() < 0.3:
        choices = (*_MODIFIERS, PadButton.LEFT_STICK_UP) if is_extended else _MODIFIERS
        picked = random.sample(choices, random.choice((1, 1, 2)))
        modifiers = tuple(
            m for m in choices if m in picked and not get_parts(m) & get_parts(control)
        )
    has_one_axis = control not in _TWO_AXES
    return Row(
        random.choice(BOUND),
        control,
        modifiers,
        random.choice((None, Dir.LEFT, Dir.UP)) if has_one_axis else None,
        random.random() < 0.2,
        0.75 if analog and random.random() < 0.15 else None,
        control == JoyAxis(0) and random.random() < 0.5,
        90 if (analog or control in _BUTTONS) and random.random() < 0.12 else None,
        random.random() < (0.05 if has_one_axis else 0.3),
    )


def choose_random_controls(random, is_extended):
    """Return a few controls, so that the rows and commands of one game often share them."""
    controls = random.sample((*_BUTTONS, *_RELATIVE), random.randint(2, 6))
    controls += random.sample(_ANALOG, random.randint(0, 5))
    return controls + (random.sample(_UNMODELLED, random.randint(0, 3)) if is_extended else [])


@cache
def create_source(row):
    made = chord(*row.modifiers, row.control) if row.modifiers else row.control
    made = as_component(made, row.component) if row.component else made
    made = with_threshold(made, row.threshold) if row.threshold else made
    made = ranged(made, -1, 1) if row.lever else made
    made = with_rate(made, row.rate) if row.rate else made
    made = with_modifier(made, SnapDirections(8)) if row.is_snapped else made
    return carried(made) if row.carried else made


def create_map(layer):
    actions = ActionMap()
    for row in layer.rows:
        actions.bind(row.action, create_source(row))
    return actions


def create_context(layer):
    return Context(layer.name, create_map(layer), layer.modal, layer.consume, layer.passthrough)


def create_user_profile(layer, profile):
    user_profile = UserProfile(create_map(layer))
    user_profile.rumble_strength = profile.rumble_strength
    for action in BOUND:
        user_profile.action_settings[action] = profile.get_settings(action)
    return user_profile
