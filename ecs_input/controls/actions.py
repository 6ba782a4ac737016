"""Action ids: dictionary keys for a game's enum members, which never collide."""

from collections.abc import Iterable, Iterator, Mapping, Set
from enum import Enum
from typing import Any, Final, cast
from weakref import WeakKeyDictionary

from ecs_input.controls.library_enum import LibraryEnum

type Action = Enum | int
"""A member of any enum, or an int."""

type ActionId = MemberId | int
type ActionItems[T] = Mapping[Any, T] | Iterable[tuple[Action, T]]
"""A dict keyed by action, or its items. Pairs keep equal members of two IntEnums distinct."""

NO_IDS: Final[frozenset[ActionId]] = frozenset()
_action_enums: WeakKeyDictionary[type[Enum], None] = WeakKeyDictionary()


class MemberId:
    """The id of one enum member. It hashes by identity in C, where the member calls Python."""

    __slots__ = ("action", "name")

    def __init__(self, action: Enum) -> None:
        self.action = action
        self.name = f"{type(action).__name__}.{get_member_name(action)}"

    def __reduce__(self) -> tuple[Any, ...]:
        return get_action_id, (self.action,)

    def __repr__(self) -> str:
        return self.name


def get_member_name(member: Enum) -> str:
    """Return the name of ``member``, or its value if it is a flag that has no name."""
    return str(member.value if member.name is None else member.name)


def get_action_id(action: Action) -> ActionId:
    """Return the id of ``action``: an int itself, or the one cached as ``__ecs_input_id__``."""
    if type(action) is int:
        return action
    try:
        return action.__ecs_input_id__  # type: ignore[union-attr, no-any-return]
    except AttributeError:
        pass
    if isinstance(action, LibraryEnum):
        raise TypeError(
            f"{action!r} is not an action; bind it to a member of your own Enum, and use that"
        )
    if not isinstance(action, Enum):
        raise TypeError(f"{action!r} is not an action; use a member of an Enum, or an int")
    _action_enums[type(action)] = None
    member_id = MemberId(action)
    object.__setattr__(action, "__ecs_input_id__", member_id)  # the member can be frozen
    return member_id


def get_action(action_id: ActionId) -> Action:
    return action_id if isinstance(action_id, int) else action_id.action


def iterate_action_items[T](items: ActionItems[T]) -> Iterator[tuple[ActionId, T]]:
    for item in items.items() if isinstance(items, Mapping) else items:
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise TypeError(f"expected a dict or (action, value) pairs, got {item!r}")
        action, value = item
        yield get_action_id(cast("Action", action)), value


def expand_actions(actions: Iterable[Action | type[Enum]]) -> list[ActionId]:
    """Return the ids of ``actions``, in which an enum stands for all its members."""
    action_ids: dict[ActionId, None] = {}
    for item in actions:
        members = item.__members__.values() if isinstance(item, type(Enum)) else (item,)
        action_ids.update(dict.fromkeys(map(get_action_id, cast("Iterable[Action]", members))))
    return list(action_ids)


def include_enum_members(action_ids: Iterable[ActionId]) -> list[ActionId]:
    """Return ``action_ids``, followed by the ids of every other member of their enums."""
    given_ids = dict.fromkeys(action_ids)
    enums = dict.fromkeys(type(each.action) for each in given_ids if isinstance(each, MemberId))
    return list(given_ids | dict.fromkeys(expand_actions(enums)))


def split_member_name(name: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read ``name`` as ``Enum.MEMBER``. Either part can have dots of its own."""
    for index in range(len(name) - 1, -1, -1):
        if name[index] == ".":
            yield name[:index], name[index + 1 :]


def list_action_enums() -> list[type[Enum]]:
    """Return every existing enum that has been used for actions, the latest first."""
    return list(_action_enums)[::-1]


def list_defined_enums(base: type[Enum] = Enum) -> list[type[Enum]]:
    """Return every existing subclass of ``base``, the latest first."""
    children = reversed(base.__subclasses__())
    return [enum for child in children for enum in (child, *list_defined_enums(child))]


class ActionSet(Set[Action]):
    """An immutable set of actions, in which equal members of different enums stay distinct."""

    __slots__ = ("_action_ids",)

    def __init__(self, actions: Iterable[Action] = ()) -> None:
        self._action_ids = frozenset(map(get_action_id, actions))

    def __contains__(self, action: object) -> bool:
        return get_action_id(cast("Action", action)) in self._action_ids

    def __iter__(self) -> Iterator[Action]:
        # Sorted, so that a game which iterates over the set stays deterministic.
        return map(get_action, sorted(self._action_ids, key=repr))

    def __len__(self) -> int:
        return len(self._action_ids)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return f"ActionSet({sorted(self._action_ids, key=repr)})"
