import warnings

import esper
import pytest

import ecs_input
from ecs_input import (
    ActionListener,
    ActionState,
    Bindings,
    Devices,
    FixedStep,
    InputSample,
    InputState,
    Key,
    PendingActions,
    PlatformProcessor,
    PollPendingActions,
    TickAccumulator,
    VibrationProcessor,
    add_processors,
    resource,
)
from ecs_input.systems.esper_adapter import get_priority
from tests.support.helpers import Act, CallbackProcessor, EventLog, create_default_map, run_python

RESOURCES = (Devices, Bindings, InputSample, InputState, PendingActions)


def add_in_order(order):
    platform = PlatformProcessor(create_default_map(), headless=True)
    factories = {
        "P": lambda: platform,
        "Q": lambda: PlatformProcessor(create_default_map(), headless=True),
        "A": TickAccumulator,
        "D": PollPendingActions,
        "V": VibrationProcessor,
    }
    for index, letter in enumerate(order):
        esper.add_processor(factories[letter](), priority=-index)


@pytest.mark.parametrize("order", ["PADV", "PA", "PAV", "PAD"])
def test_processors_can_be_added_manually(rig, order):
    add_in_order(order)
    rig.press(Key.SPACE)
    esper.process(0.016, anything="ignored")
    assert rig.state.just_pressed(Act.JUMP)
    esper.process()
    assert not rig.state.just_pressed(Act.JUMP)


@pytest.mark.parametrize(
    "order",
    [
        "APDV",
        "PDAV",
        "PAVD",
        "VPAD",
        "PAADV",
        "PADDV",
        "PADVV",
        "PPADV",
        "PQADV",
        "PDV",
        "ADV",
        "P",
    ],
)
def test_wrong_processor_order_names_the_fix(rig, order):
    add_in_order(order)
    with pytest.raises(RuntimeError, match=r"install\("):
        esper.process()


@pytest.mark.parametrize("kind", [TickAccumulator, PollPendingActions, VibrationProcessor])
def test_very_same_processor_added_twice_is_an_error(game, kind):
    game.tick()
    processor = esper.get_processor(kind)
    esper.add_processor(processor, priority=get_priority(processor))
    with pytest.raises(RuntimeError, match="added twice"):
        game.tick()


def test_installing_twice_is_refused_until_the_first_is_closed(game):
    with pytest.raises(RuntimeError, match="already has"):
        game.install(create_default_map())
    game.platform.close()
    game.install(create_default_map())
    game.press(Key.SPACE)
    assert game.tick().is_held(Act.JUMP)


def test_resources_keep_their_identity(game):
    before, platform = [resource(kind) for kind in RESOURCES], game.platform
    esper.clear_database()
    platform.switch_world("other")
    with pytest.raises(RuntimeError, match="add_processors"):
        resource(Devices)
    add_processors(platform)
    game.tick()
    assert all(resource(kind) is old for kind, old in zip(RESOURCES, before, strict=True))
    with pytest.raises(TypeError, match="InputState"):
        resource(int)


@pytest.fixture
def worlds(game):
    """A listener in each of two worlds; the first is current."""
    first_world, platform, logs = esper.current_world, game.platform, (EventLog(), EventLog())
    esper.switch_world("other")
    add_processors(platform)
    logs[1].create_entity()
    esper.switch_world(first_world)
    logs[0].create_entity(None, changes=True)
    return first_world, *logs


def test_switch_waits_for_the_last_processor(game, worlds):
    first_world, first_log, other_log = worlds
    platform, seen = game.platform, []
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: platform.switch_world("other")))
    esper.add_processor(CallbackProcessor(lambda: seen.append(esper.current_world)), priority=-5000)
    game.tap(Key.SPACE)
    game.tick()
    assert (seen, esper.current_world) == ([first_world], "other")
    game.tick()
    assert (first_log.take_phases(), other_log.take_phases()) == (["press", "release"], [])


def test_raw_switch_in_a_callback_leaks_nothing(game, worlds):
    first_world, first_log, other_log = worlds
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: esper.switch_world("other")))
    game.tap(Key.SPACE)
    game.tap(Key.F)
    game.tick(2)
    esper.switch_world(first_world)
    game.tick()
    assert (first_log.take_phases(), other_log.take_phases()) == (["press", "cancel"], [])


def test_returning_to_a_world_cancels_what_it_held(game, worlds):
    first_world, first_log, other_log = worlds
    esper.create_entity(state := ActionState())
    game.press(Key.D)
    game.tick()
    first_log.clear()
    game.platform.switch_world("other")
    game.release(Key.D)
    game.press(Key.W)
    game.tick()
    game.platform.switch_world(first_world)
    game.tick()
    assert first_log.take_phases() == ["cancel", "change"]
    assert state.just_cancelled(Act.MOVE)
    assert (state.is_held(Act.MOVE), state.vector(Act.MOVE)) == (False, (0, -1))
    assert other_log.take_phases() == ["press"]


def test_headless_never_imports_pygame():
    run_python(
        "-c",
        "import sys, esper; from ecs_input import *; from ecs_input.testing import Rig\n"
        "install(ActionMap({1: [Key.A]}), headless=True).pump(); esper.process()\n"
        "assert prompt(1).label == 'A' and explain(1) and 'pygame' not in sys.modules",
    )


def test_real_time_ticks_are_capped(rig, monkeypatch):
    times = iter([0, 10**7, 10**10])
    monkeypatch.setattr("ecs_input.state.clock.perf_counter_ns", lambda: next(times))
    rig.install(create_default_map(), tick_rate=None)
    assert [rig.tick().dt for _ in range(2)] == [0.01, 0.25]


def test_fixed_step():
    step = FixedStep(60)
    assert [step.advance(1 / 120) for _ in range(5)] == [0, 1, 0, 1, 0]
    assert step.alpha == pytest.approx(0.5)
    assert step.advance(10) == 15


@pytest.mark.parametrize("frame_rate", [30, 49, 59.94, 144])
def test_fixed_step_does_not_drift(frame_rate):
    step, frame_count = FixedStep(60), round(frame_rate * 100)
    assert sum(step.advance(1 / frame_rate) for _ in range(frame_count)) == 6000


def test_new_tick_rate_applies_to_the_next_tick(game):
    game.platform.tick_rate = 20
    assert (game.tick().dt, game.platform.tick_rate) == (0.05, 20)
    with pytest.raises(ValueError, match="tick_rate"):
        game.platform.tick_rate = 0
    assert (game.tick().dt, game.platform.tick_rate) == (0.05, 20)
    with pytest.raises(AttributeError):
        game.platform.players = 2


def test_forgetting_to_pump_warns_once(window, rig):
    ecs_input.install(create_default_map())
    with pytest.warns(UserWarning, match=r"platform\.pump\(\)") as caught:  # noqa: PT031
        for _ in range(200):
            esper.process()
    assert [warning.filename for warning in caught] == [__file__]


def test_forgetting_to_tick_warns_once(window, rig, monkeypatch):
    times = iter(range(1, 99))
    monkeypatch.setattr("ecs_input.systems.loop_monitor.monotonic", lambda: next(times))
    platform = ecs_input.install(create_default_map())
    with pytest.warns(UserWarning, match=r"esper\.process\(\)") as caught:  # noqa: PT031
        for _ in range(9):
            platform.pump()
    assert len(caught) == 1


def test_right_loop_never_warns(sdl_game):
    with warnings.catch_warnings(record=True) as caught:
        sdl_game.tick(200)
    assert not caught


def test_world_that_is_deleted_and_built_again_starts_clean(game, worlds):
    first_world, first_log, _ = worlds
    platform = game.platform
    game.press(Key.SPACE)
    game.tick()
    esper.switch_world("other")
    esper.delete_world(first_world)
    esper.switch_world(first_world)
    add_processors(platform)
    (fresh := EventLog()).create_entity()
    game.release(Key.SPACE)
    game.tap(Key.F)
    game.tick()
    assert (first_log.take_phases(), fresh.take_phases()) == (
        ["press", "change"],
        ["press", "release"],
    )


def test_processor_that_raises_does_not_affect_the_next_tick(game):
    (log := EventLog()).create_entity()
    for priority in (1025, 1015, 0):
        esper.add_processor(CallbackProcessor(lambda: 1 / 0), priority)
        game.tap(Key.F)
        with pytest.raises(ZeroDivisionError):
            game.tick()
        esper.remove_processor(CallbackProcessor)
        game.tap(Key.SPACE)
        assert game.tick().presses(Act.JUMP) == 1
        assert log.take_phases() == ["press", "release"] * 2
