"""One bit for each source of a block, and counters made of such bits.

LLVM maps the vectors to whatever SIMD registers the processor has, and keeps the counters in
them. numba's own loops would go through memory at every step.
"""

# mypy: allow-untyped-calls, disable-error-code="import-untyped"

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from marianwrap.memory.kernels.compiler import INLINED

WORDS = 8
BLOCK = 64 * WORDS
_PLANES = 8
LIMIT = 2**_PLANES - 1  # the most that a counter can be allowed

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WORDS)
_ZEROS, _ONES = _VECTOR([0] * WORDS), _VECTOR([-1] * WORDS)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
_COUNTER = types.UniTuple(_LANES, _PLANES + 1)  # the last plane: has gone past its allowance

register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function of an IR builder and IR values callable from kernels.

    A parameter given as None is an array of 64-bit words, and arrives as a pointer.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                value if kind else context.make_array(given)(context, builder, value).data
                for kind, given, value in zip(parameters, signature.args, values, strict=True)
            ]
            return emit(builder, *arguments)

        def typed(*given: Any) -> Any:
            return result(*(a or b for a, b in zip(parameters, given, strict=True))), generate

        # numba reads the number of arguments from the signature.
        by_arity = (
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
        )
        return intrinsic(by_arity[len(parameters) - 1])

    return define


def _spread(builder: Any, number: Any, bit: int) -> Any:
    is_set = builder.trunc(builder.lshr(number, _WORD(bit)), ir.IntType(1))
    word = builder.insert_element(_ZEROS, builder.sext(is_set, _WORD), _WORD(0))
    return builder.shuffle_vector(word, _ZEROS, ir.VectorType(ir.IntType(32), WORDS)(None))


def _address(builder: Any, words: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(words, [at]), _VECTOR.as_pointer())


@_operation(_LANES, None, types.int64, types.int64)
def load(builder: Any, words: Any, at: Any, ahead: Any) -> Any:
    """A block of a row. The block `ahead` words on is asked for too, which halves the waiting."""
    flag = ir.IntType(32)
    later = builder.bitcast(builder.gep(words, [builder.add(at, ahead)]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [later.type, flag, flag, flag])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(prefetch, [later, flag(0), flag(2), flag(1)])  # to read, into L2, as data
    return builder.load(_address(builder, words, at), align=8)


@_operation(_LANES, None, _LANES)
def save(builder: Any, words: Any, lanes: Any) -> Any:
    builder.store(lanes, _address(builder, words, _WORD(0)), align=8)
    return lanes


@_operation(_LANES, types.int64)
def filled(builder: Any, bit: Any) -> Any:
    return _spread(builder, bit, 0)


@_operation(types.boolean, _LANES)
def all_set(builder: Any, lanes: Any) -> Any:
    whole = ir.IntType(BLOCK)
    return builder.icmp_unsigned("==", builder.bitcast(lanes, whole), builder.bitcast(_ONES, whole))


@_operation(_COUNTER, types.int64)
def allowing(builder: Any, allowance: Any) -> Any:
    """Counters that overflow once they pass `allowance`, which is at most LIMIT."""
    start = builder.sub(_WORD(LIMIT), allowance)
    return cgutils.pack_array(builder, [_spread(builder, start, i) for i in range(_PLANES + 1)])


@_operation(_COUNTER, _COUNTER, _LANES, types.int64)
def add(builder: Any, counter: Any, lanes: Any, amount: Any) -> Any:
    """Add `amount`, which is at most LIMIT, to the counters of the lanes that are set."""
    *planes, over = cgutils.unpack_tuple(builder, counter)
    carry = _ZEROS
    sums = []
    for i, plane in enumerate(planes):
        addend = builder.and_(lanes, _spread(builder, amount, i))
        half = builder.xor(plane, addend)
        sums.append(builder.xor(half, carry))
        carry = builder.or_(builder.and_(plane, addend), builder.and_(half, carry))
    return cgutils.pack_array(builder, [*sums, builder.or_(over, carry)])


@_operation(types.int64, types.uint64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))


def _bitwise(symbol: Callable[..., Any], name: str) -> None:
    operation = _operation(_LANES, _LANES, _LANES)(lambda b, x, y: getattr(b, name)(x, y))
    overload(symbol, jit_options=INLINED)(
        lambda x, y: (lambda x, y: operation(x, y)) if x == y == _LANES else None
    )


_bitwise(operator.and_, "and_")
_bitwise(operator.or_, "or_")
_bitwise(operator.xor, "xor")
