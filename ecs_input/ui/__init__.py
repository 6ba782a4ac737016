"""What draws with pygame: glyphs, the controls menu, an overlay and the probe."""

from ecs_input.menu.controls_menu import ControlsMenu
from ecs_input.prompts.explanation import explain
from ecs_input.prompts.labels import Prompt, PromptPart, prompt
from ecs_input.ui.glyphs import Glyphs
from ecs_input.ui.menu_view import MenuView
from ecs_input.ui.overlay import Overlay
from ecs_input.ui.theme import Theme
from ecs_input.ui.touch_overlay import TouchOverlay

__all__ = [
    "ControlsMenu",
    "Glyphs",
    "MenuView",
    "Overlay",
    "Prompt",
    "PromptPart",
    "Theme",
    "TouchOverlay",
    "explain",
    "prompt",
]
