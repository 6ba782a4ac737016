"""Captures a control for one cell of the menu, and asks what to do about a conflict."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Final

from ecs_input.controls.action_edge import ActionEdge
from ecs_input.controls.actions import ActionId
from ecs_input.controls.character import Character
from ecs_input.controls.gamepad import ControllerType, DeviceKind
from ecs_input.controls.keys import Key
from ecs_input.controls.source import Source
from ecs_input.controls.translation import mark_text, translate_text
from ecs_input.controls.vec2 import Vec2
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.conflicts import sources_conflict
from ecs_input.mapping.display_names import get_action_title
from ecs_input.menu.binding_editor import BindingEditError, BindingEditor, CellAddress, Proposal
from ecs_input.menu.conflict_finder import ConflictFinder, ControlUse
from ecs_input.menu.menu_input import DialogClicks
from ecs_input.menu.menu_model import Cell, Dialog, MenuCallbacks
from ecs_input.prompts.labels import create_source_prompt
from ecs_input.routing.capture import DEFAULT_CANCEL_CONTROLS, Capture
from ecs_input.systems.runtime import InputRuntime

_CAPTURE_TIMEOUT: Final = 5.0
#: By the kind of device, and by whether an analog control is expected.
_CAPTURE_INSTRUCTIONS: Final = {
    (DeviceKind.KEYBOARD_MOUSE, False): mark_text("Press a key or mouse button"),
    (DeviceKind.KEYBOARD_MOUSE, True): mark_text("Move the mouse"),
    (DeviceKind.GAMEPAD, False): mark_text("Press a button"),
    (DeviceKind.GAMEPAD, True): mark_text("Move a stick"),
}
#: For a raw joystick, by whether an analog control is expected.
_JOYSTICK_INSTRUCTIONS: Final = {
    False: mark_text("Press a button or a pedal"),
    True: mark_text("Move an axis"),
}
_MAX_LISTED_TITLES: Final = 4


class Rebinder:
    def __init__(
        self,
        runtime: InputRuntime,
        slot: int,
        titles: Mapping[ActionId, str],
        callbacks: MenuCallbacks,
        find_pointer_target: Callable[[], tuple[Vec2, bool]],
    ) -> None:
        self._runtime, self._slot, self._titles, self._callbacks = runtime, slot, titles, callbacks
        self.capture: Capture | None = None
        self._clicks = DialogClicks(find_pointer_target)
        #: The family whose buttons the pad columns show.
        self.family = ControllerType.XBOX
        self._on_capture: Callable[[Source], None] = lambda _: None

    def start_capture(
        self,
        editor: BindingEditor,
        cell: CellAddress,
        finder: ConflictFinder,
        remove_control: Callable[[], None] | None,
    ) -> None:
        """Wait for a control for ``cell``. A pointer can also cancel, or ``remove_control``."""
        runtime, pad = self._runtime, self._callbacks.find_pad()
        if runtime.is_replaying:
            return
        if cell.family:
            kind, slot = DeviceKind.GAMEPAD, pad.slot if pad else None
            problem = translate_text("Connect a pad to change this.")
        else:
            kind, slot = DeviceKind.KEYBOARD_MOUSE, next(iter(runtime.devices.keyboard_slots), None)
            problem = translate_text("Connect a keyboard to change this.")
        if slot is None:
            self._callbacks.show_message(problem)
            return
        is_analog = editor.is_analog(cell.entry) and not editor.is_gated_motion(cell)
        has_character = isinstance(getattr(editor.get_source(cell), "control", None), Character)
        # Otherwise Pause could never be put back on Escape.
        missing_controls = editor.list_missing_controls(cell.entry)
        cancel = [each for each in DEFAULT_CANCEL_CONTROLS if each not in missing_controls]
        self.capture = runtime.bindings.capture(
            slot,
            _CAPTURE_TIMEOUT,
            kind=kind,
            analog=is_analog,
            cancel=cancel,
            characters=has_character,
        )
        runtime.bindings.push(self._clicks, slot)
        self._on_capture = partial(self._bind_source, editor, cell, finder)
        instruction = _CAPTURE_INSTRUCTIONS[kind, is_analog]
        if cell.family is ControllerType.UNKNOWN:
            instruction = _JOYSTICK_INSTRUCTIONS[is_analog]
        title = editor.get_title(cell.entry)
        buttons = [Cell(translate_text("Cancel"), partial(self.finish_capture, self.capture))]
        if remove_control:
            buttons.append(
                Cell(translate_text("Remove"), partial(self._remove_control, remove_control))
            )
        self._callbacks.set_dialog(Dialog(title, translate_text(instruction), buttons))

    def take_clicks(self) -> list[ActionEdge]:
        """Return the clicks that the capture has hidden from the menu's actions."""
        edges, self._clicks.edges = self._clicks.edges, []
        return edges

    def close_capture(self) -> None:
        if self.capture:
            self.capture.close()
            self._runtime.bindings.remove(self._clicks)
        self.capture, self._clicks.edges = None, []

    def finish_capture(self, capture: Capture) -> None:
        """Act on the result of ``capture``, which is cancelled if it has none yet."""
        self.close_capture()
        self._callbacks.set_dialog(None)
        if capture.source:
            self.family = capture.family or self.family
            self._on_capture(capture.source)

    def _remove_control(self, remove_control: Callable[[], None]) -> None:
        self.close_capture()
        remove_control()

    def _bind_source(
        self, editor: BindingEditor, cell: CellAddress, finder: ConflictFinder, source: Source
    ) -> None:
        family = self.family if source._info.is_on_pad else None
        try:
            proposal = editor.propose_binding(cell, source, family)
        except BindingEditError as error:
            self._callbacks.show_message(str(error))
            return
        glyph_family = self._runtime.diagnostics.get_glyph_family(self._slot)
        name = create_source_prompt(source, family, glyph_family).label
        title = editor.get_title(cell.entry)
        cancel_button = self._callbacks.create_cancel_button()

        def apply_map(result: ActionMap) -> None:
            self._callbacks.apply_edit(partial(finder.apply_result, editor, result, self.family))

        def resolve_own_conflict() -> None:
            if proposal.displaced_entries:
                text = describe_conflict(
                    name, [ControlUse(editor, e) for e in proposal.displaced_entries]
                )
                buttons = _list_conflict_buttons(proposal, apply_map)
                self._callbacks.set_dialog(Dialog(title, text, [*buttons, cancel_button]))
            else:
                apply_map(proposal.result)

        use = ControlUse(editor, cell.entry)
        others = [
            each for each in finder.find_conflicts(use, source, family) if each.editor is not editor
        ]
        text = describe_conflict(name, others) if others else None
        if finder.contexts[editor] is None:
            text = text or self._describe_other_player_use(source, name)
        if text:
            # A context that took the last control of Pause would leave no way to this menu.
            is_locked = finder.find_lockout(editor, proposal.result, self.family)
            accept_buttons = (
                [] if is_locked else [Cell(translate_text("Use anyway"), resolve_own_conflict)]
            )
            self._callbacks.set_dialog(Dialog(title, text, [cancel_button, *accept_buttons]))
        else:
            resolve_own_conflict()

    def _describe_other_player_use(self, new_source: Source, name: str) -> str | None:
        """Return who else has this key in their map, among players that share the keyboard."""
        keyboard_slots = self._runtime.devices.keyboard_slots
        if self._slot in keyboard_slots and isinstance(new_source.control, Key):
            for slot in (slot for slot in keyboard_slots if slot != self._slot):
                for binding in self._runtime.bindings.actions(slot)._get_frozen_map().bindings:
                    if sources_conflict(binding.source, new_source, None):
                        return translate_text(
                            "{control} is already used by player {number} for {action}.",
                            control=name,
                            number=slot + 1,
                            action=get_action_title(binding.action_id, self._titles),
                        )
        return None


def _list_conflict_buttons(
    proposal: Proposal, apply_map: Callable[[ActionMap], None]
) -> list[Cell]:
    text = translate_text("Swap") if proposal.is_swap else translate_text("Replace")
    results = ((text, proposal.result), (translate_text("Keep both"), proposal.shared_result))
    return [Cell(label, partial(apply_map, each)) for label, each in results if each]


def describe_conflict(name: str, uses: list[ControlUse]) -> str:
    """Return that the control called ``name`` has ``uses``."""
    titles = list(dict.fromkeys(use.editor.get_title(use.entry) for use in uses))
    if len(titles) > _MAX_LISTED_TITLES:
        count = len(titles) - _MAX_LISTED_TITLES + 1
        titles[-count:] = [translate_text("others ({number})", number=count)]
    others = reduce(lambda a, b: translate_text("{first} and {second}", first=a, second=b), titles)
    return translate_text("{control} is already used for {action}.", control=name, action=others)
