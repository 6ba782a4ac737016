"""Builds the manual as a site: ``sphinx-build -W docs build/site``."""

import sys
from difflib import SequenceMatcher
from pathlib import Path

from docutils import nodes

sys.path.insert(0, str(Path(__file__).parent.parent))

import ecs_input
from docs.write_reference import format_autodoc_reference

project, release = "ecs_input", ecs_input.__version__
author = "The ecs_input authors"
copyright = f"2027, {author}"

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_copybutton"]
myst_heading_anchors = 3
autodoc_member_order = "bysource"
add_module_names = False
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"
html_theme, html_title = "furo", f"{project} {release}"
html_show_sourcelink = False


def use_autodoc_reference(app, page_name, source):
    """reference.md has one line for each name, for reading in a clone. The site has them whole."""
    if page_name == "reference":
        source[0] = format_autodoc_reference()


def emphasize_new_lines(app, doctree, page_name):
    """In a tutorial step's whole program, mark the lines that differ from the step before."""
    steps = sorted(name for name in app.env.found_docs if name.startswith("tutorial/"))
    if page_name not in steps[1:7]:
        return
    *_, program = doctree.findall(nodes.literal_block)
    previous_page = app.env.get_doctree(steps[steps.index(page_name) - 1])
    *_, previous_program = previous_page.findall(nodes.literal_block)
    old_lines, new_lines = (each.astext().splitlines() for each in (previous_program, program))
    changes = SequenceMatcher(None, old_lines, new_lines, autojunk=False).get_opcodes()
    numbers = [
        n + 1 for tag, _, _, start, end in changes if tag != "equal" for n in range(start, end)
    ]
    program["highlight_args"] = {"hl_lines": numbers}


def setup(app):
    app.connect("source-read", use_autodoc_reference)
    app.connect("doctree-resolved", emphasize_new_lines)
