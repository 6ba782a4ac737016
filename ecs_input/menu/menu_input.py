"""The menu's own controls. Players cannot rebind them, so they always work."""

from enum import Enum, auto
from typing import Final, NamedTuple

from ecs_input.controls.gamepad import DPAD_BUTTONS, PadButton
from ecs_input.controls.joystick import JoyButton, JoyHat
from ecs_input.controls.keys import Key
from ecs_input.controls.mouse import MouseButton, Wheel
from ecs_input.gestures.graph import GestureGraph
from ecs_input.gestures.repeat import Repeat
from ecs_input.mapping import presets
from ecs_input.mapping.context import Context, FixedContext
from ecs_input.state.reader import Reader
from ecs_input.state.tick_state import TickState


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


class FocusStep(NamedTuple):
    rows: int
    columns: int


_STEPS: Final = (FocusStep(-1, 0), FocusStep(1, 0), FocusStep(0, -1), FocusStep(0, 1))
_BUTTON_STEPS: Final = dict(zip(list(MenuAction)[:4], _STEPS, strict=True))
_STICK_STEPS: Final = dict(zip(list(MenuAction)[4:8], _STEPS, strict=True))
#: The derived actions are the indices of the directions.
_STEP_GRAPH: Final = GestureGraph(
    {n: Repeat(action, 0.35, 0.07) for n, action in enumerate((*_BUTTON_STEPS, *_STICK_STEPS))}
)


def create_menu_context() -> Context:
    actions = presets.directional(*_BUTTON_STEPS)
    for action, direction in zip(_BUTTON_STEPS, DPAD_BUTTONS, strict=True):
        actions.bind(action, JoyHat(0, direction))
    for action in _STICK_STEPS:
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


class Navigator:
    """Runs the menu's own gestures, which turn held directions into repeating steps."""

    def __init__(self) -> None:
        self._state: TickState | None = None

    def list_steps(self, reader: Reader, includes_stick: bool) -> list[FocusStep]:
        self._state = state = self._state or TickState(reader._tick_state.clock, _STEP_GRAPH)
        state.commit_frame(reader.frame().only(*_BUTTON_STEPS, *_STICK_STEPS))
        step_count = len(_STEPS) * (2 if includes_stick else 1)
        counts = [state.press_counts.get(index, 0) for index in range(step_count)]
        return [_STEPS[n % len(_STEPS)] for n, count in enumerate(counts) for _ in range(count)]
