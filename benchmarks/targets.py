"""Tabiya beside Debian's engines, in one run: speed, start-up and strength. Run it on a quiet machine.

    python benchmarks/targets.py [PART ...] [--games 200] [--clock 4+0.04] [--openings FILE] [--keep FOLDER]

Needs the packages stockfish, ethereal-chess and glaurung. With no part named, it runs them all.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import chess
import peers

import tabiya
from tabiya.engine.limits import TimeBudget

POSITIONS = (
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R b KQ - 3 8",
    "2r2rk1/1bqn1ppp/p2bpn2/1p4B1/3N4/P1NB4/1PP1QPPP/3R1RK1 w - - 2 16",
    "8/2p2pk1/1p1r2p1/p2P3p/P1R2P1P/1P3KP1/8/8 w - - 1 41",
)
SECONDS = 1.5
OPPONENTS: dict[str, dict[str, Any]] = {
    "glaurung": {"command": "glaurung", "options": {"Threads": 1, "OwnBook": False, "Hash": 16}},
    "ethereal": {"command": "ethereal-chess", "options": {"Threads": 1, "Hash": 16}},
    "stockfish": {"command": "stockfish", "options": {"Threads": 1, "Hash": 16}},
    "strong": {"extends": "strong"},
    "xiangqi": {"extends": "xiangqi"},
    "threads": {"searchOptions": {"threads": 1}},
}
CHALLENGERS = {"stockfish": "neural", "strong": "neural", "xiangqi": "xiangqi-neural"}
"""The preset that meets each opponent, where that is not `strong`."""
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


def match(name: str, options: argparse.Namespace, folder: Path) -> None:
    threads, preset = 2 if name == "threads" else 1, CHALLENGERS.get(name, "strong")
    book = {"file": str(options.openings)} if options.openings else {"file": "openings.pgn", "plies": 10}
    batch = {
        "games": options.games,
        "players": {"Tabiya": {"searchOptions": {"threads": threads}}, name: OPPONENTS[name]},
        "openings": {"randomPlies": 8} if name == "xiangqi" else book,
        "adjudication": {"resign": {"centipawns": options.resign}, "draw": True},
    }
    config = tabiya.load_config(preset, {"randomSeed": 1, "searchOptions.timeControl": options.clock, "batch": batch})
    workers = max((os.cpu_count() or 1) // threads, 1)
    summary = tabiya.run(config, folder / f"{name}.tabiya", workers=options.workers or workers)
    result = summary.pairings[0]
    title = "two threads against one" if name == "threads" else f"{preset} against {name}"
    score = (result.wins + result.draws / 2) / result.games
    print(f"{title} at {options.clock}: +{result.wins} ={result.draws} -{result.losses}, {score:.1%}")
    print(f"  {result.estimate.describe()}; forfeits: {dict(summary.forfeits) or 'none'}", flush=True)


def main() -> None:
    parts = ["speed", "start", *OPPONENTS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--clock", default="4+0.04")
    parser.add_argument("--openings", type=Path, help="a PGN or EPD file for chess; the shipped book if absent")
    parser.add_argument("--resign", type=int, default=600, help="the centipawns at which a game is awarded")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the sessions, from which a rerun goes on")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    tabiya.Engine(tabiya.load_config("strong"))  # Compiles the kernel, if need be, before anything is timed.
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for part in options.parts or parts:
            if part in OPPONENTS:
                match(part, options, folder)
            else:
                {"speed": speed, "start": start_up}[part]()


if __name__ == "__main__":
    main()
