"""Gives each finger its role: an on-screen control, the pointer, or half of a pan and pinch."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from math import log2
from typing import Final

from attrs import define

from ecs_input.components.on_screen import OnScreenButton, OnScreenStick
from ecs_input.controls.action_edge import CANCEL, RELEASE, EdgeKind
from ecs_input.controls.actions import ActionId
from ecs_input.controls.control_info import get_control_info
from ecs_input.controls.duration import SECOND
from ecs_input.controls.gamepad import KEYBOARD_AND_MOUSE, TOUCH_DEVICE
from ecs_input.controls.motion import TouchAxis
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.vec2 import ZERO, Vec2, clamp
from ecs_input.devices.mouse import MouseDevice
from ecs_input.devices.on_screen_pads import OnScreenControl, OnScreenPads
from ecs_input.routing.capture import Capture
from ecs_input.routing.input_router import InputRouter

#: The size that is assumed until a backend has reported one.
_DEFAULT_SIZE: Final = (1280, 720)
#: Fingers that are closer than this many pixels count as this far apart.
_MIN_PINCH_DISTANCE: Final = 8.0
#: A backend that loses releases cannot grow the table of fingers past this.
_MAX_FINGER_COUNT: Final = 32
#: How far a finger can stray from its button, as a fraction of the picture's shorter side.
_BUTTON_MARGIN: Final = 0.015
#: A finger that has stayed within this many pixels for this many nanoseconds may be a palm.
_REST_DURATION: Final = SECOND // 2
_REST_DISTANCE: Final = 24
_MAX_IDLE_PUSH: Final = 0.2
_PAN_CHANNEL: Final = get_control_info(TouchAxis.PAN).channel
_PINCH_CHANNEL: Final = get_control_info(TouchAxis.PINCH).channel


@define(eq=False)
class Finger:
    #: Where it landed and where it is, in the picture's pixels. It can be outside the picture.
    origin: Vec2
    position: Vec2
    #: When and where it last came to rest.
    rest_time: int
    rest_position: Vec2
    can_point: bool
    #: The control that it is using. Once it has used one, it is never the pointer.
    control: OnScreenControl | None = None
    #: Whether it landed on a button, and so presses any other that it slides to.
    is_sliding: bool = False


class TouchScreen:
    def __init__(
        self, router: InputRouter, mouse: MouseDevice, on_slots_changed: Callable[[], None]
    ) -> None:
        self._router, self._mouse, self._on_slots_changed = router, mouse, on_slots_changed
        self._pads = OnScreenPads(router)
        #: In order of precedence.
        self.controls: Sequence[OnScreenControl] = ()
        #: Calls ``set_controls`` with those of the current world.
        self.update_controls: Callable[[], None] = lambda: None
        #: Whether the game has ever had an on-screen control; and whether a menu hides them.
        self.has_had_controls = self.is_suspended = False
        #: Whether a menu needs to tell a finger from the mouse.
        self.has_finger_reader = False
        #: The actions that move the focus among things that a finger can tap.
        self.navigation_ids: set[ActionId] = set()
        #: The slots whose controls have been touched since they were last vacated.
        self.used_slots: dict[int, None] = {}
        self.fingers: dict[Hashable, Finger] = {}
        #: The fingers that landed on no control, the oldest first; and the one that is the pointer.
        self._free_fingers: list[Finger] = []
        self._pointer_finger: Finger | None = None

    def set_controls(self, controls: Sequence[OnScreenControl]) -> None:
        if (controls := [] if self.is_suspended else controls) == list(self.controls):
            return
        self.controls, self.has_had_controls = controls, True
        for finger in self.fingers.values():
            if finger.control and finger.control not in controls:
                self._set_control(finger, None, CANCEL)
                finger.is_sliding = False
        self._pads.set_controls(controls)

    def is_live(self, control: OnScreenControl) -> bool:
        """Return whether ``control`` takes fingers, and so is drawn."""
        return self._pads.is_live(control, self.navigation_ids)

    def get_picture_size(self) -> tuple[int, int]:
        return self._mouse.get_cursor_bounds() or _DEFAULT_SIZE

    def get_stick_position(self, finger: Finger, stick: OnScreenStick) -> Vec2:
        radius = stick.radius * min(self.get_picture_size())
        return ((finger.position - finger.origin) / radius).limited()

    def press_finger(self, finger_id: Hashable, fractions: Vec2, can_point: bool) -> None:
        self.release_finger(finger_id, CANCEL)  # the release between two presses was lost
        if len(self.fingers) >= _MAX_FINGER_COUNT:
            self.release_finger(next(iter(self.fingers)), CANCEL)
        self.update_controls()
        position = self._convert_to_picture(fractions)
        finger = Finger(position, position, self._router.clock.now, position, can_point)
        self.fingers[finger_id] = finger
        if control := self._find_control(position, (OnScreenButton, OnScreenStick)):
            finger.is_sliding = isinstance(control.component, OnScreenButton)
            self._set_control(finger, control, RELEASE)
            return
        if self._is_mouse_of_other_player():
            return
        self._free_fingers.append(finger)
        if len(self._free_fingers) > 1 and self._is_pinch_bound():
            self._release_pointer(CANCEL)  # it was the start of a pinch, and no click
        elif self._take_pointer(finger):
            with self._act_as_mouse() as mouse:
                mouse.move_pointer(self._convert_to_window(fractions), ZERO)
                mouse.set_button(MouseButton.LEFT, True, RELEASE)

    def move_fingers(self, moves: Sequence[tuple[Hashable, Vec2]]) -> None:
        """Move some fingers together, so that a pan does not read as a pinch and its reverse."""
        pair = self._free_fingers[:2]
        old_positions = [finger.position for finger in pair]
        for finger_id, fractions in moves:
            if finger := self.fingers.get(finger_id):
                self._move_finger(finger, fractions)
        if len(pair) == 2 and (positions := [finger.position for finger in pair]) != old_positions:
            self._report_pinch(old_positions, positions)

    def release_finger(self, finger_id: Hashable, kind: EdgeKind) -> None:
        if finger := self.fingers.pop(finger_id, None):
            self._set_control(finger, None, kind)
            if finger in self._free_fingers:
                self._free_fingers.remove(finger)
            if finger is self._pointer_finger:
                self._release_pointer(kind)

    def cancel_fingers(self) -> None:
        for finger_id in list(self.fingers):
            self.release_finger(finger_id, CANCEL)

    def cancel_input(self) -> None:
        """Cancel the fingers, and any toggle that they have left on."""
        self._pads.cancel_input()
        self.cancel_fingers()

    def vacate_slot(self, slot: int) -> None:
        if slot in self.used_slots:
            del self.used_slots[slot]
            self._on_slots_changed()

    def _move_finger(self, finger: Finger, fractions: Vec2) -> None:
        old_position, finger.position = finger.position, self._convert_to_picture(fractions)
        if (finger.position - finger.rest_position).length() >= _REST_DISTANCE:
            finger.rest_time, finger.rest_position = self._router.clock.now, finger.position
            if finger in self._free_fingers and not self._is_pinch_bound():
                self._take_pointer(finger)  # it looks around, and does not click
        if finger.is_sliding:
            if not (
                finger.control
                and self._is_on_control(finger.position, finger.control, _BUTTON_MARGIN)
            ):
                self._set_control(
                    finger, self._find_control(finger.position, (OnScreenButton,)), RELEASE
                )
        elif finger.control and isinstance(stick := finger.control.component, OnScreenStick):
            position = self.get_stick_position(finger, stick)
            for other in self.fingers.values() if position.length() >= _MAX_IDLE_PUSH else ():
                if other.control == finger.control and self._is_idle_on_stick(other, stick):
                    self._pads.demote_finger(other)  # a palm must not keep the stick
            self._pads.move_stick(finger.control, finger, position)
        elif finger is self._pointer_finger:
            _, _, scale = self._get_picture_placement()
            with self._act_as_mouse() as mouse:
                delta = (finger.position - old_position) * scale
                mouse.move_pointer(self._convert_to_window(fractions), delta)

    def _set_control(self, finger: Finger, control: OnScreenControl | None, kind: EdgeKind) -> None:
        if control == (old_control := finger.control):
            return
        finger.control = control
        if old_control:  # first, since one finger must not make a chord
            self._pads.release_control(old_control, finger, kind)
        if control:
            if control.slot not in self.used_slots:
                self.used_slots[control.slot] = None
                self._on_slots_changed()
            self._pads.press_control(control, finger)

    def _is_mouse_of_other_player(self) -> bool:
        """Return whether the touch screen is in use by a player who does not have the mouse."""
        slots = {control.slot for control in self.controls if control.slot in self.used_slots}
        return bool(slots) and slots.isdisjoint(e.resolver.slot for e in self._mouse.evaluators)

    def _find_control(self, position: Vec2, types: tuple[type, ...]) -> OnScreenControl | None:
        for control in self.controls:
            is_hit = type(control.component) in types and self._is_on_control(position, control)
            if is_hit and self.is_live(control):
                return control
        return None

    def _is_on_control(self, position: Vec2, control: OnScreenControl, margin: float = 0.0) -> bool:
        width, height = self.get_picture_size()
        # A finger in the bars around the picture counts as on its edge.
        point = Vec2(clamp(position.x / width, 0.0), clamp(position.y / height, 0.0))
        return control.contains_point(
            point, Vec2(1 / width, 1 / height) * (margin * min(width, height))
        )

    def _take_pointer(self, finger: Finger) -> bool:
        """Make ``finger`` the pointer and return True, unless another one is in use as that."""
        current = self._pointer_finger
        if not finger.can_point or (current and not self._is_resting(current)):
            return False
        self._release_pointer(CANCEL)
        self._pointer_finger = finger
        return True

    def _is_resting(self, finger: Finger) -> bool:
        return self._router.clock.now - finger.rest_time >= _REST_DURATION

    def _is_idle_on_stick(self, finger: Finger, stick: OnScreenStick) -> bool:
        push = self.get_stick_position(finger, stick).length()
        return push < _MAX_IDLE_PUSH and self._is_resting(finger)

    def _release_pointer(self, kind: EdgeKind) -> None:
        if self._pointer_finger:
            self._pointer_finger = None
            with self._act_as_mouse() as mouse:
                mouse.set_button(MouseButton.LEFT, False, kind)

    def _is_pinch_bound(self) -> bool:
        """Return whether a binding or a capture on the mouse's slot takes a pan or a pinch."""
        for evaluator in self._mouse.get_evaluators():
            entries = self._router.slot_evaluators[evaluator.resolver.slot].entries
            if any(isinstance(entry, Capture) and entry._is_analog for entry in entries):
                return True
            if any(evaluator.table[n].reachable_bindings for n in (_PAN_CHANNEL, _PINCH_CHANNEL)):
                return True
        return False

    def _report_pinch(self, old_positions: list[Vec2], positions: list[Vec2]) -> None:
        (old_first, old_second), (first, second) = old_positions, positions
        old_distance = max(_MIN_PINCH_DISTANCE, (old_first - old_second).length())
        pinch = log2(max(_MIN_PINCH_DISTANCE, (first - second).length()) / old_distance)
        pan = (first + second - old_first - old_second) / 2
        with self._act_as_mouse() as mouse:
            # Rounding drops the error of floats, so that a pure pan is no pinch.
            for channel, (x, y) in ((_PAN_CHANNEL, pan), (_PINCH_CHANNEL, (pinch, 0.0))):
                if delta := Vec2(round(x, 9), round(y, 9)):
                    mouse.add_motion(channel, delta, is_deliberate=True)

    @contextmanager
    def _act_as_mouse(self) -> Iterator[MouseDevice]:
        self._mouse.active_device = TOUCH_DEVICE
        try:
            yield self._mouse
        finally:
            self._mouse.active_device = KEYBOARD_AND_MOUSE

    def _get_window_size(self) -> tuple[int, int]:
        return self._mouse.picture_size or self.get_picture_size()

    def _get_picture_placement(self) -> tuple[int, int, float]:
        """Return the picture's left and top in the window, and its scale."""
        if (viewport := self._mouse.viewport) is None:
            return 0, 0, 1
        left, top, width, _ = viewport.rect(self._get_window_size())
        return left, top, width / viewport.width

    def _convert_to_window(self, fractions: Vec2) -> Vec2:
        width, height = self._get_window_size()
        x, y = fractions
        return Vec2(min(int(x * width), width - 1), min(int(y * height), height - 1))

    def _convert_to_picture(self, fractions: Vec2) -> Vec2:
        width, height = self._get_window_size()
        left, top, scale = self._get_picture_placement()
        return Vec2((fractions.x * width - left) / scale, (fractions.y * height - top) / scale)
