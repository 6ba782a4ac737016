"""Every reliance on esper beyond its documented API. Each has a test."""

import sys
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from functools import partial
from itertools import compress, repeat
from math import inf
from operator import is_not, itemgetter
from traceback import walk_stack
from types import FrameType
from typing import Any, Final, NoReturn, cast

import esper
from attrs import Factory, define
from esper import get_component

from ecs_input.components.owner import EntityRecord, Owner

SUPPORTED_ESPER: Final = "esper>=3.9,<3.11"
NO_COMPONENTS: Final[dict[int, Any]] = {}


class _AbsentComponent:
    """No entity has one, so a query for it takes constant time."""


#: Returns an object that is replaced whenever any entity or component comes or goes.
get_world_version: Final[Callable[[], object]] = partial(get_component, _AbsentComponent)


@define(eq=False)
class EntityTables:
    """esper's own tables of one world. Unlike a query, reading them builds no list."""

    #: Each entity's components. The dict tells it from one that reuses its id after a clear.
    records: Mapping[int, EntityRecord] = NO_COMPONENTS
    dead_entities: Container[int] = ()
    #: The entities with each type. A type that no entity has is absent.
    entities_by_type: Mapping[type, Collection[int]] = Factory(dict)

    def is_current(self) -> bool:
        """Return whether these are the current world's, and not those of a deleted namesake."""
        return self.records is esper._entities

    def follow_current_world(self) -> None:
        """Take the current world's tables, which stay the same objects until it is deleted."""
        self.records, self.dead_entities = esper._entities, esper._dead_entities
        self.entities_by_type = esper._components


class ComponentTracker:
    """Finds the changes to the current world's components of one type, and to their owners.

    esper drops its cached queries whenever any entity or component comes or goes. The tables are
    then compared with the last ones, at C speed, and only for the entities that have the type.
    """

    def __init__(self, component_type: type) -> None:
        self._component_type = component_type
        self._version: object = None
        #: esper's set of the entities, which it replaces after a clear; and its last contents.
        self._entity_set: Collection[int] = ()
        self._entities: list[int] = []
        #: The record, the component and the ``Owner`` of each of those.
        self._rows: tuple[list[Any], list[Any], list[Any]] = [], [], []
        self.records: dict[int, EntityRecord] = {}

    def find_changed_entities(self) -> Collection[int]:
        """Follow the world, and return the entities that differ from the last call."""
        if (version := get_world_version()) is self._version:
            return ()
        self._version, component_type = version, self._component_type
        entity_set = esper._components.get(component_type, ())
        entities, changed_entities = list(entity_set), set()
        if entity_set is not self._entity_set or entities != self._entities:
            changed_entities = self._update_records(entity_set)
            self._entity_set, self._entities = entity_set, entities
        records, old_components, old_owners = self._rows
        components = list(map(itemgetter(component_type), records))
        owners = list(map(dict.get, records, repeat(Owner)))
        for old, new in ((old_components, components), (old_owners, owners)):
            if old != new:
                changed_entities.update(compress(self.records, map(is_not, old, new, strict=True)))
        self._rows = records, components, owners
        return changed_entities

    def _update_records(self, entity_set: Collection[int]) -> set[int]:
        """Drop the rows of the entities that have gone, add the new ones, and return both."""
        table, records = esper._entities, self.records
        removed_entities = records.keys() - entity_set
        if entity_set is not self._entity_set:
            removed_entities |= {e for e, record in records.items() if table.get(e) is not record}
        if removed_entities:
            is_kept = [entity not in removed_entities for entity in records]
            for row in self._rows:
                row[:] = compress(row, is_kept)
            for entity in removed_entities:
                del records[entity]
        added_entities = set(entity_set).difference(records)
        for entity in added_entities:
            records[entity] = record = table[entity]
            values = record, record[self._component_type], record.get(Owner)
            for row, value in zip(self._rows, values, strict=True):
                row.append(value)
        return removed_entities | added_entities


#: The attribute that ``esper.add_processor`` sets and sorts by. esper 3.10 renames it.
_PRIORITY_ATTRIBUTE: Final = "priority" if hasattr(esper.Processor, "priority") else "_priority"


def get_priority(processor: esper.Processor) -> int:
    return getattr(processor, _PRIORITY_ATTRIBUTE, 0)


class _PriorityDescriptor:
    """``esper.add_processor`` sets the new processor's priority, and then reads every one."""

    def __init__(self, default: int) -> None:
        self._default = default

    def __get__(self, processor: RegistrationHook | None, owner: type) -> int:
        if processor is None:
            return self._default
        processor._handle_reorder()
        return getattr(processor, "_assigned_priority", self._default)

    def __set__(self, processor: RegistrationHook, priority: int) -> None:
        processor._assigned_priority = priority
        processor._handle_registration()


class RegistrationHook(esper.Processor):
    """A processor that is notified when it is added to a world."""

    _assigned_priority: int

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # Each class gets the descriptor, since a class's own value would hide an inherited one.
        default = getattr(cls, _PRIORITY_ATTRIBUTE, 0)
        setattr(cls, _PRIORITY_ATTRIBUTE, _PriorityDescriptor(default))

    def _handle_registration(self) -> None:
        """React to ``esper.add_processor(self)``, before the world lists this processor."""

    def _handle_reorder(self) -> None:
        """React to a possible change in the order of the current world's processors."""


def raise_missed_registration(processor: esper.Processor) -> NoReturn:
    """Report that the current world runs ``processor``, whose ``RegistrationHook`` never ran."""
    raise RuntimeError(
        f"{type(processor).__name__} was not notified when it was added to the world "
        f"{esper.current_world!r}; add it with esper.add_processor, and install a supported "
        f'esper with pip install "{SUPPORTED_ESPER}" (this one is {esper.__version__})'
    )


class _WorldSwitch(esper.Processor):
    """esper iterates over its live list, so a processor that is added last runs in this tick."""

    def __init__(self, name: str) -> None:
        self._name = name

    def process(self, *args: object, **kwargs: object) -> None:
        esper.remove_processor(_WorldSwitch)
        esper.switch_world(self._name)


def switch_world_after_tick(name: str) -> None:
    """Switch worlds after the last processor, or at once if no tick is running."""
    esper.remove_processor(_WorldSwitch)
    if find_process_call():
        esper.add_processor(_WorldSwitch(name), priority=cast("int", -inf))
    else:
        esper.switch_world(name)


def remove_processor_if_safe(processor: esper.Processor) -> None:
    """Remove ``processor`` from this world, unless esper would then skip another in this tick."""
    call = find_process_call()
    running = call.f_locals.get("processor") if call else None
    is_safe = running is None or get_priority(running) > get_priority(processor)
    if is_safe and esper.get_processor(type(processor)) is processor:
        esper.remove_processor(type(processor))


def is_in_any_world(processor: esper.Processor, worlds: Iterable[str]) -> bool:
    """Return whether any of ``worlds`` exists and has ``processor``. It is safe during a tick."""
    current_world = esper.current_world
    try:
        for world in set(worlds).intersection(esper.list_worlds()):
            esper.switch_world(world)
            if esper.get_processor(type(processor)) is processor:
                return True
        return False
    finally:
        esper.switch_world(current_world)


def has_been_added(processor: esper.Processor) -> bool:
    """Return whether ``processor`` has ever been passed to ``esper.add_processor``."""
    return (
        _PRIORITY_ATTRIBUTE in vars(processor) or esper.get_processor(type(processor)) is processor
    )


def find_process_call() -> FrameType | None:
    """Return the frame of the innermost running ``esper.process()``, or None between ticks."""
    # A flag would miss the processors before ours, and would go stale after an exception.
    loop_codes = (esper.process.__code__, esper.timed_process.__code__)
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code not in loop_codes:
        frame = frame.f_back
    return frame


class RepeatGuard:
    """Detects an ``esper.process()`` call that can run a processor a second time.

    esper iterates over the list that ``add_processor`` sorts. Adding a processor ahead of the
    running one therefore repeats processors that have already run.
    """

    def __init__(self) -> None:
        self.reordered_calls: set[FrameType] = set()

    def record_reorder(self, first_processor: esper.Processor, first_priority: int) -> None:
        """Record the running call, if it has already reached ``first_processor``."""
        call = find_process_call()
        running = call.f_locals.get("processor") if call else None
        if (
            call
            and running
            and (running is first_processor or get_priority(running) < first_priority)
        ):
            self.reordered_calls.add(call)

    def is_call_reordered(self) -> bool:
        if not self.reordered_calls:
            return False
        self.reordered_calls &= {frame for frame, _ in walk_stack(sys._getframe())}
        return find_process_call() in self.reordered_calls
