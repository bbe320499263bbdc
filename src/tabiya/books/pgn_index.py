"""The index of a PGN database: one row for each position of each game."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabiya.books.index import Arrays, Index, MoveRecord
from tabiya.games import Board, Game

END_OF_LINE = 0
"""The move code in the row of a game's last position."""
WHOLE_LINE = 1
"""The path of that row if the game really ends there. It is 0 if the book cut the game short."""


def path_steps(codes: NDArray[Any], plies: NDArray[Any]) -> NDArray[np.uint32]:
    """Numbers whose sum identifies a sequence of moves, among those that reach one position."""
    mixed = (codes.astype(np.uint64) | plies.astype(np.uint64) << np.uint64(16)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    steps: NDArray[np.uint32] = (mixed >> np.uint64(32)).astype(np.uint32)
    return steps


class PgnIndex(Index):
    """``games`` points into ``results`` (1 if the first side won, -1 if it lost) and into ``name_ids``.

    Those point into the header's sorted ``names``, of which the first is empty.
    """

    kind = "pgn"
    columns = ("codes", "paths", "games")
    knows_move_order = True

    def __init__(self, game: Game, header: Mapping[str, Any], arrays: Arrays) -> None:
        super().__init__(game, header, arrays)
        self._codes, self._paths, self._games = (arrays[name] for name in self.columns)
        self._results, self._name_ids = arrays["results"], arrays["name_ids"]
        self._names: list[str] = header["names"]
        if not self._games.max() < len(self._results) == len(self._name_ids) or self._name_ids.max() >= len(
            self._names
        ):
            raise ValueError("it refers to games that it lacks")

    def tallies(self, board: Board, key: int, most_names: int | None, *, same_moves: bool = False) -> list[MoveRecord]:
        if (rows := self._rows(key)) is None:
            return []
        codes, games = self._codes[rows], self._games[rows]
        if same_moves:
            history = np.array([self.game.encode_move(move) for move in board.move_stack], np.uint16)
            same = self._paths[rows] == path_steps(history, np.arange(len(history))).sum(dtype=np.uint32)
            codes, games = codes[same], games[same]
        tallies = []
        for code in sorted(set(codes.tolist()) - {END_OF_LINE}):
            move = self.game.decode_move(code)
            if board.is_legal(move):
                played = np.unique(games[codes == code])
                losses, _, wins = np.bincount(self._results[played] * (1 if board.turn else -1) + 1, minlength=3)
                tallies.append(
                    MoveRecord(move, len(played), int(wins), int(losses), self._names_of(played, most_names))
                )
        return tallies

    def name(self, key: int, *, line_ends: bool) -> str | None:
        if (rows := self._rows(key)) is None:
            return None
        games = self._games[rows]
        if line_ends:
            games = games[(self._codes[rows] == END_OF_LINE) & (self._paths[rows] == WHOLE_LINE)]
        names = self._names_of(games, 2)
        return names[0] if len(names) == 1 or (names and line_ends) else None

    def _names_of(self, games: NDArray[Any], most: int | None) -> tuple[str, ...]:
        name_ids = np.unique(self._name_ids[games])
        return tuple(self._names[name_id] for name_id in name_ids[name_ids > 0][:most].tolist())
