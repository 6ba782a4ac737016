"""A directory of profiles."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from itertools import chain, count
from os import PathLike
from pathlib import Path
from typing import Any, Final, NamedTuple, Self

import platformdirs

from ecs_input.controls.analog import AnalogResponse
from ecs_input.controls.validation import find_closest_match, validate_type
from ecs_input.controls.warning import issue_warning
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.context import Context
from ecs_input.mapping.options import Option, index_options
from ecs_input.profiles.atomic_file import retry_while_locked
from ecs_input.profiles.toml_file import ProfileError, find_profile_name
from ecs_input.profiles.user_profile import UserProfile
from ecs_input.profiles.write_guard import allow_write

MAX_NAME_LENGTH: Final = 200


class _ScanResult(NamedTuple):
    profiles: dict[str, UserProfile]
    errors: dict[Path, ProfileError]


class Profiles:
    """Profiles by name. A name is any text: it is stored in the file, and never used as a path.

    For example::

        profile = Profiles.for_game("My game", actions).load_or_create("Player 1")
        resource(Bindings).apply(profile)

    Args:
        folder: The directory of the files. It is created by the first save.
        defaults: The game's base map.
        contexts: The game's contexts.
        response: The game's analog response, as for ``UserProfile``.
        options: The game's own settings.
    """

    def __init__(
        self,
        folder: str | PathLike[str],
        defaults: ActionMap,
        *,
        contexts: Iterable[Context] = (),
        response: AnalogResponse | None = None,
        options: Iterable[Option] = (),
    ) -> None:
        self.folder = Path(folder)
        self._defaults = validate_type("defaults", defaults, ActionMap).copy()
        self._profile_arguments: dict[str, Any] = {
            "contexts": list(contexts),
            "response": response,
            "options": list(index_options(options).values()),
        }
        #: Where the last scan found each profile, by normalized name.
        self._known_paths: dict[str, Path] = {}

    @classmethod
    def for_game(
        cls,
        game: str,
        defaults: ActionMap,
        *,
        contexts: Iterable[Context] = (),
        response: AnalogResponse | None = None,
        options: Iterable[Option] = (),
    ) -> Self:
        """Return the profiles in the system's directory for a game's settings.

        Args:
            game: The game's name, which becomes a directory's: letters, digits and spaces.
            defaults: The game's base map.
            contexts: The game's contexts.
            response: The game's analog response, as for ``UserProfile``.
            options: The game's own settings.
        """
        if not re.fullmatch(r"\w[\w .'!&()-]*", validate_type("game", game, str)):
            raise ValueError(f"{game!r} cannot name a directory; use letters, digits and spaces")
        directory = platformdirs.user_config_path(game, appauthor=False) / "profiles"
        return cls(directory, defaults, contexts=contexts, response=response, options=options)

    def names(self) -> list[str]:
        """Return the names of the profiles that load, sorted."""
        names = (profile.name for profile in self._scan_directory().profiles.values())
        return sorted(names, key=lambda name: (name.casefold(), name))

    def broken(self) -> dict[Path, ProfileError]:
        """Return the files that do not load, each with its error."""
        return self._scan_directory().errors

    def load(self, name: str) -> UserProfile:
        """Return the existing profile called ``name``. Its ``save()`` writes it back.

        Raises:
            ProfileError: There is no such profile, or its file does not load.
        """
        if profile := self._find_profile(name):
            return profile
        match = find_closest_match(name, self.names(), 0.5)
        advice = f"did you mean {match!r}?" if match else "create it first"
        raise ProfileError(f"{self.folder} has no profile named {name!r}; {advice}")

    def load_or_create(self, name: str) -> UserProfile:
        """Return a profile, which is created if it does not exist.

        Args:
            name: The profile's name, of 1 to 200 characters.
        """
        return self._find_profile(name) or self.create(name)

    def create(self, name: str) -> UserProfile:
        """Save and return a new profile with the defaults.

        Args:
            name: An unused name of 1 to 200 characters.
        """
        profile = UserProfile(self._defaults, name, **self._profile_arguments)
        self._validate_unused_name(name)
        profile.save(self._find_unused_path(name))
        return profile

    def rename(self, old: str, new: str) -> UserProfile:
        """Rename a profile, and return it. Its file keeps its path.

        Args:
            old: The current name.
            new: An unused name of 1 to 200 characters.
        """
        profile = self.load(old)
        if new != profile.name:
            if _normalize_name(new) != _normalize_name(profile.name):
                self._validate_unused_name(new)
            profile.name = new
            profile.save()
        return profile

    def delete(self, name: str) -> None:
        """Delete the file of the profile called ``name``."""
        if (path := self.load(name).path) and allow_write(path):
            retry_while_locked(path.unlink)

    def _find_profile(self, name: str) -> UserProfile | None:
        if (profile := self._load_likely_file(name)) is None:
            profiles, errors = self._scan_directory()
            profile = profiles.get(_normalize_name(name))
            for path, error in () if profile else errors.items():
                if self._is_file_of(path, name):
                    raise error  # a second profile of that name would clash once this is corrected
        if profile:
            for message in profile.warnings:
                issue_warning(f"{profile.path}: {message}")
        return profile

    def _load_likely_file(self, name: str) -> UserProfile | None:
        """Return the profile if it is where it was created or last seen, which needs no scan."""
        default_path = self._get_default_path(name)
        key = _normalize_name(name)
        for path in filter(Path.exists, (default_path, self._known_paths.get(key, default_path))):
            with suppress(ProfileError):
                if _normalize_name((profile := self._load_file(path)).name) == key:
                    return profile
        return None

    def _load_file(self, path: Path) -> UserProfile:
        profile = UserProfile.load(path, self._defaults, **self._profile_arguments, warns=False)
        profile.name = profile.name or path.stem
        return profile

    def _is_file_of(self, path: Path, name: str) -> bool:
        """Return whether the file at ``path``, which does not load, belongs to ``name``."""
        stored_name = find_profile_name(path)
        if stored_name is None and path.stem.startswith(self._get_default_path(name).stem):
            return True
        return _normalize_name(stored_name or path.stem) == _normalize_name(name)

    def _scan_directory(self) -> _ScanResult:
        loaded: list[tuple[Path, UserProfile]] = []
        errors: dict[Path, ProfileError] = {}
        # Shortest first, so that a copy of a file does not displace the original.
        paths = self.folder.glob("*.toml", case_sensitive=False)
        for path in sorted(paths, key=lambda path: (len(path.name), path)):
            try:
                loaded.append((path, self._load_file(path)))
            except ProfileError as error:
                errors[path] = error
        loaded.sort(key=lambda item: item[0].name != _get_file_name(item[1].name))
        profiles: dict[str, UserProfile] = {}
        for path, profile in loaded:
            key = _normalize_name(profile.name)
            if (first := profiles.setdefault(key, profile)) is profile:
                self._known_paths[key] = path
            else:
                problem = f"{path}: {first.path} is also named {profile.name!r}; change one name"
                errors[path] = ProfileError(problem)
        return _ScanResult(profiles, errors)

    def _get_default_path(self, name: str) -> Path:
        if not validate_type("name", name, str).strip() or len(name) > MAX_NAME_LENGTH:
            raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} characters, got {name[:40]!r}")
        return self.folder / _get_file_name(name)

    def _validate_unused_name(self, name: str) -> None:
        if self._find_profile(name):
            raise ProfileError(f"there is already a profile named {name!r}; choose another name")

    def _find_unused_path(self, name: str) -> Path:
        path = self._get_default_path(name)
        numbered_paths = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
        return next(each for each in chain((path,), numbered_paths) if not each.exists())


def _normalize_name(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _get_file_name(name: str) -> str:
    name = _normalize_name(name)
    readable_part = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:32] or "player"
    return f"{readable_part}-{sha256(name.encode()).hexdigest()[:8]}.toml"
