"""Converts window pixels to the pixels of a scaled-up picture."""

from collections.abc import Iterable

from attrs import frozen

from ecs_input.controls.validation import validate_integer
from ecs_input.controls.vec2 import Vec2


@frozen
class Viewport:
    """A picture that is drawn centred, at the largest integer scale that fits the window.

    Args:
        width: The picture's width in pixels, at least 1.
        height: The picture's height in pixels, at least 1.
    """

    width: int
    height: int

    def __attrs_post_init__(self) -> None:
        validate_integer("width", self.width, 1)
        validate_integer("height", self.height, 1)

    def rect(self, window_size: Iterable[float]) -> tuple[int, int, int, int]:
        """Return where to draw the picture: left, top, width and height.

        Args:
            window_size: The window's width and height in pixels.
        """
        window_width, window_height = map(int, window_size)
        scale = max(1, min(window_width // self.width, window_height // self.height))
        width, height = self.width * scale, self.height * scale
        return (window_width - width) // 2, (window_height - height) // 2, width, height

    def locate(self, point: Iterable[float], window_size: Iterable[float]) -> tuple[Vec2, bool]:
        """Return the picture's pixel under a point, clamped to its edge, and whether it is inside.

        Args:
            point: A position in window pixels.
            window_size: The window's width and height in pixels.
        """
        left, top, width, _ = self.rect(window_size)
        scale = width // self.width
        x, y = point
        x, y = int((x - left) // scale), int((y - top) // scale)
        pixel = Vec2(min(max(x, 0), self.width - 1), min(max(y, 0), self.height - 1))
        return pixel, pixel == (x, y)
