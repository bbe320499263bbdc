"""Compiles a game's search kernel in a process that outlives this one, so that a short first game does not waste it.

python -m tabiya.engine.precompile GAME FILE
"""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

from tabiya.kernel.toolchain.cache import cache_path, fetch, read

_UNIT = "search"


def is_compiled(game: str) -> bool:
    return read(cache_path(game, _UNIT)) is not None


def compile_apart(game: str) -> None:
    """Wait until that process ends. Its failure is left for `load_kernel`, which tries again and says why."""
    # Interfaces kill an engine's whole process group, and wait until nothing holds its pipes.
    apart: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    if sys.platform == "win32":
        apart["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    else:
        apart["process_group"] = 0
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", "tabiya.engine.precompile", game, str(cache_path(game, _UNIT))]
    with suppress(OSError):
        subprocess.run(command, env=environment, check=False, **apart)


# Where the cache cannot be written, each process has a temporary one, and compiling here would help nobody.
if __name__ == "__main__" and str(cache_path(sys.argv[1], _UNIT)) == sys.argv[2]:
    fetch(sys.argv[1], _UNIT)
