"""A pad's axes as small integers, wherever that loses nothing."""

from functools import cache
from math import sqrt
from struct import Struct
from typing import Any, Final

from ecs_input.controls.analog import DeadZone, StickResponse, apply_dead_zone
from ecs_input.controls.vec2 import create_tuple
from ecs_input.state.raw_state import NO_AXES, GamepadAxes

_AXIS_STEPS: Final = 32767
_DEAD_ZONE_STEPS: Final = 200
_DEFAULT_STICK_STEPS: Final = 30
_NUMBER_COUNT: Final = 12

#: The bytes of a pair. Unlike ``==``, they tell -0.0 from 0.0.
pack_pair: Final = Struct("dd").pack
_ZERO_PAIR: Final = pack_pair(0.0, 0.0)


def trim_zeros(numbers: list[Any]) -> list[Any]:
    while numbers and type(numbers[-1]) is int and not numbers[-1]:
        numbers.pop()
    return numbers


def pack_axes(axes: GamepadAxes) -> list[Any]:
    if axes is NO_AXES:
        return []
    raw_lx, raw_ly, raw_rx, raw_ry, raw_lt, raw_rt, lx, ly, rx, ry, lt, rt, dpad_x, dpad_y = axes
    return trim_zeros(
        [
            *map(_quantize_axis, axes[:6]),
            _find_dead_zone(raw_lx, raw_ly, lx, ly, True),
            _find_dead_zone(raw_rx, raw_ry, rx, ry, True),
            _find_dead_zone(raw_lt, 0.0, lt, 0.0, False),
            _find_dead_zone(raw_rt, 0.0, rt, 0.0, False),
            int(dpad_x),
            int(dpad_y),
        ]
    )


def unpack_axes(numbers: Any) -> GamepadAxes:
    """Return what ``pack_axes`` packed, unvalidated. Call it inside ``report_corruption``."""
    if not numbers:
        return NO_AXES
    numbers += (0,) * (_NUMBER_COUNT - len(numbers))
    raw = [value / _AXIS_STEPS if type(value) is int else value for value in numbers[:6]]
    raw_lx, raw_ly, raw_rx, raw_ry, raw_lt, raw_rt = raw
    left, right, left_trigger, right_trigger, dpad_x, dpad_y = numbers[6:]
    lx, ly = _get_stick_response(left).apply(raw_lx, raw_ly) if type(left) is int else left
    rx, ry = _get_stick_response(right).apply(raw_rx, raw_ry) if type(right) is int else right
    lt, rt = _unpack_trigger(raw_lt, left_trigger), _unpack_trigger(raw_rt, right_trigger)
    return create_tuple(GamepadAxes, (*raw, lx, ly, rx, ry, lt, rt, dpad_x + 0.0, dpad_y + 0.0))


@cache
def _get_stick_response(dead_zone_steps: int) -> StickResponse:
    return StickResponse(DeadZone(dead_zone_steps / _DEAD_ZONE_STEPS))


def _unpack_trigger(raw_value: float, dead_zone: Any) -> Any:
    if type(dead_zone) is not int:
        (value,) = dead_zone
        return value
    if not 0 <= dead_zone < _DEAD_ZONE_STEPS:
        raise ValueError("unknown dead zone")
    return apply_dead_zone(raw_value, dead_zone / _DEAD_ZONE_STEPS)


def _find_dead_zone(
    raw_x: float, raw_y: float, x: float, y: float, is_stick: bool
) -> int | tuple[float, ...]:
    """Return a dead zone that maps the raw position to exactly (``x``, ``y``), or that position."""
    expected = pack_pair(x, y)
    if expected == _ZERO_PAIR and raw_x == raw_y == 0.0:
        return 0
    raw_length, length = sqrt(raw_x * raw_x + raw_y * raw_y), sqrt(x * x + y * y)
    estimate = round((raw_length - length) / (1 - length) * _DEAD_ZONE_STEPS) if length < 1 else 0
    for steps in (estimate, estimate + 1, 0, _DEFAULT_STICK_STEPS):
        if 0 <= steps < _DEAD_ZONE_STEPS:
            if is_stick:
                position = _get_stick_response(steps).apply(raw_x, raw_y)
            else:
                position = _unpack_trigger(raw_x, steps), 0.0
            if pack_pair(*position) == expected:
                return steps
    return (x, y) if is_stick else (x,)


def _quantize_axis(value: float) -> float:
    if value == 0.0:
        return 0 if pack_pair(value, value) == _ZERO_PAIR else value
    steps = round(value * _AXIS_STEPS)
    return steps if steps / _AXIS_STEPS == value else value
