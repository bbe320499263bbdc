"""Run Tabiya's commands with another platform's Python, and compare their results with this machine's.

foreign_pythons.sh sets up such Pythons. The kernels are cross-compiled here and put in the other Python's cache, since
compiling under emulation is very slow. With --compile-there it compiles them itself, for its own processor.

    python -m tools.foreign_run FOLDER/windows-python [--compile-there] [CHECK ...]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tools.cross_compile import cross_compiled

Python = Callable[..., str]
"""Runs a Python with these arguments in the check's own folder, and gives its output."""

_TABIYA = ("-m", "tabiya")
_SESSION = ("--session", "games.tabiya", "--workers", "2", "--seed", "1")
_DESCRIBE = "import sys; from tabiya.kernel.toolchain import processor as p; print(p.host_triple(), sys.version)"
_PLACE = (
    "import sys; from tabiya.kernel.toolchain.cache import cache_path; "
    "cache_path(*sys.argv[1:]).write_bytes(sys.stdin.buffer.read())"
)
_MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def bench(python: Python, preset: str) -> object:
    return json.loads(python(*_TABIYA, "bench", preset, "--json"))["nodes"]


def batch(python: Python, preset: str) -> object:
    """Every position of four games, with its score, played by two worker processes."""
    settings = ("--set", "batch.games=4", "--set", "searchOptions.nodes=1000", "--set", "maximumPlies=120")
    python(*_TABIYA, "run", preset, *_SESSION, *settings)
    return python(*_TABIYA, "export", "games.tabiya", "--format", "text").splitlines()


def generate(python: Python, preset: str) -> object:
    python(*_TABIYA, "generate", preset, *_SESSION, "--positions", "2000")
    return python(*_TABIYA, "export", "games.tabiya", "--format", "text").splitlines()


def network(python: Python, preset: str) -> object:
    return python(str(Path(__file__).absolute().with_name("foreign_network.py")), preset).splitlines()


def solve(python: Python) -> object:
    solution = python(*_TABIYA, "solve", "--fen", _MATE_IN_TWO, "--stipulation", "#2")
    return [line for line in solution.splitlines() if re.match(r"\s*\d\.", line)]


CHECKS: dict[str, tuple[Callable[[Python], object], list[str]]] = {
    "bench-classic": (partial(bench, preset="classic"), ["chess-search"]),
    "bench-strong": (partial(bench, preset="strong"), ["chess-search"]),
    "bench-abyss": (partial(bench, preset="abyss"), ["xiangqi-search"]),
    "bench-xiangqi": (partial(bench, preset="xiangqi"), ["xiangqi-search"]),
    "batch-strong": (partial(batch, preset="strong"), ["chess-search"]),
    "batch-xiangqi": (partial(batch, preset="xiangqi"), ["xiangqi-search"]),
    "generate-strong": (partial(generate, preset="strong"), ["chess-search"]),
    "network-strong": (partial(network, preset="strong"), ["chess-search", "chess-training"]),
    "solve": (solve, ["chess-problems"]),
}
"""Each with the kernels that it needs."""


def output(command: list[str], environment: dict[str, str], folder: str | None = None, data: bytes = b"") -> str:
    done = subprocess.run(command, input=data, capture_output=True, env=environment, cwd=folder)
    if done.returncode:
        sys.exit(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stderr.decode(errors='replace')}")
    return done.stdout.decode()


def result(check: Callable[[Python], object], python: str, environment: dict[str, str]) -> object:
    with tempfile.TemporaryDirectory() as folder:
        return check(lambda *arguments: output([python, *arguments], environment, folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", type=os.path.abspath)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"any of {', '.join(CHECKS)}; by default all")
    parser.add_argument("--compile-there", action="store_true")
    arguments = parser.parse_intermixed_args()
    checks = {name: CHECKS[name] for name in arguments.checks or CHECKS}
    here = dict(os.environ)
    there = here if arguments.compile_there else here | {"TABIYA_CPU": "generic"}
    description = output([arguments.python, "-c", _DESCRIBE], there).strip()
    print(description, flush=True)
    kernels = {kernel for _, needed in checks.values() for kernel in needed}
    for game, unit in () if arguments.compile_there else (name.split("-") for name in sorted(kernels)):
        kernel = cross_compiled(game, unit)[description.split()[0]]
        output([arguments.python, "-c", _PLACE, game, unit], there, data=kernel.read_bytes())
    different = []
    for name, (check, _) in checks.items():
        expected, found = result(check, sys.executable, here), result(check, arguments.python, there)
        is_same = bool(expected) and found == expected
        summary = f"{len(found):,} lines" if isinstance(found, list) else found
        print(f"{name:16}{summary!s:>12}  {'the same' if is_same else 'DIFFERENT'}", flush=True)
        different += [] if is_same else [name]
    if different:
        sys.exit(f"not as on this machine: {', '.join(different)}")


if __name__ == "__main__":
    main()
