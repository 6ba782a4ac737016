"""The model of the touch screen: on-screen controls, the pointer finger, pan and pinch."""

from dataclasses import dataclass
from math import log2

from ecs_input import MouseButton, OnScreenButton, OnScreenStick
from tests.model.game import SCREEN_SIZE

#: Fingers that are closer than this many pixels count as this far apart.
_MIN_PINCH_DISTANCE = 8


@dataclass
class ScreenControl:
    """A finger does not tell equal controls apart."""

    component: OnScreenButton | OnScreenStick
    owner: int

    def contains_position(self, position):
        (left, top, width, height), (x, y) = self.component.area, position
        return left <= x <= left + width and top <= y <= top + height


@dataclass(eq=False)
class Finger:
    origin: tuple
    position: tuple
    #: The control that it landed on, and the one that it is on.
    first_control: ScreenControl | None
    control: ScreenControl | None
    #: Whether it is on no control, and so can point, pan and pinch.
    is_free: bool
    #: Whether it has moved as the oldest finger on its stick.
    is_steering: bool = False
    #: How long it has been near ``rest_position``.
    tick_count: int = 0
    rest_position: tuple | None = None


class TouchModel:
    """Takes the same commands as ``Game``. Pixels are complex numbers."""

    def __init__(self, binds_pinch):
        self.binds_pinch, self.size = binds_pinch, SCREEN_SIZE
        #: The controls by name and the fingers by id, oldest first.
        self.controls, self.fingers = {}, {}
        self.pointer, self.is_clicking, self.cursor = None, False, 0j
        self._used_slots = set()
        self.begin_tick()

    def begin_tick(self):
        for finger in self.fingers.values():
            finger.tick_count += 1
        self.pan, self.pinch, self.is_cancelled = 0j, 0, False
        self._earlier_holds = [self._list_holds()]

    def list_button_states(self, slot, button):
        """Return whether ``button`` was down: before this tick, after each step, and now."""
        return [(slot, button) in holds for holds in (*self._earlier_holds, self._list_holds())]

    def get_stick_position(self, slot, stick):
        finger = self._get_stick_fingers().get((slot, stick))
        if not (finger and finger.is_steering):
            return 0
        offset = self._convert_to_pixels(finger.position) - self._convert_to_pixels(finger.origin)
        return offset / max(finger.control.component.radius * min(self.size), abs(offset))

    def set_screen_control(self, name, component, owner):
        deleted, self.is_cancelled = self.controls.pop(name, None), True
        if component and owner is not None:
            self.controls[name] = ScreenControl(component, owner)
        if deleted and deleted not in self.controls.values():
            self.fingers = {k: f for k, f in self.fingers.items() if f.control != deleted}

    def press_finger(self, finger_id, position):
        control = self._find_control(position, OnScreenButton) or self._find_control(
            position, OnScreenStick
        )
        used_slots = self._used_slots & {each.owner for each in self.controls.values()}
        is_free = not control and (not used_slots or 0 in used_slots)  # slot 0 has the mouse
        finger = self.fingers[finger_id] = Finger(position, position, control, control, is_free)
        self._used_slots.update([control.owner] if control else ())
        if is_free and self.binds_pinch and self._list_free_fingers() != [finger]:
            self.is_clicking, self.is_cancelled, self.pointer = False, True, None
        elif is_free and (self.pointer is None or self._is_resting(self.pointer)):
            self.is_cancelled |= self.pointer is not None
            self.pointer, self.is_clicking = finger, True
            self.cursor = self._convert_to_pixels(position)

    def _is_resting(self, finger):
        return finger.tick_count >= 30

    def _follow_travel(self, finger):
        start = self._convert_to_pixels(finger.rest_position or finger.origin)
        if abs(self._convert_to_pixels(finger.position) - start) >= 24:
            finger.tick_count, finger.rest_position = 0, finger.position
            is_pointer_free = self.pointer is None or self._is_resting(self.pointer)
            if finger.is_free and is_pointer_free and not self.binds_pinch:
                self.is_cancelled |= self.is_clicking
                self.pointer, self.is_clicking = finger, False

    def _demote_idle_fingers(self, finger):
        def is_centred(each):
            offset = self._convert_to_pixels(each.position) - self._convert_to_pixels(each.origin)
            return abs(offset) < 0.2 * each.control.component.radius * min(self.size)

        is_on_stick = finger.control and isinstance(finger.control.component, OnScreenStick)
        if is_on_stick and not is_centred(finger):
            for finger_id, other in list(self.fingers.items()):
                if (
                    other.control == finger.control
                    and is_centred(other)
                    and self._is_resting(other)
                ):
                    other.is_steering, self.fingers[finger_id] = False, self.fingers.pop(finger_id)

    def _is_near_own_button(self, finger):
        if finger.control is None:
            return False
        left, top, width, height = finger.control.component.area
        margin_x, margin_y = (0.015 * min(self.size) / length for length in self.size)
        x, y = (min(1, max(0, each)) for each in finger.position)
        return (
            left - margin_x <= x <= left + width + margin_x
            and top - margin_y <= y <= top + height + margin_y
        )

    def move_fingers(self, positions):
        before = self._list_pinch_pixels()
        for finger_id, position in positions.items():
            if finger := self.fingers.get(finger_id):
                finger.position = position
                self._follow_travel(finger)
                self._demote_idle_fingers(finger)
                finger.is_steering = finger in self._get_stick_fingers().values()
                if finger is self.pointer:
                    self.cursor = self._convert_to_pixels(position)
                elif self._is_near_own_button(finger):
                    continue
                elif finger.first_control and isinstance(
                    finger.first_control.component, OnScreenButton
                ):
                    if (control := self._find_control(position, OnScreenButton)) != finger.control:
                        finger.control = None  # it leaves one button before it reaches the next
                        self._earlier_holds.append(self._list_holds())
                    finger.control = control
                    self._used_slots.update([control.owner] if control else ())
                    self._earlier_holds.append(self._list_holds())
        after = self._list_pinch_pixels()
        if len(after) == 2 and self.binds_pinch:
            self.pan = (sum(after) - sum(before)) / 2
            old, new = (max(abs(a - b), _MIN_PINCH_DISTANCE) for a, b in (before, after))
            self.pinch = log2(new / old)

    def release_finger(self, finger_id, cancelled):
        self.is_cancelled = cancelled
        if self.fingers.pop(finger_id, None) is self.pointer:
            self.pointer, self.is_clicking = None, False

    def resize(self, width, height):
        if (width, height) != self.size:
            self.size = width, height
            self.set_focus(False)

    def set_focus(self, has_focus):
        self.fingers, self.pointer, self.is_clicking, self.is_cancelled = {}, None, False, True

    def _list_holds(self):
        return [(0, MouseButton.LEFT)] * self.is_clicking + [
            (finger.control.owner, finger.control.component.button)
            for finger in self.fingers.values()
            if finger.control and isinstance(finger.control.component, OnScreenButton)
        ]

    def _get_stick_fingers(self):
        """Return the oldest finger on each stick, by (slot, stick)."""
        return {
            (finger.control.owner, finger.control.component.stick): finger
            for finger in reversed(self.fingers.values())
            if finger.control and isinstance(finger.control.component, OnScreenStick)
        }

    def _list_free_fingers(self):
        return [finger for finger in self.fingers.values() if finger.is_free]

    def _list_pinch_pixels(self):
        return [self._convert_to_pixels(f.position) for f in self._list_free_fingers()[:2]]

    def _find_control(self, position, component_type):
        for control in reversed(self.controls.values()):
            if isinstance(control.component, component_type) and control.contains_position(
                position
            ):
                return control
        return None

    def _convert_to_pixels(self, position):
        return complex(position[0] * self.size[0], position[1] * self.size[1])
