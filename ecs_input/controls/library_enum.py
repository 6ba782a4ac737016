"""The base of the library's own enums."""

from enum import Enum


class LibraryEnum(Enum):
    """An enum whose members print as they are written in code, and are rejected as actions."""

    # Members are singletons, and Enum's own hash is a Python call.
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"
