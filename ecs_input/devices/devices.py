"""The interface between a backend and the library, and the routing of devices to slots."""

from collections.abc import Callable
from weakref import WeakMethod

from ecs_input.controls.control_info import Control
from ecs_input.devices.device_set import DeviceSet
from ecs_input.devices.gamepad_connection import GamepadInfo
from ecs_input.devices.gamepad_registry import DeviceChange, JoinRequest
from ecs_input.devices.motion_events import MotionEvents
from ecs_input.routing.diagnostics import RoutingDiagnostics


class Devices(MotionEvents):
    """Report to it what the hardware did, and the next tick reads the result.

    Get it with ``resource(Devices)``.
    """

    __slots__ = ("__weakref__", "_close_platform", "_registry", "_router")

    def __init__(self, device_set: DeviceSet, close_platform: Callable[[], None]) -> None:
        super().__init__(device_set)
        self._router, self._registry = device_set.router, device_set.registry
        # A backend keeps this object, and must not keep an abandoned platform alive.
        self._close_platform = WeakMethod(close_platform)

    def gamepads(self) -> list[GamepadInfo]:
        """Return the connected pads and raw joysticks, oldest first."""
        return [connection.info for connection in self._registry.connections.values()]

    def assign_gamepad(self, id: int, slot: int | None) -> None:
        """Route a pad to a slot.

        Args:
            id: A connected pad's id.
            slot: The slot's number, or None for no slot.
        """
        slot = None if slot is None else self._router.get_slot(slot).slot
        connections, replayed = self._registry.connections, self._registry.replayed
        if replayed and id in replayed.pad_ids:  # it is the recording's pad, and not the viewer's
            replayed.occupied_slots.update(() if slot is None else (slot,))
            return
        self._router.flush_input()
        if id not in connections:
            raise ValueError(f"no pad has the id {id!r}; those connected are {list(connections)}")
        self._registry.assign_slot(connections[id], slot)

    def assign_keyboard(self, *slots: int) -> None:
        """Route the keyboard to some slots, and the mouse to the first of them.

        Args:
            *slots: Any number of slots, or none.
        """
        slots = tuple(dict.fromkeys(self._router.get_slot(slot).slot for slot in slots))
        self._router.flush_input()
        self.device_set.assign_keyboard(slots)
        if replayed := self._registry.replayed:
            replayed.occupied_slots.update(slots[-1:])

    def vacate(self, slot: int) -> None:
        """Take every device off ``slot``, and stop reserving it for pads that have left."""
        self._registry.clear_reservations(self._router.get_slot(slot).slot)
        self._router.flush_input()
        self.device_set.touch.vacate_slot(slot)
        self.device_set.assign_keyboard(tuple(n for n in self.keyboard_slots if n != slot))
        for info in self.gamepads():
            if info.slot == slot:
                self._registry.assign_slot(self._registry.connections[info.id], None)
        if replayed := self._registry.replayed:
            replayed.occupied_slots.discard(slot)

    def has_device(self, slot: int) -> bool:
        """Return whether the keyboard, a pad or touched on-screen controls drive ``slot``."""
        evaluator, replayed = self._router.get_slot(slot), self._registry.replayed
        if replayed:
            return slot in replayed.occupied_slots
        devices = (each.device for each in evaluator.device_evaluators)
        has_hardware = any(device.available_codes is None for device in devices)
        return has_hardware or slot in self.device_set.touch.used_slots

    def get_bound_controls(self) -> set[Control]:
        """Return every control that any slot binds, so that a backend can enable its events."""
        sources = (binding.source for binding in RoutingDiagnostics(self._router).list_bindings())
        return {control for source in sources for control in (source.control, *source.modifiers)}

    def shut_down(self) -> None:
        """Report that the toolkit is quitting, which closes the platform."""
        if close_platform := self._close_platform():
            close_platform()

    @property
    def keyboard_slots(self) -> tuple[int, ...]:
        """The slots that the keyboard drives."""
        return self._router.keyboard_slots

    @property
    def new_pad_slot(self) -> int | None:
        """The slot that a new pad gets: 0 at first, and None for a lobby."""
        return self._registry.new_pad_slot

    @new_pad_slot.setter
    def new_pad_slot(self, slot: int | None) -> None:
        self._registry.new_pad_slot = None if slot is None else self._router.get_slot(slot).slot

    @property
    def changes(self) -> list[DeviceChange]:
        """This tick's connections and disconnections."""
        source = self._registry.replayed or self._registry
        return source.changes if self._router.clock.is_live else []

    @property
    def join_requests(self) -> list[JoinRequest]:
        """This tick's presses on devices that have no slot."""
        source = self._registry.replayed or self._registry
        return source.join_requests if self._router.clock.is_live else []
