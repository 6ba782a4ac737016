"""One player's own controls."""

from collections.abc import Iterable, Mapping, MutableMapping, Set
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any, Final, Self

from ecs_input.controls.actions import Action, get_action, get_action_id
from ecs_input.controls.analog import AnalogResponse
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.translation import Message
from ecs_input.controls.validation import find_closest_match, validate_type
from ecs_input.controls.warning import issue_warning
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.context import Context
from ecs_input.mapping.display_names import get_action_title, get_source_name
from ecs_input.mapping.frozen_map import NEUTRAL_RULES
from ecs_input.mapping.options import Option, index_options
from ecs_input.mapping.player_settings import AUTOMATIC, ActionSettings
from ecs_input.profiles.action_names import TYPO_SIMILARITY, ActionNames
from ecs_input.profiles.binding_notes import SharedControl
from ecs_input.profiles.fields import NAME_FIELD, SETTING_KINDS, Declarations, Field, FieldKind
from ecs_input.profiles.profile_file import ProfileFile
from ecs_input.profiles.response_settings import RESPONSE_SETTINGS, get_setting, replace_settings
from ecs_input.profiles.schema import ProfileContents
from ecs_input.profiles.setting_values import (
    GLYPH_FIELD,
    RUMBLE_FIELD,
    ActionSettingsDict,
    OptionsDict,
    SettingValues,
)
from ecs_input.profiles.toml_file import KeyPath
from ecs_input.profiles.write_guard import allow_write, is_replay_driving

_MUTABLE_ATTRIBUTES: Final = (
    "actions",
    "_setting_values",
    "_default_maps",
    "_file",
    "_chosen_fields",
)


class UserProfile:
    """A name, bindings and settings. Its file holds only what the player has changed.

    Edit its attributes, then ``save``.

    For example::

        profile = UserProfile.load("controls.toml", actions)
        profile.actions.rebind(Act.JUMP, Key.SPACE, Key.J)
        profile.save()

    Args:
        defaults: The game's base map.
        name: The player's name for the profile.
        contexts: The game's contexts.
        response: The game's analog response. With None, whatever the profile does not set follows
            the response of the slot that it is applied to.
        options: The game's own settings.
    """

    def __init__(
        self,
        defaults: ActionMap,
        name: str = "",
        *,
        contexts: Iterable[Context] = (),
        response: AnalogResponse | None = None,
        options: Iterable[Option] = (),
    ) -> None:
        self.name = validate_type("name", name, str)
        self.path: Path | None = None
        self.actions = validate_type("defaults", defaults, ActionMap).copy()
        self.contexts: dict[str, ActionMap] = {}
        self.response = validate_type("response", response or AnalogResponse(), AnalogResponse)
        #: The library's record of the settings. Use the properties that read it.
        self._setting_values = SettingValues(index_options(options))
        #: The game's contexts that the profile has been given.
        self.known_contexts: list[Context] = []
        self._default_maps: dict[str | None, ActionMap] = {None: defaults.copy()}
        self._default_response = self.response
        self._has_default_response = response is not None
        self._file = ProfileFile(ProfileContents("", self._get_declarations()))
        #: The fields that are the player's choice, even where they equal the default.
        self._chosen_fields: set[Field] = set()
        for context in contexts:
            self.actions_for(context)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        defaults: ActionMap,
        *,
        contexts: Iterable[Context] = (),
        response: AnalogResponse | None = None,
        options: Iterable[Option] = (),
        warns: bool = True,
    ) -> Self:
        """Read the file at ``path``. A missing file gives the defaults.

        Args:
            path: The profile's file.
            defaults: The game's base map.
            contexts: The game's contexts.
            response: The game's analog response.
            options: The game's own settings.
            warns: Whether to issue each of ``warnings`` as a ``UserWarning``.

        Raises:
            ProfileError: The file cannot be read, or has a wrong line.
        """
        profile = cls(defaults, contexts=contexts, response=response, options=options)
        profile.path = Path(path)
        declarations = profile._get_declarations()
        profile._file = ProfileFile.load(profile.path, declarations)
        profile._apply_values(profile._file.contents.values)
        profile._add_context_typo_warnings()
        profile._add_conflict_warnings(profile._file.contents.find_new_conflicts(declarations))
        for message in profile.warnings if warns else ():
            issue_warning(f"{path}: {message}")
        return profile

    @property
    def action_settings(self) -> MutableMapping[Action, ActionSettings]:
        """Each action's settings. Any action can be read; ``del`` restores its defaults."""
        return ActionSettingsDict(self._setting_values)

    @property
    def options(self) -> MutableMapping[str, Any]:
        """The value of each of the game's options, by name. ``del`` restores its default."""
        return OptionsDict(self._setting_values)

    @property
    def rumble_strength(self) -> float:
        """The factor on every motor, from 0 to 1."""
        return float(self._setting_values.get_value(RUMBLE_FIELD))

    @rumble_strength.setter
    def rumble_strength(self, strength: float) -> None:
        self._setting_values.set_value(RUMBLE_FIELD, strength)

    @property
    def glyph_family(self) -> ControllerType | None:
        """The family whose names and icons prompts show for a pad, or None for the pad's own."""
        return self._setting_values.get_glyph_family()

    @glyph_family.setter
    def glyph_family(self, family: ControllerType | None) -> None:
        self._setting_values.set_value(GLYPH_FIELD, AUTOMATIC if family is None else family)

    @property
    def unknown(self) -> list[str]:
        """The names of the lines that this version of the game keeps but does not use."""
        return self._file.contents.unknown

    @property
    def warnings(self) -> list[str]:
        """A message for each line that is probably a mistake, or that an update has affected."""
        return self._file.contents.warnings

    def actions_for(self, context: Context) -> ActionMap:
        """Return this player's map for a context: its own rows, with the player's changes.

        Args:
            context: One of the game's contexts. The profile knows it from then on.
        """
        name = validate_type("context", context, Context).name
        defaults = context.actions
        if name not in self.contexts:
            self._add_context(context)
        elif name not in self._default_maps:
            self._default_maps[name] = defaults.copy()
        elif self._default_maps[name]._get_frozen_map() is not defaults._get_frozen_map():
            overrides = self._find_map_overrides(name)
            self.contexts[name], self._default_maps[name] = defaults.copy(), defaults.copy()
            self._apply_values(overrides)
        return self.contexts[name]

    def defaults(self, context: str | None = None) -> ActionMap:
        """Return a copy of one of the game's own maps.

        Args:
            context: The name of a known context, or None for the base map.
        """
        return self._default_maps[context].copy()

    def inherit_response(self, response: AnalogResponse) -> None:
        """Take the settings that the player has not changed, unless a default was given.

        Args:
            response: The game's response on the player's slot.
        """
        if not self._has_default_response:
            overrides = self._find_response_overrides()
            self.response = self._default_response = response
            self._apply_values(overrides)

    def reset(self, action: Action | None = None) -> None:
        """Restore defaults, in every context.

        Args:
            action: The action to reset with its settings, or None for everything but the name.
        """
        for context in self._default_maps:
            self.reset_map(context, action)
        if action is None:
            self.response = self._default_response
            self._chosen_fields &= {NAME_FIELD}
            self._setting_values.values.clear()
        else:
            del self.action_settings[action]
        self._file.discard_unread_lines(None if action is None else get_action_id(action))

    def _reset_controls(self) -> None:
        """Restore every default but those of the game's options."""
        values = self._setting_values.values
        options = {
            field: value for field, value in values.items() if field.kind is FieldKind.OPTION
        }
        chosen_fields = {field for field in self._chosen_fields if field.kind is FieldKind.OPTION}
        self.reset()
        values.update(options)
        self._chosen_fields |= chosen_fields

    def _reset_options(self) -> None:
        values = self._setting_values.values
        for field in [each for each in values if each.kind is FieldKind.OPTION]:
            del values[field]

    def reset_map(self, context: str | None, action: Action | None = None) -> None:
        """Restore defaults in one map only.

        Args:
            context: The name of a known context, or None for the base map.
            action: The action to reset, or None for all.
        """
        default_values = get_map_values(self._default_maps[context], context)
        action_id = None if action is None else get_action_id(action)
        overrides = self._find_map_overrides(context)
        fields = [field for field in overrides if action_id in (None, field.action_id)]
        self._apply_values({f: default_values.get(f, get_empty_value(f)) for f in fields})
        self._chosen_fields.difference_update(fields)

    def reset_response(self, control: str, setting: str) -> None:
        """Restore the default of one setting of the response.

        Args:
            control: A field of ``AnalogResponse``, such as "left_stick".
            setting: Its key in the file, such as "dead_zone".
        """
        if (key_path := (control, setting)) not in RESPONSE_SETTINGS:
            raise ValueError(f"{control}.{setting} is not a setting, as left_stick.dead_zone is")
        default = get_setting(self._default_response, key_path)
        self.response = replace_settings(self.response, {key_path: default})
        self._chosen_fields.discard(Field(FieldKind.RESPONSE, setting=key_path))

    def save(self, path: str | PathLike[str] | None = None) -> None:
        """Write the file in one atomic step, once the new text is checked to load as intended.

        Comments, unknown lines and edits made to the file since it was loaded all stay. While a
        replay is playing, this only warns.

        Args:
            path: The file to write; by default the one that the profile came from.

        Raises:
            ProfileError: The existing file does not load, or the profile cannot be represented.
            OSError: The file is read-only, or cannot be written.
        """
        target = self.path if path is None else Path(path)
        if target is None:
            raise ValueError("this profile has no file yet; call save(path)")
        if self.path is None and is_replay_driving() and not target.exists():
            self.path = target  # for the first save after the replay
        if not allow_write(target):
            return
        values = self._get_values()
        is_own_file = self.path is not None and target.resolve() == self.path.resolve()
        self._file.save(target, values, self._get_declarations(), is_own_file=is_own_file)
        self.path = target
        self._chosen_fields = set(values)

    def copy(self) -> Self:
        """Return an independent copy, which saves to the same file."""
        duplicate = copy(self)
        for name in _MUTABLE_ATTRIBUTES:
            setattr(duplicate, name, getattr(self, name).copy())
        duplicate.contexts = {name: actions.copy() for name, actions in self.contexts.items()}
        return duplicate

    def __repr__(self) -> str:
        return f"UserProfile(name={self.name!r}, path={self.path!r})"

    def _add_context(self, context: Context) -> None:
        """Start from the defaults of ``context``, and apply the file's table for it."""
        name, defaults = context.name, context.actions
        self.contexts[name], self._default_maps[name] = defaults.copy(), defaults.copy()
        self.known_contexts = [*self.known_contexts, context]  # copies share the previous list
        previous_warnings = set(self.warnings)
        contents = self._file.contents
        contents.read_context(name, self._get_names(name), is_strict=False)
        self._apply_values({f: value for f, value in contents.values.items() if f.context == name})
        if any(field.context == name for field in contents.values):
            conflicts = contents.find_new_conflicts(self._get_declarations())
            self._add_conflict_warnings(
                each
                for each in conflicts
                if each.field.context == each.default_field.context == name
            )
        for message in self.warnings:
            if message not in previous_warnings:
                issue_warning(f"{self.path}: {message}")

    def _add_context_typo_warnings(self) -> None:
        for name, table in self._file.contents.unread_contexts.items():
            if match := find_closest_match(name, self.contexts, TYPO_SIMILARITY):
                warning = Message(
                    "[{table}] is unused; did you mean {match}?",
                    table=".".join(table.key_path),
                    match=repr(match),
                )
                self.warnings.append(warning)

    def _add_conflict_warnings(self, conflicts: Iterable[SharedControl]) -> None:
        self.warnings.extend(
            Message(
                "{control} is bound to {action}, and is now also a default of {other}; "
                "rebind one of them",
                control=get_source_name(source),
                action=get_action_title(field.action_id),
                other=get_action_title(default_field.action_id),
            )
            for field, source, default_field in conflicts
        )

    def _get_map(self, context: str | None) -> ActionMap:
        return self.actions if context is None else self.contexts[context]

    def _get_names(self, context: str | None) -> ActionNames:
        return ActionNames(self._default_maps[context], self._default_maps[None])

    def _get_declarations(self) -> Declarations:
        names = {context: self._get_names(context) for context in self._default_maps}
        modal_contexts = {context.name for context in self.known_contexts if context.modal}
        return Declarations(names, self._setting_values.game_options, modal_contexts)

    def _apply_values(self, values: Mapping[Field, Any]) -> None:
        self._chosen_fields.update(values)
        bindings: dict[str | None, list[tuple[Action, Any]]] = {}
        settings: dict[KeyPath, object] = {}
        for field, value in values.items():
            action = get_action(field.action_id)
            if field.kind is FieldKind.NAME:
                self.name = value
            elif field.kind is FieldKind.RESPONSE:
                settings[field.setting] = value
            elif field.kind in SETTING_KINDS:
                self._setting_values.values[field] = value
            elif field.kind is FieldKind.OPPOSITES:
                self._get_map(field.context).set_opposites(action, value.x_rule, value.y_rule)
            else:
                bindings.setdefault(field.context, []).append((action, value))
        if settings:
            self.response = replace_settings(self.response, settings)
        for context, rows in bindings.items():
            self._get_map(context).replace(rows)

    def _get_values(self) -> dict[Field, Any]:
        """Return the value of each line that the file needs."""
        values: dict[Field, Any] = {NAME_FIELD: self.name} if self.name else {}
        for context in (None, *self.contexts):
            self._default_maps.setdefault(context, ActionMap())
            values |= self._find_map_overrides(context)
        return values | self._find_response_overrides() | self._setting_values.values

    def _find_map_overrides(self, context: str | None) -> dict[Field, Any]:
        defaults = self._default_maps[context]
        return find_map_overrides(self._get_map(context), defaults, context, self._chosen_fields)

    def _find_response_overrides(self) -> dict[Field, Any]:
        return find_response_overrides(self.response, self._default_response, self._chosen_fields)


_MAP_KINDS: Final = (FieldKind.BINDING, FieldKind.OPPOSITES)


def find_map_overrides(
    actions: ActionMap, defaults: ActionMap, context: str | None, chosen_fields: Set[Field]
) -> dict[Field, Any]:
    """Return the fields of ``actions`` that differ from ``defaults``, or are ``chosen_fields``."""
    values, default_values = get_map_values(actions, context), get_map_values(defaults, context)
    chosen = [f for f in chosen_fields if f.context == context and f.kind in _MAP_KINDS]
    return {
        field: values.get(field, get_empty_value(field))
        for field in (*default_values, *values, *chosen)
        if values.get(field) != default_values.get(field) or field in chosen_fields
    }


def find_response_overrides(
    response: AnalogResponse, defaults: AnalogResponse, chosen_fields: Set[Field]
) -> dict[Field, Any]:
    """Return the fields of ``response`` that differ from ``defaults``, or are ``chosen_fields``."""
    overrides = {}
    for setting in RESPONSE_SETTINGS:
        field = Field(FieldKind.RESPONSE, setting=setting)
        value = get_setting(response, setting)
        if value != get_setting(defaults, setting) or field in chosen_fields:
            overrides[field] = value
    return overrides


def get_map_values(actions: ActionMap, context: str | None) -> dict[Field, Any]:
    values: dict[Field, Any] = {
        Field(FieldKind.BINDING, action_id, context): tuple(sources)
        for action_id, sources in actions._group_sources().items()
    }
    for action_id, rule in actions._get_frozen_map().opposites.items():
        values[Field(FieldKind.OPPOSITES, action_id, context)] = rule
    return values


def get_empty_value(field: Field) -> object:
    return NEUTRAL_RULES if field.kind is FieldKind.OPPOSITES else ()
