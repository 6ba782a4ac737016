"""A source: one control, with the refinements of one binding."""

from collections.abc import Iterable
from itertools import combinations
from math import inf
from typing import Final, cast

from attrs import field, frozen
from attrs.converters import optional

from ecs_input.controls.analog import STICK_THRESHOLD, TRIGGER_THRESHOLD, validate_dead_zone
from ecs_input.controls.character import Character
from ecs_input.controls.control_info import (
    CONTROL_TYPES,
    Control,
    ControlInfo,
    DeviceType,
    ValueType,
    controls_overlap,
    find_overlap,
    get_control_info,
)
from ecs_input.controls.gamepad import ControllerType, PadButton, Stick, Trigger
from ecs_input.controls.keys import find_key_for_keycode
from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.motion import PadGyro, PadTouchpad
from ecs_input.controls.validation import format_value, validate_number, validate_type
from ecs_input.controls.value_modifiers import ValueModifier
from ecs_input.controls.vec2 import validate_pair

type SourceLike = Source | Control

UNSCALED: Final = (1.0, 1.0)


class Dir(LibraryEnum):
    """The direction in which a source pushes an action's vector. Up is −y."""

    UP = (0.0, -1.0)
    DOWN = (0.0, 1.0)
    LEFT = (-1.0, 0.0)
    RIGHT = (1.0, 0.0)


def validate_control(value: object) -> Control:
    if isinstance(value, CONTROL_TYPES):
        return cast("Control", value)
    if isinstance(value, int) and not isinstance(value, bool):
        if (key := find_key_for_keycode(value)) is not None:
            raise TypeError(f"{value} is a pygame keycode; bind {key!r} instead")
        raise TypeError(f"{value} is a bare number; bind a Key, MouseButton or PadButton instead")
    if isinstance(value, list | tuple | set):
        raise TypeError(f"{value!r} is several controls; pass them one by one, with no brackets")
    if isinstance(value, Stick):
        raise TypeError(f"{value!r} is for raw reads; bind PadStick.{value.name} instead")
    if isinstance(value, Trigger):
        raise TypeError(f"{value!r} is for raw reads; bind PadAxis.TRIGGER_{value.name[0]} instead")
    if hasattr(value, "handle_edge"):
        raise TypeError(
            f"{type(value).__name__} is a gesture, which goes in no map; "
            "pass it as install(actions, gestures={derived_action: gesture})"
        )
    raise TypeError(f"{value!r} is not a control; use one such as Key.SPACE or PadButton.START")


def validate_threshold(threshold: float) -> float:
    return validate_number("threshold", threshold, 0, 1, excludes_minimum=True)


def validate_exponent(exponent: float) -> float:
    return validate_number("curve", exponent, 0, inf, excludes_minimum=True)


def validate_rate(units_per_second: float) -> float:
    return validate_number("units_per_second", units_per_second, 0, 1e9, excludes_minimum=True)


def _validate_chord_modifiers(controls: Iterable[Control]) -> tuple[Control, ...]:
    modifiers = tuple(map(validate_control, controls))
    for control in modifiers:
        info = get_control_info(control)
        if info.value_type is ValueType.BUTTON and info.is_momentary:
            raise ValueError(f"{control!r} is never held, so it can only come last in a chord")
        if isinstance(control, Character):
            raise ValueError(f"{control!r} can only come last in a chord; use a Key as a modifier")
        if info.value_type is not ValueType.BUTTON and not isinstance(control, PadButton):
            raise ValueError(
                f"{control!r} is analog, so it cannot be a chord's modifier; "
                "use a key or button, such as PadButton.TRIGGER_L"
            )
    return modifiers


def _validate_scale(scale: tuple[float, float]) -> tuple[float, float]:
    x, y = validate_pair("scale", scale)
    return validate_number("scale", x), validate_number("scale", y)


def _validate_range(ends: tuple[float, float]) -> tuple[float, float]:
    low, high = validate_pair("range", ends)
    if low == high:
        raise ValueError(f"a range needs two different ends, but both are {low}")
    return validate_number("low", low, -1, 1), validate_number("high", high, -1, 1)


def _validate_value_modifiers(modifiers: Iterable[ValueModifier]) -> tuple[ValueModifier, ...]:
    for modifier in (modifiers := tuple(modifiers)):
        if isinstance(modifier, type) or not callable(getattr(modifier, "modify_value", None)):
            raise TypeError(
                "modifier must be an object with a modify_value(value) method, "
                f"got {format_value(modifier)}"
            )
    return modifiers


@frozen(eq=False, repr=False)
class Source:
    """A control and its refinements. With no refinement, it equals the bare control.

    Make one with the refinement functions, in any order.

    Args:
        control: The key, button or axis.
        modifiers: The controls that must be held first; see ``chord``.
        family: See ``on_pad``.
        component: See ``as_component``.
        threshold: See ``with_threshold``.
        scale: The factors on x and y; see ``scaled``.
        range: The low and high end; see ``ranged``.
        dead_zone: See ``with_dead_zone``.
        curve: See ``curved``.
        carried: See ``carried``.
        value_modifiers: See ``with_modifier``.
        rate: See ``with_rate``.

    Raises:
        ValueError: A value is out of range, or a refinement does not suit the control.
    """

    control: Control = field(converter=validate_control)
    modifiers: tuple[Control, ...] = field(default=(), converter=_validate_chord_modifiers)
    family: ControllerType | None = None
    component: Dir | None = None
    threshold: float | None = field(default=None, converter=optional(validate_threshold))
    scale: tuple[float, float] = field(default=UNSCALED, converter=_validate_scale)
    range: tuple[float, float] | None = field(default=None, converter=optional(_validate_range))
    dead_zone: float | None = field(default=None, converter=optional(validate_dead_zone))
    curve: float | None = field(default=None, converter=optional(validate_exponent))
    carried: bool = False
    value_modifiers: tuple[ValueModifier, ...] = field(
        default=(), converter=_validate_value_modifiers
    )
    rate: float | None = field(default=None, converter=optional(validate_rate))
    #: What hashing compares. It omits ``value_modifiers``, which need not be hashable.
    _key: object = field(init=False)

    def __attrs_post_init__(self) -> None:
        self._validate_refinements()
        for earlier, later in combinations((*self.modifiers, self.control), 2):
            if controls_overlap(later, earlier):
                raise ValueError(f"{later!r} repeats {earlier!r} in a chord; name each member once")
        options = (
            self.family,
            self.component,
            self.threshold,
            self.range,
            self.dead_zone,
            self.curve,
            self.rate,
        )
        is_refined = (
            self.modifiers
            or self.carried
            or self.value_modifiers
            or self.scale != UNSCALED
            or options.count(None) < len(options)
        )
        key = (self.control, frozenset(self.modifiers), self.scale, self.carried, options)
        object.__setattr__(self, "_key", key if is_refined else self.control)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Source):
            return self._key == other._key and self.value_modifiers == other.value_modifiers
        return self._key == other

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        text = ", ".join(map(repr, (*self.modifiers, self.control)))
        text = f"chord({text})" if self.modifiers else text
        for name, arguments in (
            ("as_component", self.component and (self.component,)),
            ("with_threshold", (self.threshold,) if self.threshold else None),
            ("scaled", self.scale != UNSCALED and self.scale),
            ("ranged", self.range),
            ("with_dead_zone", self.dead_zone is not None and (self.dead_zone,)),
            ("curved", (self.curve,) if self.curve else None),
            ("with_rate", (self.rate,) if self.rate else None),
            *(("with_modifier", (modifier,)) for modifier in self.value_modifiers),
        ):
            if arguments:
                text = f"{name}({text}, {', '.join(map(repr, arguments))})"
        text = f"on_pad({self.family!r}, {text})" if self.family else text
        return f"carried({text})" if self.carried else text

    @property
    def _info(self) -> ControlInfo:
        """The properties of ``control``."""
        return get_control_info(self.control)

    @property
    def _press_threshold(self) -> float:
        """The threshold in force: ``threshold``, or the default for this kind of control."""
        is_one_sided = self.range or self._info.is_one_sided
        return self.threshold or (TRIGGER_THRESHOLD if is_one_sided else STICK_THRESHOLD)

    def _validate_refinements(self) -> None:
        info = self._info
        is_axis = info.value_type is ValueType.AXIS and not isinstance(self.control, PadButton)
        if self.family is not None:
            validate_type("family", self.family, ControllerType)
            requirement = "on_pad needs a PadButton, PadStick, PadAxis or sensor"
            self._require_control(info.device_type is DeviceType.GAMEPAD, requirement)
        if self.component is not None:
            validate_type("component", self.component, Dir)
            requirement = "as_component needs a button or a single axis"
            self._require_control(not info.has_two_axes, requirement)
        if self.threshold is not None:
            self._require_control(info.is_analog, "with_threshold needs a trigger, stick or axis")
        if self.range is not None:
            self._require_control(is_axis, "ranged needs a PadAxis or JoyAxis")
        if self.dead_zone is not None:
            requirement = "with_dead_zone needs a JoyAxis (set a pad's in AnalogResponse)"
            self._require_control(is_axis and info.device_type is DeviceType.JOYSTICK, requirement)
        if self.curve is not None:
            self._require_control(info.is_analog, "curved needs a trigger, stick or axis")
        if self.rate is not None:
            self._require_control(not info.is_relative, "with_rate needs a control that is held")

    def _require_control(self, is_suitable: bool, requirement: str) -> None:
        if not is_suitable:
            raise ValueError(f"{requirement}, got {self.control!r}")


def convert_to_source(value: SourceLike) -> Source:
    return value if isinstance(value, Source) else Source(value)


def have_same_modifiers(first: Source, second: Source, family: ControllerType | None) -> bool:
    """Return whether the same held controls can be exactly the chord modifiers of both sources."""
    return len(first.modifiers) == len(second.modifiers) and all(
        find_overlap(modifier, second.modifiers, family) for modifier in first.modifiers
    )


def is_available_on(source: Source, family: ControllerType | None) -> bool:
    """Return whether a pad of ``family`` can have the control, which some lack."""
    if isinstance(source.control, PadGyro | PadTouchpad):
        has_touchpad = family is not ControllerType.NINTENDO or source.control is PadGyro.AIM
        return has_touchpad and family not in (ControllerType.XBOX, ControllerType.UNKNOWN)
    return family is ControllerType.UNKNOWN or source._info.device_type is not DeviceType.JOYSTICK
