"""The calls of ``Devices`` that report the events of the keyboard, the mouse and the window."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import Final

from ecs_input.controls.action_edge import CANCEL, RELEASE
from ecs_input.controls.character import US_CHARACTERS, Character, is_visible
from ecs_input.controls.control_info import get_codes
from ecs_input.controls.keys import Key
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.source import validate_control
from ecs_input.controls.validation import validate_integer, validate_type
from ecs_input.controls.vec2 import validate_vector
from ecs_input.devices.device_set import DeviceSet
from ecs_input.routing.capture import Capture

_KEY_CODES: Final = {key: get_codes(key)[0] for key in Key}
_LETTER_CODES: Final = [
    get_codes(control)[0] for name in ascii_uppercase for control in (Key[name], Character(name))
]


class DesktopEvents:
    """A base of ``Devices``."""

    __slots__ = ("_keyboard", "device_set")

    def __init__(self, device_set: DeviceSet) -> None:
        self.device_set, self._keyboard = device_set, device_set.keyboard

    def key(
        self,
        key: Key,
        down: bool,
        *,
        cancelled: bool = False,
        consumed: bool = False,
        characters: str | None = None,
    ) -> None:
        """Report that a key went down or up. A repeat is ignored.

        Args:
            key: The key's position. ``Key.SHIFT`` and its kind mean the left one.
            down: Whether it is now down.
            cancelled: Whether a release was not made by the player, as when its event was lost.
            consumed: Whether a GUI took the press, which then reaches no action.
            characters: Each ``Character`` that the press counts as; by default as on a US layout.
        """
        if type(key) is not Key:
            validate_type("key", validate_control(key), Key)
        if not down:
            self._keyboard.release_button(_KEY_CODES[key], CANCEL if cancelled else RELEASE)
        elif consumed:
            self._keyboard.consume_press(_KEY_CODES[key])
        else:
            if self._keyboard.router.uses_characters:
                self._set_characters(key, characters)
            self._keyboard.press_button(_KEY_CODES[key])

    def text(self, text: str) -> None:
        """Report typed text. Only handlers, such as ``capture_text``, receive it.

        Args:
            text: The characters. They end any composition.
        """
        validate_type("text", text, str)
        self.device_set.router.composition = ""
        for evaluator in self._keyboard.get_evaluators():
            evaluator.handle_text(text)

    def compose_text(self, text: str) -> None:
        """Report the unfinished text of an IME.

        Args:
            text: The composition so far. An empty string ends it.
        """
        self.device_set.router.flush_input()
        self.device_set.router.composition = validate_type("text", text, str)

    def change_layout(self) -> None:
        """Report that the keyboard's layout changed, so that prompts ask for key labels again."""
        self.device_set.router.revision += 1

    def mouse_button(self, button: MouseButton, down: bool, *, cancelled: bool = False) -> None:
        """Report that a mouse button went down or up.

        Args:
            button: The button.
            down: Whether it is now down.
            cancelled: Whether a release was not made by the player.
        """
        button = validate_type("button", button, MouseButton)
        self.device_set.mouse.set_button(button, down, CANCEL if cancelled else RELEASE)

    def mouse_motion(self, position: Iterable[float], delta: Iterable[float] = (0, 0)) -> None:
        """Report the pointer's position and the mouse's motion.

        Args:
            position: The pointer, in the pixels of the size given to ``resize``.
            delta: The unscaled motion since the last report.
        """
        position, delta = validate_vector("position", position), validate_vector("delta", delta)
        self.device_set.mouse.move_pointer(position, delta)

    def mouse_enter(self) -> None:
        """Report that the pointer entered the window. ``mouse_motion`` implies this."""
        self.device_set.mouse.is_in_window = True
        self.device_set.mouse.update_cursor()

    def mouse_leave(self) -> None:
        """Report that the pointer left the window."""
        self.device_set.mouse.is_in_window = False
        self.device_set.mouse.update_cursor()

    def wheel(self, x: float, y: float) -> None:
        """Report that the wheel turned. Fractions add up to notches.

        Args:
            x: Notches to the right.
            y: Notches away from the player.
        """
        self.device_set.mouse.turn_wheel(validate_vector("wheel", (x, y)))

    def resize(self, width: int, height: int, *, scaled: bool = False) -> None:
        """Report the size of what the game draws on, which positions a ``Viewport``.

        Args:
            width: The width in pixels, at least 1.
            height: The height in pixels, at least 1.
            scaled: Whether the toolkit scales this size to the window, so that the pointer can be
                in the bars around it. The cursor is then clamped.
        """
        mouse = self.device_set.mouse
        size = validate_integer("width", width, 1), validate_integer("height", height, 1)
        if size != mouse.picture_size:
            self.device_set.touch.cancel_fingers()
        mouse.picture_size, mouse.is_scaled = size, bool(scaled)
        mouse.update_cursor()

    def focus(self, has_focus: bool, *, keeps_gamepads: bool = False) -> None:
        """Report a change of focus. Losing it cancels all that is held, and stops the motors.

        Args:
            has_focus: Whether the window now has the focus.
            keeps_gamepads: Whether pads and their motors go on working without it.
        """
        self.device_set.router.flush_input()
        self.device_set.set_focus(bool(has_focus), bool(keeps_gamepads))

    @property
    def has_focus(self) -> bool:
        """The focus as last reported; True at first."""
        return self.device_set.router.has_focus

    @property
    def uses_characters(self) -> bool:
        """Whether the game has any use for the ``characters`` of ``key``."""
        return self._keyboard.router.uses_characters

    @property
    def uses_symbols(self) -> bool:
        """Whether any slot now uses characters other than A to Z, which need the toolkit's text."""
        return bool(self._keyboard.router.symbol_slots)

    @property
    def needs_letter_keys(self) -> bool:
        """Whether a key from A to Z would be captured, or drives an action with no handler."""
        evaluators = self._keyboard.get_evaluators()
        channels = [each.table[code] for each in evaluators for code in _LETTER_CODES]
        if handlers := [handler for channel in channels for handler in channel.handlers]:
            return any(isinstance(handler, Capture) for handler in handlers)  # others can read text
        return any(channel.reachable_bindings for channel in channels)

    def _set_characters(self, key: Key, characters: str | None) -> None:
        if characters is None:
            is_shifted = not self._keyboard.pressed_codes.keys().isdisjoint(get_codes(Key.SHIFT))
            options = US_CHARACTERS.get(key, "")
            characters = options[-1:] if is_shifted else options[:1]
        visible = filter(is_visible, validate_type("characters", characters, str))
        codes = dict.fromkeys(code for each in visible for code in get_codes(Character(each)))
        self._keyboard.set_characters(_KEY_CODES[key], tuple(codes))
