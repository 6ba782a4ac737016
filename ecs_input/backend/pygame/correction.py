"""A difference between the reported state and SDL's."""

from collections.abc import Callable
from typing import NamedTuple


class Correction(NamedTuple):
    #: Equal for the same difference in two checks.
    identity: object
    #: Reports the event that was lost.
    apply: Callable[[], None]
