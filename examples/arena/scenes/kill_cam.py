"""The last kill again, played by ghosts."""

import esper
from pygame import Surface

from ecs_input import ANY
from examples.arena.actions import MenuAct
from examples.arena.game.highlights import LEAD_IN, Clip, create_ghosts
from examples.arena.game.match import Simulation
from examples.arena.scenes.app import App, Scene
from examples.arena.scenes.field import draw_field
from examples.arena.scenes.paint import AMBER, draw_hints, draw_text
from examples.arena.scenes.texts import translate_text


class KillCam(Scene):
    def __init__(self, app: App, clip: Clip) -> None:
        super().__init__(app)
        self._clip = clip
        self._tick_count = 0

    def enter(self) -> None:
        create_ghosts(self._clip)
        esper.add_processor(Simulation(after=LEAD_IN), priority=10)

    def process(self) -> None:
        self._tick_count += 1
        is_skipped = self.app.state.player(ANY).just_pressed(MenuAct.BACK)
        if is_skipped or self._tick_count == len(self._clip.frames):
            self.app.pop()

    def draw(self, screen: Surface) -> None:
        draw_field(screen)
        draw_text(screen, translate_text("Instant replay"), 640, 42, 52, AMBER)
        draw_hints(screen, self.app.glyphs, 0, 640, 693, [(MenuAct.BACK, "Skip")])
