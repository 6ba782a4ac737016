"""What the game's defaults were when a binding was saved, so that a later update can be noticed.

docs/profiles.md describes the table.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from typing import Any, Final, NamedTuple

from ecs_input.controls.actions import ActionId
from ecs_input.controls.control_info import get_codes
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.motion import PadGyro, PadTouchpad
from ecs_input.controls.source import Source
from ecs_input.mapping.conflicts import sources_conflict
from ecs_input.mapping.display_names import locate_character
from ecs_input.mapping.options import normalize_key
from ecs_input.profiles.action_names import ActionNames, list_keys
from ecs_input.profiles.fields import Declarations, Field, FieldKind
from ecs_input.profiles.toml_file import KeyPath

NOTES_KEY: Final = "when_saved"
_SENSOR_KINDS: Final[dict[object, str]] = {PadGyro.AIM: "gyro", PadTouchpad.MOTION: "touchpad"}

type SourcesByField = Mapping[Field, Sequence[Source]]


class BindingNote(NamedTuple):
    key_path: KeyPath
    #: The kinds of device that the action had defaults for.
    device_kinds: frozenset[str] = frozenset()
    #: The actions whose default controls the player had chosen to share, as ``Enum.NAME``.
    shared_keys: frozenset[str] = frozenset()

    def format_value(self) -> dict[str, list[str]]:
        value = {"defaults": sorted(self.device_kinds)}
        return value | {"shares": sorted(self.shared_keys)} if self.shared_keys else value

    def is_shared_with(self, action_id: ActionId) -> bool:
        member_names = {normalize_key(key.partition(".")[2] or key) for key in self.shared_keys}
        return not member_names.isdisjoint(map(normalize_key, list_keys(action_id)))


class SharedControl(NamedTuple):
    """A control that the player has bound, and that another action has by default."""

    field: Field
    source: Source
    default_field: Field


def get_device_kind(source: Source) -> str:
    return _SENSOR_KINDS.get(source.control) or source._info.device_type.name.lower()


def create_note(field: Field) -> BindingNote:
    """Return an empty note for the binding ``field``, at the key path of a new one."""
    table = ("bindings",) if field.context is None else ("contexts", field.context)
    return BindingNote((NOTES_KEY, *table, repr(field.action_id)))


def read_notes(
    data: Mapping[str, Any], context: str | None, names: ActionNames
) -> dict[Field, BindingNote]:
    """Return the notes for one table of bindings. One that a player has damaged is skipped."""
    key_path: KeyPath = ()
    table: Any = data
    for name in (NOTES_KEY, *(("bindings",) if context is None else ("contexts", context))):
        key = next((key for key in table if normalize_key(key) == normalize_key(name)), name)
        if not isinstance(table := table.get(key), Mapping):
            return {}
        key_path += (key,)
    notes = {}
    for key, value in table.items():
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            if (action_id := names.find_id(key)) is None:  # its enum can have been renamed
                action_id = names.find_id(key.partition(".")[2])
            lists = {normalize_key(name): items for name, items in value.items()}
            if action_id is not None and isinstance(lists["defaults"], list):
                notes[Field(FieldKind.BINDING, action_id, context)] = BindingNote(
                    (*key_path, key),
                    frozenset(map(normalize_key, lists["defaults"])),
                    frozenset(map(str.strip, lists.get("shares", ()))),
                )
    return notes


def list_new_defaults(
    note: BindingNote, defaults: Iterable[Source], sources: Collection[Source]
) -> tuple[Source, ...]:
    """Return the ``defaults`` on kinds of device that the action had none for at the ``note``."""
    return tuple(
        each
        for each in defaults
        if get_device_kind(each) not in note.device_kinds and each not in sources
    )


def find_shared_controls(
    lines: SourcesByField, added_defaults: SourcesByField, declarations: Declarations
) -> list[SharedControl]:
    """Return where ``lines`` use the control of a default row that no line lists."""
    names = declarations.names
    own_rows = [
        (field, source)
        for field, sources in lines.items()
        for source in sources
        if source not in names[field.context].default_sources.get(field.action_id, ())
    ]
    if not own_rows:
        return []
    rows_by_code: dict[int, list[tuple[Field, Source]]] = {}
    for context, table_names in names.items():
        for action_id, defaults in table_names.default_sources.items():
            field = Field(FieldKind.BINDING, action_id, context)
            for source in added_defaults.get(field, ()) if field in lines else defaults:
                for code in _list_codes(source):
                    rows_by_code.setdefault(code, []).append((field, source))
    shared_controls = (
        SharedControl(field, source, other_field)
        for field, source in own_rows
        for code in _list_codes(source)
        for other_field, other in rows_by_code.get(code, ())
        if _are_live_together(field, other_field, declarations.modal_contexts)
        and any(sources_conflict(source, other, each) for each in _list_families(source, other))
    )
    return list(dict.fromkeys(shared_controls))


def _list_codes(source: Source) -> set[int]:
    control = locate_character(source).control
    return {*get_codes(control), *get_codes(control, ControllerType.NINTENDO)}


def _list_families(first: Source, second: Source) -> Iterator[ControllerType | None]:
    for family in ControllerType if first._info.is_on_pad else (None,):
        if first.family in (None, family) and second.family in (None, family):
            yield family


def _are_live_together(first: Field, second: Field, modal_contexts: Set[str]) -> bool:
    contexts = {first.context, second.context}
    is_over_base = None in contexts and contexts.isdisjoint(modal_contexts)
    return first.action_id != second.action_id and (len(contexts) == 1 or is_over_base)
