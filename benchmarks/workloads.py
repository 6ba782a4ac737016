"""The same bindings and reads, written for the library and each peer."""

from enum import Enum
from itertools import cycle, islice
from typing import NamedTuple

import esper
import pygame

import ecs_input
from benchmarks import handwritten
from benchmarks.stream import KEYS, get_keycode
from ecs_input import (
    ActionListener,
    ActionMap,
    Devices,
    Dir,
    InputState,
    Key,
    MouseButton,
    PadButton,
    PadStick,
    as_component,
    resource,
)

WASD = (Key.W, Key.S, Key.A, Key.D)
PAD_BUTTONS = list(PadButton)[:15]


class Workload(NamedTuple):
    """MOVE and AIM are vectors; the other actions are buttons. Each player makes 8 reads."""

    name: str
    action_count: int
    binding_count: int
    pad_count: int
    #: How many further actions the first key is bound to.
    extra_action_count: int = 0

    @property
    def player_count(self):
        return max(1, self.pad_count)

    def list_rows(self):
        """Return the button actions' rows, as (action name, control)."""
        names = [f"A{n}" for n in range(self.action_count - 2)]
        rows = (
            [(names[0], MouseButton.LEFT), (names[1], PadButton.TRIGGER_R)]
            if self.pad_count
            else []
        )
        remaining_count = self.binding_count - len(WASD) - 2 * bool(self.pad_count) - len(rows)
        pad_row_count = min(remaining_count // 3, len(names)) if self.pad_count else 0
        keys = cycle(key for key in KEYS if key not in WASD)
        rows += zip(islice(cycle(names), remaining_count - pad_row_count), keys, strict=False)
        rows += zip(names[:pad_row_count], cycle(PAD_BUTTONS), strict=False)
        first_key = next(key for key in KEYS if key not in WASD)
        return rows + [(name, first_key) for name in names[10 : 10 + self.extra_action_count]]

    def list_pressed_keys(self):
        """Return the keys to press: those of the actions that are read, and a few more."""
        bound = [control for _, control in self.list_rows() if isinstance(control, Key)]
        return [*WASD, *bound[:12]]

    def create_enum(self):
        return Enum("Act", ["MOVE", "AIM", *(f"A{n}" for n in range(self.action_count - 2))])

    def create_map(self, action_enum):
        actions = ActionMap((action_enum[name], control) for name, control in self.list_rows())
        actions.bind(
            action_enum["MOVE"],
            *(as_component(key, direction) for key, direction in zip(WASD, Dir, strict=True)),
        )
        if self.pad_count:
            actions.bind(action_enum["MOVE"], PadStick.LEFT)
            actions.bind(action_enum["AIM"], PadStick.RIGHT)
        assert len(actions.rows()) == self.binding_count + self.extra_action_count
        return actions


KEYBOARD_ONLY = Workload("keyboard-only", 8, 10, 0)
TYPICAL = Workload("typical", 16, 48, 1)
PARTY = Workload("party", 64, 200, 4)
VARIED_PARTY = Workload("varied party", 64, 200, 4, extra_action_count=9)


def ignore_event(entity, event):
    pass


def create_library_frame(workload, interface="pump", action_enum=None, actions=None, **options):
    """Install into the current world, and return a function that runs one frame."""
    action_enum = action_enum or workload.create_enum()
    if interface == "ints":
        action_enum = {member.name: member.value for member in action_enum}
    platform = ecs_input.install(actions or workload.create_map(action_enum), **options)
    devices = resource(Devices)
    for slot, pad in enumerate(devices.gamepads()):
        devices.assign_gamepad(pad.id, slot)
    state, slots = resource(InputState), range(workload.player_count)
    readers = list(map(state.player, slots))
    if interface == "entities":
        readers = [ecs_input.ActionState() for _ in readers]
        for slot, reader in enumerate(readers):
            esper.create_entity(reader, ecs_input.Owner(slot))
    move, aim, a, b, c, d, e, f = (
        action_enum[name] for name in ("MOVE", "AIM", *(f"A{n}" for n in range(6)))
    )
    if interface == "listeners":
        buttons = [
            ActionListener[action](ignore_event, ignore_event) for action in (a, b, c, d, e, f)
        ]
        esper.create_entity(
            *buttons, *(ActionListener[v](on_change=ignore_event) for v in (move, aim))
        )
    uses_feed, keeps_readers = interface == "feed", interface != "lookups"

    def run_frame():
        if uses_feed:
            for event in pygame.event.get():
                platform.feed(event)
                if event.type == pygame.QUIT:
                    return None
        else:
            for event in platform.pump():
                if event.type == pygame.QUIT:
                    return None
        esper.process()
        return [
            (
                player.vector(move),
                player.vector(aim),
                player.is_held(a),
                player.is_held(b),
                player.is_held(c),
                player.just_pressed(d),
                player.just_pressed(e),
                player.just_released(f),
            )
            for player in (readers if keeps_readers else map(state.player, slots))
        ]

    return run_frame


def create_polling_frame(workload, pads):
    from pygame._sdl2 import controller

    controller.init()
    controls = handwritten.Controls()
    for name, control in workload.list_rows():
        if isinstance(control, Key):
            controls.keys.append((name, get_keycode(control)))
        elif isinstance(control, MouseButton):
            controls.mouse_buttons.append((name, 0))
        elif control is PadButton.TRIGGER_R:
            controls.triggers.append((name, pygame.CONTROLLER_AXIS_TRIGGERRIGHT))
        else:
            controls.pad_buttons.append((name, control.value))
    controls.key_vectors.append(("MOVE", *map(get_keycode, WASD)))
    controls.sticks += [("MOVE", 0, 1), ("AIM", 2, 3)]
    handles = [controller.Controller(pad.device_index) for pad in pads] or [None]
    players = [handwritten.Player(controls, n == 0, pad) for n, pad in enumerate(handles)]
    state = handwritten.Input(players)

    def run_frame():
        state.update()
        return [
            (
                player.vectors["MOVE"],
                player.vectors.get("AIM", (0, 0)),
                "A0" in player.held,
                "A1" in player.held,
                "A2" in player.held,
                "A3" in player.pressed,
                "A4" in player.pressed,
                "A5" in player.released,
            )
            for player in players
        ]

    return run_frame


def create_pygame_input_frame(workload, pads):
    """Return the same frame on the pygame-input package, which reads pads as raw joysticks."""
    import pygame_input as peer

    players = []
    for slot, pad in enumerate(pads):
        joy, sources = pad.instance_id, {}
        for name, control in workload.list_rows():
            bound = sources.setdefault(name, [])
            if isinstance(control, Key) and slot == 0:
                bound.append(get_keycode(control))
            elif control is PadButton.TRIGGER_R:
                bound.append(peer.JoyAxisTrigger(5, 0.0, joy_id=joy))
            elif isinstance(control, PadButton):
                bound.append(peer.JoyButton(control.value, joy))
        inputs = peer.Inputs()
        inputs.update({name: peer.Button(*bound) for name, bound in sources.items()})
        up, down, left, right = ([get_keycode(key)] if slot == 0 else [] for key in WASD)
        for axis, keys in enumerate([(left, right), (up, down), ([], []), ([], [])]):
            inputs[axis] = peer.Axis(*keys, peer.JoyAxis(axis, joy_id=joy), smooth=0)
        players.append(inputs)

    def run_frame():
        events = pygame.event.get()
        for event in events:
            if event.type == pygame.QUIT:
                return None
            if event.type == pygame.JOYAXISMOTION:
                event.joy = event.instance_id  # it reads a field that pygame-ce leaves at -1
        for inputs in players:
            inputs.trigger(events)
        return [
            (
                (player[0].value, player[1].value),
                (player[2].value, player[3].value),
                player["A0"].pressed,
                player["A1"].pressed,
                player["A2"].pressed,
                player["A3"].just_pressed,
                player["A4"].just_pressed,
                player["A5"].just_released,
            )
            for player in players
        ]

    return run_frame
