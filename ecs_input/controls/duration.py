"""Durations: seconds in the public API, and integer nanoseconds inside."""

from typing import Final

from ecs_input.controls.validation import validate_number
from ecs_input.controls.warning import issue_warning

SECOND: Final = 10**9
#: Nanoseconds by which a time may miss a limit, since ticks of 1/60 s differ in length by one.
TIME_TOLERANCE: Final = 1
_MAX_SECONDS: Final = 1e9
#: An int from this size on is more likely meant as milliseconds than as seconds.
MIN_MILLISECONDS: Final = 16
#: The same for a time that can be long, such as a cooldown or a timeout.
MIN_LONG_MILLISECONDS: Final = 100
#: A lower rate is more likely meant as the length of a tick.
_MIN_USUAL_RATE: Final = 0.11


def describe_milliseconds(name: str, seconds: float, limit: int = MIN_MILLISECONDS) -> str | None:
    """Return a warning if ``seconds`` is an int of at least ``limit``."""
    if type(seconds) is not int or seconds < limit:
        return None
    return (
        f"{name} is in seconds, and got {seconds}; write {seconds / 1000:g} for {seconds} ms, "
        f"or {seconds}.0 for that many seconds"
    )


def validate_duration(
    name: str, seconds: float, *, is_positive: bool = False, usual_limit: int = MIN_MILLISECONDS
) -> float:
    """Return ``seconds`` as a float. An int of at least ``usual_limit`` gets a warning."""
    result = _validate_seconds(name, seconds, is_positive)
    if message := describe_milliseconds(name, seconds, usual_limit):
        issue_warning(message)
    return result


def convert_to_nanoseconds(name: str, seconds: float, *, is_positive: bool = False) -> int:
    return round(_validate_seconds(name, seconds, is_positive) * SECOND)


def validate_tick_rate(tick_rate: float) -> float:
    rate = validate_number("tick_rate", tick_rate, 0.001, 1e6)
    if rate < _MIN_USUAL_RATE:
        issue_warning(f"a rate is in ticks per second, and got {rate:.3g}; write {1 / rate:.0f}")
    return rate


def _validate_seconds(name: str, seconds: float, is_positive: bool) -> float:
    return validate_number(
        f"{name}, in seconds,", seconds, 0, _MAX_SECONDS, excludes_minimum=is_positive
    )
