"""The bases of the library's own enums."""

import re
from collections.abc import Collection
from enum import Enum, EnumType
from typing import TYPE_CHECKING, Final

from ecs_input.controls.validation import find_closest_match


class LibraryEnum(Enum):
    """An enum whose members print as they are written in code, and are rejected as actions."""

    # Members are singletons, and Enum's own hash is a Python call.
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"


#: What other libraries and the pads themselves call some controls.
_SYNONYM_PAIRS: Final = """
    ENTER=RETURN ESC=ESCAPE SPACEBAR=SPACE DEL=DELETE CONTROL=CTRL TILDE=GRAVE BACKQUOTE=GRAVE
    QUOTE=APOSTROPHE LSHIFT=LEFT_SHIFT RSHIFT=RIGHT_SHIFT LCTRL=LEFT_CTRL RCTRL=RIGHT_CTRL
    LALT=LEFT_ALT RALT=RIGHT_ALT CMD=META COMMAND=META SUPER=META WINDOWS=META ZERO=DIGIT_0
    ONE=DIGIT_1 TWO=DIGIT_2 THREE=DIGIT_3 FOUR=DIGIT_4 FIVE=DIGIT_5 SIX=DIGIT_6 SEVEN=DIGIT_7
    EIGHT=DIGIT_8 NINE=DIGIT_9 A=FACE_SOUTH B=FACE_EAST X=FACE_WEST Y=FACE_NORTH BACK=SELECT
    OPTIONS=START MENU=START HOME=GUIDE LB=SHOULDER_L L1=SHOULDER_L RB=SHOULDER_R R1=SHOULDER_R
    LT=TRIGGER_L L2=TRIGGER_L RT=TRIGGER_R R2=TRIGGER_R L3=STICK_CLICK_L R3=STICK_CLICK_R
    LEFT_TRIGGER=TRIGGER_L RIGHT_TRIGGER=TRIGGER_R LEFT_SHOULDER=SHOULDER_L
    RIGHT_SHOULDER=SHOULDER_R LEFT_BUMPER=SHOULDER_L RIGHT_BUMPER=SHOULDER_R
"""
_SYNONYMS: Final = dict(pair.split("=") for pair in _SYNONYM_PAIRS.split())


def suggest_member_names(name: str, names: Collection[str]) -> list[str]:
    """Return the one or two of ``names``, which are in upper case, that ``name`` can stand for."""
    name = re.sub(r"^(K|KEY|BUTTON|BTN|ARROW)_|^NUM_?(?=\d)|_ARROW$", "", name.upper())
    if name in names:
        return [name]
    longer_name = next((each for each in names if each.endswith(f"_{name}")), "")
    matches = [each for each in (_SYNONYMS.get(name, ""), longer_name) if each in names]
    return matches or list(filter(None, [find_closest_match(name, names)]))


class _ControlEnumType(EnumType):
    if not TYPE_CHECKING:  # a type checker must go on reporting a wrong name

        def __getattr__(cls, name):
            is_member_name = not name.startswith("_") and cls._member_map_
            matches = suggest_member_names(name, cls._member_map_) if is_member_name else []
            text = " or ".join(f"{cls.__name__}.{match}" for match in matches)
            if wheel := re.fullmatch(r"(?:WHEEL|SCROLL)_?(UP|DOWN|LEFT|RIGHT)", name.upper()):
                text = f"Wheel.{wheel[1]}"
            advice = text and f"; did you mean {text}?"
            # With an empty name, a traceback adds no suggestion of its own.
            raise AttributeError(f"{cls.__name__} has no member {name}{advice}", name="")


class ControlEnum(LibraryEnum, metaclass=_ControlEnumType):
    """An enum of controls, which suggests a member for a wrong name."""
