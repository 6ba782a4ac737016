"""The rules of docs/architecture.md."""

import ast
import inspect
import re
from enum import Enum
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

from docs import write_reference
from tests.support.helpers import ROOT, run_python

#: Each package can import those before it.
PACKAGES = [
    *("controls", "mapping", "profiles", "gestures", "state", "serialization", "components"),
    "interaction",
    *("routing", "devices", "backend", "systems", "prompts", "menu", "ui", "testing"),
    "freezing",
]
PUBLIC_PACKAGES = ["ecs_input", "ecs_input.ui", "ecs_input.testing"]
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in sorted(ROOT.glob("ecs_input/**/*.py"))
}


def list_imports(module):
    """Return every name that ``module`` imports, in functions and for type checking too."""
    names = []
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute, so that these tests see them"
            names += (f"{node.module}.{alias.name}" for alias in node.names)
    return names


def list_imported_modules(module):
    names = (name if name in TREES else name.rpartition(".")[0] for name in list_imports(module))
    return {name for name in names if name in TREES}


def get_package(module):
    return [*module.split("."), None][1]


def iterate_public_callables():
    """Yield each public function and class, and each public method of those classes."""
    for package in map(import_module, PUBLIC_PACKAGES):
        values = [getattr(package, name) for name in package.__all__]
        values += vars(package.presets).values() if hasattr(package, "presets") else ()
        for value in values:
            is_own = getattr(value, "__module__", "").startswith("ecs_input")
            if is_own and (inspect.isfunction(value) or inspect.isclass(value)):
                if not value.__name__.startswith("_"):
                    yield value
                for name, member in inspect.getmembers(value, inspect.isroutine):
                    if name[0] != "_" and str(
                        member.__module__ if hasattr(member, "__module__") else ""
                    ).startswith("ecs_input"):
                        yield member


def test_imports_have_no_cycle():
    graph = {module: list_imported_modules(module) for module in TREES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(TREES)


def test_packages_import_only_earlier_packages():
    assert set(map(get_package, TREES)) == {*PACKAGES, None, "__main__"}
    for module in TREES:
        if (package := get_package(module)) in PACKAGES:
            allowed_packages = PACKAGES[: PACKAGES.index(package) + 1]
            assert set(map(get_package, list_imported_modules(module))) <= {*allowed_packages}, (
                module
            )


@pytest.mark.parametrize("module", TREES)
def test_underscored_names_are_not_imported(module):
    imported_names = [name.rpartition(".")[2] for name in list_imports(module)]
    assert not [name for name in imported_names if name.startswith("_")]


def test_only_the_adapter_uses_espers_private_names():
    modules = [module for module, tree in TREES.items() if "esper._" in ast.unparse(tree)]
    assert modules == ["ecs_input.systems.esper_adapter"]


def test_backend_uses_only_the_public_devices():
    for module in (module for module in TREES if get_package(module) == "backend"):
        for imported in list_imported_modules(module):
            is_value_module = imported.endswith(
                ("components.motor_levels", "components.pad_outputs")
            )
            is_allowed = get_package(imported) in ("backend", "controls") or is_value_module
            assert is_allowed or imported == "ecs_input.devices.devices", (module, imported)
        assert "device_set" not in ast.dump(TREES[module]), module


def test_screens_see_routing_only_through_diagnostics():
    allowed_modules = {
        f"ecs_input.routing.{name}" for name in ("diagnostics", "bindings", "capture", "handler")
    }
    for module in (module for module in TREES if get_package(module) in ("prompts", "menu", "ui")):
        routing_modules = {m for m in list_imported_modules(module) if get_package(m) == "routing"}
        assert routing_modules <= allowed_modules, module
        assert "attr='router'" not in ast.dump(TREES[module]), module


@pytest.mark.parametrize(
    ("library", "allowed_prefixes"),
    [
        ("pygame", ("backend.pygame", "backend.sdl", "ui", "testing")),
        (
            "esper",
            (
                "profiles.write_guard",
                "systems",
                "prompts",
                "menu",
                "ui",
                "testing",
            ),
        ),
        ("ctypes", ("backend.sdl", "controls.system_languages", "testing.virtual_device")),
        ("msgpack", ("serialization",)),
    ],
)
def test_library_is_imported_only_where_expected(library, allowed_prefixes):
    for module in TREES:
        if any(name.partition(".")[0] == library for name in list_imports(module)):
            assert module.removeprefix("ecs_input.").startswith(allowed_prefixes), module


def test_headless_use_never_imports_pygame():
    code = (
        "import sys, ecs_input, ecs_input.testing.plugin\n"
        "with ecs_input.testing.Rig() as rig:\n"
        "    rig.install(ecs_input.ActionMap()); rig.tick()\n"
        "print('pygame' in sys.modules)"
    )
    assert run_python("-c", code).stdout.strip() == "False"


@pytest.mark.parametrize("package", PUBLIC_PACKAGES)
def test_exports_are_ordinary_imports(package):
    imported_names = sorted(name.rpartition(".")[2] for name in list_imports(package))
    assert imported_names == sorted(import_module(package).__all__)
    assert not hasattr(import_module(package), "__getattr__")


def test_public_callables_have_signatures_and_docstrings():
    for value in iterate_public_callables():
        if not (inspect.isclass(value) and issubclass(value, Enum | BaseException)):
            parameters = inspect.signature(value).parameters
            docstring = inspect.getdoc(value) or find_inherited_docstring(value)
            documented_names = re.findall(r"^    \**([a-z]\w*): ", docstring, re.MULTILINE)
            assert docstring, value
            assert set(documented_names) <= parameters.keys(), value


def test_exported_classes_show_only_what_the_reference_lists():
    listed_names = {}
    for text in write_reference.SECTIONS.values():
        for name, is_constructed, members in write_reference.parse_section(text):
            value = next(getattr(p, name) for p in write_reference.PACKAGES if name in p.__all__)
            if inspect.isclass(value) and not issubclass(value, Enum | BaseException):
                parameters = inspect.signature(value).parameters if is_constructed else ()
                listed_names[value] = {*members, *parameters}
    for exported in listed_names:
        bases = [base for base in exported.__mro__ if base.__module__.startswith("ecs_input")]
        sources = "".join(map(inspect.getsource, bases))
        names = {*re.findall(r"self\.(\w+)(?=[:,] | = )", sources)}.union(*map(vars, bases))
        # esper calls a processor's members, and routing calls a handler's.
        names -= {"process", "priority", "handle"}.union(*(listed_names.get(b, ()) for b in bases))
        assert not [name for name in names if not name.startswith("_")], exported


def find_inherited_docstring(method):
    """Return the docstring of the method that ``method`` overrides."""
    owner = getattr(import_module(method.__module__), method.__qualname__.partition(".")[0])
    methods = (getattr(base, method.__name__, None) for base in owner.__mro__)
    return next((each.__doc__ for each in methods if each and each.__doc__), "")
