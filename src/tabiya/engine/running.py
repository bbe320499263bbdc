"""One search from its start to its result, on any number of threads."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from tabiya.config.models.root import Config
from tabiya.config.models.search import MAXIMUM_DEPTH
from tabiya.engine.core import Core
from tabiya.engine.limits import Limits
from tabiya.engine.pacing import Pacing
from tabiya.engine.results import Line, SearchResult
from tabiya.engine.settings import cells
from tabiya.games import Board, Move
from tabiya.support.background import BackgroundJob
from tabiya.support.errors import InputError, TabiyaError

_UNLIMITED = 2**62
_BRIEF_NODES = 100_000
"""A search this short ends before anyone misses Ctrl-C, so it needs no thread."""
_BRIEF_SOFT_NODES = 2_000
"""Fewer, since the last iteration may be many times as large as all before it."""
_LONGEST_WAIT = threading.TIMEOUT_MAX / 2
"""A timer raises if its deadline overflows. This is 24 days on Windows, and over a century elsewhere."""


class RunningSearch:
    """Lazy SMP: the first core gives the result, and the others only fill the shared transposition table."""

    _job: BackgroundJob[SearchResult]
    """Set by `run_in_background`."""

    def __init__(
        self,
        cores: Sequence[Core],
        config: Config,
        board: Board,
        limits: Limits,
        ponder: bool = False,
        on_iteration: Callable[[SearchResult], None] | None = None,
        probes: bool = True,
    ) -> None:
        """``probes`` is whether to use any tablebases that the cores have."""
        self._started = time.perf_counter()
        self._cores, self._core, self._config, self._options = cores, cores[0], config, config.search_options
        self._limits, self._pondering, self._on_iteration = limits, ponder, on_iteration
        self._pacing = Pacing(self._options.time_management, board.ply())
        self._timer: threading.Timer | None = None
        self._helper_error: TabiyaError | None = None
        self._lock = threading.Lock()
        self._core.stop_flag.value = 0
        for core in cores:
            core.set_board(board)
            core.control.game_ply = board.ply()
        moves = [move for move in limits.root_moves or () if board.is_legal(move)]
        if limits.root_moves is not None and not moves:
            raise InputError("none of the moves to be searched is legal")
        self._restart(moves, probes)
        self._board = board
        self._result = self._read() if self._move_count else SearchResult(None)

    def _restart(self, moves: Sequence[Move], probes: bool) -> None:
        """Ready every core to search these root moves, or all if none is given."""
        self._move_count = min(self._prepare(core, moves, probes) for core in self._cores)

    def _prepare(self, core: Core, moves: Sequence[Move], probes: bool) -> int:
        control, limits = core.control, self._limits
        control.node_limit = -(-min(limits.hard_nodes or _UNLIMITED, _UNLIMITED) // len(self._cores))
        control.line_count = max(min(limits.multipv, _UNLIMITED), 1) if core is self._core else 1
        allowed = sorted(set(map(core.game.encode_move, moves)))
        control.allowed_count = len(allowed)
        if allowed:
            cells(control.allowed)[: len(allowed)] = allowed
        if core.prober:
            core.prober.switch(probes)
        return core.library.begin_search(core.address)

    def _keep(self, board: Board) -> Board:
        """A copy of as much as the search needs, since the caller may go on with its own."""
        return board.copy(stack=False)

    def _narrow_root(self) -> None:
        """A subclass may `_restart` with fewer moves here, on the search's thread and on its clock."""

    @property
    def is_brief(self) -> bool:
        limits = self._limits
        return 0 < (limits.hard_nodes or 0) <= _BRIEF_NODES or 0 < (limits.soft_nodes or 0) <= _BRIEF_SOFT_NODES

    def run_in_background(self) -> None:
        self._board = self._keep(self._board)
        self._job = self._core.start(self.run, self.stop)

    def run(self) -> SearchResult:
        """Search on this thread, where Ctrl-C has to wait for the kernel."""
        if self._move_count:
            helpers: list[threading.Thread] = []
            try:
                self._start_timer(self._started)
                self._narrow_root()
                for core in self._cores[1:]:
                    helper = threading.Thread(target=self._help, args=(core,), daemon=True)
                    helper.start()
                    helpers.append(helper)
                self._deepen()
            finally:
                self._end(helpers)
        if self._helper_error:
            raise self._helper_error
        return self._result

    def _end(self, helpers: list[threading.Thread]) -> None:
        self.stop()
        for helper in helpers:
            helper.join()
        with self._lock:
            self._move_count = 0
            if self._timer:
                self._timer.cancel()
        # An unfinished MultiPV iteration mixes lines of two depths, which cannot be ranked, so it is dropped.
        keeps_last_iteration = self._limits.multipv > 1 and self._result.depth > 0
        self._result = self._with_effort(self._result) if keeps_last_iteration else self._read()

    def _help(self, core: Core) -> None:
        # Starting at different depths spreads the threads over the tree.
        try:
            core.library.deepen(core.address, 1 + self._cores.index(core) % 3, MAXIMUM_DEPTH)
        except TabiyaError as error:  # A fault in users' code or a tablebase, or a failed check of the kernel.
            self._helper_error = error
            self.stop()

    def _deepen(self) -> None:
        core, limits = self._core, self._limits
        last = min(limits.depth or MAXIMUM_DEPTH, MAXIMUM_DEPTH)
        ends_between_iterations = limits.soft_nodes or limits.time or limits.mate or self._pondering
        has_other_limit = limits.nodes or ends_between_iterations or not limits.depth
        first = 1 if has_other_limit or self._options.iterative_deepening else last
        if limits.nodes and not (ends_between_iterations or limits.multipv > 1 or self._on_iteration):
            core.library.deepen(core.address, first, last)
            return
        for depth in range(first, last + 1):
            core.library.deepen(core.address, depth, depth)
            if core.control.stopped:
                return
            self._result = self._read()
            self._pacing.record(self._result, core.control.best_move_nodes * len(self._cores))
            if self._on_iteration:
                self._on_iteration(self._result)
            if self._is_enough():
                return

    def _is_enough(self) -> bool:
        limits, mate = self._limits, self._result.mate
        if limits.mate and mate is not None and 0 < mate <= limits.mate:
            return True
        if limits.soft_nodes and self._result.nodes >= limits.soft_nodes:
            return True
        if self._pondering or limits.time is None:
            return False
        rate = limits.time.nodes_per_second
        seconds = self._result.nodes / rate if rate else time.perf_counter() - self._started
        return self._pacing.is_enough(limits.time, seconds, self._move_count > 1)

    def _start_timer(self, since: float) -> None:
        with self._lock:
            budget = self._limits.time
            if budget and not budget.nodes_per_second and not self._pondering and self._move_count and not self._timer:
                seconds = since + budget.maximum - time.perf_counter()
                self._timer = threading.Timer(min(_LONGEST_WAIT, seconds), self.stop)
                self._timer.daemon = True
                self._timer.start()

    def _read(self) -> SearchResult:
        control = self._core.control
        lines: dict[Move, Line] = {}
        for line in map(self._core.read_line, range(control.line_count)):
            # After a stop in mid-iteration, a move may head both a new PV and one left from the last iteration.
            if line.pv:
                lines.setdefault(line.pv[0], line)
        depths = control.completed_depth, control.selective_depth
        hits = self._tablebase_hits()
        return SearchResult(next(iter(lines)), tuple(lines.values()), *depths, *self._effort(), tablebase_hits=hits)

    def _tablebase_hits(self) -> int:
        return sum(core.control.tablebase.hits for core in self._cores) if self._core.prober else 0

    def _effort(self) -> tuple[int, float]:
        return sum(core.control.nodes for core in self._cores), time.perf_counter() - self._started

    def _with_effort(self, result: SearchResult) -> SearchResult:
        nodes, seconds = self._effort()
        return replace(result, nodes=nodes, seconds=seconds, tablebase_hits=self._tablebase_hits())

    def stop(self) -> None:
        with self._lock:
            # The engine's next search uses the same flag, so one that is over must not set it.
            if self._move_count:
                self._core.stop()

    def ponderhit(self, limits: Limits | None = None) -> None:
        """The clock starts now, and what was thought meanwhile counts towards the move's target."""
        if limits is not None:
            self._limits = replace(self._limits, time=limits.time)
        self._pondering = False
        self._start_timer(time.perf_counter())
        if self._is_enough():
            self.stop()

    @property
    def done(self) -> bool:
        return self._job.done

    def when_done(self, callback: Callable[[], None]) -> None:
        """It is called on the search's thread, or at once if the search is over."""
        self._job.when_done(callback)

    def wait(self, timeout: float | None = None) -> SearchResult | None:
        """None if the search is still running after ``timeout`` seconds."""
        return self._job.result() if self._job.wait(timeout) else None

    def finish(self, cancel: threading.Event | None = None) -> SearchResult:
        """Wait for the result. Ctrl-C or ``cancel`` stops the search."""
        return self._job.finish(cancel=cancel)

    def progress(self) -> SearchResult:
        """The last finished iteration, with the nodes and time so far."""
        return self._result if self.done else self._with_effort(self._result)

    def current_line(self) -> tuple[Move, ...]:
        core, board, line = self._core, self._board.copy(stack=False), []
        if self.done:
            return ()
        core.library.read_current_line(core.address)
        for ply in range(core.control.current_line.length):
            code = core.control.current_line.moves[ply]
            if not code or not board.is_legal(move := core.game.decode_move(code)):
                break
            board.push(move)
            line.append(move)
        return tuple(line)
