"""A gamepad or raw joystick."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Final

from ecs_input.controls.action_edge import RELEASE, EdgeKind
from ecs_input.controls.analog import STICK_THRESHOLD, TRIGGER_THRESHOLD
from ecs_input.controls.control_info import ControlInfo, DeviceType, get_codes, get_control_info
from ecs_input.controls.duration import SECOND
from ecs_input.controls.gamepad import DPAD_BUTTONS, ControllerType, Hat, PadButton
from ecs_input.controls.joystick import JoyButton, JoyHat, add_device_number, normalize_device_name
from ecs_input.controls.motion import PadGyro, PadTouchpad
from ecs_input.controls.travel import TravelTracker
from ecs_input.controls.vec2 import Vec2
from ecs_input.devices.gyro import GyroFilter
from ecs_input.devices.gyro_bias import Vector3
from ecs_input.devices.routed_device import RoutedDevice, UnroutedPressCallback
from ecs_input.routing.device_state import CENTRE
from ecs_input.routing.input_router import InputRouter
from ecs_input.state.accumulator import Pair
from ecs_input.state.raw_state import DPAD_X_INDEX, PROCESSED_OFFSET

_IDLE_TIMEOUT: Final = 5 * SECOND
_GYRO_CHANNEL: Final = get_control_info(PadGyro.AIM).channel
_TOUCHPAD_CHANNEL: Final = get_control_info(PadTouchpad.MOTION).channel
#: Deliberate use is turning by this many degrees, faster than any bias, or this far a swipe.
_DELIBERATE_TURN: Final = 10
_MIN_DELIBERATE_TURN_RATE: Final = 15
_DELIBERATE_SWIPE: Final = 40
#: Up, down, left and right.
_DPAD_CODES: Final = tuple(get_codes(button)[0] for button in DPAD_BUTTONS.values())


class GamepadDevice(RoutedDevice):
    """It drives one slot at most, and only while the router reads gamepads."""

    def __init__(
        self,
        router: InputRouter,
        on_unrouted_press: UnroutedPressCallback,
        family: ControllerType,
        name: str,
    ) -> None:
        super().__init__(router, on_unrouted_press, DeviceType.GAMEPAD, family, name)
        #: The position of each stick that is in ``InputRouter.pending_moves``.
        self._pending_positions: dict[int, Pair] = {}
        self.gyro = GyroFilter()
        self._turn, self._swipe = TravelTracker(_DELIBERATE_TURN), TravelTracker(_DELIBERATE_SWIPE)

    @property
    def is_calibrating(self) -> bool:
        return self.gyro.estimator.is_requested

    def set_number(self, number: int) -> None:
        """Set the ``number`` that distinguishes this device from others with its name."""
        self.number = number
        names = (self.name, add_device_number(self.name, number))
        self.match_names = frozenset(map(normalize_device_name, names))

    def is_in_use(self) -> bool:
        """Return whether the pad is held down, deflected, or was used in the last 5 seconds."""
        is_deflected = any(abs(value) >= STICK_THRESHOLD for value in self.axes[:PROCESSED_OFFSET])
        if self.pressed_codes or is_deflected:
            return True
        # A restore can move the clock backwards.
        now, last_use_time = self.router.clock.now, self.last_use_time
        return last_use_time is not None and abs(now - last_use_time) < _IDLE_TIMEOUT

    def press_button(self, code: int) -> None:
        if self.router.reads_gamepads:
            super().press_button(code)
            self._update_dpad(code)

    def release_button(self, code: int, kind: EdgeKind) -> None:
        if code in self.pressed_codes:
            self.last_use_time = self.router.clock.now
            super().release_button(code, kind)
            self._update_dpad(code)

    def set_button(
        self, button: PadButton | JoyButton | JoyHat, is_down: bool, release_kind: EdgeKind
    ) -> None:
        """Press or release ``button``. A trigger or a stick's direction moves all the way."""
        info = get_control_info(button, self.family)
        if info.is_analog:
            self.move_axis(info, sum(info.direction) if is_down else 0.0, release_kind)
        elif is_down:
            self.press_button(info.channel)
        else:
            self.release_button(info.channel, release_kind)

    def add_gyro_sample(self, rate: Vector3, acceleration: Vector3, seconds: float) -> None:
        self.has_gyro = True
        delta = self.gyro.convert_sample(rate, acceleration, seconds)
        if delta and self.router.reads_gamepads:
            is_fast = delta.length() > _MIN_DELIBERATE_TURN_RATE * seconds
            is_deliberate = is_fast and self._turn.add_motion(delta, self.router.clock.now)
            self.add_motion(_GYRO_CHANNEL, delta, is_deliberate)

    def move_touchpad(self, delta: Vec2) -> None:
        if delta and self.router.reads_gamepads:
            is_deliberate = self._swipe.add_motion(delta, self.router.clock.now)
            self.add_motion(_TOUCHPAD_CHANNEL, delta, is_deliberate)

    def set_hat(self, directions: Hat, hat: int | None, release_kind: EdgeKind) -> None:
        """Hold exactly ``directions`` on the raw hat ``hat``, or with None on the d-pad."""
        end_report = self.begin_report()
        # New directions go first, so that an action on both rolls over with no gap.
        for direction in sorted(DPAD_BUTTONS, key=lambda direction: direction not in directions):
            (code,) = get_codes(DPAD_BUTTONS[direction] if hat is None else JoyHat(hat, direction))
            if direction in directions:
                self.press_button(code)
            else:
                self.release_button(code, release_kind)
        end_report()

    def begin_report(self) -> Callable[[], None]:
        """Return a function that makes the changes since this call one change of direction."""
        starts = [(each.sample, each.sample.edge_counter.count) for each in self.get_evaluators()]

        def end_report() -> None:
            for sample, order in starts:
                sample.join_changes(order)

        return end_report

    def move_channel(self, channel: int, position: Pair, release_kind: EdgeKind) -> None:
        """Move a whole stick, a trigger or a raw axis, and evaluate it."""
        router = self.router
        if not router.reads_gamepads:
            return
        if channel in self._pending_positions:
            del self._pending_positions[channel]
            router.pending_moves.pop((self, channel), None)
        # The bindings must be current first, or a new one would take this move for an old one.
        if router.changed_slots:
            router.recompile_bindings()
        self.positions[channel] = position
        for evaluator in self.evaluators:
            axis = evaluator.axis_evaluators.get(channel) or evaluator.add_axis_evaluator(channel)
            axis.evaluate_position(position, release_kind)

    def move_axis(self, info: ControlInfo, value: float, release_kind: EdgeKind) -> None:
        """Move the axis ``info``. A stick waits for its other axis until the end of the batch."""
        router, channel = self.router, info.channel
        position = self._replace_component(info, value)
        if not router.reads_gamepads:
            return
        if info.device_type is DeviceType.GAMEPAD and not info.is_one_sided:
            self._pending_positions[channel] = position
            move = partial(self.move_channel, channel, position, release_kind)
            router.pending_moves[self, channel], router.pending_work.is_due = move, True
            return
        is_pull = info.is_one_sided and self._get_value(info) < TRIGGER_THRESHOLD <= value
        if is_pull and not self.evaluators:
            self.on_unrouted_press(self, info.codes[0])
        self.move_channel(channel, position, release_kind)

    def consume_move(self, info: ControlInfo, value: float) -> None:
        """Take a move of the axis ``info`` that a GUI consumed. It can release but never push."""
        get_magnitude: Callable[[float], float] = abs
        old_value = self._get_value(info)
        if info.device_type is DeviceType.JOYSTICK:  # only its bindings know where it rests
            bindings = [
                binding
                for evaluator in self.get_evaluators()
                for binding in evaluator.active_bindings.get(info.channel, ())
            ]

            def get_magnitude(x: float) -> float:
                return sum(level for level, _ in (each.read_position(x, 0.0) for each in bindings))

        centre = 0.0 if old_value * value < 0 else old_value  # it counts only if the move passes it
        if (value := min(old_value, value, centre, key=get_magnitude)) != old_value:
            self.move_axis(info, value, RELEASE)

    def resume_axis(self, info: ControlInfo, value: float) -> None:
        """Take a position that was reached unobserved. Its value carries, and nothing presses."""
        self.positions[info.channel] = self._replace_component(info, value)
        for evaluator in self.evaluators:
            evaluator.carry_positions()
            self.router.mark_changed(evaluator.resolver.slot)

    def cancel_input(self) -> None:
        self._discard_pending_moves()
        super().cancel_input()

    def route_to(self, slots: Iterable[int]) -> None:
        self.positions |= self._pending_positions
        self._discard_pending_moves()
        super().route_to(slots)

    def _get_position(self, channel: int) -> Pair:
        return self._pending_positions.get(channel) or self.positions.get(channel, CENTRE)

    def _get_value(self, info: ControlInfo) -> float:
        x, y = self._get_position(info.channel)
        return y if info.direction.y else x

    def _replace_component(self, info: ControlInfo, value: float) -> Pair:
        if value and info.device_type is DeviceType.JOYSTICK:
            self.first_values.setdefault(info.channel, value)
        x, y = self._get_position(info.channel)
        return (x, value) if info.direction.y else (value, y)

    def _discard_pending_moves(self) -> None:
        for channel in self._pending_positions:
            self.router.pending_moves.pop((self, channel), None)
        self._pending_positions.clear()

    def _update_dpad(self, code: int) -> None:
        if code in _DPAD_CODES:
            up, down, left, right = (each in self.pressed_codes for each in _DPAD_CODES)
            self.axes[DPAD_X_INDEX:] = float(right - left), float(down - up)
