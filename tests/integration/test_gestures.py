import esper
import pytest

from ecs_input import (
    ActionState,
    Combo,
    FrameCodec,
    Hold,
    InputSample,
    Key,
    MultiTap,
    Owner,
    Repeat,
    Tap,
    Toggle,
    resource,
)
from tests.support.helpers import (
    HELD,
    PRESSED,
    RELEASED,
    TAPPED,
    UP,
    Act,
    EventLog,
    create_default_map,
    get_edges,
)


@pytest.fixture
def play_timeline(rig):
    """Plays a timeline, a character a tick, and returns the ticks on which each gesture pressed.

    J and F press Space and F, j and f release them, and ! loses focus.
    """

    def run(timeline, *gestures):
        rig.install(create_default_map(), gestures=enumerate(gestures))
        pressed = [[] for _ in gestures]
        for tick, step in enumerate(timeline):
            if step in "JjFf":
                rig.devices.key(Key.SPACE if step in "Jj" else Key.F, step.isupper())
            elif step == "!":
                rig.devices.focus(False)
            for action, ticks in enumerate(pressed):
                ticks += [tick] * (rig.state if action else rig.tick()).presses(action)
        return pressed

    return run


def run_ticks(ticks):
    return "." * ticks


@pytest.mark.parametrize(
    ("timeline", "taps", "holds"),
    [
        ("J" + run_ticks(11) + "j", [12], []),
        ("J" + run_ticks(12) + "j", [], []),
        ("J" + run_ticks(30) + "j", [], [24]),
        ("J.!" + run_ticks(30), [], []),
    ],
)
def test_tap_and_hold_share_a_button(play_timeline, timeline, taps, holds):
    assert play_timeline(timeline, Tap(Act.JUMP), Hold(Act.JUMP, 0.4)) == [taps, holds]


@pytest.mark.parametrize("ticks", range(3, 14))
def test_tap_and_a_shorter_hold_never_both_fire_and_one_does(play_timeline, ticks):
    taps, holds = play_timeline("J" + run_ticks(ticks) + "j", Tap(Act.JUMP), Hold(Act.JUMP, 0.11))
    assert len(taps + holds) == 1


def test_hold_stays_down_and_shows_progress(rig):
    rig.install(create_default_map(), gestures={Act.CHARGE: Hold(Act.FIRE, 0.5)})
    esper.create_entity(entity_state := ActionState())
    assert entity_state.hold_progress(Act.CHARGE) == 0
    rig.press(Key.F)
    state = rig.tick(16)
    assert (state.hold_progress(Act.CHARGE), get_edges(state, Act.CHARGE)) == (0.5, UP)
    assert get_edges(rig.tick(15), Act.CHARGE) == PRESSED
    assert (get_edges(rig.tick(9), Act.CHARGE), state.axis(Act.CHARGE)) == (HELD, 1)
    rig.devices.focus(False)
    assert (get_edges(rig.tick(), Act.CHARGE), state.just_cancelled(Act.CHARGE)) == (RELEASED, True)
    assert state.hold_progress(Act.CHARGE) == 0
    with pytest.raises(ValueError, match="not a Hold"):
        state.hold_progress(Act.FIRE)


def test_long_tick_does_not_lose_a_hold(rig):
    rig.install(create_default_map(), gestures={Act.CHARGE: Hold(Act.FIRE, 0.2)})
    rig.press(Key.F)
    rig.tick()
    rig.release(Key.F)
    resource(InputSample).apply_dt(0.25)
    assert get_edges(rig.tick(), Act.CHARGE) == TAPPED


@pytest.mark.parametrize(
    ("timeline", "expected"),
    [
        ("Jj" + run_ticks(16) + "J", [18]),
        ("Jj" + run_ticks(17) + "J", []),
        ("JjJjJjJ", [2, 6]),
        ("J!J", []),
    ],
)
def test_multi_tap(play_timeline, timeline, expected):
    assert play_timeline(timeline, MultiTap(Act.JUMP)) == [expected]


@pytest.mark.parametrize(
    ("timeline", "expected"), [("JjJjJF", [5]), ("JjFfJF", []), ("JjJ" + run_ticks(15) + "F", [])]
)
def test_combo(play_timeline, timeline, expected):
    assert play_timeline(timeline, Combo(Act.JUMP, Act.JUMP, Act.FIRE)) == [expected]


def test_repeat(play_timeline):
    assert play_timeline("J" + run_ticks(40) + "j" + run_ticks(9), Repeat(Act.JUMP)) == [
        [0, 24, 30, 36]
    ]


def test_toggle_survives_focus_loss(play_timeline, rig):
    assert play_timeline("JjJjJ!.", Toggle(Act.JUMP)) == [[0, 4]]
    assert rig.state.held_actions == {0}


def test_gesture_builds_on_another_in_the_same_tick(play_timeline):
    assert play_timeline("JjJ" + run_ticks(7), Toggle(1), Hold(2, 0.1), MultiTap(Act.JUMP)) == [
        [8],
        [8],
        [2],
    ]


def test_cycle_is_an_error(rig):
    with pytest.raises(ValueError, match=r"cycle.*Act\.DASH"):
        rig.install(
            create_default_map(), gestures={Act.DASH: Tap(Act.CHARGE), Act.CHARGE: Hold(Act.DASH)}
        )


def test_bots_gestures_reach_its_listeners(rig):
    rig.install(create_default_map(), gestures={Act.CHARGE: Hold(Act.FIRE, 0.1)})
    log, bot = EventLog(), ActionState()
    log.create_entity(Act.CHARGE, bot, Owner(None))
    bot.press(Act.FIRE)
    assert not rig.tick(7).held_actions
    assert log.take_phases() == ["press"]


@pytest.mark.parametrize(
    ("ticks", "cancel", "expected"), [(7, False, True), (8, False, False), (1, True, False)]
)
def test_jump_buffer(game, ticks, cancel, expected):
    game.press(Key.SPACE)
    game.devices.focus(False) if cancel else game.release(Key.SPACE)
    state = game.tick(ticks)
    assert [state.take_press(Act.JUMP), state.take_press(Act.JUMP)] == [expected, False]


STALL_GESTURES = {
    Act.DASH: Tap(Act.JUMP, 0.2),
    Act.CHARGE: Hold(Act.JUMP, 0.2),
    Act.SAVE: MultiTap(Act.FIRE, gap=0.2),
}


def run_stalled_tick(rig):
    resource(InputSample).apply_dt(0.25)
    return rig.tick()


@pytest.mark.parametrize("is_released_in_the_stall", [True, False])
def test_stalled_tick_does_not_turn_a_tap_into_a_hold(rig, is_released_in_the_stall):
    rig.install(create_default_map(), gestures=STALL_GESTURES)
    (log := EventLog()).create_entity(Act.CHARGE)
    rig.press(Key.SPACE)
    rig.tick(4)
    if not is_released_in_the_stall:
        run_stalled_tick(rig)
    rig.release(Key.SPACE)
    state = run_stalled_tick(rig) if is_released_in_the_stall else rig.tick()
    assert (get_edges(state, Act.DASH), log.take_phases()) == (TAPPED, [])


@pytest.mark.parametrize("dt", [0.19, 0.24])
def test_long_tick_that_brings_the_release_does_not_expire_a_tap(rig, dt):
    rig.install(create_default_map(), gestures=STALL_GESTURES)
    rig.press(Key.SPACE)
    rig.tick(3)
    rig.release(Key.SPACE)
    resource(InputSample).apply_dt(dt)
    assert get_edges(rig.tick(), Act.DASH) == TAPPED


def test_hold_still_fires_after_a_stalled_tick_and_the_tap_does_not(rig):
    rig.install(create_default_map(), gestures=STALL_GESTURES)
    rig.press(Key.SPACE)
    rig.tick()
    run_stalled_tick(rig)
    assert [rig.tick().is_held(Act.CHARGE) for _ in range(12)] == [False] * 11 + [True]
    rig.release(Key.SPACE)
    assert not rig.tick().just_pressed(Act.DASH)


def test_stalled_tick_does_not_expire_a_sequence_or_a_buffered_press(rig):
    rig.install(create_default_map(), gestures=STALL_GESTURES)
    rig.tap(Key.F)
    rig.tap(Key.SPACE)
    rig.tick()
    run_stalled_tick(rig)
    rig.tap(Key.F)
    assert rig.tick().just_pressed(Act.SAVE)
    assert rig.state.take_press(Act.JUMP, within=0.02)


def test_real_stall_is_a_stall_and_a_tick_at_4_hz_is_not(rig, monkeypatch):
    times = iter([0, 10**7, 10**10, 10**10])
    monkeypatch.setattr("ecs_input.state.clock.perf_counter_ns", lambda: next(times))
    platform = rig.install(create_default_map(), gestures=STALL_GESTURES, tick_rate=None)
    for expected in (Act.DASH, Act.CHARGE):
        rig.press(Key.SPACE)
        rig.tick()
        rig.release(Key.SPACE)
        state = rig.tick()
        assert [action for action in STALL_GESTURES if state.just_pressed(action)] == [expected]
        times = iter([0])
        platform.tick_rate = 4


@pytest.mark.parametrize("call", ["release", "release_all"])
@pytest.mark.parametrize("target", ["slot", "bot", "owned entity"])
def test_release_turns_a_toggle_off(rig, call, target):
    rig.install(create_default_map(), gestures={Act.DASH: Toggle(Act.JUMP)})
    writer = reader = ActionState()
    (log := EventLog()).create_entity(Act.DASH, writer, Owner(None if target == "bot" else 0))
    if target == "slot":
        writer, reader = resource(InputSample).player(0), rig.state
    for _ in range(2):
        writer.press(Act.JUMP)
        writer.release(Act.JUMP)
        assert get_edges(rig.tick() and reader, Act.DASH) == PRESSED
        for expected in (RELEASED, UP):
            getattr(writer, call)(*[Act.DASH] * (call == "release"))
            assert get_edges(rig.tick() and reader, Act.DASH) == expected
        assert log.take_phases() == ["press", "release"]


def test_toggle_turned_off_by_code_is_off_in_frames_too(rig):
    rig.install(create_default_map(), gestures={Act.DASH: Toggle(Act.JUMP)})
    codec, sample = FrameCodec(Act), resource(InputSample)
    rig.tap(Key.SPACE)
    for expected in (PRESSED, RELEASED, UP):
        sample.player(1).apply(codec.decode(codec.encode(rig.tick().frame())))
        assert get_edges(rig.state, Act.DASH) == expected
        sample.player(0).release(Act.DASH)
    assert get_edges(rig.state.player(1), Act.DASH) == RELEASED
