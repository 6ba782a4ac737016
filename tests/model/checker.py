"""Plays each command on the platform and on the model, and compares them after every tick."""

from math import dist

from ecs_input import ANY, HoldMode, Phase
from tests.model.game import Game
from tests.model.gestures import GESTURES
from tests.model.invariants import Invariants
from tests.model.reference_entities import ReaderModel
from tests.model.reference_outputs import check_outputs
from tests.model.reference_slots import CANCEL, PRESS, RELEASE, SlotsModel
from tests.model.rows import BOUND, SLOTS, Layer, ModelAction, Profile

#: The last argument of each command that puts a control back at rest.
_AT_REST = {
    "set_button": (False,),
    "move_trigger": (0.0,),
    "move_raw_axis": (0.0,),
    "move_stick": (0.0, 0.0),
}

#: Each of these turns off every action that ``HoldMode.TOGGLE`` holds.
_TOGGLE_CANCELLATIONS = {
    "set_focus": [("set_focus", False), ("set_focus", True)],
    "code": [("write_to_slot", slot, "release_all") for slot in SLOTS],
    "profile": [("apply_profile", Layer("base", ()), ANY, Profile())],
}


class ModelChecker:
    """With ``is_extended`` there is no model, and only the invariants are checked."""

    def __init__(self, is_extended):
        self.game = Game(tuple(ModelAction), gestures=GESTURES) if is_extended else Game()
        self.invariants = Invariants(self.game)
        self.model = None if is_extended else SlotsModel()
        self.slots = {slot: ReaderModel(slot) for slot in (*SLOTS, ANY)}
        #: For each entity: the view of its reads, and until code drives it one of each slot.
        self.views, self.slot_views, self.ever_driven = {}, {}, set()
        self.focused, self.last_world = True, 0
        self.release_commands, self.steps = {}, 0

    def play(self, command):
        name, *arguments = command
        if name == "return_to_rest":
            self._return_to_rest(*arguments)
            return
        self.steps += 1
        self.game.play(command)
        if name in _AT_REST:
            self.release_commands[command[: -len(_AT_REST[name])] + _AT_REST[name]] = None
        elif name == "press_finger":
            self.release_commands["release_finger", arguments[0], False] = None
        elif name == "set_focus":
            self.focused = arguments[0]
        if name == "tick":
            self.invariants.check_tick()
            check_outputs(self.game, self.focused)
        if self.model:
            self._update_model(name, *arguments)

    def _return_to_rest(self, cancellation):
        """Release every control one by one, and cancel the toggles by ``cancellation``."""
        game, release_commands = self.game, list(self.release_commands)
        game.callback_commands.clear()
        release_commands += [("write_to_slot", slot, "release_all") for slot in SLOTS]
        game_entities = [
            game_entity for game_entity in game.list_entities(game.world) if game_entity.state
        ]
        release_commands += [
            ("write_to_entity", game_entity.key[1], "release_all") for game_entity in game_entities
        ]
        release_commands += [
            ("set_component", game_entity.key[1], component_type, None)
            for game_entity in game.list_entities(game.world)
            for component_type in game_entity.components
        ]
        raw_axis_ports = [
            command[1] for command in release_commands if command[0] == "move_raw_axis"
        ]
        # A raw axis may be bound both as a lever and as a centred axis, so it has no one rest.
        release_commands += [
            (name, port) for port in raw_axis_ports for name in ("disconnect", "connect")
        ]
        if any(
            settings.hold_mode is HoldMode.TOGGLE
            for profile in game.profiles
            for settings in profile.action_settings
        ):
            release_commands += [("tick",), *_TOGGLE_CANCELLATIONS[cancellation]]
        for command in (*release_commands, ("tick",), ("tick",)):
            self.play(command)
        if not self.model:
            self._wait_for_gestures()
        self.release_commands.clear()
        self.invariants.check_at_rest()

    def _wait_for_gestures(self):
        """Turn off each ``Toggle``, and run ticks until every gesture has timed out."""
        for slot in SLOTS:
            self.play(("write_to_slot", slot, "release_all"))
        for game_entity in self.game.list_entities(self.game.world):
            self.play(("write_to_entity", game_entity.key[1], "release_all"))
        for count in range(100):  # relative motion can take SMOOTH far above 1
            readers = self.invariants.list_readers()
            if count > 2 and not any(reader.vector(ModelAction.SMOOTH) for reader in readers):
                break
            self.play(("tick", 0.09))

    def _update_model(self, name, *arguments):
        game = self.game
        if name == "tick":
            self._compare_tick()
        elif name == "connect":
            # Which slot a returning pad gets is outside the model.
            self.model.connect(*arguments, game.get_pad_slot(*arguments))
        elif hasattr(self.model, name):
            getattr(self.model, name)(*arguments)
        elif arguments and (game_entity := game.game_entities.get((game.world, arguments[0]))):
            view = self.views.setdefault(game_entity, ReaderModel(game_entity.owner))
            view.owner = game_entity.owner
            if name == "write_to_entity" and game_entity.state:
                view.apply_call(*arguments[1:])

    def _omit_disabled_edges(self, edges, disabled):
        """Cancel each hold of a disabled action. A release with no press then changes nothing."""
        cancels = [(n, action, CANCEL) for n in SLOTS for action in disabled[n]]
        return cancels + [edge for edge in edges if edge[1] not in disabled[edge[0]]]

    def _compare_tick(self):
        game = self.game
        edges, motion = self.model.tick(game.state.dt)
        values = [self.model.get_vectors(slot) for slot in SLOTS]
        disabled = [code_input.disabled for code_input in self.model.code_input]
        edges = self._omit_disabled_edges(edges, disabled)
        values = [{a: v for a, v in values[n].items() if a not in disabled[n]} for n in SLOTS]
        motion = [item for item in motion if item[1] not in disabled[item[0]]]
        returning, self.last_world = game.ticked != self.last_world, game.ticked
        for slot, view in self.slots.items():
            view.tick(edges)
            _compare_reads(game.state.player(slot), view, values, motion, f"slot {slot}")
        for game_entity in game.list_entities(game.ticked):
            view, reader_name = self.views[game_entity], f"entity {game_entity.key}"
            was_any = view.last_owner is ANY
            view.tick(edges, returning, disabled)
            if game_entity.state:
                _compare_reads(game_entity.state, view, values, motion, reader_name)
            if game_entity.owner is not ANY and not was_any:
                assert group_phases(game_entity.received) == view.phases, (
                    f"{reader_name} received other edges"
                )
            if game_entity.is_driven or game_entity in self.ever_driven:
                self.ever_driven.add(game_entity)
            else:
                for slot, one in enumerate(
                    self.slot_views.setdefault(game_entity, _create_slot_views())
                ):
                    one.owner = slot if game_entity.owner in (ANY, slot) else None
                    one.tick(edges, returning or was_any != (game_entity.owner is ANY))
                    received = group_phases(
                        event for event in game_entity.received if event.slot == slot
                    )
                    assert received == one.phases, (
                        f"{reader_name} received other edges from slot {slot}"
                    )


def _create_slot_views():
    return [ReaderModel(None) for _ in SLOTS]


def get_phase(event):
    return CANCEL if event.cancelled else PRESS if event.phase is Phase.PRESSED else RELEASE


def group_phases(events):
    phases = {}
    for event in events:
        if event.phase is not Phase.CHANGED:
            phases.setdefault(event.action, []).append(get_phase(event))
    return phases


def _compare_reads(reader, view, values, motion, reader_name):
    for action in BOUND:
        phases = view.phases.get(action, ())
        presses = phases.count(PRESS)
        expected = view.is_held(action), presses, len(phases) - presses, CANCEL in phases
        reads = reader.is_held, reader.presses, reader.releases, reader.just_cancelled
        got = tuple(read(action) for read in reads)
        assert got == expected, f"{reader_name}, {action!r}: (held, presses, releases, cancelled)"
        vector, expected = reader.vector(action), view.get_vector(action, values, motion)
        assert dist(vector, expected) < 1e-6, (
            f"{reader_name}, {action!r}: {vector} should be {expected}"
        )


def find_failure(commands, is_extended):
    """The exception that these commands end in, if any."""
    checker = ModelChecker(is_extended)
    try:
        for command in commands:
            checker.play(command)
    except Exception as error:
        return error
    finally:
        checker.game.close()
    return None
