"""A search that is asked for while the kernel is being compiled. It waits as long as it may, with a move in hand."""

import math
from collections.abc import Callable
from dataclasses import replace
from threading import Event
from time import monotonic

from tabiya.config.models.root import Config
from tabiya.engine.limits import Limits, TimeBudget
from tabiya.engine.results import SearchResult
from tabiya.games import Board, Move, game_for
from tabiya.protocols.stand_in import StandIn
from tabiya.support.background import BackgroundJob

_LONGEST_THOUGHT = 1.5
"""Seconds. After that the processor is better spent on the compiler."""
_LONG_MOVE_SECONDS = 1.0
_SHORTEST_HANDOVER = 0.05
_POLL_SECONDS = 0.005


def _patience(budget: TimeBudget | None) -> float:
    """Seconds to wait for the kernel. On a long clock, time is worth less than one of the stand-in's mistakes."""
    if budget is None:
        return math.inf
    if budget.target >= budget.maximum:
        return 0.8 * budget.maximum
    return max(budget.target, budget.maximum / 2) if budget.target >= _LONG_MOVE_SECONDS else budget.target


class EarlySearch:
    """Only time or `stop` ends it before ``loader`` is done, so depths and node counts get the kernel's answer."""

    def __init__(self, config: Config, board: Board, limits: Limits, ponder: bool, loader: BackgroundJob[None]) -> None:
        self._limits, self._pondering, self._loader = limits, ponder, loader
        self._started = self._clock_started = monotonic()
        self._stopped = Event()
        stand_in = StandIn(game_for(config), config.draw_rules, board, self._has_thought_enough)
        self._answers = stand_in.deepen(limits.root_moves)
        self._result = next(self._answers)
        self._job = BackgroundJob(self._run, self.stop)

    def _run(self) -> SearchResult:
        for result in self._answers:
            self._result = result
        while not self._is_over():
            self._stopped.wait(_POLL_SECONDS)
        return self.progress()

    def _is_over(self) -> bool:
        is_due = not self._pondering and monotonic() - self._clock_started >= _patience(self._limits.time)
        return is_due or self._stopped.is_set() or self._loader.done

    def _has_thought_enough(self) -> bool:
        return self._is_over() or monotonic() - self._started >= _LONGEST_THOUGHT

    def limits_left(self) -> Limits | None:
        """For the kernel to take over with. None if it is not there yet, or has come too late for this move."""
        limits, budget = self._limits, self._limits.time
        if self._stopped.is_set() or not self._loader.done:
            return None
        if budget is None or self._pondering:
            return limits
        left = budget.maximum - (monotonic() - self._clock_started)
        target = left if budget.target >= budget.maximum else min(budget.target, left / 2)
        return replace(limits, time=TimeBudget(target, left)) if left >= _SHORTEST_HANDOVER else None

    def when_done(self, callback: Callable[[], None]) -> None:
        self._job.when_done(callback)

    def wait(self, timeout: float | None = None) -> SearchResult | None:
        return self._job.result() if self._job.wait(timeout) else None

    def finish(self, cancel: Event | None = None) -> SearchResult:
        return self._job.finish(cancel=cancel)

    def stop(self) -> None:
        self._stopped.set()

    def ponderhit(self, limits: Limits | None = None) -> None:
        if limits is not None:
            self._limits = replace(self._limits, time=limits.time)
        self._clock_started, self._pondering = monotonic(), False

    def progress(self) -> SearchResult:
        return replace(self._result, seconds=monotonic() - self._started)

    def current_line(self) -> tuple[Move, ...]:
        return ()
