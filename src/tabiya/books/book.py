"""All of a configuration's databases and taught moves, as one book."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from tabiya.books.cache import KINDS, load_index
from tabiya.books.choice import BookMove, Match, draw
from tabiya.books.index import Index, index_from_bytes
from tabiya.books.matching import Matcher
from tabiya.books.pgn_index import PgnIndex
from tabiya.books.taught import TaughtMoves, editing
from tabiya.formats.text import split_lines
from tabiya.games import Board, Move, game_for
from tabiya.support.errors import InputError, argument, is_in_command

if TYPE_CHECKING:
    from tabiya.config.models.root import Config

__all__ = ["Book", "BookMove", "Match"]

_DATABASE_BLOB = "book/{}"
_TAUGHT_BLOB = "book/taught"


def taught_file(config: "Config") -> Path:
    if (path := config.io_options.learning.file_path) is None:
        override = f", or pass {argument('set')} ioOptions.learning.filePath=taught.book" if is_in_command() else ""
        raise InputError(f"the configuration names no file for taught moves: add ioOptions.learning.filePath{override}")
    return path


class Book:
    """It reads its files once, so later changes to them do not reach it. It is false when empty."""

    def __init__(self, config: "Config", indexes: Sequence[Index], taught: TaughtMoves) -> None:
        self._config, self._game, self._indexes, self._taught = config, game_for(config), indexes, taught
        self._options = config.search_options.standard_opening_options
        self._matcher = Matcher(self._game, indexes, self._options, config.io_options.maximum_pgn_names)

    @classmethod
    def from_config(cls, config: "Config") -> Self:
        game, path = game_for(config), config.io_options.learning.file_path
        taught = TaughtMoves.read(path, game) if path else TaughtMoves(game)
        return cls(config, [load_index(options, game) for options in config.io_options.pgn_options], taught)

    @classmethod
    def from_blobs(cls, config: "Config", blobs: Mapping[str, bytes]) -> Self:
        """The book that ``to_blobs`` stored, without reading a file. Blobs of other names are ignored."""
        game = game_for(config)
        names = takewhile(blobs.__contains__, map(_DATABASE_BLOB.format, count()))
        taught = TaughtMoves(game, split_lines(blobs.get(_TAUGHT_BLOB, b"").decode(errors="replace")))
        return cls(config, [index_from_bytes(blobs[name], game, KINDS) for name in names], taught)

    def to_blobs(self) -> dict[str, bytes]:
        blobs = {_DATABASE_BLOB.format(number): index.to_bytes() for number, index in enumerate(self._indexes)}
        return blobs | ({_TAUGHT_BLOB: self._taught.to_text().encode()} if self._taught.lessons else {})

    def __bool__(self) -> bool:
        return bool(self._indexes or self._taught.lessons)

    def candidates(self, board: Board) -> list[BookMove]:
        """The taught move alone, if there is one; otherwise the databases' moves, the most played first."""
        lesson = self._taught.lessons and self._taught.lessons.get(self._game.position_key(board))
        if lesson and board.is_legal(lesson.move):
            return [BookMove(lesson.move, 0, (), Match.TAUGHT)]
        return self._matcher.offers(board) if self._indexes else []

    @cached_property
    def footprints(self) -> NDArray[np.uint64] | None:
        """Sorted, of the side to move in every position that the book has. None where only keys are known."""
        if self._taught.lessons or not all(isinstance(index, PgnIndex) for index in self._indexes):
            return None
        return np.unique(
            np.concatenate([np.zeros(0, np.uint64), *(each.arrays["footprints"] for each in self._indexes)])
        )

    def choose(self, board: Board, rng: random.Random) -> BookMove | None:
        offers = self.candidates(board)
        return draw(offers, self._options.choice, rng) if offers else None

    def teach(self, board: Board, move: Move) -> None:
        """Store a move in the configured file, and play it from now on."""
        with editing(taught_file(self._config), self._game) as taught:
            taught.add(board, move)
        self._taught = taught

    def forget(self, board: Board) -> Move | None:
        """Remove this position's taught move from the file and the book, and say which it was."""
        with editing(taught_file(self._config), self._game) as taught:
            lesson = taught.remove(board)
        self._taught = taught
        return lesson.move if lesson else None

    def move_frequencies(self) -> dict[tuple[str, int, int], int]:
        """How many games hold each move, by the moving man's FEN letter, his square and his target."""
        frequencies: Counter[tuple[str, int, int]] = Counter()
        for index in self._indexes:
            for letter, code, games in index.arrays["frequencies"].tolist():
                move = self._game.decode_move(code)
                frequencies[chr(letter), move.from_square, move.to_square] += games
        return dict(frequencies)

    def opening_name(self, board: Board) -> str | None:
        """The last named line that the game completed; failing that, the last name that was the only one left."""
        if not self._indexes:
            return None
        position, keys = board.root(), []
        for move in board.move_stack:
            position.push(move)
            keys.append(self._game.position_key(position))
        names = (
            index.name(key, line_ends=line_ends)
            for line_ends in (True, False)
            for key in reversed(keys or [self._game.position_key(position)])
            for index in self._indexes
        )
        return next(filter(None, names), None)
