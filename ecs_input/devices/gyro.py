"""Turns a pad's gyro and accelerometer into aiming, in player space.

Pitch is about the pad's own x axis. Yaw is whichever mix of its y and z axes is upright, so the pad
can be held flat, upright or anywhere between.
"""

from math import copysign, degrees, hypot
from typing import Final

from ecs_input.controls.motion import MAX_GYRO_RATE, MAX_SAMPLE_DURATION
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.devices.gyro_bias import BiasEstimator, Vector3

#: In m/s². A longer vector is corrupt.
_MAX_ACCELERATION: Final = 400.0
_GRAVITY: Final = 9.81
#: The accelerometer shows which way is up only while it reads within this of gravity alone.
_GRAVITY_TOLERANCE: Final = 3.0
#: Seconds in which it corrects most of an error in that direction.
_CORRECTION_TIME: Final = 0.4
#: Turning about an axis within 45° of upright counts in full.
_YAW_RELAXATION: Final = 1.41
_FLAT: Final = (0.0, 1.0, 0.0)


class GyroFilter:
    def __init__(self) -> None:
        self.estimator = BiasEstimator()
        #: The unit vector that points up in the pad's axes, once the accelerometer has shown it.
        self._up: Vector3 | None = None

    def convert_sample(self, rate: Vector3, acceleration: Vector3, seconds: float) -> Vec2:
        """Return the degrees of aiming in one sample, or zero if it is corrupt or follows a gap."""
        # Each comparison is false for NaN.
        if not (0 < seconds <= MAX_SAMPLE_DURATION and hypot(*rate) <= MAX_GYRO_RATE):
            self._up = self._up if seconds == 0 else None
            return ZERO
        if not hypot(*acceleration) <= _MAX_ACCELERATION:
            acceleration = (0.0, 0.0, 0.0)
        self.estimator.add_sample(rate, acceleration, seconds)
        bias_x, bias_y, bias_z = self.estimator.bias
        x = (rate[0] - bias_x) * seconds
        y = (rate[1] - bias_y) * seconds
        z = (rate[2] - bias_z) * seconds
        _, up_y, up_z = self._update_up((x, y, z), acceleration, seconds)
        upright_turn = up_y * y + up_z * z
        yaw = copysign(min(_YAW_RELAXATION * abs(upright_turn), hypot(y, z)), upright_turn)
        return Vec2(0.0 - degrees(yaw), 0.0 - degrees(x))  # anticlockwise is left, and up

    def _update_up(self, turn: Vector3, acceleration: Vector3, seconds: float) -> Vector3:
        length = hypot(*acceleration)
        confidence = max(0.0, 1 - abs(length - _GRAVITY) / _GRAVITY_TOLERANCE)
        if self._up is None and not length:
            return _FLAT  # the pad has no accelerometer
        x, y, z = acceleration
        if self._up is not None:
            (old_x, old_y, old_z), (turn_x, turn_y, turn_z) = self._up, turn
            weight = confidence * seconds / _CORRECTION_TIME / _GRAVITY
            x = old_x + old_y * turn_z - old_z * turn_y + weight * x
            y = old_y + old_z * turn_x - old_x * turn_z + weight * y
            z = old_z + old_x * turn_y - old_y * turn_x + weight * z
            length = hypot(x, y, z)
        self._up = (x / length, y / length, z / length)
        return self._up
