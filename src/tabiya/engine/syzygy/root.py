"""A search from a position that is in the tables. They choose the moves, and the search breaks their ties."""

import time
from dataclasses import replace

from tabiya.engine.results import RULED_WIN_CENTIPAWNS, Line, SearchResult
from tabiya.engine.running import RunningSearch
from tabiya.engine.syzygy.ranking import Ranking
from tabiya.games import Move

_MATE_MOVES, _MATE_NODES = 6, 10_000
"""The longest mate that is preferred to the tables' move, and the most nodes that are spent on seeking one."""
_GRACE_SECONDS = 0.25
"""The distances take about a millisecond, and a win may need them, so only a stalled disk may cut them short."""


class TablebaseSearch(RunningSearch):
    _ranking: Ranking | None = None
    _stopped_at: float | None = None

    def _narrow_root(self) -> None:
        limits, ranking = self._limits, Ranking(self._core, self._config.draw_rules)
        if not ranking.read_results(move for move in self._core.legal_moves() if move in (limits.root_moves or [move])):
            return
        ranking.read_distances(limits.multipv, self._is_out_of_time)
        ranking.settle_rounding(limits.multipv)
        if mating_move := self._short_mate(ranking):
            ranking.prefer(mating_move)
        # Probes would give every winning move one score, and so hide that a queen is better than a rook.
        self._restart(ranking.best(limits.multipv), probes=ranking.lacks_progress)
        self._ranking = ranking

    def _is_out_of_time(self) -> bool:
        if self._stopped_at is None and self._core.stop_flag.value:
            self._stopped_at = time.perf_counter()
        return self._stopped_at is not None and time.perf_counter() > self._stopped_at + _GRACE_SECONDS

    def _short_mate(self, ranking: Ranking) -> Move | None:
        """DTZ alone would give up a queen to zero the count, where a mate takes one move more."""
        winning = ranking.winning_moves
        if len(winning) < 2 or ranking.has_repeated or ranking.ranks[ranking.best()[0]].half_plies == 0:
            return None
        core = self._core
        self._restart(winning, probes=False)
        core.control.node_limit, core.control.line_count = min(core.control.node_limit, _MATE_NODES), 1
        for depth in range(1, 2 * _MATE_MOVES + 1):
            core.library.deepen(core.address, depth, depth)
            if core.control.stopped:
                break
            line = core.read_line(0)
            if line.mate and 0 < line.mate <= min(_MATE_MOVES, ranking.plies_left // 2):
                return line.pv[0]
        return None

    def _read(self) -> SearchResult:
        result, ranking = super()._read(), self._ranking
        if ranking is None:
            return result
        lines = sorted(result.lines, key=lambda line: ranking.ranks[line.pv[0]].merit, reverse=True)
        scored = tuple(self._scored(line, ranking.verdict(line.pv[0])) for line in lines)
        return replace(result, move=scored[0].pv[0], lines=scored)

    def _scored(self, line: Line, verdict: int | None) -> Line:
        """The tables' result replaces the search's score, unless that is a mate which agrees with it."""
        if verdict is None or (line.mate or 0) * verdict > 0:
            return line
        return Line(line.pv, float(verdict * RULED_WIN_CENTIPAWNS or self._options.draw_score), None)

    def _tablebase_hits(self) -> int:
        return super()._tablebase_hits() + (self._ranking.hits if self._ranking else 0)
