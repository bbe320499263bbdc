"""The engine as a protocol needs it: loaded in the background, rebuilt when options change, never blocking."""

import contextlib
import os
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event
from time import monotonic
from typing import TYPE_CHECKING

from tabiya.config.models.root import Config
from tabiya.engine.default_limits import INTERACTIVE_LIMITS, configured_limits, sets_a_limit
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.engine.thinking import Thinking
from tabiya.games import Board, game_for
from tabiya.protocols.channel import Channel
from tabiya.protocols.early_search import EarlySearch
from tabiya.protocols.options import Options
from tabiya.support.background import BackgroundJob
from tabiya.support.errors import InputError, TabiyaError

if TYPE_CHECKING:
    from tabiya.books.book import Book
    from tabiya.engine.engine import Engine

_HURRIED_SECONDS = 0.004
"""Waking a thread can take this long, so a shorter search runs on the main thread, with a node limit for a timer."""
_HURRIED_NODES_PER_SECOND = 250_000
_SECONDS_FOR_MEMORY = 4
"""Well within the 10 seconds that python-chess waits for `readyok`."""
_SILENT_SECONDS = 0.02
"""On a clock, iterations that end sooner than this are not reported, to save the interface's time."""


@dataclass(eq=False)
class Thought(Thinking):
    held: bool = False
    """Pondering or analysing: the result waits until the interface asks for it."""
    started: float = field(default_factory=monotonic)
    engine: "Engine | None" = None
    """The one that searches, unless the move is the book's or the stand-in's."""

    @property
    def is_early(self) -> bool:
        return isinstance(self.running, EarlySearch)

    def release(self, limits: Limits | None = None) -> None:
        self.held, self.started = False, monotonic()
        self.ponderhit(limits)


class Thinker:
    def __init__(self, options: Options, channel: Channel, tell: Callable[[str], None]) -> None:
        self._options = options
        self._channel = channel
        self._tell = tell
        self._engines: dict[str, Engine] = {}
        self._loaders: dict[str, BackgroundJob[None]] = {}
        self._must_compile: dict[str, Event] = {}
        self._early_book: tuple[Config, Book] | None = None
        self._has_untried_tables = False
        self._tried: Engine | None = None
        self._needs_clearing = False
        self._ready_at = 0.0
        self._rng = random.Random(options.config.random_seed)

    @property
    def is_loading(self) -> bool:
        return not all(loader.done for loader in self._loaders.values())

    @property
    def engine(self) -> "Engine":
        """The engine that is searching."""
        return self._engines[self._options.config.game]

    def prepare(self) -> None:
        """Start loading the kernel of the game in play, unless that has begun."""
        self._loader(self._options.config)

    def _loader(self, config: Config) -> BackgroundJob[None]:
        if config.game not in self._loaders:
            self._must_compile[config.game] = Event()
            self._loaders[config.game] = BackgroundJob(lambda: self._load(config))
        return self._loaders[config.game]

    def is_early(self, config: Config | None = None) -> bool:
        """Whether to go on without the kernel, which is being compiled. Otherwise this waits until it is loaded."""
        config = config or self._options.config
        must_wait = config.random_seed is not None or bool(os.environ.get("TABIYA_WAIT_FOR_KERNEL"))
        return not self._loader(config).wait(cancel=None if must_wait else self._must_compile[config.game])

    def get_ready(self) -> None:
        """Do now what would delay the next move, short of waiting for the compiler. No search may be running."""
        if self.is_early():
            self.book()
        else:
            self.ready()

    def try_out(self, config: Config) -> None:
        """Build the engine now if it needs other memory or files, so that a failure can refuse the option."""
        if _needs(config) == _needs(self._options.config):
            return
        _check_table_fits(config)
        if self.is_early(config):
            _check_files(config)
            self._has_untried_tables = config.search_options.syzygy is not None
            return
        self._tried = None
        try:
            self._tried = _build(config)
        except MemoryError:
            raise TabiyaError("there is not enough memory") from None
        finally:
            self._ready_at = monotonic()

    def describe_tablebases(self) -> list[str]:
        """What the options as they stand have found, and what is missing."""
        from tabiya.engine.syzygy.tables import open_for_play

        if (syzygy := self._options.config.search_options.syzygy) is None:
            return []
        if self.is_early():
            return ["the Syzygy tables will be opened once the search is compiled"]
        tables = open_for_play(syzygy.folders, self._options.game)
        return [f"found Syzygy tables for {len(tables.endings):,} endings of up to {tables.most_men} men", *tables.gaps]

    def new_game(self) -> None:
        self._needs_clearing = True

    def ready(self) -> "Engine":
        """The engine for the options as they stand. No search may be running."""
        config = self._options.config
        engine = self._engines.get(config.game)
        if engine is None or engine.config is not config:
            self._loader(config).wait()
            engine = self._engines.get(config.game)
            if engine is None or engine.config != config:
                engine, self._tried = self._tried if self._tried and self._tried.config == config else None, None
                self._engines.pop(config.game, None)  # The old table's memory is freed before a new one is made.
                engine = self._engines[config.game] = engine or self._build_in_play(config)
                engine.claim_memory(_SECONDS_FOR_MEMORY)
                self._rng = random.Random(config.random_seed)
            self._options.config = engine.config
            self._ready_at = monotonic()
        if self._needs_clearing:
            engine.new_game()
            self._needs_clearing = False
        return engine

    def _build_in_play(self, config: Config) -> "Engine":
        """Only the kernel can verify tables, so those that were set before it was compiled are refused late."""
        may_refuse, self._has_untried_tables = self._has_untried_tables, False
        try:
            return _build(config)
        except InputError as error:
            if not may_refuse:
                raise
            self._options.set("SyzygyPath", "")
            engine = _build(self._options.config)
            self._tell(f"error: {error}")
            return engine

    def default_limits(self, board: Board) -> Limits:
        """For a move that the interface has not limited."""
        options = self._options.config.search_options
        return configured_limits(options, board.turn) if sets_a_limit(options, board.turn) else INTERACTIVE_LIMITS

    def lag_since(self, received: float) -> float:
        """Seconds since the command was received, not counting the time spent loading the engine."""
        return monotonic() - max(received, self._ready_at)

    def book(self, thought: Thought | None = None) -> "Book":
        """While there is a ``thought``, the engine cannot be rebuilt for options that have changed."""
        from tabiya.books.book import Book

        if thought and thought.engine:
            return thought.engine.book
        if not self.is_early():
            return self.ready().book
        config = self._options.config
        if self._early_book is None or self._early_book[0] is not config:
            self._early_book = config, Book.from_config(config)
            self._early_book[1].candidates(self._options.game.board())
        return self._early_book[1]

    def book_move(self, board: Board) -> SearchResult | None:
        entry = self.book().choose(board, self._rng) if self._options["OwnBook"] else None
        return SearchResult.from_book(entry) if entry else None

    def start(
        self,
        thought: Thought,
        limits: Limits,
        report: Callable[[SearchResult], None],
        finish: Callable[[Thought], None],
        ponder: bool = False,
    ) -> None:
        """``report`` hears of each iteration on the search's thread; ``finish`` is called on the main one."""
        if self.is_early():
            self._start_early(thought, limits, report, finish, ponder)
            return
        engine, budget = self.ready(), None if thought.held else limits.time
        thought.engine = engine
        if budget and budget.target < min(_HURRIED_SECONDS, budget.maximum):
            nodes = round(budget.target * _HURRIED_NODES_PER_SECOND)
            # No count of nodes bounds the time that a disk takes, so tablebases keep the timer.
            timer = budget if engine.tablebases else None
            hurried = replace(limits, time=timer, nodes=min(nodes, limits.nodes or nodes))
            thought.result = engine.search(thought.board, hurried)
            finish(thought)
            return

        def report_if_due(result: SearchResult) -> None:
            if budget is None or result.seconds >= _SILENT_SECONDS:
                report(result)

        def conclude() -> None:
            thought.wait()
            finish(thought)

        thought.start(engine, limits, ponder, report_if_due).when_done(lambda: self._channel.events.put(conclude))

    def _start_early(
        self,
        thought: Thought,
        limits: Limits,
        report: Callable[[SearchResult], None],
        finish: Callable[[Thought], None],
        ponder: bool,
    ) -> None:
        config = self._options.config
        search = EarlySearch(config, thought.board, limits, ponder, self._loader(config))
        thought.running, thought.is_endless = search, limits.is_endless

        def conclude() -> None:
            if self._options.game is game_for(config) and (left := search.limits_left()):
                thought.running = None
                self.start(thought, left, report, finish, ponder and thought.held)
            else:
                thought.wait()
                finish(thought)

        self._tell("waiting for the search to be compiled, which takes up to a minute, once")
        search.when_done(lambda: self._channel.events.put(conclude))

    def _load(self, config: Config) -> None:
        from tabiya.engine import precompile
        from tabiya.engine.engine import load_kernel

        with contextlib.suppress(TabiyaError, OSError, MemoryError):  # ready() tries again, and reports.
            if not precompile.is_compiled(config.game):
                self._must_compile[config.game].set()
                precompile.compile_apart(config.game)
                load_kernel(config.game)
            latest = self._options.config  # Options may have been set meanwhile.
            engine = _build(latest if latest.game == config.game else config)
            if engine.config is latest:
                engine.claim_memory(_SECONDS_FOR_MEMORY)
            self._engines[config.game] = engine
        self._ready_at = monotonic()


def _needs(config: Config) -> object:
    """The parts of a valid configuration that the machine may be unable to supply."""
    search = config.search_options
    megabytes = search.transpositions and search.transpositions.megabytes
    code = config.evaluation_options.active_custom_criteria, search.active_custom_rules
    network = config.evaluation_options.active_network
    return config.game, megabytes, search.threads, config.io_options, code, search.syzygy, network


def _check_table_fits(config: Config) -> None:
    """Some systems grant any amount of memory, and kill the process once it has used too much."""
    import psutil

    table, installed = config.search_options.transpositions, psutil.virtual_memory().total >> 20
    if table and table.megabytes > installed:
        raise TabiyaError(f"a table of {table.megabytes:,} MB does not fit in this machine's {installed:,} MB")


def _check_files(config: Config) -> None:
    """What can be told of them without the kernel."""
    from tabiya.engine.resources import Resources
    from tabiya.engine.syzygy.folders import table_paths
    from tabiya.engine.syzygy.tables import SEARCH_KEY

    Resources.gather(config)
    if syzygy := config.search_options.syzygy:
        table_paths(syzygy.folders, SEARCH_KEY)


def _build(config: Config) -> "Engine":
    from tabiya.engine.engine import Engine

    engine = Engine(config)
    if engine.tablebases:
        engine.tablebases.outlives_damage = True
    engine.book.candidates(engine.game.board())  # Books load on first use, which must not be on the clock.
    return engine
