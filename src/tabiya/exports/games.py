"""A session's games as Python objects."""

import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

import chess.pgn

from tabiya.exports.game_formats import PgnWriter
from tabiya.games import Board, Game, Move
from tabiya.sessions.listing import all_series
from tabiya.sessions.records import Opening
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session

_Item = TypeVar("_Item")


class GameMove(NamedTuple):
    """Scores are for the mover, and a move that was not searched has none."""

    move: Move
    centipawns: float | None
    mate: int | None
    depth: int
    nodes: int
    seconds: float
    book: str
    """"opening" for the moves that the players were given, how a book's move matched, or else empty."""
    names: tuple[str, ...]


@dataclass(frozen=True)
class SessionGame:
    batch: str
    number: int
    """From 1 in each batch, in the order of ``export``."""
    white: str
    black: str
    result: str
    termination: str
    reason: str
    opening: str
    fen: str
    moves: tuple[GameMove, ...] = field(repr=False)
    """All of them from ``fen``."""
    _game: Game = field(repr=False, compare=False)
    _pgn: Callable[[], str] = field(repr=False, compare=False)

    def board(self, plies: int | None = None) -> Board:
        """The position after so many plies, by default the last, with the moves as its history."""
        return Opening(self.fen, tuple(each.move.uci() for each in self.moves[:plies])).board(self._game)

    def to_pgn(self) -> Any:
        """For chess a ``chess.pgn.Game``, whose nodes have the scores as ``eval()``; for xiangqi, the text."""
        text = self._pgn()
        return chess.pgn.read_game(io.StringIO(text)) if isinstance(self._game.board(), chess.Board) else text


def streamed(session: str | os.PathLike[str], start: Callable[[Session], Iterator[_Item]]) -> Iterator[_Item]:
    """The session stays open until the items end or are dropped. What ``start`` itself raises is raised at once."""

    def items() -> Iterator[_Item | None]:
        with Session.read(session) as store:
            rest = start(store)
            yield None
            with store.interpreting():
                yield from rest

    next(begun := items())
    return cast(Iterator[_Item], begun)


def read_games(session: str | os.PathLike[str], batch: str | None = None) -> Iterator[SessionGame]:
    """Stream the finished games, also while the session runs. Of a tuning, those of every batch, or of that one."""
    return streamed(session, lambda store: chain.from_iterable(map(_games, all_series(store, batch))))


def _games(series: Series) -> Iterator[SessionGame]:
    game, writer = series.game, PgnWriter(series)

    for number, stored in series.numbered():
        record, opening = stored.record, stored.record.opening
        moves = tuple(GameMove(game.move_from_uci(each.move), *each[1:8]) for each in record.all_moves)
        ending = record.result, record.termination.value, record.outcome.reason
        start = opening.name, opening.fen or game.start_fen
        yield SessionGame(
            series.name, number, stored.white, stored.black, *ending, *start, moves, game, partial(writer.text, stored)
        )
