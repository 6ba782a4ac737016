"""Every example runs, in the order of its page, and shows no test scaffolding."""

import inspect
import re
import textwrap

import esper
import pygame
import pytest

from docs.write_reference import PACKAGES
from ecs_input import PlatformProcessor, UserProfile
from ecs_input.testing import Rig
from ecs_input.ui import Glyphs
from tests.support.helpers import ROOT, Act, create_default_map
from tests.support.manual import DOCS, Page, QuitAfterTicks, list_code_blocks, read_page

PAGES = [path.stem for path in sorted(DOCS.glob("*.md")) if list_code_blocks(read_page(path.stem))]


@pytest.mark.filterwarnings("error::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("name", PAGES)
def test_examples_run(name, window, rig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Page(name).run_all()
    assert isinstance(page.platform, PlatformProcessor)
    for test in [value for key, value in vars(page).items() if key.startswith("test_")]:
        page.platform.close()
        with Rig() as own_rig:
            test(own_rig)


@pytest.mark.parametrize("name", PAGES)
def test_examples_are_game_code(name):
    for block in list_code_blocks(read_page(name)):
        assert "def test_" in block or not re.search(r"assert|\.key\(Key|platform\.close", block)


def test_readme_game_runs(window, rig, capsys):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE, scancode=44, mod=0))
    esper.add_processor(QuitAfterTicks())
    exec(list_code_blocks((ROOT / "README.md").read_text(encoding="utf-8"))[0], {})
    assert capsys.readouterr().out == "hop\n"


def test_sample_profile_loads(tmp_path):
    (path := tmp_path / "p.toml").write_text(list_code_blocks(read_page("profiles"), "toml")[0])
    assert UserProfile.load(path, create_default_map()).actions.sources(Act.FIRE) == []


def list_docstring_examples():
    values = [getattr(package, name) for package in PACKAGES for name in package.__all__]
    pattern = r"^For example::\n((?:\n| {4}.*)+)"
    return {
        value.__name__: textwrap.dedent(match[1])
        for value in values
        if (match := re.search(pattern, inspect.getdoc(value) or "", re.MULTILINE))
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", list_docstring_examples())
def test_docstring_example_runs(name, window, rig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, examples = Page("loop"), list_docstring_examples()
    page.Glyphs, page.Rig = Glyphs, Rig
    page.run_blocks([examples["Recorder"]] * (name == "Replay") + [examples[name]])
    assert name in examples[name]
    assert rig.tick().tick > 0
