"""How our loops are compiled. Users wait for it once, so these keep it short.

Numba's cache watches only a kernel's own file. After changing a helper in another, delete the `__pycache__` folders.
"""

import logging
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core import event
from numba.extending import register_jitable

from saidwhen.indexer.arrays import Ints

Function = TypeVar("Function", bound=Callable)

_LEAN: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


class _Notice(event.Listener):
    """Explains the wait, once."""

    is_given = False

    def on_start(self, _: event.Event) -> None:
        if not self.is_given:
            self.is_given = True
            logging.getLogger(__name__).warning(
                "Compiling for this processor. It takes some seconds, the first time only."
            )

    def on_end(self, _: event.Event) -> None:
        pass


def _start_without_blas() -> None:
    """Numba would import all of scipy.linalg to see if `np.correlate` can use it, in a tenth of a short command."""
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
    """Called from Python, outside the interpreter's lock, and cached on disk."""
    return cast(Function, njit(cache=True, nogil=True, **_LEAN)(function))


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
