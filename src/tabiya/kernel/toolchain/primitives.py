"""Single machine operations: on bits, on addresses, and on memory that threads share."""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from tabiya.kernel.toolchain.checks import nonzero
from tabiya.kernel.toolchain.jit import WORD, numba_type, operation, primitive, to_word
from tabiya.kernel.toolchain.records import R, Record

_BYTE, _INT = ir.IntType(8), ir.IntType(32)
_UNDEFINED_FOR_ZERO = ir.IntType(1)(1)
_NO_BIT = "no bit is set"


def call_intrinsic(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _without_lowest(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, WORD(1)))


def _highest(builder: Any, bits: Any) -> Any:
    return builder.xor(builder.ctlz(nonzero(builder, bits, _NO_BIT), _UNDEFINED_FOR_ZERO), WORD(63))


@operation(lambda builder, bits: builder.ctpop(bits))
def popcount(bits: int) -> int:
    raise NotImplementedError


@operation(lambda builder, bits: builder.cttz(nonzero(builder, bits, _NO_BIT), _UNDEFINED_FOR_ZERO))
def lowest(bits: int) -> int:
    """The index of the lowest set bit; there must be one."""
    raise NotImplementedError


@operation(_highest)
def highest(bits: int) -> int:
    """The index of the highest set bit; there must be one."""
    raise NotImplementedError


@operation(_without_lowest)
def without_lowest(bits: int) -> int:
    """Write this, not ``bits & (bits - 1)``: Numba assumes that signed arithmetic never overflows."""
    raise NotImplementedError


@operation(lambda builder, bits, places: builder.lshr(bits, places))
def shift_down(bits: int, places: int) -> int:
    """Write this, not ``>>``, which would copy the top bit."""
    raise NotImplementedError


@operation(lambda builder, left, right: builder.mul(left, right))
def wrapping_product(left: int, right: int) -> int:
    raise NotImplementedError


@operation(lambda builder, left, right: builder.add(left, right))
def wrapping_sum(left: int, right: int) -> int:
    raise NotImplementedError


@operation(lambda builder, word: builder.bswap(word))
def byte_swapped(word: int) -> int:
    raise NotImplementedError


@operation(lambda builder, address: builder.load(builder.inttoptr(address, WORD.as_pointer()), align=1))
def load_bytes(address: int) -> int:
    """The eight bytes from any address, aligned or not."""
    raise NotImplementedError


@operation(
    lambda builder, address, word: builder.store(
        builder.trunc(word, _BYTE), builder.inttoptr(address, cgutils.voidptr_t)
    )
)
def store_byte(address: int, word: int) -> None:
    """The word's lowest."""
    raise NotImplementedError


@operation(lambda builder, dividend, divisor: builder.sdiv(dividend, nonzero(builder, divisor, "division by zero")))
def divide(dividend: int, divisor: int) -> int:
    """Rounds towards zero, so that negating the dividend negates the result."""
    raise NotImplementedError


@operation(lambda builder, bits, mask: call_intrinsic(builder, "llvm.x86.bmi.pext.64", WORD, bits, mask))
def extract_bits(bits: int, mask: int) -> int:
    """PEXT; use it only where `processor.has_fast_pext()`."""
    raise NotImplementedError


@operation(lambda builder, bits, mask: call_intrinsic(builder, "llvm.x86.bmi.pdep.64", WORD, bits, mask))
def deposit_bits(bits: int, mask: int) -> int:
    """PDEP, which undoes `extract_bits` and comes with it."""
    raise NotImplementedError


@operation(lambda builder, address: builder.load_atomic(builder.inttoptr(address, WORD.as_pointer()), "monotonic", 8))
def load_shared(address: int) -> int:
    """Reads a word that another thread may write."""
    raise NotImplementedError


@operation(
    lambda builder, address, word: builder.store_atomic(
        word, builder.inttoptr(address, WORD.as_pointer()), "monotonic", 8
    )
)
def store_shared(address: int, word: int) -> None:
    raise NotImplementedError


@operation(
    lambda builder, address: call_intrinsic(
        builder, "llvm.prefetch.p0", ir.VoidType(), builder.inttoptr(address, cgutils.voidptr_t), *map(_INT, (0, 3, 1))
    )
)
def prefetch(address: int) -> None:
    raise NotImplementedError


@operation(
    lambda builder, function, first, second: builder.call(
        builder.inttoptr(function, ir.FunctionType(WORD, [WORD, WORD]).as_pointer()), [first, second]
    )
)
def call_address(function: int, first: int, second: int) -> int:
    """Calls a C function of two words."""
    raise NotImplementedError


def _address_of(record: Record) -> int:
    raise NotImplementedError


def _step(record: R, count: int) -> R:
    raise NotImplementedError


def _clear(record: Record) -> None:
    raise NotImplementedError


def _copy(destination: R, source: R) -> None:
    raise NotImplementedError


def _generate_step(_: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    record, count = arguments
    distance = builder.mul(count, WORD(signature.return_type.size))
    return builder.bitcast(builder.gep(builder.bitcast(record, cgutils.voidptr_t), [distance]), record.type)


def _generate_clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.memset(builder, arguments[0], WORD(signature.args[0].size), _BYTE(0))
    return context.get_dummy_value()


def _generate_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.raw_memcpy(builder, *arguments, WORD(signature.args[0].size), 1)
    return context.get_dummy_value()


address_of = primitive(_address_of, types.int64, lambda _, builder, __, arguments: to_word(builder, arguments[0]))
step = primitive(_step, lambda record, _: record(record, types.int64), _generate_step)
"""``step(record, count)``: the record that many places further on in the same array."""
clear = primitive(_clear, types.none, _generate_clear)
copy = primitive(_copy, lambda destination, _: types.none(destination, destination), _generate_copy)


def viewer(record: type[R]) -> Callable[[int], R]:
    """Makes the function that sees this kind of record at an address."""

    def view(address: int) -> R:
        raise NotImplementedError

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return primitive(view, lambda _: numba_type(record)(types.int64), generate)


_SetBits = type("_SetBits", (types.SimpleIteratorType,), {})
_SET_BITS = _SetBits("set_bits", types.int64)
register_model(_SetBits)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD.as_pointer()))


def _squares(bits: int) -> Iterator[int]:
    raise NotImplementedError


def _start_iterating(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
    return cgutils.alloca_once_value(builder, arguments[0])


def _next_bit(_: Any, builder: Any, __: Any, arguments: Any, result: Any) -> None:
    bits = builder.load(arguments[0])
    result.set_valid(builder.icmp_signed("!=", bits, WORD(0)))
    result.yield_(builder.cttz(bits, _UNDEFINED_FOR_ZERO))
    builder.store(_without_lowest(builder, bits), arguments[0])


lower_builtin("iternext", _SetBits)(iternext_impl(RefType.UNTRACKED)(_next_bit))
squares = primitive(_squares, lambda _: _SET_BITS(types.int64), _start_iterating)
"""``for square in squares(bits)``: the indices of the set bits, lowest first."""
