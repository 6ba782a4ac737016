"""Queries of routing, for prompts, the menu, the overlay and ``explain``."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, Final, NamedTuple

from ecs_input.controls.actions import ActionId
from ecs_input.controls.character import Character
from ecs_input.controls.control_info import (
    Control,
    DeviceType,
    get_code_channel,
    get_code_direction,
    get_codes,
)
from ecs_input.controls.gamepad import ActiveDevice, ControllerType
from ecs_input.controls.motion import PadGyro
from ecs_input.controls.source import Source, is_available_on
from ecs_input.mapping.frozen_map import Binding, ResolvedBinding, group_sources
from ecs_input.routing.context_stack import (
    ContextLayer,
    StackEntry,
    is_chord_blocked,
    iterate_live_bindings,
    list_frozen_maps,
)
from ecs_input.routing.device_evaluator import DeviceEvaluator
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.handler import ExclusiveHandler
from ecs_input.routing.input_router import InputRouter

#: An axis that is deflected by less than this is not in use.
_MIN_DEFLECTION: Final = 0.02


class BindingStatus(Enum):
    """Why a binding gives no press. The comments say what ``Diagnosis.detail`` then is."""

    ON_OTHER_SLOT = auto()  # the device's slots
    FOR_OTHER_FAMILY = auto()
    HIDDEN = auto()  # a description of what hides it
    MODIFIER_HIDDEN = auto()
    NO_SENSOR_DATA = auto()
    UNUSED = auto()
    CLAIMED_BY_CHORD = auto()  # the chord's ``Binding``
    CONSUMED = auto()
    NEEDS_MODIFIERS = auto()
    REBOUNDING = auto()
    UNDER_THRESHOLD = auto()  # how far it is pushed
    RELEASED_BY_HOLD_MODE = auto()
    PRESSED_SINCE_TICK = auto()
    NEEDS_FRESH_PRESS = auto()


class Diagnosis(NamedTuple):
    """The status of one binding on one device."""

    source: Source
    family: ControllerType | None
    is_in_use: bool
    is_reachable: bool
    status: BindingStatus
    detail: Any = None


type _Finding = tuple[BindingStatus, Any]


class RoutingDiagnostics:
    def __init__(self, router: InputRouter) -> None:
        self._router, self._cached_revision = router, router.revision
        #: By slot and family.
        self._live_sources: dict[object, dict[ActionId, list[Source]]] = {}

    @property
    def revision(self) -> int:
        """A number that changes with the bindings, the routing and the keyboard's layout."""
        return self._router.revision

    def is_focus_blocking(self, sources: list[Source]) -> bool:
        """Return whether lack of focus keeps all of ``sources`` from being read."""
        router = self._router
        reads_pad = router.reads_gamepads and any(source._info.is_on_pad for source in sources)
        return not router.has_focus and not reads_pad

    def get_glyph_family(self, slot: int) -> ControllerType | None:
        return self._router.get_slot(slot).settings.glyph_family

    def get_on_screen_codes(self, slot: int) -> frozenset[int]:
        """Return the codes of the buttons and sticks that ``slot`` has on the touch screen."""
        devices = (each.device for each in self._router.get_slot(slot).device_evaluators)
        return frozenset().union(*(device.available_codes or () for device in devices))

    def get_pad_name(self, slot: int, family: ControllerType | None) -> str:
        """Return the name of the slot's last used pad of ``family``, or "" if it has none."""
        evaluator = self._router.get_slot(slot)
        devices = [e.device for e in evaluator.device_evaluators if e.device.family is family]
        devices.sort(key=lambda device: device is not evaluator.sample.active_source)
        return devices[0].name if devices else ""

    def has_named_device(self, source: Source, slot: int) -> bool:
        """Return False if ``source`` is for a model of joystick that ``slot`` does not have."""
        evaluators = self._router.get_slot(slot).device_evaluators
        return any(each.device.matches_control(source.control) for each in evaluators)

    def list_devices(self, slot: int) -> list[ActiveDevice]:
        return [each.device.active_device for each in self._router.get_slot(slot).device_evaluators]

    def list_bindings(self) -> list[Binding]:
        """Return every binding on any slot's stack."""
        evaluators = self._router.slot_evaluators
        frozen_maps = dict.fromkeys(
            m for each in evaluators for m in list_frozen_maps(each.entries)
        )
        return [binding for frozen_map in frozen_maps for binding in frozen_map.bindings]

    def list_action_ids(self) -> list[ActionId]:
        """Return the actions that any slot's stack binds, and those that gestures derive."""
        graph = self._router.slot_evaluators[0].sample.tick_state.graph
        return [
            *(each.action_id for each in self.list_bindings()),
            *(graph.gestures if graph else ()),
        ]

    def list_edited_layers(self, action_id: ActionId, slot: int) -> list[ContextLayer]:
        """Return the layers whose map has had the action's rows edited since it was handed over."""
        return [
            entry
            for entry in self._router.get_slot(slot).entries
            if isinstance(entry, ContextLayer)
            for frozen_map in filter(None, (entry.frozen_map, entry.default_map))
            if (current := frozen_map.get_current_version()) is not frozen_map
            and current.sources_by_action.get(action_id)
            != frozen_map.sources_by_action.get(action_id)
        ]

    def list_sources(self, action_id: ActionId, slot: int) -> list[Source]:
        """Return the action's sources on the stack of ``slot``, hidden or not."""
        return [source for _, source in self._iterate_sources(action_id, slot)]

    def list_live_sources(
        self,
        action_id: ActionId,
        slot: int,
        family: ControllerType | None,
        is_on_screen: bool = False,
    ) -> list[Source]:
        """Return the action's sources that a device of ``family`` can drive, from the top down."""
        if self._cached_revision != self.revision:
            self._cached_revision, self._live_sources = self.revision, {}
        if (key := (slot, family, is_on_screen)) not in self._live_sources:
            bindings = iterate_live_bindings(
                self._router.get_slot(slot).entries, family, is_on_screen
            )
            self._live_sources[key] = group_sources(bindings)
        return list(self._live_sources[key].get(action_id, ()))

    def list_family_sources(
        self,
        action_id: ActionId,
        slot: int,
        family: ControllerType | None,
        is_on_screen: bool = False,
    ) -> list[Source]:
        """Return the action's sources for a device of ``family``, hidden or not."""
        return [
            source
            for layer, source in self._iterate_sources(action_id, slot, is_on_screen)
            if layer.get_map(is_on_screen).applies_to_family(action_id, source, family)
        ]

    def diagnose_action(self, action_id: ActionId, slot: int) -> list[Diagnosis]:
        """Return the status of the action's bindings, on each device that has the control."""
        self._router.recompile_bindings()
        return [
            self._diagnose_binding(Binding(action_id, source), layer, device, slot)
            for layer, source in self._iterate_sources(action_id, slot)
            for device in self._router.devices
            if _has_control(device, source)
        ]

    def _iterate_sources(
        self, action_id: ActionId, slot: int, is_on_screen: bool = False
    ) -> Iterator[tuple[ContextLayer, Source]]:
        for entry in reversed(self._router.get_slot(slot).entries):
            if isinstance(entry, ContextLayer):
                for source in entry.get_map(is_on_screen).sources_by_action.get(action_id, ()):
                    yield entry, source

    def _diagnose_binding(
        self, binding: Binding, layer: ContextLayer, device: DeviceState, slot: int
    ) -> Diagnosis:
        used_codes = _list_used_codes(binding.source.control, device)
        evaluators = {
            slot_evaluator.slot: evaluator
            for slot_evaluator in self._router.slot_evaluators
            for evaluator in slot_evaluator.device_evaluators
            if evaluator.device is device
        }
        finding: _Finding | None = (BindingStatus.ON_OTHER_SLOT, list(evaluators))
        if slot in evaluators:
            finding = _find_blocker(binding, layer, evaluators[slot], used_codes)
        is_reachable = finding is None
        if finding is None and used_codes:
            finding = _diagnose_use(binding, evaluators[slot], get_code_channel(used_codes[0]))
        elif finding is None and binding.source._info.is_relative:
            finding = _diagnose_motion(binding.source, evaluators[slot])
        status, detail = finding or (BindingStatus.UNUSED, None)
        return Diagnosis(
            binding.source, device.family, bool(used_codes), is_reachable, status, detail
        )


def _has_control(device: DeviceState, source: Source) -> bool:
    if device.family is None or not source._info.is_on_pad:
        is_finger = source._info.device_type is DeviceType.TOUCH
        return device.device_type is (DeviceType.MOUSE if is_finger else source._info.device_type)
    if device.available_codes is not None:
        return not device.available_codes.isdisjoint(get_codes(source.control, device.family))
    if source.control is PadGyro.AIM:
        return True
    is_in_use = _list_used_codes(source.control, device)
    is_available = is_available_on(source, device.family) or bool(is_in_use)
    return is_available and device.matches_control(source.control)


def _list_used_codes(control: Control, device: DeviceState) -> list[int]:
    if isinstance(control, Character):
        (code,) = get_codes(control)
        return [key for key in device.pressed_codes if code in device.character_codes.get(key, ())]
    return [
        code
        for code in get_codes(control, device.family)
        if code in device.pressed_codes
        or (
            (position := device.positions.get(get_code_channel(code)))
            and get_code_direction(code).dot(position) > _MIN_DEFLECTION
        )
    ]


def _find_blocker(
    binding: Binding, own_layer: ContextLayer, evaluator: DeviceEvaluator, used_codes: list[int]
) -> _Finding | None:
    """Return what keeps ``binding`` from working at all."""
    family, source = evaluator.device.family, binding.source
    if not own_layer.frozen_map.applies_to_family(binding.action_id, source, family):
        return BindingStatus.FOR_OTHER_FAMILY, None
    required_codes = set(used_codes or get_codes(source.control, family))
    for layer in evaluator.table.layers:
        if layer.entry is own_layer:
            resolved = ResolvedBinding(*binding, frozenset(required_codes))
            is_blocked = is_chord_blocked(resolved, layer, (), family)
            return (BindingStatus.MODIFIER_HIDDEN, None) if is_blocked else None
        if layer.create_lower_layer(own_layer, None).hides_all(binding.action_id, required_codes):
            return BindingStatus.HIDDEN, _describe_entry(layer.entry)
    return None


def _diagnose_use(binding: Binding, evaluator: DeviceEvaluator, channel: int) -> _Finding:
    """Return why a control that is in use, and not hidden, gives no press."""
    claim, active_bindings = evaluator.channel_claims.get(channel), evaluator.active_bindings
    matches = (b for b in active_bindings.get(channel, ()) if (b.action_id, b.source) == binding)
    if (compiled := next(matches, None)) is None:
        if claim:
            return BindingStatus.CLAIMED_BY_CHORD, Binding(claim[0].action_id, claim[0].source)
        if claim is not None or channel not in active_bindings:
            return BindingStatus.CONSUMED, None
        if binding.source.modifiers:
            return BindingStatus.NEEDS_MODIFIERS, None
    elif (axis := evaluator.axis_evaluators.get(channel)) and not compiled.is_actuated:
        if axis.is_rebounding and compiled.rests_at_centre:
            return BindingStatus.REBOUNDING, None
        level, _ = compiled.read_position(*axis.get_position())
        return BindingStatus.UNDER_THRESHOLD, level
    elif evaluator.sample.is_holder(compiled):
        if binding.action_id not in evaluator.sample.holders:
            return BindingStatus.RELEASED_BY_HOLD_MODE, None
        return BindingStatus.PRESSED_SINCE_TICK, None
    return BindingStatus.NEEDS_FRESH_PRESS, None


def _diagnose_motion(source: Source, evaluator: DeviceEvaluator) -> _Finding | None:
    if source.control is PadGyro.AIM and not evaluator.device.has_gyro:
        return BindingStatus.NO_SENSOR_DATA, None
    bindings = evaluator.table[source._info.channel].select_bindings(
        evaluator.resolver.is_satisfied
    )
    if source.modifiers and not any(each.source == source for each in bindings.bindings):
        return BindingStatus.NEEDS_MODIFIERS, None
    return None


def _describe_entry(entry: StackEntry) -> str:
    if isinstance(entry, ContextLayer) and entry.context:
        return f"the {'modal ' * entry.context.modal}context {entry.context.name!r}"
    return entry._description if isinstance(entry, ExclusiveHandler) else repr(entry)
