"""Warnings that are attributed to the game's own code."""

import sys
import warnings
from pathlib import Path


def issue_warning(message: str) -> None:
    """Issue ``message`` as a ``UserWarning`` at the nearest caller outside ecs_input and esper."""
    package_paths = (
        str(Path(__file__).parents[1]),
        *getattr(sys.modules.get("esper"), "__path__", ()),
    )
    warnings.warn(message, skip_file_prefixes=package_paths, stacklevel=2)
