"""The state machines. Hypothesis picks what kind of thing happens next, and seeds its details.

A rule plays a short run of commands, since choosing one costs Hypothesis more than playing several.
"""

import os
from collections import Counter
from pprint import pformat
from random import Random

from hypothesis import HealthCheck, Phase, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.model.checker import ModelChecker, find_failure
from tests.model.commands import CommandGenerator
from tests.model.minimization import minimize_commands

#: How many commands the two machines make between them, if the run is to be long and unseeded.
LONG_RUN = int(os.environ.get("ECS_INPUT_MODEL_STEPS", 0))
_SEEDS = st.integers(0, 2**32)


def _create_rule(family):
    def play(self, seed):
        self.random.seed(self.random.getrandbits(64) ^ seed)
        self.play(self.generator.generate_commands(family))

    play.__name__ = family
    return rule(seed=_SEEDS)(play)


class ExactMachine(RuleBasedStateMachine):
    """Compares every tick with the model, besides checking the invariants."""

    is_extended = False

    def __init__(self, counts, explain):
        super().__init__()
        self.counts, self.explain = counts, explain
        self.checker, self.commands, self.failed = ModelChecker(self.is_extended), [], False

    @initialize(seed=_SEEDS)
    def start(self, seed):
        self.random = Random(seed)
        self.generator = CommandGenerator(self.random, self.is_extended)
        self.play(self.generator.generate_setup())

    devices = _create_rule("devices")
    routing = _create_rule("routing")
    bindings = _create_rule("bindings")
    captures = _create_rule("captures")
    entities = _create_rule("entities")
    outputs = _create_rule("outputs")
    code = _create_rule("code")
    worlds = _create_rule("worlds")
    ticks = _create_rule("ticks")

    def play(self, commands):
        self.counts["rules"] += 1
        try:
            for command in commands:
                self.commands.append(command)
                self.checker.play(command)
        except Exception as error:
            self.failed = True
            if self.explain:
                fewest = minimize_commands(
                    self.commands, lambda fewer: find_failure(fewer, self.is_extended)
                )
                error.add_note(
                    f"find_failure(commands, is_extended={self.is_extended}) repeats it:\n"
                    + pformat(fewest)
                )
            raise

    def teardown(self):
        try:
            if self.commands and not self.failed:
                self.play([self.generator.return_to_rest()])
        finally:
            self.checker.game.close()
            self.counts.update(games=1, commands=self.checker.steps)


class InvariantMachine(ExactMachine):
    """Adds what the model has no rule for, such as touch, hold modes, gestures and callbacks."""

    is_extended = True


def run_machine(machine, games, *, seeded=True, explain=True):
    """Play this many games, and count them, their rules and their commands."""
    counts = Counter()
    run_state_machine_as_test(
        lambda: machine(counts, explain),
        settings=settings(
            max_examples=games,
            stateful_step_count=50,
            derandomize=seeded,
            database=None,
            deadline=None,
            # Seeds do not shrink, so minimize_commands() works on the commands.
            phases=[Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )
    return counts
