"""Keeps presses and releases alternating for each listener, whatever happens to it in between."""

from collections.abc import Callable, Generator, Iterable

from ecs_input.components.listener import Callback
from ecs_input.components.owner import Owner
from ecs_input.controls.actions import ActionId
from ecs_input.state.action_event import ActionEvent
from ecs_input.systems.listener_index import Subscription, get_key

type Deliveries = Generator[tuple[Callback | None, int, ActionEvent]]
"""Callbacks and their arguments. Each is recorded as delivered when it is yielded."""


type PressKey = tuple[ActionId, int | None]
"""An action and a slot."""

type Presses = dict[PressKey, dict[int, Subscription]]


class PressTracker:
    """Its generators check and record each recipient only as the event reaches it.

    An event that is interrupted therefore leaves the record exact.
    """

    def __init__(self) -> None:
        #: The subscriptions that have received each press and await its release, by key.
        self.presses: Presses = {}

    def deliver_press(
        self, press_key: PressKey, subscriptions: Iterable[Subscription], event: ActionEvent
    ) -> Deliveries:
        """Yield the press for each of ``subscriptions`` that is unchanged and is not holding it."""
        pressed = self.presses.setdefault(press_key, {})
        for subscription in subscriptions:
            if subscription.is_present(True):
                key = subscription.key
                if key not in pressed or not pressed[key].is_present():
                    pressed[key] = subscription
                    yield subscription.listener.on_press, subscription.entity, event
        if not pressed:
            self._discard_if_empty(press_key)

    def deliver_release(
        self, press_key: PressKey, subscriptions: Iterable[Subscription], event: ActionEvent
    ) -> Deliveries:
        """Yield the release for each of ``subscriptions`` that still awaits it."""
        pressed = self.presses.get(press_key, {})
        for each in subscriptions:
            if (subscription := pressed.pop(each.key, None)) and subscription.is_present():
                listener = subscription.listener
                callback = listener._get_callback(event) if event.cancelled else listener.on_release
                yield callback, subscription.entity, event
        if not pressed:
            self._discard_if_empty(press_key)

    def has_replaced_owner(self) -> bool:
        """Return whether any entity that awaits a release has another ``Owner``."""
        for pressed in self.presses.values():
            for subscription in pressed.values():
                if subscription.record.get(Owner) is not subscription.owner_component:
                    return True
        return False

    def find_presses(
        self, is_selected: Callable[[PressKey, Subscription], bool]
    ) -> list[tuple[PressKey, list[Subscription]]]:
        """Return some presses, in an order that is the same in every process."""
        matches = [
            (press_key, sorted(selected, key=get_key))
            for press_key, pressed in self.presses.items()
            if (selected := [each for each in pressed.values() if is_selected(press_key, each)])
        ]
        return sorted(matches, key=lambda match: _get_sort_key(match[0]))

    def list_presses(self) -> list[tuple[PressKey, Subscription]]:
        return [(key, each) for key, pressed in self.presses.items() for each in pressed.values()]

    def add_presses(self, presses: Iterable[tuple[PressKey, Subscription]]) -> None:
        for press_key, subscription in presses:
            self.presses.setdefault(press_key, {}).setdefault(subscription.key, subscription)

    def set_presses(self, presses: Iterable[tuple[PressKey, Subscription]]) -> None:
        self.presses = {}
        self.add_presses(presses)

    def _discard_if_empty(self, press_key: PressKey) -> None:
        if not self.presses.get(press_key, True):
            del self.presses[press_key]


def _get_sort_key(press_key: PressKey) -> tuple[str, int]:
    action_id, slot = press_key
    return repr(action_id), -1 if slot is None else slot
