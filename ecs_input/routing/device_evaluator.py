"""Passes the events of one device through the stack of one slot."""

from collections.abc import Callable
from typing import Final

from ecs_input.controls.action_edge import CANCEL, PRESS, RELEASE, EdgeKind
from ecs_input.controls.analog import AnalogResponse
from ecs_input.controls.control_info import get_channel_info
from ecs_input.controls.vec2 import UNIT, ZERO, Vec2
from ecs_input.routing.axis_evaluator import AxisEvaluator
from ecs_input.routing.binding_migration import BindingMigration
from ecs_input.routing.binding_table import BindingGroup, BindingTable
from ecs_input.routing.chord_resolver import ChannelUsage, SlotEnvironment
from ecs_input.routing.context_stack import ContextLayer
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.handler import InputEvent
from ecs_input.state.accumulator import add_vector
from ecs_input.state.action_event import Phase

_MAX_RETIRED_TABLES: Final = 4


class DeviceEvaluator(ChannelUsage):
    def __init__(
        self,
        device: DeviceState,
        table: BindingTable,
        response: AnalogResponse,
        environment: SlotEnvironment,
        cancel_toggles: Callable[[DeviceState], None],
    ) -> None:
        sample, self.resolver, _, self._clock = self._environment = environment
        super().__init__(device, sample, table)
        self._response, self._cancel_toggles = response, cancel_toggles
        #: Recent tables, since a game pushes and removes the same contexts again and again.
        self._retired_tables: list[BindingTable] = []
        #: The evaluator of each analog channel that has had a position.
        self.axis_evaluators: dict[int, AxisEvaluator] = {}

    def handle_press(self, code: int) -> None:
        sample = self.sample
        if not sample.is_dirty:
            sample.mark_dirty()
        self.mark_used(self._clock.now)
        bindings = self.table[code].fixed_bindings
        if bindings is None:
            bindings, claim = self.resolver.resolve_channel(self, code, Phase.PRESSED, UNIT)
            if claim is not None:
                self.channel_claims[code] = claim
        self.active_bindings[code] = bindings
        for binding in bindings:
            vector = binding.read_position(*UNIT)[1] if binding.user_modifiers else binding.vector
            if vector is not None:
                sample.set_contribution(binding, vector)
                sample.set_pressed(binding, PRESS, self.device.active_device)

    def handle_release(self, channel: int, kind: EdgeKind) -> None:
        if not self.sample.is_dirty:
            self.sample.mark_dirty()
        for binding in self.active_bindings.pop(channel, ()):
            self.release_binding(binding, kind)
        if self.channel_claims:
            self.channel_claims.pop(channel, None)
        if (resolver := self.resolver).can_claim_channels:
            resolver.end_chords(kind)
            if not get_channel_info(channel).is_analog:
                event = resolver.create_event(self.device, channel, Phase.RELEASED, ZERO)
                for handler in self.table[channel].handlers:
                    resolver.invoker.offer_event(handler, event._replace(cancelled=kind is CANCEL))

    def handle_wheel(self, code: int, notch_count: int, amount: float) -> None:
        """Add relative motion, and a press and a release for each of the whole notches."""
        self.mark_used(self._clock.now)
        sample, device = self.sample, self.device.active_device
        for binding in self._select_momentary_bindings(code, Phase.PRESSED, Vec2(amount, 0)):
            if binding.is_digital:
                _, vector = binding.read_position(*UNIT)
                press_count = factor = notch_count
            else:
                signed_amount = amount if code == binding.source._info.channel else -amount
                _, vector = binding.create_reading(1.0, Vec2(*binding.vector) * signed_amount)
                press_count, factor = 0, 1
            if vector is not None and factor:
                if not (press_count and binding.hold_adapter):  # which gives the value itself
                    add_vector(sample.deltas, binding.action_id, Vec2(*vector) * factor)
                for _ in range(press_count):
                    sample.set_contribution(binding, vector)
                    sample.set_pressed(binding, PRESS, device)
                    self.release_binding(binding, RELEASE)

    def handle_delta(self, channel: int, delta: Vec2) -> None:
        for binding in self._select_momentary_bindings(channel, Phase.CHANGED, delta):
            _, vector = binding.read_position(*delta)
            if vector is not None:
                add_vector(self.sample.deltas, binding.action_id, vector)

    def handle_text(self, text: str) -> None:
        resolver = self.resolver
        event = InputEvent(None, Phase.CHANGED, resolver.slot, self.device.active_device, text=text)
        for entry, _, hidden_codes, _ in self.table.layers:
            if (
                hidden_codes is not None
                and not isinstance(entry, ContextLayer)
                and resolver.invoker.offer_event(entry, event)
            ):
                break

    def add_axis_evaluator(self, channel: int) -> AxisEvaluator:
        evaluator = AxisEvaluator(self, channel, self._environment)
        evaluator.reset_bindings(self._response)
        self.axis_evaluators[channel] = evaluator
        return evaluator

    def carry_positions(self) -> None:
        """Have the next migration give each axis its value, with no press."""
        for channel in self.device.positions:
            evaluator = self.axis_evaluators.get(channel) or self.add_axis_evaluator(channel)
            if any(evaluator.get_position()) or evaluator.is_raw_axis:
                self.active_bindings.setdefault(channel, ())

    def cancel_input(self) -> None:
        """Release everything as cancelled, and remove its values."""
        self.sample.mark_dirty()
        self.actuated_codes.clear()
        for channel in list(self.active_bindings):
            self.handle_release(channel, CANCEL)
        for evaluator in self.axis_evaluators.values():
            evaluator.stop_evaluating()
        self.axis_evaluators = {}
        self._cancel_toggles(self.device)

    def set_table(self, table: BindingTable, response: AnalogResponse) -> None:
        """Discard the old stack. Every device of a slot does this before any migrates."""
        retired_tables = self._retired_tables
        for index, retired_table in enumerate(retired_tables):
            if retired_table.key == table.key:
                table = retired_tables.pop(index)
                table.reset_bindings()
                break
        if self.table.is_reusable:
            self._retired_tables = [self.table, *retired_tables[: _MAX_RETIRED_TABLES - 1]]
        self.table, self._response = table, response
        for evaluator in self.axis_evaluators.values():
            evaluator.reset_bindings(response)

    def migrate_bindings(self, migration: BindingMigration) -> None:
        for channel in list(self.active_bindings):
            evaluator = self.axis_evaluators.get(channel)
            position = evaluator.get_position() if evaluator else UNIT
            is_rebounding = evaluator is not None and evaluator.is_rebounding
            migration.migrate_channel(self, channel, position, is_rebounding)

    def _select_momentary_bindings(self, channel: int, phase: Phase, vector: Vec2) -> BindingGroup:
        self.sample.mark_dirty()
        bindings = self.table[channel].fixed_bindings
        if bindings is None:
            return self.resolver.resolve_channel(self, channel, phase, vector).bindings
        return bindings
