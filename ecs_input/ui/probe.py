"""Shows what every connected device is doing."""

import argparse
import os
from collections.abc import Sequence
from enum import Enum
from typing import Final

import esper
import pygame

from ecs_input.components.listener import ActionListener
from ecs_input.components.pad_outputs import LightColor, MotorLevels, TriggerEffect
from ecs_input.controls.control_info import Control
from ecs_input.controls.gamepad import (
    DPAD_BUTTONS,
    ActiveDevice,
    DeviceKind,
    PadButton,
    Stick,
    Trigger,
)
from ecs_input.controls.joystick import JoyAxis, JoyButton, JoyHat, add_device_number
from ecs_input.controls.keys import Key
from ecs_input.controls.motion import PadGyro, PadTouchpad, TouchAxis
from ecs_input.controls.mouse import MouseButton, Wheel
from ecs_input.controls.source import Source
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.devices.devices import Devices
from ecs_input.devices.gamepad_registry import GamepadInfo
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.context import Context
from ecs_input.mapping.display_names import FAMILY_NAMES
from ecs_input.mapping.notation import format_source
from ecs_input.prompts.labels import create_source_prompt, get_pad_family
from ecs_input.routing.bindings import Bindings
from ecs_input.state.action_event import ActionEvent, Phase
from ecs_input.state.input_state import InputState
from ecs_input.systems.platform import PlatformProcessor
from ecs_input.systems.setup import install, resource
from ecs_input.ui.canvas import (
    ACCENT,
    ACTIVE_COLOR,
    BACKGROUND,
    DIM,
    RAISED,
    TEXT,
    WARNING,
    Box,
    Canvas,
)
from ecs_input.ui.glyphs import Glyphs
from ecs_input.ui.plots import PadPlots
from ecs_input.ui.theme import DEFAULT_THEME

#: Each control, with the unit of its total.
_UNITS: Final[dict[Control, str]] = {
    PadGyro.AIM: "degrees",
    PadTouchpad.MOTION: "pixels",
    TouchAxis.PAN: "pixels",
    TouchAxis.PINCH: "doublings",
}


class MotionPanel:
    """Its actions are the ints from ``first_action``."""

    def __init__(self, platform: PlatformProcessor, first_action: int) -> None:
        self._platform = platform
        self._runtime = platform._runtime
        rows = list(enumerate(_UNITS, first_action))
        self._totals = dict.fromkeys(rows, ZERO)
        # The sensors are off at first, since they switch a Bluetooth pad's mode until it restarts.
        self._sensor_context = Context("sensors", ActionMap(rows[:2]))
        self._runtime.bindings.push(Context("touch", ActionMap(rows[2:])))

    @property
    def has_sensors(self) -> bool:
        return self._sensor_context in self._runtime.bindings.stack()

    def toggle_sensors(self) -> None:
        bindings = self._runtime.bindings
        (bindings.remove if self.has_sensors else bindings.push)(self._sensor_context)

    def update_readings(self, levels: MotorLevels | None) -> None:
        """Add this tick's motion. While the motors are on, drive the other outputs too."""
        for action, control in self._totals:
            self._totals[action, control] += self._runtime.state.vector(action)
        if levels is not None:
            gamepad = self._platform.gamepad()
            gamepad.set_light_color(LightColor(levels.low, levels.high, 64))
            gamepad.add_trigger_effect(TriggerEffect.resistance(None, 0.5, start=0.3))

    def draw(self, canvas: Canvas, box: Box) -> None:
        left, top, width, _ = box
        canvas.draw_panel(box)
        canvas.draw_text("TOTAL MOTION", left + 12, top + 18, 19, DIM)
        state = "on" if self.has_sensors else "off"
        hint = f"Pad sensors: {state}. G or RS switches them"
        canvas.draw_text(hint, left + 12, top + 44, 20, WARNING)
        for row, ((_, control), (x, y)) in enumerate(self._totals.items()):
            numbers = f"{x:+.2f}" if control is TouchAxis.PINCH else f"{x:+.1f}  {y:+.1f}"
            total = f"{numbers} {_UNITS[control]}"
            row_y = top + 84 + row * 40
            canvas.draw_text(format_source(control), left + 12, row_y, 20, TEXT)
            canvas.draw_text(total, left + width - 12, row_y, 20, ACCENT, align=1)
        touch = self._runtime.device_set.touch
        surface = canvas.surface
        scale = surface.width / touch.get_picture_size()[0]
        for finger in touch.fingers.values():
            centre: Vec2 = finger.position * scale
            pygame.draw.aacircle(surface, ACCENT, centre, canvas.scale_length(36), 3)


_KEYS: Final = [key for key in Key if key.value > 0]
_MOUSE_BUTTONS: Final[list[Control]] = [*MouseButton, *Wheel]
_PAD_BUTTONS: Final = [button for button in PadButton if "LABEL" not in button.name]
_JOY_AXES: Final = [JoyAxis(n) for n in range(8)]
_JOY_BUTTONS: Final[list[Control]] = [
    *map(JoyButton, range(32)),
    *(JoyHat(n, direction) for n in range(2) for direction in DPAD_BUTTONS),
]
#: The probe's actions are the indices in this list.
_CONTROLS: Final[list[Control]] = [
    *_KEYS,
    *_MOUSE_BUTTONS,
    *_PAD_BUTTONS,
    *_JOY_BUTTONS,
    *_JOY_AXES,
]
_ACTIONS_BY_CONTROL: Final = {control: action for action, control in enumerate(_CONTROLS)}
_RUMBLE_CONTROLS: Final = (Key.R, PadButton.SELECT)
_SENSOR_CONTROLS: Final = (Key.G, PadButton.STICK_CLICK_R)
#: How many ticks a block stays highlighted after a tap.
_HIGHLIGHT_TICKS: Final = 8
_HIGHLIGHT_COLOR: Final = (40, 120, 84)


class Probe:
    def __init__(self) -> None:
        self.platform = install(ActionMap(enumerate(_CONTROLS)))
        self.is_rumbling = False
        self._state = resource(InputState)
        self._devices = resource(Devices)
        self._glyphs = Glyphs()
        self._press_ticks: dict[Control, int] = {}
        self._edge_lines: list[str] = []
        self._levels = MotorLevels()
        self.motion_panel = MotionPanel(self.platform, len(_CONTROLS))
        esper.create_entity(ActionListener(self._record_edge, self._record_edge))

    def run_tick(self) -> None:
        esper.process()
        state = self._state
        for change in self._devices.changes:
            print("connected" if change.connected else "disconnected", _describe_pad(change.pad))
        sticks = [state.stick(stick).limited().length() for stick in Stick]
        triggers = [state.trigger(trigger) for trigger in Trigger]
        levels = (round(255 * deflection * self.is_rumbling) for deflection in sticks + triggers)
        self._levels = MotorLevels(*levels)
        self.platform.gamepad().vibration(self._levels)
        self.motion_panel.update_readings(self._levels if self.is_rumbling else None)

    def draw(self, surface: pygame.Surface) -> None:
        self._canvas = canvas = Canvas(surface)
        state = self._state
        response = resource(Bindings).response()
        surface.fill(BACKGROUND)
        canvas.draw_text("Input probe", 24, 36, 40)
        device_name = _describe_device(state.active_device)
        canvas.draw_text(f"Active device: {device_name}", 1256, 38, 26, ACCENT, align=1)
        pads = [_describe_pad(pad) for pad in self._devices.gamepads()]
        self._draw_lines("Devices", (24, 68, 400, 132), ["keyboard and mouse", *pads])
        self._draw_lines("Edges", (24, 212, 400, 232), self._edge_lines)
        self.motion_panel.draw(canvas, (24, 456, 400, 240))
        recent = sorted(self._press_ticks, key=self._press_ticks.__getitem__)
        keys = [control for control in recent if isinstance(control, Key)]
        self._draw_block("Keys", (436, 68, 404, 88), keys[-4:], 96)
        self._draw_block("Mouse", (852, 68, 404, 88), _MOUSE_BUTTONS, 43)
        canvas.draw_text(f"at {tuple(state.cursor)}", 1244, 86, 20, DIM, align=1)
        self._draw_block("Pad buttons", (436, 168, 820, 176), _PAD_BUTTONS, 72)
        joy_buttons = [control for control in recent if control in _JOY_BUTTONS]
        self._draw_block("Raw joystick", (436, 356, 820, 88), joy_buttons[-3:], 124)
        for index, axis in enumerate(_JOY_AXES):
            x = 830 + index * 52
            value = state.axis(_ACTIONS_BY_CONTROL[axis])
            canvas.draw_text(f"axis {axis.index}", x + 22, 378, 17, DIM, align=0.5)
            canvas.draw_bar((x, 398, 44, 24), BACKGROUND)
            canvas.draw_bar((x + 22 + min(0, value) * 22, 398, abs(value) * 22 + 1, 24), ACCENT)
        self._draw_title("Sticks and triggers", (436, 456, 500, 240))
        plots = PadPlots(surface, DEFAULT_THEME, canvas.scale_length(2), state, response)
        plots.draw_pad(canvas.convert_box((448, 494, 476, 192)), canvas.scale_length(12))
        for x, text, is_raw in ((676, "raw", True), (750, "what the game reads", False)):
            plots.draw_marker(canvas.convert_point(x, 474), is_raw)
            canvas.draw_text(text, x + 14, 474, 20, DIM)
        self._draw_motors((948, 456, 308, 240))

    def _record_edge(self, entity: int, event: ActionEvent) -> None:
        assert not isinstance(event.action, Enum)
        control = _CONTROLS[event.action]
        is_pressed = event.phase is Phase.PRESSED
        verb = "pressed" if is_pressed else "cancelled" if event.cancelled else "released"
        line = f"tick {self._state.tick}: {format_source(control)} {verb}"
        print(line)
        self._edge_lines = [*self._edge_lines[-8:], line]
        if is_pressed:
            self._press_ticks[control] = self._state.tick
            self.is_rumbling ^= control in _RUMBLE_CONTROLS
            if control in _SENSOR_CONTROLS:
                self.motion_panel.toggle_sensors()

    def _draw_title(self, title: str, box: Box) -> None:
        left, top, _, _ = box
        self._canvas.draw_panel(box)
        self._canvas.draw_text(title.upper(), left + 12, top + 18, 19, DIM)

    def _draw_lines(self, title: str, box: Box, lines: list[str]) -> None:
        self._draw_title(title, box)
        left, top, width, height = box
        spacing = min(21.0, (height - 44) / max(1, len(lines)))
        for row, line in enumerate(lines):
            y = top + 46 + row * spacing
            self._canvas.draw_text(line, left + 12, y, spacing, width=width - 24)

    def _draw_block(
        self, title: str, box: Box, controls: Sequence[Control], spacing: float
    ) -> None:
        self._draw_title(title, box)
        left, top, width, _ = box
        column_count = int((width - 16) // spacing)
        for index, control in enumerate(controls):
            row, column = divmod(index, column_count)
            self._draw_control(control, left + 12 + column * spacing, top + 36 + row * 45, spacing)

    def _draw_control(self, control: Control, x: float, y: float, spacing: float) -> None:
        canvas, state = self._canvas, self._state
        box = (x, y, spacing - 4, 41)
        press_age = state.tick - self._press_ticks.get(control, -_HIGHLIGHT_TICKS)
        if press_age < _HIGHLIGHT_TICKS or state.is_held(_ACTIONS_BY_CONTROL[control]):
            canvas.draw_panel(box, _HIGHLIGHT_COLOR, ACTIVE_COLOR, radius=6)
        else:
            canvas.draw_panel(box, RAISED, radius=6)
        prompt = create_source_prompt(Source(control), get_pad_family(state.active_device))
        glyph = self._glyphs.render(prompt, canvas.scale_length(28))
        centre_x = x + spacing / 2 - 2
        if glyph.width < canvas.scale_length(spacing - 6):
            canvas.draw_image(glyph, centre_x, y + 20, 0.5)
        else:
            canvas.draw_text(prompt.label, centre_x, y + 20, 18, align=0.5, width=spacing - 8)

    def _draw_motors(self, box: Box) -> None:
        canvas, levels = self._canvas, self._levels
        self._draw_title(f"Motors, light, triggers: {'on' if self.is_rumbling else 'off'}", box)
        canvas.draw_text("R or Select switches them", 960, 500, 20, WARNING)
        labels = ("low: left stick", "high: right stick", "left trigger", "right trigger")
        values = (levels.low, levels.high, levels.trigger_left, levels.trigger_right)
        for row, (name, level) in enumerate(zip(labels, values, strict=True)):
            y = 540 + row * 40
            canvas.draw_text(name, 960, y, 20, TEXT)
            canvas.draw_bar((1100, y - 9, 144, 18), BACKGROUND)
            canvas.draw_bar((1100, y - 9, 144 * level / 255, 18), ACTIVE_COLOR)


def _describe_device(device: ActiveDevice) -> str:
    if device.kind is DeviceKind.TOUCH:
        return "touch"
    if family := get_pad_family(device):
        return f"{FAMILY_NAMES[family]} pad"
    return "none yet" if device.kind is DeviceKind.NONE else "keyboard and mouse"


def _describe_pad(pad: GamepadInfo) -> str:
    name = add_device_number(pad.name, pad.number) if pad.number > 1 else pad.name
    battery = "" if pad.battery_level is None else f", battery {pad.battery_level:.0%}"
    return f"{pad.id}: {name} ({FAMILY_NAMES[pad.family]}{battery})"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m ecs_input",
        description=f"{__doc__} Every press and release is printed too.",
    )
    parser.add_argument(
        "--rumble", action="store_true", help="let sticks and triggers drive the outputs"
    )
    parser.add_argument("--sensors", action="store_true", help="turn on gyros and touchpads")
    parser.add_argument("--ticks", type=int, metavar="N", help="quit after N ticks, 60 to a second")
    arguments = parser.parse_args()
    try:
        pygame.display.init()
    except pygame.error:  # no display, though pads still work
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        pygame.display.init()
    pygame.display.set_caption("ecs_input probe")
    screen = pygame.display.set_mode((1280, 720), pygame.RESIZABLE)
    ticks = arguments.ticks
    if ticks is None and pygame.display.get_driver() in ("dummy", "offscreen"):
        print("There is no display, so this only lists the devices. --ticks N watches them.")
        ticks = 1
    print("connected keyboard and mouse")
    probe = Probe()
    clock = pygame.Clock()
    tick_count = 0
    probe.is_rumbling = arguments.rumble
    if arguments.sensors:
        probe.motion_panel.toggle_sensors()
    with probe.platform as platform:
        while ticks is None or tick_count < ticks:
            if any(event.type == pygame.QUIT for event in platform.pump()):
                break
            probe.run_tick()
            probe.draw(screen)
            pygame.display.flip()
            clock.tick(60)
            tick_count += 1
