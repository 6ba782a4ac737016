from enum import Enum, IntEnum, StrEnum

import pytest

from ecs_input import ANY, ActionMap, DeviceKind, Key, MouseButton, PadButton, PadStick
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    TAPPED,
    UP,
    Act,
    EventLog,
    collect_reads,
    create_default_map,
    get_edges,
)


@pytest.mark.parametrize(
    ("was_down", "moves", "reads", "received"),
    [
        (False, [True], PRESSED, ["press"]),
        (False, [True, False], TAPPED, ["press", "release"]),
        (True, [False], RELEASED, ["release"]),
        (True, [False, True], (True, True, True), ["release", "press"]),
    ],
)
def test_edges_come_from_events(game, was_down, moves, reads, received):
    log = EventLog()
    log.create_entity(Act.JUMP)
    game.devices.key(Key.SPACE, was_down)
    game.tick()
    log.clear()
    for down in moves:
        game.devices.key(Key.SPACE, down)
    assert get_edges(game.tick(), Act.JUMP) == reads
    assert log.take_phases() == received
    assert get_edges(game.tick(), Act.JUMP) == (HELD if reads[1] else UP)


def test_taps_are_counted(game):
    for _ in range(3):
        game.tap(Key.SPACE)
    state = game.tick()
    assert (state.presses(Act.JUMP), state.releases(Act.JUMP)) == (3, 3)


def test_action_is_down_while_any_source_is(game):
    game.press(Key.SPACE, PadButton.FACE_SOUTH)
    assert game.tick().presses(Act.JUMP) == 1
    game.release(Key.SPACE)
    assert get_edges(game.tick(), Act.JUMP) == HELD
    game.release(PadButton.FACE_SOUTH)
    assert get_edges(game.tick(), Act.JUMP) == RELEASED


def test_what_is_down_on_the_first_tick_is_a_press(rig):
    rig.install(ActionMap())
    rig.press(Key.SPACE)
    rig.bindings.set_actions(create_default_map())
    assert get_edges(rig.tick(), Act.JUMP) == PRESSED


def test_tick_reads_the_same_throughout(game):
    game.press(Key.SPACE)
    before = collect_reads(game.tick())
    game.release(Key.SPACE)
    game.press(Key.D, MouseButton.LEFT, PadButton.DPAD_UP)
    game.move(PadStick.LEFT, (1, 0))
    game.devices.mouse_motion((5, 5), (5, 5))
    game.platform.pump()
    game.devices.focus(False)
    assert collect_reads(game.state) == before


def test_held_for_counts_tick_time(game):
    game.press(Key.SPACE)
    assert game.tick().held_for(Act.JUMP) == 0
    assert game.tick(30).held_for(Act.JUMP) == 0.5
    game.release(Key.SPACE)
    assert game.tick().held_for(Act.JUMP) == 0


def test_losing_focus_cancels_and_zeroes(game):
    game.press(Key.SPACE, MouseButton.LEFT)
    game.move(PadStick.LEFT, (1, 0))
    game.tick()
    game.devices.focus(False)
    game.move(PadStick.LEFT, (0.9, 0))
    state = game.tick()
    assert all(state.just_cancelled(a) and state.just_released(a) for a in (Act.JUMP, Act.MOVE))
    assert not state.held_actions
    assert state.vector(Act.MOVE) == (0, 0)
    assert state.mouse_just_released(MouseButton.LEFT)
    game.devices.focus(True)
    game.press(Key.SPACE)
    game.move(PadStick.LEFT, (1, 0))
    assert game.tick().held_actions == {Act.JUMP, Act.MOVE}


def test_with_no_ticks_the_newest_edges_are_kept_in_pairs(game):
    log = EventLog()
    log.create_entity()
    game.press(Key.F)
    for _ in range(20_000):
        game.tap(Key.SPACE)
    state = game.tick()
    assert 4090 <= len(log) <= 4096
    assert state.presses(Act.JUMP) == state.releases(Act.JUMP)
    assert get_edges(state, Act.FIRE) == PRESSED


@pytest.mark.parametrize(("base", "value"), [(IntEnum, 1), (StrEnum, "a"), (Enum, 1)])
def test_equal_members_of_different_enums_never_collide(rig, base, value):
    one, other = base("One", {"A": value}).A, base("Other", {"A": value}).A
    rig.install(ActionMap([(one, [Key.A]), (other, [Key.B]), (1, [Key.C])]))
    rig.press(Key.A)
    state = rig.tick()
    assert [state.is_held(action) for action in (one, other, 1)] == [True, False, False]
    assert other not in state.held_actions
    rig.press(Key.B, Key.C)
    assert len(rig.tick().held_actions) == 3


def test_there_is_no_cap_on_actions(rig):
    rig.install(ActionMap({10**6 + n: [Key.A] for n in range(500)}))
    rig.press(Key.A)
    assert rig.tick().just_pressed(int("1000499"))


@pytest.mark.parametrize("invalid_value", ["jump", None, 1.0, True, Key.SPACE, Act])
@pytest.mark.parametrize("read", ["is_held", "just_pressed", "vector", "axis", "presses"])
def test_reading_something_that_is_no_action_raises(game, invalid_value, read):
    with pytest.raises(TypeError, match="not an action"):
        getattr(game.state, read)(invalid_value)


def test_any_merges_the_slots(game):
    game.devices.assign_gamepad(game.connect(), 1)
    merged_reader = game.state.player(ANY)
    game.press(PadButton.FACE_SOUTH, PadButton.DPAD_UP)
    game.tick()
    assert get_edges(merged_reader, Act.JUMP) == PRESSED
    assert merged_reader.active_device.kind is DeviceKind.GAMEPAD
    assert not game.state.is_held(Act.JUMP)
    game.press(Key.SPACE, Key.D, Key.W)
    game.release(PadButton.FACE_SOUTH)
    game.tick(6)
    assert get_edges(merged_reader, Act.JUMP) == HELD
    assert merged_reader.held_for(Act.JUMP) == pytest.approx(0.1)
    assert merged_reader.vector(Act.MOVE) == (1, -1)
    assert merged_reader.active_device.kind is DeviceKind.KEYBOARD_MOUSE


def test_any_is_right_when_first_read_in_the_middle_of_a_hold(game):
    game.press(Key.SPACE)
    game.tick(7)
    game.press(Key.F)
    merged_reader = game.tick().player(ANY)
    assert (get_edges(merged_reader, Act.JUMP), get_edges(merged_reader, Act.FIRE)) == (
        HELD,
        PRESSED,
    )
    assert merged_reader.held_for(Act.JUMP) == game.state.held_for(Act.JUMP)


@pytest.mark.parametrize("slot", [-1, 4, 99])
def test_slot_out_of_range_raises(game, slot):
    for call in (
        game.state.player,
        game.platform.gamepad,
        game.devices.assign_keyboard,
        lambda n: game.devices.assign_gamepad(game.connect(), n),
        lambda n: game.bindings.set_actions(create_default_map(), n),
    ):
        with pytest.raises(ValueError, match="use 0 to 3"):
            call(slot)
