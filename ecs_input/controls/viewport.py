"""Converts window pixels to the pixels of a scaled-up picture."""

from collections.abc import Iterable

from attrs import frozen

from ecs_input.controls.validation import validate_integer
from ecs_input.controls.vec2 import Vec2


@frozen
class Viewport:
    """A picture that is drawn centred, as large as fits the window. A smaller window shrinks it.

    Args:
        width: The picture's width in pixels, at least 1.
        height: The picture's height in pixels, at least 1.
        integer_scale: Whether it is enlarged only by whole numbers, as pixel art needs.
    """

    width: int
    height: int
    integer_scale: bool = True

    def __attrs_post_init__(self) -> None:
        validate_integer("width", self.width, 1)
        validate_integer("height", self.height, 1)

    def rect(self, window_size: Iterable[float]) -> tuple[int, int, int, int]:
        """Return where to draw the picture: left, top, width and height.

        Args:
            window_size: The window's width and height in pixels.
        """
        window_width, window_height = map(int, window_size)
        scale = min(window_width / self.width, window_height / self.height)
        scale = int(scale) if self.integer_scale and scale >= 1 else scale
        width, height = max(1, round(self.width * scale)), max(1, round(self.height * scale))
        return (window_width - width) // 2, (window_height - height) // 2, width, height

    def locate(self, point: Iterable[float], window_size: Iterable[float]) -> tuple[Vec2, bool]:
        """Return the picture's pixel under a point, clamped to its edge, and whether it is inside.

        Args:
            point: A position in window pixels.
            window_size: The window's width and height in pixels.
        """
        left, top, width, height = self.rect(window_size)
        x, y = point
        x, y = int((x - left) * self.width // width), int((y - top) * self.height // height)
        pixel = Vec2(min(max(x, 0), self.width - 1), min(max(y, 0), self.height - 1))
        return pixel, pixel == (x, y)
