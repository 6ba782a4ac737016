"""What to tell a player to press."""

from collections.abc import Sequence
from typing import Final, NamedTuple
from weakref import WeakKeyDictionary

from attrs import frozen

from ecs_input.controls.actions import Action, ActionId, get_action_id
from ecs_input.controls.control_info import Control, DeviceType, get_codes, resolve_label
from ecs_input.controls.gamepad import (
    DPAD_BUTTONS,
    TOUCH_FAMILY,
    ActiveDevice,
    ControllerType,
    DeviceKind,
)
from ecs_input.controls.mouse import MouseAxis, MouseButton
from ecs_input.controls.slots import validate_slot
from ecs_input.controls.source import Dir, Source, is_available_on
from ecs_input.controls.translation import UNBOUND_TEXT, mark_text, translate_text
from ecs_input.mapping.directions import ARROWS
from ecs_input.mapping.display_names import get_control_name, get_source_name
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.stage_processor import get_runtime

_READING_ORDER: Final = (Dir.UP, Dir.LEFT, Dir.DOWN, Dir.RIGHT)
#: What a finger does to act as the mouse.
_FINGER_LABELS: Final[dict[Control, str]] = {
    MouseButton.LEFT: mark_text("Tap"),
    **dict.fromkeys((MouseAxis.MOTION, MouseAxis.X, MouseAxis.Y), mark_text("Swipe")),
}


class PromptPart(NamedTuple):
    """The part of a prompt that one glyph shows.

    Args:
        control: The control, with a label alias resolved. None for the "+" in a chord, for the
            whole d-pad, and for a finger's tap or swipe.
        label: Its name.
        family: The family of the pad, or None.
    """

    control: Control | None
    label: str
    family: ControllerType | None


@frozen(cache_hash=True)
class Prompt:
    """A binding as text and as parts to draw. One with no binding is false, and says "Unbound".

    Args:
        label: The text, such as "Ctrl+S".
        parts: One for each glyph.
    """

    label: str
    parts: tuple[PromptPart, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __str__(self) -> str:
        return self.label


PLUS_SIGN: Final = PromptPart(None, "+", None)


class _PromptCache(NamedTuple):
    revision: int
    language_key: object
    prompts: dict[tuple[ActionId, int, ActiveDevice, bool, bool, object], Prompt]


_caches: Final = WeakKeyDictionary[InputRuntime, _PromptCache]()


def prompt(
    action: Action,
    slot: int = 0,
    *,
    device: ActiveDevice | None = None,
    include_hidden: bool = False,
) -> Prompt:
    """Return an action's first live binding. It is cached, so it can be called in every frame.

    Args:
        action: The action.
        slot: The player's slot.
        device: The device to name a control of; by default the one that the player last used.
        include_hidden: Whether to name a binding that a context hides, as a help screen must.
    """
    runtime, action_id = get_runtime("prompt()"), get_action_id(action)
    last_device = runtime.state._slot_states[validate_slot(slot, runtime.player_count)].device
    cache = _caches.get(runtime)
    revision, language_key = runtime.diagnostics.revision, runtime.translator.get_language_key()
    if cache is None or cache.revision != revision or cache.language_key != language_key:
        cache = _caches[runtime] = _PromptCache(revision, language_key, {})
    active_source = runtime.sample._slot_samples[slot].active_source
    key = (action_id, slot, device or last_device, device is None, include_hidden, active_source)
    if (result := cache.prompts.get(key)) is None:
        devices = [device] if device else _list_devices(runtime, slot, last_device)
        prompts = (
            _create_action_prompt(runtime, action_id, slot, each, include_hidden)
            for each in devices
        )
        result = next(filter(None, prompts), None) or _create_unbound_prompt()
        if (
            not result
            and runtime.graph
            and (gesture := runtime.graph.declared_gestures.get(action_id))
        ):
            result = _join_steps(
                [
                    prompt(each, slot, device=device, include_hidden=include_hidden)
                    for each in gesture.source_actions
                ]
            )
        cache.prompts[key] = result
    return result


def create_source_prompt(
    source: Source,
    family: ControllerType | None,
    glyph_family: ControllerType | None = None,
    pad_name: str = "",
) -> Prompt:
    """Return the prompt of ``source`` on a pad of ``family``, drawn as on any ``glyph_family``."""
    shown_family = family and (glyph_family or family)
    parts: list[PromptPart] = []
    for control in (resolve_label(each, family) for each in (*source.modifiers, source.control)):
        parts += (
            PLUS_SIGN,
            PromptPart(control, get_control_name(control, shown_family, pad_name), shown_family),
        )
    return Prompt(get_source_name(source, family, glyph_family, pad_name), tuple(parts[1:]))


def get_pad_family(device: ActiveDevice) -> ControllerType | None:
    if device.kind is DeviceKind.TOUCH:
        return TOUCH_FAMILY
    return device.family if device.kind is DeviceKind.GAMEPAD else None


def _list_devices(
    runtime: InputRuntime, slot: int, last_device: ActiveDevice
) -> list[ActiveDevice]:
    """Return the kinds of device on ``slot``, with ``last_device`` first."""
    devices = set(runtime.diagnostics.list_devices(slot)) or {last_device}
    devices.update([last_device] if last_device.kind is DeviceKind.TOUCH else ())
    return sorted(
        devices, key=lambda each: (each != last_device, each.kind.value, each.family.value)
    )


def _create_action_prompt(
    runtime: InputRuntime,
    action_id: ActionId,
    slot: int,
    device: ActiveDevice,
    includes_hidden: bool,
) -> Prompt:
    def list_sources(family: ControllerType | None) -> list[Source]:
        is_on_screen = family is not None and device.kind is DeviceKind.TOUCH
        sources = runtime.diagnostics.list_live_sources(action_id, slot, family, is_on_screen)
        if includes_hidden and not sources:
            sources = runtime.diagnostics.list_family_sources(action_id, slot, family, is_on_screen)
        return [source for source in sources if is_available_on(source, family)]

    sources = list_sources(family := get_pad_family(device))
    if device.kind is DeviceKind.TOUCH:
        codes = runtime.diagnostics.get_on_screen_codes(slot)
        sources = [each for each in sources if _is_on_screen(each, codes)]
        if not sources:
            return _create_finger_prompt(list_sources(None))
        for control in runtime.device_set.touch.controls:
            is_match = control.slot == slot and control.pad_control is sources[0].control
            if is_match and control.component.label:
                label = translate_text(control.component.label)
                return _create_text_prompt(label)
    sources = [source for source in sources if source._info.device_type is not DeviceType.TOUCH]
    if family is ControllerType.UNKNOWN:  # a raw joystick has no pad's buttons, nor another model's
        sources = [each for each in sources if each._info.device_type is DeviceType.JOYSTICK]
        if device in runtime.diagnostics.list_devices(slot):
            sources = [each for each in sources if runtime.diagnostics.has_named_device(each, slot)]
    if not sources:
        return _create_unbound_prompt()
    glyph_family = runtime.diagnostics.get_glyph_family(slot)
    if sources[0].component is None:
        return create_source_prompt(
            sources[0], family, glyph_family, runtime.diagnostics.get_pad_name(slot, family)
        )
    by_direction = {source.component: source for source in reversed(sources)}
    sources = [by_direction[each] for each in _READING_ORDER if each in by_direction]
    return _join_directions(sources, family, glyph_family)


def _is_on_screen(source: Source, codes: frozenset[int]) -> bool:
    controls = (*source.modifiers, source.control)
    return not any(codes.isdisjoint(get_codes(each, TOUCH_FAMILY)) for each in controls)


def _create_finger_prompt(sources: Sequence[Source]) -> Prompt:
    """Return the first of ``sources`` that fingers can use with no on-screen control."""
    for source in sorted(sources, key=lambda each: each._info.device_type is not DeviceType.TOUCH):
        if source._info.device_type is DeviceType.TOUCH:
            return create_source_prompt(source, None)
        if source.control in _FINGER_LABELS and not source.modifiers:
            label = translate_text(_FINGER_LABELS[source.control])
            return _create_text_prompt(label)
    return _create_unbound_prompt()


def _create_unbound_prompt() -> Prompt:
    return Prompt(translate_text(UNBOUND_TEXT))


def _join_steps(steps: list[Prompt]) -> Prompt:
    """Return a gesture's prompt, from those of its source actions."""
    parts = tuple(part for step in steps for part in step.parts)
    return (
        Prompt(", ".join(step.label for step in steps), parts)
        if all(steps)
        else _create_unbound_prompt()
    )


def _join_directions(
    sources: Sequence[Source], family: ControllerType | None, glyph_family: ControllerType | None
) -> Prompt:
    controls = {source.control for source in sources if not source.modifiers}
    if controls == set(DPAD_BUTTONS.values()):
        label = translate_text("D-pad")
        return _create_text_prompt(label, glyph_family or family)
    prompts = [create_source_prompt(source, family, glyph_family) for source in sources]
    labels = [each.label for each in prompts]
    separator = "" if len(labels) == len(Dir) and all(len(label) == 1 for label in labels) else "/"
    label = translate_text("Arrows") if controls == set(ARROWS) else separator.join(labels)
    return Prompt(label, tuple(part for each in prompts for part in each.parts))


def _create_text_prompt(label: str, family: ControllerType | None = None) -> Prompt:
    return Prompt(label, (PromptPart(None, label, family),))
