"""Waits for a player to use a control, for a rebinding screen."""

from collections.abc import Callable, Collection
from typing import Final, NamedTuple

from ecs_input.controls.analog import RELEASE_RATIO, TRIGGER_THRESHOLD
from ecs_input.controls.character import Character
from ecs_input.controls.control_info import (
    Control,
    DeviceType,
    ValueType,
    controls_overlap,
    find_overlap,
    get_code_control,
    get_code_direction,
    get_control_info,
)
from ecs_input.controls.duration import SECOND, TIME_TOLERANCE
from ecs_input.controls.gamepad import TOUCH_FAMILY, ControllerType, DeviceKind, PadButton
from ecs_input.controls.keys import MODIFIER_SIDES, Key
from ecs_input.controls.motion import PadGyro, PadTouchpad, TouchAxis
from ecs_input.controls.mouse import MouseAxis, MouseButton
from ecs_input.controls.refinements import chord, ranged
from ecs_input.controls.source import Source
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.routing.axis_classifier import AxisClassifier, AxisRange
from ecs_input.routing.capture_session import CaptureSession
from ecs_input.routing.handler import InputEvent
from ecs_input.routing.slot_evaluator import SlotEvaluator
from ecs_input.state.action_event import Phase
from ecs_input.state.clock import Clock

DEFAULT_CANCEL_CONTROLS: Final = (Key.ESCAPE, PadButton.START)
DEFAULT_MODIFIERS: Final = tuple(MODIFIER_SIDES)
_TYPING_KEYS: Final = (Key.LEFT_SHIFT, Key.RIGHT_SHIFT, Key.RIGHT_ALT)
#: How far a relative control must travel to be captured, in its own unit: by default pixels.
_MIN_TRAVEL: Final = 60
_OTHER_MIN_TRAVELS: Final[dict[Control, float]] = {
    PadGyro.AIM: 40,
    PadTouchpad.MOTION: 300,
    TouchAxis.PINCH: 0.5,
}


class CaptureOptions(NamedTuple):
    """The validated arguments of ``Bindings.capture``. The timeout is in nanoseconds."""

    timeout: int | None
    kind: DeviceKind | None
    is_analog: bool
    modifiers: Collection[Control]
    cancel_controls: Collection[Control]
    prefers_characters: bool


class Capture(CaptureSession):
    """Takes all of a slot's input until a fresh control or chord is used.

    Then it is ``done``, with a ``source`` or ``cancelled``. Get one from ``Bindings.capture``.
    """

    def __init__(
        self,
        on_finish: Callable[[CaptureSession], None],
        slot_evaluator: SlotEvaluator,
        clock: Clock,
        options: CaptureOptions,
    ) -> None:
        super().__init__(on_finish)
        #: The result, and the family of the pad that it came from.
        self.source: Source | None = None
        self.family: ControllerType | None = None
        self._slot_evaluator, self._clock, self._options = slot_evaluator, clock, options
        self._remaining_time = options.timeout
        self._held_modifiers: list[Control] = []
        self._travels: dict[Control, Vec2] = {}
        #: The sticks and triggers that are away from rest.
        self._deflected_controls: set[Control] = set()
        self._classifiers: dict[Control, AxisClassifier] = {}
        self._last_axis_events: dict[Control, InputEvent] = {}
        for evaluator in slot_evaluator.device_evaluators:
            for channel, axis in evaluator.axis_evaluators.items():
                position = Vec2(*axis.get_position())
                control = evaluator.resolver.get_event_control(evaluator.device, channel)
                if axis.is_raw_axis:
                    self._classifiers[control] = AxisClassifier(
                        position.x, True, evaluator.device.first_values.get(channel, 0.0)
                    )
                elif position.length() >= TRIGGER_THRESHOLD * RELEASE_RATIO:
                    self._deflected_controls.add(control)

    @property
    def remaining(self) -> float | None:
        """Seconds until the timeout, or None if there is none."""
        return None if self._remaining_time is None else max(0, self._remaining_time) / SECOND

    @property
    def _is_analog(self) -> bool:
        """Whether it takes a stick, an axis or motion whole."""
        return self._options.is_analog

    @property
    def _prefers_characters(self) -> bool:
        """Whether a key that types is captured as a ``Character``."""
        return self._options.prefers_characters

    def close(self) -> None:
        """Cancel the capture, unless it is already over."""
        self._finish_session(is_cancelled=True)

    def _observe_tick(self) -> None:
        # A push of one axis moves its neighbour a little too, so the furthest goes first.
        items = sorted(self._classifiers.items(), key=lambda item: -item[1].get_centred_travel())
        for axis, classifier in items:
            self._capture_range(axis, classifier.advance_time(self._clock.dt))
        if self._remaining_time is not None:
            self._remaining_time -= self._clock.dt
            if self._remaining_time <= TIME_TOLERANCE:
                self.close()

    def handle(self, event: InputEvent, /) -> bool:
        control, options = event.control, self._options
        if self.done or control is None:
            return True
        if event.phase is Phase.PRESSED and find_overlap(
            control, options.cancel_controls, event.device.family
        ):
            self.close()
        elif options.kind in (None, event.device.kind, _get_imitated_kind(control)):
            if event.phase is Phase.CHANGED:
                self._handle_motion(control, event)
            elif event.phase is Phase.RELEASED:
                self._handle_release(control, event)
            elif options.is_analog and controls_overlap(control, MouseAxis.WHEEL):
                self._handle_press(MouseAxis.WHEEL, event)
            elif not (options.is_analog and _is_pointer_finger(control, event)):
                self._handle_press(control, event)
        return True

    def _handle_press(self, control: Control, event: InputEvent) -> None:
        if not find_overlap(control, self._options.modifiers, event.device.family):
            if self._prefers_characters and event.characters:
                control = Character(event.characters[-1])
                if not control.character.isalpha():  # these modifiers are part of the symbol
                    self._held_modifiers = [
                        m for m in self._held_modifiers if m not in _TYPING_KEYS
                    ]
            self._accept_source(Source(control), event)
        elif control not in self._held_modifiers:
            self._held_modifiers.append(control)

    def _handle_release(self, control: Control, event: InputEvent) -> None:
        if control in self._held_modifiers and not event.cancelled:
            self._accept_source(Source(self._held_modifiers.pop()), event)  # only modifiers
        elif control in self._held_modifiers:
            self._held_modifiers.remove(control)

    def _handle_motion(self, control: Control, event: InputEvent) -> None:
        info = get_control_info(control)
        if info.device_type is DeviceType.JOYSTICK:
            value = event.vector.x
            if control not in self._classifiers:
                self._classifiers[control] = AxisClassifier(value, is_at_rest=False)
            self._last_axis_events[control] = event
            self._capture_range(control, self._classifiers[control].update_value(value))
        elif info.value_type is ValueType.DELTA:
            travel = self._travels.get(control, ZERO)
            # Each step of the mouse counts, but a hand's tremor must not add up to a turn.
            step = Vec2(event.vector.length(), 0) if control is MouseAxis.MOTION else event.vector
            self._travels[control] = travel = travel + step
            if self._is_analog and travel.length() > _OTHER_MIN_TRAVELS.get(control, _MIN_TRAVEL):
                self._accept_source(Source(control), event)
        else:
            self._handle_deflection(control, event)

    def _handle_deflection(self, control: Control, event: InputEvent) -> None:
        info, threshold = get_control_info(control), Source(control)._press_threshold
        level = 0.0 if self._is_rebounding(info.channel) else event.vector.length()
        if level >= threshold and control not in self._deflected_controls:
            self._deflected_controls.add(control)
            code = max(info.codes, key=lambda code: get_code_direction(code).dot(event.vector))
            self._handle_press(
                control if self._options.is_analog else get_code_control(code), event
            )
        elif level < threshold * RELEASE_RATIO:
            self._deflected_controls.discard(control)
            for modifier in [m for m in self._held_modifiers if controls_overlap(m, control)]:
                self._handle_release(modifier, event)

    def _capture_range(self, axis: Control, axis_range: AxisRange | None) -> None:
        if axis_range is not None and not self.done:
            is_whole_axis = self._options.is_analog and not axis_range.rest
            source = Source(axis) if is_whole_axis else ranged(axis, *axis_range)
            self._accept_source(source, self._last_axis_events[axis])

    def _accept_source(self, source: Source, event: InputEvent) -> None:
        held_modifiers = dict.fromkeys(
            find_overlap(control, self._options.modifiers, event.device.family) or control
            for control in self._held_modifiers
        )
        modifiers = [each for each in held_modifiers if not controls_overlap(each, source.control)]
        self.source = chord(*modifiers, source) if modifiers else source
        is_touch = event.device.kind is DeviceKind.TOUCH
        if source._info.is_on_pad:
            self.family = TOUCH_FAMILY if is_touch else event.device.family
        self._finish_session(is_cancelled=False)

    def _is_rebounding(self, channel: int) -> bool:
        axes = (
            each.axis_evaluators.get(channel) for each in self._slot_evaluator.device_evaluators
        )
        return any(axis and axis.is_rebounding for axis in axes)


def _is_pointer_finger(control: Control, event: InputEvent) -> bool:
    """Return whether a press is only the landing of a finger, which may start a pan or a pinch."""
    return event.device.kind is DeviceKind.TOUCH and control is MouseButton.LEFT


def _get_imitated_kind(control: Control) -> DeviceKind:
    """Return the kind of device that has ``control``, or that a finger stands in for."""
    return DeviceKind.GAMEPAD if get_control_info(control).is_on_pad else DeviceKind.KEYBOARD_MOUSE
