"""Every Python example in the manual runs, a page at a time."""

import re
from types import SimpleNamespace

import pygame
import pytest

import ecs_input
from docs import write_reference
from ecs_input.testing import Rig
from tests.support.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def list_code_blocks(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:the game's state differs")
@pytest.mark.parametrize("page", list(filter(list_code_blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, window, rig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pygame.time.set_timer(pygame.QUIT, 100)
    names, examples = {"__name__": "manual"}, list_code_blocks(page)
    if page.name != "README.md":
        names |= {name: getattr(ecs_input, name) for name in ecs_input.__all__}
        examples = dict.fromkeys([list_code_blocks(ROOT / "docs/loop.md")[0], *examples])
    for example in examples:
        exec(compile(example, page.name, "exec"), names)
    assert isinstance(names["platform"], ecs_input.PlatformProcessor)
    for test in [value for name, value in names.items() if name.startswith("test_")]:
        names["platform"].close()
        with Rig() as own:
            test(own)


def test_sample_profile_loads(tmp_path):
    from tests.support.helpers import Act, create_default_map

    (path := tmp_path / "p.toml").write_text(list_code_blocks(ROOT / "docs/profiles.md", "toml")[0])
    assert ecs_input.UserProfile.load(path, create_default_map()).actions.sources(Act.FIRE) == []


def test_reference_is_current_and_has_every_public_name():
    text = write_reference.PATH.read_text(encoding="utf-8")
    # Python's versions differ in how they print annotations, so only the names are compared.
    actual, expected = (
        re.findall(r"\w+(?=[:(`])", each) for each in (text, write_reference.format_reference())
    )
    assert actual == expected, "run python -m docs.write_reference"
    names = set(re.findall(r"^- `(?:\w+\.)?(\w+)", text, re.MULTILINE))
    assert names == {name for package in write_reference.PACKAGES for name in package.__all__}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_have_targets(page):
    links = re.findall(r"\]\(([\w/-]+\.(?:md|png))#?([\w-]*)\)", page.read_text("utf-8"))
    for path, anchor in links:
        target = page.parent / path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def run_recipe(title):
    """Return the names of the loop page's first example, followed by one recipe."""
    text = (ROOT / "docs/recipes.md").read_text(encoding="utf-8").partition(f"## {title}")[2]
    names = {name: getattr(ecs_input, name) for name in ecs_input.__all__}
    exec(list_code_blocks(ROOT / "docs/loop.md")[0], names)
    exec(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[0], names)
    return SimpleNamespace(**names)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pad_presses_a_pygame_gui_button(window, rig):
    pad, recipe = rig.plug(), run_recipe("Use a pad in a pygame_gui")
    for button in (ecs_input.PadButton.DPAD_DOWN, ecs_input.PadButton.FACE_SOUTH):
        pad.tap(button)
        rig.tick()
    recipe.show_focus()
    (event,) = pygame.event.get(recipe.pygame_gui.UI_BUTTON_PRESSED)
    assert (event.ui_element.text, event.ui_element.is_selected) == ("Quit", True)


def test_rhythm_recipe_judges_a_press_between_frames(window, rig, monkeypatch):
    def advance_time(seconds):
        now[0] += seconds
        if round(now[0], 6) == 0.507:
            rig.tap(ecs_input.Key.F)

    now = [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monkeypatch.setattr("time.sleep", advance_time)
    recipe = run_recipe("Judge a rhythm game")
    recipe.wait_for_frame(0.52)
    assert recipe.errors == [pytest.approx(0.007)]
