"""The hand-written pygame input idiom: drain events, poll each binding, diff against last frame.

Rebindable, per player, radial dead zone, edges.
It loses a tap that starts and ends within one frame, and has no per-family rows,
fixed-tick latching, active-device signal or vibration.
"""

from math import hypot

import pygame

STICK_DEAD_ZONE = 0.15
TRIGGER_THRESHOLD = 0.30 * 32767


class Controls:
    """Binding tables, shared by every player. Actions are any hashable (usually str)."""

    def __init__(self):
        self.keys = []  # (action, keycode)
        self.mouse_buttons = []  # (action, index into mouse.get_pressed())
        self.pad_buttons = []  # (action, CONTROLLER_BUTTON_*)
        self.triggers = []  # (action, CONTROLLER_AXIS_TRIGGER*)
        self.key_vectors = []  # (action, up, down, left, right)
        self.sticks = []  # (action, x axis, y axis)


class Player:
    """Read with ``"jump" in player.pressed`` and ``player.vectors["move"]``."""

    def __init__(self, controls, keyboard=False, pad=None):
        self.controls = controls
        self.keyboard = keyboard
        self.pad = pad
        self.held = set()
        self.pressed = set()
        self.released = set()
        self.vectors = {}

    def update(self):
        controls = self.controls
        held = set()
        vectors = {}

        if self.keyboard:
            keys = pygame.key.get_pressed()
            for action, key in controls.keys:
                if keys[key]:
                    held.add(action)
            if controls.mouse_buttons:
                buttons = pygame.mouse.get_pressed()
                for action, button in controls.mouse_buttons:
                    if buttons[button]:
                        held.add(action)
            for action, up, down, left, right in controls.key_vectors:
                vectors[action] = (keys[right] - keys[left], keys[down] - keys[up])

        pad = self.pad
        if pad is not None:
            for action, button in controls.pad_buttons:
                if pad.get_button(button):
                    held.add(action)
            for action, axis in controls.triggers:
                if pad.get_axis(axis) > TRIGGER_THRESHOLD:
                    held.add(action)
            for action, x_axis, y_axis in controls.sticks:
                x = pad.get_axis(x_axis) / 32767
                y = pad.get_axis(y_axis) / 32767
                length = hypot(x, y)
                if length > STICK_DEAD_ZONE:
                    scale = (min(length, 1.0) - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE) / length
                    key_x, key_y = vectors.get(action, (0, 0))
                    vectors[action] = (
                        max(-1.0, min(1.0, key_x + x * scale)),
                        max(-1.0, min(1.0, key_y + y * scale)),
                    )
                elif action not in vectors:
                    vectors[action] = (0.0, 0.0)

        self.pressed = held - self.held
        self.released = self.held - held
        self.held = held
        self.vectors = vectors


class Input:
    def __init__(self, players):
        self.players = players
        self.has_quit = False
        self.mouse_delta = (0, 0)

    def update(self):
        """Call once a frame."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.has_quit = True
        self.mouse_delta = pygame.mouse.get_rel()
        for player in self.players:
            player.update()
