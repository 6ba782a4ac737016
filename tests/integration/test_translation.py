"""Every text that a player sees can be translated, and still fits."""

import gettext
import io
import re
from functools import partial
from itertools import combinations

import esper
import pygame
import pytest
from babel.messages import Catalog, mofile

from ecs_input import (
    ActionMap,
    ControlsMenu,
    JoyHat,
    Key,
    UserProfile,
    chord,
    load_translation,
    prompt,
)
from ecs_input.ui import MenuView, Theme, painter
from ecs_input.ui.text import ELLIPSIS
from tests.support import message_catalog
from tests.support.helpers import Act, create_default_map
from tests.support.sample_menu import LIGHT_THEME, iterate_screens, open_sample_menu

ADVICE = "run python -m tests.support.message_catalog, and translate what it lists"


def translate_to_pseudo_language(text):
    """Return ``text`` in brackets, and 40% longer."""
    extra_length = max(0, round(0.4 * len(re.sub(r"\{.*?\}", "", text))) - 2)
    return f"«{text}{(' wide' * 20)[:extra_length]}»"


def list_texts(catalog):
    return {message.id for message in catalog if message.id}


def test_template_has_every_text():
    shipped = message_catalog.read_catalog(message_catalog.TEMPLATE_PATH)
    assert list_texts(shipped) == list_texts(message_catalog.create_template()), ADVICE


@pytest.mark.parametrize(
    "path", message_catalog.list_translation_paths(), ids=lambda p: p.parts[-3]
)
def test_translation_is_complete_and_compiled(path):
    catalog, compiled = message_catalog.read_catalog(path), load_translation(path.parts[-3])
    assert list_texts(catalog) == list_texts(message_catalog.create_template()), ADVICE
    for message in filter(lambda message: message.id, catalog):
        lookup = (
            partial(compiled.pgettext, message.context) if message.context else compiled.gettext
        )
        assert lookup(message.id) == message.string != "", ADVICE
        assert set(re.findall(r"\{.*?\}", message.id)) == set(
            re.findall(r"\{.*?\}", message.string)
        )


def test_prompts_and_conflicts_follow_the_language(rig):
    actions = create_default_map()
    actions.bind(Act.SAVE, chord(Key.CTRL, Key.S), JoyHat(0))
    actions.bind(Act.DASH, Key.SPACE)
    platform = rig.install(actions, translate=load_translation("de-AT").gettext)
    labels = [prompt(action).label for action in (Act.JUMP, Act.SAVE, Act.CHARGE, Act.MOVE)]
    assert labels == ["Leertaste", "Strg+S", "Nicht belegt", "WASD"]
    assert str(actions.conflicts()[0]) == "Leertaste ist sowohl mit Jump als auch mit Dash belegt."
    platform.translate = load_translation("xx").gettext
    assert prompt(Act.JUMP).label == "Space"


def test_open_menu_follows_a_function_that_changes_language(rig):
    languages = ["en"]
    menu = open_sample_menu(rig, translate=lambda text: load_translation(*languages).gettext(text))
    languages[:] = ["de"]
    rig.tick()
    assert menu.rows[-1].cells[0].text == "Fertig"


@pytest.mark.parametrize(
    "result",
    [
        "{aktion} hoch",
        "hoch",
        "{action hoch",
        "{action.__class__}",
        "{action:>999999999}",
        "{0}",
        5,
    ],
)
def test_wrong_translation_gives_english_and_one_warning(rig, result):
    with pytest.warns(UserWarning, match="the English text is shown") as warnings:  # noqa: PT031
        menu = open_sample_menu(
            rig, translate=lambda text: result if text == "{action} up" else text
        )
        rig.connect()
        rig.tick()
    assert (len(warnings), menu.rows[2].title) == (1, "Move up")


def test_function_that_raises_never_crashes_the_menu(rig):
    with pytest.warns(UserWarning, match="translate raised KeyError"):
        menu = open_sample_menu(rig, translate={"Done": "Fertig"}.__getitem__)
    assert [cell.text for cell in menu.rows[-1].cells] == ["Fertig", "Reset all"]


def test_translate_must_be_a_function(rig):
    with pytest.raises(TypeError, match=r"\.gettext"):
        rig.install(ActionMap(), translate=load_translation("de"))


def test_profile_warning_is_translated_in_the_menu(rig, tmp_path):
    (path := tmp_path / "p.toml").write_text("[bindings]\nJUPM = []")
    with pytest.warns(UserWarning, match="is not an action"):
        menu = open_sample_menu(rig, path, translate=load_translation("de").gettext)
    assert menu.message == "JUPM ist keine Aktion und wird ignoriert. Meintest du JUMP?"


@pytest.mark.parametrize("size", [(320, 180), (640, 360), (800, 600), (1280, 720), (3840, 2160)])
@pytest.mark.parametrize("theme", [Theme(), LIGHT_THEME, Theme(pixel_art=True)], ids=range(3))
def test_pseudo_language_reaches_every_text_and_none_overflows(rig, monkeypatch, size, theme):
    texts, lines, bounds = [], [], []
    wrap_text, draw_image = painter.wrap_text, painter.Painter.draw_image

    def record_text(text, style, width, max_line_count):
        texts.append(text)
        lines.extend(result := wrap_text(text, style, width, max_line_count))
        return result

    def record_image(self, image, box, align=0.5):
        position = draw_image(self, image, box, align)
        bounds.append(image.get_bounding_rect(128).move(position.topleft))
        return position

    monkeypatch.setattr(painter, "wrap_text", record_text)
    monkeypatch.setattr(painter.Painter, "draw_image", record_image)
    menu = open_sample_menu(rig, translate=translate_to_pseudo_language)
    surface, view = pygame.Surface(size), MenuView(theme=theme)
    for name in iterate_screens(rig, menu):
        bounds.clear()
        view.draw(surface, menu)
        texts += (
            part.label
            for row in menu.rows
            for c in row.cells
            if c.prompt
            for part in c.prompt.parts
        )
        areas = [pygame.Rect(area) for _, area in menu.focus.areas]
        assert not [line for line in lines if ELLIPSIS in line], name
        assert all(map(surface.get_rect().contains, (*bounds, *areas))), name
        for rects in (bounds, areas):
            assert not [pair for pair in combinations(rects, 2) if pair[0].colliderect(pair[1])], (
                name
            )
        assert menu.capture or menu.focus.place in dict(menu.focus.areas), name
    outside_brackets = {re.sub("«.*»", "", line) for text in texts for line in text.split("\n")}
    assert not [text for text in outside_brackets if re.search("[A-Za-z]{2}", text)]


def test_names_of_controls_and_a_games_texts_do_not_mix(rig):
    catalog = Catalog(locale="de")
    catalog.add("Clear", "Leeren")
    mofile.write_mo(file := io.BytesIO(), catalog)
    own = gettext.GNUTranslations(io.BytesIO(file.getvalue()))
    own.add_fallback(load_translation("de"))
    actions = ActionMap({Act.JUMP: [Key.CLEAR], Act.SAVE: [Key.HOME]})
    rig.install(actions, translate=own.gettext)
    esper.add_processor(menu := ControlsMenu(UserProfile(actions), titles={Act.SAVE: "Home"}))
    menu.open()
    (jump, save) = menu.rows[1:3]
    assert jump.cells[0].text != "Leeren"
    assert (save.title, save.cells[0].text) == ("Home", "Pos1")
