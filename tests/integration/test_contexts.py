import esper
import pytest

from ecs_input import (
    ActionListener,
    ActionMap,
    Context,
    Key,
    PadAxis,
    PadButton,
    PadStick,
    Phase,
    carried,
)
from tests.support.helpers import HELD, PRESSED, RELEASED, UP, Act, Menu, get_edges

MENU = Context("menu", ActionMap({Menu.BACK: [Key.ESCAPE], Menu.OK: [Key.RETURN]}), modal=True)
CAR = Context("car", ActionMap({Menu.DRIVE: [Key.W]}))


def test_escape_closes_a_menu_and_does_not_pause_the_game_beneath(game):
    game.bindings.push(MENU)
    esper.create_entity(ActionListener[Menu.BACK](lambda *_: game.bindings.remove(MENU)))
    game.press(Key.ESCAPE)
    assert game.tick().just_pressed(Menu.BACK)
    assert game.bindings.stack() == []
    assert [get_edges(game.tick(), Act.PAUSE) for _ in range(2)] == [UP, UP]
    game.release(Key.ESCAPE)
    assert get_edges(game.tick(), Act.PAUSE) == UP
    game.press(Key.ESCAPE)
    assert get_edges(game.tick(), Act.PAUSE) == PRESSED


def test_w_is_held_while_entering_a_car_and_the_car_drives(game):
    game.press(Key.W, Key.D)
    game.tick()
    game.bindings.push(CAR)
    state = game.tick()
    assert (state.axis(Menu.DRIVE), get_edges(state, Menu.DRIVE)) == (1, UP)
    assert (state.vector(Act.MOVE), get_edges(state, Act.MOVE)) == ((1, 0), HELD)


def test_key_released_under_a_modal_is_a_fresh_press_after_it(game):
    game.press(Key.SPACE)
    game.tick()
    game.bindings.push(MENU)
    assert game.tick().just_cancelled(Act.JUMP)
    game.release(Key.SPACE)
    game.tick()
    game.bindings.remove(MENU)
    game.tick()
    game.press(Key.SPACE)
    assert get_edges(game.tick(), Act.JUMP) == PRESSED


def test_carried_row_presses_at_once(game):
    game.press(Key.W)
    game.move(PadAxis.TRIGGER_L, 1)
    game.tick()
    rows = {Menu.DRIVE: [carried(Key.W)], Menu.OK: [carried(PadButton.TRIGGER_L)]}
    game.bindings.push(Context("car", ActionMap(rows)))
    state = game.tick()
    assert get_edges(state, Menu.DRIVE) == get_edges(state, Menu.OK) == PRESSED


def test_trigger_already_pulled_needs_a_fresh_pull(game):
    game.move(PadAxis.TRIGGER_L, 1)
    game.tick()
    game.bindings.push(Context("car", ActionMap({Menu.DRIVE: [PadAxis.TRIGGER_L]})))
    for value, reads in [(0.9, UP), (0.1, UP), (0.9, PRESSED)]:
        game.move(PadAxis.TRIGGER_L, value)
        state = game.tick()
        assert get_edges(state, Menu.DRIVE) == reads
        assert state.axis(Menu.DRIVE) > 0


def test_pass_through_hides_nothing(game):
    game.bindings.push(Context("also", CAR.actions, consume=False))
    game.press(Key.W)
    assert game.tick().held_actions == {Menu.DRIVE, Act.MOVE}


def test_context_hides_the_physical_control_by_any_name(game):
    rows = {Menu.OK: [PadButton.FACE_LABEL_A, PadAxis.TRIGGER_R], Menu.DRIVE: [PadAxis.LEFT_X]}
    game.bindings.push(Context("car", ActionMap(rows)))
    game.press(PadButton.FACE_SOUTH, PadButton.TRIGGER_R)
    game.move(PadStick.LEFT, (0.8, 0.6))
    state = game.tick()
    assert state.held_actions == {Menu.OK, Menu.DRIVE, Act.MOVE}
    assert state.vector(Act.MOVE) == pytest.approx((0, 0.6))


def test_contexts_leave_in_any_order_and_per_slot(game):
    game.devices.assign_keyboard(0, 1)
    game.bindings.push(MENU)
    game.bindings.push(CAR, 1)
    game.bindings.remove(MENU, 1)
    game.press(Key.W, Key.SPACE)
    state = game.tick()
    assert (state.held_actions, state.player(1).held_actions) == (set(), {Menu.DRIVE, Act.JUMP})


def test_changes_in_a_row_count_as_one(game):
    game.bindings.push(CAR)
    game.press(Key.W)
    game.tick()
    game.bindings.remove(CAR)
    game.bindings.push(Context("boat", CAR.actions))
    assert get_edges(game.tick(), Menu.DRIVE) == HELD


def test_removing_what_is_not_there_changes_nothing(game):
    game.bindings.push(CAR, 1)
    for context, slot in ((MENU, 1), (CAR, 0)):
        game.bindings.remove(context, slot)
    with pytest.raises(TypeError, match="Context"):
        game.bindings.push(CAR.actions)
    assert [game.bindings.stack(slot) for slot in (0, 1)] == [[], [CAR]]


class ConsumeAllHandler(list):
    def handle(self, event):
        self.append((event.control, event.phase))
        return True


def test_handler_takes_presses_but_never_releases(game):
    game.press(Key.SPACE)
    game.tick()
    game.bindings.push(handler := ConsumeAllHandler())
    game.bindings.push(CAR)
    game.press(Key.F, Key.W)
    game.release(Key.SPACE)
    state = game.tick()
    assert handler == [(Key.F, Phase.PRESSED), (Key.SPACE, Phase.RELEASED)]
    assert (state.held_actions, get_edges(state, Act.JUMP)) == ({Menu.DRIVE}, RELEASED)
    game.bindings.remove(handler)
    assert game.tick().axis(Act.FIRE) == 0


def test_handlers_exception_loses_no_input(game):
    class FailingHandler:
        def handle(self, event):
            raise KeyError("boom")

    game.bindings.push(FailingHandler())
    game.press(Key.SPACE)
    with pytest.raises(KeyError, match="input handler"):
        game.tick()
    assert get_edges(game.tick(), Act.JUMP) == PRESSED
