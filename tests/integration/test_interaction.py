"""Focus, clicks and drags on ``Interactable`` entities."""

import copy
import random
from math import nan

import esper
import pygame
import pytest

import ecs_input
from ecs_input import (
    ANY,
    Context,
    InputSample,
    Interactable,
    InteractionProcessor,
    Key,
    MouseButton,
    Owner,
    PadButton,
    PadStick,
    Recorder,
    Replay,
    Vec2,
    Viewport,
    VirtualCursor,
    presets,
    resource,
)
from ecs_input.controls.area import Area
from ecs_input.interaction.navigation import Layout
from tests.support.helpers import enter_new_world

NAVIGATE, CONFIRM, BACK, CLICK, POINT = range(5)
LEFT = MouseButton.LEFT
STEPS = (Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1))


class Screen:
    """A processor, and a log of (callback's name, entity, event) for the entities that it adds."""

    def __init__(self, rig, **options):
        self.rig, self.log = rig, []
        esper.add_processor(ui := InteractionProcessor(NAVIGATE, CONFIRM, CLICK, **options))
        self.ui = ui

    def add_entity(self, area, *names, components=(), **options):
        callbacks = {
            f"on_{name}": lambda entity, event, name=name: self.log.append((name, entity, event))
            for name in ("activate", *names)
        }
        return esper.create_entity(Interactable(area, **callbacks | options), *components)

    def add_list(self, count=3):
        return [self.add_entity((100, 50 * row, 200, 40)) for row in range(count)]

    def point_at(self, x, y):
        self.rig.devices.mouse_motion((x, y), (1, 0))

    def take_calls(self):
        self.rig.tick()
        calls, self.events, self.log = [c[:2] for c in self.log], [c[2] for c in self.log], []
        return calls

    def tap_keys(self, *keys):
        """Return the focus after each key."""
        return [
            self.rig.tap(key) or (self.rig.tick() and self.ui.get_focused_entity()) for key in keys
        ]


def create_actions():
    actions = presets.create_menu_map(NAVIGATE, CONFIRM, BACK, click=CLICK)
    actions.bind(POINT, PadStick.RIGHT)
    actions.bind(CLICK, PadButton.FACE_WEST)
    return actions


@pytest.fixture
def screen(rig):
    rig.install(create_actions())
    rig.devices.resize(1000, 1000)
    return Screen(rig)


def test_list_has_a_focus_at_once_and_wraps(screen):
    first, second, third = screen.add_list()
    assert screen.ui.get_focused_entity() == first
    keys = (Key.DOWN, Key.RIGHT, Key.DOWN, Key.DOWN, Key.UP)
    assert screen.tap_keys(*keys) == [second, second, third, first, third]


def test_centred_list_starts_at_its_top_and_has_no_sideways_steps(rig):
    rig.install(create_actions())
    screen = Screen(rig, wraps=False)
    top, wide = screen.add_entity((280, 100, 80, 40)), screen.add_entity((100, 150, 440, 40))
    assert screen.tap_keys(Key.UP, Key.LEFT, Key.DOWN, Key.RIGHT, Key.DOWN) == [
        top,
        top,
        wide,
        wide,
        wide,
    ]


def test_aligned_entity_comes_before_a_nearer_one(screen):
    areas = [(0, 0, 50, 50), (100, 60, 50, 50), (0, 300, 50, 50)]
    first, near, aligned = map(screen.add_entity, areas)
    assert screen.tap_keys(Key.DOWN, Key.UP, Key.RIGHT) == [aligned, first, near]


def test_steps_and_a_confirm_within_one_tick_keep_their_order(screen, rig):
    _, second, third = screen.add_list()
    for key in (Key.DOWN, Key.RETURN, Key.DOWN):
        rig.tap(key)
    assert (screen.take_calls(), screen.ui.get_focused_entity()) == ([("activate", second)], third)


def test_held_stick_repeats_and_its_rebound_makes_no_step(screen, rig):
    entities = screen.add_list(8)
    rig.connect()
    for y in [1] * 31 + [-0.6, 0]:
        rig.move(PadStick.LEFT, (0, y))
        rig.tick()
    assert screen.ui.get_focused_entity() == entities[3]


def test_slider_takes_sideways_steps(screen):
    slider = screen.add_entity((0, 0, 200, 40), "adjust")
    screen.add_entity((300, 0, 50, 40))
    assert screen.tap_keys(Key.RIGHT, Key.LEFT) == [slider, slider]
    assert [event.step for _, _, event in screen.log] == [1, -1]


@pytest.mark.parametrize("seed", range(60))
def test_every_entity_of_a_random_layout_is_reachable(seed):
    generator = random.Random(seed)
    spacing, sizes = generator.choice([1, 10, 50]), generator.choice([[40], [0, 10, 40, 200]])
    areas = {
        key: Area(
            *(generator.randrange(400 // spacing) * spacing for _ in "xy"),
            *generator.choices(sizes, k=2),
        )
        for key in range(generator.randint(2, 20))
    }
    sliders = {key for key in areas if generator.random() < 0.1}
    layout = Layout(areas, sliders, wraps=seed % 2)
    edges = {k: {layout.find_neighbor(k, s) for s in STEPS[2 * (k in sliders) :]} for k in areas}
    for start in areas:
        reached = {start}
        for _ in areas:
            reached = reached.union(*map(edges.get, reached))
        assert reached == areas.keys()


@pytest.mark.parametrize("size", [(1, 5), (4, 4), (5, 2)])
def test_grid_with_no_gaps_moves_by_one_cell(size):
    areas = {(x, y): Area(10 * x, 10 * y, 10, 10) for x in range(size[0]) for y in range(size[1])}
    for x, y in areas:
        for step in STEPS:
            expected = (x + step.x) % size[0], (y + step.y) % size[1]
            assert Layout(areas, wraps=True).find_neighbor((x, y), step) == expected


def test_press_does_not_activate_what_it_creates(screen, rig):
    from_listener = []
    listener = lambda *_: from_listener.append(screen.add_entity((0, 0, 9, 9)))  # noqa: E731
    esper.create_entity(ecs_input.ActionListener[CONFIRM](listener))
    rig.press(Key.RETURN)
    assert screen.take_calls() == screen.take_calls() == []
    rig.release(Key.RETURN)
    rig.tap(Key.RETURN)
    assert screen.take_calls() == [("activate", from_listener[0])]


def test_resting_or_bumped_cursor_takes_no_focus_back(screen):
    _, second, third = screen.add_list()
    screen.point_at(150, 60)
    assert screen.tap_keys(Key.F1, Key.DOWN, Key.F1) == [second, third, third]
    screen.point_at(151, 60)
    assert (screen.tap_keys(Key.F1), screen.ui.get_hovered_entity()) == ([third], second)
    screen.point_at(170, 60)
    assert screen.tap_keys(Key.F1) == [second]


def test_highest_layer_wins_and_then_the_newest(screen):
    box = pygame.Rect(0, 0, 50, 50)
    high, _, new = (screen.add_entity(box.copy(), layer=layer) for layer in (1, 0, 0))
    screen.point_at(10, 10)
    screen.rig.tick()
    assert screen.ui.get_hovered_entity() == high
    esper.component_for_entity(high, Interactable).area.x = 100
    screen.rig.tick()
    assert screen.ui.get_hovered_entity() == new


def test_click_needs_its_press_and_release_on_one_entity(screen, rig):
    first, second, _ = screen.add_list()
    for press_y, release_y, expected in [
        (10, 30, [first]),
        (10, 60, []),
        (45, 60, []),
        (60, 60, [second]),
    ]:
        screen.point_at(150, press_y)
        rig.press(LEFT)
        screen.point_at(150, release_y)
        rig.release(LEFT)
        screen.point_at(900, 900)
        assert screen.take_calls() == [("activate", entity) for entity in expected]
    screen.point_at(150, 10)
    rig.press(LEFT)
    assert (screen.take_calls(), screen.ui.get_pressed_entity()) == ([], first)
    rig.devices.focus(False)
    assert (screen.take_calls(), screen.ui.get_pressed_entity()) == ([], None)


def test_bars_around_the_picture_are_no_entity(screen, rig):
    rig.platform.viewport = Viewport(500, 100)
    screen.add_entity((0, 0, 500, 100))
    screen.point_at(500, 10)
    rig.tap(LEFT)
    assert (screen.take_calls(), screen.ui.get_hovered_entity()) == ([], None)


@pytest.fixture
def card(screen):
    """An entity that the mouse is down on."""
    entity = screen.add_entity(pygame.Rect(0, 0, 50, 50), "drag", "drop")
    screen.point_at(10, 10)
    screen.rig.press(LEFT)
    screen.take_calls()
    return entity


def test_drag_starts_past_5_pixels_and_drops_on_what_is_beneath(screen, rig, card):
    pile = screen.add_entity((100, 0, 50, 50), layer=-1, is_focusable=False)
    screen.point_at(15, 10)
    assert screen.take_calls() == []
    for x in (16, 120):
        screen.point_at(x, 10)
        esper.component_for_entity(card, Interactable).area.centerx = x
        assert (screen.take_calls(), screen.events[0].offset) == ([("drag", card)], (x - 10, 0))
    assert screen.take_calls() == []
    rig.release(LEFT)
    assert screen.take_calls() == [("drop", card)]
    assert (screen.events[0].drop_entity, screen.events[0].cancelled) == (pile, False)


@pytest.mark.parametrize("cause", ["focus", "modal", "disabled", "inert", "world", "deleted"])
def test_interrupted_drag_leaves_nothing_pressed(screen, rig, card, cause):
    screen.point_at(30, 10)
    screen.take_calls()
    if cause == "world":
        world = esper.current_world
        enter_new_world(rig.platform, "pause")
        rig.release(LEFT)
        rig.tick()
        esper.switch_world(world)
    {
        "focus": lambda: rig.devices.focus(False),
        "modal": lambda: rig.bindings.push(Context("pause", ecs_input.ActionMap(), modal=True)),
        "disabled": lambda: resource(InputSample).player().disable_action(CLICK),
        "inert": lambda: setattr(screen.ui, "minimum_layer", 1),
        "deleted": lambda: esper.delete_entity(card),
    }.get(cause, bool)()
    assert screen.take_calls() == ([] if cause == "deleted" else [("drop", card)])
    assert all(event.cancelled for event in screen.events)
    rig.release(LEFT)
    assert (screen.take_calls(), screen.ui.get_pressed_entity()) == ([], None)


def test_callback_that_raises_loses_no_other_press(screen, rig, card):
    esper.component_for_entity(card, Interactable).on_drag = lambda *_: 1 / 0
    rig.devices.assign_gamepad(rig.connect(), 1)
    screen.point_at(30, 10)
    rig.tap(PadButton.FACE_SOUTH)
    esper.component_for_entity(card, Interactable).is_focusable = False
    button = screen.add_entity((200, 0, 9, 9))
    with pytest.raises(ZeroDivisionError, match=f"entity {card}"):
        rig.tick()
    rig.release(LEFT)
    assert (screen.take_calls(), screen.ui.get_pressed_entity()) == ([("activate", button)], None)


def test_one_slot_drags_at_a_time_and_owners_limit_reach(screen, rig, card):
    rig.devices.assign_gamepad(rig.connect(), 1)
    esper.create_entity(VirtualCursor(POINT, start=(20, 20)), Owner(1))
    screen.add_entity((0, 0, 50, 50), components=[Owner(2)], layer=1)
    screen.point_at(30, 10)
    screen.take_calls()
    rig.press(PadButton.FACE_WEST)
    rig.move(PadStick.RIGHT, (1, 0))
    rig.tick(2)
    rig.release(PadButton.FACE_WEST)
    assert screen.take_calls() == []
    assert [screen.ui.get_pressed_entity(slot) for slot in (0, 1)] == [card, None]


@pytest.mark.parametrize(("distance", "expected_count"), [(10, 1), (20, 0)])
def test_finger_that_moves_never_activates(screen, rig, distance, expected_count):
    screen.add_entity((0, 0, 500, 500))
    for x in (0.1, 0.1 + distance / 1000, 0.1):
        rig.touch((x, 0.1))
        rig.tick()
    rig.touch(None)
    assert (len(screen.take_calls()), screen.ui.get_hovered_entity()) == (expected_count, None)


def test_camera_maps_the_cursor(screen, rig):
    entity = screen.add_entity((5000, 0, 50, 50), map_cursor=lambda cursor: cursor + Vec2(4900, 0))
    screen.point_at(110, 10)
    rig.tap(LEFT)
    assert (screen.take_calls(), screen.events[0].cursor) == ([("activate", entity)], (5010, 10))


def test_focus_goes_to_the_nearest_entity(screen):
    _, second, third, fourth = screen.add_list(4)
    screen.ui.set_focused_entity(fourth)
    esper.delete_entity(fourth)
    assert screen.tap_keys(Key.F1) == [third]
    esper.component_for_entity(third, Interactable).is_enabled = False
    assert screen.tap_keys(Key.F1) == [second]
    screen.ui.minimum_layer = 1
    assert screen.tap_keys(Key.DOWN, Key.RETURN) == [None, None]


def test_each_slot_can_have_its_own_focus(rig):
    rig.install(create_actions())
    screen = Screen(rig, shares_focus=False)
    first, second, third = screen.add_list()
    esper.add_component(second, Owner(0))
    rig.devices.assign_gamepad(rig.connect(), 1)
    rig.tap(PadButton.DPAD_DOWN)
    rig.tick()
    assert [screen.ui.get_focused_entity(slot) for slot in (0, 1)] == [first, third]
    screen.ui.set_focused_entity(third, ANY)
    assert screen.ui.get_focused_entity(0) == third


def test_callback_can_switch_worlds_and_each_world_keeps_its_focus(screen, rig):
    world, (_, second, _) = esper.current_world, screen.add_list()
    enter_new_world(rig.platform, "options")
    esper.add_processor(screen.ui)
    option = screen.add_entity((0, 0, 9, 9))
    esper.switch_world(world)
    esper.component_for_entity(second, Interactable).on_activate = lambda *_: (
        rig.platform.switch_world("options")
    )
    assert screen.tap_keys(Key.DOWN, Key.RETURN) == [second, option]
    assert screen.take_calls() == []
    esper.switch_world(world)
    assert screen.ui.get_focused_entity() == second


@pytest.mark.parametrize(
    "area", [(0, 0, 9), (0, 0, -1, 9), (nan, 0, 9, 9), "wide", None, pygame.Rect(0, 0, 9, -1)]
)
@pytest.mark.parametrize("is_assigned", [False, True])
def test_invalid_area_raises_with_its_entity(screen, rig, area, is_assigned):
    screen.add_list()
    rig.tick()
    entity = screen.add_entity((0, 0, 1, 1) if is_assigned else area)
    if is_assigned:
        esper.component_for_entity(entity, Interactable).area = area
    with pytest.raises((TypeError, ValueError), match=f"entity {entity} .*four finite") as error:
        rig.tick()
    assert repr(area) in str(error.value)


def test_copy_tests_its_own_rect(screen):
    duplicate = copy.deepcopy(Interactable(pygame.Rect(0, 0, 9, 9)))
    duplicate.area.x = 100
    entity = esper.create_entity(duplicate)
    screen.point_at(101, 1)
    screen.rig.tick()
    assert screen.ui.get_hovered_entity() == entity


@pytest.mark.parametrize("seed", range(5))
def test_replay_repeats_focus_and_drags(screen, rig, tmp_path, seed):
    def play_screen(name, processor, send_input):
        enter_new_world(rig.platform, name)
        screen, history = Screen(rig), []
        for index in range(9):
            screen.add_entity(
                (index % 3 * 60, index // 3 * 60, 50, 50), *("drag", "drop") * (index % 2)
            )
        with processor:
            esper.add_processor(processor)
            for _ in range(200):
                send_input()
                history += screen.take_calls(), screen.events, screen.ui.get_focused_entity()
        return history

    def send_random_input():
        position = generator.randrange(180), generator.randrange(180)
        generator.choice(
            [
                lambda: screen.point_at(*position),
                lambda: rig.touch(generator.choice([None, Vec2(*position) / 1000])),
                lambda: generator.choice([rig.press, rig.release])(
                    generator.choice([LEFT, Key.DOWN, Key.LEFT, Key.RETURN])
                ),
            ]
        )()

    generator, path = random.Random(seed), tmp_path / "menu.rec"
    live = play_screen("live", Recorder(path), send_random_input)
    assert play_screen("replay", Replay(path), send_random_input) == live


def test_shared_keyboard_moves_a_shared_focus_once(screen, rig):
    _, second, _ = screen.add_list()
    rig.devices.assign_keyboard(0, 1)
    screen.tap_keys(Key.DOWN, Key.RETURN)
    assert screen.take_calls() == [("activate", second)]


@pytest.mark.parametrize("cause", ["bump", "resize"])
def test_mouse_that_was_there_before_takes_no_focus(rig, cause):
    rig.install(create_actions()).viewport = Viewport(500, 500)
    rig.devices.resize(1000, 1000)
    rig.devices.mouse_motion((250, 120))
    rig.tick()
    screen = Screen(rig)
    first, _, _ = screen.add_list()
    rig.tick()
    screen.point_at(252, 120) if cause == "bump" else rig.devices.resize(500, 500)
    assert screen.tap_keys(Key.F1) == [first]


@pytest.mark.parametrize("button", [Key.SPACE, PadButton.FACE_SOUTH])
def test_one_button_for_confirm_and_click_activates_what_led_once(screen, rig, button):
    actions = create_actions()
    actions.bind(CLICK, button)
    rig.bindings.set_actions(actions)
    rig.connect()
    _, second, third = screen.add_list()
    screen.point_at(150, 60)
    screen.tap_keys(Key.F1, button, Key.DOWN, button)
    assert screen.take_calls() == [("activate", second), ("activate", third)]


def test_ticks_that_ran_no_processor_lose_no_press(screen, rig):
    _, second, _ = screen.add_list()
    for key in (Key.DOWN, Key.F1, Key.RETURN, Key.F1):
        rig.tap(key)
        rig.platform.run_tick()
    assert screen.take_calls() == [("activate", second)]


def test_press_in_another_world_continues_no_drag(screen, rig, card):
    screen.point_at(30, 10)
    screen.take_calls()
    world = esper.current_world
    enter_new_world(rig.platform, "pause")
    rig.release(LEFT)
    rig.press(LEFT)
    rig.tick()
    esper.switch_world(world)
    assert (screen.take_calls(), screen.events[0].cancelled) == ([("drop", card)], True)


def test_replay_starts_with_a_resting_cursor(screen, rig, tmp_path):
    first, _, _ = screen.add_list()
    for position, processor in [((150, 110), Recorder), ((900, 900), Replay)]:
        screen.point_at(*position)
        rig.tick(2)
        screen.ui.set_focused_entity(None)
        with processor(tmp_path / "r") as observer:
            esper.add_processor(observer)
            rig.tap(Key.RETURN)
            assert screen.take_calls() == [("activate", first)]
