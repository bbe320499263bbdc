"""Matches on a clock, against Debian's engines and between presets. Run it on a quiet machine.

    python -m benchmarks.strength.matches [OPPONENT ...] [--games 200] [--clock 4+0.04] [--openings FILE]

Needs the packages stockfish, ethereal-chess and glaurung. With no opponent named, it plays them all.
"""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Any

import tabiya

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
    parts = list(OPPONENTS)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="OPPONENT", help=", ".join(parts))
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--clock", default="4+0.04")
    parser.add_argument("--openings", type=Path, help="a PGN or EPD file for chess; the shipped book if absent")
    parser.add_argument("--resign", type=int, default=600, help="the centipawns at which a game is awarded")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the sessions, from which a rerun goes on")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such opponent: {', '.join(unknown)}")
    tabiya.Engine(tabiya.load_config("strong"))  # Compiles the kernel, if need be, before anything is timed.
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for part in options.parts or parts:
            match(part, options, folder)


if __name__ == "__main__":
    main()
