"""pygame's window and pointer."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Final

import pygame

from ecs_input.backend import sdl
from ecs_input.backend.pygame.correction import Correction
from ecs_input.backend.pygame.event_fields import FIELD_ERRORS, has_fields, is_same_event
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.vec2 import validate_pair
from ecs_input.devices.devices import Devices

#: pygame's button numbers, in the order of ``get_pressed(5)``. Buttons 4 and 5 repeat the wheel.
_MOUSE_BUTTONS: Final = {
    pygame.BUTTON_LEFT: MouseButton.LEFT,
    pygame.BUTTON_MIDDLE: MouseButton.MIDDLE,
    pygame.BUTTON_RIGHT: MouseButton.RIGHT,
    pygame.BUTTON_X1: MouseButton.X1,
    pygame.BUTTON_X2: MouseButton.X2,
}
#: sdl2-compat, whose patch versions start at 50, discards pygame's renumbering of these two.
_COMPAT_BUTTONS: Final = {4: MouseButton.X1, 5: MouseButton.X2}
_FIRST_COMPAT_PATCH: Final = 50
_STATE_INDICES: Final = {button: index for index, button in enumerate(_MOUSE_BUTTONS.values())}
_NATIVE_FIELDS: Final = ("pos", "button", "clicks", "touch", "window")


class PygamePointer:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        #: The event of each held button that SDL pressed.
        self.native_presses: dict[MouseButton, Any] = {}
        self.is_captured = self._is_scaled = False
        self._is_visible: bool | None = None
        self._picture_size: tuple[int, int] | None = None

    def start_tracking(self) -> None:
        """Report the picture's size and the pointer's position, for which there is no event."""
        self.measure_picture(None)
        pygame.mouse.get_rel()
        if pygame.mouse.get_focused():
            position, window_id = pygame.mouse.get_pos(), sdl.get_mouse_window_id()
            has_own_window = pygame.display.get_surface() is None
            if has_own_window and window_id and (size := sdl.get_logical_size(window_id)):
                self._set_picture_size(size, is_scaled=True)
                position = sdl.convert_to_logical(window_id, *position)
            self._devices.mouse_motion(position)
        self.set_mode(self.is_captured, self._is_visible)

    def measure_picture(self, event: Any) -> None:
        """Report the size of what the game draws on. ``set_mode`` can change it with no event."""
        if not pygame.display.get_init():
            return
        window, surface = getattr(event, "window", None), pygame.display.get_surface()
        window = window if isinstance(window, pygame.Window) else None
        with suppress(pygame.error):  # the window can have been destroyed
            if window and (logical_size := sdl.get_logical_size(window.id)):
                self._set_picture_size(logical_size, is_scaled=True)
            elif window and (surface is None or window.size != pygame.display.get_window_size()):
                self._set_picture_size(window.size, is_scaled=False)
            elif surface is not None:
                window_size = pygame.display.get_window_size()
                # OpenGL's surface is a placeholder, which keeps its first size.
                is_opengl = surface.get_flags() & pygame.OPENGL
                has_placeholder = is_opengl and not sdl.is_opengl_window_scaled()
                size = window_size if has_placeholder else surface.size
                self._set_picture_size(size, is_scaled=size != window_size)

    def find_button(self, event: Any) -> MouseButton | None:
        """Return the button of a MOUSEBUTTONDOWN or MOUSEBUTTONUP, or None for the wheel's."""
        try:
            if event.button in _MOUSE_BUTTONS or pygame.get_sdl_version()[2] < _FIRST_COMPAT_PATCH:
                return _MOUSE_BUTTONS[event.button]
            button = _COMPAT_BUTTONS[event.button]
        except FIELD_ERRORS:
            return None
        # A version that keeps the renumbering sends these numbers for the wheel.
        if press_event := self.native_presses.get(button):
            return button if press_event.button == event.button else None
        was_pressed = (
            pygame.display.get_init() and pygame.mouse.get_just_pressed()[_STATE_INDICES[button]]
        )
        return button if was_pressed or _is_down(button) else None

    def read_motions(self, events: list[Any]) -> None:
        """Report a run of MOUSEMOTION events as one motion."""
        try:
            x = y = 0
            for event in events:
                event_x, event_y = event.rel
                x += event_x
                y += event_y
            position, delta = validate_pair("pos", event.pos), validate_pair("rel", (x, y))
        except FIELD_ERRORS:
            for event in events if len(events) > 1 else ():
                self.read_motions([event])
            return
        was_scaled = self._is_scaled
        self.measure_picture(event)
        if (
            was_scaled
            and self._is_scaled
            and hasattr(event, "window")
            and pygame.display.get_init()
        ):
            delta = pygame.mouse.get_rel()  # the event's own motion is scaled
        self._devices.mouse_motion(position, delta)

    def read_position(self, event: Any) -> None:
        """Move the cursor with no motion, as for a click."""
        try:
            position = validate_pair("pos", event.pos)
        except FIELD_ERRORS:
            return
        self.measure_picture(event)
        self._devices.mouse_motion(position)

    def press_button(self, button: MouseButton, event: Any) -> None:
        if _is_down(button) or has_fields(event, _NATIVE_FIELDS):
            if button in self.native_presses and not is_same_event(
                self.native_presses[button], event
            ):
                self.release_button(button, is_cancelled=True)  # the release between them was lost
            self.native_presses[button] = event
        self._devices.mouse_button(button, True)

    def release_button(self, button: MouseButton, is_cancelled: bool = False) -> None:
        self.native_presses.pop(button, None)
        self._devices.mouse_button(button, False, cancelled=is_cancelled)

    def find_corrections(self) -> Iterator[Correction]:
        """Yield a correction for each button that SDL pressed, and has released with no event."""
        for button, event in self.native_presses.items():
            if not _is_down(button):
                yield Correction(id(event), partial(self.release_button, button, True))

    def set_mode(self, is_captured: bool, is_visible: bool | None) -> None:
        """Set visibility and then capture, since ``set_visible`` cancels a capture."""
        was_captured = self.is_captured
        self.is_captured = is_captured
        self._is_visible = is_visible
        if not pygame.display.get_init():
            return
        if is_visible is not None:
            pygame.mouse.set_visible(is_visible)
        if (is_captured or was_captured) and not sdl.set_relative_mouse(is_captured):
            with suppress(pygame.error):  # there is no window yet, or it has no relative mode
                pygame.mouse.set_relative_mode(is_captured)

    def restore_capture(self) -> None:
        if self.is_captured:
            self.set_mode(True, self._is_visible)

    def _set_picture_size(self, size: tuple[int, int], is_scaled: bool) -> None:
        if is_scaled and not self._is_scaled:
            pygame.mouse.get_rel()  # discards the motion that accumulated while it was unused
        if (size, is_scaled) != (self._picture_size, self._is_scaled) and all(size):
            self._picture_size, self._is_scaled = size, is_scaled
            self._devices.resize(*size, scaled=is_scaled)


def _is_down(button: MouseButton) -> bool:
    return pygame.display.get_init() and pygame.mouse.get_pressed(5)[_STATE_INDICES[button]]
