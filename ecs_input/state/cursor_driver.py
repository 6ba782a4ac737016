"""Moves one slot's cursor by an action's vector."""

from ecs_input.controls.actions import ActionId
from ecs_input.controls.vec2 import ZERO, Vec2, clamp
from ecs_input.state.raw_state import PointerState


class CursorDriver:
    def __init__(self) -> None:
        #: The action that moves it; None while it stands where the last component left it.
        self.action_id: ActionId | None = None
        self.speed = 0.0
        self.start: Vec2 | None = None
        #: Whether the mouse has been used deliberately since the action last moved it.
        self.follows_mouse = True
        #: The size of the picture, if it is known.
        self.size: tuple[int, int] | None = None
        #: The exact position in the current tick, and in the last live one; None before the first.
        self.position: Vec2 | None = None
        self._live_position: Vec2 | None = None
        self._mouse_cursor: Vec2 | None = None

    def follow_frame(self, pointer: PointerState) -> None:
        """Continue from an applied frame. If that is the live tick again, so is the fraction."""
        if pointer.is_on_screen:
            live = self._live_position
            is_live = live is not None and _round_position(live) == pointer.cursor
            self.position = live if is_live else pointer.cursor

    def move_live_pointer(self, mouse: PointerState, offset: Vec2) -> PointerState:
        """Return the next tick's pointer: at the mouse if that leads, and moved by ``offset``."""
        has_cursor_changed = mouse.is_on_screen and mouse.cursor != self._mouse_cursor
        has_moved = mouse.cursor_delta or has_cursor_changed or mouse.pressed_buttons
        is_first = self.position is None and self.start is not None
        is_at_mouse = self.follows_mouse and has_moved and not is_first
        self._mouse_cursor = mouse.cursor
        if is_at_mouse and offset == mouse.raw_delta:
            offset = ZERO  # the action has a row for the mouse's own motion
        if offset or (self.position is None and not is_at_mouse):
            self.follows_mouse = False
        pointer = self.move_pointer(mouse, mouse.cursor if is_at_mouse else self.position, offset)
        self._live_position = self.position
        return pointer

    def move_pointer(self, pointer: PointerState, start: Vec2 | None, offset: Vec2) -> PointerState:
        """Return ``pointer``, moved from ``start``, or with None from its first position."""
        if start is None:
            start = Vec2(*self.size or (0, 0)) / 2 if self.start is None else self.start
        x, y = start + offset
        if self.size:
            width, height = self.size
            x, y = clamp(x, 0, width - 1), clamp(y, 0, height - 1)
        old_position, self.position = self.position, Vec2(x, y)
        cursor = _round_position(self.position)
        delta = cursor - (cursor if old_position is None else _round_position(old_position))
        return pointer._replace(cursor=cursor, is_on_screen=True, cursor_delta=delta)


def _round_position(position: Vec2) -> Vec2:
    return Vec2(round(position.x), round(position.y))
