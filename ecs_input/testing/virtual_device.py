"""A software device inside pygame's own SDL, which treats it as hardware."""

import ctypes
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_int16, c_uint8, c_uint16, c_uint32, c_void_p
from functools import cache
from typing import Any, ClassVar, Final, Self

from ecs_input.backend.sdl import declare_functions, load_library
from ecs_input.controls.gamepad import PadButton
from ecs_input.controls.validation import validate_integer

_RumbleCallback: Final = ctypes.CFUNCTYPE(c_int, c_void_p, c_uint16, c_uint16)
_PlayerIndexCallback: Final = ctypes.CFUNCTYPE(None, c_void_p, c_int)
_LightCallback: Final = ctypes.CFUNCTYPE(c_int, c_void_p, c_uint8, c_uint8, c_uint8)
_EffectCallback: Final = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_int)
_INIT_JOYSTICK: Final = 0x200


class DeviceDescription(ctypes.Structure):
    """The memory layout of SDL_VirtualJoystickDesc, version 1."""

    _fields_ = (
        ("version", c_uint16),
        ("kind", c_uint16),
        ("axes", c_uint16),
        ("buttons", c_uint16),
        ("hats", c_uint16),
        ("vendor", c_uint16),
        ("product", c_uint16),
        ("padding", c_uint16),
        ("button_mask", c_uint32),
        ("axis_mask", c_uint32),
        ("name", c_char_p),
        ("userdata", c_void_p),
        ("on_update", c_void_p),
        ("on_player_index", _PlayerIndexCallback),
        ("on_rumble", _RumbleCallback),
        ("on_trigger_rumble", _RumbleCallback),
        ("on_led", _LightCallback),
        ("on_effect", _EffectCallback),
    )


class VirtualDevice:
    """It is plugged in on construction, and unplugged by ``detach``."""

    # SDL keeps bare pointers to the callbacks, so attached devices must stay alive.
    _attached_devices: ClassVar[set[VirtualDevice]] = set()

    def __init__(
        self,
        description: DeviceDescription,
        has_rumble: bool,
        has_trigger_rumble: bool,
        has_light_bar: bool = False,
    ) -> None:
        if not _get_sdl().SDL_WasInit(_INIT_JOYSTICK):
            raise _create_error("call pygame.joystick.init() first")
        #: What reached the device: pairs of levels from 0 to 65535, and its player light.
        self.rumbles: list[tuple[int, int]] = []
        self.trigger_rumbles: list[tuple[int, int]] = []
        self.lights: list[int] = []
        #: Each (red, green, blue) of its light bar, and the bytes of each effect.
        self.light_colors: list[tuple[int, ...]] = []
        self.effects: list[bytes] = []
        lights, effects, self._description = self.lights, self.effects, description

        def record_effect(_: object, address: int, size: int) -> int:
            effects.append(ctypes.string_at(address, size))
            return 0

        description.on_effect = _EffectCallback(record_effect)
        if has_light_bar:
            description.on_led = _LightCallback(_create_recorder(self.light_colors))
        description.version = 1
        description.on_player_index = _PlayerIndexCallback(lambda _, index: lights.append(index))
        if has_rumble:
            description.on_rumble = _RumbleCallback(_create_recorder(self.rumbles))
        if has_trigger_rumble:
            description.on_trigger_rumble = _RumbleCallback(_create_recorder(self.trigger_rumbles))
        index = _check_status(_get_sdl().SDL_JoystickAttachVirtualEx(description))
        self.instance_id: int = _get_sdl().SDL_JoystickGetDeviceInstanceID(index)
        self._attached_devices.add(self)

    @property
    def device_index(self) -> int | None:
        """Its current index in SDL's list, or None once it is gone."""
        sdl = _get_sdl()
        instance_ids = list(map(sdl.SDL_JoystickGetDeviceInstanceID, range(sdl.SDL_NumJoysticks())))
        return instance_ids.index(self.instance_id) if self.instance_id in instance_ids else None

    @property
    def is_open(self) -> bool:
        """Whether anything in the program has it open."""
        return _get_sdl().SDL_JoystickFromInstanceID(self.instance_id) is not None

    def press(self, button: PadButton | int) -> None:
        """Hold a button down.

        Args:
            button: A pad's button, or SDL's number for one.
        """
        self._set_button(button, True)

    def release(self, button: PadButton | int) -> None:
        """Release a button.

        Args:
            button: A pad's button, or SDL's number for one.
        """
        self._set_button(button, False)

    def tap(self, button: PadButton | int) -> None:
        """Press and release a button.

        Args:
            button: A pad's button, or SDL's number for one.
        """
        self.press(button)
        self.release(button)

    def detach(self) -> None:
        """Unplug it. This is safe to repeat, and safe after ``pygame.quit()``."""
        if (index := self.device_index) is not None:
            _check_status(_get_sdl().SDL_JoystickDetachVirtual(index))
        self._attached_devices.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.detach()

    def _set_button(self, button: PadButton | int, is_down: bool) -> None:
        number = validate_integer("button", button, 0, self._description.buttons - 1)
        set_control(self, "Button", number, is_down)


def set_axis(device: VirtualDevice, number: int, value: float) -> None:
    set_control(device, "Axis", number, min(round(value * 32768), 32767))


def set_control(device: VirtualDevice, control_type: str, number: int, value: int) -> None:
    """Call ``SDL_JoystickSetVirtual`` + ``control_type``, and have SDL queue the event."""
    sdl = _get_sdl()
    if (index := device.device_index) is None:
        raise _create_error("this device is detached")
    # A handle that stayed open would hide whether the code under test opens and closes the device
    # properly, so this call opens its own.
    is_open = device.is_open
    handle = sdl.SDL_JoystickOpen(index)
    try:
        if is_open:
            sdl.SDL_JoystickUpdate()  # lets SDL see the resting values first
        _check_status(getattr(sdl, f"SDL_JoystickSetVirtual{control_type}")(handle, number, value))
        if is_open:
            sdl.SDL_JoystickUpdate()  # queues the event now, so that quick taps survive
    finally:
        sdl.SDL_JoystickClose(handle)


def push_event(data: bytes) -> None:
    """Queue the bytes of an SDL_Event, as a driver does."""
    _check_status(_get_sdl().SDL_PushEvent(ctypes.create_string_buffer(data, 56)))


@cache
def _get_sdl() -> Any:
    if (library := load_library()) is None:
        raise _create_error("software pads need ctypes to reach pygame's SDL")
    declare_functions(
        library,
        SDL_GetError=(c_char_p,),
        SDL_JoystickAttachVirtualEx=(c_int, ctypes.POINTER(DeviceDescription)),
        SDL_JoystickDetachVirtual=(c_int, c_int),
        SDL_JoystickOpen=(c_void_p, c_int),
        SDL_JoystickClose=(None, c_void_p),
        SDL_JoystickSetVirtualAxis=(c_int, c_void_p, c_int, c_int16),
        SDL_JoystickSetVirtualButton=(c_int, c_void_p, c_int, c_uint8),
        SDL_JoystickSetVirtualHat=(c_int, c_void_p, c_int, c_uint8),
        SDL_JoystickUpdate=(None,),
    )
    return library


def _create_error(message: str) -> Exception:
    import pygame

    return pygame.error(message)


def _check_status(status: int) -> int:
    if status < 0:
        raise _create_error(_get_sdl().SDL_GetError().decode())
    return status


def _create_recorder(calls: list[Any]) -> Callable[..., int]:
    def record_call(_: object, *levels: int) -> int:
        calls.append(levels)
        return 0

    return record_call
