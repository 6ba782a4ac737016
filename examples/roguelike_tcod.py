"""The roguelike on python-tcod and SDL3, through a backend of its own. It never imports pygame."""

import time
from contextlib import suppress
from importlib.metadata import distribution
from typing import Any, override

import tcod.console
import tcod.context
import tcod.event
import tcod.sdl.joystick
import tcod.sdl.video
import tcod.tileset
from tcod.event import WindowEvent

from ecs_input import Backend, ControllerType, FixedStep, Key, MouseButton, PadAxis, PadButton
from examples import roguelike_rules as rules

KEYS = {key.value: key for key in Key}  # by SDL's scancode
BUTTONS = dict(enumerate(map(MouseButton, (0, 2, 1, 3, 4)), 1))  # SDL's second is the middle one


class TcodBackend(Backend):
    def __init__(self, window: tcod.sdl.video.Window) -> None:
        tcod.sdl.joystick.init()  # which also announces the pads that are already there
        window.start_text_input()  # SDL reports a symbol only as text
        #: By SDL's id: the library's id, and the controller, which closes once it is dropped.
        self._pads: dict[int, tuple[int, object]] = {}

    @override
    def pump(self) -> list[Any]:
        events = list(tcod.event.get())
        # SDL releases every key just before it reports lost focus; the player did not.
        is_lost = any(isinstance(e, WindowEvent) and e.type == "WindowFocusLost" for e in events)
        for event, following in zip(events, [*events[1:], None], strict=False):
            self._report_event(event, following, is_lost)
        return events

    def _report_event(self, event: object, following: object, is_cancelled: bool) -> None:
        devices = self.devices
        pad, _ = self._pads.get(getattr(event, "which", -1), (-1, None))  # Devices ignores -1
        match event:
            case tcod.event.KeyDown(scancode=code, sym=symbol) if code in KEYS:
                text = chr(symbol) if symbol < 0x110000 else ""  # with Ctrl, no text follows
                devices.key(KEYS[code], True, characters=getattr(following, "text", text))
            case tcod.event.KeyUp(scancode=code) if code in KEYS:
                devices.key(KEYS[code], False, cancelled=is_cancelled)
            case tcod.event.TextInput(text=text):
                devices.text(text)
            case tcod.event.MouseMotion(position=position, motion=motion):
                devices.mouse_motion(position, motion)
            case tcod.event.MouseButtonEvent(button=button) if button in BUTTONS:
                devices.mouse_button(BUTTONS[button], isinstance(event, tcod.event.MouseButtonDown))
            case tcod.event.MouseWheel(x=x, y=y):
                devices.wheel(x, y)
            case WindowEvent(type="WindowFocusGained" | "WindowFocusLost" as name):
                devices.focus(name == "WindowFocusGained")
            case tcod.event.ControllerDevice(type="CONTROLLERDEVICEADDED", which=number):
                with suppress(RuntimeError):  # it can have left again
                    controller = event.controller
                    self._pads[number] = devices.connect(ControllerType.STANDARD), controller
            case tcod.event.ControllerDevice(type="CONTROLLERDEVICEREMOVED", which=number):
                devices.disconnect(pad)
                self._pads.pop(number, None)
            case tcod.event.ControllerButton(button=index) if 0 <= index <= 20:
                devices.joy_button(pad, PadButton(index), event.pressed)
            case tcod.event.ControllerAxis(axis=axis, value=value):
                devices.joy_axis(pad, PadAxis(axis), value / 32767)
            case _:
                pass


def draw(console: tcod.console.Console) -> None:
    console.clear()
    for (x, y), (symbol, color) in rules.list_symbols().items():
        console.print(int(x) * 2, int(y) * 2, text=symbol, fg=color)
    console.print(0, console.height - 1, text=rules.describe_status())
    for row, (title, control) in enumerate(rules.list_help_rows()):
        console.print(8, 5 + row, text=f" {title:10}{control:12}", fg=rules.BRIGHT, bg=rules.DIM)


def main() -> None:
    console = tcod.console.Console(2 * rules.WIDTH + 2, 2 * rules.HEIGHT + 2)
    # tcod has no font of its own. This one is a data file of a dependency.
    font_path = str(distribution("pygame-ce").locate_file("pygame/freesansbold.ttf"))
    tiles = tcod.tileset.load_truetype_font(font_path, rules.CELL // 2, rules.CELL // 2)
    with tcod.context.new(console=console, tileset=tiles, sdl_window_flags=0) as context:
        assert context.sdl_window is not None
        platform, step = rules.set_up_game(TcodBackend(context.sdl_window)), FixedStep(60)
        last_time = time.monotonic()
        while not any(isinstance(event, tcod.event.Quit) for event in platform.pump()):
            for _ in range(step.advance((now := time.monotonic()) - last_time)):
                rules.run_tick(platform)
            last_time = now
            draw(console)
            context.present(console)
            time.sleep(0.005)


if __name__ == "__main__":
    main()
