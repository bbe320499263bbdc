"""Perft, search and start-up, beside Debian's engines in one run. Run it on a quiet machine.

    python -m benchmarks.speed.search [speed] [start]

Needs the packages stockfish and ethereal-chess.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

import chess

import tabiya
from benchmarks import peers
from tabiya.engine.limits import TimeBudget

POSITIONS = (
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R b KQ - 3 8",
    "2r2rk1/1bqn1ppp/p2bpn2/1p4B1/3N4/P1NB4/1PP1QPPP/3R1RK1 w - - 2 16",
    "8/2p2pk1/1p1r2p1/p2P3p/P1R2P1P/1P3KP1/8/8 w - - 1 41",
)
SECONDS = 1.5
SPEED_PEERS = (
    ("classic", "stockfish", {"Use NNUE": "false"}),
    ("strong", "ethereal-chess", {}),
    ("neural", "stockfish", {}),
)


def own_search(preset: str, fen: str, threads: int = 1) -> tuple[int, float]:
    engine = tabiya.Engine(tabiya.load_config(preset, {"searchOptions.threads": threads}))
    result = engine.search(chess.Board(fen), tabiya.Limits(time=TimeBudget(SECONDS, SECONDS)))
    return result.nodes, result.seconds


def own_perft(fen: str, depth: int) -> tuple[int, float]:
    core = tabiya.Engine(tabiya.load_config("classic")).core
    core.set_fen(fen)
    start = time.perf_counter()
    return core.library.perft(core.address, depth), time.perf_counter() - start


def speed() -> None:
    runs = [(own_perft(*case), peers.perft("stockfish", {}, *case)) for case in zip(POSITIONS, (6, 5), strict=False)]
    if any(ours[0] != theirs[0] for ours, theirs in runs):
        sys.exit(f"the counts differ: {runs}")
    peers.print_speeds("perft", "Stockfish", runs)
    limit = f"movetime {SECONDS * 1000:.0f}"
    for preset, program, options in SPEED_PEERS:
        runs = [(own_search(preset, fen), peers.search(program, options, fen, limit)) for fen in POSITIONS]
        peers.print_speeds(preset, program, runs)
    runs = [(own_search("strong", fen, threads=2), own_search("strong", fen)) for fen in POSITIONS]
    peers.print_speeds("strong on two threads", "on one", runs)


def seconds_of(*arguments: str, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def start_up() -> None:
    first_result = ("-m", "tabiya", "analyse", "--depth", "1")
    runs = [(seconds_of(*first_result), seconds_of("-c", "import numba, pydantic, chess")) for _ in range(7)]
    warm, imports = map(statistics.median, zip(*runs, strict=True))
    print(f"warm start: {warm:.2f} s, importing numba, pydantic and chess {imports:.2f} s, ratio {warm / imports:.2f}")
    with tempfile.TemporaryDirectory() as folder:
        print(f"cold start: {seconds_of(*first_result, TABIYA_CACHE=folder):.0f} s", flush=True)


def main() -> None:
    parts = {"speed": speed, "start": start_up}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    options = parser.parse_args()
    tabiya.Engine(tabiya.load_config("strong"))  # Compiles the kernel, if need be, before anything is timed.
    for part in options.parts:
        parts[part]()


if __name__ == "__main__":
    main()
