"""The samples of pads' sensors. pygame's event for one has no fields, so these are SDL's own."""

from collections import deque
from struct import Struct
from typing import Any, Final, NamedTuple
from weakref import finalize

from ecs_input.backend.sdl import call_function, call_on_controller, load_library

SENSOR_EVENT: Final = 0x659
ACCELEROMETER: Final = 1
GYRO: Final = 2
#: The 56 bytes of SDL_ControllerSensorEvent, as the fields of ``SensorSample``.
SENSOR_EVENT_LAYOUT: Final = Struct("=IIii3f4xQ16x")
_GET_EVENT: Final = 2
_BATCH_SIZE: Final = 128
_MAX_WATCHED_EVENTS: Final = 65536


class SensorSample(NamedTuple):
    event_type: int
    milliseconds: int
    instance_id: int
    sensor: int
    x: float
    y: float
    z: float
    #: By the pad's own clock, or 0 if it has none.
    microseconds: int


def set_sensors_enabled(instance_id: int, is_enabled: bool) -> None:
    for sensor in (ACCELEROMETER, GYRO):
        call_on_controller(instance_id, "SDL_GameControllerSetSensorEnabled", sensor, is_enabled)


def poll_sensor(instance_id: int, sensor: int) -> SensorSample | None:
    """Return a sensor's latest sample, or None if the pad has no such sensor."""
    if not call_on_controller(instance_id, "SDL_GameControllerIsSensorEnabled", sensor):
        return None
    from ctypes import c_float, c_uint64

    time, values = c_uint64(), (c_float * 3)()
    function = "SDL_GameControllerGetSensorDataWithTimestamp"
    call_on_controller(instance_id, function, sensor, time, values, 3)
    x, y, z = values
    return SensorSample(
        SENSOR_EVENT, call_function("SDL_GetTicks"), instance_id, sensor, x, y, z, time.value
    )


class SensorQueue:
    """Takes the sensor events out of SDL's queue, before pygame reads that."""

    def __init__(self) -> None:
        self._buffer: Any = None
        if load_library():
            from ctypes import create_string_buffer

            self._buffer = create_string_buffer(_BATCH_SIZE * SENSOR_EVENT_LAYOUT.size)

    def take_events(self) -> bytes:
        data, count = b"", _BATCH_SIZE if self._buffer else 0
        while count == _BATCH_SIZE:
            arguments = (self._buffer, _BATCH_SIZE, _GET_EVENT, SENSOR_EVENT, SENSOR_EVENT)
            count = max(0, call_function("SDL_PeepEvents", *arguments))
            data += self._buffer[: count * SENSOR_EVENT_LAYOUT.size]
        return data


class SensorWatch:
    """Copies each sensor event as it is queued, for software pads, which cannot be polled.

    SDL holds a lock while it calls Python here. If the thread of ``pygame.time.set_timer`` does so
    while the main thread queues an event, they deadlock. So only a game that uses ``feed`` with a
    software pad may depend on this.
    """

    def __init__(self) -> None:
        from ctypes import CFUNCTYPE, c_int, c_uint32, c_void_p, string_at

        events: deque[bytes] = deque(maxlen=_MAX_WATCHED_EVENTS)

        def copy_event(_: object, address: int) -> int:
            if c_uint32.from_address(address).value == SENSOR_EVENT:
                events.append(string_at(address, SENSOR_EVENT_LAYOUT.size))
            return 0

        self._events, callback = events, CFUNCTYPE(c_int, c_void_p, c_void_p)(copy_event)
        call_function("SDL_AddEventWatch", callback, None)
        #: It also runs when this object is collected, since SDL has a bare pointer to the callback.
        self.close = finalize(self, call_function, "SDL_DelEventWatch", callback, None)

    def take_events(self) -> bytes:
        data = b"".join(self._events)
        self._events.clear()
        return data
