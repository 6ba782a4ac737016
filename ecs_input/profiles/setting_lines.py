"""A parsed file as flat lines, and what those of settings and options mean."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import Any, Final, NamedTuple

from ecs_input.controls.actions import ActionId
from ecs_input.controls.source import Source
from ecs_input.controls.translation import Message
from ecs_input.controls.validation import find_closest_match, format_value
from ecs_input.controls.value_modifiers import ValueModifier
from ecs_input.mapping.frozen_map import OppositeRules, Opposites
from ecs_input.mapping.notation import parse_notation
from ecs_input.mapping.options import Option, find_nearest_value, normalize_key
from ecs_input.mapping.player_settings import ACTION_OPTIONS, PROFILE_OPTIONS
from ecs_input.profiles.action_names import find_defined_action
from ecs_input.profiles.fields import Declarations, Field, FieldKind, create_setting_field
from ecs_input.profiles.response_settings import parse_member
from ecs_input.profiles.toml_file import KeyPath


class Line(NamedTuple):
    """One value in a file. ``name`` is its dotted key within the table that gives it a meaning."""

    key_path: KeyPath
    name: str
    value: Any
    kind: FieldKind = FieldKind.BINDING


def _validate_table(table: object, key_path: KeyPath) -> Mapping[str, Any]:
    if not isinstance(table, Mapping):
        name = ".".join(key_path)
        raise ValueError(f"{name} must be a table; write [{name}] above its lines")
    return table


def index_table(table: object, key_path: KeyPath) -> dict[str, Line]:
    """Return the entries of ``table`` by normalized key."""
    entries: dict[str, Line] = {}
    for key, value in _validate_table(table, key_path).items():
        first_entry = entries.setdefault(normalize_key(key), Line((*key_path, key), key, value))
        if first_entry.name != key:
            raise ValueError(f"{first_entry.name!r} and {key!r} are the same name; keep one")
    return entries


def list_lines(table: Line, kind: FieldKind = FieldKind.BINDING, prefix: str = "") -> list[Line]:
    """Return every value under ``table``, at any depth."""
    lines = []
    for key, value in _validate_table(table.value, table.key_path).items():
        line = Line((*table.key_path, key), prefix + key.strip(), value, kind)
        lines += list_lines(line, kind, f"{line.name}.") if isinstance(value, Mapping) else [line]
    return lines


def list_context_lines(table: Line) -> list[Line]:
    lines = []
    for line in list_lines(table):
        prefix, _, name = line.name.partition(".")
        is_rule = name and normalize_key(prefix) == "opposites"
        lines.append(line._replace(name=name, kind=FieldKind.OPPOSITES) if is_rule else line)
    return lines


def parse_action_value(
    line: Line, modifiers: Sequence[ValueModifier] = (), missing_names: list[str] | None = None
) -> tuple[Source, ...] | OppositeRules:
    if line.kind is FieldKind.OPPOSITES:
        with prefix_errors(f"{line.name} = {format_value(line.value)}"):
            names = line.value if isinstance(line.value, list) else [line.value]
            if len(names) not in (1, 2):
                raise ValueError('give one rule, or two for x and y, as in ["neutral", "up_wins"]')
            return OppositeRules(
                parse_member(Opposites, names[0]), parse_member(Opposites, names[-1])
            )
    texts = line.value if isinstance(line.value, list) else [line.value]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(
            f"{line.name} = {format_value(line.value)} is not a list of controls, "
            'such as ["key:space"]'
        )
    if missing_names is None:
        missing_names = []
    sources: dict[Source, None] = {}
    for text in filter(str.strip, texts):
        with prefix_errors(f'{line.name} = "{text[:200]}"'):
            sources[parse_notation(text, modifiers, missing_names)] = None
    return tuple(sources)


def is_source_list(value: object) -> bool:
    try:
        return bool(parse_action_value(Line((), "", value)))
    except ValueError:
        return False


@contextmanager
def prefix_errors(prefix: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ValueError(f"{prefix}: {error}" if prefix else str(error)) from None


#: How similar a key must be to a setting's, from 0 to 1, to be refused as a typo of it.
SETTING_SIMILARITY: Final = 0.85
_OPTION_SIMILARITY: Final = 0.75


def find_setting_field(line: Line, declarations: Declarations) -> Field | None:
    """Return what ``line`` sets, or None. ``line.kind`` says which table it is in.

    Raises:
        ValueError: Its key is a typo of a built-in setting, or its action is ambiguous.
    """
    _validate_nesting(line, declarations)
    if line.kind is FieldKind.OPTION:
        option = declarations.options.get(normalize_key(line.name))
        return create_setting_field(line.kind, option) if option else None
    action_key, _, key = line.name.rpartition(".")
    action_id: ActionId | None = 0
    options = PROFILE_OPTIONS
    if line.kind is FieldKind.ACTION_SETTING:
        action_id = _find_action(action_key, declarations)
        options = ACTION_OPTIONS
    if action_id is None:
        return None
    if option := options.get(normalize_key(key)):
        return create_setting_field(line.kind, option, action_id)
    match = find_closest_match(normalize_key(key), options, SETTING_SIMILARITY)
    if match and normalize_key(key) not in declarations.options:
        raise ValueError(f"{line.name!r} is not a setting; did you mean {match!r}?")
    return None


def parse_setting(line: Line, option: Option) -> tuple[object, Message | None]:
    """Return the value of ``line``, and a warning if the game does not offer the stored one.

    Raises:
        ValueError: ``line`` has a wrong value for one of the library's own settings.
    """
    try:
        with prefix_errors(".".join(line.key_path[:-1])):
            return option._parse_value(line.value), None
    except ValueError:
        if line.kind is not FieldKind.OPTION:
            raise
    value = find_nearest_value(option, line.value)
    return value, Message(
        "{name} = {value} is not available, so {replacement} is used",
        name=line.name,
        value=format_value(line.value),
        replacement=value.name.lower() if isinstance(value, Enum) else format_value(value),
    )


def describe_ignored_setting(line: Line, declarations: Declarations) -> Message | None:
    """Return the likely fix for a line that has no meaning in its table, if it is a setting."""
    name = ".".join(line.key_path)
    key = normalize_key(line.key_path[-1])
    action_key = line.name.rpartition(".")[0] if line.kind is FieldKind.ACTION_SETTING else ""
    if key in declarations.options:
        return create_table_warning(name, "options")
    if key in PROFILE_OPTIONS:
        return Message("{name} is ignored; put it above the first table", name=name)
    if action_key and _find_action(action_key, declarations) is None:
        matches = (names.find_similar_key(action_key) for names in declarations.names.values())
        match = next(filter(None, matches), None)
        return create_action_warning(action_key, match) if match else None
    if key in ACTION_OPTIONS:
        return create_example_warning(name, "action_settings.JUMP")
    options: dict[str, Option] = {}
    if line.kind is FieldKind.OPTION or action_key:
        options = ACTION_OPTIONS if action_key else dict(declarations.options)
    if match := find_closest_match(key, options, _OPTION_SIMILARITY):
        return create_typo_warning(name, options[match].name)
    return None


def create_typo_warning(name: str, match: str | None) -> Message:
    return Message("{name} is ignored; did you mean {match}?", name=name, match=match)


def create_action_warning(name: str, match: str) -> Message:
    return Message(
        "{name} is not an action, so it is ignored; did you mean {match}?", name=name, match=match
    )


def create_table_warning(name: str, table: str) -> Message:
    return Message("{name} is ignored; put it under [{table}]", name=name, table=table)


def create_example_warning(name: str, table: str) -> Message:
    return Message("{name} is ignored; put it under a table like [{table}]", name=name, table=table)


def _validate_nesting(line: Line, declarations: Declarations) -> None:
    """Raise if a setting has a table for its value, or an action's table is a single value."""
    is_option = line.kind is FieldKind.OPTION
    options = declarations.options if is_option else ACTION_OPTIONS
    for key in line.key_path[1:-1]:
        if option := options.get(normalize_key(key)):
            with prefix_errors(""):
                option._parse_value({line.key_path[-1]: line.value})
    is_for_action = line.kind is FieldKind.ACTION_SETTING
    if is_for_action and any(names.has_key(line.name) for names in declarations.names.values()):
        name = ".".join(line.key_path)
        raise ValueError(f'{name} must be a table; write [{name}] above hold_mode = "toggle"')


def _find_action(key: str, declarations: Declarations) -> ActionId | None:
    """Return the action that ``key`` names in the base map, or else in any context."""
    if not key:
        return None
    if (action_id := declarations.names[None].find_id(key)) is not None:
        return action_id
    found_ids = dict.fromkeys(names.find_id(key) for names in declarations.names.values())
    action_ids = [each for each in found_ids if each is not None]
    if len(action_ids) > 1:
        raise ValueError(f"{key} is ambiguous; write {' or '.join(map(repr, action_ids))}")
    return action_ids[0] if action_ids else find_defined_action(key)
