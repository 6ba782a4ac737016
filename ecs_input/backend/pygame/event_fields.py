"""The fields of pygame's events, which a game can post with any content."""

from typing import Any, Final

#: What reading an event's fields raises if one is missing or invalid, or names no open device.
#: Such an event is ignored. No call of ``Devices`` may be made while these are caught.
FIELD_ERRORS: Final = (AttributeError, LookupError, TypeError, ValueError, OverflowError)


def has_fields(event: Any, names: tuple[str, ...]) -> bool:
    """Return whether ``event`` starts with the fields ``names``, as one that SDL made does."""
    return tuple(event.__dict__)[: len(names)] == names


def is_same_event(first: Any, second: Any) -> bool:
    """Return whether both are one event, which a game has posted again."""
    return first.__dict__ is second.__dict__
