"""The reads of a slot, of all slots, and of an entity."""

__lazy_modules__ = ["ecs_input.gestures.aim", "ecs_input.gestures.press_duration"]

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Final

from ecs_input.controls.actions import (
    Action,
    ActionId,
    ActionSet,
    get_action,
    get_action_id,
)
from ecs_input.controls.duration import (
    MIN_MILLISECONDS,
    SECOND,
    TIME_TOLERANCE,
    convert_to_nanoseconds,
    describe_milliseconds,
)
from ecs_input.controls.gamepad import (
    ActiveDevice,
    PadAxis,
    PadButton,
    PadStick,
    Stick,
    Trigger,
    convert_to_stick,
    convert_to_trigger,
)
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.validation import add_article, validate_type
from ecs_input.controls.vec2 import ZERO, Vec2, validate_vector
from ecs_input.gestures.aim import Aim
from ecs_input.gestures.press_duration import Hold
from ecs_input.state.clock import EARLIEST_TIME
from ecs_input.state.frame import Frame
from ecs_input.state.raw_state import NO_POINTER
from ecs_input.state.tick_state import TickState, Times

_NO_INTS: Final[dict[int, int]] = {}


class Reader:
    """The current tick's input. No read changes during a tick, except ``take_press``."""

    __slots__ = (
        "__weakref__",
        "_buffer_start_time",
        "_known_ints",
        "_taken_presses",
        "_tick_state",
    )

    def __init__(self, tick_state: TickState) -> None:
        self._tick_state = tick_state
        #: The time of each press that ``take_press`` has returned.
        self._taken_presses: Times = {}
        #: ``take_press`` ignores presses at or before this time.
        self._buffer_start_time = EARLIEST_TIME
        #: The ints that need no check for being a keycode.
        self._known_ints: Mapping[int, int] = _NO_INTS

    # The next four run many times a frame, so they read the cached id with no call.

    def is_held(self, action: Action) -> bool:
        """Return whether ``action`` is down."""
        try:
            action_id = self._known_ints[action] if type(action) is int else action.__ecs_input_id__  # type: ignore[union-attr]
        except AttributeError, KeyError:
            action_id = self._get_id(action)
        return action_id in self._tick_state.press_times

    def just_pressed(self, action: Action) -> bool:
        """Return whether ``action`` went down since the last tick, even if it is up again."""
        try:
            action_id = self._known_ints[action] if type(action) is int else action.__ecs_input_id__  # type: ignore[union-attr]
        except AttributeError, KeyError:
            action_id = self._get_id(action)
        return action_id in self._tick_state.press_counts

    def just_released(self, action: Action) -> bool:
        """Return whether ``action`` went up since the last tick, cancelled or not."""
        try:
            action_id = self._known_ints[action] if type(action) is int else action.__ecs_input_id__  # type: ignore[union-attr]
        except AttributeError, KeyError:
            action_id = self._get_id(action)
        return action_id in self._tick_state.release_counts

    def vector(self, action: Action) -> Vec2:
        """Return the sum of an action's rows, clamped to ±1 on each axis, plus relative motion."""
        try:
            action_id = self._known_ints[action] if type(action) is int else action.__ecs_input_id__  # type: ignore[union-attr]
        except AttributeError, KeyError:
            action_id = self._get_id(action)
        return self._tick_state.values.get(action_id, ZERO)

    def axis(self, action: Action) -> float:
        """Return the x of ``vector``."""
        return self.vector(action).x

    def direction(self, action: Action) -> Vec2:
        """Return ``vector`` limited to length 1, so that diagonals are no faster."""
        return self.vector(action).limited()

    def just_cancelled(self, action: Action) -> bool:
        """Return whether lost focus or the like, and not the player, released ``action``."""
        return self._get_id(action) in self._tick_state.cancel_counts

    def presses(self, action: Action) -> int:
        """Return how many times ``action`` went down since the last tick."""
        return self._tick_state.press_counts.get(self._get_id(action), 0)

    def releases(self, action: Action) -> int:
        """Return how many times ``action`` went up since the last tick."""
        return self._tick_state.release_counts.get(self._get_id(action), 0)

    def held_for(self, action: Action) -> float:
        """Return the seconds since an action's press: 0 on the press itself, and while it is up."""
        now = self._tick_state.clock.now
        return (now - self._tick_state.press_times.get(self._get_id(action), now)) / SECOND

    def get_hold_duration(self, action: Action) -> float:
        """Return ``held_for``, or in the tick of a release, the seconds of the hold that ended."""
        return self._tick_state.get_hold_duration(self._get_id(action)) / SECOND

    def get_aim(self, action: Action, origin: Iterable[float]) -> Vec2:
        """Return the direction that the player aims in, as a unit vector; zero before any aiming.

        Args:
            action: The action that an ``Aim`` derives.
            origin: The position that the pointer aims from, in the cursor's coordinates.

        Raises:
            ValueError: ``action`` is not derived by an ``Aim``.
        """
        action_id, origin = self._get_id(action), validate_vector("origin", origin)
        self._find_gesture(action_id, Aim)
        aims = [
            (aim.start_time + round(aim.value.aim_time * SECOND), aim.value, state.pointer)
            for state in self._tick_state.list_gesture_sources()
            if (aim := state.gesture_states.get(action_id)) and action_id not in state.disabled_ids
        ]
        if not aims:
            return ZERO
        _, value, pointer = max(aims, key=itemgetter(0))
        direction: Vec2 = value.get_direction(
            None if pointer == NO_POINTER else pointer.cursor - origin
        )
        return direction

    def hold_progress(self, action: Action) -> float:
        """Return how far the ``Hold`` that derives ``action`` has come, from 0 to 1.

        Raises:
            ValueError: ``action`` is not derived by a ``Hold``.
        """
        if (hold := self._find_gesture(self._get_id(action), Hold)) is None:
            return 0.0
        if self.is_held(action):
            return 1.0
        return min(1.0, self.held_for(hold.action) / hold.duration) if hold.duration else 0.0

    def take_press(self, action: Action, within: float = 0.1) -> bool:
        """Return True once for the latest press, if it is recent and was not cancelled."""
        action_id, max_age = self._get_id(action), convert_to_nanoseconds("within", within)
        if within >= MIN_MILLISECONDS and (message := describe_milliseconds("within", within)):
            self._tick_state.clock.mistakes.warn_once(message)
        press_time = self._tick_state.buffered_presses.get(action_id)
        if press_time is None or press_time <= self._buffer_start_time:
            return False
        is_expired = self._tick_state.clock.get_age(press_time) > max_age + TIME_TOLERANCE
        if is_expired or press_time == self._taken_presses.get(action_id):
            return False
        self._taken_presses[action_id] = press_time
        return True

    def frame(self) -> Frame:
        """Return this tick's input as an immutable value."""
        return self._tick_state.get_frame()

    @property
    def held_actions(self) -> ActionSet:
        """Every action that is down."""
        return ActionSet(map(get_action, self._tick_state.press_times))

    @property
    def active_device(self) -> ActiveDevice:
        """The device that was last used deliberately."""
        return self._tick_state.device

    @property
    def cursor(self) -> Vec2:
        """The pointer, in the coordinates that the game draws in."""
        return self._tick_state.pointer.cursor

    @property
    def cursor_on_screen(self) -> bool:
        """Whether the pointer is over the picture. False while it is captured."""
        return self._tick_state.pointer.is_on_screen

    @property
    def cursor_delta(self) -> Vec2:
        """How far ``cursor`` moved since the last tick."""
        return self._tick_state.pointer.cursor_delta

    @property
    def raw_delta(self) -> Vec2:
        """How far the mouse moved since the last tick, unscaled and past any edge."""
        return self._tick_state.pointer.raw_delta

    @property
    def wheel(self) -> Vec2:
        """Notches since the last tick; +y is away from the player."""
        return self._tick_state.pointer.wheel

    @property
    def dpad(self) -> Vec2:
        """The d-pad, with each axis −1, 0 or 1."""
        return Vec2(self._tick_state.axes.dpad_x, self._tick_state.axes.dpad_y)

    def mouse_held(self, button: MouseButton) -> bool:
        """Return whether a mouse button is down, whatever is bound to it."""
        return validate_type("button", button, MouseButton) in self._tick_state.pointer.held_buttons

    def mouse_just_pressed(self, button: MouseButton) -> bool:
        """Return whether a mouse button went down since the last tick."""
        pressed_buttons = self._tick_state.pointer.pressed_buttons
        return validate_type("button", button, MouseButton) in pressed_buttons

    def mouse_just_released(self, button: MouseButton) -> bool:
        """Return whether a mouse button went up since the last tick."""
        released_buttons = self._tick_state.pointer.released_buttons
        return validate_type("button", button, MouseButton) in released_buttons

    def stick(self, stick: Stick | PadStick) -> Vec2:
        """Return a stick's position after its analog response, whatever is bound to it."""
        axes = self._tick_state.axes
        if convert_to_stick(stick) is Stick.LEFT:
            return Vec2(axes.left_x, axes.left_y)
        return Vec2(axes.right_x, axes.right_y)

    def stick_raw(self, stick: Stick | PadStick) -> Vec2:
        """Return a stick's position as the hardware reports it."""
        axes = self._tick_state.axes
        if convert_to_stick(stick) is Stick.LEFT:
            return Vec2(axes.raw_left_x, axes.raw_left_y)
        return Vec2(axes.raw_right_x, axes.raw_right_y)

    def trigger(self, trigger: Trigger | PadAxis | PadButton) -> float:
        """Return a trigger's value after its analog response, from 0 to 1."""
        axes = self._tick_state.axes
        is_left = convert_to_trigger(trigger) is Trigger.LEFT
        return axes.left_trigger if is_left else axes.right_trigger

    def trigger_raw(self, trigger: Trigger | PadAxis | PadButton) -> float:
        """Return a trigger's value as the hardware reports it, from 0 to 1."""
        axes = self._tick_state.axes
        is_left = convert_to_trigger(trigger) is Trigger.LEFT
        return axes.raw_left_trigger if is_left else axes.raw_right_trigger

    def _get_id(self, action: Action) -> ActionId:
        if type(action) is int and action not in self._known_ints:
            (mistakes := self._tick_state.clock.mistakes).check_int_action(action)
            self._known_ints = mistakes.known_ints if self._tick_state.clock.tick else _NO_INTS
        return get_action_id(action)

    def _find_gesture[T](self, action_id: ActionId, gesture_type: type[T]) -> T | None:
        """Return the action's gesture; or None in an ``ActionState`` that has had no tick."""
        graph, name = self._tick_state.graph, gesture_type.__name__
        if graph is None and not self._tick_state.clock.tick:
            return None
        if isinstance(gesture := graph and graph.gestures.get(action_id), gesture_type):
            return gesture
        raise ValueError(
            f"{action_id!r} is not {add_article(name)}; "
            f"install with gestures={{{action_id!r}: {name}(...)}}"
        )
