"""Tells PyInstaller about the package's data files. It finds this through an entry point."""

from pathlib import Path


def get_hook_directories() -> list[str]:
    return [str(Path(__file__).parent)]
