"""Every reliance on esper beyond its documented API. Each has a test."""

import sys
from collections.abc import Iterable, Mapping
from itertools import repeat
from math import inf
from traceback import walk_stack
from types import FrameType
from typing import Any, Final, NoReturn, cast

import esper
from esper import get_component, try_component

from ecs_input.components.owner import Owner

SUPPORTED_ESPER: Final = "esper>=3.9,<3.11"
NO_COMPONENTS: Final[dict[int, Any]] = {}


class _AbsentComponent:
    """No entity has one, so a query for it takes constant time."""


def get_world_version() -> object:
    """Return an object that is replaced whenever any entity or component comes or goes."""
    return get_component(_AbsentComponent)


class ComponentTracker[T]:
    """Finds the changes to the current world's components of one type, and to their owners.

    esper returns the same list for a type until it drops its cache, which it does whenever any
    entity or component comes or goes. A new list is compared with the last, at C speed. Owners are
    looked up and not queried, so that other entities with an ``Owner`` cost nothing.
    """

    __slots__ = ("_component_type", "_owner_list", "_pairs", "components", "owners")

    def __init__(self, component_type: type[T]) -> None:
        self._component_type = component_type
        self._pairs: list[tuple[int, T]] = []
        self._owner_list: list[Owner | None] = []
        #: The component and the ``Owner`` of each entity. Each is replaced when it changes.
        self.components: Mapping[int, T] = NO_COMPONENTS
        self.owners: Mapping[int, Owner | None] = NO_COMPONENTS

    def update_components(self) -> bool:
        """Follow the world, and return whether esper has dropped its cache since the last call."""
        pairs = get_component(self._component_type)
        if pairs is self._pairs:
            return False
        if has_changed := pairs != self._pairs:
            self.components = dict(pairs)
        owner_list = list(map(try_component, self.components, repeat(Owner)))
        if has_changed or owner_list != self._owner_list:
            self.owners = dict(zip(self.components, owner_list, strict=True))
        self._pairs, self._owner_list = pairs, owner_list
        return True


def find_changed_entities[T](old: Mapping[int, T], new: Mapping[int, T]) -> set[int]:
    """Return the entities whose component differs between two results of a tracker."""
    return set() if old is new else {entity for entity, _ in old.items() ^ new.items()}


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
        processor.handle_reorder()
        return getattr(processor, "assigned_priority", self._default)

    def __set__(self, processor: RegistrationHook, priority: int) -> None:
        processor.assigned_priority = priority
        processor.handle_registration()


class RegistrationHook(esper.Processor):
    """A processor that is notified when it is added to a world."""

    assigned_priority: int

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # Each class gets the descriptor, since a class's own value would hide an inherited one.
        default = getattr(cls, _PRIORITY_ATTRIBUTE, 0)
        setattr(cls, _PRIORITY_ATTRIBUTE, _PriorityDescriptor(default))

    def handle_registration(self) -> None:
        """React to ``esper.add_processor(self)``, before the world lists this processor."""

    def handle_reorder(self) -> None:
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
