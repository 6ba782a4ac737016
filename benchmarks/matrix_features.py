"""The features of the matrix. Each binds every one of some actions, and scripts random input."""

from collections.abc import Callable
from itertools import cycle, pairwise
from math import cos, sin
from string import ascii_lowercase
from typing import NamedTuple

import esper

from benchmarks.stream import KEYS
from ecs_input import (
    ActionMap,
    ActionSettings,
    Aim,
    Bindings,
    Character,
    Combo,
    Context,
    Cooldown,
    Dir,
    DirectionalRepeat,
    Drag,
    Hold,
    HoldMode,
    InputSample,
    Interactable,
    InteractionProcessor,
    Key,
    MotionCommand,
    MouseAxis,
    MultiTap,
    OnScreenButton,
    Opposites,
    PadButton,
    PadGyro,
    PadStick,
    Repeat,
    Simultaneous,
    Smooth,
    SnapDirections,
    Tap,
    Toggle,
    UserProfile,
    VirtualCursor,
    as_component,
    chord,
    resource,
    scaled,
    with_modifier,
    with_rate,
)

BOUND_KEYS = KEYS[:16]


def script_keys(random):
    """Yield each frame's calls of a sender: two edges of keys."""
    held_keys = set()
    while True:
        held_keys ^= set(keys := random.sample(BOUND_KEYS, 2))
        yield [("set_key", key, key in held_keys) for key in keys]


def script_chords(random):
    for number, calls in enumerate(script_keys(random)):
        yield [("set_key", Key.LEFT_CTRL, number % 8 < 5), *calls]


def script_stick(random):
    angle = 0
    while True:
        angle, radius = angle + random.uniform(-0.1, 0.4), random.uniform(0.3, 1)
        yield [("move_stick", radius * cos(angle), radius * sin(angle))]


def script_mouse(random):
    while True:
        yield [("move_mouse", random.randint(0, 600), random.randint(1, 9)) for _ in range(16)]


def script_drags(random):
    for key_calls, mouse_calls in zip(script_keys(random), script_mouse(random), strict=True):
        yield [*key_calls, *mouse_calls[:1]]


def script_gyro(random):
    while True:
        yield [("turn_pad", random.uniform(-3, 3), random.uniform(-3, 3)) for _ in range(4)]


def script_fingers(random):
    down_fingers = set()
    while True:
        down_fingers ^= {finger := random.randrange(4)}
        yield [("set_finger", finger, (finger + 0.5) / 4, finger in down_fingers)]


def do_nothing(actions):
    pass


class Feature(NamedTuple):
    #: The actions take these in turn, so ten times the actions are ten times the edges.
    sources: list = BOUND_KEYS
    script: Callable = script_keys
    #: Makes the gesture that each of the later half of the actions derives from the first half.
    create_gesture: Callable | None = None
    #: Runs once the platform is installed, and can return what to call in each frame.
    set_up: Callable = do_nothing

    def create_options(self, actions):
        """Return the map, and the gestures."""
        bound = actions[: len(actions) // 2] if self.create_gesture else actions
        derived = zip(actions[len(bound) :], bound, [*bound[1:], bound[0]], strict=False)
        gestures = {action: self.create_gesture(first, second) for action, first, second in derived}
        return ActionMap(zip(bound, cycle(self.sources))), gestures


def apply_settings(**settings):
    def apply_profile(actions):
        profile = UserProfile(resource(Bindings).actions())
        profile.action_settings.update(dict.fromkeys(actions, ActionSettings(**settings)))
        resource(Bindings).apply(profile)

    return apply_profile


def switch_contexts(actions):
    bindings = resource(Bindings)
    context = Context("vehicle", ActionMap(zip(actions, cycle(BOUND_KEYS[::-1]))))
    calls = cycle((bindings.push, bindings.remove))
    return lambda: next(calls)(context)


def pass_actions_through(actions):
    resource(Bindings).push(Context("wheel", ActionMap(), modal=True, passthrough=actions))


def disable_actions_in_turn(actions):
    slot, pairs = resource(InputSample).player(0), pairwise(cycle(actions))

    def disable_next_action():
        previous_action, action = next(pairs)
        slot.enable_action(previous_action)
        slot.disable_action(action)

    return disable_next_action


def bind_opposite_keys(actions):
    action_map = ActionMap()
    for index, action in enumerate(actions):
        action_map.bind(action, *DIRECTION_KEYS[index % 8 * 2 :][:2])
        action_map.set_opposites(action, Opposites.LAST_WINS)
    resource(Bindings).set_actions(action_map)


def create_menu(actions):
    """Add a button for each action. The first three actions navigate, confirm and click."""
    esper.add_processor(InteractionProcessor(*actions[:3]))
    for index in range(len(actions)):
        esper.create_entity(Interactable((index % 8 * 80, index // 8 * 30, 78, 28)))


def push_handler(actions):
    class IdleHandler:
        def handle(self, event):
            return False

    resource(Bindings).push(IdleHandler())


def create_cursor(actions):
    esper.create_entity(VirtualCursor(actions[0]))


def create_buttons(actions):
    for index in range(4):
        esper.create_entity(OnScreenButton(PadButton(index), (index / 4, 0, 0.25, 1)))


def create_gesture_feature(gesture_type, *arguments, **options):
    return Feature(create_gesture=lambda action, _: gesture_type(action, *arguments, **options))


DIRECTION_KEYS = [as_component(key, each) for key, each in zip(BOUND_KEYS, cycle(Dir))]
FEATURES = {
    "keys": Feature(),
    "characters": Feature(list(map(Character, ascii_lowercase[:16]))),
    "chords": Feature([chord(Key.CTRL, key) for key in BOUND_KEYS], script_chords),
    "a handler": Feature(set_up=push_handler),
    "a change of context in each frame": Feature(set_up=switch_contexts),
    "passed through a modal context": Feature(set_up=pass_actions_through),
    "another action disabled in each frame": Feature(set_up=disable_actions_in_turn),
    "opposite keys, the last wins": Feature(set_up=bind_opposite_keys),
    "toggled by a setting": Feature(set_up=apply_settings(hold_mode=HoldMode.TOGGLE)),
    "auto-repeated by a setting": Feature(set_up=apply_settings(hold_mode=HoldMode.AUTO_REPEAT)),
    "a stick": Feature([PadStick.LEFT], script_stick),
    "a stick, inverted": Feature(
        [PadStick.LEFT], script_stick, set_up=apply_settings(invert_y=True)
    ),
    "a stick, snapped": Feature([with_modifier(PadStick.LEFT, SnapDirections())], script_stick),
    "a stick with a rate": Feature([with_rate(PadStick.LEFT, 180)], script_stick),
    "a mouse": Feature([scaled(MouseAxis.MOTION, 0.1)], script_mouse),
    "a gyro": Feature([PadGyro.AIM], script_gyro),
    "`Hold`": create_gesture_feature(Hold, 0.1),
    "`Tap`": create_gesture_feature(Tap),
    "`MultiTap`": create_gesture_feature(MultiTap, exact=True),
    "`Repeat`": create_gesture_feature(Repeat, 0.1, 0.05),
    "`Toggle`": create_gesture_feature(Toggle),
    "`Cooldown`": create_gesture_feature(Cooldown, 0.3),
    "`Smooth`": create_gesture_feature(Smooth, 0.2, 0.1),
    "`Combo`": Feature(create_gesture=Combo),
    "`Simultaneous`": Feature(create_gesture=Simultaneous),
    "`Drag`": create_gesture_feature(Drag)._replace(script=script_drags),
    "`DirectionalRepeat`": create_gesture_feature(DirectionalRepeat, 8)._replace(
        sources=DIRECTION_KEYS
    ),
    "`MotionCommand`": Feature(
        DIRECTION_KEYS, create_gesture=lambda first, second: MotionCommand(first, "26", second)
    ),
    "`Aim`": create_gesture_feature(Aim)._replace(sources=[PadStick.LEFT], script=script_stick),
    "an `Interactable` for each": Feature(DIRECTION_KEYS, script_drags, set_up=create_menu),
    "`VirtualCursor`": Feature([PadStick.LEFT], script_stick, set_up=create_cursor),
    "on-screen buttons": Feature(
        list(map(PadButton, range(4))), script_fingers, set_up=create_buttons
    ),
}
