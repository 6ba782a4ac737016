"""A column of buttons, in the current world."""

from collections.abc import Callable
from dataclasses import dataclass

import esper
import pygame
from pygame import Rect, Surface

from ecs_input import Interactable, InteractionEvent, InteractionProcessor
from examples.arena.actions import MenuAct
from examples.arena.scenes.app import App
from examples.arena.scenes.paint import GREY, PANEL, SLOT_COLORS, WHITE, draw_hints, draw_text
from examples.arena.scenes.texts import translate_text


@dataclass
class Button:
    label: str
    on_choose: Callable[[], None]


def create_buttons(items: dict[str, Callable[[], None]]) -> InteractionProcessor:
    def choose_button(entity: int, event: InteractionEvent) -> None:
        esper.component_for_entity(entity, Button).on_choose()

    for row, (label, on_choose) in enumerate(items.items()):
        box = Rect(470, 330 + row * 64, 340, 54)
        esper.create_entity(Button(label, on_choose), Interactable(box, choose_button))
    esper.add_processor(ui := InteractionProcessor(MenuAct.NAVIGATE, MenuAct.OK, MenuAct.CLICK))
    return ui


def draw_buttons(screen: Surface, app: App, ui: InteractionProcessor, slot: int = 0) -> None:
    for entity, (button, interactable) in esper.get_components(Button, Interactable):
        box, is_focused = interactable.area, entity == ui.get_focused_entity()
        pygame.draw.rect(screen, PANEL, box, border_radius=10)
        if is_focused:
            pygame.draw.rect(screen, SLOT_COLORS[0], box, 2, border_radius=10)
        color = WHITE if is_focused else GREY
        draw_text(screen, translate_text(button.label), box.centerx, box.centery + 2, 34, color)
    draw_hints(screen, app.glyphs, slot, 640, 692, [(MenuAct.OK, "Choose")])
