import errno

import esper
import pygame
import pytest

from ecs_input import (
    ActionMap,
    AnalogResponse,
    Context,
    ControlsMenu,
    DeadZone,
    Dir,
    Key,
    Lobby,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    StickResponse,
    UserProfile,
    Viewport,
    add_processors,
    as_component,
    carried,
    curved,
    scaled,
    with_threshold,
)
from tests.support.helpers import UP, Act, Menu, create_default_map, get_edges
from tests.support.menu_driver import KEYS, PAD, MenuDriver, open_menu

CAR = Context("car", ActionMap({Menu.DRIVE: [Key.W]}))


@pytest.fixture
def player(window, game, tmp_path):
    path = tmp_path / "p.toml"
    esper.add_processor(
        menu := ControlsMenu(UserProfile.load(path, create_default_map()), contexts=[CAR])
    )
    menu.open()
    return MenuDriver(game, menu, path)


@pytest.mark.parametrize(
    ("device", "column", "control"),
    [(KEYS, 0, Key.J), (PAD, 2, PadButton.FACE_NORTH), (None, 0, MouseButton.X1)],
)
def test_each_device_alone_rebinds_resets_and_leaves(player, device, column, control):
    player.device = device
    if device is PAD:
        player.game.connect()
    player.select_cell("Jump", column)
    player.tap(control)
    assert player.load_saved_profile(Act.JUMP)[column // 2] == control
    player.select_cell("Jump", 4)
    assert player.load_saved_profile(Act.JUMP) == create_default_map().sources(Act.JUMP)
    player.select_cell("Jump", column + 1)
    player.tap(control)
    player.select_cell("Done")
    assert (player.menu.is_open, player.game.bindings.stack()) == (False, [])
    player.game.tap(control)
    assert player.game.tick().just_pressed(Act.JUMP)


@pytest.mark.parametrize(
    ("answer", "up", "jump"),
    [("Swap", Key.SPACE, Key.W), ("Keep both", Key.SPACE, Key.SPACE), ("Cancel", Key.W, Key.SPACE)],
)
def test_conflict_offers_swap_keep_both_or_cancel(player, answer, up, jump):
    player.select_cell("Move up")
    player.tap(Key.SPACE)
    assert player.menu.dialog.text == "Space is already used for Jump."
    player.select_cell(answer)
    assert player.load_saved_profile(Act.JUMP)[0] == jump
    assert player.load_saved_profile(Act.MOVE)[1] == as_component(up, Dir.UP)


def test_resetting_one_half_of_a_swap_leaves_no_conflict(player):
    player.select_cell("Move up")
    player.tap(Key.S)
    player.select_cell("Swap")
    player.select_cell("Move up", 4)
    assert player.load_saved_profile(Act.MOVE) == create_default_map().sources(Act.MOVE)


def test_sticks_swap_whole_and_refuse_a_button(player):
    player.game.connect()
    player.select_cell("Aim", 2)
    player.tap(PadButton.FACE_NORTH)
    assert player.menu.message == "Aim needs a stick."
    player.select_cell("Aim", 2)
    player.game.move(PadStick.LEFT, (0, 1))
    player.tap()
    player.select_cell("Swap")
    assert (player.load_saved_profile(Act.AIM), player.load_saved_profile(Act.MOVE)[0]) == (
        [PadStick.LEFT],
        PadStick.RIGHT,
    )


def test_player_cannot_lock_themselves_out(player):
    player.select_cell("Pause")
    player.tap(Key.P)
    player.tap(Key.DELETE)
    assert "must keep a control" in player.menu.message
    player.select_cell("Jump", 1)
    player.tap(Key.P)
    assert player.load_saved_profile(Act.PAUSE)[0] == Key.P
    player.tap(Key.LEFT)
    player.tap(Key.DELETE)
    assert player.load_saved_profile(Act.JUMP) == [PadButton.FACE_SOUTH]


def test_contexts_and_dead_zones_have_pages_and_reset_all_undoes_them(player):
    player.tap(Key.TAB)
    player.select_cell("Drive")
    player.tap(Key.I)
    player.tap(Key.TAB)
    player.tap(Key.TAB)
    for _ in range(5):
        player.tap(Key.RIGHT)
    player.game.tick(40)
    load_saved_profile = UserProfile.load(player.path, create_default_map(), contexts=[CAR])
    assert load_saved_profile.contexts["car"].sources(Menu.DRIVE) == [Key.I]
    assert load_saved_profile.response.left_stick.dead_zone.size == 0.2
    assert player.game.bindings.response() == load_saved_profile.response
    player.device = None
    player.select_cell("Right trigger")
    assert player.game.bindings.response().right_trigger.dead_zone == 0.25
    player.select_cell("Reset all")
    player.select_cell("Reset")
    assert "=" not in player.path.read_text().removeprefix("version = 1")


def test_escape_closes_the_menu_without_pausing(player):
    player.game.press(Key.ESCAPE)
    assert [get_edges(player.game.tick(), Act.PAUSE) for _ in range(2)] == [UP, UP]
    assert not player.menu.is_open


def test_no_pad_and_an_unplugged_pad_leave_it_usable(player):
    player.select_cell("Jump", 2)
    assert player.menu.message == "Connect a pad to change this."
    pad = player.game.connect()
    player.select_cell("Jump", 2)
    player.game.devices.disconnect(pad)
    player.tap()
    assert ("unplugged" in player.menu.message, player.menu.dialog) == (True, None)
    player.select_cell("Jump")
    player.game.tick(301)
    player.select_cell("Done")
    assert not player.menu.is_open


def test_read_only_directory_gets_a_message_and_the_change_still_plays(player, monkeypatch):
    def raise_permission_error(*_, **__):  # permissions would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("pathlib.Path.mkdir", raise_permission_error)
    player.select_cell("Jump")
    player.tap(Key.J)
    assert "Read-only file system" in player.menu.message
    player.select_cell("Done")
    player.game.tap(Key.J)
    assert player.game.tick().just_pressed(Act.JUMP)


def test_hundred_actions_with_long_and_non_latin_names(window, game):
    titles = {n: ["Прыжок", "跳ぶ", "W" * 500, "a\0b\n"][n % 4] + str(n) for n in range(100)}
    profile = UserProfile(ActionMap({n: [Key.A] for n in titles}), "名前" * 90)
    esper.add_processor(menu := ControlsMenu(profile, titles=titles))
    menu.open()
    player = MenuDriver(game, menu, None)
    player.device = None
    player.select_cell(titles[99])
    player.tap(Key.B)
    assert game.bindings.actions().sources(99) == [Key.B]
    assert all(player.screen.get_rect().contains(area) for _, area in menu.focus.areas)


def test_second_menu_stays_closed_and_one_that_nothing_runs_is_refused(player):
    second = ControlsMenu(UserProfile(create_default_map()), 1)
    with pytest.raises(RuntimeError, match="add_processor"):
        second.open()
    esper.add_processor(second)
    second.open()
    assert not second.is_open
    player.tap(Key.ESCAPE)
    assert player.game.bindings.stack(1) == []


def test_key_of_another_player_on_the_keyboard_is_confirmed_first(player):
    player.game.bindings.set_actions(ActionMap({Act.DASH: [Key.J]}), 1)
    player.game.devices.assign_keyboard(0, 1)
    player.select_cell("Jump")
    player.tap(Key.J)
    assert player.menu.dialog.text == "J is already used by player 2 for Dash."


def clear_cell(player, title, column):
    player.menu.focus.move_to([row.title for row in player.menu.rows].index(title), column)
    player.tap(Key.DELETE)


@pytest.mark.parametrize(
    ("defaults", "new_key", "expected"),
    [
        ([scaled(Key.Q, -1)], Key.Q, [scaled(Key.Q, -1)]),
        ([scaled(Key.Q, -1), Key.E], Key.Q, [scaled(Key.Q, -1), Key.E]),
        ([scaled(Key.Q, -1), Key.E], Key.Z, [scaled(Key.Z, -1), Key.E]),
        ([Key.E, scaled(Key.Q, -1)], Key.Z, [Key.Z, scaled(Key.Q, -1)]),
        ([carried(Key.Q), Key.E], Key.Z, [carried(Key.Z), Key.E]),
    ],
)
def test_cleared_cell_keeps_the_games_refinements(window, rig, defaults, new_key, expected):
    player = open_menu(rig, ActionMap({Act.AIM: defaults}))
    clear_cell(player, "Aim", 0)
    player.select_cell("Aim", 0)
    player.tap(new_key)
    assert rig.bindings.actions().sources(Act.AIM) == expected


@pytest.mark.parametrize(
    ("source", "column"),
    [
        (scaled(MouseAxis.MOTION, 0.1), 0),
        (scaled(MouseAxis.Y, -0.1), 0),
        (scaled(PadAxis.RIGHT_X, -1), 2),
        (with_threshold(PadButton.TRIGGER_R, 0.9), 2),
    ],
)
def test_cleared_analog_cell_comes_back_the_same(window, rig, source, column):
    player = open_menu(rig, ActionMap({Act.AIM: [source]}))
    rig.connect()
    clear_cell(player, "Aim", column)
    player.select_cell("Aim", column)
    rig.devices.mouse_motion((0, 0), (90, 0))
    rig.move(PadAxis.TRIGGER_R if source.threshold else PadAxis.RIGHT_X, 1)
    player.tap()
    assert rig.bindings.actions().sources(Act.AIM) == [source]


def test_new_cell_takes_a_buttons_sign_but_not_the_mouses_scale(window, rig):
    defaults = ActionMap({Act.AIM: [scaled(MouseAxis.MOTION, 0.1)], Act.MOVE: [scaled(Key.Q, -1)]})
    player = open_menu(rig, defaults)
    rig.connect()
    player.select_cell("Aim", 2)
    rig.move(PadStick.RIGHT, (1, 0))
    player.tap()
    player.select_cell("Move", 2)
    player.tap(PadButton.SHOULDER_L)
    assert [rig.bindings.actions().sources(action)[1] for action in (Act.AIM, Act.MOVE)] == [
        PadStick.RIGHT,
        scaled(PadButton.SHOULDER_L, -1),
    ]


def test_keypad_enter_selects_and_joins(player):
    player.device = (*KEYS[:4], Key.KP_ENTER)
    player.select_cell("Done")
    esper.add_processor(lobby := Lobby())
    player.tap(Key.KP_ENTER)
    assert (player.menu.is_open, lobby.joined) == (False, [0])


def test_captured_pointer_is_freed_while_the_menu_is_open(player):
    platform, player.device = player.game.platform, None
    player.menu.close()
    platform.pointer_captured, platform.cursor_visible = True, False
    player.menu.open()
    assert (platform.pointer_captured, platform.cursor_visible) == (False, True)
    player.select_cell("Done")
    assert (platform.pointer_captured, platform.cursor_visible) == (True, False)


@pytest.mark.parametrize("window_size", [(1280, 720), (950, 530)])
@pytest.mark.parametrize("is_drawn_in_the_viewport", [False, True])
def test_mouse_works_with_a_viewport(player, window_size, is_drawn_in_the_viewport):
    game, viewport = player.game, Viewport(320, 180)
    game.platform.viewport = viewport
    game.devices.resize(*window_size)
    player.screen = pygame.Surface((320, 180) if is_drawn_in_the_viewport else window_size)
    left, top, width, _ = viewport.rect(window_size)
    player.tap()
    for cell, area in player.menu.focus.areas:
        position = pygame.Vector2(pygame.Rect(area).center)
        if is_drawn_in_the_viewport:
            position = position * width / 320 + (left, top)
        game.devices.mouse_motion(position, (1, 1))
        game.tick()
        assert player.menu.focus.place == cell


@pytest.mark.parametrize(("how", "tick_count"), [("removed", 1), ("deleted", 1), ("left", 4)])
@pytest.mark.parametrize("is_capturing", [False, True])
def test_menu_that_is_not_running_does_not_block_input(player, how, tick_count, is_capturing):
    game, platform, world = player.game, player.game.platform, esper.current_world
    if is_capturing:
        player.select_cell("Jump")
    if how == "removed":
        esper.remove_processor(ControlsMenu)
    else:
        esper.switch_world("other")
        add_processors(platform)
    if how == "deleted":
        esper.delete_world(world)
    game.tick(tick_count)
    game.tap(Key.SPACE)
    assert (game.tick().just_pressed(Act.JUMP), player.menu.is_open) == (True, False)


def test_slider_is_saved_at_once_and_keeps_the_games_response(player):
    response = AnalogResponse(StickResponse(DeadZone(0.16), curve=2), StickResponse(DeadZone(0.3)))
    player.menu.close()
    player.game.bindings.set_response(response)
    player.menu.open()
    player.tap(Key.PAGE_UP)
    player.game.press(Key.LEFT)
    player.game.tick()
    assert player.path.read_text().split() == [
        "version",
        "=",
        "1",
        "[response.left_stick]",
        "dead_zone",
        "=",
        "0.15",
    ]
    assert player.game.bindings.response() == AnalogResponse(
        StickResponse(curve=2), response.right_stick
    )


def test_reset_of_a_row_removes_its_line(player):
    player.select_cell("Jump")
    player.tap(Key.J)
    player.select_cell("Jump", 4)
    assert "JUMP" not in player.path.read_text()


def test_trigger_regains_its_refinements_after_a_button(window, rig):
    default = curved(with_threshold(PadButton.TRIGGER_R, 0.9), 2)
    player = open_menu(rig, ActionMap({Act.AIM: [default]}))
    rig.connect()
    for control in (PadButton.FACE_WEST, PadButton.TRIGGER_R):
        player.select_cell("Aim", 2)
        player.tap(control)
        assert rig.bindings.actions().sources(Act.AIM)[0].control is control
    assert rig.bindings.actions().sources(Act.AIM) == [default]


def test_two_essential_actions_cannot_share_a_control(window, rig):
    defaults = ActionMap({Menu.OK: [Key.RETURN], Menu.BACK: [Key.Q]})
    player = open_menu(rig, defaults, essential=[Menu.OK, Menu.BACK])
    player.select_cell("Ok")
    player.tap(Key.Q)
    assert [cell.text for cell in player.menu.dialog.buttons] == ["Swap", "Cancel"]


@pytest.mark.parametrize(
    ("title", "reason"),
    [
        ("Aim", "Aim needs a stick, which no key can replace."),
        ("Move", "Keys for Move go in the rows of its directions."),
    ],
)
def test_cell_that_cannot_be_bound_says_why(player, title, reason):
    player.select_cell(title)
    assert (player.menu.capture, player.menu.message) == (None, reason)
