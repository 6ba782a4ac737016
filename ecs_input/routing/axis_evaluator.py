"""Turns the positions of one stick, trigger or raw axis into values and edges."""

from math import sqrt
from typing import Final

from ecs_input.controls.action_edge import CANCEL, PRESS, RELEASE, EdgeKind
from ecs_input.controls.analog import (
    RELEASE_RATIO,
    STICK_THRESHOLD,
    TRIGGER_THRESHOLD,
    AnalogResponse,
    get_direction_level,
)
from ecs_input.controls.control_info import DeviceType, get_channel_info, get_code_direction
from ecs_input.controls.gamepad import PadAxis
from ecs_input.controls.travel import (
    DELIBERATE_TRAVEL,
    MAX_REBOUND_RATIO,
    OPPOSITE_COSINE,
    REBOUND_DURATION,
)
from ecs_input.controls.vec2 import Vec2
from ecs_input.routing.binding_table import BindingGroup
from ecs_input.routing.chord_resolver import ChannelUsage, SlotEnvironment
from ecs_input.routing.compiled_binding import CompiledBinding
from ecs_input.routing.device_state import CENTRE, DeviceState
from ecs_input.state.accumulator import Pair
from ecs_input.state.action_event import Phase
from ecs_input.state.raw_state import PROCESSED_OFFSET

#: The distance that a raw joystick's axis must travel to count as deliberate use.
_DELIBERATE_RAW_TRAVEL: Final = 0.15
#: The square of the smallest deflection that loads the spring enough to cause a rebound.
_MIN_DEFLECTION_SQUARED: Final = 0.5**2


class AnalogChannel:
    """A raw joystick's axis. It has no response, since its bindings apply their own."""

    def __init__(self) -> None:
        self._min_travel = _DELIBERATE_RAW_TRAVEL
        #: The raw position from which travel is measured; None for the one before the next move.
        self.anchor: Pair | None = None
        #: The last deflected position, whether that is the current one, and the run's peak.
        self._deflection_x = self._deflection_y = self._peak_squared = 0.0
        self._is_deflected, self._deflection_end_time = False, 0

    def set_response(self, response: AnalogResponse) -> None:
        """Use this channel's part of ``response``."""

    def apply_response(self, raw_x: float, raw_y: float) -> Pair:
        """Return the processed position, and publish both positions for the raw reads."""
        return raw_x, raw_y

    def detect_rebound(self, x: float, y: float, now: int) -> bool:
        """Record the processed position at the tick time ``now``; return True for a rebound."""
        if self._is_deflected:
            self._deflection_end_time = now
        length_squared = x * x + y * y
        is_reversed = x * self._deflection_x + y * self._deflection_y < 0.0
        is_rebound = is_reversed and self._is_weak_reversal(x, y) and self.can_rebound(now)
        if is_rebound or length_squared < _MIN_DEFLECTION_SQUARED:
            self._is_deflected = False
            return is_rebound
        if length_squared > self._peak_squared or is_reversed or not self._is_deflected:
            self._peak_squared, self._is_deflected = length_squared, True
        self._deflection_x, self._deflection_y = x, y
        return False

    def can_rebound(self, now: int) -> bool:
        """Return whether a rebound is possible at ``now``, which a restore can move backwards."""
        return 0 <= now - self._deflection_end_time < REBOUND_DURATION

    def track_travel(self, old_position: Pair, position: Pair) -> bool:
        """Return whether a raw move completes a deliberate travel, and is not drift or jitter."""
        anchor_x, anchor_y = self.anchor = self.anchor or old_position
        x, y = position
        return _get_length(x - anchor_x, y - anchor_y) >= self._min_travel

    def _is_weak_reversal(self, x: float, y: float) -> bool:
        length, old_x, old_y = _get_length(x, y), self._deflection_x, self._deflection_y
        is_opposite = x * old_x + y * old_y < OPPOSITE_COSINE * length * _get_length(old_x, old_y)
        return is_opposite and length < MAX_REBOUND_RATIO * min(sqrt(self._peak_squared), 1.0)


class _GamepadChannel(AnalogChannel):
    def __init__(self, device: DeviceState, axis: PadAxis) -> None:
        super().__init__()
        self._min_travel, self._axes, self.anchor = DELIBERATE_TRAVEL, device.axes, CENTRE
        self._raw_index, self._processed_index = axis.value, axis.value + PROCESSED_OFFSET
        self._is_left = axis in (PadAxis.LEFT_X, PadAxis.TRIGGER_L)


class StickChannel(_GamepadChannel):
    def set_response(self, response: AnalogResponse) -> None:
        self._response = response.left_stick if self._is_left else response.right_stick

    def apply_response(self, raw_x: float, raw_y: float) -> Pair:
        axes, index = self._axes, self._raw_index
        axes[index] = raw_x
        axes[index + 1] = raw_y
        index = self._processed_index
        axes[index], axes[index + 1] = position = self._response.apply(raw_x, raw_y)
        return position


class TriggerChannel(_GamepadChannel):
    def set_response(self, response: AnalogResponse) -> None:
        self._response = response.left_trigger if self._is_left else response.right_trigger

    def apply_response(self, raw_x: float, raw_y: float) -> Pair:
        self._axes[self._raw_index] = raw_x
        self._axes[self._processed_index] = value = self._response.apply(raw_x)
        return value, 0.0


def create_analog_channel(device: DeviceState, channel: int) -> AnalogChannel:
    info = get_channel_info(channel)
    if info.pad_axis is None:
        return AnalogChannel()
    return (TriggerChannel if info.is_one_sided else StickChannel)(device, info.pad_axis)


def _get_length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


class AxisEvaluator:
    """One analog channel of one device, on one slot."""

    def __init__(self, usage: ChannelUsage, channel: int, environment: SlotEnvironment) -> None:
        self._usage, self._channel = usage, channel
        _, self._resolver, self._pending_work, self._clock = environment
        self._info = get_channel_info(channel)
        self.is_raw_axis = self._info.device_type is DeviceType.JOYSTICK
        self._analog_channel = create_analog_channel(usage.device, channel)
        #: The raw position at the last evaluation.
        self._raw_position = usage.device.positions.get(channel, CENTRE)
        #: While True, the position gives values but no new press.
        self.is_rebounding = False
        #: The bindings that receive every move, once it is known that nothing can claim one.
        self._fixed_bindings: BindingGroup | None = None

    def reset_bindings(self, response: AnalogResponse) -> None:
        """Follow a change of the slot's stack or response."""
        self._analog_channel.set_response(response)
        self._fixed_bindings = None
        self._update_modifiers(*self.get_position())
        if self.is_raw_axis and self._usage.channel_claims.get(self._channel) == ():
            del self._usage.channel_claims[self._channel]  # a lever never returns to rest

    def stop_evaluating(self) -> None:
        """Have no further effect, since the device's input was cancelled."""
        self._fixed_bindings, self.is_rebounding = None, False
        self._pending_work.timers.pop(self, None)

    def get_position(self) -> Pair:
        """Return the device's current position after the response."""
        self._raw_position = self._usage.device.positions.get(self._channel, CENTRE)
        return self._analog_channel.apply_response(*self._raw_position)

    def evaluate_position(self, position: Pair, release_kind: EdgeKind) -> None:
        """Evaluate the new raw ``position``. Any release has the kind ``release_kind``."""
        analog_channel, usage = self._analog_channel, self._usage
        sample, now = usage.sample, self._clock.now
        if not sample.is_dirty:
            sample.mark_dirty()
        x, y = position
        x, y = analog_channel.apply_response(x, y)
        if analog_channel.detect_rebound(x, y, now) is not self.is_rebounding:
            self._set_rebounding(not self.is_rebounding)
        if sample.active_source is usage.device and (x != 0.0 or y != 0.0):
            analog_channel.anchor = None
            usage.device.last_use_time = now
        else:
            self._track_use(position, is_at_rest=x == 0.0 and y == 0.0)
        self._raw_position = position
        bindings = self._fixed_bindings
        if bindings is None:
            bindings = self._select_bindings(x, y, release_kind)
        crossed_bindings: BindingGroup = ()
        for binding in bindings:
            level, vector = binding.read_position(x, y)
            if self.is_rebounding and not binding.is_digital and binding.rests_at_centre:
                level = 0.0  # it has passed the centre, though perhaps between two reports
            if (
                level < binding.release_level
                if binding.is_actuated
                else level >= binding.press_level
            ):
                if binding.is_actuated or not (self.is_rebounding and binding.rests_at_centre):
                    binding.is_actuated = not binding.is_actuated
                    crossed_bindings += (binding,)
                elif binding.is_digital:
                    vector = None
            sample.set_contribution(binding, vector)
        if crossed_bindings:
            self._add_edges(crossed_bindings, release_kind)

    def _set_rebounding(self, is_rebounding: bool) -> None:
        self.is_rebounding, pending_work = is_rebounding, self._pending_work
        if is_rebounding:
            pending_work.timers[self], pending_work.is_due = self._expire_rebound, True
        else:
            del pending_work.timers[self]

    def _expire_rebound(self) -> None:
        if self.is_rebounding and not self._analog_channel.can_rebound(self._clock.now):
            self.evaluate_position(self._raw_position, RELEASE)

    def _track_use(self, position: Pair, is_at_rest: bool) -> None:
        """Follow a move of a device that is not the slot's active one, or a return to rest."""
        analog_channel, now = self._analog_channel, self._clock.now
        if is_at_rest and not self.is_raw_axis:
            if analog_channel.anchor is not CENTRE:  # a deliberate use ends
                analog_channel.anchor, self._usage.device.last_use_time = CENTRE, now
        elif not self.is_rebounding and analog_channel.track_travel(self._raw_position, position):
            analog_channel.anchor = None
            self._usage.mark_used(now)

    def _add_edges(self, crossed_bindings: BindingGroup, release_kind: EdgeKind) -> None:
        """Add presses first, so that an action on two directions rolls over with no gap."""
        usage = self._usage
        for binding in crossed_bindings:
            if binding.is_actuated:
                usage.mark_used(self._clock.now)
                usage.sample.set_pressed(binding, PRESS, usage.device.active_device)
        for binding in crossed_bindings:
            if not binding.is_actuated:
                usage.sample.set_pressed(binding, release_kind, usage.device.active_device)

    def _update_modifiers(self, x: float, y: float) -> None:
        """Record which of the channel's directions are down, as a chord's modifiers."""
        actuated_codes = self._usage.actuated_codes
        threshold = TRIGGER_THRESHOLD if self._info.is_one_sided else STICK_THRESHOLD
        for code in () if self.is_raw_axis else self._info.codes:
            level = get_direction_level(x, y, get_code_direction(code), code in actuated_codes)
            if level >= threshold and not self.is_rebounding:
                actuated_codes.add(code)
            elif level < threshold * RELEASE_RATIO:
                actuated_codes.discard(code)

    def _select_bindings(self, x: float, y: float, release_kind: EdgeKind) -> BindingGroup:
        usage, channel, resolver = self._usage, self._channel, self._resolver
        # A trigger is followed even with no chord bound, since one can be pushed in mid-pull.
        is_modifier = resolver.has_analog_modifiers or self._info.is_one_sided
        bindings = None if channel in usage.channel_claims else usage.table[channel].fixed_bindings
        if bindings is None or is_modifier:
            self._update_modifiers(x, y)
            resolver.end_chords(release_kind)
        if bindings is None:
            return self._resolve_claim(x, y, release_kind)
        bindings = usage.active_bindings.setdefault(channel, bindings)
        self._fixed_bindings = None if is_modifier else bindings
        return bindings

    def _resolve_claim(self, x: float, y: float, release_kind: EdgeKind) -> BindingGroup:
        """Return the bindings for this move, on a channel that chords or handlers can claim.

        A chord or handler claims the channel until the control returns to rest. While any of the
        previous bindings is actuated, no other chord can claim it.
        """
        usage, channel, resolver = self._usage, self._channel, self._resolver
        previous_bindings = usage.active_bindings.get(channel, ())
        previous_claim = usage.channel_claims.get(channel)
        is_claim_kept = self._is_claim_kept(previous_claim, x, y)
        is_decided = previous_claim is not None or any(b.is_actuated for b in previous_bindings)

        def is_satisfied(chord: CompiledBinding) -> bool:
            if is_decided:
                return is_claim_kept and chord in previous_bindings
            return chord.is_deflected(x, y) and resolver.is_satisfied(chord)

        bindings, claim = resolver.resolve_channel(
            usage, channel, Phase.CHANGED, Vec2(x, y), is_satisfied
        )
        if is_claim_kept:
            bindings = tuple(binding for binding in bindings if binding in previous_bindings)
        elif claim is not None and (x or y):
            usage.channel_claims[channel] = claim
        else:
            usage.channel_claims.pop(channel, None)
        usage.active_bindings[channel] = bindings
        for binding in previous_bindings:
            if binding not in bindings:
                level, _ = binding.read_position(x, y)
                usage.release_binding(
                    binding, release_kind if level < binding.release_level else CANCEL
                )
        return bindings

    def _is_claim_kept(self, claim: BindingGroup | None, x: float, y: float) -> bool:
        if claim:
            return any(chord.is_deflected(x, y) for chord in claim)
        return claim is not None and bool(x or y) and not self.is_raw_axis
