"""Rates, outer limits, snapping, virtual cursors, and ticks that run apart from esper."""

import esper
import pytest

from ecs_input import (
    ANY,
    ActionListener,
    ActionMap,
    AnalogResponse,
    Context,
    DeadZone,
    Key,
    MouseAxis,
    Owner,
    PadAxis,
    PadButton,
    PadStick,
    Recorder,
    Replay,
    SnapDirections,
    StickResponse,
    TriggerResponse,
    UserProfile,
    Viewport,
    VirtualCursor,
    format_source,
    parse_source,
    presets,
    prompt,
    scaled,
    with_modifier,
    with_rate,
)
from tests.support.helpers import Act, CallbackProcessor, EventLog, Menu


@pytest.mark.parametrize("tick_rate", [30, 240])
def test_rates_and_the_mouse_add_up_to_the_same_at_any_tick_rate(rig, tick_rate):
    sources = [with_rate(PadStick.RIGHT, 180), with_rate(Key.L, 20), scaled(MouseAxis.MOTION, 0.1)]
    rig.install(ActionMap({Act.AIM: sources}), tick_rate=tick_rate)
    rig.move(PadStick.RIGHT, (1, 0))
    rig.press(Key.L)
    rig.devices.mouse_motion((0, 0), (720, 0))
    assert sum(rig.tick().axis(Act.AIM) for _ in range(tick_rate)) == pytest.approx(272)
    assert not rig.state.held_actions
    rig.bindings.push(Context("menu", ActionMap(), modal=True))
    assert rig.tick().vector(Act.AIM) == (0, 0)


def test_travel_past_the_outer_limit_reads_as_one(game):
    stick, trigger = StickResponse(DeadZone(0.2, outer_limit=0.8)), TriggerResponse(0, 1, 0.5)
    game.bindings.set_response(AnalogResponse(stick, right_trigger=trigger))
    for position, expected in (((0.5, 0), (0.5, 0)), ((0.54, 0.72), (0.6, 0.8))):
        game.move(PadStick.LEFT, position)
        assert game.tick().vector(Act.MOVE) == pytest.approx(expected)
    game.move(PadAxis.TRIGGER_R, 0.6)
    assert game.tick().axis(Act.FIRE) == 1


@pytest.mark.parametrize(
    ("create_value", "message"),
    [
        (lambda: DeadZone(0.3, outer_limit=0.3), r"outer_limit.*0\.3"),
        (lambda: TriggerResponse(outer_limit=0.01), r"outer_limit.*0\.01"),
        (lambda: with_rate(MouseAxis.MOTION, 2), "with_rate needs"),
        (lambda: with_rate(Key.A, float("nan")), "units_per_second.*nan"),
        (lambda: SnapDirections(1), "count.*1"),
        (lambda: VirtualCursor(Act.AIM, -1), "speed.*-1"),
    ],
)
def test_wrong_argument_is_named(create_value, message):
    with pytest.raises(ValueError, match=message):
        create_value()


def test_snapping_keeps_the_length(rig):
    rig.install(ActionMap({Act.MOVE: [with_modifier(PadStick.LEFT, SnapDirections(4))]}))
    rig.move(PadStick.LEFT, (0.6, -0.8))
    assert rig.tick().vector(Act.MOVE) == (0, pytest.approx(-1))


def test_new_refinements_and_settings_are_saved_and_survive_rebinding(tmp_path):
    source = with_modifier(with_rate(PadStick.LEFT, 180), SnapDirections())
    assert parse_source(text := format_source(source)) == source
    assert text == "stick:left (rate 180, snap 8)"
    profile = UserProfile(ActionMap())
    profile.actions.bind(1, source)
    profile.actions.rebind(1, PadStick.LEFT, PadStick.RIGHT)
    profile.response = AnalogResponse(StickResponse(DeadZone(0.1, outer_limit=0.9)))
    profile.save(tmp_path / "p.toml")
    loaded = UserProfile.load(tmp_path / "p.toml", ActionMap())
    assert list(map(format_source, loaded.actions.sources(1))) == ["stick:right (rate 180, snap 8)"]
    assert loaded.response == profile.response


def test_each_slot_has_its_own_cursor_and_the_mouse_takes_over(game, tmp_path):
    game.platform.viewport = Viewport(320, 180)
    game.devices.assign_gamepad(game.connect(), 1)
    for slot in (0, 1):
        esper.create_entity(VirtualCursor(Act.MOVE, 60), Owner(slot))
    (log := EventLog()).create_entity(Act.JUMP, Owner(1))
    with Recorder(tmp_path / "r") as recorder:
        esper.add_processor(recorder)
        game.press(Key.W)
        game.move(PadStick.LEFT, (1, 0))
        state = game.tick(10)
        assert (state.cursor, state.cursor_delta) == ((160, 80), (0, -1))
        game.release(Key.W)
        game.tap(PadButton.FACE_SOUTH)
        assert game.tick().player(ANY).cursor == (171, 90)
        assert log[0][1].cursor == (170, 90)
        game.devices.mouse_motion((7, 8), (5, 5))
        live = [game.tick(200).cursor, state.player(1).cursor]
    assert live == [(7, 8), (319, 90)]
    esper.add_processor(Replay(tmp_path / "r"))
    assert game.tick(10).player(1).cursor == (170, 90)


def test_context_in_a_with_statement_and_hidden_prompts(game):
    menu = Context("menu", presets.create_menu_map(Menu.DRIVE, Menu.OK, Menu.BACK), modal=True)
    with pytest.raises(KeyError), game.bindings.push(menu):  # noqa: PT012
        game.press(Key.SPACE, Key.DOWN, PadButton.FACE_EAST)
        assert game.tick().held_actions == set(Menu)
        assert not prompt(Act.JUMP)
        assert prompt(Act.JUMP, include_hidden=True).label == "A"
        raise KeyError
    assert game.bindings.stack() == []


def test_on_cancel_receives_only_cancelled_releases(game):
    releases, cancels = EventLog(), EventLog()
    esper.create_entity(ActionListener[Act.JUMP](on_release=releases, on_cancel=cancels))
    game.tap(Key.SPACE)
    game.press(Key.SPACE)
    game.devices.focus(False)
    game.tick()
    assert (releases.take_phases(), cancels.take_phases()) == (["release"], ["cancel"])


def test_process_works_on_the_tick_that_run_tick_made(game):
    reads, log, platform, state = [], EventLog(), game.platform, game.state
    log.create_entity(Act.JUMP)
    esper.add_processor(
        CallbackProcessor(lambda: reads.append((state.tick, state.presses(Act.JUMP))))
    )
    game.tap(Key.SPACE)
    platform.run_tick()
    assert (reads, log.take_phases()) == ([], ["press", "release"])
    esper.process()
    esper.process()
    for hand_over in (platform.pump, lambda: game.tap(Key.SPACE)):
        platform.run_tick()
        hand_over()
        esper.process()
    assert (reads, len(log)) == ([(2, 1), (3, 0), (5, 0), (7, 1)], 2)


def test_world_switch_in_run_tick_waits_for_the_other_listeners(game):
    esper.create_entity(ActionListener[Act.JUMP](lambda *_: game.platform.switch_world("next")))
    (log := EventLog()).create_entity(Act.JUMP)
    platform = game.platform
    game.press(Key.SPACE)
    platform.run_tick()
    assert (esper.current_world, log.take_phases()) == ("next", ["press"])
    with pytest.raises(RuntimeError, match="add_processors"):
        platform.run_tick()


def test_virtual_cursor_continues_from_a_restore(game):
    esper.create_entity(VirtualCursor(Act.MOVE, 60))
    snapshot = game.tick().snapshot()
    game.press(Key.D)
    game.tick(50).restore(snapshot)
    assert game.tick().cursor == (1, 0)
