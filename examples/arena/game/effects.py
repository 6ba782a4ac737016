"""Rumble and sparks."""

from random import uniform

import esper

from ecs_input import MotorLevels, Vec2, VibrationFrame, VibrationPattern, VibrationPlayer
from examples.arena.game.components import Spark

HIT = VibrationPattern([VibrationFrame(MotorLevels(low=90, high=160), 0.08)])
RECOIL = VibrationPattern([VibrationFrame(MotorLevels(low=200, trigger_left=160), 0.12)])
KILLED = VibrationPattern(
    [VibrationFrame(MotorLevels(255, 255), 0.15), VibrationFrame(MotorLevels(low=110), 0.3)]
)


def start_rumble(entity: int, pattern: VibrationPattern) -> None:
    """Play ``pattern`` on the pad of the entity's owner. A bot or a ghost has no owner."""
    esper.add_component(entity, VibrationPlayer(pattern))


def create_sparks(position: Vec2, slot: int, count: int, speed: float) -> None:
    for _ in range(count):
        velocity = Vec2(uniform(-1, 1), uniform(-1, 1)).normalized() * uniform(0.2, 1) * speed
        esper.create_entity(Spark(position, velocity, slot, round(uniform(12, 30))))


class Sparks(esper.Processor):
    def process(self) -> None:
        for entity, spark in esper.get_component(Spark):
            spark.position += spark.velocity
            spark.velocity *= 0.93
            spark.life -= 1
            if not spark.life:
                esper.delete_entity(entity)
