"""Players join, and pick their names."""

import esper
import pygame
from pygame import Surface

from ecs_input import Lobby, OnScreenButton, Owner, PadButton, TextCapture
from examples.arena.actions import PLAYERS, MenuAct
from examples.arena.game.level import HEIGHT, WIDTH
from examples.arena.scenes.app import Scene
from examples.arena.scenes.paint import (
    AMBER,
    BACKGROUND,
    GREY,
    PANEL,
    SLOT_COLORS,
    WHITE,
    blend_color,
    draw_hints,
    draw_text,
)
from examples.arena.scenes.play import Play
from examples.arena.scenes.texts import translate_text
from examples.arena.scenes.title import Title


class LobbyScene(Scene):
    def enter(self) -> None:
        self.lobby = Lobby(on_join=self._handle_join, on_back=self._go_back)
        self._typing: tuple[int, TextCapture] | None = None
        esper.add_processor(self.lobby)
        self.app.touch_slot = None
        self._card_entities: dict[int, int] = {}

    def leave(self) -> None:
        if self._typing:
            self._typing[1].close()

    def process(self) -> None:
        app = self.app
        if self._typing and self._typing[1].done:
            slot, typed = self._typing
            self._typing = None
            if typed.text.strip() and not typed.cancelled:
                app.apply_profile(slot, typed.text.strip())
        for slot in self.lobby.joined:
            player = app.state.player(slot)
            if step := round(player.axis(MenuAct.STEP)):
                self._cycle_profile(slot, step)
            if player.just_pressed(MenuAct.NEW_NAME):
                self._typing = slot, app.bindings.capture_text(max_length=16)
            if player.just_pressed(MenuAct.OK) and not self._typing:
                app.replace_scenes(Play(app, self.lobby.joined))
        self._update_card_buttons()

    def _go_back(self) -> None:
        if self.lobby.joined in ([], [self.app.touch_slot]):
            self.app.replace_scenes(Title(self.app))

    def draw(self, screen: Surface) -> None:
        app = self.app
        screen.fill(BACKGROUND)
        draw_text(screen, translate_text("Who is playing?"), 640, 90, 64)
        for slot in range(PLAYERS):
            self._draw_card(screen, slot)
        footer = app.notice or translate_text("Each name keeps its own controls.")
        draw_text(screen, footer, 640, 630, 24, AMBER if app.notice else GREY)

    def _draw_card(self, screen: Surface, slot: int) -> None:
        app = self.app
        card = _get_card_rect(slot)
        x = card.centerx
        color = SLOT_COLORS[slot]
        has_joined = slot in self.lobby.joined
        pygame.draw.rect(screen, PANEL, card, border_radius=16)
        pygame.draw.aacircle(screen, blend_color(color, 1 if has_joined else 0.3), (x, 280), 52, 10)
        if not has_joined:
            draw_text(screen, "Bot", x, 380, 38, GREY)
            draw_text(screen, translate_text("Press Enter, A or Cross"), x, 470, 24, GREY)
            draw_text(screen, translate_text("or tap here to join"), x, 496, 24, GREY)
            return
        pygame.draw.rect(screen, color, card, 3, border_radius=16)
        pygame.draw.aacircle(screen, color, (x, 280), 22)
        typing = self._typing[1] if self._typing and self._typing[0] == slot else None
        name = f"‹ {app.players[slot].name[:16]} ›"
        if typing:
            text, caret = typing.text, typing.caret
            name = f"{text[:caret]}{typing.composition}|{text[caret:]}"
        draw_text(screen, name, x, 380, 32, AMBER if typing else WHITE)
        if slot == app.touch_slot:
            draw_text(screen, translate_text("Tap again to start"), x, 470, 24, GREY)
        elif not typing:
            hints = [(MenuAct.OK, "Start"), (MenuAct.BACK, "Leave")]
            draw_hints(screen, app.glyphs, slot, x, 470, hints)
        if not typing and slot in app.devices.keyboard_slots:
            draw_hints(screen, app.glyphs, slot, x, 516, [(MenuAct.NEW_NAME, "New name")])

    def _update_card_buttons(self) -> None:
        """A tap on a free card joins there, and a second one starts."""
        for slot in range(PLAYERS):
            is_free = self.app.touch_slot is None and slot not in self.lobby.joined
            if not (is_free or slot == self.app.touch_slot):
                if slot in self._card_entities:
                    esper.delete_entity(self._card_entities.pop(slot))
            elif slot not in self._card_entities:
                card = _get_card_rect(slot)
                area = (card.x / WIDTH, card.y / HEIGHT, card.width / WIDTH, card.height / HEIGHT)
                button = OnScreenButton(PadButton.FACE_SOUTH, area)
                self._card_entities[slot] = esper.create_entity(button, Owner(slot))

    def _handle_join(self, slot: int) -> None:
        devices = self.app.devices
        if slot not in (*devices.keyboard_slots, *(pad.slot for pad in devices.gamepads())):
            if self.app.touch_slot is not None:  # the screen has controls for one player
                self.lobby.leave(slot)
                return
            self.app.touch_slot = slot
        self.app.apply_profile(slot, f"Player {slot + 1}")

    def _cycle_profile(self, slot: int, step: int) -> None:
        current_name = self.app.players[slot].name
        names = self._list_free_names(slot) or [current_name]
        index = names.index(current_name) if current_name in names else 0
        self.app.apply_profile(slot, names[(index + step) % len(names)])

    def _list_free_names(self, slot: int) -> list[str]:
        taken = {self.app.players[other].name for other in self.lobby.joined if other != slot}
        return [name for name in self.app.profiles.names() if name not in taken]


def _get_card_rect(slot: int) -> pygame.Rect:
    return pygame.Rect(52 + slot * 300, 170, 276, 400)
