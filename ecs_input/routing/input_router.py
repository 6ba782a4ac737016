"""The routing that all devices and slots share."""

from collections.abc import Callable

from ecs_input.controls.control_info import Control
from ecs_input.controls.slots import validate_slot
from ecs_input.mapping.frozen_map import FrozenActionMap
from ecs_input.routing.capture import Capture
from ecs_input.routing.chord_resolver import ChordResolver, SlotEnvironment
from ecs_input.routing.context_stack import ContextLayer
from ecs_input.routing.device_state import DeviceState
from ecs_input.routing.handler import HandlerInvoker
from ecs_input.routing.pending_work import PendingWork
from ecs_input.routing.slot_evaluator import SlotEvaluator
from ecs_input.state.clock import Clock
from ecs_input.state.input_sample import InputSample


class InputRouter:
    """Keeps each event and each change of bindings in the order that they happened."""

    def __init__(
        self,
        sample: InputSample,
        base_map: FrozenActionMap,
        clock: Clock,
        flush_backend: Callable[[], None],
    ) -> None:
        self.clock, self._flush_backend = clock, flush_backend
        self.pending_work = pending_work = PendingWork()
        self._invoker = invoker = HandlerInvoker(pending_work)
        self.slot_evaluators = [
            SlotEvaluator(
                base_map,
                SlotEnvironment(slot_sample, ChordResolver(slot, invoker), pending_work, clock),
            )
            for slot, slot_sample in enumerate(sample._slot_samples)
        ]
        #: Every connected device, whether or not it has a slot.
        self.devices: list[DeviceState] = []
        self.keyboard_slots: tuple[int, ...] = ()
        self.on_keyboard_routed: Callable[[], None] | None = None
        #: Whether a text capture is open, and the call that routes the keyboard for that.
        self.is_typing = False
        self.route_keyboard: Callable[[], None] = lambda: None
        self.on_slot_changed: Callable[[], None] | None = None
        #: Returns whether a listener or one of the game's processors is running.
        self.is_in_tick: Callable[[], bool] = lambda: False
        #: Whether the window has the focus; and whether pads are read, which can outlast that.
        self.has_focus = self.reads_gamepads = True
        #: The text that an IME is composing, or "" if there is no composition.
        self.composition = ""
        #: The slots to recompile before the next event.
        self.changed_slots = set(range(len(self.slot_evaluators)))
        #: For each stick that has reported one axis and may report the other, its evaluation.
        self.pending_moves: dict[object, Callable[[], None]] = {}
        #: Counts changes of bindings, routing and keyboard layout, for those who cache results.
        self.revision = 0
        self._is_first_tick = True
        #: Whether anything has ever asked what keys type.
        self.uses_characters = False
        #: The slots whose stacks now need characters other than A to Z.
        self.symbol_slots: set[int] = set()
        #: The touch axes and sensors that have ever been bound.
        self.used_motion_controls: set[Control] = set()
        for evaluator in self.slot_evaluators:
            self.require_controls(evaluator)

    def require_controls(self, evaluator: SlotEvaluator) -> None:
        """Have the backend report the controls on a slot's stack that it otherwise leaves off."""
        self.symbol_slots.discard(evaluator.slot)
        for entry in evaluator.entries:
            has_symbols = isinstance(entry, Capture) and entry._prefers_characters
            if isinstance(entry, ContextLayer):
                has_symbols = entry.frozen_map.has_symbols
                self.uses_characters |= bool(entry.frozen_map.characters)
                self.used_motion_controls |= entry.frozen_map.motion_controls
            if has_symbols:
                self.uses_characters = True
                self.symbol_slots.add(evaluator.slot)

    def set_typing(self, is_typing: bool) -> None:
        was_typing, self.is_typing = self.is_typing, is_typing
        if is_typing != was_typing and not self.keyboard_slots:
            self.route_keyboard()

    def get_slot(self, slot: int) -> SlotEvaluator:
        return self.slot_evaluators[validate_slot(slot, len(self.slot_evaluators))]

    def flush_input(self) -> None:
        """Evaluate all input so far under the bindings that it arrived with."""
        if not self._invoker.is_in_handler:
            self._flush_backend()
            if self.pending_moves:
                self.evaluate_pending_axes()

    def mark_changed(self, slot: int) -> None:
        """Record a change of the stack, response or devices of ``slot``."""
        self.changed_slots.add(slot)
        if (evaluator := self.slot_evaluators[slot]).settings.by_action and self.is_in_tick():
            evaluator.triggering_ids = frozenset(evaluator.sample.tick_state.press_counts)
        self.pending_work.is_due = True
        self.revision += 1
        if self.used_motion_controls and self.on_slot_changed:
            self.on_slot_changed()

    def recompile_bindings(self) -> None:
        changed_slots, self.changed_slots = self.changed_slots, set()
        for slot in sorted(changed_slots):
            self.slot_evaluators[slot].recompile_bindings(self._is_first_tick)

    def evaluate_pending_axes(self) -> None:
        moves = self.pending_moves
        while moves:
            moves.pop(next(iter(moves)))()

    def begin_tick(self) -> None:
        """Finish the pending work, and raise any deferred error."""
        work = self.pending_work
        self.flush_input()
        if self.changed_slots:
            self.recompile_bindings()
        if work.timers:
            for advance_timer in list(work.timers.values()):
                advance_timer()
            self.recompile_bindings()  # a handler can have changed the stack
        if error := work.error:
            work.error = None
            raise error
        self._is_first_tick = False
        work.is_due = bool(self.pending_moves or work.timers)
