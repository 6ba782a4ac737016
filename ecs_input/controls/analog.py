"""Analog response: dead zone, curve, gate and clamp."""

from math import inf, radians, sqrt, tan
from typing import Final

from attrs import field, frozen

from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.validation import validate_number, validate_type
from ecs_input.controls.vec2 import clamp

#: The default processed values at which a trigger, and any other analog control, presses.
TRIGGER_THRESHOLD: Final = 0.30
STICK_THRESHOLD: Final = 0.50
#: An analog control releases below this fraction of its threshold.
RELEASE_RATIO: Final = 0.8

# A direction covers its own 45° sector and both adjacent diagonal sectors. The angles are measured
# from the perpendicular axis; the smaller one applies while the direction is active.
_SECTOR_ENTRY_SLOPE: Final = tan(radians(22.5))
_SECTOR_EXIT_SLOPE: Final = tan(radians(15))


class DeadZoneShape(LibraryEnum):
    """``RADIAL`` keeps the stick's direction; ``PER_AXIS`` drops a slight push off an axis."""

    RADIAL = 0
    PER_AXIS = 1


class GateShape(LibraryEnum):
    """How far diagonals reach: the circle, the square's corners, or ``gate_scale`` between."""

    ROUND = 0
    SQUARE = 1
    SCALED = 2


def validate_dead_zone(size: float) -> float:
    return validate_number("a dead zone", size, 0, 1, excludes_maximum=True)


def _validate_curve(exponent: float) -> float:
    return validate_number("curve", exponent, 0, 16, excludes_minimum=True)


def _validate_gate_scale(scale: float) -> float:
    return validate_number("gate_scale", scale, 0, inf, excludes_minimum=True)


def _validate_outer_limit(outer_limit: float) -> float:
    return validate_number("outer_limit", outer_limit, 0, 1, excludes_minimum=True)


def _require_travel(dead_zone: float, outer_limit: float) -> None:
    if outer_limit <= dead_zone:
        raise ValueError(
            f"outer_limit must be above the dead zone of {dead_zone}, got {outer_limit}"
        )


def apply_dead_zone(
    value: float, dead_zone: float, curve: float = 1.0, outer_limit: float = 1.0
) -> float:
    """Return 0 inside ``dead_zone``, then a rise with the exponent ``curve`` to ±1 at the limit."""
    if value > dead_zone:
        if value > outer_limit and outer_limit < 1.0:
            return 1.0
        magnitude = (value - dead_zone) / (outer_limit - dead_zone)
        return magnitude if curve == 1.0 else magnitude**curve
    return -apply_dead_zone(-value, dead_zone, curve, outer_limit) if value < -dead_zone else 0.0


def get_direction_level(
    x: float, y: float, direction: tuple[float, float], is_active: bool
) -> float:
    """Return the length of the stick position (``x``, ``y``) if it selects ``direction``, or 0.

    ``direction`` is a unit vector. While ``is_active``, its sectors are wider.
    """
    direction_x, direction_y = direction
    parallel, perpendicular = x * direction_x + y * direction_y, x * direction_y - y * direction_x
    slope = _SECTOR_EXIT_SLOPE if is_active else _SECTOR_ENTRY_SLOPE
    return sqrt(x * x + y * y) if parallel > abs(perpendicular) * slope else 0.0


@frozen
class DeadZone:
    """The part of a stick's travel that reads as zero.

    Args:
        size: The fraction of full travel, from 0 to below 1.
        shape: Whether it applies to the stick's length or to each axis.
        outer_limit: The travel from which it reads as 1, above ``size`` and at most 1.
    """

    size: float = field(default=0.15, converter=validate_dead_zone)
    shape: DeadZoneShape = DeadZoneShape.RADIAL
    outer_limit: float = field(default=1.0, converter=_validate_outer_limit)

    def __attrs_post_init__(self) -> None:
        _require_travel(self.size, self.outer_limit)
        validate_type("shape", self.shape, DeadZoneShape)


@frozen
class StickResponse:
    """How one stick is processed.

    Args:
        dead_zone: The travel that reads as zero.
        gate: How far diagonals reach.
        gate_scale: The factor on diagonals for ``GateShape.SCALED``, from 1 to √2.
        curve: The exponent, above 0 and at most 16. Above 1 gives finer control near the centre.
    """

    dead_zone: DeadZone = DeadZone()
    gate: GateShape = GateShape.ROUND
    gate_scale: float = field(default=1.0, converter=_validate_gate_scale)
    curve: float = field(default=1.0, converter=_validate_curve)
    _is_radial: bool = field(init=False, eq=False, repr=False)
    #: How far diagonals are stretched, from 0 for the circle to 1 for the square.
    _stretch: float = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        dead_zone = validate_type("dead_zone", self.dead_zone, DeadZone)
        stretch = float(validate_type("gate", self.gate, GateShape) is GateShape.SQUARE)
        if self.gate is GateShape.SCALED:
            stretch = min(1.0, max(0.0, (self.gate_scale - 1) / (sqrt(2) - 1)))
        object.__setattr__(self, "_is_radial", dead_zone.shape is DeadZoneShape.RADIAL)
        object.__setattr__(self, "_stretch", stretch)

    def apply(self, x: float, y: float) -> tuple[float, float]:
        """Return the processed position.

        Args:
            x: The raw horizontal position, from −1 to 1.
            y: The raw vertical position, from −1 to 1.
        """
        size, limit = self.dead_zone.size, self.dead_zone.outer_limit
        if self._is_radial:
            # sqrt, unlike hypot, gives the same bits on every platform, which frames rely on.
            length = sqrt(x * x + y * y)
            if length <= size:
                return 0.0, 0.0
            factor = apply_dead_zone(length, size, self.curve, limit) / length
            x *= factor
            y *= factor
        else:
            x = apply_dead_zone(x, size, self.curve, limit)
            y = apply_dead_zone(y, size, self.curve, limit)
        if self._stretch > 0.0 and (x or y):
            factor = 1.0 + self._stretch * (sqrt(x * x + y * y) / max(abs(x), abs(y)) - 1.0)
            x *= factor
            y *= factor
        return (x, y) if x * x + y * y <= 1.0 else (clamp(x), clamp(y))


@frozen
class TriggerResponse:
    """How one trigger, or a raw joystick's axes, are processed.

    Args:
        dead_zone: The fraction of full travel that reads as zero, from 0 to below 1.
        curve: The exponent, above 0 and at most 16.
        outer_limit: The travel from which it reads as 1, above ``dead_zone`` and at most 1.
    """

    dead_zone: float = field(default=0.06, converter=validate_dead_zone)
    curve: float = field(default=1.0, converter=_validate_curve)
    outer_limit: float = field(default=1.0, converter=_validate_outer_limit)

    def __attrs_post_init__(self) -> None:
        _require_travel(self.dead_zone, self.outer_limit)

    def apply(self, value: float) -> float:
        """Return the processed value.

        Args:
            value: The raw value, from −1 to 1.
        """
        return apply_dead_zone(value, self.dead_zone, self.curve, self.outer_limit)


@frozen
class AnalogResponse:
    """The processing of every analog control on one slot.

    Args:
        left_stick: The left stick's response.
        right_stick: The right stick's response.
        left_trigger: The left trigger's response.
        right_trigger: The right trigger's response.
        joy_axis: The response of every raw joystick's axes.
    """

    left_stick: StickResponse = StickResponse()
    right_stick: StickResponse = StickResponse()
    left_trigger: TriggerResponse = TriggerResponse()
    right_trigger: TriggerResponse = TriggerResponse()
    joy_axis: TriggerResponse = TriggerResponse()

    def __attrs_post_init__(self) -> None:
        for name in ("left_stick", "right_stick"):
            validate_type(name, getattr(self, name), StickResponse)
        for name in ("left_trigger", "right_trigger", "joy_axis"):
            validate_type(name, getattr(self, name), TriggerResponse)
