"""The decorators of kernel code. Each function has one signature, which comes from its annotations."""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.errors import NumbaExperimentalFeatureWarning
from numba.extending import intrinsic, lower_cast

from tabiya.kernel.toolchain import checks
from tabiya.kernel.toolchain.records import Record, structure

F = TypeVar("F", bound=Callable[..., Any])
WORD = ir.IntType(64)

EXPORTS: dict[str, Any] = {}
"""The functions that the build gives a C symbol, by name."""

# Numba calls it experimental to pass a record where its base is expected.
warnings.filterwarnings("ignore", category=NumbaExperimentalFeatureWarning)


_record_types: dict[Any, Any] = {}


def _record_type(layout: Any) -> Any:
    if layout not in _record_types:
        _record_types[layout] = numba.from_dtype(np.dtype(layout))
    return _record_types[layout]


def with_record_names(message: str) -> str:
    """Numba's message with each record's name, where Numba lists all its fields, which can take pages."""
    names = {str(kind): layout.__name__ for layout, kind in _record_types.items()}
    for fields in sorted(names, key=len, reverse=True):
        message = message.replace(fields, names[fields])
    return message


def numba_type(hint: Any) -> Any:
    if hasattr(hint, "numba_type"):
        return hint.numba_type
    if isinstance(hint, type) and issubclass(hint, Record):
        return _record_type(structure(hint))
    return {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}[hint]


def signature_of(function: Callable[..., Any]) -> Any:
    hints, code = get_type_hints(function), function.__code__
    kinds = []
    for name in ("return", *code.co_varnames[: code.co_argcount]):
        try:
            kinds.append(numba_type(hints[name]))
        except KeyError:
            place = f"{code.co_filename}:{code.co_firstlineno}: {function.__name__}"
            raise numba.TypingError(f"{place} must annotate {name!r} with a type that kernel code has") from None
    return kinds[0](*kinds[1:])


def _pinned(function: Callable[..., Any], forceinline: bool) -> Any:
    dispatcher = numba.njit(
        _nrt=False, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=forceinline
    )(function)
    call_template = dispatcher.get_call_template

    # Left alone, Numba would compile the function again for each mix of literals and integer widths.
    def compile_on_first_use(arguments: Any, keywords: Any) -> Any:
        if not dispatcher.overloads:
            dispatcher.compile(signature_of(function))
            dispatcher.disable_compile()
        return call_template(arguments, keywords)

    dispatcher.get_call_template = compile_on_first_use
    return dispatcher


def compiled(function: F) -> F:
    """Kernel code: it can be called only from other kernel code."""
    return cast(F, _pinned(function, forceinline=False))


def inlined(function: F) -> F:
    """Kernel code that is copied into its callers, so that constant arguments fold away, except when checked."""
    return cast(F, _pinned(function, forceinline=not checks.enabled))


def exported(function: F) -> F:
    """Kernel code that Python can call."""
    return defines(function)(function)


def defines(declaration: F) -> Callable[[F], F]:
    """The body of a `forward` declaration."""

    def define(function: F) -> F:
        EXPORTS[declaration.__name__] = _pinned(function, forceinline=False)
        return cast(F, EXPORTS[declaration.__name__])

    return define


def symbol(module: Any, name: str, argument_count: int) -> Any:
    """An export's C function, which takes and returns only 64-bit words."""
    name = f"tabiya_{name}"
    return module.globals.get(name) or ir.Function(module, ir.FunctionType(WORD, [WORD] * argument_count), name)


def to_word(builder: Any, value: Any) -> Any:
    return builder.ptrtoint(value, WORD) if isinstance(value.type, ir.PointerType) else builder.zext(value, WORD)


def from_word(builder: Any, word: Any, kind: Any) -> Any:
    return builder.inttoptr(word, kind) if isinstance(kind, ir.PointerType) else builder.trunc(word, kind)


def primitive(declaration: F, signature: Callable[..., Any], generate: Callable[..., Any]) -> F:
    """A function whose body is LLVM code: ``generate(context, builder, signature, arguments)``."""

    def typer(_: Any, *arguments: Any) -> Any:
        return signature(*arguments), generate

    # Numba reads the number of arguments from the typing function's parameters.
    names = ", ".join(declaration.__code__.co_varnames[: declaration.__code__.co_argcount])
    shaped = eval(f"lambda context, {names}: typer(context, {names})", {"typer": typer})
    shaped.__name__ = declaration.__name__
    return cast(F, intrinsic(shaped))


def operation(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Gives an annotated declaration the body that ``emit(builder, *arguments)`` writes in LLVM code."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = emit(builder, *arguments)
        return context.get_dummy_value() if signature.return_type == types.none else result

    return lambda declaration: primitive(declaration, lambda *_: signature_of(declaration), generate)


def forward(declaration: F) -> F:
    """Declares a function ahead of the one that `defines` it. This is how kernel code recurses, mutually too."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        function = symbol(builder.module, declaration.__name__, len(arguments))
        word = builder.call(function, [to_word(builder, argument) for argument in arguments])
        checks.pass_on_failure(builder, word)
        return from_word(builder, word, context.get_value_type(signature.return_type))

    return primitive(declaration, lambda *_: signature_of(declaration), generate)


def _as_base_record(context: Any, builder: Any, _: Any, base: Any, record: Any) -> Any:
    return builder.bitcast(record, context.get_value_type(base))


lower_cast(types.Record, types.Record)(_as_base_record)
