"""What the controls menu shows, refuses and resets, in a game with contexts and options."""

import esper
import pytest

from ecs_input import (
    ActionMap,
    ActionSettings,
    Context,
    ControllerType,
    ControlsMenu,
    Key,
    MouseAxis,
    PadButton,
    PadGyro,
    PadStick,
    SliderOption,
    ToggleOption,
    UserProfile,
    Wheel,
    chord,
    presets,
    scaled,
    with_rate,
)
from tests.support.helpers import Act, Menu, create_default_map
from tests.support.menu_driver import MenuDriver

VEHICLE = Context("vehicle", ActionMap({Menu.OK: [Key.H], Menu.DRIVE: [Key.W]}))
SHOP = Context("shop", ActionMap({Menu.BACK: [Key.B]}), modal=True)
LOOK_MAP = ActionMap(
    {Act.AIM: [scaled(MouseAxis.MOTION, 0.1), with_rate(PadStick.RIGHT, 60), PadGyro.AIM]}
)


def open_profile_menu(rig, actions=None, **profile_options):
    rig.install(actions := actions or create_default_map())
    rig.connect(ControllerType.PLAYSTATION)
    esper.add_processor(menu := ControlsMenu(UserProfile(actions, **profile_options)))
    menu.open()
    return MenuDriver(rig, menu, None)


def bind_cell(driver, title, button, column=0):
    driver.select_cell(title, column)
    driver.tap(button)


def list_cells(driver, title):
    return [cell for row in driver.menu.rows if row.title == title for cell in row.cells[:4]]


def list_button_texts(driver):
    return [cell.text for cell in driver.menu.dialog.buttons]


def test_pause_cannot_take_a_key_that_a_live_context_hides(rig):
    driver = open_profile_menu(rig, contexts=[VEHICLE, SHOP])
    bind_cell(driver, "Pause", Key.H)
    assert ("Ok" in driver.menu.dialog.text, list_button_texts(driver)) == (True, ["Cancel"])
    driver.select_cell("Cancel")
    bind_cell(driver, "Pause", Key.B)  # a modal context hides Pause whatever its key
    assert (driver.menu.dialog, list_cells(driver, "Pause")[0].text) == (None, "B")


def test_conflict_is_marked_on_both_pages_while_it_lasts(rig):
    driver = open_profile_menu(rig, contexts=[VEHICLE])
    assert not any(cell.conflict for row in driver.menu.rows for cell in row.cells)
    bind_cell(driver, "Jump", Key.H)
    driver.select_cell("Use anyway")
    assert "Ok" in list_cells(driver, "Jump")[0].conflict
    driver.tap(Key.TAB)
    assert "Jump" in list_cells(driver, "Ok")[0].conflict
    bind_cell(driver, "Ok", Key.G)
    assert not list_cells(driver, "Ok")[0].conflict


def test_every_binding_has_a_cell(rig):
    driver = open_profile_menu(rig, presets.create_menu_map(Act.MOVE, Menu.OK, Menu.BACK))
    assert {"Enter", "Space"} < {cell.text for cell in list_cells(driver, "Ok")}


def test_pause_can_go_back_to_escape(rig):
    driver = open_profile_menu(rig)
    for key in (Key.P, Key.ESCAPE):
        bind_cell(driver, "Pause", key)
        assert rig.bindings.actions().sources(Act.PAUSE)[0].control is key
    bind_cell(driver, "Jump", Key.ESCAPE)
    assert (driver.menu.dialog, list_cells(driver, "Jump")[0].text) == (None, "Space")


def test_pad_player_starts_on_a_pad_cell(rig):
    rig.install(actions := create_default_map())
    rig.tap(PadButton.START)
    rig.tick()
    esper.add_processor(menu := ControlsMenu(UserProfile(actions)))
    menu.open()
    rig.tick()
    assert menu.focus.cell.text == "A"


@pytest.mark.parametrize(
    ("button", "expected"), [("Reset controls", (Key.SPACE, 0.5)), ("Reset options", (Key.J, 1))]
)
def test_controls_and_options_are_reset_apart(rig, button, expected):
    driver = open_profile_menu(rig, options=[SliderOption("volume", 1.0, 0.0, 1.0, 0.1)])
    (profile := driver.menu.profile).options["volume"] = 0.5
    bind_cell(driver, "Jump", Key.J)
    driver.select_cell("Reset all")
    driver.select_cell(button)
    assert (profile.actions.sources(Act.JUMP)[0].control, profile.options["volume"]) == expected


def test_option_has_its_own_page(rig):
    options = [ToggleOption("music", page="Sound"), ToggleOption("subtitles")]
    driver = open_profile_menu(rig, options=options)
    tabs = [cell.text for cell in driver.menu.rows[0].cells]
    assert tabs == ["Game", "Settings", "Sound", "Dead zones"]
    driver.tap(Key.TAB)
    driver.tap(Key.TAB)
    assert [row.title for row in driver.menu.rows[1:-1]] == ["Music"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"mouse_invert_y": True}, [-1, 1, 1]),
        ({"stick_invert_y": True}, [1, -1, 1]),
        ({"gyro_invert_y": True}, [1, 1, -1]),
        ({"invert_y": True, "gyro_invert_y": True}, [-1, -1, 1]),
    ],
)
def test_each_device_is_inverted_apart(rig, tmp_path, settings, expected):
    rig.install(LOOK_MAP)
    profile = UserProfile.load(path := tmp_path / "controls.toml", LOOK_MAP)
    profile.action_settings[Act.AIM] = ActionSettings(**settings)
    profile.save()
    rig.bindings.apply(UserProfile.load(path, LOOK_MAP))
    rig.devices.mouse_motion((0, 10), (0, 10))
    actual = [rig.tick().vector(Act.AIM).y]
    rig.move(PadStick.RIGHT, (0, 1))
    actual.append(rig.tick().vector(Act.AIM).y)
    rig.move(PadStick.RIGHT, (0, 0))
    rig.move(PadGyro.AIM, (0, 1))
    assert [*actual, rig.tick().vector(Act.AIM).y] == pytest.approx(expected, abs=0.02)


def test_menu_lists_inversion_by_device(rig):
    driver = open_profile_menu(rig, LOOK_MAP)
    driver.tap(Key.TAB)
    assert [row.title for row in driver.menu.rows if row.title.endswith("vertical")] == [
        f"Aim: invert {device} vertical" for device in ("mouse", "stick", "gyro")
    ]


def test_rate_returns_after_the_wheel(rig):
    driver = open_profile_menu(rig, ActionMap({Act.CHARGE: [with_rate(Key.E, 5)]}))
    for button in (Wheel.UP, Key.R):
        bind_cell(driver, "Charge", button)
    assert rig.bindings.actions().sources(Act.CHARGE) == [with_rate(Key.R, 5)]


GATED_MAP = ActionMap(
    {
        Act.AIM: [chord(PadButton.TRIGGER_L, PadGyro.AIM)],
        Act.CHARGE: [PadButton.TRIGGER_L],
        Act.FIRE: [PadButton.TRIGGER_R],
    }
)


@pytest.mark.parametrize("button", [PadButton.SHOULDER_L, PadButton.TRIGGER_R])
def test_button_of_a_gyro_chord_can_be_rebound(rig, button):
    bind_cell(open_profile_menu(rig, GATED_MAP), "Aim", button, column=2)
    assert rig.bindings.actions().sources(Act.AIM) == [chord(button, PadGyro.AIM)]


@pytest.mark.parametrize(
    ("title", "button"), [("Charge", PadButton.TRIGGER_R), ("Fire", PadButton.TRIGGER_L)]
)
def test_gyro_chord_follows_swapped_triggers(rig, title, button):
    bind_cell(driver := open_profile_menu(rig, GATED_MAP), title, button, column=2)
    driver.select_cell("Swap")
    assert rig.bindings.actions().sources(Act.AIM) == [chord(PadButton.TRIGGER_R, PadGyro.AIM)]
    driver.select_cell("Fire", column=4)  # its reset
    assert rig.bindings.actions() == GATED_MAP


def test_neither_a_swap_nor_a_reset_hides_pause(rig):
    driver = open_profile_menu(rig, contexts=[VEHICLE])
    bind_cell(driver, "Pause", Key.P)
    bind_cell(driver, "Move up", Key.P)
    driver.select_cell("Swap")
    assert driver.menu.message.startswith("Pause must keep")
    driver.tap(Key.TAB)
    bind_cell(driver, "Ok", Key.K)
    driver.select_cell("Game")
    bind_cell(driver, "Pause", Key.H)
    driver.tap(Key.TAB)
    driver.select_cell("Ok", column=4)
    assert list_cells(driver, "Ok")[0].text == "K"


def test_shared_pad_default_excuses_no_key(rig):
    car = Context("car", ActionMap({Menu.OK: [Key.H, PadButton.FACE_SOUTH]}))
    bind_cell(driver := open_profile_menu(rig, contexts=[car]), "Jump", Key.H)
    assert list_button_texts(driver) == ["Cancel", "Use anyway"]


def test_rate_returns_after_two_swaps_with_the_wheel(rig):
    actions = ActionMap({Act.CHARGE: [with_rate(Key.E, 5)], Act.DASH: [Wheel.UP]})
    driver = open_profile_menu(rig, actions)
    for button in (Key.E, Wheel.UP):
        bind_cell(driver, "Dash", button)
        driver.select_cell("Swap")
    assert rig.bindings.actions() == actions
