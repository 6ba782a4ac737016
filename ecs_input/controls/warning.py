"""Warnings that are attributed to the game's own code."""

import sys
import warnings
from pathlib import Path


def issue_warning(message: str) -> None:
    """Issue ``message`` as a ``UserWarning`` at the nearest caller in the game's own code."""
    package_paths = (
        str(Path(__file__).parents[1]),
        *(
            path
            for name in ("esper", "attr")
            for path in getattr(sys.modules.get(name), "__path__", ())
        ),
        "<attrs generated",
    )
    warnings.warn(message, skip_file_prefixes=package_paths, stacklevel=2)
