"""The three processors that follow the platform."""

from collections.abc import Iterable, Sequence
from typing import cast, final

import esper

from ecs_input.components.action_state import ActionState
from ecs_input.components.bases import component_usage
from ecs_input.components.listener import listener_registry
from ecs_input.components.owner_link import OwnerLink
from ecs_input.components.pad_outputs import MotorLevels
from ecs_input.components.vibration_player import VibrationPlayer
from ecs_input.controls.actions import Action, get_action_id
from ecs_input.controls.slots import ANY, AnySlot, validate_slot
from ecs_input.state.pending_actions import QueuedEvent
from ecs_input.systems.dispatcher import NO_FILTER, EventFilter
from ecs_input.systems.output_components import declare_levels, flush_effects
from ecs_input.systems.runtime import ACCUMULATOR, PLATFORM, POLL, VIBRATION, InputRuntime, Stage
from ecs_input.systems.stage_processor import StageProcessor, get_runtime, list_processors
from ecs_input.systems.state_updater import ActionStateUpdater


class _NoRuntime:
    """A placeholder whose stage makes a processor look for the real runtime."""

    stage = Stage.NONE


class _LaterProcessor(StageProcessor):
    def __init__(self) -> None:
        self._runtime = cast("InputRuntime", _NoRuntime)

    def _prepare_stage(self, stage: Stage) -> bool:
        """Bring the world's platform to the stage before ``stage``; return False for a repeat.

        esper skips a processor when an earlier one is removed during the tick.
        """
        self._runtime = runtime = get_runtime(type(self).__name__)
        if runtime.stage is Stage.REUSED:
            return False
        if runtime.stage >= stage and runtime.repeat_guard.is_call_reordered():
            return False
        # The stage is VIBRATION already if this tick has run others, as a blocking dialog does.
        is_same_tick = runtime.stage < stage or stage is VIBRATION
        first_stage = runtime.stage + 1 if is_same_tick else PLATFORM
        for earlier_stage, processor in list_processors().items():
            if first_stage <= earlier_stage < stage:
                processor.process()
        return True


@final
class TickAccumulator(_LaterProcessor, stage=ACCUMULATOR):
    """Makes the tick of ``InputState`` and of every ``ActionState``, and queues its edges."""

    def process(self, *args: object, **kwargs: object) -> None:
        """Make one tick from ``InputSample``. Only esper calls this."""
        if self._runtime.stage is not PLATFORM and not self._prepare_stage(ACCUMULATOR):
            return
        runtime = self._runtime
        runtime.stage = ACCUMULATOR
        state, pending, updater = runtime.state, runtime.pending, runtime.worlds.updater
        if pending._queue and esper.get_processor(PollPendingActions) is None:
            runtime.worlds.dispatcher.discard_events()
        if updater.states or updater.is_outdated or ActionState in updater.tables.entities_by_type:
            updater.advance_tick()
        else:
            state._advance_tick()
        if state._changed_states or updater.advanced_links or pending._pushed_events:
            pending._enqueue_tick(list_tick_events(updater))
        if runtime.observers:
            for observer in runtime.observers.copy():
                if runtime.clock.is_live:
                    observer._observe_tick()
                else:
                    observer._observe_resimulated_tick()
        if runtime.clock.error is not None:
            error, runtime.clock.error = runtime.clock.error, None
            raise error


@final
class PollPendingActions(_LaterProcessor, stage=POLL):
    """Calls the listeners, for the events in ``PendingActions`` and for changes of value.

    Args:
        *actions: The only actions to dispatch; by default all. Other events are dropped.
        slots: The only slot or slots to dispatch; by default all.
    """

    def __init__(self, *actions: Action, slots: int | Iterable[int] | AnySlot = ANY) -> None:
        super().__init__()
        slot_numbers = None
        if slots is not ANY:
            slots = slots if isinstance(slots, Iterable) else (slots,)
            slot_numbers = frozenset(map(validate_slot, slots))
        event_filter = EventFilter(frozenset(map(get_action_id, actions)) or None, slot_numbers)
        self._filter = NO_FILTER if event_filter == NO_FILTER else event_filter

    def process(self, *args: object, **kwargs: object) -> None:
        """Deliver this tick's events. Only esper calls this."""
        if self._runtime.stage is not ACCUMULATOR:
            if not self._prepare_stage(POLL):
                return
            for slot in self._filter.slots or ():
                validate_slot(slot, self._runtime.player_count)
        runtime = self._runtime
        runtime.stage = POLL
        if runtime.pending._pushed_events:  # by a processor that ran after TickAccumulator
            runtime.pending._enqueue_tick([])
        if not listener_registry.is_used:
            runtime.pending._queue.clear()
            return
        try:
            runtime.worlds.dispatcher.dispatch_events(self._filter)
        except BaseException:
            runtime.outputs.stop_motors()
            raise


@final
class VibrationProcessor(_LaterProcessor, stage=VIBRATION):
    """Sets each slot's motors to the strongest of all the levels declared for this tick.

    It also sends each slot's ``LightColor`` and ``TriggerEffect``.
    """

    def process(self, *args: object, **kwargs: object) -> None:
        """Drive the motors. Only esper calls this."""
        stage = self._runtime.stage
        if stage is not POLL:
            has_no_poll = stage is ACCUMULATOR and esper.get_processor(PollPendingActions) is None
            if not has_no_poll and not self._prepare_stage(VIBRATION):
                return
        runtime = self._runtime
        runtime.stage = VIBRATION
        entities_by_type = runtime.worlds.updater.tables.entities_by_type
        if VibrationPlayer in entities_by_type or MotorLevels in entities_by_type:
            declare_levels(runtime)
        outputs = runtime.outputs
        if component_usage.has_output_components:
            flush_effects(runtime)
        if outputs.declared_levels or outputs.is_running:
            levels_by_slot, outputs.declared_levels = outputs.declared_levels, {}
            if runtime.clock.is_live:
                outputs.set_levels(levels_by_slot)


def list_tick_events(updater: ActionStateUpdater) -> list[QueuedEvent]:
    own_event_entities = updater.own_event_entities
    events = [
        QueuedEvent(
            edge.order, edge.action_id, state.slot, edge, own_event_entities, (), None, duration
        )
        for state in updater.input_state._changed_states
        if state.edges
        for edge, duration in state.iterate_timed_edges()
    ]
    if updater.advanced_links:
        _add_entity_edges(events, updater.list_links_with_edges())
    return events


def _add_entity_edges(events: list[QueuedEvent], links: Sequence[OwnerLink]) -> None:
    """Add the edges of ``links``. One that a slot has too joins its event, to keep ids in order."""
    slot_indices: dict[object, list[int]] = {}
    shared_entities: dict[int, list[int]] = {}
    for index, event in enumerate(events):
        slot_indices.setdefault(
            (event.slot, event.order, event.content, event.duration), []
        ).append(index)
    for link in links:
        # Events of equal order are delivered as listed, so each edge must come after the last.
        last_indices: dict[int, int] = {}
        for edge, duration in link.reader._tick_state.iterate_timed_edges():
            order, index = edge.order, len(events)
            for state in reversed(link.owner_states):
                for slot_index in reversed(
                    slot_indices.get((state.slot, order, edge, duration), ())
                ):
                    index = slot_index if slot_index > last_indices.get(order, -1) else index
            last_indices[order] = index
            if index < len(events):
                shared_entities.setdefault(index, []).extend(link.entities)
            else:
                events.append(
                    QueuedEvent(
                        order,
                        edge.action_id,
                        link.event_slot,
                        edge,
                        None,
                        link.entities,
                        None,
                        duration,
                    )
                )
    for index, entities in shared_entities.items():
        events[index].entities = entities
