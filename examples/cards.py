"""Two players drag cards onto piles: one with the mouse or a finger, one with a pad's cursor."""

from dataclasses import dataclass, field
from enum import Enum, auto

import esper
import pygame
from pygame import Rect

import ecs_input
from ecs_input import (
    ActionMap,
    Devices,
    InputState,
    Interactable,
    InteractionEvent,
    InteractionProcessor,
    MouseButton,
    Owner,
    PadButton,
    PadStick,
    PlatformProcessor,
    VirtualCursor,
    resource,
)
from examples.loop import ACCENT, BACKGROUND, BRIGHT, DIM, draw_text, run_loop

COLORS = (ACCENT, (255, 170, 80))
PILE_LAYER, HAND_LAYER, DRAG_LAYER = range(3)


class Act(Enum):
    POINT = auto()
    GRAB = auto()
    # Nothing has the focus in this game, so these two have no rows.
    NAVIGATE = auto()
    CONFIRM = auto()


@dataclass
class Card:
    value: int
    slot: int
    rest_position: tuple[int, int]


@dataclass
class Pile:
    cards: list[Card] = field(default_factory=list[Card])

    def accepts_card(self, card: Card) -> bool:
        return not self.cards or card.value > self.cards[-1].value


def drag_card(entity: int, event: InteractionEvent) -> None:
    interactable = esper.component_for_entity(entity, Interactable)
    interactable.area.topleft = (
        event.offset + esper.component_for_entity(entity, Card).rest_position
    )
    interactable.layer = DRAG_LAYER


def drop_card(entity: int, event: InteractionEvent) -> None:
    card = esper.component_for_entity(entity, Card)
    pile = esper.try_component(event.drop_entity, Pile) if event.drop_entity else None
    if pile and pile.accepts_card(card):
        pile.cards.append(card)
        esper.delete_entity(entity, immediate=True)
    else:
        interactable = esper.component_for_entity(entity, Interactable)
        interactable.area.topleft, interactable.layer = card.rest_position, HAND_LAYER


def set_up_game() -> PlatformProcessor:
    actions = ActionMap(
        {Act.POINT: [PadStick.LEFT], Act.GRAB: [MouseButton.LEFT, PadButton.FACE_SOUTH]}
    )
    platform = ecs_input.install(actions, players=2, tick_rate=60)
    resource(Devices).distribute_gamepads(1)
    esper.create_entity(VirtualCursor(Act.POINT, start=(320, 50)), Owner(1))
    esper.add_processor(InteractionProcessor(Act.NAVIGATE, Act.CONFIRM, Act.GRAB))
    for index in range(3):
        box = Rect(200 + 90 * index, 138, 60, 84)
        esper.create_entity(Pile(), Interactable(box, layer=PILE_LAYER, is_focusable=False))
    for slot, top in enumerate((262, 14)):
        for value in range(1, 6):
            box = Rect(140 + 50 * value, top, 60, 84)
            esper.create_entity(
                Card(value, slot, box.topleft),
                Interactable(
                    box, on_drag=drag_card, on_drop=drop_card, layer=HAND_LAYER, is_focusable=False
                ),
                Owner(slot),
            )
    return platform


def draw(screen: pygame.Surface) -> None:
    ui = esper.get_processor(InteractionProcessor)
    assert isinstance(ui, InteractionProcessor)
    draw_text(screen, "Play a higher card", (20, 172), DIM)
    for _, (pile, interactable) in esper.get_components(Pile, Interactable):
        pygame.draw.rect(screen, DIM, interactable.area, 2, border_radius=8)
        for card in pile.cards[-1:]:
            draw_card(screen, card, interactable.area, is_hovered=False)
    cards = esper.get_components(Card, Interactable)
    for entity, (card, interactable) in sorted(cards, key=lambda item: (item[1][1].layer, item[0])):
        draw_card(screen, card, interactable.area, entity == ui.get_hovered_entity(card.slot))
    cursor = resource(InputState).player(1).cursor
    pygame.draw.circle(screen, BACKGROUND, cursor, 8)
    pygame.draw.circle(screen, COLORS[1], cursor, 6)


def draw_card(screen: pygame.Surface, card: Card, box: Rect, is_hovered: bool) -> None:
    pygame.draw.rect(screen, BRIGHT if is_hovered else COLORS[card.slot], box, border_radius=8)
    pygame.draw.rect(screen, BACKGROUND, box, 2, border_radius=8)
    draw_text(screen, str(card.value), (box.left + 10, box.top + 8), BACKGROUND)


if __name__ == "__main__":
    run_loop(set_up_game(), "Cards", draw)
