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
VARIOUS = """
from typing import NamedTuple
import numpy as np
from saidwhen.indexer.compiled import allocating_helper, intrinsic_in, kernel

doubled = intrinsic_in("toy.part.intrinsics", "doubled")

class Pair(NamedTuple):
    values: np.ndarray
    total: float

@allocating_helper
def copied(values):
    return values.copy()

@kernel
def first(values):
    if not len(values):
        raise ValueError("it is empty")
    return values[0] + values[-1]

@kernel
def paired(pair, more=1):
    return Pair(copied(pair.values), np.exp(pair.total) + first(pair.values) + doubled(more)), np.zeros(2, np.uint8)
"""
INTRINSICS = """
from numba.extending import intrinsic

@intrinsic
def doubled(_, value):
    return value(value), lambda context, builder, _, values: builder.add(values[0], values[0])
"""
CALLS = """
import sys
import numpy as np
from toy.part.various import Pair, first, paired
values, fixed = np.arange(6), np.frombuffer(bytes([1, 2]), np.uint8)
print(first(values), first(values[::2]), first(values / 2), first(fixed))
print(paired(Pair(values, 0.0)), paired(Pair(values, np.float64(0)), more=np.int64(2))[0].total)
held = sys.getrefcount(values), sys.getrefcount(Pair)
for _ in range(100):
    paired(Pair(values, 0.0))
assert held == (sys.getrefcount(values), sys.getrefcount(Pair))
print("numba" in sys.modules, file=open("has_numba", "w"))
try:
    first(values[:0])
except ValueError as error:
    print(error)
print(first([1, 2]), first(values))
"""


@pytest.fixture
def part(tmp_path):
    part = tmp_path / "toy" / "part"
    part.mkdir(parents=True)
    (tmp_path / "home").mkdir()
    (part / "__init__.py").write_text(KERNELS)
    (part / "helpers.py").write_text(HELPERS.format(1))
    return part


def python(tmp_path, script, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    ran = subprocess.run(
        [*BOUND_BY_PERMISSIONS, sys.executable, "-B", "-c", script],
        cwd=tmp_path,
        env=inherited | {"HOME": str(tmp_path / "home")} | settings,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout, "Compiling" in ran.stderr


def run(tmp_path, prelude="", **settings):
    """The kernel's answer, and whether it had to be compiled."""
    answer, was_compiled = python(tmp_path, f"{prelude}\nimport toy.part; print(toy.part.stepped(10))", **settings)
    return int(answer), was_compiled


def compiled_under(folder):
    return len(list(folder.rglob("*.kernel")))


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


def test_kept_kernels_answer_as_new_ones_do_without_importing_numba(part, tmp_path):
    (part / "various.py").write_text(VARIOUS)
    (part / "intrinsics.py").write_text(INTRINSICS)
    answers = [
        "5 4 2.5 3",
        "(Pair(values=array([0, 1, 2, 3, 4, 5]), total=8.0), array([0, 0], dtype=uint8)) 10.0",
        "it is empty",
        "3 5\n",
    ]
    assert [python(tmp_path, CALLS), python(tmp_path, CALLS)] == [("\n".join(answers), it) for it in (True, False)]
    assert (tmp_path / "has_numba").read_text() == "False\n"
    assert compiled_under(part) == 5


def test_a_damaged_kernel_is_compiled_again(part, tmp_path):
    run(tmp_path)
    [path] = part.rglob("*.kernel")
    path.write_bytes((code := path.read_bytes())[:-2000] + bytes(1000) + code[-1000:])
    assert [run(tmp_path), run(tmp_path)] == [(11, True), (11, False)]


def test_a_kernel_for_another_processor_is_not_used(part, tmp_path):
    other = "from llvmlite import binding; binding.get_host_cpu_name = lambda: 'generic'"
    assert [run(tmp_path), run(tmp_path, other), run(tmp_path)] == [(11, True), (11, True), (11, False)]


def test_where_numbas_internals_differ_its_own_cache_serves(part, tmp_path):
    changed = "from saidwhen.indexer.compiled import machine_code; machine_code._c_module = lambda name: None"
    assert [run(tmp_path, changed) for _ in range(3)] == [(11, True), (11, True), (11, False)]
    assert compiled_under(tmp_path) == 0
