"""The page of the controls menu that lists one map."""

from collections.abc import Collection, Mapping
from functools import partial

from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import ControllerType, PadButton
from ecs_input.controls.joystick import JOYSTICK_CONTROL_TYPES
from ecs_input.controls.keys import Key
from ecs_input.controls.translation import mark_text, translate_text
from ecs_input.mapping.context import Context
from ecs_input.mapping.options import convert_to_title
from ecs_input.menu.binding_editor import CELLS_PER_DEVICE, BindingEditor, CellAddress, MenuEntry
from ecs_input.menu.conflict_finder import ConflictFinder, ControlUse
from ecs_input.menu.menu_model import Cell, MenuCallbacks, MenuRow, RowKind
from ecs_input.menu.rebinder import Rebinder, describe_conflict
from ecs_input.profiles.user_profile import UserProfile
from ecs_input.prompts.labels import create_source_prompt


class BindingsPage:
    """The page of the base map, or of one context."""

    def __init__(
        self,
        profile: UserProfile,
        context: Context | None,
        essential_ids: Collection[ActionId] | None,
        titles: Mapping[ActionId, str],
        callbacks: MenuCallbacks,
        rebinder: Rebinder,
        finder: ConflictFinder,
    ) -> None:
        self._profile, self._callbacks, self._rebinder = profile, callbacks, rebinder
        self._context_name = context.name if context else None
        self.title = convert_to_title(context.name) if context else mark_text("Game")
        actions = profile.actions_for(context) if context else profile.actions
        defaults = profile.defaults(self._context_name)
        if essential_ids is None:
            essential_ids = {
                action_id
                for action_id, source in defaults._get_frozen_map().bindings
                if (context and context.modal) or source.control in (Key.ESCAPE, PadButton.START)
            }
        self._editor = BindingEditor(actions, defaults, essential_ids, titles)
        self._finder, finder.contexts[self._editor] = finder, context

    def create_rows(self, family: ControllerType) -> list[MenuRow]:
        """Return a row for each entry. The pad columns show the buttons of ``family``."""
        pad = self._callbacks.find_pad()
        self._family, self._pad_name = family, pad.name if pad else ""
        return [
            self._create_row(entry, first_index)
            for entry in self._editor.list_entries()
            for first_index in range(
                0, self._editor.count_cells(entry, family) or 1, CELLS_PER_DEVICE
            )
        ]

    def _create_row(self, entry: MenuEntry, first_index: int) -> MenuRow:
        cells = [
            self._create_cell(CellAddress(entry, column_family, first_index + index))
            for column_family in (None, self._family)
            for index in range(CELLS_PER_DEVICE)
        ]
        reset_entry = partial(self._callbacks.apply_edit, partial(self._reset_entry, entry))
        reset_cell = Cell(
            translate_text("Reset"), None if self._editor.is_default(entry) else reset_entry
        )
        return MenuRow(RowKind.BINDINGS, self._editor.get_title(entry), [*cells, reset_cell])

    def _create_cell(self, address: CellAddress) -> Cell:
        editor = self._editor
        cell = Cell(reason=editor.describe_restriction(address))
        if source := editor.get_source(address):
            cell.prompt = create_source_prompt(
                source, address.family, self._profile.glyph_family, self._pad_name
            )
            cell.text = cell.prompt.label
            if uses := self._finder.find_conflicts(
                ControlUse(editor, address.entry), source, self._family
            ):
                cell.conflict = describe_conflict(cell.text, uses)
            if isinstance(source.control, JOYSTICK_CONTROL_TYPES):
                cell.device_name = source.control.device or ""
            cell.clear = partial(
                self._callbacks.apply_edit, partial(editor.remove_source, address.entry, source)
            )
        if not cell.reason:
            cell.select = partial(
                self._rebinder.start_capture, editor, address, self._finder, cell.clear
            )
        return cell

    def _reset_entry(self, entry: MenuEntry) -> None:
        result, default_actions = self._editor.propose_reset(entry)
        self._finder.apply_result(self._editor, result, self._family)
        for action in default_actions:
            self._profile.reset_map(self._context_name, action)
