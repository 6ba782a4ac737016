"""A title, options, a dialog, an inventory and a name, each by keys, pad, mouse or touch alone."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from string import ascii_uppercase

import esper
import pygame
from pygame import Rect

import ecs_input
from ecs_input import (
    ActionListener,
    Bindings,
    Interactable,
    InteractionEvent,
    InteractionProcessor,
    PlatformProcessor,
    TextCapture,
    presets,
    resource,
)
from examples.loop import ACCENT, BACKGROUND, BRIGHT, DIM, draw_text, run_loop

ITEMS = ["Sword", "Bow", "Shield", "Potion", "Key", "Map", "Rope", "Torch", "Bread", "Gem"]
DIALOG_LAYER = 1


class Menu(Enum):
    NAVIGATE = auto()
    CONFIRM = auto()
    BACK = auto()
    CLICK = auto()


@dataclass
class Button:
    label: str


class Menus(esper.Processor):
    """Each screen is a set of entities, which replaces the last."""

    def __init__(self, ui: InteractionProcessor) -> None:
        self.ui = ui
        self.volume, self.item, self.name = 5, ITEMS[0], "ADA"
        self.field: TextCapture | None = None
        #: The button that a dialog has been opened from.
        self.dialog_opener: int | None = None
        self.show_title()

    def show_title(self) -> None:
        self.start_screen("Menus")
        screens = {
            "Options": self.show_options,
            "Inventory": self.show_inventory,
            "Name": self.show_name,
            "Quit": self.open_dialog,
        }
        for row, (label, show_screen) in enumerate(screens.items()):
            add_button(label, Rect(220, 100 + 52 * row, 200, 44), show_screen)

    def show_options(self) -> None:
        def step_volume(entity: int, event: InteractionEvent) -> None:
            self.volume = max(0, min(10, self.volume + event.step))

        def slide_volume(entity: int, event: InteractionEvent) -> None:
            self.volume = max(0, min(10, round(10 * (event.cursor.x - track.left) / track.width)))

        self.start_screen("Options")
        track = Rect(170, 120, 300, 44)
        esper.create_entity(
            Button("Volume"), Interactable(track, on_adjust=step_volume, on_drag=slide_volume)
        )
        add_button("Back", Rect(220, 280, 200, 44), self.show_title)

    def show_inventory(self) -> None:
        self.start_screen("Inventory")
        for index, item in enumerate(ITEMS):
            box = Rect(112 + 106 * (index % 4), 90 + 58 * (index // 4), 98, 50)
            add_button(item, box, partial(setattr, self, "item", item))
        add_button("Back", Rect(220, 280, 200, 44), self.show_title)

    def show_name(self) -> None:
        self.start_screen("Name")
        self.field = field = resource(Bindings).capture_text(max_length=8, accepts=str.isalpha)
        for index, letter in enumerate(ascii_uppercase):
            box = Rect(98 + 50 * (index % 9), 110 + 50 * (index // 9), 44, 44)
            add_button(letter, box, partial(field.insert_text, letter))
        add_button("Delete", Rect(170, 280, 140, 44), field.delete_backward)
        add_button("Done", Rect(330, 280, 140, 44), field.submit)

    def open_dialog(self) -> None:
        self.dialog_opener, self.ui.minimum_layer = self.ui.get_focused_entity(), DIALOG_LAYER
        no = add_button("No", Rect(210, 190, 100, 44), self.close_dialog, DIALOG_LAYER)
        add_button(
            "Yes",
            Rect(330, 190, 100, 44),
            lambda: pygame.event.post(pygame.Event(pygame.QUIT)),
            DIALOG_LAYER,
        )
        self.ui.set_focused_entity(no)

    def close_dialog(self) -> None:
        delete_buttons(DIALOG_LAYER)
        self.ui.set_focused_entity(self.dialog_opener)
        self.dialog_opener, self.ui.minimum_layer = None, 0

    def go_back(self) -> None:
        if self.dialog_opener:
            self.close_dialog()
        elif self.heading != "Menus":
            self.show_title()

    def start_screen(self, heading: str) -> None:
        if self.field:
            self.field.close()
        self.heading, self.field = heading, None
        delete_buttons(0)
        self.ui.set_focused_entity(None)

    def process(self) -> None:
        if self.field and self.field.done:
            if self.field.text and not self.field.cancelled:
                self.name = self.field.text.upper()
            self.show_title()


def add_button(label: str, box: Rect, on_choose: Callable[[], object], layer: int = 0) -> int:
    return esper.create_entity(
        Button(label), Interactable(box, lambda entity, event: on_choose(), layer=layer)
    )


def delete_buttons(layer: int) -> None:
    for entity, interactable in esper.get_component(Interactable):
        if interactable.layer == layer:
            esper.delete_entity(entity, immediate=True)


def set_up_game() -> PlatformProcessor:
    actions = presets.create_menu_map(Menu.NAVIGATE, Menu.CONFIRM, Menu.BACK, click=Menu.CLICK)
    platform = ecs_input.install(actions, tick_rate=60)
    esper.add_processor(ui := InteractionProcessor(Menu.NAVIGATE, Menu.CONFIRM, Menu.CLICK))
    esper.add_processor(menus := Menus(ui), priority=-1)
    esper.create_entity(ActionListener[Menu.BACK](lambda entity, event: menus.go_back()))
    return platform


def draw(screen: pygame.Surface) -> None:
    menus = esper.get_processor(Menus)
    assert isinstance(menus, Menus)
    draw_text(screen, menus.heading, (20, 16), ACCENT)
    draw_text(
        screen, f"{menus.name} has the {menus.item}, at volume {menus.volume}", (20, 334), DIM
    )
    if menus.field:
        draw_label(screen, f"{menus.field.text.upper()}_", Rect(220, 56, 200, 44))
    draw_buttons(screen, menus, 0)
    if menus.dialog_opener:
        pygame.draw.rect(screen, BACKGROUND, (190, 120, 260, 134), border_radius=10)
        pygame.draw.rect(screen, BRIGHT, (190, 120, 260, 134), 1, border_radius=10)
        draw_label(screen, "Really quit?", Rect(190, 130, 260, 50))
        draw_buttons(screen, menus, DIALOG_LAYER)


def draw_buttons(screen: pygame.Surface, menus: Menus, layer: int) -> None:
    for entity, (button, interactable) in esper.get_components(Button, Interactable):
        if interactable.layer == layer:
            box = interactable.area
            pygame.draw.rect(
                screen,
                DIM if entity == menus.ui.get_pressed_entity() else (32, 36, 52),
                box,
                border_radius=8,
            )
            if interactable.on_adjust:
                pygame.draw.rect(
                    screen, DIM, box.move_to(width=box.width * menus.volume / 10), border_radius=8
                )
            if entity == menus.ui.get_focused_entity():
                pygame.draw.rect(screen, ACCENT, box, 2, border_radius=8)
            draw_label(screen, button.label, box)


def draw_label(screen: pygame.Surface, text: str, box: Rect) -> None:
    image = pygame.Font(None, 26).render(text, True, BRIGHT)
    screen.blit(image, image.get_rect(center=box.center))


if __name__ == "__main__":
    run_loop(set_up_game(), "Menus", draw)
