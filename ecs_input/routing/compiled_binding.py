"""A binding, compiled for one channel of one device."""

from collections.abc import Mapping
from math import inf, sqrt
from typing import Final, NamedTuple

from ecs_input.controls.actions import ActionId
from ecs_input.controls.analog import RELEASE_RATIO, TriggerResponse, get_direction_level
from ecs_input.controls.control_info import DeviceType, ValueType, get_code_direction
from ecs_input.controls.source import UNSCALED, Source
from ecs_input.controls.value_modifiers import (
    CurveModifier,
    DeadZoneModifier,
    DirectionModifier,
    RangeModifier,
    ScaleModifier,
    ValueModifier,
)
from ecs_input.controls.vec2 import UNIT, Vec2, clamp, create_tuple, validate_pair
from ecs_input.mapping.frozen_map import ResolvedBinding
from ecs_input.mapping.player_settings import ActionSettings, get_scale
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.pending_work import PendingWork
from ecs_input.state.accumulator import (
    ActionAccumulator,
    ContributionTarget,
    Pair,
    RateTarget,
    ValueContributor,
)

type Reading = tuple[float, Pair | None]
"""How far a control is pushed, and the vector that its binding then adds."""

#: A full diagonal push can be this much short of length 1.
_ROUNDING_ERROR: Final = 1e-9
_AT_REST: Final[Reading] = (0.0, None)


class BindingEnvironment(NamedTuple):
    """What the bindings of one device on one slot are compiled with."""

    accumulator: ActionAccumulator
    joystick_response: TriggerResponse
    pending_work: PendingWork
    device: DeviceState
    action_settings: Mapping[ActionId, ActionSettings]
    hold_adapters: Mapping[ActionId, ContributionTarget]


class CompiledBinding(ValueContributor):
    """A button's binding, which adds ``vector`` while the button is down."""

    __slots__ = (
        "_pending_work",
        "channel",
        "codes",
        "depth",
        "device",
        "hold_adapter",
        "is_actuated",
        "press_level",
        "release_level",
        "source",
        "user_modifiers",
        "vector",
    )

    def __init__(
        self, binding: ResolvedBinding, depth: int, environment: BindingEnvironment
    ) -> None:
        #: The source, and its codes that no higher layer hides.
        self.source, self.codes = source, _ = binding.source, binding.codes
        is_digital = source._info.value_type is ValueType.BUTTON
        super().__init__(environment.accumulator, binding.action_id, is_digital)
        #: The index of its layer, from the top of the stack.
        self.depth = depth
        #: The channel that it is compiled for. Its table sets it.
        self.channel = 0
        self.device, self._pending_work = environment.device, environment.pending_work
        self.hold_adapter = environment.hold_adapters.get(binding.action_id)
        rate = source.rate
        self.target = RateTarget(environment.accumulator, rate) if rate else self.hold_adapter
        #: The game's modifiers, and then the player's sensitivity and inversion.
        self.user_modifiers = source.value_modifiers
        settings = environment.action_settings.get(binding.action_id)
        if settings and (scale := get_scale(settings, source)) != UNSCALED:
            self.user_modifiers += (ScaleModifier(*scale),)
        self.vector = _apply_modifiers(_list_output_modifiers(source), *UNIT)
        self.press_level = source._press_threshold - _ROUNDING_ERROR
        self.release_level = source._press_threshold * RELEASE_RATIO - _ROUNDING_ERROR
        #: Whether it is past its threshold. It can be so with no press, until it gets a fresh one.
        self.is_actuated = False

    @property
    def rests_at_centre(self) -> bool:
        """False for a lever or pedal, which no spring returns to the centre."""
        return not self.source.range or not self.source.range[0]

    def read_position(self, x: float, y: float) -> Reading:
        """Return the reading at the channel's processed position (``x``, ``y``)."""
        return self.create_reading(1.0, self.vector)

    def is_deflected(self, x: float, y: float) -> bool:
        _, vector = self.read_position(x, y)
        return vector is not None

    def is_equivalent(self, other: CompiledBinding) -> bool:
        """Return whether both are the same binding, reached through the same codes."""
        is_same_action = self.action_id == other.action_id
        return is_same_action and self.codes == other.codes and self.source == other.source

    def shares_input(self, other: CompiledBinding) -> bool:
        """Return whether one use of their channel reaches both, as a key and its character do."""
        return not self.source._info.is_analog or not self.codes.isdisjoint(other.codes)

    def create_reading(self, level: float, vector: Pair) -> Reading:
        """Apply the game's modifiers. If one returns zero or raises, the control is at rest."""
        for modifier in self.user_modifiers if any(vector) else ():
            try:
                result = modifier.modify_value(create_tuple(Vec2, vector))
                vector = validate_pair("the result of modify_value", result)
            except Exception as error:
                note = f"raised by the modifier {type(modifier).__name__} for {self.action_id!r}"
                self._pending_work.defer_error(error, note)
                return _AT_REST
            if not any(vector):
                return _AT_REST
        return level, vector


class DirectionBinding(CompiledBinding):
    """One direction of a stick, which acts as a button."""

    __slots__ = ("_direction",)

    def __init__(
        self, binding: ResolvedBinding, depth: int, environment: BindingEnvironment
    ) -> None:
        super().__init__(binding, depth, environment)
        self._direction = self.source._info.direction

    def read_position(self, x: float, y: float) -> Reading:
        level = get_direction_level(x, y, self._direction, self.is_actuated)
        if self.source.curve:
            level **= self.source.curve
        if level < (self.release_level if self.is_actuated else self.press_level):
            return level, None
        return self.create_reading(level, self.vector)


class AnalogBinding(CompiledBinding):
    """A whole stick, an axis, or the mouse's motion."""

    __slots__ = ("_bounds", "_has_two_axes", "_output_modifiers", "_response_modifiers")

    def __init__(
        self, binding: ResolvedBinding, depth: int, environment: BindingEnvironment
    ) -> None:
        super().__init__(binding, depth, environment)
        directions = set(map(get_code_direction, self.codes))
        bounds = [
            limit if direction in directions else 0.0
            for limit, direction in ((-inf, (-1, 0)), (inf, (1, 0)), (-inf, (0, -1)), (inf, (0, 1)))
        ]
        #: The limits on x and y that exclude the hidden or unbound halves, if there are any.
        self._bounds = None if all(bounds) else bounds
        self._has_two_axes = self.source._info.has_two_axes
        self._response_modifiers = _list_response_modifiers(self.source, environment)
        self._output_modifiers = _list_output_modifiers(self.source)

    def read_position(self, x: float, y: float) -> Reading:
        if self._bounds is not None:
            left, right, top, bottom = self._bounds
            x, y = clamp(x, left, right), clamp(y, top, bottom)
            if not self._has_two_axes:
                x, y = x + y, 0.0  # the bounds leave only one of them
        if self._response_modifiers:
            x, y = _apply_modifiers(self._response_modifiers, x, y)
        level = sqrt(x * x + y * y)
        if level == 0.0:
            return _AT_REST
        if self._output_modifiers:
            x, y = _apply_modifiers(self._output_modifiers, x, y)
        return self.create_reading(level, (x, y)) if self.user_modifiers else (level, (x, y))


def compile_binding(
    binding: ResolvedBinding, depth: int, environment: BindingEnvironment
) -> CompiledBinding:
    """Return the compiled form of ``binding``, which has only its visible codes."""
    info = binding.source._info
    if info.is_momentary or (info.value_type is ValueType.BUTTON and not info.is_analog):
        return CompiledBinding(binding, depth, environment)
    if info.value_type is ValueType.BUTTON:
        return DirectionBinding(binding, depth, environment)
    return AnalogBinding(binding, depth, environment)


def _apply_modifiers(modifiers: tuple[ValueModifier, ...], x: float, y: float) -> Pair:
    value = create_tuple(Vec2, (x, y))
    for modifier in modifiers:
        value = modifier.modify_value(value)
    return value.x, value.y  # a plain tuple unpacks faster


def _list_response_modifiers(
    source: Source, environment: BindingEnvironment
) -> tuple[ValueModifier, ...]:
    """Return the refinements that decide how far the control counts as pushed."""
    modifiers: list[ValueModifier] = [RangeModifier(*source.range)] if source.range else []
    if source._info.device_type is DeviceType.JOYSTICK:
        # Only the binding knows where a raw axis rests, so it applies the dead zone.
        response = environment.joystick_response
        size = response.dead_zone if source.dead_zone is None else source.dead_zone
        limit = response.outer_limit
        modifiers.append(DeadZoneModifier(size, response.curve, limit if limit > size else 1.0))
    return (*modifiers, CurveModifier(source.curve)) if source.curve else tuple(modifiers)


def _list_output_modifiers(source: Source) -> tuple[ValueModifier, ...]:
    """Return the refinements that change only the vector."""
    modifiers: list[ValueModifier] = []
    if source.component:
        modifiers.append(DirectionModifier(*source.component.value))
    if source.scale != UNSCALED:
        modifiers.append(ScaleModifier(*source.scale))
    return tuple(modifiers)
