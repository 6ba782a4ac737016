"""The library's own controls menu, as a scene."""

import esper
from pygame import Surface

from ecs_input.ui import ControlsMenu, MenuView
from examples.arena.actions import Act, MenuAct
from examples.arena.scenes.app import App, Scene
from examples.arena.scenes.texts import Translation


class Controls(Scene):
    def __init__(self, app: App, slot: int) -> None:
        super().__init__(app)
        titles = [(Act.CHARGE, "Charge shot"), (MenuAct.OK, "Choose")]
        self.menu = ControlsMenu(
            app.players[slot],
            slot,
            titles=titles,
            hold_modes=[Act.FIRE, Act.CHARGE, Act.DASH],
            invertible=[Act.AIM],
        )
        self._view = MenuView(app.glyphs)
        self._language = self.menu.profile.options["language"]

    def enter(self) -> None:
        esper.add_processor(self.menu)
        self.menu.open()

    def leave(self) -> None:
        self.menu.close()

    def process(self) -> None:
        if (language := self.menu.profile.options["language"]) != self._language:
            Translation.language = self._language = language
        if not self.menu.is_open:
            self.app.pop()

    def draw(self, screen: Surface) -> None:
        self._view.draw(screen, self.menu)
