"""Xiangqi's perft and search beside Fairy-Stockfish, from Debian's package. Run it on a quiet machine."""

import argparse
import json
import subprocess
import sys

from benchmarks import peers
from tabiya.games import get_game

GAME = get_game("xiangqi")
POSITIONS = (
    GAME.start_fen,
    "r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w - - 0 1",
    "r1b1kab1r/4a4/1cn3n1c/p1p1p1R1p/6p2/2P6/P3P1P1P/1CN1C1N2/9/R1BAKAB2 w - - 0 8",
    "3ak1b2/4a4/4b1n2/p3r3p/2p6/5NR2/P7P/4B4/4A4/2BAK4 w - - 0 30",
)
VARIANT: dict[str, object] = {"UCI_Variant": "xiangqi"}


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--perft-depth", type=int, default=5)
    parser.add_argument("--nodes", type=int, default=2_000_000, help="for each searched position")
    options = parser.parse_args()
    compare_perft(options.perft_depth)
    compare_search(options.nodes)


if __name__ == "__main__":
    main()
