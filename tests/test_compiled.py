"""The cache of compiled kernels, on a small package of two files."""

import os
import subprocess
import sys

import pytest

from tests.safety.processes import BOUND_BY_PERMISSIONS

KERNELS = """
from saidwhen.indexer.compiled import kernel
from toy.part.helpers import step

@kernel
def stepped(value):
    return step(value)
"""
HELPERS = """
from saidwhen.indexer.compiled import helper

@helper
def step(value):
    return value + {}
"""


@pytest.fixture
def part(tmp_path):
    part = tmp_path / "toy" / "part"
    part.mkdir(parents=True)
    (tmp_path / "home").mkdir()
    (part / "__init__.py").write_text(KERNELS)
    (part / "helpers.py").write_text(HELPERS.format(1))
    return part


def run(tmp_path, prelude="", **settings):
    """The kernel's answer, and whether it had to be compiled."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    script = f"{prelude}\nimport toy.part; print(toy.part.stepped(10))"
    ran = subprocess.run(
        [*BOUND_BY_PERMISSIONS, sys.executable, "-B", "-c", script],
        cwd=tmp_path,
        env=inherited | {"HOME": str(tmp_path / "home")} | settings,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    return int(ran.stdout), "Compiling" in ran.stderr


def compiled_under(folder):
    return len(list(folder.rglob("*.nbc")))


def test_a_change_to_a_helper_in_another_file_is_compiled_and_the_old_code_removed(part, tmp_path):
    assert [run(tmp_path), run(tmp_path)] == [(11, True), (11, False)]
    (part / "helpers.py").write_text(HELPERS.format(2))
    assert run(tmp_path) == (12, True)
    assert compiled_under(tmp_path) == compiled_under(part) == 1


def test_a_read_only_install_uses_the_home_folder(part, tmp_path):
    part.chmod(0o555)
    assert [run(tmp_path), run(tmp_path)] == [(11, True), (11, False)]
    assert compiled_under(tmp_path / "home") == 1


def test_numbas_own_setting_is_followed_and_left_as_it_was(part, tmp_path):
    chosen = str(tmp_path / "chosen")
    check = f"import numba, toy.part; assert numba.config.CACHE_DIR == {chosen!r}"
    assert run(tmp_path, check, NUMBA_CACHE_DIR=chosen) == (11, True)
    assert compiled_under(tmp_path) == compiled_under(tmp_path / "chosen") == 1


def test_with_nowhere_to_write_kernels_run_without_a_cache(part, tmp_path):
    for folder in (part, tmp_path / "home"):
        folder.chmod(0o555)
    assert run(tmp_path) == (11, True)
    assert compiled_under(tmp_path) == 0


def test_on_a_full_disk_kernels_run_without_a_cache(part, tmp_path):
    full = "import shutil; usage = shutil.disk_usage('.'); shutil.disk_usage = lambda _: usage._replace(free=0)"
    assert run(tmp_path, full) == (11, True)
    assert compiled_under(tmp_path) == 0
