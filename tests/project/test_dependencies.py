"""The declared versions of the dependencies, and esper's next one."""

import re
import tomllib
from pathlib import Path

import esper
import pytest
from packaging.requirements import Requirement

from ecs_input.systems.esper_adapter import SUPPORTED_ESPER
from tests.support.helpers import ROOT, run_python

PYODIDE_VERSIONS = {
    "attrs": "26.1.0",
    "msgpack": "1.1.2",
    "platformdirs": "4.9.4",
    "pygame-ce": "2.5.7",
}
#: The tests that add, order and remove processors.
PROCESSOR_TESTS = [
    "tests/unit/test_esper_adapter.py",
    "tests/integration/test_esper_usage.py",
    "tests/integration/test_worlds.py",
    "tests/integration/test_players.py",
    "tests/integration/test_replay_exactness.py",
    "tests/integration/test_controls_menu.py",
]


def get_specifiers(platform):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return {
        each.name: each.specifier
        for each in map(Requirement, project["dependencies"])
        if not each.marker or each.marker.evaluate({"sys_platform": platform})
    }


def write_esper(directory, priority_name):
    """Copy the installed esper with 3.10's abstract Processor, and ``priority_name`` to sort by."""
    source = Path(esper.__file__).read_text("utf-8")
    source = re.sub(r"\n    _?priority( = 0|: int)\n", f"\n    {priority_name}: int\n", source)
    source = re.sub(r"\b(processor_instance|proc)\._?priority\b", rf"\1.{priority_name}", source)
    if "abstractmethod" not in source:
        source = source.replace("\nclass Processor:", "\nimport abc\nclass Processor(abc.ABC):")
        source = source.replace(
            "    def process(self, *", "    @abc.abstractmethod\n    def process(self, *"
        )
    (directory / "esper").mkdir()
    (directory / "esper" / "__init__.py").write_text(source, "utf-8")


def test_library_works_on_esper_3_10(tmp_path):
    write_esper(tmp_path, "_priority")
    code = (
        "import esper, inspect, pytest\n"
        "assert inspect.isabstract(esper.Processor) and not hasattr(esper.Processor, 'priority')\n"
        f"raise SystemExit(pytest.main(['-q', '-p', 'no:cacheprovider', *{PROCESSOR_TESTS}]))"
    )
    assert " passed" in run_python("-c", code, PYTHONPATH=str(tmp_path)).stdout


@pytest.mark.parametrize("call", ["esper.process()", "p.run_tick()"])
def test_unknown_esper_gets_an_error_with_the_supported_versions(tmp_path, call):
    write_esper(tmp_path, "_rank")
    code = f"import esper; from ecs_input import *; p = install(ActionMap(), headless=True); {call}"
    error = run_python("-c", code, check=False, PYTHONPATH=str(tmp_path)).stderr.splitlines()[-1]
    assert error.startswith("RuntimeError: PlatformProcessor was not notified")
    assert SUPPORTED_ESPER in error


@pytest.mark.parametrize("platform", ["linux", "win32", "darwin", "emscripten"])
def test_untested_versions_are_excluded(platform):
    specifiers = get_specifiers(platform)
    assert specifiers.keys() == {"esper", "tomlrt", *PYODIDE_VERSIONS}
    assert specifiers["esper"] == Requirement(SUPPORTED_ESPER).specifier
    assert list(specifiers["esper"].filter(["3.8", "3.9", "3.10", "3.11"])) == ["3.9", "3.10"]
    assert list(specifiers["tomlrt"].filter(["2.9", "3.0"])) == ["2.9"]
    assert "3.0" not in specifiers["pygame-ce"]


def test_pyodides_versions_are_allowed_in_a_browser():
    specifiers = get_specifiers("emscripten")
    assert all(version in specifiers[name] for name, version in PYODIDE_VERSIONS.items())
