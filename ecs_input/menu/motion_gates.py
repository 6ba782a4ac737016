"""Keeps the button of a chord with motion on the action that it goes with, as a gyro with Aim."""

from contextlib import suppress

from ecs_input.controls.control_info import Control, controls_overlap, find_overlap
from ecs_input.controls.source import Source
from ecs_input.mapping.action_map import ActionMap
from ecs_input.menu.binding_editor import BindingEditor, MenuEntry, is_gated


def move_gates(editor: BindingEditor, edited: BindingEditor, previous: ActionMap) -> None:
    """Have the chords of ``editor`` follow the change of ``edited`` from the map ``previous``."""
    for entry in editor.list_entries():
        defaults = filter(is_gated, editor.list_defaults(entry))
        buttons = [modifier for source in defaults for modifier in source.modifiers]
        anchors = [
            anchor
            for anchor in (edited.list_entries() if buttons else ())
            for source in edited.list_defaults(anchor)
            if find_overlap(source.control, buttons)
        ]
        moves = [move for anchor in anchors for move in _list_moves(edited, anchor, previous)]
        for source in filter(is_gated, editor.list_sources(entry) if moves else ()):
            modifiers = tuple(
                next((new for old, new in moves if controls_overlap(old, each)), each)
                for each in source.modifiers
            )
            with suppress(TypeError, ValueError):  # not every control can be a modifier
                editor.actions.rebind(entry.action, source, Source(source.control, modifiers))


def _list_moves(
    editor: BindingEditor, entry: MenuEntry, previous: ActionMap
) -> list[tuple[Control, Control]]:
    """Return each control that ``entry`` has lost, with one that it has gained on that device."""
    old, new = previous.sources(entry.action), editor.actions.sources(entry.action)
    return [
        (lost.control, gained.control)
        for lost in old
        for gained in new
        if lost not in new and gained not in old and lost._info.is_on_pad == gained._info.is_on_pad
    ]
