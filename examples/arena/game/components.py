"""Plain data. Distances are pixels, and times are ticks."""

from random import Random

from attrs import define, field

from ecs_input import Vec2


@define
class Body:
    position: Vec2
    radius: float
    velocity: Vec2 = field(factory=Vec2)


@define
class Fighter:
    slot: int
    aim: Vec2
    health: int = 100
    score: int = 0
    #: Ticks until it can fire or dash again, its dash or shield ends, or it respawns.
    reload_ticks: int = 0
    dash_cooldown: int = 0
    dash_ticks: int = 0
    shielded: int = 0
    dead: int = 0
    #: Whether it keeps the aim that TURN gave it.
    is_turned: bool = field(default=False, repr=False)


@define
class Shot:
    slot: int
    charged: bool
    life: int


@define
class Medkit:
    #: Ticks until it respawns.
    respawn_ticks: int = 0


@define
class Match:
    tick: int = 0
    #: The tick of the latest kill, and who made it.
    last_kill: tuple[int, int] | None = None


@define
class Bot:
    random: Random
    circling: int = 1
    charging: int = 0


@define
class Spark:
    """A visual effect, which does not affect the simulation."""

    position: Vec2
    velocity: Vec2
    slot: int
    life: int


#: What a match's outcome depends on.
SIMULATED: tuple[type[object], ...] = (Body, Fighter, Shot, Medkit, Match)
