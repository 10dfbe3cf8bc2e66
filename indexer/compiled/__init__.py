"""Our compiled loops. Numba is imported only to compile one, since that alone takes longer than a search."""

import threading
import weakref
from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled.declared import DECLARED, Intrinsic, Jitable
from saidwhen.indexer.compiled.folders import cache_folder

Function = TypeVar("Function", bound=Callable)

# Each scalar's type, or the one that Numba takes it for.
_SCALARS: dict[type, type] = {np.dtype(code).type: np.dtype(code).type for code in "bBhHiIQLfFD"}
_SCALARS |= {np.int64: int, np.float64: float, np.bool_: bool} | {it: it for it in (int, float, bool, str, type(None))}
_lock = threading.Lock()
_noted: dict[int, str] = {}
_described = cache(ascii)


def kernel(function: Function) -> Function:
    """Called from Python, outside the interpreter's lock, and cached on disk if there is anywhere to write."""
    # Now, since the source on disk may have been upgraded by the time of the first call.
    folder = cache_folder(".".join(function.__module__.split(".")[:2]))
    entries: dict[object, Callable[..., Any]] = {}
    parameters = function.__code__.co_argcount

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        if named or len(arguments) != parameters:
            (bound := signature(function).bind(*arguments, **named)).apply_defaults()
            arguments = bound.args
        try:
            types = _types_of(arguments)
        except KeyError:
            types = None
        if (entry := entries.get(types)) is None:
            with _lock:
                entry = entries[types] = entries.get(types) or _entry(function, types, arguments, folder)
        return entry(*arguments)

    DECLARED.append(Jitable(call, function, makes_arrays=True))
    return cast(Function, call)


def helper(function: Function) -> Function:
    """Called only from kernels. It neither makes nor returns arrays, so it need not count references to them."""
    DECLARED.append(Jitable(function, function, makes_arrays=False))
    return function


def allocating_helper(function: Function) -> Function:
    """Called only from kernels. It may make and return arrays."""
    DECLARED.append(Jitable(function, function, makes_arrays=True))
    return function


def intrinsic_in(module: str, name: str) -> Any:
    """Stands in kernels for one of Numba's intrinsics. Its module needs Numba, so it is imported only to compile."""
    DECLARED.append(stand_in := Intrinsic(module, name))
    return stand_in


def _types_of(values: tuple) -> object:
    """All that Numba compiles apart for. Raises KeyError on what is not an array, a scalar or a tuple of these."""
    types: list[object] = [type(values)]
    for value in values:
        if type(value) is np.ndarray:
            flags = value.flags
            types += value.dtype, value.ndim, flags.writeable, flags.c_contiguous or -flags.f_contiguous
        else:
            types.append(
                _noted.get(id(value)) or _types_of(value) if isinstance(value, tuple) else _SCALARS[type(value)]
            )
    return tuple(types)


def note_types(arrays: tuple, owner: object) -> None:
    """Of a tuple that its owner keeps and never changes, so that a kernel's call need not look at every array."""
    _noted[id(arrays)] = _described(_types_of(arrays))
    weakref.finalize(owner, _forget, arrays)


def _forget(arrays: tuple) -> None:
    """It has kept the tuple, and so its id, from being used again."""
    del _noted[id(arrays)]


def _entry(function: Callable[..., Any], types: object, arguments: tuple, folder: Path | None) -> Callable[..., Any]:
    """The kernel for arguments of these types, from its file if that is sound."""
    from saidwhen.indexer.compiled import machine_code

    path = machine_code.path_for(function, types, folder) if folder and types else None
    if path and (entry := machine_code.load(path)):
        return entry
    from saidwhen.indexer.compiled import compiling

    if path and not machine_code.is_refused(path):
        compiled = compiling.compile_for(function, arguments)
        machine_code.save(compiled, path)
        return compiled.entry_point
    return compiling.dispatcher(function, folder)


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
