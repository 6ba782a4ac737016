"""Instant replay: a copy of the match as it was, and the frames that drove it from there."""

from collections import deque
from copy import copy
from typing import NamedTuple

import esper

from ecs_input import ActionState, Frame, Owner
from examples.arena.game.components import Fighter
from examples.arena.game.match import list_simulated_components
from examples.arena.game.rules import get_match, list_fighters

#: Ghosts get this many frames before the action starts, to restore a charge that was in progress.
LEAD_IN = 45
BEFORE_KILL = 150
AFTER_KILL = 50
CHECKPOINT_TICKS = 30


class Clip(NamedTuple):
    start: list[list[object]]
    #: Each tick's frame for each fighter, from ``LEAD_IN`` ticks before ``start``.
    frames: list[list[Frame]]


class Highlights(esper.Processor):
    """Runs after the simulation, and keeps the last few seconds."""

    def __init__(self) -> None:
        self.clip: Clip | None = None
        self._frames: deque[list[Frame]] = deque(maxlen=400)
        self._checkpoints: deque[tuple[int, list[list[object]]]] = deque(maxlen=10)

    def process(self) -> None:
        match = get_match()
        entities = (entity for entity, _, _ in list_fighters())
        states = (esper.component_for_entity(entity, ActionState) for entity in entities)
        self._frames.append([controls.frame() for controls in states])
        if match.tick % CHECKPOINT_TICKS == 1:
            self._checkpoints.append((match.tick, _copy_components(list_simulated_components())))
        if match.last_kill and match.tick - match.last_kill[0] <= AFTER_KILL:
            target = match.last_kill[0] - BEFORE_KILL
            tick, start = min(self._checkpoints, key=lambda point: abs(point[0] - target))
            padded = [[Frame()] * len(self._frames[0])] * LEAD_IN + list(self._frames)
            self.clip = Clip(start, padded[-(match.tick - tick + LEAD_IN) :])


def create_ghosts(clip: Clip) -> None:
    """Fill the current world with a clip's ghosts. Start the simulation ``LEAD_IN`` ticks later."""
    for components in _copy_components(clip.start):
        entity = esper.create_entity(*components)
        if fighter := esper.try_component(entity, Fighter):
            ghost = ActionState()
            ghost.play([frames[fighter.slot] for frames in clip.frames])
            esper.add_component(entity, ghost)
            esper.add_component(entity, Owner(None))


def _copy_components(entities: list[list[object]]) -> list[list[object]]:
    return [[copy(component) for component in components] for components in entities]
