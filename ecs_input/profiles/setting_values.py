"""A profile's settings and options, and the dicts through which a game reads and sets them."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, Final, Self

from ecs_input.controls.actions import Action, ActionId, get_action, get_action_id
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.validation import find_closest_match, validate_type
from ecs_input.mapping.options import Option, normalize_key
from ecs_input.mapping.player_settings import (
    ACTION_OPTIONS,
    AUTOMATIC,
    GLYPH_FAMILY,
    RUMBLE_STRENGTH,
    ActionSettings,
    PlayerSettings,
)
from ecs_input.profiles.action_names import TYPO_SIMILARITY
from ecs_input.profiles.fields import Field, FieldKind, create_setting_field

RUMBLE_FIELD: Final = create_setting_field(FieldKind.PROFILE_SETTING, RUMBLE_STRENGTH)
GLYPH_FIELD: Final = create_setting_field(FieldKind.PROFILE_SETTING, GLYPH_FAMILY)


class SettingValues:
    """The value of each setting that has a line in the file, or needs one."""

    def __init__(self, game_options: Mapping[str, Option]) -> None:
        self.game_options = game_options
        self.values: dict[Field, Any] = {}

    def get_value(self, field: Field) -> Any:
        return self.values.get(field, field.get_option(self.game_options).default)

    def set_value(self, field: Field, value: object) -> None:
        """Validate and store ``value``. A change back to the default removes the line."""
        option = field.get_option(self.game_options)
        if (value := option._validate_value(value)) != option.default:
            self.values[field] = value
        elif value != self.get_value(field):
            del self.values[field]

    def get_action_settings(self, action_id: ActionId) -> ActionSettings:
        fields = _list_action_fields(action_id)
        return ActionSettings(**{name: self.get_value(field) for name, field in fields.items()})

    def reset_action(self, action_id: ActionId) -> None:
        for field in _list_action_fields(action_id).values():
            self.values.pop(field, None)

    def list_action_ids(self) -> list[ActionId]:
        fields = (field for field in self.values if field.kind is FieldKind.ACTION_SETTING)
        return list(dict.fromkeys(field.action_id for field in fields))

    def get_glyph_family(self) -> ControllerType | None:
        return None if (family := self.get_value(GLYPH_FIELD)) == AUTOMATIC else family

    def create_player_settings(self) -> PlayerSettings:
        by_action = {each: self.get_action_settings(each) for each in self.list_action_ids()}
        return PlayerSettings(by_action, self.get_value(RUMBLE_FIELD), self.get_glyph_family())

    def copy(self) -> Self:
        duplicate = type(self)(self.game_options)
        duplicate.values = self.values.copy()
        return duplicate


class ActionSettingsDict(MutableMapping[Action, ActionSettings]):
    """It lists the actions that have a setting, and gives the defaults for any other."""

    def __init__(self, settings: SettingValues) -> None:
        self._settings = settings

    def __getitem__(self, action: Action) -> ActionSettings:
        return self._settings.get_action_settings(get_action_id(action))

    def __setitem__(self, action: Action, settings: ActionSettings) -> None:
        validate_type("an item of action_settings", settings, ActionSettings)
        for name, field in _list_action_fields(get_action_id(action)).items():
            self._settings.set_value(field, getattr(settings, name))

    def __delitem__(self, action: Action) -> None:
        self._settings.reset_action(get_action_id(action))

    def __contains__(self, action: Any) -> bool:
        fields = _list_action_fields(get_action_id(action)).values()
        return any(field in self._settings.values for field in fields)

    def __iter__(self) -> Iterator[Action]:
        return map(get_action, self._settings.list_action_ids())

    def __len__(self) -> int:
        return len(self._settings.list_action_ids())

    def __repr__(self) -> str:
        return repr(self._settings.create_player_settings().by_action)


class OptionsDict(MutableMapping[str, Any]):
    """It has every option that the game has declared. Deleting one restores its default."""

    def __init__(self, settings: SettingValues) -> None:
        self._settings = settings

    def __getitem__(self, name: str) -> Any:
        return self._settings.get_value(self._get_field(name))

    def __setitem__(self, name: str, value: Any) -> None:
        self._settings.set_value(self._get_field(name), value)

    def __delitem__(self, name: str) -> None:
        self._settings.values.pop(self._get_field(name), None)

    def __iter__(self) -> Iterator[str]:
        return (option.name for option in self._settings.game_options.values())

    def __len__(self) -> int:
        return len(self._settings.game_options)

    def __repr__(self) -> str:
        return repr(dict(self))

    def clear(self) -> None:
        for name in self:
            del self[name]

    def _get_field(self, name: str) -> Field:
        if option := self._settings.game_options.get(normalize_key(str(name))):
            return create_setting_field(FieldKind.OPTION, option)
        match = find_closest_match(str(name), self, TYPO_SIMILARITY)
        advice = "declare it in the profile's options=[...]"
        if match:
            advice = f"did you mean {match!r}?"
        raise KeyError(f"{name!r} is not an option; {advice}")


def _list_action_fields(action_id: ActionId) -> dict[str, Field]:
    return {
        name: create_setting_field(FieldKind.ACTION_SETTING, option, action_id)
        for name, option in ACTION_OPTIONS.items()
    }
