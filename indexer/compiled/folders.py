"""Where compiled kernels are kept."""

import os
import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from saidwhen.indexer.digests import short_digest

LEAST_FREE_BYTES = 20_000_000


@cache
def cache_folder(package: str) -> Path | None:
    """Named after all the source that the package's kernels may use."""
    home = Path(sys.modules[package].__path__[0])
    digest = short_digest(_source_digest(home) + _source_digest(Path(__file__).parents[1]))
    for root in filter(None, [os.environ.get("NUMBA_CACHE_DIR"), home / "__pycache__", user_cache_path("saidwhen")]):
        folder = Path(root, f"kernels-{short_digest(bytes(home))}", digest)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            for stale in set(folder.parent.iterdir()) - {folder}:
                shutil.rmtree(stale, ignore_errors=True)
            if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > LEAST_FREE_BYTES:
                return folder
    return None


@cache
def _source_digest(home: Path) -> bytes:
    sources = []
    for folder, below, names in os.walk(home):
        below[:] = sorted(set(below) - {"__pycache__"})
        for name in sorted(it for it in names if it.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123  # a Path takes longer than this
                sources.append(file.readall())
    return short_digest(b"".join(sources)).encode()
