"""What must hold in any game, with no model of what the commands should do."""

from weakref import WeakKeyDictionary

from ecs_input import ANY, MouseButton, Phase, Stick, Trigger
from tests.model.gestures import check_gesture_reads
from tests.model.reference_entities import get_owner_slots
from tests.model.rows import BOUND, SLOTS


class Observation:
    """What one reader and its listeners have shown so far."""

    def __init__(self):
        self.held, self.received = set(), set()


class Invariants:
    def __init__(self, game):
        self.game = game
        self.slots = {slot: Observation() for slot in (*SLOTS, ANY)}
        self.game_entities = WeakKeyDictionary()

    def check_tick(self):
        game = self.game
        for slot, observation in self.slots.items():
            self._check_reads_alternate(game.state.player(slot), observation, slot)
            if slot is not ANY:
                check_gesture_reads(game.state.player(slot), game.actions != BOUND)
        for game_entity in game.list_entities(game.ticked):
            observation = self.game_entities.setdefault(game_entity, Observation())
            if game_entity.state:
                self._check_reads_alternate(game_entity.state, observation, game_entity.key)
            self._check_events_alternate(game_entity, observation)
            if (
                not game.has_run_callback_command
            ):  # a callback's command takes effect in the next tick
                self._check_listeners_are_current(game_entity, observation)

    def list_readers(self):
        game = self.game
        states = (game_entity.state for game_entity in game.list_entities(game.ticked))
        return [*map(game.state.player, self.slots), *filter(None, states)]

    def check_at_rest(self):
        game = self.game
        game_entities = game.list_entities(game.ticked)
        for reader in self.list_readers():
            assert not reader.held_actions, "held at rest"
            assert not any(map(reader.vector, game.actions)), "a value at rest"
            raw = (*map(reader.stick, Stick), *map(reader.trigger, Trigger), reader.dpad)
            assert not any((*raw, *map(reader.mouse_held, MouseButton))), "a raw read at rest"
        for game_entity in game_entities:
            assert not self.game_entities[game_entity].received, (
                "a listener never received a release"
            )
            assert not any(game_entity.values.values()), "a listener never received zero"

    def _check_reads_alternate(self, reader, observation, reader_name):
        held = set()
        for action in self.game.actions:
            presses, releases = reader.presses(action), reader.releases(action)
            if reader.is_held(action):
                held.add(action)
            change = (action in held) - (action in observation.held)
            assert presses - releases == change, (
                f"reads of {reader_name}: {action!r} does not alternate"
            )
            assert reader.just_pressed(action) == bool(presses)
            assert reader.just_released(action) == bool(releases) >= reader.just_cancelled(action)
        observation.held = held

    def _check_events_alternate(self, game_entity, observation):
        changed = set()
        for event in game_entity.received:
            topic = event.action, event.slot
            if event.phase is Phase.CHANGED:
                assert topic not in changed, f"{game_entity.key} received two changes: {event}"
                changed.add(topic)
            else:
                assert not changed, f"{game_entity.key} received an edge after a change: {event}"
                is_release = event.phase is Phase.RELEASED
                assert (topic in observation.received) == is_release, (
                    f"{game_entity.key} does not alternate: {event}"
                )
                observation.received ^= {topic}

    def _check_listeners_are_current(self, game_entity, observation):
        game, reader_name = self.game, game_entity.key
        slots = {slot: game.state.player(slot) for slot in get_owner_slots(game_entity.owner)}
        if game_entity.state and (game_entity.owner is not ANY or game_entity.is_driven):
            received = {action for action, _ in observation.received}
            # A gesture that fired on one slot before code took over need not be the entity's.
            unreceived = (
                set() if game_entity.owner is not ANY else observation.held - set(BOUND) - received
            )
            assert received == observation.held - unreceived, (
                f"{reader_name} receives other than it reads"
            )
            readers = {None if game_entity.owner is ANY else game_entity.owner: game_entity.state}
        else:
            for action, slot in observation.received:
                assert slot in slots, f"{reader_name} holds for another owner"
                assert slots[slot].is_held(action), f"{reader_name} missed a release"
            readers = slots
        reads = {(a, n): v for n, r in readers.items() for a in game.actions if (v := r.vector(a))}
        last = {topic: vector for topic, vector in game_entity.values.items() if vector}
        assert last == reads, f"{reader_name} last received other values than it reads"
