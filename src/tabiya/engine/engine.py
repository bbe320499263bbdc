"""A configuration that can play."""

import random
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from tabiya.config.models.root import Config
from tabiya.config.models.search import TOP_LEVEL
from tabiya.engine.clocks import Clock
from tabiya.engine.core import Core, Features
from tabiya.engine.default_limits import configured_limits
from tabiya.engine.explanation import explain
from tabiya.engine.levels import LEVELS, WeakenedSearch
from tabiya.engine.limits import Limits
from tabiya.engine.network.playing import LoadedNetwork
from tabiya.engine.results import Evaluation, SearchResult
from tabiya.engine.running import RunningSearch
from tabiya.engine.settings import fill_frequencies
from tabiya.engine.transpositions import TranspositionTable
from tabiya.games import Board, Outcome, game_for
from tabiya.kernel.toolchain.cache import engine_version as engine_version
from tabiya.kernel.toolchain.library import load_library
from tabiya.support.errors import check_range

if TYPE_CHECKING:
    from tabiya.books.book import Book
    from tabiya.engine.custom.compiler import UserFunction
    from tabiya.engine.resources import Resources
    from tabiya.engine.syzygy.tables import Tablebases


def load_kernel(game: str) -> None:
    """Load the game's kernel now, compiling it if this is the first start, so that no clock is charged for that."""
    load_library(game)


def _open_tablebases(config: Config) -> "Tablebases | None":
    if (options := config.search_options.syzygy) is None:
        return None
    from tabiya.engine.syzygy.tables import open_for_play

    return open_for_play(options.folders, game_for(config))


class Engine:
    """It remembers what it learns from search to search until `new_game`, and runs one search at a time.

    Books, taught moves, users' code and the network come from ``resources`` if given, or else from their files.
    """

    identity = None
    can_ponder = can_limit_root_moves = True

    def __init__(self, config: Config, resources: "Resources | None" = None) -> None:
        self.config, self.game, self._resources = config, game_for(config), resources
        options = config.search_options
        self.tablebases = _open_tablebases(config)
        self._cores = [self.new_core() for _ in range(options.threads)]
        self.core = self._cores[0]
        self._table = TranspositionTable(options.transpositions)
        frequencies = self.book.move_frequencies() if options.sort_on_standard_opening_move_frequency else {}
        for core in self._cores:
            core.share(self._table, self.core.stop_flag)
            fill_frequencies(core.control, core.library.manifest["letters"], frequencies)
        self._running: RunningSearch | None = None
        self._has_searched = False

    @property
    def own_engine(self) -> "Engine":
        return self

    def close(self) -> None:
        self._end_last_search()

    def new_core(self) -> Core:
        """One more kernel that evaluates as this engine does."""
        return Core(self.config, *self._own_parts, self.tablebases)

    @cached_property
    def _own_parts(self) -> tuple[list["UserFunction"], list["UserFunction"], LoadedNetwork | None]:
        """The compiled custom criteria and rules, and the network."""
        options, has_rules = self.config.evaluation_options, bool(self.config.search_options.active_custom_rules)
        if not options.active_custom_criteria and not has_rules and not options.active_network:
            return [], [], None
        from tabiya.engine.custom import compile_criteria, compile_rules
        from tabiya.engine.resources import Resources

        resources = self._resources or Resources.gather_criteria(self.config)
        criteria = compile_criteria(self.config, resources.sources) if options.active_custom_criteria else []
        rules = compile_rules(self.config, resources.rule_sources) if has_rules else []
        return criteria, rules, resources.network(self.config)

    @cached_property
    def book(self) -> "Book":
        from tabiya.books.book import Book

        return Book.from_blobs(self.config, self._resources.blobs) if self._resources else Book.from_config(self.config)

    def new_game(self) -> None:
        self._end_last_search()
        if self._has_searched:
            self._table.clear()
            for core in self._cores:
                core.library.forget(core.address)
            if self.core.prober:
                self.core.prober.forget()
        self._has_searched = False

    def claim_memory(self, seconds: float) -> None:
        """Before the first search, touch the table's pages for at most so long. In a game, that costs the clock."""
        self._table.claim(seconds)

    def configured_limits(self, board: Board, clock: Clock | None = None) -> Limits:
        """The configuration's limits for this move. Without a clock, it is timed as a game's first."""
        return configured_limits(self.config.search_options, board.turn, clock)

    def search(self, board: Board, limits: Limits | None = None, rng: random.Random | None = None) -> SearchResult:
        """The move that a search finds, without the books. At a level below 20, ``rng`` chooses among the best few."""
        running = self._begin(board, limits or self.configured_limits(board), rng=rng)
        if running.is_brief:
            return running.run()
        try:
            return self._in_background(running).finish()
        finally:
            self._end_last_search()

    def choose(self, board: Board, rng: random.Random | None = None, limits: Limits | None = None) -> SearchResult:
        """The move to play: a taught one, or else one from the books, or else the search's."""
        found = self.book.choose(board, rng or random.Random(self.config.random_seed)) if self.book else None
        if found is None or (limits and limits.root_moves and found.move not in limits.root_moves):
            return self.search(board, limits, rng)
        return SearchResult.from_book(found)

    def start(
        self,
        board: Board,
        limits: Limits | None = None,
        ponder: bool = False,
        on_iteration: Callable[[SearchResult], None] | None = None,
    ) -> RunningSearch:
        """Search on another thread, which also calls ``on_iteration``. A search still running is stopped first."""
        return self._in_background(self._begin(board, limits or self.configured_limits(board), ponder, on_iteration))

    def _in_background(self, running: RunningSearch) -> RunningSearch:
        running.run_in_background()
        self._running = running
        return running

    def _begin(
        self,
        board: Board,
        limits: Limits,
        ponder: bool = False,
        on_iteration: Callable[[SearchResult], None] | None = None,
        rng: random.Random | None = None,
    ) -> RunningSearch:
        check_range("level", limits.level, 1, TOP_LEVEL)
        self._end_last_search()
        self._has_searched = True
        arguments = self.config, board, limits, ponder, on_iteration
        if level := LEVELS.get(limits.level or self.config.search_options.level or TOP_LEVEL):
            seed = self.config.random_seed
            rng = rng or random.Random(None if seed is None else f"{seed}/level/{board.fen()}")
            return WeakenedSearch(self.core, *arguments, level, rng)
        # The tables' quickest win need not be the quickest mate.
        if self.is_in_tablebases(board) and not limits.mate:
            from tabiya.engine.syzygy.root import TablebaseSearch

            return TablebaseSearch(self._cores, *arguments)
        return RunningSearch(self._cores, *arguments, probes=not limits.mate)

    def hashfull(self) -> int | None:
        """The thousandths of the table that searches of the current ply have written. None if there is no table."""
        if self.config.search_options.transpositions is None:
            return None
        return self._table.thousandths_from(self.core.control.game_ply)

    def is_in_tablebases(self, board: Board) -> bool:
        options = self.config.search_options.syzygy
        return bool(options and self.tablebases and self.tablebases.holds(board, options.maximum_men))

    def tablebase_outcome(self, board: Board) -> Outcome | None:
        """The result of best play under `drawRules`, where the tables are sure of it."""
        if not self.is_in_tablebases(board) or (prober := self._inspector.prober) is None:
            return None
        self._inspector.set_fen(board.fen())
        return prober.outcome(board, self.config.draw_rules)

    def lend_core(self, board: Board) -> None:
        """Ready `core` at this board, for kernel code that searches and moves by itself."""
        self._end_last_search()
        self._has_searched = True
        self.core.stop_flag.value = 0
        if self.core.prober:
            self.core.prober.switch(on=True)
        self.core.set_board(board)
        self.core.forget_position()

    def _end_last_search(self) -> None:
        running, self._running = self._running, None
        if running is not None and not running.done:
            running.stop()
            running.wait()

    @cached_property
    def _inspector(self) -> Core:
        """A core of its own, so that a position can be looked at during a search."""
        return self.new_core()

    def evaluate(self, board: Board) -> Evaluation:
        """The static evaluation, for the side to move, with each criterion's share."""
        self._inspector.set_board(board)
        return explain(self._inspector, self.game.outcome(board, self.config.draw_rules))

    def network_worth(self, board: Board) -> dict[int, float]:
        """By square, what each man but the kings is worth to his owner by the network. Empty where there is none."""
        network = self._own_parts[-1]
        return network.worth_of_men(board) if network else {}

    def features(self, fen: str) -> Features:
        self._inspector.set_fen(fen)
        return self._inspector.features()

    def is_quiet(self, fen: str) -> bool:
        self._inspector.set_fen(fen)
        return self._inspector.is_quiet()
