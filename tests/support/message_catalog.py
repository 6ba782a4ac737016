"""Keeps the files in ecs_input/locale current: ``python -m tests.support.message_catalog``.

It writes the template from the source, merges that into each .po file, and compiles those.
"""

import sys
from datetime import UTC, datetime
from io import BytesIO
from itertools import product
from unittest import mock

from babel.messages import Catalog, extract, mofile, pofile

from ecs_input import ActionMap, ControllerType
from ecs_input.controls.control_info import CONTROL_KINDS
from ecs_input.controls.translation import CONTROL_CONTEXT, DOMAIN, LOCALE_DIRECTORY
from ecs_input.mapping.display_names import get_control_name
from ecs_input.testing import Rig

TEMPLATE_PATH = LOCALE_DIRECTORY / f"{DOMAIN}.pot"
HEADER = """\
# The texts of ecs_input that players see.
# Keep every {placeholder} as it is. A key's name must be short, since it is drawn on a key."""


def list_source_texts():
    """Return each text in the source, with the module that has it."""
    keywords = dict.fromkeys(("translate_text", "mark_text", "Message"))
    found = extract.extract_from_dir(LOCALE_DIRECTORY.parent, keywords=keywords)
    return [(text, f"In {path}") for path, _, text, *_ in found]


def list_control_texts():
    """Return each name of a control, which the library computes, with the control."""
    texts, requested_texts = [], []
    with Rig() as rig:
        rig.install(ActionMap(), translate=lambda text: requested_texts.append(text) or text)
        for control in (member for enum in CONTROL_KINDS for member in enum):
            systems, names = ("linux", "win32", "darwin"), ("", "DualSense")
            for family, system, pad_name in product(ControllerType, systems, names):
                with mock.patch.object(sys, "platform", system):
                    get_control_name(control, family, pad_name)
            texts += [
                (text.partition("\x04")[2], repr(control))
                for text in requested_texts
                if "\x04" in text
            ]
            requested_texts.clear()
    return texts


def create_template():
    date = datetime(2027, 1, 7, tzinfo=UTC)  # fixed, so that only the texts change the file
    template = Catalog(project=DOMAIN, version="0.1", header_comment=HEADER, creation_date=date)
    for context, texts in ((None, list_source_texts()), (CONTROL_CONTEXT, list_control_texts())):
        for text, comment in texts:
            if not template.get(text, context):
                flags = ["python-brace-format"] if "{" in text else []
                template.add(text, auto_comments=[comment], flags=flags, context=context)
    return template


def read_catalog(path):
    return pofile.read_po(BytesIO(path.read_bytes()))


def write_catalog(path, catalog):
    with path.open("wb") as file:
        pofile.write_po(file, catalog, width=100, ignore_obsolete=True)


def list_translation_paths():
    return sorted(LOCALE_DIRECTORY.glob(f"*/LC_MESSAGES/{DOMAIN}.po"))


def main():
    write_catalog(TEMPLATE_PATH, template := create_template())
    for path in list_translation_paths():
        catalog = read_catalog(path)
        catalog.update(template, no_fuzzy_matching=True)
        write_catalog(path, catalog)
        with path.with_suffix(".mo").open("wb") as file:
            mofile.write_mo(file, catalog)
        for message in catalog:
            if not message.string:
                print(f"{path}: translate {message.id!r}")


if __name__ == "__main__":
    main()
