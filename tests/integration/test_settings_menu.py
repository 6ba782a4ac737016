"""The controls menu's settings, dead zones, calibration and themes."""

import esper
import pygame
import pytest

from ecs_input import (
    ActionMap,
    ActionSettings,
    AnalogResponse,
    ControllerType,
    ControlsMenu,
    Hold,
    HoldMode,
    Key,
    MotorLevels,
    MouseButton,
    PadAxis,
    PadButton,
    PadStick,
    Stick,
    UserProfile,
    Wheel,
)
from ecs_input.controls.control_info import CONTROL_KINDS
from ecs_input.controls.source import Source
from ecs_input.prompts.labels import create_source_prompt
from ecs_input.ui import Glyphs, MenuView, Theme
from ecs_input.ui.text import TextStyle, render_text
from tests.support.helpers import Act, create_default_map
from tests.support.menu_driver import PAD, MenuDriver, open_menu
from tests.support.sample_menu import (
    ACTIONS,
    LIGHT_THEME,
    OPTIONS,
    Hero,
    iterate_screens,
    open_sample_menu,
    roll_stick,
    tap_keys,
)


@pytest.fixture
def player(rig, tmp_path):
    """The sample menu on its settings page."""
    menu = open_sample_menu(rig, tmp_path / "p.toml")
    tap_keys(rig, Key.TAB, Key.TAB)
    return MenuDriver(rig, menu, tmp_path / "p.toml")


def load_saved_profile(player):
    return UserProfile.load(player.path, ACTIONS, options=OPTIONS)


def list_titles(menu):
    return [row.title or row.cells[0].text for row in menu.rows[1:-1]]


def test_page_offers_what_the_map_and_the_game_imply(player):
    assert list_titles(player.menu) == [
        *(
            "Look: mouse sensitivity",
            "Look: stick sensitivity",
            "Look: invert mouse horizontal",
            "Look: invert mouse vertical",
            "Look: invert stick horizontal",
            "Look: invert stick vertical",
        ),
        *("Sprint: hold mode", "Fire: hold mode", "Rumble strength", "Test rumble", "Button icons"),
        *("Field of view", "Subtitles", "Aim assist"),
    ]


def test_page_is_absent_if_it_would_be_empty(rig):
    menu = open_menu(rig, ActionMap({Act.JUMP: [Key.SPACE]})).menu
    assert [cell.text for cell in menu.rows[0].cells] == ["Game", "Dead zones"]


def test_game_can_add_inversion_and_remove_rumble(rig):
    player = open_menu(rig, create_default_map(), invertible=[Act.AIM], rumble=False)
    player.tap(Key.TAB)
    assert list_titles(player.menu) == [
        "Aim: invert stick horizontal",
        "Aim: invert stick vertical",
        "Button icons",
    ]


def test_hold_mode_of_a_gesture_is_refused_with_its_source(rig):
    rig.install(create_default_map(), gestures={Act.CHARGE: Hold(Act.FIRE, 1)})
    esper.add_processor(
        menu := ControlsMenu(UserProfile(create_default_map()), hold_modes=[Act.CHARGE])
    )
    with pytest.raises(ValueError, match=r"name its source action, Act\.FIRE"):
        menu.open()


@pytest.mark.parametrize("device", ["keys", "pad", "mouse"])
def test_each_device_alone_changes_settings_which_are_saved_and_applied(player, device):
    player.device = {"keys": player.device, "pad": PAD, "mouse": None}[device]
    player.select_cell("Look: mouse sensitivity")
    if player.device:
        player.tap(player.device[3])
    for title in (
        "Look: invert mouse vertical",
        "Sprint: hold mode",
        "Subtitles",
        "Aim assist",
        "Done",
    ):
        player.select_cell(title)
    profile = load_saved_profile(player)
    sensitivity = 1.1 if player.device else 1.3
    assert dict(profile.action_settings) == {
        Hero.LOOK: ActionSettings(mouse_sensitivity=sensitivity, mouse_invert_y=True),
        Hero.SPRINT: ActionSettings(hold_mode=HoldMode.TOGGLE),
    }
    assert profile.options == {"field_of_view": 90, "subtitles": False, "aim_assist": "strong"}
    player.game.devices.mouse_motion((0, 0), (0, 10))
    assert player.game.tick().vector(Hero.LOOK) == pytest.approx((0, -sensitivity))


def test_click_on_the_left_arrow_selects_the_previous_choice(player):
    player.tap()
    area = pygame.Rect(dict(player.menu.focus.areas)[7, 0])
    player.game.devices.mouse_motion((area.left + 5, area.centery), (1, 1))
    player.tap(MouseButton.LEFT)
    assert player.menu.focus.cell.text == "Auto-repeat"


def test_slider_steps_from_a_typed_value_and_clear_removes_the_line(player):
    player.menu.profile.options["field_of_view"] = 93
    player.menu.close()
    player.menu.open()
    tap_keys(player.game, Key.TAB, Key.TAB)
    player.select_cell("Field of view")
    tap_keys(player.game, Key.RIGHT)
    assert repr(load_saved_profile(player).options["field_of_view"]) == "95"
    tap_keys(player.game, *[Key.RIGHT] * 9)
    assert player.menu.focus.cell.text == "120"
    player.tap(Key.DELETE)
    assert "field_of_view" not in player.path.read_text()


def test_test_pulse_reaches_an_unattended_pad_at_the_new_strength(player):
    player.select_cell("Test rumble")
    assert player.menu.message == "Connect a pad to test this."
    pad = player.game.connect()
    player.select_cell("Rumble strength")
    player.tap(Key.LEFT)
    player.game.tick(20)
    assert player.game.rumbles[pad] == [MotorLevels(242, 242), MotorLevels()]


def test_button_icons_change_the_pad_columns(player):
    player.select_cell("Button icons")
    player.tap(Key.RIGHT)
    player.select_cell("Game")
    jump_row = next(row for row in player.menu.rows if row.title == "Jump")
    assert (jump_row.cells[2].text, load_saved_profile(player).glyph_family) == (
        "✕",
        ControllerType.PLAYSTATION,
    )


def test_calibration_removes_drift_and_restores_full_reach(player):
    rig, menu = player.game, player.menu
    player.tap(Key.TAB)
    player.select_cell("Calibrate")
    assert (menu.dialog, menu.message) == (None, "Connect a pad to calibrate it.")
    rig.connect()
    player.select_cell("Calibrate")
    roll_stick(rig, PadStick.LEFT, 0.85)
    roll_stick(rig, PadStick.RIGHT, 0.8, turn_fraction=0.5)
    rig.move(PadAxis.TRIGGER_L, 0.9)
    player.select_cell("Next")
    rig.tick(200)
    assert menu.dialog.text == "Let go of the sticks and triggers."
    for control, rest in (
        (PadStick.LEFT, (0.2, 0)),
        (PadStick.RIGHT, (0, 0)),
        (PadAxis.TRIGGER_L, 0),
    ):
        rig.move(control, rest)
    rig.tick(130)
    assert "Left stick: drift 20%, reach 85%\nRight stick: drift 0%, reach not" in menu.dialog.text
    player.select_cell("Apply")
    response = load_saved_profile(player).response
    assert (response.right_stick.dead_zone.outer_limit, response.left_trigger.outer_limit) == (
        1,
        0.87,
    )
    rig.move(PadStick.LEFT, (0.22, 0.05))
    assert rig.tick().stick(Stick.LEFT) == (0, 0)
    rig.move(PadStick.LEFT, (0, 0.85))
    assert rig.tick().stick(Stick.LEFT) == (0, 1)


@pytest.mark.parametrize("how", ["back", "unplug"])
def test_abandoned_calibration_changes_nothing(player, how):
    pad = player.game.connect()
    player.tap(Key.TAB)
    player.select_cell("Calibrate")
    roll_stick(player.game, PadStick.LEFT, 0.85)
    player.tap(PadButton.FACE_EAST) if how == "back" else player.game.devices.disconnect(pad)
    player.tap()
    assert (player.menu.is_open, player.menu.dialog, player.menu.calibration) == (True, None, None)
    assert player.game.bindings.response() == AnalogResponse()


def test_outer_limit_has_a_slider_and_a_reset(player):
    player.tap(Key.TAB)
    player.select_cell("Right stick: outer limit")
    player.tap(Key.LEFT)
    assert load_saved_profile(player).response.right_stick.dead_zone.outer_limit == 0.99
    player.tap(Key.DELETE)
    assert player.path.read_text().strip() == "version = 1"


@pytest.mark.parametrize("size", [(1, 1), (100, 40), (180, 320), (320, 180), (2560, 720)])
@pytest.mark.parametrize(
    "options",
    [
        {"text_scale": 2, "spacing": 2, "corner_radius": 3, "background": (0, 0, 0, 128)},
        {"text_scale": 0.5, "spacing": 0, "corner_radius": 0, "pixel_art": False},
        {"font": lambda size: pygame.Font(None, size), "pixel_font_size": 16},
    ],
)
def test_extreme_themes_and_sizes_keep_the_focus_reachable(rig, size, options):
    menu, view = open_sample_menu(rig), MenuView(theme=Theme(**options))
    for _ in iterate_screens(rig, menu):
        view.draw(pygame.Surface(size), menu)
        assert menu.capture or menu.focus.place in dict(menu.focus.areas)


def test_small_picture_is_pixelated_and_has_only_the_themes_colors_behind_it(rig):
    menu, surface = open_sample_menu(rig), pygame.Surface((320, 180))
    MenuView(theme=LIGHT_THEME).draw(surface, menu)
    colors = {tuple(surface.get_at((x, y))) for x in range(320) for y in range(180)}
    assert len(colors) < 25
    assert {LIGHT_THEME.background, LIGHT_THEME.text, LIGHT_THEME.key, LIGHT_THEME.accent} <= colors


@pytest.mark.parametrize("height", [1, 11, 24, 64])
@pytest.mark.parametrize("is_pixel_art", [False, True])
def test_every_control_has_a_glyph_of_the_requested_height(height, is_pixel_art):
    glyphs = Glyphs(theme=Theme(pixel_art=is_pixel_art))
    for control in (member for enum in CONTROL_KINDS for member in enum):
        image = glyphs.render(create_source_prompt(Source(control), ControllerType.XBOX), height)
        assert (image.height, image.get_bounding_rect().width > 0) == (height, True), control


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"accent": "blurple"}, "colour of a Theme must be"),
        ({"font": "missing.ttf"}, "is not a file"),
        ({"font": 12}, "a file's path, or a function"),
        ({"font": print, "pixel_art": True}, "needs pixel_font_size"),
        ({"text_scale": 9}, "Theme.text_scale must be"),
    ],
)
def test_wrong_theme_names_the_field(options, message):
    with pytest.raises((OSError, TypeError, ValueError), match=message):
        Theme(**options)


@pytest.mark.parametrize("how", ["wheel", "list", "bar"])
def test_pointer_scrolls_to_the_last_row_wherever_it_hovers(player, how):
    player.screen, move_pointer = pygame.Surface((320, 180)), player.game.devices.mouse_motion
    player.tap()
    (x, y, _, _), _ = player.menu.focus.scroll_bar
    x, y, step = {"wheel": (250, 50, 0), "list": (50, 140, -20), "bar": (x + 3, y + 5, 20)}[how]
    move_pointer((x, y), (1, 1))
    player.game.press(*() if how == "wheel" else [MouseButton.LEFT])
    for count in range(6):
        move_pointer((x + count % 2, y + count * step), (1, 1))
        player.tap(*[Wheel.DOWN] if how == "wheel" else ())
    assert (len(player.menu.rows) - 2, 0) in dict(player.menu.focus.areas)
    assert not player.path.exists()


def test_scrolling_during_a_drag_changes_no_other_slider(player):
    player.tap()
    player.game.devices.mouse_motion(pygame.Rect(dict(player.menu.focus.areas)[1, 0]).center)
    player.game.press(MouseButton.LEFT)
    for buttons in ((), (Wheel.DOWN,), (Wheel.DOWN,)):
        player.tap(*buttons)
    assert load_saved_profile(player).rumble_strength == 1


def test_profile_cannot_unbind_the_menus_own_controls(rig, tmp_path):
    (path := tmp_path / "p.toml").write_text('[contexts."controls menu"]\nBACK = []')
    menu = open_sample_menu(rig, path)
    tap_keys(rig, Key.ESCAPE)
    assert not menu.is_open


def test_accented_capital_keeps_the_baseline():
    images = [render_text(text, TextStyle(100), (255, 255, 255)) for text in ("Un", "Ün")]
    plain, accented = (each.get_bounding_rect(128).bottom - each.height / 2 for each in images)
    assert plain == pytest.approx(accented, abs=0.5)
