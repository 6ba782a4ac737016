"""One scripted stream of real SDL input, which polling and events both see."""

import ctypes
import math
from random import Random
from struct import pack

import pygame

from ecs_input import Key, PadAxis
from ecs_input.backend.sdl import declare_functions, load_library
from ecs_input.testing.virtual_device import push_event


def get_keycode(key):
    return load_library().SDL_GetKeyFromScancode(key.value)


def set_key(key, is_down):
    """Do what SDL's video driver does for a key: update the state, and queue the event."""
    sdl = load_library()
    declare_functions(sdl, SDL_GetKeyboardState=(ctypes.POINTER(ctypes.c_uint8), ctypes.c_void_p))
    sdl.SDL_GetKeyboardState(None)[key.value] = is_down
    event_type = pygame.KEYDOWN if is_down else pygame.KEYUP
    sdl.SDL_PushEvent(
        (ctypes.c_uint32 * 14)(event_type, 0, 0, int(is_down), key.value, get_keycode(key))
    )


def move_mouse(x, y, delta_x, delta_y):
    load_library().SDL_PushEvent(
        (ctypes.c_int32 * 14)(pygame.MOUSEMOTION, 0, 0, 0, 0, x, y, delta_x, delta_y)
    )


def send_finger(event_type, finger, x, y):
    push_event(pack("=IIqq5f", event_type, 0, 1, finger, x, y, 0, 0, 1))


class InputStream:
    """A busy frame has two key edges, and three axis events per pad."""

    def __init__(self, keys, pads, seed=0):
        self._keys, self._pads, self._seed = keys, pads, seed
        self._held_keys = set()
        self.rewind()

    def rewind(self):
        """Go back to the start, with every control at rest."""
        self._random, self._frame_number = Random(self._seed), 0
        for key in self._held_keys:
            set_key(key, False)
        self._held_keys = set()
        for pad in self._pads:
            for axis in PadAxis:
                pad.axis(axis, 0)

    def send_idle_frame(self):
        pass

    def send_busy_frame(self):
        self._frame_number += 1
        if len(self._held_keys) < 2:
            changed_keys = self._random.sample(
                [key for key in self._keys if key not in self._held_keys], 2
            )
        else:
            released_key = self._random.choice(sorted(self._held_keys, key=lambda key: key.value))
            changed_keys = [
                released_key,
                self._random.choice([k for k in self._keys if k not in self._held_keys]),
            ]
        for key in changed_keys:
            self._held_keys ^= {key}
            set_key(key, key in self._held_keys)
        for index, pad in enumerate(self._pads):
            angle = self._frame_number * 0.11 + index
            radius = 0.65 + 0.3 * math.sin(self._frame_number * 0.05)
            pad.axis(PadAxis.LEFT_X, radius * math.cos(angle))
            pad.axis(PadAxis.LEFT_Y, radius * math.sin(angle))
            pad.axis(PadAxis.RIGHT_X, math.sin(angle * 1.7))

    def send_mouse_frame(self):
        """Send a frame of an 8 kHz mouse."""
        self._frame_number += 1
        for step in range(133):
            move_mouse((self._frame_number + step) % 300, 100, 1, step % 3 - 1)


KEYS = [key for key in Key if Key.A.value <= key.value <= Key.KP_9.value]
