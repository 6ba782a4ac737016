"""A rectangle, with no need for pygame."""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

from ecs_input.controls.validation import format_value


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def get_end(self, axis: int) -> float:
        """Return the right edge for an ``axis`` of 0, and the bottom for 1."""
        return self[axis] + self[axis + 2]

    def contains_point(self, point: Iterable[float]) -> bool:
        x, y = point
        return self.left <= x < self.left + self.width and self.top <= y < self.top + self.height


def validate_area(name: str, value: Any) -> Area:
    """Return ``value`` as an ``Area``, or raise an error about ``name``."""
    error_type: type[Exception] = ValueError
    try:
        len(value)  # an iterator could be read only once
        left, top, width, height = value
        if -inf < left < inf and -inf < top < inf and 0 <= width < inf and 0 <= height < inf:
            return Area(left, top, width, height)
    except (TypeError, ValueError) as error:
        error_type = type(error)
    raise error_type(
        f"{name} must be four finite numbers (left, top, width, height) with no negative size, "
        f"got {format_value(value)}"
    )
