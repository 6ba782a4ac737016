"""The pads that on-screen controls act as, one for each slot."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from ecs_input.components.on_screen import OnScreenButton, OnScreenStick
from ecs_input.controls.action_edge import RELEASE, EdgeKind
from ecs_input.controls.actions import ActionId
from ecs_input.controls.control_info import (
    find_overlap,
    get_codes,
    get_control_info,
)
from ecs_input.controls.gamepad import TOUCH_DEVICE, TOUCH_FAMILY, PadButton, PadStick
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.devices.gamepad import GamepadDevice
from ecs_input.routing.context_stack import is_modal, iterate_live_bindings
from ecs_input.routing.input_router import InputRouter


class OnScreenControl(NamedTuple):
    component: OnScreenStick | OnScreenButton
    slot: int

    @property
    def pad_control(self) -> PadStick | PadButton:
        component = self.component
        return component.stick if isinstance(component, OnScreenStick) else component.button

    def contains_point(self, point: Vec2, margin: Vec2 = ZERO) -> bool:
        left, top, width, height = self.component.area
        (x, y), (margin_x, margin_y) = point, margin
        return (
            left - margin_x <= x <= left + width + margin_x
            and top - margin_y <= y <= top + height + margin_y
        )


class OnScreenPads:
    def __init__(self, router: InputRouter) -> None:
        self._router = router
        self._pads: dict[int, GamepadDevice] = {}
        #: The control that each finger is using, the earliest first.
        self._controls_by_finger: dict[object, OnScreenControl] = {}

    def set_controls(self, controls: Iterable[OnScreenControl]) -> None:
        """Give each slot's pad exactly the buttons and sticks that are on the screen."""
        codes: dict[int, set[int]] = {slot: set() for slot in self._pads}
        for each in controls:
            codes.setdefault(each.slot, set()).update(get_codes(each.pad_control, TOUCH_FAMILY))
        for slot, slot_codes in codes.items():
            pad = self._pads.get(slot) or self._add_pad(slot)
            if pad.available_codes != frozenset(slot_codes):
                pad.available_codes = frozenset(slot_codes)
                self._router.mark_changed(slot)  # which hides a toggle whose button is gone

    def is_live(self, control: OnScreenControl, ignored_ids: Container[ActionId]) -> bool:
        """Return False if a modal context leaves ``control`` nothing to drive but those actions."""
        entries = self._router.slot_evaluators[control.slot].entries
        if not any(map(is_modal, entries)):
            return True  # the game can read it raw, with no binding
        (evaluator,) = self._pads[control.slot].get_evaluators()
        channel = get_control_info(control.pad_control, TOUCH_FAMILY).channel
        return bool(evaluator.table[channel].handlers) or any(
            find_overlap(control.pad_control, (source.control, *source.modifiers), TOUCH_FAMILY)
            for action_id, source, _ in iterate_live_bindings(
                entries, TOUCH_FAMILY, is_on_screen=True
            )
            if action_id not in ignored_ids
        )

    def press_control(self, control: OnScreenControl, finger: object) -> None:
        self._controls_by_finger[finger], pad = control, self._pads[control.slot]
        for evaluator in pad.get_evaluators():
            evaluator.sample.mark_dirty()
            evaluator.mark_used(self._router.clock.now)
        if isinstance(control.pad_control, PadButton):
            pad.set_button(control.pad_control, True, RELEASE)
        self._router.evaluate_pending_axes()

    def move_stick(self, control: OnScreenControl, finger: object, position: Vec2) -> None:
        """Move the stick, unless an earlier finger is using it."""
        if self._find_first_finger(control) is finger:
            channel = get_control_info(control.pad_control).channel
            self._pads[control.slot].move_channel(channel, (position.x, position.y), RELEASE)

    def demote_finger(self, finger: object) -> None:
        """Have ``finger`` count as the latest on its control."""
        self._controls_by_finger[finger] = self._controls_by_finger.pop(finger)

    def release_control(self, control: OnScreenControl, finger: object, kind: EdgeKind) -> None:
        was_first, pad = self._find_first_finger(control) is finger, self._pads[control.slot]
        del self._controls_by_finger[finger]
        info = get_control_info(control.pad_control, TOUCH_FAMILY)
        if isinstance(control.pad_control, PadStick):
            if was_first:
                pad.move_channel(info.channel, (0.0, 0.0), kind)
            return
        # Another finger can be on the same button, or on the opposite direction of a stick.
        for held in reversed(self._controls_by_finger.values()):
            button = held.pad_control
            other = get_control_info(button, TOUCH_FAMILY)
            is_same_axis = other.channel == info.channel and other.direction.dot(info.direction)
            if held.slot == control.slot and is_same_axis and isinstance(button, PadButton):
                pad.set_button(button, True, kind)
                break
        else:
            pad.set_button(control.pad_control, False, kind)
        self._router.evaluate_pending_axes()

    def cancel_input(self) -> None:
        for pad in self._pads.values():
            pad.cancel_input()

    def _add_pad(self, slot: int) -> GamepadDevice:
        self._pads[slot] = pad = GamepadDevice(self._router, lambda *_: None, TOUCH_FAMILY, "")
        pad.active_device = TOUCH_DEVICE
        pad.route_to((slot,))
        return pad

    def _find_first_finger(self, control: OnScreenControl) -> object:
        return next(
            finger
            for finger, other in self._controls_by_finger.items()
            if other.pad_control is control.pad_control and other.slot == control.slot
        )
