"""What a gyro, fingers and a pad's outputs add to an idle frame, against a typical busy frame."""

from functools import partial
from itertools import count
from math import cos, sin

import esper
import pygame

from benchmarks.frames import create_timer, open_stream
from benchmarks.stream import send_finger
from benchmarks.timing import Result, bind_to_world, run_interleaved, time_calls
from benchmarks.workloads import TYPICAL, create_library_frame
from ecs_input import (
    Devices,
    LightColor,
    OnScreenButton,
    OnScreenStick,
    PadButton,
    PadGyro,
    PadStick,
    TouchAxis,
    Trigger,
    TriggerEffect,
    resource,
)

#: Where ten fingers land: on two sticks, on four buttons, and elsewhere.
FINGERS = [(0.1, 0.7), (0.4, 0.7), *((0.55 + n / 10, 0.9) for n in range(4))]
FINGERS += [(0.2 + n / 5, 0.2) for n in range(4)]


def create_frame(interface, *aim_sources):
    action_enum = TYPICAL.create_enum()
    actions = TYPICAL.create_map(action_enum)
    actions.bind(action_enum.AIM, *aim_sources)
    return create_library_frame(TYPICAL, interface, action_enum, actions)


def set_up_gyro(pad, interface, sample_count):
    """Return a frame, and what sends its input. Each sample is two events."""
    numbers = count()

    def send_samples():
        for _ in range(sample_count):
            angle = next(numbers) / 300
            pad.send_motion((sin(angle), cos(angle), 0.1), (0.3, 9.7, 1.2), 1 / 60 / sample_count)

    return create_frame(interface, PadGyro.AIM), send_samples


def set_up_fingers(pad, interface, finger_count):
    run_frame, numbers = create_frame(interface, TouchAxis.PAN, TouchAxis.PINCH), count()
    for index, stick in enumerate(PadStick):
        esper.create_entity(OnScreenStick(stick, (index / 4, 0.5, 0.25, 0.5)))
    for index in range(4):
        esper.create_entity(OnScreenButton(PadButton(index), (0.5 + index / 10, 0.8, 0.1, 0.2)))

    def send_fingers(event_type):
        step = next(numbers) / 9
        for finger, (x, y) in enumerate(FINGERS[:finger_count]):
            position = x + 0.04 * sin(step + finger), y + 0.06 * cos(step + finger)
            send_finger(event_type, finger, *position)

    send_fingers(pygame.FINGERDOWN)
    run_frame()
    assert resource(Devices).uses_touch
    return run_frame, partial(send_fingers, pygame.FINGERMOTION)


def set_up_outputs(pad, interface):
    run_frame = create_frame(interface)
    esper.create_entity(LightColor(255, 0, 0), TriggerEffect.resistance(Trigger.RIGHT))
    return run_frame, lambda: None


def measure_added_time(work, set_up, interface, *arguments):
    with open_stream(TYPICAL) as ((pad,), stream):
        plain_frame = create_library_frame(TYPICAL, interface)
        timers = [create_timer(plain_frame, stream, activity) for activity in ("busy", "idle")]
        esper.switch_world("motion")
        timer = bind_to_world(partial(time_calls, *set_up(pad, interface, *arguments)))
        busy_time, idle_time, total_time = run_interleaved(*timers, timer)
    return Result(
        f"{work}, {interface}()", "a typical busy frame", total_time - idle_time, busy_time
    )


def run_benchmarks():
    for interface in ("pump", "feed"):
        for sample_count in (17, 170):
            work = f"gyro, {2 * sample_count} sensor events"
            yield measure_added_time(work, set_up_gyro, interface, sample_count)
        for finger_count in (2, 10):
            work = f"{finger_count} moving fingers"
            yield measure_added_time(work, set_up_fingers, interface, finger_count)
    yield measure_added_time("a light and a trigger effect", set_up_outputs, "pump")
