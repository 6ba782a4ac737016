"""Combines the contributions to each action, and collects its edges between two ticks."""

from collections.abc import Container, Iterable, Mapping
from typing import Final, Protocol

from ecs_input.controls.action_edge import CANCEL, PRESS, ActionEdge, EdgeKind
from ecs_input.controls.actions import ActionId
from ecs_input.controls.gamepad import ActiveDevice
from ecs_input.controls.vec2 import ZERO, Vec2, clamp, create_tuple
from ecs_input.mapping.frozen_map import NEUTRAL_RULES, OppositeRules, Opposites
from ecs_input.state.edges import (
    EdgeBuffer,
    EdgeCounter,
    Holders,
    update_holders,
)
from ecs_input.state.markers import Marker, MarkerKind

type Pair = tuple[float, float]
type Values = dict[ActionId, Vec2]
"""The non-zero vector of each action. Once a tick has published one, it never changes."""

NO_VALUES: Final[Values] = {}


class ContributionTarget(Protocol):
    """Takes a contributor's vector and presses, in place of its accumulator."""

    def set_contribution(self, contributor: ValueContributor, vector: Pair | None) -> None: ...

    def set_pressed(
        self, contributor: ValueContributor, kind: EdgeKind, device: ActiveDevice
    ) -> None: ...

    def is_holder(self, contributor: ValueContributor) -> bool: ...


class ValueContributor:
    """Something that adds a vector to an action, and can hold it down."""

    __slots__ = ("action_id", "contributions", "is_digital", "target", "vectors")

    def __init__(
        self, accumulator: ActionAccumulator, action_id: ActionId, is_digital: bool
    ) -> None:
        self.action_id = action_id
        #: Whether it is a button, which an opposite button can overrule.
        self.is_digital = is_digital
        #: What each of the action's contributors adds, in order of pressing. They share the dict.
        self.contributions = accumulator.contributions.setdefault(action_id, {})
        self.vectors = self.contributions.values()
        #: What it goes through, if it has a rate or its action has a hold mode.
        self.target: ContributionTarget | None = None


class RateTarget:
    """Turns a contributor's vector into relative motion, which never presses."""

    def __init__(self, accumulator: ActionAccumulator, units_per_second: float) -> None:
        self._velocities, self._rate = accumulator.velocities, units_per_second

    def set_contribution(self, contributor: ValueContributor, vector: Pair | None) -> None:
        self._velocities.pop(contributor, None)
        if vector is not None:
            x, y = vector
            self._velocities[contributor] = x * self._rate, y * self._rate

    def set_pressed(
        self, contributor: ValueContributor, kind: EdgeKind, device: ActiveDevice
    ) -> None:
        pass

    def is_holder(self, contributor: ValueContributor) -> bool:
        return False


class ActionAccumulator(EdgeBuffer):
    """The input of one slot's devices since the last tick."""

    __slots__ = (
        "contributions",
        "deltas",
        "holders",
        "opposites",
        "traced_ids",
        "values",
        "velocities",
    )

    def __init__(self, edge_counter: EdgeCounter, cursor: Vec2) -> None:
        super().__init__(edge_counter, cursor)
        self.contributions: dict[ActionId, dict[ValueContributor, Pair]] = {}
        self.opposites: Mapping[ActionId, OppositeRules] | None = None
        #: The clamped sum of each action's contributions.
        self.values: Values = {}
        #: Each action's relative motion, which is not clamped and lasts for one tick.
        self.deltas: Values = {}
        #: What each contributor with a rate adds in a second.
        self.velocities: dict[ValueContributor, Pair] = {}
        #: The actions for which a gesture needs each change of direction.
        self.traced_ids: Container[ActionId] = ()
        self.holders: Holders = {}

    def set_contribution(self, contributor: ValueContributor, vector: Pair | None) -> None:
        """Set what ``contributor`` adds to its action; None is nothing."""
        if contributor.target is not None:
            contributor.target.set_contribution(contributor, vector)
            return
        if vector is not None:
            contributor.contributions[contributor] = vector
        elif contributor in contributor.contributions:
            del contributor.contributions[contributor]
        else:
            return
        x = y = 0.0
        # With two contributions at most and no rule, nothing can be outvoted.
        is_plain = self.opposites is None and len(contributor.contributions) < 3
        for added_x, added_y in (
            contributor.vectors if is_plain else self._apply_opposites(contributor)
        ):
            x += added_x
            y += added_y
        if x != 0.0 or y != 0.0:
            if x * x > 1.0 or y * y > 1.0:
                x, y = clamp(x), clamp(y)
            self.values[contributor.action_id] = create_tuple(Vec2, (x, y))
        else:
            self.values.pop(contributor.action_id, None)

    def set_pressed(
        self, contributor: ValueContributor, kind: EdgeKind, device: ActiveDevice
    ) -> None:
        """Press or release on behalf of ``contributor``, and add an edge if the action changes."""
        action_id = contributor.action_id
        if contributor.target is not None:
            contributor.target.set_pressed(contributor, kind, device)
        elif update_holders(self.holders, action_id, contributor, kind):
            self.add_edge(action_id, kind, self.values.get(action_id, ZERO), device)
        elif action_id in self.traced_ids and contributor.is_digital and kind is not CANCEL:
            vector = self.values.get(action_id, ZERO)
            if action_id in self.holders:
                self.add_marker(action_id, MarkerKind.DIRECTION_CHANGE, vector, device)

    def join_changes(self, order: int) -> None:
        """Give the presses and markers after ``order`` their action's final vector."""
        items: list[ActionEdge | Marker] = [edge for edge in self.edges if edge.kind is PRESS]
        for item in (*items, *self.markers):
            if item.order > order and item.action_id in self.values:
                item.vector = self.values[item.action_id]

    def is_holder(self, contributor: ValueContributor) -> bool:
        if contributor.target is not None:
            return contributor.target.is_holder(contributor)
        return contributor in self.holders.get(contributor.action_id, ())

    def set_opposites(self, opposites: Mapping[ActionId, OppositeRules]) -> None:
        if opposites != (self.opposites or {}):
            self.opposites = opposites or None
            for contributions in filter(None, self.contributions.values()):
                self.set_contribution(*next(iter(contributions.items())))  # sums them again

    def _apply_opposites(self, contributor: ValueContributor) -> Iterable[Pair]:
        """Return the contributions, with those of buttons as one."""
        rules = (self.opposites or {}).get(contributor.action_id, NEUTRAL_RULES)
        items = contributor.contributions.items()
        buttons = [vector for each, vector in items if each.is_digital]
        x = _sum_buttons(
            [x for x, _ in buttons if x],
            Opposites.NEUTRAL if rules.x_rule is Opposites.UP_WINS else rules.x_rule,
        )
        y = _sum_buttons([y for _, y in buttons if y], rules.y_rule)
        return [(x, y), *(vector for each, vector in items if not each.is_digital)]


def _sum_buttons(values: list[float], rule: Opposites) -> float:
    """Return the sum of buttons' ``values`` on one axis, which are in order of pressing."""
    positive, negative = sum(n for n in values if n > 0), sum(n for n in values if n < 0)
    if not (positive and negative):
        return positive + negative
    if rule is Opposites.NEUTRAL:  # a second key for one direction adds nothing against the other
        return min(positive, max(1.0, *values)) + max(negative, min(-1.0, *values))
    is_up = rule is Opposites.UP_WINS or values[-1 if rule is Opposites.LAST_WINS else 0] < 0
    return negative if is_up else positive


def add_vector(values: Values, action_id: ActionId, vector: Pair) -> None:
    """Add ``vector`` to an action's value in place. A sum of zero leaves no entry."""
    (x, y), (added_x, added_y) = values.get(action_id, ZERO), vector
    x += added_x
    y += added_y
    if x or y:
        values[action_id] = create_tuple(Vec2, (x, y))
    else:
        values.pop(action_id, None)


def sum_values(groups: Iterable[Values], *, is_clamped: bool) -> Values:
    """Return the sum of each action's vectors. With ``is_clamped``, groups and sums are ±1."""
    totals: Values = {}
    shared_ids: set[ActionId] = set()
    for values in filter(None, groups):
        if totals.keys().isdisjoint(values):
            totals |= values
        else:
            shared_ids.update(values)
            for action_id, vector in values.items():
                add_vector(totals, action_id, vector)
    for action_id in shared_ids & totals.keys() if is_clamped and shared_ids else ():
        totals[action_id] = Vec2(*map(clamp, totals[action_id]))
    return totals
