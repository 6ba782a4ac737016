"""Keeps the open devices equal to SDL's list."""

from contextlib import suppress
from functools import cache, partial
from typing import Final

import pygame
from pygame.joystick import get_count

from ecs_input.backend import sdl
from ecs_input.backend.pygame.gamepad import OpenGamepad, import_controller_module
from ecs_input.backend.pygame.sensors import SensorReader
from ecs_input.devices.devices import Devices

#: SDL counts a subsystem's references in one byte. Starting mid-range tolerates both calls of
#: ``pygame.joystick.quit()`` that go unnoticed and references that are replaced needlessly.
_SPARE_REFERENCE_COUNT: Final = 100


@cache
def start_joystick_subsystem() -> None:
    """Initialize SDL's joystick subsystem, and keep it initialized until ``pygame.quit()``.

    ``pygame.joystick.quit()`` drops a reference that a later ``init()`` does not replace. With the
    last reference SDL frees every joystick, while open controllers still point at them.
    """
    sdl.report_buttons_by_position()
    _initialize_modules()
    for _ in range(_SPARE_REFERENCE_COUNT):
        sdl.retain_joystick_subsystem()
    pygame.register_quit(_stop_joystick_subsystem)


def _stop_joystick_subsystem() -> None:
    start_joystick_subsystem.cache_clear()
    # pygame stops this module at its first quit only, and half stopped it sends no events.
    if module := import_controller_module():
        module.quit()
    pygame.joystick.quit()
    sdl.quit_joystick_subsystem()


class GamepadList:
    """SDL's devices, by instance id."""

    def __init__(self, devices: Devices) -> None:
        self._devices, self.sensor_reader = devices, SensorReader()
        #: All devices; those that SDL has a pad mapping for; and the rest, which have other events.
        self.by_id: dict[int, OpenGamepad] = {}
        self.mapped: dict[int, OpenGamepad] = {}
        self.raw: dict[int, OpenGamepad] = {}
        #: The slot of each device, in order of assignment.
        self._slots: dict[int, int | None] = {}
        self._instance_ids: list[int] = []
        #: Whether a device was added or removed in the current batch of events.
        self.needs_rescan = False

    def is_outdated(self) -> bool:
        """Return whether SDL's list has another length, or the game has closed a device."""
        for pad in self.by_id.values():
            if not pad.is_open():
                return True
        try:
            return get_count() != len(self._instance_ids)
        except pygame.error:  # the game has stopped the joystick module
            return True

    def has_other_devices(self) -> bool:
        has_other_type = any(pad.has_other_type() for pad in self.mapped.values())
        return has_other_type or _list_instance_ids() != self._instance_ids

    def reopen_closed_devices(self) -> None:
        """Open again the devices that the game closed, as by ``pygame.joystick.quit()``."""
        if not all(pad.is_open() for pad in self.by_id.values()):
            self.rescan_devices()

    def open_new_devices(self) -> None:
        _initialize_modules()
        self._instance_ids = _list_instance_ids()
        for index, instance_id in enumerate(self._instance_ids):
            if instance_id not in self.by_id:
                set_slot = partial(self._set_slot, instance_id)
                try:
                    pad = OpenGamepad(
                        index, instance_id, self._devices, set_slot, self.sensor_reader
                    )
                except pygame.error:
                    continue  # it was removed again, or access to it is denied
                self.by_id[instance_id] = pad
                (self.mapped if pad.is_mapped else self.raw)[instance_id] = pad
                self._update_player_lights()
                pad.poll_controls()

    def rescan_devices(self) -> None:
        """Match SDL's list, since a device's own event can be lost."""
        self.needs_rescan = False
        _initialize_modules()
        if any(not pad.joystick.get_init() for pad in self.by_id.values()):
            sdl.retain_joystick_subsystem()
        instance_ids, module = _list_instance_ids(), import_controller_module()
        for instance_id, pad in list(self.by_id.items()):
            index = instance_ids.index(instance_id) if instance_id in instance_ids else None
            if index is None or (not pad.is_mapped and module and module.is_controller(index)):
                self.close_device(instance_id)  # it is gone, or has been given a mapping
            elif not pad.is_open():
                with suppress(pygame.error):
                    pad.reopen_handles(index)
            elif pad.is_mapped:
                pad.update_identity(index)
        self.open_new_devices()

    def close_device(self, instance_id: int) -> None:
        if pad := self.by_id.pop(instance_id, None):
            del (self.mapped if pad.is_mapped else self.raw)[instance_id], self._slots[instance_id]
            pad.close()
            self._update_player_lights()

    def close_all_devices(self) -> None:
        for instance_id in reversed(list(self.by_id)):
            self.close_device(instance_id)

    def _set_slot(self, instance_id: int, slot: int | None) -> None:
        self._slots.pop(instance_id, None)
        self._slots[instance_id] = slot
        if instance_id in self.by_id:
            self._update_player_lights()

    def _update_player_lights(self) -> None:
        """Light the first pad of each slot, and no other: SDL gives an index to one device only."""
        lit_slots: dict[int, int] = {}
        for instance_id in sorted(self._slots, key=self.raw.__contains__):
            slot = self._slots[instance_id]
            if slot is None or slot in lit_slots:
                sdl.set_player_index(instance_id, None)
            else:
                lit_slots[slot] = instance_id
        for slot, instance_id in lit_slots.items():
            sdl.set_player_index(instance_id, slot)


def _initialize_modules() -> None:
    pygame.joystick.init()
    if (module := import_controller_module()) and not module.get_init():
        module.init()


def _list_instance_ids() -> list[int]:
    instance_ids = []
    for index in range(get_count()):
        if (instance_id := sdl.get_instance_id(index)) is None:
            try:
                instance_id = pygame.joystick.Joystick(index).get_instance_id()
            except pygame.error:
                instance_id = -1
        instance_ids.append(instance_id)
    return instance_ids
