"""Actions to and from the names that a recording stores."""

from collections.abc import Collection, Iterable
from enum import Enum, Flag
from functools import reduce
from itertools import islice
from operator import or_
from pathlib import Path
from typing import Any, Final

from ecs_input.controls.actions import (
    ActionId,
    MemberId,
    get_action_id,
    get_member_name,
    list_action_enums,
    list_defined_enums,
    split_member_name,
)
from ecs_input.controls.validation import validate_type
from ecs_input.state.frame import DecodeError

#: Bounds the search for a name in a corrupt file.
_MAX_DOT_COUNT: Final = 100


def get_enum_name(enum: type[Enum]) -> str:
    return f"{enum.__module__}:{enum.__qualname__}"


def get_recorded_name(action_id: ActionId) -> str:
    """Return the name of a member, or the digits of an int that is too large for MessagePack."""
    if isinstance(action_id, int):
        return hex(action_id)
    return f"{get_enum_name(type(action_id.action))}.{get_member_name(action_id.action)}"


def find_member(enum: Any, name: str) -> Any:
    """Return the member, alias or combination of flags that ``name`` denotes, or None."""
    if name in enum.__members__ or not issubclass(enum, Flag):
        return enum.__members__.get(name)
    try:
        # Unnamed bits are a number, which older recordings have as "None" if it is 0.
        name = "0" if name == "None" else name
        parts = (enum.__members__.get(part, part) for part in name.split("|"))
        return reduce(or_, (enum(int(each, 0)) if type(each) is str else each for each in parts))
    except ValueError:
        return None


class ActionLookup(dict[object, ActionId]):
    """Finds this program's action for a recorded name, when the name first appears."""

    def __init__(self, path: Path) -> None:
        self._path = path
        #: The enums that the recording's program had, which cannot substitute for one another.
        self.recorded_enum_names: Collection[str] = ()
        self._preferred_enums: dict[type[Enum], None] = {}
        self._enums_by_name: dict[str, list[type[Enum]]] = {}

    def prefer_actions(self, action_ids: Iterable[ActionId]) -> None:
        """Try the enums of ``action_ids`` before others that match equally well."""
        enums = (type(each.action) for each in action_ids if isinstance(each, MemberId))
        self._preferred_enums |= dict.fromkeys(enums)
        self._enums_by_name.clear()

    def __missing__(self, recorded_name: object) -> ActionId:
        if type(recorded_name) is int:
            return recorded_name
        name = validate_type("an action's name", recorded_name, str)
        if ":" not in name:
            return int(name, 16)
        for enum_name, member_name in islice(split_member_name(name), _MAX_DOT_COUNT):
            if enum_name not in self._enums_by_name:
                self._enums_by_name[enum_name] = self._list_enums(enum_name)
            for enum in self._enums_by_name[enum_name]:
                if (member := find_member(enum, member_name)) is not None:
                    return self.setdefault(name, get_action_id(member))
        raise DecodeError(
            f"{self._path} was recorded with the action {name[-100:]}, which this "
            "program lacks; if it has it, pass its enum as actions=[...]"
        )

    def _list_enums(self, enum_name: str) -> list[type[Enum]]:
        """Return the enums that can substitute for a recorded one, the best first.

        The module need not match: whether it is ``__main__`` depends on how a game starts.
        """
        module, _, qualified_name = enum_name.partition(":")
        unused_enums = (enum for enum in list_defined_enums() if get_enum_name(enum) == enum_name)
        candidates = [
            enum
            for enum in dict.fromkeys((*self._preferred_enums, *list_action_enums(), *unused_enums))
            if f".{qualified_name}".endswith(f".{enum.__name__}")
            and ((name := get_enum_name(enum)) == enum_name or name not in self.recorded_enum_names)
        ]
        return sorted(
            candidates,
            key=lambda enum: (
                enum.__module__ != module,
                enum.__qualname__ != qualified_name and "." in qualified_name,
            ),
        )
