"""The engine as an opponent: its books, its searches in the background, and pondering."""

import random
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from tabiya.books.book import BookMove, Match
from tabiya.books.choice import draw
from tabiya.config.models.root import Config
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.engine.thinking import Thinking
from tabiya.games import Board, Move
from tabiya.players.searchers import Searcher, open_searcher
from tabiya.support.errors import TabiyaError
from tabiya.terminal.tasks import Task


@dataclass(frozen=True)
class SearchSnapshot:
    """A search, finished or not, with the position that it starts from."""

    board: Board
    result: SearchResult
    current_line: tuple[Move, ...] = ()
    assumed: Move | None = None
    """The opponent's move that a pondering search takes for granted; it is the last move of ``board``."""


class Choosing(Task):
    stops_clocks = False

    def __init__(self, label: str, thinking: Thinking, then: Callable[[SearchResult], None]) -> None:
        self.label, self.is_endless = label, thinking.is_endless
        self._thinking, self._then = thinking, then

    def wait(self, seconds: float) -> bool:
        with suppress(TabiyaError):  # `finish` raises it.
            return self._thinking.wait(seconds) is not None
        return True

    def finish(self) -> None:
        self._then(self._thinking.stop())

    def hurry(self) -> None:
        self._thinking.hurry()

    def cancel(self) -> None:
        with suppress(TabiyaError):
            self._thinking.stop()


class PlayThinker:
    def __init__(self, config: Config) -> None:
        self._rng = random.Random(config.random_seed)
        self._thinking: Thinking | None = None
        self._last: SearchSnapshot | None = None
        self.assumed: Move | None = None
        """The opponent's move that it is pondering on."""
        self.configure(config)

    def configure(self, config: Config) -> None:
        """Call only while no task is searching."""
        self.stop()
        engine = open_searcher(config)
        # Read now, so that no clock is charged for it.
        self.book = engine.book
        self.engine: Searcher = engine

    def new_game(self) -> None:
        self.stop()
        self._last = None
        self.engine.new_game()

    def thought(self) -> SearchSnapshot | None:
        """The search in progress, or else the last one."""
        if thinking := self._thinking:
            return SearchSnapshot(thinking.board, thinking.progress(), thinking.current_line(), self.assumed)
        return self._last

    def offers(self, board: Board, use_book: bool) -> list[BookMove]:
        """A taught move counts even with the book off."""
        return [offer for offer in self.book.candidates(board) if use_book or offer.match is Match.TAUGHT]

    def choose(
        self,
        label: str,
        board: Board,
        limits: Limits,
        use_book: bool,
        then: Callable[[SearchResult], None],
        rejected: Collection[Move] = (),
    ) -> Task:
        """Find a move that is not among the ``rejected``, in the books or else by a search."""
        board = board.copy()

        def conclude(result: SearchResult) -> None:
            self._thinking, self._last = None, SearchSnapshot(board, result)
            then(result)

        found = self._book_move(board, use_book, rejected)
        if self._thinking and self._was_foreseen(board) and not (found or rejected):
            self.assumed = None
            self._thinking.ponderhit(limits)
            return Choosing(label, self._thinking, conclude)
        self.stop()
        if rejected:
            limits = replace(limits, root_moves=tuple(move for move in board.legal_moves if move not in rejected))
        thinking = Thinking(board, found)
        if not found:
            thinking.start(self.engine, limits)
        self._thinking = thinking
        return Choosing(label, thinking, conclude)

    def _book_move(self, board: Board, use_book: bool, rejected: Collection[Move]) -> SearchResult | None:
        if not (offers := [offer for offer in self.offers(board, use_book) if offer.move not in rejected]):
            return None
        offer = draw(offers, self.engine.config.search_options.standard_opening_options.choice, self._rng)
        found = SearchResult.from_book(offer)
        return replace(found, names=(*found.names, "...")) if found.names and offer.more_names else found

    def _was_foreseen(self, board: Board) -> bool:
        pondered = self._thinking.board if self._thinking and self.assumed else None
        return pondered is not None and pondered.move_stack == board.move_stack and pondered.fen() == board.fen()

    def ponder(self, board: Board, assumed: Move, limits: Limits) -> None:
        self.stop()
        if not self.engine.can_ponder:
            return
        thinking = Thinking(board.copy())
        thinking.board.push(assumed)
        if self.engine.game.outcome(thinking.board, self.engine.config.draw_rules) is None:
            thinking.start(self.engine, limits, ponder=True)
            self._thinking, self.assumed = thinking, assumed

    def stop(self) -> None:
        if self._thinking:
            with suppress(TabiyaError):
                self._thinking.stop()
            self._thinking = self._last = self.assumed = None
