"""Lets players join and leave with a press."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Final, NamedTuple

from ecs_input.controls.control_info import Control, find_overlap
from ecs_input.controls.gamepad import TOUCH_DEVICE, TOUCH_FAMILY, ControllerType, PadButton
from ecs_input.controls.joystick import JoyButton
from ecs_input.controls.keys import Key
from ecs_input.controls.source import validate_control
from ecs_input.devices.gamepad_registry import JoinRequest
from ecs_input.routing.handler import InputEvent
from ecs_input.serialization.start_state import LobbyEvent
from ecs_input.serialization.tick_notes import Note
from ecs_input.state.action_event import Phase
from ecs_input.systems.esper_adapter import RegistrationHook
from ecs_input.systems.stage_processor import get_runtime

DEFAULT_JOIN_CONTROLS: Final = (
    Key.RETURN,
    Key.KP_ENTER,
    Key.SPACE,
    PadButton.FACE_LABEL_A,
    PadButton.START,
    JoyButton(0),
)
DEFAULT_LEAVE_CONTROLS: Final = (Key.ESCAPE, PadButton.FACE_LABEL_B, JoyButton(1))


class _LobbyControls(NamedTuple):
    join: list[Control]
    leave: list[Control]


class Lobby(RegistrationHook):
    """A ``join`` press takes the lowest slot that has no device, and a ``leave`` press frees it.

    Adding it for the first time takes every device off its slot. It acts only in the ticks in
    which it runs. An on-screen ``join`` button joins its owner's slot.

    For example::

        def add_hero(slot):
            esper.create_entity(ActionState(), Owner(slot))

        esper.add_processor(Lobby(on_join=add_hero))

    Args:
        on_join: Called with the slot of each player who joins.
        on_leave: Called with the slot of each player who leaves.
        on_back: Called for a ``leave`` press on a device that has not joined.
        join: The controls that join.
        leave: The controls that leave.
        keep: The slots that keep their devices and count as joined.
        keyboard_sides: A (join, leave) pair of keys for each player who can share the keyboard.
    """

    def __init__(
        self,
        on_join: Callable[[int], object] | None = None,
        on_leave: Callable[[int], object] | None = None,
        *,
        on_back: Callable[[], object] | None = None,
        join: Collection[Control] = DEFAULT_JOIN_CONTROLS,
        leave: Collection[Control] = DEFAULT_LEAVE_CONTROLS,
        keep: Collection[int] = (),
        keyboard_sides: Sequence[tuple[Key, Key]] = (),
    ) -> None:
        #: The slots that have joined, and for those on the keyboard their ``keyboard_sides`` index.
        self.joined = sorted(_validate_list("keep", keep))
        self.sides: dict[int, int] = {}
        self._on_join, self._on_leave, self._on_back = on_join, on_leave, on_back
        self._controls = _create_controls(join, leave)
        side_controls = [_create_controls([first], [second]) for first, second in keyboard_sides]
        self._side_controls = side_controls or [self._controls]
        #: What the handler has seen since the last tick.
        self._leaving_slots: list[int] = []
        self._keyboard_requests: list[JoinRequest] = []
        self._touched_slots: list[int] = []
        self._is_going_back = False
        #: What is yet to be acted on. An exception in a callback leaves the rest for the next tick.
        self._queue: deque[LobbyEvent | JoinRequest] = deque()
        self._has_vacated_slots = False
        #: The time of the last tick that it ran in, or None while it is not on the stacks.
        self._last_time: int | None = None

    def process(self, *args: object, **kwargs: object) -> None:
        """Act on this tick's presses. Only esper calls this."""
        if self._last_time is None:
            self._handle_registration()
        runtime = self._runtime
        self._last_time = runtime.clock.now
        if not runtime.clock.is_live:
            return
        queue, touch = self._queue, runtime.device_set.touch
        if runtime.replayed_notes is not None:
            queue += runtime.replayed_notes.get(Note.LOBBY, ())
            self._is_going_back = Note.LOBBY_BACK in runtime.replayed_notes
        else:
            queue += (LobbyEvent(slot, has_joined=False) for slot in self._leaving_slots)
            queue += (LobbyEvent(slot, has_joined=True) for slot in self._touched_slots)
            queue += *runtime.devices.join_requests, *self._keyboard_requests
            for slot in touch.used_slots.keys() - self.joined - set(self._touched_slots):
                touch.vacate_slot(slot)  # a touch that did not join takes no slot
        self._leaving_slots, self._keyboard_requests, self._touched_slots = [], [], []
        while queue:
            if isinstance(item := queue.popleft(), JoinRequest):
                self._handle_request(item)
            else:
                self._apply_event(item)
        is_going_back, self._is_going_back = self._is_going_back, False
        if is_going_back and self._on_back is not None:
            runtime.record_note(Note.LOBBY_BACK, True)
            self._on_back()

    def leave(self, slot: int) -> None:
        """Remove a player, as their own press would.

        Args:
            slot: The player's slot. One that has not joined is ignored.
        """
        if slot in self.joined:
            self.joined.remove(slot)
            self.sides.pop(slot, None)
            self._runtime.devices.vacate(slot)
            if self._on_leave is not None:
                self._on_leave(slot)

    def handle(self, event: InputEvent) -> bool:
        """Consume the join and leave presses of devices with a slot. Only routing calls this."""
        if self._last_time is not None and self._last_time < self._runtime.clock.now:
            self._last_time = None  # it has been removed, or its world has been left
            self._runtime.bindings.remove(self)
        control, controls = event.control, self._controls
        if self._last_time is None or event.phase is not Phase.PRESSED or control is None:
            return False
        if event.device == TOUCH_DEVICE and event.slot not in self.joined:
            is_joining = find_overlap(control, controls.join, TOUCH_FAMILY) is not None
            self._touched_slots += [event.slot] * is_joining
            return is_joining or self._request_back(control, TOUCH_FAMILY)
        if isinstance(control, Key):
            if self._find_free_side(control) is not None:
                self._keyboard_requests.append(JoinRequest(None, control))
                return True
            controls = self._side_controls[self.sides.get(event.slot, 0) % len(self._side_controls)]
        is_leaving = event.slot in self.joined and bool(
            find_overlap(control, controls.leave, event.device.family)
        )
        if is_leaving:
            self._leaving_slots.append(event.slot)
        return is_leaving or (isinstance(control, Key) and self._request_back(control, None))

    def _request_back(self, control: Control, family: ControllerType | None) -> bool:
        """Go back if ``control`` leaves for a pad or a side of the keyboard that has not joined."""
        groups = [self._controls]
        if family is None:
            sides = enumerate(self._side_controls)
            groups = [each for side, each in sides if side not in self.sides.values()]
            groups += () if self.sides else [self._controls]
        is_back = self._on_back is not None and any(
            find_overlap(control, each.leave, family) for each in groups
        )
        self._is_going_back |= is_back
        return is_back

    def _handle_registration(self) -> None:
        self._runtime = runtime = get_runtime("a Lobby, added after it,")
        self._last_time, devices, runtime.lobby = runtime.clock.now, runtime.devices, self
        devices.new_pad_slot = None
        runtime.bindings.push(self)
        if not self._has_vacated_slots:
            self._has_vacated_slots = True
            for slot in range(runtime.player_count):
                if slot not in self.joined:
                    devices.vacate(slot)
            side_indices = range(len(self._side_controls))
            self.sides = dict(zip(devices.keyboard_slots, side_indices, strict=False))

    def _find_free_side(self, control: Control) -> int | None:
        for side, controls in enumerate(self._side_controls):
            if side not in self.sides.values() and find_overlap(control, controls.join, None):
                return side
        return None

    def _handle_request(self, request: JoinRequest) -> None:
        devices, pad = self._runtime.devices, request.pad
        if self._request_back(request.control, pad.family if pad else None):
            return
        slots = range(self._runtime.player_count)
        if (slot := next((each for each in slots if not devices.has_device(each)), None)) is None:
            return
        if (
            pad
            and pad in devices.gamepads()
            and find_overlap(request.control, self._controls.join, pad.family)
        ):
            devices.assign_gamepad(pad.id, slot)
            self._apply_event(LobbyEvent(slot, has_joined=True))
        elif pad is None and (side := self._find_free_side(request.control)) is not None:
            devices.assign_keyboard(*devices.keyboard_slots, slot)
            self._apply_event(LobbyEvent(slot, has_joined=True, side=side))

    def _apply_event(self, event: LobbyEvent) -> None:
        """Act on a press, whether it is live or replayed."""
        slot = event.slot
        self._runtime.record_note(Note.LOBBY, [event])
        if not event.has_joined:
            self.leave(slot)
            return
        if event.side is not None:
            self.sides[slot] = event.side
        if slot not in self.joined:  # otherwise it takes over from a pad that was unplugged
            self.joined = sorted([*self.joined, slot])
            if self._on_join is not None:
                self._on_join(slot)


def _validate_list[T](name: str, items: Iterable[T]) -> list[T]:
    if not isinstance(items, Iterable):
        raise TypeError(f"{name} takes a list; write {name}=[{items!r}]")
    return list(items)


def _create_controls(join: Iterable[Control], leave: Iterable[Control]) -> _LobbyControls:
    return _LobbyControls(
        list(map(validate_control, _validate_list("join", join))),
        list(map(validate_control, _validate_list("leave", leave))),
    )
