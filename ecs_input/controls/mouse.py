"""The mouse's controls."""

from ecs_input.controls.library_enum import ControlEnum


class MouseButton(ControlEnum):
    """A mouse button. ``X1`` and ``X2`` are the side buttons."""

    LEFT = 0
    RIGHT = 1
    MIDDLE = 2
    X1 = 3
    X2 = 4


class Wheel(ControlEnum):
    """One direction of the wheel. Each notch is a press and a release."""

    UP = 0
    DOWN = 1
    LEFT = 2
    RIGHT = 3


class MouseAxis(ControlEnum):
    """Relative motion, in pixels or notches. It adds to a value for one tick and never presses."""

    MOTION = 0
    X = 1
    Y = 2
    WHEEL = 3
