"""Contexts, gestures, recording, rollback and memory."""

import gc
import sys
import tempfile
from enum import Enum
from functools import partial
from pathlib import Path
from time import perf_counter

import esper

from benchmarks import timing
from benchmarks.frames import create_timer, open_stream
from benchmarks.timing import Result, run_interleaved, time_calls
from benchmarks.workloads import PARTY, TYPICAL, create_library_frame
from ecs_input import (
    ActionListener,
    ActionMap,
    ActionState,
    Bindings,
    Context,
    Devices,
    FrameCodec,
    Hold,
    InputSample,
    InputState,
    Key,
    MotionCommand,
    MotorLevels,
    Owner,
    PadButton,
    PlatformProcessor,
    Recorder,
    Repeat,
    Replay,
    Tap,
    resource,
)
from ecs_input.testing import Rig


def measure_contexts():
    with open_stream(PARTY) as (_, stream):
        flat_timer = create_timer(create_library_frame(PARTY), stream, "busy")
        action_enum = PARTY.create_enum()
        rows = PARTY.create_map(action_enum).rows()
        esper.switch_world("stacked")
        run_frame = create_library_frame(PARTY, action_enum=action_enum, actions=ActionMap())
        bindings, large_context = resource(Bindings), Context("large", ActionMap(rows))
        for index in range(8):
            bindings.push(Context(str(index), ActionMap(rows[index::8]), consume=False))
        stacked_timer = create_timer(run_frame, stream, "busy")

        def toggle_context():
            (bindings.remove if large_context in bindings.stack() else bindings.push)(large_context)
            run_frame()

        stacked_time, flat_time = run_interleaved(stacked_timer, flat_timer)
        yield Result("party, busy, 8 stacked contexts", "one flat map", stacked_time, flat_time)
        esper.switch_world("stacked")
        times = run_interleaved(
            lambda: time_calls(toggle_context, stream.send_busy_frame, 20),
            lambda: time_calls(run_frame, stream.send_busy_frame, 20),
        )
        yield Result(f"party, busy, a push or removal of {len(rows)} rows", "no change", *times)


def measure_key_edges():
    """Each tick has one key's press and another's release."""
    with Rig() as rig:
        timers = []
        for has_listeners in (True, False):
            esper.switch_world(f"edges-{has_listeners}")
            rig.install(ActionMap({0: [Key.A], 1: [Key.B]}))
            if has_listeners:
                callbacks = [lambda entity, event: None] * 2
                esper.create_entity(ActionListener[0](*callbacks), ActionListener[1](*callbacks))

            def run_tick(devices=rig.devices, state=rig.state):
                devices.key(Key.A, state.tick % 2)
                devices.key(Key.B, not state.tick % 2)
                esper.process()

            timers.append(timing.bind_to_world(partial(time_calls, run_tick)))
        yield Result("two key edges, with listeners", "none", *run_interleaved(*timers))


def measure_gestures():
    with open_stream(TYPICAL) as (_, stream):
        plain_timer = create_timer(create_library_frame(TYPICAL), stream, "busy")
        action_enum = TYPICAL.create_enum()
        esper.switch_world("gestures")
        gestures = {
            action_enum[f"A{n}"]: Hold(action_enum[f"A{n - 10}"], 0.05) for n in range(10, 14)
        }
        run_frame = create_library_frame(TYPICAL, action_enum=action_enum, gestures=gestures)
        times = run_interleaved(create_timer(run_frame, stream, "busy"), plain_timer)
        yield Result("typical, busy, 4 gestures", "no gestures", *times)


def measure_motion_commands():
    """Two slots share the keyboard. Each has 30 commands, on the buttons that the frames press."""
    with open_stream(TYPICAL) as (_, stream):
        timers, action_enum = {}, TYPICAL.create_enum()
        motions = ("236", "623", "214", "[4]6", "41236")
        buttons = [action_enum[f"A{n}"] for n in range(6)]
        commands = [MotionCommand(action_enum.MOVE, m, b) for m in motions for b in buttons]
        for name, gestures in (("commands", dict(enumerate(commands))), ("plain", None)):
            esper.switch_world(name)
            run_frame = create_library_frame(TYPICAL, action_enum=action_enum, gestures=gestures)
            resource(Devices).assign_keyboard(0, 1)
            timers[name] = {
                kind: create_timer(run_frame, stream, kind) for kind in ("idle", "busy")
            }
        for kind in ("idle", "busy"):
            times = run_interleaved(*(each[kind] for each in timers.values()))
            yield Result(f"two slots, {kind}, 30 motion commands", "no gestures", *times)


def measure_gesture_installation():
    def create_install_timer(count):
        gestures = {n + 1: (Hold, Tap, Repeat)[n % 3](n * (n % 2)) for n in range(count)}

        def install_gestures():
            with Rig() as rig:
                rig.install(ActionMap(), gestures=gestures)

        return lambda: time_calls(install_gestures, call_count=1) / 1000

    small_time, large_time = run_interleaved(create_install_timer(100), create_install_timer(1000))
    yield Result("install 1,000 gestures", "10 of 100", large_time, 10 * small_time, "ms")


def measure_recording(workload, directory):
    path = directory / f"{workload.name}.rec"
    action_enum = workload.create_enum()
    name = workload.name
    with open_stream(workload) as (_, stream):
        plain_timer = create_timer(
            create_library_frame(workload, tick_rate=60), stream, "busy", 240
        )
        esper.switch_world("recording")
        run_frame = create_library_frame(workload, action_enum=action_enum, tick_rate=60)
        esper.add_processor(Recorder(path))
        recording_time, busy_time = run_interleaved(
            create_timer(run_frame, stream, "busy", 240), plain_timer
        )
        yield Result(f"{name}, busy, recording", "not recording", recording_time, busy_time)
        esper.switch_world("recording")
        state, codec = resource(InputState), FrameCodec(action_enum)
        for _ in range(5):
            stream.send_busy_frame()
            run_frame()
        snapshot_time, codec_time = run_interleaved(
            partial(time_calls, lambda: state.restore(state.snapshot())),
            partial(time_calls, lambda: codec.decode(codec.encode(state.frame()))),
        )
        yield Result(f"{name}, snapshot and restore", "a busy frame", snapshot_time, busy_time)
        yield Result(f"{name}, encode and decode one slot", "a busy frame", codec_time, busy_time)
    (replay_time,) = run_interleaved(partial(time_replay, path, workload.create_map(action_enum)))
    yield Result(f"{name}, a busy tick replayed headless", "a busy frame", replay_time, busy_time)
    for is_driven in (False, True) if workload is PARTY else ():
        yield from measure_rollback(busy_time, 100, is_driven)


def measure_rollback(busy_time, state_count, is_driven):
    """Restore, and run 8 ticks of four players again, with entities that follow or are bots."""
    action_enum = PARTY.create_enum()
    with open_stream(PARTY) as (_, stream):
        run_frame, frames = create_library_frame(PARTY, action_enum=action_enum), []
        state, sample = resource(InputState), resource(InputSample)
        platform = esper.get_processor(PlatformProcessor)
        for index in range(state_count):
            esper.create_entity(bot := ActionState(), Owner(None if is_driven else index % 4))
            if is_driven:
                bot.set_vector(action_enum.MOVE, (1, 0))
        run_frame()
        for index in range(16):
            if index == 8:
                snapshot = state.snapshot()
            stream.send_busy_frame()
            run_frame()
            frames.append([state.player(slot).frame() for slot in range(4)])

        def roll_back():
            state.restore(snapshot)
            with platform.resimulate():
                for tick_frames in frames[8:]:
                    for slot, frame in enumerate(tick_frames):
                        sample.player(slot).apply(frame)
                    esper.process()

        rollback_time, snapshot_time = run_interleaved(
            partial(time_calls, roll_back, call_count=20), partial(time_calls, state.snapshot)
        )
    entities = f"{state_count:,} {'bots' if is_driven else 'ActionStates'}"
    yield Result(f"party, {entities}, snapshot", "a busy frame", snapshot_time, busy_time)
    yield Result(
        f"party, {entities}, restore and 8 ticks", "25 busy frames", rollback_time, 25 * busy_time
    )


def measure_replay_start(directory):
    def create_start_timer(action_count):
        action_enum = Enum(f"Many{action_count}", [f"A{n}" for n in range(action_count)])
        actions = ActionMap({a: [Key.A] for a in action_enum})
        path = directory / f"{action_count}.rec"
        with Rig() as rig, Recorder(path) as recorder:
            rig.install(actions)
            esper.add_processor(recorder)
            rig.press(Key.A)
            rig.tick()
        return lambda: time_replay(path, actions) / 1000

    small_time, large_time = run_interleaved(create_start_timer(100), create_start_timer(1000))
    yield Result(
        "first replayed tick, 1,000 actions", "10 of 100", large_time, 10 * small_time, "ms"
    )


def time_replay(path, actions):
    with Rig() as rig:
        rig.install(actions)
        start = perf_counter()
        esper.add_processor(replay := Replay(path))
        while not replay.finished:
            esper.process()
        return (perf_counter() - start) * 1e6 / replay.position


def measure_memory(tick_count):
    """Count allocated blocks, while pads, entities and contexts come and go."""
    with Rig() as rig:
        rig.install(ActionMap({0: [Key.A, PadButton.FACE_SOUTH]}), gestures={1: Hold(0, 0.05)})
        devices, bindings, block_counts = rig.devices, rig.bindings, []
        for cycle in range(tick_count // 20):
            pad = devices.connect(name=f"pad {cycle}", rumble=bool)
            devices.assign_gamepad(pad, cycle % 4)
            context, state = Context(str(cycle), ActionMap({2: [Key.B]})), ActionState()
            listener = ActionListener(*[lambda *_: None] * 3)
            entity = esper.create_entity(state, listener, MotorLevels(1), Owner(cycle % 4))
            bindings.push(context)
            state.press(3)
            for step in range(20):
                devices.key(Key.A, step % 8 < 5)
                devices.joy_button(pad, PadButton.FACE_SOUTH, step % 3 > 0)
                esper.process()
            bindings.remove(context)
            esper.delete_entity(entity)
            devices.disconnect(pad)
            if cycle + 1 in (tick_count // 40, tick_count // 20):
                gc.collect()
                block_counts.append(sys.getallocatedblocks())
    yield Result(f"memory after {tick_count:,} ticks", "halfway", *block_counts[::-1], "blocks")


def run_benchmarks():
    yield from measure_key_edges()
    yield from measure_contexts()
    yield from measure_gestures()
    yield from measure_motion_commands()
    yield from measure_gesture_installation()
    with tempfile.TemporaryDirectory() as directory:
        for workload in (TYPICAL, PARTY):
            yield from measure_recording(workload, Path(directory))
        yield from measure_replay_start(Path(directory))
    yield from measure_memory(1_000_000 if timing.round_count > 3 else 20_000)
