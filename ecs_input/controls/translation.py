"""Translates the texts that players see. Each is a whole phrase with ``{named}`` placeholders."""

__lazy_modules__ = ["gettext"]

import gettext
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final, Self
from weakref import WeakValueDictionary

from ecs_input.controls.system_languages import list_system_languages
from ecs_input.controls.validation import format_value, validate_type
from ecs_input.controls.warning import issue_warning

type TranslateFunction = Callable[[str], str]

DOMAIN: Final = "ecs_input"
LOCALE_DIRECTORY: Final = Path(__file__).parents[1] / "locale"
#: The gettext context of the names of keys and buttons, such as "Clear" and "Home".
CONTROL_CONTEXT: Final = "control"
#: How a compiled catalog joins a context to its text.
_CONTEXT_SEPARATOR: Final = "\x04"
_PLACEHOLDER: Final = re.compile(r"\{([^{}]*)\}")


class Translator:
    """Calls a game's function, and uses the English text wherever the result is unusable."""

    def __init__(self, function: TranslateFunction | None = None) -> None:
        self._reported_problems: set[str] = set()
        self.set_function(function)

    def set_function(self, function: TranslateFunction | None) -> None:
        if function is not None and not callable(function):
            raise TypeError(
                "translate must be a function from an English text to its translation, such as "
                f'load_translation("de").gettext, got {format_value(function)}'
            )
        self.function, self._assignment = function, object()

    def get_language_key(self) -> object:
        """Return a value that changes with the language, even if the function stays the same."""
        return self.function and (self._assignment, self.translate_template(UNBOUND_TEXT))

    def translate_name(self, template: str) -> str:
        """Translate a control's name. A game's catalog can have the same word in another sense."""
        if (function := self.function) is None:
            return template
        key = f"{CONTROL_CONTEXT}{_CONTEXT_SEPARATOR}{template}"
        with suppress(Exception):  # a function need not know of contexts
            result = function(key)
            is_usable = set(_PLACEHOLDER.findall(result)) == set(_PLACEHOLDER.findall(template))
            if result and is_usable and _CONTEXT_SEPARATOR not in result:
                return result
        # A catalog whose names have no context is recognized by one that only this library has.
        is_catalog = isinstance(getattr(function, "__self__", None), gettext.NullTranslations)
        if is_catalog and function("Touchpad swipe") == "Touchpad swipe":
            return template
        return self.translate_template(template)

    def translate_template(self, template: str) -> str:
        if self.function is None or not template:  # gettext("") is the catalog's header
            return template
        try:
            result: object = self.function(template)
        except Exception as error:
            problem = f"translate raised {error!r}"
        else:
            expected = set(_PLACEHOLDER.findall(template))
            if not result:
                return template
            if not isinstance(result, str):
                problem = f"translate must return a str, got a {type(result).__name__}"
            elif set(_PLACEHOLDER.findall(result)) == expected:
                return result
            else:
                names = ", ".join(f"{{{name}}}" for name in sorted(expected)) or "none"
                problem = (
                    f"the translation {format_value(result)} must have exactly the placeholders "
                    f"of {format_value(template)}: {names}"
                )
        if problem not in self._reported_problems:
            self._reported_problems.add(problem)
            issue_warning(f"{problem}; the English text is shown instead")
        return template


#: The translator of each open platform, the latest last. The language belongs to the process, so a
#: map's conflicts use it with no platform at hand.
active_translators: Final = WeakValueDictionary[int, Translator]()


def translate_text(template: str, /, **values: object) -> str:
    """Return ``template`` in the players' language, with ``values`` in its placeholders."""
    for translator in list(active_translators.values())[-1:]:
        template = translator.translate_template(template)
    return _fill_placeholders(template, values)


def translate_control_name(template: str, /, **values: object) -> str:
    """Return the name of a key or button in the players' language."""
    for translator in list(active_translators.values())[-1:]:
        template = translator.translate_name(template)
    return _fill_placeholders(template, values)


def mark_text(template: str) -> str:
    """Return ``template`` unchanged. This puts a text that is translated later in the catalog."""
    return template


UNBOUND_TEXT: Final = mark_text("Unbound")


class Message(str):
    """An English text that can also be translated, once the language is known."""

    template: str
    values: Mapping[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        message = super().__new__(cls, _fill_placeholders(template, values))
        message.template, message.values = template, values
        return message


def translate_message(message: str) -> str:
    if isinstance(message, Message):
        return translate_text(message.template, **message.values)
    return translate_text(message)


def load_translation(*languages: str) -> gettext.NullTranslations:
    """Return the library's own texts in a language. Pass its ``gettext`` as ``translate=``.

    Args:
        *languages: Codes such as "de" or "de_AT", in order of preference; by default the
            system's. With none that the library has, the result gives English.
    """
    codes = [
        validate_type("language", code, str).replace("-", "_")
        for code in languages or list_system_languages()
    ]
    # English has no catalog, so gettext would go on to a less preferred language. "C" stops it.
    codes = ["C" if re.match(r"en\b|en_", code, re.IGNORECASE) else code for code in codes]
    if not LOCALE_DIRECTORY.is_dir():
        issue_warning(
            f"{LOCALE_DIRECTORY} is missing, so texts stay in English; "
            "build with Nuitka's --include-package-data=ecs_input, or copy that directory"
        )
    return gettext.translation(DOMAIN, LOCALE_DIRECTORY, codes, fallback=True)


def _fill_placeholders(template: str, values: Mapping[str, object]) -> str:
    # Unlike str.format, this cannot be made to raise or to read an attribute.
    if not values:
        return template
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)
