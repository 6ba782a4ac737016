"""Random games, checked against a reference model.

For a long run: ``ECS_INPUT_MODEL_STEPS=1000000 pytest tests/model -s``. That also gives each
of the other properties one seed for every 10,000 steps.
"""

from collections import Counter

import pytest

from tests.model.machine import LONG_RUN, ExactMachine, InvariantMachine, run_machine


@pytest.mark.parametrize(("machine", "game_count"), [(ExactMachine, 80), (InvariantMachine, 50)])
def test_random_games_keep_the_rules(machine, game_count):
    counts = Counter(run_machine(machine, games=game_count))
    while counts["commands"] < LONG_RUN / 2:
        counts += run_machine(machine, games=200, seeded=False)
    print(f"{machine.__name__}: {dict(counts)}")
