"""The racing example, with a software wheel and pedals."""

import pygame
import pytest
from pygame import Vector2

from ecs_input import Key, Profiles
from ecs_input.testing import Rig
from examples import racer
from examples.racer import Act
from tests.support.menu_driver import MenuDriver


def start_race(directory):
    return racer.set_up_game(Profiles(directory, racer.DEFAULTS))


def drive_lap(rig, race):
    """Follow the centre line with the keys, and return the car's positions."""
    car, positions = race.car, []
    rig.press(Key.W)
    while race.car is car and len(positions) < 3000:
        target = car.get_track_offset().normalize().rotate(25).elementwise() * racer.RADII
        angle = Vector2(1, 0).rotate(car.heading).angle_to(racer.CENTRE + target - car.position)
        error = (angle + 180) % 360 - 180
        (rig.press if error > 4 else rig.release)(Key.D)
        (rig.press if error < -4 else rig.release)(Key.A)
        rig.tick()
        positions.append(car.position)
    return positions


def test_rig_starts_the_display_that_the_set_up_leaves_out(rig, tmp_path):
    pygame.quit()
    start_race(tmp_path)
    rig.press(Key.D)
    assert rig.tick(3).axis(Act.STEER) == pytest.approx(0.2)


@pytest.mark.parametrize("rest", [1, -1])
def test_wheel_and_pedals_are_bound_in_the_menu_and_drive(rig, tmp_path, rest):
    race = start_race(tmp_path)
    wheel, pedals = rig.plug_joystick("Wheel"), rig.plug_joystick("Pedals", axes=2, rest=rest)
    assert [rig.tick().axis(each) for each in (Act.STEER, Act.THROTTLE)] == [0, 0]
    player = MenuDriver(rig, race.menu, None)
    player.tap(Key.ESCAPE)
    for title, device, start, instruction in (
        ("Steer", wheel, 0, "Move an axis"),
        ("Throttle", pedals, rest, "Press a button or a pedal"),
    ):
        player.select_cell(title, 3)
        assert race.menu.dialog.text == instruction
        for step in (*range(1, 11), *range(9, -1, -1)):
            device.axis(0, start + ((-start or 1) - start) * step / 10)
            rig.tick()
    assert race.menu.message == "Pedals"
    player.tap(Key.ESCAPE)
    pedals.axis(0, -rest)
    wheel.axis(0, -0.51)
    assert rig.tick().axis(Act.STEER) == pytest.approx(-0.5, abs=0.001)
    rig.tick(200)
    assert (rig.state.axis(Act.THROTTLE), bool(wheel.rumbles)) == (1, True)


def test_ghost_repeats_a_paused_second_lap_after_a_restart(tmp_path):
    with Rig() as rig:
        drive_lap(rig, race := start_race(tmp_path))
        race.best_tick_count = None
        rig.press(Key.D)
        rig.tick(5)
        for _ in range(2):
            rig.tap(Key.ESCAPE)
            rig.tick(3)
        rig.release(Key.W, Key.D)
        expected = drive_lap(rig, race)
    with Rig() as rig:
        race, positions = start_race(tmp_path), []
        for _ in range(race.best_tick_count):
            rig.tick()
            positions.append(race.ghost_car.position)
    assert max(map(Vector2.distance_to, positions[::-1], expected[::-1], strict=False)) < 0.001
