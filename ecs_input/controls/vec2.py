"""An immutable two-dimensional vector."""

from collections.abc import Iterable
from math import hypot
from typing import Final, NamedTuple

from ecs_input.controls.validation import validate_number

#: ``create_tuple(Vec2, (x, y))`` is twice as fast as a NamedTuple's own constructor.
create_tuple: Final = tuple.__new__


class Vec2(NamedTuple):
    """A vector. Its arithmetic accepts ``pygame.Vector2`` and plain pairs, and zero is false.

    Args:
        x: The horizontal component; right is positive.
        y: The vertical component; down is positive.
    """

    x: float = 0.0
    y: float = 0.0

    def __add__(self, other: Iterable[float]) -> Vec2:  # type: ignore[override]
        x, y = other
        return create_tuple(Vec2, (self.x + x, self.y + y))

    def __radd__(self, other: Iterable[float]) -> Vec2:
        return self + other

    def __sub__(self, other: Iterable[float]) -> Vec2:
        x, y = other
        return create_tuple(Vec2, (self.x - x, self.y - y))

    def __rsub__(self, other: Iterable[float]) -> Vec2:
        return -self + other

    def __mul__(self, factor: float) -> Vec2:  # type: ignore[override]
        if hasattr(factor, "__len__"):
            raise TypeError("a Vec2 multiplies by a number; for two vectors use dot()")
        return create_tuple(Vec2, (self.x * factor, self.y * factor))

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec2:
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> Vec2:
        return Vec2(0 - self.x, 0 - self.y)

    def __abs__(self) -> float:
        return self.length()

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    def length(self) -> float:
        """Return the Euclidean length."""
        return hypot(self.x, self.y)

    def dot(self, other: Iterable[float]) -> float:
        """Return the dot product with any pair of numbers."""
        x, y = other
        return self.x * x + self.y * y

    def normalized(self) -> Vec2:
        """Return the same direction at length 1. Zero stays zero."""
        return self / self.length() if self else self

    def limited(self, length: float = 1.0) -> Vec2:
        """Return the vector, shortened if it is longer than ``length``."""
        own_length = hypot(self.x, self.y)
        if own_length <= length:
            return self
        return create_tuple(Vec2, (self.x / own_length * length, self.y / own_length * length))


ZERO: Final = Vec2(0.0, 0.0)
UNIT: Final = Vec2(1.0, 0.0)


def clamp(value: float, minimum: float = -1.0, maximum: float = 1.0) -> float:
    return minimum if value < minimum else maximum if value > maximum else value


def validate_pair(name: str, value: Iterable[float]) -> tuple[float, float]:
    """Return two finite numbers from ``value``. Ints stay ints, so that pixels can be indices."""
    try:
        x, y = value
    except TypeError, ValueError:
        raise TypeError(f"{name} must be a pair (x, y), got {value!r}") from None
    # The difference of a number and itself is 0 unless it is infinite or NaN.
    if type(x) is float and type(y) is float and x - x == y - y:
        return x, y
    x = x if type(x) is int else validate_number(name, x)
    return x, y if type(y) is int else validate_number(name, y)


def validate_vector(name: str, value: Iterable[float]) -> Vec2:
    return create_tuple(Vec2, validate_pair(name, value))
