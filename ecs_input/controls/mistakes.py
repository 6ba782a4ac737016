"""Remembers which of a game's mistakes one platform has looked for and reported."""

from collections.abc import Callable, Iterable

from ecs_input.controls.actions import ActionId, MemberId
from ecs_input.controls.keys import find_key_for_keycode
from ecs_input.controls.warning import issue_warning


class MistakeLog:
    def __init__(self) -> None:
        #: Each int that has been checked, as its own id.
        self.known_ints: dict[int, int] = {}
        #: Returns the actions that the platform binds or derives.
        self.list_action_ids: Callable[[], Iterable[ActionId]] = tuple
        self._messages: set[str] = set()

    def warn_once(self, message: str) -> None:
        if message not in self._messages:
            self._messages.add(message)
            issue_warning(message)

    def check_int_action(self, number: int) -> None:
        """Warn if ``number`` is a member's value or a keycode, in a game with no int actions."""
        if number in self.known_ints:
            return
        self.known_ints[number] = number
        action_ids = list(self.list_action_ids())
        members = [each for each in action_ids if isinstance(each, MemberId)]
        if not members or len(members) < len(action_ids):
            return
        if (key := find_key_for_keycode(number)) is not None:
            self.warn_once(
                f"{number} is a pygame keycode, and no action; bind {key!r} to a member of "
                "your own Enum, and use that"
            )
        elif member := next((each for each in members if each.action.value == number), None):
            self.warn_once(f"{number} is no action here; use {member!r} itself, and not its value")
