"""How the pygame backend reads input, through SDL's own software pads and event queue."""

from types import SimpleNamespace

import esper
import pygame
import pytest
from pygame._sdl2 import controller

from ecs_input import (
    ActionMap,
    Context,
    ControllerType,
    Hat,
    JoyAxis,
    JoyButton,
    JoyHat,
    Key,
    MotionCommand,
    MouseButton,
    PadAxis,
    PadButton,
    Stick,
    Tap,
    Trigger,
    ranged,
)
from ecs_input.backend.sdl import is_text_input_active
from ecs_input.testing import VirtualJoystick, VirtualPad
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    TAPPED,
    UP,
    Act,
    create_default_map,
    get_edges,
)
from tests.support.sdl_events import hand_over_events


def post_event(kind, **fields):
    pygame.event.post(pygame.event.Event(kind, **fields))


def post_key(key, down):
    post_event(pygame.KEYDOWN if down else pygame.KEYUP, scancode=key.value, key=0)


@pytest.fixture(params=["pump", "feed"])
def tick(request, window, rig):
    """One frame, through each way of handing events over. A tap of JUMP is a DASH."""
    platform = rig.install(create_default_map(), headless=False, gestures={Act.DASH: Tap(Act.JUMP)})

    def run():
        hand_over_events(platform, request.param)
        esper.process()
        return rig.state

    run()
    return run


def test_pump_returns_every_event_in_order(sdl_game):
    kinds = [pygame.KEYDOWN, pygame.USEREVENT, pygame.MOUSEMOTION, pygame.KEYUP, pygame.QUIT]
    for kind in kinds:
        post_event(kind)
    assert [event.type for event in sdl_game.platform.pump()] == kinds


def test_pad_present_at_the_start_is_found_and_polled(window, rig):
    pad = rig.plug()
    pad.press(PadButton.FACE_SOUTH)
    pygame.event.clear()
    rig.install(create_default_map(), headless=False)
    assert len(rig.devices.gamepads()) == 1
    assert get_edges(rig.tick(), Act.JUMP) == PRESSED


@pytest.mark.parametrize(
    ("model", "family"),
    [
        ("xbox", ControllerType.XBOX),
        ("ps4", ControllerType.PLAYSTATION),
        ("ps5", ControllerType.PLAYSTATION),
        ("switch", ControllerType.NINTENDO),
        ("generic", ControllerType.STANDARD),
    ],
)
def test_hot_plugged_pad_plays(rig, tick, model, family):
    pad = rig.plug(model)
    tick()
    assert [info.family for info in rig.devices.gamepads()] == [family]
    pad.tap(PadButton.FACE_SOUTH)
    pad.axis(PadAxis.LEFT_X, -1)
    pad.axis(PadAxis.TRIGGER_R, 1)
    state = tick()
    assert get_edges(state, Act.JUMP) == TAPPED
    assert state.just_pressed(Act.DASH)
    assert (state.vector(Act.MOVE), state.trigger(Trigger.RIGHT)) == ((-1, 0), 1)
    pad.release(PadButton.TRIGGER_R)
    assert get_edges(tick(), Act.FIRE) == RELEASED


def test_sixteen_pads_stay_separate_through_an_unplug(window, rig):
    rig.install(create_default_map(), headless=False, players=16)
    pads = [rig.plug() for _ in range(16)]
    rig.tick()
    for slot, info in enumerate(rig.devices.gamepads()):
        rig.devices.assign_gamepad(info.id, slot)
    pads[0].detach()
    pads[15].press(PadButton.FACE_SOUTH)
    state = rig.tick()
    assert [slot for slot in range(16) if state.player(slot).is_held(Act.JUMP)] == [15]
    assert pads[15].lights[-1] == 15


def test_mapping_that_reports_labels_is_turned_into_positions(window, rig):
    controller.init()
    pad = rig.plug("switch")
    handle = controller.Controller(pad.device_index)
    labels = {"a": "b1", "b": "b0", "hint": "SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1"}
    handle.set_mapping(handle.get_mapping() | labels)
    rig.install(create_default_map(), headless=False)
    pad.press(0)  # the bottom button, which is printed B
    assert rig.tick().is_held(Act.JUMP)


def test_releases_generated_for_an_unplug_are_cancelled(rig, tick):
    pad = rig.plug()
    tick()
    pad.press(PadButton.FACE_SOUTH)
    pad.axis(PadAxis.TRIGGER_R, 1)
    pad.axis(PadAxis.LEFT_Y, 1)
    tick()
    pad.detach()
    state = tick()
    assert all(state.just_cancelled(action) for action in (Act.JUMP, Act.FIRE, Act.MOVE))
    assert not state.just_pressed(Act.DASH)
    assert state.stick_raw(Stick.LEFT) == (0, 0)
    assert [change.connected for change in rig.devices.changes] == [False]


def test_releases_generated_for_lost_focus_are_cancelled(tick):
    post_key(Key.SPACE, True)
    post_key(Key.F, True)
    tick()
    post_key(Key.F, False)  # the player's own, as the press of Alt shows
    post_key(Key.LEFT_ALT, True)
    post_key(Key.SPACE, False)
    post_key(Key.LEFT_ALT, False)
    post_event(pygame.ACTIVEEVENT, gain=0, state=2)
    post_event(pygame.WINDOWFOCUSLOST)
    state = tick()
    assert (state.just_cancelled(Act.JUMP), state.just_pressed(Act.DASH)) == (True, False)
    assert (state.just_released(Act.FIRE), state.just_cancelled(Act.FIRE)) == (True, False)


def test_on_refocus_a_stick_carries_and_a_trigger_needs_a_fresh_pull(rig, tick):
    pad = rig.plug()
    tick()
    pad.axis(PadAxis.LEFT_X, 1)
    pad.axis(PadAxis.TRIGGER_R, 1)
    tick()
    post_event(pygame.WINDOWFOCUSLOST)
    assert tick().vector(Act.MOVE) == (0, 0)
    post_event(pygame.WINDOWFOCUSGAINED)
    state = tick()
    assert (state.vector(Act.MOVE), get_edges(state, Act.FIRE)) == ((1, 0), UP)


def test_consumed_press_is_dropped_and_a_consumed_release_counts(sdl_game):
    feed, event = sdl_game.platform.feed, pygame.event.Event
    feed(event(pygame.KEYDOWN, scancode=Key.SPACE.value))
    feed(event(pygame.KEYDOWN, scancode=Key.D.value), consumed=True)
    feed(event(pygame.KEYDOWN, scancode=Key.F.value))
    feed(event(pygame.TEXTINPUT, text="f"), consumed=True)
    assert sdl_game.tick().held_actions == {Act.JUMP}
    feed(event(pygame.KEYUP, scancode=Key.SPACE.value), consumed=True)
    assert get_edges(sdl_game.tick(), Act.JUMP) == RELEASED


@pytest.mark.parametrize(
    ("kind", "source", "rest", "pushed", "back"),
    [
        (VirtualPad, PadButton.TRIGGER_R, 0, 1, 0.1),
        (VirtualPad, PadAxis.LEFT_X, 0, 1, -1),
        (VirtualJoystick, JoyAxis(0), 0, 1, -1),
        (VirtualJoystick, ranged(JoyAxis(0), -1, 1), -1, 0.5, -1),
        (VirtualJoystick, ranged(JoyAxis(0), 1, -1), 1, -0.5, 1),
    ],
)
def test_consumed_axis_releases_but_never_pushes(window, rig, kind, source, rest, pushed, back):
    platform = rig.install(ActionMap({Act.FIRE: [source]}), headless=False)
    axis = PadAxis.TRIGGER_R if source is PadButton.TRIGGER_R else 0

    def move(value, consumed):
        device.axis(axis, value)
        for event in pygame.event.get():
            platform.feed(event, consumed)
        esper.process()
        return get_edges(rig.state, Act.FIRE)

    with kind() as device:
        rig.tick()
        move(rest, consumed=False)
        assert (move(pushed, consumed=True), rig.state.axis(Act.FIRE)) == (UP, 0)
        assert move(rest, consumed=False) == UP
        assert move(pushed, consumed=False) == PRESSED
        assert move(back, consumed=True) == RELEASED


def test_fed_events_keep_their_order_before_a_loss_of_focus(sdl_game):
    sdl_game.platform.feed(pygame.event.Event(pygame.KEYDOWN, scancode=Key.SPACE.value))
    sdl_game.devices.focus(False)
    assert get_edges(sdl_game.tick(), Act.JUMP) == TAPPED


def test_key_repeat_is_not_a_press(tick):
    post_key(Key.SPACE, True)
    tick()
    post_key(Key.SPACE, True)
    assert get_edges(tick(), Act.JUMP) == HELD


def test_wheels_buttons_are_not_the_side_buttons(tick):
    post_event(pygame.MOUSEBUTTONDOWN, button=4, pos=(1, 1))
    post_event(pygame.MOUSEWHEEL, x=0, y=1, precise_y=0.2)
    post_event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_X2, pos=(3, 4))
    state = tick()
    assert [button for button in MouseButton if state.mouse_held(button)] == [MouseButton.X2]
    assert (state.wheel, state.cursor) == ((0, 1), (3, 4))


def test_invalid_events_do_nothing(rig, tick):
    pad = rig.plug()
    tick()
    names = (
        "KEYDOWN KEYUP MOUSEMOTION MOUSEBUTTONDOWN MOUSEWHEEL TEXTINPUT JOYAXISMOTION JOYHATMOTION"
    )
    names += " JOYBUTTONDOWN CONTROLLERBUTTONDOWN CONTROLLERAXISMOTION CONTROLLERDEVICEADDED"
    fields = "scancode button axis value rel pos x y hat device_index"
    for name in [*names.split(), "JOYDEVICEADDED", "WINDOWLEAVE"]:
        post_event(getattr(pygame, name))
        for invalid_value in (None, -7, 9999, float("nan")):
            for instance_id in (pad.instance_id, 9999):
                created = dict.fromkeys(fields.split(), invalid_value) | {"x": None}
                post_event(getattr(pygame, name), instance_id=instance_id, **created)
    post_event(pygame.CONTROLLERDEVICEREMOVED, instance_id=9999)
    post_event(pygame.KEYDOWN, key=pygame.K_SPACE)
    assert not tick().held_actions
    pad.press(PadButton.FACE_SOUTH)
    assert tick().is_held(Act.JUMP)


def test_raw_joysticks_play_and_a_mapped_pad_is_not_one(window, rig):
    actions = {
        Act.FIRE: [JoyButton(0, "flight stick")],
        Act.JUMP: [JoyButton(0, "Pedals")],
        Act.DASH: [JoyButton(0)],
        Act.AIM: [JoyHat(0, Hat.UP)],
        Act.MOVE: [ranged(JoyAxis(1, "Pedals"), -1, 1)],
    }
    rig.install(ActionMap(actions), headless=False)
    pad = rig.plug()
    with VirtualJoystick("Flight stick") as stick, VirtualJoystick("Pedals") as pedals:
        rig.tick()
        pad.press(0)
        pad.axis(1, 1)
        state = rig.tick()
        assert (state.held_actions, state.axis(Act.MOVE)) == (set(), 0)  # the pedal reads 0 as yet
        pedals.axis(1, -1)
        stick.press(0)
        stick.hat(0, Hat.UP | Hat.LEFT)
        state = rig.tick()
        assert (state.held_actions, state.axis(Act.MOVE)) == ({Act.FIRE, Act.DASH, Act.AIM}, 0)
        assert not state.just_pressed(Act.MOVE)
        pedals.axis(1, 1)
        assert rig.tick().axis(Act.MOVE) == 1
        pedals.axis(1, -1)
        rig.tick()
    state = rig.tick()
    assert (state.held_actions, state.just_pressed(Act.MOVE)) == (set(), False)
    assert state.just_cancelled(Act.AIM)


@pytest.mark.parametrize("was_active", [True, False])
def test_text_capture_restores_the_state_of_text_input(sdl_game, was_active):
    (pygame.key.start_text_input if was_active else pygame.key.stop_text_input)()
    first, second = (sdl_game.bindings.capture_text() for _ in range(2))
    first.close()
    assert is_text_input_active()
    second.close()
    assert is_text_input_active() == was_active


def test_ime_is_off_while_letter_keys_drive_actions(sdl_game):
    def is_active_under(context):
        with sdl_game.bindings.push(context):
            sdl_game.tick(3)
            return is_text_input_active()

    playing, typing = Context("play", ActionMap()), Context("chat", ActionMap(), modal=True)
    pygame.key.start_text_input()
    assert is_active_under(playing)
    post_event(pygame.TEXTEDITING, text="わ", start=0, length=1)
    assert list(map(is_active_under, (playing, typing, playing))) == [False, True, False]
    field = sdl_game.bindings.capture_text()
    assert is_active_under(playing)
    field.close()
    assert not is_active_under(playing)
    assert is_active_under(SimpleNamespace(handle=lambda event: True))


@pytest.mark.parametrize(
    ("languages", "is_active"),
    [("ja_JP.UTF-8", False), ("en:zh-Hans", False), ("ko", False), ("kok_IN", True), ("de", True)],
)
def test_ime_is_off_from_the_first_tick_in_its_languages(
    window, rig, monkeypatch, languages, is_active
):
    monkeypatch.setenv("LANGUAGE", languages)
    rig.install(ActionMap({Act.JUMP: [Key.W]}), headless=False)
    rig.tick()
    assert is_text_input_active() == is_active


@pytest.mark.parametrize("interface", ["pump", "feed"])
def test_ime_stays_on_for_a_game_that_manages_text_input(window, rig, interface):
    (pygame.key.stop_text_input if interface == "pump" else pygame.key.start_text_input)()
    rig.install(ActionMap({Act.JUMP: [Key.W]}), headless=False)
    for _ in range(8):
        hand_over_events(rig.platform, interface)
        esper.process()
        assert rig.state.tick == 1 or is_text_input_active()
        pygame.key.start_text_input()
        post_event(pygame.TEXTEDITING, text="わ", start=0, length=1)


@pytest.mark.parametrize("edit_key", [Key.RETURN, Key.KP_ENTER, Key.BACKSPACE, Key.ESCAPE])
@pytest.mark.parametrize("committed_text", ["日本", ""])
def test_keys_belong_to_the_ime_during_a_composition(rig, tick, edit_key, committed_text):
    field = rig.bindings.capture_text("ab")
    post_event(pygame.TEXTEDITING, text="にほん", start=0, length=3)
    post_key(edit_key, True)
    post_event(pygame.TEXTINPUT if committed_text else pygame.TEXTEDITING, text=committed_text)
    for _ in range(40):
        tick()
    assert (field.text, field.done) == ("ab" + committed_text, False)
    post_key(edit_key, False)
    post_key(Key.RETURN, True)
    tick()
    assert (field.done, field.cancelled) == (True, False)


@pytest.mark.parametrize("rest", [1, -1])
def test_software_pedals_start_at_their_rest(window, rig, rest):
    rig.install(ActionMap({Act.FIRE: [JoyAxis(2)]}), headless=False)
    pedals = rig.plug_joystick("Pedals", axes=3, rest=rest)
    assert rig.tick().axis(Act.FIRE) == rest
    pedals.axis(JoyAxis(2), -rest)
    assert rig.tick().axis(Act.FIRE) == -rest
    with pytest.raises(ValueError, match="axis must be an int from 0 to 2"):
        pedals.axis(3, 0)


@pytest.mark.parametrize(("is_one_report", "expected"), [(True, False), (False, True)])
def test_one_report_of_a_mapped_hat_is_one_direction(window, rig, is_one_report, expected):
    def post_report(*buttons):
        for button in buttons:
            fields = {"instance_id": pad.instance_id, "button": button.value}
            pygame.event.post(pygame.Event(pygame.CONTROLLERBUTTONDOWN, fields))
        pygame.event.post(pygame.Event(pygame.JOYHATMOTION, instance_id=pad.instance_id))

    gestures = {Act.DASH: MotionCommand(Act.MOVE, "23", Act.JUMP)}
    rig.install(create_default_map(), headless=False, gestures=gestures)
    pad, down, right = rig.plug(), PadButton.DPAD_DOWN, PadButton.DPAD_RIGHT
    rig.tick()
    for report in [(down, right)] if is_one_report else [(down,), (right,)]:
        post_report(*report)
    pad.press(PadButton.FACE_SOUTH)
    assert rig.tick().just_pressed(Act.DASH) == expected
