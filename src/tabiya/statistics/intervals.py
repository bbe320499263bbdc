"""Elo with its 95% interval, for drawing. An end that the games do not bound is infinite."""

import math
from typing import NamedTuple, Self

from tabiya.statistics.elo import Z_95, Estimate, elo_of


class Interval(NamedTuple):
    elo: float
    """Infinite where every game was won, or lost."""
    low: float = -math.inf
    high: float = math.inf

    @classmethod
    def of(cls, found: Estimate, games_per_sample: int = 2) -> Self | None:
        """None before any result."""
        if found.score is None:
            return None
        elo = math.copysign(math.inf, found.score - 0.5) if found.elo is None else found.elo
        if found.elo_low is not None and found.elo_high is not None:
            return cls(elo, found.elo_low, found.elo_high)
        if found.score == 0.5:
            return cls(elo)
        samples = found.games // games_per_sample
        bound = elo_of(_wilson_lower_bound(max(found.score, 1 - found.score), samples))
        return cls(elo, low=bound) if found.score > 0.5 else cls(elo, high=-bound)

    @property
    def is_open(self) -> bool:
        return math.isinf(self.high - self.low)


def _wilson_lower_bound(score: float, samples: int) -> float:
    """It assumes the widest spread that such a mean can have, so it needs none to be observed."""
    share = Z_95**2 / samples
    return (score + share / 2 - math.sqrt(share * score * (1 - score) + share**2 / 4)) / (1 + share)
