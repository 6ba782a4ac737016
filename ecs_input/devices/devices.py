"""The interface between a backend and the library, and the routing of devices to slots."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import cycle
from numbers import Real
from string import ascii_uppercase
from typing import Final
from weakref import WeakMethod

from attrs import evolve

from ecs_input.components.pad_outputs import LightColor, MotorLevels, TriggerEffect
from ecs_input.controls.action_edge import CANCEL, RELEASE
from ecs_input.controls.character import US_CHARACTERS, Character, is_visible
from ecs_input.controls.control_info import Control, ControlInfo, get_codes, get_control_info
from ecs_input.controls.gamepad import ControllerType, Hat, PadAxis, PadButton, PadStick, Trigger
from ecs_input.controls.joystick import JoyAxis, JoyButton, JoyHat
from ecs_input.controls.keys import Key
from ecs_input.controls.motion import PadSensor, TouchAxis
from ecs_input.controls.mouse import MouseButton
from ecs_input.controls.source import validate_control
from ecs_input.controls.validation import (
    format_value,
    mark_resource,
    validate_integer,
    validate_number,
    validate_type,
)
from ecs_input.controls.vec2 import clamp, validate_vector
from ecs_input.devices.device_set import DeviceSet
from ecs_input.devices.gamepad_registry import (
    DeviceChange,
    GamepadInfo,
    GamepadOutputs,
    JoinRequest,
)
from ecs_input.devices.gyro_bias import Vector3
from ecs_input.routing.capture import Capture
from ecs_input.routing.diagnostics import RoutingDiagnostics

_KEY_CODES: Final = {key: get_codes(key)[0] for key in Key}
_LETTER_CODES: Final = [
    get_codes(control)[0] for name in ascii_uppercase for control in (Key[name], Character(name))
]
#: -32768 / 32767 is slightly out of range, and is no mistake.
_RANGE_TOLERANCE: Final = 0.01
_STICK_CHANNELS: Final = {stick: get_control_info(stick).channel for stick in PadStick}


@mark_resource
class Devices:
    """Report to it what the hardware did, and the next tick reads the result.

    Get it with ``resource(Devices)``.

    For example::

        resource(Devices).assign_keyboard(0, 1)
        resource(Devices).distribute_gamepads(0, 1)
    """

    __slots__ = (
        "__weakref__",
        "_close_platform",
        "_connections",
        "_device_set",
        "_keyboard",
        "_registry",
        "_router",
    )

    def __init__(self, device_set: DeviceSet, close_platform: Callable[[], None]) -> None:
        self._device_set, self._keyboard = device_set, device_set.keyboard
        self._connections = device_set.registry.connections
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

    def distribute_gamepads(self, *slots: int) -> None:
        """Give the connected pads to ``slots`` in turn, and each new pad to the one with fewest.

        A pad that returns gets its old slot. Setting ``new_pad_slot`` ends the distribution.

        Args:
            *slots: The players' slots, in order of preference. With none, no pad has a slot.
        """
        self._registry.new_pad_slots = slots = self._validate_slots(slots)
        self._router.flush_input()
        for connection, slot in zip(self._connections.values(), cycle(slots or (None,))):
            self._registry.assign_slot(connection, slot)

    def assign_keyboard(self, *slots: int) -> None:
        """Route the keyboard to some slots, and the mouse to the first of them.

        Args:
            *slots: Any number of slots, or none.
        """
        slots = self._validate_slots(slots)
        self._router.flush_input()
        self._device_set.assign_keyboard(slots)
        if replayed := self._registry.replayed:
            replayed.occupied_slots.update(slots[-1:])

    def vacate(self, slot: int) -> None:
        """Take every device off ``slot``, and stop reserving it for pads that have left."""
        self._registry.clear_reservations(self._router.get_slot(slot).slot)
        self._router.flush_input()
        self._device_set.touch.vacate_slot(slot)
        self._device_set.assign_keyboard(tuple(n for n in self.keyboard_slots if n != slot))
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
        has_pad = any(each.family is not None and each.available_codes is None for each in devices)
        has_hardware = has_pad or slot in self.keyboard_slots
        return has_hardware or slot in self._device_set.touch.used_slots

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
        return self._registry.choose_new_slot()

    @new_pad_slot.setter
    def new_pad_slot(self, slot: int | None) -> None:
        self._registry.new_pad_slots = () if slot is None else self._validate_slots((slot,))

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

    # The keyboard, the mouse and the window.

    def key(
        self,
        key: Key,
        down: bool,
        *,
        cancelled: bool = False,
        consumed: bool = False,
        characters: str | None = None,
    ) -> None:
        """Report that a key went down or up. A repeat is ignored.

        Args:
            key: The key's position. ``Key.SHIFT`` and its kind mean the left one.
            down: Whether it is now down.
            cancelled: Whether a release was not made by the player, as when its event was lost.
            consumed: Whether a GUI took the press, which then reaches no action.
            characters: Each ``Character`` that the press counts as; by default as on a US layout.
        """
        if type(key) is not Key:
            validate_type("key", validate_control(key), Key)
        if not down:
            self._keyboard.release_button(_KEY_CODES[key], CANCEL if cancelled else RELEASE)
        elif consumed:
            self._keyboard.consume_press(_KEY_CODES[key])
        else:
            if self._router.uses_characters:
                self._set_characters(key, characters)
            self._keyboard.press_button(_KEY_CODES[key])

    def text(self, text: str) -> None:
        """Report typed text. Only handlers, such as ``capture_text``, receive it.

        Args:
            text: The characters. They end any composition.
        """
        validate_type("text", text, str)
        self._router.composition = ""
        for evaluator in self._keyboard.get_evaluators():
            evaluator.handle_text(text)

    def compose_text(self, text: str) -> None:
        """Report the unfinished text of an IME.

        Args:
            text: The composition so far. An empty string ends it.
        """
        self._router.flush_input()
        self._router.composition = validate_type("text", text, str)

    def change_layout(self) -> None:
        """Report that the keyboard's layout changed, so that prompts ask for key labels again."""
        self._router.revision += 1

    def mouse_button(self, button: MouseButton, down: bool, *, cancelled: bool = False) -> None:
        """Report that a mouse button went down or up.

        Args:
            button: The button.
            down: Whether it is now down.
            cancelled: Whether a release was not made by the player.
        """
        button = validate_type("button", button, MouseButton)
        self._device_set.mouse.set_button(button, down, CANCEL if cancelled else RELEASE)

    def mouse_motion(self, position: Iterable[float], delta: Iterable[float] = (0, 0)) -> None:
        """Report the pointer's position and the mouse's motion.

        Args:
            position: The pointer, in the pixels of the size given to ``resize``.
            delta: The unscaled motion since the last report.
        """
        position, delta = validate_vector("position", position), validate_vector("delta", delta)
        self._device_set.mouse.move_pointer(position, delta)

    def mouse_enter(self) -> None:
        """Report that the pointer entered the window. ``mouse_motion`` implies this."""
        self._device_set.mouse.is_in_window = True
        self._device_set.mouse.update_cursor()

    def mouse_leave(self) -> None:
        """Report that the pointer left the window."""
        self._device_set.mouse.is_in_window = False
        self._device_set.mouse.update_cursor()

    def wheel(self, x: float, y: float) -> None:
        """Report that the wheel turned. Fractions add up to notches.

        Args:
            x: Notches to the right.
            y: Notches away from the player.
        """
        self._device_set.mouse.turn_wheel(validate_vector("wheel", (x, y)))

    def resize(self, width: int, height: int, *, scaled: bool = False) -> None:
        """Report the size of what the game draws on, which positions a ``Viewport``.

        Args:
            width: The width in pixels, at least 1.
            height: The height in pixels, at least 1.
            scaled: Whether the toolkit scales this size to the window, so that the pointer can be
                in the bars around it. The cursor is then clamped.
        """
        mouse = self._device_set.mouse
        size = validate_integer("width", width, 1), validate_integer("height", height, 1)
        if size != mouse.picture_size:
            self._device_set.touch.cancel_fingers()
        mouse.picture_size, mouse.is_scaled = size, bool(scaled)
        mouse.update_cursor()

    def focus(self, has_focus: bool, *, keeps_gamepads: bool = False) -> None:
        """Report a change of focus. Losing it cancels all that is held, and stops the motors.

        Args:
            has_focus: Whether the window now has the focus.
            keeps_gamepads: Whether pads and their motors go on working without it.
        """
        self._router.flush_input()
        self._device_set.set_focus(bool(has_focus), bool(keeps_gamepads))

    @property
    def has_focus(self) -> bool:
        """The focus as last reported; True at first."""
        return self._router.has_focus

    @property
    def uses_characters(self) -> bool:
        """Whether the game has any use for the ``characters`` of ``key``."""
        return self._router.uses_characters

    @property
    def uses_symbols(self) -> bool:
        """Whether any slot now uses characters other than A to Z, which need the toolkit's text."""
        return bool(self._router.symbol_slots)

    @property
    def needs_letter_keys(self) -> bool:
        """Whether a key from A to Z would be captured, or drives an action with no handler."""
        evaluators = self._keyboard.get_evaluators()
        channels = [each.table[code] for each in evaluators for code in _LETTER_CODES]
        if handlers := [handler for channel in channels for handler in channel.handlers]:
            return any(isinstance(handler, Capture) for handler in handlers)  # others can read text
        return any(channel.reachable_bindings for channel in channels)

    def _set_characters(self, key: Key, characters: str | None) -> None:
        if characters is None:
            is_shifted = not self._keyboard.pressed_codes.keys().isdisjoint(get_codes(Key.SHIFT))
            options = US_CHARACTERS.get(key, "")
            characters = options[-1:] if is_shifted else options[:1]
        visible = filter(is_visible, validate_type("characters", characters, str))
        codes = dict.fromkeys(code for each in visible for code in get_codes(Character(each)))
        self._keyboard.set_characters(_KEY_CODES[key], tuple(codes))

    # Pads and raw joysticks. Input for one that is not connected is ignored.

    def connect(
        self,
        family: ControllerType = ControllerType.UNKNOWN,
        name: str = "",
        rumble: Callable[[MotorLevels], object] | None = None,
        *,
        model: str = "",
        serial: str | None = None,
        light: Callable[[int | None], object] | None = None,
        keep_alive: Callable[[], object] | None = None,
        light_color: Callable[[LightColor | None], object] | None = None,
        trigger_effect: Callable[[Trigger, TriggerEffect | None], object] | None = None,
        sensors: Callable[[frozenset[PadSensor]], object] | None = None,
    ) -> int:
        """Report a new pad or raw joystick, and return its id, which is never used again.

        Args:
            family: Its family; ``UNKNOWN`` for a raw joystick.
            name: The name of its model.
            rumble: Called with each change of motor levels.
            model: Any further text that identifies the model, to recognize a pad that returns.
            serial: Any text that identifies this individual pad.
            light: Called with each new slot, or None.
            keep_alive: Called in each tick of a steady rumble.
            light_color: Called with each change of colour; None clears it.
            trigger_effect: Called with a trigger and each change of its effect; None clears it.
            sensors: Called with each change of the sensors that are needed, at first none.
        """
        validate_type("family", family, ControllerType)
        validate_type("name", name, str)
        outputs = GamepadOutputs(rumble, keep_alive, light, light_color, trigger_effect, sensors)
        return self._registry.connect_gamepad(family, name, model, serial, outputs)

    def update_gamepad(
        self, id: int, family: ControllerType, name: str, *, model: str = ""
    ) -> None:
        """Report that a pad is now another model. It keeps its slot; what it held is cancelled.

        Args:
            id: The result of ``connect``.
            family: Its new family.
            name: The name of its new model.
            model: As for ``connect``.
        """
        validate_type("family", family, ControllerType)
        validate_type("name", name, str)
        if connection := self._connections.get(id):
            self._registry.change_model(connection, family, name, model)

    def disconnect(self, id: int) -> None:
        """Report that a pad left. What it held is released as cancelled."""
        if connection := self._connections.get(id):
            self._registry.disconnect_gamepad(connection)

    def reset_gamepad(self, id: int) -> None:
        """Report that a pad's state is unknown. What it held is released as cancelled."""
        if connection := self._connections.get(id):
            connection.device.cancel_input()

    def joy_button(
        self,
        id: int,
        button: PadButton | JoyButton | JoyHat,
        down: bool,
        *,
        cancelled: bool = False,
    ) -> None:
        """Report that a button went down or up.

        Args:
            id: The result of ``connect``.
            button: The button, by position. A trigger or stick direction moves all the way.
            down: Whether it is now down.
            cancelled: Whether a release was not made by the player.
        """
        if not isinstance(button, PadButton | JoyButton | JoyHat):
            raise TypeError(
                f"button must be a PadButton, JoyButton or JoyHat, got {format_value(button)}"
            )
        if connection := self._connections.get(id):
            connection.device.set_button(button, down, CANCEL if cancelled else RELEASE)

    def joy_hat(
        self, id: int, directions: Hat, hat: int | None = None, *, cancelled: bool = False
    ) -> None:
        """Report the directions that are now held on the d-pad or a raw hat.

        Args:
            id: The result of ``connect``.
            directions: The held directions, such as ``Hat.UP | Hat.LEFT``.
            hat: The raw hat's number, from 0 to 255; None for the d-pad.
            cancelled: Whether any release was not made by the player.
        """
        validate_type("directions", directions, Hat)
        if connection := self._connections.get(id):
            connection.device.set_hat(directions, hat, CANCEL if cancelled else RELEASE)

    def begin_report(self, id: int) -> Callable[[], None]:
        """Return a function that makes a pad's presses since this call one change of direction.

        It is for a toolkit that reports each direction of a d-pad as a button of its own.
        """
        connection = self._connections.get(id)
        return connection.device.begin_report() if connection else lambda: None

    def joy_axis(
        self,
        id: int,
        axis: PadAxis | JoyAxis,
        value: float,
        *,
        cancelled: bool = False,
        consumed: bool = False,
    ) -> None:
        """Report that an axis moved. A stick is evaluated at the next ``pump`` or tick.

        Args:
            id: The result of ``connect``.
            axis: The axis.
            value: From 0 to 1 for a trigger, and from −1 to 1 for any other, with no dead zone.
            cancelled: Whether any release was not made by the player.
            consumed: Whether a GUI took the move, which then can release but never push.
        """
        info, value = _validate_axis_value(axis, value)
        if connection := self._connections.get(id):
            if consumed:
                connection.device.consume_move(info, value)
            else:
                connection.device.move_axis(info, value, CANCEL if cancelled else RELEASE)

    def joy_stick(self, id: int, stick: PadStick, x: float, y: float) -> None:
        """Report both axes of a stick, which is evaluated at once.

        Args:
            id: The result of ``connect``.
            stick: The stick.
            x: From −1 for left to 1, with no dead zone.
            y: From −1 for up to 1.
        """
        if type(stick) is not PadStick:
            validate_type("stick", stick, PadStick)
        if not (type(x) is float and type(y) is float and x * x <= 1.0 and y * y <= 1.0):
            x, y = _validate_position("x", x, -1.0), _validate_position("y", y, -1.0)
        if (connection := self._connections.get(id)) is not None:
            connection.device.move_channel(_STICK_CHANNELS[stick], (x, y), RELEASE)

    def resume_axis(self, id: int, axis: PadAxis | JoyAxis, value: float) -> None:
        """Report a position that an axis reached without the focus. It gives a value but no press.

        Args:
            id: The result of ``connect``.
            axis: The axis.
            value: As for ``joy_axis``.
        """
        info, value = _validate_axis_value(axis, value)
        if connection := self._connections.get(id):
            connection.device.resume_axis(info, value)

    # Fingers, sensors and batteries.

    def press_finger(
        self, finger: Hashable, position: Iterable[float], *, can_point: bool = True
    ) -> bool:
        """Report that a finger has landed, and return whether that is on an on-screen control.

        Args:
            finger: Any id that is unique among the fingers that are down.
            position: Its x and y, from 0 to 1 across the size given to ``resize``.
            can_point: Whether it can act as the mouse, where it is on no on-screen control.
        """
        position = validate_vector("position", position)
        touch = self._device_set.touch
        if self._router.has_focus:
            touch.press_finger(finger, position, can_point)
        return finger in touch.fingers and touch.fingers[finger].control is not None

    def move_fingers(self, positions: Mapping[Hashable, Iterable[float]]) -> None:
        """Report that some fingers have moved. One that is not down is ignored.

        Args:
            positions: The new position of each, by its id.
        """
        moves = [(finger, validate_vector("position", each)) for finger, each in positions.items()]
        self._device_set.touch.move_fingers(moves)

    def release_finger(self, finger: Hashable, *, cancelled: bool = False) -> None:
        """Report that a finger has lifted.

        Args:
            finger: Its id.
            cancelled: Whether the player did not lift it, as when its event was lost.
        """
        self._device_set.touch.release_finger(finger, CANCEL if cancelled else RELEASE)

    @property
    def uses_touch(self) -> bool:
        """Whether the game has had an on-screen control, a menu or a ``TouchAxis`` binding.

        If so, report fingers, and drop the mouse events that the toolkit makes from them.
        """
        touch, controls = self._device_set.touch, self._router.used_motion_controls
        if not touch.has_had_controls:
            touch.update_controls()
        return (
            touch.has_had_controls or touch.has_finger_reader or not controls.isdisjoint(TouchAxis)
        )

    def update_motion(
        self, pad: int, gyro: Iterable[float], acceleration: Iterable[float], seconds: float
    ) -> None:
        """Report one sample of a pad's sensors. One that is NaN or out of range is ignored.

        The axes are the pad's: +x is right, +y is up and +z is towards the player.

        Args:
            pad: The result of ``connect``.
            gyro: Radians per second about x, y and z, anticlockwise.
            acceleration: Metres per second squared along them, which at rest points up; or zeros.
            seconds: The time since the last sample. Over 0.1 is a gap, which turns nothing.
        """
        rate = _validate_triple("gyro", gyro)
        acceleration = _validate_triple("acceleration", acceleration)
        if type(seconds) is not float and not isinstance(seconds, Real):
            raise TypeError(f"seconds must be a number, got {format_value(seconds)}")
        if connection := self._connections.get(pad):
            device = connection.device
            was_calibrating = device.is_calibrating
            device.add_gyro_sample(rate, acceleration, seconds)
            if was_calibrating and not device.is_calibrating:
                self._registry.update_sensors()

    def move_touchpad(self, pad: int, delta: Iterable[float]) -> None:
        """Report the motion of a finger on a pad's touchpad.

        Args:
            pad: The result of ``connect``.
            delta: The motion, on a touchpad that counts as 1920 by 1080.
        """
        delta = validate_vector("delta", delta)
        if connection := self._connections.get(pad):
            connection.device.move_touchpad(delta)

    def update_battery(self, pad: int, level: float | None) -> None:
        """Report a pad's ``battery_level``.

        Args:
            pad: The result of ``connect``.
            level: From 0 to 1, or None if it is unknown or the pad is on a cable.
        """
        level = None if level is None else validate_number("level", level, 0, 1)
        if connection := self._connections.get(pad):
            connection.info = evolve(connection.info, battery_level=level)

    def calibrate_gyro(self, pad: int) -> None:
        """Take whatever the gyro reads in the pad's next two seconds of rest as zero."""
        if connection := self._connections.get(pad):
            connection.device.gyro.estimator.request_calibration()
            self._registry.update_sensors()

    def cancel_calibration(self, pad: int) -> None:
        """Withdraw a ``calibrate_gyro`` that is still waiting."""
        if connection := self._connections.get(pad):
            connection.device.gyro.estimator.is_requested = False
            self._registry.update_sensors()

    def is_calibrating(self, pad: int) -> bool:
        """Return whether ``calibrate_gyro`` is still waiting for a pad to rest."""
        connection = self._connections.get(pad)
        return connection is not None and connection.device.is_calibrating

    def _validate_slots(self, slots: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self._router.get_slot(slot).slot for slot in slots))


def _validate_axis_value(axis: PadAxis | JoyAxis, value: float) -> tuple[ControlInfo, float]:
    if type(axis) is not PadAxis and not isinstance(axis, JoyAxis):
        raise TypeError(f"axis must be a PadAxis or JoyAxis, got {format_value(axis)}")
    info = get_control_info(axis)
    minimum = 0.0 if info.is_one_sided else -1.0
    if type(value) is not float or not minimum <= value <= 1.0:
        value = _validate_position(f"the value of {axis!r}", value, minimum)
    return info, value


def _validate_position(name: str, value: float, minimum: float) -> float:
    value = validate_number(name, value)
    is_near = abs(value - clamp(value, minimum)) < _RANGE_TOLERANCE
    return clamp(value, minimum) if is_near else validate_number(name, value, minimum, 1)


def _validate_triple(name: str, values: Iterable[float]) -> Vector3:
    try:
        x, y, z = values
        return x + 0.0, y + 0.0, z + 0.0
    except TypeError, ValueError:
        raise TypeError(f"{name} must be three numbers, got {format_value(values)}") from None
