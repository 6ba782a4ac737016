"""Moves the controls that are in use to their new bindings, after a change of the stack.

An action that still binds a held control stays held. A new binding gets the value at once, but no
press unless it is carried. A change of hold mode always needs a fresh press.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from ecs_input.controls.action_edge import CANCEL, PRESS
from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.source import have_same_modifiers
from ecs_input.routing.binding_table import BindingGroup
from ecs_input.routing.chord_resolver import ChannelUsage, ChordResolver
from ecs_input.routing.compiled_binding import CompiledBinding
from ecs_input.routing.hold_modes import ToggleAdapter
from ecs_input.state.accumulator import ActionAccumulator, Pair


class _Press(NamedTuple):
    binding: CompiledBinding
    device: ActiveDevice


class BindingMigration:
    """One change of one slot's stack. With ``presses_all``, every new binding presses at once."""

    def __init__(self, resolver: ChordResolver, presses_all: bool) -> None:
        self._resolver, self._presses_all = resolver, presses_all
        self._old_presses: list[_Press] = []
        self._new_presses: list[_Press] = []

    def migrate_channel(
        self, usage: ChannelUsage, channel: int, position: Pair, is_rebounding: bool
    ) -> None:
        """Move ``channel``, which is at ``position``, to its bindings in ``usage.table``."""
        sample, device = usage.sample, usage.device.active_device
        old_bindings = usage.active_bindings[channel]
        holders = dict.fromkeys(filter(sample.is_holder, old_bindings))
        self._old_presses += [_Press(binding, device) for binding in holders]
        usage.active_bindings[channel] = bindings = self._select_successors(usage, channel)
        for binding in old_bindings:
            sample.set_contribution(binding, None)
        old_by_action, new_by_action = _group_by_action(old_bindings), _group_by_action(bindings)
        removed_holders = {
            old
            for old in holders
            if not any(map(old.is_equivalent, new_by_action.get(old.action_id, ())))
        }
        for binding in bindings:
            candidates = old_by_action.get(binding.action_id, ())
            same_action_bindings = list(filter(binding.shares_input, candidates))
            is_new_hold_mode = any(
                old.hold_adapter is not binding.hold_adapter for old in same_action_bindings
            )
            # An existing binding continues as it was, so an unrelated change is invisible.
            predecessors = list(filter(binding.is_equivalent, same_action_bindings))
            predecessors = predecessors or same_action_bindings
            binding.is_actuated = any(old.is_actuated or old in holders for old in predecessors)
            level, vector = binding.read_position(*position)
            limit = binding.release_level if binding.is_actuated else binding.press_level
            if is_rebounding and binding.rests_at_centre and not binding.is_actuated:
                limit, vector = inf, None if binding.is_digital else vector  # its press is pending
            binding.is_actuated = level >= limit
            sample.set_contribution(binding, vector)
            stays_held = any(old in holders for old in predecessors) or any(
                old in removed_holders for old in same_action_bindings
            )
            is_carried = binding.source.carried and not isinstance(binding.target, ToggleAdapter)
            is_pressed = stays_held or self._presses_all or is_carried
            if binding.is_actuated and is_pressed and not is_new_hold_mode:
                self._new_presses.append(_Press(binding, device))

    def add_edges(self, accumulator: ActionAccumulator) -> None:
        """Cancel what is lost and press what is new. An action that is both has no edge."""
        kept_ids = {binding.action_id for binding, _ in self._new_presses}
        new_presses = set(self._new_presses)
        ended_presses = [press for press in self._old_presses if press not in new_presses]
        for kind, presses in (
            (CANCEL, [press for press in ended_presses if press.binding.action_id not in kept_ids]),
            (PRESS, self._new_presses),
            (CANCEL, [press for press in ended_presses if press.binding.action_id in kept_ids]),
        ):
            for binding, device in presses:
                accumulator.set_pressed(binding, kind, device)

    def _select_successors(self, usage: ChannelUsage, channel: int) -> BindingGroup:
        """Return the bindings for a channel that is already in use. A claim on it stays."""
        old_bindings = usage.active_bindings[channel]
        old_chords = [binding.source for binding in old_bindings if binding.source.modifiers]

        def continues_chord(chord: CompiledBinding) -> bool:
            family = usage.device.family
            is_same = any(have_same_modifiers(chord.source, old, family) for old in old_chords)
            return is_same and self._resolver.is_satisfied(chord)

        bindings = usage.table[channel].select_bindings(continues_chord).bindings
        if channel not in usage.channel_claims:
            return bindings
        return _limit_plain_bindings(bindings, old_bindings)


def _group_by_action(bindings: BindingGroup) -> dict[ActionId, list[CompiledBinding]]:
    groups: dict[ActionId, list[CompiledBinding]] = {}
    for binding in bindings:
        groups.setdefault(binding.action_id, []).append(binding)
    return groups


def _limit_plain_bindings(
    bindings: BindingGroup, old_bindings: Sequence[CompiledBinding]
) -> BindingGroup:
    """Keep the chords, and at most one successor for each old plain binding: itself if possible."""
    unmatched_ids = [old.action_id for old in old_bindings if not old.source.modifiers]
    kept = {binding for binding in bindings if binding.source.modifiers}
    for binding in sorted(
        bindings, key=lambda each: not any(map(each.is_equivalent, old_bindings))
    ):
        if binding not in kept and binding.action_id in unmatched_ids:
            unmatched_ids.remove(binding.action_id)
            kept.add(binding)
    return tuple(binding for binding in bindings if binding in kept)
