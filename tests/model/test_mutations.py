"""The machines and the properties can fail: each of these library mutations is caught."""

import pytest

from ecs_input import SnapDirections
from ecs_input.controls.action_edge import RELEASE
from ecs_input.devices.output_controller import OutputController
from ecs_input.devices.touch_screen import TouchScreen
from ecs_input.gestures.motion_command import MotionRecognizer
from ecs_input.gestures.sequence import MultiTap
from ecs_input.routing.axis_evaluator import AnalogChannel
from ecs_input.routing.chord_resolver import ChordResolver
from ecs_input.routing.device_evaluator import DeviceEvaluator
from ecs_input.routing.hold_modes import AutoRepeatAdapter, ToggleAdapter
from ecs_input.routing.slot_evaluator import SlotEvaluator
from ecs_input.state.cursor_driver import CursorDriver
from ecs_input.state.entity_input import EntityInputMerger
from ecs_input.state.slot_sample import SlotSample
from ecs_input.systems.change_notifier import ChangeNotifier
from ecs_input.systems.dispatcher import EventDispatcher
from tests.model import (
    test_gestures,
    test_hold_modes,
    test_touch,
    test_virtual_cursor,
)
from tests.model.machine import ExactMachine, InvariantMachine, run_machine
from tests.model.scripts import SEEDS


def press_every_new_binding(original):
    return lambda evaluator, presses_all: original(evaluator, True)


def do_nothing(original):
    return lambda *arguments: False


def report_cancel_as_release(original):
    return lambda evaluator, channel, kind: original(evaluator, channel, RELEASE)


def forget_sent_values(original):
    return lambda notifier, watch: watch.sent.clear()


def never_stop_motors(original):
    return lambda rumble, levels: levels and original(rumble, levels)


def return_true(original):
    return lambda *arguments: True


def skip_modifier(original):
    return lambda modifier, value: value


def ignore_charge_time(original):
    return lambda recognizer, motion, *rest: original(
        recognizer, motion._replace(hold_time=0), *rest
    )


def double_last_argument(original):
    return lambda self, *arguments: original(self, *arguments[:-1], 2 * arguments[-1])


@pytest.mark.parametrize(
    ("machine", "mutated_class", "method_name", "mutate"),
    [
        (ExactMachine, SlotEvaluator, "recompile_bindings", press_every_new_binding),
        (ExactMachine, ChordResolver, "end_chords", do_nothing),
        (ExactMachine, DeviceEvaluator, "handle_release", report_cancel_as_release),
        (ExactMachine, EntityInputMerger, "clear_code_input", do_nothing),
        (ExactMachine, AnalogChannel, "detect_rebound", do_nothing),
        (ExactMachine, EventDispatcher, "_cancel_handovers", do_nothing),
        (ExactMachine, SnapDirections, "modify_value", skip_modifier),
        (ExactMachine, SlotSample, "_add_velocities", do_nothing),
        (ExactMachine, OutputController, "declare_effect", do_nothing),
        (InvariantMachine, ToggleAdapter, "turn_off", do_nothing),
        (InvariantMachine, ChangeNotifier, "_follow_subscriptions", forget_sent_values),
        (InvariantMachine, OutputController, "set_levels", never_stop_motors),
    ],
)
def test_mutation_is_caught(monkeypatch, machine, mutated_class, method_name, mutate):
    monkeypatch.setattr(mutated_class, method_name, mutate(getattr(mutated_class, method_name)))
    with pytest.raises(AssertionError):
        run_machine(machine, games=500, explain=False)


@pytest.mark.parametrize(
    ("check_seed", "mutated_class", "method_name", "mutate"),
    [
        (
            test_gestures.test_button_gestures_match_the_reference,
            MultiTap,
            "_has_moved_away",
            do_nothing,
        ),
        (
            test_gestures.test_direction_gestures_match_the_reference,
            MotionRecognizer,
            "_is_match",
            ignore_charge_time,
        ),
        (
            test_hold_modes.test_hold_modes_match_the_reference,
            AutoRepeatAdapter,
            "_advance_time",
            do_nothing,
        ),
        (test_touch.test_touch_matches_the_reference, TouchScreen, "_is_pinch_bound", do_nothing),
        (
            test_virtual_cursor.test_virtual_cursor_matches_the_reference,
            CursorDriver,
            "move_pointer",
            double_last_argument,
        ),
    ],
)
def test_mutation_fails_a_property(monkeypatch, check_seed, mutated_class, method_name, mutate):
    monkeypatch.setattr(mutated_class, method_name, mutate(getattr(mutated_class, method_name)))
    with pytest.raises(AssertionError):
        list(map(check_seed, SEEDS))


def test_failure_lists_its_commands(monkeypatch):
    mutation = report_cancel_as_release(DeviceEvaluator.handle_release)
    monkeypatch.setattr(DeviceEvaluator, "handle_release", mutation)
    with pytest.raises(
        AssertionError, match=r"find_failure\(commands, is_extended=False\) repeats"
    ):
        run_machine(ExactMachine, games=500)
