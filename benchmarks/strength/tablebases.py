"""Whether Tabiya reads Syzygy tables as python-chess does, whether they win every won ending, and what probing costs.

    python -m benchmarks.strength.tablebases FOLDER... [--sample 500] [--positions 3] [--hard-positions 10] [--without]

A seeded sample of every table's positions is read by both programs. Then each ending that White can win is played
against perfect defence, and the two hard ones from more positions. Every other game starts with the fifty-move count so
high that not one move can be wasted. --without plays the hard ones with no tables.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.syzygy

import tabiya
from tabiya.engine.clocks import Clock

HARD_ENDINGS = ("KBNvK", "KQvKR")
TRIES = 200
"""An ending with no win among this many positions is left out."""
NEAR_THE_TABLES = (
    "8/8/4k3/r7/4PK2/8/8/1R6 w - - 0 1",
    "8/5pk1/3r4/8/2R4P/5K2/8/8 w - - 0 1",
    "8/2k3p1/3n4/8/2P5/3B1K2/6P1/8 w - - 0 1",
)


def random_positions(ending: str, generator: random.Random) -> Iterator[chess.Board]:
    white, black = ending.split("v")
    pieces = [chess.Piece.from_symbol(symbol) for symbol in white + black.lower()]
    while True:
        board = chess.Board.empty()
        board.set_piece_map(dict(zip(generator.sample(chess.SQUARES, len(pieces)), pieces, strict=True)))
        board.turn = generator.choice(chess.COLORS)
        if board.is_valid():
            yield board


def compare_readers(engine: tabiya.Engine, tables: chess.syzygy.Tablebase, endings: list[str], count: int) -> bool:
    core, generator = engine.core, random.Random(1)
    assert core.prober is not None
    boards = [board for ending in endings for board in islice(random_positions(ending, generator), count)]
    boards[::2] = [board.mirror() for board in boards[::2]]
    fens, ours, started = [board.fen() for board in boards], [], time.process_time()
    for fen in fens:
        core.set_fen(fen)
        result = core.prober.result() or 0
        # python-chess rounds down, and gives a mated side a distance of 1.
        plies = max((core.prober.half_plies(result) or 0) // 2, 1) if result else 0
        ours.append((result, plies if result > 0 else -plies))
    seconds, started = time.process_time() - started, time.process_time()
    theirs = [(tables.probe_wdl(board), tables.probe_dtz(board)) for board in boards]
    ratio = (time.process_time() - started) / seconds
    differences = [(fen, one, other) for fen, one, other in zip(fens, ours, theirs, strict=True) if one != other]
    for fen, one, other in differences[:20]:
        print(f"{fen}: Tabiya reads {one}, and python-chess {other}")
    print(f"{len(differences)} of {len(fens):,} positions differ. Tabiya read them {ratio:.0f} times as fast.")
    return not differences


def won_positions(ending: str, tables: chess.syzygy.Tablebase) -> Iterator[chess.Board]:
    """White is to move, and cannot simply take a piece and so leave the ending."""
    failures = 0
    for board in random_positions(ending, random.Random(ending)):
        failures += 1
        if board.turn == chess.WHITE and tables.probe_wdl(board) == 2 and not any(board.generate_legal_captures()):
            failures = 0
            yield board
        elif failures > TRIES:
            return


def perfect_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    """It escapes if it can, and otherwise puts off the next capture, pawn move or mate for longest."""

    def resistance(move: chess.Move) -> tuple[bool, bool, int]:
        board.push(move)
        distance, keeps_count = tables.probe_dtz(board), board.halfmove_clock > 0
        board.pop()
        return distance <= 0, keeps_count, distance

    return max(list(board.legal_moves), key=resistance)


def play(engine: tabiya.Engine, board: chess.Board, tables: chess.syzygy.Tablebase, seconds: list[float]) -> bool:
    engine.new_game()
    control = engine.config.search_options.time_control
    clock = control and Clock(control)
    while not (outcome := engine.game.outcome(board, engine.config.draw_rules)):
        if board.turn == chess.WHITE:
            started = time.process_time()
            result = engine.search(board, engine.configured_limits(board, clock))
            seconds.append(time.process_time() - started)
            board.push(result.move)
            if clock:
                clock.spend(result.seconds)
        else:
            board.push(perfect_defence(board, tables))
    return outcome.winner == chess.WHITE and not (clock and clock.flagged)


def play_endings(engine: tabiya.Engine, tables: chess.syzygy.Tablebase, counts: dict[str, int]) -> bool:
    played, won, seconds = 0, 0, list[float]()
    for ending, count in counts.items():
        boards = list(islice(won_positions(ending, tables), count))
        for board in boards[1::2]:
            # A stored distance may be one ply short.
            board.halfmove_clock = max(99 - tables.probe_dtz(board), 0)
        lengths = [board.fullmove_number for board in boards if play(engine, board, tables, seconds)]
        if boards:
            print(f"{ending}: {len(lengths)} of {len(boards)} won, the longest in {max(lengths, default=0)} moves")
        played, won = played + len(boards), won + len(lengths)
    median, most = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"{won} of {played} won. A move took {median:.1f} ms of CPU at the median, and {most:.0f} ms at most.")
    return won == played


def print_cost_of_probing(config: tabiya.Config) -> None:
    def speed(overrides: dict[str, object]) -> tuple[float, int]:
        engine, started = tabiya.Engine(tabiya.with_overrides(config, overrides)), time.process_time()
        results = [engine.search(chess.Board(fen), tabiya.Limits(nodes=500_000)) for fen in NEAR_THE_TABLES]
        seconds = time.process_time() - started
        return sum(each.nodes for each in results) / seconds, sum(each.tablebase_hits for each in results)

    usual, _ = speed({"searchOptions.syzygy": None})
    for depth in (1, 4, 8):
        probing, hits = speed({"searchOptions.syzygy.minimumDepth": depth})
        print(f"minimumDepth {depth}: {hits:,} hits, and {probing / usual:.2f} times the nodes a second without tables")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--sample", type=int, default=500)
    parser.add_argument("--positions", type=int, default=3)
    parser.add_argument("--hard-positions", type=int, default=10)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--clock", help="play on this time control, such as 1+0.01, and not by nodes")
    parser.add_argument("--without", action="store_true")
    parser.add_argument("--config", default="strong")
    options = parser.parse_args()
    syzygy = None if options.without else {"folders": options.folders}
    limit = {"timeControl": options.clock} if options.clock else {"nodes": options.nodes}
    config = tabiya.load_config(options.config, {"searchOptions": {**limit, "syzygy": syzygy}})
    endings = sorted(path.stem for folder in options.folders for path in Path(folder).glob("*.rtbw"))
    counts = dict.fromkeys(endings if syzygy else (), options.positions)
    counts |= {ending: options.hard_positions for ending in HARD_ENDINGS if ending in endings}
    with chess.syzygy.Tablebase() as tables:
        for folder in options.folders:
            tables.add_directory(folder)
        engine = tabiya.Engine(config)
        all_agree = not (syzygy and options.sample) or compare_readers(engine, tables, endings, options.sample)
        all_won = play_endings(engine, tables, counts)
    if syzygy:
        print_cost_of_probing(config)
        sys.exit(not (all_agree and all_won))


if __name__ == "__main__":
    main()
