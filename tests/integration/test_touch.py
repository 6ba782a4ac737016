"""On-screen controls, the pointer finger, pan and pinch."""

import copy
from random import Random

import esper
import pygame
import pytest

from ecs_input import (
    ANY,
    ActionMap,
    ActionSettings,
    Context,
    ControlsMenu,
    DeviceKind,
    FrameCodec,
    HoldMode,
    Interactable,
    InteractionProcessor,
    Key,
    Lobby,
    MouseButton,
    OnScreenButton,
    OnScreenStick,
    Owner,
    PadButton,
    PadStick,
    Recorder,
    Replay,
    Stick,
    TouchAxis,
    UserProfile,
    Viewport,
    chord,
    explain,
    presets,
    prompt,
    scaled,
)
from ecs_input.testing import Rig
from ecs_input.ui import MenuView, TouchOverlay
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    TAPPED,
    UP,
    Act,
    EventLog,
    Menu,
    collect_reads,
    create_default_map,
    get_edges,
)

STICK = OnScreenStick(PadStick.LEFT, (0, 0.5, 0.5, 0.5))
JUMP_BUTTON = OnScreenButton(PadButton.FACE_SOUTH, (0.8, 0.8, 0.2, 0.2))
FIRE_BUTTON = OnScreenButton(PadButton.TRIGGER_R, (0.6, 0.8, 0.2, 0.2))
ON_STICK, ON_JUMP, ON_FIRE, ELSEWHERE = (0.2, 0.7), (0.9, 0.9), (0.7, 0.9), (0.75, 0.25)
PINCH_MAP = ActionMap(
    {Act.AIM: [TouchAxis.PAN], Act.CHARGE: [TouchAxis.PINCH], Act.FIRE: [MouseButton.LEFT]}
)


def create_controls(rig, slot=0):
    rig.devices.resize(1000, 500)
    return [esper.create_entity(each, Owner(slot)) for each in (STICK, JUMP_BUTTON, FIRE_BUTTON)]


@pytest.fixture
def entities(game):
    return create_controls(game)


def test_stick_centres_where_the_finger_lands_and_keeps_it_anywhere(game, entities):
    game.touch(ON_STICK)
    assert (game.tick().vector(Act.MOVE), game.state.active_device.kind) == (
        (0, 0),
        DeviceKind.TOUCH,
    )
    game.touch((0.2, 0.64))
    assert game.tick().stick_raw(Stick.LEFT) == pytest.approx((0, -0.5))
    game.touch((0.9, 0.7))
    assert game.tick().vector(Act.MOVE) == pytest.approx((1, 0))
    game.touch(ON_JUMP)
    assert (game.tick().held_actions, game.state.cursor_on_screen) == ({Act.MOVE}, False)
    game.touch()
    assert (get_edges(game.tick(), Act.MOVE), game.state.just_cancelled(Act.MOVE)) == (
        RELEASED,
        False,
    )


def test_finger_slides_between_buttons_and_never_becomes_the_pointer(game, entities):
    expected = {
        ON_JUMP: (PRESSED, UP),
        ON_FIRE: (RELEASED, PRESSED),
        ELSEWHERE: (UP, RELEASED),
        ON_STICK: (UP, UP),
    }
    for position, edges in expected.items():
        game.touch(position)
        assert (get_edges(game.tick(), Act.JUMP), get_edges(game.state, Act.FIRE)) == edges


def test_tap_within_a_tick_counts_and_two_fingers_hold_one_button(game, entities):
    game.touch(ON_FIRE)
    game.touch()
    assert get_edges(game.tick(), Act.FIRE) == TAPPED
    game.touch(ON_JUMP, ON_JUMP)
    game.tick()
    game.touch(None, ON_JUMP)
    assert get_edges(game.tick(), Act.JUMP) == HELD


def test_first_finger_on_no_control_is_the_pointer(game, entities):
    game.touch(ON_STICK, ELSEWHERE, (0.5, 0.1))
    assert (game.tick().cursor, game.state.is_held(Act.FIRE), game.state.raw_delta) == (
        (750, 125),
        True,
        (0, 0),
    )
    game.touch(ON_STICK, ON_JUMP, (0.5, 0.2))
    assert (game.tick().cursor, game.state.held_actions) == ((900, 450), {Act.FIRE})
    game.touch(ON_STICK, None, (0.5, 0.3))
    assert (game.tick().held_actions, game.state.active_device.kind) == (set(), DeviceKind.TOUCH)


def test_controls_drive_their_owner_and_follow_a_viewport(game):
    create_controls(game, slot=2)
    game.platform.viewport = Viewport(200, 100)
    game.devices.resize(1000, 1000)  # the picture is from y = 250 to 750
    game.touch((0.9, 0.4))
    game.touch(None, (0.9, 0.72))
    assert [game.tick().player(2).is_held(Act.JUMP), game.state.is_held(Act.JUMP)] == [True, False]
    assert game.state.cursor == (180, 30)


def test_pan_and_pinch_are_relative_and_end_the_click(rig):
    rig.install(PINCH_MAP)
    rig.devices.resize(1000, 500)
    rig.touch((0.4, 0.5))
    rig.tick()
    rig.touch((0.4, 0.5), (0.6, 0.5))
    assert rig.tick().just_cancelled(Act.FIRE)
    rig.touch((0.5, 0.6), (0.7, 0.6))
    assert (rig.tick().vector(Act.AIM), rig.state.axis(Act.CHARGE)) == ((100, 50), 0)
    rig.touch((0.4, 0.6), (0.8, 0.6))
    assert (rig.tick().vector(Act.AIM), rig.state.axis(Act.CHARGE)) == ((0, 0), 1)
    rig.touch((0.1, 0.1))
    assert (rig.tick().vector(Act.AIM), rig.state.axis(Act.CHARGE)) == ((0, 0), 0)


INTERRUPTIONS = {
    "lost focus": lambda game, entities: game.devices.focus(False),
    "lost focus with pads": lambda game, entities: game.devices.focus(False, keeps_gamepads=True),
    "resize": lambda game, entities: game.devices.resize(640, 360),
    "viewport": lambda game, entities: setattr(game.platform, "viewport", Viewport(32, 18)),
    "deletion": lambda game, entities: list(map(esper.delete_entity, entities)),
    "handover": lambda game, entities: [esper.add_component(each, Owner(1)) for each in entities],
    "close": lambda game, entities: game.platform.close(),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_interruption_in_mid_touch_cancels_everything(game, entities, interruption):
    (log := EventLog()).create_entity(None, Owner(ANY))
    game.touch(ON_STICK, ON_JUMP, ON_FIRE)
    game.touch((0.5, 0.7), ON_JUMP, ON_FIRE)
    game.tick()
    INTERRUPTIONS[interruption](game, entities)
    game.tick()
    game.touch((0.1, 0.7), ON_FIRE, ON_JUMP)
    merged = game.tick().player(ANY)
    assert (merged.held_actions, merged.stick(Stick.LEFT)) == (set(), (0, 0))
    assert log.take_phases() == ["press"] * 3 + ["cancel"] * 3


@pytest.mark.parametrize("seed", range(20))
def test_ten_random_fingers_leave_nothing_held(game, entities, seed):
    random, devices = Random(seed), game.devices
    game.bindings.push(Context("map", PINCH_MAP, consume=False))
    for _ in range(300):
        finger, position = random.randrange(10), (random.random(), random.random())
        match random.randrange(12):
            case 0 | 1 | 2:
                devices.press_finger(finger, position)
            case 3 | 4:
                devices.release_finger(finger)
            case 5:
                esper.delete_entity(entities.pop(0))
                control = copy.copy(random.choice((STICK, JUMP_BUTTON, FIRE_BUTTON)))
                entities.append(
                    esper.create_entity(control, Owner(random.choice((0, 1, ANY, None))))
                )
            case 6:
                game.tick()
            case _:
                devices.move_fingers({finger: position})
    for finger in range(10):
        devices.release_finger(finger)
    merged = game.tick(2).player(ANY)
    assert (merged.held_actions, merged.vector(Act.MOVE), merged.mouse_held(MouseButton.LEFT)) == (
        set(),
        (0, 0),
        False,
    )


def test_prompts_name_what_is_on_the_screen(game, entities):
    game.bindings.push(
        Context(
            "map",
            ActionMap({Menu.DRIVE: [Key.Z, TouchAxis.PINCH], Menu.OK: [Key.X, MouseButton.LEFT]}),
        )
    )
    assert (prompt(Menu.DRIVE).label, prompt(Act.JUMP).label) == ("Z", "Space")
    game.touch(ELSEWHERE)
    game.tick()
    labels = [prompt(action).label for action in (Act.MOVE, Act.JUMP, Menu.DRIVE, Menu.OK)]
    assert labels == ["Left stick", "A", "Pinch", "Tap"]
    game.tap(Key.Q)
    game.tick()
    assert prompt(Act.JUMP).label == "Space"


def test_explain_covers_on_screen_controls(game, entities):
    game.touch(ON_JUMP)
    game.bindings.push(Context("pause", ActionMap(), modal=True))
    game.tick(2)
    assert (
        explain(Act.JUMP) == "Act.JUMP is bound to A, which is hidden by the modal context 'pause'."
    )
    assert "not connected" in explain(Act.AIM)


def test_capture_takes_an_on_screen_button_and_a_pinch(game, entities):
    capture = game.bindings.capture(kind=DeviceKind.GAMEPAD)
    game.touch(ON_JUMP)
    assert capture.source == PadButton.FACE_SOUTH
    game.touch()
    game.bindings.push(Context("map", PINCH_MAP))
    capture = game.bindings.capture(analog=True)
    game.touch((0.4, 0.2), (0.6, 0.2))
    game.touch((0.3, 0.2), (0.7, 0.2))
    assert capture.source == TouchAxis.PINCH


def test_touch_axes_are_saved_and_have_a_sensitivity(rig, tmp_path):
    profile = UserProfile(ActionMap({Act.AIM: [TouchAxis.PINCH]}))
    profile.actions.rebind(Act.AIM, TouchAxis.PINCH, scaled(TouchAxis.PAN, 2))
    profile.action_settings[Act.AIM] = ActionSettings(mouse_sensitivity=0.25)
    profile.save(tmp_path / "p.toml")
    assert "touch:pan (scale 2)" in profile.path.read_text()
    rig.install(ActionMap())
    rig.bindings.apply(UserProfile.load(profile.path, profile.defaults()))
    rig.touch((0, 0), (0.5, 0))
    rig.touch((0.5, 0), (1, 0))
    assert rig.tick().vector(Act.AIM) == (320, 0)


def test_touch_is_recorded_and_encoded(tmp_path):
    with Rig() as rig, Recorder(tmp_path / "r") as recorder:
        rig.install(create_default_map())
        create_controls(rig)
        esper.add_processor(recorder)
        expected, codec = [], FrameCodec(Act)
        for fingers in ([ON_STICK], [(0.3, 0.6), ON_JUMP, ELSEWHERE], [], []):
            rig.touch(*fingers)
            expected.append(collect_reads(rig.tick()))
            assert codec.decode(codec.encode(rig.state.frame())) == rig.state.frame()
    with Rig() as rig:
        rig.install(create_default_map())
        esper.add_processor(Replay(tmp_path / "r"))
        assert [collect_reads(rig.tick()) for _ in expected] == expected


def test_on_screen_button_joins_a_lobby_and_untouched_ones_take_no_slot(game, entities):
    esper.add_component(entities[1], Owner(1))
    esper.add_processor(lobby := Lobby())
    game.tap(PadButton.FACE_SOUTH)
    game.touch(ON_JUMP)
    assert not game.tick().player(1).just_pressed(Act.JUMP)
    assert (lobby.joined, game.devices.gamepads()[0].slot) == ([0, 1], 0)
    game.touch(None, ELSEWHERE)
    assert game.tick().player(1).cursor == (750, 125)
    lobby.leave(1)
    assert not game.devices.has_device(1)


def test_controls_menu_takes_the_taps_over_on_screen_controls(game, entities):
    esper.add_processor(menu := ControlsMenu(UserProfile(create_default_map())))
    menu.open()
    MenuView().draw(pygame.Surface((1000, 500)), menu)
    x, y = pygame.Rect(dict(menu.focus.areas)[len(menu.rows) - 1, 0]).center
    game.touch((x / 1000, y / 500))
    game.touch(None)
    game.tick()
    game.touch(None, ON_JUMP)
    assert (menu.is_open, game.tick().is_held(Act.JUMP)) == (False, True)


@pytest.mark.parametrize("size", [(1000, 500), (40, 20)])
def test_overlay_draws_only_while_touch_is_active(game, entities, size):
    def get_drawn_bounds(overlay):
        overlay.draw(surface := pygame.Surface(size, pygame.SRCALPHA))
        return surface.get_bounding_rect()

    assert (
        bool(get_drawn_bounds(TouchOverlay())),
        bool(get_drawn_bounds(TouchOverlay(always=True))),
    ) == (False, True)
    game.touch((0.1, 0.55))
    game.tick()
    assert get_drawn_bounds(TouchOverlay()).top <= 0.45 * size[1]
    game.tap(Key.Q)
    game.tick()
    assert not get_drawn_bounds(TouchOverlay())


@pytest.mark.parametrize(
    "area", [(0, 0, 200, 100), (0.5, 0.5, 0.6, 0.1), (0, 0, 0, 1), (0, 0), None]
)
def test_wrong_area_names_the_unit(area):
    with pytest.raises(ValueError, match="in fractions of the picture"):
        OnScreenButton(PadButton.START, area)


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_toggle_ends_with_its_button_or_the_focus(game, entities, interruption):
    profile = UserProfile(create_default_map())
    profile.action_settings[Act.JUMP] = ActionSettings(hold_mode=HoldMode.TOGGLE)
    game.bindings.apply(profile)
    game.touch(ON_JUMP)
    game.touch()
    assert game.tick().is_held(Act.JUMP)
    INTERRUPTIONS[interruption](game, entities)
    assert game.tick().is_held(Act.JUMP) == (interruption in ("resize", "viewport"))


@pytest.mark.parametrize("steps", [[[ON_FIRE], [ON_JUMP]], [[ON_JUMP, ON_FIRE], [ON_JUMP]]])
def test_direction_button_outlasts_its_opposite(rig, steps):
    rig.install(ActionMap({Act.MOVE: [PadStick.LEFT]}))
    esper.create_entity(OnScreenButton(PadButton.LEFT_STICK_LEFT, FIRE_BUTTON.area))
    esper.create_entity(OnScreenButton(PadButton.LEFT_STICK_RIGHT, JUMP_BUTTON.area))
    assert [rig.touch(*fingers) or rig.tick().axis(Act.MOVE) for fingers in steps] == [-1, 1]


def test_one_sliding_finger_makes_no_chord(game, entities):
    both = chord(PadButton.TRIGGER_R, PadButton.FACE_SOUTH)
    game.bindings.push(Context("special", ActionMap({Act.CHARGE: [both]})))
    game.touch(ON_FIRE)
    game.touch(ON_JUMP)
    assert game.tick().held_actions == {Act.JUMP}


def test_control_for_any_slot_presses_once(game):
    (log := EventLog()).create_entity(Act.JUMP, Owner(ANY))
    esper.create_entity(JUMP_BUTTON, Owner(ANY))
    game.touch(ON_JUMP)
    game.tick()
    assert log.take_phases() == ["press"]


def test_touch_that_does_not_join_leaves_the_slot_free(game, entities):
    esper.add_processor(lobby := Lobby())
    game.touch(ON_STICK)
    game.tap(Key.RETURN)
    game.tick()
    assert (lobby.joined, game.devices.keyboard_slots) == ([0], (0,))


def test_stray_finger_of_a_touch_player_is_not_another_players_mouse(game):
    create_controls(game, slot=1)
    game.touch(ON_STICK, ELSEWHERE)
    assert (game.tick().held_actions, game.state.cursor_on_screen) == (set(), False)


def test_controls_keep_the_games_rows_after_a_rebind(game, entities):
    profile = UserProfile(create_default_map())
    profile.actions.rebind(Act.JUMP, PadButton.FACE_SOUTH, PadButton.TRIGGER_R)
    game.bindings.apply(profile)
    game.touch(ON_JUMP)
    assert (game.tick().is_held(Act.JUMP), prompt(Act.JUMP).label) == (True, "A")


def test_controls_keep_the_games_rows_and_the_players_settings(game, entities):
    profile = UserProfile(create_default_map())
    profile.actions.rebind(Act.JUMP, PadButton.FACE_SOUTH, PadButton.FACE_NORTH)
    profile.actions.rebind(Act.PAUSE, PadButton.START, PadButton.FACE_SOUTH)
    profile.action_settings[Act.JUMP] = ActionSettings(hold_mode=HoldMode.TOGGLE)
    game.bindings.apply(profile)
    game.touch(ON_JUMP)
    game.touch()
    assert (game.tick().held_actions, prompt(Act.JUMP).label) == ({Act.JUMP}, "A")


def test_control_that_a_modal_context_leaves_idle_is_absent(window, game, entities):
    game.bindings.push(Context("pause", ActionMap({Menu.OK: [MouseButton.LEFT]}), modal=True))
    game.touch(ON_STICK)
    assert game.tick().just_pressed(Menu.OK)
    TouchOverlay(always=True).draw(surface := pygame.Surface((1000, 500), pygame.SRCALPHA))
    assert not surface.get_bounding_rect()


def test_finger_points_beside_a_resting_palm(game, entities):
    palm = (0.05, 0.05)
    game.touch(palm)
    game.tick(40)
    for _ in range(2):
        game.touch(palm, ELSEWHERE)
        assert (game.tick().just_pressed(Act.FIRE), game.state.cursor) == (True, (750, 125))
        game.touch(palm)
        assert get_edges(game.tick(), Act.FIRE) == RELEASED


@pytest.mark.parametrize("positions", [[(0.9, 0.801), (0.9, 0.799)], [(0.801, 0.9), (0.799, 0.9)]])
def test_jitter_at_a_border_makes_one_press(game, entities, positions):
    for position in positions * 6:
        game.touch(position)
    assert (game.tick().presses(Act.JUMP), game.state.presses(Act.FIRE)) == (1, 0)


def draw_button(size, **options):
    button = OnScreenButton(PadButton.FACE_SOUTH, (0.84, 0.72, 0.12, 0.21), **options)
    entity = esper.create_entity(button)
    TouchOverlay(always=True).draw(surface := pygame.Surface(size, pygame.SRCALPHA))
    esper.delete_entity(entity, immediate=True)
    return surface.subsurface(surface.get_bounding_rect())


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
def test_round_button_stays_round(window, game, size):
    width, height = draw_button(size).size
    assert width == pytest.approx(height, abs=2)


def test_label_is_translated(window, game):
    game.platform.translate = lambda text: {"Jump": "Hop"}.get(text, text)
    glyph, translated, literal = (
        pygame.image.tobytes(draw_button((1280, 720), label=label), "RGBA")
        for label in (None, "Jump", "Hop")
    )
    assert glyph != translated == literal


def test_moving_finger_takes_the_pointer_back_from_a_palm(game, entities):
    game.touch(ELSEWHERE)
    game.tick(40)
    game.touch(ELSEWHERE, (0.05, 0.05))
    game.tick(40)
    game.touch((0.6, 0.25), (0.05, 0.05))
    assert (game.tick().cursor, game.state.is_held(Act.FIRE)) == ((600, 125), False)


def test_palm_does_not_keep_the_stick(game, entities):
    game.touch(palm := (0.02, 0.98))
    game.tick(40)
    game.touch(palm, ON_STICK)
    game.touch(palm, (0.4, 0.7))
    assert game.tick().vector(Act.MOVE) == pytest.approx((1, 0))


def test_stick_leaves_a_modal_menus_buttons_to_the_finger(game, entities):
    menu_map = presets.create_menu_map(Menu.DRIVE, Menu.OK, Menu.BACK, click=Act.SAVE)
    game.bindings.push(Context("pause", menu_map, modal=True))
    esper.add_processor(InteractionProcessor(Menu.DRIVE, Menu.OK, Act.SAVE))
    esper.create_entity(Interactable((100, 300, 200, 100), log := EventLog()))
    game.tick()
    game.touch(ON_STICK)
    game.touch()
    game.tick()
    assert len(log) == 1


def test_prompt_names_a_controls_label(game):
    esper.create_entity(OnScreenButton(PadButton.FACE_SOUTH, (0, 0, 1, 1), label="Hop"))
    game.touch(ON_JUMP)
    game.tick()
    assert prompt(Act.JUMP).label == "Hop"
