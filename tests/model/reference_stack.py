"""The model's rules for one stack: which rows get a control, and what each then reads."""

from dataclasses import dataclass, replace
from math import atan2, degrees, hypot

from ecs_input import Key, MouseAxis, MouseButton, PadAxis, PadButton, PadStick, Wheel
from tests.model.rows import BOUND, HALVES, SENSORS, TRIGGERS, Layer, Row, get_parts

ANALOG = (*PadStick, *TRIGGERS)
DOWN, REST = (1, 0), (0, 0)
_ALL_KEYS = frozenset(Key)
_ALL_PARTS = _ALL_KEYS.union(PadButton, MouseButton, MouseAxis, Wheel, SENSORS)


@dataclass(eq=False)
class CaptureEntry:
    """A capture on a stack. It takes all input, or only the keys."""

    keys_only: bool
    #: The capture on another slot that this one keeps keys for.
    blocks_keys_for: CaptureEntry | None = None


@dataclass(eq=False)
class ReachedRow:
    """A row that a control is reaching."""

    row: Row
    #: What the entries above the row hide from it.
    hidden: frozenset
    #: Whether the control is past the row's threshold, and whether that counts as a press.
    is_actuated: bool = False
    is_holding: bool = False

    @property
    def seen(self):
        return get_parts(self.row.control) - self.hidden

    @property
    def identity(self):
        return self.row, self.seen

    def read(self, control, position):
        """How far the control is pushed as this row sees it, and what the row adds."""
        row, (x, y) = self.row, position
        if control in HALVES:
            left, right, up, down = (half in self.seen for half in HALVES[control])
            x, y = x * (right if x > 0 else left), y * (down if y > 0 else up)
            if row.control is control:
                return hypot(x, y), (x, y)
        amount, level = x + y, abs(x + y)
        if control in HALVES and not isinstance(row.control, PadAxis):
            amount = float(self.is_actuated)
            bearing = (180, 0, -90, 90)[HALVES[control].index(row.control)]
            angle = abs((degrees(atan2(position[1], position[0])) - bearing + 180) % 360 - 180)
            level = hypot(*position) * (angle < (75 if self.is_actuated else 67.5))
        across, along = row.component.value if row.component else (1, 0)
        return level, (amount * across, amount * along)

    def is_past_threshold(self, control, position, was_over):
        threshold = self.row.threshold or (0.3 if control in TRIGGERS else 0.5)
        level = replace(self, is_actuated=was_over).read(control, position)[0]
        return level >= threshold * (0.8 if was_over else 1)


class StickHistory:
    """The positions of one stick, from which rebounds follow."""

    def __init__(self):
        #: The latest run of deflected positions, and the time at which the stick left it.
        self.deflection, self.end_time = [], None
        self.is_rebounding = False

    def add_position(self, position, now):
        is_continued = self.deflection and self.end_time is None
        self.end_time = now if is_continued else self.end_time
        length, cosine = hypot(*position), 0
        if self.deflection and length:
            last = self.deflection[-1]
            cosine = (position[0] * last[0] + position[1] * last[1]) / length / hypot(*last)
        peak = min(1, max((hypot(*earlier) for earlier in self.deflection), default=0))
        self.is_rebounding = cosine < -0.5 and length < 0.85 * peak and not self.has_expired(now)
        if length >= 0.5 and not self.is_rebounding:
            self.deflection = [*(self.deflection if is_continued and cosine >= 0 else ()), position]
            self.end_time = None

    def has_expired(self, now):
        return now - self.end_time >= 75_000_000


def resolve_control(stack, control, satisfied):
    """Return the rows for one actuation, and its claimant: a ``CaptureEntry``, "chord" or None."""
    reached_rows, claimant, touched = [], None, get_parts(control)
    # What is hidden from each action's rows, and under None from a capture.
    hidden = dict.fromkeys((*BOUND, None), frozenset())
    for entry in reversed(stack):
        if not isinstance(entry, Layer):
            if touched - hidden[None] and (not entry.keys_only or isinstance(control, Key)):
                return reached_rows, entry
            codes = _ALL_KEYS if entry.keys_only else _ALL_PARTS
            hidden = {action: parts | codes for action, parts in hidden.items()}
            continue
        entry_rows = [
            ReachedRow(row, hidden[row.action])
            for row in entry.rows
            if get_parts(row.control) & touched - hidden[row.action]
        ]
        chords = [
            reached_row
            for reached_row in entry_rows
            if reached_row.row.modifiers and satisfied(reached_row)
        ]
        if chords:
            best = max(chords, key=lambda reached_row: len(reached_row.row.modifiers)).row.modifiers
            reached_rows += [
                reached_row for reached_row in chords if reached_row.row.modifiers == best
            ]
            claimant = "chord"
        else:
            reached_rows += [
                reached_row for reached_row in entry_rows if not reached_row.row.modifiers
            ]
        if (entry.modal or entry.consume) and chords:
            break
        bound = [
            get_parts(row.control) for row in entry.rows if entry.consume and not row.modifiers
        ]
        codes = _ALL_PARTS if entry.modal else frozenset().union(*bound)
        hidden = {
            a: parts if a in entry.passthrough else parts | codes for a, parts in hidden.items()
        }
    return reached_rows, claimant


def process_position(control, x, y, outer_limit):
    """A stick or trigger after the default dead zone and ``outer_limit``."""
    if isinstance(control, PadButton):
        return clamp(max(0, x - 0.06) / (outer_limit - 0.06)), 0
    length = hypot(x, y)
    # With no limit, the corners of a square gate keep their length.
    travel = outer_limit if length > outer_limit != 1 else length
    gain = max(0, travel - 0.15) / (outer_limit - 0.15) / length if length else 0
    return clamp(x * gain), clamp(y * gain)


def clamp(value):
    return max(-1, min(1, value))


def sum_vectors(vectors, clamped=True):
    x, y = sum(v[0] for v in vectors), sum(v[1] for v in vectors)
    return (clamp(x), clamp(y)) if clamped else (x, y)
