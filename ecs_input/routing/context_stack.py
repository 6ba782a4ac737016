"""One slot's base map, the contexts and handlers above it, and what each hides from the rest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ecs_input.controls.actions import NO_IDS, ActionId
from ecs_input.controls.control_info import get_codes
from ecs_input.controls.gamepad import ControllerType
from ecs_input.mapping.context import Context
from ecs_input.mapping.frozen_map import (
    DeviceBindings,
    FrozenActionMap,
    OppositeRules,
    ResolvedBinding,
)
from ecs_input.routing.handler import ExclusiveHandler, Handler


class ContextLayer(NamedTuple):
    """A context's bindings as they were pushed, or with no context the base map."""

    frozen_map: FrozenActionMap
    context: Context | None = None
    #: The actions from whose lower rows it hides nothing.
    passthrough_ids: frozenset[ActionId] = NO_IDS
    #: The game's own rows, if ``frozen_map`` has a player's changes.
    default_map: FrozenActionMap | None = None

    def get_map(self, is_on_screen: bool) -> FrozenActionMap:
        """Return the rows for a device. On-screen controls are fixed, so they keep the game's."""
        return (is_on_screen and self.default_map) or self.frozen_map

    @property
    def is_consuming(self) -> bool:
        return self.context is None or self.context.consume or self.context.modal


type StackEntry = ContextLayer | Handler


class ReachableLayer(NamedTuple):
    """One entry of a stack as a device reaches it."""

    entry: StackEntry
    #: None for a handler.
    device_bindings: DeviceBindings | None
    #: The codes that higher entries hide from it; None if a modal one hides all.
    hidden_codes: frozenset[int] | None
    #: The same for each action that some higher entry lets pass.
    passthrough_codes: Mapping[ActionId, frozenset[int] | None]

    def get_hidden_codes(self, action_id: ActionId) -> frozenset[int] | None:
        return self.passthrough_codes.get(action_id, self.hidden_codes)

    def hides_all(self, action_id: ActionId, codes: Iterable[int]) -> bool:
        """Return whether none of ``codes`` reaches the action's rows in this layer."""
        hidden_codes = self.get_hidden_codes(action_id)
        return hidden_codes is None or hidden_codes.issuperset(codes)

    def get_visible_codes(self, binding: ResolvedBinding) -> frozenset[int]:
        """Return the codes through which ``binding`` can still be reached."""
        hidden_codes = self.get_hidden_codes(binding.action_id)
        # With half of its range hidden, a lever would read as pushed.
        if hidden_codes is None or (binding.source.range and binding.codes & hidden_codes):
            return frozenset()
        return binding.codes - hidden_codes

    def create_lower_layer(
        self, entry: StackEntry, bindings: DeviceBindings | None
    ) -> ReachableLayer:
        """Return the layer of ``entry``, which is just below this one."""
        passing_ids = self.entry.passthrough_ids if isinstance(self.entry, ContextLayer) else NO_IDS
        passthrough_codes = {
            action_id: self._add_own_codes(codes)
            for action_id, codes in self.passthrough_codes.items()
        } | {action_id: self.get_hidden_codes(action_id) for action_id in passing_ids}
        return ReachableLayer(
            entry, bindings, self._add_own_codes(self.hidden_codes), passthrough_codes
        )

    def _add_own_codes(self, hidden_codes: frozenset[int] | None) -> frozenset[int] | None:
        if hidden_codes is None or is_modal(self.entry):
            return None
        codes = self.entry._hidden_codes if isinstance(self.entry, ExclusiveHandler) else None
        if (
            self.device_bindings
            and isinstance(self.entry, ContextLayer)
            and self.entry.is_consuming
        ):
            codes = self.device_bindings.bound_codes
        return hidden_codes | codes if codes and hidden_codes else codes or hidden_codes


def is_modal(entry: StackEntry) -> bool:
    if isinstance(entry, ContextLayer):
        return entry.context is not None and entry.context.modal
    return isinstance(entry, ExclusiveHandler) and entry._hidden_codes is None


def list_frozen_maps(entries: Sequence[StackEntry]) -> list[FrozenActionMap]:
    return [entry.frozen_map for entry in entries if isinstance(entry, ContextLayer)]


def list_reachable_layers(
    entries: Sequence[StackEntry],
    family: ControllerType | None,
    device_names: frozenset[str] | None = None,
    is_on_screen: bool = False,
) -> list[ReachableLayer]:
    """Return the entries that a device can reach, from the top down."""
    layers: list[ReachableLayer] = []
    for entry in reversed(entries):
        bindings = None
        if isinstance(entry, ContextLayer):
            bindings = entry.get_map(is_on_screen).resolve_device(family, device_names)
        if not layers:
            layer = ReachableLayer(entry, bindings, frozenset(), {})
        else:
            layer = layers[-1].create_lower_layer(entry, bindings)
        if layer.hidden_codes is None and set(layer.passthrough_codes.values()) <= {None}:
            break
        layers.append(layer)
    return layers


def iterate_live_bindings(
    entries: Sequence[StackEntry], family: ControllerType | None, is_on_screen: bool = False
) -> Iterator[ResolvedBinding]:
    """Yield the bindings that a device can drive, from the top down, with their visible codes."""
    higher_chords: list[ResolvedBinding] = []
    for layer in list_reachable_layers(entries, family, None, is_on_screen):
        bindings = layer.device_bindings.bindings if layer.device_bindings else ()
        for binding in bindings:
            codes = layer.get_visible_codes(binding)
            if codes and not is_chord_blocked(binding, layer, higher_chords, family):
                yield binding._replace(codes=codes)
        if isinstance(layer.entry, ContextLayer) and layer.entry.is_consuming:
            higher_chords += [
                binding
                for binding in bindings
                if binding.source.modifiers
                and layer.get_hidden_codes(binding.action_id) is not None
            ]


def is_chord_blocked(
    binding: ResolvedBinding,
    layer: ReachableLayer,
    higher_chords: Sequence[ResolvedBinding],
    family: ControllerType | None,
) -> bool:
    """Return whether ``binding`` has a hidden modifier, or always loses to a higher chord."""
    modifier_codes = [set(get_codes(control, family)) for control in binding.source.modifiers]
    return any(layer.hides_all(binding.action_id, codes) for codes in modifier_codes) or any(
        binding.codes <= other.codes
        and all(
            any(codes <= set(get_codes(control, family)) for codes in modifier_codes)
            for control in other.source.modifiers
        )
        for other in higher_chords
    )


def merge_opposites(frozen_maps: Sequence[FrozenActionMap]) -> dict[ActionId, OppositeRules]:
    """Return each action's rule for opposite keys. The last map that has one decides."""
    return {action_id: rule for each in frozen_maps for action_id, rule in each.opposites.items()}
