"""Telling the compiler that a loop is short."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

if TYPE_CHECKING:

    def intrinsic(typing: Callable[..., Any]) -> Callable[..., Any]: ...


def never_unroll(builder: Any) -> None:
    """LLVM leaves alone a loop that holds a convergent call. This one is no instruction at all."""
    call = builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], True)
    call.attributes.add("convergent")


@intrinsic
def short_loop(_: Any) -> Any:
    """Call it in a loop of a few turns. Unrolled and vectorised, that is slower to run and to compile."""
    return types.none(), lambda context, builder, signature, args: never_unroll(builder)
