"""Collects typed text for a text field."""

from collections.abc import Callable, Collection, Iterable
from typing import Final, Protocol
from unicodedata import category

from ecs_input.controls.character import Character
from ecs_input.controls.control_info import (
    KEYBOARD_CODES,
    Control,
    DeviceType,
    controls_overlap,
    get_code_control,
)
from ecs_input.controls.duration import SECOND
from ecs_input.controls.keys import MODIFIER_SIDES, Key
from ecs_input.controls.validation import validate_integer, validate_number, validate_type
from ecs_input.gestures.repeat import RepeatTimer
from ecs_input.routing.capture_session import CaptureSession
from ecs_input.routing.handler import InputEvent
from ecs_input.routing.input_router import InputRouter
from ecs_input.state.action_event import Phase

_FINISHING_KEYS: Final = (Key.RETURN, Key.KP_ENTER, Key.ESCAPE)
_EDITING_KEYS: Final = (Key.BACKSPACE, Key.DELETE, Key.LEFT, Key.RIGHT, Key.HOME, Key.END)
_MODIFIER_KEYS: Final = {key for sides in MODIFIER_SIDES.values() for key in sides}


class TextServices(Protocol):
    """The part of a backend that a text field uses."""

    def set_text_input(self, is_active: bool) -> None: ...
    def set_text_input_rect(self, rect: tuple[int, int, int, int]) -> None: ...
    def get_clipboard_text(self) -> str: ...


class TextCapture(CaptureSession):
    """Takes the keyboard and edits ``text``, until Return, Escape or ``close``.

    Then it is ``done``; after Escape it is also ``cancelled``. Get one from
    ``Bindings.capture_text``.
    """

    _hidden_codes = KEYBOARD_CODES
    _description = "a text capture"

    def __init__(
        self,
        on_finish: Callable[[CaptureSession], None],
        router: InputRouter,
        services: TextServices,
        text: str,
        max_length: int,
        cancel_controls: Collection[Control],
        accepts: Callable[[str], object] | None,
    ) -> None:
        super().__init__(on_finish)
        self.text: str = text[:max_length]
        self._router, self._services, self._max_length = router, services, max_length
        self._cancel_handler = _CancelHandler(self, cancel_controls)
        self._extra_handlers = (self._cancel_handler,) if cancel_controls else ()
        #: The number of characters after the caret, which so stays at the end of a new text.
        self._tail_length = 0
        self._held_keys: set[Control] = set()
        self._repeated_key: Control | None = None
        self._repeat_timer = RepeatTimer(0, 1)
        self._accepts = accepts
        #: The key that is down from before, such as the one that opened the field. The system
        #: repeats its text until it is released or another key is pressed.
        self._stale_key = _find_repeating_key(router)

    @property
    def caret(self) -> int:
        """The index in ``text`` at which typing inserts. It can be set."""
        return max(0, len(self.text) - self._tail_length)

    @caret.setter
    def caret(self, index: int) -> None:
        self._tail_length = len(self.text) - validate_integer("caret", index, 0, len(self.text))

    @property
    def composition(self) -> str:
        """An IME's unfinished text, to draw at the caret."""
        return "" if self.done else self._router.composition

    def set_ime_rect(self, rect: Iterable[float]) -> None:
        """Have an IME show its window beside the field.

        Args:
            rect: The field's left, top, width and height, in the window's pixels.
        """
        if len(numbers := [round(validate_number("rect", each, -1e6, 1e6)) for each in rect]) != 4:
            raise ValueError(f"rect must be (left, top, width, height), got {rect!r}")
        left, top, width, height = numbers
        self._services.set_text_input_rect((left, top, width, height))

    def insert_text(self, text: str) -> None:
        """Type ``text`` at the caret, as from an on-screen keyboard, as far as it is accepted."""
        accepted_text = "".join(filter(self._accepts, validate_type("text", text, str)))
        if not self.done:
            head, tail = self.text[: self.caret], self.text[self.caret :]
            self.text = head + accepted_text[: max(0, self._max_length - len(self.text))] + tail
            self._tail_length = len(tail)

    def delete_backward(self) -> None:
        """Delete the character before the caret, as Backspace does."""
        if not self.done:
            self._edit_text(Key.BACKSPACE, 1)

    def submit(self) -> None:
        """Finish as Return does."""
        self._finish_session(is_cancelled=False)

    def close(self) -> None:
        """Finish as ``submit`` does."""
        self.submit()

    def _observe_tick(self) -> None:
        if self._router.composition:
            self._repeated_key = None
        if (key := self._repeated_key) is not None:
            self._edit_text(key, self._repeat_timer.advance_time(self._router.clock.dt / SECOND))

    def handle(self, event: InputEvent, /) -> bool:
        # Each slot that shares the keyboard offers the same event.
        if self.done or (event.slot,) != (self._router.keyboard_slots[:1] or (0,)):
            return True
        if event.phase is Phase.PRESSED and event.control not in _MODIFIER_KEYS:
            self._stale_key = None
        if event.control is None:
            is_repeat = (
                self._stale_key is _find_repeating_key(self._router) and len(event.text) == 1
            )
            if self._stale_key is None or not is_repeat:
                self.insert_text(event.text)
        elif event.phase is not Phase.PRESSED:
            self._held_keys.discard(event.control)
            if event.control is self._repeated_key:
                self._repeated_key = None
        elif not self._router.composition:  # otherwise the key belongs to the IME
            self._held_keys.add(event.control)
            self._repeated_key = None
            self._handle_press(event.control, event)
        return True

    def _handle_press(self, key: Control, event: InputEvent) -> None:
        if self._cancel_handler.handle(event):
            return
        # Windows reports AltGr as Ctrl and Alt.
        has_modifier = self._is_held(Key.CTRL) or self._is_held(Key.META)
        is_shortcut = has_modifier and not self._is_held(Key.ALT)
        if key in _FINISHING_KEYS:
            self._finish_session(is_cancelled=key is Key.ESCAPE)
        elif key in _EDITING_KEYS:
            self._repeated_key, self._repeat_timer = key, RepeatTimer(delay=0.4, interval=0.04)
            self._edit_text(key, 1)
        elif (is_shortcut and "v" in event.characters) or (
            key is Key.INSERT and self._is_held(Key.SHIFT)
        ):
            lines = self._services.get_clipboard_text()[: 4 * self._max_length].splitlines()
            words = " ".join(lines).replace("\t", " ")
            self.insert_text("".join(c for c in words if category(c) not in ("Cc", "Cs")))

    def _is_held(self, modifier: Key) -> bool:
        return not self._held_keys.isdisjoint(MODIFIER_SIDES[modifier])

    def _edit_text(self, key: Control, count: int) -> None:
        text, caret = self.text, self.caret
        left, right = max(0, caret - count), min(len(text), caret + count)
        if key is Key.BACKSPACE:
            self.text, self.caret = text[:left] + text[caret:], left
        elif key is Key.DELETE:
            self.text, self.caret = text[:caret] + text[right:], caret
        elif key in (Key.LEFT, Key.RIGHT):
            self.caret = left if key is Key.LEFT else right
        elif count:
            self.caret = 0 if key is Key.HOME else len(text)


class _CancelHandler:
    """Takes only the presses that cancel a text capture, so that the rest of a pad plays on."""

    def __init__(self, capture: TextCapture, controls: Collection[Control]) -> None:
        self._capture, self._controls = capture, controls

    def handle(self, event: InputEvent, /) -> bool:
        control, family = event.control, event.device.family
        is_cancel = (
            control is not None
            and event.phase is Phase.PRESSED
            and any(
                controls_overlap(each, other, family)
                for each in self._controls
                for other in (control, *map(Character, event.characters))
            )
        )
        if is_cancel:
            self._capture._finish_session(is_cancelled=True)
        return is_cancel


def _find_repeating_key(router: InputRouter) -> Control | None:
    """Return the newest key that is down, if it types."""
    keyboard = next(each for each in router.devices if each.device_type is DeviceType.KEYBOARD)
    keys = map(get_code_control, reversed(keyboard.pressed_codes))
    key = next((each for each in keys if each not in _MODIFIER_KEYS), None)
    return None if key in (*_FINISHING_KEYS, *_EDITING_KEYS, Key.TAB, Key.UP, Key.DOWN) else key
