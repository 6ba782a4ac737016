"""Finds the area that a step leads to.

A step prefers the nearest area that is aligned with the focus. By that rule alone, an area in the
middle of four others could never be reached. So the areas are also put in reading order, as rows,
and a step skips its successor in that order only if other steps still lead there.
"""

from collections import deque
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from functools import cached_property
from math import dist, hypot
from typing import Final

from ecs_input.controls.area import Area
from ecs_input.controls.vec2 import Vec2

_STEPS: Final = (Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1))
#: How many areas a search for another route visits. Past that, a step follows the reading order.
_MAX_SEARCH_SIZE: Final = 12


class Layout[T]:
    """Areas by key. Of two that are equally good, the earlier in ``areas`` is chosen.

    Args:
        areas: The areas that can have the focus.
        vertical_keys: Those that only a step up or down leaves, such as sliders.
        wraps: Whether a step past the last area leads to the first in its line.
    """

    def __init__(
        self, areas: Mapping[T, Area], vertical_keys: Container[T] = (), *, wraps: bool = False
    ) -> None:
        self._areas, self._vertical_keys, self._wraps = areas, vertical_keys, wraps

    def find_first(self) -> T | None:
        """Return the area nearest the top left, or the top of the list that it is in."""
        areas = self._areas
        if not areas:
            return None
        corner = [min(0, *(area[axis] for area in areas.values())) for axis in (0, 1)]
        nearest = areas[min(areas, key=lambda key: dist(areas[key][:2], corner))]
        column = (key for key, area in areas.items() if _is_aligned(area, nearest, 0))
        return min(column, key=lambda key: (areas[key].top, dist(areas[key][:2], corner)))

    def find_nearest(self, area: Area) -> T | None:
        return min(
            self._areas, key=lambda key: dist(self._areas[key].centre, area.centre), default=None
        )

    def find_neighbor(self, key: T, step: Vec2) -> T:
        """Return where a step along one axis leads from ``key``; ``key`` itself if nowhere."""
        preferred_key, successors = (
            self._find_preferred(key, step),
            self._list_successors(key, step),
        )
        if not successors or preferred_key in successors or self._has_route(key, successors):
            return preferred_key
        return min(successors, key=lambda each: self._get_rank(key, each, step))

    @cached_property
    def _rows(self) -> list[list[T]]:
        """The keys in reading order. One that takes no sideways step has a row of its own."""
        areas, rows = self._areas, list[list[T]]()
        open_row: list[T] = []
        for key in sorted(areas, key=lambda key: areas[key].centre[::-1]):
            if key in self._vertical_keys:
                rows.append([key])
            elif open_row and _share_row(areas[open_row[0]], areas[key]):
                open_row.append(key)
            else:
                rows.append(open_row := [key])
        return [sorted(row, key=lambda key: areas[key].centre) for row in rows]

    @cached_property
    def _positions(self) -> dict[T, tuple[int, int]]:
        return {key: (y, x) for y, row in enumerate(self._rows) for x, key in enumerate(row)}

    def _list_successors(self, key: T, step: Vec2) -> Collection[T]:
        """Return the next key in its row, or the whole of the next row."""
        row_index, column_index = self._positions[key]
        row_index, column_index = row_index + int(step.y), column_index + int(step.x)
        if not 0 <= row_index < len(self._rows):
            return ()
        row = self._rows[row_index]
        return row if step.y else row[column_index : column_index + 1] if column_index >= 0 else ()

    def _find_preferred(self, key: T, step: Vec2) -> T:
        area, axis, sign = self._areas[key], int(bool(step.y)), step.x + step.y
        line = [item for item in self._areas.items() if _is_aligned(item[1], area, 1 - axis)]
        ahead = _list_ahead(line, area, axis, sign) or _list_ahead(
            self._areas.items(), area, axis, sign
        )
        best_key = min(ahead, key=lambda each: self._get_rank(key, each, step), default=key)
        if best_key != key or not self._wraps:
            return best_key
        behind = _list_ahead(line, area, axis, -sign)
        return min(behind, key=lambda each: self._get_rank(key, each, step), default=key)

    def _get_rank(self, key: T, other_key: T, step: Vec2) -> tuple[float, ...]:
        """Return a sort key for ``other_key`` as the target of a step. Aligned areas come first."""
        area, other, axis = self._areas[key], self._areas[other_key], int(bool(step.y))
        offset = abs(other.centre[1 - axis] - area.centre[1 - axis])
        if step[axis] > 0:
            gap = other[axis] - area.get_end(axis)
        else:
            gap = area[axis] - other.get_end(axis)
        if _is_aligned(area, other, 1 - axis):
            return 0, gap, offset
        return 1, hypot(max(0, gap), 2 * offset)

    def _has_route(self, key: T, targets: Collection[T]) -> bool:
        """Return whether a few steps that skip no successor lead from ``key`` to a target."""
        queue, seen_keys = deque([key]), {key}
        for _ in range(_MAX_SEARCH_SIZE):
            for neighbor in self._iterate_certain_neighbors(queue.popleft()) if queue else ():
                if neighbor in targets:
                    return True
                if neighbor not in seen_keys:
                    seen_keys.add(neighbor)
                    queue.append(neighbor)
        return False

    def _iterate_certain_neighbors(self, key: T) -> Iterator[T]:
        for step in _STEPS[2:] if key in self._vertical_keys else _STEPS:
            neighbor, successors = self._find_preferred(key, step), self._list_successors(key, step)
            if not successors or neighbor in successors:
                yield neighbor


def _is_aligned(area: Area, other: Area, axis: int) -> bool:
    """Return whether their extents along ``axis`` overlap."""
    start, other_start = area[axis], other[axis]
    return start == other_start or (
        start < other_start + other[axis + 2] and other_start < start + area[axis + 2]
    )


def _list_ahead[T](items: Iterable[tuple[T, Area]], area: Area, axis: int, sign: float) -> list[T]:
    return [key for key, other in items if _is_ahead(other, area, axis, sign)]


def _is_ahead(other: Area, area: Area, axis: int, sign: float) -> bool:
    """Return whether ``other`` lies from ``area`` in the direction ``sign`` along ``axis``."""
    start_offset = other[axis] - area[axis]
    end_offset = start_offset + other[axis + 2] - area[axis + 2]
    if start_offset * sign <= 0 or end_offset * sign <= 0:
        return False
    return (start_offset + end_offset) * sign >= area[axis + 2] or _is_aligned(
        area, other, 1 - axis
    )


def _share_row(area: Area, other: Area) -> bool:
    return abs(area.centre[1] - other.centre[1]) <= min(area.height, other.height) / 2
