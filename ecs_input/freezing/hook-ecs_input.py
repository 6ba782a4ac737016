"""PyInstaller's hook, which adds the translations to a frozen game."""

from ecs_input.controls.translation import LOCALE_DIRECTORY

datas = [(str(LOCALE_DIRECTORY), "ecs_input/locale")]
