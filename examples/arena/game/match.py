"""Setting a match up in the current world."""

from collections.abc import Iterable
from hashlib import sha256
from random import Random

import esper

from ecs_input import ANY, ActionEvent, ActionListener, ActionState, InputSample, Owner, resource
from examples.arena.actions import Act
from examples.arena.game.bots import Bots
from examples.arena.game.components import SIMULATED, Body, Bot, Fighter, Match, Medkit
from examples.arena.game.effects import Sparks
from examples.arena.game.fighting import FighterControl
from examples.arena.game.level import CENTRE, CORNERS
from examples.arena.game.rules import MatchTimers, Shots, get_match, list_fighters


class Simulation(esper.Processor):
    """The processors that make the match, in order. They start ``after`` that many ticks."""

    def __init__(self, after: int = 0) -> None:
        self._delay_ticks = after
        self._steps = (FighterControl(), Shots(), MatchTimers(), Sparks())

    def process(self) -> None:
        if self._delay_ticks > 0:
            self._delay_ticks -= 1
            return
        for step in self._steps:
            step.process()


def start_match(slots: Iterable[int]) -> None:
    """Every fighter starts as a bot, and these slots take theirs over on the first tick."""
    esper.add_processor(Simulation(), priority=10)
    esper.add_processor(Bots())
    for slot, corner in enumerate(CORNERS):
        fighter = Fighter(slot, (CENTRE - corner).normalized(), shielded=60)
        esper.create_entity(
            Body(corner, 19), fighter, ActionState(), Owner(None), Bot(Random(slot))
        )
    esper.create_entity(Body(CENTRE, 14), Medkit())
    esper.create_entity(Match(), Owner(ANY), ActionListener[Act.JOIN](assign_fighter))
    for slot in slots:
        tap_action(Act.JOIN, slot)


def tap_action(action: Act, slot: int) -> None:
    """Press an action for a player. Unlike a function call, that goes into a recording."""
    player = resource(InputSample).player(slot)
    player.press(action)
    player.release(action)


def assign_fighter(_: int, event: ActionEvent) -> None:
    if event.slot is not None:
        entity = list_fighters()[event.slot][0]
        esper.add_component(entity, Owner(event.slot))
        esper.try_remove_component(entity, Bot)


def list_simulated_components() -> list[list[object]]:
    """The components that the outcome depends on, entity by entity."""
    components_by_entity: dict[int, list[object]] = {}
    for component_type in SIMULATED:
        for entity, component in esper.get_component(component_type):
            components_by_entity.setdefault(entity, []).append(component)
    return [components_by_entity[entity] for entity in sorted(components_by_entity)]


def hash_match() -> bytes:
    """Return a hash that differs if anything in the match does. A replay compares it each tick."""
    return sha256(repr(list_simulated_components()).encode()).digest()


def summarize_match() -> str:
    """Return the scores and the hash."""
    scores = ", ".join(f"P{fighter.slot + 1} {fighter.score}" for _, _, fighter in list_fighters())
    digest = hash_match().hex()[:16]
    return f"{get_match().tick} ticks; kills: {scores}; world hash {digest}"
