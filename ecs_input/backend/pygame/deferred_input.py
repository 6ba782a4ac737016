"""Input that is reported later than it is read."""

from collections import deque
from collections.abc import Callable
from typing import Any


class DeferredInput:
    """Releases and mouse motion, which wait for other input or the end of the batch.

    SDL generates releases just *before* it reports lost focus or an unplugged pad. Only what
    follows a release therefore shows whether the player made it. A run of motion counts as one.
    """

    def __init__(self, read_motions: Callable[[list[Any]], None]) -> None:
        self._read_motions = read_motions
        #: Each release: its device, the function that reports it, and that function's argument.
        self.releases: deque[tuple[object, Callable[[Any], None], Any]] = deque()
        self.motion_events: list[Any] = []

    def flush_input(self) -> None:
        """Report the releases, and then the mouse motion that followed them."""
        releases = self.releases
        while releases:
            _, report_release, argument = releases.popleft()
            report_release(argument)
        if self.motion_events:
            events = self.motion_events.copy()
            self.motion_events.clear()
            self._read_motions(events)

    def discard_releases(self, device: object) -> None:
        """Drop the releases that SDL generated for ``device``, and report everything else."""
        releases = list(self.releases)
        self.releases.clear()
        self.releases.extend((source, *call) for source, *call in releases if source is not device)  # type: ignore[misc]
        self.flush_input()
