"""The manual's links and reference. ``tests/manual`` runs its examples."""

import re

import pytest

from docs import write_reference
from tests.support.helpers import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]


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
    links = re.findall(r"\]\(([\w./-]+\.(?:md|png)|(?=#))#?([\w-]*)\)", page.read_text("utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
