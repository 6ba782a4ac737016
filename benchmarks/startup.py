"""The imports and the first tick of a small game, in a new process."""

import os
import subprocess
import sys

from benchmarks.timing import Result, run_interleaved

_IMPORTS = "from ecs_input import InputState, Key, PadButton, install, presets, resource"
_FIRST_TICK = """
actions = presets.directional_vector(0)
actions.bind(1, Key.SPACE, PadButton.FACE_SOUTH)
install(actions).pump()
esper.process()
resource(InputState).just_pressed(1)
"""


def time_program(imports, first_tick=""):
    """Return the milliseconds of both parts, without pygame's start-up between them."""
    program = f"""
from time import perf_counter
start = perf_counter()
{imports}
start -= perf_counter()
pygame.init()
pygame.display.set_mode((640, 360))
start += perf_counter()
{first_tick}
print(1000 * (perf_counter() - start))
"""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as in an installed package
    return float(subprocess.check_output([sys.executable, "-c", program], env=environment))


def run_benchmarks():
    times = run_interleaved(
        lambda: time_program(f"import esper, pygame\n{_IMPORTS}", _FIRST_TICK),
        lambda: time_program("import esper, pygame"),
    )
    yield Result("a small game's imports and first tick", "pygame and esper", *times, "ms")
