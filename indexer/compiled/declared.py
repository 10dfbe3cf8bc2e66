"""What kernels may call, noted as modules are imported. Numba is told of it only when one has to be compiled."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple


class Jitable(NamedTuple):
    called: Callable[..., Any]
    source: Callable[..., Any]
    makes_arrays: bool


class Intrinsic:
    _numba_type_: object

    def __init__(self, module: str, name: str) -> None:
        self.module, self.name = module, name


DECLARED: deque[Jitable | Intrinsic] = deque()
