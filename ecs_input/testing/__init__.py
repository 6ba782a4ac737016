"""Tools to test a game's own input: a rig that plays it, and software pads inside SDL.

pytest finds the ``input_rig`` fixture by itself once ecs_input is installed.
"""

from ecs_input.testing.rig import Rig
from ecs_input.testing.virtual_pad import VirtualJoystick, VirtualPad

__all__ = ["Rig", "VirtualJoystick", "VirtualPad"]
