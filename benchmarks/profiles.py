"""Maps, profiles, settings and the menu's logic, each at two sizes."""

import tempfile
from enum import Enum
from functools import partial
from itertools import count, cycle
from pathlib import Path

import esper

from benchmarks.frames import create_timer, open_stream
from benchmarks.timing import Result, run_interleaved, time_calls
from benchmarks.workloads import TYPICAL, create_library_frame
from ecs_input import (
    ActionMap,
    ActionSettings,
    Bindings,
    ControlsMenu,
    HoldMode,
    Key,
    Profiles,
    UserProfile,
    explain,
    prompt,
    resource,
)
from ecs_input.testing import Rig

_enum_numbers = count()


def measure_scaling(work, size, prepare_work):
    """Compare ``prepare_work(size)()`` with ten times the same at a tenth of the size."""
    calls = [prepare_work(each) for each in (size // 10, size)]
    small, large = run_interleaved(*(lambda c=c: time_calls(c, call_count=1) / 1000 for c in calls))
    return Result(work.format(f"{size:,}"), f"10 of {size // 10:,}", large, 10 * small, "ms")


def create_large_map(action_count):
    actions = Enum(f"Large{next(_enum_numbers)}", [f"A{n}" for n in range(action_count)])
    return actions, ActionMap({action: [Key.A] for action in actions})


def prepare_binding(action_count):
    actions, _ = create_large_map(action_count)

    def bind_actions():
        action_map = ActionMap()
        for action in actions:
            action_map.bind(action, Key.A)
            action_map.rebind(action, Key.A, Key.B)

    return bind_actions


def prepare_menu(action_count):
    _, defaults = create_large_map(action_count)

    def open_menu():
        with Rig() as rig:
            rig.install(defaults)
            esper.add_processor(menu := ControlsMenu(UserProfile(defaults)))
            menu.open()

    return open_menu


def prepare_prompts(rig, action_count):
    actions, action_map = create_large_map(action_count)

    def list_prompts():
        rig.bindings.set_actions(action_map)
        return [(prompt(action), explain(action)) for action in actions]

    return list_prompts


def measure_files(directory):
    def create_changed_profile(action_count):
        actions, defaults = create_large_map(action_count)
        profile, keys = UserProfile(defaults), cycle((Key.B, Key.C))

        def save_changes():
            key = next(keys)
            profile.actions.replace((action, [key]) for action in actions)
            profile.save(directory / f"{actions.__name__}.toml")

        save_changes()
        return profile, save_changes

    def prepare_load(action_count):
        profile, _ = create_changed_profile(action_count)
        defaults = profile.defaults()
        return lambda: rig.bindings.apply(UserProfile.load(profile.path, defaults))

    def prepare_store(profile_count):
        profiles = Profiles(directory / str(profile_count), create_large_map(16)[1])
        names = [profiles.create(f"Player {n}").name for n in range(profile_count)]
        return lambda: list(map(profiles.load, names))

    with Rig() as rig:
        rig.install(ActionMap())
        yield measure_scaling("load and apply a profile of {} lines", 2000, prepare_load)
    yield measure_scaling("save {} changed lines", 1000, lambda n: create_changed_profile(n)[1])
    yield measure_scaling("load each of {} profiles by name", 80, prepare_store)


def measure_settings():
    cases = {"inverted": {"invert_x": True}, "toggled": {"hold_mode": HoldMode.TOGGLE}}
    with open_stream(TYPICAL) as (_, stream):
        plain_timer = create_timer(create_library_frame(TYPICAL), stream, "busy")
        for name, settings in {"at the defaults": {}, **cases}.items():
            esper.switch_world(name)
            run_frame = create_library_frame(
                TYPICAL, action_enum=(actions := TYPICAL.create_enum())
            )
            profile = UserProfile(resource(Bindings).actions())
            profile.action_settings.update(dict.fromkeys(actions, ActionSettings(**settings)))
            resource(Bindings).apply(profile)
            times = run_interleaved(create_timer(run_frame, stream, "busy"), plain_timer)
            yield Result(f"typical, busy, every action {name}", "no profile", *times)


def run_benchmarks():
    yield from measure_settings()
    yield measure_scaling("bind and rebind {} actions", 2000, prepare_binding)
    yield measure_scaling("open a menu of {} actions", 1000, prepare_menu)
    with Rig() as rig:
        rig.install(ActionMap())
        yield measure_scaling("prompt and explain {} actions", 1000, partial(prepare_prompts, rig))
    with tempfile.TemporaryDirectory() as directory:
        yield from measure_files(Path(directory))
