"""An outside program as a `Searcher`, for `analyse`, `suite`, `annotate` and `play`."""

import math
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from time import perf_counter

from tabiya.books.book import Book
from tabiya.config.models.root import Config
from tabiya.engine.clocks import Clock
from tabiya.engine.limits import Limits
from tabiya.engine.results import Line, SearchResult
from tabiya.games import Board, Move, game_for
from tabiya.players.outside.client import Client, Reply, Request
from tabiya.players.outside.options import UnsupportedSetting
from tabiya.players.outside.process import Exited, Silent
from tabiya.players.outside.starting import last_words, starting
from tabiya.players.seat import Forfeit
from tabiya.support.background import BackgroundJob
from tabiya.support.errors import InputError, TabiyaError

_SECONDS_TO_STOP = 5


class OutsideSearcher:
    """The configuration's ``engine``. It runs until `close`, or until nothing refers to it."""

    own_engine = None
    can_ponder = can_limit_root_moves = False

    def __init__(self, config: Config) -> None:
        assert config.engine is not None
        self.config, self.game, self._program = config, game_for(config), config.engine
        self._name = config.name or config.program_name or ""
        self._search: OutsideSearch | None = None
        self._start()

    def _start(self) -> None:
        # Ctrl-C must not reach it, or it could not be asked for its best move so far.
        with starting(self._name, self._program, self.game, own_group=True) as self._client:
            self._client.new_game(self.game.board())
        self.identity = self._client.identify()
        self.declared = list(self._client.declared.values())
        self._closer = weakref.finalize(self, self._client.process.close, politely=True)
        self._board: Board | None = self.game.board()
        """The game as far as the program knows it."""

    @cached_property
    def book(self) -> Book:
        return Book.from_config(self.config)

    def close(self) -> None:
        self._closer()

    def configured_limits(self, board: Board) -> Limits:
        """On a clock, the time is what Tabiya would give a game's first move."""
        options = self.config.search_options
        budget = Clock(options.time_control).budget() if options.time_control else None
        return Limits(options.depth_for(board.turn), options.node_budget, budget)

    def new_game(self) -> None:
        self._board = None

    def start(
        self,
        board: Board,
        limits: Limits,
        ponder: bool = False,
        on_iteration: Callable[[SearchResult], None] | None = None,
    ) -> "OutsideSearch":
        """It gets the time budget's target as a fixed time. It never ponders."""
        if self._search is not None:
            self._search.abandon()
        nodes = min(filter(None, (limits.nodes, limits.soft_nodes)), default=None)
        seconds = limits.time.target if limits.time else None
        request = Request(limits.depth, nodes, seconds, None, limits.root_moves, limits.multipv)
        is_continued = self._is_continued_by(board)
        if self._client.process.is_closed or not (is_continued or self._client.is_reusable):
            self.close()
            self._start()
            is_continued = False
        with _explaining(self._name, self._client):
            if not is_continued:
                self._client.new_game(board)
            self._client.prepare(board, request)
        self._board = board.copy()
        patience = seconds + self._program.hang_seconds if seconds else math.inf
        self._search = OutsideSearch(self._name, self._client, board.copy(), request, patience, on_iteration)
        return self._search

    def _is_continued_by(self, board: Board) -> bool:
        """Whether the board follows on from the last search and its move, which an xboard program has made."""
        if self._board is None or self._board.root().fen() != board.root().fen():
            return False
        known = [*self._board.move_stack, *(self._search.progress().pv[:1] if self._search else ())]
        return board.move_stack[: len(known)] == known


class OutsideSearch:
    """One search, as ``RunningSearch`` is one of Tabiya's."""

    def __init__(
        self,
        name: str,
        client: Client,
        board: Board,
        request: Request,
        patience: float,
        on_iteration: Callable[[SearchResult], None] | None,
    ) -> None:
        self._name, self._client, self._board, self._request = name, client, board, request
        self._on_iteration, self._result, self._started = on_iteration, SearchResult(None), perf_counter()
        self._killer = threading.Timer(_SECONDS_TO_STOP, client.process.close, kwargs={"politely": False})
        self._killer.daemon, self._stopping = True, threading.Lock()
        if has_moves := any(True for _ in board.legal_moves):
            client.go(board, request)
        self._job = BackgroundJob(lambda: self._listen(patience) if has_moves else self._result, self.stop)

    def _listen(self, patience: float) -> SearchResult:
        try:
            with _explaining(self._name, self._client):
                move, reply = self._client.listen(self._board, patience, self._hear)
        finally:
            self._killer.cancel()
        result = self._read(reply)
        if result.move != move:
            # Its score is for the position, whichever move it last named.
            lines = (replace(line, pv=(move,)) for line in self._lines(reply)[:1])
            result = replace(
                result, move=move, lines=(*lines, *(each for each in result.lines[1:] if each.pv[0] != move))
            )
        self._result = result
        if self._request.root_moves and move not in self._request.root_moves:
            raise InputError(f"the player {self._name} cannot be told to leave moves out")
        return result

    def _hear(self, reply: Reply) -> None:
        self._result = self._read(reply)
        if self._on_iteration and self._result.lines:
            self._on_iteration(self._result)

    def _read(self, reply: Reply) -> SearchResult:
        lines = tuple(line for line in self._lines(reply) if line.pv)
        effort = reply.depth, reply.selective_depth or reply.depth, reply.nodes, perf_counter() - self._started
        return SearchResult(lines[0].pv[0] if lines else None, lines, *effort)

    def _lines(self, reply: Reply) -> list[Line]:
        ranked = sorted(reply.variations.items())[: self._request.multipv]
        return [Line(tuple(self._moves(each.pv)), each.centipawns, each.mate) for _, each in ranked]

    def _moves(self, words: Sequence[str]) -> Iterator[Move]:
        """As far as the words are legal moves."""
        board = self._board.copy(stack=False)
        for word in words:
            if (move := self._client.parse_move(board, word)) is None:
                return
            board.push(move)
            yield move

    def stop(self) -> None:
        """A program that does not obey is killed."""
        if not self._job.done and self._stopping.acquire(blocking=False):
            self._client.hurry()
            self._killer.start()

    def abandon(self) -> None:
        self.stop()
        self._job.wait()

    def wait(self, timeout: float | None = None) -> SearchResult | None:
        return self._job.result() if self._job.wait(timeout) else None

    def finish(self, cancel: threading.Event | None = None) -> SearchResult:
        return self._job.finish(cancel=cancel)

    def progress(self) -> SearchResult:
        return self._result

    def current_line(self) -> tuple[Move, ...]:
        return ()

    def ponderhit(self, limits: Limits | None = None) -> None:
        """It never ponders, so its search simply goes on."""


@contextmanager
def _explaining(name: str, client: Client) -> Iterator[None]:
    """After any failure the program is ended, and the next search starts it again."""
    try:
        yield
    except UnsupportedSetting as error:
        client.process.close(politely=True)
        raise InputError(f"the player {name} cannot search as asked: {error}") from None
    except (Forfeit, Exited, Silent) as error:
        words = last_words(client.process)
        client.process.close(politely=False)
        raise TabiyaError(f"the player {name} failed: {str(error) or 'it did not answer in time'}.{words}") from None
