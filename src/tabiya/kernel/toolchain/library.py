"""Loads a compiled unit into this process. That needs LLVM's linker, but not Numba."""

import ctypes
import mmap
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import llvmlite.binding as llvm

from tabiya.kernel.toolchain import failures, processor
from tabiya.kernel.toolchain.cache import fetch
from tabiya.kernel.toolchain.records import R, structure
from tabiya.support.errors import TabiyaError


class Library:
    """Its attributes are the unit's exported functions. They take addresses and integers, and release the GIL."""

    def __init__(self, game: str, unit: str) -> None:
        manifest, code = fetch(game, unit)
        self.manifest: dict[str, Any] = manifest
        self._code = code
        self._sites = [failures.Site(*site) for site in manifest["sites"]]
        machine = processor.target_machine(processor.host_triple())
        # llvmlite's memory manager maps code and data as one block. LLVM's own may put them too far apart to link.
        self._linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine, use_lmm=True)
        llvm.add_symbol(failures.REPORT_SYMBOL, failures.REPORT_ADDRESS)
        if missing := [name for name in manifest["imports"] if not llvm.address_of_symbol(name)]:
            raise TabiyaError(f"the {game} {unit} kernel calls {', '.join(missing)}, which this system does not have")
        self._linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._linker.finalize_object()

    def __getattr__(self, name: str) -> Callable[..., int]:
        if name not in self.manifest["exports"]:
            raise AttributeError(name)
        kind = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * self.manifest["exports"][name])
        function = kind(self._linker.get_function_address(f"tabiya_{name}"))
        if self._sites:
            function.errcheck = self._raise_failure  # type: ignore[assignment]
        setattr(self, name, function)
        return function

    def _raise_failure(self, result: int, *_: object) -> int:
        failures.raise_reported(self._sites)
        return result


_loaded: dict[tuple[object, ...], Library] = {}
_loading = threading.Lock()


def load_library(game: str, unit: str = "search") -> Library:
    key = (game, unit, failures.is_checked(), processor.describe())
    with _loading:
        if key not in _loaded:
            _loaded[key] = Library(game, unit)
        return _loaded[key]


class Memory:
    """Zeroed, page-aligned bytes for kernel code. A page costs nothing until it is touched."""

    def __init__(self, size: int) -> None:
        private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        try:
            self.bytes = mmap.mmap(-1, size, **private)
        except OSError as error:
            raise TabiyaError(f"cannot reserve {size >> 20:,} MB of memory: {error.strerror}") from error
        if hasattr(mmap, "MADV_HUGEPAGE"):
            with suppress(OSError):
                self.bytes.madvise(mmap.MADV_HUGEPAGE)
        self.size = size
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.bytes))

    def view(self, record: type[R], offset: int = 0) -> R:
        """Python's view of a record in these bytes, which it keeps alive."""
        view: R = structure(record).from_buffer(self.bytes, offset)
        return view

    def clear(self) -> None:
        ctypes.memset(self.address, 0, self.size)
