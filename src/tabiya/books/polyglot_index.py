"""The index of a Polyglot book."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

import numpy as np

from tabiya.books.index import FOOTPRINT_MODULUS, Arrays, Index, MoveRecord
from tabiya.config.models.io import PgnOptions
from tabiya.formats.polyglot import read_entries
from tabiya.games import Board, Game, Move
from tabiya.support.errors import InputError

MOST_POSITIONS_WALKED = 30_000


class PolyglotIndex(Index):
    """An entry's weight stands for its number of games."""

    kind = "polyglot"
    columns = ("words", "weights")

    def tallies(self, board: Board, key: int, most_names: int | None, *, same_moves: bool = False) -> list[MoveRecord]:
        limit = self.header["maximumPlies"]
        if (limit and board.ply() >= limit) or (rows := self._rows(self.game.polyglot_key(board))) is None:
            return []
        entries = zip(self.arrays["words"][rows].tolist(), self.arrays["weights"][rows].tolist(), strict=True)
        return [
            MoveRecord(move, weight, polyglot_weight=weight)
            for word, weight in entries
            if (move := self.game.polyglot_move(board, word))
        ]


def index_polyglot(options: PgnOptions, game: Game) -> PolyglotIndex:
    try:
        game.polyglot_key(game.board())
    except InputError as error:
        raise InputError(f"{options.database_file_path}: {error}") from None
    entries = read_entries(options.database_file_path)
    header = {"maximumPlies": options.maximum_plies}
    arrays: Arrays = {
        "keys": entries["key"].astype(np.uint64),
        "words": entries["move"].astype(np.uint16),
        "weights": entries["weight"].astype(np.uint16),
        "footprints": np.zeros(0, np.uint64),
        "frequencies": np.zeros((0, 3), np.int64),
    }
    return PolyglotIndex(game, header, {**arrays, **_summaries(PolyglotIndex(game, header, arrays))})


def _walk(index: PolyglotIndex) -> Iterator[tuple[Board, list[MoveRecord]]]:
    """A key does not tell its position, so the positions are found by following the book from the start."""
    game = index.game
    queue, seen = deque([game.board()]), {game.position_key(game.board())}
    # A book for one side alone has no entries for the other's moves, so at its dead ends every move is tried.
    dead_ends: deque[Board] = deque()

    def follow(board: Board, moves: Iterable[Move], *, only_into_book: bool) -> None:
        for move in moves:
            board.push(move)
            if len(seen) < MOST_POSITIONS_WALKED and (key := game.position_key(board)) not in seen:
                seen.add(key)
                if not only_into_book or index.tallies(board, key, None):
                    queue.append(board.copy(stack=False))
            board.pop()

    while queue or (dead_ends and len(seen) < MOST_POSITIONS_WALKED):
        if not queue:
            board = dead_ends.popleft()
            follow(board, list(board.legal_moves), only_into_book=True)
        elif tallies := index.tallies(board := queue.popleft(), 0, None):
            yield board, tallies
            follow(board, [tally.move for tally in tallies], only_into_book=False)
        else:
            dead_ends.append(board)


def _summaries(index: PolyglotIndex) -> Arrays:
    game = index.game
    footprints: set[int] = set()
    frequencies: Counter[tuple[int, int]] = Counter()
    for board, tallies in _walk(index):
        letters = game.pieces(board)
        footprints.add(game.footprint(board, board.turn) % FOOTPRINT_MODULUS)
        for tally in tallies:
            frequencies[ord(letters[tally.move.from_square]), game.encode_move(tally.move)] += tally.games
    return {
        "footprints": np.array(sorted(footprints), np.uint64),
        "frequencies": np.array([(*move, games) for move, games in frequencies.items()], np.int64).reshape(-1, 3),
    }
