"""Lays out a text with pictures in its lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from pygame import SRCALPHA, Color, Font, Surface

type Piece = str | Surface


def render_pieces(
    pieces: Iterable[Piece], font: Font, color: Color, max_width: int | None
) -> Surface:
    """Return ``pieces`` from the left, wrapped to ``max_width`` pixels and at each newline."""
    lines = [
        [
            font.render(each, True, color) if isinstance(each, str) else each
            for each in line
            if not isinstance(each, str) or font.size(each)[0]
        ]
        for line in _wrap_pieces(pieces, font, max_width)
    ]
    line_height = max([font.get_linesize(), *(image.height for line in lines for image in line)])
    width = max(sum(image.width for image in line) for line in lines)
    result = Surface((width, line_height * len(lines)), SRCALPHA)
    for row, line in enumerate(lines):
        left = 0
        for image in line:
            result.blit(image, (left, row * line_height + (line_height - image.height) // 2))
            left += image.width
    return result


def _wrap_pieces(
    pieces: Iterable[Piece], font: Font, max_width: int | None
) -> Iterator[list[Piece]]:
    def is_too_wide(units: list[Piece]) -> bool:
        if max_width is None:
            return False
        parts = _join_characters(units)
        return sum(font.size(p)[0] if isinstance(p, str) else p.width for p in parts) > max_width

    line: list[Piece] = []
    for unit in (each for piece in pieces for each in _split_piece(piece)):
        if unit == "\n":
            yield _join_characters(line)
            line = []
            continue
        while unit != " " and line and is_too_wide([*line, unit]):
            # It breaks at the last space, or within a word that has no line to itself.
            spaces = [index for index, each in enumerate(line) if each == " "]
            end = spaces[-1] if spaces else len(line)
            yield _join_characters(line[:end])
            line = line[end + 1 :]
        line.append(unit)
    yield _join_characters(line)


def _split_piece(piece: Piece) -> Iterable[Piece]:
    """Return a picture, or a text's characters without those that a font cannot draw."""
    return re.sub(r"[\0\r]", "", piece).replace("\t", " ") if isinstance(piece, str) else [piece]


def _join_characters(units: list[Piece]) -> list[Piece]:
    """Return one line's pictures and runs of text, without its trailing spaces."""
    while units and units[-1] == " ":
        units = units[:-1]
    pieces: list[Piece] = []
    for is_text, group in groupby(units, lambda each: isinstance(each, str)):
        run = list(group)
        pieces += ["".join(map(str, run))] if is_text else run
    return pieces
