"""Compile every unit of the kernel for Windows, macOS and ARM Linux, and list the symbols that each leaves unresolved.

It exits with status 1 if any is not a plain function of the C library. docs/reference/platforms.md has the results.

    python -m tools.cross_compile [GAME-UNIT ...]
"""

import os
import sys
from pathlib import Path

from tabiya.kernel.toolchain import cache
from tabiya.kernel.units import UNITS
from tabiya.support.files import cache_folder

TRIPLES = ("x86_64-pc-windows-msvc", "arm64-apple-darwin", "aarch64-unknown-linux-gnu")
GAMES = ("chess", "xiangqi")
C_LIBRARY = {"memcpy", "memmove", "memset", "bzero"}


def cross_compiled(game: str, unit: str) -> dict[str, Path]:
    """A file for each triple, for its generic processor. They are kept until the kernel's sources change."""
    os.environ["TABIYA_CPU"] = "generic"
    stem = cache.cache_path(game, unit).stem
    paths = {triple: cache_folder("kernel") / f"{stem}-{triple}.kernel" for triple in TRIPLES}
    if not all(map(cache.read, paths.values())):
        cache.compile_unit(game, unit, paths)
    return paths


def main() -> None:
    unresolved = set()
    for name in sys.argv[1:] or [f"{game}-{unit}" for game in GAMES for unit in UNITS]:
        for triple, path in cross_compiled(*name.split("-")).items():
            manifest, code = cache.read(path)
            print(f"{name:18}{triple:28}{len(code) >> 10:5} KB  {' '.join(manifest['imports'])}", flush=True)
            unresolved |= set(manifest["imports"]) - C_LIBRARY
    if unresolved:
        sys.exit(f"not in the C library: {', '.join(sorted(unresolved))}")


if __name__ == "__main__":
    main()
