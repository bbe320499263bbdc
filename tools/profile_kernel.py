"""Run a Tabiya command, having told Linux's perf where each function of the kernel lies. It needs binutils' nm.

perf record -e cpu-clock python -m tools.profile_kernel GAME UNIT COMMAND...
perf report --stdio
"""

import ctypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tabiya.cli.app import main
from tabiya.kernel.toolchain.cache import fetch
from tabiya.kernel.toolchain.library import load_library


def functions(code: bytes) -> dict[str, tuple[int, int]]:
    """Each function's offset in the code, and its size."""
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(code)
        table = subprocess.check_output(["nm", "--defined-only", "--print-size", file.name], text=True)
    rows = (row for row in map(str.split, table.splitlines()) if row[-2] in "tT")
    return {name: (int(offset, 16), int(size, 16)) for offset, size, _, name in rows}


def write_perf_map(game: str, unit: str) -> None:
    library, places = load_library(game, unit), functions(fetch(game, unit)[1])
    export = next(iter(library.manifest["exports"]))
    start = ctypes.cast(getattr(library, export), ctypes.c_void_p).value - places[f"tabiya_{export}"][0]
    lines = (f"{start + offset:x} {size:x} {name}\n" for name, (offset, size) in places.items())
    Path(f"/tmp/perf-{os.getpid()}.map").write_text("".join(lines))  # perf looks only here.


if __name__ == "__main__":
    write_perf_map(sys.argv.pop(1), sys.argv.pop(1))
    sys.exit(main())
