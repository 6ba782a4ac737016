"""Shots, damage, scores and respawning."""

import esper

from ecs_input import Vec2
from examples.arena.game import effects
from examples.arena.game.components import Body, Fighter, Match, Medkit, Shot
from examples.arena.game.level import CORNERS, resolve_collisions

KILLS_TO_WIN = 10
RESPAWN_TICKS = 100
SHIELD_TICKS = 90
MEDKIT_RESPAWN_TICKS = 600


def list_fighters() -> list[tuple[int, Body, Fighter]]:
    found = esper.get_components(Body, Fighter)
    return sorted(((entity, *parts) for entity, parts in found), key=lambda item: item[2].slot)


def get_match() -> Match:
    return esper.get_component(Match)[0][1]


def find_winner() -> Fighter | None:
    winners = (fighter for _, _, fighter in list_fighters() if fighter.score >= KILLS_TO_WIN)
    return next(winners, None)


def are_touching(first: Body, second: Body) -> bool:
    return (first.position - second.position).length() < first.radius + second.radius


class Shots(esper.Processor):
    def process(self) -> None:
        fighters = list_fighters()
        for entity, (body, shot) in sorted(esper.get_components(Body, Shot), key=lambda s: s[0]):
            body.position += body.velocity
            shot.life -= 1
            is_expired = not shot.life or resolve_collisions(body.position, 0) != body.position
            for target, target_body, fighter in fighters:
                is_opponent = not fighter.dead and fighter.slot != shot.slot
                if is_expired or not is_opponent or not are_touching(body, target_body):
                    continue
                if fighter.dash_ticks:  # a dash sends shots back
                    shot.slot = fighter.slot
                    shot.life = 60
                    body.velocity = -body.velocity
                    continue
                is_expired = True
                if not fighter.shielded:
                    target_body.velocity += body.velocity * (0.9 if shot.charged else 0.2)
                    apply_damage(target, target_body, fighter, fighters[shot.slot][2], shot)
            if is_expired:
                effects.create_sparks(body.position, shot.slot, 14 if shot.charged else 4, 3)
                esper.delete_entity(entity, immediate=True)


def apply_damage(entity: int, body: Body, victim: Fighter, attacker: Fighter, shot: Shot) -> None:
    victim.health -= 60 if shot.charged else 14
    effects.start_rumble(entity, effects.HIT if victim.health > 0 else effects.KILLED)
    if victim.health <= 0:
        victim.health = 0
        victim.dead = RESPAWN_TICKS
        attacker.score += 1
        match = get_match()
        match.last_kill = match.tick, attacker.slot
        effects.create_sparks(body.position, victim.slot, 60, 8)


def find_farthest_corner(positions: list[Vec2]) -> Vec2:
    def measure_clearance(corner: Vec2) -> float:
        return min(((corner - position).length() for position in positions), default=0)

    return max(CORNERS, key=measure_clearance)


class MatchTimers(esper.Processor):
    def process(self) -> None:
        get_match().tick += 1
        fighters = list_fighters()
        alive = [(body, fighter) for _, body, fighter in fighters if not fighter.dead]
        for _, body, fighter in fighters:
            if fighter.dead == 1:
                body.position = find_farthest_corner([other.position for other, _ in alive])
                fighter.health = 100
                fighter.shielded = SHIELD_TICKS
            for timer in ("reload_ticks", "dash_cooldown", "dash_ticks", "shielded", "dead"):
                setattr(fighter, timer, max(0, getattr(fighter, timer) - 1))
        for _, (medkit_body, medkit) in esper.get_components(Body, Medkit):
            medkit.respawn_ticks = max(0, medkit.respawn_ticks - 1)
            for body, fighter in alive:
                if (
                    not medkit.respawn_ticks
                    and fighter.health < 100
                    and are_touching(body, medkit_body)
                ):
                    fighter.health = 100
                    medkit.respawn_ticks = MEDKIT_RESPAWN_TICKS
                    effects.create_sparks(medkit_body.position, fighter.slot, 20, 4)
