"""What the lines of a profile mean. docs/profiles.md describes the format."""

from collections.abc import Collection, Mapping, Set
from copy import copy
from typing import Any, Final, NamedTuple, Self

from ecs_input.controls.actions import ActionId
from ecs_input.controls.analog import AnalogResponse
from ecs_input.controls.refinements import as_component
from ecs_input.controls.source import Dir, Source
from ecs_input.controls.translation import Message
from ecs_input.controls.validation import find_closest_match
from ecs_input.mapping.directions import USUAL_DIRECTIONS, list_plain_buttons
from ecs_input.mapping.notation import format_source
from ecs_input.mapping.options import normalize_key
from ecs_input.mapping.player_settings import ACTION_OPTIONS, PROFILE_OPTIONS
from ecs_input.profiles.action_names import ActionNames, find_defined_action
from ecs_input.profiles.binding_notes import (
    NOTES_KEY,
    BindingNote,
    SharedControl,
    find_shared_controls,
    list_new_defaults,
    read_notes,
)
from ecs_input.profiles.fields import NAME_FIELD, Declarations, Field, FieldKind
from ecs_input.profiles.response_settings import RESPONSE_SETTINGS, get_setting, replace_setting
from ecs_input.profiles.setting_lines import (
    SETTING_SIMILARITY,
    Line,
    create_action_warning,
    create_example_warning,
    create_table_warning,
    create_typo_warning,
    describe_ignored_setting,
    find_setting_field,
    index_table,
    is_source_list,
    list_context_lines,
    list_lines,
    parse_action_value,
    parse_setting,
    prefix_errors,
)
from ecs_input.profiles.toml_file import KeyPath, parse_text

VERSION: Final = 1
_SETTING_TABLES: Final = {"action_settings": FieldKind.ACTION_SETTING, "options": FieldKind.OPTION}
_TABLE_KEYS: Final = ("bindings", "opposites", "contexts", "response")
_SCALAR_KEYS: Final = ("version", "name")
#: How similar a top-level key must be to a known one, from 0 to 1, to count as a typo of it.
_KEY_SIMILARITY: Final = 0.75
_RESPONSE_NAMES: Final = [".".join(setting) for setting in RESPONSE_SETTINGS]
_RESPONSE_KEYS: Final = {setting[-1] for setting in RESPONSE_SETTINGS}
_MUTABLE_ATTRIBUTES: Final = (
    "values",
    "key_paths",
    "unknown",
    "warnings",
    "unread_contexts",
    "notes",
    "added_defaults",
    "superseded_paths",
    "_unmatched_lines",
)


class ContextTable(NamedTuple):
    key_path: KeyPath
    lines: list[Line]


class ProfileContents:
    """The fields in one text. Every method raises ``ValueError`` for a line that is wrong."""

    def __init__(self, text: str, declarations: Declarations) -> None:
        """Read ``text``, except the contexts."""
        self.text = text
        self.values: dict[Field, Any] = {}
        self.key_paths: dict[Field, KeyPath] = {}
        #: The names of the lines that have no meaning here, and a message for each likely mistake.
        self.unknown: list[str] = []
        self.warnings: list[str] = []
        #: The tables that ``read_context`` has yet to read, by normalized name.
        self.unread_contexts: dict[str, ContextTable] = {}
        #: For each binding: its note, and the rows in its value that an update has added since.
        self.notes: dict[Field, BindingNote] = {}
        self.added_defaults: dict[Field, tuple[Source, ...]] = {}
        #: The lines that set a field again, under another of its action's names.
        self.superseded_paths: dict[Field, tuple[KeyPath, ...]] = {}
        #: The actions with a note in the table that is being read.
        self._noted_ids: set[ActionId] = set()
        self._declarations = declarations
        self._names = declarations.names[None]
        #: The bindings that name no action of their table.
        self._unmatched_lines: list[Line] = []
        self._data = data = parse_text(text)
        self._read_notes(None, self._names)
        known_keys = _TABLE_KEYS + _SCALAR_KEYS
        sections = index_table({k: data[k] for k in data if normalize_key(k) in known_keys}, ())
        self.has_version = "version" in sections
        if self.has_version:
            _validate_version(sections["version"].value)
        for key, value in data.items():
            if (kind := _SETTING_TABLES.get(normalize_key(key))) and isinstance(value, Mapping):
                for line in list_lines(Line((key,), key, value), kind):
                    self._read_setting(line)
            elif normalize_key(key) not in (*known_keys, NOTES_KEY):
                self._read_other_section(key, value, sections.keys())
        for key, section in sections.items():
            self._read_section(key, section)

    def read_context(self, context: str, names: ActionNames, *, is_strict: bool) -> None:
        """Read the table of ``context``. Unless ``is_strict``, a wrong line is only a warning."""
        self._warn_of_context_bindings(context, names)
        self._read_notes(context, names)
        if table := self.unread_contexts.pop(normalize_key(context), None):
            self.unknown.remove(".".join(table.key_path))
            for line in table.lines:
                try:
                    self._read_action_line(line, context, names)
                except ValueError as error:
                    if is_strict:
                        raise
                    self.unknown.append(".".join(line.key_path))
                    self.warnings.append(
                        Message("{name}: {cause}", name=".".join(table.key_path), cause=str(error))
                    )

    def validate_unread_contexts(self) -> None:
        """Check the unread lines that name one of the game's actions; others may be a mod's."""
        for table in self.unread_contexts.values():
            for line in table.lines:
                if find_defined_action(line.name) is not None:
                    parse_action_value(line)

    def list_bindings(self) -> dict[Field, tuple[Source, ...]]:
        return {f: value for f, value in self.values.items() if f.kind is FieldKind.BINDING}

    def find_new_conflicts(self, declarations: Declarations) -> list[SharedControl]:
        """Return the player's controls that a default row uses too, unless the player chose so."""
        return [
            each
            for each in find_shared_controls(
                self.list_bindings(), self.added_defaults, declarations
            )
            if (
                not note.is_shared_with(each.default_field.action_id)
                if (note := self.notes.get(each.field))
                else each.field.context == each.default_field.context
            )
        ]

    def copy(self) -> Self:
        duplicate = copy(self)
        for attribute in _MUTABLE_ATTRIBUTES:
            setattr(duplicate, attribute, getattr(self, attribute).copy())
        return duplicate

    def _read_notes(self, context: str | None, names: ActionNames) -> None:
        notes = read_notes(self._data, context, names)
        self.notes |= notes
        self._noted_ids = {field.action_id for field in notes}

    def _read_section(self, key: str, section: Line) -> None:
        if key == "name":
            if isinstance(section.value, Mapping | list):
                raise ValueError('name must be text; write name = "Player one"')
            self._set_field(NAME_FIELD, section, str(section.value))
        elif key == "response":
            for line in list_lines(section):
                self._read_response_line(line)
        elif key == "contexts":
            for name, table in index_table(section.value, section.key_path).items():
                self.unread_contexts[name] = ContextTable(table.key_path, list_context_lines(table))
                self.unknown.append(".".join(table.key_path))
        elif key != "version":
            kind = FieldKind.BINDING if key == "bindings" else FieldKind.OPPOSITES
            for line in list_lines(section, kind):
                self._read_action_line(line, None, self._names)

    def _read_setting(self, line: Line) -> None:
        if field := find_setting_field(line, self._declarations):
            value, warning = parse_setting(line, field.get_option(self._declarations.options))
            self._set_field(field, line, value)
            self.warnings += [warning] if warning else []
            return
        self.unknown.append(".".join(line.key_path))
        if warning := describe_ignored_setting(line, self._declarations):
            self.warnings.append(warning)
        elif is_source_list(line.value):
            self._warn_if_misplaced(line)
        elif line.kind is FieldKind.ACTION_SETTING and _has_response_key(line):
            self.warnings.append(create_example_warning(self.unknown[-1], "response.left_stick"))

    def _read_other_section(self, key: str, value: object, present_keys: Set[str]) -> None:
        """Read a setting of the whole profile, or keep a game's own table or value.

        A misspelled or misplaced part of the profile format is reported.
        """
        section = Line((key,), key, value, FieldKind.PROFILE_SETTING)
        if not isinstance(value, Mapping) or normalize_key(key) in PROFILE_OPTIONS:
            if is_source_list(value) or (self._names.has_key(key) and ":" in str(value)):
                raise ValueError(f"{key} looks like a binding; put it under [bindings]")
            absent_keys = set(_SCALAR_KEYS) - present_keys
            if match := find_closest_match(key.casefold(), absent_keys, _KEY_SIMILARITY):
                self.warnings.append(create_typo_warning(key, match))
            self._read_setting(section)
            return
        self.unknown.append(key)
        lines = list_lines(section)
        table_keys = (*_TABLE_KEYS, *_SETTING_TABLES)
        match = find_closest_match(normalize_key(key), table_keys, _KEY_SIMILARITY)
        if match and any(map(self._resembles_own_line, lines)):
            raise ValueError(f"{key!r} is not part of a profile; did you mean {match!r}?")
        for line in lines:
            *tables, last_key = line.key_path
            if is_source_list(line.value):
                self._warn_if_misplaced(line)
            elif (setting := normalize_key(".".join(line.key_path))) in _RESPONSE_NAMES:
                table = f"response.{setting.partition('.')[0]}"
                self.warnings.append(create_table_warning(setting, table))
            elif normalize_key(last_key) in ACTION_OPTIONS and self._names.has_key(tables[-1]):
                table = f"action_settings.{tables[-1]}"
                self.warnings.append(create_table_warning(".".join(line.key_path), table))

    def _resembles_own_line(self, line: Line) -> bool:
        key = normalize_key(line.key_path[-1])
        is_setting = key in ACTION_OPTIONS or key in self._declarations.options
        is_response = normalize_key(line.name) in _RESPONSE_NAMES
        is_binding = self._names.has_key(line.name) and isinstance(line.value, list | str)
        return is_setting or is_response or is_binding or is_source_list(line.value)

    def _read_action_line(self, line: Line, context: str | None, names: ActionNames) -> None:
        if (action_id := names.find_id(line.name, self._noted_ids)) is not None:
            missing_names: list[str] = []
            value = parse_action_value(line, names.list_modifiers(action_id), missing_names)
            field = Field(line.kind, action_id, context)
            if isinstance(value, tuple) and field in self.notes and field not in self.values:
                defaults = names.default_sources.get(action_id, ())
                self.added_defaults[field] = list_new_defaults(self.notes[field], defaults, value)
                value += self.added_defaults[field]
            self._set_field(field, line, value)
            self.warnings += [
                Message(
                    "{name}: the modifier {modifier} is ignored, since the game does not have it",
                    name=line.name,
                    modifier=repr(name),
                )
                for name in missing_names
            ]
            if isinstance(value, tuple):
                self._warn_of_directions(line, value, names.default_sources.get(action_id, ()))
            return
        is_base_binding = context is None and line.kind is FieldKind.BINDING
        name = line.name if is_base_binding else ".".join(line.key_path)
        self.unknown.append(name)
        self._unmatched_lines.append(line)
        if _has_response_key(line):
            self.warnings.append(create_example_warning(name, "response.left_stick"))
        elif warning := describe_ignored_setting(line, self._declarations):
            self.warnings.append(warning)
        elif match := names.find_similar_key(line.name):
            self.warnings.append(create_action_warning(name, match))

    def _warn_of_directions(
        self, line: Line, sources: Collection[Source], defaults: Collection[Source]
    ) -> None:
        """Warn of a button with no direction, for an action whose own buttons all have one."""
        is_vector = any(each.component or each._info.has_two_axes for each in defaults)
        buttons = (
            list_plain_buttons(sources) if is_vector and not list_plain_buttons(defaults) else []
        )
        for control in buttons[:1]:
            example = as_component(control, USUAL_DIRECTIONS.get(control, Dir.UP))
            quoted_example = f'"{format_source(example)}"'
            self.warnings.append(
                Message(
                    "{name}: a button with no direction pushes right; write it as in {example}",
                    name=line.name,
                    example=quoted_example,
                )
            )

    def _read_response_line(self, line: Line) -> None:
        setting = tuple(normalize_key(line.name).split("."))
        if setting in RESPONSE_SETTINGS:
            with prefix_errors(f"{line.name} = {line.value!r}"):
                value = get_setting(replace_setting(AnalogResponse(), setting, line.value), setting)
            self._set_field(Field(FieldKind.RESPONSE, setting=setting), line, value)
            return
        if not self._warn_if_misplaced(line):
            if match := find_closest_match(".".join(setting), _RESPONSE_NAMES, SETTING_SIMILARITY):
                raise ValueError(f"{line.name!r} is not a setting; did you mean {match!r}?")
            if setting[-1] in _RESPONSE_KEYS:
                match = find_closest_match(".".join(setting), _RESPONSE_NAMES)
                self.warnings.append(create_typo_warning(f"response.{line.name}", match))
            elif warning := describe_ignored_setting(line, self._declarations):
                self.warnings.append(warning)
        self.unknown.append(".".join(line.key_path))

    def _warn_if_misplaced(self, line: Line) -> bool:
        """Warn if ``line`` is a binding outside any table of bindings, and return whether it is."""
        key = line.key_path[-1]
        if not (self._names.has_key(key) or is_source_list(line.value)):
            return False
        self._unmatched_lines.append(line)
        table = ".".join(line.key_path[:-1])
        correct_key = self._names.find_similar_key(key) or key
        self.warnings.append(
            Message(
                "{name} is ignored under [{table}]; put {action} under [bindings]",
                name=key,
                table=table,
                action=correct_key,
            )
        )
        return True

    def _warn_of_context_bindings(self, context: str, names: ActionNames) -> None:
        """Replace the warning of each binding that belongs under the table of ``context``."""
        new_warnings: dict[str, Message] = {}
        for line in self._unmatched_lines:
            *tables, key = line.key_path
            is_context_action = names.has_key(key) and not self._names.has_key(key)
            if is_context_action and "contexts" not in line.key_path:
                new_warnings.pop(key, None)  # the last line of a key decides its position too
                new_warnings[key] = Message(
                    "{name} is ignored under [{table}]; put it under [contexts.{context}]",
                    name=key,
                    table=".".join(tables),
                    context=context,
                )
        if new_warnings:
            prefixes = tuple(f"{key} " for key in new_warnings)
            self.warnings = [each for each in self.warnings if not each.startswith(prefixes)]
            self.warnings += new_warnings.values()

    def _set_field(self, field: Field, line: Line, value: object) -> None:
        if field in self.values:
            other_path = self.key_paths[field]
            name, other_name = (_get_action_name(field, p) for p in (line.key_path, other_path))
            if name == other_name:
                subject = "setting" if field.setting else "action"
                raise ValueError(
                    f"{line.name} and {other_path[-1]} are the same {subject}; keep one line"
                )
            # An update can make one action an alias of another, after both have been saved.
            self.superseded_paths[field] = (*self.superseded_paths.get(field, ()), line.key_path)
            self.warnings.append(
                Message(
                    "{name} is ignored, since {other} is the same action",
                    name=line.name,
                    other=".".join(other_path[1:]),
                )
            )
            return
        self.values[field] = value
        self.key_paths[field] = line.key_path


def _get_action_name(field: Field, key_path: KeyPath) -> str:
    """Return the member's name by which a line refers to the action of ``field``, if it has one."""
    if field.kind is FieldKind.ACTION_SETTING:
        key_path = key_path[:-1]
    elif field.kind not in (FieldKind.BINDING, FieldKind.OPPOSITES):
        return ""
    return normalize_key(key_path[-1].rpartition(".")[2])


def _has_response_key(line: Line) -> bool:
    return normalize_key(line.key_path[-1]) in _RESPONSE_KEYS


def _validate_version(version: object) -> None:
    digits = str(version).strip().removesuffix(".0")
    if not digits.isdecimal() or not float(digits):
        raise ValueError(f"version is {version!r}; write version = {VERSION}")
    if float(digits) > VERSION:
        raise ValueError(
            f"this is a version {digits[:20]} profile, and this game reads up to version "
            f"{VERSION}; update the game"
        )
