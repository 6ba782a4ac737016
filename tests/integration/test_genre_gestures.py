"""Steps, motions, clicks, drags, smoothing and cooldowns."""

import esper
import pytest

from ecs_input import (
    ANY,
    ActionState,
    Cooldown,
    DirectionalRepeat,
    Drag,
    Hat,
    InputSample,
    Key,
    MotionCommand,
    MouseButton,
    MultiTap,
    Opposites,
    Owner,
    PadButton,
    PadStick,
    Recorder,
    Replay,
    Simultaneous,
    Smooth,
    Tap,
    prompt,
    resource,
)
from tests.support.helpers import Act, EventLog, Menu, create_default_map

UP, RIGHT, LEFT, UP_RIGHT = (0, -1), (1, 0), (-1, 0), (1, -1)
COMMANDS = {
    Act.SAVE: MotionCommand(Act.MOVE, "623", Act.FIRE),
    Act.DASH: MotionCommand(Act.MOVE, "236", Act.FIRE),
    Act.CHARGE: MotionCommand(Act.MOVE, "[4]6", Act.JUMP),
}


@pytest.fixture
def play_timeline(rig):
    """Return a function that gives each derived press's tick, action and vector.

    In a timeline, "+W" presses, "-W" releases, "@x" moves the cursor, and a number runs ticks.
    """

    def play(gestures, timeline):
        if gestures:
            rig.install(create_default_map(), gestures=gestures)
        presses, entity = [], (log := EventLog()).create_entity()
        for word in timeline.split():
            if word[0] == "@":
                rig.devices.mouse_motion((int(word[1:]), 0))
            elif word[0] in "+-":
                control = MouseButton.LEFT if word[1:] == "click" else Key[word[1:]]
                (rig.press if word[0] == "+" else rig.release)(control)
            for _ in range(int(word) if word.isdecimal() else 0):
                tick = rig.tick().tick
                events = [e for _, e in log if e.action in COMMANDS and e.phase.name == "PRESSED"]
                presses += [(tick, event.action, event.vector) for event in events]
                log.clear()
        esper.delete_entity(entity)
        return presses

    return play


@pytest.mark.parametrize(
    ("direction_count", "timeline", "expected"),
    [
        (4, "+W 37", [(1, UP), (25, UP), (31, UP), (37, UP)]),
        (4, "+W -W +D -D 5", [(1, UP), (1, RIGHT)]),
        (4, "+W 3 +D 3 -W 3", [(1, UP), (4, RIGHT)]),
        (4, "+D 3 +W 3 -W 3", [(1, RIGHT), (4, UP), (7, RIGHT)]),
        (4, "+A 2 +D 2 -A 2", [(1, LEFT), (5, RIGHT)]),
        (4, "+W 3 +D -D 1", [(1, UP), (4, RIGHT), (4, UP)]),
        (8, "+W +D -W -D 10", [(1, UP_RIGHT)]),
        (8, "+W 10", [(4, UP)]),
        (8, "+W -W 10", [(1, UP)]),
        (8, "+W 2 -W 10", [(3, UP)]),
        (8, "+W 3 +D 5 -W 4 -D 20", [(4, UP_RIGHT)]),
        (8, "+W +D 2 -W 10", [(1, UP_RIGHT), (9, RIGHT)]),
        (8, "+W 10 +D 1", [(4, UP), (11, UP_RIGHT)]),
        (8, "+W 1 -W +D 10", [(2, UP), (5, RIGHT)]),
    ],
)
def test_directional_repeat(play_timeline, direction_count, timeline, expected):
    presses = play_timeline({Act.DASH: DirectionalRepeat(Act.MOVE, direction_count)}, timeline)
    assert [(tick, vector) for tick, _, vector in presses] == expected


@pytest.mark.parametrize(
    ("direction_count", "positions"),
    [(4, [(0.7, -0.68), (0.68, -0.7)]), (8, [(0.9, -0.35), (0.9, -0.3)])],
)
def test_stick_on_a_boundary_makes_one_step(rig, direction_count, positions):
    rig.install(
        create_default_map(), gestures={Act.DASH: DirectionalRepeat(Act.MOVE, direction_count)}
    )
    step_count = 0
    for position in positions * 10:
        rig.move(PadStick.LEFT, position)
        step_count += rig.tick().presses(Act.DASH)
    assert step_count == 1


@pytest.mark.parametrize(
    ("timeline", "expected"),
    [
        ("+S 2 +D 2 -S +F 1", [Act.DASH]),
        ("+S 200 +D 2 -S 2 +F 1 -F 1 +F 1", [Act.DASH]),
        ("+S 2 +D -S +F 1", [Act.DASH]),
        ("+D -D +S +D +F -S -D 1", [Act.SAVE]),
        ("+A 90 -A +S +D -S +F +SPACE 1", [Act.DASH]),
        ("+S 2 +D 2 -S 18 +F 1", []),
        ("+S 2 -S +D 2 +F 1", []),
        ("+D 2 -D +S 2 +D 2 -S 1 +F 1", [Act.SAVE]),
        ("+D 100 -D 20 +S 2 +D 2 -S +F 1", [Act.DASH]),
        ("+A 90 -A 2 +D +SPACE 1", [Act.CHARGE]),
        ("+A 20 +S 20 -S +W 10 -W -A +D 2 +SPACE 1", [Act.CHARGE]),
        ("+A 30 -A 1 +A 30 -A +D +SPACE 1", []),
    ],
)
def test_motion_commands(play_timeline, timeline, expected):
    assert [action for _, action, _ in play_timeline(COMMANDS, timeline)] == expected


def test_mirroring_is_per_slot_or_entity_and_replays(rig, play_timeline, tmp_path):
    rig.install(create_default_map(), gestures=COMMANDS)
    esper.create_entity(unmirrored := ActionState())
    esper.create_entity(inheriting_state := ActionState())
    unmirrored.set_mirrored(False)
    inheriting_state.set_vector(Act.AIM, (0, 0))
    with Recorder(tmp_path / "r") as recorder:
        esper.add_processor(recorder)
        rig.tick()
        resource(InputSample).player(0).set_mirrored(True)
        play_timeline(None, "+S 2 +A 2 -S +F 1")
    readers = (rig.state, inheriting_state, unmirrored)
    assert [reader.just_pressed(Act.DASH) for reader in readers] == [True, True, False]
    esper.add_processor(Replay(tmp_path / "r"))
    assert rig.tick(6).just_pressed(Act.DASH)
    assert prompt(Act.SAVE).label == "WASD, F"


@pytest.mark.parametrize(
    ("gesture", "timeline", "expected_ticks"),
    [
        (Simultaneous(Act.FIRE, Act.JUMP), "+SPACE 3 +F 1", [4]),
        (Simultaneous(Act.FIRE, Act.JUMP), "+F 4 +SPACE 1", []),
        (Simultaneous(Act.FIRE, Act.JUMP), "+F +SPACE 1 -F +F 1", [1]),
        (MultiTap(Act.FIRE, 1, exact=True), "+F -F 30", [20]),
        (MultiTap(Act.FIRE, 1, exact=True), "+F -F 3 +F -F 30", []),
        (MultiTap(Act.FIRE, 2, exact=True), "+F -F 3 +F -F 30", [23]),
        (MultiTap(Act.FIRE, 2, exact=True), "+F -F +F -F +F -F 30", []),
        (MultiTap(Act.FIRE, max_distance=4), "+click -click 2 @4 +click 1", [3]),
        (MultiTap(Act.FIRE, max_distance=4), "+click -click @450 +click -click 1 +click 1", [2]),
        (MultiTap(Act.FIRE, 1, exact=True, max_distance=4), "+click -click 1 @99 25", [20]),
        (MultiTap(Act.FIRE, 1, exact=True, max_distance=4), "+click @99 -click 25", []),
        (MultiTap(Act.FIRE, 1, exact=True, max_distance=4), "+click 30 @99 -click 25", []),
        (Tap(Act.FIRE, max_distance=4), "+click 1 @3 -click 1", [2]),
        (Tap(Act.FIRE, max_distance=4), "+click @30 -click 1", []),
        (Tap(Act.FIRE, max_distance=4), "+click @30 1 @0 -click 1", []),
        (Cooldown(Act.FIRE, 0.1), "+F -F +F -F 5 +F -F 1 +F -F 5 +F -F 1 +F 1", [1, 7, 13]),
    ],
)
def test_presses(play_timeline, gesture, timeline, expected_ticks):
    assert [tick for tick, _, _ in play_timeline({Act.DASH: gesture}, timeline)] == expected_ticks


@pytest.mark.parametrize("runs_ticks", [True, False])
def test_drag_has_its_offset_until_and_on_the_release(rig, runs_ticks):
    rig.install(create_default_map(), gestures={Act.DASH: Drag(Act.FIRE)})
    (log := EventLog()).create_entity(Act.DASH)
    rig.devices.mouse_motion((100, 100))
    rig.press(MouseButton.LEFT)
    for position, expected in (((104, 100), (0, 0)), ((40, 130), (-60, 30)), ((90, 99), (-10, -1))):
        rig.devices.mouse_motion(position)
        assert not runs_ticks or rig.tick().vector(Act.DASH) == expected
    rig.release(MouseButton.LEFT)
    rig.tick(2)
    assert (log[-1][1].vector, log.take_phases()) == ((-10, -1), ["press", "release"])
    assert rig.state.vector(Act.DASH) == (0, 0)


def test_smooth_rises_falls_and_reverses_at_its_rates(rig):
    rig.install(
        create_default_map(), gestures={Act.DASH: Smooth(Act.MOVE, 0.4, 0.15)}, tick_rate=10
    )
    (log := EventLog()).create_entity(Act.DASH, bot := ActionState(), Owner(None), changes=True)
    for x, tick_count in ((1, 6), (-1, 3), (0, 3)):
        bot.set_vector(Act.MOVE, (x, 0))
        rig.tick(tick_count)
    expected = [0.25, 0.5, 0.75, 1, 1 / 3, -0.125, -0.375, 0]
    assert [event.value for _, event in log] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("create_gesture", "message"),
    [
        *(
            (lambda motion=motion: MotionCommand(Act.MOVE, motion, Act.FIRE), "motion.*got '")
            for motion in ("", "qcf", "206", "6[4]", "[5]6", "[41]6", "２")
        ),
        (lambda: MotionCommand(Act.MOVE, "6", Act.FIRE, window=-1), "window.*-1"),
        (lambda: MotionCommand(Act.MOVE, "6", Act.FIRE, charge_time=float("nan")), "charge_time"),
        (lambda: DirectionalRepeat(Act.MOVE, 6), "direction_count.*6"),
        (lambda: DirectionalRepeat(Act.MOVE, interval=0), "interval.*0"),
        (lambda: Simultaneous(Act.FIRE, Act.FIRE), "different"),
        (lambda: Simultaneous(Act.FIRE, Act.JUMP, window=-2), "window.*-2"),
        (lambda: Smooth(Act.MOVE, float("nan"), 1), "rise_time.*nan"),
        (lambda: Cooldown(Act.FIRE, -1), "duration.*-1"),
        (lambda: Drag(Act.FIRE, -1), "distance.*-1"),
        (lambda: Tap(Act.FIRE, max_distance=-1), "max_distance.*-1"),
    ],
)
def test_wrong_argument_is_named(create_gesture, message):
    with pytest.raises(ValueError, match=message):
        create_gesture()


def test_steps_keep_their_direction_through_a_cooldown_and_for_any(rig):
    gestures = {Act.DASH: DirectionalRepeat(Act.MOVE), Act.SAVE: Cooldown(Act.DASH, 1)}
    rig.install(create_default_map(), gestures=gestures)
    rig.devices.assign_keyboard(0, 1)
    rig.press(Key.W)
    state = rig.tick().player(ANY)
    assert state.vector(Act.DASH) == state.vector(Act.SAVE) == UP


@pytest.mark.parametrize(
    ("buttons", "expected"),
    [("+F +SPACE", Act.SAVE), ("+SPACE +F", Act.SAVE), ("+F", Act.DASH), ("+SPACE", Act.CHARGE)],
)
def test_only_the_first_declared_command_fires(play_timeline, buttons, expected):
    gestures = {
        Menu.OK: Simultaneous(Act.FIRE, Act.JUMP),
        Act.SAVE: MotionCommand(Act.MOVE, "236", Menu.OK),
        Act.DASH: MotionCommand(Act.MOVE, "236", Act.FIRE),
        Act.CHARGE: MotionCommand(Act.MOVE, "236", Act.JUMP),
    }
    presses = play_timeline(gestures, f"+S 2 +D 2 -S 2 {buttons} 3")
    assert [action for _, action, _ in presses] == [expected]


@pytest.mark.parametrize(
    ("motion", "timeline", "expected_count"),
    [
        ("66", "+D 2 +S 2 -S 2 +F 1", 0),
        ("66", "+D 2 -D 2 +D 2 +F 1", 1),
        ("[2]8", "+S +A 60 -S +W 1 +F 1", 1),
        ("41236", "+A 2 +S 2 +D 2 -A 2 -S 2 +F 1", 1),
    ],
)
def test_motion_as_it_is_played(rig, play_timeline, motion, timeline, expected_count):
    (actions := create_default_map()).set_opposites(Act.MOVE, Opposites.LAST_WINS)
    rig.install(actions, gestures={Act.DASH: MotionCommand(Act.MOVE, motion, Act.FIRE)})
    assert len(play_timeline(None, timeline)) == expected_count


@pytest.mark.parametrize(
    ("reports", "expected"),
    [([Hat.DOWN | Hat.RIGHT], False), ([Hat.DOWN, Hat.DOWN | Hat.RIGHT], True)],
)
def test_one_report_of_a_hat_is_one_direction(rig, reports, expected):
    rig.install(create_default_map(), gestures={Act.DASH: MotionCommand(Act.MOVE, "236", Act.JUMP)})
    pad = rig.connect()
    for directions in (*reports, Hat.RIGHT):
        rig.devices.joy_hat(pad, directions)
        rig.tick()
    rig.press(PadButton.FACE_SOUTH)
    assert rig.tick().just_pressed(Act.DASH) == expected
