"""The bases of the components."""

from typing import Final, Self


class ExactComponent:
    """Refuses subclasses of a component, since esper's queries match only the exact type."""

    __slots__ = ()

    def __init_subclass__(cls, *, is_queried: bool = False) -> None:
        """Raise ``TypeError`` for an indirect subclass, unless the library queries its type."""
        if not is_queried and ExactComponent not in cls.__bases__:
            name = next(base for base in cls.__bases__ if issubclass(base, ExactComponent)).__name__
            raise TypeError(
                f"{cls.__name__} cannot subclass {name}, because esper finds a component only by "
                f"its exact type; add {name} itself, and keep your own data in another component"
            )


class _ComponentUsage:
    def __init__(self) -> None:
        self.has_input_components = self.has_output_components = False


component_usage: Final = _ComponentUsage()


# These override ``__new__``, since copying and unpickling skip ``__init__``.
class InputComponent:
    """A base of the components that ``PlatformProcessor`` reads."""

    __slots__ = ()

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        component_usage.has_input_components = True
        return super().__new__(cls)


class OutputComponent:
    """A base of the components that ``VibrationProcessor`` reads besides those of rumble."""

    __slots__ = ()

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        component_usage.has_output_components = True
        return super().__new__(cls)
