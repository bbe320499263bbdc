"""Xiangqi matches against Debian's engines, at equal time.

Needs the packages fairy-stockfish, fairymax, hoichess and sjaakii. Run it on a quiet machine.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import tabiya
from benchmarks import peers

OPPONENTS: dict[str, dict[str, Any]] = {
    "MaxQi": {"command": ["maxqi", "22", "/usr/share/games/fairymax/qmax.ini"], "protocol": "xboard"},
    "HoiXiangqi": {"command": ["hoixiangqi"], "protocol": "xboard", "fenDialect": "horseElephantShort"},
    "SjaakII": {"command": ["sjaakii"], "protocol": "xboard"},
    "Fairy-Stockfish": {"command": ["fairy-stockfish"], "protocol": "uci", "options": {"UCI_Variant": "xiangqi"}},
}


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
    parser.add_argument("--opponents", nargs="+", choices=list(OPPONENTS), default=list(OPPONENTS))
    parser.add_argument("--games", type=int, default=40, help="against each opponent")
    parser.add_argument("--time-control", default="10+0.1")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the sessions, from which a rerun goes on")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.opponents:
            play_match(name, options, folder)


if __name__ == "__main__":
    main()
