import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WEB_AND_SQL = {"fastapi", "starlette", "sqlalchemy", "alembic"}


def imported_by(package):
    nodes = [node for path in (ROOT / package).rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.removeprefix("saidwhen.").partition(".")[0] for name in names}


@pytest.mark.parametrize(("package", "above"), [("indexer", {"search", "app"}), ("search", {"app"}), ("app", set())])
def test_data_moves_one_way(package, above):
    forbidden = above | {"tests", "benchmarks", "pickle"} | (WEB_AND_SQL if above else set())
    assert imported_by(package) & forbidden == set()


def test_every_dependency_has_its_licence_recorded():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + [it for extra in project["optional-dependencies"].values() for it in extra]
    recorded = set(re.findall(r"[\w-]+", (ROOT / "docs" / "licences.md").read_text(encoding="utf-8")))
    assert {re.match(r"[\w-]+", requirement)[0] for requirement in wanted} - recorded == set()


def test_workers_can_start_before_the_database_library_is_imported():
    check = "import sys, saidwhen.app.indexing.batches; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
