"""Indexing a PGN database, against python-chess reading it; then loading the cached index, and looking moves up."""

import argparse
import os
import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TypeVar

import chess
import chess.pgn

from tabiya.books.book import Book
from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.root import Config
from tabiya.formats.pgn import scan_games
from tabiya.formats.text import read_lines
from tabiya.games import get_game

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def book_config(path: Path) -> Config:
    options = {"databaseFilePath": str(path), "identificationTags": ["ECO", "Opening"]}
    return config_from_data({"ioOptions": {"maximumPGNNames": 3, "pgnOptions": [options]}})


def first_games(source: Path, games: int | None) -> str:
    following = None if games is None else next(islice(scan_games(source, get_game("chess")), games, None), None)
    return "".join(f"{line}\n" for line in islice(read_lines(source), following.line - 1 if following else None))


def read_with_python_chess(path: Path) -> int:
    with path.open(encoding="utf-8") as file:
        return sum(1 for _ in iter(lambda: chess.pgn.read_game(file), None))


def random_positions(count: int) -> list[chess.Board]:
    rng, boards = random.Random(0), []
    while len(boards) < count:
        board = chess.Board()
        while board.ply() < 80 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
            if board.ply() >= 20:
                boards.append(board.copy())
    return boards


def compare(text: str, folder: Path, times: int, memory: bool) -> None:
    path, larger = folder / "games.pgn", folder / "larger.pgn"
    path.write_text(text, encoding="utf-8")
    config = book_config(path)
    games, peer = timed(lambda: read_with_python_chess(path))
    _, own = timed(lambda: Book.from_config(config))
    book, cached = timed(lambda: Book.from_config(config))
    print(f"python-chess reads {games:,} games at {games / peer:,.0f} a second")
    print(f"Tabiya indexes every ply at {games / own:,.0f} a second: {peer / own:.1f}x")
    print(f"The cached index ({len(book.to_blobs()['book/0']) / 1e6:.1f} MB) loads in {cached:.3f} s")

    boards = random_positions(500)
    _, looking = timed(lambda: [book.candidates(board) for board in boards])
    _, listing = timed(lambda: [list(board.legal_moves) for board in boards])
    print(f"A miss takes {looking / len(boards) * 1e6:.0f} µs: {looking / listing:.1f}x python-chess's list of moves")

    larger.write_text(text * times, encoding="utf-8")
    if memory:
        tracemalloc.start()
    _, longer = timed(lambda: Book.from_config(book_config(larger)))
    if memory:
        print(f"{times} times the file takes {tracemalloc.get_traced_memory()[1] / 1e6:,.0f} MB at most")
    else:
        print(f"{times} times the file takes {longer / own:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a PGN database of chess games")
    parser.add_argument("--games", type=int, help="use only the first so many")
    parser.add_argument("--times", type=int, default=10, help="how much larger the second file is")
    parser.add_argument("--memory", action="store_true", help="trace the second file's memory, instead of timing it")
    parser.add_argument("--quick", action="store_true", help="the same as --games 300")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABIYA_CACHE"] = folder
        text = first_games(options.file, 300 if options.quick else options.games)
        compare(text, Path(folder), options.times, options.memory)


if __name__ == "__main__":
    main()
