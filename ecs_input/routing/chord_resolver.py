"""The held modifiers and the channel claims of one slot."""

from collections.abc import Callable
from typing import NamedTuple, cast

from attrs import evolve

from ecs_input.controls.action_edge import EdgeKind
from ecs_input.controls.character import Character
from ecs_input.controls.control_info import (
    Control,
    controls_overlap,
    get_channel_control,
    get_code_channel,
    get_code_control,
    get_control_info,
)
from ecs_input.controls.joystick import JOYSTICK_CONTROL_TYPES, add_device_number
from ecs_input.controls.vec2 import Vec2
from ecs_input.routing.binding_table import BindingGroup, BindingTable, Selection
from ecs_input.routing.compiled_binding import CompiledBinding
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.handler import Handler, HandlerInvoker, InputEvent
from ecs_input.routing.hold_modes import ToggleAdapter
from ecs_input.routing.pending_work import PendingWork
from ecs_input.state.action_event import Phase
from ecs_input.state.clock import Clock
from ecs_input.state.slot_sample import SlotSample


class ChannelUsage:
    """Where each channel that is in use on one device has gone, on one slot."""

    def __init__(self, device: DeviceState, sample: SlotSample, table: BindingTable) -> None:
        self.device, self.sample, self.table = device, sample, table
        #: The bindings that each channel in use is driving.
        self.active_bindings: dict[int, BindingGroup] = dict.fromkeys(device.pressed_codes, ())
        #: The chords that have claimed a channel until it is at rest; empty if a handler has.
        self.channel_claims: dict[int, BindingGroup] = {}
        #: Of the claimed channels, those that a handler consumed, even below a pass-through chord.
        self.handler_claims: set[int] = set()
        #: The triggers and stick directions that count as down, as a chord's modifiers.
        self.actuated_codes: set[int] = set()

    def is_modifier_held(self, control: Control, chord: CompiledBinding) -> bool:
        """Return whether ``control`` is down on this device, and reaches ``chord``."""
        if not self.device.matches_control(control):
            return False
        info = get_control_info(control, self.device.family)
        held_codes = self.actuated_codes if info.is_analog else self.active_bindings
        return any(
            code in held_codes
            and not self.table.layers[chord.depth].hides_all(chord.action_id, [code])
            and not self._is_consumed_by_handler(get_code_channel(code))
            for code in info.codes
        )

    def mark_used(self, now: int) -> None:
        """Record deliberate use at the tick time ``now``, which makes this the active device."""
        device, sample = self.device, self.sample
        device.last_use_time = now
        sample.device = device.active_device
        sample.active_source = device

    def release_binding(self, binding: CompiledBinding, kind: EdgeKind) -> None:
        """Remove the value of ``binding``, and its press if it has one."""
        binding.is_actuated = False
        self.sample.set_contribution(binding, None)
        self.sample.set_pressed(binding, kind, self.device.active_device)

    def _is_consumed_by_handler(self, channel: int) -> bool:
        return channel in self.channel_claims and channel in self.handler_claims


class SlotEnvironment(NamedTuple):
    """What the evaluators of one slot share."""

    sample: SlotSample
    resolver: ChordResolver
    pending_work: PendingWork
    clock: Clock


class ChordResolver:
    """Decides between chords, handlers and plain bindings, across all of a slot's devices."""

    def __init__(self, slot: int, invoker: HandlerInvoker) -> None:
        self.slot, self.invoker = slot, invoker
        self.usages: list[ChannelUsage] = []
        #: Whether the stack has any chord or handler; and any chord with an analog modifier.
        self.can_claim_channels = self.has_analog_modifiers = False
        #: The control of each live row whose action the player has made a toggle.
        self.toggled_controls: list[tuple[Control, ToggleAdapter]] = []

    def is_satisfied(self, binding: CompiledBinding) -> bool:
        """Return whether each modifier of ``binding`` is down on one of the slot's devices."""
        return all(self._is_modifier_down(control, binding) for control in binding.source.modifiers)

    def _is_modifier_down(self, control: Control, chord: CompiledBinding) -> bool:
        # A gyro that aims while the Aim trigger is down must aim while that is toggled on.
        for other, toggle in self.toggled_controls if chord.source._info.has_signed_value else ():
            if controls_overlap(control, other, chord.device.family):
                return toggle.is_down
        return any(usage.is_modifier_held(control, chord) for usage in self.usages)

    def resolve_channel(
        self,
        usage: ChannelUsage,
        channel: int,
        phase: Phase,
        vector: Vec2,
        is_satisfied: Callable[[CompiledBinding], bool] | None = None,
    ) -> Selection:
        """Offer one use of ``channel`` to the handlers and chords that can receive it."""

        def is_consumed_by(handler: Handler) -> bool:
            event = self.create_event(usage.device, channel, phase, vector)
            if is_consumed := self.invoker.offer_event(handler, event):
                usage.handler_claims.add(channel)
            return is_consumed

        if channel not in usage.channel_claims:
            usage.handler_claims.discard(channel)
        channel_bindings = usage.table[channel]
        selection = channel_bindings.select_bindings(
            is_satisfied or self.is_satisfied, is_consumed_by
        )
        # A handler can move the device to another slot.
        return selection if usage in self.usages else Selection((), None)

    def end_chords(self, kind: EdgeKind) -> None:
        """Release each chord that has lost a modifier. Its trigger stays claimed until at rest."""
        for usage in self.usages:
            for channel in usage.channel_claims:
                bindings = usage.active_bindings.get(channel, ())
                usage.active_bindings[channel] = kept = tuple(filter(self.is_satisfied, bindings))
                for binding in bindings:
                    if binding not in kept:
                        usage.release_binding(binding, kind)

    def create_event(
        self, device: DeviceState, channel: int, phase: Phase, vector: Vec2
    ) -> InputEvent:
        control = self.get_event_control(device, channel)
        codes = device.character_codes.get(channel, ())
        text = "".join(cast("Character", get_code_control(code)).character for code in codes)
        return InputEvent(control, phase, self.slot, device.active_device, vector, characters=text)

    def get_event_control(self, device: DeviceState, channel: int) -> Control:
        """Return the control of ``channel``. A raw one has the name of ``device``.

        That includes its number if the slot has another device of the same name.
        """
        control = get_channel_control(channel)
        if not isinstance(control, JOYSTICK_CONTROL_TYPES):
            return control
        others = (usage.device for usage in self.usages if usage.device is not device)
        is_ambiguous = any(not other.match_names.isdisjoint(device.match_names) for other in others)
        name = add_device_number(device.name, device.number) if is_ambiguous else device.name
        return evolve(control, device=name)
