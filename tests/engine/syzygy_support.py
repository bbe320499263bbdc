"""What the tests of the Syzygy tables share."""

import random

import chess
import chess.syzygy

from tabiya.engine.instance import KernelInstance
from tabiya.engine.syzygy.prober import TableReader
from tabiya.games import get_game
from tabiya.kernel.toolchain.library import load_library
from tests.support import syzygy_folders


def reference_tables():
    tables = chess.syzygy.Tablebase()
    for folder in syzygy_folders():
        tables.add_directory(folder)
    return tables


def positions(men, seed):
    generator = random.Random(seed)
    while True:
        board = chess.Board.empty()
        board.set_piece_map(
            dict(zip(generator.sample(range(64), len(men)), map(chess.Piece.from_symbol, men), strict=True))
        )
        if board.is_valid() and not board.is_game_over():
            yield board


def men_of(ending):
    white, black = ending.split("v")
    return white + black.lower()


def reader_of(tables):
    """A function from a board to its result and its distance, as python-chess gives them."""
    kernel = KernelInstance(get_game("chess"), load_library("chess"))
    prober = TableReader(tables, kernel.address)

    def read(board, with_distance=True):
        kernel.set_fen(board.fen())
        if not (result := prober.result()) or not with_distance:
            return result, 0
        half_plies = prober.half_plies(result)
        return result, half_plies and half_plies // 2 * (1 if result > 0 else -1)

    return read
