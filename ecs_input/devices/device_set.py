"""All the devices of one platform."""

from ecs_input.controls.control_info import DeviceType
from ecs_input.devices.gamepad_registry import GamepadRegistry
from ecs_input.devices.mouse import MouseDevice
from ecs_input.devices.output_controller import OutputController
from ecs_input.devices.routed_device import RoutedDevice
from ecs_input.devices.touch_screen import TouchScreen
from ecs_input.routing.input_router import InputRouter


class DeviceSet:
    """The operations that concern every device at once."""

    def __init__(self, router: InputRouter) -> None:
        self.router = router
        self.registry = registry = GamepadRegistry(router)
        self.outputs = OutputController(router, registry)
        self.keyboard = RoutedDevice(router, registry.request_join, DeviceType.KEYBOARD)
        self.mouse = MouseDevice(router, registry.request_join)
        self.touch = TouchScreen(router, self.mouse, self.route_mouse)
        router.route_keyboard = self._route_keyboard
        self.assign_keyboard((0,))

    def assign_keyboard(self, slots: tuple[int, ...]) -> None:
        self.router.keyboard_slots = slots
        self._route_keyboard()
        self.route_mouse()
        if self.router.on_keyboard_routed:
            self.router.on_keyboard_routed()

    def _route_keyboard(self) -> None:
        """With no slot of its own, the keyboard reaches a text capture through slot 0."""
        self.keyboard.route_to(self.router.keyboard_slots or (0,) * self.router.is_typing)

    def route_mouse(self) -> None:
        """Give the pointer to the keyboard's first slot, or else to the first touch player."""
        self.mouse.route_to((self.router.keyboard_slots or tuple(self.touch.used_slots))[:1])
        self.router.revision += 1

    def set_focus(self, has_focus: bool, keeps_gamepads: bool = False) -> None:
        """Set the focus. Losing it cancels all input; with ``keeps_gamepads``, except the pads'."""
        router = self.router
        router.has_focus, router.reads_gamepads = has_focus, has_focus or keeps_gamepads
        if not has_focus:
            router.composition = ""
            self.touch.cancel_input()
            self.keyboard.cancel_input()
            self.mouse.cancel_input()
        if not router.reads_gamepads:
            for connection in list(self.registry.connections.values()):
                connection.device.cancel_input()
            self.outputs.stop_motors()

    def publish_state(self) -> None:
        """Write the pointer and the lists of device changes for the next tick."""
        if self.mouse.is_dirty:
            self.mouse.publish_pointer()
        if self.registry.publish_notices() or self.mouse.is_dirty:
            self.router.pending_work.is_due = True
