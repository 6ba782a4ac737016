"""Loads the fields of a profile's file, and merges changed fields back into it."""

from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from ecs_input.controls.actions import ActionId
from ecs_input.mapping.options import normalize_key
from ecs_input.profiles.action_names import find_defined_action, list_keys
from ecs_input.profiles.binding_notes import (
    BindingNote,
    create_note,
    find_shared_controls,
    get_device_kind,
)
from ecs_input.profiles.fields import Declarations, Field, FieldKind, format_field_value
from ecs_input.profiles.schema import VERSION, ProfileContents
from ecs_input.profiles.toml_file import KeyPath, ProfileError, edit_text, read_text, write_text


class ProfileFile:
    """A profile's file as of the last load or save, which is the base of the next merge."""

    def __init__(self, contents: ProfileContents) -> None:
        #: Its ``values`` are the profile's own at that time, without concurrent edits to the file.
        self.contents = contents
        #: The lines of unread contexts that the next save removes.
        self._discarded_paths: set[KeyPath] = set()

    @classmethod
    def load(cls, path: Path, declarations: Declarations) -> Self:
        """Read the file at ``path``. A missing file has no fields."""
        with _convert_errors(path):
            contents = _parse_contents(read_text(path) or "", declarations)
            contents.validate_unread_contexts()
        return cls(contents)

    def discard_unread_lines(self, action_id: ActionId | None) -> None:
        """Discard the lines of ``action_id``, or with None of every action, in unread contexts.

        A line that names no action of this game is another version's or a mod's, and stays.
        """
        keys = None if action_id is None else set(map(normalize_key, list_keys(action_id)))

        def is_discarded(name: str) -> bool:
            return normalize_key(name) in keys if keys else find_defined_action(name) is not None

        unread_contexts = self.contents.unread_contexts
        for context, table in unread_contexts.items():
            self._discarded_paths.update(
                line.key_path for line in table.lines if is_discarded(line.name)
            )
            lines = [line for line in table.lines if line.key_path not in self._discarded_paths]
            unread_contexts[context] = table._replace(lines=lines)

    def save(
        self, path: Path, values: dict[Field, Any], declarations: Declarations, *, is_own_file: bool
    ) -> None:
        """Write ``values`` to ``path``.

        If ``is_own_file``, only the fields that changed since the last load or save are written,
        so concurrent edits stay. Another file gets every field, and the unread contexts.
        """
        existing_text = read_text(path)
        text = self.contents.text if existing_text is None else existing_text
        edits: dict[KeyPath, Any] = dict.fromkeys(self._discarded_paths)
        if not is_own_file:
            unread_tables = self.contents.unread_contexts.values()
            edits |= {line.key_path: line.value for table in unread_tables for line in table.lines}
        with _convert_errors(path):
            old = _parse_contents(text, declarations)
            if edits:
                old = _parse_contents(edit_text(text, edits), declarations)
            is_merge = is_own_file and existing_text is not None
            previous_values = self.contents.values if is_merge else old.values
            changes = {
                field: values.get(field)
                for field in values | previous_values
                if values.get(field) != previous_values.get(field)
            }
            new = _edit_contents(old, changes, declarations)
            write_text(path, new.text)
        new.values = values
        self.contents = new
        self._discarded_paths.clear()

    def copy(self) -> Self:
        duplicate = type(self)(self.contents.copy())
        duplicate._discarded_paths = self._discarded_paths.copy()
        return duplicate


def _parse_contents(text: str, declarations: Declarations) -> ProfileContents:
    contents = ProfileContents(text, declarations)
    for context, context_names in declarations.names.items():
        if context is not None:
            contents.read_context(context, context_names, is_strict=True)
    return contents


def _edit_contents(
    old: ProfileContents, changes: Mapping[Field, Any], declarations: Declarations
) -> ProfileContents:
    """Return ``old`` with ``changes``, in which None removes a line, as read from its new text."""
    names = declarations.names
    edits: dict[KeyPath, Any] = {} if old.has_version else {("version",): VERSION}
    key_paths = {f: old.key_paths.get(f) or f.get_key_path(names[f.context]) for f in changes}
    for field, value in changes.items():
        edits[key_paths[field]] = format_field_value(field, value, names[field.context])
        edits |= dict.fromkeys(old.superseded_paths.get(field, ()))
    expected = {f: value for f, value in {**old.values, **changes}.items() if value is not None}
    if changes:
        edits |= _edit_notes(old, expected, changes.keys(), declarations)
    new = _parse_contents(edit_text(old.text, edits), declarations)
    if new.values != expected or set(new.unknown) != set(old.unknown):
        lost_paths = (path for f, path in key_paths.items() if new.values.get(f) != expected.get(f))
        raise ValueError(
            f"the file is unchanged, because {'.'.join(next(lost_paths, ('it',)))} would not load "
            "as it was saved; give each action, enum and context a distinct name"
        )
    return new


def _edit_notes(
    old: ProfileContents,
    values: Mapping[Field, Any],
    changed_fields: Set[Field],
    declarations: Declarations,
) -> dict[KeyPath, Any]:
    """Return the edits that give each binding among ``values`` a current note."""
    lines = {field: value for field, value in values.items() if field.kind is FieldKind.BINDING}
    added_defaults = {f: rows for f, rows in old.added_defaults.items() if f not in changed_fields}
    # A conflict that an update has caused is reported until its line changes.
    reported = {
        each for each in old.find_new_conflicts(declarations) if each.field not in changed_fields
    }
    shared_keys: dict[Field, set[str]] = {}
    for each in set(find_shared_controls(lines, added_defaults, declarations)) - reported:
        shared_keys.setdefault(each.field, set()).add(repr(each.default_field.action_id))
    edits: dict[KeyPath, Any] = {n.key_path: None for f, n in old.notes.items() if f not in lines}
    for field in lines:
        note = old.notes.get(field) or create_note(field)
        defaults = declarations.names[field.context].default_sources
        kinds, keys = note.device_kinds, note.shared_keys
        if field in changed_fields or field not in old.notes:
            kinds, keys = (
                kinds.union(map(get_device_kind, defaults.get(field.action_id, ()))),
                frozenset(),
            )
        note = BindingNote(note.key_path, kinds, keys.union(shared_keys.get(field, ())))
        # An empty table of defaults is that of a context which the game has not declared.
        if note != old.notes.get(field) and (defaults or field.context is None):
            edits[note.key_path] = note.format_value()
    return edits


@contextmanager
def _convert_errors(path: Path) -> Iterator[None]:
    """Raise a ``ValueError`` as a ``ProfileError`` that names ``path``."""
    try:
        yield
    except ProfileError:
        raise
    except ValueError as error:
        raise ProfileError(f"{path}: {error}") from None
