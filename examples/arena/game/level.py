"""The arena's shape."""

from ecs_input import Vec2

WIDTH, HEIGHT = 1280, 720
LEFT, TOP, RIGHT, BOTTOM = 24, 80, 1256, 664
CENTRE = Vec2(640, 372)
CORNERS = (Vec2(120, 160), Vec2(1160, 584), Vec2(1160, 160), Vec2(120, 584))
#: Round pillars, as a centre and a radius.
PILLARS = (
    (Vec2(360, 260), 46),
    (Vec2(920, 260), 46),
    (Vec2(360, 484), 46),
    (Vec2(920, 484), 46),
    (Vec2(640, 200), 30),
    (Vec2(640, 544), 30),
)


def resolve_collisions(position: Vec2, radius: float) -> Vec2:
    """Return the nearest position where a circle is inside the walls and outside the pillars."""
    for centre, pillar_radius in PILLARS:
        if (offset := position - centre).length() < pillar_radius + radius:
            position = centre + (offset.normalized() or Vec2(1, 0)) * (pillar_radius + radius)
    x = min(max(position.x, LEFT + radius), RIGHT - radius)
    return Vec2(x, min(max(position.y, TOP + radius), BOTTOM - radius))


def has_line_of_sight(start: Vec2, end: Vec2) -> bool:
    line = end - start
    for centre, pillar_radius in PILLARS:
        fraction = min(1.0, max(0.0, (centre - start).dot(line) / (line.dot(line) or 1)))
        if (start + line * fraction - centre).length() < pillar_radius:
            return False
    return True
