"""Interleaved timing, and the rows of the result table."""

from statistics import median
from time import perf_counter_ns
from typing import NamedTuple

import esper

#: How many rounds each timer runs. ``--quick`` lowers it.
round_count = 15


class Result(NamedTuple):
    work: str
    peer: str
    library_time: float
    peer_time: float
    unit: str = "µs"


def do_nothing():
    pass


def time_calls(work, prepare=do_nothing, call_count=200):
    """Return the mean microseconds of ``work``. ``prepare`` runs untimed before each call."""
    total = 0
    for _ in range(call_count):
        prepare()
        start = perf_counter_ns()
        work()
        total += perf_counter_ns() - start
    return total / call_count / 1000


def run_interleaved(*timers):
    """Call the timers in turn for several rounds, and return the median of each."""
    times = [[] for _ in timers]
    for _ in range(round_count + 1):
        for timer, results in zip(timers, times, strict=True):
            results.append(timer())
    return [median(results[1:]) for results in times]  # the first round is a warm-up


def bind_to_world(function):
    """Return a function that calls ``function`` in the world that is current now."""
    world = esper.current_world

    def call_in_world():
        esper.switch_world(world)
        return function()

    return call_in_world
