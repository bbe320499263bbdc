"""Finding other engines, and timing their answers."""

import os
import re
import shutil
import subprocess
import sys
import time

Work = tuple[int, float]
"""Nodes and seconds."""


def find(program: str) -> str:
    path = shutil.which(program, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))
    return path or sys.exit(f"{program} is not installed")


def ask(program: str, options: dict[str, object], fen: str, command: str, last_line: str) -> tuple[str, float]:
    """What a UCI program prints for one command, and the seconds that this takes once it is ready."""
    with subprocess.Popen(find(program), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def exchange(commands: str, until: str) -> str:
            assert peer.stdin and peer.stdout
            print(commands, file=peer.stdin, flush=True)
            said = ""
            for line in peer.stdout:
                said += line
                if line.startswith(until):
                    return said
            sys.exit(f"{program} ended without saying {until!r}")

        settings = "".join(f"setoption name {name} value {value}\n" for name, value in options.items())
        exchange(f"uci\n{settings}position fen {fen}\nisready", "readyok")
        start = time.perf_counter()
        return exchange(command, last_line), time.perf_counter() - start


def perft(program: str, options: dict[str, object], fen: str, depth: int) -> Work:
    said, seconds = ask(program, options, fen, f"go perft {depth}", "Nodes searched")
    return int(said.split()[-1]), seconds


def search(program: str, options: dict[str, object], fen: str, limit: str) -> Work:
    """The nodes that the program last reported, and its own time for them."""
    said, _ = ask(program, options, fen, f"go {limit}", "bestmove")
    report = [line for line in said.splitlines() if " nodes " in line and " time " in line][-1]
    nodes, milliseconds = (int(re.findall(rf" {field} (\d+)", report)[0]) for field in ("nodes", "time"))
    return nodes, milliseconds / 1000


def print_speeds(title: str, peer: str, runs: list[tuple[Work, Work]]) -> None:
    """Each run is our work and then the peer's."""
    sides = zip(*runs, strict=True)
    own, other = (sum(nodes for nodes, _ in side) / sum(seconds for _, seconds in side) for side in sides)
    print(f"{title}: {own / 1e6:.2f} M nodes/s, {peer} {other / 1e6:.2f} M, ratio {own / other:.2f}", flush=True)
