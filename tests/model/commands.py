"""Random commands. Each is a method's name and its arguments, and is legal at any moment."""

from ecs_input import (
    ANY,
    ActionSettings,
    HoldMode,
    JoyAxis,
    JoyButton,
    LightColor,
    MotorLevels,
    MouseAxis,
    PadButton,
    PadStick,
    TouchAxis,
    Trigger,
    TriggerEffect,
    VirtualCursor,
    Wheel,
)
from tests.model.gestures import GESTURES
from tests.model.rows import (
    BOUND,
    CLICKS,
    HALVES,
    KEYS,
    NOTCHES,
    PAD_BUTTONS,
    SENSORS,
    SLOTS,
    TRIGGERS,
    Layer,
    Profile,
    choose_random_controls,
    create_random_row,
    get_parts,
)
from tests.model.touch_commands import TouchGenerator

PORTS = range(3)
NAMES = range(4)
OWNERS = (0, 0, 0, 1, 1, 2, ANY, None)
#: At rest, inside the dead zone, and below, between and above each release and press point.
PULLS = (0.0, 0.0, 0.04, 0.2, 0.31, 0.5, 0.7, 1.0, 1.0)
PUSHES = (0.0, 0.0, 0.0, 0.1, 0.3, 0.53, -0.53, 0.7, -0.7, 1.0, -1.0)
VECTORS = ((0, 0), (0.25, 0), (0, -0.45), (0.6, 0), (-1, 2))
SECONDS = (None, None, None, 0.001, 0.03, 0.1, 0.25)
OUTPUTS = {
    MotorLevels: (MotorLevels(), MotorLevels(200, 0), MotorLevels(52, 88)),
    LightColor: (LightColor(0, 0, 0), LightColor(255, 40, 0), LightColor(0, 0, 9)),
    TriggerEffect: (
        TriggerEffect.resistance(None, 0.5, 0.2),
        TriggerEffect.resistance(Trigger.LEFT, 0.25),
        TriggerEffect.vibration(Trigger.RIGHT, 0.75),
    ),
}

FAMILIES = {
    "devices": ("use_control",),
    "routing": (
        "connect",
        "disconnect",
        "assign_pad",
        "assign_keyboard",
        "set_focus",
        "set_focus",
        "pump",
    ),
    "bindings": (
        "set_actions",
        "apply_profile",
        "apply_profile",
        "push",
        "push",
        "remove",
        "remove",
    ),
    "captures": ("capture", "capture_text", "close_captures", "close_captures"),
    "entities": (
        "create_entity",
        "create_entity",
        "create_entity",
        "set_owner",
        "set_owner",
        "delete",
    ),
    "outputs": ("set_output",),
    "code": ("write_to_entity", "write_to_entity", "write_to_slot"),
    "worlds": ("switch_world", "switch_world", "clear_database", "return_to_rest"),
    "ticks": ("tick",),
}
_ENTITY_MOVES = (
    "create_entity",
    "set_owner",
    "delete",
    "write_to_entity",
    "clear_database",
    "switch_world",
)
_STICK_OF = {half: stick for stick, halves in HALVES.items() for half in halves}


class CommandGenerator:
    """Generates one game's commands. With ``is_extended``, the model cannot predict some."""

    def __init__(self, random, is_extended):
        self.random, self.is_extended, self.choose = random, is_extended, random.choice
        controls = choose_random_controls(random, is_extended)

        def generate_rows(most):
            count = random.randint(1, most)
            return tuple(
                dict.fromkeys(
                    create_random_row(random, controls, is_extended) for _ in range(count)
                )
            )

        self.maps = [Layer("base", generate_rows(10)) for _ in range(3)]
        self.contexts = [
            Layer(
                name,
                generate_rows(4),
                random.random() < 0.25,
                random.random() < 0.6,
                tuple(random.sample(BOUND, self.choose((0, 0, 1, 2)))),
            )
            for name in "pqrs"
        ]
        needed = [m for layer in self.maps + self.contexts for r in layer.rows for m in r.modifiers]
        expected = [*controls, *dict.fromkeys(needed)]
        self.physical = [part for c in expected for part in sorted(get_parts(c), key=repr)[:2]]
        self.down, self.base_map = set(), self.maps[0]
        self.touch = TouchGenerator(random, [c for c in self.physical if isinstance(c, PadButton)])
        self.touch_rate = self.choose((0, 0.1, 0.5)) if is_extended else 0

    def generate_setup(self):
        return [
            ("set_response", ANY, 0.15, self.choose((1, 1, 0.9))),
            ("set_actions", self.maps[0], ANY),
            *([self.apply_profile()] if self.random.random() < 0.5 else []),
            *(self.touch.set_screen_control() for _ in range(3 if self.touch_rate else 0)),
            ("connect", 0),
            self.create_entity(),
            self.create_entity(),
            *(self.set_output() for _ in range(self.choose((0, 12)))),
            *([self.set_virtual_cursor()] if self.is_extended else []),
        ]

    def generate_commands(self, family):
        """Return a command of ``family``, with the device input and ticks that it needs."""
        other_family = self.choose(
            list(FAMILIES)
        )  # Hypothesis often keeps to a few rules for a whole game
        families = self.random.choices(
            (family, other_family, "devices", "ticks"), (2, 1, 5, 2), k=8
        )
        commands = [self.generate_command(self.choose(FAMILIES[name])) for name in families]
        if self.is_extended and self.random.random() < 0.3:
            commands.insert(
                0,
                self.generate_command(
                    self.choose(("run_in_callback", "run_in_callback", "change_setting"))
                ),
            )
        return commands

    def generate_command(self, name):
        return getattr(self, name)() if hasattr(self, name) else (name,)

    def use_control(self):
        control = self.choose(self.physical)
        port = self.choose((0, 0, 0, 1, 2))
        if isinstance(control, TouchAxis) or self.random.random() < self.touch_rate:
            return self.touch.generate_command()
        if control in SENSORS:
            return "move_sensor", port, control, (self.choose((0, 1.5, -3)), self.choose((0, 1)))
        if control in _STICK_OF:
            return "move_stick", port, _STICK_OF[control], self.choose(PUSHES), self.choose(PUSHES)
        if control in TRIGGERS:
            return "move_trigger", port, control, self.choose(PULLS)
        if control in (*NOTCHES, MouseAxis.WHEEL):
            return "scroll_wheel", control if isinstance(control, Wheel) else self.choose(NOTCHES)
        if isinstance(control, MouseAxis):
            return "move_mouse", self.choose((0, 3, -3)), self.choose((0, 40))
        if isinstance(control, JoyAxis):
            return "move_raw_axis", port, self.choose(PUSHES)
        if self.random.random() < 0.05:
            control = self.choose((*KEYS, *CLICKS, *PAD_BUTTONS))
        port = port if isinstance(control, PadButton | JoyButton) else None
        if self.random.random() < 0.9:  # the rest are repeats, and releases of what is up
            self.down ^= {(port, control)}
        return "set_button", port, control, (port, control) in self.down

    def connect(self):
        return "connect", self.choose(PORTS)

    def disconnect(self):
        return "disconnect", self.choose(PORTS)

    def assign_pad(self):
        return "assign_pad", self.choose(PORTS), self.choose((0, 0, 1, 2, None))

    def assign_keyboard(self):
        return "assign_keyboard", *self.random.sample(SLOTS, self.choose((0, 1, 1, 2, 2, 2, 3)))

    def set_focus(self):
        return "set_focus", self.random.random() < 0.7

    def set_actions(self):
        self.base_map = self.choose(self.maps)
        return "set_actions", self.base_map, self._choose_slots()

    def apply_profile(self):
        """Keep the last map, so that only the settings change under what is held."""
        settings = tuple(self._generate_action_settings() for _ in BOUND)
        profile = Profile(settings, self.choose((1.0, 0.5, 0.25, 0.0)))
        return "apply_profile", self.base_map, self._choose_slots(), profile

    def push(self):
        return "push", self.choose(self.contexts), self._choose_slots()

    def remove(self):
        return "remove", self.choose(self.contexts), self._choose_slots()

    def capture(self):
        if self.is_extended:
            return (
                "capture_any",
                self.choose(SLOTS),
                self.choose((None, 0.1)),
                self.choose((False, True)),
            )
        return "capture", self.choose(SLOTS)

    def create_entity(self):
        return "create_entity", self.choose(NAMES), self.choose(OWNERS), self.random.random() < 0.7

    def set_owner(self):
        return "set_owner", self.choose(NAMES), self.choose(OWNERS)

    def delete(self):
        return "delete", self.choose(NAMES), self.choose((False, True))

    def set_output(self):
        output_type = self.choose(list(OUTPUTS))
        output = self.choose((None, *OUTPUTS[output_type]))
        return "set_component", self.choose(NAMES), output_type, output

    def set_virtual_cursor(self):
        cursor = self.choose((None, *map(VirtualCursor, BOUND)))
        return "set_virtual_cursor", self.choose(NAMES), cursor

    def write_to_entity(self):
        return "write_to_entity", self.choose(NAMES), *self._generate_call()

    def write_to_slot(self):
        return "write_to_slot", self.choose(SLOTS), *self._generate_call()

    def tick(self):
        return "tick", self.choose(SECONDS)

    def return_to_rest(self):
        return "return_to_rest", self.choose(("set_focus", "code", "profile"))

    def run_in_callback(self):
        return "run_in_callback", self.generate_command(
            self.choose((*_ENTITY_MOVES, "push", "remove", "assign_pad"))
        )

    def change_setting(self):
        return self.choose(
            (
                ("push_handler", self._choose_slots(), self.choose((None, 1, 2, 3))),
                (
                    "set_response",
                    self._choose_slots(),
                    self.choose((0.0, 0.15, 0.4)),
                    self.choose((1, 0.6)),
                ),
                self.set_virtual_cursor(),
                ("move_stick", 0, PadStick.RIGHT, self.choose(PUSHES), 0.0),
            )
        )

    def _choose_slots(self):
        return self.choose((ANY, ANY, 0, 0, 1, 2))

    def _generate_action_settings(self):
        if self.random.random() < 0.3:
            return ActionSettings()
        return ActionSettings(
            mouse_sensitivity=self.choose((1, 0.5, 3)),
            stick_sensitivity=self.choose((1, 0.25, 2)),
            gyro_sensitivity=self.choose((1, 0, 4)),
            invert_x=self.random.random() < 0.3,
            invert_y=self.random.random() < 0.3,
            **{self.choose(("mouse", "stick", "gyro")) + "_invert_y": self.random.random() < 0.5},
            hold_mode=self.choose(list(HoldMode)) if self.is_extended else HoldMode.HOLD,
        )

    def _generate_call(self):
        if self.is_extended and self.random.random() < 0.1:
            return "set_mirrored", self.random.random() < 0.7
        if self.random.random() < 0.25:
            actions = (*BOUND, *BOUND, *GESTURES) if self.is_extended else BOUND
            return self.choose(("disable_action", "enable_action")), self.choose(actions)
        call = self.choose(("press", "press", "release", "release", "set_vector", "release_all"))
        if call == "set_vector":
            return call, self.choose(BOUND), self.choose(VECTORS)
        return (call,) if call == "release_all" else (call, self.choose(BOUND))
