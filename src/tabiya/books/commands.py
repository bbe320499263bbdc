"""What the ``book`` commands and the Python interface share."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tabiya.books.book import Book, taught_file
from tabiya.books.checking import Checked, check_database
from tabiya.books.choice import BookMove, weights
from tabiya.books.taught import Lesson, TaughtMoves, editing, lessons_of_game
from tabiya.config.models.io import PgnOptions
from tabiya.config.models.paths import shipped_file
from tabiya.config.models.root import Config
from tabiya.formats.json_data import json_of
from tabiya.formats.pgn import read_games
from tabiya.games import Board, Game, Move, game_for, game_named
from tabiya.support.errors import InputError, argument
from tabiya.support.progress import Watcher, shows_progress

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class BookOffers:
    opening: str | None
    moves: tuple[BookMove, ...]
    chances: tuple[float, ...]
    """Of each move's being played."""
    texts: tuple[str, ...]
    """Each move in the configuration's notation."""

    def to_json(self) -> dict[str, Any]:
        rows = [
            json_of(offer, "move", "games", "wins", "losses", "match", "names", text=text, chance=chance)
            for offer, chance, text in zip(self.moves, self.chances, self.texts, strict=True)
        ]
        return json_of(self, "opening", moves=rows)


def move_text(config: Config, board: Board, move: Move) -> str:
    return game_for(config).format_move(board, move, config.io_options.ui_options.move_notation)


def book_moves(config: Config, board: Board) -> BookOffers:
    """What the configuration's books and taught moves offer in a position."""
    book = Book.from_config(config)
    if not book:
        _LOG.info("This configuration has no books: see ioOptions.pgnOptions, or try the preset classic")
    offers = tuple(book.candidates(board))
    shares = weights(offers, config.search_options.standard_opening_options.choice)
    texts = tuple(move_text(config, board, offer.move) for offer in offers)
    return BookOffers(book.opening_name(board), offers, tuple(share / sum(shares) for share in shares), texts)


@shows_progress
def check_book(
    file: str | os.PathLike[str],
    game: str = "chess",
    *,
    any_numbers: bool = False,
    encoding: str | None = None,
    watcher: Watcher | None = None,
) -> Checked:
    """Read a PGN, EPD or Polyglot file, validate every move, and list what is skipped."""
    path = Path(file) if os.path.exists(file) else shipped_file(os.fspath(file)) or Path(file)
    try:
        options = PgnOptions(database_file_path=path, is_strictly_sequential=not any_numbers, text_encoding=encoding)
    except ValidationError:
        raise InputError(f"{argument('encoding')}: {encoding!r} is not a text encoding") from None
    return check_database(options, game_named(game), watcher)


def taught_moves(config: Config) -> list[Lesson]:
    return list(TaughtMoves.read(taught_file(config), game_for(config)).lessons.values())


def teach(
    config: Config,
    board: Board | None = None,
    move: Move | str | None = None,
    *,
    side: str | None = None,
    pgn: str | os.PathLike[str] | None = None,
) -> list[Lesson]:
    """Teach a move for a position, or all of one side's moves on the way to it or in a PGN file. Returns them."""
    if (move is None) == (side is None):
        raise InputError(f"give either {argument('move')}, for one position, or {argument('side')}, for a whole game")
    if pgn and (move or board is not None):
        raise InputError(f"{argument('pgn')} goes with {argument('side')}, and not with a move or a position")
    game, path = game_for(config), taught_file(config)
    board = game.board() if board is None else board
    if move is None:
        ends = (played.board for played in read_games(Path(pgn), game, strict=True)) if pgn else [board]
        lessons = _lessons_of_side(game, ends, str(side), pgn or "these moves")
    else:
        try:
            lessons = [Lesson(board, game.parse_move(board, move) if isinstance(move, str) else move)]
        except InputError as error:
            raise InputError(f"{argument('move')}: {error}") from None
    with editing(path, game) as taught:
        for lesson in lessons:
            taught.add(lesson.board, lesson.move)
    return lessons


def _lessons_of_side(game: Game, ends: Iterable[Board], side: str, source: object) -> list[Lesson]:
    turns = {name.lower(): turn for turn, name in game.side_names.items()}
    if side.lower() not in turns:
        raise InputError(f"{argument('side')}: {side!r} is not {' or '.join(turns)}")
    if lessons := [lesson for end in ends for lesson in lessons_of_game(end, turns[side.lower()])]:
        return lessons
    raise InputError(f"{argument('side')}: {side} makes no move in {source}")


def forget(config: Config, *boards: Board) -> list[Lesson]:
    """Forget the moves taught for these positions, and return them. Each must have one."""
    path, forgotten = taught_file(config), []
    with editing(path, game_for(config)) as taught:
        for board in boards:
            if (lesson := taught.remove(board)) is None:
                raise InputError(f"{path}: no move is taught for {board.fen()}")
            forgotten.append(lesson)
    return forgotten
