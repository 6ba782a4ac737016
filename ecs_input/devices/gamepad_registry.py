"""Which pads are connected, and which slot each one has."""

from collections import deque
from collections.abc import Callable, Mapping
from itertools import chain, count
from typing import Final, NamedTuple

from attrs import Factory, define, evolve, field, frozen

from ecs_input.components.pad_outputs import SILENCE, LightColor, MotorLevels, TriggerEffect
from ecs_input.controls.control_info import Control, get_code_control
from ecs_input.controls.gamepad import GAMEPAD_DEVICES, ControllerType, Trigger
from ecs_input.controls.joystick import normalize_device_name
from ecs_input.controls.motion import PadGyro, PadSensor, PadTouchpad
from ecs_input.devices.gamepad import GamepadDevice
from ecs_input.devices.gyro_bias import BiasEstimator
from ecs_input.devices.routed_device import RoutedDevice
from ecs_input.routing.capture import Capture
from ecs_input.routing.context_stack import ContextLayer
from ecs_input.routing.input_router import InputRouter


@frozen
class GamepadInfo:
    """A connected pad or raw joystick.

    Args:
        id: Its number for ``Devices``, which is never used again.
        family: Its family; ``UNKNOWN`` for a raw joystick.
        slot: The slot that it drives, or None.
        name: The name of its model.
        number: Its number, from 1, among the connected devices that have the same ``name``.
        battery_level: From 0 to 1, or None if it is unknown or the pad is on a cable. Equality
            ignores it.
    """

    id: int
    family: ControllerType
    slot: int | None
    name: str
    number: int = 1
    battery_level: float | None = field(default=None, eq=False)


class GamepadOutputs(NamedTuple):
    """The backend's callbacks for one pad."""

    set_rumble: Callable[[MotorLevels], object] | None = None
    renew_rumble: Callable[[], object] | None = None
    set_player_light: Callable[[int | None], object] | None = None
    set_light_color: Callable[[LightColor | None], object] | None = None
    set_trigger_effect: Callable[[Trigger, TriggerEffect | None], object] | None = None
    set_sensors: Callable[[frozenset[PadSensor]], object] | None = None


@define(eq=False)
class GamepadConnection:
    info: GamepadInfo
    device: GamepadDevice
    #: What identifies the model, and the individual pad.
    model_key: tuple[object, ...]
    serial: str | None
    outputs: GamepadOutputs
    levels: MotorLevels = SILENCE
    #: The registry's sequence number when the pad was given its slot.
    assignment_number: int = 0
    light_color: LightColor | None = None
    trigger_effects: dict[Trigger, TriggerEffect | None] = Factory(lambda: dict.fromkeys(Trigger))
    sensors: frozenset[PadSensor] = frozenset()

    def set_levels(self, levels: MotorLevels) -> None:
        """Send ``levels`` to the pad if they are new, or else renew a steady rumble."""
        if levels != self.levels:
            self.levels = levels
            if self.outputs.set_rumble is not None:
                self.outputs.set_rumble(levels)
        elif levels and self.outputs.renew_rumble is not None:
            self.outputs.renew_rumble()

    def set_effects(
        self, color: LightColor | None, effects: Mapping[Trigger, TriggerEffect]
    ) -> None:
        """Send whichever of the light's ``color`` and the triggers' ``effects`` are new."""
        for trigger, old_effect in self.trigger_effects.items():
            if (effect := effects.get(trigger)) != old_effect:
                self.trigger_effects[trigger] = effect
                if self.outputs.set_trigger_effect is not None:
                    self.outputs.set_trigger_effect(trigger, effect)
        if color != self.light_color:
            self.light_color = color
            if self.outputs.set_light_color is not None:
                self.outputs.set_light_color(color)

    def set_sensors(self, sensors: frozenset[PadSensor]) -> None:
        if sensors != self.sensors:
            self.sensors = sensors
            if self.outputs.set_sensors is not None:
                self.outputs.set_sensors(sensors)


_MAX_RESERVATIONS: Final = 256
_MAX_QUEUED_NOTICES: Final = 4096


@frozen
class DeviceChange:
    """A pad that was connected or disconnected.

    Args:
        connected: True for a connection.
        pad: The pad.
        slot: The slot that it got or had, or None.
    """

    connected: bool
    pad: GamepadInfo
    slot: int | None


@frozen
class JoinRequest:
    """A press on a device that has no slot.

    Args:
        pad: The pad, or None for the keyboard and mouse.
        control: The control that was pressed.
    """

    pad: GamepadInfo | None
    control: Control


@define(eq=False)
class ReplayedDevices:
    """What a replay shows the game of the recording's devices, in place of the viewer's."""

    changes: list[DeviceChange] = Factory(list)
    join_requests: list[JoinRequest] = Factory(list)
    occupied_slots: set[int] = Factory(set)
    pad_ids: set[int] = Factory(set)


class _SlotReservation(NamedTuple):
    connection: GamepadConnection
    slot: int
    #: The registry's sequence number when the pad was disconnected.
    sequence_number: int


class GamepadRegistry:
    def __init__(self, router: InputRouter) -> None:
        self._router = router
        self.connections: dict[int, GamepadConnection] = {}
        #: The slots that new pads are distributed among.
        self.new_pad_slots: tuple[int, ...] = (0,)
        #: The lists of the current tick, and the items of the next one's.
        self.changes: list[DeviceChange] = []
        self.join_requests: list[JoinRequest] = []
        self.replayed: ReplayedDevices | None = None
        self._notices: deque[DeviceChange | JoinRequest] = deque(maxlen=_MAX_QUEUED_NOTICES)
        self._reservations: deque[_SlotReservation] = deque(maxlen=_MAX_RESERVATIONS)
        #: The gyro calibration of each pad by its serial, or once it has left by its model.
        self._estimators: dict[object, BiasEstimator] = {}
        self._ids, self._sequence_numbers = count(), count(1)
        router.on_slot_changed = self.update_sensors

    def connect_gamepad(
        self,
        family: ControllerType,
        name: str,
        model: str,
        serial: str | None,
        outputs: GamepadOutputs,
    ) -> int:
        """Add a pad and return its id. One that returns gets its old slot and number."""
        model_key = (family, name, model)
        reservation = self._find_reservation(model_key, serial)
        number = self._choose_number(name, reservation.connection.info.number if reservation else 1)
        device = GamepadDevice(self._router, self.request_join, family, name)
        device.set_number(number)
        info = GamepadInfo(next(self._ids), family, None, name, number)
        connection = GamepadConnection(info, device, model_key, serial, outputs)
        self.connections[info.id] = connection
        # In the hand it could not be calibrated. With no serial, it may be another of its model.
        if estimator := self._estimators.pop(serial or model_key, None):
            device.gyro.estimator.copy_estimate(estimator, is_certain=bool(serial))
        if serial:  # it can connect by cable before its wireless connection ends
            self._keep_estimator(serial, device.gyro.estimator)
        self.assign_slot(connection, reservation.slot if reservation else self.choose_new_slot())
        if reservation:
            self._reservations.remove(reservation)
            connection.assignment_number = reservation.connection.assignment_number
        self._add_notice(DeviceChange(True, connection.info, connection.info.slot))
        return info.id

    def choose_new_slot(self) -> int | None:
        """Return the first of ``new_pad_slots`` that has the fewest pads."""
        used_slots = [connection.info.slot for connection in self.connections.values()]
        return min(self.new_pad_slots, key=used_slots.count, default=None)

    def change_model(
        self, connection: GamepadConnection, family: ControllerType, name: str, model: str
    ) -> None:
        device, slot = connection.device, connection.info.slot
        was_active = any(each.sample.active_source is device for each in device.evaluators)
        device.cancel_input()
        device.route_to(())
        device.family, device.active_device, device.name = family, GAMEPAD_DEVICES[family], name
        device.match_names = frozenset()
        device.set_number(self._choose_number(name, device.number))
        connection.model_key = (family, name, model)
        connection.info = evolve(connection.info, family=family, name=name, number=device.number)
        device.route_to(() if slot is None else (slot,))
        for evaluator in device.evaluators if was_active else ():
            evaluator.mark_used(self._router.clock.now)
        connection.set_effects(None, {})  # so that the next tick sends them to the new pad

    def disconnect_gamepad(self, connection: GamepadConnection) -> None:
        info = connection.info
        del self.connections[info.id]
        connection.device.cancel_input()
        connection.device.route_to(())
        self._router.devices.remove(connection.device)
        if not connection.serial:
            self._keep_estimator(connection.model_key, connection.device.gyro.estimator)
        connection.outputs = GamepadOutputs()  # the callbacks can hold the device open
        if info.slot is not None:
            sequence_number = next(self._sequence_numbers)
            self._reservations.append(_SlotReservation(connection, info.slot, sequence_number))
        self._add_notice(DeviceChange(False, info, info.slot))

    def assign_slot(self, connection: GamepadConnection, slot: int | None) -> None:
        if slot == connection.info.slot and connection.assignment_number:
            return
        connection.info = evolve(connection.info, slot=slot)
        connection.assignment_number = next(self._sequence_numbers)
        connection.device.route_to(() if slot is None else (slot,))
        connection.set_levels(SILENCE)
        if connection.outputs.set_player_light is not None:
            connection.outputs.set_player_light(slot)
        connection.set_effects(None, {})

    def update_sensors(self) -> None:
        """Turn each pad's sensors on while its slot binds them or could capture them."""
        for connection in list(self.connections.values()):
            controls: set[Control] = {PadGyro.AIM} if connection.device.is_calibrating else set()
            slot = connection.info.slot
            for entry in () if slot is None else self._router.slot_evaluators[slot].entries:
                if isinstance(entry, ContextLayer):
                    controls |= entry.frozen_map.motion_controls
                elif isinstance(entry, Capture) and entry._is_analog:
                    controls |= self._router.used_motion_controls
            sensors: tuple[PadSensor, ...] = (PadGyro.AIM, PadTouchpad.MOTION)
            connection.set_sensors(frozenset(each for each in sensors if each in controls))

    def clear_reservations(self, slot: int) -> None:
        """Stop reserving ``slot`` for the pads that have left it."""
        kept = [reservation for reservation in self._reservations if reservation.slot != slot]
        self._reservations = deque(kept, maxlen=_MAX_RESERVATIONS)

    def request_join(self, device: RoutedDevice, code: int) -> None:
        info = next(
            (each.info for each in self.connections.values() if each.device is device), None
        )
        self._add_notice(JoinRequest(info, get_code_control(code)))

    def publish_notices(self) -> bool:
        """Make the next tick's lists. Return whether the tick after it must clear them."""
        if not (self._notices or self.changes or self.join_requests):
            return False
        self.changes = [item for item in self._notices if isinstance(item, DeviceChange)]
        self.join_requests = [item for item in self._notices if isinstance(item, JoinRequest)]
        self._notices.clear()
        return bool(self.changes or self.join_requests)

    def repeat_changes(self, changes: list[DeviceChange]) -> None:
        """List ``changes``, which a replay has hidden, in the next tick."""
        self._notices.extendleft(reversed(changes))
        self._router.pending_work.is_due = True

    def _keep_estimator(self, key: object, estimator: BiasEstimator) -> None:
        self._estimators[key] = estimator
        if len(self._estimators) > _MAX_RESERVATIONS:
            del self._estimators[next(iter(self._estimators))]

    def _add_notice(self, notice: DeviceChange | JoinRequest) -> None:
        self._notices.append(notice)
        self._router.pending_work.is_due = True

    def _choose_number(self, name: str, preferred_number: int) -> int:
        name, connections = normalize_device_name(name), self.connections.values()
        used_numbers = {each.info.number for each in connections if name in each.device.match_names}
        return next(n for n in chain((preferred_number,), count(1)) if n not in used_numbers)

    def _find_reservation(
        self, model_key: tuple[object, ...], serial: str | None
    ) -> _SlotReservation | None:
        """Return the free slot that this very pad left, or else the last that its model left."""
        same_model = [
            r for r in reversed(self._reservations) if r.connection.model_key == model_key
        ]
        same_serial = [r for r in same_model if serial and r.connection.serial == serial]
        for reservation in same_serial or same_model:
            is_taken = any(
                other.info.slot == reservation.slot
                and other.assignment_number > reservation.sequence_number
                for other in self.connections.values()
            )
            if not is_taken:
                return reservation
        return None
