"""The relative controls of a touch screen and of a pad's sensors. None of them ever presses."""

from typing import Final

from ecs_input.controls.library_enum import LibraryEnum


class TouchAxis(LibraryEnum):
    """Two fingers that are on no on-screen control.

    ``PAN`` is the motion of their midpoint, in the picture's pixels. ``PINCH`` adds 1 each time
    their distance doubles, so a zoom is multiplied by ``2 ** axis``.
    """

    PAN = 0
    PINCH = 1


class PadGyro(LibraryEnum):
    """How far a pad has turned, in degrees. +x is right and +y is down, however it is tilted."""

    AIM = 0


class PadTouchpad(LibraryEnum):
    """A finger's motion on a pad's touchpad, which counts as 1920 by 1080 pixels."""

    MOTION = 0


type PadSensor = PadGyro | PadTouchpad

TOUCHPAD_SIZE: Final = (1920, 1080)
#: A sample of the sensors that lasts longer than this many seconds is a gap of unknown motion.
MAX_SAMPLE_DURATION: Final = 0.1
#: A gyro ends at 35 rad/s on each axis, so a faster sample is corrupt.
MAX_GYRO_RATE: Final = 70.0
