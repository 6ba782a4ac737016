"""What a fighter does with its input. It cannot tell a player from a bot or a ghost."""

from math import cos, radians, sin

import esper

from ecs_input import ActionState, DeviceKind, Vec2
from examples.arena.actions import Act
from examples.arena.game import effects
from examples.arena.game.components import Body, Fighter, Shot
from examples.arena.game.level import resolve_collisions

SPEED = 4.6
DASH_SPEED = 15.0
ACCELERATION = 0.2
DASH_TICKS = 10
DASH_COOLDOWN = 70
RELOAD_TICKS = 11
DASH_BUFFER = 0.15


class FighterControl(esper.Processor):
    def process(self) -> None:
        fighters = esper.get_components(Body, Fighter, ActionState)
        # In order of id, so that a replay creates its shots in the same order.
        for entity, (body, fighter, controls) in sorted(fighters, key=lambda item: item[0]):
            if not fighter.dead:
                update_aim(body, fighter, controls)
                move_fighter(body, fighter, controls)
                fire_shots(entity, body, fighter, controls)


def update_aim(body: Body, fighter: Fighter, controls: ActionState) -> None:
    target = controls.vector(Act.AIM)
    if target or controls.cursor_delta:
        fighter.is_turned = False
    if angle := radians(controls.axis(Act.TURN)):
        fighter.is_turned = True
        side = Vec2(-fighter.aim.y, fighter.aim.x)
        target = fighter.aim * cos(angle) + side * sin(angle)
    elif fighter.is_turned:
        return
    elif controls.active_device.kind is DeviceKind.KEYBOARD_MOUSE and controls.cursor_on_screen:
        target = controls.cursor - body.position
    elif not target and not controls.is_held(Act.FIRE):
        target = controls.vector(Act.MOVE)
    fighter.aim = target.normalized() or fighter.aim


def move_fighter(body: Body, fighter: Fighter, controls: ActionState) -> None:
    heading = controls.direction(Act.MOVE)
    # The buffer lets a press that comes a moment early still count.
    if not fighter.dash_cooldown and controls.take_press(Act.DASH, within=DASH_BUFFER):
        fighter.dash_ticks, fighter.dash_cooldown = DASH_TICKS, DASH_COOLDOWN
        body.velocity = (heading.normalized() or fighter.aim) * DASH_SPEED
    if fighter.dash_ticks:
        effects.create_sparks(body.position, fighter.slot, 2, 1)
    else:
        speed = SPEED * (0.55 if controls.is_held(Act.CHARGE) else 1)
        body.velocity += (heading * speed - body.velocity) * ACCELERATION
    body.position = resolve_collisions(body.position + body.velocity, body.radius)


def fire_shots(entity: int, body: Body, fighter: Fighter, controls: ActionState) -> None:
    muzzle = body.position + fighter.aim * body.radius
    # A release that is cancelled, as by pausing or alt-tab, wastes no shot.
    if controls.just_released(Act.CHARGED) and not controls.just_cancelled(Act.CHARGED):
        esper.create_entity(Body(muzzle, 13, fighter.aim * 19), Shot(fighter.slot, True, 80))
        body.velocity -= fighter.aim * 9
        effects.start_rumble(entity, effects.RECOIL)
    is_firing = controls.is_held(Act.FIRE) or controls.just_pressed(Act.FIRE)
    if controls.active_device.kind is DeviceKind.TOUCH:  # a thumb cannot also hold a trigger
        is_firing |= controls.is_held(Act.AIM)
    if is_firing and not fighter.reload_ticks and not controls.is_held(Act.CHARGE):
        esper.create_entity(Body(muzzle, 5, fighter.aim * 13), Shot(fighter.slot, False, 60))
        fighter.reload_ticks = RELOAD_TICKS
