"""The name, family and button layout of one of SDL's devices."""

import re
from contextlib import suppress
from typing import Any, Final

from ecs_input.backend import sdl
from ecs_input.controls.gamepad import ControllerType, PadButton

#: The family of each SDL_GameControllerType.
_FAMILIES: Final[dict[int | None, ControllerType]] = {
    **dict.fromkeys((1, 2), ControllerType.XBOX),
    **dict.fromkeys((3, 4, 7), ControllerType.PLAYSTATION),
    **dict.fromkeys((5, 11, 12, 13), ControllerType.NINTENDO),
    None: ControllerType.UNKNOWN,
}
_LABEL_HINT: Final = re.compile(r"hint:(!?)SDL_GAMECONTROLLER_USE_BUTTON_LABELS")


def get_name(index: int, handle: Any, is_mapped: bool) -> str:
    """Return the name of the device at ``index``, which is open as pygame's ``handle``."""
    try:
        name = sdl.get_device_name(index, is_mapped)
        return name or (handle.name if is_mapped else handle.get_name()) or ""
    except UnicodeDecodeError as error:
        return error.object.decode(errors="replace")


def identify_layout(
    index: int, instance_id: int, controller: Any, name: str
) -> tuple[ControllerType, list[PadButton]]:
    """Return a mapped pad's family, and the button for each of SDL's button numbers.

    A mapping that depends on the label hint is that of a pad with Nintendo's lettering. SDL chose
    it inside ``pygame.init()``, before the hint was set, so it may still report labels.
    """
    family = _FAMILIES.get(sdl.get_controller_type(instance_id), ControllerType.STANDARD)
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
