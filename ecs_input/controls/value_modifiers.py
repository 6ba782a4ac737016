"""Functions on the value of one binding. The built-in refinements use the public interface."""

from math import atan2, cos, sin, tau
from typing import Protocol, runtime_checkable

from attrs import frozen

from ecs_input.controls.analog import apply_dead_zone
from ecs_input.controls.validation import validate_integer
from ecs_input.controls.vec2 import Vec2, clamp, create_tuple


@runtime_checkable
class ValueModifier(Protocol):
    """A stateless function on what one binding adds to its action. See ``with_modifier``."""

    def modify_value(self, value: Vec2) -> Vec2:
        """Return the vector to add in place of ``value``.

        Args:
            value: What the binding would add. It is never zero: a control at rest adds nothing.
        """


@frozen
class SnapDirections:
    """Turns a vector to the nearest of some evenly spaced directions, and keeps its length.

    Args:
        count: The number of directions, from 2 to 360. One of them is +x.
    """

    count: int = 8

    def __attrs_post_init__(self) -> None:
        validate_integer("SnapDirections.count", self.count, 2, 360)

    def modify_value(self, value: Vec2) -> Vec2:
        """Return the snapped vector."""
        angle = round(atan2(value.y, value.x) / tau * self.count) * tau / self.count
        # Rounding makes the axes exact, and adding zero turns -0.0 into 0.0.
        return Vec2(round(cos(angle), 12) + 0.0, round(sin(angle), 12) + 0.0) * value.length()


@frozen
class RangeModifier:
    """Reads x from ``start`` to ``end`` as 0 to 1."""

    start: float
    end: float

    def modify_value(self, value: Vec2) -> Vec2:
        fraction = (value.x - self.start) / (self.end - self.start)
        return create_tuple(Vec2, (clamp(fraction, 0.0), 0.0))


@frozen
class DeadZoneModifier:
    """Applies a dead zone of ``size``, and then the exponent ``curve``, to x."""

    size: float
    curve: float = 1.0
    outer_limit: float = 1.0

    def modify_value(self, value: Vec2) -> Vec2:
        return create_tuple(
            Vec2, (apply_dead_zone(value.x, self.size, self.curve, self.outer_limit), 0.0)
        )


@frozen
class CurveModifier:
    """Raises the length to the power ``exponent``, and keeps the direction."""

    exponent: float

    def modify_value(self, value: Vec2) -> Vec2:
        length = value.length()
        return value / length * length**self.exponent if length else value


@frozen
class DirectionModifier:
    """Turns the x axis to point along the unit vector (``x``, ``y``)."""

    x: float
    y: float

    def modify_value(self, value: Vec2) -> Vec2:
        return create_tuple(Vec2, (value.x * self.x + 0.0, value.x * self.y + 0.0))


@frozen
class ScaleModifier:
    """Multiplies each component."""

    x: float
    y: float

    def modify_value(self, value: Vec2) -> Vec2:
        # Adding zero turns -0.0 into 0.0.
        return create_tuple(Vec2, (value.x * self.x + 0.0, value.y * self.y + 0.0))
