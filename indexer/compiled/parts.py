"""Compiling what a kernel calls only as a part of that kernel.

Numba optimises each function and makes machine code of it, and does both again for every caller above it. This leans on
its internals to leave that to the kernel. If they change, Numba's own way serves.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _PartLibrary(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


_IS_KNOWN = all(
    hasattr(JITCodeLibrary, name) for name in (*vars(_PartLibrary), "_ensure_finalized") if name[:2] != "__"
)
PART_OPTIONS: dict[str, Any] = {"pipeline_class": _PartCompiler} if _IS_KNOWN else {}
