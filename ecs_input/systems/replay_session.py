"""What a replay takes over from the platform, and gives back."""

from collections import deque
from typing import Final

from ecs_input.components.owner_link import OwnerLink
from ecs_input.controls.actions import ActionId, get_action_id
from ecs_input.devices.gamepad_registry import (
    DeviceChange,
    GamepadInfo,
    JoinRequest,
    ReplayedDevices,
)
from ecs_input.serialization.tick_notes import Note, Notes
from ecs_input.serialization.tick_reader import RecordedTick, RecordingFile
from ecs_input.state.clock import convert_to_millihertz
from ecs_input.state.frame_queue import PendingFrame
from ecs_input.state.tick_observer import TickObserver
from ecs_input.state.tick_state import Latches
from ecs_input.systems.dispatcher import DispatchSnapshot
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.start_capture import apply_start

_MAX_HIDDEN_CHANGES: Final = 4096
_NO_CHANGE: Final = PendingFrame(None, True)
#: The notes that hold until the next of their kind.
_LASTING_NOTES: Final = frozenset((Note.MILLIHERTZ, Note.OCCUPIED_SLOTS))


class ViewerState(TickObserver):
    """The viewer's toggles, aim, mirroring and disabled actions, for the next live tick.

    Holds need nothing of the kind, since each live tick makes them match the hardware.
    """

    _rank = -1

    def __init__(self, runtime: InputRuntime) -> None:
        self._runtime, states = runtime, runtime.state._slot_states
        self._mirroring = [state.is_mirrored for state in states]
        self._disabled_ids = [each.code_input.disabled_ids for each in runtime.sample._slot_samples]
        self._slot_latches = [state.get_latches() for state in states]
        links = (state._link for state in runtime.worlds.updater.list_states().values())
        self._link_latches = {
            link: link.merger.state.get_latches() for link in links if link.merger
        }
        #: Whether the replay's state must outlast the live ticks.
        self.is_deferred = False

    def _prepare_tick(self) -> None:
        runtime = self._runtime
        if runtime.is_replaying or self.is_deferred:
            return
        del runtime.observers[self]
        for slot, sample in enumerate(runtime.sample._slot_samples):
            code_input, state = sample.begin_write(), sample.tick_state
            if code_input.is_mirrored is None:  # otherwise the game has set it since
                state.is_mirrored = self._mirroring[slot]
            changed_ids = code_input.disabled_ids ^ state.disabled_ids  # by the game, since
            code_input.disabled_ids = (self._disabled_ids[slot] - changed_ids) | (
                code_input.disabled_ids & changed_ids
            )
            for action_id in state.restore_latches(self._slot_latches[slot]):
                code_input.reset_latch(action_id)
        if merged_state := runtime.state._merged_state:
            merged_state.rebuild_state()
        for action_state in runtime.worlds.updater.list_states().values():
            self._restore_link(action_state._link)
        runtime.worlds.dispatcher.add_snapshot(DispatchSnapshot())
        runtime.report_state_replaced()

    def _create_snapshot(self) -> bool:
        return True

    def _restore_snapshot(self, snapshot: bool | None, tick: int) -> None:
        if snapshot is None:  # the game has gone back to before the replay by itself
            self._runtime.observers.pop(self, None)

    def _restore_link(self, link: OwnerLink) -> None:
        if link.merger or link in self._link_latches:
            latches: Latches = {}
            for state in link.owner_states:
                latches |= self._slot_latches[state.slot or 0]
            merger = link.begin_merge()
            merger.state.is_mirrored = bool(merger.code_input.is_mirrored)
            for action_id in merger.state.restore_latches(self._link_latches.get(link, latches)):
                merger.code_input.reset_latch(action_id)


class ReplaySession:
    def __init__(self, runtime: InputRuntime, file: RecordingFile) -> None:
        if file.player_count > runtime.player_count:
            raise ValueError(
                f"{file.path} has {file.player_count} slots; "
                f"install with players={file.player_count}"
            )
        file.action_lookup.prefer_actions(runtime.diagnostics.list_action_ids())
        self.runtime, self._file, self._registry = runtime, file, runtime.device_set.registry
        #: It is replaced and never modified. The second is what ``_devices`` has been told of it.
        self.lasting_notes: Notes = {}
        self._applied_slots: object = None
        self._devices = ReplayedDevices()
        self._hidden_changes: deque[DeviceChange] = deque(maxlen=_MAX_HIDDEN_CHANGES)
        self._viewer_state: ViewerState | None = None
        #: What listeners held before the replay, and the actions that it has used since.
        self._dispatcher = runtime.worlds.dispatcher
        self._displaced = None if file.has_only_slots else self._dispatcher.create_snapshot()
        self._sides = dict(runtime.lobby.sides) if runtime.lobby else {}
        self._used_ids: set[ActionId] = set()

    def take_over(self) -> None:
        """Keep the viewer's state, unless it is still kept for this replay or the one before."""
        observers = self.runtime.observers
        if self._viewer_state is None or self._viewer_state not in observers:
            pending = (each for each in observers if isinstance(each, ViewerState))
            self._viewer_state = viewer_state = next(pending, None) or ViewerState(self.runtime)
            viewer_state.is_deferred = self._file.has_only_slots
            observers.add(viewer_state)

    def keep_notes(self, notes: Notes) -> None:
        if names := _LASTING_NOTES.intersection(notes):
            self.lasting_notes = {**self.lasting_notes, **{name: notes[name] for name in names}}

    def apply_tick(self, tick: RecordedTick) -> None:
        """Have the next tick be ``tick``."""
        runtime, clock, file, notes = self.runtime, self.runtime.clock, self._file, tick.notes
        if Note.START in notes:
            apply_start(
                runtime, file.unpack_start(notes, file.action_lookup.__getitem__), file.path
            )
        if clock.tick != tick.number - 1 and (Note.START in notes or not file.has_only_slots):
            clock.set_tick(tick.number - 1)
        self.keep_notes(notes)
        clock.millihertz = self.lasting_notes.get(Note.MILLIHERTZ, file.millihertz)
        clock.set_next_length(tick.dt)
        runtime.is_replaying = True
        for slot, sample in enumerate(runtime.sample._slot_samples):
            frame, sample.code_input.is_mirrored = tick.frames.get(slot), None
            sample.code_input.disabled_ids = sample.tick_state.disabled_ids
            sample.override_input(_NO_CHANGE if frame is None else PendingFrame(frame, True))
        if not file.has_only_slots:
            runtime.replayed_notes, self._registry.replayed = notes, self._devices
            self._apply_device_notes(notes)
            for state in runtime.state._slot_states if Note.MIRRORED_SLOTS in notes else ():
                state.is_mirrored = state.slot in notes[Note.MIRRORED_SLOTS]
            if Note.DISABLED_ACTIONS in notes:
                for slot, action_ids in enumerate(file.unpack_disabled_actions(notes)):
                    runtime.sample._slot_samples[slot].code_input.disabled_ids = action_ids
            # The game pushes its own events again, but only the recording has their positions.
            orders = notes.get(Note.PUSH_ORDERS, ())
            for queued, order in zip(runtime.pending._pushed_events, orders, strict=False):
                queued.order = order

    def observe_tick(self) -> None:
        if self._registry.replayed:
            self._hidden_changes += self._registry.changes
        if self._displaced and (self._displaced.presses or self._displaced.notifications):
            for state in self.runtime.state._slot_states:
                self._used_ids.update(state.values, state.press_counts, state.release_counts)

    def suspend_playback(self) -> None:
        """Let live input make the next tick."""
        runtime = self.runtime
        if runtime.is_replaying:
            runtime.is_replaying = False
            runtime.replayed_notes = None
            self._registry.replayed = None
            runtime.clock.millihertz = convert_to_millihertz(runtime.tick_rate)

    def end_playback(self) -> None:
        """Tell the game what the replay has hidden from it: the viewer's pads and releases."""
        self.suspend_playback()
        if self._viewer_state:
            self._viewer_state.is_deferred = False
        self._registry.repeat_changes(list(self._hidden_changes))
        self._hidden_changes.clear()
        if lobby := self.runtime.lobby:  # a recorded player's side of the keyboard is free again
            slots = self.runtime.devices.keyboard_slots
            lobby.sides = {n: side for n, side in (lobby.sides | self._sides).items() if n in slots}
        displaced, self._displaced = self._displaced, None
        if displaced:
            graph = self.runtime.graph
            used_ids = self._used_ids.difference(graph.latching_ids if graph else ())
            presses = [(key, each) for key, each in displaced.presses if key[0] not in used_ids]
            notifications = [
                (event, each)
                for event, each in displaced.notifications
                if get_action_id(event.action) not in self._used_ids
            ]
            self._dispatcher.add_snapshot(DispatchSnapshot(presses, notifications))

    def _apply_device_notes(self, notes: Notes) -> None:
        devices = self._devices
        if (slots := self.lasting_notes.get(Note.OCCUPIED_SLOTS, ())) is not self._applied_slots:
            self._applied_slots, devices.occupied_slots = slots, set(slots)
        if not (notes or devices.changes or devices.join_requests):
            return
        devices.changes = [
            DeviceChange(is_connected, GamepadInfo(*pad), pad.slot)
            for is_connected, pad in notes.get(Note.CHANGES, ())
        ]
        devices.join_requests = [
            JoinRequest(pad and GamepadInfo(*pad), control)
            for pad, control in notes.get(Note.JOIN_REQUESTS, ())
        ]
        pads = (*(each.pad for each in devices.changes), *(r.pad for r in devices.join_requests))
        devices.pad_ids.update(pad.id for pad in pads if pad)
