"""The base of the four processors, which checks that a world has them once each and in order."""

from collections.abc import Mapping
from itertools import count
from types import MappingProxyType
from typing import ClassVar, Final, NoReturn

import esper

from ecs_input.systems.esper_adapter import RegistrationHook, raise_missed_registration
from ecs_input.systems.runtime import InputRuntime, Stage

_SETUP_ADVICE: Final = (
    "call install(), or add each of these once: PlatformProcessor (priority=1030), "
    "TickAccumulator (1020), PollPendingActions (1010) and VibrationProcessor (-1000)"
)
_registration_numbers: Final = count()


class StageProcessor(RegistrationHook):
    """It records its position in each world that it is added to."""

    _types_by_stage: ClassVar[dict[Stage, type[StageProcessor]]] = {}
    #: The platform's objects. The later processors take it from the platform of their world.
    _runtime: InputRuntime
    #: For each world, a key that sorts in running order, or None if the type is there twice.
    _sort_keys: Mapping[str, tuple[float, int] | None] = MappingProxyType({})

    def __init_subclass__(cls, *, stage: Stage | None = None) -> None:
        super().__init_subclass__()
        if stage is not None:
            cls._types_by_stage[stage] = cls

    def _handle_registration(self) -> None:
        is_duplicate = esper.get_processor(type(self)) is not None
        sort_key = None if is_duplicate else (-self._assigned_priority, next(_registration_numbers))
        worlds = esper.list_worlds()
        sort_keys = {world: key for world, key in self._sort_keys.items() if world in worlds}
        self._sort_keys = sort_keys | {esper.current_world: sort_key}


def find_processor(stage: Stage) -> StageProcessor | None:
    """Return the current world's processor for ``stage``, if it has one."""
    processor = esper.get_processor(StageProcessor._types_by_stage[stage])
    return processor if isinstance(processor, StageProcessor) else None


def get_runtime(caller: str) -> InputRuntime:
    """Return the runtime of the current world's platform, or raise an error about ``caller``."""
    if (platform := find_processor(Stage.PLATFORM)) is None:
        raise RuntimeError(
            f"{caller} needs a PlatformProcessor in the world {esper.current_world!r}; "
            "call install(actions) there, or add_processors(platform)"
        )
    return platform._runtime


def list_processors() -> dict[Stage, StageProcessor]:
    """Return the current world's processors by stage, after validating their number and order."""
    stages = sorted(StageProcessor._types_by_stage)
    processors = {stage: processor for stage in stages if (processor := find_processor(stage))}
    previous_key = None
    for processor in processors.values():
        if esper.current_world not in processor._sort_keys:
            raise_missed_registration(processor)
        sort_key = processor._sort_keys[esper.current_world]
        if sort_key is None:
            raise_order_error(type(processor).__name__, "was added twice")
        if previous_key is not None and sort_key < previous_key:
            raise_order_error(type(processor).__name__, "is out of order")
        previous_key = sort_key
    if Stage.ACCUMULATOR not in processors:
        raise_order_error("PlatformProcessor", "needs a TickAccumulator after it")
    return processors


def raise_order_error(name: str, problem: str) -> NoReturn:
    raise RuntimeError(f"{name} {problem}; {_SETUP_ADVICE}")
