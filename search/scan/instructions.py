"""What lanes.py names, for Numba. LLVM splits a vector into whatever registers the processor has.

Numba's own vectoriser keeps loop-carried values in memory. These stay in registers.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import models, overload, register_model

from saidwhen.search.scan.lanes import WORDS

# Callers leave out an intrinsic's first parameter, which its declared type does not know.
intrinsic: Any = extending.intrinsic

_VECTOR = ir.VectorType(ir.IntType(64), WORDS)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(words, _VECTOR.as_pointer()), [arguments[1]])


@intrinsic
def load(_: Any, array: Any, position: Any) -> Any:
    """The vector at a position of a contiguous uint64 array, counted in vectors."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _lanes(array, types.int64), generate


@intrinsic
def store(_: Any, array: Any, position: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(array, types.int64, _lanes), generate


def _word_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    items = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(items, [arguments[1]]), ir.IntType(64).as_pointer())


@intrinsic
def load_word(_: Any, array: Any, position: Any) -> Any:
    """The eight bytes from an item of a contiguous array on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_word_address(context, builder, signature, arguments), align=1)

    return types.uint64(array, types.int64), generate


@intrinsic
def store_word(_: Any, array: Any, position: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _word_address(context, builder, signature, arguments), align=1)

    return types.void(array, types.int64, types.uint64), generate


@intrinsic
def no_lanes(_: Any) -> Any:
    return _lanes(), lambda *_: ir.Constant(_VECTOR, None)


@intrinsic
def any_lane(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        nonzero = builder.icmp_unsigned("!=", arguments[0], ir.Constant(_VECTOR, None))
        return builder.icmp_unsigned("!=", builder.bitcast(nonzero, ir.IntType(WORDS)), ir.IntType(WORDS)(0))

    return types.boolean(_lanes), generate


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, arguments: builder.cttz(*arguments, ir.IntType(1)(1))


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """As a signed number of the same size."""
    signed = types.Integer.from_bitwidth(word.bitwidth)
    return signed(word), lambda context, builder, _, arguments: builder.ctpop(*arguments)


def _define(function: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, one: Any, other: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, _, arguments: getattr(builder, instruction)(*arguments)

    @overload(function)
    def _(one, other):  # type: ignore[no-untyped-def]  # Numba wants the implementation's very signature
        return (lambda one, other: apply(one, other)) if one == other == _lanes else None


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")


@intrinsic
def _invert(_: Any, value: Any) -> Any:
    return _lanes(_lanes), lambda context, builder, _, values: builder.xor(
        values[0], ir.Constant(_VECTOR, [-1] * WORDS)
    )


@overload(operator.invert)
def _(value):  # type: ignore[no-untyped-def]
    return (lambda value: _invert(value)) if value == _lanes else None
