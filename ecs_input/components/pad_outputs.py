"""A pad's motors, light bar and adaptive triggers. A pad that lacks one ignores it."""

from typing import Final, Self

from attrs import Attribute, field, frozen

from ecs_input.components.bases import ExactComponent, OutputComponent
from ecs_input.controls.gamepad import Trigger
from ecs_input.controls.validation import validate_integer, validate_number, validate_type


def _validate_level(levels: object, attribute: Attribute[int], level: int) -> None:
    if type(level) is not int or not 0 <= level <= 255:
        validate_integer(f"MotorLevels.{attribute.name}", level, 0, 255)


@frozen
class MotorLevels(ExactComponent):
    """On an entity, its owner's pads rumble for as long as the component is there.

    Args:
        low: The low-frequency motor, an int from 0 to 255.
        high: The high-frequency motor, likewise.
        trigger_left: The left trigger's motor, likewise.
        trigger_right: The right trigger's motor, likewise.
    """

    low: int = field(default=0, validator=_validate_level)
    high: int = field(default=0, validator=_validate_level)
    trigger_left: int = field(default=0, validator=_validate_level)
    trigger_right: int = field(default=0, validator=_validate_level)

    def __bool__(self) -> bool:
        return bool(self.low or self.high or self.trigger_left or self.trigger_right)

    def __or__(self, other: MotorLevels) -> MotorLevels:
        """Return the stronger level of each motor."""
        if (
            self.low >= other.low
            and self.high >= other.high
            and self.trigger_left >= other.trigger_left
            and self.trigger_right >= other.trigger_right
        ):
            return self
        return MotorLevels(
            max(self.low, other.low),
            max(self.high, other.high),
            max(self.trigger_left, other.trigger_left),
            max(self.trigger_right, other.trigger_right),
        )


SILENCE: Final = MotorLevels()


def _validate_channel(color: object, attribute: Attribute[int], level: int) -> None:
    validate_integer(f"LightColor.{attribute.name}", level, 0, 255)


@frozen
class LightColor(ExactComponent, OutputComponent):
    """On an entity, its owner's pads show this colour. Of several, the newest entity's counts.

    Args:
        red: An int from 0 to 255.
        green: Likewise.
        blue: Likewise.
    """

    red: int = field(validator=_validate_channel)
    green: int = field(validator=_validate_channel)
    blue: int = field(validator=_validate_channel)


@frozen
class TriggerEffect(ExactComponent, OutputComponent):
    """On an entity, its owner's triggers resist or vibrate. Of several, the strongest counts.

    Args:
        trigger: The trigger, or None for both.
        strength: The force, from 0 to 1.
        start: The pull from which it acts, from 0 to 1.
        frequency: Vibrations per second, an int from 1 to 255; or 0 for a steady resistance.
    """

    trigger: Trigger | None
    strength: float = 1.0
    start: float = 0.0
    frequency: int = 0

    def __attrs_post_init__(self) -> None:
        if self.trigger is not None:
            validate_type("TriggerEffect.trigger", self.trigger, Trigger)
        validate_number("TriggerEffect.strength", self.strength, 0, 1)
        validate_number("TriggerEffect.start", self.start, 0, 1)
        validate_integer("TriggerEffect.frequency", self.frequency, 0, 255)

    @classmethod
    def resistance(cls, trigger: Trigger | None, strength: float = 1.0, start: float = 0.0) -> Self:
        """Return a steady resistance, as of a bow or a brake.

        Args:
            trigger: The trigger, or None for both.
            strength: The force, from 0 to 1.
            start: The pull from which it acts, from 0 to 1.
        """
        return cls(trigger, strength, start)

    @classmethod
    def vibration(
        cls, trigger: Trigger | None, strength: float = 1.0, start: float = 0.0, frequency: int = 15
    ) -> Self:
        """Return a vibration, as of an automatic weapon.

        Args:
            trigger: The trigger, or None for both.
            strength: The force, from 0 to 1.
            start: The pull from which it acts, from 0 to 1.
            frequency: Vibrations per second, an int from 1 to 255.
        """
        return cls(trigger, strength, start, validate_integer("frequency", frequency, 1, 255))
