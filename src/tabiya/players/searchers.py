"""Whoever searches single positions for a configuration: Tabiya's engine, or the program that ``engine`` names."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from tabiya.config.loading.players import resolve_player
from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.engine.thinking import SearchInProgress
from tabiya.games import Board, Game
from tabiya.support.errors import InputError, argument

if TYPE_CHECKING:
    from tabiya.books.book import Book
    from tabiya.players.identity import Identity

_LOG = logging.getLogger(__name__)


class Searcher(Protocol):
    config: Config
    game: Game
    can_ponder: bool
    can_limit_root_moves: bool

    @property
    def identity(self) -> "Identity | None":
        """Which outside program it is; None for Tabiya's engine."""

    @property
    def own_engine(self) -> Engine | None:
        """For what only Tabiya's engine can tell, such as its criteria and counters."""

    @property
    def book(self) -> "Book": ...
    def configured_limits(self, board: Board) -> Limits: ...
    def new_game(self) -> None: ...
    def start(
        self,
        board: Board,
        limits: Limits,
        ponder: bool = False,
        on_iteration: Callable[[SearchResult], None] | None = None,
    ) -> SearchInProgress: ...
    def close(self) -> None: ...


def open_searcher(config: Config) -> Searcher:
    if config.engine is None:
        return Engine(config)
    from tabiya.players.outside.searcher import OutsideSearcher

    return OutsideSearcher(config)


def introduce(searcher: Searcher) -> None:
    if searcher.identity:
        _LOG.info("The player is %s", searcher.identity)


def choose_player(config: Config, name: str | None) -> Config:
    """That one of ``batch.players``, or else the file's own, unless the file seems to be about other programs."""
    names = list(config.batch.players)
    if name is None:
        if config.engine is not None or not any(resolve_player(config, each).engine for each in names):
            return config
        if len(names) > 1:
            raise InputError(
                f"batch.players has outside programs, so who is meant? Give {argument('player')} with one of "
                f"{', '.join(names)}; or for Tabiya itself, set batch.players to null."
            )
        [name] = names
    if name not in names:
        raise InputError(f"{argument('player')}: batch.players has no {name!r}, only {', '.join(names) or 'nobody'}")
    return resolve_player(config, name)
