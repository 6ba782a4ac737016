"""A ``Toggle`` reads the same to a slot, an entity and a listener after another world."""

import esper
import pytest

from ecs_input import (
    ANY,
    ActionState,
    Key,
    Owner,
    Recorder,
    Recording,
    Replay,
    Toggle,
    add_processors,
)
from tests.support.helpers import Act, EventLog, create_default_map


def install_game(rig, owner=0):
    """Return the state of a hero whose ``DASH`` is toggled by ``FIRE``."""
    rig.install(create_default_map(), gestures={Act.DASH: Toggle(Act.FIRE)})
    esper.create_entity(hero := ActionState(), Owner(owner))
    rig.tick()
    return hero


def visit_other_world(rig, during_visit=lambda: None):
    platform, world = rig.platform, esper.current_world
    platform.switch_world(f"{world} pause")
    if esper.get_processor(type(platform)) is None:
        add_processors(platform)
    rig.tick(5)
    during_visit()
    rig.tick(5)
    platform.switch_world(world)


@pytest.mark.parametrize("owner", [0, ANY])
@pytest.mark.parametrize("is_driven", [False, True])
def test_toggle_stays_on_and_the_next_press_turns_it_off(rig, owner, is_driven):
    hero, log = install_game(rig, owner), EventLog()
    log.create_entity(Act.DASH, Owner(owner))
    if is_driven:
        hero.set_vector(Act.MOVE, (1, 0))
    rig.press(Key.F)
    rig.tick(4)
    visit_other_world(rig)
    assert (rig.tick().is_held(Act.DASH), hero.is_held(Act.DASH)) == (True, True)
    assert (hero.just_cancelled(Act.FIRE), hero.just_released(Act.DASH)) == (True, False)
    assert hero.held_for(Act.DASH) == pytest.approx(4 / 60, abs=0.001)
    rig.release(Key.F)
    rig.tap(Key.F)
    assert (rig.tick().is_held(Act.DASH), hero.is_held(Act.DASH)) == (False, False)
    assert log.take_phases() == ["press", "release"]


def test_listener_gets_a_cancel_if_the_toggle_went_off_during_the_visit(rig):
    install_game(rig)
    (log := EventLog()).create_entity(Act.DASH)
    rig.tap(Key.F)
    rig.tick()
    visit_other_world(rig, lambda: rig.tap(Key.F))
    rig.tick()
    assert log.take_phases() == ["press", "cancel"]


def test_another_owner_turns_it_off(rig):
    hero = install_game(rig)
    rig.tap(Key.F)
    rig.tick()
    visit_other_world(rig)
    esper.add_component(1, Owner(1))
    rig.tick()
    assert (hero.is_held(Act.DASH), hero.just_cancelled(Act.DASH)) == (False, True)


@pytest.mark.parametrize("starts_after_visit", [False, True])
def test_replay_and_ghost_repeat_it(rig, tmp_path, starts_after_visit):
    def read_ticks(reader, count):
        return [(rig.tick() and reader.is_held(Act.DASH), reader.presses(Act.DASH)) for _ in count]

    hero, path = install_game(rig), tmp_path / "match.rec"
    rig.tap(Key.F)
    rig.tick()
    with Recorder(path) as recorder:
        if starts_after_visit:
            visit_other_world(rig)
        esper.add_processor(recorder)
        expected = read_ticks(hero, range(2))
        visit_other_world(rig)
        expected += read_ticks(hero, range(2))
        rig.tap(Key.F)
        expected += read_ticks(hero, range(2))
    assert expected == [(True, 0)] * 4 + [(False, 0)] * 2
    esper.remove_processor(Recorder)
    esper.add_processor(Replay(path))
    assert read_ticks(hero, expected) == expected
    esper.create_entity(ghost := ActionState(), Owner(None))
    ghost.play(Recording(path).frames())
    assert read_ticks(ghost, expected) == expected


def test_rollback_into_the_visit_keeps_it(rig):
    hero, snapshots = install_game(rig), []
    rig.tap(Key.F)
    rig.tick()
    visit_other_world(rig, lambda: snapshots.append(rig.state.snapshot()))
    rig.tap(Key.F)
    rig.tick()
    rig.state.restore(*snapshots)
    with rig.platform.resimulate():
        esper.process()
    assert (rig.state.is_held(Act.DASH), hero.is_held(Act.DASH)) == (True, True)
