"""The built-in picture of each control, with smooth edges."""

import pygame
from pygame import Rect, Surface, Vector2, draw

from ecs_input.controls.mouse import MouseButton
from ecs_input.ui.glyph_shapes import DIRECTIONS, Direction, GlyphShape, Shape
from ecs_input.ui.panels import OVERSAMPLE
from ecs_input.ui.text import TextStyle, render_text
from ecs_input.ui.theme import Color, Theme


def draw_smooth_glyph(glyph: GlyphShape, theme: Theme, height: int) -> Surface:
    """Return a glyph at ``height``. It is drawn large and shrunk, so it is smooth at any size."""
    factor = OVERSAMPLE if height <= 128 else 2
    large = _draw_shape(glyph, theme, height * factor)
    return pygame.transform.smoothscale(large, (max(1, round(large.width / factor)), height))


def _draw_shape(glyph: GlyphShape, theme: Theme, size: int) -> Surface:
    match glyph.shape:
        case Shape.TEXT:
            image = _create_image(size * 0.5, size, glyph.label_color)
            _draw_label(theme, image, glyph.label, size * 0.8, glyph.label_color)
            return image
        case Shape.DPAD:
            return _draw_dpad(theme, size, glyph.direction)
        case Shape.KEY:
            return _draw_keycap(theme, glyph.label, size, glyph.direction)
        case Shape.MOUSE:
            return _draw_mouse(theme, glyph, size)
        case Shape.FACE_BUTTON:
            return _draw_face_button(theme, glyph.label, size, glyph.label_color)
        case Shape.STICK:
            return _draw_stick(theme, glyph.label, size, glyph.direction)
    return _draw_labelled_button(theme, glyph.label, size, glyph.shape is Shape.TRIGGER)


def _get_style(theme: Theme, size: float) -> TextStyle:
    return TextStyle(max(1, round(size)), theme.font)


def _create_image(width: float, height: float, edge: Color) -> Surface:
    image = Surface((round(width), round(height)), pygame.SRCALPHA)
    image.fill((*edge[:3], 0))  # so that shrinking blends toward the edge's colour, and not black
    return image


def _measure_label(theme: Theme, text: str, size: float, color: Color) -> int:
    return render_text(text, _get_style(theme, size), color).width


def _draw_label(
    theme: Theme, image: Surface, text: str, size: float, color: Color, y_offset: float = 0
) -> None:
    text_image = render_text(text, _get_style(theme, size), color)
    bounds = text_image.get_bounding_rect()
    # Words share a baseline, while a lone letter or sign is centred by its bounds.
    middle = bounds.centery if len(text) == 1 else text_image.height / 2
    image.blit(text_image, (image.width / 2 - bounds.centerx, image.height / 2 - middle - y_offset))


def _draw_arrow(
    image: Surface, centre: Vector2, direction: Direction, extent: float, color: Color
) -> None:
    forward = Vector2(direction) * extent
    side = forward.rotate(90)
    tip = centre + forward * 0.8
    base = centre - forward * 0.6
    draw.polygon(image, color, [tip, base + side, base - side])


def _draw_keycap(theme: Theme, label: str, size: int, direction: Direction | None) -> Surface:
    font_size = size * (0.72 if len(label) == 1 else 0.58)
    width: float = size
    if not direction:
        width = max(size, _measure_label(theme, label, font_size, theme.key_text) + size * 0.45)
    image = _create_image(width, size, theme.outline)
    radius = round(size / 5 * theme.corner_radius)
    draw.rect(image, theme.outline, image.get_rect(), border_radius=radius)
    draw.rect(image, theme.key, (0, 0, image.width, size * 0.88), border_radius=radius)
    if direction:
        _draw_arrow(image, Vector2(size / 2, size * 0.44), direction, size * 0.2, theme.key_text)
    else:
        _draw_label(theme, image, label, font_size, theme.key_text, size * 0.06)
    return image


def _draw_disc(theme: Theme, size: int, radius: float = 0.5) -> Surface:
    image = _create_image(size, size, theme.outline)
    draw.circle(image, theme.outline, (size / 2, size / 2), size * radius)
    draw.circle(image, theme.button, (size / 2, size / 2), size * (radius - 0.05))
    return image


def _draw_face_button(theme: Theme, label: str, size: int, color: Color) -> Surface:
    image = _draw_disc(theme, size)
    centre = Vector2(size / 2)
    line_width = max(1, round(size * 0.07))
    if label == "✕":
        for angle in (45, 135):
            parallel = Vector2(size * 0.29, 0).rotate(angle)
            perpendicular = Vector2(0, line_width * 0.55).rotate(angle)
            corners = [
                parallel + perpendicular,
                parallel - perpendicular,
                -parallel - perpendicular,
                perpendicular - parallel,
            ]
            draw.polygon(image, color, [centre + corner for corner in corners])
    elif label == "○":
        draw.circle(image, color, centre, size * 0.27, line_width)
    elif label == "□":
        square = Rect(0, 0, size * 0.46, size * 0.46).move_to(center=centre)
        draw.rect(image, color, square, line_width)
    elif label == "△":
        for fill, extent in ((color, size * 0.32), (theme.button, size * 0.32 - 2 * line_width)):
            corners = [Vector2(0, -extent).rotate(120 * n) for n in range(3)]
            draw.polygon(image, fill, [centre + corner for corner in corners])
    else:
        _draw_label(theme, image, label, size * 0.78, color)
    return image


def _draw_stick(theme: Theme, label: str, size: int, direction: Direction | None) -> Surface:
    image = _draw_disc(theme, size, 0.34)
    centre = Vector2(size / 2)
    extent = size * (0.13 if direction else 0.09)
    color = theme.accent if direction else theme.outline
    for each in [direction] if direction else DIRECTIONS.values():
        arrow_centre = centre + Vector2(each) * (size * 0.5 - extent * 0.8)
        _draw_arrow(image, arrow_centre, each, extent, color)
    _draw_label(theme, image, label, size * (0.56 if len(label) == 1 else 0.42), theme.button_text)
    return image


def _draw_dpad(theme: Theme, size: int, direction: Direction | None) -> Surface:
    image = _create_image(size, size, theme.outline)
    arm = size * 0.38
    centre = Vector2(size / 2)
    for color, inset in ((theme.outline, 0), (theme.button, size * 0.1)):
        for shape in ((size, arm), (arm, size)):
            bar = Rect(0, 0, shape[0] - inset, shape[1] - inset).move_to(center=centre)
            draw.rect(image, color, bar, border_radius=size // 14)
    if direction:
        tip = Rect(0, 0, arm, arm).move_to(center=centre + Vector2(direction) * (size - arm) / 2)
        draw.rect(image, theme.accent, tip, border_radius=size // 14)
    return image


def _draw_labelled_button(theme: Theme, label: str, size: int, is_trigger: bool) -> Surface:
    font_size = size * (0.8 if label in "+−" else 0.56)
    label_width = _measure_label(theme, label, font_size, theme.button_text)
    image = _create_image(max(size * 1.1, label_width + size * 0.5), size, theme.outline)
    box = image.get_rect().inflate(0, 0 if is_trigger else -size * 0.2)
    for color, inset in ((theme.outline, 0), (theme.button, size * 0.1)):
        top_radius = round(size * 0.42 - inset / 2)
        bottom_radius = round(size * (0.14 if is_trigger else 0.42) - inset / 2)
        inner_box = box.inflate(-inset, -inset)
        draw.rect(image, color, inner_box, 0, bottom_radius, top_radius, top_radius)
    _draw_label(theme, image, label, font_size, theme.button_text)
    return image


def _draw_mouse(theme: Theme, glyph: GlyphShape, size: int) -> Surface:
    direction = glyph.direction
    suffix = glyph.label
    control = glyph.mouse_button
    width = round(size * 0.72)
    line_width = max(1, round(size * 0.05))
    radius = round(size * 0.34)
    image = _create_image(width + (size * 0.42 if direction or suffix else 0), size, theme.outline)
    body = Rect(0, 0, width, size)
    draw.rect(image, theme.button, body, border_radius=radius)
    if control in (MouseButton.LEFT, MouseButton.RIGHT):
        image.set_clip((0 if control is MouseButton.LEFT else width / 2, 0, width / 2, size * 0.48))
        draw.rect(image, theme.accent, body, border_radius=radius)
        image.set_clip(None)
    draw.rect(image, theme.outline, body, line_width, border_radius=radius)
    draw.line(image, theme.outline, (0, size * 0.48), (width - 1, size * 0.48), line_width)
    draw.line(image, theme.outline, (width / 2, 0), (width / 2, size * 0.48), line_width)
    is_highlighted = control is MouseButton.MIDDLE
    wheel = Rect(0, 0, size * (0.2 if is_highlighted else 0.12), size * 0.28)
    wheel_color = theme.accent if is_highlighted else theme.outline
    wheel = wheel.move_to(center=(width / 2, size * 0.26))
    draw.rect(image, wheel_color, wheel, border_radius=size // 10)
    if direction:
        arrow_centre = Vector2(width + size * 0.23, size / 2)
        _draw_arrow(image, arrow_centre, direction, size * 0.17, theme.accent)
    elif suffix:
        suffix_area = image.subsurface(width, 0, image.width - width, size)
        _draw_label(theme, suffix_area, suffix, size * 0.62, theme.accent)
    return image
