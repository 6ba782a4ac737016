"""Declarations of settings. Each validates its values, and reads them from a profile's text."""

__lazy_modules__ = ["ecs_input.mapping.notation"]

import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum
from math import ceil
from typing import Any, Final

from attrs import field, frozen

from ecs_input.controls.validation import (
    format_value,
    validate_integer,
    validate_number,
    validate_type,
)
from ecs_input.mapping.notation import describe_typographic_mistake

type Choice = str | int | Enum

_DEFAULT_STEP_COUNT: Final = 20
_MAX_STEP_COUNT: Final = 10_000
_BOOLEAN_WORDS: Final = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def normalize_key(key: str) -> str:
    """Return ``key`` in the form that is compared: without letter case, spacing or composition."""
    return "_".join(unicodedata.normalize("NFC", key.casefold()).split())


def convert_to_title(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


def _validate_name(name: str) -> str:
    if not validate_type("name", name, str).strip() or "." in name:
        raise ValueError(f"an option's name must be text with no dot, got {format_value(name)}")
    return name.strip()


def _validate_page(page: str | None) -> str:
    title = validate_type("page", page or "", str).strip()
    return "" if title == "Settings" else title


def _convert_choices(choices: Iterable[Choice] | Mapping[Any, str]) -> dict[Choice, str]:
    if isinstance(choices, str) or not isinstance(choices, Iterable):
        raise TypeError(f"choices must be a list or a dict, got {format_value(choices)}")
    titles: dict[Choice, str] = {}
    keys: set[str] = set()
    for choice in choices:
        if not isinstance(choice, str | int | Enum):
            raise TypeError(f"a choice must be a str, an int or an enum member, got {choice!r}")
        if (key := _get_choice_key(choice)) in keys:
            raise ValueError(f"the choice {choice!r} repeats another, apart from letter case")
        keys.add(key)
        name = choice.name if isinstance(choice, Enum) else str(choice)
        title = convert_to_title(name) if isinstance(choice, Enum) or name.islower() else name
        titles[choice] = choices[choice] if isinstance(choices, Mapping) else title
    if not titles:
        raise ValueError("choices must have at least one item")
    return titles


def _get_choice_key(choice: object) -> str:
    name = choice.name if isinstance(choice, Enum) else str(choice)
    return normalize_key(name)


@frozen
class SliderOption:
    """A game's own number. If ``default``, the limits and any ``step`` are ints, so is its value.

    Args:
        name: Its key in ``profile.options`` and in the file.
        default: Its value until the player changes it.
        minimum: The lowest value.
        maximum: The highest value, above ``minimum``.
        step: What one press in the menu adds; by default a twentieth of the range.
        title: The menu's text for it; by default made from ``name``.
        page: The title of a menu page of its own; by default it is among the settings.
    """

    name: str = field(converter=_validate_name)
    default: float
    minimum: float = 0.0
    maximum: float = 1.0
    step: float | None = None
    title: str = field(default="", kw_only=True)
    page: str = field(default="", kw_only=True, converter=_validate_page)

    def __attrs_post_init__(self) -> None:
        minimum = validate_number(f"the minimum of {self.name}", self.minimum)
        validate_number(f"the maximum of {self.name}", self.maximum, minimum, excludes_minimum=True)
        if self.step is not None:
            span = self.maximum - minimum
            validate_number(f"the step of {self.name}", self.step, span / _MAX_STEP_COUNT, span)
        object.__setattr__(self, "default", self._validate_value(self.default))

    def _validate_value(self, value: object) -> float:
        """Return a valid value, or raise an error that names the setting and its range."""
        if self._is_integer:
            value = int(value) if isinstance(value, float) and value.is_integer() else value
            return validate_integer(self.name, value, int(self.minimum), int(self.maximum))
        try:
            return validate_number(self.name, value, self.minimum, self.maximum)
        except (TypeError, ValueError) as error:
            raise type(error)(
                f"{self.name} must be a number from {self.minimum:g} to {self.maximum:g}, "
                f"got {format_value(value)}"
            ) from None

    def _parse_value(self, value: object) -> float:
        """Return the value that a line of a profile gives.

        Args:
            value: The line's TOML value, which can be a number in quotes.
        """
        if isinstance(value, str):
            if advice := describe_typographic_mistake(value):
                raise ValueError(advice)
            with suppress(ValueError):
                value = float(value)
        return self._validate_value(value)

    def _list_stops(self) -> list[float]:
        """Return the values that the menu's slider stops at, in rising order."""
        span = self.maximum - self.minimum
        step = self.step or span / _DEFAULT_STEP_COUNT
        step = ceil(step) if self._is_integer else step
        stops = (self.minimum + index * step for index in range(1, ceil(span / step - 1e-9)))
        return [self.minimum, *(round(stop, 12) for stop in stops), self.maximum]

    @property
    def _is_integer(self) -> bool:
        numbers = (self.default, self.minimum, self.maximum, self.step or 1)
        return all(type(number) is int for number in numbers)


@frozen
class ToggleOption:
    """A game's own setting that is on or off.

    Args:
        name: Its key in ``profile.options`` and in the file.
        default: Its value until the player changes it.
        title: The menu's text for it; by default made from ``name``.
        page: The title of a menu page of its own; by default it is among the settings.
    """

    name: str = field(converter=_validate_name)
    default: bool = False
    title: str = field(default="", kw_only=True)
    page: str = field(default="", kw_only=True, converter=_validate_page)

    def __attrs_post_init__(self) -> None:
        self._validate_value(self.default)

    def _validate_value(self, value: object) -> bool:
        """Return a valid value, or raise an error that names the setting."""
        if not isinstance(value, bool):
            raise TypeError(f"{self.name} must be true or false, got {format_value(value)}")
        return value

    def _parse_value(self, value: object) -> bool:
        """Return the value that a line of a profile gives.

        Args:
            value: The line's TOML value, which can also be "yes", "no", "on", "off", 1 or 0.
        """
        return self._validate_value(_BOOLEAN_WORDS.get(normalize_key(str(value)), value))


@frozen
class ChoiceOption:
    """A game's own setting that is one of a few values.

    Args:
        name: Its key in ``profile.options`` and in the file.
        choices: Strings, ints or enum members; or a dict of each and its text in the menu.
        default: Its value until the player changes it; by default the first choice.
        title: The menu's text for it; by default made from ``name``.
        page: The title of a menu page of its own; by default it is among the settings.
    """

    name: str = field(converter=_validate_name)
    choices: dict[Choice, str] = field(converter=_convert_choices, hash=False)
    default: Any = None
    title: str = field(default="", kw_only=True)
    page: str = field(default="", kw_only=True, converter=_validate_page)

    def __attrs_post_init__(self) -> None:
        default = next(iter(self.choices)) if self.default is None else self.default
        object.__setattr__(self, "default", self._validate_value(default))

    def _validate_value(self, value: object) -> Choice:
        """Return a valid value, or raise an error that names the setting and its choices."""
        for choice in self.choices:
            if choice == value:
                return choice
        names = ", ".join(map(repr, self.choices))
        raise ValueError(f"{self.name} must be one of {names}, got {format_value(value)}")

    def _parse_value(self, value: object) -> Choice:
        """Return the value that a line of a profile gives.

        Args:
            value: The line's TOML value. Letter case and spacing do not matter.
        """
        choices = {_get_choice_key(choice): choice for choice in self.choices}
        key = _get_choice_key(value)
        if (choice := choices.get(key, choices.get(key.replace("-", "_")))) is None:
            names = ", ".join(f'"{key}"' for key in choices)
            raise ValueError(f"{self.name} must be one of {names}, got {format_value(value)}")
        return choice


type Option = SliderOption | ToggleOption | ChoiceOption


def find_nearest_value(option: Option, stored_value: Any) -> Any:
    """Return the value of ``option`` that is nearest to a stored number, or else its default."""
    try:
        number = float(stored_value) if isinstance(stored_value, str) else stored_value
        number = validate_number(option.name, number)
    except TypeError, ValueError:
        return option.default
    if isinstance(option, SliderOption):
        number = min(max(number, option.minimum), option.maximum)
        return option._validate_value(round(number) if option._is_integer else number)
    choices = option.choices if isinstance(option, ChoiceOption) else ()
    numbers = [choice for choice in choices if type(choice) is int]
    return min(numbers, key=lambda choice: abs(choice - number), default=option.default)


def index_options(options: Iterable[Option]) -> dict[str, Option]:
    """Return ``options`` by normalized name."""
    options_by_key: dict[str, Option] = {}
    for option in options:
        if not isinstance(option, SliderOption | ToggleOption | ChoiceOption):
            raise TypeError(
                "options takes a list of SliderOption, ToggleOption and ChoiceOption, "
                f"got the item {format_value(option)}"
            )
        if options_by_key.setdefault(normalize_key(option.name), option) is not option:
            raise ValueError(f"two options are named {option.name!r}; rename one")
    return options_by_key
