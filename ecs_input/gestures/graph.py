"""A game's gestures, validated and in dependency order."""

from collections.abc import Collection, Sequence
from graphlib import CycleError, TopologicalSorter

from ecs_input.controls.actions import ActionId, ActionItems, get_action_id, iterate_action_items
from ecs_input.gestures.base import Gesture


class GestureGraph:
    def __init__(self, gestures: ActionItems[Gesture]) -> None:
        self.declared_gestures = declared = _validate_gestures(gestures)
        groups: dict[ActionId, list[ActionId]] = {}
        for action_id, gesture in declared.items():
            groups.setdefault(_list_source_ids(gesture)[0], []).append(action_id)
        #: For each derived action, those of the gestures with the same first source.
        self.groups = {action_id: group for group in groups.values() for action_id in group}
        adapted: dict[ActionId, Gesture | None] = {}
        for group in groups.values():
            adapted.update(
                zip(group, _adapt_group([declared[each] for each in group]), strict=True)
            )
        #: The distinct sources of each derived action.
        self.source_ids = {a: _list_source_ids(each or declared[a]) for a, each in adapted.items()}
        #: The gesture of each derived action. Each comes after those that it depends on.
        self.gestures = {a: adapted[a] or declared[a] for a in _sort_by_dependency(self.source_ids)}
        self.evaluation_order = {action_id: n for n, action_id in enumerate(self.gestures)}
        self.latching_ids = {a: None for a, gesture in self.gestures.items() if gesture.is_latching}
        self.persistent_ids = {a for a, gesture in self.gestures.items() if gesture.is_persistent}
        #: Those whose state stays while they are disabled: a memory, or one that others share.
        self.retained_ids = self.persistent_ids.union(
            *(self.groups[action_id] for action_id, each in adapted.items() if each is None)
        )
        #: The derived actions that each action is a source of; and those that read its vector.
        self.dependents: dict[ActionId, list[ActionId]] = {}
        self.vector_dependents: dict[ActionId, list[ActionId]] = {}
        #: Those that override ``handle_turn``.
        self.turn_dependents: dict[ActionId, list[ActionId]] = {}
        for action_id, gesture in self.gestures.items():
            if adapted[action_id] and type(gesture).handle_turn is not Gesture.handle_turn:
                self.turn_dependents.setdefault(self.source_ids[action_id][0], []).append(action_id)
            for source_id in self.source_ids[action_id] if adapted[action_id] else ():
                self.dependents.setdefault(source_id, []).append(action_id)
                if gesture.reads_vectors:
                    self.vector_dependents.setdefault(source_id, []).append(action_id)

    def include_sources(self, action_ids: Collection[ActionId]) -> frozenset[ActionId]:
        """Return ``action_ids``, and every action that any of them is derived from."""
        source_ids = {
            each for action_id in action_ids for each in self.source_ids.get(action_id, ())
        }
        return frozenset(action_ids).union(source_ids and self.include_sources(source_ids))


def _list_source_ids(gesture: Gesture) -> tuple[ActionId, ...]:
    return tuple(dict.fromkeys(map(get_action_id, gesture.source_actions)))


def _adapt_group(declared: list[Gesture]) -> Sequence[Gesture | None]:
    gestures: Sequence[Gesture | None] = declared
    for gesture_type in dict.fromkeys(type(gesture) for gesture in declared):
        gestures = gesture_type.adapt_group(gestures)
    return gestures


def _validate_gestures(gestures: ActionItems[Gesture]) -> dict[ActionId, Gesture]:
    declared: dict[ActionId, Gesture] = {}
    for action_id, gesture in iterate_action_items(gestures):
        if not isinstance(gesture, Gesture):
            raise TypeError(
                f"{action_id!r}: {gesture!r} is not a gesture, such as Hold(action, 0.4)"
            )
        sources = getattr(gesture, "source_actions", None)
        if not isinstance(sources, tuple | list) or not sources:
            raise TypeError(
                f"{action_id!r}: {type(gesture).__name__}.source_actions must be a tuple of one "
                f"or more actions, got {sources!r}"
            )
        if declared.setdefault(action_id, gesture) is not gesture:
            raise ValueError(
                f"{action_id!r} has two gestures; derive a second action for the other"
            )
    return declared


def _sort_by_dependency(source_ids: dict[ActionId, tuple[ActionId, ...]]) -> list[ActionId]:
    # Sorting by name makes the order independent of the order of declaration.
    graph = {action_id: source_ids[action_id] for action_id in sorted(source_ids, key=repr)}
    try:
        return [each for each in TopologicalSorter(graph).static_order() if each in graph]
    except CycleError as error:
        _, cycle = error.args
        raise ValueError(
            f"gestures form a cycle, {' -> '.join(map(repr, cycle))}; build one on a bound action"
        ) from None
