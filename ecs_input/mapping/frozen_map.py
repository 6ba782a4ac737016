"""An immutable map, resolved for each kind of device."""

from collections.abc import Callable, Iterable, Mapping
from typing import Final, NamedTuple
from weakref import WeakMethod

from attrs import frozen

from ecs_input.controls.actions import ActionId
from ecs_input.controls.character import Character
from ecs_input.controls.control_info import (
    DeviceType,
    get_code_channel,
    get_code_direction,
    get_codes,
    get_control_info,
    get_device_name,
)
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.motion import PadGyro, PadTouchpad, TouchAxis
from ecs_input.controls.source import Source


class Opposites(LibraryEnum):
    """What an action's vector does while opposite keys are held together.

    With ``UP_WINS``, up beats down, and left and right are neutral.
    """

    NEUTRAL = 0
    LAST_WINS = 1
    FIRST_WINS = 2
    UP_WINS = 3


@frozen
class OppositeRules:
    """An action's rule for each axis."""

    x_rule: Opposites = Opposites.NEUTRAL
    y_rule: Opposites = Opposites.NEUTRAL


NEUTRAL_RULES: Final = OppositeRules()


class Binding(NamedTuple):
    """One row of a map."""

    action_id: ActionId
    source: Source


class ResolvedBinding(NamedTuple):
    """A binding with the codes that it uses on one kind of device."""

    action_id: ActionId
    source: Source
    codes: frozenset[int]


def group_sources(bindings: Iterable[Binding | ResolvedBinding]) -> dict[ActionId, list[Source]]:
    sources_by_action: dict[ActionId, list[Source]] = {}
    for binding in bindings:
        sources_by_action.setdefault(binding.action_id, []).append(binding.source)
    return sources_by_action


class DeviceBindings:
    """The bindings of one map that apply to one kind of device."""

    def __init__(self, bindings: list[ResolvedBinding]) -> None:
        self.bindings = bindings
        self.bindings_by_channel: dict[int, list[ResolvedBinding]] = {}
        for binding in bindings:
            for channel in set(map(get_code_channel, binding.codes)):
                self.bindings_by_channel.setdefault(channel, []).append(binding)
        #: What a consuming context always hides. A chord hides its trigger only while satisfied.
        self.bound_codes = frozenset().union(
            *(binding.codes for binding in bindings if not binding.source.modifiers)
        )


class FrozenActionMap:
    """Being immutable, it resolves its bindings once however often it is pushed."""

    def __init__(
        self, bindings: Iterable[Binding], opposites: Mapping[ActionId, OppositeRules]
    ) -> None:
        self.bindings = bindings = tuple(bindings)
        self.opposites = dict(opposites)
        self.sources_by_action = group_sources(bindings)
        modifiers = {modifier for _, source in bindings for modifier in source.modifiers}
        self.characters = {
            s.control.character for _, s in bindings if isinstance(s.control, Character)
        }
        self.has_symbols = not all(each.isascii() and each.isalpha() for each in self.characters)
        self.motion_controls = frozenset(
            s.control
            for _, s in bindings
            if isinstance(s.control, PadGyro | PadTouchpad | TouchAxis)
        )
        self.has_chords = bool(modifiers)
        self.has_analog_chord_modifiers = any(get_control_info(m).is_analog for m in modifiers)
        self._family_overrides = {(action_id, source.family) for action_id, source in bindings}
        self._device_names = {get_device_name(source.control) for _, source in bindings}
        self._device_bindings: dict[object, DeviceBindings] = {}
        #: Returns the method that freezes the game's map, from when that is handed over.
        self.origin: WeakMethod[Callable[[], FrozenActionMap]] | None = None

    def get_current_version(self) -> FrozenActionMap:
        """Return the game's own map as it is now, or this one if that no longer exists."""
        freeze_map = self.origin and self.origin()
        return freeze_map() if freeze_map else self

    def resolve_device(
        self, family: ControllerType | None, device_names: frozenset[str] | None = None
    ) -> DeviceBindings:
        """Return the bindings for a pad of ``family``, or with None for the keyboard and mouse.

        ``device_names`` are those that the device matches. With None, bindings that are restricted
        to any model of joystick are included.
        """
        if device_names is not None:
            device_names &= self._device_names
        if (result := self._device_bindings.get((family, device_names))) is None:
            allowed_names = self._device_names if device_names is None else {None, *device_names}
            result = self._device_bindings[family, device_names] = DeviceBindings(
                [
                    ResolvedBinding(action_id, source, get_source_codes(source, family))
                    for action_id, source in self.bindings
                    if self.applies_to_family(action_id, source, family)
                    and get_device_name(source.control) in allowed_names
                ]
            )
        return result

    def applies_to_family(
        self, action_id: ActionId, source: Source, family: ControllerType | None
    ) -> bool:
        """Return whether a binding applies. An action's ``on_pad`` rows suppress its others."""
        info = source._info
        if family is None or info.device_type is not DeviceType.GAMEPAD:
            return info.is_on_pad == (family is not None)
        if source.family:
            return source.family is family
        return (action_id, family) not in self._family_overrides


def get_source_codes(source: Source, family: ControllerType | None) -> frozenset[int]:
    """Return the codes that ``source`` uses. A range can leave out half of an axis."""
    codes = get_codes(source.control, family)
    if not source.range or len(codes) == 1:
        return frozenset(codes)
    signs = {code: get_code_direction(code).dot(source._info.direction) for code in codes}
    return frozenset(code for code in codes if any(end * signs[code] > 0 for end in source.range))
