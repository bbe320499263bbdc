"""A file mapped into memory, for the kernel to read."""

import ctypes
import mmap
import os
import sys
import weakref
from pathlib import Path

import numpy as np


class MappedFile:
    """Python's `mmap` holds a descriptor for each map, and a process may have fewer of those than tables."""

    address: int

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.size = os.fstat(file.fileno()).st_size
            if sys.platform == "win32":
                self._bytes = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
                self.address = self._bytes.ctypes.data
                return
            system, size = ctypes.CDLL(None, use_errno=True), ctypes.c_size_t(self.size)
            system.mmap.restype = ctypes.c_ssize_t
            self.address = system.mmap(None, size, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), ctypes.c_int64(0))
        if self.address == -1:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))
        system.madvise(ctypes.c_void_p(self.address), size, mmap.MADV_RANDOM)
        # At exit, a search may still be reading it.
        weakref.finalize(self, system.munmap, ctypes.c_void_p(self.address), size).atexit = False
