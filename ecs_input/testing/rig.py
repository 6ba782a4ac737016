"""Plays a game's input, one step of a timeline for each call."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Final, Self
from uuid import uuid4

import esper

from ecs_input.backend.base import HeadlessBackend
from ecs_input.components.pad_outputs import LightColor, MotorLevels, TriggerEffect
from ecs_input.controls.character import US_CHARACTERS, Character
from ecs_input.controls.control_info import find_axis_control
from ecs_input.controls.gamepad import ControllerType, PadAxis, PadButton, PadStick, Trigger
from ecs_input.controls.joystick import JoyAxis, JoyButton, JoyHat
from ecs_input.controls.keys import Key
from ecs_input.controls.motion import PadGyro, PadSensor, PadTouchpad
from ecs_input.controls.mouse import MouseButton, Wheel
from ecs_input.controls.source import validate_control
from ecs_input.controls.vec2 import Vec2, validate_pair
from ecs_input.devices.devices import Devices
from ecs_input.mapping.action_map import ActionMap
from ecs_input.routing.bindings import Bindings
from ecs_input.state.input_state import InputState
from ecs_input.systems.platform import PlatformProcessor
from ecs_input.systems.runtime import Stage
from ecs_input.systems.setup import install, resource
from ecs_input.systems.stage_processor import find_processor, get_runtime
from ecs_input.testing.rotation import NO_ACCELERATION, iterate_turn_samples
from ecs_input.testing.virtual_device import VirtualDevice
from ecs_input.testing.virtual_pad import VirtualJoystick, VirtualPad

type Button = Key | Character | MouseButton | Wheel | PadButton | JoyButton | JoyHat

_WHEEL_NOTCHES: Final = {
    Wheel.UP: (0, 1),
    Wheel.DOWN: (0, -1),
    Wheel.LEFT: (-1, 0),
    Wheel.RIGHT: (1, 0),
}


class Rig:
    """Drives the current world's platform, whether its own ``install`` or the game put it there.

    As a context manager it works in a world of its own, and cleans up.

    For example::

        with Rig() as rig:
            rig.install(actions)
            rig.tap(Key.SPACE)
            assert rig.tick().just_pressed(Act.JUMP)
    """

    def __init__(self) -> None:
        #: Every change of levels that each pad from ``connect`` has been sent, by id.
        self.rumbles: dict[int, list[MotorLevels]] = {}
        #: Likewise, every change of its colour, and of each trigger's effect. None is a clearing.
        self.light_colors: dict[int, list[LightColor | None]] = {}
        self.trigger_effects: dict[int, list[tuple[Trigger, TriggerEffect | None]]] = {}
        self._virtual_pads: list[VirtualDevice] = []
        self._fingers: list[str] = []

    def install(self, actions: ActionMap, **options: Any) -> PlatformProcessor:
        """Call ``install``, by default headless and at 60 ticks a second.

        Args:
            actions: The base map.
            **options: The options of ``install``.
        """
        has_backend = options.get("backend") is not None
        options = {"headless": not has_backend, "tick_rate": 60} | options
        if not options["headless"] and not has_backend:
            _start_pygame()
        return install(actions, **options)

    @property
    def platform(self) -> PlatformProcessor:
        """The current world's platform."""
        get_runtime("a Rig")  # raises if there is none
        return esper.get_processor(PlatformProcessor)  # type: ignore[return-value]

    @property
    def devices(self) -> Devices:
        """The current world's ``Devices``."""
        return resource(Devices)

    @property
    def bindings(self) -> Bindings:
        """The current world's ``Bindings``."""
        return resource(Bindings)

    @property
    def state(self) -> InputState:
        """The current world's ``InputState``."""
        return resource(InputState)

    def tick(self, count: int = 1) -> InputState:
        """Pump and run ``count`` ticks, and return what the last one read."""
        if _is_pygame_backend(self.platform._runtime.backend):
            _start_display()  # a game's own set-up can leave that to its main function
        for _ in range(count):
            self.platform.pump()
            esper.process()
        return self.state

    def press(self, *buttons: Button, pad: int | None = None) -> None:
        """Press each button in turn.

        Args:
            *buttons: Keys or buttons. A wheel direction turns one notch.
            pad: An id from ``connect``; by default the first pad, which is connected if needed.
        """
        for button in buttons:
            self._set_button(button, True, pad)

    def release(self, *buttons: Button, pad: int | None = None) -> None:
        """Release each button in turn.

        Args:
            *buttons: Keys or buttons.
            pad: The pad, as for ``press``.
        """
        for button in buttons:
            self._set_button(button, False, pad)

    def tap(self, *buttons: Button, pad: int | None = None) -> None:
        """Press each button in turn, and then release them in reverse.

        Args:
            *buttons: Keys or buttons.
            pad: The pad, as for ``press``.
        """
        self.press(*buttons, pad=pad)
        self.release(*reversed(buttons), pad=pad)

    def move(
        self, control: PadStick | PadAxis | JoyAxis | PadSensor, to: Any, *, pad: int | None = None
    ) -> None:
        """Move a stick or an axis, turn the pad, or swipe its touchpad.

        Args:
            control: The stick, axis or sensor.
            to: A stick's (x, y), an axis's value, or a sensor's (x, y) motion.
            pad: The pad, as for ``press``.
        """
        if control is PadTouchpad.MOTION:
            self.devices.move_touchpad(self._get_pad_id(pad), to)
            return
        if control is PadGyro.AIM:
            for rate, seconds in iterate_turn_samples(*validate_pair("to", to)):
                self.devices.update_motion(self._get_pad_id(pad), rate, NO_ACCELERATION, seconds)
            return
        moves: list[tuple[Any, float]] = [(control, to)]
        if isinstance(control, PadStick):
            axes = [find_axis_control(control, direction) for direction in (Vec2(1, 0), Vec2(0, 1))]
            moves = list(zip(axes, validate_pair("a stick's position", to), strict=True))
        for axis, value in moves:
            self.devices.joy_axis(self._get_pad_id(pad), axis, value)

    def touch(self, *positions: Iterable[float] | None) -> None:
        """Have exactly these fingers on the screen. With no argument, lift them all.

        Args:
            *positions: The (x, y) of each finger in turn, from 0 to 1 across the window; or None
                for one that is up. A finger that was already down moves there.
        """
        fingers = {f"rig {n}": each for n, each in enumerate(positions) if each is not None}
        for finger in [finger for finger in self._fingers if finger not in fingers]:
            self.devices.release_finger(finger)
        self.devices.move_fingers({n: each for n, each in fingers.items() if n in self._fingers})
        for finger in (finger for finger in fingers if finger not in self._fingers):
            self.devices.press_finger(finger, fingers[finger])
        self._fingers = list(fingers)

    def connect(
        self, family: ControllerType = ControllerType.XBOX, name: str = "", **details: Any
    ) -> int:
        """Connect a pad directly to ``Devices``, and return its id.

        Args:
            family: The pad's family.
            name: The name of its model.
            **details: The keyword arguments of ``Devices.connect``.
        """
        sent_levels: list[MotorLevels] = []
        colors: list[LightColor | None] = []
        effects: list[tuple[Trigger, TriggerEffect | None]] = []
        details.setdefault("light_color", colors.append)
        details.setdefault("trigger_effect", lambda *change: effects.append(change))
        pad_id = self.devices.connect(family, name, sent_levels.append, **details)
        self.rumbles[pad_id], self.light_colors[pad_id] = sent_levels, colors
        self.trigger_effects[pad_id] = effects
        return pad_id

    def plug(self, family: str = "xbox", **options: Any) -> VirtualPad:
        """Plug a software pad into SDL, for a platform that is not headless.

        Args:
            family: "xbox", "ps4", "ps5", "switch" or "generic".
            **options: The keyword arguments of ``VirtualPad``.
        """
        return self._plug_device(partial(VirtualPad, family, **options))

    def plug_joystick(self, name: str = "Virtual joystick", **options: Any) -> VirtualJoystick:
        """Plug a software wheel, flight stick or set of pedals into SDL, as ``plug`` does a pad.

        Args:
            name: The name of its model.
            **options: The keyword arguments of ``VirtualJoystick``.
        """
        return self._plug_device(partial(VirtualJoystick, name, **options))

    def __enter__(self) -> Self:
        self._existing_worlds, self._previous_world = set(esper.list_worlds()), esper.current_world
        esper.switch_world(f"rig-{uuid4().hex}")
        return self

    def __exit__(self, *_: object) -> None:
        created_worlds = set(esper.list_worlds()) - self._existing_worlds
        for world in created_worlds:
            esper.switch_world(world)
            if isinstance(platform := esper.get_processor(PlatformProcessor), PlatformProcessor):
                platform.close()
        esper.switch_world(self._previous_world)
        for world in created_worlds:
            esper.delete_world(world)
        for pad in self._virtual_pads:
            pad.detach()

    def _plug_device[T: VirtualDevice](self, create_device: Callable[[], T]) -> T:
        platform = find_processor(Stage.PLATFORM)
        if platform and isinstance(platform._runtime.backend, HeadlessBackend):
            raise RuntimeError("a headless platform sees no SDL pads; install with headless=False")
        _start_pygame()
        self._virtual_pads.append(device := create_device())
        return device

    def _get_pad_id(self, pad: int | None) -> int:
        connected_ids = [info.id for info in self.devices.gamepads()]
        if pad is None:
            return connected_ids[0] if connected_ids else self.connect()
        if pad not in self.rumbles and pad not in connected_ids:
            raise ValueError(
                f"pad= takes an id from connect(), got {pad!r}; "
                "a pad from plug() has its own press()"
            )
        return pad

    def _set_button(self, button: Button, is_down: bool, pad: int | None) -> None:
        validate_control(button)
        if isinstance(button, Character):
            keys = (key for key, each in US_CHARACTERS.items() if button.character in each)
            self.devices.key(next(keys, Key.NON_US_BACKSLASH), is_down, characters=button.character)
        elif isinstance(button, Key):
            self.devices.key(button, is_down)
        elif isinstance(button, MouseButton):
            self.devices.mouse_button(button, is_down)
        elif not isinstance(button, Wheel):
            self.devices.joy_button(self._get_pad_id(pad), button, is_down)
        elif is_down:
            self.devices.wheel(*_WHEEL_NOTCHES[button])


def _is_pygame_backend(backend: object) -> bool:
    """Return whether ``backend`` is pygame's, without importing pygame."""
    return type(backend).__module__.startswith("ecs_input.backend.pygame.")


def _start_display() -> None:
    import pygame

    if not pygame.display.get_init():
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
        pygame.display.init()


def _start_pygame() -> None:
    import pygame

    _start_display()
    pygame.joystick.init()
