"""The languages that the player has chosen for the operating system."""

import os
import sys
from contextlib import suppress
from typing import Final

_VARIABLES: Final = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_MUI_LANGUAGE_NAME: Final = 8
_MAX_LAYOUT_COUNT: Final = 64


def list_system_languages() -> list[str]:
    """Return codes such as "de-AT", the preferred one first. The environment takes precedence."""
    if value := next(filter(None, map(os.environ.get, _VARIABLES)), None):
        return value.split(":")
    if sys.platform == "win32":
        with suppress(ImportError):
            import ctypes

            names = ctypes.create_unicode_buffer(1024)
            count, size = ctypes.c_ulong(), ctypes.c_ulong(len(names))
            get_languages = ctypes.WinDLL("kernel32").GetUserPreferredUILanguages
            get_languages(_MUI_LANGUAGE_NAME, ctypes.byref(count), names, ctypes.byref(size))
            return "".join(names).replace("\0", " ").split()
    # A macOS application and a browser have no such variables either, and SDL knows their lists.
    if pygame := sys.modules.get("pygame"):
        locales = pygame.system.get_pref_locales()
        return ["-".join(filter(None, (each["language"], each["country"]))) for each in locales]
    return []


def list_keyboard_languages() -> list[str]:
    """Return a code such as "ja_JP" for each keyboard that the player has added to Windows."""
    if sys.platform == "win32":
        with suppress(ImportError):
            import ctypes
            from locale import windows_locale

            layouts = (ctypes.c_size_t * _MAX_LAYOUT_COUNT)()
            count = ctypes.WinDLL("user32").GetKeyboardLayoutList(len(layouts), layouts)
            return [windows_locale.get(layout & 0xFFFF, "") for layout in layouts[:count]]
    return []
