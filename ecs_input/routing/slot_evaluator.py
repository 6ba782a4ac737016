"""One slot's part of the routing: its stack, its settings and its devices."""

from ecs_input.controls.action_edge import CANCEL, RELEASE
from ecs_input.controls.actions import NO_IDS, ActionId
from ecs_input.controls.analog import AnalogResponse
from ecs_input.controls.control_info import Control
from ecs_input.controls.source import have_same_modifiers
from ecs_input.mapping.frozen_map import FrozenActionMap, ResolvedBinding
from ecs_input.mapping.player_settings import HoldMode, PlayerSettings
from ecs_input.routing.binding_migration import BindingMigration
from ecs_input.routing.binding_table import BindingTable
from ecs_input.routing.chord_resolver import SlotEnvironment
from ecs_input.routing.compiled_binding import BindingEnvironment, CompiledBinding
from ecs_input.routing.context_stack import (
    ContextLayer,
    StackEntry,
    is_chord_blocked,
    iterate_live_bindings,
    list_frozen_maps,
    merge_opposites,
)
from ecs_input.routing.device_evaluator import DeviceEvaluator
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.hold_modes import HoldAdapter, ToggleAdapter, create_hold_adapter


class SlotEvaluator:
    """Changes take effect in ``recompile_bindings``, so that several in a row count as one."""

    def __init__(self, base_map: FrozenActionMap, environment: SlotEnvironment) -> None:
        self.sample, self._resolver, self._pending_work, _ = self._environment = environment
        self.slot = self._resolver.slot
        self.response, self.settings = AnalogResponse(), PlayerSettings()
        self._hold_adapters: dict[ActionId, HoldAdapter] = {}
        #: The stack from the base map up: as the game last set it, and as the devices have it.
        self.entries: tuple[StackEntry, ...] = (ContextLayer(base_map),)
        self._compiled_entries: tuple[StackEntry, ...] = self.entries
        self.device_evaluators: list[DeviceEvaluator] = []
        #: The actions that were pressed in a tick that went on to change the stack.
        self.triggering_ids = NO_IDS

    def add_device(self, device: DeviceState) -> DeviceEvaluator:
        """Route ``device`` to this slot. Values carry over, and buttons need a fresh press."""
        table = self._create_table(self._compiled_entries, device)
        evaluator = DeviceEvaluator(
            device, table, self.response, self._environment, self._cancel_toggles
        )
        self.device_evaluators.append(evaluator)
        self._resolver.usages.append(evaluator)
        if device.family is not None:
            self.sample.pad_axes.append(device.axes)
        evaluator.carry_positions()
        return evaluator

    def remove_device(self, evaluator: DeviceEvaluator) -> None:
        """Cancel what the device holds on this slot, including the chords that it modifies."""
        sample, device = self.sample, evaluator.device
        evaluator.cancel_input()
        self.device_evaluators.remove(evaluator)
        self._resolver.usages.remove(evaluator)
        if sample.active_source is device:
            sample.active_source = None
        sample.pad_axes = [axes for axes in sample.pad_axes if axes is not device.axes]
        self._resolver.end_chords(CANCEL)
        # A handler can move the device in the middle of an event, whose rest must reach nothing.
        evaluator.table = self._create_table((), device)

    def recompile_bindings(self, presses_all: bool) -> None:
        """Apply the changes so far. With ``presses_all``, whatever is down counts as a press."""
        self._compiled_entries = entries = self.entries
        frozen_maps, resolver = list_frozen_maps(entries), self._resolver
        has_handlers = len(frozen_maps) < len(entries)
        self.sample.set_opposites(merge_opposites(frozen_maps))
        frozen_maps += [
            e.default_map for e in entries if isinstance(e, ContextLayer) and e.default_map
        ]
        resolver.can_claim_channels = has_handlers or any(each.has_chords for each in frozen_maps)
        resolver.has_analog_modifiers = any(each.has_analog_chord_modifiers for each in frozen_maps)
        self.sample.mark_dirty()
        old_adapters = self._update_hold_adapters()
        resolver.toggled_controls = self._list_toggled_controls()
        for evaluator in self.device_evaluators:
            evaluator.set_table(self._create_table(entries, evaluator.device), self.response)
        migration = BindingMigration(resolver, presses_all)
        for evaluator in self.device_evaluators:
            evaluator.migrate_bindings(migration)
        migration.add_edges(self.sample)
        for action_id, adapter in old_adapters.items():
            binding = adapter.latched_binding
            is_replaced = adapter is not self._hold_adapters.get(action_id)
            is_hidden = binding is not None and not self._is_live(binding)
            # A press that has opened a screen would open it again on resuming.
            is_over = action_id in self.triggering_ids or (binding and not self._is_bound(binding))
            if is_replaced or (is_hidden and is_over):
                adapter.cancel_output()
            elif binding and isinstance(adapter, ToggleAdapter):
                adapter.set_hidden(is_hidden)
        self.triggering_ids = NO_IDS

    def list_toggles(self) -> list[tuple[ActionId, ToggleAdapter]]:
        """Return each action that a toggle has turned on, whether or not a context hides it."""
        return [
            (action_id, adapter)
            for action_id, adapter in self._hold_adapters.items()
            if isinstance(adapter, ToggleAdapter) and adapter.latched_binding
        ]

    def release_toggles(self, action_id: ActionId | None, now: int) -> None:
        """Turn off one toggle, or with None all, unless it was pressed after the time ``now``."""
        for toggled_id, toggle in self.list_toggles():
            if action_id in (None, toggled_id) and toggle.press_time <= now:
                toggle.turn_off()
                self._resolver.end_chords(RELEASE)

    def _list_toggled_controls(self) -> list[tuple[Control, ToggleAdapter]]:
        """Return the control of each live row whose action the player has made a toggle."""
        return [
            (source.control, adapter)
            for each in (self.device_evaluators if self._hold_adapters else ())
            for action_id, source, _ in iterate_live_bindings(
                self._compiled_entries, each.device.family, each.device.is_on_screen
            )
            if isinstance(adapter := self._hold_adapters.get(action_id), ToggleAdapter)
            and not source.modifiers
        ]

    def _is_bound(self, binding: CompiledBinding) -> bool:
        """Return whether the stack still has the row of ``binding``, hidden or not."""
        device = binding.device
        return any(
            binding.source
            in entry.get_map(device.is_on_screen).sources_by_action.get(binding.action_id, ())
            for entry in self._compiled_entries
            if isinstance(entry, ContextLayer)
        )

    def _update_hold_adapters(self) -> dict[ActionId, HoldAdapter]:
        """Follow the settings, and return the previous adapters. An unchanged one is kept."""
        old_adapters, self._hold_adapters = self._hold_adapters, {}
        for action_id, settings in self.settings.by_action.items():
            if settings.hold_mode is not HoldMode.HOLD:
                adapter = old_adapters.get(action_id)
                if adapter is None or adapter.settings.hold_mode is not settings.hold_mode:
                    adapter = create_hold_adapter(
                        self.sample, action_id, settings, self._pending_work
                    )
                adapter.set_settings(settings)
                self._hold_adapters[action_id] = adapter
        return old_adapters

    def _is_live(self, binding: CompiledBinding) -> bool:
        """Return whether the control and modifiers of ``binding`` still reach its action."""
        available_codes = binding.device.available_codes
        if available_codes is not None and available_codes.isdisjoint(binding.codes):
            return False
        table = next(each.table for each in self.device_evaluators if each.device is binding.device)
        family = binding.device.family
        return any(
            other.action_id == binding.action_id
            and binding.shares_input(other)
            and have_same_modifiers(other.source, binding.source, family)
            and not is_chord_blocked(
                ResolvedBinding(other.action_id, other.source, other.codes),
                table.layers[other.depth],
                (),
                family,
            )
            for other in table[binding.channel].reachable_bindings
        )

    def _cancel_toggles(self, device: DeviceState) -> None:
        for adapter in self._hold_adapters.values():
            if adapter.latched_binding and adapter.latched_binding.device is device:
                adapter.cancel_output()

    def _create_table(self, entries: tuple[StackEntry, ...], device: DeviceState) -> BindingTable:
        environment = BindingEnvironment(
            self.sample,
            self.response.joy_axis,
            self._pending_work,
            device,
            self.settings.by_action,
            self._hold_adapters,
        )
        return BindingTable(entries, device, environment)
