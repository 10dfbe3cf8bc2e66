"""Compiling with Numba. Users wait for it once, so these keep it short."""

import logging
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from numba import config, njit, typeof
from numba.core import event
from numba.core.registry import cpu_target
from numba.extending import overload

from saidwhen.indexer.compiled.declared import DECLARED, Intrinsic, Jitable
from saidwhen.indexer.compiled.parts import PART_OPTIONS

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
    """Numba would import all of scipy.linalg to see if `np.correlate` can use it, which takes 0.16 s."""
    probed = "scipy.linalg.cython_blas"
    if probed not in sys.modules:
        sys.modules[probed] = None  # type: ignore[assignment]  # which makes importing it fail
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[probed]


_start_without_blas()
event.register("numba:compile", _Notice())


def dispatcher(function: Callable[..., Any], folder: Path | None = None) -> Any:
    """Numba's own, which compiles for the types that it is called with. It keeps its own cache in the folder."""
    while DECLARED:
        _register(DECLARED.popleft())
    # Numba reads the setting as it wraps the function. Other users of Numba in this process keep their own.
    own, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")  # type: ignore[attr-defined]
    try:
        return njit(cache=bool(folder), nogil=True, **_LEAN)(function)
    finally:
        config.CACHE_DIR = own  # type: ignore[attr-defined]


def compile_for(function: Callable[..., Any], arguments: tuple) -> Any:
    """Numba's CompileResult."""
    (own := dispatcher(function)).compile(types := tuple(map(typeof, arguments)))
    return own.overloads[types]


def _register(it: Jitable | Intrinsic) -> None:
    if isinstance(it, Jitable):
        options: Any = _LEAN | PART_OPTIONS | ({} if it.makes_arrays else {"_nrt": False})
        overload(it.called, jit_options=options, strict=False)(lambda *_, **__: it.source)
    else:
        intrinsic = getattr(import_module(it.module), it.name)
        cpu_target.typing_context.refresh()
        it._numba_type_ = cpu_target.typing_context.resolve_value_type(intrinsic)
