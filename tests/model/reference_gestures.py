"""What each gesture should do, worked out from the whole timeline of its sources.

Times are in ticks. A function that lists edges returns (tick, phase) pairs.
"""

from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import copysign, dist, inf
from typing import NamedTuple

from tests.model.reference_slots import CANCEL, PRESS, RELEASE


class Moment(NamedTuple):
    tick: int
    #: Orders the moments of one tick.
    index: int
    cursor: tuple


@dataclass
class Press:
    """One press of a button, and its release."""

    start: Moment
    #: The end of each tick in which it was down, and then its release.
    path: list[Moment] = field(default_factory=list)
    end_phase: str | None = None

    @property
    def end(self):
        return self.path[-1]

    def list_edges(self, first_tick=None):
        return [(first_tick or self.start.tick, PRESS), (self.end.tick, self.end_phase)]

    def get_distance(self, moment):
        return dist(self.start.cursor, moment.cursor)


class Segment(NamedTuple):
    """A time for which the direction keys do not change."""

    start: int
    end: float
    #: The unit vector of each key that is down, oldest first.
    keys: tuple

    @property
    def vector(self):
        return sum(x for x, _ in self.keys), sum(y for _, y in self.keys)


def list_pulse_edges(ticks):
    return [(tick, phase) for tick in ticks for phase in (PRESS, RELEASE)]


def list_tap_edges(presses, duration, max_distance):
    return list_pulse_edges(
        press.end.tick
        for press in presses
        if press.end_phase == RELEASE
        and press.end.tick - press.start.tick <= duration
        and max(map(press.get_distance, press.path)) <= max_distance
    )


def list_multi_tap_edges(presses, count, gap, max_distance):
    series = _split_series(presses, gap, max_distance, max_count=count)
    return [edge for each in series if len(each) == count for edge in each[-1].list_edges()]


def list_exact_tap_edges(presses, count, gap):
    last_presses = [each[-1] for each in _split_series(presses, gap) if len(each) == count]
    return list_pulse_edges(
        press.start.tick + gap + 1
        for press in last_presses
        if press.end_phase != CANCEL or press.end.tick > press.start.tick + gap + 1
    )


def _split_series(presses, gap, max_distance=inf, max_count=inf):
    series = []
    for press in presses:
        last = series[-1] if series else []
        if (
            0 < len(last) < max_count
            and last[-1].end_phase != CANCEL
            and press.start.tick - last[-1].start.tick <= gap
            and max(map(last[0].get_distance, (*last[-1].path, press.start))) <= max_distance
        ):
            last.append(press)
        else:
            series.append([press])
    return series


def list_cooldown_edges(presses, duration):
    passed = []
    for press in presses:
        if not passed or press.start.tick - passed[-1].start.tick >= duration:
            passed.append(press)
    return [edge for press in passed for edge in press.list_edges()]


def list_simultaneous_edges(first_presses, second_presses, window):
    """Pair each press with the other action's latest unused one. If that is over, it is a pulse."""
    edges, unused = [], {}
    sides = [(press, 0) for press in first_presses] + [(press, 1) for press in second_presses]
    for press, side in sorted(sides, key=lambda item: item[0].start):
        unused[side], other = press, unused.get(1 - side)
        if other is None or press.start.tick - other.start.tick > window:
            continue
        if any(
            each.end_phase == CANCEL and other.start < each.end < press.start for each, _ in sides
        ):
            continue
        unused = {}
        if other.end < press.start:
            edges += list_pulse_edges([press.start.tick])
        else:
            edges += min(press, other, key=lambda each: each.end).list_edges(press.start.tick)
    return edges


def list_drags(presses, distance):
    """Return each press that is a drag, with the part of its path that is dragged."""
    drags = []
    for press in presses:
        path = press.path if press.end_phase == RELEASE else press.path[:-1]
        if far := [moment for moment in path if press.get_distance(moment) > distance]:
            drags.append((press, [moment for moment in press.path if moment >= far[0]]))
    return drags


def smooth_axis(value, target, rise_time, fall_time):
    """Return ``value`` one tick later. In a reversal, it falls to 0 and then rises."""
    if value * target >= 0:
        step = 1 / (rise_time if abs(target) > abs(value) else fall_time)
        return max(value - step, min(value + step, target))
    time_left = 1 - abs(value) * fall_time
    return copysign(time_left / (rise_time if time_left > 0 else fall_time), target * time_left)


def list_steps(segments, delay, interval):
    """Return the (tick, vector) of each step with 4 directions, where the newer key counts."""
    steps = []
    for newest_key, group in groupby(segments, lambda segment: segment.keys[-1:]):
        if newest_key:
            same = list(group)
            start, end = same[0].start, same[-1].end
            steps += [(tick, *newest_key) for tick in (start, *range(start + delay, end, interval))]
    return steps


def _add_passed_segment(old, new):
    """A change between two diagonals on one side passes through that side."""
    side = tuple(a * (a == b) for a, b in zip(old.vector, new.vector, strict=True))
    is_passed = all((*old.vector, *new.vector)) and any(side) and not all(side)
    return [new._replace(keys=(side,), end=new.start)] * is_passed + [new]


def matches_motion(segments, tick, used_tick, directions, window, charge_time=None):
    """Return whether ``directions`` were entered between ``used_tick`` and ``tick``."""
    past = [segment for segment in segments if segment.start <= tick]
    past = [*past[:1], *(each for pair in pairwise(past) for each in _add_passed_segment(*pair))]
    first, *others = directions

    def is_first(segment):
        return segment.vector[0] == first[0] if charge_time else segment.vector == first

    for is_match, group in groupby(past, is_first):
        run = list(group)
        vectors = [segment.vector for segment in past if segment.start >= run[-1].end]
        # A charge's release counts diagonals too.
        vectors = [(x, 0) for x, _ in vectors] if charge_time else vectors
        later = iter(vectors)
        if (
            is_match
            and run[-1].end - run[0].start >= (charge_time or 0)
            and used_tick < run[-1].end >= tick - window
            and all(direction in later for direction in others)
        ):
            return True
    return False
