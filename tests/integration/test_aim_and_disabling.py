"""``Aim``, ``disable_action``, hold durations and ``passthrough``."""

import esper
import pytest

from ecs_input import (
    ANY,
    ActionListener,
    ActionMap,
    ActionState,
    Aim,
    Context,
    Cooldown,
    DirectionalRepeat,
    Drag,
    Hold,
    InputSample,
    Key,
    MouseButton,
    Owner,
    PadButton,
    PadStick,
    Recorder,
    Repeat,
    Replay,
    Tap,
    Toggle,
    UserProfile,
    chord,
    explain,
    prompt,
    resource,
)
from tests.support.helpers import HELD, PRESSED, UP, Act, EventLog, enter_new_world, get_edges

STICK, FIRE, WHEEL, MOVE, DERIVED, OTHER = range(6)
ACTIONS = ActionMap(
    {STICK: [PadStick.RIGHT], FIRE: [Key.F, MouseButton.LEFT], WHEEL: [Key.Q], MOVE: [Key.W]}
)
ORIGIN = (100, 100)


@pytest.fixture(params=["slot", "entity", "driven entity", "any"])
def aiming(request, rig):
    """A reader of ``Aim``."""
    rig.install(ACTIONS, gestures={DERIVED: Aim(STICK)})
    rig.connect()
    esper.create_entity(state := ActionState())
    if request.param == "driven entity":
        state.press(OTHER)
    return {"slot": rig.state, "any": rig.state.player(ANY)}.get(request.param, state)


def move_stick(rig, *positions):
    for position in positions:
        rig.move(PadStick.RIGHT, position)
        rig.tick()


def test_aim_follows_the_last_deliberate_move(rig, aiming):
    assert rig.tick() and aiming.get_aim(DERIVED, ORIGIN) == (0, 0)  # noqa: PT018
    move_stick(rig, (0, 1))
    rig.devices.mouse_motion((300, 100), (1, 0))
    rig.tap(Key.LEFT_SHIFT, MouseButton.LEFT)
    rig.tick()
    assert aiming.get_aim(DERIVED, ORIGIN) == (0, 1)
    rig.devices.mouse_motion((320, 100), (20, 0))
    move_stick(rig, (0, 1), (0.02, 0.98), (0, 0.4), (0, -0.5), (0, 0))
    rig.tap(PadButton.FACE_SOUTH)
    rig.tick()
    assert [aiming.get_aim(DERIVED, each) for each in (ORIGIN, (320, 200))] == [(1, 0), (0, -1)]
    assert aiming.get_aim(DERIVED, (320, 100)).length() == pytest.approx(1)
    rig.tick(10)
    move_stick(rig, (-0.45, 0))
    assert (aiming.get_aim(DERIVED, ORIGIN), aiming.presses(DERIVED)) == ((-1, 0), 0)


@pytest.mark.parametrize(
    "path",
    [[(0, 0)], [(-0.4, -0.4), (0, 0)], [(0.5, 0.3), (0.1, 0.3), (-0.3, -0.4), (0.2, 0.1), (0, 0)]],
)
def test_aim_outlasts_the_sticks_return_and_a_pause(rig, aiming, path):
    world = esper.current_world
    move_stick(rig, (0.7, 0.7), (0.7, 0.7), *path)
    rig.tick(60)
    assert aiming.get_aim(DERIVED, ORIGIN) == pytest.approx((0.5**0.5, 0.5**0.5))
    assert not rig.state._sample._dirty_samples, "a remembered aim must cost nothing"
    enter_new_world(rig.platform, "pause")
    rig.tick()
    esper.switch_world(world)
    rig.press(Key.W)
    rig.tick()
    esper.create_entity(respawned := ActionState())
    rig.tick()
    for reader in (aiming, respawned):
        assert reader.get_aim(DERIVED, ORIGIN) == pytest.approx((0.5**0.5, 0.5**0.5))


def test_stick_that_is_eased_off_takes_no_aim(rig, aiming):
    move_stick(rig, (1, 0))
    rig.devices.mouse_motion((100, 0), (0, -20))
    move_stick(rig, *((x / 20, 0) for x in range(20, -1, -1)))
    assert aiming.get_aim(DERIVED, ORIGIN) == (0, -1)


def test_aim_of_another_action_raises(rig, aiming):
    rig.tick()
    with pytest.raises(ValueError, match="is not an Aim"):
        aiming.get_aim(STICK, ORIGIN)


@pytest.mark.parametrize("has_gestures", [False, True])
@pytest.mark.parametrize("target", ["slot", "entity"])
def test_disabled_action_is_cancelled_and_then_needs_a_fresh_press(rig, target, has_gestures):
    rig.install(ACTIONS, gestures={DERIVED: Hold(FIRE, 0)} if has_gestures else None)
    (log := EventLog()).create_entity(FIRE, state := ActionState())
    writer = state if target == "entity" else resource(InputSample).player()
    rig.press(Key.F)
    rig.tick(4)
    writer.disable_action(FIRE)
    assert state.is_held(FIRE)
    rig.tick()
    assert (state.held_actions, state.just_cancelled(FIRE), state.axis(FIRE)) == (set(), True, 0)
    assert (state.get_hold_duration(FIRE), state.take_press(FIRE)) == (pytest.approx(4 / 60), False)
    assert rig.state.is_held(FIRE) == (target == "entity")
    rig.release(Key.F)
    rig.press(Key.F)
    rig.tick()
    writer.enable_action(FIRE)
    assert [rig.tick() and get_edges(state, FIRE) for _ in range(2)] == [UP, UP]
    rig.release(Key.F)
    rig.press(Key.F)
    assert rig.tick() and get_edges(state, FIRE) == PRESSED  # noqa: PT018
    assert [phase for phase in log.take_phases() if phase != "change"] == [
        "press",
        "cancel",
        "press",
    ]


def test_disabled_toggle_goes_off_and_its_next_press_turns_it_on(rig):
    rig.install(ACTIONS, gestures={DERIVED: Toggle(FIRE)})
    player, results = resource(InputSample).player(), []
    for call in (player.enable_action, player.disable_action, player.enable_action):
        call(DERIVED)
        rig.tap(Key.F)
        results.append(rig.tick().is_held(DERIVED))
    assert results == [True, False, True]


def test_disabling_is_in_snapshots_and_recordings_but_not_in_frames(rig, tmp_path):
    rig.install(ACTIONS)
    player, snapshot = resource(InputSample).player(), rig.state.snapshot()
    player.disable_action(FIRE)
    rig.press(Key.F)
    rig.tick()
    assert "disable_action" in explain(FIRE)
    resource(InputSample).player(1).apply(rig.state.frame())
    with Recorder(tmp_path / "r") as recorder:
        esper.add_processor(recorder)
        assert rig.tick().player(1).is_held(FIRE)
        player.enable_action(FIRE)
        player.disable_action(MOVE)
        rig.press(Key.W)
        rig.tick()
    rig.state.restore(snapshot)
    assert rig.tick().held_actions == {FIRE, MOVE}
    esper.add_processor(Replay(tmp_path / "r"))
    assert [(rig.tick().axis(FIRE), *rig.state.held_actions) for _ in range(2)] == [(0,), (1,)]
    assert rig.tick().axis(MOVE) == 1


def test_hold_duration_is_read_in_the_tick_of_the_release(rig):
    rig.install(ACTIONS)
    durations = []
    esper.create_entity(ActionListener[FIRE](on_release=lambda _, e: durations.append(e.duration)))
    rig.press(Key.F)
    assert rig.tick(31).get_hold_duration(FIRE) == pytest.approx(0.5)
    rig.tick(29)
    rig.release(Key.F)
    rig.tap(Key.F)
    assert rig.tick().get_hold_duration(FIRE) == rig.state.player(ANY).get_hold_duration(FIRE) == 1
    assert (durations, rig.tick().get_hold_duration(FIRE)) == ([1, 0], 0)


def test_handover_reports_the_length_of_the_cancelled_hold(rig):
    rig.install(ACTIONS)
    entity = esper.create_entity(state := ActionState())
    rig.press(Key.F)
    rig.tick(31)
    esper.add_component(entity, Owner(1))
    rig.tick()
    assert state.get_hold_duration(FIRE) == pytest.approx(0.5)


@pytest.mark.parametrize("source", [Key.E, chord(Key.CTRL, Key.E)])
def test_passthrough_keeps_the_players_own_row_and_its_hold(rig, source):
    rig.install(ACTIONS, gestures={DERIVED: Toggle(STICK)})
    profile = UserProfile(ACTIONS)
    profile.actions.replace({WHEEL: [source]})
    rig.bindings.apply(profile)
    rig.press(Key.LEFT_CTRL, Key.E, Key.W)
    rig.tick()
    rig.bindings.push(Context("wheel", ActionMap(), modal=True, passthrough=[WHEEL, DERIVED]))
    assert (get_edges(rig.tick(), WHEEL), rig.state.just_cancelled(MOVE)) == (HELD, True)
    assert (prompt(WHEEL).label[-1], bool(prompt(MOVE))) == ("E", False)
    assert "modal context 'wheel'" in explain(MOVE)
    rig.release(Key.E)
    assert (rig.tick().just_released(WHEEL), rig.state.just_cancelled(WHEEL)) == (True, False)
    rig.connect()
    move_stick(rig, (1, 0))
    assert rig.state.is_held(DERIVED)
    with rig.bindings.push(Context("pause", ActionMap(), modal=True)):
        rig.press(Key.E)
        assert not rig.tick().is_held(WHEEL)


def test_rebound_with_no_sample_near_the_centre_makes_no_step(rig):
    rig.install(ACTIONS, gestures={DERIVED: DirectionalRepeat(STICK)})
    rig.connect()
    steps = [move_stick(rig, (x, 0)) or rig.state.axis(DERIVED) for x in (1, 1, 1, -0.6, 0)]
    assert steps == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(("distance", "expected"), [(5, [True, False]), (6, [False, True])])
def test_press_is_a_tap_or_a_drag_and_never_both(rig, distance, expected):
    rig.install(ACTIONS, gestures={DERIVED: Tap(FIRE, max_distance=5), OTHER: Drag(FIRE, 5)})
    rig.devices.mouse_motion((0, 0))
    rig.press(Key.F)
    rig.devices.mouse_motion((distance, 0))
    rig.release(Key.F)
    assert list(map(rig.tick().just_pressed, (DERIVED, OTHER))) == expected


@pytest.mark.parametrize("tick_rate", [30, 60, 144])
@pytest.mark.parametrize(
    ("delay", "interval"), [(0.12, 0.12), (0.31, 0.125), (0.1, 0.1), (0.02, 0.02)]
)
def test_cooldown_passes_a_repeat_of_its_own_rate(rig, tick_rate, delay, interval):
    gestures = {OTHER: Repeat(FIRE, delay, interval), DERIVED: Cooldown(OTHER, interval)}
    rig.install(ACTIONS, gestures=gestures, tick_rate=tick_rate)
    rig.press(Key.F)
    for _ in range(600):
        assert rig.tick().presses(DERIVED) == rig.state.presses(OTHER)


def test_cooldown_limits_mashing_to_its_rate(rig):
    rig.install(ACTIONS, gestures={DERIVED: Cooldown(FIRE, 0.12)})
    assert sum(rig.tap(Key.F) or rig.tick().presses(DERIVED) for _ in range(600)) == 84


@pytest.mark.parametrize("is_driven", [False, True])
def test_release_is_not_cancelled_by_another_slots_disabling(game, is_driven):
    esper.create_entity(controls := ActionState(), Owner(ANY))
    game.devices.assign_keyboard(0, 1)
    game.press(Key.F)
    game.tick()
    game.release(Key.F)
    if is_driven:
        controls.set_vector(Act.MOVE, (1, 0))
    resource(InputSample).player(1).disable_action(Act.FIRE)
    game.tick()
    assert (controls.just_released(Act.FIRE), controls.just_cancelled(Act.FIRE)) == (True, False)
