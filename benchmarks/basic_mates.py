"""Whether `strong` wins the four basic mates within fifty moves, from seeded random positions.

    python benchmarks/basic_mates.py [--positions 20] [--nodes 100000] [--syzygy FOLDER]

The defence is Stockfish's, at the same number of nodes; where the Syzygy folder holds the ending, it is perfect.
"""

import argparse
import random
from collections.abc import Iterator

import chess
import chess.engine
import chess.syzygy
import peers

import tabiya

ENDINGS = ("Q", "R", "BB", "BN")


def won_positions(men: str, generator: random.Random) -> Iterator[chess.Board]:
    """White is to move, Black attacks none of its pieces, and two bishops are on different colours."""
    while True:
        board, symbols = chess.Board.empty(), "Kk" + men
        for symbol, square in zip(symbols, generator.sample(chess.SQUARES, len(symbols)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        is_safe = not board.attacks_mask(board.king(chess.BLACK)) & board.occupied_co[chess.WHITE]
        if board.is_valid() and is_safe and not board.is_insufficient_material():
            yield board


def longest_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    def distance(move: chess.Move) -> float:
        after = board.copy(stack=False)
        after.push(move)
        return tables.probe_dtz(after) or float("inf")

    return max(board.legal_moves, key=distance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--syzygy")
    parser.add_argument("--config", default="strong")
    options = parser.parse_args()
    engine = tabiya.Engine(tabiya.load_config(options.config, {"searchOptions.nodes": options.nodes}))
    tables = chess.syzygy.open_tablebase(options.syzygy) if options.syzygy else chess.syzygy.Tablebase()
    with tables, chess.engine.SimpleEngine.popen_uci(peers.find("stockfish")) as stockfish:
        for men in ENDINGS:
            lengths = []
            for _, board in zip(range(options.positions), won_positions(men, random.Random(1)), strict=False):
                engine.new_game()
                is_tabled = tables.get_dtz(board) is not None
                while not engine.game.outcome(board, engine.config.draw_rules):
                    if board.turn == chess.WHITE:
                        board.push(engine.search(board).move)
                    elif is_tabled:
                        board.push(longest_defence(board, tables))
                    else:
                        board.push(stockfish.play(board, chess.engine.Limit(nodes=options.nodes)).move)
                if board.is_checkmate():
                    lengths.append(board.fullmove_number)
            defence = "Syzygy" if is_tabled else "Stockfish"
            print(f"K{men} against {defence}: {len(lengths)} of {options.positions} won, the longest in", end=" ")
            print(max(lengths, default=0), "moves", flush=True)


if __name__ == "__main__":
    main()
