"""The index of a Polyglot book."""

from collections import Counter, deque

import numpy as np

from tabiya.books.index import FOOTPRINT_MODULUS, Arrays, Index, Tally
from tabiya.config.io import PgnOptions
from tabiya.errors import InputError
from tabiya.formats.polyglot import read_entries
from tabiya.games import Board, Game

MOST_POSITIONS_WALKED = 20_000


class PolyglotIndex(Index):
    """An entry's weight stands for its number of games."""

    kind = "polyglot"
    columns = ("words", "weights")

    def tallies(self, board: Board, key: int, most_names: int | None, *, same_moves: bool = False) -> list[Tally]:
        limit = self.header["maximumPlies"]
        if (limit and board.ply() >= limit) or (rows := self._rows(self.game.polyglot_key(board))) is None:
            return []
        entries = zip(self.arrays["words"][rows].tolist(), self.arrays["weights"][rows].tolist(), strict=True)
        return [
            Tally(move, weight, polyglot_weight=weight)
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


def _summaries(index: PolyglotIndex) -> Arrays:
    """A key does not tell its position, so the positions are found by following the book from the start."""
    game = index.game
    start = game.board()
    queue, seen = deque([start]), {game.position_key(start)}
    footprints: set[int] = set()
    frequencies: Counter[tuple[int, int]] = Counter()
    while queue:
        board = queue.popleft()
        letters = game.pieces(board)
        for tally in index.tallies(board, 0, None):
            footprints.add(game.footprint(board, board.turn) % FOOTPRINT_MODULUS)
            frequencies[ord(letters[tally.move.from_square]), game.encode_move(tally.move)] += tally.games
            board.push(tally.move)
            if len(seen) < MOST_POSITIONS_WALKED and (key := game.position_key(board)) not in seen:
                seen.add(key)
                queue.append(board.copy(stack=False))
            board.pop()
    return {
        "footprints": np.array(sorted(footprints), np.uint64),
        "frequencies": np.array([(*move, games) for move, games in frequencies.items()], np.int64).reshape(-1, 3),
    }
