"""A built-in bitmap font, for pictures that are too small for an outline font."""

import unicodedata
from functools import cache
from typing import Final, NamedTuple

import pygame
from pygame import Surface

from ecs_input.ui.theme import Color

#: Rows for accents above the capitals, which have 7; and in all, with 2 for descenders.
_ACCENT_HEIGHT: Final = 3
_HEIGHT: Final = 12
_ALIASES: Final = str.maketrans("–—‘’‚“”„‹›«»×´\N{NO-BREAK SPACE}", "−−'',\"\"\"<><>✕' ")
#: The two rows of each combining mark.
_MARKS: Final = {
    "\N{COMBINING GRAVE ACCENT}": ("#.", ".#"),
    "\N{COMBINING ACUTE ACCENT}": (".#", "#."),
    "\N{COMBINING CIRCUMFLEX ACCENT}": (".#.", "#.#"),
    "\N{COMBINING CARON}": ("#.#", ".#."),
    "\N{COMBINING TILDE}": (".#.#", "#.#."),
    "\N{COMBINING DIAERESIS}": ("...", "#.#"),
    "\N{COMBINING DOT ABOVE}": (".", "#"),
    "\N{COMBINING RING ABOVE}": ("##", "##"),
    "\N{COMBINING CEDILLA}": (".#", "#."),
    "\N{COMBINING OGONEK}": ("#.", ".#"),
}
_ATTACHED_BELOW: Final = 202
#: Bands of a line of characters and the nine rows of their bitmaps.
_SHEET: Final = r"""
A    B    C    D    E    F    G    H    I   J    K    L    M     N     O     P    Q     R    S
.##. ###. .##. ###. #### #### .##. #..# ### ...# #..# #... #...# #...# .###. ###. .###. ###. .###
#..# #..# #..# #..# #... #... #..# #..# .#. ...# #..# #... ##.## ##..# #...# #..# #...# #..# #...
#..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... #.#.# ##..# #...# #..# #...# #..# #...
#### ###. #... #..# ###. ###. #.## #### .#. ...# ##.. #... #.#.# #.#.# #...# ###. #...# ###. .##.
#..# #..# #... #..# #... #... #..# #..# .#. ...# #.#. #... #...# #..## #...# #... #.#.# #.#. ...#
#..# #..# #..# #..# #... #... #..# #..# .#. #..# #..# #... #...# #..## #...# #... #..#. #..# ...#
#..# ###. .##. ###. #### #... .### #..# ### .##. #..# #### #...# #...# .###. #... .##.# #..# ###.
.... .... .... .... .... .... .... .... ... .... .... .... ..... ..... ..... .... ..... .... ....
.... .... .... .... .... .... .... .... ... .... .... .... ..... ..... ..... .... ..... .... ....

T     U    V     W     X     Y     Z    a    b    c   d    e    f   g    h    i j  k    l  m
##### #..# #...# #...# #...# #...# #### .... #... ... ...# .... .## .... #... # .# #... #. .....
..#.. #..# #...# #...# #...# #...# ...# .... #... ... ...# .... .#. .... #... . .. #... #. .....
..#.. #..# #...# #...# .#.#. .#.#. ..#. .##. ###. .## .### .##. ### .### ###. # .# #..# #. ####.
..#.. #..# .#.#. #.#.# ..#.. ..#.. .##. ...# #..# #.. #..# #..# .#. #..# #..# # .# #.#. #. #.#.#
..#.. #..# .#.#. #.#.# .#.#. ..#.. .#.. .### #..# #.. #..# #### .#. #..# #..# # .# ##.. #. #.#.#
..#.. #..# ..#.. ##.## #...# ..#.. #... #..# #..# #.. #..# #... .#. #..# #..# # .# #.#. #. #.#.#
..#.. .##. ..#.. #...# #...# ..#.. #### .### ###. .## .### .### .#. .### #..# # .# #..# .# #.#.#
..... .... ..... ..... ..... ..... .... .... .... ... .... .... ... ...# .... . .# .... .. .....
..... .... ..... ..... ..... ..... .... .... .... ... .... .... ... .##. .... . #. .... .. .....

n    o    p    q    r   s    t   u    v     w     x   y    z   0    1   2    3    4    5    6
.... .... .... .... ... .... .#. .... ..... ..... ... .... ... .##. .#. .##. ###. #..# #### .##.
.... .... .... .... ... .... .#. .... ..... ..... ... .... ... #..# ##. #..# ...# #..# #... #...
###. .##. ###. .### #.# .### ### #..# #...# #...# #.# #..# ### #..# .#. ...# ...# #..# ###. ###.
#..# #..# #..# #..# ##. #... .#. #..# #...# #...# #.# #..# ..# #..# .#. ..#. .##. #### ...# #..#
#..# #..# #..# #..# #.. .##. .#. #..# .#.#. #.#.# .#. #..# .#. #..# .#. .#.. ...# ...# ...# #..#
#..# #..# #..# #..# #.. ...# .#. #..# .#.#. #.#.# #.# #..# #.. #..# .#. #... ...# ...# #..# #..#
#..# .##. ###. .### #.. ###. ..# .### ..#.. .#.#. #.# .### ### .##. ### #### ###. ...# .##. .##.
.... .... #... ...# ... .... ... .... ..... ..... ... ...# ... .... ... .... .... .... .... ....
.... .... #... ...# ... .... ... .... ..... ..... ... .##. ... .... ... .... .... .... .... ....

7    8    9    ! "   #     $     %     &     ' (  )  *   +     ,  -   . /   : ;  <   =    >   ?
#### .##. .##. # #.# ..... ..#.. ##..# .##.. # .# #. ... ..... .. ... . ..# . .. ... .... ... .##.
...# #..# #..# # #.# .#.#. .#### ##..# #..#. # #. .# #.# ..#.. .. ... . ..# . .. ..# .... #.. #..#
..#. #..# #..# # ... ##### #.#.. ...#. #.#.. . #. .# .#. ..#.. .. ... . .#. . .. .#. #### .#. ...#
..#. .##. #..# # ... .#.#. .###. ..#.. .#... . #. .# #.# ##### .. ... . .#. # .# #.. .... ..# ..#.
.#.. #..# .### # ... ##### ..#.# .#... #.#.# . #. .# ... ..#.. .. ### . .#. . .. .#. #### .#. .#..
.#.. #..# ...# . ... .#.#. ####. #..## #..#. . #. .# ... ..#.. .. ... . #.. . .. ..# .... #.. ....
.#.. .##. .##. # ... ..... ..#.. #..## .##.# . #. .# ... ..... .# ... # #.. # .# ... .... ... .#..
.... .... .... . ... ..... ..... ..... ..... . .# #. ... ..... #. ... . ... . #. ... .... ... ....
.... .... .... . ... ..... ..... ..... ..... . .. .. ... ..... .. ... . ... . .. ... .... ... ....

@     [  \   ]  ^   _    `  {   | }   ~    ß    ı ¡ ¿    °   …     −     æ       œ       ø     ł
.###. ## #.. ## .#. .... #. ..# # #.. .... .##. . . .... .#. ..... ..... ....... ....... ..... .#.
#...# #. #.. .# #.# .... .# .#. # .#. .... #..# . . .... #.# ..... ..... ....... ....... ..... .#.
#.### #. .#. .# ... .... .. .#. # .#. .... #.#. # # ..#. .#. ..... ..... .##.##. .##.##. .#### .##
#.#.# #. .#. .# ... .... .. #.. # ..# .#.# #..# # . .... ... ..... ##### ...#..# #..#..# #..## ##.
#.### #. .#. .# ... .... .. .#. # .#. #.#. #..# # # ..#. ... ..... ..... .###### #..#### #.#.# .#.
#.... #. ..# .# ... .... .. .#. # .#. .... #..# # # .#.. ... ..... ..... #..#... #..#... ##..# .#.
.###. #. ..# .# ... .... .. ..# # #.. .... #.#. # # #... ... #.#.# ..... .##.### .##.### ####. ..#
..... ## ... ## ... #### .. ... # ... .... .... . # #..# ... ..... ..... ....... ....... ..... ...
..... .. ... .. ... .... .. ... . ... .... .... . # .##. ... ..... ..... ....... ....... ..... ...

✕     ○     □     △     ↑     ↓     ←     →     ↺
..... ..... ..... ..... ..... ..... ..... ..... #.###..
#...# .###. ##### ..#.. ..#.. ..#.. ..#.. ..#.. ##...#.
.#.#. #...# #...# .#.#. .###. ..#.. .#... ...#. ###...#
..#.. #...# #...# .#.#. #.#.# #.#.# ##### ##### ......#
.#.#. #...# #...# #...# ..#.. .###. .#... ...#. #.....#
#...# .###. ##### ##### ..#.. ..#.. ..#.. ..#.. .#...#.
..... ..... ..... ..... ..... ..... ..... ..... ..###..
..... ..... ..... ..... ..... ..... ..... ..... .......
..... ..... ..... ..... ..... ..... ..... ..... .......
"""


class _Bitmap(NamedTuple):
    width: int
    pixels: frozenset[tuple[int, int]]


class PixelFont:
    """It has the calls of ``pygame.Font`` that drawing text needs."""

    def has_characters(self, text: str) -> bool:
        return all(map(_find_bitmap, text))

    def size(self, text: str) -> tuple[int, int]:
        return max(0, sum(_get_bitmap(each).width + 1 for each in text) - 1), _HEIGHT

    def render(self, text: str, antialias: bool, color: Color) -> Surface:
        image = Surface(self.size(text), pygame.SRCALPHA)
        left = 0
        for bitmap in map(_get_bitmap, text):
            for x, y in bitmap.pixels:
                image.set_at((left + x, y), color)
            left += bitmap.width + 1
        return image


def _create_bitmap(rows: tuple[str, ...], top: int) -> _Bitmap:
    pixels = {(x, y) for y, row in enumerate(rows, top) for x, dot in enumerate(row) if dot == "#"}
    return _Bitmap(len(rows[0]), frozenset(pixels))


@cache
def _read_sheet() -> dict[str, _Bitmap]:
    bitmaps = {" ": _Bitmap(2, frozenset())}
    for band in _SHEET.strip().split("\n\n"):
        characters, *rows = map(str.split, band.splitlines())
        for character, columns in zip(characters, zip(*rows, strict=True), strict=True):
            bitmaps[character] = _create_bitmap(columns, _ACCENT_HEIGHT)
    return bitmaps


def _get_bitmap(character: str) -> _Bitmap:
    return _find_bitmap(character) or _read_sheet()["□"]


@cache
def _find_bitmap(character: str) -> _Bitmap | None:
    """Return the bitmap of ``character``. An accented letter is composed from its parts."""
    parts = unicodedata.normalize("NFD", character.translate(_ALIASES))
    base, marks = parts[0], parts[1:]
    if not marks:
        return _read_sheet().get(base)
    letter = _read_sheet().get("ı" if base == "i" else base)
    if letter is None or len(marks) > 1 or (rows := _MARKS.get(marks[0])) is None:
        return None
    if rows[1] == "#.#" and letter.width == 4 and "#" not in rows[0]:
        rows = ("....", "#..#")
    is_below = unicodedata.combining(marks[0]) == _ATTACHED_BELOW
    mark = _create_bitmap(rows, _HEIGHT - 2 if is_below else min(y for _, y in letter.pixels) - 3)
    width = max(letter.width, mark.width)
    pixels = {(x + (width - part.width) // 2, y) for part in (letter, mark) for x, y in part.pixels}
    return _Bitmap(width, frozenset(pixels))
