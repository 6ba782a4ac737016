"""Each behaviour of esper that the library relies on, beyond its documented API."""

import esper
import pytest

from ecs_input import Owner
from ecs_input.systems.esper_adapter import (
    ComponentTracker,
    EntityTables,
    RegistrationHook,
    RepeatGuard,
    find_process_call,
    get_priority,
    get_world_version,
    has_been_added,
    is_in_any_world,
    switch_world_after_tick,
)
from tests.support.helpers import CallbackProcessor

pytestmark = pytest.mark.usefixtures("rig")


class SecondProcessor(CallbackProcessor):
    pass


def test_query_is_cached_until_the_world_changes():
    entity = esper.create_entity("body", Owner(1))
    tracker = ComponentTracker(str)
    assert tracker.find_changed_entities() == {entity}
    version = get_world_version()
    assert (tracker.find_changed_entities(), get_world_version() is version) == ((), True)
    esper.create_entity(Owner(2))
    assert (tracker.find_changed_entities(), get_world_version() is version) == (set(), False)


def test_tables_stay_current_and_tell_a_reused_id():
    (tables := EntityTables()).follow_current_world()
    record = tables.records[entity := esper.create_entity("body")]
    esper.add_component(entity, owner := Owner(1))
    assert (record[Owner], set(tables.entities_by_type[Owner])) == (owner, {entity})
    esper.remove_component(entity, Owner)
    esper.delete_entity(entity)
    assert (Owner in tables.entities_by_type, entity in tables.dead_entities) == (False, True)
    esper.clear_database()
    assert esper.create_entity("body") == entity
    assert (tables.records[entity] is record, entity in tables.dead_entities) == (False, False)


def test_missing_entity_has_no_component():
    assert esper.try_component(12345, Owner) is None


@pytest.mark.parametrize(
    "change",
    [
        lambda entity: esper.add_component(entity, Owner(2)),
        lambda entity: esper.remove_component(entity, Owner),
        lambda entity: esper.add_component(entity, "another body"),
        lambda entity: (esper.clear_database(), esper.create_entity(Owner(1), "body")),
        lambda entity: esper.delete_entity(entity, immediate=True),
        lambda entity: (esper.delete_entity(entity), esper.process()),
    ],
)
def test_every_change_is_found(change):
    entity = esper.create_entity(Owner(1), "body")
    esper.create_entity(Owner(1))
    (tracker := ComponentTracker(str)).find_changed_entities()
    change(entity)
    assert tracker.find_changed_entities() == {entity}


def test_add_processor_sets_one_priority_and_reads_the_others():
    class Hook(RegistrationHook, CallbackProcessor):
        priority = _priority = 5

        def _handle_registration(self):
            calls.append("registration")

        def _handle_reorder(self):
            calls.append("reorder")

    calls = []
    hook = Hook(list)
    esper.add_processor(hook, priority=7)
    assert calls[0] == "registration"
    calls.clear()
    esper.add_processor(CallbackProcessor(list))
    assert (set(calls), get_priority(hook)) == ({"reorder"}, 7)


def test_added_processor_is_recognized():
    processor = CallbackProcessor(list)
    assert not has_been_added(processor)
    esper.add_processor(processor)
    assert has_been_added(processor)


@pytest.mark.parametrize("process", [esper.process, esper.timed_process])
def test_world_switch_runs_after_the_last_processor(process):
    worlds = []
    first_world = esper.current_world
    esper.add_processor(CallbackProcessor(lambda: switch_world_after_tick("next")), priority=1)
    esper.add_processor(SecondProcessor(lambda: worlds.append(esper.current_world)))
    process()
    assert (worlds, esper.current_world) == ([first_world], "next")


@pytest.mark.parametrize("process", [esper.process, esper.timed_process])
def test_running_processor_is_a_local_of_the_call(process):
    running = []
    processor = CallbackProcessor(lambda: running.append(find_process_call().f_locals["processor"]))
    esper.add_processor(processor)
    process()
    assert (running, find_process_call()) == ([processor], None)


def test_processor_added_ahead_repeats_the_running_one():
    def add_processor_once():
        flags.append(guard.is_call_reordered())
        if len(flags) == 1:
            esper.add_processor(SecondProcessor(list), priority=9)
            guard.record_reorder(first, get_priority(first))

    flags = []
    guard = RepeatGuard()
    first = CallbackProcessor(add_processor_once)
    esper.add_processor(first)
    esper.process()
    esper.process()
    assert flags == [False, True, False]


def test_looking_into_another_world_during_a_tick_changes_nothing():
    results, first_world = [], esper.current_world
    esper.switch_world("other")
    esper.add_processor(processor := SecondProcessor(list))
    esper.switch_world(first_world)
    entity, version = esper.create_entity("body"), get_world_version()
    esper.add_processor(
        CallbackProcessor(lambda: results.append(is_in_any_world(processor, ["other", "gone"])))
    )
    esper.add_processor(SecondProcessor(lambda: results.append(esper.current_world)))
    esper.process()
    assert (results, get_world_version() is version) == ([True, first_world], True)
    assert (esper.create_entity(), "gone" in esper.list_worlds()) == (entity + 1, False)
