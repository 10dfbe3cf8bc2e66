"""Installed packages' versions, and copies of what they give which are quicker to read."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from saidwhen.indexer.files.checked import read_checked, write_checked

CACHES = Path(__file__).with_name("__pycache__"), user_cache_path("saidwhen")


@cache
def version(package: str, module: str | None = None) -> str:
    """From the name of the folder that describes it, since importlib.metadata is slow to import and to ask."""
    if (spec := find_spec(module or package)) and spec.origin:
        home = Path(spec.origin).parents[bool(spec.submodule_search_locations)]
        start, end = f"{package.lower()}-", ".dist-info"
        with suppress(OSError, ValueError):
            [name] = [it for it in os.listdir(home) if it.lower().startswith(start) and it.endswith(end)]  # noqa: PTH208
            return name[len(start) : -len(end)]
    from importlib import metadata

    return metadata.version(package)


def kept(package: str, name: str, make: Callable[[], bytes]) -> bytes:
    """What is made with a package is kept on disk, if there is anywhere to write."""
    paths = [folder / f"{package}-{version(package)}-{name}.cache" for folder in CACHES]
    if content := next(filter(None, map(read_checked, paths)), None):
        return content
    content = make()
    for path in paths:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_checked(path, content)
            break
    return content
