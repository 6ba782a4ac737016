"""Callbacks on entities."""

from collections.abc import Callable
from typing import Any, ClassVar, Final, cast

from ecs_input.components.bases import ExactComponent
from ecs_input.controls.actions import Action, ActionId, get_action, get_action_id
from ecs_input.state.action_event import PRESSED, RELEASED, ActionEvent

type Callback = Callable[[int, ActionEvent], object]

_CALLBACK_NAMES: Final = ("on_press", "on_release", "on_change", "on_cancel")


class ListenerRegistry:
    """The listener types of the process, which the dispatcher queries in each world."""

    def __init__(self) -> None:
        self.types_by_action: dict[ActionId, type[ActionListener]] = {}
        #: The types that have had an ``on_change``, each with its action or None for all.
        self.change_types: dict[type[ActionListener], ActionId | None] = {}
        #: How often an existing listener's ``on_change`` has been replaced.
        self.edit_count = 0
        #: Whether any listener has ever been created.
        self.is_used = False

    def get_types(self, action_id: ActionId) -> tuple[type[ActionListener], ...]:
        """Return the component types that receive ``action_id``, in order of delivery."""
        if action_id in self.types_by_action:
            return self.types_by_action[action_id], ActionListener
        return (ActionListener,)


listener_registry: Final = ListenerRegistry()


class _ListenerMeta(type):
    def __getitem__[T](cls: type[T], action: Action) -> type[T]:
        """Return the component type that receives only ``action``."""
        action_id, types = get_action_id(action), listener_registry.types_by_action
        if cls is not ActionListener:
            raise TypeError(
                f"write ActionListener[{action_id!r}]; esper finds only that exact type"
            )
        if action_id not in types:
            namespace = {"__slots__": (), "action": get_action(action_id), "__module__": __name__}
            name = f"ActionListener[{action_id!r}]"
            new_type = _ListenerMeta(name, (ActionListener,), namespace, is_queried=True)
            types[action_id] = cast("type[ActionListener]", new_type)
        return cast("type[T]", types[action_id])


class ActionListener(ExactComponent, metaclass=_ListenerMeta):
    """Calls ``callback(entity, event)`` for its owner's input.

    ``ActionListener[action]`` receives one action, and an entity can have one for each action. A
    plain ``ActionListener`` receives them all. Each callback is an attribute that can be replaced.

    For example::

        def jump(entity, event):
            print(entity, "jumps")

        esper.create_entity(ActionListener[Act.JUMP](on_press=jump))

    Args:
        on_press: Called for each press.
        on_release: Called for each release, cancelled or not, whose press the listener was sent.
        on_change: Called at most once a tick, when the vector differs or there is relative motion.
        on_cancel: Called in place of ``on_release`` for a release that the player did not make.
    """

    __slots__ = ("__weakref__", *_CALLBACK_NAMES)
    action: ClassVar[Action | None] = None

    def __init__(
        self,
        on_press: Callback | None = None,
        on_release: Callback | None = None,
        on_change: Callback | None = None,
        on_cancel: Callback | None = None,
    ) -> None:
        self.on_press, self.on_release, self.on_change = on_press, on_release, on_change
        self.on_cancel = on_cancel
        listener_registry.is_used = True

    def _get_callback(self, event: ActionEvent) -> Callback | None:
        """Return the callback that receives ``event``."""
        if event.phase is not RELEASED:
            return self.on_press if event.phase is PRESSED else self.on_change
        return self.on_cancel if event.cancelled and self.on_cancel is not None else self.on_release

    def __setattr__(self, name: str, callback: Callback | None) -> None:
        if callback is not None and not callable(callback):
            raise TypeError(
                f"{callback!r} is not callable; write ActionListener[action]({name}=function)"
            )
        if name == "on_change" and callback is not None:
            action_id = None if self.action is None else get_action_id(self.action)
            listener_registry.change_types[type(self)] = action_id
            listener_registry.edit_count += hasattr(self, name)
        object.__setattr__(self, name, callback)

    def __reduce__(self) -> tuple[Any, ...]:
        return _create_listener, (self.action, *(getattr(self, name) for name in _CALLBACK_NAMES))

    def __repr__(self) -> str:
        callbacks = {name: getattr(self, name) for name in _CALLBACK_NAMES}
        arguments = (f"{name}={each!r}" for name, each in callbacks.items() if each is not None)
        return f"{type(self).__name__}({', '.join(arguments)})"


def _create_listener(action: Action | None, *callbacks: Callback | None) -> ActionListener:
    return (ActionListener if action is None else ActionListener[action])(*callbacks)
