"""Compiles one function of a user's file, inside a wrapper that catches whatever it raises."""

import ctypes
import inspect
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, ClassVar

import numba
import numpy as np

from tabiya.engine.custom import UserSource
from tabiya.engine.custom.complaints import explain
from tabiya.engine.custom.source import run_file
from tabiya.kernel.toolchain.primitives import call_address, load_shared, store_shared
from tabiya.support.errors import InputError

Caller = Callable[[int, int], int]
_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
_COUNTS = {2: "two", 3: "three"}


class UserFunction(ABC):
    """`address` is that of a C function of two addresses. After a fault it no longer runs, and `raise_fault` raises."""

    noun: ClassVar[str]
    limits_every_loop: ClassVar[bool] = False
    """Otherwise only ``while`` loops are limited."""

    def __init__(self, origin: UserSource, idle: int = 0) -> None:
        """``idle`` is the answer that has no effect, which the kernel gets after a fault."""
        self._origin, self._idle = origin, idle
        self._position_class = import_module(f"tabiya.bitboards.{origin.game}").Position
        self._has_failed, self._fault, self._diagnosing = ctypes.c_int64(), "", threading.Lock()
        self._on_fault = _C_FUNCTION(self._note_fault)
        self._entry = self._wrap(self._compile())
        self.address: int = self._entry.address

    @abstractmethod
    def _arguments(self) -> Mapping[str, Any]:
        """The names and Numba types of what the user's function takes."""

    @abstractmethod
    def _wrong_result(self, result: Any) -> str | None:
        """What is wrong with returning this Numba type, to follow the function's name."""

    @abstractmethod
    def _caller(self, function: Any) -> Caller:
        """Code to be compiled, which turns the kernel's two addresses into a call of the user's function."""

    def _usage(self) -> str:
        return f"must take {_COUNTS[len(self._arguments())]} arguments, ({', '.join(self._arguments())})"

    def _cause(self, error: Exception, second: int) -> str:
        """A fault in words. ``second`` is the kernel's second address."""
        return str(error) or type(error).__name__

    @property
    def has_failed(self) -> bool:
        return bool(self._has_failed.value)

    def raise_fault(self) -> None:
        if self._has_failed.value:
            raise InputError(self._fault)

    def _compile(self, mark_line: object = None) -> Caller:
        (_, path, source, name), arguments = self._origin, self._arguments()
        names = run_file(path, source, mark_line, self.limits_every_loop)
        names |= {each: _for_numba(value, names) for each, value in names.items() if not each.startswith("__")}
        function = self._find(names)
        line = function.py_func.__code__.co_firstlineno
        if len(inspect.signature(function.py_func).parameters) != len(arguments):
            raise InputError(f"{path}:{line}: {name} {self._usage()}")
        try:
            with warnings.catch_warnings(action="ignore"):
                function.compile(tuple(arguments.values()))
        except Exception as error:  # Numba raises all kinds at code that it does not understand.
            raise InputError(f"{explain(error, path, source, line, self.noun, arguments)} (compiling {name})") from None
        if complaint := self._wrong_result(function.nopython_signatures[0].return_type):
            raise InputError(f"{path}:{line}: {name} {complaint}")
        # Only the search for a fault's line calls it from Python.
        is_inner = mark_line is None
        caller: Caller = numba.njit(forceinline=is_inner, no_cpython_wrapper=is_inner, no_cfunc_wrapper=True)(
            self._caller(function)
        )
        return caller

    def _find(self, names: dict[str, Any]) -> Any:
        functions = {name: each for name, each in names.items() if numba.extending.is_jitted(each)}
        own = [name for name in functions if not name.startswith("_tabiya")]
        if self._origin.function not in own:
            others = f"only {', '.join(own)}; choose one with the key `function`" if own else "nor any other"
            raise InputError(f"{self._origin.path}: there is no function {self._origin.function} here, {others}")
        return functions[self._origin.function]

    def _wrap(self, call: Caller) -> Any:
        has_failed, idle = ctypes.addressof(self._has_failed), self._idle
        on_fault = ctypes.cast(self._on_fault, ctypes.c_void_p).value or 0

        def entry(first: int, second: int) -> int:
            if load_shared(has_failed):
                return idle
            try:
                return call(first, second)
            except Exception:
                pass
            call_address(on_fault, first, second)
            return idle

        return numba.cfunc("int64(int64, int64)")(entry)

    def _note_fault(self, first: int, second: int) -> int:
        """The kernel calls this from inside its search, while the position is still in place."""
        with self._diagnosing:
            if not self._has_failed.value:
                self._fault = f"{self._origin.path}: {self._origin.function} failed"
                try:
                    self._diagnose(first, second)
                finally:
                    self._has_failed.value = 1
        return 0

    def _diagnose(self, first: int, second: int) -> None:
        """Compiled code knows no line numbers, so this repeats the call with a version that notes them."""
        line = ctypes.c_int64()
        line_address = ctypes.addressof(line)
        repeat = self._compile(numba.njit(lambda number: store_shared(line_address, number)))
        try:
            repeat(first, second)
        except Exception as error:
            cause = self._cause(error, second)
            self._fault = f"{self._origin.path}:{line.value}: {cause} (running {self._origin.function})"


def _for_numba(value: Any, names: dict[str, Any]) -> Any:
    """The file's own functions are compiled when called, and its lists become constant tables."""
    function = value.py_func if numba.extending.is_jitted(value) else value
    if inspect.isfunction(function) and function.__globals__ is names:
        return numba.njit(boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
    if not isinstance(value, list):
        return value
    if all(type(each) is int and abs(each) < 1 << 63 for each in value):
        return np.array(value, np.int64)
    return tuple(_for_numba(each, names) for each in value)
