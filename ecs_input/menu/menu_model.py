"""What the controls menu shows, as plain data, and what its pages can ask of it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from attrs import define, field

from ecs_input.controls.library_enum import LibraryEnum
from ecs_input.controls.translation import translate_text
from ecs_input.devices.gamepad_registry import GamepadInfo
from ecs_input.prompts.labels import Prompt


class RowKind(LibraryEnum):
    """A ``BINDINGS`` row has two keyboard cells, two pad cells and a reset button. An action
    with more controls has further rows.

    A ``SLIDER`` and a ``CHOICE`` have one cell. ``BUTTONS`` is the last row, and can be on a page.
    """

    TABS = 0
    BINDINGS = 1
    SLIDER = 2
    BUTTONS = 3
    CHOICE = 4


@define
class Cell:
    """Something that can have the focus. One with no ``select`` or ``slide`` is disabled."""

    text: str = ""
    select: Callable[[], None] | None = None
    #: A binding cell's control; and the call that removes it, or that resets a setting.
    prompt: Prompt | None = None
    clear: Callable[[], None] | None = None
    #: Whether it is the current tab.
    chosen: bool = False
    #: A slider's position from 0 to 1, and the call that sets it.
    fraction: float = 0.0
    slide: Callable[[float], None] | None = None
    #: The call that moves a slider or a choice to its previous (-1) or next (1) value.
    step: Callable[[int], None] | None = None
    #: Why it is disabled, if the player needs to know.
    reason: str = ""
    #: The raw joystick that its control is on, since several can have an "Axis 1".
    device_name: str = ""
    #: What else its control does, if the game did not intend that.
    conflict: str = ""


@define
class MenuRow:
    kind: RowKind
    title: str = ""
    cells: list[Cell] = field(factory=list)


@define
class Dialog:
    """A question over the menu. While it shows, the focus is among its buttons, as row 0."""

    title: str
    text: str
    buttons: list[Cell] = field(factory=list)


class MenuCallbacks(NamedTuple):
    #: Runs an edit of the profile, and then applies and saves the result.
    apply_edit: Callable[[Callable[[], object]], None]
    #: Shows a dialog in place of any other; None dismisses it.
    set_dialog: Callable[[Dialog | None], None]
    show_message: Callable[[str], None]
    #: Returns the player's own pad, or else any other player's.
    find_pad: Callable[[], GamepadInfo | None]

    def create_cancel_button(self) -> Cell:
        return Cell(translate_text("Cancel"), partial(self.set_dialog, None))
