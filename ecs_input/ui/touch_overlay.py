"""Draws the on-screen sticks and buttons."""

from functools import lru_cache
from typing import Final

import pygame
from pygame import Rect, Surface, Vector2

from ecs_input.components.on_screen import OnScreenStick
from ecs_input.controls.gamepad import TOUCH_DEVICE, TOUCH_FAMILY
from ecs_input.controls.source import Source
from ecs_input.controls.translation import translate_text
from ecs_input.controls.validation import validate_number, validate_type
from ecs_input.devices.on_screen_pads import OnScreenControl
from ecs_input.prompts.labels import create_source_prompt
from ecs_input.systems.runtime import InputRuntime
from ecs_input.systems.stage_processor import get_runtime
from ecs_input.ui.glyphs import Glyphs
from ecs_input.ui.panels import render_panel
from ecs_input.ui.text import TextStyle, measure_text, render_text
from ecs_input.ui.theme import DEFAULT_THEME, Color

#: The size of a glyph, as a fraction of the shorter side of its button or of its stick's ring.
_GLYPH_FRACTION: Final = 0.45
_MIN_GLYPH_HEIGHT: Final = 11

_MAX_ROUND_RATIO: Final = 1.35


class TouchOverlay:
    """Draws a slot's on-screen controls while touch is its active device.

    Args:
        glyphs: What draws the label of each control. Its theme gives the colours.
        opacity: The opacity of a control that no finger is on, from 0 to 1.
        always: Whether to draw them whichever device is active, as on a phone.
    """

    def __init__(
        self, glyphs: Glyphs | None = None, opacity: float = 0.5, *, always: bool = False
    ) -> None:
        self._glyphs = validate_type("glyphs", glyphs or Glyphs(), Glyphs)
        self._theme = self._glyphs.theme or DEFAULT_THEME
        self.opacity = validate_number("opacity", opacity, 0, 1)
        self.always = always

    def draw(self, surface: Surface) -> None:
        """Draw the controls of the current world.

        Args:
            surface: The window's surface, or the picture of a ``Viewport``.
        """
        runtime = get_runtime("a TouchOverlay")
        touch = runtime.device_set.touch
        viewport = runtime.device_set.mouse.viewport
        picture = Rect(viewport.rect(surface.size)) if viewport else surface.get_rect()
        touch.update_controls()
        for control in reversed(touch.controls):
            is_touched = runtime.state._slot_states[control.slot].device == TOUCH_DEVICE
            if (self.always or is_touched) and touch.is_live(control):
                self._draw_control(surface, picture, control, runtime)

    def _draw_control(
        self, surface: Surface, picture: Rect, control: OnScreenControl, runtime: InputRuntime
    ) -> None:
        touch = runtime.device_set.touch
        theme = self._theme
        component = control.component
        finger = next((each for each in touch.fingers.values() if each.control == control), None)
        left, top, width, height = component.area
        position = (left * picture.width, top * picture.height)
        box = Rect(position, (width * picture.width, height * picture.height))
        box.move_ip(picture.topleft)
        label_centre = Vector2(box.center)
        if isinstance(component, OnScreenStick):
            radius = component.radius * min(picture.size)
            if finger:
                scale = Vector2(picture.size).elementwise() / Vector2(touch.get_picture_size())
                box.center = picture.topleft + scale.elementwise() * Vector2(finger.origin)
                deflection = Vector2(touch.get_stick_position(finger, component))
                label_centre = box.center + deflection * radius
            box = Rect(0, 0, 2 * radius, 2 * radius).move_to(center=box.center)
        elif any(
            1 / _MAX_ROUND_RATIO < width * n / height < _MAX_ROUND_RATIO for n in (16 / 9, 9 / 16)
        ):
            # It is round on a usual screen, so it stays round when that is turned.
            box = Rect(0, 0, min(box.size), min(box.size)).move_to(center=box.center)
        glyph_height = min(1024, max(_MIN_GLYPH_HEIGHT, round(min(box.size) * _GLYPH_FRACTION)))
        if component.label is None:
            glyph_family = runtime.diagnostics.get_glyph_family(control.slot)
            prompt = create_source_prompt(Source(control.pad_control), TOUCH_FAMILY, glyph_family)
            glyph = self._glyphs.render(prompt, glyph_height)
        else:
            text, style = translate_text(component.label), TextStyle(glyph_height, theme.font)
            scale_factor = min(1, 0.8 * box.width / max(1, measure_text(text, style)))
            glyph = render_text(
                text, style._replace(size=max(4, int(glyph_height * scale_factor))), theme.text
            )
        alpha = round(255 * (max(0.85, self.opacity) if finger else self.opacity))
        colors = (theme.focus, theme.accent) if finger else (theme.panel, theme.outline)
        if min(box.size) > 0:
            surface.blit(_fade_image(_render_base(box.size, *colors), alpha * 2 // 3), box)
        surface.blit(_fade_image(glyph, alpha), glyph.get_rect(center=label_centre))


def _render_base(size: tuple[int, int], color: Color, border: Color) -> Surface:
    return render_panel(size, color, min(size) // 2, border, max(1, min(size) // 40))


@lru_cache(maxsize=64)
def _fade_image(image: Surface, alpha: int) -> Surface:
    faded = image.copy()
    faded.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    return faded
