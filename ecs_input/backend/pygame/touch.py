"""SDL's fingers, and the mouse events that it makes from the first of them."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Final

import pygame

from ecs_input.backend import sdl
from ecs_input.backend.pygame.correction import Correction
from ecs_input.backend.pygame.event_fields import FIELD_ERRORS
from ecs_input.backend.pygame.pointer import PygamePointer
from ecs_input.controls.vec2 import validate_pair
from ecs_input.devices.devices import Devices

type FingerId = tuple[int, int]

#: With SDL_MOUSE_TOUCH_EVENTS=1, SDL sends this finger just before each event of a left drag.
_MOUSE_FINGER: Final = (-1, 0)


class PygameTouch:
    """While the game uses no touch feature, it leaves SDL's own mouse events to stand in."""

    def __init__(self, devices: Devices, pointer: PygamePointer) -> None:
        self._devices, self._pointer = devices, pointer
        #: The fingers that are down; and of those, the ones that SDL's own state knows.
        self._finger_ids: set[FingerId] = set()
        self.native_presses: set[FingerId] = set()
        #: The last position of each finger that has moved since the last report.
        self.moves: dict[Hashable, tuple[float, float]] = {}
        #: Whether a GUI took the click that SDL sends just before the next finger's own event.
        self.is_next_consumed = False

    @property
    def is_mouse_on_control(self) -> bool:
        """Whether the mouse is working an on-screen control, and so must do nothing else."""
        return _MOUSE_FINGER in self._finger_ids

    def replaces_mouse_events(self) -> bool:
        if not self._devices.uses_touch:
            return False
        return not (pygame.display.get_init() and pygame.event.get_blocked(pygame.FINGERDOWN))

    def read_finger_down(self, event: Any, is_consumed: bool) -> None:
        is_consumed, self.is_next_consumed = is_consumed or self.is_next_consumed, False
        try:
            touch_id, _ = finger_id = _get_finger_id(event)
            position = validate_pair("position", (event.x, event.y))
        except FIELD_ERRORS:
            return
        if is_consumed or not self._devices.uses_touch or sdl.is_trackpad(touch_id):
            return
        self.report_moves()
        self._pointer.measure_picture(event)
        is_mouse = finger_id == _MOUSE_FINGER
        if is_mouse and self._pointer.is_captured:
            return
        self._finger_ids.add(finger_id)
        if _list_native_fingers(touch_id) is not None:
            self.native_presses.add(finger_id)
        can_point = sdl.get_boolean_hint("SDL_TOUCH_MOUSE_EVENTS", default=True)
        is_on_control = self._devices.press_finger(
            finger_id, position, can_point=can_point and not is_mouse
        )
        if is_mouse and not is_on_control:  # the mouse's own events follow
            self._release_finger(finger_id, is_cancelled=True)

    def read_finger_motion(self, event: Any, is_consumed: bool) -> None:
        try:
            if (finger_id := _get_finger_id(event)) in self._finger_ids:
                self.moves[finger_id] = validate_pair("position", (event.x, event.y))
        except FIELD_ERRORS:
            pass

    def read_finger_up(self, event: Any, is_consumed: bool) -> None:
        try:
            finger_id = _get_finger_id(event)
        except FIELD_ERRORS:
            return
        self._release_finger(finger_id, is_cancelled=False)

    def report_moves(self) -> None:
        if self.moves:
            moves, self.moves = self.moves, {}
            self._devices.move_fingers(moves)

    def cancel_fingers(self) -> None:
        self.moves = {}
        for finger_id in list(self._finger_ids):
            self._release_finger(finger_id, is_cancelled=True)

    def find_corrections(self) -> Iterator[Correction]:
        """Yield a correction for each finger that SDL has lifted with no event."""
        for touch_id in {touch_id for touch_id, _ in self.native_presses}:
            down_ids = {(touch_id, number) for number in _list_native_fingers(touch_id) or ()}
            for finger_id in self.native_presses - down_ids:
                if finger_id[0] == touch_id:
                    yield Correction(finger_id, partial(self._release_finger, finger_id, True))

    def _release_finger(self, finger_id: FingerId, is_cancelled: bool) -> None:
        if finger_id in self._finger_ids:
            self.report_moves()
            self._finger_ids.remove(finger_id)
            self.native_presses.discard(finger_id)
            self._devices.release_finger(finger_id, cancelled=is_cancelled)


def _get_finger_id(event: Any) -> FingerId:
    return int(getattr(event, "touch_id", 0)), int(event.finger_id)


def _list_native_fingers(touch_id: int) -> list[int] | None:
    """Return the fingers that are down on one of SDL's devices, or None if it has no such one."""
    with suppress(ImportError, pygame.error):
        from pygame._sdl2 import touch

        if touch_id in map(touch.get_device, range(touch.get_num_devices())):
            count = touch.get_num_fingers(touch_id)
            fingers = (touch.get_finger(touch_id, index) for index in range(count))
            return [int(finger["id"]) for finger in fingers if finger]
    return None
