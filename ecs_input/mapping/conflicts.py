"""Finds actions that share a control."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Final, NamedTuple

from attrs import evolve, frozen

from ecs_input.controls.actions import Action, get_action, get_action_id
from ecs_input.controls.control_info import Control, controls_overlap, get_codes
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.source import Source, have_same_modifiers
from ecs_input.controls.translation import mark_text, translate_text
from ecs_input.mapping.display_names import (
    FAMILY_NAMES,
    get_action_title,
    get_source_name,
    locate_character,
)
from ecs_input.mapping.frozen_map import ResolvedBinding, get_source_codes


class ConflictKind(LibraryEnum):
    """``SAME_CONTROL`` drives both actions; ``MODIFIER`` fires one on the way to a chord."""

    SAME_CONTROL = 0
    MODIFIER = 1


#: By the kind, and by whether only some families of pads are affected.
_SENTENCES: Final = {
    (ConflictKind.SAME_CONTROL, False): mark_text(
        "{control} is used for both {first} and {second}."
    ),
    (ConflictKind.SAME_CONTROL, True): mark_text(
        "{control} is used for both {first} and {second} on {families} pads."
    ),
    (ConflictKind.MODIFIER, False): mark_text(
        "{control} is used for {first}, and is also part of {chord} for {second}."
    ),
    (ConflictKind.MODIFIER, True): mark_text(
        "{control} is used for {first}, and is also part of {chord} for {second} "
        "on {families} pads."
    ),
}


@frozen
class Conflict:
    """Two actions on one control. ``str()`` gives a sentence for a player.

    Args:
        control: The shared control.
        actions: The two actions. A ``MODIFIER`` conflict has the chord's second.
        families: The pad families that are affected; empty for the keyboard and mouse.
        kind: How the control is shared.
        sources: The source of each action.
        slots: The slot of each action; empty for a map on its own.
    """

    control: Control
    actions: tuple[Action, Action]
    families: tuple[ControllerType, ...]
    kind: ConflictKind
    sources: tuple[Source, Source]
    slots: tuple[int, ...] = ()

    def __str__(self) -> str:
        titles = [get_action_title(get_action_id(action)) for action in self.actions]
        if len(set(self.slots)) == 2:
            titles = [
                translate_text("{action} (player {number})", action=title, number=slot + 1)
                for title, slot in zip(titles, self.slots, strict=True)
            ]
        family = self.families[0] if 0 < len(self.families) < len(ControllerType) else None
        return translate_text(
            _SENTENCES[self.kind, family is not None],
            control=get_source_name(self.sources[0], family),
            chord=get_source_name(self.sources[1], family),
            first=titles[0],
            second=titles[1],
            families=", ".join(translate_text(FAMILY_NAMES[each]) for each in self.families),
        )


class SlotBinding(NamedTuple):
    """A live binding, and the slot that it is live on."""

    binding: ResolvedBinding
    slot: int | None


def find_conflicts(
    list_bindings: Callable[[ControllerType | None], list[SlotBinding]],
) -> list[Conflict]:
    """Return the conflicts among ``list_bindings(family)``, for the keyboard and each family."""
    conflicts: dict[object, Conflict] = {}
    for family in (None, *ControllerType):
        for kind, first, second in _find_conflicting_pairs(list_bindings(family), family):
            action_ids = (first.binding.action_id, second.binding.action_id)
            sources = (first.binding.source, second.binding.source)
            key = (kind, action_ids, sources, first.slot, second.slot)
            conflict = conflicts.get(key) or Conflict(
                first.binding.source.control,
                (get_action(first.binding.action_id), get_action(second.binding.action_id)),
                (),
                kind,
                sources,
                tuple(slot for slot in (first.slot, second.slot) if slot is not None),
            )
            if family and family not in conflict.families:
                conflict = evolve(conflict, families=(*conflict.families, family))
            conflicts[key] = conflict
    return sorted(conflicts.values(), key=lambda conflict: conflict.kind.value)


def sources_conflict(first: Source, second: Source, family: ControllerType | None) -> bool:
    """Return whether one use of a control drives both sources, when they are on one slot."""
    first, second = locate_character(first), locate_character(second)
    return (
        not get_source_codes(first, family).isdisjoint(get_source_codes(second, family))
        and controls_overlap(first.control, second.control, family)
        and have_same_modifiers(first, second, family)
    )


def _find_conflicting_pairs(
    slot_bindings: list[SlotBinding], family: ControllerType | None
) -> Iterator[tuple[ConflictKind, SlotBinding, SlotBinding]]:
    bindings_by_code: dict[int, list[SlotBinding]] = {}
    for slot_binding in slot_bindings:
        source, codes = slot_binding.binding.source, slot_binding.binding.codes
        located = locate_character(source)
        for code in codes if located is source else get_codes(located.control):
            bindings_by_code.setdefault(code, []).append(slot_binding)
    for group in bindings_by_code.values():
        for first, second in combinations(group, 2):
            if _are_distinct(first, second) and _share_control(first, second, family):
                yield ConflictKind.SAME_CONTROL, first, second
    for chord in slot_bindings:
        for modifier in chord.binding.source.modifiers:
            for code in get_codes(modifier, family):
                for other in bindings_by_code.get(code, ()):
                    source = other.binding.source
                    is_plain = not source.modifiers and _are_distinct(other, chord)
                    if is_plain and controls_overlap(source.control, modifier, family):
                        yield ConflictKind.MODIFIER, other, chord


def _are_distinct(first: SlotBinding, second: SlotBinding) -> bool:
    return (first.binding.action_id, first.slot) != (second.binding.action_id, second.slot)


def _share_control(first: SlotBinding, second: SlotBinding, family: ControllerType | None) -> bool:
    first_source, second_source = (locate_character(b.binding.source) for b in (first, second))
    if first.slot != second.slot and not (first_source.modifiers and second_source.modifiers):
        # A chord claims a press only from the bindings of its own slot.
        return controls_overlap(first_source.control, second_source.control, family)
    return sources_conflict(first_source, second_source, family)
