"""Numbered controls, for flight sticks, wheels and pedals that SDL has no pad mapping for."""

import re
from typing import Final

from attrs import field, frozen

from ecs_input.controls.gamepad import DPAD_BUTTONS, Hat
from ecs_input.controls.validation import validate_integer, validate_type

#: The most buttons, axes or hats that a raw joystick can have.
JOYSTICK_CONTROL_COUNT: Final = 256

_NUMBER_SUFFIX: Final = re.compile(r"\s*#\s*([0-9]+)$")


def add_device_number(name: str, number: int) -> str:
    """Return the name that selects only device ``number`` among those named ``name``."""
    return f"{name.strip()} #{number}".lstrip()


def split_device_number(name: str) -> tuple[str, int | None]:
    """Return ``name`` without its number suffix, and that number or None."""
    match = _NUMBER_SUFFIX.search(name)
    return (name[: match.start()], int(match[1])) if match else (name, None)


def normalize_device_name(name: str) -> str:
    """Return ``name`` in the form that is compared: without letter case or optional spaces."""
    model, number = split_device_number(name.strip().casefold())
    return model if number is None else add_device_number(model, number)


def _validate_index(index: int) -> int:
    return validate_integer("index", index, 0, JOYSTICK_CONTROL_COUNT - 1)


def _validate_device(device: str | None) -> str | None:
    return None if device is None else validate_type("device", device, str).strip() or None


def _validate_direction(direction: Hat) -> Hat:
    if validate_type("direction", direction, Hat) not in DPAD_BUTTONS:
        raise ValueError(
            f"direction must be one of Hat.UP, DOWN, LEFT and RIGHT, got {direction!r}"
        )
    return direction


@frozen
class JoyButton:
    """A raw joystick's button.

    Args:
        index: The button's number, from 0 to 255.
        device: The name of the only model to match, optionally followed by " #2" for the second
            device of that model. None matches every raw joystick.
    """

    index: int = field(converter=_validate_index)
    device: str | None = field(default=None, converter=_validate_device)


@frozen
class JoyAxis:
    """A raw joystick's axis, which reads from −1 to 1.

    Args:
        index: The axis's number, from 0 to 255.
        device: The device to match, as for ``JoyButton``.
    """

    index: int = field(converter=_validate_index)
    device: str | None = field(default=None, converter=_validate_device)


@frozen
class JoyHat:
    """One direction of a raw joystick's hat switch.

    Args:
        index: The hat's number, from 0 to 255.
        direction: ``Hat.UP``, ``DOWN``, ``LEFT`` or ``RIGHT``.
        device: The device to match, as for ``JoyButton``.
    """

    index: int = field(converter=_validate_index)
    direction: Hat = field(default=Hat.UP, converter=_validate_direction)
    device: str | None = field(default=None, converter=_validate_device)


JOYSTICK_CONTROL_TYPES: Final = (JoyButton, JoyAxis, JoyHat)
