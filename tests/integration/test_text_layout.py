"""Text in any font and script."""

import shutil
from itertools import product

import pygame
import pytest

from ecs_input import ActionMap, ControllerType, PadButton, PadStick, Prompt
from ecs_input.ui import Glyphs, PromptPart, Theme
from ecs_input.ui.painter import compute_metrics
from ecs_input.ui.text import TextStyle, render_text
from ecs_input.ui.text_direction import list_levels, order_runs
from tests.support.helpers import Act, Path

SIZES = [
    *((320, 180), (480, 270), (640, 360), (800, 600)),
    *((960, 540), (1280, 720), (720, 1280), (1920, 1080)),
]
WHITE = (255, 255, 255)


@pytest.fixture
def font_path(window):
    return pygame.font.match_font("dejavusans") or pytest.skip("needs DejaVu Sans")


def get_pixels(image):
    return pygame.image.tobytes(image.subsurface(image.get_bounding_rect()), "RGBA")


def test_no_font_collapses_the_menu(font_path, tmp_path):
    # Under Wine, a system font's path cannot be made absolute.
    paths = [shutil.copy(path, tmp_path) for path in Path(font_path).parent.glob("DejaVu*.ttf")]
    for path, size in product(paths, SIZES):
        width, default_width = (
            compute_metrics(theme, size).content[2] for theme in (Theme(font=str(path)), Theme())
        )
        assert width > 0.75 * default_width, (path, size)


def test_portrait_rows_suit_a_finger(window):
    assert compute_metrics(Theme(), (720, 1280)).row_height >= 56


def test_each_character_has_its_own_fallback(font_path):
    style = TextStyle(40)
    letter, line = (render_text(text, style, WHITE) for text in ("A", "Aボタン"))
    assert get_pixels(line.subsurface(0, 0, letter.width, line.height)) == get_pixels(letter)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("אב 100%", "100% בא"),
        ("אב L2 גד", "דג L2 בא"),
        ("Press אב גד now", "Press דג בא now"),
        ("אב 1.5!", "!1.5 בא"),
    ],
)
def test_order_of_mixed_directions(text, expected):
    characters = order_runs(list(zip(list_levels(text), text, strict=True)))
    assert "".join(character for _, character in characters) == expected


def test_hebrew_starts_on_the_right(font_path):
    style = TextStyle(40, font_path)
    last_letter, word = (render_text(text, style, WHITE) for text in ("ם", "שם"))
    left_part = word.subsurface(0, 0, last_letter.width, word.height)
    assert get_pixels(left_part) == get_pixels(last_letter)


def test_arabic_is_joined(font_path):
    word = render_text("سبب", TextStyle(60, font_path), WHITE)
    assert len(pygame.mask.from_surface(word, 40).connected_components(40)) == 1


@pytest.mark.parametrize(("text", "is_on_left"), [("Press {jump}", False), ("לחץ {jump}", True)])
def test_glyph_follows_the_direction_of_its_sentence(font_path, game, text, is_on_left):
    (art := pygame.Surface((8, 8))).fill("red")
    glyphs, font = Glyphs(lambda part, height: art), pygame.Font(font_path, 24)
    line = glyphs.render_text(text, {"jump": Act.JUMP}, font, "white")
    assert line.get_at((2 if is_on_left else line.width - 3, line.height // 2)).g < 10


def test_switch_stick_differs_from_its_shoulder_button(window, rig):
    rig.install(ActionMap({Act.AIM: [PadStick.RIGHT], Act.FIRE: [PadButton.SHOULDER_R]}))
    rig.press(PadButton.SHOULDER_R, pad=rig.connect(ControllerType.NINTENDO))
    rig.tick()
    stick, button = (Glyphs().get(action, height=14) for action in (Act.AIM, Act.FIRE))
    assert stick.width >= button.width + 4


def test_deleted_system_font_is_skipped(window, game, monkeypatch):
    monkeypatch.setattr(pygame.font, "match_font", lambda name: "deleted.ttf")
    image = Glyphs().render(Prompt("ボ", (PromptPart(None, "ボ", None),)), 37)
    assert image.height == 37
