"""A gesture's state as MessagePack values. docs/formats.md has the layout."""

from copy import copy
from enum import Enum, IntEnum
from typing import Any, Final, cast

from ecs_input.controls.actions import get_member_name, list_defined_enums
from ecs_input.gestures.base import Gesture
from ecs_input.gestures.repeat import Repeat
from ecs_input.gestures.sequence import SequenceGesture
from ecs_input.gestures.state_values import SCALAR_TYPES, get_field_names, list_record_types
from ecs_input.serialization.action_lookup import find_member, get_enum_name
from ecs_input.serialization.frame_validation import require_condition

_MESSAGEPACK_INTS: Final = range(-(2**63), 2**64)


class _Tag(IntEnum):
    TUPLE = 0
    RECORD = 1
    ENUM_MEMBER = 2
    LARGE_INT = 3


def pack_state(gesture: Gesture, state: Any) -> Any:
    """Return ``state`` as a scalar, or as an array that starts with a tag."""
    state_type = type(state)
    if state_type is int and state not in _MESSAGEPACK_INTS:
        return _Tag.LARGE_INT, hex(state)
    if state_type in SCALAR_TYPES:
        return state
    if isinstance(state, Enum):
        name = None if state.name is None and not state.value else get_member_name(state)
        return _Tag.ENUM_MEMBER, get_enum_name(state_type), state_type.__name__, name
    if state_type is tuple:
        return _Tag.TUPLE, *(pack_state(gesture, item) for item in state)
    type_name = next(name for name, each in _name_types(gesture).items() if each is state_type)
    fields = (pack_state(gesture, getattr(state, name)) for name in get_field_names(state_type))
    return _Tag.RECORD, type_name, *fields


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
            values = [unpack_state(gesture, field) for field in fields]
            return _create_record(_name_types(gesture)[name], values)
        case _Tag.ENUM_MEMBER:
            return _find_member(gesture, *items)
        case _Tag.LARGE_INT:
            (digits,) = items
            return int(digits, 16)


def convert_version_1_marks(gesture: Gesture, marks: Any) -> tuple[Any, int]:
    """Return the state and age of a built-in gesture from its marks, each a number and an age."""
    last_number, last_age = map(int, marks[-1])
    if isinstance(gesture, SequenceGesture):
        return (tuple(int(index) for index, _ in marks), 0.0), last_age
    return last_number if isinstance(gesture, Repeat) else True, last_age


def _name_types(gesture: Gesture) -> dict[str, type]:
    """Return the record types of ``gesture`` by name. The last of one name has it unchanged."""
    types: dict[str, type] = {}
    for record_type in reversed(list_record_types(gesture)):
        name = record_type.__name__
        while name in types:
            name += "'"
        types[name] = record_type
    return types


def _create_record(record_type: Any, values: list[Any]) -> Any:
    """Return a record with these fields. Its constructor can take others, or convert them."""
    names = get_field_names(record_type)
    if len(values) < len(names):  # an update has added fields, which need their defaults
        return record_type(**dict(zip(names, values, strict=False)))
    if issubclass(record_type, tuple):
        return cast("Any", record_type)._make(values)
    record = object.__new__(record_type)
    for name, value in zip(names, values, strict=True):
        object.__setattr__(record, name, value)
    return copy(record)  # which has attrs set up a cached hash


def _find_member(gesture: Gesture, full_name: str, enum_name: str, member_name: str | None) -> Any:
    """Return the member in the likeliest enum. Older files have only a module as ``full_name``."""
    module, _, qualified_name = full_name.partition(":")
    enums = sorted(
        (enum for enum in list_defined_enums() if enum.__name__ == enum_name),
        key=lambda enum: (
            bool(qualified_name) and enum.__qualname__ != qualified_name,
            enum.__module__ != module,
            getattr(gesture, enum_name, None) is not enum,
        ),
    )
    members = (find_member(enum, member_name or "0") for enum in enums)
    member = next((each for each in members if each is not None), None)
    require_condition(member is not None, "a gesture's state has an unknown member")
    return member
