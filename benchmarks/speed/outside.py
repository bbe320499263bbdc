"""The runner's own CPU time per move with outside engines, beside a bare python-chess loop that plays the same games.

    python -m benchmarks.speed.outside [--games N] [--nodes N]

Neither figure includes the engines' time. Ours is that of the runner and its worker together: refereeing, reading
scores and storing the games. python-chess only passes moves on and checks for the end. Each is the difference between
a long match and one of two games, which leaves out start-up.
"""

import argparse
import tempfile
import time
from pathlib import Path

import chess
import chess.engine
import psutil

import tabiya
from benchmarks.peers import find
from tabiya.config.loading.loader import config_from_data
from tabiya.experiments.plan import Plan
from tabiya.experiments.runner import Runner
from tabiya.play.pools import open_pool
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import Opening
from tabiya.sessions.store import Session

OPTIONS = {"Hash": 1, "Use NNUE": False}


def configuration(games: int, nodes: int, folder: Path) -> tabiya.Config:
    board, book = chess.Board(), folder / "openings.pgn"
    first_moves = sorted(map(board.san, board.legal_moves))
    answers = ("e6", "d6", "c6", "g6", "b6", "Nf6", "Nc6", "a6", "h6")
    book.write_text("".join(f"1. {first} {answer} *\n\n" for first in first_moves for answer in answers))
    players = {"a": {}, "b": {"options": {"Move Overhead": 11}}}
    return config_from_data(
        {
            "randomSeed": 1,
            "engine": {"command": find("stockfish"), "options": OPTIONS},
            "searchOptions": {"nodes": nodes},
            "batch": {"games": games, "players": players, "openings": {"file": str(book)}},
        }
    )


def ours(games: int, nodes: int) -> tuple[float, int, list[Opening]]:
    """CPU seconds, moves, and each game's opening."""
    with tempfile.TemporaryDirectory() as folder:
        config = configuration(games, nodes, Path(folder))
        with open_pool("chess", 1) as pool, Session.write(Path(folder, "match.tabiya"), "run") as session:
            began = time.process_time()
            Runner(Plan.of(config, pool).store(session, "match"), pool).play()
            workers = sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children())
            seconds = time.process_time() - began + workers
            records = [game.record for game in StoredBatch(session).games()]
    return seconds, sum(len(each.moves) for each in records), [each.opening for each in records]


def theirs(openings: list[Opening], nodes: int) -> tuple[float, int]:
    began, moves, limit = time.process_time(), 0, chess.engine.Limit(nodes=nodes)
    start = chess.engine.SimpleEngine.popen_uci
    with start(find("stockfish")) as white, start(find("stockfish")) as black:
        for engine in (white, black):
            engine.configure(OPTIONS)
        for number, opening in enumerate(openings):
            board = chess.Board()
            for move in opening.moves:
                board.push_uci(move)
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                board.push((white if board.turn else black).play(board, limit, game=number).move or chess.Move.null())
                moves += 1
    return time.process_time() - began, moves


def per_move(name: str, short: tuple[float, int], long: tuple[float, int]) -> float:
    microseconds = 1e6 * (long[0] - short[0]) / (long[1] - short[1])
    print(f"{name}: {microseconds:.0f} microseconds of CPU a move, over {long[1]:,} moves", flush=True)
    return microseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=500)
    arguments = parser.parse_args()
    ours(2, arguments.nodes)  # Imports and the first loading of the kernel.
    short, long = (ours(games, arguments.nodes) for games in (2, arguments.games))
    own = per_move("Tabiya", short[:2], long[:2])
    other = per_move("python-chess", theirs(short[2], arguments.nodes), theirs(long[2], arguments.nodes))
    print(f"ratio {own / other:.2f}")


if __name__ == "__main__":
    main()
