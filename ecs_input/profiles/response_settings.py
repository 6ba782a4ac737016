"""An ``AnalogResponse`` as the flat settings that a profile stores."""

from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from typing import Any, Final

from attrs import evolve

from ecs_input.controls.analog import AnalogResponse
from ecs_input.controls.validation import find_closest_match
from ecs_input.mapping.notation import describe_typographic_mistake
from ecs_input.mapping.options import normalize_key
from ecs_input.profiles.toml_file import KeyPath

_STICK_ATTRIBUTES: Final = {
    "dead_zone": ("dead_zone", "size"),
    "shape": ("dead_zone", "shape"),
    "outer_limit": ("dead_zone", "outer_limit"),
    "gate": ("gate",),
    "gate_scale": ("gate_scale",),
    "curve": ("curve",),
}
_TRIGGER_ATTRIBUTES: Final = {name: (name,) for name in ("dead_zone", "curve", "outer_limit")}
#: For each key path under [response], the attributes that lead to its value.
RESPONSE_SETTINGS: Final[dict[KeyPath, tuple[str, ...]]] = {
    (part, key): (part, *attributes)
    for part in ("left_stick", "right_stick", "left_trigger", "right_trigger", "joy_axis")
    for key, attributes in (_STICK_ATTRIBUTES if "stick" in part else _TRIGGER_ATTRIBUTES).items()
}


def get_setting(response: AnalogResponse, setting: KeyPath) -> Any:
    value: Any = response
    for attribute in RESPONSE_SETTINGS[setting]:
        value = getattr(value, attribute)
    return value


def replace_setting(response: AnalogResponse, setting: KeyPath, value: object) -> AnalogResponse:
    """Return ``response`` with ``setting`` equal to ``value``, which may be text from a file."""
    result: AnalogResponse = _replace_attribute(response, RESPONSE_SETTINGS[setting], value)
    return result


def replace_settings(response: AnalogResponse, values: Mapping[KeyPath, object]) -> AnalogResponse:
    """Return ``response`` with ``values``. An outer limit that a dead zone reaches is dropped."""
    limits = {s: get_setting(response, s) for s in RESPONSE_SETTINGS if s[-1] == "outer_limit"}
    other_values = {setting: value for setting, value in values.items() if setting not in limits}
    for setting, value in (dict.fromkeys(limits, 1.0) | other_values).items():
        response = replace_setting(response, setting, value)
    for setting, limit in limits.items():
        with suppress(ValueError):
            response = replace_setting(response, setting, values.get(setting, limit))
    return response


def parse_member[E: Enum](enum: type[E], value: object) -> E:
    """Return the member of ``enum`` that ``value`` is or names."""
    if isinstance(value, enum):
        return value
    members = {member.name.lower(): member for member in enum}
    if (name := normalize_key(str(value))) not in members:
        raise ValueError(f"did you mean {find_closest_match(name, members)!r}?")
    return members[name]


def _replace_attribute(parent: Any, attributes: tuple[str, ...], value: Any) -> Any:
    old_value = getattr(parent, attributes[0])
    if attributes[1:]:
        value = _replace_attribute(old_value, attributes[1:], value)
    elif isinstance(old_value, Enum):
        value = parse_member(type(old_value), value)
    elif isinstance(value, str):
        if advice := describe_typographic_mistake(value):
            raise ValueError(advice)
        value = float(value)
    return evolve(parent, **{attributes[0]: value})
