"""For each channel of one device: the bindings and handlers that can receive it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from ecs_input.controls.control_info import get_channel_info
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.source import have_same_modifiers
from ecs_input.routing.compiled_binding import BindingEnvironment, CompiledBinding, compile_binding
from ecs_input.routing.context_stack import (
    ContextLayer,
    ReachableLayer,
    StackEntry,
    list_reachable_layers,
)
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.handler import ExclusiveHandler, Handler

type BindingGroup = tuple[CompiledBinding, ...]


class Selection(NamedTuple):
    """The outcome of one use of a channel."""

    #: The bindings that receive it.
    bindings: BindingGroup
    #: The chords that claimed it; empty if a handler did; None if nothing did.
    claim: BindingGroup | None


class _LayerBindings(NamedTuple):
    plain: BindingGroup
    #: The longest comes first.
    chords: BindingGroup
    is_consuming: bool


class ChannelBindings:
    """The receivers of one channel, from the top of the stack down."""

    def __init__(
        self, receivers: list[_LayerBindings | Handler], family: ControllerType | None
    ) -> None:
        self._receivers, self._family = receivers, family
        layers = [each for each in receivers if isinstance(each, _LayerBindings)]
        self.handlers = [each for each in receivers if not isinstance(each, _LayerBindings)]
        self.reachable_bindings = [each for layer in layers for each in layer.plain + layer.chords]
        #: The bindings that receive every use, or None if a chord or handler can claim one.
        self.fixed_bindings: BindingGroup | None = None
        if not self.handlers and not any(layer.chords for layer in layers):
            self.fixed_bindings = tuple(binding for layer in layers for binding in layer.plain)

    def select_bindings(
        self,
        is_satisfied: Callable[[CompiledBinding], bool],
        is_consumed_by: Callable[[Handler], bool] | None = None,
    ) -> Selection:
        """Pass one use of the channel down the stack. With no ``is_consumed_by``, skip handlers."""
        bindings: BindingGroup = ()
        claim: BindingGroup | None = None
        for receiver in self._receivers:
            if not isinstance(receiver, _LayerBindings):
                if is_consumed_by is not None and is_consumed_by(receiver):
                    return Selection(bindings, claim or ())
            elif satisfied_chords := list(filter(is_satisfied, receiver.chords)):
                longest = satisfied_chords[0].source
                winners = tuple(
                    chord
                    for chord in satisfied_chords
                    if have_same_modifiers(longest, chord.source, self._family)
                )
                bindings, claim = bindings + winners, (claim or ()) + winners
                if receiver.is_consuming:
                    break
            else:
                bindings += receiver.plain
        return Selection(bindings, claim)


class BindingTable(dict[int, ChannelBindings]):
    """A stack compiled for one device. Each channel compiles on first use, so a push is cheap."""

    def __init__(
        self, entries: Sequence[StackEntry], device: DeviceState, environment: BindingEnvironment
    ) -> None:
        self._entries, self._device, self._environment = entries, device, environment
        #: All that it is compiled from. A table with an equal key can take its place.
        self.key = (entries, device.family, device.match_names, environment)

    @property
    def is_reusable(self) -> bool:
        """False with a handler, which must not be kept alive once it is removed."""
        return all(isinstance(entry, ContextLayer) for entry in self._entries)

    def reset_bindings(self) -> None:
        """Return to the state of a new table, but keep the channels that are still valid."""
        for channel in self._device.character_codes:
            self.pop(channel, None)
        for channel_bindings in self.values():
            for binding in channel_bindings.reachable_bindings:
                binding.is_actuated = False

    @cached_property
    def layers(self) -> list[ReachableLayer]:
        device = self._device
        return list_reachable_layers(
            self._entries, device.family, device.match_names, device.is_on_screen
        )

    def __missing__(self, channel: int) -> ChannelBindings:
        channel_codes = frozenset(get_channel_info(channel).codes)
        receivers: list[_LayerBindings | Handler] = []
        character_codes = self._device.character_codes.get(channel, ())
        for depth, layer in enumerate(self.layers):
            entry = layer.entry
            # A key and the character that it types are one press.
            press_codes = (channel, *character_codes) if character_codes else ()
            if isinstance(entry, ContextLayer):
                bindings = self._compile_layer(layer, depth, channel, channel_codes)
                for code in character_codes:
                    bindings += self._compile_layer(layer, depth, code, frozenset((code,)))
                bindings = [
                    binding
                    for binding in bindings
                    if not any(layer.hides_all(binding.action_id, [code]) for code in press_codes)
                ]
                for binding in bindings:
                    binding.channel = channel
                plain = tuple(each for each in bindings if not each.source.modifiers)
                chords = [each for each in bindings if each.source.modifiers]
                if character_codes and len(chords) > 1:  # they come from several channels
                    rows = [(each.action_id, each.source) for each in entry.frozen_map.bindings]
                    chords.sort(key=lambda chord: rows.index((chord.action_id, chord.source)))
                chords.sort(key=lambda chord: -len(chord.source.modifiers))
                receivers.append(_LayerBindings(plain, tuple(chords), entry.is_consuming))
            elif (
                (hidden := layer.hidden_codes) is not None
                and not channel_codes <= hidden
                and hidden.isdisjoint(press_codes)
            ):
                codes = entry._hidden_codes if isinstance(entry, ExclusiveHandler) else None
                if codes is None or channel in codes:
                    receivers.append(entry)
        self[channel] = channel_bindings = ChannelBindings(receivers, self._device.family)
        return channel_bindings

    def _compile_layer(
        self, layer: ReachableLayer, depth: int, channel: int, channel_codes: frozenset[int]
    ) -> list[CompiledBinding]:
        bindings = layer.device_bindings.bindings_by_channel if layer.device_bindings else {}
        return [
            compile_binding(binding._replace(codes=codes), depth, self._environment)
            for binding in bindings.get(channel, ())
            if not channel_codes.isdisjoint(codes := layer.get_visible_codes(binding))
        ]
