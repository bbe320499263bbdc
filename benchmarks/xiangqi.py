"""Xiangqi beside Debian's engines: perft and search speed against Fairy-Stockfish, and matches at equal time.

Needs the packages fairy-stockfish, fairymax, hoichess and sjaakii. Run it on a quiet machine.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import peers

import tabiya
from tabiya.games import get_game

GAME = get_game("xiangqi")
POSITIONS = (
    GAME.start_fen,
    "r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w - - 0 1",
    "r1b1kab1r/4a4/1cn3n1c/p1p1p1R1p/6p2/2P6/P3P1P1P/1CN1C1N2/9/R1BAKAB2 w - - 0 8",
    "3ak1b2/4a4/4b1n2/p3r3p/2p6/5NR2/P7P/4B4/4A4/2BAK4 w - - 0 30",
)
VARIANT: dict[str, object] = {"UCI_Variant": "xiangqi"}
OPPONENTS: dict[str, dict[str, Any]] = {
    "MaxQi": {"command": ["maxqi", "22", "/usr/share/games/fairymax/qmax.ini"], "protocol": "xboard"},
    "HoiXiangqi": {"command": ["hoixiangqi"], "protocol": "xboard", "fenDialect": "horseElephantShort"},
    "SjaakII": {"command": ["sjaakii"], "protocol": "xboard"},
    "Fairy-Stockfish": {"command": ["fairy-stockfish"], "protocol": "uci", "options": VARIANT},
}


def ask_tabiya(command: str, fen: str, *flags: object) -> tuple[int, float]:
    call = [sys.executable, "-m", "tabiya", command, "xiangqi", "--fen", fen, "--json", *map(str, flags)]
    answer = json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout)
    return answer["nodes"], answer["seconds"]


def compare_perft(depth: int) -> None:
    runs = [
        (ask_tabiya("perft", fen, "--depth", depth), peers.perft("fairy-stockfish", VARIANT, fen, depth))
        for fen in POSITIONS[:2]
    ]
    if any(ours[0] != theirs[0] for ours, theirs in runs):
        sys.exit(f"the counts differ: {runs}")
    peers.print_speeds(f"perft {depth}", "Fairy-Stockfish", runs)


def compare_search(nodes: int) -> None:
    runs = [
        (ask_tabiya("analyse", fen, "--nodes", nodes), peers.search("fairy-stockfish", VARIANT, fen, f"nodes {nodes}"))
        for fen in POSITIONS
    ]
    peers.print_speeds("search", "Fairy-Stockfish", runs)


def play_match(name: str, options: argparse.Namespace, folder: Path) -> None:
    program, *arguments = OPPONENTS[name]["command"]
    batch = {
        "games": options.games,
        "openings": {"file": "xiangqi.pgn", "plies": 8},
        "players": {"Tabiya": {}, name: OPPONENTS[name] | {"command": [peers.find(program), *arguments]}},
        # A wide margin, so that the games and not the peers' clock handling decide the score.
        "adjudication": {"timeMargin": 2},
    }
    overrides = {"randomSeed": 1, "maximumPlies": 400, "searchOptions.timeControl": options.time_control}
    config = tabiya.load_config("xiangqi", overrides | {"batch": batch})
    summary = tabiya.run(config, folder / f"{name}.tabiya", workers=options.workers)
    match = summary.pairings[0]
    score = (match.wins + match.draws / 2) / match.games
    print(f"against {name} at {options.time_control}: +{match.wins} ={match.draws} -{match.losses}, {score:.1%}")
    print(f"  {match.estimate.describe()}; endings: {dict(summary.endings)}")
    for warning in summary.warnings:
        print(f"  {warning}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["speed", "matches"])
    parser.add_argument("--perft-depth", type=int, default=5)
    parser.add_argument("--nodes", type=int, default=2_000_000, help="for each searched position")
    parser.add_argument("--opponents", nargs="+", choices=list(OPPONENTS), default=list(OPPONENTS))
    parser.add_argument("--games", type=int, default=40, help="against each opponent")
    parser.add_argument("--time-control", default="10+0.1")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the sessions, from which a rerun goes on")
    options = parser.parse_args()
    if options.only != "matches":
        compare_perft(options.perft_depth)
        compare_search(options.nodes)
    if options.only != "speed":
        with tempfile.TemporaryDirectory() as scratch:
            folder = options.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            for name in options.opponents:
                play_match(name, options, folder)


if __name__ == "__main__":
    main()
