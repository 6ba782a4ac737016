"""A game's own gesture, value modifier and backend, written with public names alone."""

import weakref
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import esper
import pytest

from ecs_input import (
    ActionMap,
    ActionState,
    Backend,
    EdgeKind,
    Gesture,
    GestureResult,
    Key,
    Owner,
    PadStick,
    Recorder,
    Replay,
    Toggle,
    UserProfile,
    Vec2,
    format_source,
    parse_source,
    prompt,
    scaled,
    with_modifier,
)
from ecs_input.testing import Rig
from tests.support.helpers import TAPPED, Act, EventLog, create_default_map, get_edges

Parity = Enum("Parity", "EVEN ODD")


class Count(NamedTuple):
    presses: int
    parity: Parity
    origin: Vec2
    large_number: int = 2**70


class ThirdPress(Gesture):
    state_types = (Count,)

    def __init__(self, action):
        self.source_actions = (action,)

    def handle_edge(self, state, edge, context):
        if edge.kind is not EdgeKind.PRESS:
            return GestureResult(state)
        presses = state.presses + 1 if state else 1
        if presses == 3:
            return GestureResult(None, (EdgeKind.PRESS, EdgeKind.RELEASE), state.origin)
        return GestureResult(Count(presses, Parity.ODD, Vec2(0.5, 7)))


class Mirror(Gesture):
    source_actions, reads_vectors = (Act.MOVE,), True

    def handle_tick(self, state, context):
        return GestureResult(vector=context.cursor - context.get_vector(Act.MOVE))


class FaultyGesture(Gesture):
    source_actions = (Act.JUMP,)

    def __init__(self, get_result):
        self.get_result = get_result

    def handle_edge(self, state, edge, context):
        return self.get_result() if edge.kind is EdgeKind.PRESS else GestureResult()


@dataclass(frozen=True)
class SwapAxes:
    def modify_value(self, value):
        return Vec2(value.y, value.x)


def tap_jump(rig, count):
    for _ in range(count):
        rig.tap(Key.SPACE)
        rig.tick()


def test_gesture_works_for_slots_bots_and_listeners(rig):
    rig.install(create_default_map(), gestures={Act.DASH: ThirdPress(Act.JUMP)})
    (log := EventLog()).create_entity(Act.DASH, bot := ActionState(), Owner(None))
    for _ in range(3):
        bot.press(Act.JUMP)
        bot.release(Act.JUMP)
        tap_jump(rig, 1)
    assert get_edges(rig.state, Act.DASH) == get_edges(bot, Act.DASH) == TAPPED
    assert [event.vector for _, event in log] == [(0.5, 7)] * 2


def test_gesture_reads_vectors_and_the_cursor(rig):
    rig.install(create_default_map(), gestures={Act.DASH: Mirror()})
    rig.devices.mouse_motion((10, 20))
    rig.press(Key.D)
    assert rig.tick(2).vector(Act.DASH) == (9, 20)
    rig.release(Key.D)
    assert rig.tick().vector(Act.DASH) == (0, 0)


def test_built_in_gesture_builds_on_a_games_own(rig):
    gestures = {Act.CHARGE: Toggle(Act.DASH), Act.DASH: ThirdPress(Act.JUMP)}
    rig.install(create_default_map(), gestures=gestures)
    tap_jump(rig, 3)
    assert rig.state.just_pressed(Act.CHARGE)


def test_gesture_state_is_in_snapshots(rig):
    rig.install(create_default_map(), gestures={Act.DASH: ThirdPress(Act.JUMP)})
    tap_jump(rig, 2)
    snapshot = rig.state.snapshot()
    tap_jump(rig, 2)
    rig.state.restore(snapshot)
    tap_jump(rig, 1)
    assert rig.state.just_pressed(Act.DASH)


def test_gesture_state_is_in_recordings(rig, tmp_path):
    gestures = {Act.DASH: ThirdPress(Act.JUMP)}
    rig.install(create_default_map(), gestures=gestures)
    tap_jump(rig, 2)
    with Recorder(tmp_path / "r") as recorder:
        esper.add_processor(recorder)
        tap_jump(rig, 1)
    rig.platform.close()
    with Rig() as other:
        other.install(create_default_map(), gestures=gestures)
        esper.add_processor(Replay(tmp_path / "r"))
        assert other.tick().vector(Act.DASH) == (0.5, 7)


@pytest.mark.parametrize(
    ("get_result", "error_type", "message"),
    [
        (lambda: 1 / 0, ZeroDivisionError, "division"),
        (lambda: None, TypeError, "GestureResult"),
        (lambda: GestureResult([1]), TypeError, "list"),
        (lambda: GestureResult(None, ("press",)), TypeError, "EdgeKind"),
        (lambda: GestureResult(vector=(float("nan"), 0)), ValueError, "vector"),
    ],
)
def test_faulty_gesture_raises_and_loses_no_input(rig, get_result, error_type, message):
    rig.install(create_default_map(), gestures={Act.DASH: FaultyGesture(get_result)})
    (log := EventLog()).create_entity(Act.JUMP)
    rig.press(Key.SPACE)
    with pytest.raises(error_type, match=message) as raised:
        rig.tick()
    assert "FaultyGesture" in raised.value.__notes__[0]
    rig.release(Key.SPACE)
    rig.tick()
    assert log.take_phases() == ["press", "release"]


def test_modifier_runs_after_the_built_in_refinements(rig):
    rig.install(ActionMap({Act.AIM: [scaled(with_modifier(PadStick.LEFT, SwapAxes()), 0.5, 1)]}))
    rig.move(PadStick.LEFT, (1, 0))
    assert rig.tick().vector(Act.AIM) == (0, 0.5)


def test_rebinding_and_saving_keep_a_modifier(tmp_path):
    defaults = ActionMap({Act.AIM: [with_modifier(PadStick.LEFT, SwapAxes())]})
    profile = UserProfile(defaults)
    profile.actions.rebind(Act.AIM, PadStick.LEFT, PadStick.RIGHT)
    profile.save(tmp_path / "p.toml")
    sources = UserProfile.load(tmp_path / "p.toml", defaults).actions.sources(Act.AIM)
    assert sources == [with_modifier(PadStick.RIGHT, SwapAxes())]
    text = format_source(sources[0])
    assert parse_source(text, value_modifiers=[SwapAxes()]) == sources[0]


def test_profile_with_a_modifier_that_the_game_has_dropped_still_loads(tmp_path):
    profile = UserProfile(ActionMap({Act.AIM: [with_modifier(PadStick.LEFT, SwapAxes())]}))
    profile.actions.rebind(Act.AIM, PadStick.LEFT, PadStick.RIGHT)
    profile.save(tmp_path / "p.toml")
    with pytest.warns(UserWarning, match="swapaxes"):
        loaded = UserProfile.load(tmp_path / "p.toml", ActionMap({Act.AIM: [PadStick.LEFT]}))
    assert loaded.actions.sources(Act.AIM) == [PadStick.RIGHT]


def test_faulty_modifier_raises_and_leaves_nothing_stuck(rig):
    class NotFinite:
        def modify_value(self, value):
            return Vec2(float("nan"), 0)

    rig.install(ActionMap({Act.JUMP: [with_modifier(Key.SPACE, NotFinite())]}))
    rig.press(Key.SPACE)
    with pytest.raises(ValueError, match="NotFinite"):
        rig.tick()
    rig.release(Key.SPACE)
    state = rig.tick()
    assert (state.held_actions, state.vector(Act.JUMP)) == (set(), (0, 0))


class QueueBackend(Backend):
    def __init__(self):
        self.events, self.calls = [], []

    def open(self, devices):
        super().open(weakref.proxy(devices))
        self.calls.append("open")

    def close(self):
        self.calls.append("close")

    def pump(self):
        events, self.events = self.events, []
        for key, is_down in events:
            self.devices.key(key, is_down)
        return events

    def feed(self, event, consumed):
        self.devices.key(*event, consumed=consumed)

    def set_pointer_mode(self, is_captured, is_visible):
        self.calls.append(("pointer", is_captured, is_visible))

    def set_text_input(self, is_active):
        self.calls.append(("text", is_active))

    def get_key_label(self, key):
        return "Leertaste" if key is Key.SPACE else None


def test_backend_receives_every_call(rig):
    platform = rig.install(create_default_map(), backend=(backend := QueueBackend()))
    backend.events.append((Key.SPACE, True))
    assert platform.pump() == [(Key.SPACE, True)]
    platform.feed((Key.F, True), consumed=True)
    platform.feed((Key.D, True))
    assert rig.tick().held_actions == {Act.JUMP, Act.MOVE}
    assert prompt(Act.JUMP).label == "Leertaste"
    platform.pointer_captured = True
    rig.bindings.capture_text().close()
    platform.close()
    expected = ["open", ("pointer", True, None), ("text", True), ("text", False)]
    assert (backend.calls[:4], backend.calls[-1]) == (expected, "close")
