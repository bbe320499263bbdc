"""The time and memory of a large fit: all of strong's tables to labelled positions, reading included.

It runs at two sizes, to show how the cost grows. Its peer is python-chess merely parsing the same FENs, with which a
tuner written in Python would begin.
"""

import argparse
import math
import random
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess

from benchmarks.strength.tuning import tune
from tabiya import load_config
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits

FIT = """extends: strong
randomSeed: 1
tuning:
  parameters: [evaluationOptions.rankValues, evaluationOptions.pieceSquareTables, evaluationOptions.criteriaParameters]
  data: [positions.epd]
  confirm: null
"""
PEER_SAMPLE = 20_000


def labelled_lines() -> Iterator[str]:
    """Quiet positions of quick, slightly random games, with results drawn from what another evaluation expects."""
    rng = random.Random(1)
    weights = {"kingSafety": 0.6, "pieceMobility": 0.7, "pieceSquareValue": 0.13}
    small = {"megabytes": 1}
    engine = Engine(
        load_config("strong", {"evaluationOptions.criteriaWeights": weights, "searchOptions.transpositions": small})
    )
    while True:
        board = chess.Board()
        while board.ply() < 140 and board.halfmove_clock < 20 and (moves := list(board.legal_moves)):
            found = engine.search(board, Limits(depth=1))
            if engine.core.is_quiet() and found.mate is None and board.ply() >= 6:
                lead = found.centipawns * (1 if board.turn else -1)
                chance = 0.5 + 0.5 * math.tanh(lead / 400)
                yield f"{board.fen()} [{sum(rng.random() < chance for _ in range(2)) / 2}]\n"
            board.push(rng.choice(moves) if board.ply() < 6 or rng.random() < 0.03 else found.move)


def measure_fit(folder: Path, positions: int, distinct: int) -> None:
    lines = list(islice(labelled_lines(), min(distinct, positions)))
    began = time.process_time()
    for line in lines[:PEER_SAMPLE]:
        chess.Board(line.partition(" [")[0])
    peer = (time.process_time() - began) / len(lines[:PEER_SAMPLE])
    print(f"{len(lines):,} distinct positions, repeated as needed")
    (folder / "fit.yaml").write_text(FIT)
    costs = []
    for size in (positions // 4, positions):
        with (folder / "positions.epd").open("w") as file:
            file.writelines(lines[index % len(lines)] for index in range(size))
        found, seconds, processor, megabytes = tune(folder, "fit.yaml")
        costs.append(processor)
        print(
            f"{found['rounds'][0]['positions']:,} positions, {len(found['changes']):,} values: {seconds:.1f} s "
            f"({processor:.1f} s of CPU), {megabytes:,.0f} MB; {processor / (peer * size):.2f} times the peer"
        )
    print(f"four times the positions cost {costs[1] / costs[0]:.2f} times the CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--distinct", type=int, default=100_000, help="how many of them to make by playing")
    parser.add_argument("--quick", action="store_true", help="only show that it runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        measure_fit(Path(name), 4000 if arguments.quick else arguments.positions, arguments.distinct)


if __name__ == "__main__":
    main()
