"""The name, family and button layout of one of SDL's devices."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Final, NamedTuple

from ecs_input.backend import sdl
from ecs_input.controls.gamepad import ControllerType, PadButton
from ecs_input.controls.joystick import JOYSTICK_CONTROL_COUNT, JoyButton

#: The family of each SDL_GameControllerType.
_FAMILIES: Final[dict[int | None, ControllerType]] = {
    **dict.fromkeys((1, 2), ControllerType.XBOX),
    **dict.fromkeys((3, 4, 7), ControllerType.PLAYSTATION),
    **dict.fromkeys((5, 11, 12, 13), ControllerType.NINTENDO),
    None: ControllerType.UNKNOWN,
}
_JOY_BUTTONS: Final = tuple(map(JoyButton, range(JOYSTICK_CONTROL_COUNT)))
_LABEL_HINT: Final = re.compile(r"hint:(!?)SDL_GAMECONTROLLER_USE_BUTTON_LABELS")


class DeviceIdentity(NamedTuple):
    name: str
    model: str
    #: SDL's type of a mapped pad.
    controller_type: int | None
    family: ControllerType
    buttons: Sequence[PadButton | JoyButton]


def identify_device(index: int, instance_id: int, handle: Any, is_mapped: bool) -> DeviceIdentity:
    """Describe the device at ``index``, which is open as pygame's ``handle``."""
    name, model = _get_name(index, handle, is_mapped), sdl.get_model(instance_id)
    controller_type = sdl.get_controller_type(instance_id)
    if not is_mapped:
        return DeviceIdentity(name, model, controller_type, ControllerType.UNKNOWN, _JOY_BUTTONS)
    layout = _identify_layout(index, controller_type, handle, name)
    return DeviceIdentity(name, model, controller_type, *layout)


def _get_name(index: int, handle: Any, is_mapped: bool) -> str:
    try:
        name = sdl.get_device_name(index, is_mapped)
        return name or (handle.name if is_mapped else handle.get_name()) or ""
    except UnicodeDecodeError as error:
        return error.object.decode(errors="replace")


def _identify_layout(
    index: int, controller_type: int | None, controller: Any, name: str
) -> tuple[ControllerType, list[PadButton]]:
    """Return a mapped pad's family, and the button for each of SDL's button numbers.

    A mapping that depends on the label hint is that of a pad with Nintendo's lettering. SDL chose
    it inside ``pygame.init()``, before the hint was set, so it may still report labels.
    """
    family = _FAMILIES.get(controller_type, ControllerType.STANDARD)
    mapping = sdl.get_mapping(index)
    if mapping is None:
        with suppress(UnicodeDecodeError):
            mapping = f"hint:{controller.get_mapping().get('hint')}"
    positions = list(range(PadButton.TOUCHPAD.value + 1))
    if hint := _LABEL_HINT.search(mapping or ""):
        family, (is_negated,) = ControllerType.NINTENDO, hint.groups()
        if not is_negated:
            positions[:4] = (0, 2, 1, 3) if "gamecube" in name.lower() else (1, 0, 3, 2)
    return family, list(map(PadButton, positions))
