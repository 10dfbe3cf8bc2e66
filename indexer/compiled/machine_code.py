"""Keeping a kernel's machine code in a file, and calling it from there without importing Numba.

This leans on Numba's internals. It does what `CPUContext.get_executable` does, with three of Numba's C modules, which
load without the package. Code is linked once before it is saved. If that fails, an empty file marks the kernel as
refused, and Numba's own cache serves it.
"""

import builtins
import ctypes
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import llvmlite
import numpy as np
import orjson
from llvmlite import binding as llvm

from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.files.checked import read_checked, write_checked

# To return an array or a named tuple, the code has Numba unpickle its class. This looks the class up instead.
_UNPICKLE = """
@saidwhen_classes = external global i8
declare i8* @saidwhen_unpickle(i8*, i32, i8*)
declare i8* @PyBytes_FromStringAndSize(i8*, i64)
declare i8* @PyDict_GetItem(i8*, i8*)
declare void @Py_IncRef(i8*)
declare void @Py_DecRef(i8*)

define i8* @numba_unpickle(i8* %data, i32 %size, i8* %hash) {
    %length = sext i32 %size to i64
    %key = call i8* @PyBytes_FromStringAndSize(i8* %data, i64 %length)
    %failed = icmp eq i8* %key, null
    br i1 %failed, label %other, label %look
look:
    %class = call i8* @PyDict_GetItem(i8* @saidwhen_classes, i8* %key)
    call void @Py_DecRef(i8* %key)
    %missing = icmp eq i8* %class, null
    br i1 %missing, label %other, label %known
known:
    call void @Py_IncRef(i8* %class)
    ret i8* %class
other:
    %object = call i8* @saidwhen_unpickle(i8* %data, i32 %size, i8* %hash)
    ret i8* %object
}
"""
_PICKLED_CLASS = re.compile(rb"\x80.\x95.{8}\x8c.([\w.]+)\x94\x8c.(\w+)\x94\x93\x94\.", re.DOTALL)
_HARMLESS = ("NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS")
_classes: dict[bytes, object] = {}


def path_for(function: Callable[..., Any], types: object, folder: Path) -> Path | None:
    """None if Numba's version can't be told."""
    with suppress(OSError):
        described = ascii((function.__module__, function.__qualname__, types, _setting()))
        return folder / f"{function.__name__}-{short_digest(described.encode())}.kernel"
    return None


@cache
def _setting() -> object:
    """All that the code depends on, besides its source and its arguments' types."""
    versions = sys.version, np.__version__, llvmlite.__version__, short_digest((_numba() / "_version.py").read_bytes())
    options = sorted(it for it in os.environ.items() if it[0].startswith("NUMBA_") and it[0] not in _HARMLESS)
    features = ""
    with suppress(RuntimeError):  # LLVM can't tell them on every system
        features = llvm.get_host_cpu_features().flatten()
    return versions, options, llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def is_refused(path: Path) -> bool:
    """A link that goes wrong may end the process, so it is tried only where it has been tested."""
    return sys.platform != "linux" or sys.maxsize < 2**32 or path.with_suffix(".refused").exists()


def load(path: Path) -> Callable[..., Any] | None:
    """None if the file is missing or damaged."""
    with suppress(Exception):
        return _link(content) if (content := read_checked(path)) else None
    return None


def save(compiled: Any, path: Path) -> None:
    """`compiled` is Numba's CompileResult."""
    with suppress(OSError):
        try:
            _link(content := _exported(compiled))
        except Exception:
            path.with_suffix(".refused").touch()
        else:
            write_checked(path, content)


def _exported(compiled: Any) -> bytes:
    """A line of JSON, and then two object files."""
    if compiled.library.has_dynamic_globals or compiled.reload_init or compiled.lifted:
        raise ValueError("the code holds good only in this process")
    module, code = compiled.library._final_module, compiled.library._get_compiled_object()
    symbols = [*module.functions, *module.global_variables]
    environments = {it.env_name: it.consts for it in compiled._find_referenced_environments()}
    header = {
        "entry": compiled.fndesc.llvm_cpython_wrapper_name,
        "needs": [it.name for it in symbols if it.is_declaration and not it.name.startswith("llvm.")],
        # Their constants are the dtypes of the arrays that are returned.
        "environments": {name: list(map(_name_of, constants)) for name, constants in environments.items()},
        "own": compiled.environment.env_name,
        "bytes": len(code),
    }
    return orjson.dumps(header) + b"\n" + code + _unpickle_code()


def _name_of(dtype: object) -> str:
    if not isinstance(dtype, np.dtype) or np.dtype(dtype.str) != dtype:
        raise ValueError("the code needs an object that has no name")
    return dtype.str


@cache
def _unpickle_code() -> bytes:
    return bytes(_machine().emit_object(llvm.parse_assembly(_UNPICKLE)))


def _link(content: bytes) -> Callable[..., Any]:
    line, _, objects = content.partition(b"\n")
    header, dynfunc, process = orjson.loads(line), _c_module("_dynfunc"), ctypes.CDLL(None)
    if not all(name in _symbols() or hasattr(process, name) for name in header["needs"]):
        raise ValueError("the code calls what only Numba can supply")
    for name in {*header["needs"], "saidwhen_classes", "saidwhen_unpickle"} & _symbols().keys():
        llvm.add_symbol(name, _symbols()[name])
    for pickled in _PICKLED_CLASS.finditer(objects):
        if found := getattr(sys.modules.get(pickled[1].decode()), pickled[2].decode(), None):
            _classes[pickled[0]] = found

    engine = llvm.create_mcjit_compiler(empty := llvm.parse_assembly(""), _machine())
    engine.remove_module(empty)  # or it would be compiled
    for code in objects[header["bytes"] :], objects[: header["bytes"]]:
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()

    def address_of(name: str) -> int:
        if not (address := engine.get_global_value_address(name)):
            raise ValueError(f"the code has no {name}")
        return int(address)

    environments = {name: dynfunc.Environment({}) for name in header["environments"]}
    for name, environment in environments.items():
        environment.consts.extend(map(np.dtype, header["environments"][name]))
        ctypes.c_void_p.from_address(address_of(name)).value = id(environment)
    entry, kept = address_of(header["entry"]), (engine, environments, objects)
    return dynfunc.make_function(sys.modules[__name__], "kernel", "", entry, environments[header["own"]], kept)


@cache
def _symbols() -> dict[str, int]:
    """As Numba names them to LLVM, each at the address that it gives."""
    runtime = _c_module("core.runtime._nrt_python")
    runtime.memsys_use_cpython_allocator()
    helpers = _c_module("_helperlib").c_helpers | _c_module("_dynfunc").c_helpers
    errors = [it for it in vars(builtins).values() if isinstance(it, type) and issubclass(it, BaseException)]
    return (
        {f"numba_{name}": address for name, address in helpers.items()}
        | {name if name.startswith("_") else f"NRT_{name}": address for name, address in runtime.c_helpers.items()}
        | {f"PyExc_{it.__name__}": id(it) for it in errors}
        | {"_Py_NoneStruct": id(None), "saidwhen_classes": id(_classes), "saidwhen_unpickle": helpers["unpickle"]}
    )


@cache
def _c_module(name: str) -> Any:
    if loaded := sys.modules.get(whole := f"numba.{name}"):
        return loaded
    spec: Any = PathFinder.find_spec(whole, [str(_numba().joinpath(*name.split(".")[:-1]))])
    spec.loader.exec_module(module := module_from_spec(spec))
    sys.modules.pop(whole, None)  # so that Numba, if it is imported later, makes it an attribute of its package
    return module


@cache
def _numba() -> Path:
    spec: Any = find_spec("numba")
    return Path(spec.origin).parent


def _machine() -> Any:
    """A new one each time, since an engine owns its own."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(reloc="static", codemodel="jitdefault", jit=True)
