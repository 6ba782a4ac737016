"""A gesture's state as MessagePack values. docs/formats.md has the layout."""

from enum import Enum, IntEnum
from typing import Any, Final

from ecs_input.controls.actions import list_defined_enums
from ecs_input.gestures.base import Gesture
from ecs_input.gestures.repeat import Repeat
from ecs_input.gestures.sequence import SequenceGesture
from ecs_input.gestures.state_values import SCALAR_TYPES, get_field_names, list_record_types
from ecs_input.serialization.action_lookup import find_member
from ecs_input.serialization.frame_validation import require_condition

_MESSAGEPACK_INTS: Final = range(-(2**63), 2**64)


class _Tag(IntEnum):
    TUPLE = 0
    RECORD = 1
    ENUM_MEMBER = 2
    LARGE_INT = 3


def pack_state(state: Any) -> Any:
    """Return ``state`` as a scalar, or as an array that starts with a tag."""
    state_type = type(state)
    if state_type is int and state not in _MESSAGEPACK_INTS:
        return _Tag.LARGE_INT, hex(state)
    if state_type in SCALAR_TYPES:
        return state
    if isinstance(state, Enum):
        return _Tag.ENUM_MEMBER, state_type.__module__, state_type.__name__, state.name
    if state_type is tuple:
        return _Tag.TUPLE, *map(pack_state, state)
    fields = (getattr(state, name) for name in get_field_names(state_type))
    return _Tag.RECORD, state_type.__name__, *map(pack_state, fields)


def unpack_state(gesture: Gesture, packed: Any) -> Any:
    """Return the state that ``pack_state`` packed. Call it inside ``report_corruption``."""
    if type(packed) is not tuple:
        require_condition(type(packed) in SCALAR_TYPES, "a gesture's state has an unknown type")
        return packed
    tag, *items = packed
    match _Tag(tag):
        case _Tag.TUPLE:
            return tuple(unpack_state(gesture, item) for item in items)
        case _Tag.RECORD:
            name, *fields = items
            record_type = {each.__name__: each for each in list_record_types(gesture)}[name]
            return record_type(*(unpack_state(gesture, field) for field in fields))
        case _Tag.ENUM_MEMBER:
            return _find_member(*items)
        case _Tag.LARGE_INT:
            (digits,) = items
            return int(digits, 16)


def convert_version_1_marks(gesture: Gesture, marks: Any) -> tuple[Any, int]:
    """Return the state and age of a built-in gesture from its marks, each a number and an age."""
    last_number, last_age = map(int, marks[-1])
    if isinstance(gesture, SequenceGesture):
        return (tuple(int(index) for index, _ in marks), 0.0), last_age
    return last_number if isinstance(gesture, Repeat) else True, last_age


def _find_member(module: str, enum_name: str, member_name: str | None) -> Any:
    enums: list[Any] = [enum for enum in list_defined_enums() if enum.__name__ == enum_name]
    enum = min(enums, key=lambda enum: enum.__module__ != module)
    if member_name is None:
        return enum(0)  # a Flag with no bits has no name
    member = find_member(enum, member_name)
    require_condition(member is not None, "a gesture's state has an unknown member")
    return member
