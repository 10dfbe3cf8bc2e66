"""How our loops are compiled. Users wait for it once, so these keep it short."""

import logging
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import config, njit
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_path

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.digests import short_digest

Function = TypeVar("Function", bound=Callable)

LEAST_FREE_BYTES = 20_000_000
_LEAN: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


class _Notice(event.Listener):
    """Explains the wait, once."""

    is_given = False

    def on_start(self, _: event.Event) -> None:
        if not self.is_given:
            self.is_given = True
            logging.getLogger(__name__).warning(
                "Compiling for this processor. Each kind of work takes some seconds more the first time."
            )

    def on_end(self, _: event.Event) -> None:
        pass


def _start_without_blas() -> None:
    """Numba would import all of scipy.linalg to see if `np.correlate` can use it: 0.16 s of every command."""
    probed = "scipy.linalg.cython_blas"
    if probed not in sys.modules:
        sys.modules[probed] = None  # type: ignore[assignment]  # which makes importing it fail
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[probed]


_start_without_blas()
event.register("numba:compile", _Notice())


def kernel(function: Function) -> Function:
    """Called from Python, outside the interpreter's lock, and cached on disk if there is anywhere to write."""
    folder = _cache_folder(".".join(function.__module__.split(".")[:2]))
    # Numba reads the setting as it wraps the function. Other users of Numba in this process keep their own.
    own, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")  # type: ignore[attr-defined]
    try:
        return cast(Function, njit(cache=bool(folder), nogil=True, **_LEAN)(function))
    finally:
        config.CACHE_DIR = own  # type: ignore[attr-defined]


@cache
def _cache_folder(package: str) -> Path | None:
    """Named after all the source that the package's kernels may use, since Numba watches only a kernel's own file."""
    home = Path(sys.modules[package].__path__[0])
    sources = sorted({*home.rglob("*.py"), *Path(__file__).parent.rglob("*.py")})
    digest = short_digest(b"".join(path.read_bytes() for path in sources))
    for root in filter(None, [os.environ.get("NUMBA_CACHE_DIR"), home / "__pycache__", user_cache_path("saidwhen")]):
        folder = Path(root, f"kernels-{short_digest(bytes(home))}", digest)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            for stale in set(folder.parent.iterdir()) - {folder}:
                shutil.rmtree(stale, ignore_errors=True)
            if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > LEAST_FREE_BYTES:
                return folder
    return None


def helper(function: Function) -> Function:
    """Called only from kernels. It neither makes nor returns arrays, so it need not count references to them."""
    return cast(Function, register_jitable(_nrt=False, **_LEAN)(function))


@helper
def count_up_to(values: Ints, value: int | np.integer) -> int:
    """How many of the sorted values are at most this one. Numba's `searchsorted` takes seconds to compile."""
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) >> 1
        if values[middle] <= value:
            low = middle + 1
        else:
            high = middle
    return low
