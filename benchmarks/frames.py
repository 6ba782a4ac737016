"""Whole frames: the pump, the tick and 8 reads for each player."""

from contextlib import contextmanager
from importlib.util import find_spec
from math import dist

from benchmarks.stream import InputStream
from benchmarks.timing import Result, bind_to_world, run_interleaved, time_calls
from benchmarks.workloads import (
    KEYBOARD_ONLY,
    PARTY,
    TYPICAL,
    VARIED_PARTY,
    create_library_frame,
    create_polling_frame,
    create_pygame_input_frame,
)
from ecs_input.testing import Rig

_INTERFACE_LABELS = {
    "pump": "",
    "feed": ", feed()",
    "ints": ", int actions",
    "listeners": ", plus 8 listeners",
    "entities": ", ActionState",
    "lookups": "",
}


@contextmanager
def open_stream(workload):
    """Provide the pads of ``workload``, and a stream of input on them."""
    with Rig() as rig:
        pads = [rig.plug() for _ in range(workload.pad_count)]
        yield pads, InputStream(workload.list_pressed_keys(), pads)


def create_timer(run_frame, stream, activity, call_count=200):
    """Return a timer of ``run_frame`` over the stream, which leaves every control at rest."""

    def time_frames():
        result = time_calls(run_frame, getattr(stream, f"send_{activity}_frame"), call_count)
        stream.rewind()
        run_frame()
        run_frame()
        return result

    return bind_to_world(time_frames)


def collect_reads(run_frame, stream):
    run_frame()
    frames = [stream.send_busy_frame() or run_frame() for _ in range(300)]
    stream.rewind()
    run_frame()
    return [player_reads for frame in frames for player_reads in frame]


def assert_same_reads(first_frame, second_frame, stream, tolerance=1e-3):
    """Fail unless both read the same buttons, and vectors within ``tolerance``."""
    first_reads = collect_reads(first_frame, stream)
    second_reads = collect_reads(second_frame, stream)
    _, _, *button_columns = zip(*first_reads, strict=True)
    assert all(map(any, button_columns)), "a button was never read as pressed"
    for first, second in zip(first_reads, second_reads, strict=True):
        assert first[2:] == second[2:], (first, second)
        assert max(map(dist, first[:2], second[:2], strict=True)) < tolerance, (first, second)


def compare_with_polling(workload, activities=("idle", "busy"), interface="pump"):
    with open_stream(workload) as (pads, stream):
        frames = create_library_frame(workload, interface), create_polling_frame(workload, pads)
        assert_same_reads(*frames, stream)
        for activity in activities:
            label, call_count = ("8 kHz mouse", 20) if activity == "mouse" else (activity, 200)
            times = run_interleaved(
                *(create_timer(each, stream, activity, call_count) for each in frames)
            )
            yield Result(
                f"{workload.name}, {label}{_INTERFACE_LABELS[interface]}", "polling", *times
            )


def run_benchmarks():
    yield from compare_with_polling(TYPICAL, ("idle", "busy", "mouse"))
    yield from compare_with_polling(PARTY)
    yield from compare_with_polling(VARIED_PARTY, interface="lookups")
    yield from compare_with_polling(KEYBOARD_ONLY)
    yield from compare_with_polling(TYPICAL, ("busy", "mouse"), "feed")
    for interface in ("entities", "ints", "listeners"):
        yield from compare_with_polling(TYPICAL, interface=interface)
    if not find_spec("pygame_input"):
        print("skipped pygame-input: pip install --no-deps pygame-input")
        return
    for workload in (TYPICAL, PARTY):
        with open_stream(workload) as (pads, stream):
            frames = create_library_frame(workload), create_pygame_input_frame(workload, pads)
            assert_same_reads(*frames, stream, tolerance=0.5)  # it has no radial dead zone
            times = run_interleaved(*(create_timer(each, stream, "busy", 50) for each in frames))
            yield Result(f"{workload.name}, busy", "pygame-input", *times)
