import gc

import esper
import pytest

from ecs_input import (
    AnalogResponse,
    ControllerType,
    DeadZone,
    Key,
    Lobby,
    PadButton,
    PadStick,
    StickResponse,
)
from tests.support.helpers import UP, Act, get_edges

A, B = PadButton.FACE_SOUTH, PadButton.FACE_EAST


def list_slots(game):
    return [pad.slot for pad in game.devices.gamepads()]


def test_reassigning_cancels_and_the_new_slot_gets_values_only(game):
    game.press(A)
    game.move(PadStick.LEFT, (1, 0))
    game.tick()
    game.devices.assign_gamepad(0, 1)
    old, new = game.tick(), game.state.player(1)
    assert (old.just_cancelled(Act.JUMP), old.vector(Act.MOVE)) == (True, (0, 0))
    assert (new.held_actions, new.vector(Act.MOVE)) == (set(), (1, 0))


def test_each_slot_has_its_own_response(game):
    game.devices.assign_gamepad(game.connect(), 1)
    game.connect()
    game.bindings.set_response(AnalogResponse(left_stick=StickResponse(DeadZone(0.5))), 1)
    for pad in (0, 1):
        game.move(PadStick.LEFT, (0.4, 0), pad=pad)
    assert [bool(game.tick().player(n).vector(Act.MOVE)) for n in (0, 1)] == [True, False]


def test_changes_last_one_tick(game):
    pad = game.connect(name="Pro")
    game.devices.assign_gamepad(pad, 2)
    game.devices.disconnect(pad)
    game.devices.disconnect(pad)
    game.press(A, pad=pad)
    game.tick()
    assert [(c.connected, c.pad.name, c.slot) for c in game.devices.changes] == [
        (True, "Pro", 0),
        (False, "Pro", 2),
    ]
    assert not game.tick().held_actions
    assert game.devices.changes == []


@pytest.mark.parametrize(("serials", "expected"), [((None, None), [2, 1]), (("a", "b"), [1, 2])])
def test_identical_pads_return_latest_first_or_by_serial(game, serials, expected):
    for slot, serial in enumerate(serials, 1):
        game.devices.assign_gamepad(pad := game.connect(serial=serial), slot)
    for pad in (0, 1):
        game.devices.disconnect(pad)
    game.connect(ControllerType.NINTENDO)
    for serial in serials:
        game.connect(serial=serial)
    assert list_slots(game) == [0, *expected]


def test_slot_that_another_pad_took_is_not_given_back(game):
    game.devices.assign_gamepad(pad := game.connect(), 1)
    game.devices.disconnect(pad)
    game.devices.assign_gamepad(game.connect(ControllerType.NINTENDO), 1)
    game.connect()
    assert list_slots(game) == [1, 0]


def test_replugged_sdl_pad_gets_its_slot_and_light_back(sdl_game):
    pad = sdl_game.plug("ps5")
    sdl_game.tick()
    sdl_game.devices.assign_gamepad(0, 3)
    pad.detach()
    pad = sdl_game.plug("ps5")
    sdl_game.tick()
    assert (list_slots(sdl_game), pad.lights[-1]) == ([3], 3)


def test_pad_with_no_slot_drives_no_slot_and_asks_to_join(game):
    game.devices.new_pad_slot = None
    game.press(A, PadButton.TRIGGER_R)
    game.move(PadStick.LEFT, (1, 0))
    state = game.tick()
    assert not any(state.player(n).held_actions for n in range(4))
    assert [(r.pad.id, r.control) for r in game.devices.join_requests] == [
        (0, A),
        (0, PadButton.TRIGGER_R),
    ]


def test_lobby_joins_the_lowest_free_slot_and_leaves(game):
    pads, changes = [game.connect() for _ in range(5)], []
    esper.add_processor(lobby := Lobby(changes.append, lambda slot: changes.append(~slot)))
    game.tap(A, pad=pads[2])
    game.press(A, pad=pads[2])
    game.tap(Key.RETURN)
    game.tap(A, pad=pads[0])
    assert get_edges(game.tick(2), Act.JUMP) == UP
    assert (list_slots(game), game.devices.keyboard_slots) == ([2, None, 0, None, None], (1,))
    game.tap(Key.ESCAPE)
    assert not game.tick().player(1).just_pressed(Act.PAUSE)
    for pad in (1, 3, 4):
        game.tap(A, pad=pad)
    game.tick()
    assert (list_slots(game), lobby.joined) == ([2, 1, 0, 3, None], [0, 1, 2, 3])
    assert changes == [0, 1, 2, ~1, 1, 3]


def test_removed_lobby_takes_nothing(game):
    esper.add_processor(Lobby())
    game.tap(Key.RETURN)
    game.tick()
    esper.remove_processor(Lobby)
    game.tick()
    game.tap(Key.ESCAPE)
    assert game.tick().just_pressed(Act.PAUSE)
    assert (game.devices.keyboard_slots, game.bindings.stack()) == ((0,), [])


def test_two_players_join_on_one_keyboard(game):
    sides = [(Key.SPACE, Key.Q), (Key.RETURN, Key.BACKSPACE)]
    esper.add_processor(lobby := Lobby(keyboard_sides=sides))
    for key in (Key.RETURN, Key.SPACE, Key.SPACE):
        game.tap(key)
        game.tick()
    assert (lobby.sides, game.devices.keyboard_slots) == ({0: 1, 1: 0}, (0, 1))
    game.tap(Key.BACKSPACE)
    game.tick()
    assert (lobby.joined, game.devices.keyboard_slots) == ([1], (1,))


def test_pads_are_distributed_now_and_as_they_arrive(game):
    def list_slots():
        return [pad.slot for pad in game.devices.gamepads()]

    first = game.connect(ControllerType.PLAYSTATION)
    game.devices.distribute_gamepads(1, 0)
    second = game.connect(ControllerType.XBOX)
    game.tap(PadButton.FACE_SOUTH, pad=second)
    assert [game.tick().just_pressed(Act.JUMP), *list_slots()] == [True, 1, 0]
    game.devices.disconnect(first)
    assert (list_slots(), game.devices.new_pad_slot) == ([0], 1)
    game.connect(ControllerType.NINTENDO)
    game.connect(ControllerType.NINTENDO)
    assert list_slots() == [0, 1, 1]
    game.devices.new_pad_slot = 0
    game.connect()
    game.connect()
    assert list_slots() == [0, 1, 1, 0, 0]
    with pytest.raises(ValueError, match="slot"):
        game.devices.distribute_gamepads(0, 9)
    game.devices.distribute_gamepads()
    assert (set(list_slots()), game.devices.new_pad_slot) == ({None}, None)


@pytest.mark.parametrize("has_serial", [False, True])
def test_memory_of_pads_that_have_left_is_bounded(game, has_serial):
    object_counts = []
    for start in (0, 400):
        for name in map(str, range(start, start + 400)):
            pad = game.devices.connect(name=name, serial=name if has_serial else None)
            game.devices.disconnect(pad)
            game.tick()
        gc.collect()
        object_counts.append(len(gc.get_objects()))
    assert object_counts[1] - object_counts[0] < 200
