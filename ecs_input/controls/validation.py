"""Argument validation. Each error names the parameter, the expected value and the actual one."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import wraps
from math import inf, isfinite
from numbers import Integral, Real


def validate_number(
    name: str,
    value: object,
    minimum: float = -inf,
    maximum: float = inf,
    *,
    excludes_minimum: bool = False,
    excludes_maximum: bool = False,
) -> float:
    """Return ``value`` as a finite float within the limits, or raise an error about ``name``."""
    if type(value) is float:
        result = value
    elif isinstance(value, Real) and not isinstance(value, bool):
        try:
            result = float(value)
        except OverflowError:
            result = inf
    else:
        raise TypeError(f"{name} must be a number, got {format_value(value)}")
    if minimum < result < maximum:
        return result
    is_on_minimum = result == minimum and not excludes_minimum
    if isfinite(result) and (is_on_minimum or (result == maximum and not excludes_maximum)):
        return result
    limits = []
    if minimum > -inf:
        limits.append(f"{'above' if excludes_minimum else 'at least'} {minimum:g}")
    if maximum < inf:
        limits.append(f"{'below' if excludes_maximum else 'at most'} {maximum:g}")
    raise ValueError(f"{name} must be {' and '.join(limits) or 'finite'}, got {result!r}")


def validate_integer(name: str, value: object, minimum: int, maximum: int | None = None) -> int:
    """Return ``value`` as an int within the limits, or raise an error about ``name``."""
    error_type: type[Exception] = TypeError
    if isinstance(value, Integral) and not isinstance(value, bool):
        if minimum <= int(value) and (maximum is None or int(value) <= maximum):
            return int(value)
        error_type = ValueError
    limits = f"of at least {minimum}" if maximum is None else f"from {minimum} to {maximum}"
    raise error_type(f"{name} must be an int {limits}, got {format_value(value)}")


def validate_type[T](name: str, value: object, expected_type: type[T]) -> T:
    """Return ``value`` if it is an ``expected_type``, or raise an error about ``name``."""
    if not isinstance(value, expected_type):
        expected = add_article(expected_type.__name__)
        raise TypeError(f"{name} must be {expected}, got {format_value(value)}")
    return value


def add_article(type_name: str) -> str:
    return f"{'an' if type_name[0] in 'AEIO' else 'a'} {type_name}"


def format_value(value: object) -> str:
    """Return the ``repr`` of ``value``, truncated for an error message."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def find_closest_match(text: str, names: Iterable[str], cutoff: float = 0.0) -> str | None:
    """Return the name most similar to ``text``, if its similarity (0 to 1) reaches ``cutoff``."""
    return next(iter(get_close_matches(text[:100], list(names), n=1, cutoff=cutoff)), None)


def mark_resource[T](resource_type: type[T]) -> type[T]:
    """Have a game's call of ``resource_type``, which only a platform can make, name the fix."""
    initialize, name = resource_type.__init__, resource_type.__name__
    parameter_count = initialize.__code__.co_argcount - 1

    @wraps(initialize)
    def check_arguments(self: T, *arguments: object, **options: object) -> None:
        if len(arguments) != parameter_count or options:
            raise TypeError(
                f"a game does not create {name}; after install(actions), get the world's own "
                f"with resource({name})"
            )
        initialize(self, *arguments)

    resource_type.__init__ = check_arguments  # type: ignore[method-assign, assignment]
    return resource_type
