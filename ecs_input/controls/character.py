"""A key by what it types."""

from typing import Final

from attrs import field, frozen

from ecs_input.controls.keys import Key
from ecs_input.controls.validation import validate_type

_US_SYMBOLS: Final = {
    "GRAVE": "`~", "MINUS": "-_", "EQUALS": "=+", "LEFT_BRACKET": "[{", "RIGHT_BRACKET": "]}",
    "BACKSLASH": "\\|", "SEMICOLON": ";:", "APOSTROPHE": "'\"", "COMMA": ",<", "PERIOD": ".>",
    "SLASH": "/?",
}  # fmt: skip
#: What each key types on a US layout: alone, and if that differs by more than case, with Shift.
US_CHARACTERS: Final = {
    **{Key[letter]: letter.lower() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
    **{Key[f"DIGIT_{n}"]: f"{n}{symbol}" for n, symbol in enumerate(")!@#$%^&*(")},
    **{Key[name]: characters for name, characters in _US_SYMBOLS.items()},
}


def fold_case(character: str) -> str:
    return lower if len(lower := character.lower()) == 1 else character


def is_visible(character: str) -> bool:
    return len(character) == 1 and character.isprintable() and not character.isspace()


def _validate_character(character: str) -> str:
    if not is_visible(validate_type("character", character, str)):
        raise ValueError(
            f"character must be one visible character, got {character[:40]!r}; "
            "for a key such as Space, use Key"
        )
    return fold_case(character)


@frozen(repr=False)
class Character:
    """Whichever key and modifiers type a character on the player's layout, until that key lifts.

    Args:
        character: One visible character. A letter's case is ignored.
    """

    character: str = field(converter=_validate_character)

    def __repr__(self) -> str:
        return f"Character({self.character!r})"
