"""The public calls that change each slot's map, response and stack."""

__lazy_modules__ = ["ecs_input.profiles.user_profile", "ecs_input.routing.text_capture"]

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, ExitStack

from ecs_input.controls.actions import expand_actions
from ecs_input.controls.analog import AnalogResponse
from ecs_input.controls.control_info import KEYBOARD_CODES, Control, get_control_info
from ecs_input.controls.duration import (
    MIN_LONG_MILLISECONDS,
    SECOND,
    validate_duration,
)
from ecs_input.controls.gamepad import ControllerType, DeviceKind
from ecs_input.controls.slots import ANY, AnySlot, expand_slot
from ecs_input.controls.source import validate_control
from ecs_input.controls.validation import (
    format_value,
    mark_resource,
    validate_integer,
    validate_type,
)
from ecs_input.mapping.action_map import ActionMap, thaw_map
from ecs_input.mapping.conflicts import Conflict, SlotBinding, find_conflicts
from ecs_input.mapping.context import Context, FixedContext
from ecs_input.profiles.user_profile import UserProfile
from ecs_input.routing.capture import (
    DEFAULT_CANCEL_CONTROLS,
    DEFAULT_MODIFIERS,
    Capture,
    CaptureOptions,
)
from ecs_input.routing.capture_session import CaptureSession, KeyboardBlocker
from ecs_input.routing.context_stack import (
    ContextLayer,
    StackEntry,
    iterate_live_bindings,
    list_frozen_maps,
)
from ecs_input.routing.handler import Handler
from ecs_input.routing.input_router import InputRouter
from ecs_input.routing.slot_evaluator import SlotEvaluator
from ecs_input.routing.text_capture import TextCapture, TextServices
from ecs_input.state.tick_observer import ObserverSet


@mark_resource
class Bindings:
    """Which controls drive which actions, for each slot. Get it with ``resource(Bindings)``.

    Changes apply to the input that follows them, and several in a row count as one.

    For example::

        actions.rebind(Act.JUMP, Key.SPACE, Key.J)
        resource(Bindings).set_actions(actions, slot=1)

    Args:
        router: The platform's routing.
        observers: The platform's tick observers, which each capture joins.
        text_services: The backend, for text captures.
    """

    def __init__(
        self, router: InputRouter, observers: ObserverSet, text_services: TextServices
    ) -> None:
        self._router, self._observers, self._text_services = router, observers, text_services
        #: Each slot's copy of its profile, and the object that the game passed.
        self._profiles: dict[int, UserProfile] = {}
        self._original_profiles: dict[int, UserProfile] = {}
        self._default_responses = [evaluator.response for evaluator in router.slot_evaluators]
        self._sessions: dict[CaptureSession, KeyboardBlocker] = {}
        router.on_keyboard_routed = self._update_blockers

    def set_actions(self, actions: ActionMap, slot: int | AnySlot = ANY) -> None:
        """Replace the base map.

        Args:
            actions: The new map, which is copied.
            slot: A slot's number, or ``ANY`` for all.
        """
        base_layer = ContextLayer(
            validate_type("actions", actions, ActionMap)._freeze_for_platform()
        )
        for evaluator in self._begin_change(slot):
            self._set_entries(evaluator, (base_layer, *evaluator.entries[1:]))

    def set_response(self, response: AnalogResponse, slot: int | AnySlot = ANY) -> None:
        """Replace the dead zones, curves and gates.

        Args:
            response: The new response.
            slot: A slot's number, or ``ANY`` for all.
        """
        validate_type("response", response, AnalogResponse)
        for evaluator in self._begin_change(slot):
            evaluator.response = self._default_responses[evaluator.slot] = response
            self._router.mark_changed(evaluator.slot)

    def apply(self, profile: UserProfile, slot: int | AnySlot = 0) -> None:
        """Use a profile's map, its response, its settings, and its changes to any context.

        Args:
            profile: The profile, which is copied.
            slot: A slot's number, or ``ANY`` for all.
        """
        validate_type("profile", profile, UserProfile)
        for actions in (profile.actions, *profile.contexts.values()):
            actions._freeze_for_platform(is_from_profile=True)
        original, profile = profile, profile.copy()
        for evaluator in self._begin_change(slot):
            self._original_profiles[evaluator.slot] = original
            self._set_entries(
                evaluator, tuple(_apply_profile(e, profile) for e in evaluator.entries)
            )
            profile.inherit_response(self._default_responses[evaluator.slot])
            evaluator.response, self._profiles[evaluator.slot] = profile.response, profile
            evaluator.settings = profile._setting_values.create_player_settings()

    def push(
        self, context: Context | Handler, slot: int | AnySlot = ANY
    ) -> AbstractContextManager[object]:
        """Put a context or handler on top of the stack. One that is already there moves up.

        In a ``with`` statement, it is removed again at the end of the block.

        Args:
            context: A ``Context``, or an object with a ``handle(event)`` method.
            slot: A slot's number, or ``ANY`` for all.
        """
        _validate_stack_item("push", context)
        entry = self._create_layer(context) if isinstance(context, Context) else context
        for evaluator in self._begin_change(slot):
            player_entry = _apply_profile(entry, self._profiles.get(evaluator.slot))
            self._set_entries(evaluator, (*_exclude_item(evaluator, context), player_entry))
        removal = ExitStack()
        removal.callback(self.remove, context, slot)
        return removal

    def remove(self, context: Context | Handler, slot: int | AnySlot = ANY) -> None:
        """Take a context or handler off the stack. Removing one that is absent does nothing.

        Args:
            context: What was pushed, or a capture, which is then closed.
            slot: A slot's number, or ``ANY`` for all.
        """
        _validate_stack_item("remove", context)
        if any(context in self.stack(number) for number in self._expand_slot(slot)):
            self._remove_item(context, slot)
        if isinstance(context, Capture | TextCapture):
            context.close()

    def stack(self, slot: int = 0) -> list[Context | Handler]:
        """Return the contexts and handlers on a slot's stack, from the bottom up."""
        entries = self._router.get_slot(slot).entries
        items = (entry.context if isinstance(entry, ContextLayer) else entry for entry in entries)
        return [item for item in items if item is not None]

    def actions(self, slot: int = 0) -> ActionMap:
        """Return a copy of a slot's base map."""
        return thaw_map(list_frozen_maps(self._router.get_slot(slot).entries)[0])

    def response(self, slot: int = 0) -> AnalogResponse:
        """Return a slot's analog response."""
        return self._router.get_slot(slot).response

    def get_default_response(self, slot: int = 0) -> AnalogResponse:
        """Return the response last set for ``slot``, without a profile's changes."""
        return self._default_responses[self._router.get_slot(slot).slot]

    def conflicts(self, slot: int | AnySlot = ANY) -> list[Conflict]:
        """Return the conflicts among live rows, also between slots that share the keyboard.

        Args:
            slot: A slot's number, or ``ANY`` for all.
        """
        return find_live_conflicts(self._router, self._expand_slot(slot))

    def capture(
        self,
        slot: int = 0,
        timeout: float | None = None,
        *,
        kind: DeviceKind | None = None,
        analog: bool = False,
        modifiers: Collection[Control] = DEFAULT_MODIFIERS,
        cancel: Collection[Control] = DEFAULT_CANCEL_CONTROLS,
        characters: bool = False,
    ) -> Capture:
        """Wait for the player's next fresh control or chord, and hide it from every action.

        Args:
            slot: The player's slot.
            timeout: Seconds of tick time until it is cancelled, at least 0; None waits for ever.
            kind: The only kind of device to capture from; None accepts all.
            analog: Whether to capture a stick, axis or the mouse whole, and not as one direction.
            modifiers: The controls that can start a chord.
            cancel: The controls that cancel it.
            characters: Whether a key that types gives a ``Character``, and not its position.
        """
        (evaluator,) = self._begin_change(self._router.get_slot(slot).slot)
        options = CaptureOptions(
            None
            if timeout is None
            else round(
                SECOND * validate_duration("timeout", timeout, usual_limit=MIN_LONG_MILLISECONDS)
            ),
            None if kind is None else validate_type("kind", kind, DeviceKind),
            analog,
            list(map(validate_control, modifiers)),
            list(map(validate_control, cancel)),
            characters,
        )
        capture = Capture(self._end_session, evaluator, self._router.clock, options)
        self._begin_session(capture, None if kind is DeviceKind.GAMEPAD else slot)
        self.push(capture, slot)
        return capture

    def capture_text(
        self,
        text: str = "",
        *,
        max_length: int = 4096,
        cancel: Collection[Control] = (),
        accepts: Callable[[str], object] | None = None,
    ) -> TextCapture:
        """Take the keyboard from every slot, and collect what is typed.

        Args:
            text: The initial text.
            max_length: The most characters that the text can have, at least 0.
            cancel: Buttons that cancel it as Escape does, such as a pad's.
            accepts: Returns whether a character can be typed or pasted; with None, all can.
        """
        max_length = validate_integer("max_length", max_length, 0)
        text = validate_type("text", text, str)
        controls = list(map(validate_control, cancel))
        if analog := [each for each in controls if get_control_info(each).is_analog]:
            raise ValueError(f"cancel takes keys and digital buttons, got {analog[0]!r}")
        if accepts is not None and not callable(accepts):
            raise TypeError(
                f"accepts must be a function, such as str.isdigit, got {format_value(accepts)}"
            )
        self._router.flush_input()
        router, services = self._router, self._text_services
        capture = TextCapture(
            self._end_session, router, services, text, max_length, controls, accepts
        )
        router.uses_characters = True  # for pasting
        self._begin_session(capture, None)
        for handler in (*capture._extra_handlers, capture):
            self.push(handler)
        router.set_typing(True)
        services.set_text_input(True)
        return capture

    def _create_layer(self, context: Context) -> ContextLayer:
        action_ids = frozenset(expand_actions(context.passthrough))
        if graph := self._router.slot_evaluators[0].sample.tick_state.graph:
            action_ids = graph.include_sources(action_ids)
        return ContextLayer(context.actions._freeze_for_platform(), context, action_ids)

    def _begin_session(self, session: CaptureSession, keyboard_slot: int | None) -> None:
        self._observers.add(session)
        self._sessions[session] = KeyboardBlocker(keyboard_slot)
        self._update_blockers()

    def _end_session(self, session: CaptureSession) -> None:
        for handler in (session, self._sessions.pop(session), *session._extra_handlers):
            self._remove_item(handler, ANY)
        if not any(isinstance(other, TextCapture) for other in self._sessions):
            self._router.composition = ""
            self._router.set_typing(False)
            self._text_services.set_text_input(False)
        self._observers.pop(session, None)

    def _update_blockers(self) -> None:
        """Hide keys from the slots that share the keyboard with a capture, and from no others."""
        keyboard_slots = set(self._router.keyboard_slots)
        for blocker in self._sessions.values():
            slot = blocker.capturing_slot
            blocked_slots = keyboard_slots - {slot} if slot in keyboard_slots else ()
            for evaluator in self._router.slot_evaluators:
                entries = _exclude_item(evaluator, blocker)
                is_blocked = evaluator.slot in blocked_slots
                if is_blocked != (len(entries) < len(evaluator.entries)):
                    self._set_entries(evaluator, (*entries, blocker) if is_blocked else entries)

    def _remove_item(self, item: Context | Handler, slot: int | AnySlot) -> None:
        for evaluator in self._begin_change(slot):
            if len(entries := _exclude_item(evaluator, item)) < len(evaluator.entries):
                self._set_entries(evaluator, entries)

    def _set_entries(self, evaluator: SlotEvaluator, entries: tuple[StackEntry, ...]) -> None:
        evaluator.entries = entries
        self._router.require_controls(evaluator)
        self._router.mark_changed(evaluator.slot)

    def _expand_slot(self, slot: int | AnySlot) -> range:
        return expand_slot(slot, len(self._router.slot_evaluators))

    def _begin_change(self, slot: int | AnySlot) -> list[SlotEvaluator]:
        """Evaluate all input so far, and return the slots that are about to change."""
        self._router.flush_input()
        return [self._router.slot_evaluators[number] for number in self._expand_slot(slot)]


def _validate_stack_item(method_name: str, item: object) -> None:
    if not isinstance(item, Context) and not callable(getattr(item, "handle", None)):
        raise TypeError(
            f"{method_name} takes a Context(name, actions), or an object with a handle(event) "
            f"method, got {format_value(item)}"
        )


def _exclude_item(evaluator: SlotEvaluator, item: Context | Handler) -> tuple[StackEntry, ...]:
    return tuple(
        entry
        for entry in evaluator.entries
        if not (entry is item or (isinstance(entry, ContextLayer) and entry.context in (item,)))
    )


def _apply_profile(entry: StackEntry, profile: UserProfile | None) -> StackEntry:
    """Return ``entry`` with the player's own changes."""
    if profile is None or not isinstance(entry, ContextLayer):
        return entry
    if isinstance(entry.context, FixedContext):
        return entry
    actions = profile.actions_for(entry.context) if entry.context else profile.actions
    default_map = profile._default_maps[
        entry.context.name if entry.context else None
    ]._get_frozen_map()
    return entry._replace(frozen_map=actions._get_frozen_map(), default_map=default_map)


def find_live_conflicts(router: InputRouter, slots: Sequence[int]) -> list[Conflict]:
    """Return the conflicts on each of ``slots``, and with the slots that share their keyboard."""
    conflicts: list[Conflict] = []
    seen_stacks = set()
    for slot in slots:
        # Slots with the same stack have the same conflicts, which are reported once.
        entries = router.slot_evaluators[slot].entries
        stack = tuple(e.frozen_map if isinstance(e, ContextLayer) else id(e) for e in entries)
        if stack not in seen_stacks:
            seen_stacks.add(stack)
            conflicts += _find_conflicts_among(router, (slot,))
    if len(router.keyboard_slots) > 1:
        conflicts += [
            conflict
            for conflict in _find_conflicts_among(router, router.keyboard_slots)
            if len(set(conflict.slots)) == 2 and any(slot in slots for slot in conflict.slots)
        ]
    return conflicts


def _find_conflicts_among(router: InputRouter, slots: Sequence[int]) -> list[Conflict]:
    def list_bindings(family: ControllerType | None) -> list[SlotBinding]:
        return [
            SlotBinding(binding, slot)
            for slot in slots
            for binding in iterate_live_bindings(router.slot_evaluators[slot].entries, family)
            # Slots share only keys: each has its own pads, and one has the mouse.
            if len(slots) == 1 or binding.codes <= KEYBOARD_CODES
        ]

    return find_conflicts(list_bindings)
