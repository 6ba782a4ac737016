"""Puts input into a world, and finds its resources."""

from typing import cast

import esper

from ecs_input.backend.base import Backend
from ecs_input.controls.actions import ActionItems
from ecs_input.controls.translation import TranslateFunction
from ecs_input.controls.validation import validate_type
from ecs_input.gestures.base import Gesture
from ecs_input.mapping.action_map import ActionMap
from ecs_input.systems.platform import PlatformProcessor
from ecs_input.systems.processors import PollPendingActions, TickAccumulator, VibrationProcessor
from ecs_input.systems.stage_processor import get_runtime


def install(
    actions: ActionMap,
    *,
    players: int = 4,
    tick_rate: float | None = None,
    gestures: ActionItems[Gesture] | None = None,
    headless: bool = False,
    backend: Backend | None = None,
    translate: TranslateFunction | None = None,
) -> PlatformProcessor:
    """Add a new platform and the other three processors to the current world.

    For example::

        platform = ecs_input.install(actions)
        while not any(event.type == pygame.QUIT for event in platform.pump()):
            esper.process()

    Args:
        actions: The base map of every slot, which is copied.
        players: The number of player slots, from 1 to 16.
        tick_rate: Ticks per second, from 0.001 to 1,000,000. With None, a tick lasts the real time
            since the last, at most 0.25 s.
        gestures: A dict, or pairs, of a derived action and its gesture.
        headless: Whether to use ``HeadlessBackend``, which never imports pygame.
        backend: A backend for another toolkit, in place of pygame's.
        translate: A function like ``gettext``, for every text that players see.

    Returns:
        The platform. Call its ``pump`` once a frame.

    Raises:
        RuntimeError: The world already has a platform that is not closed.
    """
    _remove_closed_platform()
    platform = PlatformProcessor(
        actions,
        players=players,
        tick_rate=tick_rate,
        gestures=gestures,
        headless=headless,
        backend=backend,
        translate=translate,
    )
    add_processors(platform)
    return platform


def add_processors(platform: PlatformProcessor) -> None:
    """Put an existing platform, with its resources and contexts, into the current world.

    Args:
        platform: The result of ``install`` in another world.

    Raises:
        RuntimeError: The world already has a platform that is not closed.
    """
    validate_type("platform", platform, PlatformProcessor)
    _remove_closed_platform()
    esper.add_processor(platform, priority=1030)
    esper.add_processor(TickAccumulator(), priority=1020)
    esper.add_processor(PollPendingActions(), priority=1010)
    esper.add_processor(VibrationProcessor(), priority=-1000)


def resource[T](kind: type[T]) -> T:
    """Return a resource of the current world, which is one object for the platform's life.

    Args:
        kind: ``Devices``, ``Bindings``, ``InputSample``, ``InputState`` or ``PendingActions``.

    Raises:
        RuntimeError: The world has no platform.
    """
    platform = cast("PlatformProcessor | None", esper.get_processor(PlatformProcessor))
    resources = (platform._runtime if platform else get_runtime("resource()")).resources
    try:
        return resources[kind]  # type: ignore[return-value]
    except KeyError:
        names = ", ".join(resource_type.__name__ for resource_type in resources)
        raise TypeError(f"{kind!r} is not a resource; ask for one of {names}") from None


def _remove_closed_platform() -> None:
    """Remove the processors of a closed platform, and raise an error for any others."""
    old_platform = esper.get_processor(PlatformProcessor)
    is_closed = isinstance(old_platform, PlatformProcessor) and not old_platform._runtime.is_open
    for processor_type in (
        PlatformProcessor,
        TickAccumulator,
        PollPendingActions,
        VibrationProcessor,
    ):
        if is_closed:
            esper.remove_processor(processor_type)
        elif esper.get_processor(processor_type) is not None:
            raise RuntimeError(
                f"the world {esper.current_world!r} already has a {processor_type.__name__}; "
                "install once for each world, or close() the old platform first"
            )
