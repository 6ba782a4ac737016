"""Reports the gyros and touchpads of SDL's pads."""

from collections.abc import Iterable
from typing import Any, Final

from ecs_input.backend import sdl, sdl_sensors
from ecs_input.backend.pygame.event_fields import FIELD_ERRORS
from ecs_input.backend.sdl_sensors import ACCELEROMETER, GYRO, SENSOR_EVENT_LAYOUT
from ecs_input.controls.motion import MAX_GYRO_RATE, MAX_SAMPLE_DURATION, TOUCHPAD_SIZE
from ecs_input.controls.vec2 import validate_pair
from ecs_input.devices.devices import Devices

#: Samples are averaged for at most this many seconds, which costs less than filtering each.
_MAX_AVERAGED_TIME: Final = 0.02


class PadSensors:
    """The gyro and touchpad of one pad."""

    def __init__(self, devices: Devices) -> None:
        self._devices, self.pad_id = devices, -1
        self._acceleration = (0.0, 0.0, 0.0)
        self._last_time: int | None = None
        #: The finger that is followed on the touchpad, and its position.
        self._finger: tuple[tuple[int, int], float, float] | None = None

    def read_samples(self, samples: Iterable[tuple[Any, ...]]) -> None:
        """Report the pad's ``samples``, which have the fields of ``SensorSample``."""
        last_time = self._last_time
        total_x = total_y = total_z = total_time = 0.0
        for _, milliseconds, _, sensor, x, y, z, microseconds in samples:
            if sensor == ACCELEROMETER:
                self._acceleration = (x, y, z)
            elif sensor == GYRO:
                time = microseconds or milliseconds * 1000
                seconds, last_time = 0.0 if last_time is None else (time - last_time) / 1e6, time
                if total_time + seconds > _MAX_AVERAGED_TIME:
                    self._report_turn(total_x, total_y, total_z, total_time)
                    total_x = total_y = total_z = total_time = 0.0
                if seconds > MAX_SAMPLE_DURATION:
                    self._report_turn(0.0, 0.0, 0.0, seconds)  # a gap, after which tilt is unknown
                elif seconds > 0 and x * x + y * y + z * z <= MAX_GYRO_RATE**2:
                    total_x += x * seconds
                    total_y += y * seconds
                    total_z += z * seconds
                    total_time += seconds
        self._last_time = last_time
        self._report_turn(total_x, total_y, total_z, total_time)

    def read_touchpad(self, event: Any, is_down: bool, is_moving: bool) -> None:
        """Report the motion of the first finger."""
        try:
            finger = int(event.touch_id), int(event.finger_id)
            x, y = validate_pair("position", (event.x, event.y))
        except FIELD_ERRORS:
            return
        old = self._finger
        if old and old[0] != finger:
            if old[0] < finger or not is_down:
                return
            old = None  # a lower finger takes over, since the other's release can have been lost
        self._finger = (finger, x, y) if is_down else None
        if old and is_moving:
            (_, old_x, old_y), (width, height) = old, TOUCHPAD_SIZE
            self._devices.move_touchpad(self.pad_id, ((x - old_x) * width, (y - old_y) * height))

    def forget_finger(self) -> None:
        self._finger = None

    def _report_turn(self, x: float, y: float, z: float, seconds: float) -> None:
        if seconds:
            rate = (x / seconds, y / seconds, z / seconds)
            self._devices.update_motion(self.pad_id, rate, self._acceleration, seconds)


class SensorReader:
    """Finds the samples of the pads whose gyro is on.

    ``pump`` takes every sample from SDL's queue. A game that reads the queue itself discards them,
    so each pad's latest sample then stands for the whole frame.
    """

    def __init__(self) -> None:
        #: By instance id.
        self.pads: dict[int, PadSensors] = {}
        self._queue = sdl_sensors.SensorQueue()
        self._watch: sdl_sensors.SensorWatch | None = None
        self._has_virtual_pad = self._is_pumped = False

    def set_pad(self, instance_id: int, sensors: PadSensors | None) -> None:
        """Turn a pad's gyro on, or with None off."""
        if (sensors is not None) != (self.pads.pop(instance_id, None) is not None):
            sdl_sensors.set_sensors_enabled(instance_id, sensors is not None)
        if sensors:
            self.pads[instance_id] = sensors
        self._has_virtual_pad = any(map(sdl.is_virtual, self.pads))
        self._set_watching(self._has_virtual_pad and not self._is_pumped)

    def take_queued_events(self) -> bytes:
        self._is_pumped = True
        self._set_watching(False)
        return self._queue.take_events()

    def read_events(self, data: bytes) -> None:
        samples = list(SENSOR_EVENT_LAYOUT.iter_unpack(data))
        for instance_id, sensors in list(self.pads.items()):
            sensors.read_samples([sample for sample in samples if sample[2] == instance_id])

    def read_latest_samples(self) -> None:
        self._is_pumped = False
        self._set_watching(self._has_virtual_pad)
        if self._watch:
            self.read_events(self._watch.take_events())
        for instance_id, sensors in list(self.pads.items()):
            samples = (sdl_sensors.poll_sensor(instance_id, each) for each in (ACCELEROMETER, GYRO))
            sensors.read_samples(filter(None, samples))

    def _set_watching(self, is_watching: bool) -> None:
        if is_watching:
            self._watch = self._watch or sdl_sensors.SensorWatch()
        elif self._watch:
            self._watch.close()
            self._watch = None
