"""Each gesture fires on a random timeline exactly when the manual says that it should."""

from collections import defaultdict
from enum import Enum, auto
from functools import partial
from itertools import chain, count
from random import Random

import esper
import pytest

from ecs_input import (
    ActionListener,
    ActionState,
    Cooldown,
    DirectionalRepeat,
    Drag,
    InputSample,
    Key,
    MotionCommand,
    MultiTap,
    Simultaneous,
    Smooth,
    Tap,
    presets,
    resource,
)
from ecs_input.testing import Rig
from tests.model import reference_gestures as reference
from tests.model.checker import get_phase
from tests.model.reference_gestures import Moment, Press, Segment
from tests.model.reference_slots import CANCEL, PRESS, RELEASE
from tests.model.scripts import SEEDS


class Act(Enum):
    MOVE = auto()
    FIRE = auto()
    JUMP = auto()
    CLICK = auto()
    DOUBLE_CLICK = auto()
    EXACT_DOUBLE = auto()
    COOLDOWN = auto()
    TOGETHER = auto()
    DRAG = auto()
    SMOOTH = auto()
    STEP = auto()
    DIAGONAL_STEP = auto()
    CHARGED_MOTION = auto()
    QUARTER_CIRCLE = auto()


#: At this rate, the reference's times are the gestures' in hundredths of a second.
TICK_RATE = 100
GESTURES = {
    Act.CLICK: Tap(Act.FIRE, 0.04, max_distance=5),
    Act.DOUBLE_CLICK: MultiTap(Act.FIRE, 2, 0.08, max_distance=5),
    Act.EXACT_DOUBLE: MultiTap(Act.FIRE, 2, 0.08, exact=True),
    Act.COOLDOWN: Cooldown(Act.FIRE, 0.07),
    Act.TOGETHER: Simultaneous(Act.FIRE, Act.JUMP, window=0.03),
    Act.DRAG: Drag(Act.FIRE, 5),
    Act.SMOOTH: Smooth(Act.MOVE, 0.04, 0.025),
    Act.STEP: DirectionalRepeat(Act.MOVE, 4, 0.05, 0.02),
    Act.DIAGONAL_STEP: DirectionalRepeat(Act.MOVE, 8, 1, 1),
    Act.CHARGED_MOTION: MotionCommand(Act.MOVE, "[4]6", Act.JUMP, 0.2, 0.05),
    Act.QUARTER_CIRCLE: MotionCommand(Act.MOVE, "236", Act.JUMP, 0.2),
}
_BUTTONS = {Key.F: Act.FIRE, Key.SPACE: Act.JUMP}
_DIRECTIONS = {Key.W: (0, -1), Key.S: (0, 1), Key.A: (-1, 0), Key.D: (1, 0)}
#: Some are exactly 5 pixels apart.
_CURSORS = ((50, 50), (52, 50), (53, 54), (59, 50))


class Timeline:
    """Plays random input, and logs it with the edges and vectors of every action."""

    def __init__(self, rig, seed):
        self.rig, self.random, self.indices = rig, Random(seed), count()
        actions = presets.directional_vector(Act.MOVE)
        for key, action in _BUTTONS.items():
            actions.bind(action, key)
        rig.install(actions, tick_rate=TICK_RATE, gestures=GESTURES)
        self.forward = self.random.choice((1, -1))
        resource(InputSample).player(0).set_mirrored(self.forward < 0)
        self.entity_state = ActionState()
        esper.create_entity(self.entity_state, ActionListener(self._log_edge, self._log_edge))
        self.tick, self.cursor = 1, (0, 0)
        self.presses, self.open_presses, self.direction_keys = defaultdict(list), {}, []
        self.segments = [Segment(0, 1, ())]
        self.edges, self.vectors = defaultdict(list), defaultdict(dict)

    def play(self, tick_count, play_input):
        """Call ``play_input`` before each tick, and then come to rest."""
        for _ in range(tick_count):
            play_input(self)
            self._run_tick()
        for key in list(self.open_presses):
            self._toggle_button(key)
        for _ in range(20):
            if self.direction_keys:
                self._toggle_direction(self.direction_keys[0])
            self._run_tick()
        return self

    def play_pointer_input(self):
        while self.random.random() < 0.4:
            if (roll := self.random.random()) < 0.3:
                self.cursor = self.random.choice(_CURSORS)
                self.rig.devices.mouse_motion(self.cursor)
            elif roll < 0.97:
                self._toggle_button(self.random.choice(list(_BUTTONS)))
            else:
                self.rig.devices.focus(False)
                self.rig.devices.focus(True)
                for key in list(self.open_presses):
                    self._end_press(key, CANCEL)

    def play_direction_input(self):
        """Change at most one direction key in a tick, and never hold opposite ones."""
        if self.random.random() < (0.02, 0.2, 0.6, 0.6)[self.tick // 25 % 4]:
            blocked = [(-x, -y) for x, y in map(_DIRECTIONS.get, self.direction_keys)]
            keys = [key for key, vector in _DIRECTIONS.items() if vector not in blocked]
            self._toggle_direction(self.random.choice(keys))
        if self.random.random() < 0.15:
            self._toggle_button(Key.SPACE)

    def list_press_ticks(self, action):
        return [tick for tick, phase in self.edges[action] if phase == PRESS]

    def _toggle_button(self, key):
        self.rig.devices.key(key, key not in self.open_presses)
        if key in self.open_presses:
            self._end_press(key, RELEASE)
        else:
            self.open_presses[key] = Press(self._create_moment())
            self.presses[_BUTTONS[key]].append(self.open_presses[key])

    def _end_press(self, key, phase):
        press = self.open_presses.pop(key)
        press.path.append(self._create_moment())
        press.end_phase = phase

    def _toggle_direction(self, key):
        keys = self.direction_keys
        self.rig.devices.key(key, key not in keys)
        (keys.remove if key in keys else keys.append)(key)
        self.segments.append(Segment(self.tick, self.tick, tuple(map(_DIRECTIONS.get, keys))))

    def _create_moment(self):
        return Moment(self.tick, next(self.indices), self.cursor)

    def _run_tick(self):
        state = self.rig.tick()
        for press in self.open_presses.values():
            press.path.append(self._create_moment())
        for action in Act:
            self.vectors[action][self.tick] = state.vector(action)
            slot_reads, entity_reads = (
                (reader.vector(action), reader.presses(action), reader.is_held(action))
                for reader in (state, self.entity_state)
            )
            assert entity_reads == slot_reads, f"{action!r} in tick {self.tick}"
        self.tick += 1
        self.segments[-1] = self.segments[-1]._replace(end=self.tick)

    def _log_edge(self, entity, event):
        self.edges[event.action].append((self.tick, get_phase(event)))


@pytest.mark.parametrize("seed", SEEDS)
def test_button_gestures_match_the_reference(seed):
    with Rig() as rig:
        timeline = Timeline(rig, seed).play(300, Timeline.play_pointer_input)
    fire, jump = timeline.presses[Act.FIRE], timeline.presses[Act.JUMP]
    drags = reference.list_drags(fire, 5)
    expected = {
        Act.CLICK: reference.list_tap_edges(fire, 4, 5),
        Act.DOUBLE_CLICK: reference.list_multi_tap_edges(fire, 2, 8, 5),
        Act.EXACT_DOUBLE: reference.list_exact_tap_edges(fire, 2, 8),
        Act.COOLDOWN: reference.list_cooldown_edges(fire, 7),
        Act.TOGETHER: reference.list_simultaneous_edges(fire, jump, 3),
        Act.DRAG: [edge for press, path in drags for edge in press.list_edges(path[0].tick)],
    }
    for action, edges in expected.items():
        assert timeline.edges[action] == edges, action
    offsets = {
        moment.tick: (
            moment.cursor[0] - press.start.cursor[0],
            moment.cursor[1] - press.start.cursor[1],
        )
        for press, path in drags
        for moment in path
    }
    for tick, vector in timeline.vectors[Act.DRAG].items():
        assert vector == offsets.get(tick, (0, 0)), f"DRAG in tick {tick}"


@pytest.mark.parametrize("seed", SEEDS)
def test_direction_gestures_match_the_reference(seed):
    with Rig() as rig:
        timeline = Timeline(rig, seed).play(400, Timeline.play_direction_input)
    check_smoothing(timeline)
    steps = [
        (tick, timeline.vectors[Act.STEP][tick]) for tick in timeline.list_press_ticks(Act.STEP)
    ]
    assert steps == reference.list_steps(timeline.segments, 5, 2)
    check_diagonal_steps(timeline)
    check_motion_commands(timeline)


def check_smoothing(timeline):
    expected = [0, 0]
    for tick, target in timeline.vectors[Act.MOVE].items():
        expected = [
            reference.smooth_axis(*axis, 4, 2.5) for axis in zip(expected, target, strict=True)
        ]
        assert list(timeline.vectors[Act.SMOOTH][tick]) == pytest.approx(expected, abs=1e-9), tick


def check_diagonal_steps(timeline):
    """Check the first step after rest, and the last step before a direction is steady."""
    ticks, vectors = (
        timeline.list_press_ticks(Act.DIAGONAL_STEP),
        timeline.vectors[Act.DIAGONAL_STEP],
    )
    segments = timeline.segments
    for before, segment, after in zip(segments, segments[1:], segments[2:], strict=False):
        if not before.keys:
            is_diagonal = len(after.keys) == 2 and after.start - segment.start <= 5
            tick = min(tick for tick in ticks if tick >= segment.start)
            expected = (
                min(after.start, segment.start + 5),
                (after if is_diagonal else segment).vector,
            )
            assert (tick, vectors[tick]) == expected, f"first step of {segment}"
        if segment.keys and segment.end - segment.start > 11:
            tick = max(tick for tick in ticks if tick < segment.end)
            assert vectors[tick] == segment.vector, f"last step of {segment}"


def check_motion_commands(timeline):
    x, segments = timeline.forward, timeline.segments
    expected = {Act.CHARGED_MOTION: [], Act.QUARTER_CIRCLE: []}
    for tick in timeline.list_press_ticks(Act.JUMP):
        used_tick = max(chain(*expected.values()), default=0)  # a motion fires only once
        matches = partial(reference.matches_motion, segments, tick, used_tick, window=20)
        if matches([(-x, 0), (x, 0)], charge_time=5):
            expected[Act.CHARGED_MOTION].append(tick)
        elif matches([(0, 1), (x, 1), (x, 0)]):
            expected[Act.QUARTER_CIRCLE].append(tick)
    for action, ticks in expected.items():
        assert timeline.edges[action] == reference.list_pulse_edges(ticks), action
