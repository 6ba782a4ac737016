"""Bots play by pressing the same actions that players do."""

import esper

from ecs_input import ActionState, Vec2
from examples.arena.actions import Act
from examples.arena.game.components import Body, Bot, Fighter, Medkit, Shot
from examples.arena.game.level import CENTRE, has_line_of_sight
from examples.arena.game.rules import list_fighters

#: A bot decides this often, which is its reaction time.
DECISION_TICKS = 9


class Bots(esper.Processor):
    def __init__(self) -> None:
        self._tick = 0

    def process(self) -> None:
        self._tick += 1
        bots = esper.get_components(Bot, Body, Fighter, ActionState)
        for _, (bot, body, fighter, controls) in bots:
            if (self._tick + fighter.slot * 2) % DECISION_TICKS == 0:
                update_bot(bot, body, fighter, controls)


def update_bot(bot: Bot, body: Body, fighter: Fighter, controls: ActionState) -> None:
    opponents = [b for _, b, other in list_fighters() if other is not fighter and not other.dead]
    if fighter.dead or not opponents:
        controls.release_all()
        return
    target = min(opponents, key=lambda opponent: (opponent.position - body.position).length())
    offset = target.position - body.position
    chance = bot.random.random
    toward, distance = offset.normalized(), offset.length()
    in_sight = has_line_of_sight(body.position, target.position)

    if chance() < 0.08:
        bot.circling = -bot.circling
    closing = 1 if distance > 330 or not in_sight else -1 if distance < 190 else 0
    heading = toward * closing + Vec2(-toward.y, toward.x) * bot.circling * 0.8
    if fighter.health < 45 and any(not kit.respawn_ticks for _, kit in esper.get_component(Medkit)):
        heading = (CENTRE - body.position).normalized() + heading * 0.3
    controls.set_vector(Act.MOVE, heading.normalized())

    lead = offset + target.velocity * (distance / 20)
    aim_error = Vec2(chance() - 0.5, chance() - 0.5) * 0.4
    controls.set_vector(Act.AIM, (lead.normalized() + aim_error).normalized())
    if bot.charging:
        bot.charging -= 1
    elif distance > 260 and chance() < 0.07:
        bot.charging = 6
    set_held(controls, Act.CHARGE, bot.charging > 0)
    set_held(controls, Act.FIRE, in_sight and distance < 560)

    shots = [b for _, (b, shot) in esper.get_components(Body, Shot) if shot.slot != fighter.slot]
    threatened = any((shot.position - body.position).length() < 130 for shot in shots)
    set_held(controls, Act.DASH, threatened and chance() < 0.12)


def set_held(controls: ActionState, action: Act, is_held: bool) -> None:
    if is_held:
        controls.press(action)
    else:
        controls.release(action)
