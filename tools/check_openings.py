"""Checks every move of an opening database with an engine. Exits with 1 if any is a blunder.

In chess that is Stockfish. In xiangqi it is `xiangqi-neural`, which is far stronger than any engine in Debian.

A move is a blunder if it loses over 100 centipawns against the engine's choice, or leaves either side over 150 ahead.
A quick search of every position finds the suspects, and searches 20 and then 200 times as long judge them.
"""

import argparse
import sys
from pathlib import Path

import tabiya
from benchmarks import peers
from tabiya.formats.pgn import read_games
from tabiya.games import Board, Game, Move
from tabiya.players.searchers import Searcher, open_searcher
from tabiya.support.files import shipped_folder

MOST_LOSS, MOST_LEAD, MATE = 100, 150, 10_000
STAGES = ((1, 0.7), (20, 1.0), (200, 1.0))
"""The length of each search, and the share of the limits within which it clears a move."""
BOOKS = {"chess": "openings.pgn", "xiangqi": "xiangqi.pgn"}


def placement(board: Board) -> str:
    """The FEN without its move counts."""
    return board.fen().rsplit(" ", 2)[0]


class Referee:
    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher
        self._scores: dict[tuple[str, int], float] = {}

    def score(self, board: Board, nodes: int) -> float:
        key = placement(board), nodes
        if key not in self._scores:
            result = self._searcher.start(board, tabiya.Limits(nodes=nodes)).finish()
            self._scores[key] = (result.centipawns or 0) if result.mate is None else MATE if result.mate > 0 else -MATE
        return self._scores[key]

    def judge(self, board: Board, move: Move, nodes: int) -> tuple[float, float]:
        """What the move loses, and the mover's score after it."""
        after = board.copy()
        after.push(move)
        score = -self.score(after, nodes)
        return self.score(board, nodes) - score, score


def distinct_moves(path: Path, rules: Game) -> list[tuple[int, Board, Move]]:
    moves = {}
    for game in read_games(path, rules, strict=True):
        board = game.board.root()
        for move in game.board.move_stack:
            moves.setdefault((placement(board), move), (game.line, board.copy(), move))
            board.push(move)
    return list(moves.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="the game's shipped book if absent")
    parser.add_argument("--game", choices=list(BOOKS), default="chess")
    parser.add_argument("--nodes", type=int, default=12_000, help="of the quick search")
    parser.add_argument("--quick", action="store_true", help="check only the first 20 moves")
    options = parser.parse_args()
    if options.game == "chess":
        searcher = open_searcher(tabiya.load_config("strong", {"engine.command": [peers.find("stockfish")]}))
    else:
        searcher = open_searcher(tabiya.load_config("xiangqi-neural"))
    moves = distinct_moves(options.file or shipped_folder("pgn") / BOOKS[options.game], searcher.game)
    moves, referee, blunders = moves[: 20 if options.quick else None], Referee(searcher), 0
    for line, board, move in moves:
        for length, share in STAGES:
            loss, score = referee.judge(board, move, length * options.nodes)
            if loss <= share * MOST_LOSS and abs(score) <= share * MOST_LEAD:
                break
        else:
            blunders += 1
            text = searcher.game.format_move(board, move, searcher.game.pgn_notation)
            print(f"line {line}, move {board.fullmove_number}: {text} loses {loss:.0f} and leaves {score:.0f}")
    judge = searcher.config.name if isinstance(searcher, tabiya.Engine) else searcher.identity
    print(f"{len(moves):,} distinct moves, {blunders} blunders by {judge}")
    return 1 if blunders else 0


if __name__ == "__main__":
    sys.exit(main())
