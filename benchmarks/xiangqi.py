"""Xiangqi beside Debian's engines: perft and search speed against Fairy-Stockfish, and matches at equal time.

Needs the packages fairy-stockfish, fairymax, hoichess and sjaakii. Run it on a quiet machine.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import tabiya
from tabiya.games import get_game

GAME = get_game("xiangqi")
POSITIONS = (
    GAME.start_fen,
    "r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w - - 0 1",
    "r1b1kab1r/4a4/1cn3n1c/p1p1p1R1p/6p2/2P6/P3P1P1P/1CN1C1N2/9/R1BAKAB2 w - - 0 8",
    "3ak1b2/4a4/4b1n2/p3r3p/2p6/5NR2/P7P/4B4/4A4/2BAK4 w - - 0 30",
)
OPPONENTS: dict[str, dict[str, Any]] = {
    "MaxQi": {"command": ["maxqi", "22", "/usr/share/games/fairymax/qmax.ini"], "protocol": "xboard"},
    "HoiXiangqi": {"command": ["hoixiangqi"], "protocol": "xboard", "fenDialect": "horseElephantShort"},
    "SjaakII": {"command": ["sjaakii"], "protocol": "xboard"},
    "Fairy-Stockfish": {"command": ["fairy-stockfish"], "protocol": "uci", "options": {"UCI_Variant": "xiangqi"}},
}


def find(program: str) -> str:
    path = shutil.which(program, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))
    return path or sys.exit(f"{program} is not installed")


def ask_fairy_stockfish(fen: str, command: str, last_line: str) -> tuple[str, float]:
    """What it prints for one command, and the seconds that this takes once it is ready."""
    with subprocess.Popen(find("fairy-stockfish"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def exchange(commands: str, until: str) -> str:
            assert peer.stdin and peer.stdout
            print(commands, file=peer.stdin, flush=True)
            said = ""
            for line in peer.stdout:
                said += line
                if line.startswith(until):
                    return said
            sys.exit(f"Fairy-Stockfish ended without saying {until!r}")

        exchange(f"uci\nsetoption name UCI_Variant value xiangqi\nposition fen {fen}\nisready", "readyok")
        start = time.perf_counter()
        return exchange(command, last_line), time.perf_counter() - start


def ask_tabiya(command: str, fen: str, *flags: object) -> tuple[int, float]:
    call = [sys.executable, "-m", "tabiya", command, "xiangqi", "--fen", fen, "--json", *map(str, flags)]
    answer = json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout)
    return answer["nodes"], answer["seconds"]


def print_speeds(title: str, ours: list[tuple[int, float]], theirs: list[tuple[int, float]]) -> None:
    own, peer = (sum(nodes for nodes, _ in runs) / sum(seconds for _, seconds in runs) for runs in (ours, theirs))
    print(f"{title}: Tabiya {own / 1e6:.2f} M nodes/s, Fairy-Stockfish {peer / 1e6:.2f} M, ratio {own / peer:.1f}")


def compare_perft(depth: int) -> None:
    ours, theirs = [], []
    for fen in POSITIONS[:2]:
        said, seconds = ask_fairy_stockfish(fen, f"go perft {depth}", "Nodes searched")
        theirs.append((int(said.split()[-1]), seconds))
        ours.append(ask_tabiya("perft", fen, "--depth", depth))
        if ours[-1][0] != theirs[-1][0]:
            sys.exit(f"the counts differ in {fen}: {ours[-1][0]} against {theirs[-1][0]}")
    print_speeds(f"perft {depth}", ours, theirs)


def compare_search(nodes: int) -> None:
    ours, theirs = [], []
    for fen in POSITIONS:
        said, seconds = ask_fairy_stockfish(fen, f"go nodes {nodes}", "bestmove")
        theirs.append((int(re.findall(r" nodes (\d+)", said)[-1]), seconds))
        ours.append(ask_tabiya("analyse", fen, "--nodes", nodes))
    print_speeds("search", ours, theirs)


def play_match(name: str, options: argparse.Namespace, folder: Path) -> None:
    program, *arguments = OPPONENTS[name]["command"]
    batch = {
        "games": options.games,
        "openings": {"file": "xiangqi.pgn", "plies": 8},
        "players": {"Tabiya": {}, name: OPPONENTS[name] | {"command": [find(program), *arguments]}},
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
