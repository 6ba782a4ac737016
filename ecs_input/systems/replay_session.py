"""What a replay takes over from the platform, and gives back."""

from collections import deque
from typing import Final

from ecs_input.controls.actions import ActionId, get_action_id
from ecs_input.devices.gamepad_connection import GamepadInfo
from ecs_input.devices.gamepad_registry import (
    DeviceChange,
    JoinRequest,
    ReplayedDevices,
)
from ecs_input.serialization.frame_validation import report_corruption
from ecs_input.serialization.packed_tick_state import TickStateUnpacker
from ecs_input.serialization.recording import RecordedTick, Recording
from ecs_input.serialization.start_state import StartUnpacker
from ecs_input.serialization.tick_notes import Note, Notes
from ecs_input.state.clock import convert_to_millihertz
from ecs_input.state.frame_queue import PendingFrame
from ecs_input.systems.dispatcher import DispatchSnapshot
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.start_capture import apply_start

_MAX_HIDDEN_CHANGES: Final = 4096
_NO_CHANGE: Final = PendingFrame(None, True)


class ReplaySession:
    def __init__(self, runtime: InputRuntime, recording: Recording) -> None:
        if recording.players > runtime.player_count:
            raise ValueError(
                f"{recording.path} has {recording.players} slots; "
                f"install with players={recording.players}"
            )
        bound_ids = [binding.action_id for binding in runtime.diagnostics.list_bindings()]
        derived_ids = runtime.graph.gestures if runtime.graph else ()
        recording.action_lookup.prefer_actions([*bound_ids, *derived_ids])
        self._runtime, self._recording = runtime, recording
        self._registry, self._has_notes = runtime.device_set.registry, recording.version > 1
        self._devices, self._millihertz = ReplayedDevices(), recording.header.millihertz
        self._hidden_changes: deque[DeviceChange] = deque(maxlen=_MAX_HIDDEN_CHANGES)
        #: The start of a version 1 file, until it is applied.
        self._start = recording.header.start
        #: What listeners held before the replay, and the actions that it has used since.
        self._dispatcher = runtime.worlds.dispatcher
        self._displaced = self._dispatcher.create_snapshot() if self._has_notes else None
        self._sides = dict(runtime.lobby.sides) if runtime.lobby else {}
        self._used_ids: set[ActionId] = set()

    def apply_tick(self, tick: RecordedTick) -> None:
        """Have the next tick be ``tick``."""
        runtime, clock, notes = self._runtime, self._runtime.clock, tick.notes
        if (start := notes.get(Note.START, self._start)) is not None:
            self._apply_start(start)
        if clock.tick != tick.number - 1 and (self._has_notes or start is not None):
            clock.set_tick(tick.number - 1)
        clock.millihertz = self._millihertz = notes.get(Note.MILLIHERTZ, self._millihertz)
        clock.next_dt, runtime.is_replaying = tick.dt, True
        for slot, sample in enumerate(runtime.sample.slot_samples):
            frame = tick.frames.get(slot)
            sample.override_input(_NO_CHANGE if frame is None else PendingFrame(frame, True))
        if self._has_notes:
            runtime.replayed_notes, self._registry.replayed = notes, self._devices
            self._apply_device_notes(notes)
            for state in runtime.state.slot_states if Note.MIRRORED_SLOTS in notes else ():
                state.is_mirrored = state.slot in notes[Note.MIRRORED_SLOTS]
            # The game pushes its own events again, but only the recording has their positions.
            orders = notes.get(Note.PUSH_ORDERS, ())
            for queued, order in zip(runtime.pending.pushed_events, orders, strict=False):
                queued.order = order

    def observe_tick(self) -> None:
        if self._has_notes:
            self._hidden_changes += self._registry.changes
        if self._displaced and (self._displaced.presses or self._displaced.notifications):
            for state in self._runtime.state.slot_states:
                self._used_ids.update(state.values, state.press_counts, state.release_counts)

    def suspend_playback(self) -> None:
        """Let live input make the next tick."""
        runtime = self._runtime
        if runtime.is_replaying:
            runtime.is_replaying = False
            runtime.replayed_notes = None
            self._registry.replayed = None
            runtime.clock.millihertz = convert_to_millihertz(runtime.tick_rate)

    def end_playback(self) -> None:
        """Tell the game what the replay has hidden from it: the viewer's pads and releases."""
        self.suspend_playback()
        self._registry.repeat_changes(list(self._hidden_changes))
        self._hidden_changes.clear()
        if lobby := self._runtime.lobby:  # a recorded player's side of the keyboard is free again
            slots = self._runtime.devices.keyboard_slots
            lobby.sides = {n: side for n, side in (lobby.sides | self._sides).items() if n in slots}
        displaced, self._displaced = self._displaced, None
        if displaced:
            used_ids = self._used_ids
            presses = [(key, each) for key, each in displaced.presses if key[0] not in used_ids]
            notifications = [
                (event, each)
                for event, each in displaced.notifications
                if get_action_id(event.action) not in used_ids
            ]
            self._dispatcher.add_snapshot(DispatchSnapshot(presses, notifications))

    def _apply_start(self, packed: object) -> None:
        runtime, recording, self._start = self._runtime, self._recording, None
        get_id = recording.action_lookup.__getitem__
        states = TickStateUnpacker(runtime.clock.now, runtime.graph, get_id)
        with report_corruption(recording.path):
            start = StartUnpacker(states, recording.players).unpack_start(packed)
        apply_start(runtime, start)
        for observer in runtime.observers:
            observer.handle_state_replaced()

    def _apply_device_notes(self, notes: Notes) -> None:
        devices = self._devices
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
        devices.occupied_slots = set(notes.get(Note.OCCUPIED_SLOTS, devices.occupied_slots))
