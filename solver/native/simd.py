"""Four numbers at a time, for kernels.

Rows of a few dozen lanes are too short for LLVM's own vectoriser, whose set-up and remainder loops then
cost more than the work. Rows here are padded to whole packs. Nothing checks bounds.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from solver.native.compiled import Array, helper
from solver.native.limbs import PACK

if TYPE_CHECKING:

    def intrinsic(typing: Callable[..., Any]) -> Callable[..., Any]: ...


def aligned(size: int, kind: Any) -> Array:
    """Zeros that start on a cache line, so that no pack straddles two."""
    cells = np.zeros(size + 8, kind)
    return cells[-cells.ctypes.data % 64 // 8 :][:size]


class Pack(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Pack({dtype})")


@register_model(Pack)
class _PackModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pack: Pack) -> None:
        super().__init__(manager, pack, ir.VectorType(manager.lookup(pack.dtype).get_value_type(), PACK))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where a pack starts, if the first two arguments are a contiguous array and a flat index."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    cell = builder.gep(array.data, [context.cast(builder, args[1], signature.args[1], types.intp)])
    return builder.bitcast(cell, context.get_value_type(Pack(signature.args[0].dtype)).as_pointer())


def _never_unroll(builder: Any) -> None:
    """LLVM leaves alone a loop that holds a convergent call. This one is no instruction at all."""
    call = builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], True)
    call.attributes.add("convergent")


def _splat(builder: Any, value: Any) -> Any:
    pack = ir.Constant(ir.VectorType(value.type, PACK), None)
    for lane in range(PACK):
        pack = builder.insert_element(pack, value, cgutils.int32_t(lane))
    return pack


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    return Pack(array.dtype)(array, index), lambda c, b, s, args: b.load(_address(c, b, s, args), align=8)


@intrinsic
def store(_: Any, array: Any, index: Any, pack: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _never_unroll(builder)  # first: that also keeps LLVM from masking the store, which is slow on AMD
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.none(array, index, pack), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address, int32 = (
            builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t),
            cgutils.int32_t,
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, int32(0), int32(3), int32(1)])  # read, keep near, data
        _never_unroll(builder)

    return types.none(array, index), emit


@intrinsic
def splat(_: Any, array: Any, value: Any) -> Any:
    """A pack of the array's type, with `value` in every lane."""
    return Pack(array.dtype)(array, value), lambda c, b, s, args: _splat(
        b, c.cast(b, args[1], value, array.dtype)
    )


def _binary(for_ints: str, for_floats: str = "") -> Any:
    def typing(_: Any, left: Any, right: Any) -> Any:
        name = for_floats if isinstance(left.dtype, types.Float) else for_ints
        return left(left, right), lambda c, builder, s, args: getattr(builder, name)(*args)

    typing.__name__ = typing.__qualname__ = for_ints
    return intrinsic(typing)


add, subtract, multiply = _binary("add", "fadd"), _binary("sub", "fsub"), _binary("mul", "fmul")
both, shift_down = _binary("and_"), _binary("lshr")


@intrinsic
def if_less(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed("<", *args[:2]), *args[2:])

    return then(left, right, then, otherwise), emit


@intrinsic
def any_equal(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.bitcast(builder.icmp_signed("==", *args), ir.IntType(PACK))
        return builder.icmp_unsigned("!=", lanes, lanes.type(0))

    return types.boolean(left, right), emit


@helper
def add_row(total: Array, at: int, row: Array, start: int, times: float, width: int) -> None:
    if times == 1:  # most rows; and without AVX-512, multiplying integers takes five instructions
        for k in range(0, width, PACK):
            store(total, at + k, add(load(total, at + k), load(row, start + k)))
        return
    factor = splat(total, times)
    for k in range(0, width, PACK):
        store(total, at + k, add(load(total, at + k), multiply(factor, load(row, start + k))))


@helper
def fill_row(row: Array, start: int, width: int, value: float) -> None:
    for k in range(0, width, PACK):
        store(row, start + k, splat(row, value))
