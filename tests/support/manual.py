"""Runs the manual's examples, so that a test can supply their input and check their results."""

import re
import sys
from types import ModuleType
from unittest import mock

import esper
import pygame

import ecs_input
from ecs_input import Bindings, Devices, InputState, PlatformProcessor, resource
from tests.support.helpers import ROOT

DOCS = ROOT / "docs"


def list_code_blocks(text, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def read_page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


class QuitAfterTicks(esper.Processor):
    """Closes the window in its fifth tick, however slow the machine is."""

    tick_count = 0

    def process(self):
        self.tick_count += 1
        if self.tick_count == 5:
            pygame.event.post(pygame.Event(pygame.QUIT))


class Page(ModuleType):
    """A page's examples, which go on from the first of loop.md. Their names are its attributes."""

    def __init__(self, name):
        super().__init__("manual")
        self._text = read_page(name)
        vars(self).update({name: getattr(ecs_input, name) for name in ecs_input.__all__})
        self._run_block(list_code_blocks(read_page("loop"))[0])

    def run_all(self):
        return self.run_blocks(list_code_blocks(self._text))

    def run_section(self, heading, index=None):
        """Run the examples under the heading that starts with ``heading``, or only ``index``."""
        _, section = re.split(rf"^#+ {re.escape(heading)}.*", self._text, maxsplit=1, flags=re.M)
        blocks = list_code_blocks(re.split(r"^##+ ", section, flags=re.M)[0])
        assert blocks, f"{heading!r} has no example"
        return self.run_blocks(blocks if index is None else [blocks[index]])

    def run_blocks(self, blocks):
        for block in blocks:
            self._run_block(block)
        return self

    def _run_block(self, block):
        """A block that calls ``install`` starts another game, so the last one is closed first."""
        is_new_game = "ecs_input.install(" in block
        if is_new_game and (platform := esper.get_processor(PlatformProcessor)):
            platform.close()
        if re.search(r"^ *while .*(QUIT|running)", block, re.MULTILINE):
            esper.add_processor(QuitAfterTicks())
        exec(compile(block, "manual", "exec"), vars(self))
        if is_new_game:
            self.state, self.devices, self.bindings = map(resource, (InputState, Devices, Bindings))
            self.platform.tick_rate = 60


def load_tutorial_step(number, module_name="game"):
    """Return the whole program of a step as a module, without calling its ``main``."""
    (path,) = DOCS.glob(f"tutorial/{number}-*.md")
    module = ModuleType(module_name)
    with mock.patch.dict(sys.modules, {module_name: module}):
        source = list_code_blocks(path.read_text(encoding="utf-8"))[-1]
        exec(compile(source, path.name, "exec"), vars(module))
    return module


def play_tutorial_step(number, script):
    """Run a step's ``main``, and close its window once ``script(game)`` has ended.

    ``script`` is a generator function that yields the number of frames to run before it resumes.
    """
    game = load_tutorial_step(number)

    def iterate_frames():
        for frame_count in script(game):
            yield from range(frame_count)
        pygame.event.post(pygame.Event(pygame.QUIT))

    frames = iterate_frames()
    with mock.patch("pygame.Clock") as clock:
        clock().tick = lambda rate: next(frames, None)
        game.main()
    assert next(frames, None) is None, "the game quit before the end of the script"
