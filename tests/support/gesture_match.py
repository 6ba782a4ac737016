"""A match whose recording starts with every kind of gesture under way.

The fixtures are the work of the releases themselves. With one of those on the path,
``python gesture_match.py FILE.rec`` writes the file, and its replay as ``FILE.txt``. Both texts
are from 0.2.0.
"""

import sys
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import esper

import ecs_input
from ecs_input import ANY, ActionListener, ActionState, Key, Owner, presets
from ecs_input.testing import Rig

Move = Enum(
    "Move",
    "WALK PUNCH KICK GUARD CHARGE QUICK TWICE COMBO AUTO CROUCH FIREBALL STEP GLIDE COOL WIND_UP",
    module="gesture_match",
)


class Stage(Enum):
    WINDING = 1


class WindUpState(NamedTuple):
    stage: Stage
    tick_count: int


def create_gestures():
    gestures = {
        Move.CHARGE: ecs_input.Hold(Move.GUARD, 0.3),
        Move.QUICK: ecs_input.Tap(Move.KICK, 0.2),
        Move.TWICE: ecs_input.MultiTap(Move.PUNCH),
        Move.COMBO: ecs_input.Combo(Move.PUNCH, Move.KICK, Move.PUNCH),
        Move.AUTO: ecs_input.Repeat(Move.GUARD, 0.2, 0.1),
        Move.CROUCH: ecs_input.Toggle(Move.KICK),
    }
    if not hasattr(ecs_input, "MotionCommand"):
        return gestures

    class WindUp(ecs_input.Gesture):
        source_actions, state_types = (Move.GUARD,), (WindUpState,)

        def handle_edge(self, state, edge, context):
            is_press = edge.kind is ecs_input.EdgeKind.PRESS
            return ecs_input.GestureResult(WindUpState(Stage.WINDING, 0) if is_press else None)

        def handle_tick(self, state, context):
            if state.stage is Stage.WINDING and state.tick_count == 14:
                return ecs_input.GestureResult(None, (ecs_input.EdgeKind.PRESS,))
            return ecs_input.GestureResult(state._replace(tick_count=state.tick_count + 1))

    return gestures | {
        Move.FIREBALL: ecs_input.MotionCommand(Move.WALK, "236", Move.PUNCH),
        Move.STEP: ecs_input.DirectionalRepeat(Move.WALK),
        Move.GLIDE: ecs_input.Smooth(Move.WALK, 0.25, 0.1),
        Move.COOL: ecs_input.Cooldown(Move.PUNCH, 0.3),
        Move.WIND_UP: WindUp(),
    }


class Match:
    def __init__(self, rig):
        actions = presets.directional_vector(Move.WALK)
        for action, key in ((Move.PUNCH, Key.J), (Move.KICK, Key.K), (Move.GUARD, Key.L)):
            actions.bind(action, key)
        rig.install(actions, gestures=create_gestures())
        self.rig, self.lines = rig, []
        self.states = [ActionState() for _ in range(3)]
        for state, owner in zip(self.states, (0, ANY, None), strict=True):
            esper.create_entity(state, Owner(owner), ActionListener(*[self.log_event] * 3))

    def log_event(self, entity, event):
        vector = tuple(round(each, 6) + 0.0 for each in event.vector)
        self.lines.append(f"{entity} {event.action.name} {event.phase.name} {vector}")

    def run_ticks(self, count=1):
        for _ in range(count):
            state = self.rig.tick()
            for index, reader in enumerate((state, state.player(ANY), *self.states)):
                held = {a.name: round(reader.held_for(a), 4) for a in reader.held_actions}
                self.lines.append(f"tick {state.tick}, reader {index}: {held}")


def record_match(path):
    with Rig() as rig:
        match = Match(rig)
        match.run_ticks()
        rig.press(Key.L)
        rig.tap(Key.J)
        match.run_ticks(2)
        rig.press(Key.K, Key.S)
        match.run_ticks(2)
        esper.add_processor(ecs_input.Recorder(path))
        rig.press(Key.D)  # with the release, a direction that lasts for less than a tick
        rig.release(Key.S, Key.K)
        match.run_ticks()
        rig.tap(Key.J)
        match.run_ticks(14)
        ecs_input.resource(ecs_input.InputSample).player(0).release(Move.CROUCH)
        rig.release(Key.L, Key.D)
        match.run_ticks(3)


def replay_match(path):
    """Return what the entities, the readers and a ghost get from the recording."""
    with Rig() as rig:
        match = Match(rig)
        match.states[2].play(ecs_input.Recording(path, actions=[Move]).frames())
        esper.add_processor(replay := ecs_input.Replay(path))
        while not replay.finished:
            match.run_ticks()
    return match.lines


if __name__ == "__main__":
    record_match(output_path := Path(sys.argv[1]))
    output_path.with_suffix(".txt").write_text("\n".join(replay_match(output_path)) + "\n")
