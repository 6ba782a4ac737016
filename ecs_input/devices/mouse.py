"""The mouse: its position, its motion and its wheel."""

from collections.abc import Iterable
from typing import Final

from ecs_input.controls.action_edge import EdgeKind
from ecs_input.controls.control_info import DeviceType, get_codes, get_control_info
from ecs_input.controls.mouse import MouseAxis, MouseButton, Wheel
from ecs_input.controls.travel import DELIBERATE_MOUSE_TRAVEL, TravelTracker
from ecs_input.controls.vec2 import Vec2
from ecs_input.controls.viewport import Viewport
from ecs_input.devices.routed_device import RoutedDevice, UnroutedPressCallback
from ecs_input.routing.input_router import InputRouter
from ecs_input.state.edges import MAX_EDGE_COUNT
from ecs_input.state.raw_state import NO_BUTTONS, ORIGIN, PointerState
from ecs_input.state.slot_sample import SlotSample

_MOTION_CHANNEL: Final = get_control_info(MouseAxis.MOTION).channel
#: The negative and the positive direction of the wheel's x and y.
_WHEEL_DIRECTIONS: Final = ((Wheel.LEFT, Wheel.RIGHT), (Wheel.DOWN, Wheel.UP))


class MouseDevice(RoutedDevice):
    """Besides driving bindings, it accumulates the next tick's ``PointerState``."""

    def __init__(self, router: InputRouter, on_unrouted_press: UnroutedPressCallback) -> None:
        super().__init__(router, on_unrouted_press, DeviceType.MOUSE)
        self.viewport: Viewport | None = None
        #: The size of what the game draws on, and whether the toolkit scales that to the window.
        self.picture_size: tuple[int, int] | None = None
        self.is_scaled = False
        self.is_captured = self.is_in_window = False
        #: The last reported position, before any viewport.
        self.position: Vec2 | None = None
        #: Whether the next tick's pointer differs from the current one.
        self.is_dirty = False
        self.cursor, self._is_on_picture = ORIGIN, False
        self._published_cursor: Vec2 | None = None
        self._raw_delta = self._wheel = ORIGIN
        self._notch_fractions = [0.0, 0.0]
        self._held_buttons = self._pressed_buttons = self._released_buttons = NO_BUTTONS
        self._travel = TravelTracker(DELIBERATE_MOUSE_TRAVEL)
        #: The same while a virtual cursor leads, for which a jump of position counts too.
        self._cursor_travel = TravelTracker(DELIBERATE_MOUSE_TRAVEL)
        #: The slots that the mouse has left, each with the buttons that its next tick releases.
        self._previous_slots: dict[SlotSample, frozenset[MouseButton]] = {}

    def set_button(self, button: MouseButton, is_down: bool, release_kind: EdgeKind) -> None:
        (code,) = get_codes(button)
        self._mark_dirty()
        if not is_down:
            self._released_buttons |= self._held_buttons & {button}
            self._held_buttons -= {button}
            self.release_button(code, release_kind)
        elif code not in self.pressed_codes:
            self._held_buttons |= {button}
            self._pressed_buttons |= {button}
            self._take_over_cursor()
            self.press_button(code)

    def move_pointer(self, position: Vec2, delta: Vec2) -> None:
        old_position, self.position, self.is_in_window = self.position, position, True
        self.update_cursor()
        if self.evaluators and not self.evaluators[0].sample.cursor_driver.follows_mouse:
            jump = position - (ORIGIN if old_position is None else old_position)
            step = delta if delta and old_position is None else max(delta, jump, key=Vec2.length)
            if self._cursor_travel.add_motion(step, self.router.clock.now):
                self._take_over_cursor()
        if delta:
            self._raw_delta += delta
            is_deliberate = self._travel.add_motion(delta, self.router.clock.now)
            self.add_motion(_MOTION_CHANNEL, delta, is_deliberate)

    def turn_wheel(self, notches: Vec2) -> None:
        self._wheel += notches
        self._mark_dirty()
        for axis, amount in enumerate(notches):
            if amount:
                fraction = self._notch_fractions[axis]
                total = amount + (fraction if fraction * amount > 0 else 0)
                self._notch_fractions[axis] = total - int(total)
                notch_count = min(abs(int(total)), MAX_EDGE_COUNT // 2)
                (code,) = get_codes(_WHEEL_DIRECTIONS[axis][amount > 0])
                for evaluator in self.get_evaluators():
                    evaluator.handle_wheel(code, notch_count, abs(amount))

    def get_cursor_bounds(self) -> tuple[int, int] | None:
        """Return the size of the area that ``cursor`` is measured in, if it is known."""
        viewport = self.viewport
        return (viewport.width, viewport.height) if viewport else self.picture_size

    def update_cursor(self) -> None:
        """Compute the cursor again, after a change of position, picture or viewport."""
        self._mark_dirty()
        if (position := self.position) is None:
            return
        viewport, size = self.viewport, self.picture_size
        if viewport is None and size and self.is_scaled:
            viewport = Viewport(*size)
        if viewport:
            size = size or (viewport.width, viewport.height)
            self.cursor, self._is_on_picture = viewport.locate(position, size)
        else:
            self.cursor = position
            width, height = size or (0, 0)
            self._is_on_picture = size is None or (
                0 <= position.x < width and 0 <= position.y < height
            )
        for evaluator in self.evaluators:
            if evaluator.sample.cursor_driver.follows_mouse:
                evaluator.sample.cursor = self.cursor

    def publish_pointer(self) -> None:
        """Write the next tick's pointer to the slots' samples."""
        cursor, previous_cursor = self.cursor, self._published_cursor
        if self.position is not None:
            self._published_cursor = cursor
        pointer = PointerState(
            cursor,
            self._is_on_picture and self.is_in_window and not self.is_captured,
            ORIGIN if previous_cursor is None else cursor - previous_cursor,
            self._raw_delta,
            self._wheel,
            self._held_buttons,
            self._pressed_buttons,
            self._released_buttons,
        )
        self._raw_delta = self._wheel = ORIGIN
        self._pressed_buttons = self._released_buttons = NO_BUTTONS
        if previous_slots := self._previous_slots:
            for sample, buttons in previous_slots.items():
                sample.pointer = PointerState(released_buttons=buttons)
                sample.mark_dirty()
            self._previous_slots = {
                s: NO_BUTTONS for s, buttons in previous_slots.items() if buttons
            }
        for evaluator in self.evaluators:
            evaluator.sample.pointer = pointer
            evaluator.sample.mark_dirty()
        self.is_dirty = bool(self._previous_slots) or pointer != pointer.get_steady_state()

    def cancel_input(self) -> None:
        self._released_buttons |= self._held_buttons
        self._held_buttons = NO_BUTTONS
        self._mark_dirty()
        super().cancel_input()

    def route_to(self, slots: Iterable[int]) -> None:
        if [evaluator.resolver.slot for evaluator in self.evaluators] == (slots := list(slots)):
            return
        for evaluator in self.evaluators:
            self._previous_slots[evaluator.sample] = evaluator.sample.pointer.held_buttons
            evaluator.sample.cursor = ORIGIN
        self._held_buttons = self._pressed_buttons = self._released_buttons = NO_BUTTONS
        super().route_to(slots)
        self.update_cursor()

    def _take_over_cursor(self) -> None:
        """Have a virtual cursor follow the mouse, unless that has no position on the picture."""
        if self.position is not None and not self.is_captured:
            for evaluator in self.evaluators:
                evaluator.sample.cursor_driver.follows_mouse = True
                evaluator.sample.cursor = self.cursor

    def _mark_dirty(self) -> None:
        self.is_dirty = self.router.pending_work.is_due = True
