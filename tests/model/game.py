"""Plays commands on the real platform, through its public API alone."""

from functools import cache
from itertools import count

import esper

from ecs_input import (
    ANY,
    ActionEvent,
    ActionMap,
    AnalogResponse,
    Character,
    ControllerType,
    DeadZone,
    DeviceKind,
    InputSample,
    JoyAxis,
    Owner,
    PadAxis,
    PendingActions,
    StickResponse,
    TriggerResponse,
    VirtualCursor,
    add_processors,
    resource,
)
from ecs_input.testing import Rig
from tests.model.game_entity import PUSHED_CURSOR, GameEntity
from tests.model.rows import (
    BOUND,
    PLAYERS,
    SLOTS,
    Profile,
    create_context,
    create_map,
    create_user_profile,
)

SCREEN_SIZE = (320, 200)
#: Binds a ``Character`` at once, since a key that is pressed before then has no characters.
_FIRST_MAP = ActionMap({BOUND[0]: [Character("w")]})
_FAMILIES = (ControllerType.XBOX, ControllerType.PLAYSTATION, ControllerType.NINTENDO)


class PeriodicHandler:
    """A game's own handler, which takes one event in every ``period``."""

    def __init__(self, period):
        self.period, self.seen = period, count()

    def handle(self, event):
        return next(self.seen) % self.period == 0


class Game:
    """Each method is a command. One that names a missing pad, entity or context does nothing."""

    def __init__(self, actions=BOUND, **options):
        self.actions = actions
        self.rig = Rig().__enter__()
        self.platform = self.rig.install(_FIRST_MAP, players=PLAYERS, **options)
        self.devices, self.bindings = self.rig.devices, self.rig.bindings
        self.bindings.set_actions(ActionMap())
        self.state, self.sample = self.rig.state, resource(InputSample)
        self.worlds = (esper.current_world, f"{esper.current_world}-other")
        esper.switch_world(self.worlds[1])
        add_processors(self.platform)
        esper.switch_world(self.worlds[0])
        #: Pads by port, and entities by world and name.
        self.pads, self.game_entities = {}, {}
        #: The entities of on-screen controls, by world and name.
        self.screen_controls, self.was_touched = {}, False
        self.profiles = [Profile() for _ in SLOTS]
        self.devices.resize(*SCREEN_SIZE)
        self.captures, self.handlers, self.callback_commands, self.received = [], [], [], []
        #: The world of the last tick, and whether a callback made a command in it.
        self.ticked, self.has_run_callback_command = 0, False
        self._context, self._map = cache(create_context), cache(create_map)

    def close(self):
        self.rig.__exit__()

    def play(self, command):
        getattr(self, command[0])(*command[1:])

    @property
    def world(self):
        return self.worlds.index(esper.current_world)

    def list_entities(self, world):
        return [game_entity for key, game_entity in self.game_entities.items() if key[0] == world]

    def get_pad_slot(self, port):
        return next(pad.slot for pad in self.devices.gamepads() if pad.id == self.pads[port])

    def tick(self, seconds=None):
        self.received, self.ticked, self.has_run_callback_command = [], self.world, False
        for game_entity in self.game_entities.values():
            game_entity.received = []
        for game_entity in self.list_entities(self.ticked):
            game_entity.record_write(given=False)
            game_entity.is_new = False
        if seconds:
            self.sample.apply_dt(seconds)
        esper.process()

    def pump(self):
        self.platform.pump()

    def set_button(self, port, control, down):
        if port is None or port in self.pads:
            (self.rig.press if down else self.rig.release)(control, pad=self.pads.get(port))

    def scroll_wheel(self, direction):
        self.rig.press(direction)

    def move_mouse(self, x, y):
        self.devices.mouse_motion((100 + x, 100 + y), (x, y))

    def move_stick(self, port, stick, x, y):
        self._move(port, stick, (x, y))

    def move_trigger(self, port, trigger, pull):
        self._move(port, PadAxis[trigger.name], pull)

    def move_raw_axis(self, port, value):
        self._move(port, JoyAxis(0), value)

    def move_sensor(self, port, sensor, delta):
        self._move(port, sensor, delta)

    def press_finger(self, finger, position):
        self.was_touched = True
        self.devices.press_finger(finger, position)

    def move_fingers(self, positions):
        self.devices.move_fingers(positions)

    def release_finger(self, finger, cancelled):
        self.devices.release_finger(finger, cancelled=cancelled)

    def resize(self, width, height):
        self.devices.resize(width, height)

    def set_screen_control(self, name, control, owner):
        """Replace the entity of that name. With a ``control`` of None, only delete it."""
        if entity := self.screen_controls.pop((self.world, name), None):
            esper.delete_entity(entity, immediate=True)
        if control:
            self.screen_controls[self.world, name] = esper.create_entity(control, Owner(owner))

    def set_focus(self, has_focus):
        self.devices.focus(has_focus)

    def connect(self, port):
        if port not in self.pads:
            self.pads[port] = self.rig.connect(_FAMILIES[port])

    def disconnect(self, port):
        if port in self.pads:
            self.devices.disconnect(self.pads.pop(port))

    def assign_pad(self, port, slot):
        if port in self.pads:
            self.devices.assign_gamepad(self.pads[port], slot)

    def assign_keyboard(self, *slots):
        self.devices.assign_keyboard(*slots)

    def set_actions(self, layer, slot):
        self.bindings.set_actions(self._map(layer), slot)

    def apply_profile(self, layer, slot, profile):
        self.bindings.apply(create_user_profile(layer, profile), slot)
        for index in SLOTS if slot is ANY else (slot,):
            self.profiles[index] = profile

    def push(self, layer, slot):
        self.bindings.push(self._context(layer), slot)

    def remove(self, layer, slot):
        self.bindings.remove(self._context(layer), slot)

    def push_handler(self, slot, period):
        for old in self.handlers:
            self.bindings.remove(old, ANY)
        self.handlers = [PeriodicHandler(period)] if period else []
        for new in self.handlers:
            self.bindings.push(new, slot)

    def set_response(self, slot, dead_zone, outer_limit):
        stick = StickResponse(DeadZone(dead_zone, outer_limit=outer_limit))
        trigger = TriggerResponse(outer_limit=outer_limit)
        self.bindings.set_response(AnalogResponse(stick, stick, trigger, trigger, trigger), slot)

    def capture(self, slot):
        """One that ends on the first key, click or notch, or on Start."""
        kind = DeviceKind.KEYBOARD_MOUSE
        self.captures.append(self.bindings.capture(slot, kind=kind, modifiers=()))

    def capture_any(self, slot, timeout, analog):
        self.captures.append(self.bindings.capture(slot, timeout, analog=analog))

    def capture_text(self):
        self.captures.append(self.bindings.capture_text())

    def close_captures(self):
        while self.captures:
            self.captures.pop().close()

    def write_to_slot(self, slot, call, *arguments):
        getattr(self.sample.player(slot), call)(*arguments)

    def create_entity(self, name, owner, has_state):
        if (key := (self.world, name)) not in self.game_entities:
            self.game_entities[key] = GameEntity(self, key, owner, has_state)

    def set_owner(self, name, owner):
        if game_entity := self.game_entities.get((self.world, name)):
            carries, game_entity.owner = game_entity.is_new and game_entity.is_driven, owner
            if carries:  # before its first tick it has no former owner
                game_entity.record_write(given=True)
            esper.add_component(game_entity.entity, Owner(owner))

    def write_to_entity(self, name, call, *arguments):
        if (game_entity := self.game_entities.get((self.world, name))) and game_entity.state:
            getattr(game_entity.state, call)(*arguments)
            game_entity.record_write(given=True)

    def play_ghost(self, name, frames):
        self.write_to_entity(name, "play", frames)

    def push_event(self, action, slot, phase):
        resource(PendingActions).push(ActionEvent(action, slot, phase, cursor=PUSHED_CURSOR))

    def set_component(self, name, component_type, component):
        """Add or replace a component. With a ``component`` of None, remove it."""
        if game_entity := self.game_entities.get((self.world, name)):
            if game_entity.components.pop(component_type, None) is not None:
                esper.remove_component(game_entity.entity, component_type)
            if component is not None:
                game_entity.components[component_type] = component
                esper.add_component(game_entity.entity, component)

    def set_virtual_cursor(self, name, cursor):
        self.set_component(name, VirtualCursor, cursor)

    def delete(self, name, immediate):
        if game_entity := self.game_entities.pop((self.world, name), None):
            game_entity.deleted = True
            esper.delete_entity(game_entity.entity, immediate)

    def clear_database(self):
        for game_entity in self.list_entities(self.world):
            self.game_entities.pop(game_entity.key).deleted = True
        self.screen_controls = {k: e for k, e in self.screen_controls.items() if k[0] != self.world}
        esper.clear_database()

    def switch_world(self):
        self.platform.switch_world(self.worlds[1 - self.world])

    def run_in_callback(self, command):
        """Have the next listener that is called make this command."""
        self.callback_commands.append(command)

    def _move(self, port, control, to):
        if port in self.pads:
            self.rig.move(control, to, pad=self.pads[port])
