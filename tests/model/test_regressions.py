"""Corners that random games reach, each as its shortest timeline."""

import esper
import pytest

from ecs_input import (
    ANY,
    ActionListener,
    ActionMap,
    ActionState,
    Context,
    ControllerType,
    DeviceKind,
    Dir,
    InputSample,
    Key,
    Owner,
    PadAxis,
    PadButton,
    PadStick,
    Phase,
    Repeat,
    as_component,
    carried,
    chord,
    resource,
    with_threshold,
)
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    UP,
    Act,
    EventLog,
    Menu,
    create_default_map,
    get_edges,
)

EMPTY = Context("empty", ActionMap())


def install_map(rig, rows):
    rig.install(ActionMap(rows))
    rig.connect()
    rig.tick()


def changes(log):
    received = [(event.slot, event.vector) for _, event in log if event.phase is Phase.CHANGED]
    log.clear()
    return received


@pytest.mark.parametrize(
    ("control", "to", "action"),
    [(PadAxis.TRIGGER_R, 1.0, Act.FIRE), (PadStick.RIGHT, (1, 0), Act.AIM)],
)
def test_analog_press_straight_after_a_change_of_bindings_is_fresh(game, control, to, action):
    game.move(control, to)
    game.tick()
    game.move(control, (0, 0) if control is PadStick.RIGHT else 0)
    game.tick()
    game.bindings.push(EMPTY)
    game.move(control, to)
    assert get_edges(game.tick(), action) == PRESSED


def test_stick_released_as_another_pad_arrives_is_released_not_cancelled(game):
    game.move(PadStick.RIGHT, (1, 0))
    game.tick()
    game.move(PadStick.RIGHT, (0, 0))
    game.connect()
    state = game.tick()
    assert get_edges(state, Act.AIM) == RELEASED
    assert not state.just_cancelled(Act.AIM)


def test_stick_rolls_between_two_rows_of_an_action_with_no_gap(rig):
    install_map(rig, {Act.MOVE: [PadButton.LEFT_STICK_UP, PadButton.LEFT_STICK_LEFT]})
    rig.move(PadStick.LEFT, (0, -1))
    rig.tick()
    for to in ((-1, 0), (0, -1)):
        rig.move(PadStick.LEFT, to)
        assert get_edges(rig.tick(), Act.MOVE) == HELD


def test_unrelated_context_leaves_each_rows_threshold_alone(rig):
    far = with_threshold(as_component(PadButton.LEFT_STICK_LEFT, Dir.UP), 0.75)
    install_map(rig, {Act.MOVE: [PadButton.LEFT_STICK_LEFT, far]})
    rig.move(PadStick.LEFT, (-0.7, 0))
    assert rig.tick().vector(Act.MOVE) == (1, 0)
    rig.bindings.push(EMPTY)
    assert rig.tick().vector(Act.MOVE) == (1, 0)


def test_unrelated_context_does_not_exempt_a_row_its_fresh_press(rig):
    install_map(rig, {})
    rig.move(PadStick.LEFT, (1, 0))
    rig.bindings.set_actions(ActionMap({Act.MOVE: [PadStick.LEFT, PadButton.LEFT_STICK_UP]}))
    rig.move(PadStick.LEFT, (0, -1))
    assert get_edges(rig.tick(), Act.MOVE) == PRESSED
    rig.bindings.push(EMPTY)
    rig.move(PadStick.LEFT, (1, 0))
    assert get_edges(rig.tick(), Act.MOVE) == RELEASED


def test_another_direction_of_a_held_stick_needs_a_fresh_press(rig):
    install_map(rig, {Act.JUMP: [PadButton.LEFT_STICK_UP]})
    rig.move(PadStick.LEFT, (-1, -1))
    rig.tick()
    rig.bindings.set_actions(ActionMap({Act.JUMP: [PadButton.LEFT_STICK_LEFT]}))
    assert get_edges(rig.tick(), Act.JUMP) == RELEASED


@pytest.mark.parametrize("keys", [(Key.A, Key.B), (Key.B, Key.A)])
def test_carried_row_takes_over_with_no_gap_whichever_key_was_first(rig, keys):
    install_map(rig, {Act.JUMP: [Key.A]})
    rig.press(*keys)
    rig.tick()
    rig.bindings.set_actions(ActionMap({Act.JUMP: [carried(Key.B)]}))
    assert get_edges(rig.tick(), Act.JUMP) == HELD


def test_unrelated_context_gives_an_ended_chord_no_fallback(rig):
    install_map(
        rig, {Act.MOVE: [as_component(Key.S, Dir.DOWN)], Act.SAVE: [chord(Key.CTRL, Key.S)]}
    )
    rig.bindings.push(Context("over", ActionMap({Act.MOVE: [Key.S]}), consume=False))
    rig.press(Key.CTRL, Key.S)
    rig.release(Key.CTRL)
    assert rig.tick().vector(Act.MOVE) == (1, 0)
    rig.bindings.push(EMPTY)
    assert rig.tick().vector(Act.MOVE) == (1, 0)


def test_trigger_partly_released_is_still_a_modifier_for_a_chord_bound_later(game):
    game.connect()
    game.tick()
    game.move(PadAxis.TRIGGER_L, 1)
    game.move(PadAxis.TRIGGER_L, 0.31)
    game.bindings.push(Context("aim", ActionMap({Menu.OK: [chord(PadButton.TRIGGER_L, Key.A)]})))
    game.press(Key.A)
    assert get_edges(game.tick(), Menu.OK) == PRESSED


def test_trigger_that_a_capture_took_is_no_modifier(rig):
    install_map(rig, {Act.SAVE: [chord(PadButton.TRIGGER_L, Key.S)]})
    capture = rig.bindings.capture(0)
    rig.press(PadButton.TRIGGER_L)
    assert capture.done
    rig.press(Key.S)
    assert get_edges(rig.tick(), Act.SAVE) == UP


def test_key_that_a_capture_took_is_no_modifier_though_a_chord_above_had_it_too(rig):
    install_map(rig, {Act.SAVE: [chord(Key.CTRL, Key.S)]})
    rig.press(Key.SHIFT)
    typing = rig.bindings.capture_text()
    over = ActionMap({Menu.OK: [chord(Key.SHIFT, Key.LEFT_CTRL)]})
    rig.bindings.push(Context("over", over, consume=False))
    rig.press(Key.LEFT_CTRL)
    typing.close()
    rig.press(Key.S)
    assert get_edges(rig.tick(), Act.SAVE) == UP


def test_capture_keeps_its_key_from_a_slot_that_joins_the_keyboard(game):
    capture = game.bindings.capture(0)
    game.devices.assign_keyboard(0, 1)
    game.press(Key.SPACE)
    assert get_edges(game.tick().player(1), Act.JUMP) == UP
    assert capture.source == Key.SPACE


def test_capture_that_loses_the_keyboard_stops_keeping_it_from_others(game):
    game.devices.assign_keyboard(0, 1)
    game.bindings.capture(0)
    game.devices.assign_keyboard(1)
    game.press(Key.SPACE)
    assert get_edges(game.tick().player(1), Act.JUMP) == PRESSED


def test_handover_to_any_does_not_zero_a_value_that_is_unchanged(game):
    entity = (log := EventLog()).create_entity(Act.MOVE, changes=True)
    game.press(Key.D)
    game.tick()
    assert changes(log) == [(0, (1, 0))]
    esper.add_component(entity, Owner(ANY))
    game.tick()
    assert changes(log) == []


def test_handover_from_any_ends_on_the_new_owners_value(game):
    entity = (log := EventLog()).create_entity(Act.MOVE, Owner(ANY), changes=True)
    resource(InputSample).player(2).set_vector(Act.MOVE, (0, 1))
    game.tick()
    log.clear()
    esper.add_component(entity, Owner(0))
    game.press(Key.D)
    game.tick()
    assert changes(log) == [(0, (1, 0))]


def test_entity_for_any_made_in_mid_hold_receives_each_slot_separately(game):
    game.press(Key.F)
    game.tick()
    (log := EventLog()).create_entity(Act.JUMP, Owner(ANY), ActionState())
    for slot in (1, 2):
        resource(InputSample).player(slot).press(Act.JUMP)
    game.tick()
    assert [event.slot for _, event in log] == [1, 2]


def test_handover_in_a_callback_counts_even_if_it_is_undone_before_the_next_tick(game):
    entity = (log := EventLog()).create_entity(Act.JUMP, state := ActionState())
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: esper.add_component(entity, Owner(1))))
    game.press(Key.SPACE)
    game.tick()
    esper.add_component(entity, Owner(0))
    game.tick()
    assert (log.take_phases(), get_edges(state, Act.JUMP)) == (["press", "cancel"], RELEASED)


def test_release_is_received_once_after_a_restore(game):
    (log := EventLog()).create_entity(Act.JUMP, state := ActionState())
    game.tick()
    saved = game.state.snapshot(), state.snapshot()
    game.state.restore(saved[0])
    state.restore(saved[1])
    game.tap(Key.SPACE)
    game.tick()
    assert log.take_phases() == ["press", "release"]


def test_bots_are_received_in_order_of_id_whichever_was_driven_first(game):
    log, bots = EventLog(), [ActionState(), ActionState()]
    entities = [log.create_entity(Act.FIRE, bot, Owner(None)) for bot in bots]
    game.tick(3)
    for bot in reversed(bots):
        bot.press(Act.FIRE)
    game.tick()
    assert [entity for entity, _ in log] == entities


def test_gesture_goes_out_in_order_of_id_though_code_drives_one_entity(rig):
    rig.install(create_default_map(), gestures={Act.DASH: Repeat(Act.JUMP)})
    log, driven = EventLog(), ActionState()
    entities = [log.create_entity(Act.DASH, driven), log.create_entity(Act.DASH)]
    driven.press(Act.FIRE)
    rig.press(Key.SPACE)
    rig.tick()
    assert [entity for entity, _ in log] == entities * 2


def test_zero_after_a_handover_names_the_new_owners_device(game):
    entity = (log := EventLog()).create_entity(Act.MOVE, changes=True)
    game.devices.assign_gamepad(game.connect(), 1)
    game.press(Key.D, PadButton.FACE_SOUTH)
    game.tick()
    esper.add_component(entity, Owner(1))
    game.tick()
    assert (log[-1][1].vector, log[-1][1].device.kind) == ((0, 0), DeviceKind.GAMEPAD)


def test_pad_that_moved_is_the_merged_active_device_when_frames_are_applied(game):
    game.devices.assign_gamepad(still := game.connect(ControllerType.NINTENDO), 1)
    moving, merged_reader = game.connect(), game.state.player(ANY)
    game.move(PadStick.LEFT, (0.3, 0), pad=still)
    frame = game.tick().player(1).frame()
    resource(InputSample).player(1).apply(frame)
    game.move(PadAxis.TRIGGER_L, 0.7, pad=moving)
    game.tick()
    assert merged_reader.active_device.family is ControllerType.XBOX


def test_pushed_pad_carried_to_an_unused_slot_stays_the_merged_active_device(game):
    pad, merged_reader = game.connect(), game.state.player(ANY)
    game.move(PadStick.LEFT, (0.3, 0))
    game.tick()
    game.devices.assign_gamepad(pad, 1)
    game.tick()
    assert merged_reader.active_device.kind is DeviceKind.GAMEPAD


def test_press_after_a_handover_in_the_same_tick_skips_an_entity_with_its_own_state(rig):
    rig.install(create_default_map(), players=2)
    entity = (log := EventLog()).create_entity(Act.FIRE, state := ActionState())
    hand_over = ActionListener[Act.JUMP](lambda *_: esper.add_component(entity, Owner(1)))
    esper.create_entity(hand_over)
    rig.tick()
    state.set_vector(Act.MOVE, (1, 0))
    rig.press(Key.SPACE, Key.F)
    rig.tick(2)
    assert log.take_phases() == []
    assert not state.is_held(Act.FIRE)
