"""Ordinary uses of esper: changing processors during a tick, subclasses and weak references."""

import weakref
from itertools import product

import esper
import pytest

from ecs_input import (
    ANY,
    ActionListener,
    ActionMap,
    ActionState,
    Bindings,
    Context,
    Devices,
    Dir,
    InputSample,
    InputState,
    JoyAxis,
    Key,
    Lobby,
    MotorLevels,
    Owner,
    PadButton,
    PadStick,
    PendingActions,
    Recorder,
    Recording,
    Source,
    VibrationPlayer,
    resource,
)
from ecs_input.systems.esper_adapter import get_priority
from tests.support.helpers import Act, CallbackProcessor, EventLog, Menu

PRIORITIES = (2000, 1025, 1015, 0, -2000)


def create_processor_types(count):
    return [type(f"Extra{index}", (CallbackProcessor,), {}) for index in range(count)]


def assert_one_tick_per_call(game):
    (log := EventLog()).create_entity(Act.JUMP)
    for _ in range(3):
        expected_tick = game.state.tick + 1
        game.tap(Key.SPACE)
        state = game.tick()
        assert (state.tick, state.presses(Act.JUMP)) == (expected_tick, 1)
        assert log.take_phases() == ["press", "release"]


@pytest.mark.parametrize(("priority", "count"), list(product([*PRIORITIES, "callback"], [1, 2, 5])))
def test_adding_processors_during_a_tick_repeats_no_stage(game, priority, count):
    kinds, pad = create_processor_types(count), game.connect()

    def add_processors(*_):
        game.platform.gamepad().vibration(MotorLevels(1))
        while kinds:
            esper.add_processor(kinds.pop()(lambda: None), priority=3000)

    if priority == "callback":
        esper.create_entity(ActionListener[Act.JUMP](add_processors))
    else:
        esper.add_processor(CallbackProcessor(add_processors), priority)
    game.press(PadButton.START)
    assert_one_tick_per_call(game)
    assert game.rumbles[pad] == [MotorLevels(1)]


@pytest.mark.parametrize(("priority", "count"), [*product(PRIORITIES, [1]), (2000, 2), (1025, 2)])
def test_removing_processors_during_a_tick_skips_no_stage(game, priority, count):
    kinds = create_processor_types(count)

    def remove_processors():
        for kind in kinds:
            esper.remove_processor(kind)

    for kind in kinds:
        esper.add_processor(kind(remove_processors if kind is kinds[-1] else int), priority)
    assert_one_tick_per_call(game)


def test_two_players_close_a_menu_in_one_tick(game):
    menu = Context("menu", ActionMap({Menu.BACK: [Key.ESCAPE]}), modal=True)
    game.devices.assign_keyboard(0, 1)
    game.bindings.push(menu)
    esper.create_entity(
        Owner(ANY), ActionListener[Menu.BACK](lambda *_: game.bindings.remove(menu))
    )
    game.tap(Key.ESCAPE)
    assert game.tick().player(1).just_pressed(Menu.BACK)
    assert game.bindings.stack() == []
    with pytest.raises(TypeError, match="remove takes a Context"):
        game.bindings.remove("menu")


@pytest.mark.parametrize(
    "component_type",
    [ActionState, ActionListener, ActionListener[Act.JUMP], Owner, MotorLevels, VibrationPlayer],
)
def test_component_subclass_is_refused(component_type):
    with pytest.raises(TypeError, match=r"Mine cannot subclass .* exact type"):

        class Mine(component_type):
            pass


def test_processor_subclass_with_a_class_priority_works(game, tmp_path):
    class MyRecorder(Recorder):
        priority = 5

    class MyLobby(Lobby):
        priority = 7

    with MyRecorder(tmp_path / "game.rec") as recorder:
        esper.add_processor(recorder, MyRecorder.priority)
        esper.add_processor(lobby := MyLobby())
        game.tap(Key.RETURN)
        game.tick(3)
    assert (Recording(recorder.path).ticks, get_priority(recorder), lobby.joined) == (3, 5, [0])


def test_public_objects_can_be_weakly_referenced(game):
    objects = [
        *map(resource, (Devices, Bindings, InputSample, InputState, PendingActions)),
        resource(InputSample).player(0),
        game.state.player(1),
        game.platform.gamepad(),
        ActionState(),
        ActionListener[Act.JUMP](),
        ActionMap(),
    ]
    assert [weakref.ref(each)() for each in objects] == objects


@pytest.mark.parametrize(
    ("control", "fields", "message"),
    [
        (JoyAxis(0), {"range": (0.5, 0.5)}, "two different ends"),
        (JoyAxis(0), {"range": (0, 2)}, "high must be"),
        (JoyAxis(0), {"dead_zone": 1}, "dead zone must be"),
        (JoyAxis(0), {"threshold": 0}, "threshold must be"),
        (JoyAxis(0), {"curve": -1}, "curve must be"),
        (Key.A, {"range": (0, 1)}, "ranged needs"),
        (Key.A, {"scale": (float("nan"), 1)}, "scale must be"),
        (Key.A, {"scale": 2}, "scale must be a pair"),
        (Key.A, {"modifiers": (Key.A,)}, "repeats"),
        (Key.A, {"modifiers": (PadStick.LEFT,)}, "is analog"),
        (Key.A, {"family": "xbox"}, "family must be"),
        (PadStick.LEFT, {"component": Dir.UP}, "as_component needs"),
    ],
)
def test_invalid_source_fails_at_construction(control, fields, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Source(control, **fields)
