"""Loads the fields of a profile's file, and merges changed fields back into it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from ecs_input.controls.actions import ActionId
from ecs_input.mapping.options import normalize_key
from ecs_input.profiles.action_names import find_defined_action, list_keys
from ecs_input.profiles.fields import Declarations, Field, format_field_value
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
    new = _parse_contents(edit_text(old.text, edits), declarations)
    expected = {f: value for f, value in {**old.values, **changes}.items() if value is not None}
    if new.values != expected or set(new.unknown) != set(old.unknown):
        lost_paths = (path for f, path in key_paths.items() if new.values.get(f) != expected.get(f))
        raise ValueError(
            f"the file is unchanged, because {'.'.join(next(lost_paths, ('it',)))} would not load "
            "as it was saved; give each action, enum and context a distinct name"
        )
    return new


@contextmanager
def _convert_errors(path: Path) -> Iterator[None]:
    """Raise a ``ValueError`` as a ``ProfileError`` that names ``path``."""
    try:
        yield
    except ProfileError:
        raise
    except ValueError as error:
        raise ProfileError(f"{path}: {error}") from None
