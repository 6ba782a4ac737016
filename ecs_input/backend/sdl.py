"""Every call into SDL that pygame has no function for.

Without ctypes, as in a browser, or when SDL reports an error, each function returns None or False
and its caller falls back on pygame.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, Final

_INIT_VIDEO: Final = 0x20
_INIT_JOYSTICK: Final = 0x200
_HINT_DEFAULT: Final = 0
_HINT_NORMAL: Final = 1
_HINT_OVERRIDE: Final = 2


@cache
def load_library() -> Any:
    """Return the copy of SDL2 that pygame has loaded, or None."""
    try:
        from ctypes import (
            POINTER,
            c_char_p,
            c_float,
            c_int,
            c_int64,
            c_uint8,
            c_uint16,
            c_uint32,
            c_uint64,
            c_void_p,
        )

        library = _open_library()
        declare_functions(
            library,
            SDL_AddEventWatch=(None, c_void_p, c_void_p),
            SDL_DelEventWatch=(None, c_void_p, c_void_p),
            SDL_GL_GetCurrentWindow=(c_void_p,),
            SDL_GameControllerFromInstanceID=(c_void_p, c_int),
            SDL_GameControllerGetSensorDataWithTimestamp=(
                c_int,
                c_void_p,
                c_int,
                POINTER(c_uint64),
                POINTER(c_float),
                c_int,
            ),
            SDL_GameControllerGetType=(c_int, c_void_p),
            SDL_GameControllerIsSensorEnabled=(c_int, c_void_p, c_int),
            SDL_GameControllerMappingForDeviceIndex=(c_void_p, c_int),
            SDL_GameControllerNameForIndex=(c_char_p, c_int),
            SDL_GameControllerSendEffect=(c_int, c_void_p, c_char_p, c_int),
            SDL_GameControllerSetSensorEnabled=(c_int, c_void_p, c_int, c_int),
            SDL_GetHint=(c_char_p, c_char_p),
            SDL_GetHintBoolean=(c_int, c_char_p, c_int),
            SDL_GetKeyFromScancode=(c_int, c_int),
            SDL_GetKeyboardState=(POINTER(c_uint8), c_void_p),
            SDL_GetMouseFocus=(c_void_p,),
            SDL_GetRenderer=(c_void_p, c_void_p),
            SDL_GetTicks=(c_uint32,),
            SDL_GetTouchDeviceType=(c_int, c_int64),
            SDL_GetWindowFromID=(c_void_p, c_uint32),
            SDL_GetWindowID=(c_uint32, c_void_p),
            SDL_InitSubSystem=(c_int, c_uint32),
            SDL_IsTextInputActive=(c_int,),
            SDL_JoystickFromInstanceID=(c_void_p, c_int),
            SDL_JoystickGetDeviceInstanceID=(c_int, c_int),
            SDL_JoystickGetFirmwareVersion=(c_uint16, c_void_p),
            SDL_JoystickGetPlayerIndex=(c_int, c_void_p),
            SDL_JoystickGetProduct=(c_uint16, c_void_p),
            SDL_JoystickGetSerial=(c_char_p, c_void_p),
            SDL_JoystickGetVendor=(c_uint16, c_void_p),
            SDL_JoystickIsVirtual=(c_int, c_int),
            SDL_JoystickNameForIndex=(c_char_p, c_int),
            SDL_JoystickRumbleTriggers=(c_int, c_void_p, c_uint16, c_uint16, c_uint32),
            SDL_JoystickSetPlayerIndex=(None, c_void_p, c_int),
            SDL_PeepEvents=(c_int, c_void_p, c_int, c_int, c_uint32, c_uint32),
            SDL_QuitSubSystem=(None, c_uint32),
            SDL_RenderGetLogicalSize=(None, c_void_p, POINTER(c_int), POINTER(c_int)),
            SDL_RenderWindowToLogical=(None, c_void_p, c_int, c_int, *[POINTER(c_float)] * 2),
            SDL_ResetHint=(c_int, c_char_p),
            SDL_SetHintWithPriority=(c_int, c_char_p, c_char_p, c_int),
            SDL_SetRelativeMouseMode=(c_int, c_int),
            SDL_WasInit=(c_uint32, c_uint32),
            SDL_free=(None, c_void_p),
        )
    except ImportError, OSError, AttributeError:
        return None
    return library


def _open_library() -> Any:
    import ctypes

    import pygame.base

    if sys.platform == "win32":
        # A frozen game can contain a second SDL2.dll, which loading by name would select.
        get_module_handle = ctypes.WinDLL("kernel32").GetModuleHandleW
        get_module_handle.restype, get_module_handle.argtypes = ctypes.c_void_p, [ctypes.c_wchar_p]
        if not (handle := get_module_handle("SDL2.dll")):
            raise OSError("pygame has not loaded SDL2.dll")
        return ctypes.CDLL("SDL2.dll", handle=handle)
    # A symbol look-up in one of pygame's extension modules also searches its dependencies.
    return ctypes.CDLL(pygame.base.__file__)


def declare_functions(library: Any, **signatures: tuple[Any, ...]) -> None:
    """Set the ctypes signature of each named function: its result type, then its arguments."""
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments


def call_function(name: str, *arguments: object) -> Any:
    return getattr(library, name)(*arguments) if (library := load_library()) else None


def _call_if_initialized(subsystem: int, name: str, *arguments: object) -> Any:
    # A copy of SDL other than pygame's has no subsystem initialized, and returns wrong values.
    return call_function(name, *arguments) if call_function("SDL_WasInit", subsystem) else None


def _call_on_joystick(instance_id: int, name: str, *arguments: object) -> Any:
    # The handle is looked up each time, so that a removed device leaves no freed pointer.
    handle = call_function("SDL_JoystickFromInstanceID", instance_id)
    return call_function(name, handle, *arguments) if handle else None


def call_on_controller(instance_id: int, name: str, *arguments: object) -> Any:
    handle = call_function("SDL_GameControllerFromInstanceID", instance_id)
    return call_function(name, handle, *arguments) if handle else None


def enable_enhanced_reports() -> None:
    """Switch every PlayStation pad on Bluetooth, unless an environment variable forbids it."""
    for hint in (b"SDL_JOYSTICK_HIDAPI_PS4_RUMBLE", b"SDL_JOYSTICK_HIDAPI_PS5_RUMBLE"):
        call_function("SDL_SetHintWithPriority", hint, b"1", _HINT_NORMAL)


def send_effect(instance_id: int, data: bytes) -> None:
    call_on_controller(instance_id, "SDL_GameControllerSendEffect", data, len(data))


def is_virtual(instance_id: int) -> bool:
    indices = range(call_function("SDL_NumJoysticks") or 0)
    return any(
        get_instance_id(n) == instance_id and call_function("SDL_JoystickIsVirtual", n)
        for n in indices
    )


def is_trackpad(touch_id: int) -> bool:
    """Return whether a touch device's positions are not on the screen, as with a laptop's."""
    return (call_function("SDL_GetTouchDeviceType", touch_id) or 0) > 0


def report_buttons_by_position() -> None:
    hint = b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS"
    call_function("SDL_SetHintWithPriority", hint, b"0", _HINT_OVERRIDE)


def has_hint(name: str) -> bool:
    return call_function("SDL_GetHint", name.encode()) is not None


def set_default_hint(name: str, value: str) -> None:
    """Set a hint, unless the game or the environment has."""
    if not has_hint(name):
        call_function("SDL_SetHintWithPriority", name.encode(), value.encode(), _HINT_DEFAULT)


@contextmanager
def override_hint(name: str, value: str) -> Iterator[None]:
    hint = name.encode()
    old_value = call_function("SDL_GetHint", hint)
    call_function("SDL_SetHintWithPriority", hint, value.encode(), _HINT_OVERRIDE)
    try:
        yield
    finally:
        call_function("SDL_ResetHint", hint)  # to the environment's value
        if (reset_value := call_function("SDL_GetHint", hint)) != old_value:
            priority = _HINT_NORMAL if reset_value is None else _HINT_OVERRIDE
            call_function("SDL_SetHintWithPriority", hint, old_value, priority)


def get_boolean_hint(name: str, default: bool = False) -> bool:
    result = call_function("SDL_GetHintBoolean", name.encode(), default)
    return default if result is None else bool(result)


def retain_joystick_subsystem() -> None:
    """Add a reference to the joystick subsystem, if it is initialized."""
    _call_if_initialized(_INIT_JOYSTICK, "SDL_InitSubSystem", _INIT_JOYSTICK)


def quit_joystick_subsystem() -> None:
    """Remove every reference to the joystick subsystem."""
    while call_function("SDL_WasInit", _INIT_JOYSTICK):
        call_function("SDL_QuitSubSystem", _INIT_JOYSTICK)


def get_instance_id(index: int) -> int | None:
    result: int | None = call_function("SDL_JoystickGetDeviceInstanceID", index)
    return None if result is None or result < 0 else result


def get_device_name(index: int, is_mapped: bool) -> str | None:
    """Return the name of the device at ``index``, with bytes that are not UTF-8 replaced."""
    function = "SDL_GameControllerNameForIndex" if is_mapped else "SDL_JoystickNameForIndex"
    result: bytes | None = call_function(function, index)
    return None if result is None else result.decode(errors="replace")


def get_mapping(index: int) -> str | None:
    """Return the line of the pad database that applies to the device at ``index``."""
    if not (address := call_function("SDL_GameControllerMappingForDeviceIndex", index)):
        return None
    from ctypes import string_at

    mapping = string_at(address).decode(errors="replace")
    call_function("SDL_free", address)
    return mapping


def get_controller_type(instance_id: int) -> int | None:
    """Return an open pad's SDL_GameControllerType. Only an open pad sees through Steam Input."""
    result: int | None = call_on_controller(instance_id, "SDL_GameControllerGetType")
    return result


def get_model(instance_id: int) -> str:
    parts = ("Vendor", "Product")
    return ":".join(str(_call_on_joystick(instance_id, f"SDL_JoystickGet{p}")) for p in parts)


def get_serial(instance_id: int) -> str | None:
    result: bytes | None = _call_on_joystick(instance_id, "SDL_JoystickGetSerial")
    return result.hex() if result else None


def get_firmware_version(instance_id: int) -> int:
    """Return a pad's firmware version, or 0 if it is unknown."""
    return _call_on_joystick(instance_id, "SDL_JoystickGetFirmwareVersion") or 0


def rumble_triggers(instance_id: int, left: int, right: int, milliseconds: int) -> None:
    function = "SDL_JoystickRumbleTriggers"
    _call_on_joystick(instance_id, function, left * 257, right * 257, milliseconds)


def set_player_index(instance_id: int, slot: int | None) -> None:
    index = -1 if slot is None else slot
    if _call_on_joystick(instance_id, "SDL_JoystickGetPlayerIndex") != index:
        _call_on_joystick(instance_id, "SDL_JoystickSetPlayerIndex", index)


def set_relative_mouse(is_relative: bool) -> bool:
    """Return whether SDL made the change."""
    return bool(_call_if_initialized(_INIT_VIDEO, "SDL_SetRelativeMouseMode", is_relative) == 0)


def get_keycode(scancode: int) -> int | None:
    """Return the keycode of a key position on the current layout."""
    result: int | None = _call_if_initialized(_INIT_VIDEO, "SDL_GetKeyFromScancode", scancode)
    return result


def get_keyboard_state() -> Sequence[int] | None:
    """Return SDL's live array of key states, indexed by scancode."""
    result: Sequence[int] | None = call_function("SDL_GetKeyboardState", None)
    return result


def is_text_input_active() -> bool | None:
    result = _call_if_initialized(_INIT_VIDEO, "SDL_IsTextInputActive")
    return None if result is None else bool(result)


def get_mouse_window_id() -> int | None:
    window = call_function("SDL_GetMouseFocus")
    result: int | None = call_function("SDL_GetWindowID", window) if window else None
    return result


def is_opengl_window_scaled() -> bool:
    """Return whether OpenGL's current window belongs to a renderer, as under ``pygame.SCALED``."""
    window = call_function("SDL_GL_GetCurrentWindow")
    return bool(window and call_function("SDL_GetRenderer", window))


def _get_renderer(window_id: int) -> int | None:
    window = call_function("SDL_GetWindowFromID", window_id)
    result: int | None = call_function("SDL_GetRenderer", window) if window else None
    return result


def get_logical_size(window_id: int) -> tuple[int, int] | None:
    """Return the logical size of a window's renderer, if it has one."""
    if not (renderer := _get_renderer(window_id)):
        return None
    from ctypes import c_int

    width, height = c_int(), c_int()
    call_function("SDL_RenderGetLogicalSize", renderer, width, height)
    return (width.value, height.value) if width.value and height.value else None


def convert_to_logical(window_id: int, x: int, y: int) -> tuple[int, int]:
    """Return the window pixel (``x``, ``y``) in the logical size of the window's renderer."""
    from ctypes import c_float

    logical_x, logical_y = c_float(x), c_float(y)
    call_function("SDL_RenderWindowToLogical", _get_renderer(window_id), x, y, logical_x, logical_y)
    return int(logical_x.value), int(logical_y.value)
