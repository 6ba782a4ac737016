"""What the scenes share, and the stack that they are on."""

from pathlib import Path

import esper
from pygame import Surface

from ecs_input import (
    Bindings,
    Devices,
    InputState,
    ProfileError,
    Profiles,
    UserProfile,
    add_processors,
    resource,
)
from ecs_input.ui import Glyphs
from examples.arena.actions import CONTROLS, MENUS, PLAYERS, install
from examples.arena.scenes.pad_effects import create_lights
from examples.arena.scenes.paint import THEME
from examples.arena.scenes.texts import Translation, translate_text
from examples.arena.settings import OPTIONS


class Scene(esper.Processor):
    """A screen, which runs as a processor in its own world. A scene below another is paused."""

    #: Whether the menu controls, which hide the game's, are on while this scene is on top.
    is_menu = True

    def __init__(self, app: App) -> None:
        self.app = app
        self.world = f"{type(self).__name__}-{id(self)}"

    def enter(self) -> None:
        """Fill the scene's new world."""

    def leave(self) -> None:
        """The scene's world is about to be deleted."""

    def process(self) -> None:
        pass

    def draw(self, screen: Surface) -> None:
        raise NotImplementedError


class App:
    def __init__(self, screen: Surface, directory: Path | None, record: Path | None) -> None:
        self.screen = screen
        self.record = record
        self.platform = install(headless=False, translate=translate_text)
        self.state, self.devices = resource(InputState), resource(Devices)
        self.bindings = resource(Bindings)
        self.glyphs = Glyphs(theme=THEME)
        self.profiles = (
            Profiles(directory, CONTROLS, contexts=[MENUS], options=OPTIONS)
            if directory
            else Profiles.for_game("ecs_input arena", CONTROLS, contexts=[MENUS], options=OPTIONS)
        )
        #: Each slot's profile, and a line to show if one could not be loaded or saved.
        self.players: dict[int, UserProfile] = {}
        self.notice = ""
        #: The slot of the player who has joined by touch.
        self.touch_slot: int | None = None
        #: The stack as it is, and as it will be once this tick is over.
        self.scenes: list[Scene] = []
        self._next_scenes: list[Scene] = []
        self._base_world = esper.current_world

    def apply_profile(self, slot: int, name: str) -> None:
        """Give a slot the controls saved under a name."""
        try:
            profile = self.profiles.load_or_create(name)
        except (ProfileError, OSError) as error:
            profile = UserProfile(CONTROLS, name, contexts=[MENUS], options=OPTIONS)
            self.notice = translate_text("Controls cannot be saved: {error}").format(error=error)
        self.players[slot] = profile
        self.bindings.apply(profile, slot)
        if slot == 0:
            Translation.language = profile.options["language"]

    @property
    def is_changing(self) -> bool:
        return self._next_scenes != self.scenes

    def push(self, scene: Scene) -> None:
        self._next_scenes = [*self._next_scenes, scene]

    def pop(self) -> None:
        self._next_scenes = self._next_scenes[:-1]

    def replace_scenes(self, scene: Scene) -> None:
        self._next_scenes = [scene]

    def quit(self) -> None:
        self._next_scenes = []

    def start(self, scene: Scene) -> None:
        self.replace_scenes(scene)
        self._change_scenes()

    def tick(self) -> None:
        if not self.is_changing:
            esper.process()
        if self.is_changing:
            self._change_scenes()

    def _change_scenes(self) -> None:
        removed_scenes = [scene for scene in self.scenes if scene not in self._next_scenes]
        for scene in reversed(removed_scenes):
            esper.switch_world(scene.world)
            scene.leave()
            esper.switch_world(self._base_world)
            esper.delete_world(scene.world)
        previous_scenes = self.scenes
        self.scenes = self._next_scenes
        if not self.scenes:
            return
        top = self.scenes[-1]
        if top.is_menu:
            self.bindings.push(MENUS)
        else:
            self.bindings.remove(MENUS)
        esper.switch_world(top.world)
        if top not in previous_scenes:
            add_processors(self.platform)
            esper.add_processor(top, priority=-10)
            create_lights(PLAYERS)
            top.enter()
