"""The title screen, over a match between bots."""

import pygame
from pygame import Surface

from examples.arena.game.match import start_match
from examples.arena.scenes.app import Scene
from examples.arena.scenes.buttons import create_buttons, draw_buttons
from examples.arena.scenes.controls import Controls
from examples.arena.scenes.field import draw_field
from examples.arena.scenes.paint import AMBER, BACKGROUND, GREY, SLOT_COLORS, draw_text
from examples.arena.scenes.texts import translate_text


class Title(Scene):
    def enter(self) -> None:
        from examples.arena.scenes.lobby import LobbyScene  # avoids an import cycle

        app = self.app
        # Until the lobby, every device controls the menus as player one.
        app.devices.new_pad_slot = 0
        app.devices.assign_keyboard(0)
        for pad in app.devices.gamepads():
            app.devices.assign_gamepad(pad.id, 0)
        app.apply_profile(0, app.players[0].name if 0 in app.players else "Player 1")
        start_match(slots=())
        items = {
            "Play": lambda: app.replace_scenes(LobbyScene(app)),
            "Controls": lambda: app.push(Controls(app, 0)),
            "Quit": app.quit,
        }
        self.ui = create_buttons(items)

    def draw(self, screen: Surface) -> None:
        draw_field(screen)
        pygame.draw.rect(screen, BACKGROUND, (430, 130, 420, 414), border_radius=18)
        for index, letter in enumerate("ARENA"):
            draw_text(screen, letter, 504 + index * 68, 216, 132, SLOT_COLORS[index % 4])
        subtitle = translate_text("Up to four players. First to ten kills.")
        draw_text(screen, subtitle, 640, 286, 26, GREY)
        draw_text(screen, self.app.notice, 640, 44, 22, AMBER)
        draw_buttons(screen, self.app, self.ui)
