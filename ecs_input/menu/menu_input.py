"""The menu's own controls. Players cannot rebind them, so they always work."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Final

from ecs_input.controls.action_edge import CANCEL, PRESS, RELEASE, ActionEdge
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.gamepad import DPAD_BUTTONS, TOUCH_DEVICE, PadButton
from ecs_input.controls.joystick import JoyButton, JoyHat
from ecs_input.controls.keys import Key
from ecs_input.controls.mouse import MouseAxis, MouseButton, Wheel
from ecs_input.controls.source import Dir
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.mapping import presets
from ecs_input.mapping.context import Context, FixedContext
from ecs_input.routing.handler import InputEvent
from ecs_input.state.action_event import Phase


class MenuAction(Enum):
    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()
    # These are separate, because the page that tunes sticks must let them move freely.
    STICK_UP = auto()
    STICK_DOWN = auto()
    STICK_LEFT = auto()
    STICK_RIGHT = auto()
    SELECT = auto()
    BACK = auto()
    CLEAR = auto()
    NEXT_PAGE = auto()
    PREVIOUS_PAGE = auto()
    CLICK = auto()
    RIGHT_CLICK = auto()
    SCROLL_UP = auto()
    SCROLL_DOWN = auto()


_DIRECTIONS: Final = [Vec2(*direction.value) for direction in Dir]
_BUTTON_STEPS: Final = dict(zip(list(MenuAction)[:4], _DIRECTIONS, strict=True))
STICK_STEPS: Final = dict(zip(list(MenuAction)[4:8], _DIRECTIONS, strict=True))
STEPS: Final[Mapping[Action, Vec2]] = dict([*_BUTTON_STEPS.items(), *STICK_STEPS.items()])


def create_menu_context() -> Context:
    actions = presets.directional(*_BUTTON_STEPS)
    for action, direction in zip(_BUTTON_STEPS, DPAD_BUTTONS, strict=True):
        actions.bind(action, JoyHat(0, direction))
    for action in STICK_STEPS:
        actions.bind(action, PadButton[f"LEFT_{action.name}"])
    actions.bind(
        MenuAction.SELECT, Key.RETURN, Key.KP_ENTER, Key.SPACE, PadButton.FACE_LABEL_A, JoyButton(0)
    )
    actions.bind(MenuAction.BACK, Key.ESCAPE, PadButton.FACE_LABEL_B, PadButton.START, JoyButton(1))
    actions.bind(MenuAction.CLEAR, Key.DELETE, Key.BACKSPACE, PadButton.FACE_LABEL_X, JoyButton(2))
    actions.bind(MenuAction.NEXT_PAGE, Key.TAB, Key.PAGE_DOWN, PadButton.SHOULDER_R, JoyButton(3))
    actions.bind(MenuAction.PREVIOUS_PAGE, Key.PAGE_UP, PadButton.SHOULDER_L)
    actions.bind(MenuAction.CLICK, MouseButton.LEFT)
    actions.bind(MenuAction.RIGHT_CLICK, MouseButton.RIGHT)
    actions.bind(MenuAction.SCROLL_UP, Wheel.UP)
    actions.bind(MenuAction.SCROLL_DOWN, Wheel.DOWN)
    return FixedContext("controls menu", actions, modal=True)


class DialogClicks:
    """A handler above a capture. It keeps fingers, and clicks on the dialog, from being bound."""

    def __init__(self, find_target: Callable[[], tuple[Vec2, bool]]) -> None:
        """``find_target`` returns the cursor, and whether that is on a button of the dialog."""
        self._find_target = find_target
        #: The clicks since the last tick.
        self.edges: list[ActionEdge] = []

    def handle(self, event: InputEvent, /) -> bool:
        is_finger = event.device == TOUCH_DEVICE
        if event.control is not MouseButton.LEFT:
            return is_finger and isinstance(event.control, MouseAxis)
        cursor, is_on_button = self._find_target()
        kind = PRESS if event.phase is Phase.PRESSED else CANCEL if event.cancelled else RELEASE
        self.edges.append(
            ActionEdge(0, get_action_id(MenuAction.CLICK), kind, ZERO, event.device, cursor)
        )
        return is_finger or is_on_button
