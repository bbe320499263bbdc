"""Perft: the number of move paths of one length."""

import time
from dataclasses import dataclass

from tabiya.config.models.root import Config
from tabiya.config.models.search import MAXIMUM_DEPTH
from tabiya.engine.core import Core
from tabiya.games import Board, Move
from tabiya.support.errors import check_range


@dataclass(frozen=True)
class PathCount:
    nodes: int
    seconds: float
    moves: dict[str, int]
    """The paths that start with each move, by its UCI form."""


def perft(config: Config, board: Board, depth: int) -> PathCount:
    """Only a position without moves ends a path: draws by rule do not."""
    check_range("depth", depth, 0, MAXIMUM_DEPTH)
    core = Core(config)
    core.set_board(board)
    return count_paths(core, depth)


def count_paths(core: Core, depth: int) -> PathCount:
    def count_after(move: Move) -> int:
        with core.after(core.game.encode_move(move)):
            return core.library.perft(core.address, depth - 1)

    moves = sorted(core.legal_moves(), key=lambda move: move.uci()) if depth else []
    started = time.perf_counter()
    counts = core.call(lambda: {move.uci(): count_after(move) for move in moves})
    return PathCount(sum(counts.values()) if depth else 1, time.perf_counter() - started, counts)
