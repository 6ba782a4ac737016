"""What one line of a profile sets, and its key path in the file."""

from collections.abc import Mapping, Set
from enum import Enum, auto
from typing import Final, NamedTuple

from ecs_input.controls.actions import ActionId
from ecs_input.controls.value_modifiers import SnapDirections
from ecs_input.mapping.frozen_map import OppositeRules
from ecs_input.mapping.notation import format_source
from ecs_input.mapping.options import Option, normalize_key
from ecs_input.mapping.player_settings import ACTION_OPTIONS, PROFILE_OPTIONS
from ecs_input.profiles.action_names import ActionNames
from ecs_input.profiles.toml_file import KeyPath


class Declarations(NamedTuple):
    """What the game has declared, which gives the lines their meaning."""

    #: The action names of each known context, and under None those of the base map.
    names: Mapping[str | None, ActionNames]
    #: The game's own options, by normalized name.
    options: Mapping[str, Option]
    #: The names of the contexts that hide the base map.
    modal_contexts: Set[str]


class FieldKind(Enum):
    """The value of a field is a str, a tuple of sources, ``OppositeRules``, or a setting's."""

    NAME = auto()
    BINDING = auto()
    OPPOSITES = auto()
    RESPONSE = auto()
    PROFILE_SETTING = auto()
    ACTION_SETTING = auto()
    OPTION = auto()


#: The kinds of field that an ``Option`` declares.
SETTING_KINDS: Final = (FieldKind.PROFILE_SETTING, FieldKind.ACTION_SETTING, FieldKind.OPTION)
_BUILT_IN_OPTIONS: Final = ACTION_OPTIONS | PROFILE_OPTIONS


class Field(NamedTuple):
    """What one line sets. ``context`` is None for the base map."""

    kind: FieldKind
    action_id: ActionId = 0
    context: str | None = None
    setting: KeyPath = ()

    def get_key_path(self, names: ActionNames) -> KeyPath:
        """Return the key path of a new line for this field."""
        match self.kind:
            case FieldKind.NAME:
                return ("name",)
            case FieldKind.PROFILE_SETTING:
                return self.setting
            case FieldKind.RESPONSE:
                return ("response", *self.setting)
            case FieldKind.OPTION:
                return ("options", *self.setting)
            case FieldKind.ACTION_SETTING:
                return ("action_settings", names.get_key(self.action_id), *self.setting)
        table: KeyPath = () if self.context is None else ("contexts", self.context)
        table += ("opposites",) if self.kind is FieldKind.OPPOSITES else ()
        return (*(table or ("bindings",)), names.get_key(self.action_id))

    def get_option(self, game_options: Mapping[str, Option]) -> Option:
        """Return the declaration of a field that has one of the ``SETTING_KINDS``."""
        options = game_options if self.kind is FieldKind.OPTION else _BUILT_IN_OPTIONS
        return options[normalize_key(self.setting[0])]


NAME_FIELD: Final = Field(FieldKind.NAME)


def create_setting_field(kind: FieldKind, option: Option, action_id: ActionId = 0) -> Field:
    return Field(kind, action_id, setting=(option.name,))


def format_field_value(field: Field, value: object, names: ActionNames) -> object:
    """Return the ``value`` of ``field`` as the file holds it."""
    if isinstance(value, OppositeRules):
        x_name, y_name = value.x_rule.name.lower(), value.y_rule.name.lower()
        return x_name if x_name == y_name else [x_name, y_name]
    if isinstance(value, Enum):
        return value.name.lower()
    if not isinstance(value, tuple):
        return value
    modifiers = names.list_modifiers(field.action_id)
    for source in value:
        custom_modifiers = (m for m in source.value_modifiers if type(m) is not SnapDirections)
        if any(modifier not in modifiers for modifier in custom_modifiers):
            raise ValueError(
                f"{source!r} cannot be saved, because no default binding has an equal "
                "modifier; use the same modifier in the game's own map"
            )
    return [format_source(source, modifiers) for source in value]
