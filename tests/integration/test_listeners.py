import pickle
from contextlib import suppress

import esper
import pytest

from ecs_input import (
    ANY,
    ActionEvent,
    ActionListener,
    ActionMap,
    ActionState,
    Key,
    MouseAxis,
    Owner,
    PadButton,
    PendingActions,
    Phase,
    PollPendingActions,
    resource,
)
from tests.support.helpers import Act, EventLog


@pytest.fixture
def log():
    return EventLog()


def run_steady_ticks(game):
    """Run some ticks with input but no change of entities."""
    for _ in range(3):
        game.tap(Key.Z)
        game.tick()


def test_each_action_has_a_component_type(game, log):
    entity = esper.create_entity(log.create_listener(Act.JUMP), log.create_listener(Act.FIRE))
    assert [e for e, _ in esper.get_component(ActionListener[Act.FIRE])] == [entity]
    assert not esper.get_component(ActionListener)
    assert (
        type(pickle.loads(pickle.dumps(ActionListener[Act.JUMP](print))))
        is ActionListener[Act.JUMP]
    )
    with pytest.raises(TypeError, match=r"ActionListener\[action\]"):
        ActionListener(Act.JUMP)


def test_events_go_out_in_order_each_to_entities_by_id(game, log):
    game.devices.assign_gamepad(game.connect(), 1)
    merged_reader = log.create_entity(None, Owner(ANY))
    second = log.create_entity(None, Owner(1))
    first = log.create_entity()
    log.create_entity(None, Owner(None))
    game.press(PadButton.FACE_SOUTH, Key.F)
    game.release(PadButton.FACE_SOUTH)
    game.tick()
    assert [(entity, e.action, e.slot, e.value) for entity, e in log] == [
        (merged_reader, Act.JUMP, 1, 1),
        (second, Act.JUMP, 1, 1),
        (merged_reader, Act.FIRE, 0, 1),
        (first, Act.FIRE, 0, 1),
        (merged_reader, Act.JUMP, 1, 0),
        (second, Act.JUMP, 1, 0),
    ]


def test_on_change_comes_once_after_the_edges(game, log):
    log.create_entity(Act.MOVE, changes=True)
    game.press(Key.D, Key.W)
    game.tick(3)
    assert log[-1][1].vector == (1, -1)
    assert log.take_phases() == ["press", "change"]


def test_steady_mouse_motion_is_received_each_tick(rig, log):
    rig.install(ActionMap({Act.AIM: [MouseAxis.MOTION]}))
    log.create_entity(Act.AIM, changes=True)
    for _ in range(2):
        rig.devices.mouse_motion((0, 0), (5, 0))
        rig.tick()
    rig.tick(2)
    assert [(e.vector.x, e.value) for _, e in log] == [(5, 1), (5, 1), (0, 0)]


def test_new_listener_gets_the_value_but_no_release(game, log):
    game.press(Key.D)
    game.tick()
    log.create_entity(Act.MOVE, changes=True)
    game.tick()
    game.release(Key.D)
    game.tick()
    assert log.take_phases() == ["change", "change"]


def test_reused_id_does_not_receive_the_release(game, log):
    shared = log.create_listener(Act.JUMP)
    entity = esper.create_entity(shared)
    game.press(Key.SPACE)
    game.tick()
    esper.clear_database()
    assert esper.create_entity(shared) == entity
    game.release(Key.SPACE)
    game.tick()
    assert log.take_phases() == ["press"]


def test_changing_owner_cancels_and_updates_values(game, log):
    game.devices.assign_gamepad(game.connect(), 1)
    entity = log.create_entity(Act.MOVE, changes=True)
    game.press(Key.D, PadButton.DPAD_UP)
    game.tick()
    log.clear()
    esper.add_component(entity, Owner(1))
    game.tick()
    assert log[-1][1].vector == (0, -1)
    assert log.take_phases() == ["cancel", "change"]
    game.release(Key.D, PadButton.DPAD_UP)
    game.tick()
    assert log.take_phases() == ["change"]


def test_entity_deleted_by_a_callback_receives_nothing_more(game, log):
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: esper.delete_entity(deleted_entity)))
    deleted_entity = log.create_entity(Act.JUMP, changes=True)
    game.tap(Key.SPACE)
    game.tick()
    assert not log


def test_exception_loses_and_repeats_nothing(game, log):
    def raise_error(entity, event):
        raise KeyError("boom")

    before = log.create_entity(Act.JUMP)
    failing_entity = esper.create_entity(ActionListener[Act.JUMP](raise_error))
    after = log.create_entity(Act.JUMP)
    game.tap(Key.SPACE)
    with pytest.raises(KeyError, match=f"entity {failing_entity}.*Act.JUMP"):
        game.tick()
    assert [entity for entity, _ in log] == [before]
    game.tick()
    assert [entity for entity, _ in log] == [before, after, before, after]


def test_games_own_event_pushed_in_dispatch_waits(game, log):
    pending = resource(PendingActions)
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: pending.push(ActionEvent(Act.DASH))))
    log.create_entity(Act.DASH)
    pending.push(ActionEvent(Act.JUMP))
    game.tick()
    assert not log
    assert [event.action for event in pending] == [Act.DASH]
    game.tick(2)
    assert log.take_phases() == ["press"]
    assert not game.state.is_held(Act.DASH)


def test_filtered_poll_drops_the_rest(game, log):
    esper.remove_processor(PollPendingActions)
    esper.add_processor(PollPendingActions(Act.JUMP, slots=[0]), priority=1010)
    game.devices.assign_gamepad(game.connect(), 1)
    log.create_entity(None, Owner(ANY), changes=True)
    game.press(Key.SPACE, Key.F, PadButton.FACE_SOUTH)
    game.tick(2)
    assert [(e.action, e.slot, e.phase) for _, e in log] == [
        (Act.JUMP, 0, Phase.PRESSED),
        (Act.JUMP, 0, Phase.CHANGED),
    ]


def test_driven_entity_keeps_its_index_in_the_order(game, log):
    driven = ActionState()
    entities = [
        log.create_entity(Act.JUMP),
        log.create_entity(Act.JUMP, driven),
        log.create_entity(Act.JUMP),
    ]
    driven.press(Act.FIRE)
    game.tap(Key.SPACE)
    game.tick()
    assert [entity for entity, _ in log] == entities * 2


def test_owner_beyond_the_players_is_named(game):
    entity = esper.create_entity(ActionState(), Owner(7))
    game.press(Key.SPACE)
    with pytest.raises(ValueError, match=f"entity {entity}.*players=8"):
        game.tick()
    esper.add_component(entity, Owner(0))
    assert game.tick().just_pressed(Act.JUMP)


def test_callbacks_may_change_listeners(game, log):
    def modify_world(entity, event):
        esper.remove_component(removed, ActionListener[Act.MOVE])
        quiet.on_change = log

    esper.create_entity(ActionListener[Act.MOVE](modify_world))
    removed, quiet = log.create_entity(Act.MOVE, changes=True), ActionListener[Act.MOVE]()
    edited = esper.create_entity(quiet)
    game.press(Key.D)
    game.tick()
    assert [(entity, event.phase) for entity, event in log] == [(edited, Phase.CHANGED)]


def test_callback_may_clear_the_database(game, log):
    def restart_world(entity, event):
        esper.clear_database()
        log.create_entity(Act.JUMP)
        log.create_entity(Act.JUMP)

    esper.create_entity(ActionListener[Act.JUMP](restart_world))
    log.create_entity(Act.JUMP)
    game.tap(Key.SPACE)
    game.tick(2)
    assert not log


def test_exception_in_on_change_leaves_the_rest_for_the_next_tick(game, log):
    esper.create_entity(ActionListener[Act.MOVE](on_change=lambda *_: 1 / 0))
    log.create_entity(Act.MOVE, changes=True)
    game.press(Key.D)
    with pytest.raises(ZeroDivisionError, match=r"Act\.MOVE"):
        game.tick()
    game.tick(2)
    assert log.take_phases() == ["press", "change"]


def test_espers_cached_queries_show_whether_the_world_has_changed(game):
    before = esper.get_component(EventLog)
    game.tick()
    assert esper.get_component(EventLog) is before
    esper.create_entity()
    assert esper.get_component(EventLog) is not before


@pytest.mark.parametrize("name", ["on_press", "on_release", "on_change"])
def test_callback_that_is_set_later_is_checked_too(name):
    listener = ActionListener[Act.JUMP](print, print, print)
    with pytest.raises(TypeError, match="'jump' is not callable"):
        setattr(listener, name, "jump")
    assert getattr(listener, name) is print


def test_callback_can_be_swapped_in_a_unchanged_world(game, log):
    esper.create_entity(listener := ActionListener[Act.MOVE]())
    run_steady_ticks(game)
    listener.on_press = listener.on_change = log
    game.press(Key.D)
    game.tick()
    assert log.take_phases() == ["press", "change"]


def test_each_event_has_its_own_vector_device_and_cursor(game, log):
    game.connect()
    log.create_entity(Act.MOVE)
    run_steady_ticks(game)
    for control, cursor in (
        (Key.D, 0),
        (Key.A, 0),
        (PadButton.DPAD_LEFT, 0),
        (Key.A, 0),
        (Key.A, 7),
    ):
        if cursor:
            game.devices.mouse_motion((cursor, 0))
        game.tap(control)
        game.tick()
    presses = [(e.value, e.device.kind.name[0], e.cursor.x) for _, e in log[::2]]
    assert presses == [(1, "K", 0), (-1, "K", 0), (-1, "G", 0), (-1, "K", 0), (-1, "K", 7)]


def test_listener_that_a_callback_adds_receives_another_slots_later_press(game, log):
    game.devices.assign_gamepad(game.connect(), 1)
    esper.create_entity(ActionListener[Act.FIRE](lambda *_: log.create_entity(Act.JUMP, Owner(1))))
    run_steady_ticks(game)
    game.tap(PadButton.FACE_SOUTH)
    game.tick()
    game.press(Key.F, PadButton.FACE_SOUTH)
    game.tick()
    assert log.take_phases() == ["press"]


def run_dialog(game):
    game.release(Key.SPACE, Key.F)
    game.tick()


def create_listener_entity(game):
    esper.create_entity()


def raise_error(game):
    raise KeyError


@pytest.mark.parametrize("interrupt", [run_dialog, create_listener_entity, raise_error])
def test_order_survives_whatever_a_callback_does(game, log, interrupt):
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: interrupt(game)))
    log.create_entity()
    run_steady_ticks(game)
    game.press(Key.SPACE, Key.F)
    with suppress(KeyError):
        game.tick()
    run_dialog(game)
    assert [event.action for _, event in log] == [Act.JUMP, Act.FIRE] * 2
    assert log.take_phases() == ["press", "press", "release", "release"]
