"""A player's alternatives to holding and mashing, between an action's bindings and its slot."""

from typing import Final, cast

from ecs_input.controls.action_edge import CANCEL, PRESS, RELEASE, EdgeKind
from ecs_input.controls.actions import ActionId
from ecs_input.controls.duration import SECOND, TIME_TOLERANCE
from ecs_input.controls.gamepad import NO_DEVICE, ActiveDevice
from ecs_input.controls.vec2 import ZERO, Vec2
from ecs_input.mapping.player_settings import ActionSettings, HoldMode, get_scale
from ecs_input.routing.compiled_binding import CompiledBinding
from ecs_input.routing.pending_work import PendingWork
from ecs_input.state.accumulator import Pair, ValueContributor
from ecs_input.state.edges import Holders, update_holders
from ecs_input.state.slot_sample import SlotSample

#: Nanoseconds for which an auto-repeating action is down, and then up.
_REPEAT_PHASE_DURATION: Final = SECOND // 20


class HoldAdapter:
    """Receives what the bindings of one action do, and drives the action in their place."""

    def __init__(self, sample: SlotSample, action_id: ActionId, settings: ActionSettings) -> None:
        self.settings, self._sample = settings, sample
        self._output = ValueContributor(sample, action_id, is_digital=True)
        self._vectors: dict[ValueContributor, Pair] = {}
        self._holders: Holders = {}
        #: The device of the last press.
        self._device = NO_DEVICE
        #: The binding that holds the action down after its own release, if any does.
        self.latched_binding: CompiledBinding | None = None

    def set_contribution(self, contributor: ValueContributor, vector: Pair | None) -> None:
        if vector is None:
            self._vectors.pop(contributor, None)
        else:
            self._vectors[contributor] = vector

    def set_pressed(
        self, contributor: ValueContributor, kind: EdgeKind, device: ActiveDevice
    ) -> None:
        if update_holders(self._holders, contributor.action_id, contributor, kind):
            self._device = device
            self._handle_edge(cast("CompiledBinding", contributor), kind)

    def is_holder(self, contributor: ValueContributor) -> bool:
        return contributor in self._holders.get(contributor.action_id, ())

    def set_settings(self, settings: ActionSettings) -> None:
        """Follow a change of any setting but the hold mode."""
        self.settings = settings

    def cancel_output(self) -> None:
        """Release the action as cancelled."""
        self.latched_binding = None
        self._set_output(CANCEL, None)

    def _handle_edge(self, binding: CompiledBinding, kind: EdgeKind) -> None:
        raise NotImplementedError

    def _set_output(self, kind: EdgeKind, vector: Pair | None) -> None:
        self._sample.mark_dirty()
        self._sample.set_contribution(self._output, vector)
        self._sample.set_pressed(self._output, kind, self._device)


class ToggleAdapter(HoldAdapter):
    """While a context hides its ``latched_binding``, it reads as released, and then resumes."""

    #: The vector of the press that turned it on, and whether a context hides that binding.
    _vector: Vec2 = ZERO
    _is_hidden = False
    #: The tick time before that press.
    press_time = 0

    @property
    def is_down(self) -> bool:
        return self.latched_binding is not None and not self._is_hidden

    def set_settings(self, settings: ActionSettings) -> None:
        if binding := self.latched_binding:
            old_scale, scale = (
                get_scale(each, binding.source) for each in (self.settings, settings)
            )
            self._vector = Vec2(
                *(
                    0.0 - n if old * new < 0 else n
                    for n, old, new in zip(self._vector, old_scale, scale, strict=True)
                )
            )
            if self.is_down:
                self._sample.set_contribution(self._output, self._vector)
        super().set_settings(settings)

    def set_hidden(self, is_hidden: bool) -> None:
        if is_hidden != self._is_hidden:
            self._is_hidden = is_hidden
            self._set_output(*((CANCEL, None) if is_hidden else (PRESS, self._vector)))

    def repeat_press(self) -> None:
        """Press again, for the entities that need a fresh press."""
        self.set_hidden(True)
        self.set_hidden(False)

    def turn_off(self) -> None:
        self.latched_binding = None
        self._set_output(RELEASE, None)

    def _handle_edge(self, binding: CompiledBinding, kind: EdgeKind) -> None:
        if kind is not PRESS:
            return
        if self.is_down and not self._reads_as_released(binding.action_id):
            self.turn_off()
            return
        self._set_output(CANCEL, None)
        vector = Vec2(*self._vectors.get(binding, ZERO))
        if not binding.is_digital:  # a trigger presses part of the way, and stays fully pulled
            vector = vector.normalized() * Vec2(*binding.vector).length()
        self.latched_binding, self._vector, self._is_hidden = binding, vector, False
        self.press_time = self._sample.tick_state.clock.now
        self._set_output(PRESS, vector)

    def _reads_as_released(self, action_id: ActionId) -> bool:
        """Return whether the player sees the action as up, so that a press must turn it on."""
        sample = self._sample
        if any(edge.action_id == action_id for edge in sample.edges):
            return False
        holds = sample.list_follower_holds(action_id)
        return action_id in sample.tick_state.get_filtered_ids() or (bool(holds) and not any(holds))


class AutoRepeatAdapter(HoldAdapter):
    def __init__(
        self,
        sample: SlotSample,
        action_id: ActionId,
        settings: ActionSettings,
        pending_work: PendingWork,
    ) -> None:
        super().__init__(sample, action_id, settings)
        self._pending_work = pending_work
        self._is_between_presses = False
        #: Nanoseconds of the current phase, or None until a tick has read the first press.
        self._phase_time: int | None = None

    def set_contribution(self, contributor: ValueContributor, vector: Pair | None) -> None:
        super().set_contribution(contributor, vector)
        self._sample.set_contribution(self._output, self._get_vector())

    def cancel_output(self) -> None:
        self._pending_work.timers.pop(self, None)
        super().cancel_output()

    def _handle_edge(self, binding: CompiledBinding, kind: EdgeKind) -> None:
        self._is_between_presses, self._phase_time = False, None
        self._set_output(kind, self._get_vector())
        if kind is PRESS:
            self._pending_work.timers[self], self._pending_work.is_due = self._advance_time, True
        else:
            self._pending_work.timers.pop(self, None)

    def _advance_time(self) -> None:
        dt = self._sample.tick_state.clock.dt
        self._phase_time = 0 if self._phase_time is None else self._phase_time + dt
        phase_count = (self._phase_time + TIME_TOLERANCE) // _REPEAT_PHASE_DURATION
        self._phase_time -= phase_count * _REPEAT_PHASE_DURATION
        for _ in range(phase_count):
            self._is_between_presses = not self._is_between_presses
            self._set_output(RELEASE if self._is_between_presses else PRESS, self._get_vector())

    def _get_vector(self) -> Pair | None:
        if self._is_between_presses or not self._vectors:
            return None
        return sum((Vec2(*vector) for vector in self._vectors.values()), ZERO)


def create_hold_adapter(
    sample: SlotSample, action_id: ActionId, settings: ActionSettings, pending_work: PendingWork
) -> HoldAdapter:
    if settings.hold_mode is HoldMode.TOGGLE:
        return ToggleAdapter(sample, action_id, settings)
    return AutoRepeatAdapter(sample, action_id, settings, pending_work)
