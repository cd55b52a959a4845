"""Vectors of eight numbers, for kernels.

Rows of a few dozen numbers are too short for LLVM's own vectoriser, whose set-up and remainder loops then
cost more than the work. So rows are padded to whole vectors, and loops are written a vector at a time:

    for cell in range(0, width, VECTOR):
        store(total, cell, load(total, cell) + load(row, cell) * 3)

Vectors take + - * & | ^ >> < and ==, with a vector or a number on the right. Integers wrap round, and >>
brings in zeros. Nothing checks bounds.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from solver.native.compiled import Array, helper
from solver.native.limbs import STRIP, VECTOR
from solver.native.loops import never_unroll

if TYPE_CHECKING:

    def intrinsic(typing: Callable[..., Any]) -> Callable[..., Any]: ...


# An unsigned index spares numba's test for a negative one, but unsigned and signed together make a float.
signed: Callable[[Any], int] = cast(Any, np.int64)
unsigned: Callable[[Any], int] = cast(Any, np.uint64)


def aligned(size: int, kind: Any) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    cells = np.zeros(size + VECTOR, kind)
    return cells[-cells.ctypes.data % 64 // 8 :][:size]


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, size: int = VECTOR) -> None:
        self.dtype, self.size = dtype, size
        super().__init__(f"Vector({dtype}, {size})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.size))


def _cell(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of a cell, if the first two arguments are a contiguous array and a flat index."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [context.cast(builder, args[1], signature.args[1], types.intp)])


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    pointer = context.get_value_type(vector).as_pointer()
    return builder.bitcast(_cell(context, builder, signature, args), pointer)


def _operands(context: Any, builder: Any, signature: Any, args: Any, like: Vector) -> list[Any]:
    """The arguments as vectors: a number fills every element."""
    return [
        value if isinstance(kind, Vector) else _repeated(context, builder, value, kind, like)
        for value, kind in zip(args, signature.args, strict=True)
    ]


def _repeated(context: Any, builder: Any, number: Any, kind: Any, like: Vector) -> Any:
    empty, element = context.get_value_type(like)(None), context.cast(builder, number, kind, like.dtype)
    first = builder.insert_element(empty, element, cgutils.int32_t(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(cgutils.int32_t, like.size)(None))


def _define(operators: list[Any], emit: Callable[..., Any], result: Any = None) -> None:
    """Give vectors an operator. `emit(builder, whether they hold floats, left, right)` is its code."""

    def typing(_: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            return Vector(result or left.dtype, left.size) if isinstance(left, Vector) else None

        return typer

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left = signature.args[0]
        return emit(builder, left.dtype == types.float64, *_operands(context, builder, signature, args, left))

    for each in operators:
        type_callable(each)(typing)
        lower_builtin(each, Vector, Vector)(lower)
        lower_builtin(each, Vector, types.Number)(lower)


def _arithmetic(for_ints: str, for_floats: str = "") -> Callable[..., Any]:
    return lambda builder, floats, *both: getattr(builder, for_floats if floats else for_ints)(*both)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, floats, *both: (builder.fcmp_ordered if floats else builder.icmp_signed)(
        sign, *both
    )


_define([operator.add, operator.iadd], _arithmetic("add", "fadd"))
_define([operator.sub, operator.isub], _arithmetic("sub", "fsub"))
_define([operator.mul], _arithmetic("mul", "fmul"))
_define([operator.and_, operator.iand], _arithmetic("and_"))
_define([operator.or_, operator.ior], _arithmetic("or_"))
_define([operator.xor], _arithmetic("xor"))
_define([operator.rshift], _arithmetic("lshr"))
_define([operator.lt], _comparison("<"), types.boolean)
_define([operator.eq], _comparison("=="), types.boolean)


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    never_unroll(builder)
    return builder.load(_address(context, builder, signature, args, signature.return_type), align=8)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    return Vector(array.dtype)(array, index), _load


@intrinsic
def load_strip(_: Any, array: Any, index: Any) -> Any:
    """Several vectors as one."""
    return Vector(array.dtype, STRIP)(array, index), _load


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        never_unroll(builder)  # first: that also keeps LLVM from masking the store, which is slow on AMD
        builder.store(args[2], _address(context, builder, signature, args, vector), align=8)

    return types.none(array, index, vector), emit


def _prefetch(locality: int, lines: int) -> Callable[..., None]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_cell(context, builder, signature, args), cgutils.voidptr_t)
        int32 = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(lines):
            on_line = builder.gep(address, [int32(64 * line)])
            builder.call(hint, [on_line, int32(0), int32(locality), int32(1)])  # 0 is to read, and 1 is data
        never_unroll(builder)

    return emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    return types.none(array, index), _prefetch(3, 1)


@intrinsic
def prefetch_strip(_: Any, array: Any, index: Any) -> Any:
    """Into the second cache only, for more than the first would hold."""
    return types.none(array, index), _prefetch(2, STRIP // VECTOR)


@intrinsic
def fetch_add(_: Any, array: Any, index: Any, amount: Any) -> Any:
    """Add to a cell that threads share, and return what it held."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        added = context.cast(builder, args[2], amount, array.dtype)
        return builder.atomic_rmw("add", _cell(context, builder, signature, args), added, "monotonic")

    return array.dtype(array, index, amount), emit


@intrinsic
def splat(_: Any, array: Any, number: Any) -> Any:
    """A vector of the array's type, full of one number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _repeated(context, builder, args[1], number, signature.return_type)

    return Vector(array.dtype)(array, number), emit


@intrinsic
def positions_from(_: Any, first: Any) -> Any:
    """The vector first, first + 1, ..."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        counting = context.get_value_type(signature.return_type)(list(range(VECTOR)))
        return builder.add(counting, _repeated(context, builder, args[0], first, signature.return_type))

    return Vector(types.int64)(first), emit


@intrinsic
def where(_: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(*_operands(context, builder, signature, args, then))

    return then(condition, then, otherwise), emit


@intrinsic
def true_bits(_: Any, condition: Any) -> Any:
    """A comparison as a number, with a bit for each element. It is 0 if none is true."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(condition.size)), ir.IntType(64))

    return types.int64(condition), emit


def _across(name: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(args[0].type.element, [args[0].type])
        full_name = f"llvm.vector.reduce.{name}.v{signature.args[0].size}i64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), args)

    return emit


@intrinsic
def smallest(_: Any, integers: Any) -> Any:
    return types.int64(integers), _across("smin")


@intrinsic
def union(_: Any, integers: Any) -> Any:
    """The bits that any element has."""
    return types.int64(integers), _across("or")


@intrinsic
def bits_set(_: Any, integer: Any) -> Any:
    return integer(integer), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def high_word(_: Any, left: Any, right: Any) -> Any:
    """The upper 64 bits of the product of two unsigned words."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(word, wide) for word in args))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.uint64(types.uint64, types.uint64), emit


@intrinsic
def as_floats(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sitofp(args[0], context.get_value_type(signature.return_type))

    return Vector(types.float64)(vector), emit


def _on_floats(name: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = _operands(context, builder, signature, args, signature.return_type)
        kind = ir.FunctionType(vectors[0].type, [vector.type for vector in vectors])
        full_name = f"llvm.{name}.v{signature.return_type.size}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), vectors)

    return emit


@intrinsic
def fused(_: Any, left: Any, right: Any, plus: Any) -> Any:
    """left × right + plus, rounded only once."""
    return left(left, right, plus), _on_floats("fma")


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, plus: Any) -> Any:
    """left × right + plus. For integers, `right` is a number below 2³².

    Floats are rounded once or twice, whichever this processor does faster.
    """

    def on_integers(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        small = context.cast(builder, args[1], right, types.uint32)
        return builder.add(
            builder.mul(args[0], _repeated(context, builder, small, types.uint32, left)), args[2]
        )

    return left(left, right, plus), _on_floats("fmuladd") if left.dtype == types.float64 else on_integers


@intrinsic
def nearest_whole(_: Any, vector: Any) -> Any:
    return vector(vector), _on_floats("rint")


@helper
def add_row(total: Array, at: int, row: Array, start: int, times: float, width: int) -> None:
    for cell in range(0, width, VECTOR):
        store(total, at + cell, load(total, at + cell) + load(row, start + cell) * times)


@helper
def clear_row(row: Array, start: int, width: int) -> None:
    for cell in range(0, width, VECTOR):
        store(row, start + cell, splat(row, 0))
