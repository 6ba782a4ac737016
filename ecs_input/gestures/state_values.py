"""The values that a gesture's state can contain."""

import dataclasses
from enum import Enum
from typing import Any, Final

import attrs

from ecs_input.controls.validation import format_value
from ecs_input.controls.vec2 import Vec2
from ecs_input.gestures.base import Gesture

SCALAR_TYPES: Final = frozenset({type(None), bool, int, float, str})


def list_record_types(gesture: Gesture) -> tuple[type, ...]:
    """Return the types with fields that the states of ``gesture`` can contain."""
    return (Vec2, *gesture.state_types)


def get_field_names(record_type: Any) -> list[str]:
    if attrs.has(record_type):
        return [field.name for field in attrs.fields(record_type)]
    if dataclasses.is_dataclass(record_type):
        return [field.name for field in dataclasses.fields(record_type)]
    return list(record_type._fields)


def validate_state(gesture: Gesture, state: Any) -> None:
    """Raise ``TypeError`` unless a snapshot can share ``state`` and a recording can store it."""
    is_record = type(state) is not tuple and type(state) in list_record_types(gesture)
    if type(state) is tuple or (is_record and isinstance(state, tuple)):
        for item in state:
            if type(item) not in SCALAR_TYPES:
                validate_state(gesture, item)
    elif is_record:
        hash(state)  # fails for a class that is not frozen
        validate_state(gesture, tuple(getattr(state, n) for n in get_field_names(type(state))))
    elif type(state) not in SCALAR_TYPES and not isinstance(state, Enum):
        raise TypeError(
            f"a gesture's state cannot contain {format_value(state)}; use numbers, strings and "
            f"tuples, or list a NamedTuple or frozen class in {type(gesture).__name__}.state_types"
        )
