"""The roguelike on pyglet, through a backend of its own. It never imports pygame.

pyglet reports key symbols and not positions, so here a ``Key`` is the key that has its symbol on a
US keyboard. On a French layout ``Key.W`` is the key labelled W, in the bottom row, so WASD is not a
cluster, and the number row gives ``Key.DIGIT_1`` only with Shift. ``Character`` bindings follow the
layout. macOS is the reverse: pyglet reports positions there, and characters are a US layout's.
"""

from functools import partial
from itertools import pairwise
from string import ascii_uppercase
from typing import Any, override

import pyglet
from pyglet.window import BaseWindow, key, mouse

from ecs_input import Backend, Devices, FixedStep, Key, MouseButton
from examples import roguelike_rules as rules

# fmt: off
EVENT_TYPES = (
    "on_key_press", "on_key_release", "on_text", "on_mouse_press", "on_mouse_release",
    "on_mouse_motion", "on_mouse_drag", "on_mouse_scroll", "on_mouse_enter", "on_mouse_leave",
    "on_resize", "on_activate", "on_deactivate",
)
BUTTONS = {
    mouse.LEFT: MouseButton.LEFT, mouse.MIDDLE: MouseButton.MIDDLE, mouse.RIGHT: MouseButton.RIGHT,
    mouse.MOUSE4: MouseButton.X1, mouse.MOUSE5: MouseButton.X2,
}
#: X11 changes a key's symbol with Shift and Num Lock, so one ``Key`` can have several.
PRINTABLE_SYMBOLS = {
    "GRAVE": "`~", "MINUS": "-_", "EQUALS": "=+", "LEFT_BRACKET": "[{", "RIGHT_BRACKET": "]}",
    "BACKSLASH": "\\|", "SEMICOLON": ";:", "APOSTROPHE": "'\"", "COMMA": ",<", "PERIOD": ".>",
    "SLASH": "/?", **{f"DIGIT_{n}": f"{n}{shifted}" for n, shifted in enumerate(")!@#$%^&*(")},
}
KEYPAD_NAMES = ("INSERT", "END", "DOWN", "NEXT", "LEFT", "BEGIN", "RIGHT", "HOME", "UP", "PRIOR")
SHARED_NAMES = (
    *ascii_uppercase, *(f"F{n}" for n in range(1, 25)), "RETURN", "ESCAPE", "BACKSPACE", "TAB",
    "SPACE", "PAUSE", "INSERT", "DELETE", "HOME", "END", "LEFT", "RIGHT", "UP", "DOWN",
)
MODIFIER_KEYS = {
    key.LSHIFT: Key.LEFT_SHIFT, key.RSHIFT: Key.RIGHT_SHIFT, key.CAPSLOCK: Key.CAPS_LOCK,
    key.LCTRL: Key.LEFT_CTRL, key.RCTRL: Key.RIGHT_CTRL, key.NUMLOCK: Key.NUM_LOCK,
    **dict.fromkeys((key.LALT, key.LMETA, key.LOPTION), Key.LEFT_ALT),
    **dict.fromkeys((key.RALT, key.RMETA, key.ROPTION), Key.RIGHT_ALT),
    **dict.fromkeys((key.LWINDOWS, key.LCOMMAND), Key.LEFT_META),
    **dict.fromkeys((key.RWINDOWS, key.RCOMMAND), Key.RIGHT_META),
    key.user_key(108): Key.RIGHT_ALT,  # AltGr, by its X11 keycode
}
KEYS: dict[int, Key] = {
    **MODIFIER_KEYS,
    **{getattr(key, name): Key[name] for name in SHARED_NAMES},
    **{ord(each): Key[name] for name, symbols in PRINTABLE_SYMBOLS.items() for each in symbols},
    **{getattr(key, f"NUM_{n}"): Key[f"KP_{n}"] for n in range(10)},
    **{getattr(key, f"NUM_{name}"): Key[f"KP_{n}"] for n, name in enumerate(KEYPAD_NAMES)},
    key.NUM_DECIMAL: Key.KP_PERIOD, key.NUM_SEPARATOR: Key.KP_PERIOD, key.NUM_DELETE: Key.KP_PERIOD,
    key.NUM_ADD: Key.KP_PLUS, key.NUM_SUBTRACT: Key.KP_MINUS, key.NUM_MULTIPLY: Key.KP_MULTIPLY,
    key.NUM_DIVIDE: Key.KP_DIVIDE, key.NUM_ENTER: Key.KP_ENTER, key.MENU: Key.APPLICATION,
    key.PAGEUP: Key.PAGE_UP, key.PAGEDOWN: Key.PAGE_DOWN, key.PRINT: Key.PRINT_SCREEN,
    key.SCROLLLOCK: Key.SCROLL_LOCK,
    key.user_key(23): Key.TAB,  # Shift+Tab, by its X11 keycode
}
# fmt: on
#: A ``Character`` needs a ``Key``. Every key that types and is not in ``KEYS``, as é, shares this.
FALLBACK_KEY = Key.INTERNATIONAL_1
FONT_NAMES = ["DejaVu Sans Mono", "Consolas", "Menlo"]


def pin_x11_symbols(window: Any) -> None:
    """Give each key's repeats and release the symbol of its press. It does nothing outside X11.

    Otherwise "?" is released as "/", or on a French layout as ",", if Shift is released first, and
    pyglet drops the next "?" as a repeat. Only a private method of pyglet 2.1 gets the keycode.
    """
    if (look_up_symbol := getattr(window, "_event_text_symbol", None)) is None:
        return
    symbols_by_keycode: dict[int, int] = {}

    def look_up_pinned_symbol(event: Any) -> tuple[str | None, int]:
        text, symbol = look_up_symbol(event)
        if event.type == 2:  # KeyPress
            return text, symbols_by_keycode.setdefault(event.xkey.keycode, symbol)
        return text, symbols_by_keycode.pop(event.xkey.keycode, symbol)

    def clear_pressed_keys() -> None:
        symbols_by_keycode.clear()
        window.pressed_keys = set[int]()

    window._event_text_symbol = look_up_pinned_symbol
    window.push_handlers(on_deactivate=clear_pressed_keys)  # another window gets their releases


class PygletBackend(Backend):
    """Queues the keyboard, mouse and window events of ``window``, and reports them in ``pump``.

    Escape no longer closes the window, or reaches an ``on_key_press`` set before ``install``.
    Without ``pyglet.app.run``, call ``window.dispatch_events()`` before each ``pump``.
    """

    def __init__(self, window: BaseWindow) -> None:
        self._window: Any = window  # pyglet's annotations fail strict type checks
        self._height = window.height
        self._events: list[tuple[Any, ...]] = []
        self._handlers = {name: partial(self._queue_event, name) for name in EVENT_TYPES}
        self._fallback_symbol: int | None = None
        pin_x11_symbols(window)

    @override
    def open(self, devices: Devices) -> None:
        super().open(devices)
        self._events = []
        self._report_event(("on_resize", *self._window.get_size()))
        self._window.push_handlers(**self._handlers)
        self._window.push_handlers()  # a later @window.event replaces a handler in the top frame

    @override
    def close(self) -> None:
        self._window.remove_handlers(**self._handlers)

    @override
    def pump(self) -> list[Any]:
        events, self._events = self._events, []
        for event, following in pairwise([*events, ()]):
            self._report_event(event, following)
        return events

    @override
    def set_pointer_mode(self, is_captured: bool, is_visible: bool | None) -> None:
        self._window.set_exclusive_mouse(is_captured)
        if is_visible is not None:
            self._window.set_mouse_visible(is_visible)

    @override
    def get_clipboard_text(self) -> str:
        return str(self._window.get_clipboard_text())

    @override
    def has_window(self) -> bool:
        return not self._window.has_exit

    def _queue_event(self, name: str, *arguments: Any) -> bool:
        """Return True for Escape, which stops pyglet's default handler from closing the window."""
        self._events.append((name, *arguments))
        return name == "on_key_press" and arguments[0] == key.ESCAPE

    def _report_event(self, event: tuple[Any, ...], following: tuple[Any, ...] = ()) -> None:
        devices = self.devices
        match event:
            case "on_key_press", int(symbol), _:
                self._press_key(symbol, following[1] if following[:1] == ("on_text",) else "")
            case "on_key_release", int(symbol), _:
                if symbol in KEYS or symbol == self._fallback_symbol:
                    devices.key(KEYS.get(symbol, FALLBACK_KEY), False)
            case "on_text", text if text != "\r":  # pyglet drops the other control characters
                devices.text(text)
            case "on_mouse_motion" | "on_mouse_drag", x, y, dx, dy, *_:
                devices.mouse_motion((x, self._height - 1 - y), (dx, -dy))
            case "on_mouse_enter", x, y:
                devices.mouse_motion((x, self._height - 1 - y))
            case "on_mouse_leave", _, _:
                devices.mouse_leave()
            case ("on_mouse_press" | "on_mouse_release") as name, _, _, code, _ if code in BUTTONS:
                devices.mouse_button(BUTTONS[code], name == "on_mouse_press")
            case "on_mouse_scroll", _, _, x, y:
                devices.wheel(x, y)
            case "on_resize", width, height:
                self._height = height
                devices.resize(max(1, width), max(1, height))
            case (("on_activate" | "on_deactivate") as name,):
                devices.focus(name == "on_activate")
            case _:
                pass

    def _press_key(self, symbol: int, text: str) -> None:
        if symbol in MODIFIER_KEYS:
            text = ""  # it is the repeat of another key
        elif not text and symbol < 0x80:
            text = chr(symbol)  # with Ctrl or Alt, no text follows
        # On macOS, text precedes its press, and None selects the characters of a US layout.
        characters = None if pyglet.compat_platform == "darwin" else text
        if symbol in KEYS:
            self.devices.key(KEYS[symbol], True, characters=characters)
        elif characters:
            self._fallback_symbol = symbol
            self.devices.key(FALLBACK_KEY, False)  # or a second such key would count as a repeat
            self.devices.key(FALLBACK_KEY, True, characters=characters)


def list_texts() -> set[tuple[str, float, float, tuple[int, int, int]]]:
    """Return each text with its column, its row from the top and its color."""
    help_rows = [f"{title:10}{control}" for title, control in rules.list_help_rows()]
    symbols = {} if help_rows else rules.list_symbols()
    return {
        *((symbol, x + 0.35, y, color) for (x, y), (symbol, color) in symbols.items()),
        *((text, 5, 1 + row, rules.BRIGHT) for row, text in enumerate(help_rows)),
        (rules.describe_status(), 0.35, rules.HEIGHT, rules.BRIGHT),
    }


def main() -> None:
    window = pyglet.window.Window(rules.WIDTH * rules.CELL, (rules.HEIGHT + 1) * rules.CELL)
    platform = rules.set_up_game(PygletBackend(window))
    step, batch = FixedStep(), pyglet.graphics.Batch()
    labels: dict[object, pyglet.text.Label] = {}

    def update_game(seconds: float) -> None:
        platform.pump()
        for _ in range(step.advance(seconds)):
            rules.run_tick(platform)

    def draw_game() -> None:
        texts = list_texts()
        for item in labels.keys() - texts:
            labels.pop(item).delete()
        for item in texts.difference(labels):  # a label is too slow to create in each frame
            text, column, row, color = item
            x, y = round(column * rules.CELL), round(window.height - (row + 0.7) * rules.CELL)
            labels[item] = pyglet.text.Label(
                text, x, y, font_name=FONT_NAMES, font_size=15, color=color, batch=batch
            )
        window.clear()
        batch.draw()

    window.push_handlers(on_draw=draw_game)
    pyglet.clock.schedule_interval(update_game, 1 / step.rate)  # pyright: ignore[reportUnknownMemberType]
    with platform:
        pyglet.app.run()


if __name__ == "__main__":
    main()
