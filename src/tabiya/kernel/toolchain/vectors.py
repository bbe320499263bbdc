"""Vector code, for the network, its trainer and lists of moves.

These are LLVM's own vector types, which it maps to AVX2, NEON, SSE2 or whatever the processor has. Integer results are
therefore the same everywhere.
"""

import operator
from typing import Any, ClassVar, Self

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from tabiya.kernel.toolchain import processor
from tabiya.kernel.toolchain.jit import WORD, operation
from tabiya.kernel.toolchain.primitives import call_intrinsic

SHORT_LANES, FLOAT_LANES, BYTE_LANES, PLACE_LANES = 64, 16, 64, 16
_INDEX = ir.IntType(32)
_SHORTS, _FLOATS = ir.VectorType(ir.IntType(16), SHORT_LANES), ir.VectorType(ir.FloatType(), FLOAT_LANES)
_BYTES, _INTEGERS = ir.VectorType(ir.IntType(8), BYTE_LANES), ir.VectorType(_INDEX, FLOAT_LANES)
_PAIR_SUMS = ir.VectorType(_INDEX, SHORT_LANES // 2)
_FEW_SHORTS = ir.VectorType(_SHORTS.element, FLOAT_LANES)
_ROUNDING_OFFSET = 1 << 15


def _declare(name: str, vector: Any, arithmetic: dict[Any, Any]) -> Any:
    """A Numba type whose values stay in registers, with these operators between two of them."""
    kind = type(name, (types.Type,), {})
    instance = kind(name)
    register_model(kind)(lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, vector))
    for function, emit in arithmetic.items():
        type_callable(function)(lambda _: lambda left, right: instance if left == right == instance else None)
        lower_builtin(function, instance, instance)(
            lambda _, builder, __, arguments, emit=emit: emit(builder, *arguments)
        )
    return instance


class _Lanes:
    """Tells mypy what kernel code may do. Python never makes one."""

    def __add__(self, other: Self) -> Self:
        raise NotImplementedError

    def __sub__(self, other: Self) -> Self:
        raise NotImplementedError


class Shorts(_Lanes):
    """`SHORT_LANES` 16-bit integers, whose sums wrap round."""

    numba_type: ClassVar[Any] = _declare(
        "shorts", _SHORTS, {operator.add: ir.IRBuilder.add, operator.sub: ir.IRBuilder.sub}
    )


class Integers:
    """A 32-bit integer for each two of `SHORT_LANES`. They fill several registers, whose additions overlap in time."""

    numba_type: ClassVar[Any] = _declare("integers", _PAIR_SUMS, {})


class Floats(_Lanes):
    """`FLOAT_LANES` 32-bit floats."""

    numba_type: ClassVar[Any] = _declare(
        "floats",
        _FLOATS,
        {
            operator.add: ir.IRBuilder.fadd,
            operator.sub: ir.IRBuilder.fsub,
            operator.mul: ir.IRBuilder.fmul,
            operator.truediv: ir.IRBuilder.fdiv,
        },
    )

    def __mul__(self, other: Self) -> Self:
        raise NotImplementedError

    def __truediv__(self, other: Self) -> Self:
        raise NotImplementedError


def _load(builder: Any, address: Any, vector: Any) -> Any:
    return builder.load(builder.inttoptr(address, vector.as_pointer()), align=1)


def _store(builder: Any, address: Any, lanes: Any) -> None:
    builder.store(lanes, builder.inttoptr(address, lanes.type.as_pointer()), align=1)


def _pick(builder: Any, lanes: Any, indexes: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(_INDEX, len(indexes)), indexes))


def _joined(builder: Any, first: Any, second: Any) -> Any:
    count = 2 * first.type.count
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, count), list(range(count))))


def _repeat(builder: Any, value: Any, vector: Any) -> Any:
    return _pick(builder, builder.insert_element(vector(None), value, _INDEX(0)), [0] * vector.count)


def _total(builder: Any, lanes: Any, add: Any) -> Any:
    """Adds halves until one lane is left, in an order that is the same on every processor."""
    while (count := lanes.type.count) > 1:
        halves = (_pick(builder, lanes, list(part)) for part in (range(count // 2), range(count // 2, count)))
        lanes = add(*halves)
    return builder.extract_element(lanes, _INDEX(0))


def _clamp(builder: Any, compare: Any, lanes: Any, ceiling: Any) -> Any:
    zero = lanes.type(None)
    lanes = builder.select(compare(">", lanes, zero), lanes, zero)
    return builder.select(compare("<", lanes, ceiling), lanes, ceiling)


def _products(builder: Any, left: Any, right: Any) -> Any:
    """`Integers` whose total is that of the products of two `Shorts`. Each lane has two of the products."""
    if not processor.has_avx2():
        halves = (list(range(first, first + _PAIR_SUMS.count)) for first in (0, _PAIR_SUMS.count))
        wide = ([builder.sext(_pick(builder, each, lanes), _PAIR_SUMS) for each in (left, right)] for lanes in halves)
        return builder.add(*(builder.mul(*factors) for factors in wide))
    # LLVM does not find this multiply-and-add by itself.
    name, count = ("avx512.pmaddw.d.512", 32) if processor.has_avx512() else ("avx2.pmadd.wd", 16)
    registers = (list(range(first, first + count)) for first in range(0, SHORT_LANES, count))
    pairs = ((_pick(builder, left, lanes), _pick(builder, right, lanes)) for lanes in registers)
    sums = [call_intrinsic(builder, f"llvm.x86.{name}", ir.VectorType(_INDEX, count // 2), *each) for each in pairs]
    while len(sums) > 1:
        sums = [_joined(builder, *pair) for pair in zip(sums[::2], sums[1::2], strict=True)]
    return sums[0]


def _add_squared_dot(builder: Any, sums: Any, lanes: Any, weights: Any, ceiling: Any) -> Any:
    ceilings = _repeat(builder, builder.trunc(ceiling, _SHORTS.element), _SHORTS)
    clamped = _clamp(builder, builder.icmp_signed, lanes, ceilings)
    return builder.add(sums, _products(builder, builder.mul(clamped, weights), clamped))


def _integer_total(builder: Any, lanes: Any) -> Any:
    return _total(builder, builder.sext(lanes, ir.VectorType(WORD, _PAIR_SUMS.count)), builder.add)


def _store_rounded(builder: Any, address: Any, lanes: Any) -> None:
    """The conversion rounds toward zero, so it is made on positive numbers."""
    raised = builder.fptosi(builder.fadd(lanes, _FLOATS([_ROUNDING_OFFSET + 0.5] * FLOAT_LANES)), _INTEGERS)
    lowered = builder.sub(raised, _INTEGERS([_ROUNDING_OFFSET] * FLOAT_LANES))
    _store(builder, address, builder.trunc(lowered, _FEW_SHORTS))


def _differences(builder: Any, first: Any, second: Any) -> Any:
    return builder.bitcast(
        builder.icmp_signed("!=", _load(builder, first, _BYTES), _load(builder, second, _BYTES)), WORD
    )


def _store_places(builder: Any, address: Any, bits: Any, factor: Any, offset: Any) -> None:
    chosen, words = builder.bitcast(bits, ir.VectorType(ir.IntType(1), BYTE_LANES)), ir.VectorType(WORD, PLACE_LANES)
    name = f"llvm.x86.avx512.mask.compress.v{BYTE_LANES}i8"
    places = call_intrinsic(builder, name, _BYTES, _BYTES(list(range(BYTE_LANES))), _BYTES(None), chosen)
    first = builder.zext(_pick(builder, places, list(range(PLACE_LANES))), words)
    scaled = builder.mul(first, _repeat(builder, factor, words))
    _store(builder, address, builder.add(scaled, _repeat(builder, offset, words)))


@operation(_store_places)
def store_places(address: int, bits: int, factor: int, offset: int) -> None:
    """Writes `PLACE_LANES` words, which begin with ``factor * place + offset`` for each set bit, from the lowest.

    Use it only where `processor.can_compress_bytes()`.
    """
    raise NotImplementedError


@operation(_differences)
def differing_bytes(first: int, second: int) -> int:
    """A bit for each of the `BYTE_LANES` bytes at which two addresses differ."""
    raise NotImplementedError


@operation(lambda builder, address: _load(builder, address, _SHORTS))
def load_shorts(address: int) -> Shorts:
    raise NotImplementedError


@operation(lambda builder, address: builder.sext(_load(builder, address, _BYTES), _SHORTS))
def load_bytes_as_shorts(address: int) -> Shorts:
    raise NotImplementedError


@operation(_store)
def store_shorts(address: int, lanes: Shorts) -> None:
    raise NotImplementedError


@operation(lambda builder, target, source: _store(builder, target, _load(builder, source, _BYTES)))
def copy_bytes(target: int, source: int) -> None:
    """`BYTE_LANES` of them."""
    raise NotImplementedError


@operation(lambda builder: _PAIR_SUMS(None))
def zero_integers() -> Integers:
    raise NotImplementedError


@operation(_add_squared_dot)
def add_squared_dot(sums: Integers, lanes: Shorts, weights: Shorts, ceiling: int) -> Integers:
    """Adds each weight times the square of its lane, clamped from 0 to ``ceiling``.

    Sixteen calls are exact if ``ceiling`` is at most 1,024, and ``ceiling`` times each weight fits 16 bits.
    """
    raise NotImplementedError


@operation(_integer_total)
def integer_total(lanes: Integers) -> int:
    raise NotImplementedError


@operation(lambda builder, address: builder.sitofp(_load(builder, address, _FEW_SHORTS), _FLOATS))
def load_shorts_as_floats(address: int) -> Floats:
    raise NotImplementedError


@operation(_store_rounded)
def store_floats_as_shorts(address: int, lanes: Floats) -> None:
    """Each is rounded to the nearest integer, which must fit."""
    raise NotImplementedError


@operation(lambda builder, address: _load(builder, address, _FLOATS))
def load_floats(address: int) -> Floats:
    raise NotImplementedError


@operation(_store)
def store_floats(address: int, lanes: Floats) -> None:
    raise NotImplementedError


@operation(lambda builder, value: _repeat(builder, builder.fptrunc(value, _FLOATS.element), _FLOATS))
def repeated(value: float) -> Floats:
    raise NotImplementedError


@operation(lambda builder, lanes: builder.fpext(_total(builder, lanes, builder.fadd), ir.DoubleType()))
def total(lanes: Floats) -> float:
    raise NotImplementedError


@operation(lambda builder, lanes, ceiling: _clamp(builder, builder.fcmp_ordered, lanes, ceiling))
def clamped(lanes: Floats, ceiling: Floats) -> Floats:
    """From 0 to ``ceiling``."""
    raise NotImplementedError


@operation(lambda builder, lanes, limit: builder.select(builder.fcmp_ordered("<", lanes, limit), lanes, _FLOATS(None)))
def zero_from(lanes: Floats, limit: Floats) -> Floats:
    """The lanes that are below the limit, and 0 for the others."""
    raise NotImplementedError


@operation(lambda builder, lanes: call_intrinsic(builder, f"llvm.sqrt.v{FLOAT_LANES}f32", _FLOATS, lanes))
def square_root(lanes: Floats) -> Floats:
    raise NotImplementedError
