"""Lays out a text with pictures in its lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Final

from pygame import SRCALPHA, Color, Font, Surface

from ecs_input.ui.text_direction import list_levels, order_runs, shape_run

type Piece = str | Surface

#: Stands for a picture, which has no direction of its own.
_PICTURE: Final = "\N{OBJECT REPLACEMENT CHARACTER}"


def render_pieces(
    pieces: Iterable[Piece], font: Font, color: Color, max_width: int | None
) -> Surface:
    """Return ``pieces`` in reading order, wrapped to ``max_width`` pixels and at each newline."""
    lines = [_render_line(line, font, color) for line in _wrap_pieces(pieces, font, max_width)]
    line_height = max([font.get_linesize(), *(image.height for line in lines for image in line)])
    width = max(sum(image.width for image in line) for line in lines)
    result = Surface((width, line_height * len(lines)), SRCALPHA)
    for row, line in enumerate(lines):
        left = 0
        for image in line:
            result.blit(image, (left, row * line_height + (line_height - image.height) // 2))
            left += image.width
    return result


def _render_line(units: list[Piece], font: Font, color: Color) -> list[Surface]:
    """Return the images of one line's characters and pictures, from the left."""
    text = "".join(each if isinstance(each, str) else _PICTURE for each in units)
    runs: list[tuple[int, Surface]] = []
    for level, group in groupby(zip(list_levels(text), units, strict=True), itemgetter(0)):
        for piece in _join_characters([unit for _, unit in group]):
            if isinstance(piece, str):
                with shape_run(font, piece, bool(level % 2)):
                    if font.size(piece)[0]:
                        runs.append((level, font.render(piece, True, color)))
            else:
                runs.append((level, piece))
    return [image for _, image in order_runs(runs)]


def _wrap_pieces(
    pieces: Iterable[Piece], font: Font, max_width: int | None
) -> Iterator[list[Piece]]:
    def is_too_wide(units: list[Piece]) -> bool:
        if max_width is None:
            return False
        parts = _join_characters(_strip_spaces(units))
        return sum(font.size(p)[0] if isinstance(p, str) else p.width for p in parts) > max_width

    line: list[Piece] = []
    for unit in (each for piece in pieces for each in _split_piece(piece)):
        if unit == "\n":
            yield _strip_spaces(line)
            line = []
            continue
        while unit != " " and line and is_too_wide([*line, unit]):
            # It breaks at the last space, or within a word that has no line to itself.
            spaces = [index for index, each in enumerate(line) if each == " "]
            end = spaces[-1] if spaces else len(line)
            yield _strip_spaces(line[:end])
            line = line[end + 1 :]
        line.append(unit)
    yield _strip_spaces(line)


def _split_piece(piece: Piece) -> Iterable[Piece]:
    """Return a picture, or a text's characters without those that a font cannot draw."""
    return re.sub(r"[\0\r]", "", piece).replace("\t", " ") if isinstance(piece, str) else [piece]


def _strip_spaces(units: list[Piece]) -> list[Piece]:
    while units and units[-1] == " ":
        units = units[:-1]
    return units


def _join_characters(units: list[Piece]) -> list[Piece]:
    """Return the pictures in ``units``, and the texts between them."""
    pieces: list[Piece] = []
    for is_text, group in groupby(units, lambda each: isinstance(each, str)):
        run = list(group)
        pieces += ["".join(map(str, run))] if is_text else run
    return pieces
