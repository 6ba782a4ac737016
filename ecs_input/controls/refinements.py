"""The functions that refine a source. Each returns a new one, and they combine in any order."""

from attrs import evolve

from ecs_input.controls.analog import validate_dead_zone
from ecs_input.controls.control_info import DeviceType
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.source import (
    UNSCALED,
    Dir,
    Source,
    SourceLike,
    convert_to_source,
    validate_exponent,
    validate_rate,
    validate_threshold,
)
from ecs_input.controls.validation import validate_number, validate_type
from ecs_input.controls.value_modifiers import ValueModifier


def on_pad(family: ControllerType, source: SourceLike) -> Source:
    """Return ``source`` for one ``family``, where it replaces the action's other pad rows."""
    return evolve(convert_to_source(source), family=validate_type("family", family, ControllerType))


def with_threshold(source: SourceLike, threshold: float) -> Source:
    """Return a source that presses at ``threshold``, and releases below 0.8 of it.

    Args:
        source: A trigger, stick or axis.
        threshold: A processed value above 0 and at most 1.
    """
    return evolve(convert_to_source(source), threshold=validate_threshold(threshold))


def as_component(source: SourceLike, direction: Dir) -> Source:
    """Return a source that pushes the action's vector in ``direction``, and not along x.

    Args:
        source: A button or a single axis.
        direction: The direction of a positive value.
    """
    return evolve(convert_to_source(source), component=validate_type("direction", direction, Dir))


def scaled(source: SourceLike, x: float, y: float | None = None) -> Source:
    """Return a source whose contribution to the vector is multiplied.

    Args:
        source: Any source.
        x: The factor on x. A negative one inverts.
        y: The factor on y; by default ``x``.
    """
    source = convert_to_source(source)
    x = validate_number("scale", x)
    y = x if y is None else validate_number("scale", y)
    old_x, old_y = source.scale
    return evolve(source, scale=(old_x * x, old_y * y))


def ranged(source: SourceLike, low: float, high: float) -> Source:
    """Return a source that reads part of an axis's travel as 0 to 1.

    A pedal that rests at −1 is ``ranged(axis, -1, 1)``; the negative half of an axis is
    ``ranged(axis, 0, -1)``.

    Args:
        source: A ``PadAxis`` or ``JoyAxis``.
        low: The position that reads as 0, from −1 to 1.
        high: The position that reads as 1, from −1 to 1.
    """
    return evolve(convert_to_source(source), range=(low, high))


def with_dead_zone(source: SourceLike, size: float) -> Source:
    """Return a source with its own dead zone, in place of ``AnalogResponse.joy_axis``'s.

    Args:
        source: A ``JoyAxis``.
        size: The fraction of full travel that reads as zero, from 0 to below 1.
    """
    return evolve(convert_to_source(source), dead_zone=validate_dead_zone(size))


def curved(source: SourceLike, exponent: float) -> Source:
    """Return a source whose value is raised to a power.

    Args:
        source: A trigger, stick or axis.
        exponent: A number above 0. Above 1 gives finer control near rest.
    """
    return evolve(convert_to_source(source), curve=validate_exponent(exponent))


def with_rate(source: SourceLike, units_per_second: float) -> Source:
    """Return a source that adds its value × rate × dt in each tick, as relative motion.

    Like the mouse's motion, it is not clamped and never presses.

    Args:
        source: A key, button, stick or axis.
        units_per_second: What a full push adds in a second, above 0.
    """
    return evolve(convert_to_source(source), rate=validate_rate(units_per_second))


def with_modifier(source: SourceLike, modifier: ValueModifier) -> Source:
    """Return a source whose contribution to the vector passes through ``modifier``.

    Modifiers run after the built-in refinements, in the order that they were added.

    Args:
        source: Any source.
        modifier: An object with a ``modify_value(value)`` method.
    """
    source = convert_to_source(source)
    return evolve(source, value_modifiers=(*source.value_modifiers, modifier))


def carried(source: SourceLike) -> Source:
    """Return a source that presses at once if its control is down when its row becomes live."""
    return evolve(convert_to_source(source), carried=True)


def chord(*members: SourceLike) -> Source:
    """Return a source for the last member, used while the others are down.

    Args:
        *members: Unrefined keys or buttons, followed by any source.
    """
    if len(members) < 2:
        raise ValueError("a chord needs two or more members, as in chord(Key.CTRL, Key.S)")
    *modifiers, trigger = map(convert_to_source, members)
    for modifier in modifiers:
        if modifier != modifier.control:
            raise ValueError(f"{modifier!r} is refined; refine the whole chord instead")
    return evolve(trigger, modifiers=(*(each.control for each in modifiers), *trigger.modifiers))


def inherit_refinements(new: Source, old: Source) -> Source:
    """Return ``new`` with each refinement of ``old`` that it lacks and that suits its control."""
    info = new._info
    is_raw_axis = info.is_analog and info.device_type is DeviceType.JOYSTICK
    return evolve(
        new,
        family=new.family or (old.family if info.device_type is DeviceType.GAMEPAD else None),
        component=new.component or (None if info.has_two_axes else old.component),
        threshold=new.threshold or (old.threshold if info.is_analog else None),
        curve=new.curve or (old.curve if info.is_analog else None),
        dead_zone=old.dead_zone if is_raw_axis and new.dead_zone is None else new.dead_zone,
        scale=old.scale if new.scale == UNSCALED else new.scale,
        rate=new.rate or (None if info.is_relative else old.rate),
        carried=new.carried or old.carried,
        value_modifiers=new.value_modifiers or old.value_modifiers,
    )
