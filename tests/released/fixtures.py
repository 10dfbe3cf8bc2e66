"""What each release stored and answered."""

import gzip
import json
import shutil
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/archive.db"))


def answered(release):
    return json.loads(gzip.decompress((release / "answers.json.gz").read_bytes()))


def copy_of(release, folder, derived=True):
    """The database's path. `derived` are the folders that can be built again."""
    shutil.copytree(release, folder, ignore=None if derived else shutil.ignore_patterns("*.blocks", "*.topics"))
    return str(folder / "archive.db")
