"""The engine as a protocol needs it: loaded in the background, rebuilt when options change, never blocking."""

import contextlib
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import TYPE_CHECKING

from tabiya.config.models.root import Config
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.engine.thinking import Thinking
from tabiya.games import Board
from tabiya.protocols.channel import Channel
from tabiya.protocols.options import Options
from tabiya.support.background import Job
from tabiya.support.errors import TabiyaError

if TYPE_CHECKING:
    from tabiya.engine.engine import Engine

_HURRIED_SECONDS = 0.004
"""Waking a thread can take this long, so a shorter search runs on the main thread, with a node limit for a timer."""
_HURRIED_NODES_PER_SECOND = 250_000
_SILENT_SECONDS = 0.02
"""On a clock, iterations that end sooner than this are not reported, to save the interface's time."""


@dataclass(eq=False)
class Thought(Thinking):
    held: bool = False
    """Pondering or analysing: the result waits until the interface asks for it."""
    started: float = field(default_factory=monotonic)

    def release(self, limits: Limits | None = None) -> None:
        self.held, self.started = False, monotonic()
        self.ponderhit(limits)


class Thinker:
    def __init__(self, options: Options, channel: Channel) -> None:
        self._options = options
        self._channel = channel
        self._engines: dict[str, Engine] = {}
        self._loaders: dict[str, Job[None]] = {}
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

    def prepare(self, wait: bool = False) -> None:
        """Start loading the kernel of the game in play, unless that has begun."""
        config = self._options.config
        if config.game not in self._loaders:
            self._loaders[config.game] = Job(lambda: self._load(config))
        if wait:
            self._loaders[config.game].wait()

    def try_out(self, config: Config) -> None:
        """Build the engine now if it needs other memory or files, so that a failure can refuse the option."""
        if _needs(config) == _needs(self._options.config):
            return
        for loader in self._loaders.values():
            loader.wait()
        _check_table_fits(config)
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
        tables = open_for_play(syzygy.folders, self._options.game)
        return [f"found Syzygy tables for {len(tables.endings):,} endings of up to {tables.most_men} men", *tables.gaps]

    def new_game(self) -> None:
        self._needs_clearing = True

    def ready(self) -> "Engine":
        """The engine for the options as they stand. No search may be running."""
        config = self._options.config
        engine = self._engines.get(config.game)
        if engine is None or engine.config is not config:
            self.prepare(wait=True)
            engine = self._engines.get(config.game)
            if engine is None or engine.config != config:
                engine, self._tried = self._tried if self._tried and self._tried.config == config else None, None
                self._engines.pop(config.game, None)  # The old table's memory is freed before a new one is made.
                engine = self._engines[config.game] = engine or _build(config)
                self._rng = random.Random(config.random_seed)
            self._options.config = engine.config
            self._ready_at = monotonic()
        if self._needs_clearing:
            engine.new_game()
            self._needs_clearing = False
        return engine

    def lag_since(self, received: float) -> float:
        """Seconds since the command was received, not counting the time spent loading the engine."""
        return monotonic() - max(received, self._ready_at)

    def book_move(self, board: Board) -> SearchResult | None:
        entry = self.ready().book.choose(board, self._rng) if self._options["OwnBook"] else None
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
        engine, budget = self.ready(), None if thought.held else limits.time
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

    def _load(self, config: Config) -> None:
        with contextlib.suppress(TabiyaError, OSError, MemoryError):  # ready() tries again, and reports.
            self._engines[config.game] = _build(config)
        self._ready_at = monotonic()


def _needs(config: Config) -> object:
    """The parts of a valid configuration that the machine may be unable to supply."""
    search = config.search_options
    megabytes = search.transpositions and search.transpositions.megabytes
    code = config.evaluation_options.active_custom_criteria, search.active_custom_rules
    return config.game, megabytes, search.threads, config.io_options, code, search.syzygy


def _check_table_fits(config: Config) -> None:
    """Some systems grant any amount of memory, and kill the process once it has used too much."""
    import psutil

    table, installed = config.search_options.transpositions, psutil.virtual_memory().total >> 20
    if table and table.megabytes > installed:
        raise TabiyaError(f"a table of {table.megabytes:,} MB does not fit in this machine's {installed:,} MB")


def _build(config: Config) -> "Engine":
    from tabiya.engine.engine import Engine

    engine = Engine(config)
    if engine.tablebases:
        engine.tablebases.outlives_damage = True
    engine.book.candidates(engine.game.board())  # Books load on first use, which must not be on the clock.
    return engine
