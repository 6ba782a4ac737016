"""Tells hovers, clicks and drags apart, for a mouse, a finger or a virtual cursor."""

from typing import Final, Protocol

from attrs import define

from ecs_input.controls.action_edge import PRESS, RELEASE, ActionEdge
from ecs_input.controls.gamepad import TOUCH_DEVICE
from ecs_input.controls.travel import DELIBERATE_MOUSE_TRAVEL
from ecs_input.controls.vec2 import Vec2
from ecs_input.state.raw_state import PointerState

#: The most pixels that a mouse, and a finger, can move during a click.
_MOUSE_SLOP: Final = 5
_FINGER_SLOP: Final = 12


@define(eq=False)
class Press[T]:
    """A button or finger that is down on ``target``."""

    target: T
    is_finger: bool
    #: Where it went down, where it is, and where ``handle_drag`` last saw it.
    origin: Vec2
    cursor: Vec2
    reported_cursor: Vec2
    is_dragging: bool = False


class PointerClient[T](Protocol):
    """What there is to point at, and what happens to it."""

    def find_target(self, cursor: Vec2) -> T | None: ...

    def handle_hover(self, target: T) -> None:
        """React to the pointer moving onto ``target``, or going down on it."""

    def handle_press(self, press: Press[T]) -> None: ...

    def handle_click(self, press: Press[T]) -> None: ...

    def can_drag(self, press: Press[T]) -> bool: ...

    def handle_drag(self, press: Press[T]) -> None:
        """React to the motion since ``press.reported_cursor``."""

    def handle_drop(self, press: Press[T], is_cancelled: bool) -> None: ...


class PointerTracker[T]:
    """Follows one pointer. In each tick, call ``begin_tick``, ``handle_edge`` and ``end_tick``.

    A press has ended before the call that reports its end, so that call may raise or re-enter.
    """

    def __init__(self, client: PointerClient[T]) -> None:
        self._client = client
        self.press: Press[T] | None = None
        #: The last cursor, or None if it is unknown.
        self._cursor: Vec2 | None = None
        #: Where it stood when something else last set the focus; None once it has left there.
        self._rest_cursor: Vec2 | None = None
        self._is_new = True

    @property
    def is_leading(self) -> bool:
        """Whether the pointer has been used since anything else set the focus."""
        return self._rest_cursor is None and not self._is_new

    def reset(self, is_resting: bool = True) -> None:
        """Forget the earlier ticks. Unless it ``is_resting``, the next position is a move."""
        self._cursor, self._rest_cursor, self._is_new = None, None, is_resting

    def mark_resting(self) -> None:
        """Have the pointer take the focus back only with a deliberate move, and not with a bump."""
        self._rest_cursor = self._cursor

    def begin_tick(self, pointer: PointerState, is_picture_changed: bool = False) -> None:
        """Start a tick. If the picture has changed, the cursor moves though the mouse may not."""
        self._pointer = pointer
        # A first report has motion, but no earlier position.
        if self._is_new and (pointer.cursor_delta or not pointer.raw_delta):
            self._rest_cursor = self._cursor = pointer.cursor - pointer.cursor_delta
        self._is_new = False
        if is_picture_changed and not pointer.raw_delta:
            self._rest_cursor = self._cursor = pointer.cursor

    def move_cursor(self, cursor: Vec2) -> None:
        """Follow the cursor to a moment within the tick."""
        old_cursor, self._cursor = self._cursor, cursor
        if press := self.press:
            press.cursor = cursor
            slop = _FINGER_SLOP if press.is_finger else _MOUSE_SLOP
            if not press.is_dragging and (cursor - press.origin).length() > slop:
                press.is_dragging = self._client.can_drag(press)
                if press.is_finger and not press.is_dragging:
                    self.press = None
        elif cursor != old_cursor:
            rest = self._rest_cursor
            if rest is None or (cursor - rest).length() >= DELIBERATE_MOUSE_TRAVEL:
                self._rest_cursor = None
                if (target := self._find_target(cursor)) is not None:
                    self._client.handle_hover(target)

    def handle_edge(self, edge: ActionEdge) -> None:
        """Act on a press or release of the click, at that edge's own cursor."""
        if edge.kind is PRESS:
            self.cancel_press()
            self._cursor = cursor = edge.cursor
            if (target := self._find_target(cursor)) is not None:
                self.press = Press(target, edge.device == TOUCH_DEVICE, cursor, cursor, cursor)
                self._client.handle_hover(target)
                self._client.handle_press(self.press)
        elif edge.kind is not RELEASE:
            self.cancel_press()
        elif self.press:
            self.move_cursor(edge.cursor)
            self._report_drag()
            press, self.press = self.press, None
            if press and press.is_dragging:
                self._client.handle_drop(press, False)
            elif press and self._find_target(edge.cursor) == press.target:
                self.mark_resting()  # the click can open a screen with a focus of its own
                self._client.handle_click(press)

    def end_tick(self, is_held: bool) -> None:
        """Follow the cursor to the end of the tick, in which the click ``is_held`` or not."""
        if not is_held:
            self.cancel_press()  # its release came in a tick that was not seen
        self.move_cursor(self._pointer.cursor)
        self._report_drag()

    def cancel_press(self) -> None:
        press, self.press = self.press, None
        if press and press.is_dragging:
            self._client.handle_drop(press, True)

    def _find_target(self, cursor: Vec2) -> T | None:
        """Return what is under ``cursor``. In the bars around a picture, that is clamped."""
        is_outside = not self._pointer.is_on_screen and cursor == self._pointer.cursor
        return None if is_outside else self._client.find_target(cursor)

    def _report_drag(self) -> None:
        if (press := self.press) and press.is_dragging and press.cursor != press.reported_cursor:
            self._client.handle_drag(press)
            press.reported_cursor = press.cursor
