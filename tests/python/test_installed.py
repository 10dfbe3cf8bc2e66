"""The package as users install it, beside files of their own that have its folders' names."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SOURCES = ("saidwhen", "app", "indexer", "search", "migrations", "pyproject.toml", "README.md", "LICENSE")
PROGRAM = """
import saidwhen, search
with saidwhen.open("calls.db", create=True) as archive:
    archive.index("calls/whisper", "calls/aws")
    archive.metadata.set("q3", {"sector": "Utilities"})
    for hit in archive.search("tariff NEAR layoff", where=["sector=Utilities"]).hits:
        print(hit.recording, hit.start, hit.score)
    print(search.OWNER, saidwhen.app.__file__, *[hit.recording for hit in archive.search("tariff").hits])
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folders that a wheel and a git URL were installed into."""
    folder = tmp_path_factory.mktemp("installed")
    (source := folder / "source").mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    shutil.copy(ROOT / ".gitignore", source)
    git = "git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"
    for step in ("init", "-q"), ("add", "."), ("commit", "-qm", "test"):
        run(*git, *step)
    pip = sys.executable, "-m", "pip", "--quiet"
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, source)
    for name, what in {"wheel": next(folder.glob("*.whl")), "git": f"git+{source.as_uri()}"}.items():
        run(*pip, "install", "--no-deps", "--no-compile", "--target", folder / name, what)
    return folder / "wheel", folder / "git"


def test_both_ways_install_the_same_files_under_one_name(installed):
    wheel, git = installed
    assert {path.name.partition("-")[0] for path in wheel.iterdir()} == {"saidwhen", "bin"}
    assert files_in(wheel / "saidwhen") == files_in(git / "saidwhen")
    assert {"py.typed", "app/web/index.html", "search/ranking/model.json"} <= files_in(wheel / "saidwhen")


def test_it_runs_beside_a_users_own_app_search_and_migrations(installed, tmp_path):
    own = {"app.py": PROGRAM, "search.py": "OWNER = 'mine'", "indexer.py": "raise SystemExit(3)"}
    own |= {"migrations/__init__.py": "", "migrations/versions/9999_mine.py": ""}
    own |= {"calls/whisper/q3.txt": "The tariff went up.", "calls/aws/q3.txt": "the tear if went up"}
    for name, text in own.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    printed = run(sys.executable, "app.py", cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed[0])})
    assert printed == f"mine {installed[0] / 'saidwhen' / 'app' / '__init__.py'} q3\n"
