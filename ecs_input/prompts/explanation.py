"""Explains why an action is or is not firing."""

import esper

from ecs_input.components.listener import listener_registry
from ecs_input.components.owner import Owner, get_owner_slot
from ecs_input.controls.actions import Action, ActionId, get_action_id
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.slots import ANY, validate_slot
from ecs_input.mapping.display_names import FAMILY_NAMES, get_control_name, get_source_name
from ecs_input.routing.diagnostics import BindingStatus, Diagnosis
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.stage_processor import get_runtime


def explain(action: Action, slot: int = 0) -> str:
    """Return why ``action`` is or is not firing. Ask while its control is held."""
    runtime, action_id = get_runtime("explain()"), get_action_id(action)
    reason = _describe_state(runtime, action_id, validate_slot(slot, runtime.player_count))
    if type(action) is int:
        runtime.clock.mistakes.check_int_action(action)
    for layer in runtime.diagnostics.list_edited_layers(action_id, slot):
        advice = "push the context again" if layer.context else "call bindings.set_actions(actions)"
        return (
            f"{reason} Its rows were edited after the map was handed over, and the platform "
            f"keeps a copy; {advice}, or for a profile bindings.apply(profile)."
        )
    return reason


def _describe_state(runtime: InputRuntime, action_id: ActionId, slot: int) -> str:
    state = runtime.state._slot_states[slot]
    name = repr(action_id)
    if any(
        action_id in each for each in (state.press_times, state.press_counts, state.input_deltas)
    ):
        if count := _count_listeners(action_id, slot, runtime.player_count):
            receivers = f"{count} listeners receive" if count > 1 else "1 listener receives"
            return f"{name} is firing, and {receivers} it."
        return f"{name} is firing, but no listener on slot {slot} receives it; reads still see it."
    if action_id in state.disabled_ids:
        return f"{name} is up, because disable_action has disabled it on slot {slot}."
    if action_id in state.get_filtered_ids():
        return f"{name} was down while it was disabled, and is waiting for a fresh press."
    if state.applied_frame:
        return f"{name} is up, because slot {slot} is reading applied frames and not live input."
    if runtime.graph and (gesture := runtime.graph.declared_gestures.get(action_id)):
        reason = explain(gesture.source_actions[0], slot)
        return f"{name} waits for its {type(gesture).__name__} gesture to complete, and {reason}"
    if not (sources := runtime.diagnostics.list_sources(action_id, slot)):
        return f"{name} is unbound on slot {slot}: no map or context on its stack binds it."
    if runtime.diagnostics.is_focus_blocking(sources):
        return f"{name} is up, because the window does not have the focus."
    if not (diagnoses := runtime.diagnostics.diagnose_action(action_id, slot)):
        return f"{name} is bound only to controls on devices that are not connected."
    diagnosis = max(diagnoses, key=_get_relevance)
    source_name = get_source_name(diagnosis.source, diagnosis.family)
    return f"{name} is bound to {source_name}, {_describe_status(diagnosis, slot)}."


def _count_listeners(action_id: ActionId, slot: int, player_count: int) -> int:
    return sum(
        get_owner_slot(entity, esper.try_component(entity, Owner), player_count) in (slot, ANY)
        for listener_type in listener_registry.get_types(action_id)
        for entity, _ in esper.get_component(listener_type)
    )


def _get_relevance(diagnosis: Diagnosis) -> tuple[bool, ...]:
    is_on_slot = diagnosis.status is not BindingStatus.ON_OTHER_SLOT
    return (
        diagnosis.is_in_use,
        is_on_slot,
        diagnosis.is_reachable,
        diagnosis.status is not BindingStatus.UNUSED,
    )


def _describe_status(diagnosis: Diagnosis, slot: int) -> str:
    source, family, detail = diagnosis.source, diagnosis.family, diagnosis.detail
    pads = f"{FAMILY_NAMES[family or ControllerType.UNKNOWN]} pads"
    match diagnosis.status:
        case BindingStatus.ON_OTHER_SLOT:
            slots = " and ".join(f"slot {number}" for number in detail) or "no slot"
            return f"on a device that is routed to {slots} and not to slot {slot}"
        case BindingStatus.FOR_OTHER_FAMILY if source.family:
            return (
                f"which is only for {FAMILY_NAMES[source.family]} pads, and this family is {pads}"
            )
        case BindingStatus.FOR_OTHER_FAMILY:
            return f"which is suppressed for this pad family by the action's own rows for {pads}"
        case BindingStatus.HIDDEN:
            return f"which is hidden by {detail}"
        case BindingStatus.MODIFIER_HIDDEN:
            return "which has a modifier that is hidden by a context above it"
        case BindingStatus.NO_SENSOR_DATA:
            return "on a pad that has sent no sample of a gyro"
        case BindingStatus.UNUSED:
            return "which is not being used"
        case BindingStatus.CLAIMED_BY_CHORD:
            chord_name = get_source_name(detail.source, family)
            return f"which is taken by the chord {chord_name} for {detail.action_id!r}"
        case BindingStatus.CONSUMED:
            return "which a capture, a handler or the GUI consumed, so it needs a fresh press"
        case BindingStatus.NEEDS_MODIFIERS:
            names = (get_control_name(modifier, family) for modifier in source.modifiers)
            return f"which needs {'+'.join(names)} down first"
        case BindingStatus.REBOUNDING:
            return "which is rebounding from a push in the opposite direction"
        case BindingStatus.UNDER_THRESHOLD:
            return f"which reads {detail:.2f}, under its threshold of {source._press_threshold:.2f}"
        case BindingStatus.RELEASED_BY_HOLD_MODE:
            return "whose hold mode has toggled it off, or is between two repeats"
        case BindingStatus.PRESSED_SINCE_TICK:
            return "which has been pressed since the last tick; the next tick reads it"
        case BindingStatus.NEEDS_FRESH_PRESS:
            return (
                "which was already down when the row became live, and is waiting for a fresh press"
            )
