"""Puts a line that mixes left-to-right and right-to-left scripts into the order of drawing.

It follows Unicode's bidirectional algorithm as far as a menu's labels need: there are no explicit
embeddings, and the first letter decides the line's direction.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Final
from unicodedata import bidirectional

import pygame

_RIGHT_TO_LEFT: Final = ("R", "AL")
_DIGITS: Final = ("EN", "AN")


def list_levels(text: str) -> list[int]:
    """Return each character's embedding level, which is odd where it runs from right to left."""
    kinds = [
        "R" if kind in _RIGHT_TO_LEFT else "D" if kind in _DIGITS else kind
        for kind in map(bidirectional, text)
    ]
    if "R" not in kinds:
        return [0] * len(text)
    base = next(kind for kind in kinds if kind in ("L", "R"))
    # A mark goes with its letter, and a sign or separator with its number, as in 100% or 1.5.
    for index, kind in enumerate(kinds):
        before, after = kinds[index - 1 : index] * bool(index), kinds[index + 1 : index + 2]
        if kind == "NSM" and before:
            kinds[index] = before[0]
        elif (kind == "ET" and "D" in before + after) or (
            kind in ("CS", "ES") and before == after == ["D"]
        ):
            kinds[index] = "D"
    # A number continues the direction of the letter before it, as in L2.
    directions, last_letter = [], base
    for kind in kinds:
        last_letter = kind if kind in ("L", "R") else last_letter
        directions.append(last_letter if kind in ("L", "R", "D") else "")
    levels, previous = [], base
    for index, (kind, direction) in enumerate(zip(kinds, directions, strict=True)):
        previous = direction or previous
        if not direction:  # a space or punctuation follows its neighbours only if they agree
            following = next(filter(None, directions[index:]), base)
            direction = previous if previous == following else base
        if direction == "R":
            levels.append(2 if kind == "D" else 1)
        else:
            levels.append(2 if base == "R" else 0)
    return levels


def order_runs[T](runs: list[tuple[int, T]]) -> list[tuple[int, T]]:
    """Return ``runs``, each with its level, from the left."""
    return _reverse_nested_runs(_reverse_nested_runs(runs, 2), 1)


@contextmanager
def shape_run[FontT](font: FontT, text: str, is_right_to_left: bool) -> Iterator[FontT]:
    """Provide ``font``, set up so that SDL_ttf orders and joins the letters of ``text``."""
    if not (is_right_to_left and isinstance(font, pygame.Font)):
        yield font
        return
    font.set_direction(pygame.DIRECTION_RTL)
    font.set_script("Arab" if "AL" in map(bidirectional, text) else "Hebr")
    try:
        yield font
    finally:
        font.set_direction(pygame.DIRECTION_LTR)
        font.set_script("Zzzz")


def _reverse_nested_runs[T](runs: list[tuple[int, T]], min_level: int) -> list[tuple[int, T]]:
    result: list[tuple[int, T]] = []
    for is_nested, group in groupby(runs, lambda run: run[0] >= min_level):
        result += list(group)[:: -1 if is_nested else 1]
    return result
