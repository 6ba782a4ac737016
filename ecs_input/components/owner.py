"""Whose input an entity gets."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from ecs_input.components.bases import ExactComponent
from ecs_input.controls.slots import ANY, AnySlot, validate_slot

type OwnerSlot = int | AnySlot | None
type EntityRecord = Mapping[type, Any]
"""An entity's components by type. It is esper's own dict, so it is always current."""


@frozen
class Owner(ExactComponent):
    """The player whose input an entity gets. An entity without one has ``Owner(0)``.

    To hand an entity over, add another ``Owner`` in place of this one.

    For example::

        hero = esper.create_entity(ActionState(), Owner(0))
        esper.add_component(hero, Owner(1))

    Args:
        slot: A slot's number, ``ANY`` for every slot, or None for no slot.
    """

    slot: OwnerSlot = 0

    def __attrs_post_init__(self) -> None:
        if self.slot is not None and self.slot is not ANY:
            validate_slot(self.slot)


def get_owner_slot(entity: int, owner: Owner | None, player_count: int) -> OwnerSlot:
    """Return the slot in the ``owner`` component of ``entity``, validated for ``player_count``."""
    if owner is None:
        return 0
    slot = owner.slot
    if type(slot) is int and slot >= player_count:
        try:
            validate_slot(slot, player_count)
        except ValueError as error:
            raise ValueError(f"entity {entity} has {owner!r}, but {error}") from None
    return slot
