"""The gestures of the random games, and what their reads must satisfy in any tick."""

from ecs_input import (
    Aim,
    Combo,
    Cooldown,
    DirectionalRepeat,
    Drag,
    Hold,
    MotionCommand,
    MultiTap,
    Repeat,
    Simultaneous,
    Smooth,
    Tap,
    Toggle,
)
from tests.model.rows import ModelAction

GESTURES = {
    ModelAction.HOLD: Hold(ModelAction.A, 0.05),
    ModelAction.TAP: Tap(ModelAction.A),
    ModelAction.DOUBLE: MultiTap(ModelAction.B),
    ModelAction.REPEAT: Repeat(ModelAction.B, 0.05, 0.02),
    ModelAction.TOGGLE: Toggle(ModelAction.C),
    ModelAction.COMBO: Combo(ModelAction.C, ModelAction.D),
    ModelAction.NESTED: Hold(ModelAction.TOGGLE, 0.1),
    ModelAction.STEP: DirectionalRepeat(ModelAction.A, 4, 0.05, 0.03),
    ModelAction.DIAGONAL_STEP: DirectionalRepeat(ModelAction.B, 8, 0.05, 0.03),
    ModelAction.TOGETHER: Simultaneous(ModelAction.A, ModelAction.B),
    ModelAction.CHARGED_MOTION: MotionCommand(ModelAction.C, "[6]5", ModelAction.D, 0.3, 0.03),
    ModelAction.MOTION: MotionCommand(ModelAction.C, "6", ModelAction.D),
    ModelAction.SINGLE_CLICK: MultiTap(ModelAction.D, 1, 0.1, exact=True, max_distance=4),
    ModelAction.CLICK: Tap(ModelAction.D, 0.1, max_distance=4),
    ModelAction.DOUBLE_CLICK: MultiTap(ModelAction.D, 2, 0.1, max_distance=4),
    ModelAction.EXACT_DOUBLE: MultiTap(ModelAction.D, 2, 0.1, exact=True),
    ModelAction.DRAG: Drag(ModelAction.A),
    ModelAction.SMOOTH: Smooth(ModelAction.B, 0.1, 0.05),
    ModelAction.COOLDOWN: Cooldown(ModelAction.C, 0.1),
    ModelAction.AIM: Aim(ModelAction.B),
}
_STEPS = (ModelAction.STEP, ModelAction.DIAGONAL_STEP)
_MOTIONS = (ModelAction.CHARGED_MOTION, ModelAction.MOTION)
_PULSES = (
    *_STEPS,
    *_MOTIONS,
    ModelAction.CLICK,
    ModelAction.SINGLE_CLICK,
    ModelAction.EXACT_DOUBLE,
)
#: Each is down only while all its sources are.
_FOLLOWERS = (
    ModelAction.TOGETHER,
    ModelAction.DOUBLE_CLICK,
    ModelAction.DRAG,
    ModelAction.COOLDOWN,
)


def check_gesture_reads(reader, has_gestures):
    for action in _PULSES:
        assert not reader.is_held(action), f"{action!r} is a pulse, but is held"
    for action in filter(reader.is_held, _FOLLOWERS):
        assert all(map(reader.is_held, GESTURES[action].source_actions)), (
            f"{action!r} is held without its sources"
        )
    for action in _STEPS:
        step = reader.vector(action)
        assert set(step) <= {-1, 0, 1}, f"{action!r} has the vector {step}"
        assert bool(step) == reader.just_pressed(action), f"{action!r} has the vector {step}"
    assert not all(reader.vector(ModelAction.STEP)), "STEP is diagonal"
    assert sum(map(reader.presses, _MOTIONS)) <= reader.presses(ModelAction.D), (
        "more motion commands than presses of their button"
    )
    assert reader.presses(ModelAction.COOLDOWN) <= min(reader.presses(ModelAction.C), 3), (
        "COOLDOWN has too many presses"
    )
    assert not reader.just_pressed(ModelAction.SMOOTH), "SMOOTH is pressed"
    assert not reader.just_pressed(ModelAction.AIM), "AIM is pressed"
    assert not has_gestures or round(reader.get_aim(ModelAction.AIM, (5, 5)).length(), 9) in (0, 1)
