"""Checks every move of an opening database with Stockfish. Exits with 1 if any is a blunder.

A move is a blunder if it loses over 100 centipawns against the engine's choice, or leaves either side over 150 ahead.
A quick search of every position finds the suspects, and searches 20 and then 200 times as long judge them.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path

import chess
import chess.engine

from tabiya.files import shipped_folder
from tabiya.formats.pgn import read_games
from tabiya.games import get_game

MOST_LOSS, MOST_LEAD = 100, 150
STAGES = ((1, 0.7), (20, 1.0), (200, 1.0))
"""The length of each search, and the share of the limits within which it clears a move."""


class Referee:
    def __init__(self, engine: chess.engine.SimpleEngine) -> None:
        self._engine = engine
        self._scores: dict[tuple[str, int], int] = {}

    def score(self, board: chess.Board, nodes: int) -> int:
        key = board.epd(), nodes
        if key not in self._scores:
            analysis = self._engine.analyse(board, chess.engine.Limit(nodes=nodes))
            self._scores[key] = analysis["score"].relative.score(mate_score=10_000)
        return self._scores[key]

    def judge(self, board: chess.Board, move: chess.Move, nodes: int) -> tuple[int, int]:
        """What the move loses, and the mover's score after it."""
        after = board.copy()
        after.push(move)
        score = -self.score(after, nodes)
        return self.score(board, nodes) - score, score


def distinct_moves(path: Path) -> list[tuple[int, chess.Board, chess.Move]]:
    moves = {}
    for game in read_games(path, get_game("chess"), strict=True):
        board = chess.Board(game.board.root().fen())
        for move in game.board.move_stack:
            moves.setdefault((board.epd(), move), (game.line, board.copy(stack=False), move))
            board.push(move)
    return list(moves.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=shipped_folder("pgn") / "openings.pgn")
    parser.add_argument("--nodes", type=int, default=12_000, help="of the quick search")
    parser.add_argument("--quick", action="store_true", help="check only the first 20 moves")
    options = parser.parse_args()
    stockfish = shutil.which("stockfish", path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
    if not stockfish:
        sys.exit("Stockfish is not installed")
    moves, blunders = distinct_moves(options.file)[: 20 if options.quick else None], 0
    with chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
        referee = Referee(engine)
        for line, board, move in moves:
            for length, share in STAGES:
                loss, score = referee.judge(board, move, length * options.nodes)
                if loss <= share * MOST_LOSS and abs(score) <= share * MOST_LEAD:
                    break
            else:
                blunders += 1
                print(f"line {line}: {board.variation_san([move])} loses {loss} and leaves {score}", flush=True)
        print(f"{engine.id['name']}: {len(moves):,} distinct moves, {blunders} blunders")
    return 1 if blunders else 0


if __name__ == "__main__":
    sys.exit(main())
