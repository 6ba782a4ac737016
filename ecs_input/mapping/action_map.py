"""The map from actions to sources."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple, cast, overload
from weakref import WeakMethod

from ecs_input.controls.actions import (
    Action,
    ActionId,
    ActionItems,
    get_action,
    get_action_id,
    iterate_action_items,
)
from ecs_input.controls.refinements import inherit_refinements
from ecs_input.controls.source import Source, SourceLike, convert_to_source
from ecs_input.controls.validation import validate_type
from ecs_input.controls.warning import issue_warning
from ecs_input.mapping.conflicts import Conflict, SlotBinding, find_conflicts
from ecs_input.mapping.directions import describe_missing_direction
from ecs_input.mapping.frozen_map import (
    NEUTRAL_RULES,
    Binding,
    FrozenActionMap,
    OppositeRules,
    Opposites,
    group_sources,
)

type Sources = SourceLike | Iterable[SourceLike]


class Row(NamedTuple):
    """One binding: ``source``, with its refinements, drives ``action``."""

    action: Action
    source: Source


class ActionMap:
    """Rows that each bind a source to an action. It is a value: the platform keeps a copy.

    Two maps are equal when each action has the same sources and the same rule for opposites.

    For example::

        actions = ActionMap({Act.JUMP: [Key.SPACE, PadButton.FACE_SOUTH]})
        actions.bind(Act.FIRE, MouseButton.LEFT)

    Args:
        rows: A dict, or pairs, of an action and one or more sources.
    """

    __slots__ = ("__weakref__", "_frozen_map", "_next_position", "_opposites", "_positions")

    # Separate overloads let a type checker infer a dict literal's lists of mixed controls.
    @overload
    def __init__(self, rows: Mapping[Any, Sources]) -> None: ...
    @overload
    def __init__(self, rows: Iterable[tuple[Action, Sources]] = ()) -> None: ...
    def __init__(self, rows: ActionItems[Sources] = ()) -> None:
        #: Each action's sources in order, with a key that sorts the rows of all actions.
        self._positions: dict[ActionId, dict[Source, int]] = {}
        self._next_position = 0
        self._opposites: dict[ActionId, OppositeRules] = {}
        self._frozen_map: FrozenActionMap | None = None
        for action_id, sources in iterate_action_items(rows):
            is_collection = isinstance(sources, Iterable) and not isinstance(sources, str)
            self.bind(get_action(action_id), *cast("Any", sources if is_collection else (sources,)))

    def bind(self, action: Action, *sources: SourceLike) -> None:
        """Add a row for each source. A row that already exists keeps its position."""
        _append_bindings(self, _create_bindings(action, sources))

    def unbind(self, action: Action, source: SourceLike) -> None:
        """Remove one row, if it exists.

        Args:
            action: The row's action.
            source: The row's exact source, refinements included.
        """
        ((action_id, source),) = _create_bindings(action, (source,))
        if (positions := self._positions.get(action_id, {})).pop(source, None) is None:
            for refined in [each for each in positions if source == each.control][:1]:
                issue_warning(f"unbind needs the row's exact source; pass {refined!r}")
        self._frozen_map = None

    def clear_action(self, action: Action) -> None:
        """Remove all rows of ``action``."""
        self.replace([(action, ())])

    def replace(self, rows: ActionItems[Iterable[SourceLike]]) -> None:
        """Give some actions exactly these sources, each at the position of its first row.

        Args:
            rows: A dict, or pairs, of an action and its sources.
        """
        replacements = {
            action_id: _create_bindings(get_action(action_id), sources)
            for action_id, sources in iterate_action_items(rows)
        }
        for action_id, bindings in replacements.items():
            position = min(self._positions.get(action_id, {}).values(), default=self._next_position)
            self._positions[action_id] = {source: position for _, source in bindings}
            self._next_position += 1
        self._frozen_map = None

    def add(self, other: ActionMap) -> None:
        """Append the rows and rules of another map."""
        _append_bindings(self, validate_type("other", other, ActionMap)._get_frozen_map().bindings)
        self._opposites.update(other._opposites)
        self._frozen_map = None

    def rebind(self, action: Action, old: SourceLike, new: SourceLike) -> None:
        """Change a row's control. The row keeps its position, and each refinement that suits it.

        Args:
            action: The row's action.
            old: The row's source, with or without its refinements.
            new: The new control. Its own refinements take precedence.

        Raises:
            ValueError: ``action`` is not bound to ``old``.
        """
        (action_id, old), (_, new) = _create_bindings(action, (old, new))
        if old not in (positions := self._positions.get(action_id, {})):
            members, sources = (old.control, set(old.modifiers)), self.sources(action)
            matches = [each for each in sources if (each.control, set(each.modifiers)) == members]
            if not matches:
                raise ValueError(
                    f"{action_id!r} is not bound to {old!r}; it has {sources or 'nothing'}"
                )
            old = matches[0]
        changed, self._positions[action_id] = inherit_refinements(new, old), {}
        for source, position in positions.items():
            self._positions[action_id].setdefault(changed if source == old else source, position)
        self._frozen_map = None

    def set_opposites(
        self, action: Action, rule: Opposites, y_rule: Opposites | None = None
    ) -> None:
        """Choose what opposite keys do when they are held together.

        Args:
            action: The action whose vector they push.
            rule: ``NEUTRAL``, which is the default, ``LAST_WINS``, ``FIRST_WINS`` or ``UP_WINS``.
            y_rule: Another rule for up and down; with None, ``rule`` is for both axes.
        """
        action_id = get_action_id(action)
        validate_type("rule", rule, Opposites)
        y_rule = rule if y_rule is None else validate_type("y_rule", y_rule, Opposites)
        self._opposites[action_id] = OppositeRules(rule, y_rule)
        if self._opposites[action_id] == NEUTRAL_RULES:
            del self._opposites[action_id]
        self._frozen_map = None

    def rows(self) -> list[Row]:
        """Return every row, in order."""
        return [Row(get_action(action_id), source) for action_id, source in self._list_bindings()]

    def sources(self, action: Action) -> list[Source]:
        """Return the sources of ``action``, in order."""
        return list(self._positions.get(get_action_id(action), ()))

    def conflicts(self) -> list[Conflict]:
        """Return the pairs of actions that one use of a control would both drive."""
        return find_conflicts(
            lambda family: [
                SlotBinding(binding, None)
                for binding in self._get_frozen_map().resolve_device(family).bindings
            ]
        )

    def copy(self) -> ActionMap:
        """Return an independent copy."""
        return thaw_map(self._get_frozen_map())

    def _get_frozen_map(self) -> FrozenActionMap:
        """Return the library's immutable form, which is the same object until the map changes."""
        if self._frozen_map is None:
            self._frozen_map = FrozenActionMap(self._list_bindings(), self._opposites)
        return self._frozen_map

    def _freeze_for_platform(self, *, is_from_profile: bool = False) -> FrozenActionMap:
        """Return the form that a platform keeps. A game's own is checked for mistakes."""
        frozen_map = self._get_frozen_map()
        if (freeze_map := frozen_map.origin and frozen_map.origin()) == self._get_frozen_map:
            return frozen_map
        if freeze_map or is_from_profile:
            # It shares that form with the map that it was copied from.
            self._frozen_map = frozen_map = FrozenActionMap(frozen_map.bindings, self._opposites)
        frozen_map.origin = WeakMethod(self._get_frozen_map)
        for action_id, sources in () if is_from_profile else frozen_map.sources_by_action.items():
            if warning := describe_missing_direction(action_id, sources):
                issue_warning(warning)
        return frozen_map

    def _group_sources(self) -> dict[ActionId, list[Source]]:
        """Return the sources of each action, keyed by the library's id of it."""
        return group_sources(self._list_bindings())

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_map, (self._list_bindings(), self._opposites)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ActionMap):
            return NotImplemented
        return (
            self._group_sources() == other._group_sources() and self._opposites == other._opposites
        )

    def __repr__(self) -> str:
        return f"ActionMap({self._group_sources()})"

    def _list_bindings(self) -> list[Binding]:
        rows = [
            (position, Binding(action_id, source))
            for action_id, positions in self._positions.items()
            for source, position in positions.items()
        ]
        return [binding for _, binding in sorted(rows, key=itemgetter(0))]


def thaw_map(frozen_map: FrozenActionMap) -> ActionMap:
    """Return an editable copy of ``frozen_map``."""
    actions = _restore_map(frozen_map.bindings, frozen_map.opposites)
    actions._frozen_map = frozen_map
    return actions


def _restore_map(
    bindings: Iterable[Binding], opposites: Mapping[ActionId, OppositeRules]
) -> ActionMap:
    actions = ActionMap()
    _append_bindings(actions, bindings)
    actions._opposites.update(opposites)
    return actions


def _append_bindings(actions: ActionMap, bindings: Iterable[Binding]) -> None:
    for action_id, source in bindings:
        actions._positions.setdefault(action_id, {}).setdefault(source, actions._next_position)
        actions._next_position += 1
    actions._frozen_map = None


def _create_bindings(action: Action, sources: Iterable[SourceLike]) -> list[Binding]:
    action_id = get_action_id(action)
    try:
        return [Binding(action_id, convert_to_source(source)) for source in sources]
    except TypeError as error:
        raise TypeError(f"{action_id!r}: {error}") from None
