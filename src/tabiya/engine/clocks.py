"""One player's clock, and how much of it to spend on a move."""

import math
from dataclasses import replace

from tabiya.config.models.time_control import TimeControl, TimeMode
from tabiya.engine.limits import TimeBudget

_INSTANT = 0.0005
"""Enough for a legal move when the time is all but gone."""
_HORIZON_WITH_INCREMENT = 23
_HORIZON = 30
"""The time on the clock is shared among this many moves, anew at each move, so spending tapers off."""
_INCREMENT_SHARE = 0.9
_OVERHEADS_IN_RESERVE = 12
_LONGEST_MOVE = 5
"""The maximum time for a move, as a multiple of its target."""
_SHARE_OF_CLOCK = 0.5
_SHARE_OF_CLOCK_BEFORE_CONTROL = 0.85
_MOVES_TO_REGAIN_AVERAGE = 10
_MOVES_TO_REGAIN_EQUALITY = 3


def fixed_budget(seconds: float, overhead: float) -> TimeBudget:
    """All of ``seconds`` but the overhead, which never takes more than half."""
    usable = max(seconds - overhead, seconds / 2, _INSTANT)
    return TimeBudget(usable, usable)


def game_budget(remaining: float, increment: float, moves_to_go: int | None, overhead: float) -> TimeBudget:
    """A move's share of a running clock. The increment comes after the move, so the maximum never counts on it."""
    horizon: float = _HORIZON_WITH_INCREMENT if increment > 0 else _HORIZON
    if moves_to_go:
        horizon = min(moves_to_go + 0.5, _HORIZON + moves_to_go / 10)
    reserve = overhead * min(horizon, _OVERHEADS_IN_RESERVE)
    from_clock = (remaining - reserve) / horizon
    target = from_clock + _INCREMENT_SHARE * max(increment, 0)
    # With less time left than the reserve, that is negative. A tiny search costs little and avoids blunders.
    target = max(target, remaining / (4 * _HORIZON))
    share = _SHARE_OF_CLOCK_BEFORE_CONTROL if moves_to_go == 1 else _SHARE_OF_CLOCK
    maximum = max(min(_LONGEST_MOVE * target, share * (remaining - overhead)), _INSTANT)
    target = min(max(target, _INSTANT / 2), 0.7 * maximum)
    is_sustained = increment > 0 and not moves_to_go
    return TimeBudget(target, maximum, from_clock=min(max(from_clock, 0), target) if is_sustained else 0)


def tighter(first: TimeBudget | None, second: TimeBudget) -> TimeBudget:
    """A budget that keeps within both."""
    return TimeBudget(min(first.target, second.target), min(first.maximum, second.maximum)) if first else second


def _paced_budget(pace: float, lead: float, moves_to_regain: int) -> TimeBudget:
    """About ``pace`` seconds; more when ``lead`` seconds have been saved, and less when that is negative."""
    target = max(min(max(pace + lead / moves_to_regain, pace / 5), 3 * pace), _INSTANT)
    return TimeBudget(target, 3 * target)


class Clock:
    """It only adds up the times passed to `spend`, so it can be rebuilt from a game's stored move times."""

    def __init__(self, time_control: TimeControl) -> None:
        self.time_control = time_control
        self.moves = 0
        self.elapsed = 0.0
        """Add to this to give the player a handicap."""
        self.overrun = 0.0
        """The most seconds by which any move has overstepped its time."""
        self.period, *self._later_periods = time_control.periods
        self.moves_to_go = self.period.moves
        """Moves until more time is given, the next one included; None where none will be."""
        # With an increment alone, the first move has one in advance.
        self._granted = self.period.seconds or self.period.increment

    @property
    def remaining(self) -> float:
        """Seconds until the flag falls: infinite in the modes that have none."""
        return self._granted - self.elapsed if self.time_control.forfeits else math.inf

    @property
    def flagged(self) -> bool:
        return self.overrun > 0 or self.remaining < 0

    def charge_for(self, seconds: float, nodes: int) -> float:
        """What a move that took so long and searched so much costs on this clock."""
        rate = self.time_control.nodes_per_second
        return nodes / rate if rate else seconds

    def spend(self, seconds: float) -> None:
        """Record one move. The flag falls before the increment or the next period's time is added."""
        self.elapsed += seconds
        self.overrun = max(self.overrun, -self.remaining)
        self.moves += 1
        self._granted += self.period.increment
        self.count_move()

    def count_move(self) -> None:
        """Bring the period's end one move nearer. That is all that an opening's move does to a clock."""
        if self.moves_to_go == 1:
            self.period = self._later_periods.pop(0) if self._later_periods else self.period
            self.moves_to_go = self.period.moves
            self._granted += self.period.seconds
        elif self.moves_to_go:
            self.moves_to_go -= 1

    def budget(self, opponent: "Clock | None" = None) -> TimeBudget | None:
        """The time for the next move, or None in infinite mode. Only equality mode looks at ``opponent``."""
        budget = self._budget_in_seconds(opponent)
        return budget and replace(budget, nodes_per_second=self.time_control.nodes_per_second)

    def _budget_in_seconds(self, opponent: "Clock | None") -> TimeBudget | None:
        control = self.time_control
        if control.forfeits:
            return game_budget(self.remaining, self.period.increment, self.moves_to_go, control.move_overhead)
        if control.mode is TimeMode.INFINITE:
            return None
        if control.mode is TimeMode.FIXED:
            return fixed_budget(control.seconds, control.move_overhead)
        if control.mode is TimeMode.EQUALITY and opponent is not None and opponent.moves:
            pace = opponent.elapsed / opponent.moves
            return _paced_budget(pace, pace * self.moves - self.elapsed, _MOVES_TO_REGAIN_EQUALITY)
        return _paced_budget(control.seconds, control.seconds * self.moves - self.elapsed, _MOVES_TO_REGAIN_AVERAGE)
