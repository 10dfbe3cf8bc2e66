"""The rules that keep the design visible in the code."""

import ast
import re
import tomllib
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# From the bottom up. A part imports only those before it.
LAYERS = [
    *("indexer", "search", "migrations"),
    *("app.jobs", "app.store", "app.archive", "app.settings", "app.demo_sample", "app.hit_tables"),
    *("app.clock", "app.hit_report", "app.server", "app.cli"),
]
LIBRARIES = {
    "sqlalchemy": ("app.store", "migrations"),
    "alembic": ("app.store", "migrations"),
    "fastapi": ("app.server",),
    "starlette": ("app.server",),
    "typer": ("app.cli",),
    "pickle": (),
    "tests": (),
    "benchmarks": (),
}


@cache
def modules():
    paths = [path for top in ("app", "indexer", "search", "migrations") for path in (ROOT / top).rglob("*.py")]
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in paths)
    return {name: ast.parse(path.read_bytes()) for name, path in zip(names, paths, strict=True)}


def imported_by(module):
    """Also inside functions and for type checks."""
    for node in ast.walk(modules()[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def ours_in(module):
    for name in (it.removeprefix("saidwhen.") for it in imported_by(module) if it.startswith("saidwhen.")):
        yield name if name in modules() else name.rpartition(".")[0]


def is_within(module, *parts):
    return any(f"{module}.".startswith(f"{part}.") for part in parts)


@pytest.mark.parametrize("layer", LAYERS)
def test_no_import_goes_upward(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    own = [module for module in modules() if is_within(module, layer)]
    assert own and [(it, name) for it in own for name in ours_in(it) if not is_within(name, *allowed)] == []


def test_every_module_is_in_a_layer():
    assert [module for module in modules() if not is_within(module, *LAYERS)] == ["app"]


def test_no_imports_form_a_circle():
    assert len(list(TopologicalSorter({it: set(ours_in(it)) for it in modules()}).static_order())) == len(modules())


def test_no_folders_import_each_other_in_a_circle():
    """A folder may use the loose modules beside it, and they it."""

    def folder_of(module):
        return ".".join(module.split(".")[:2])

    folders = {folder_of(it) for it in modules() if it.count(".") > 1}
    uses = defaultdict(set)
    for module in modules():
        uses[folder_of(module)] |= set(map(folder_of, ours_in(module))) & folders - {folder_of(module)}
    assert set(TopologicalSorter({it: uses[it] for it in folders}).static_order()) == folders


@pytest.mark.parametrize("library", LIBRARIES)
def test_sql_http_and_the_command_line_each_stay_in_their_folder(library):
    # The types of a connection and of a row may be named anywhere in the archive.
    types = {"sqlalchemy.Connection", "sqlalchemy.Row"}
    users = {
        module
        for module in modules()
        for name in imported_by(module)
        if is_within(name, library) and not (name in types and is_within(module, "app.archive"))
    }
    assert [module for module in users if not is_within(module, *LIBRARIES[library])] == []


def test_the_commands_and_routes_reach_the_store_only_through_the_archive():
    users = {
        it
        for it in modules()
        if is_within(it, "app.cli", "app.server")
        for name in ours_in(it)
        if is_within(name, "app.store")
    }
    assert users == {"app.server.logs"}  # which hides the password in the database's URL


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for module, tree in modules().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(module)
    assert {name: modules for name, modules in homes.items() if modules[1:]} == {}


def test_every_dependency_has_its_licence_recorded():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + [it for extra in project["optional-dependencies"].values() for it in extra]
    recorded = set(re.findall(r"[\w-]+", (ROOT / "docs" / "licences.md").read_text(encoding="utf-8")))
    assert {re.match(r"[\w-]+", requirement)[0] for requirement in wanted} - recorded == set()
