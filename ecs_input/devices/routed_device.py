"""A device with buttons, and the slots that it drives. The keyboard is no more than this."""

from collections.abc import Callable, Iterable

from ecs_input.controls.action_edge import EdgeKind
from ecs_input.controls.control_info import DeviceType
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.vec2 import Vec2
from ecs_input.routing.device_evaluator import DeviceEvaluator
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.input_router import InputRouter
from ecs_input.state.raw_state import NO_AXES

type UnroutedPressCallback = Callable[[RoutedDevice, int], None]
"""Receives a device that has no slot, and the code that was pressed on it."""


class RoutedDevice(DeviceState):
    def __init__(
        self,
        router: InputRouter,
        on_unrouted_press: UnroutedPressCallback,
        device_type: DeviceType,
        family: ControllerType | None = None,
        name: str = "",
    ) -> None:
        super().__init__(device_type, family, name)
        self.router, self.on_unrouted_press = router, on_unrouted_press
        #: One for each slot that the device drives.
        self.evaluators: tuple[DeviceEvaluator, ...] = ()
        router.devices.append(self)

    def get_evaluators(self) -> tuple[DeviceEvaluator, ...]:
        """Return ``evaluators``, with every change of bindings applied. Call it before an event."""
        if self.router.changed_slots:
            self.router.recompile_bindings()
        return self.evaluators

    def press_button(self, code: int) -> None:
        if code in self.pressed_codes:
            return  # key repeat is not a press
        if self.router.changed_slots:
            self.router.recompile_bindings()
        self.pressed_codes[code] = None
        if not self.evaluators:
            self.last_use_time = self.router.clock.now
            self.on_unrouted_press(self, code)
        for evaluator in self.evaluators:
            evaluator.handle_press(code)

    def set_characters(self, code: int, character_codes: tuple[int, ...]) -> None:
        """Set the characters that the next press of the key ``code`` counts as."""
        if code not in self.pressed_codes and self.character_codes.get(code, ()) != character_codes:
            self.character_codes[code] = character_codes
            for evaluator in self.evaluators:
                evaluator.table.pop(code, None)

    def release_button(self, code: int, kind: EdgeKind) -> None:
        if code in self.pressed_codes:
            if self.router.changed_slots:
                self.router.recompile_bindings()
            del self.pressed_codes[code]
            for evaluator in self.evaluators:
                evaluator.handle_release(code, kind)

    def add_motion(self, channel: int, delta: Vec2, is_deliberate: bool) -> None:
        for evaluator in self.get_evaluators():
            if is_deliberate:
                evaluator.mark_used(self.router.clock.now)
            evaluator.handle_delta(channel, delta)

    def consume_press(self, code: int) -> None:
        """Record a press that a GUI consumed, so that its repeats are not presses either."""
        self.pressed_codes[code] = None

    def cancel_input(self) -> None:
        """Forget everything that is down or deflected, and release it as cancelled."""
        evaluators = self.get_evaluators()
        self.pressed_codes.clear()
        self.positions.clear()
        self.axes[:] = NO_AXES
        for evaluator in evaluators:
            evaluator.cancel_input()

    def route_to(self, slots: Iterable[int]) -> None:
        """Drive ``slots``. A slot that stays keeps what is held; a new one gets values only."""
        router = self.router
        old_evaluators = {each.resolver.slot: each for each in self.get_evaluators()}
        self.evaluators = tuple(
            old_evaluators.pop(n) if n in old_evaluators else self._join_slot(n) for n in slots
        )
        for slot, evaluator in old_evaluators.items():
            router.slot_evaluators[slot].remove_device(evaluator)
            router.mark_changed(slot)

    def _join_slot(self, slot: int) -> DeviceEvaluator:
        self.router.mark_changed(slot)
        return self.router.slot_evaluators[slot].add_device(self)
