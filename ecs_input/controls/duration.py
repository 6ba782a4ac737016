"""Durations: seconds in the public API, and integer nanoseconds inside."""

from typing import Final

from ecs_input.controls.validation import validate_number

SECOND: Final = 10**9
#: Nanoseconds by which a time may miss a limit, since ticks of 1/60 s differ in length by one.
TIME_TOLERANCE: Final = 1
_MAX_SECONDS: Final = 1e9


def validate_duration(name: str, seconds: float, *, is_positive: bool = False) -> float:
    return validate_number(
        f"{name}, in seconds,", seconds, 0, _MAX_SECONDS, excludes_minimum=is_positive
    )


def convert_to_nanoseconds(name: str, seconds: float, *, is_positive: bool = False) -> int:
    return round(validate_duration(name, seconds, is_positive=is_positive) * SECOND)


def validate_tick_rate(tick_rate: float) -> float:
    return validate_number("tick_rate", tick_rate, 0.001, 1e6)
