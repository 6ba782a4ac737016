"""Conventional rows, to ``add`` to a map."""

from collections.abc import Iterator, Sequence
from typing import Final

from ecs_input.controls.actions import Action
from ecs_input.controls.gamepad import DPAD_BUTTONS, PadButton, PadStick
from ecs_input.controls.keys import Key
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.refinements import as_component
from ecs_input.controls.source import Dir
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.directions import ARROWS, WASD

__all__ = ["create_menu_map", "directional", "directional_vector"]

_KEY_GROUPS: Final = {"both": (WASD, ARROWS), "wasd": (WASD,), "arrows": (ARROWS,)}


def directional(
    up: Action, down: Action, left: Action, right: Action, *, keys: str | Sequence[Key] = "both"
) -> ActionMap:
    """Return four digital actions on the keys and the d-pad.

    Args:
        up: The action for up.
        down: The action for down.
        left: The action for left.
        right: The action for right.
        keys: "both", "wasd", "arrows", or four keys in the order up, down, left, right.
    """
    actions = dict(zip(Dir, (up, down, left, right), strict=True))
    return ActionMap((actions[direction], control) for direction, control in _list_controls(keys))


def directional_vector(move: Action, *, keys: str | Sequence[Key] = "both") -> ActionMap:
    """Return one vector action on the left stick, the keys and the d-pad.

    Args:
        move: The action.
        keys: "both", "wasd", "arrows", or four keys in the order up, down, left, right.
    """
    buttons = [as_component(control, direction) for direction, control in _list_controls(keys)]
    return ActionMap([(move, [PadStick.LEFT, *buttons])])


def create_menu_map(
    navigate: Action, confirm: Action, back: Action, *, click: Action | None = None
) -> ActionMap:
    """Return the conventional rows of a menu, for keys and pads.

    Args:
        navigate: A vector on the left stick, WASD, the arrows and the d-pad.
        confirm: On either Enter key, Space and the button that is labelled A.
        back: On Escape and the button that is labelled B.
        click: On the left mouse button, and so on a finger; with None, there is no such row.
    """
    actions = directional_vector(navigate)
    actions.bind(confirm, Key.RETURN, Key.KP_ENTER, Key.SPACE, PadButton.FACE_LABEL_A)
    actions.bind(back, Key.ESCAPE, PadButton.FACE_LABEL_B)
    if click is not None:
        actions.bind(click, MouseButton.LEFT)
    return actions


def _list_controls(keys: str | Sequence[Key]) -> Iterator[tuple[Dir, Key | PadButton]]:
    groups = _KEY_GROUPS.get(keys.lower()) if isinstance(keys, str) else (tuple(keys),)
    if groups is None or any(len(group) != len(Dir) for group in groups):
        raise ValueError(f'keys must be "both", "wasd", "arrows" or four keys, got {keys!r}')
    for group in (*groups, DPAD_BUTTONS.values()):
        yield from zip(Dir, group, strict=True)
