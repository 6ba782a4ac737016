"""Reads, edits and writes a profile's TOML, preserving its comments and layout."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

import tomlrt

from ecs_input.mapping.notation import describe_typographic_mistake
from ecs_input.mapping.options import normalize_key
from ecs_input.profiles.atomic_file import replace_file, retry_while_locked

type KeyPath = tuple[str, ...]
"""The keys that lead from the top of a file to a table or a value."""

MAX_BYTES: Final = 1_000_000

#: Limits within which tomlrt's time and memory are linear in the size of the file.
_MAX_KEY_DEPTH: Final = 100
_MAX_WORD_LENGTH: Final = 4300
#: An unterminated string matches too, so that no text is scanned twice.
_STRING_OR_COMMENT: Final = re.compile(
    r'"""(?:[^\\"]|\\[\s\S]?|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|(#.*)"
)
_KEY_OR_VALUE: Final = re.compile(r"[^=,\[\]{}\n]{100,}")
#: How much of a wrong line is examined for its cause.
_MAX_ADVICE_LENGTH: Final = 500
_NAME_LINE: Final = re.compile(r"""^[ \t]*["']?name["']?[ \t]*=.*""", re.IGNORECASE | re.MULTILINE)
_BARE_WORD: Final = re.compile(
    r"=\s*(?!true\b|false\b)([^\W\d](?:[\w -]*[\w-])?|[\d.]+ ?%)\s*(?:#|$)"
)
_CURLY_QUOTES: Final = re.compile(r"=\s*(?:[‘’‚“”„«»]|\"(?!.*\"))(.*)[‘’‚“”„«»\"]")


class ProfileError(ValueError):
    """A profile that cannot be read, or saved without loss. Its file is left as it was."""


def read_text(path: Path) -> str | None:
    """Return the text of the file at ``path``, or None if there is no such file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ProfileError(f"{path}: a profile is limited to 1 MB; is this the right file?")
        return retry_while_locked(lambda: path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        raise ProfileError(f"{path}: this is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise ProfileError(f"{path}: {error.strerror}") from error


def write_text(path: Path, text: str) -> None:
    """Replace the file at ``path`` with ``text``, unless the result would be too large to load."""
    if len(text.encode()) + text.count("\n") > MAX_BYTES:  # Windows adds a byte to each line
        raise ProfileError(f"{path}: the profile would be over its limit of 1 MB, and is not saved")
    replace_file(path, text)


def parse_text(text: str) -> dict[str, Any]:
    """Return the data in ``text``, or raise ``ValueError`` with the likely cause."""
    _validate_limits(text)
    try:
        return tomlrt.loads(text).to_dict()
    except (tomlrt.TOMLError, RecursionError, ValueError) as error:
        line = text.split("\n")[error.line - 1] if isinstance(error, tomlrt.TOMLParseError) else ""
        advice = _suggest_syntax_fix(line[:_MAX_ADVICE_LENGTH])
        raise ValueError(f"this is not valid TOML ({str(error)[:200]}); {advice}") from error


def find_profile_name(path: Path) -> str | None:
    """Return the name in a file that may have errors on other lines, or None if it has none."""
    try:
        match = _NAME_LINE.search(read_text(path) or "")
        line = match and _CURLY_QUOTES.sub(r'= "\1"', match[0][:_MAX_WORD_LENGTH])
        return str(*parse_text(line).values()) if line else None
    except ValueError:
        return None


def edit_text(text: str, values: Mapping[KeyPath, Any]) -> str:
    """Return ``text`` with each of ``values`` set, or removed if it is None.

    The comments of a removed or replaced line move to the end of the file.
    """
    if not values:
        return text
    document = tomlrt.loads(text if text.endswith("\n") or not text else f"{text}\n")
    tables: dict[KeyPath, _Table] = {(): _Table(document, {})}
    for key_path, value in values.items():
        if value is not None:
            _ensure_table(tables, key_path[:-1]).lines[key_path[-1]] = value
    for key_path in (key_path for key_path, value in values.items() if value is None):
        _remove_value(document, key_path)
    edited_text = tomlrt.dumps(document)
    removed_comments = _count_comments(text) - _count_comments(edited_text)
    return edited_text + "".join(f"{comment}\n" for comment in removed_comments.elements())


def _validate_limits(text: str) -> None:
    for word in _KEY_OR_VALUE.findall(_STRING_OR_COMMENT.sub('"', text)):
        if word.count(".") >= _MAX_KEY_DEPTH:
            raise ValueError(f"a dotted key is limited to {_MAX_KEY_DEPTH} parts; remove that line")
        if len(word.strip()) > _MAX_WORD_LENGTH:
            raise ValueError(
                f"a key or number is limited to {_MAX_WORD_LENGTH:,} characters; "
                f"remove the line with {word.strip()[:20]}..."
            )


def _suggest_syntax_fix(line: str) -> str:
    if "\N{NO-BREAK SPACE}" in line:
        return "replace the no-break space on that line with an ordinary space"
    if match := _BARE_WORD.search(line):
        word = match[1]
        if word.lower() in ("true", "false"):
            return f"write {word.lower()} in lower case"
        return f'write "{word}" in quotes'
    return describe_typographic_mistake(line) or 'lines look like JUMP = ["key:space"]'


class _Table(NamedTuple):
    lines: Any
    #: Each of its keys, by normalized key. It is filled when first needed.
    spellings: dict[str, str]


def _ensure_table(tables: dict[KeyPath, _Table], key_path: KeyPath) -> _Table:
    """Return the table at ``key_path`` however the file spells it, and add it if it is missing."""
    if key_path not in tables:
        parent, spellings = _ensure_table(tables, key_path[:-1])
        key = key_path[-1]
        if not spellings:
            spellings.update((normalize_key(other), other) for other in parent)
        key = key if key in parent else spellings.setdefault(normalize_key(key), key)
        if not isinstance(parent.get(key, {}), Mapping):
            name = ".".join(key_path)
            raise ValueError(f"the file is unchanged, because [{name}] is needed; rename its {key}")
        tables[key_path] = _Table(parent.ensure_table([key]), {})
    return tables[key_path]


def _remove_value(table: Any, key_path: KeyPath) -> None:
    """Remove the value at ``key_path``, and each table that this leaves empty."""
    key, *rest = key_path
    child = table.get(key)
    if rest and isinstance(child, Mapping):
        _remove_value(child, tuple(rest))
    if key in table and (not rest or child == {}):
        del table[key]


def _count_comments(text: str) -> Counter[str]:
    return Counter(comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment)
