"""Sources to and from text, such as ``key:ctrl + key:s`` or ``axis:left_y (down, scale -1)``."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, Final, NamedTuple

from ecs_input.controls.character import Character
from ecs_input.controls.control_info import CONTROL_KINDS, Control
from ecs_input.controls.gamepad import ControllerType, Hat
from ecs_input.controls.joystick import JOYSTICK_CONTROL_TYPES, JoyAxis, JoyButton, JoyHat
from ecs_input.controls.keys import Key
from ecs_input.controls.library_enum import suggest_member_names
from ecs_input.controls.refinements import (
    as_component,
    carried,
    chord,
    curved,
    on_pad,
    ranged,
    scaled,
    with_dead_zone,
    with_modifier,
    with_rate,
    with_threshold,
)
from ecs_input.controls.source import UNSCALED, Dir, Source, SourceLike, convert_to_source
from ecs_input.controls.validation import find_closest_match, validate_type
from ecs_input.controls.value_modifiers import SnapDirections, ValueModifier

MAX_LENGTH: Final = 1000


class _NumericRefinement(NamedTuple):
    argument_counts: tuple[int, ...]
    refine_source: Callable[..., Source]


#: Each keyword is also the name of the field of ``Source`` that it sets.
_NUMERIC_REFINEMENTS: Final = {
    "threshold": _NumericRefinement((1,), with_threshold),
    "scale": _NumericRefinement((1, 2), scaled),
    "range": _NumericRefinement((2,), ranged),
    "dead_zone": _NumericRefinement((1,), with_dead_zone),
    "curve": _NumericRefinement((1,), curved),
    "rate": _NumericRefinement((1,), with_rate),
}
_DIRECTIONS: Final = {direction.name.lower(): direction for direction in Dir}
_FAMILIES: Final = {family.name.lower(): family for family in ControllerType}
_OTHER_KEYWORDS: Final = (*_DIRECTIONS, "carried", "on", "modifier", "snap")
_JOYSTICK_EXAMPLES: Final = ("joy:button_0", "joy:axis_0", "joy:hat_0_up")

_QUOTED: Final = re.compile(r'"(?:[^"\\]|\\.)*"')
_CHORD_MEMBER: Final = re.compile(rf"([^+(@]*)(?:@\s*({_QUOTED.pattern})\s*)?(\+|\(|$)")
_CHARACTER: Final = re.compile(r"\s*char\s*:\s*(\S)\s*(\+|\(|$)", re.IGNORECASE)
_JOYSTICK_CONTROL: Final = re.compile(
    r"joy:(?:(button|axis)_?([0-9]+)|hat_?([0-9]+)_(up|down|left|right))"
)
_CURLY_QUOTE: Final = re.compile("[‘’‚“”„«»]")
_DECIMAL_COMMA: Final = re.compile(r"[0-9]+,[0-9]+")


def format_source(source: SourceLike, value_modifiers: Iterable[ValueModifier] = ()) -> str:
    """Return the text for a source, which ``parse_source`` reads back to an equal one.

    Args:
        source: The source to describe.
        value_modifiers: The game's modifiers. One is written as its class's name, followed by its
            number if it is not the first of that class here.
    """
    source = convert_to_source(source)
    text = " + ".join(map(_format_control, (*source.modifiers, source.control)))
    refinements = ", ".join(_format_refinements(source, value_modifiers))
    return f"{text} ({refinements})" if refinements else text


def parse_source(text: str, value_modifiers: Iterable[ValueModifier] = ()) -> Source:
    """Return the source that a text names, whatever its letter case and spacing.

    Args:
        text: At most 1,000 characters of notation.
        value_modifiers: The modifiers that ``text`` can name, as given to ``format_source``.

    Raises:
        ValueError: ``text`` has a mistake. The message gives the nearest valid name.
    """
    return parse_notation(text, value_modifiers, None)


def parse_notation(
    text: str, value_modifiers: Iterable[ValueModifier], missing_modifiers: list[str] | None
) -> Source:
    """Parse ``text``. Given ``missing_modifiers``, list an unknown modifier there and skip it."""
    if len(validate_type("text", text, str)) > MAX_LENGTH:
        raise ValueError(f"a source's text is limited to {MAX_LENGTH} characters")
    if advice := describe_typographic_mistake(_CHARACTER.sub("", text)):
        raise ValueError(advice)
    members: list[Control] = []
    position, separator = 0, "+"
    while separator == "+":
        if match := _CHARACTER.match(text, position):
            members.append(Character(match[1]))
            position, separator = match.end(), match[2]
            continue
        if (match := _CHORD_MEMBER.match(text, position)) is None:
            raise ValueError(f'{text!r}: write a device in quotes, as in joy:axis_0@"My wheel"')
        name, device, separator = match.groups()
        members.append(_parse_control(name, device and json.loads(device)))
        position = match.end()
    source = chord(*members) if len(members) > 1 else Source(members[0])
    if not separator:
        return source
    refinements, bracket, rest = text[position:].partition(")")
    if not bracket or rest.strip():
        raise ValueError(f"{text!r} must end with the ')' that closes its refinements")
    modifiers_by_name = _name_modifiers(value_modifiers)
    for keyword, *arguments in filter(None, map(str.split, refinements.lower().split(","))):
        if keyword != "modifier":
            source = _apply_refinement(source, keyword, arguments)
        elif (name := " ".join(arguments)) in modifiers_by_name:
            source = with_modifier(source, modifiers_by_name[name])
        elif missing_modifiers is not None:
            missing_modifiers.append(name)
        else:
            raise ValueError(f"the modifier {name!r} is unknown; pass it in value_modifiers")
    return source


def describe_typographic_mistake(text: str) -> str | None:
    """Return the fix for a curly quote or decimal comma outside the quoted parts of ``text``."""
    if _CURLY_QUOTE.search(unquoted_text := _QUOTED.sub("", text[:1000])):
        return 'replace the smart (curly) quotes with straight ones (")'
    if match := _DECIMAL_COMMA.search(unquoted_text):
        return (
            f"{match[0]} has a comma inside a number; write {match[0].replace(',', '.')} with a "
            "decimal point, or put a space between two numbers"
        )
    return None


def _name_modifiers(modifiers: Iterable[ValueModifier]) -> dict[str, ValueModifier]:
    modifiers_by_name: dict[str, ValueModifier] = {}
    counts: Counter[str] = Counter()
    for modifier in modifiers:
        if modifier not in modifiers_by_name.values():
            counts[name := type(modifier).__name__.lower()] += 1
            modifiers_by_name[name if counts[name] == 1 else f"{name} {counts[name]}"] = modifier
    return modifiers_by_name


def _format_control(control: Control) -> str:
    if isinstance(control, Character):
        return f"char:{control.character}"
    if not isinstance(control, JOYSTICK_CONTROL_TYPES):
        return f"{CONTROL_KINDS[type(control)].notation_prefix}:{control.name.lower()}"
    if isinstance(control, JoyHat):
        text = f"joy:hat_{control.index}_{str(control.direction.name).lower()}"
    else:
        text = f"joy:{'axis' if isinstance(control, JoyAxis) else 'button'}_{control.index}"
    return f"{text}@{json.dumps(control.device, ensure_ascii=False)}" if control.device else text


def _format_refinements(source: Source, value_modifiers: Iterable[ValueModifier]) -> Iterator[str]:
    if source.component:
        yield source.component.name.lower()
    if source.family:
        yield f"on {source.family.name.lower()}"
    for keyword in _NUMERIC_REFINEMENTS:
        value = getattr(source, keyword)
        if value is not None and (keyword, value) != ("scale", UNSCALED):
            numbers = dict.fromkeys(value if isinstance(value, tuple) else (value,))
            yield " ".join([keyword, *(repr(number).removesuffix(".0") for number in numbers)])
    if source.carried:
        yield "carried"
    for modifier in source.value_modifiers:
        if type(modifier) is SnapDirections:
            yield f"snap {modifier.count}"
            continue
        named_modifiers = _name_modifiers((*value_modifiers, *source.value_modifiers)).items()
        yield "modifier " + next(name for name, other in named_modifiers if other == modifier)


@cache
def _get_controls_by_name() -> dict[str, Any]:
    controls: dict[str, Any] = {
        f"{kind.notation_prefix}:{name.lower()}": member
        for enum, kind in CONTROL_KINDS.items()
        for name, member in enum.__members__.items()
    }
    digits = {f"key:{digit}": controls[f"key:digit_{digit}"] for digit in range(10)}
    return controls | digits | {"key:enter": Key.RETURN, "key:esc": Key.ESCAPE}


def _parse_control(text: str, device: str | None) -> Control:
    name = ":".join("_".join(part.split()) for part in text.lower().split(":"))
    if name.startswith("char:"):
        raise ValueError(f"{text.strip()!r} must have exactly one character, as in char:?")
    if match := _JOYSTICK_CONTROL.fullmatch(name):
        kind, index, hat_index, direction = match.groups()
        if hat_index:
            return JoyHat(int(hat_index), Hat[direction.upper()], device)
        return (JoyAxis if kind == "axis" else JoyButton)(int(index), device)
    if (control := _get_controls_by_name().get(name)) is None:
        if "," in name:
            raise ValueError(f"{text.strip()!r} is several controls; give each its own quotes")
        raise ValueError(
            f"{text.strip()!r} is not a control; did you mean {_suggest_name(name)!r}?"
        )
    if device is not None:
        raise ValueError(f"{name!r} cannot be restricted to a device; only joy: controls can")
    return control  # type: ignore[no-any-return]


def _suggest_name(name: str) -> str | None:
    prefix, _, member_name = name.rpartition(":")
    names = _get_controls_by_name()
    if members := [
        each.partition(":")[2].upper() for each in names if each.startswith(f"{prefix}:")
    ]:
        return f"{prefix}:{suggest_member_names(member_name, members)[-1]}".lower()
    matches = (
        other for other in names if other.startswith(prefix) and other.endswith(f":{member_name}")
    )
    return next(matches, None) or find_closest_match(name, [*names, *_JOYSTICK_EXAMPLES])


def _look_up[T](word: str, values: Mapping[str, T], description: str, *other_words: str) -> T:
    if word not in values:
        suggestion = find_closest_match(word, [*values, *other_words])
        raise ValueError(f"{word!r} is not {description}; did you mean {suggestion!r}?")
    return values[word]


def _apply_refinement(source: Source, keyword: str, arguments: list[str]) -> Source:
    if keyword.lstrip("+-.")[:1].isdecimal():
        raise ValueError(f"remove the comma before {keyword}; numbers are like 1.5, between spaces")
    if keyword in (*_DIRECTIONS, "carried"):
        if arguments:
            raise ValueError(f"put a comma between {keyword!r} and {arguments[0]!r}")
        return (
            carried(source) if keyword == "carried" else as_component(source, _DIRECTIONS[keyword])
        )
    if keyword == "snap":
        if not (count := " ".join(arguments)).isdecimal():
            raise ValueError(f"'snap' takes a number of directions, such as 8, got {count!r}")
        return with_modifier(source, SnapDirections(int(count)))
    if keyword == "on":
        return on_pad(_look_up(" ".join(arguments), _FAMILIES, "a pad family"), source)
    refinement = _look_up(keyword, _NUMERIC_REFINEMENTS, "a refinement", *_OTHER_KEYWORDS)
    try:
        numbers = list(map(float, arguments))
    except ValueError:
        numbers = []
    if len(numbers) not in refinement.argument_counts:
        counts = " or ".join(map(str, refinement.argument_counts))
        raise ValueError(
            f"{keyword!r} takes {counts} number(s), such as 0.5, got {' '.join(arguments)!r}"
        )
    return refinement.refine_source(source, *numbers)
