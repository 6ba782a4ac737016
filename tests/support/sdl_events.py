"""Events that SDL treats as a video driver's, and events that a game posts."""

import ctypes

import pygame

from ecs_input.backend.sdl import load_library


def post_event(event_type, **fields):
    pygame.event.post(pygame.event.Event(event_type, **fields))


def post_key(key, is_down):
    post_event(pygame.KEYDOWN if is_down else pygame.KEYUP, scancode=key.value, key=0)


def send_native_key(key, is_down):
    """Update SDL's keyboard state and queue the event, as a video driver does."""
    sdl = load_library()
    sdl.SDL_GetKeyboardState(None)[key.value] = is_down
    event_type = pygame.KEYDOWN if is_down else pygame.KEYUP
    keycode = sdl.SDL_GetKeyFromScancode(key.value)
    sdl.SDL_PushEvent((ctypes.c_uint32 * 14)(event_type, 0, 0, int(is_down), key.value, keycode))


def hand_over_events(platform, interface):
    """Give the platform SDL's queue through ``interface``, which is "pump" or "feed"."""
    if interface == "pump":
        platform.pump()
    else:
        for event in pygame.event.get():
            platform.feed(event)
