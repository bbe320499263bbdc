"""Whether a preset wins the basic mates before the move count draws, from seeded random positions.

    python -m benchmarks.strength.basic_mates [--config strong] [--positions 20] [--nodes 100000] [--syzygy FOLDER ...]

In chess the defence is Stockfish's, at the same number of nodes, or perfect where the Syzygy folder holds the ending.
In xiangqi it is that of the `xiangqi` preset.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice

import chess
import chess.engine
import chess.syzygy

import tabiya
from benchmarks import peers
from tabiya.games import Board, Move, get_game
from tabiya.games.xiangqi.fen import FenFields, write_fen
from tabiya.games.xiangqi.geometry import EMPTY, FILES, SQUARES, can_stand

CHESS_ENDINGS = ("Q", "R", "BB", "BN")
XIANGQI_ENDINGS = ("P", "N", "CA", "Raa", "Rbb")
"""The men besides the kings, as in a FEN."""
WINNING_PAWN_RANKS = (5, 6)
"""Over the river, and not so far that a pawn cannot win."""
Defence = Callable[[Board], Move]


def chess_positions(men: str, generator: random.Random) -> Iterator[chess.Board]:
    """White is to move, Black attacks none of its pieces, and two bishops are on different colours."""
    while True:
        board, symbols = chess.Board.empty(), "Kk" + men
        for symbol, square in zip(symbols, generator.sample(chess.SQUARES, len(symbols)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        is_safe = not board.attacks_mask(board.king(chess.BLACK)) & board.occupied_co[chess.WHITE]
        if board.is_valid() and is_safe and not board.is_insufficient_material():
            yield board


def xiangqi_points(man: str) -> list[int]:
    points = [point for point in SQUARES if can_stand(man.lower(), point, man.isupper())]
    return [point for point in points if man != "P" or point // FILES in WINNING_PAWN_RANKS]


def xiangqi_positions(men: str, generator: random.Random) -> Iterator[Board]:
    """Red is to move, and Black attacks none of its men."""
    game = get_game("xiangqi")
    while True:
        placed = {generator.choice(xiangqi_points(man)): man for man in "Kk" + men}
        if len(placed) == 2 + len(men):
            try:
                board = game.board(write_fen(FenFields([placed.get(point, EMPTY) for point in SQUARES], True, 0, 1)))
            except tabiya.InputError:
                continue  # The kings face each other, or Black is in check.
            if not any(game.attackers(board, False, point) for point, man in placed.items() if man.isupper()):
                yield board


def longest_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    def distance(move: chess.Move) -> float:
        after = board.copy(stack=False)
        after.push(move)
        return tables.probe_dtz(after) or float("inf")

    return max(board.legal_moves, key=distance)


def chess_defence(options: argparse.Namespace, stack: ExitStack) -> Defence:
    tables = stack.enter_context(chess.syzygy.Tablebase())
    for folder in options.syzygy:
        tables.add_directory(folder)
    stockfish = stack.enter_context(chess.engine.SimpleEngine.popen_uci(peers.find("stockfish")))

    def defend(board: chess.Board) -> chess.Move:
        if tables.get_dtz(board) is not None:
            return longest_defence(board, tables)
        return stockfish.play(board, chess.engine.Limit(nodes=options.nodes)).move

    return defend


def xiangqi_defence(options: argparse.Namespace) -> Defence:
    defender = tabiya.Engine(tabiya.load_config("xiangqi", {"searchOptions.nodes": options.nodes}))
    return lambda board: defender.search(board).move


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--syzygy", nargs="+", default=[])
    parser.add_argument("--config", default="strong")
    options = parser.parse_args()
    engine = tabiya.Engine(tabiya.load_config(options.config, {"searchOptions.nodes": options.nodes}))
    with ExitStack() as stack:
        if engine.game.name == "chess":
            endings, starts, defend = CHESS_ENDINGS, chess_positions, chess_defence(options, stack)
        else:
            endings, starts, defend = XIANGQI_ENDINGS, xiangqi_positions, xiangqi_defence(options)
        for men in endings:
            lengths = []
            for board in islice(starts(men, random.Random(1)), options.positions):
                engine.new_game()
                while not (outcome := engine.game.outcome(board, engine.config.draw_rules)):
                    board.push(engine.search(board).move if board.turn else defend(board))
                if outcome.winner:
                    lengths.append(board.fullmove_number)
            print(f"{men}: {len(lengths)} of {options.positions} won, the longest in {max(lengths, default=0)} moves")


if __name__ == "__main__":
    main()
