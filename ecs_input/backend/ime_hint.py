"""Has an IME show its list of candidates, which SDL otherwise hides."""

import os
import sys
from typing import Final

from ecs_input.backend import sdl

_HINT: Final = "SDL_IME_SHOW_UI"


def set_ime_variable() -> None:
    """Set the hint for Windows, where SDL reads it once, as the first window gets the focus.

    That is usually before ``install``, and pygame need not be loaded, so this runs at import.
    """
    if sys.platform == "win32" and not ("pygame" in sys.modules and sdl.has_hint(_HINT)):
        os.environ.setdefault(_HINT, "1")


def set_ime_hint() -> None:
    sdl.set_default_hint(_HINT, "1")
