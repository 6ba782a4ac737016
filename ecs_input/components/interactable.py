"""Something that a player can choose: a button, a slider, a card."""

from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple
from weakref import WeakSet

from attrs import Attribute, define, field, fields, setters

from ecs_input.components.bases import ExactComponent
from ecs_input.controls.area import validate_area
from ecs_input.controls.validation import format_value, validate_number
from ecs_input.controls.vec2 import ZERO, Vec2


class InteractionEvent(NamedTuple):
    """What an ``Interactable``'s callback receives.

    Args:
        slot: The player's slot.
        cursor: The player's cursor at that moment, after any ``map_cursor``.
        offset: How far that is from the press.
        step: For ``on_adjust``, −1 for left and 1 for right; otherwise 0.
        drop_entity: For ``on_drop``, the entity beneath the cursor, or None.
        cancelled: For ``on_drop``, whether the player did not let go, as on lost focus.
    """

    slot: int = 0
    cursor: Vec2 = ZERO
    offset: Vec2 = ZERO
    step: int = 0
    drop_entity: int | None = None
    cancelled: bool = False


type InteractionCallback = Callable[[int, InteractionEvent], object]

#: The components with an invalid area. Only a processor can name their entities in the error.
invalid_interactables: Final[WeakSet[Interactable]] = WeakSet()


def _validate_function(_: object, attribute: Attribute[Any], value: object) -> None:
    if value is not None and not callable(value):
        raise TypeError(
            f"Interactable.{attribute.name} must be a function or None, got {format_value(value)}"
        )


def _validate_layer(_: object, attribute: Attribute[Any], value: object) -> None:
    validate_number("Interactable.layer", value)


def _follow_area(component: Interactable, _: object, area: Any) -> Any:
    component._collide_point = getattr(area, "collidepoint", None)
    try:
        validate_area("area", area)
    except TypeError, ValueError:
        invalid_interactables.add(component)
    else:
        invalid_interactables.discard(component)
    return area


@define(eq=False, getstate_setstate=False, on_setattr=setters.validate)
class Interactable(ExactComponent):
    """An area that an ``InteractionProcessor`` focuses, activates and drags. It draws nothing.

    Each callback is called as ``callback(entity, event)``. With an ``Owner``, only that slot
    reaches it.

    For example::

        def start_game(entity, event):
            print("start")

        esper.create_entity(Interactable(pygame.Rect(220, 100, 200, 40), on_activate=start_game))

    Args:
        area: Left, top, width and height, in the cursor's coordinates. It is kept by reference,
            so moving a ``Rect`` moves it.
        on_activate: Called for a confirm press, or for a click.
        on_adjust: Called for a step left or right, which then keeps the focus.
        on_drag: Called in each tick in which a drag moves.
        on_drop: Called once at the end of a drag.
        layer: Where areas overlap, the highest layer wins, and then the newest entity.
        is_focusable: Whether it can have the focus. Otherwise only a pointer reaches it.
        is_enabled: Whether anything reaches it.
        map_cursor: A function from the cursor to the area's coordinates, for a camera.
    """

    area: Any = field(on_setattr=_follow_area)
    on_activate: InteractionCallback | None = field(default=None, validator=_validate_function)
    on_adjust: InteractionCallback | None = field(
        default=None, validator=_validate_function, kw_only=True
    )
    on_drag: InteractionCallback | None = field(
        default=None, validator=_validate_function, kw_only=True
    )
    on_drop: InteractionCallback | None = field(
        default=None, validator=_validate_function, kw_only=True
    )
    layer: float = field(default=0, validator=_validate_layer, kw_only=True)
    is_focusable: bool = field(default=True, kw_only=True)
    is_enabled: bool = field(default=True, kw_only=True)
    map_cursor: Callable[[Vec2], Iterable[float]] | None = field(
        default=None, validator=_validate_function, kw_only=True
    )
    #: The hit test of a ``Rect``, which is several times as fast as unpacking one.
    _collide_point: Callable[[Any], bool] | None = field(init=False, default=None, repr=False)

    def __attrs_post_init__(self) -> None:
        _follow_area(self, None, self.area)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(Interactable) if each.init}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Interactable.__init__(self, **state)  # so that a copy tests its own area
