"""The model of what a row's modifier and a player's settings do to the row's vector."""

from cmath import rect
from math import hypot, tau

from ecs_input import MouseAxis, PadGyro, PadTouchpad

_COMPASS = [rect(1, tau * index / 8) for index in range(8)]


def refine_vector(row, vector, profile):
    """Return what ``row`` adds for ``vector``; with a rate, what it adds in a second."""
    settings, value = profile.get_settings(row.action), complex(*vector)
    if row.is_snapped:
        value = hypot(*vector) * min(_COMPASS, key=lambda direction: abs(direction - value))
    if row.rate:
        value *= row.rate * settings.stick_sensitivity
    elif isinstance(row.control, PadGyro):
        value *= settings.gyro_sensitivity
    elif isinstance(row.control, MouseAxis | PadTouchpad):
        value *= settings.mouse_sensitivity
    is_y_inverted = settings.stick_invert_y
    if isinstance(row.control, PadGyro):
        is_y_inverted = settings.gyro_invert_y
    elif isinstance(row.control, MouseAxis | PadTouchpad):
        is_y_inverted = settings.mouse_invert_y
    y_sign = (-1) ** (settings.invert_y + is_y_inverted)
    return value.real * (-1) ** settings.invert_x, value.imag * y_sign
