"""What concerns several pages of the menu: controls with two uses, and edits that reach across."""

from collections.abc import Iterator
from typing import NamedTuple

from ecs_input.controls.control_info import get_codes
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.source import Source
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.conflicts import sources_conflict
from ecs_input.mapping.context import Context
from ecs_input.mapping.display_names import locate_character
from ecs_input.menu.binding_editor import BindingEditor, MenuEntry
from ecs_input.menu.motion_gates import move_gates

type _RowIndex = dict[tuple[int, bool], list[tuple[MenuEntry, Source]]]
"""Rows by code, and by whether they are defaults."""


class ControlUse(NamedTuple):
    """An entry of some page, which has a control."""

    editor: BindingEditor
    entry: MenuEntry


class ConflictFinder:
    def __init__(self) -> None:
        #: The context of each page, or None for the base map.
        self.contexts: dict[BindingEditor, Context | None] = {}
        #: Each page's rows, for the map and family that they were last indexed for.
        self._indices: dict[BindingEditor, tuple[object, _RowIndex]] = {}

    def find_conflicts(
        self, use: ControlUse, source: Source, family: ControllerType | None
    ) -> list[ControlUse]:
        """Return the other uses of ``source`` that can be live together with ``use``.

        Two entries whose defaults share a control are meant to, as walking and driving share W.
        """
        is_default = source in use.editor.list_defaults(use.entry)
        others = (
            ControlUse(editor, entry)
            for editor in self.contexts
            for entry, other_source in self._iterate_rows(editor, source, family, is_default)
            if entry != use.entry and sources_conflict(source, other_source, family)
        )
        return [
            other
            for other in dict.fromkeys(others)
            if self._can_be_live(use, other) and not _share_default(use, other, source, family)
        ]

    def apply_result(
        self, editor: BindingEditor, result: ActionMap, family: ControllerType
    ) -> None:
        """Give ``editor`` the map ``result``, with what that means for the other pages."""
        if use := self.find_lockout(editor, result, family):
            raise use.editor.create_lockout_error(use.entry)
        previous = editor.actions.copy()
        editor.apply_result(result)
        for each in self.contexts if self.contexts[editor] is None else (editor,):
            move_gates(each, editor, previous)

    def find_lockout(
        self, editor: BindingEditor, result: ActionMap, family: ControllerType
    ) -> ControlUse | None:
        """Return an essential entry that a context would hide once ``editor`` had ``result``."""
        hidden_before, actions, editor.actions = self._list_hidden(family), editor.actions, result
        try:
            hidden_after = self._list_hidden(family)
        finally:
            editor.actions = actions
        return next((each[0] for each in hidden_after if each not in hidden_before), None)

    def _list_hidden(self, family: ControllerType) -> list[tuple[ControlUse, bool]]:
        """Return the base map's essential entries that lack a usable control on keys or a pad."""
        base = next(editor for editor, context in self.contexts.items() if context is None)
        hidden = []
        for entry in filter(base.is_essential, base.list_entries()):
            use = ControlUse(base, entry)
            for is_on_pad in (False, True):
                sources = [s for s in base.list_sources(entry) if s._info.is_on_pad == is_on_pad]
                if all(self._is_hidden(use, source, family) for source in sources):
                    hidden.append((use, is_on_pad))
        return hidden

    def _is_hidden(self, use: ControlUse, source: Source, family: ControllerType) -> bool:
        contexts = (self.contexts[each.editor] for each in self.find_conflicts(use, source, family))
        return any(c and c.consume and use.entry.action not in c.passthrough for c in contexts)

    def _can_be_live(self, *uses: ControlUse) -> bool:
        """Return False if the context of one of the two hides the other's action outright."""
        return uses[0].editor is uses[1].editor or not any(
            context and context.modal and other.entry.action not in context.passthrough
            for use, other in (uses, uses[::-1])
            for context in [self.contexts[use.editor]]
        )

    def _iterate_rows(
        self,
        editor: BindingEditor,
        source: Source,
        family: ControllerType | None,
        skips_defaults: bool,
    ) -> Iterator[tuple[MenuEntry, Source]]:
        frozen_map = editor.actions._get_frozen_map()
        if editor not in self._indices or self._indices[editor][0] != (frozen_map, family):
            self._indices[editor] = (frozen_map, family), _index_rows(editor, family)
        for code in _list_codes(source, family):
            for is_default in (False,) if skips_defaults else (False, True):
                yield from self._indices[editor][1].get((code, is_default), ())


def _index_rows(editor: BindingEditor, family: ControllerType | None) -> _RowIndex:
    rows: _RowIndex = {}
    for each in dict.fromkeys((None, family)):
        for action_id, source, _ in editor.actions._get_frozen_map().resolve_device(each).bindings:
            entry = MenuEntry(action_id, source.component)
            is_default = source in editor.list_defaults(entry)
            for code in _list_codes(source, family):
                rows.setdefault((code, is_default), []).append((entry, source))
    return rows


def _list_codes(source: Source, family: ControllerType | None) -> tuple[int, ...]:
    return tuple(get_codes(locate_character(source).control, family))


def _share_default(
    use: ControlUse, other: ControlUse, source: Source, family: ControllerType | None
) -> bool:
    """Return whether the two share a default on the kind of device that has ``source``."""
    return any(
        sources_conflict(first, second, family)
        for first in use.editor.list_defaults(use.entry)
        for second in other.editor.list_defaults(other.entry)
        if first._info.is_on_pad == source._info.is_on_pad
    )
