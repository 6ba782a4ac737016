import esper
import pytest

from ecs_input import (
    ActionListener,
    ControllerType,
    DeviceKind,
    JoyAxis,
    JoyButton,
    Key,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    Wheel,
    chord,
    ranged,
)
from tests.support.helpers import PRESSED, UP, Act, EventLog, get_edges


def test_return_opens_a_capture_and_is_not_what_gets_captured(game):
    captures, log = [], EventLog()
    actions = game.bindings.actions()
    actions.bind(Act.SAVE, Key.RETURN)
    game.bindings.set_actions(actions)
    esper.create_entity(
        ActionListener[Act.SAVE](lambda *_: captures.append(game.bindings.capture()))
    )
    log.create_entity(Act.JUMP, changes=True)
    game.press(Key.RETURN)
    game.tick(2)
    game.press(Key.RETURN)  # a repeat
    game.release(Key.RETURN)
    game.tick()
    (capture,) = captures
    assert (capture.source, capture.done) == (None, False)
    game.press(Key.SPACE)
    game.tick(2)
    assert (capture.source, capture.done, game.bindings.stack()) == (Key.SPACE, True, [])
    game.release(Key.SPACE)
    game.tick()
    assert not log
    game.press(Key.SPACE)
    assert get_edges(game.tick(), Act.JUMP) == PRESSED


@pytest.mark.parametrize(
    ("taps", "source"),
    [
        ([Key.RIGHT_CTRL, Key.LEFT_SHIFT, Key.S], chord(Key.CTRL, Key.SHIFT, Key.S)),
        ([Key.LEFT_SHIFT], Key.LEFT_SHIFT),
        ([MouseButton.X1], MouseButton.X1),
        ([Wheel.DOWN], Wheel.DOWN),
        ([PadButton.SHOULDER_L], PadButton.SHOULDER_L),
        ([PadButton.TRIGGER_R], PadButton.TRIGGER_R),
        ([JoyButton(7)], JoyButton(7)),
    ],
)
def test_what_is_captured(game, taps, source):
    capture = game.bindings.capture()
    game.devices.mouse_motion((9, 9), (900, 900))
    game.tap(*taps)
    assert not game.tick().presses(Act.FIRE)
    assert capture.source == source


def test_pad_buttons_can_start_a_chord(game):
    capture = game.bindings.capture(modifiers=[PadButton.TRIGGER_L])
    game.tap(PadButton.TRIGGER_L, PadButton.FACE_WEST)
    assert capture.source == chord(PadButton.TRIGGER_L, PadButton.FACE_WEST)


@pytest.mark.parametrize(
    ("analog", "source"), [(False, PadButton.LEFT_STICK_UP), (True, PadStick.LEFT)]
)
def test_stick_must_come_from_rest_and_then_drives_nothing(game, analog, source):
    game.move(PadStick.LEFT, (1, 0))
    game.tick()
    capture = game.bindings.capture(analog=analog)
    for index in [(0.9, 0), (0, 0), (0, -0.9), (0, -1)]:
        game.move(PadStick.LEFT, index)
        assert game.tick().vector(Act.MOVE) == (0, 0)
    assert capture.source == source
    for index in [(0, 0), (1, 0)]:
        game.move(PadStick.LEFT, index)
        game.tick()
    assert get_edges(game.state, Act.MOVE) == PRESSED


@pytest.mark.parametrize("known_before", [True, False])
def test_pedals_rest_is_ignored(game, known_before):
    game.connect(name="Pedals")
    if known_before:
        game.move(JoyAxis(2), -1)
    capture = game.bindings.capture()
    game.move(JoyAxis(2), -0.98)
    assert not capture.done
    game.move(JoyAxis(2), 0.2)
    assert capture.source == ranged(JoyAxis(2, "Pedals"), -1, 1)


@pytest.mark.parametrize("button", [Key.ESCAPE, PadButton.START])
def test_cancelling_does_not_pause(game, button):
    capture = game.bindings.capture(kind=DeviceKind.GAMEPAD)
    game.tap(Key.SPACE)
    game.press(button)
    state = game.tick()
    assert (capture.cancelled, capture.source) == (True, None)
    assert get_edges(state, Act.PAUSE) == get_edges(state, Act.JUMP) == UP


def test_capture_times_out(game):
    capture = game.bindings.capture(timeout=0.5)
    game.tick(29)
    assert not capture.done
    game.tick()
    assert capture.cancelled


def test_alt_tab_is_not_captured(game):
    capture = game.bindings.capture()
    game.press(Key.LEFT_ALT)
    game.devices.focus(False)
    game.devices.focus(True)
    game.press(Key.Q)
    assert capture.source == Key.Q


def test_capture_keeps_a_shared_key_from_the_other_player_but_not_their_pad(game):
    game.devices.assign_keyboard(0, 1)
    game.devices.assign_gamepad(game.connect(), 1)
    game.bindings.capture(0)
    game.press(PadButton.TRIGGER_R, Key.SPACE)
    assert game.tick().player(1).held_actions == {Act.FIRE}


def test_typing_a_bound_letter_fires_nothing_while_the_pad_still_plays(game):
    game.devices.assign_keyboard(0, 1)
    field = game.bindings.capture_text()
    for key, letter in ((Key.F, "f"), (Key.SPACE, " "), (Key.E, "é"), (Key.BACKSPACE, "")):
        game.tap(key)
        game.devices.text(letter)
    game.move(PadAxis.LEFT_X, 1)
    state = game.tick()
    assert (field.text, state.held_actions) == ("f ", {Act.MOVE})
    assert not any(state.player(n).presses(a) for n in (0, 1) for a in (Act.FIRE, Act.JUMP))


@pytest.mark.parametrize(("key", "cancelled"), [(Key.RETURN, False), (Key.ESCAPE, True)])
def test_text_capture_ends(game, key, cancelled):
    field = game.bindings.capture_text("ab", max_length=3)
    game.devices.text("cd")
    game.press(key)
    game.devices.text("e")
    assert get_edges(game.tick(), Act.PAUSE) == UP
    assert (field.text, field.done, field.cancelled) == ("abc", True, cancelled)


def test_backspace_repeats_while_held(game):
    field = game.bindings.capture_text("x" * 9)
    game.press(Key.BACKSPACE)
    game.tick(23)
    assert len(field.text) == 8
    game.tick(4)
    game.release(Key.BACKSPACE)
    game.tick(20)
    assert len(field.text) == 6


@pytest.mark.parametrize("rest", [-1, 1])
def test_pedal_that_is_down_at_the_start_binds_forwards(game, rest):
    game.connect(ControllerType.UNKNOWN, "Pedals")
    for value in (rest, 0, -rest):
        game.move(JoyAxis(2), value)
    capture = game.bindings.capture()
    for value in (-0.5 * rest, 0, 0.5 * rest, rest, 0.5 * rest, 0, -rest):
        game.move(JoyAxis(2), value)
        game.tick(2)
    assert capture.source == ranged(JoyAxis(2, "Pedals"), rest, -rest)


@pytest.mark.parametrize(("degrees", "is_captured"), [(20, False), (90, True), (-90, True)])
def test_quarter_turn_captures_a_900_degree_wheel(game, degrees, is_captured):
    game.connect(ControllerType.UNKNOWN, "Wheel")
    capture = game.bindings.capture(analog=True)
    for step in range(1, 11):
        game.move(JoyAxis(0), degrees / 450 * step / 10)
        game.tick()
    assert capture.done == is_captured


@pytest.mark.parametrize("position", [-0.1, 0.1])
def test_release_of_a_half_pressed_pedal_is_not_captured(game, position):
    game.connect(ControllerType.UNKNOWN, "Pedals")
    for value in (1, position):
        game.move(JoyAxis(2), value)
    capture = game.bindings.capture()
    for value in (position, 0.5, 1):
        game.move(JoyAxis(2), value)
        game.tick(20)
    assert not capture.done
