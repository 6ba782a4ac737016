"""Random games with gestures, bots, ghosts and pushed events, and all that they read."""

from collections import namedtuple
from contextlib import closing
from functools import cache
from itertools import zip_longest
from random import Random

from ecs_input import (
    ANY,
    FrameCodec,
    MouseButton,
    Phase,
    Stick,
    Trigger,
)
from tests.model.commands import FAMILIES, CommandGenerator
from tests.model.game import Game
from tests.model.gestures import GESTURES
from tests.model.machine import LONG_RUN
from tests.model.rows import BOUND, SLOTS, ModelAction

CODEC = FrameCodec(ModelAction)
SEEDS = range(max(12, LONG_RUN // 10_000))

#: The commands that are the game's own code, which a replay and a resimulation run again.
CODE_COMMANDS = ("set_owner", "write_to_entity", "write_to_slot", "play_ghost", "push_event")
ENTITY_COMMANDS = ("create_entity", "delete", "clear_database", "set_virtual_cursor")
GAME_COMMANDS = (*CODE_COMMANDS, *ENTITY_COMMANDS, "switch_world")
#: No device is ever on this slot, so only code drives it.
BOT_SLOT = SLOTS[-1]
_PER_ACTION = "is_held presses releases just_cancelled held_for get_hold_duration vector"
_PROPERTIES = "active_device cursor cursor_on_screen cursor_delta raw_delta wheel dpad"


LoggedTick = namedtuple("LoggedTick", "run world observations sent")


@cache
def create_ghost_frames():
    with create_game() as game:
        frames = []
        for index in range(12):
            game.write_to_slot(0, ("press", "release")[index // 3 % 2], BOUND[index % 3])
            game.tick()
            frames.append(game.state.frame())
    return tuple(frames)


def generate_script(seed, drives_only_the_bot_slot=False):
    """Return the commands of each tick: the game's own, then the devices', then the tick."""
    random = Random(seed)
    generator = CommandGenerator(random, is_extended=True)
    families = [
        "code",
        "entities",
        "worlds",
        "bindings",
        "outputs",
        *random.sample(list(FAMILIES), 2),
    ]
    commands = [*generator.generate_setup(), ("create_entity", 3, None, True)]
    for _ in range(25):
        commands += generator.generate_commands(random.choice(families))
        if random.random() < 0.15:
            commands.append(("play_ghost", random.randrange(4), create_ghost_frames()))
        if random.random() < 0.1:
            commands.append(generator.set_virtual_cursor())
        if random.random() < 0.3:
            arguments = map(random.choice, (BOUND, SLOTS, list(Phase)))
            commands.append(("push_event", *arguments))
    runs = [[]]
    for command in filter(_is_supported, commands):
        if command[0] == "write_to_slot" and drives_only_the_bot_slot:
            command = (command[0], BOT_SLOT, *command[2:])
        runs[-1].append(command)
        if command[0] == "tick":
            runs[-1].sort(key=lambda c: (c[0] not in GAME_COMMANDS, c[0] != "switch_world"))
            runs.append([])
    return runs[:-1]


def _is_supported(command):
    name, *arguments = command
    slots = {
        "assign_pad": arguments[1:],
        "assign_keyboard": arguments,
        "set_screen_control": arguments[2:],
    }.get(name, ())
    return name not in ("run_in_callback", "return_to_rest") and BOT_SLOT not in slots


def play_commands(game, run, only=None):
    for command in run:
        if only is None or command[0] in only:
            game.play(command)


def collect_observations(game):
    """Every read and event of this tick. Presses are taken only now and then, so some wait."""
    state = game.state
    readers = {slot: state.player(slot) for slot in (*SLOTS, ANY)}
    readers |= {
        game_entity.key: game_entity.state
        for game_entity in game.list_entities(game.ticked)
        if game_entity.state
    }
    seen = {"time": (state.tick, state.dt), "events": game.received}
    for reader_name, reader in readers.items():
        for name in _PER_ACTION.split():
            seen[reader_name, name] = list(map(getattr(reader, name), ModelAction))
        for name in _PROPERTIES.split():
            seen[reader_name, name] = getattr(reader, name)
        mouse = reader.mouse_held, reader.mouse_just_pressed, reader.mouse_just_released
        seen[reader_name, "mouse"] = [read(MouseButton.LEFT) for read in mouse]
        seen[reader_name, "sticks"] = [(reader.stick(s), reader.stick_raw(s)) for s in Stick]
        seen[reader_name, "triggers"] = [
            (reader.trigger(t), reader.trigger_raw(t)) for t in Trigger
        ]
        seen[reader_name, "aim"] = reader.get_aim(ModelAction.AIM, (50, 50))
        if state.tick % 3 == 0:
            seen[reader_name, "take_press"] = list(map(reader.take_press, ModelAction))
    return seen


def assert_same_observations(game, expected, ignores_entity_order=False):
    seen = collect_observations(game)
    if ignores_entity_order:
        seen, expected = (
            each | {"events": sorted(each["events"], key=lambda item: item[0])}
            for each in (seen, expected)
        )
    differences = {k: (seen[k], expected[k]) for k in expected if seen[k] != expected[k]}
    if "events" in differences:
        pairs = zip_longest(*differences["events"])
        differences["events"] = next(pair for pair in pairs if pair[0] != pair[1])
    assert not differences, f"tick {game.state.tick}, as (actual, live): {differences}"


def create_game(tick_rate=60):
    return closing(Game(tuple(ModelAction), gestures=GESTURES, tick_rate=tick_rate))


def play_live(game, runs):
    """Return a ``LoggedTick`` for each of ``runs``."""
    log = []
    for run in runs:
        play_commands(game, run)
        sent = [CODEC.encode(game.state.player(slot).frame()) for slot in SLOTS]
        log.append(LoggedTick(run, game.ticked, collect_observations(game), sent))
    return log


def apply_frames(game, sent, slots=SLOTS):
    for slot in slots:
        game.sample.player(slot).apply(CODEC.decode(sent[slot]))
