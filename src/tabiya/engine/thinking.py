"""Thinking about a move while the caller goes on listening to a person or an interface."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import Protocol, TypeVar

from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.games import Board, Move


class SearchInProgress(Protocol):
    """What Tabiya's ``RunningSearch`` and an outside program's search have in common."""

    def wait(self, timeout: float | None = None) -> SearchResult | None: ...
    def finish(self, cancel: Event | None = None) -> SearchResult: ...
    def stop(self) -> None: ...
    def ponderhit(self, limits: Limits | None = None) -> None: ...
    def progress(self) -> SearchResult: ...
    def current_line(self) -> tuple[Move, ...]: ...


_SearchT_co = TypeVar("_SearchT_co", bound=SearchInProgress, covariant=True)


class Starter(Protocol[_SearchT_co]):
    def start(
        self, board: Board, limits: Limits, ponder: bool, on_iteration: Callable[[SearchResult], None] | None
    ) -> _SearchT_co: ...


@dataclass(eq=False)
class Thinking:
    """Give it a result that needs no search, such as a book move, or else `start` it. The rest works for both."""

    board: Board
    result: SearchResult | None = None
    running: SearchInProgress | None = None
    is_endless: bool = False

    def start(
        self,
        engine: Starter[_SearchT_co],
        limits: Limits,
        ponder: bool = False,
        on_iteration: Callable[[SearchResult], None] | None = None,
    ) -> _SearchT_co:
        self.is_endless = limits.is_endless
        self.running = running = engine.start(self.board, limits, ponder, on_iteration)
        return running

    @property
    def _search(self) -> SearchInProgress | None:
        """The search, until its result has been taken."""
        return self.running if self.result is None else None

    def wait(self, seconds: float | None = None) -> SearchResult | None:
        """None if there is no result after so many seconds."""
        if search := self._search:
            self.result = search.wait(seconds)
        return self.result

    def hurry(self) -> None:
        if search := self._search:
            search.stop()

    def stop(self) -> SearchResult:
        """End the search, and give the best that it found."""
        self.hurry()
        result = self.wait()
        assert result is not None
        return result

    def ponderhit(self, limits: Limits | None = None) -> None:
        """The opponent has played the expected move, so the limits apply from now."""
        if search := self._search:
            search.ponderhit(limits)

    def progress(self) -> SearchResult:
        return self._search.progress() if self._search else self.result or SearchResult(None)

    def current_line(self) -> tuple[Move, ...]:
        return self._search.current_line() if self._search else ()
