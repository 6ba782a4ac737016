"""The keys by which a profile names actions."""

import sys
from collections.abc import Container
from enum import Enum
from typing import Final
from weakref import WeakKeyDictionary

from ecs_input.controls.actions import (
    ActionId,
    MemberId,
    get_action_id,
    include_enum_members,
    list_action_enums,
    list_defined_enums,
)
from ecs_input.controls.validation import find_closest_match
from ecs_input.controls.value_modifiers import ValueModifier
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.options import normalize_key

#: How similar a name must be to another, from 0 to 1, to count as a typo of it.
TYPO_SIMILARITY: Final = 0.6
_LIBRARY_MODULES: Final = sys.stdlib_module_names | {"ecs_input"}
#: For each enum, the name and aliases of each member.
_names_by_enum: Final = WeakKeyDictionary[type[Enum], dict[str, list[str]]]()


class ActionNames:
    """The names of one table's actions.

    A key is the member's name. It is ``Enum.NAME`` where names clash, and for a member of an enum
    that has no default bindings.
    """

    def __init__(self, defaults: ActionMap, base_defaults: ActionMap) -> None:
        """Index the enums of this table's ``defaults``, and of the base map's."""
        bound_ids, other_ids = defaults._group_sources(), base_defaults._group_sources()
        rows = defaults._get_frozen_map().bindings + base_defaults._get_frozen_map().bindings
        self._modified_rows = [row for row in rows if row.source.value_modifiers]
        self.default_sources = bound_ids
        self._ids_by_key: dict[str, list[ActionId]] = {}
        for action_id in include_enum_members([*bound_ids, *other_ids]):
            for key in list_keys(action_id):
                self._ids_by_key.setdefault(normalize_key(key), []).append(action_id)

    def get_key(self, action_id: ActionId) -> str:
        short_key, *longer_keys = list_keys(action_id)
        is_unique = self._ids_by_key.get(normalize_key(short_key)) == [action_id]
        return short_key if is_unique or not longer_keys else longer_keys[0]

    def find_id(self, key: str, saved_ids: Container[ActionId] = ()) -> ActionId | None:
        """Return the action that ``key`` names, or None; an ambiguous key is a ``ValueError``.

        ``saved_ids`` decide for a key that was unique when it was saved.
        """
        ids = self._ids_by_key.get(normalize_key(key), [])
        if len(ids) > 1:  # an exact spelling decides first, and which has defaults here last
            ids = [action_id for action_id in ids if key.strip() in list_keys(action_id)] or ids
            ids = [action_id for action_id in ids if action_id in saved_ids] or ids
            ids = [action_id for action_id in ids if action_id in self.default_sources] or ids
        if len(ids) > 1:
            raise ValueError(f"{key} is ambiguous; write {' or '.join(map(repr, ids))}")
        if ids:
            return ids[0]
        return find_defined_action(key) if "." in key or _is_integer(key) else None

    def list_modifiers(self, action_id: ActionId) -> list[ValueModifier]:
        """Return the modifiers that a line of ``action_id`` can name: its own defaults' first."""
        rows = sorted(self._modified_rows, key=lambda row: row.action_id != action_id)
        return [modifier for row in rows for modifier in row.source.value_modifiers]

    def has_key(self, key: str) -> bool:
        return normalize_key(key) in self._ids_by_key

    def find_similar_key(self, key: str) -> str | None:
        match = find_closest_match(normalize_key(key), self._ids_by_key, TYPO_SIMILARITY)
        return None if match is None else self.get_key(self._ids_by_key[match][0])


def list_keys(action_id: ActionId) -> list[str]:
    """Return every key for ``action_id``: each name and alias, alone and after the enum's name."""
    if not isinstance(action_id, MemberId):
        return [str(action_id)]
    enum = type(action_id.action)
    if (names_by_member := _names_by_enum.get(enum)) is None:
        names_by_member = _names_by_enum[enum] = {}
        for name, member in enum.__members__.items():
            names_by_member.setdefault(member.name, []).append(name)
    names = names_by_member.get(action_id.action.name, [action_id.name])
    return [key for name in names for key in (name, f"{enum.__name__}.{name}")]


def find_defined_action(key: str) -> ActionId | None:
    """Return the action that ``key`` names in any enum of the running game, or None."""
    if _is_integer(key):
        return int(key)
    key = key.strip()
    normalized_key = normalize_key(key)
    for enum in (*list_action_enums(), *list_defined_enums()):
        if enum.__module__.partition(".")[0] in _LIBRARY_MODULES:
            continue
        members, prefix = enum.__members__, f"{normalize_key(enum.__name__)}."
        if normalized_key.startswith(prefix):
            if (member := members.get(key.removeprefix(f"{enum.__name__}."))) is not None:
                return get_action_id(member)  # a saved key is exact, and needs no search
        elif "." in key:
            continue
        for name, member in members.items():
            if normalize_key(name) == normalized_key.removeprefix(prefix):
                return get_action_id(member)
    return None


def _is_integer(key: str) -> bool:
    return len(key) < 100 and key.strip().removeprefix("-").isdecimal()
